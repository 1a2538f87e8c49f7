//! The one error type: what is wrong, where, and how to put it right.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// The result of anything that can be refused, or can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as far as a caller may need to act on it. Match on this, and never on the
/// message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Something that was typed, read or asked for cannot be accepted.
    #[default]
    Invalid,
    /// A file, or something named in a case, does not exist.
    NotFound,
    /// The input is larger than one of the limits in `docs/formats.md`.
    OverLimit,
    /// A file or the terminal could not be read or written.
    Io,
    /// Another program holds the case file, so a later try may succeed.
    Busy,
    /// An output would replace someone's work, which the user may yet agree to.
    Occupied,
    /// A case file's records do not verify, or cannot be replayed.
    Damaged,
    /// Another writer has changed what the request was about, since the user last saw it.
    Overtaken,
    /// The user stopped the work.
    Cancelled,
    /// The evidence would leave every hypothesis impossible.
    AllImpossible,
    /// A sheet cannot be read until the user makes this choice.
    Ambiguous(SheetChoice),
    /// A fault in this program, such as a panic on another thread.
    Internal,
}

/// A choice that settles how a sheet is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SheetChoice {
    /// Which sheet of a workbook holds the table.
    Sheet,
    /// Whether numbers with no unit are percentages.
    BareNumbers,
    /// What a column holds.
    Columns,
    /// Whether a row is an item, the prior or neither.
    Rows,
    /// Whether the day or the month comes first.
    DateOrder,
    /// How the bytes of a text file stand for letters.
    Encoding,
    /// Whether hidden rows count.
    HiddenRows,
    /// In a table of counts, which column holds the region.
    RegionColumn,
    /// In a table of counts, which column holds the count.
    CountColumn,
    /// In a table of counts, which column holds the population.
    PopulationColumn,
    /// Whether a blank count is 0.
    BlankCounts,
    /// Whether a row that is the sum of others is their total.
    Totals,
}

/// What is wrong, where, and how to put it right. Its text is written for a user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// Where several problems are reported at once, their kinds apart from the first.
    other_kinds: Box<[ErrorKind]>,
    what: String,
    fix: Option<String>,
}

impl Error {
    /// An error of the kind [`ErrorKind::Invalid`].
    pub(crate) fn new(what: impl Display) -> Self {
        Self {
            kind: ErrorKind::default(),
            other_kinds: Box::default(),
            what: what.to_string(),
            fix: None,
        }
    }

    /// An error of the kind [`ErrorKind::NotFound`].
    pub(crate) fn not_found(what: impl Display) -> Self {
        Self::new(what).of_kind(ErrorKind::NotFound)
    }

    /// Replaces the kind.
    #[must_use]
    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self {
            kind,
            other_kinds: Box::default(),
            ..self
        }
    }

    /// The kind. Of several problems reported at once, it is the first one's.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Every kind among the problems reported, each once, in their order.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = ErrorKind> {
        std::iter::once(self.kind).chain(self.other_kinds.iter().copied())
    }

    /// Whether any of the problems reported is of this kind.
    pub fn has_kind(&self, wanted: ErrorKind) -> bool {
        self.kinds().any(|kind| kind == wanted)
    }

    /// Says what the user can do about it.
    #[must_use]
    pub(crate) fn fix(self, fix: impl Display) -> Self {
        Self {
            fix: Some(fix.to_string()),
            ..self
        }
    }

    /// Puts the place (a file, a cell, a field) in front.
    #[must_use]
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self {
            what: format!("{place}: {}", self.what),
            ..self
        }
    }

    /// Takes away a place that [`Error::at`] put in front, so that it can be named another way.
    #[must_use]
    pub(crate) fn without_place(self, place: impl Display) -> Self {
        let what = self
            .what
            .trim_start_matches(&format!("{place}: "))
            .to_owned();
        Self { what, ..self }
    }

    /// What is wrong, without the fix.
    pub fn what(&self) -> &str {
        &self.what
    }

    pub(crate) fn io(doing: &str, path: &Path, cause: &io::Error) -> Self {
        let about = |why: &dyn Display| {
            Self::new(format!("cannot {doing} {}: {why}", path.display())).of_kind(ErrorKind::Io)
        };
        match cause.kind() {
            io::ErrorKind::NotFound => {
                about(&"there is no such file or folder").of_kind(ErrorKind::NotFound)
            }
            io::ErrorKind::AlreadyExists => about(&"it already exists").fix("choose another name"),
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => {
                about(&"the disk is full").fix("free some space and try again")
            }
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem
                if doing != "read" =>
            {
                about(&"it is read-only").fix("make it writable and try again")
            }
            _ => about(cause),
        }
    }

    /// Reports every problem at once, or succeeds if there are none.
    pub(crate) fn all(mut errors: Vec<Self>) -> Result<()> {
        if errors.len() <= 1 {
            return errors.pop().map_or(Ok(()), Err);
        }
        let mut list = String::new();
        let mut kinds = Vec::new();
        for error in &errors {
            list += &format!("\n  {error}");
            for kind in error.kinds() {
                if !kinds.contains(&kind) {
                    kinds.push(kind);
                }
            }
        }
        Err(Self {
            kind: kinds[0],
            other_kinds: kinds[1..].into(),
            what: format!("{} problems:{list}", errors.len()),
            fix: None,
        })
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fix {
            Some(fix) => write!(f, "{}; {fix}", self.what),
            None => f.write_str(&self.what),
        }
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message, and optionally a fix after `;`.
macro_rules! refuse {
    ($($what:expr),+ $(; $($fix:expr),+)?) => {
        return Err($crate::Error::new(format!($($what),+))$(.fix(format!($($fix),+)))?)
    };
}
pub(crate) use refuse;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_and_a_fix_keep_the_kind() {
        let missing = Error::io("read", Path::new("a"), &io::ErrorKind::NotFound.into());
        assert_eq!(missing.at("row 1").fix("look").kind(), ErrorKind::NotFound);
        assert_eq!(Error::new("bad").kind(), ErrorKind::Invalid);
    }

    #[test]
    fn a_place_can_be_named_another_way() {
        let error = Error::new("bad").at("row 1").at("in/a.csv");
        assert_eq!(error.clone().without_place("b.csv"), error);
        assert_eq!(
            error.without_place("in/a.csv").at("a.csv").what(),
            "a.csv: row 1: bad"
        );
    }

    #[test]
    fn problems_reported_together_keep_every_kind() {
        let dates = ErrorKind::Ambiguous(SheetChoice::DateOrder);
        let inner = Error::all(vec![Error::new("a"), Error::new("b").of_kind(dates)]).unwrap_err();
        let large = Error::new("c").of_kind(ErrorKind::OverLimit);
        let outer = Error::all(vec![large, inner, Error::new("d")]).unwrap_err();
        assert_eq!(
            Vec::from_iter(outer.kinds()),
            [ErrorKind::OverLimit, ErrorKind::Invalid, dates]
        );
        assert!(outer.has_kind(dates));
        assert!(!outer.has_kind(ErrorKind::Io));
    }
}
