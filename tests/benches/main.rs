//! `cargo bench` prints the tables of `docs/performance.md`.
//!
//! Words after `--` pick sections by name, and numbers pick sizes. `SEED` picks other generated cases.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod cases;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../suite/common/driver.rs"]
mod driver;
mod keys;
mod numpy;
mod process;

use std::path::PathBuf;

use self::cases::{Model, Shape};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub struct Bench {
    folder: tempfile::TempDir,
    sizes: Vec<usize>,
    pub seed: u64,
}

impl Bench {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn shapes(&self) -> Vec<Shape> {
        let kinds = [
            (2, Model::Plain),
            (2, Model::Full),
            (8, Model::Plain),
            (8, Model::Full),
            (50, Model::Plain),
            (50, Model::Full),
        ];
        kinds
            .iter()
            .flat_map(|&(hypotheses, model)| self.sizes.iter().map(move |&items| Shape { items, hypotheses, model }))
            .collect()
    }
}

pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn heading<'a>(title: &str, first: &str, columns: impl Iterator<Item = &'a str>) {
    let columns: Vec<&str> = columns.collect();
    println!("\n### {title}\n\n| {first} | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let sizes: Vec<usize> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    let everything = arguments.len() == sizes.len();
    let bench = Bench {
        folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        sizes: if sizes.is_empty() { vec![20, 1000, 10_000, 100_000] } else { sizes },
        seed: std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()),
    };
    type Section = (&'static str, fn(&Bench));
    let sections: &[Section] = &[("numpy", numpy::run), ("keys", keys::run)];
    for (_, run) in sections.iter().filter(|(name, _)| everything || arguments.iter().any(|argument| argument == name))
    {
        run(&bench);
    }
}
