//! Several cases at once. Each is read from its own file, which is the only store, and one that
//! cannot be read holds up no other.

mod attention;
mod burned_elsewhere;
mod copies;
mod desk;
mod dossiers;
mod folders;
mod glance;
mod recent;
mod spreading;
mod tag;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

pub use self::attention::{Attention, Matter, Urgency};
pub use self::burned_elsewhere::{StillTrusted, reason_for_burn, still_trusted};
pub use self::copies::lineage_of;
pub use self::desk::{Content, Desk, DeskEntry};
pub use self::dossiers::{Appearance, Dossier, Dossiers, Stage};
pub use self::folders::case_files;
pub use self::glance::{CURVE_POINTS, Glance, SinceOpened};
pub use self::recent::{Opening, Openings, Recent};
pub use self::spreading::{BurnChoice, BurnSurvey, Burning, Leaning, Recorded, Spared};
pub use self::tag::CaseTag;
use super::disclosure::Covers;
use crate::inference::Model;
use crate::journal::{Hash, History, Journal, Stamp};
use crate::progress::Progress;
use crate::{Error, ErrorKind, Result, refuse};

/// Long enough for a colleague's write, and short enough that a stalled one is soon named.
const PATIENCE: Duration = Duration::from_secs(2);

/// A case as it stands today.
#[derive(Debug)]
pub struct LoadedCase {
    pub journal: Journal,
    pub model: Model,
}

impl LoadedCase {
    pub fn load(path: &Path, now: &Stamp) -> Result<Self> {
        Self::load_within(path, now, PATIENCE)
    }

    fn load_within(path: &Path, now: &Stamp, patience: Duration) -> Result<Self> {
        // Opening a pipe would wait for ever.
        if path
            .metadata()
            .is_ok_and(|it| !it.is_file() && !it.is_dir())
        {
            refuse!("{} is not an ordinary file", path.display());
        }
        let journal = Journal::open_within(path, patience, &Progress::default())?;
        let model = journal.history().model_now(now);
        Ok(Self { journal, model })
    }

    /// Whether it was evaluated on the date that it would be now.
    fn is_of_the_day(&self, now: &Stamp) -> bool {
        self.model.as_of() == self.history().as_of(now)
    }

    pub fn path(&self) -> &Path {
        self.journal.path()
    }

    pub fn history(&self) -> &History {
        self.journal.history()
    }

    /// The marking of the whole case, or nothing.
    pub fn banner(&self) -> String {
        let case = self.model.case();
        Covers::of(case, Some(self.history())).banner_over(case, false)
    }

    /// What every copy of this case shares: the hash of its first record.
    pub fn lineage(&self) -> Option<Hash> {
        lineage_of(self.history())
    }
}

/// Reads files side by side, and gives what `take` makes of each result, in order. A file that is
/// locked is waited for only once all the others have been taken.
fn read_each<File: Sync, Read, Taken: Send>(
    files: &[File],
    read: impl Fn(&File, Duration) -> Result<Read> + Sync,
    take: impl Fn(&File, Result<Read>) -> Taken + Sync,
) -> Vec<Taken> {
    let take_unless_locked = |file| match read(file, Duration::ZERO) {
        Err(why) if why.has_kind(ErrorKind::Busy) => None,
        result => Some(take(file, result)),
    };
    let at_once: Vec<Option<Taken>> = files.par_iter().map(take_unless_locked).collect();
    let wait_for = |file| take(file, read(file, PATIENCE));
    let pairs = at_once.into_iter().zip(files);
    pairs
        .map(|(taken, file)| taken.unwrap_or_else(|| wait_for(file)))
        .collect()
}

/// A case that is missing, damaged or locked.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub path: PathBuf,
    pub why: Error,
}

#[derive(Debug, Default)]
pub struct Caseload {
    /// In the order of their paths.
    pub cases: Vec<LoadedCase>,
    pub unreadable: Vec<Unreadable>,
}

impl Caseload {
    pub fn load(paths: &[PathBuf], now: &Stamp) -> Self {
        let read = |path: &PathBuf, patience| LoadedCase::load_within(path, now, patience);
        let results = read_each(paths, read, |_, result| result);
        let mut caseload = Self::default();
        for (path, result) in paths.iter().cloned().zip(results) {
            match result {
                Ok(case) => caseload.cases.push(case),
                Err(why) => caseload.unreadable.push(Unreadable { path, why }),
            }
        }
        caseload
    }

    /// Fails with the name and cause of each case that could not be read.
    pub fn check_all_were_read(&self) -> Result<()> {
        Error::all(self.unreadable.iter().map(|it| it.why.clone()).collect())
    }
}
