//! Lessons as an instructor gives them: on the screen, and as pictures for slides.

use deciban::internals::analysis::baserate::phrase::{self, Counted};
use deciban::internals::exchange::Example;
use deciban::internals::inference::Model;
use deciban::internals::report::teach::{Opening, Picture};

use crate::common::*;

/// A folder with a copy of one of the reference lessons, as `n.case`.
fn with_lesson(name: &str) -> Folder {
    let folder = Folder::new();
    let root = env!("CARGO_MANIFEST_DIR");
    folder.write(
        "n.json",
        std::fs::read(format!("{root}/tests/reference/cases/{name}.json")).unwrap(),
    );
    folder.ok("import n.case n.json");
    folder
}

fn teaching(folder: &Folder) -> Driver {
    let mut driver = Driver::file(&folder.path("n.case"));
    driver.press("7");
    driver
}

fn teaching_example(folder: &Folder, name: &str) -> Driver {
    let mut driver = Driver::example(&folder.path("home"), name);
    driver.press("7");
    driver
}

/// The screen's words, so that a sentence reads across its lines.
fn prose(screen: &str) -> String {
    screen.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_reads(screen: &str, phrases: &[&str]) {
    assert_says(&prose(screen), phrases);
}

#[test]
fn a_negative_test_is_never_counted_as_a_positive_one() {
    let folder = with_lesson("negative-test");
    let mut driver = teaching(&folder);
    assert_reads(&driver.press(" "), &["of them test positive"]);
    let second = driver.press(" ");
    assert!(!second.contains("test positive"), "{second}");
    assert_reads(
        &second,
        &[
            "It was not seen. So the stated 90% if Cancer and 10% if Healthy count as 10% and 90%.",
            "of them show no sign of it",
        ],
    );
    assert_reads(
        &driver.press("wtest positive<Enter>"),
        &["do not test positive, and nor do"],
    );
    assert_reads(
        &driver.press("w / test negative<Enter>"),
        &["test negative, and so do"],
    );
    assert_says(&folder.read("n.case"), &["test positive / test negative"]);
    assert!(
        !driver
            .press("<Home>  <Left>w again<Enter>")
            .contains("0.93%")
    );
}

#[test]
fn a_second_witness_is_counted_among_those_the_first_left_and_in_her_own_words() {
    let folder = with_lesson("two-witnesses");
    let second = teaching(&folder).press("  ");
    assert!(!second.contains("called blue"), "{second}");
    folder.ok("revise n.case E2 --wording 'are called green'");
    assert_reads(
        &teaching(&folder).press("  "),
        &[
            "Of 290 cabs like the 29 left, 120 are blue. 24 of them are called green, and so are 136 of the other 170: 24 of 160, 15%.",
        ],
    );
    assert_reads(
        &teaching_example(&folder, "screening").press("  "),
        &[
            "Of the 590 people left, 95 are insurgents. About 90 of them test positive again, and so do 25 of the other 495: 90 of 115, about 78%.",
        ],
    );
}

#[test]
fn wording_survives_a_document_a_sheet_and_a_merge() {
    let folder = Folder::with_items();
    folder.write("copy.case", folder.read("n.case"));
    folder.ok("revise copy.case E2 --wording 'cancel leave'");
    folder.ok("merge n.case copy.case");
    for kind in ["json", "csv"] {
        folder.ok(&format!("export n.case -o out.{kind}"));
        assert_reads(
            &folder.ok(&format!("teach out.{kind} --notes")),
            &["of them cancel leave"],
        );
    }
}

#[test]
fn a_discounted_item_says_what_its_stated_numbers_count_as() {
    let folder = Folder::new();
    assert_reads(
        &teaching_example(&folder, "deceiver").press("   "),
        &[
            "Plover, trusted only 80%, has spoken before. So the stated 90% if North and 1% if South count as 90% and 84.8%.",
            "1% as 84.8%",
            "stay in the count",
        ],
    );
    assert_reads(
        &teaching_example(&folder, "echo").press("  "),
        &["It retells an earlier report.", "count as 60% and 60%."],
    );
}

#[test]
fn a_rare_event_is_zoomed_in_on() {
    let folder = with_lesson("rare-event");
    let mut driver = teaching(&folder);
    let icons = driver.press(" v");
    assert_reads(&icons, &["Zoomed in", "20 of 157"]);
    // The heading and the key have markers too.
    assert_eq!(
        [icons.matches('●').count(), icons.matches('▲').count()],
        [20 + 2, 137 + 1]
    );
    assert_reads(
        &driver.press("v"),
        &["Double murder, too thin to see above, has 12.7% of it"],
    );
}

#[test]
fn the_area_of_a_sixth_is_drawn_as_a_sixth() {
    let folder = Folder::new();
    folder.ok("teach screening -o area.svg --step 1 --picture area");
    let svg = folder.read("area.svg");
    let first_area = |colour: &str| {
        let mut lines = svg.lines();
        let polygon = lines.find(|it| it.starts_with("<polygon") && it.contains(colour));
        let points = polygon
            .unwrap()
            .split('"')
            .nth(1)
            .unwrap()
            .split([' ', ',']);
        let corners: Vec<f64> = points.map(|it| it.parse().unwrap()).collect();
        (corners[4] - corners[0]) * (corners[5] - corners[1])
    };
    let [insurgents, civilians] = ["#d55e00", "#0072b2"].map(first_area);
    assert_within(
        0.005,
        &[insurgents / (insurgents + civilians)],
        &[95.0 / 590.0],
    );
    let small = teaching_example(&folder, "screening").press(" vv");
    assert_reads(
        &small,
        &["Zoomed in: the lower block is 5.9% of the upper one"],
    );
}

#[test]
fn every_one_of_many_hypotheses_keeps_its_row() {
    let folder = with_lesson("eleven-coins");
    let mut driver = teaching(&folder);
    for keys in ["<End>", "vvv"] {
        let screen = driver.press(keys);
        for tenths in 0..=10 {
            let name = format!("p={:.1} ", f64::from(tenths) / 10.0);
            assert!(
                screen.lines().skip(8).any(|it| it.contains(&name)),
                "{screen}"
            );
        }
    }
    let dice = teaching_example(&folder, "dice").press("<End>");
    assert_reads(
        &dice,
        &[
            "4-sided 0% 25% 0% 0%",
            "Divide each product by the total. 8-sided:",
        ],
    );
}

#[test]
fn the_instructor_types_flips_and_adds_for_the_moment() {
    let folder = Folder::new();
    folder.ok("demo screening -o n.case");
    let before = folder.read("n.case");
    let mut driver = teaching(&folder);
    assert_reads(
        &driver.press(" e10%<Enter>"),
        &["CHANGED", "95 of 140, 68%"],
    );
    assert_reads(&driver.press("rcce1%<Enter>"), &["95 of 194, 49%"]);
    assert_reads(
        &driver.press("rx"),
        &["NOT SEEN", "5 of them test negative, and so do 9,405"],
    );
    assert_reads(
        &driver.press("xaHe runs<Enter>60<Enter>20<Enter>"),
        &[
            "2 of 3 He runs",
            "Of the 590 people left, 95 are insurgents. 57 of them show this, and so do 99",
        ],
    );
    assert_reads(&driver.press(" "), &["3 of 3 A second, independent check"]);
    let back = driver.press("<Left>r");
    assert_reads(&back, &["1 of 2 The first check", "95 of 590"]);
    assert!(!back.contains("CHANGED"));
    assert_eq!(folder.read("n.case"), before);
}

#[test]
fn a_change_that_leaves_nothing_possible_is_refused_without_naming_a_later_item() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E2 --likelihood Attack=0");
    let screen = teaching(&folder).press(" cce0<Enter>");
    assert_reads(&screen, &["every hypothesis impossible"]);
    assert!(
        !screen.contains("Leave") && !screen.contains("CHANGED"),
        "{screen}"
    );
}

