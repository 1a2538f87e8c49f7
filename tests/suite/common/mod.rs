//! A folder to work in, and the program to run in it.

pub mod browser;
pub mod dice;
pub mod driver;
pub mod generated;
pub mod phone;
pub mod served;
pub mod sound;

use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use deciban::internals::case::Case;
use deciban::internals::casework::disclosure::Material;
use deciban::internals::exchange::Reading;
use deciban::internals::exchange::document::{self, Syntax};
use deciban::internals::inference::Model;
use deciban::internals::journal::{History, Stamp};
use deciban::internals::report::brief::{self, Annex, Brief};
use jiff::civil::{Date, date};
use serde_json::Value;
use tempfile::TempDir;

pub use self::driver::Driver;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_deciban");
pub const TODAY: Date = date(2026, 4, 1);

pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Folder(TempDir);

/// Splits a command line at spaces, apart from those inside single quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split('\'')
        .enumerate()
        .flat_map(|(n, part)| {
            if n % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        })
        .collect()
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Holding `n.case`: Attack at 10%, and no items.
    pub fn with_case() -> Self {
        let folder = Self::new();
        folder.ok(
            "new n.case --question 'Will Northland attack?' --hypothesis Attack=10% \
            --hypothesis 'No attack'",
        );
        folder
    }

    /// As [`Self::with_case`], with two items that take Attack to 18.2% and then 40%.
    pub fn with_items() -> Self {
        let folder = Self::with_case();
        folder.ok(
            "add n.case 'Air activity is up' --likelihood Attack=80 --otherwise 40 --date \
             2026-03-02 --source Radar",
        );
        folder.ok(
            "add n.case 'Leave cancelled' --likelihood Attack=60% --otherwise 20% --date \
             2026-03-14 --source Heron",
        );
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("DECIBAN_HOME", self.path("home"))
            .env("DECIBAN_AUTHOR", "tester");
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(PROGRAM).args(words(line)).output().unwrap()
    }

    /// Standard output and then standard error, of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let output = self.run(line);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "`{line}` failed: {text}");
        text
    }

    /// Standard error, of a command that must be refused.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let output = self.run(line);
        let text = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            output.status.code(),
            Some(1),
            "`{line}` was not refused: {text}"
        );
        text
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert!(
            output.status.success(),
            "`{line}` failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The first hypothesis's posterior.
    #[track_caller]
    pub fn first(&self, file: &str) -> f64 {
        self.json(&format!("show {file}"))["posterior"][0]
            .as_f64()
            .unwrap()
    }
}

/// For the few conditions that print nothing to wait for.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || vec![value.as_f64().unwrap()],
        |list| list.iter().flat_map(numbers).collect(),
    )
}

#[track_caller]
pub fn assert_within(tolerance: f64, actual: &[f64], expected: &[f64]) {
    let agree = actual.len() == expected.len()
        && actual
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(agree, "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert_within(1e-9, &[actual], &[expected]);
}

#[track_caller]
pub fn assert_same(actual: &Value, expected: &Value) {
    assert_within(1e-9, &numbers(actual), &numbers(expected));
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no \"{phrase}\" in:\n{text}");
    }
}

pub fn case_of(document: &Value) -> Case {
    document::read(&document.to_string(), Syntax::Json, &Reading::on(TODAY))
        .unwrap()
        .case()
        .unwrap()
}

/// A brief with its annex, in Markdown.
pub fn in_full(model: &Model, history: &History) -> deciban::Result<Option<Brief>> {
    let material = Material {
        model,
        present: history.case(),
        history: Some((history, history.len())),
    };
    let request = brief::Request {
        path: "brief.md".as_ref(),
        annex: Annex::Attached,
        up_to: None,
    };
    brief::make(material, request, &AtomicBool::new(false))
}

pub fn stamp(today: Date) -> Stamp {
    Stamp::new(
        "tester",
        &today
            .at(12, 0, 0, 0)
            .to_zoned_datetime(jiff::tz::TimeZone::UTC)
            .unwrap(),
    )
}
