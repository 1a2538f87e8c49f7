//! What a file system may lack or refuse. Network shares, memory sticks and Windows all differ from
//! a local Unix disk, and each difference is told here from a real failure.

use std::fs::{File, TryLockError};
use std::io;
use std::time::{Duration, Instant};

/// Longer than a virus scanner holds a new file, or another writer holds a case.
const BRIEF_HOLD: Duration = Duration::from_secs(2);
const BETWEEN_TRIES: Duration = Duration::from_millis(10);

/// How a mount says that it cannot do a thing at all. macOS has two numbers for "not supported", and
/// gives `NOTTY` for a sync on exFAT.
#[cfg(unix)]
const LACKING: [i32; 4] = {
    use rustix::io::Errno;
    [
        Errno::NOTSUP.raw_os_error(),
        Errno::NOTTY.raw_os_error(),
        Errno::INVAL.raw_os_error(),
        Errno::NOLCK.raw_os_error(),
    ]
};

/// `ERROR_INVALID_FUNCTION`, `ERROR_NOT_SUPPORTED` and `ERROR_INVALID_PARAMETER`.
#[cfg(not(unix))]
const LACKING: [i32; 3] = [1, 50, 87];

/// How an SMB share says that another program has the file.
#[cfg(unix)]
const HELD: [i32; 1] = [rustix::io::Errno::BUSY.raw_os_error()];

/// `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`.
#[cfg(not(unix))]
const HELD: [i32; 2] = [32, 33];

fn is_among(codes: &[i32], error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|it| codes.contains(&it))
}

fn is_lacking(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::Unsupported || is_among(&LACKING, error)
}

/// Whether another program's use of a file is all that stood in the way. On Windows a lock keeps out
/// even those who do not ask for one.
pub fn is_held(error: &io::Error) -> bool {
    is_among(&HELD, error)
}

/// Tries again for a moment while another program holds the file.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + BRIEF_HOLD;
    loop {
        match attempt() {
            Err(error) if is_held(&error) && Instant::now() < deadline => {
                std::thread::sleep(BETWEEN_TRIES);
            }
            result => return result,
        }
    }
}

/// What came of asking for a lock without waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locking {
    Granted,
    HeldByAnother,
    /// The mount has no locks.
    Lacking,
}

impl Locking {
    pub fn of(attempt: Result<(), TryLockError>) -> io::Result<Self> {
        match attempt {
            Ok(()) => Ok(Self::Granted),
            Err(TryLockError::WouldBlock) => Ok(Self::HeldByAnother),
            Err(TryLockError::Error(error)) if is_lacking(&error) => Ok(Self::Lacking),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// Puts a file as near to its disk as the mount allows. A write that failed is still an error.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // macOS asks the drive to empty its cache. A share that cannot do so may still take `fsync`.
    #[cfg(unix)]
    let synced = match synced {
        Err(error) if is_lacking(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        synced => synced,
    };
    match synced {
        Err(error) if is_lacking(&error) => Ok(()),
        synced => synced,
    }
}
