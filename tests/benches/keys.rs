//! From a key to the bytes of its frame, in each view of the workbench.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use deciban::internals::tui::{CellSize, ChartDisplay, Pixels, Protocol};
use ratatui::backend::{Backend, CrosstermBackend};

use crate::cases::{Model, Shape};
use crate::driver::{Driver, events};
use crate::{Bench, percentile};

/// Each script starts and ends in the Case view. It is run several times over.
const SCRIPTS: &[(&str, &str)] = &[
    ("Case", "kkkkjj<PageUp><PageUp><PageDown>gGlhfLLTT"),
    ("Matrix", "2kkkjjlh<PageUp>gG1"),
    ("Challenge", "3jjj<PageDown>Glljjljlll1"),
    ("Watch", "4gjjjk<PageDown>G1"),
    ("Sources", "5jjjjkGg1"),
    ("Panel", "6jlll1"),
    ("Teach", "7   vv<End>vvv<Left><Home>1"),
    ("Trail", "8kkkkj<PageUp>gG1"),
    ("Review", "CjjkvG  g<Enter><Esc>1"),
    ("Typing", "aConvoy seen<Enter>60<Enter>40<Enter>50<Esc>y"),
    ("Sort, find", "2skjs1/depot<Esc>"),
    ("Edits", "G+-+jx<Enter>uUu2<Enter>45%<Enter>u1"),
    ("Early edits", "gj+-+ju"),
    ("Priors", "g+-+ju"),
    ("What if", "G k +j<Esc>t"),
    // A view has nothing worked out for a case that has just changed.
    ("Opening views", "G+21-31+41-51+61-71+81-C1"),
];

const CASE: &str = "keys/open.case";
const OTHER_CASES: u64 = 20;

/// That of a common font on an ordinary display.
const CELL: CellSize = CellSize {
    width: 10,
    height: 20,
};

pub fn time(driver: &mut Driver, keys: &str, rounds: usize) -> Vec<f64> {
    time_in(None, driver, keys, rounds)
}

/// Milliseconds for each key: handling it, drawing, comparing with the last frame and encoding the
/// difference. With pixels, pictures are made meanwhile, and those that are ready are sent.
fn time_in(pixels: Option<Pixels>, driver: &mut Driver, keys: &str, rounds: usize) -> Vec<f64> {
    let mut backend = CrosstermBackend::new(std::io::sink());
    let mut charts = ChartDisplay::new(true, || {});
    let time_one = |event| {
        let (last, start) = (driver.buffer.clone(), Instant::now());
        driver.app.handle(event);
        driver.draw();
        charts.compose(&mut driver.buffer, driver.app.plot(), pixels);
        backend.draw(last.diff(&driver.buffer).into_iter()).unwrap();
        charts.send(&mut backend).unwrap();
        let elapsed = start.elapsed().as_secs_f64() * 1e3;
        driver.app.tick();
        elapsed
    };
    events(&keys.repeat(rounds))
        .into_iter()
        .map(time_one)
        .collect()
}

/// Other cases that name the same sources, for the Sources view to show beside the open one.
fn open_other_cases(bench: &Bench) {
    let home = bench.path("keys/home");
    std::fs::create_dir_all(&home).unwrap();
    let shape = Shape {
        items: 200,
        hypotheses: 5,
        model: Model::Full,
    };
    for number in 1..=OTHER_CASES {
        let path = home.with_file_name(format!("{number}.case"));
        shape.write_journal(&path, bench.seed + number);
        Driver::file(&path);
    }
}

fn row(label: &str, path: &Path, rounds: usize, pixels: Option<Pixels>) {
    let mut driver = Driver::file(path);
    let screen = driver.resize(160, 48).press("5");
    assert!(screen.contains("In other cases") || screen.contains("No item names a source"));
    driver.press("1");
    let cell = |(_, keys): &(&str, &str)| {
        // Work in the background finishes first, so that the keys are timed on full screens.
        driver.press(&keys[..1]);
        driver.press(if keys.starts_with('a') { "<Esc>" } else { "1" });
        let times = time_in(pixels, &mut driver, keys, rounds);
        format!(
            "{:.1} / {:.1}",
            percentile(&times, 0.5),
            percentile(&times, 0.99)
        )
    };
    println!(
        "| {label} | {} |",
        SCRIPTS.iter().map(cell).collect::<Vec<_>>().join(" | ")
    );
}

pub fn run(bench: &Bench) {
    crate::heading(
        "Key to frame at 160×48, in ms: median / 99th percentile",
        "Case",
        SCRIPTS.iter().map(|(name, _)| *name),
    );
    let sixel = Pixels {
        protocol: Protocol::Sixel,
        cell: CELL,
    };
    open_other_cases(bench);
    for shape in bench.shapes() {
        let is_huge = shape.items * shape.hypotheses > 100_000;
        let rounds = if is_huge { 2 } else { 8 };
        row(&shape.name(), &bench.case(shape, CASE), rounds, None);
        if shape.items == 10_000 {
            let label = format!("{}, pixels", shape.name());
            row(&label, &bench.case(shape, CASE), rounds, Some(sixel));
        }
    }

    crate::heading(
        "Key to picture at 160×48, in ms: median / 99th percentile, and its size",
        "Case",
        ["Sixel", "kitty", "iTerm2"].into_iter(),
    );
    for shape in bench.shapes().into_iter().filter(|it| it.items == 10_000) {
        let path = bench.case(shape, CASE);
        let protocols = [Protocol::Sixel, Protocol::Kitty, Protocol::Iterm2];
        let cells = protocols.map(|protocol| time_pictures(&path, protocol));
        println!("| {} | {} |", shape.name(), cells.join(" | "));
    }
}

/// The picture follows the frame, from another thread. Each of these keys changes it.
fn time_pictures(path: &Path, protocol: Protocol) -> String {
    let mut driver = Driver::file(path);
    driver.resize(160, 48).settle();
    let (announcer, ready) = mpsc::channel();
    let mut charts = ChartDisplay::new(false, move || announcer.send(()).unwrap());
    let pixels = Pixels {
        protocol,
        cell: CELL,
    };
    let mut times = Vec::new();
    let mut sent = Vec::new();
    for event in events(&"L".repeat(40)) {
        let start = Instant::now();
        driver.app.handle(event);
        driver.draw();
        charts.compose(&mut driver.buffer, driver.app.plot(), Some(pixels));
        ready.recv_timeout(Duration::from_secs(10)).unwrap();
        charts.send(&mut sent).unwrap();
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    format!(
        "{:.1} / {:.1}, {} kB",
        percentile(&times, 0.5),
        percentile(&times, 0.99),
        sent.len() / times.len() / 1000
    )
}
