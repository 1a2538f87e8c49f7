//! Whole processes against NumPy scripts that do the same job. It needs `python3` with NumPy.

use std::process::Command;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::Bench;
use crate::cases::{Model, Shape};
use crate::process::{deciban, side_by_side};

fn python(bench: &Bench, script: &str, file: &str) -> Command {
    let mut command = Command::new("python3");
    command
        .arg(format!(
            "{}/tests/benches/{script}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .arg(bench.path(file));
    // Some machines pin OpenBLAS to a slow kernel.
    command
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE");
    command
}

/// The lists of numbers at a JSON pointer, in which `*` stands for every element of a list.
fn numbers(json: &Value, pointer: &str) -> Vec<f64> {
    let Some((list, rest)) = pointer.split_once("/*") else {
        return serde_json::from_value(json.pointer(pointer).unwrap().clone()).unwrap();
    };
    let elements = json.pointer(list).unwrap().as_array().unwrap();
    elements.iter().flat_map(|it| numbers(it, rest)).collect()
}

/// Checks that the two agree on the numbers at `pointers`, and then times them.
fn compare(label: &str, mut commands: [Command; 2], pointers: &[&str], tolerance: f64) {
    let [ours, theirs]: [Vec<f64>; 2] = commands.each_mut().map(|command| {
        let json: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        pointers.iter().flat_map(|it| numbers(&json, it)).collect()
    });
    assert_eq!(ours.len(), theirs.len());
    assert!(
        ours.iter()
            .zip(&theirs)
            .all(|(a, b)| (a - b).abs() < tolerance),
        "{ours:?} against {theirs:?}"
    );
    let [ours, theirs] = side_by_side(commands, 15);
    println!(
        "| {label} | {ours:.1} | {theirs:.0} | {:.1}× |",
        theirs / ours
    );
}

pub fn run(bench: &Bench) {
    if !Command::new("python3")
        .args(["-c", "import numpy"])
        .output()
        .is_ok_and(|output| output.status.success())
    {
        return println!("\nThe comparison with NumPy is skipped: python3 cannot import it.");
    }
    crate::heading(
        "Against NumPy, as whole processes, in ms",
        "Job",
        ["deciban", "NumPy", "Faster by"].into_iter(),
    );
    let shape = Shape {
        items: 1000,
        hypotheses: 5,
        model: Model::Ranged,
    };
    std::fs::write(
        bench.path("ranged.json"),
        shape.document(bench.seed).to_string(),
    )
    .unwrap();
    let commands = [
        deciban(bench, "analyze ranged.json --json"),
        python(bench, "band.py", "ranged.json"),
    ];
    compare(
        &format!("`analyze`, 10,000 draws, {}", shape.name()),
        commands,
        &["/band/high"],
        0.05,
    );
    for (items, hypotheses) in [(1000, 5), (100_000, 8)] {
        let shape = Shape {
            items,
            hypotheses,
            model: Model::Plain,
        };
        std::fs::write(bench.path("plain.csv"), shape.csv(bench.seed)).unwrap();
        let commands = [
            deciban(bench, "show plain.csv --json"),
            python(bench, "posterior.py", "plain.csv"),
        ];
        compare(
            &format!("`show` on a CSV, {}", shape.name()),
            commands,
            &["/posterior"],
            1e-9,
        );
    }
    std::fs::write(
        bench.path("changing.json"),
        changing(bench.seed).to_string(),
    )
    .unwrap();
    compare(
        "`show --steps`, 1,000 × 5, changing, with 20 doubted sources",
        [
            deciban(bench, "show changing.json --steps --json"),
            python(bench, "changing.py", "changing.json"),
        ],
        &["/posterior", "/steps/*/posterior", "/sources/*/without"],
        1e-9,
    );
}

/// A changing question with nothing but dates, likelihoods and doubted sources.
fn changing(seed: u64) -> Value {
    const SOURCES: usize = 20;
    let shape = Shape {
        items: 1000,
        hypotheses: 5,
        model: Model::Plain,
    };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut document = shape.document(seed);
    document["half_life_days"] = json!(90);
    document["sources"] = (0..SOURCES)
        .map(|n| json!({"name": format!("Source {n}"), "trust": rng.random_range(0.5..0.99)}))
        .collect();
    for item in document["evidence"].as_array_mut().unwrap() {
        item["source"] = json!(format!("Source {}", rng.random_range(0..SOURCES)));
    }
    document
}
