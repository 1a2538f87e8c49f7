//! How writers take turns on a mount that has no locks: `NAME.case.lock` exists while one writes.
//!
//! One that a killed writer left is never removed for the user. Nothing tells it from the file of
//! a slow writer on another machine, whose record would then be at risk.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Error, ErrorKind, Result, files};

/// A lock file as old as this is not waited for.
const LONGEST_TURN: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub struct LockFile(PathBuf);

impl LockFile {
    /// `None` if another writer has it.
    pub fn take(case: &Path) -> Result<Option<Self>> {
        let case = files::followed(case).map_err(|cause| Error::io("lock", case, &cause))?;
        let path = case.with_added_extension("lock");
        match File::create_new(&path) {
            Ok(_) => Ok(Some(Self(path))),
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
                Err(Error::io("create", &path, &cause))
            }
            Err(_) if age(&path).is_some_and(|age| age > LONGEST_TURN) => Err(left_behind(&path)),
            Err(_) => Ok(None),
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // If it stays, a later writer names it.
        let _ = files::patiently(|| std::fs::remove_file(&self.0));
    }
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

fn left_behind(path: &Path) -> Error {
    let path = path.display();
    Error::new(format!("a writer that did not finish has left {path}"))
        .fix("if nobody else is saving to the case, delete that file")
        .of_kind(ErrorKind::Busy)
}
