//! A case file on disk, held under a lock.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::lock_file::LockFile;
use crate::files::{Fingerprint, Locking};
use crate::{Error, ErrorKind, Result, files, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// The file is opened afresh for each use, so one that was replaced (by a checkout, say) is never
/// written in vain.
#[derive(Debug)]
pub struct Locked<'a> {
    file: File,
    path: &'a Path,
    access: Access,
    /// The file's length, unless someone has written without the lock.
    len: u64,
    /// A writer's turn, on a mount with no locks. It comes after `file`, which is thus closed first.
    _lock_file: Option<LockFile>,
}

impl<'a> Locked<'a> {
    pub fn open(path: &'a Path, access: Access, patience: Duration) -> Result<Self> {
        let deadline = Instant::now() + patience;
        loop {
            // Whoever held the lock may have put another file in this one's place.
            if let Some(locked) = Self::try_open(path, access)?
                && locked.is_undisturbed()?
            {
                return Ok(locked);
            }
            if Instant::now() >= deadline {
                return Err(busy(path));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// `None` if another program holds the file.
    fn try_open(path: &'a Path, access: Access) -> Result<Option<Self>> {
        let failed = |cause| failure(access, path, &cause);
        let mut file = match open(path, access) {
            Err(cause) if files::is_held(&cause) => return Ok(None),
            opened => opened.map_err(failed)?,
        };
        let attempt = match access {
            Access::Read => file.try_lock_shared(),
            Access::Write => file.try_lock(),
        };
        let mut lock_file = None;
        match Locking::of(attempt).map_err(|cause| Error::io("lock", path, &cause))? {
            Locking::HeldByAnother => return Ok(None),
            Locking::Lacking if access == Access::Write => {
                lock_file = LockFile::take(path)?;
                if lock_file.is_none() {
                    return Ok(None);
                }
                // A share promises the last writer's bytes only to those who open the file after it.
                file = open(path, access).map_err(failed)?;
            }
            // At worst a reader with no lock sees half of a record, which it takes for a torn one.
            Locking::Granted | Locking::Lacking => {}
        }
        Ok(Some(Self {
            len: file.metadata().map_err(failed)?.len(),
            file,
            path,
            access,
            _lock_file: lock_file,
        }))
    }

    /// Whether this is still the file at the path, and nobody has added to it.
    fn is_undisturbed(&self) -> Result<bool> {
        // Opening a pipe a second time could wait for ever.
        if !self.metadata()?.is_file() {
            return Ok(true);
        }
        let compare = || {
            let held = Handle::from_file(self.file.try_clone()?)?;
            let present = files::patiently(|| Handle::from_path(self.path))?;
            let may_grow = self.access == Access::Read;
            // Some shares give every file the same identity, so the length tells of more than growth.
            Ok(held == present && (may_grow || present.as_file().metadata()?.len() == self.len))
        };
        compare().map_err(|cause| failure(self.access, self.path, &cause))
    }

    /// The last check before a write, for a share whose locks do not reach every machine.
    fn refuse_if_disturbed(&self) -> Result<()> {
        if self.is_undisturbed()? {
            return Ok(());
        }
        let path = self.path.display();
        Err(Error::new(format!(
            "another program wrote to {path} at the same moment"
        ))
        .fix("nothing was saved, so try again")
        .of_kind(ErrorKind::Busy))
    }

    /// Goes back to the first byte. A pipe cannot, and is read only once.
    fn rewind(&self) {
        let _ = (&self.file).rewind();
    }

    fn metadata(&self) -> Result<Metadata> {
        self.file
            .metadata()
            .map_err(|cause| failure(self.access, self.path, &cause))
    }

    pub fn fingerprint(&self) -> Result<Fingerprint> {
        Ok(Fingerprint::of(&self.metadata()?))
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.rewind();
        files::read_open(&self.file, self.path, limits::CASE_FILE)
    }

    /// The file in blocks of whole lines, so that a large one is never all in memory.
    pub fn blocks(&self) -> Result<impl Iterator<Item = Result<Vec<u8>>>> {
        const BLOCK: u64 = 2 << 20;
        let len = self.metadata()?.len();
        limits::CASE_FILE
            .check(len as usize)
            .map_err(|error| error.at(self.path.display()))?;
        self.rewind();
        let mut reader = BufReader::new((&self.file).take(len));
        Ok(std::iter::from_fn(move || {
            let mut block = Vec::with_capacity(len.min(BLOCK + 8192) as usize);
            match reader
                .by_ref()
                .take(BLOCK)
                .read_to_end(&mut block)
                .and_then(|_| reader.read_until(b'\n', &mut block))
            {
                Ok(_) => (!block.is_empty()).then_some(Ok(block)),
                Err(cause) => Some(Err(failure(self.access, self.path, &cause))),
            }
        }))
    }

    /// Moves the file's last bytes into a file of their own, and gives that file's path.
    pub fn set_aside(&mut self, torn: &[u8]) -> Result<PathBuf> {
        let kept = files::unused(&self.path.with_added_extension("torn"));
        files::create(&kept, torn)?;
        self.refuse_if_disturbed()?;
        self.len = self.len.saturating_sub(torn.len() as u64);
        let cut = self.file.set_len(self.len);
        cut.and_then(|()| files::sync(&self.file))
            .map_err(|cause| failure(self.access, self.path, &cause))?;
        Ok(kept)
    }

    /// Puts new content at the case's path, whole or not at all, and goes on holding the lock.
    /// Whoever was waiting for the old file finds that it has gone, and waits for this one.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<()> {
        limits::CASE_FILE.check(bytes.len())?;
        let failed = |cause| failure(self.access, self.path, &cause);
        let staged = files::stage_replacement(self.path, bytes).map_err(failed)?;
        self.refuse_if_disturbed()?;
        self.file = staged.replace().map_err(failed)?;
        self.len = bytes.len() as u64;
        Ok(())
    }

    /// Returns once the line is on the disk. If it cannot be put there, the file is left as it was.
    pub fn append(&mut self, line: &[u8]) -> Result<()> {
        limits::CASE_FILE.check(self.len as usize + line.len())?;
        self.refuse_if_disturbed()?;
        self.len = self.write_line(line).map_err(|cause| {
            // If even this fails, what was written is a torn record, which the next writer sets
            // aside.
            let _ = self.file.set_len(self.len);
            failure(self.access, self.path, &cause)
        })?;
        Ok(())
    }

    /// Gives the file's new length.
    fn write_line(&mut self, line: &[u8]) -> io::Result<u64> {
        let mut last = [0];
        self.file.seek(SeekFrom::End(-1))?;
        self.file.read_exact(&mut last)?;
        if last != *b"\n" {
            self.file.write_all(b"\n")?;
        }
        self.file.write_all(line)?;
        files::sync(&self.file)?;
        self.file.stream_position()
    }
}

/// Never for appending, since Windows cannot then cut off a torn record.
fn open(path: &Path, access: Access) -> io::Result<File> {
    let writes = access == Access::Write;
    let file = OpenOptions::new().read(true).write(writes).open(path)?;
    // An administrator can write to anything, but a case that was marked read-only was meant to
    // stay as it is.
    if writes && file.metadata()?.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(file)
}

fn busy(path: &Path) -> Error {
    Error::new(format!("another program is holding {}", path.display()))
        .fix("try again when it has finished")
        .of_kind(ErrorKind::Busy)
}

fn failure(access: Access, path: &Path, cause: &io::Error) -> Error {
    Error::io(
        if access == Access::Write {
            "save to"
        } else {
            "read"
        },
        path,
        cause,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(30);

    #[test]
    fn a_replacement_stays_locked_and_a_waiting_writer_appends_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.case");
        files::create(&path, b"old\n").unwrap();
        let mut held = Locked::open(&path, Access::Write, PATIENCE).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut waiting = Locked::open(&path, Access::Write, PATIENCE).unwrap();
                waiting.append(b"theirs\n").unwrap();
            });
            std::thread::sleep(Duration::from_millis(100));
            held.replace(b"new\n").unwrap();
            let reader = Locked::open(&path, Access::Read, Duration::ZERO);
            assert_eq!(reader.unwrap_err().kind(), ErrorKind::Busy);
            assert_eq!(held.read().unwrap(), b"new\n");
            held.append(b"ours\n").unwrap();
            drop(held);
        });
        assert_eq!(files::read(&path).unwrap(), b"new\nours\ntheirs\n");
    }
}
