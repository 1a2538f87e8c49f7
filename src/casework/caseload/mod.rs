//! Several cases at once. Each is read from its own file, which is the only store, and one that
//! cannot be read holds up no other.

mod attention;
mod burned_elsewhere;
mod copies;
mod folders;
mod recent;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

pub use self::attention::{Attention, Matter, Urgency};
pub use self::burned_elsewhere::{StillTrusted, still_trusted};
pub use self::folders::case_files;
pub use self::recent::Recent;
use super::disclosure::Covers;
use crate::inference::Model;
use crate::journal::{Hash, History, Journal, Stamp};
use crate::progress::Progress;
use crate::{Error, Result};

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
        let journal = Journal::open_within(path, PATIENCE, &Progress::default())?;
        let today = journal.history().today(now).case;
        let model = Model::new(journal.case().clone(), journal.case().as_of(today));
        Ok(Self { journal, model })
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
        self.history().entries().first()?.hash
    }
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
        let results: Vec<_> = paths
            .par_iter()
            .map(|path| LoadedCase::load(path, now))
            .collect();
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
