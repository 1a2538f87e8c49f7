//! Removing words for good, from a case and from the files that are kept beside it.

use std::path::{Path, PathBuf};

use super::{drafts, rescue};
use crate::case::Words;
use crate::journal::{Erased, History, Journal, Signature, Stamp};
use crate::{Error, ErrorKind, Result, files, refuse};

#[derive(Debug)]
pub struct Redacted {
    pub erased: Erased,
    /// Side files that held some of the words, and were deleted.
    pub deleted: Vec<PathBuf>,
    /// Why any side file may still hold them.
    pub failures: Vec<Error>,
}

pub fn redact(
    journal: &mut Journal,
    words: Words,
    (stamp, reason): (&Stamp, &str),
    data_folder: &Path,
) -> Result<Redacted> {
    if reason.trim().is_empty() {
        refuse!("a redaction needs a reason"; "say why, without repeating the words");
    }
    let erased = journal.rewrite(|file| file.redact(words, Signature::own(stamp, reason)))?;
    let mut redacted = Redacted {
        erased,
        deleted: Vec::new(),
        failures: Vec::new(),
    };
    let drafts = drafts::files_of(data_folder, journal.history());
    for path in journal.torn_files().into_iter().chain(drafts) {
        redacted.delete_if_it_shows(&path);
    }
    for path in rescue::files_of(journal.path(), data_folder) {
        let cleaned = clean_copy(&path, journal.history(), &redacted.erased, stamp);
        redacted.failures.extend(cleaned.err());
    }
    Ok(redacted)
}

/// A rescue file may hold records that exist nowhere else, so it loses only the words.
fn clean_copy(path: &Path, case: &History, erased: &Erased, stamp: &Stamp) -> Result<()> {
    match Journal::open(path) {
        Ok(mut copy) => copy.rewrite(|file| file.follow_redactions(case, stamp).map(drop)),
        Err(why) if why.has_kind(ErrorKind::Damaged) => {
            let blanked = erased.blanked(&files::read(path)?);
            blanked.map_or(Ok(()), |bytes| files::replace(path, &bytes))
        }
        Err(why) => Err(why),
    }
}

impl Redacted {
    fn delete_if_it_shows(&mut self, path: &Path) {
        let deleted = files::read(path).and_then(|bytes| {
            if self.erased.shows_in(&bytes) {
                files::patiently(|| std::fs::remove_file(path))
                    .map_err(|cause| Error::io("delete", path, &cause))?;
                self.deleted.push(path.to_owned());
            }
            Ok(())
        });
        self.failures.extend(deleted.err());
    }
}