#[test]
fn nothing_on_the_projector_gives_an_answer_away() {
    let folder = Folder::new();
    let mut driver = teaching_example(&folder, "screening");
    assert!(!driver.press("n").contains("78.48"));
    driver.press("g<Esc>");
    for _ in Picture::ALL {
        let waiting = prose(&driver.press("v"));
        assert_says(&waiting, &["How likely is it now?"]);
        for answer in ["16", "590", "five to one"] {
            assert!(!waiting.contains(answer), "{waiting}");
        }
    }
    assert_reads(&driver.press("B"), &["still guessing"]);
    let revealed = driver.press(" ");
    assert_reads(&revealed, &["five to one"]);
    assert!(!revealed.contains("78.48"));
    assert_reads(&driver.press("  "), &["78.48"]);
    assert_reads(
        &folder.ok("teach screening --notes"),
        &["78.48", "1.0% → 16.1%", "five to one"],
    );
}

#[test]
fn the_evidence_and_the_tree_grow_with_the_window() {
    let folder = Folder::new();
    let mut driver = teaching_example(&folder, "screening");
    assert_reads(&driver.press(" "), &["100 Insurgent"]);
    insta::assert_snapshot!(driver.resize(170, 48).screen());
}

#[test]
fn a_prior_from_a_record_shows_its_working() {
    let folder = Folder::new();
    assert_reads(
        &teaching_example(&folder, "priors").screen(),
        &[
            "never in 48 silences. By itself, 0 ÷ 48 = 0%.",
            "(0 + 1) ÷ (48 + 2) = 2%.",
            "(11 + 1) ÷ (48 + 2) = 24%.",
            "From what the others leave.",
        ],
    );
    let case = Example::find("priors")
        .unwrap()
        .read(TODAY)
        .unwrap()
        .case()
        .unwrap();
    for (hypothesis, record) in case.hypotheses().0.iter().zip(["never", "11 times"]) {
        let stated = hypothesis.standing_basis().unwrap();
        let derived = phrase::derive(&format!("{record} in 48 silences"), "", TODAY).unwrap();
        assert_eq!(stated.from, derived.from);
        assert_eq!(stated.interval.reading(), derived.interval.reading());
    }

    for (record, horizon, working) in [
        (
            "3 times in 40 years",
            "6 months",
            "1 − (40 ÷ (40 + 0.5))^(3 + 1) = 4.8%",
        ),
        (
            "never in 90 days",
            "2026-04-11",
            "1 − (90 ÷ (90 + 10))^(0 + 1) = 10%",
        ),
        (
            "twice in 8 elections",
            "2 elections",
            "= 30%. At least once in the next 2: 49.1%",
        ),
        ("100-200 in 9,000-11,000", "", "150 ÷ 10000 = 1.5%"),
    ] {
        let basis = phrase::derive(record, horizon, TODAY).unwrap();
        assert!(Counted::behind(&basis).is_some(), "{}", basis.from);
        let first = serde_json::json!({"name": "A", "prior": basis.mean.mid(), "basis": basis});
        let document = serde_json::json!({"question": "Q", "hypotheses": [first, {"name": "B"}]});
        let opening = Opening::of(&Model::new(case_of(&document), TODAY), 10);
        assert_says(&opening.starts[0].working.join(" "), &[working]);
    }
}

