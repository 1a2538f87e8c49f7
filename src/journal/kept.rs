//! A private copy of a case file's bytes, for a journal that stays open. If the file is deleted or
//! overwritten, the records can still be written out exactly, with their hashes.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::record::Hash;
use super::store::{Access, Locked};
use super::{Home, Journal};
use crate::files::Fingerprint;
use crate::{Error, Result, refuse};

/// A piece larger than this goes to a file with no name, which ends with the process.
const IN_MEMORY: usize = 1 << 20;

/// A piece is never changed, so copies of a journal can share it.
#[derive(Clone, Debug)]
pub(super) struct Kept {
    folder: PathBuf,
    pieces: Vec<Arc<Mutex<SpooledTempFile>>>,
}

impl Kept {
    /// Starts again from the first `records` lines of a file.
    pub fn replace(&mut self, bytes: &[u8], records: usize) {
        let mut end = 0;
        let mut left = records;
        while left > 0 && end < bytes.len() {
            let start = end;
            end = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |at| start + at + 1);
            if !bytes[start..end].trim_ascii().is_empty() {
                left -= 1;
            }
        }
        self.pieces.clear();
        self.append(&bytes[..end]);
    }

    pub fn append(&mut self, lines: &[u8]) {
        let mut piece = self.new_piece();
        if piece.write_all(lines).is_err() {
            piece = SpooledTempFile::new(usize::MAX);
            // Writing to memory does not fail.
            let _ = piece.write_all(lines);
        }
        self.pieces.push(Arc::new(Mutex::new(piece)));
    }

    fn new_piece(&self) -> SpooledTempFile {
        SpooledTempFile::new_in(IN_MEMORY, &self.folder)
    }

    /// Copies a whole file, which is never all in memory.
    fn copy(&mut self, file: &Locked) -> Result<()> {
        let mut piece = self.new_piece();
        for block in file.blocks()? {
            piece.write_all(&block?).map_err(Error::new)?;
        }
        self.pieces = vec![Arc::new(Mutex::new(piece))];
        Ok(())
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for piece in &self.pieces {
            if !bytes.is_empty() && !bytes.ends_with(b"\n") {
                bytes.push(b'\n');
            }
            let mut piece = piece.lock().unwrap_or_else(PoisonError::into_inner);
            piece.rewind()?;
            piece.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}

impl Journal {
    /// From now on, keeps a copy of the file's bytes. A large one is held in `folder`, unnamed.
    pub fn keep_copy(&mut self, folder: &Path) {
        if self.kept.is_some() {
            return;
        }
        // Without the folder, the copy stays in memory.
        let _ = std::fs::create_dir_all(folder);
        let mut kept = Kept {
            folder: folder.to_owned(),
            pieces: Vec::new(),
        };
        let is_copied = match self.home {
            Home::Unsaved(_) => true,
            Home::File(_) if !self.torn.is_empty() || !self.path.is_file() => false,
            Home::File(seen) => Locked::open(&self.path, Access::Read, self.patience)
                .is_ok_and(|file| file.fingerprint() == Ok(seen) && kept.copy(&file).is_ok()),
        };
        self.kept = Some(kept);
        if !is_copied && self.path.is_file() {
            // Catching up makes the copy.
            self.home = Home::File(Fingerprint::UNKNOWN);
            self.refresh();
        }
    }

    /// The records as the file held them when it was last sound.
    pub fn kept_bytes(&self) -> Result<Vec<u8>> {
        let Some(kept) = self.kept.as_ref().filter(|kept| !kept.pieces.is_empty()) else {
            refuse!("no copy of {} was kept", self.path.display());
        };
        kept.bytes()
            .map_err(|cause| Error::io("read the copy in", &kept.folder, &cause))
    }

    /// Carries on in another file, which must hold every record. On an error nothing has changed.
    pub fn move_to(&mut self, path: &Path, patience: Duration) -> Result<()> {
        let file = Locked::open(path, Access::Read, patience)?;
        let mut moved = self.clone();
        moved.path = path.to_owned();
        moved.catch_up(&file)?;
        *self = moved;
        Ok(())
    }
}

/// The hash of a file's first record, which every copy of a case shares.
pub fn opening_hash(path: &Path) -> Option<Hash> {
    let read_first = || {
        let mut line = Vec::new();
        BufReader::new(std::fs::File::open(path)?).read_until(b'\n', &mut line)?;
        Ok(line)
    };
    let first = crate::files::patiently(read_first).ok()?;
    Hash::split(first.trim_ascii()).map(|(_, hash)| hash)
}
