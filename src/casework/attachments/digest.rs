//! Reading a file that may turn out to be a device or a pipe.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Take};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::limits;

/// It never waits for a writer, and never gives more than the file says that it holds.
pub fn open(path: &Path) -> io::Result<Take<File>> {
    let mut options = OpenOptions::new();
    options.read(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits().cast_signed(),
    );
    let file = options.open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::ATTACHED_FILE
        .check(size)
        .map_err(io::Error::other)?;
    Ok(file.take(metadata.len()))
}

pub fn sha256(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 18, open(path)?);
    let mut hasher = Sha256::new();
    while let piece @ [_, ..] = reader.fill_buf()? {
        hasher.update(piece);
        let length = piece.len();
        reader.consume(length);
    }
    let digest = hasher.finalize();
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}
