//! `cargo bench` prints the tables of `docs/performance.md`.
//!
//! Words after `--` pick sections by name, and numbers pick sizes. `HYPOTHESES` picks one number of
//! hypotheses, `KIND` one kind of case, and `SEED` other generated cases.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod baserate;
mod cases;
mod commands;
#[cfg(target_os = "linux")]
mod desk;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../suite/common/driver.rs"]
mod driver;
#[cfg(unix)]
mod growth;
mod keys;
#[cfg(target_os = "linux")]
mod launch;
mod numpy;
mod panel;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../suite/common/phone.rs"]
mod phone;
mod process;
mod review;
mod room;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../suite/common/sound.rs"]
mod sound;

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
        let kinds = [2, 8, 50]
            .into_iter()
            .flat_map(|hypotheses| [(hypotheses, Model::Plain), (hypotheses, Model::Full)]);
        let kinds =
            kinds.chain([Model::Imported, Model::Revised, Model::Changing].map(|model| (8, model)));
        let wanted = kinds.filter(|(hypotheses, _)| {
            std::env::var("HYPOTHESES").map_or(true, |wanted| wanted.parse() == Ok(*hypotheses))
        });
        let shapes = wanted.flat_map(|(hypotheses, model)| {
            self.sizes.iter().map(move |&items| Shape {
                items,
                hypotheses,
                model,
            })
        });

        let is_wanted = |shape: &Shape| {
            let kind = std::env::var("KIND");
            kind.map_or(true, |kind| shape.name().ends_with(&kind))
        };
        let stays_small = |shape: &Shape| matches!(shape.model, Model::Revised | Model::Changing);
        shapes
            .filter(|shape| !stays_small(shape) || shape.items <= 10_000)
            .filter(is_wanted)
            .collect()
    }

    /// A fresh copy of a generated case.
    pub fn case(&self, shape: Shape, name: &str) -> PathBuf {
        let original = self.path(&shape.name());
        if !original.exists() {
            shape.write_journal(&original, self.seed);
        }
        std::fs::copy(original, self.path(name)).unwrap();
        // Otherwise the first change would pay for syncing the whole copy.
        std::fs::File::open(self.path(name))
            .unwrap()
            .sync_all()
            .unwrap();
        self.path(name)
    }
}

pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn heading<'a>(title: &str, first: &str, columns: impl Iterator<Item = &'a str>) {
    let columns: Vec<&str> = columns.collect();
    println!(
        "\n### {title}\n\n| {first} | {} |\n|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len())
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let sizes: Vec<usize> = arguments
        .iter()
        .filter_map(|argument| argument.parse().ok())
        .collect();
    let everything = arguments.len() == sizes.len();
    let bench = Bench {
        folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        sizes: if sizes.is_empty() {
            vec![20, 1000, 10_000, 100_000]
        } else {
            sizes
        },
        seed: std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()),
    };
    type Section = (&'static str, fn(&Bench));
    let sections: &[Section] = &[
        ("numpy", numpy::run),
        #[cfg(target_os = "linux")]
        ("launch", launch::run),
        #[cfg(target_os = "linux")]
        ("desk", desk::run),
        ("keys", keys::run),
        ("review", review::run),
        ("panel", panel::run),
        ("room", room::run),
        ("baserate", baserate::run),
        ("commands", commands::run),
        #[cfg(unix)]
        ("growth", growth::run),
    ];
    for (_, run) in sections
        .iter()
        .filter(|(name, _)| everything || arguments.iter().any(|argument| argument == name))
    {
        run(&bench);
    }
}
