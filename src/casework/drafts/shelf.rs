//! Where drafts lie in the data folder, and who may take one.
//!
//! A draft is `KEY-ID.ron`. Its writer holds a lock on the empty `KEY-ID.lock`, which the system
//! lets go however the writer ends. Each version is written as `KEY-ID.new`, and then renamed.

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Draft;
use crate::files;
use crate::journal::{Hash, History};

/// The place for the drafts of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shelf {
    folder: PathBuf,
    /// Starts each file's name. Copies of a case share it.
    key: String,
    /// Tells one copy from another.
    pub(super) case_path: PathBuf,
}

impl Shelf {
    /// `path` is the case file or, for a case that has none yet, what it was read from.
    pub fn of_case(data_folder: &Path, history: &History, path: &Path) -> Self {
        let case_path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let opening = history.entries().first().and_then(|entry| entry.hash);
        let hash =
            opening.unwrap_or_else(|| Hash::of(None, case_path.as_os_str().as_encoded_bytes()));
        Self {
            folder: data_folder.join("drafts"),
            key: format!("{hash:.16}"),
            case_path,
        }
    }

    /// For a case that is still being described.
    pub fn of_new_case(data_folder: &Path) -> Self {
        Self {
            folder: data_folder.join("drafts"),
            key: "new".to_owned(),
            case_path: PathBuf::new(),
        }
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        let prefix = format!("{}-", self.key);
        let mut found = Vec::new();
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            if files::name_of(&entry.path()).starts_with(&prefix) {
                found.push(entry.path());
            }
        }
        found.sort();
        found
    }

    /// Names that no other draft has had.
    pub(super) fn new_slot(&self) -> Slot {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        let name = format!(
            "{}-{}-{}-{}",
            self.key,
            Timestamp::now().as_millisecond(),
            std::process::id(),
            TAKEN.fetch_add(1, Ordering::Relaxed)
        );
        Slot(self.folder.join(name))
    }

    /// A draft belongs to the copy that it was typed into, unless that has since been moved.
    fn owns(&self, stored: &Stored) -> bool {
        let typed_into = Path::new(&stored.case_path).canonicalize();
        typed_into.is_err() || typed_into.ok() == self.case_path.canonicalize().ok()
    }
}

/// What a draft's file holds.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stored {
    pub case_path: String,
    pub time: Timestamp,
    pub draft: Draft,
}

/// The path of one draft's files, less their extensions.
#[derive(Clone, Debug)]
pub(super) struct Slot(PathBuf);

impl Slot {
    pub fn draft(&self) -> PathBuf {
        self.0.with_extension("ron")
    }

    pub fn next_version(&self) -> PathBuf {
        self.0.with_extension("new")
    }

    /// `None` if a running workbench holds it.
    pub fn lock(&self) -> io::Result<Option<Lock>> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(files::folder_of(&self.0))?;
        let file = open_private(&self.0.with_extension("lock"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Where there are no locks, a draft that is offered twice is better than none.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(Lock(file))),
        }
    }

    pub fn remove(&self) {
        for extension in ["ron", "new", "lock"] {
            // Any of them may never have been written.
            let _ = files::patiently(|| std::fs::remove_file(self.0.with_extension(extension)));
        }
    }
}

#[derive(Debug)]
pub(super) struct Lock(File);

impl Drop for Lock {
    /// Closing is not enough while a child process shares the file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// An empty file that its owner alone can read.
pub(super) fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}

/// A draft whose workbench has ended. No other can take it until this is dropped.
#[derive(Debug)]
pub struct Abandoned {
    pub draft: Draft,
    /// When it was last typed in.
    pub time: Timestamp,
    slot: Slot,
    _lock: Lock,
}

impl Abandoned {
    pub fn remove(&self) {
        self.slot.remove();
    }
}

/// The abandoned drafts on a shelf, latest first. One that cannot be read is left where it is.
pub fn claim(shelf: &Shelf) -> Vec<Abandoned> {
    let mut stems: Vec<PathBuf> = Vec::new();
    for path in shelf.files() {
        stems.push(path.with_extension(""));
    }
    stems.dedup();

    let mut claimed = Vec::new();
    for slot in stems.into_iter().map(Slot) {
        let Ok(Some(lock)) = slot.lock() else {
            continue;
        };
        if !slot.draft().exists() {
            slot.remove();
            continue;
        }
        if let Some(stored) = read(&slot).filter(|stored| shelf.owns(stored)) {
            claimed.push(Abandoned {
                draft: stored.draft,
                time: stored.time,
                slot,
                _lock: lock,
            });
        }
    }
    claimed.sort_by_key(|abandoned| std::cmp::Reverse(abandoned.time));
    claimed
}

fn read(slot: &Slot) -> Option<Stored> {
    let bytes = files::read(&slot.draft()).ok()?;
    ron::de::from_bytes(&bytes).ok()
}