#[test]
fn every_picture_is_written_as_svg_and_png() {
    let folder = Folder::new();
    for picture in Picture::ALL.map(Picture::name) {
        for kind in ["svg", "png"] {
            folder.ok(&format!(
                "teach silent-dog -o {picture}.{kind} --step 2 --picture {picture}"
            ));
        }
        assert_says(
            &folder.read(&format!("{picture}.svg")),
            &["NOT SEEN", "Insider: 11.1% → 69.2%"],
        );
        assert!(!folder.read(&format!("{picture}.svg")).contains("NaN"));
        let png = std::fs::read(folder.path(&format!("{picture}.png"))).unwrap();
        assert_eq!(png[16..24], [1920u32, 1080].map(u32::to_be_bytes).concat());
    }
    let written = folder.json("teach priors -o all.png")["written"].take();
    assert_eq!(
        written,
        serde_json::json!(["all-0.png", "all-1.png", "all-2.png"])
    );
    assert_says(
        &folder.refused("teach priors -o x.svg --step 3"),
        &["there is no step 3"],
    );
    assert_says(&folder.refused("teach priors -o x.pdf"), &[".png or .svg"]);
    folder.write("mine.svg", "<svg/>");
    assert_says(
        &folder.refused("teach priors -o mine.svg --step 1"),
        &["--force"],
    );
}

#[test]
fn the_picture_on_the_screen_is_written_with_its_changes_named() {
    let folder = Folder::with_items();
    teaching(&folder).press(" xvB<Backspace><Backspace><Backspace>svg<Enter>");
    assert_says(
        &folder.read("n-1-icons.svg"),
        &["Changed for this lesson", "NOT SEEN: Air activity"],
    );
}

#[test]
fn a_picture_holds_no_more_than_a_brief_would() {
    let folder = Folder::with_items();
    folder.ok("set n.case --classification UNCLASSIFIED");
    folder.ok("revise n.case E1 --classification SECRET --wording 'see <zulu> & co'");
    folder.ok("source n.case Heron --grade C --alias 'a contact'");
    assert_reads(
        &teaching(&folder).press("  "),
        &["contact is trusted only 80%"],
    );
    folder.ok("teach n.case -o all.svg");
    assert_says(&folder.read("all-1.svg"), &[">SECRET<", "zulu"]);
    assert!(!folder.read("all-1.svg").contains("<zulu>"));

    let written = folder.json("teach n.case -o low.svg --up-to U")["written"].take();
    assert_eq!(written, serde_json::json!(["low-0.svg", "low-2.svg"]));
    folder.ok("teach n.case -o chart.svg --up-to U --step 2 --picture chart");
    for file in ["low-2.svg", "chart.svg"] {
        let svg = folder.read(file);
        assert_says(
            &svg,
            &["Attack: 18.2% →", "The estimate uses withheld evidence"],
        );
        for secret in ["SECRET", "zulu", "Air activity", "Heron", "Radar"] {
            assert!(!svg.contains(secret), "{file} has {secret}");
        }
    }
    assert_says(&folder.read("low-2.svg"), &["contact is trusted only 80%"]);
    assert_says(
        &folder.refused("teach n.case -o x.svg --up-to U --step 1"),
        &["is withheld"],
    );
}
