//! Each thing that a case can hold, grown tenfold by itself. It needs `python3`.
//!
//! `GROW=marks,guts` picks things by name, and `COMMANDS=show,log` picks commands.

mod draft;
mod things;

use std::path::Path;
use std::process::Command;

use self::draft::Draft;
use self::things::{THINGS, Thing};
use crate::Bench;

/// Ten times as much should cost no more than this many times the time or the memory.
const MOST: f64 = 12.0;

/// `add` comes last, since it changes the case.
const COMMANDS: &[&str] = &[
    "show c.case",
    "verify c.case",
    "log c.case",
    "recover c.case -o recovered.case",
    "export c.case -o exported.json",
    "report c.case -o brief.html",
    "report c.case -o annexed.html --full",
    "analyze c.case",
    "review c.case",
    "sources c.case",
    "add c.case Latest -l H1=80% --otherwise 40%",
];

#[derive(Clone, Copy)]
struct Usage {
    milliseconds: f64,
    megabytes: f64,
}

/// `None` if it was stopped for taking too much.
fn usage_of(line: &str, folder: &Path) -> Option<Usage> {
    let output = Command::new("python3")
        .args(["-I", "-S"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/benches/usage.py"))
        .arg(env!("CARGO_BIN_EXE_deciban"))
        .args(line.split(' '))
        .current_dir(folder)
        .env("DECIBAN_HOME", folder.join("home"))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    let printed = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
    let [status, milliseconds, megabytes] = numbers[..] else {
        panic!("`{line}` could not be measured: {errors}");
    };
    assert!(status <= 0.0, "`{line}` failed: {errors}");
    (status == 0.0).then_some(Usage {
        milliseconds,
        megabytes,
    })
}

fn usages(bench: &Bench, thing: &Thing, count: usize, commands: &[&str]) -> Vec<Option<Usage>> {
    let folder = tempfile::tempdir_in(bench.path("")).unwrap();
    let mut draft = Draft::new(bench.seed);
    (thing.grow)(&mut draft, count);
    draft.write(&folder.path().join("c.case"));
    let measure = |line: &&str| usage_of(line, folder.path());
    commands.iter().map(measure).collect()
}

fn ratio(small: f64, large: f64) -> String {
    match large / small {
        ratio if ratio > MOST => format!("**{ratio:.0}**"),
        ratio => format!("{ratio:.1}"),
    }
}

fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap()
}

fn is_picked(variable: &str, name: &str) -> bool {
    std::env::var(variable).map_or(true, |picked| picked.split(',').any(|it| it == name))
}

pub fn run(bench: &Bench) {
    let mut commands = COMMANDS.to_vec();
    commands.retain(|line| is_picked("COMMANDS", first_word(line)));
    let columns = commands.iter().map(|line| {
        if line.ends_with("--full") {
            "report --full"
        } else {
            first_word(line)
        }
    });
    crate::heading(
        &format!("Ten times as much: times the processor time / the memory, in bold above {MOST}"),
        "Thing",
        columns.chain(["Most ms / MB"]),
    );
    for thing in THINGS.iter().filter(|it| is_picked("GROW", it.name)) {
        let small = usages(bench, thing, thing.from, &commands);
        let large = usages(bench, thing, thing.from * 10, &commands);
        print!("| {}, from {} |", thing.name, thing.from);
        for pair in small.iter().zip(&large) {
            match pair {
                (Some(small), Some(large)) => print!(
                    " {} / {} |",
                    ratio(small.milliseconds, large.milliseconds),
                    ratio(small.megabytes, large.megabytes)
                ),
                _ => print!(" **stopped** |"),
            }
        }
        let most = |part: fn(&Usage) -> f64| large.iter().flatten().map(part).fold(0.0, f64::max);
        println!(
            " {:.0} / {:.0} |",
            most(|usage| usage.milliseconds),
            most(|usage| usage.megabytes)
        );
    }
}
