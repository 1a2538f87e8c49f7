//! What there is to say about the sheets that came in. It names people, as their files' names do.

use std::path::Path;

use crate::Result;
use crate::exchange::returns::Arrival;
use crate::text::{count, list};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RemarkKind {
    NotRead,
    Skipped,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub kind: RemarkKind,
    pub text: String,
}

impl RemarkKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::NotRead => "Not read",
            Self::Skipped => "Skipped",
            Self::Note => "Note",
        }
    }
}

impl Remark {
    pub fn skipped(name: &Path, why: &str) -> Self {
        Self {
            kind: RemarkKind::Skipped,
            text: format!("{}: skipped, as {why}", name.display()),
        }
    }

    /// What came of reading a sheet.
    pub fn on(sheet: &Arrival, outcome: Result<Vec<String>>) -> Vec<Self> {
        let name = sheet.name.display();
        let note = |note| Self {
            kind: RemarkKind::Note,
            text: format!("{name}: {note}"),
        };
        match outcome {
            Ok(notes) => notes.into_iter().map(note).collect(),
            Err(error) => vec![Self {
                kind: RemarkKind::NotRead,
                text: format!("{name}: {}", error.without_place(sheet.path.display())),
            }],
        }
    }
}

/// "1 sheet not read and 2 notes", which names nobody.
pub fn tally(remarks: &[Remark]) -> String {
    let part = |(kind, noun, fate): (RemarkKind, &str, &str)| {
        let number = remarks.iter().filter(|it| it.kind == kind).count();
        (number > 0).then(|| count(number, noun) + fate)
    };
    let parts = [
        (RemarkKind::NotRead, "sheet", " not read"),
        (RemarkKind::Skipped, "file", " skipped"),
        (RemarkKind::Note, "note", ""),
    ];
    list(parts.into_iter().filter_map(part))
}
