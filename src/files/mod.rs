//! Reading and writing whole files.

mod decoding;
mod mount;
mod permissions;
mod staged;
mod wildcards;

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

pub use self::decoding::{Decoded, Encoding, decode, encoding_called};
pub use self::mount::{Locking, is_held, patiently, sync};
pub use self::permissions::Readers;
pub use self::staged::Staged;
pub use self::wildcards::expand_wildcards;
use crate::limits::{self, Limit};
use crate::{Error, Result, refuse};

pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    // A pipe can be read only once, and an import may try several readings.
    static PIPED: LazyLock<Result<Vec<u8>>> = LazyLock::new(|| {
        if io::stdin().is_terminal() {
            refuse!("- means standard input, and nothing is piped in"; "give a file's path");
        }
        read_within(io::stdin(), 0, Path::new("-"), limits::INPUT_FILE)
    });
    if is_standard_input(path) {
        return PIPED.clone();
    }
    let file = patiently(|| File::open(path)).map_err(|cause| Error::io("read", path, &cause))?;
    read_open(&file, path, limits::INPUT_FILE)
}

pub fn read_open(file: &File, path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let size = file
        .metadata()
        .map_or(0, |metadata| metadata.len() as usize);
    read_within(file, size, path, limit)
}

fn read_within(file: impl Read, size: usize, path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let check = |size: usize| limit.check(size).map_err(|error| error.at(path.display()));
    check(size)?;
    let mut bytes = Vec::with_capacity(size + 1);
    // A pipe has no size to check beforehand.
    let mut file = file.take(limit.most as u64 + 1);
    patiently(|| file.read_to_end(&mut bytes)).map_err(|cause| Error::io("read", path, &cause))?;
    check(bytes.len())?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&read(path)?, None)
        .map(|decoded| decoded.text.into_owned())
        .map_err(|error| error.at(path.display()))
}

/// Enough of a file's metadata to tell that someone else has written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    pub len: u64,
    pub modified: Option<SystemTime>,
    identity: Option<Identity>,
}

/// What gives away a replacement that was given the same length and time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Identity {
    #[cfg(unix)]
    inode: u64,
    /// Seconds and nanoseconds. No program can set this time.
    #[cfg(unix)]
    changed: (i64, i64),
    created: Option<SystemTime>,
}

impl Identity {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        Self {
            #[cfg(unix)]
            inode: metadata.ino(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
            created: metadata.created().ok(),
        }
    }
}

impl Fingerprint {
    /// Matches no file.
    pub const UNKNOWN: Self = Self {
        len: u64::MAX,
        modified: None,
        identity: None,
    };

    pub fn of(metadata: &Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            identity: Some(Identity::of(metadata)),
        }
    }

    /// A looser match than equality, which a change of permissions or a restored copy also passes.
    pub fn has_length_and_time_of(self, other: Self) -> bool {
        self.len == other.len && self.modified == other.modified
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Where a path leads once its links are followed, whether or not there is a file there yet.
pub fn followed(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match path.read_link() {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Writes a file whole or not at all, for its owner alone, and never over another.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    create_for(Readers::Owner, path, bytes)
}

/// As [`create`], for these readers.
pub fn create_for(readers: Readers, path: &Path, bytes: &[u8]) -> Result<()> {
    let create = || {
        let mut staged = Staged::new(path, readers)?;
        staged.write(bytes)?;
        staged.create()
    };
    create().map_err(|cause| Error::io("create", path, &cause))
}

/// Writes a file whole or not at all, in place of any that is there. It keeps that file's
/// permissions, and a link stays a link to it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    stage_replacement(path, bytes)
        .and_then(Staged::replace)
        .map(drop)
        .map_err(|cause| Error::io("write", path, &cause))
}

/// The slow half of [`replace`], after which the old file is still as it was.
pub fn stage_replacement(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
    let mut staged = Staged::new(&followed(path)?, Readers::Owner)?;
    staged.inherit_permissions()?;
    staged.write(bytes)?;
    Ok(staged)
}

/// `path` if it is free, or else the first of `name-2.ext`, `name-3.ext`, … that is.
pub fn unused(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|n| path.with_file_name(format!("{stem}-{n}.{extension}")));
    std::iter::once(path.to_owned())
        .chain(numbered)
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_else(|| path.to_owned())
}

/// The files that are there under `path`, or under a name that [`unused`] makes from it.
pub fn namesakes(path: &Path) -> Vec<PathBuf> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_namesake = |other: &PathBuf| {
        let other_stem = other.file_stem().unwrap_or_default().to_string_lossy();
        let Some(rest) = other_stem.strip_prefix(&*stem) else {
            return false;
        };
        let number = rest.strip_prefix('-').map(str::parse::<u32>);
        other.extension() == path.extension() && (rest.is_empty() || matches!(number, Some(Ok(_))))
    };
    let listed = std::fs::read_dir(folder_of(path)).into_iter().flatten();
    let paths = listed
        .flatten()
        .map(|it| path.with_file_name(it.file_name()));
    let mut found: Vec<PathBuf> = paths.filter(is_namesake).collect();
    found.sort();
    found
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The name without its extension. Standard input has none.
pub fn stem_of(path: &Path) -> String {
    let stem = path.file_stem().filter(|_| !is_standard_input(path));
    stem.unwrap_or_default().to_string_lossy().into_owned()
}

/// The last part of a path, which is all that a trail or a brief should give away.
pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}
