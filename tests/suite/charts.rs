//! The chart on paper and in character cells.

use crate::common::driver::Driver;
use crate::common::*;

fn with_cable() -> Folder {
    let folder = Folder::new();
    folder.ok("demo cable -o n.case");
    folder
}

#[test]
fn an_exported_chart_names_all_that_it_draws() {
    let folder = with_cable();
    folder.ok("report n.case -o chart.svg");
    assert_says(
        &folder.read("chart.svg"),
        &[
            ">Anchor 56%<",
            ">Sabotage 42%<",
            ">could be 36–76%<",
            ">warn if Sabotage is above 60%<",
            ">gut estimate<",
            ">The ship&#39;s transponder",
            ">13 Mar<",
        ],
    );
}

#[test]
fn a_png_is_a_sharp_picture_that_can_be_written_again() {
    let folder = with_cable();
    folder.ok("report n.case -o chart.png");
    let picture = tiny_skia::Pixmap::load_png(folder.path("chart.png")).unwrap();
    assert_eq!(picture.width(), 1800);
    let is_anchors_blue = |pixel: &&tiny_skia::PremultipliedColorU8| {
        [pixel.red(), pixel.green(), pixel.blue()] == [0x00, 0x72, 0xb2]
    };
    assert!(picture.pixels().iter().filter(is_anchors_blue).count() > 5_000);

    folder.ok("set n.case --question 'Who cut it?'");
    folder.ok("report n.case -o chart.png");
    assert!(tiny_skia::Pixmap::load_png(folder.path("chart.png")).unwrap() != picture);
}

#[test]
fn a_script_that_a_png_cannot_show_is_refused_and_an_svg_shows_it() {
    let folder = with_cable();
    folder.ok("hypothesis rename n.case Anchor 船锚");
    let refusal = folder.refused("report n.case -o chart.png");
    assert_says(&refusal, &["cannot show \"船\"", ".svg"]);
    assert!(!folder.path("chart.png").exists());
    folder.ok("report n.case -o chart.svg");
    assert_says(&folder.read("chart.svg"), &[">船锚 56%<"]);
}

#[test]
fn a_long_name_runs_on_to_further_rows() {
    let folder = with_cable();
    let name = "An anchor was dragged across the cable by accident in a gale";
    folder.ok(&format!("hypothesis rename n.case Anchor '{name}'"));
    folder.ok("report n.case -o chart.svg");
    assert_says(
        &folder.read("chart.svg"),
        &[">An anchor was dragged", "gale 56%<"],
    );
}

#[test]
fn twelve_hypotheses_share_no_marker_and_no_colour() {
    use deciban::internals::case::HypId;
    use deciban::internals::report::chart::{Ink, Marker, Palette};
    use std::collections::HashSet;

    let ids = || (0..12).map(HypId);
    let markers: HashSet<_> = ids().map(|id| Marker::of(id).glyph).collect();
    let colour = |id| Palette::PAPER.colour(Ink::Hypothesis(id));
    let colours: HashSet<_> = ids().map(colour).collect();
    assert_eq!((markers.len(), colours.len()), (12, 12));
}

fn open_cable(folder: &Folder) -> Driver {
    let mut driver = Driver::example(&folder.path("home"), "cable");
    driver.resize(160, 48);
    driver
}

#[test]
fn the_workbench_names_all_that_its_chart_draws() {
    let folder = Folder::new();
    let screen = open_cable(&folder).screen();
    assert_says(
        &screen,
        &[
            "━ ▲ Anchor",
            "could be",
            "warn if Sabotage is above 60%",
            "gut estimate",
            "The ship's transponder was off… ↓",
            "prior",
        ],
    );
}

#[test]
fn one_key_stacks_the_chart_and_brings_the_lines_back() {
    let folder = Folder::new();
    let mut driver = open_cable(&folder);
    let lines = driver.screen();
    let stacked = driver.press("V");
    assert!(
        stacked.contains("0%┤████████") && !stacked.contains('━'),
        "{stacked}"
    );
    assert_eq!(driver.press("V"), lines);
}

#[test]
fn a_line_takes_its_hypothesis_label() {
    let folder = with_cable();
    folder.ok("hypothesis label n.case Anchor Drag");
    folder.ok("report n.case -o chart.svg");
    assert_says(&folder.read("chart.svg"), &[">Drag 56%<"]);
}

#[test]
fn a_class_is_shown_as_its_spread_with_one_student_picked_out() {
    let folder = Folder::with_case();
    folder.ok("add n.case 'Air activity' -l Attack=80 --otherwise 40");
    // With a prior of 10%, a likelihood ratio of r gives r / (r + 9).
    let mut sheet = "Assessor,Item,P(E|Attack),P(E|No attack)\n".to_owned();
    for ratio in 1..=9 {
        sheet += &format!("Student {ratio},E1,{ratio}0%,10%\n");
    }
    folder.write("class.csv", sheet);
    folder.ok("panel import n.case class.csv");
    let mut driver = Driver::file(&folder.path("n.case"));
    let screen = driver.resize(120, 36).press("6nv");
    let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(
        &words,
        &["all 9 10–50%", "middle half 25–44%", "× Student 9 50.0%"],
    );
    assert!(!driver.press("n").contains("Student"));
}

#[test]
fn a_phone_s_chart_keeps_room_for_its_plot_whatever_the_names() {
    use deciban::internals::case::Chance;
    use deciban::internals::report::chart::{Chart, Edges, Ink, Line, Point, Role, Shade, Tick};

    let line = |name: &str, role, end: f64| {
        let points = [(0.0, 0.1), (1.0, end)].map(|(x, p)| Point {
            x,
            chance: Chance::of(p),
        });
        Line::new(name, role, Ink::Text, points.to_vec())
    };
    let shade = |name: &str, low: f64, high: f64| Shade {
        name: name.to_owned(),
        ink: Ink::Muted,
        edges: Vec::from([0.0, 1.0].map(|x| Edges {
            x,
            low: Chance::of(low),
            high: Chance::of(high),
        })),
    };
    for name in ["you".to_owned(), "Wolfeschlegelstein ".repeat(9)] {
        let chart = Chart {
            lines: vec![
                line("class", Role::Lead, 0.6),
                line(&name, Role::Rival, 0.8),
            ],
            shades: vec![shade("all 30", 0.05, 0.95), shade("middle half", 0.4, 0.7)],
            ticks: vec![Tick::new(0.0, "prior".to_owned())],
            ..Chart::default()
        };
        let svg = chart.narrow_svg("You and the class").unwrap();
        let words = [
            "0 0 380 260",
            ">class 60.0%<",
            "80.0%<",
            ">all 30: 5–95%<",
            "40–70%<",
        ];
        assert_says(&svg, &words);
        assert_says(&svg, &[">middle half", ">100%<", ">prior<"]);
        // The vertical scale takes 44, and a name stands 28 beyond the plot.
        let class = svg.lines().find(|it| it.contains(">class")).unwrap();
        let x = class.split(" x=\"").nth(1).unwrap().split('"').next();
        assert!(x.unwrap().parse::<f64>().unwrap() >= 44.0 + 200.0 + 28.0);
    }
}
