//! The desk of 100 cases of 200 items: its first frame, the frame that has every case, a search,
//! and `watch` over the same files.

use std::process::Command;
use std::time::Instant;

use deciban::internals::casework::caseload::{Opening, Recent};
use deciban::internals::journal::Journal;
use jiff::civil::date;

use crate::cases::{Model, Shape};
use crate::driver::{self, Driver};
use crate::launch::{launch_until, peak_megabytes};
use crate::{Bench, percentile};

const CASES: u64 = 100;
const RUNS: usize = 9;

pub fn run(bench: &Bench) {
    let columns = [
        "First frame",
        "Complete",
        "MB",
        "A key of a search",
        "`watch`",
    ];
    crate::heading("The desk", "100 cases", columns.into_iter());
    for model in [Model::Plain, Model::Full, Model::Changing] {
        let shape = Shape {
            items: 200,
            hypotheses: 5,
            model,
        };
        let home = bench.path(&format!("desk {model:?}"));
        fill(&home, shape, bench.seed);

        let mut first = Vec::new();
        let mut complete = Vec::new();
        let mut peaks = Vec::new();
        let mut watch = Vec::new();
        for _ in 0..RUNS {
            // The header says what needs attention only once every case has been read.
            let (times, peak) = launch_until(&home, &[], ["quit", "attention"], peak_megabytes);
            first.push(times[0]);
            complete.push(times[1]);
            peaks.push(peak);

            let start = Instant::now();
            let mut command = Command::new(env!("CARGO_BIN_EXE_deciban"));
            let output = command.arg("watch").env("DECIBAN_HOME", &home).output();
            assert!(output.unwrap().status.success());
            watch.push(start.elapsed().as_secs_f64() * 1e3);
        }
        let [first, complete, peak, watch] =
            [first, complete, peaks, watch].map(|values| percentile(&values, 0.5));
        println!(
            "| {} | {first:.0} | {complete:.0} | {peak:.0} | {:.1} | {watch:.0} |",
            shape.name(),
            slowest_key_of_a_search(&home),
        );
    }
}

/// Each case has gained ten records since it was last opened, so each has a move to work out.
fn fill(home: &std::path::Path, shape: Shape, seed: u64) {
    std::fs::create_dir_all(home).unwrap();
    let day = date(2026, 4, 1);
    for number in 0..CASES {
        let path = home.join(format!("{number}.case"));
        shape.write_journal(&path, seed * CASES + number);
        let history = Journal::open(&path).unwrap().into_history();
        let as_of = history.case().as_of(day);
        let earlier = history.up_to(shape.items - 10);
        Recent::in_folder(home).note_opening(&path, Opening::of(&earlier, as_of, day));
    }
}

fn slowest_key_of_a_search(home: &std::path::Path) -> f64 {
    let mut driver = Driver::new(home);
    driver.resize(160, 48).settle();
    let mut slowest = 0.0_f64;
    for event in driver::events("/minister denies zeppelin") {
        let start = Instant::now();
        driver.app.handle(event);
        driver.draw();
        slowest = slowest.max(start.elapsed().as_secs_f64() * 1e3);
    }
    slowest
}
