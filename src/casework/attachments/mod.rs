//! Attached files: recording one, and telling whether it is still what was recorded.
//!
//! A case may come from anyone, so a recorded path may name anything. Only an ordinary file that is
//! not hidden is ever read, and all that is told of it is whether it has the recorded hash.

mod digest;
mod folder;
mod hazard;
mod imported;

use rayon::prelude::*;

pub use self::folder::CaseFolder;
pub use self::hazard::Hazard;
pub use self::imported::find_files;
use crate::case::{Attachment, Case, ItemId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileState {
    Intact,
    Changed,
    Gone,
    /// It is there, and there is no hash to compare it with.
    Unhashed,
    /// Its path is not a relative one, or leads to something hidden.
    OffLimits,
    /// A folder, a device or a pipe.
    NotAFile,
    Unreadable,
}

impl FileState {
    /// What scripts know it by.
    pub fn key(self) -> &'static str {
        match self {
            Self::Intact => "intact",
            Self::Changed => "changed",
            Self::Gone => "gone",
            Self::Unhashed => "unhashed",
            Self::OffLimits => "off-limits",
            Self::NotAFile => "not-a-file",
            Self::Unreadable => "unreadable",
        }
    }

    /// Follows the file's name in a sentence.
    pub fn predicate(self) -> &'static str {
        match self {
            Self::Intact => "is as it was recorded",
            Self::Changed => "has changed since it was attached",
            Self::Gone => "has gone",
            Self::Unhashed => "has no hash on record",
            Self::OffLimits => "is hidden or has no relative path, so it is never read",
            Self::NotAFile => "is not an ordinary file, so it is never read",
            Self::Unreadable => "cannot be read, or is too large",
        }
    }
}

#[derive(Debug)]
pub struct CheckedFile<'a> {
    pub item: ItemId,
    pub file: &'a Attachment,
    pub state: FileState,
}

/// The files of every item, retracted ones too.
pub fn check_all<'a>(case: &'a Case, folder: &CaseFolder) -> Vec<CheckedFile<'a>> {
    let mut attached = Vec::new();
    for (id, item) in case.items() {
        attached.extend(item.files.iter().map(|file| (id, file)));
    }
    let check = |(item, file)| CheckedFile {
        item,
        file,
        state: folder.check(file),
    };
    attached.into_par_iter().map(check).collect()
}
