//! Telling copies of one case from different cases.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::{Caseload, LoadedCase};
use crate::journal::{Hash, History, Stamp};

/// What every copy of a case shares. One that has no file yet has none.
pub fn lineage_of(history: &History) -> Option<Hash> {
    history.entries().first()?.hash
}

/// One file for each case, in order: of several copies, the one that was changed last.
pub fn latest_copies<'a>(cases: impl IntoIterator<Item = &'a LoadedCase>) -> Vec<&'a LoadedCase> {
    let progress = |case: &LoadedCase| (case.history().last().time, case.history().len());
    let mut latest = IndexMap::new();
    for case in cases {
        let so_far = latest.entry(case.lineage()).or_insert(case);
        if progress(case) > progress(so_far) {
            *so_far = case;
        }
    }
    latest.into_values().collect()
}

impl Caseload {
    /// The other cases: any copy of the one with this lineage is left out.
    pub fn load_besides(paths: &[PathBuf], lineage: Option<Hash>, now: &Stamp) -> Self {
        let mut caseload = Self::load(paths, now);
        caseload.cases.retain(|case| case.lineage() != lineage);
        caseload
    }

    /// Those that [`latest_copies`] leaves out.
    pub(super) fn older_copies(&self) -> impl Iterator<Item = &LoadedCase> {
        let latest = latest_copies(&self.cases);
        let is_older = move |case: &&LoadedCase| !latest.iter().any(|it| std::ptr::eq(*it, *case));
        self.cases.iter().filter(is_older)
    }
}
