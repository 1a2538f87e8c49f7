//! A file that is written in full before it is given its name.
//!
//! Where the system allows, it has no name at all until then, so a killed program leaves nothing.
//! Elsewhere it has a hidden one, and the next write to that folder sweeps up what was left.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{Builder, TempPath};

use super::permissions::{self, Readers};
use super::{folder_of, is_held, name_of, patiently, sync, unused};

const PREFIX: &str = ".deciban-";
const SUFFIX: &str = ".partial";
/// Longer than any write takes. It decides where a lock cannot.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// It is locked from before its first byte, which tells it from one that was abandoned.
#[derive(Debug)]
pub struct Staged {
    file: File,
    hidden_name: Option<TempPath>,
    destination: PathBuf,
}

impl Staged {
    pub(super) fn new(destination: &Path, readers: Readers) -> io::Result<Self> {
        let folder = folder_of(destination);
        sweep(folder);
        let (file, hidden_name) = match unnamed::open(folder, &options_for(readers)) {
            Some(file) => (file, None),
            None => {
                let (file, name) = create_hidden(folder, readers)?;
                (file, Some(name))
            }
        };
        // Some mounts have no locks, and a sweep there goes by age.
        let _ = file.lock();
        Ok(Self {
            file,
            hidden_name,
            destination: destination.to_owned(),
        })
    }

    /// Takes the permissions of the file that it is to replace, if there is one.
    pub(super) fn inherit_permissions(&self) -> io::Result<()> {
        permissions::inherit(&self.file, &self.destination)
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        sync(&self.file)
    }

    /// Gives the file its name, unless that is taken.
    pub(super) fn create(mut self) -> io::Result<()> {
        let is_linked =
            self.hidden_name.is_none() && unnamed::link(&self.file, &self.destination).is_ok();
        if !is_linked {
            rename_if_free(self.take_hidden_name()?, &self.destination)?;
        }
        sync_folder(&self.destination);
        Ok(())
    }

    /// Gives the file its name in place of any other, and hands it back still locked.
    pub fn replace(mut self) -> io::Result<File> {
        // A link cannot replace a file, so even an unnamed one has a hidden name for an instant.
        let mut name = self.take_hidden_name()?;
        rename_over(&name, &self.destination)?;
        name.disable_cleanup(true);
        sync_folder(&self.destination);
        Ok(self.file)
    }

    fn take_hidden_name(&mut self) -> io::Result<TempPath> {
        if let Some(name) = self.hidden_name.take() {
            return Ok(name);
        }
        let folder = folder_of(&self.destination);
        if let Ok(linked) = hidden().make_in(folder, |path| unnamed::link(&self.file, path)) {
            return Ok(linked.into_temp_path());
        }
        // A mount with no hard links cannot name the file, so it is written again.
        let (mut copy, name) = create_hidden(folder, Readers::Owner)?;
        let _ = copy.lock();
        permissions::inherit(&copy, &unnamed::path_of(&self.file))?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut copy)?;
        sync(&copy)?;
        self.file = copy;
        Ok(name)
    }
}

fn options_for(readers: Readers) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true);
    readers.apply_to(&mut options);
    options
}

fn create_hidden(folder: &Path, readers: Readers) -> io::Result<(File, TempPath)> {
    let create = |path: &Path| options_for(readers).create_new(true).open(path);
    Ok(hidden().make_in(folder, create)?.into_parts())
}

fn rename_if_free(name: TempPath, destination: &Path) -> io::Result<()> {
    let Err(failed) = name.persist_noclobber(destination) else {
        return Ok(());
    };
    // Some mounts can neither link a file nor rename it only if the name is free. An empty file then
    // claims the name, which only one of two writers can do.
    drop(File::create_new(destination)?);
    let mut name = failed.path;
    if let Err(cause) = rename(&name, destination) {
        let _ = std::fs::remove_file(destination);
        return Err(cause);
    }
    name.disable_cleanup(true);
    Ok(())
}

/// FAT and SMB on Windows refuse to replace a file that is open, as a case is for its lock. It can
/// still be renamed, so it steps aside first. A crash between the two steps leaves it as `NAME.old`.
fn rename_over(new: &Path, destination: &Path) -> io::Result<()> {
    let Err(refusal) = std::fs::rename(new, destination) else {
        return Ok(());
    };
    let may_be_open = refusal.kind() == io::ErrorKind::PermissionDenied || is_held(&refusal);
    if !may_be_open || !destination.is_file() {
        return Err(refusal);
    }
    let aside = unused(&destination.with_added_extension("old"));
    rename(destination, &aside)?;
    if let Err(cause) = rename(new, destination) {
        rename(&aside, destination)?;
        return Err(cause);
    }
    // It may hold words that have just been redacted, so it must not stay unnoticed.
    patiently(|| std::fs::remove_file(&aside)).map_err(|cause| {
        let aside = aside.display();
        io::Error::other(format!(
            "it was written, but the old one is left as {aside}: {cause}"
        ))
    })
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| std::fs::rename(from, to))
}

fn hidden() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

/// A new name is durable only once its folder is synced. Not every system can open a folder to do
/// that.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| sync(&folder));
}

/// Removes what killed writers left. Whatever cannot be removed is no reason to fail a write.
fn sweep(folder: &Path) {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let path = entry.path();
        let name = name_of(&path);
        let is_staged = name.starts_with(PREFIX)
            && name.ends_with(SUFFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_staged && is_abandoned(&path).unwrap_or(false) {
            let _ = std::fs::remove_file(path);
        }
    }
}

fn is_abandoned(path: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let age = metadata.modified()?.elapsed().unwrap_or_default();
    Ok(match file.try_lock_shared() {
        Err(TryLockError::WouldBlock) => false,
        // An empty one may be about to be locked.
        Ok(()) if metadata.len() > 0 => true,
        Ok(()) | Err(TryLockError::Error(_)) => age > ABANDONED_AFTER,
    })
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::{File, OpenOptions};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    /// Nothing, if the file system has no unnamed files or one could not be named later.
    pub fn open(folder: &Path, options: &OpenOptions) -> Option<File> {
        let mut options = options.clone();
        options.custom_flags(OFlags::TMPFILE.bits().cast_signed());
        let file = options.open(folder).ok()?;
        path_of(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        linkat(CWD, path_of(file), CWD, path, AtFlags::SYMLINK_FOLLOW).map_err(io::Error::from)
    }

    pub fn path_of(file: &File) -> PathBuf {
        PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()))
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::{File, OpenOptions};
    use std::io;
    use std::path::{Path, PathBuf};

    pub fn open(_: &Path, _: &OpenOptions) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn path_of(_: &File) -> PathBuf {
        PathBuf::new()
    }
}
