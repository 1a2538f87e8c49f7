//! The list of the cases that a user has opened. It holds paths and dates, and never a case's
//! content.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::journal::{self, History};

/// Beyond this many, the one that was opened longest ago drops off.
const MOST: usize = 200;

const PATHS_FILE: &str = "recent.ron";
const OPENINGS_FILE: &str = "opened.ron";

/// Where a case's trail stood when the user last opened it. What the case then said is worked out
/// from its own file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub day: Date,
    pub as_of: Date,
    pub records: usize,
    /// It tells that trail from another that has taken the file's place.
    pub last_record_at: Timestamp,
}

impl Opening {
    pub fn of(history: &History, as_of: Date, day: Date) -> Self {
        Self {
            day,
            as_of,
            records: history.len(),
            last_record_at: history.last().time,
        }
    }
}

pub type Openings = BTreeMap<PathBuf, Opening>;

/// The list is a convenience, so failing to read or keep it never stops work on a case.
#[derive(Clone, Debug)]
pub struct Recent {
    data_folder: PathBuf,
}

impl Recent {
    pub fn in_folder(data_folder: &Path) -> Self {
        Self {
            data_folder: data_folder.to_owned(),
        }
    }

    /// Cases, sheets and documents, the latest first. Some may no longer be there.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.read(PATHS_FILE)
    }

    pub fn openings(&self) -> Openings {
        self.read(OPENINGS_FILE)
    }

    /// Those of [`Self::paths`] that are case files.
    pub fn cases(&self) -> Vec<PathBuf> {
        let mut paths = self.paths();
        paths.retain(|path| journal::is_case_file(path));
        paths
    }

    /// Those of [`Self::cases`] that are not the file at `path`.
    pub fn cases_besides(&self, path: &Path) -> Vec<PathBuf> {
        let mut paths = self.cases();
        paths.retain(|other| !is_same_file(other, path));
        paths
    }

    /// Puts a file at the head of the list.
    pub fn remember(&self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else {
            return;
        };
        let mut paths = self.paths();
        if paths.first() == Some(&path) {
            return;
        }
        paths.retain(|other| !is_same_file(other, &path));
        paths.insert(0, path);
        paths.truncate(MOST);
        self.write(PATHS_FILE, &paths);
    }

    /// As [`Self::remember`], for a case that has just been opened.
    pub fn note_opening(&self, path: &Path, opening: Opening) {
        self.remember(path);
        let Ok(path) = std::path::absolute(path) else {
            return;
        };
        let mut openings = self.openings();
        if openings.insert(path, opening) != Some(opening) {
            self.keep_listed(openings);
        }
    }

    pub fn forget(&self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_default();
        let mut paths = self.paths();
        paths.retain(|other| *other != path);
        self.write(PATHS_FILE, &paths);
        self.keep_listed(self.openings());
    }

    fn keep_listed(&self, mut openings: Openings) {
        let paths = self.paths();
        openings.retain(|path, _| paths.contains(path));
        self.write(OPENINGS_FILE, &openings);
    }

    fn read<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        let text = std::fs::read_to_string(self.data_folder.join(name)).unwrap_or_default();
        ron::from_str(&text).unwrap_or_default()
    }

    fn write(&self, name: &str, value: &impl Serialize) {
        let _ = std::fs::create_dir_all(&self.data_folder);
        if let Ok(text) = ron::to_string(value) {
            let _ = files::replace(&self.data_folder.join(name), text.as_bytes());
        }
    }
}

/// Only a namesake is looked up, so that a stalled share elsewhere on the list holds up nothing.
fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.file_name() != other.file_name() {
        return false;
    }
    match (one.canonicalize(), other.canonicalize()) {
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}
