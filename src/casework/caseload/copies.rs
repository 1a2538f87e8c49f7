//! Telling copies of one case from different cases.

use indexmap::IndexMap;

use super::LoadedCase;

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
