//! When a case file is deleted, replaced or damaged while it is open, the open journal holds the
//! only copy of some records. They go to a rescue file at once, and work carries on there.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::files::{self, Fingerprint};
use crate::journal::{self, Journal};
use crate::{Error, ErrorKind, Result, refuse};

/// What became of the case file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Deleted,
    /// It is sound, and lacks some of the records: an older copy, or one that others have added to.
    Replaced,
    Damaged,
}

impl Loss {
    /// `why` is what kept a journal from carrying on in the file.
    fn of(path: &Path, why: &Error) -> Self {
        if !path.exists() {
            Self::Deleted
        } else if why.has_kind(ErrorKind::Damaged) || journal::opening_hash(path).is_none() {
            Self::Damaged
        } else {
            Self::Replaced
        }
    }
}

/// A journal's absence from its own file.
#[derive(Debug)]
pub struct Rescue {
    /// Where the case belongs.
    pub original: PathBuf,
    pub loss: Loss,
    /// The file that is there, as it was when last looked at.
    seen: Option<Fingerprint>,
}

fn fingerprint(path: &Path) -> Option<Fingerprint> {
    path.metadata().ok().map(|it| Fingerprint::of(&it))
}

/// Beside the case, or else in the data folder.
fn folders(case_path: &Path, data_folder: &Path) -> [PathBuf; 2] {
    [case_path.with_file_name(""), data_folder.join("rescued")]
}

fn stem(case_path: &Path) -> String {
    let name = case_path.file_stem().unwrap_or_default();
    format!("{}.rescue", name.to_string_lossy())
}

impl Rescue {
    /// Writes the journal's records to a new file, byte for byte, and moves the journal there.
    /// `original` is where the case belongs.
    pub fn begin(journal: &mut Journal, original: &Path, data_folder: &Path) -> Result<Self> {
        let bytes = journal.kept_bytes()?;
        let why = journal.damage();
        let loss = why.map_or(Loss::Replaced, |why| Loss::of(original, why));
        let name = format!("{}.case", stem(original));
        let write_in = |folder: &Path| {
            let path = files::unused(&folder.join(&name));
            files::create(&path, &bytes).map(|()| path)
        };
        let [beside, spare] = folders(original, data_folder);
        let path = write_in(&beside).or_else(|_| {
            std::fs::create_dir_all(&spare).map_err(|cause| Error::io("create", &spare, &cause))?;
            write_in(&spare)
        })?;
        journal.move_to(&path, journal.patience)?;
        Ok(Self {
            original: original.to_owned(),
            seen: None,
            loss,
        })
    }

    /// Moves the journal home, and removes the rescue file, once the file at the original path
    /// holds every record. That is so when a copy or a sync was only caught half-way.
    pub fn try_to_return(&mut self, journal: &mut Journal) -> bool {
        let present = fingerprint(&self.original);
        if present == self.seen {
            return false;
        }
        // Whatever another writer has added to the rescue file must be at home too.
        journal.refresh();
        let rescue_file = journal.path().to_owned();
        match journal.move_to(&self.original, Duration::ZERO) {
            Ok(()) => {
                // One that is left behind does no harm.
                let _ = std::fs::remove_file(rescue_file);
                return true;
            }
            Err(error) if error.has_kind(ErrorKind::Busy) => {}
            Err(why) => {
                self.seen = present;
                self.loss = Loss::of(&self.original, &why);
            }
        }
        false
    }

    /// Writes the journal's records where the case belongs. A damaged file that is there is first
    /// given another name, which this returns. A sound one is never disturbed.
    pub fn put_back(&self, journal: &Journal) -> Result<Option<PathBuf>> {
        let bytes = journal.kept_bytes()?;
        let mut set_aside = None;
        if self.loss == Loss::Damaged {
            if fingerprint(&self.original) != self.seen {
                refuse!("{} has just changed again", self.original.display(); "try once more");
            }
            let path = files::unused(&self.original.with_extension("damaged.case"));
            files::patiently(|| std::fs::rename(&self.original, &path))
                .map_err(|cause| Error::io("rename", &self.original, &cause))?;
            set_aside = Some(path);
        }
        files::create(&self.original, &bytes)?;
        Ok(set_aside)
    }
}

/// The rescue files of a case, and any damaged version of it that was set aside.
pub fn files_of(case_path: &Path, data_folder: &Path) -> Vec<PathBuf> {
    let opening = journal::opening_hash(case_path);
    // The data folder serves every case, and two may have one name.
    let is_same_case = |path: &PathBuf| opening.is_none() || journal::opening_hash(path) == opening;
    let [beside, spare] = folders(case_path, data_folder);
    let name = format!("{}.case", stem(case_path));
    let mut found = files::namesakes(&beside.join(&name));
    found.extend(files::namesakes(&spare.join(&name)));
    found.retain(is_same_case);
    found.extend(files::namesakes(&case_path.with_extension("damaged.case")));
    found
}
