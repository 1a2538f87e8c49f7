//! Merging another copy of a case into it.

use std::path::Path;

use crate::case::{Case, ItemId, Words};
use crate::journal::{self, History, Journal, Stamp, Transcript};
pub use crate::journal::{Attribution, Conflict, Plan, Side};
use crate::{Result, files, refuse};

/// Another copy of a case, as it was when it was read. It is never written to.
#[derive(Clone, Debug)]
pub struct OtherCopy {
    /// What the trail will call it.
    pub name: String,
    transcript: Transcript,
}

/// What a merge did.
#[derive(Debug)]
pub struct Merged {
    pub plan: Plan,
    /// In step with the plan's conflicts.
    pub choices: Vec<Side>,
    /// What the copy had redacted, which is now gone from this file too.
    pub redacted: Vec<Words>,
    /// The items that counted in their own copy, and lack a number for the other's hypothesis.
    pub unassessed: Vec<ItemId>,
}

#[derive(Debug)]
pub enum MergeOutcome {
    /// The case already held all that the copy does.
    NothingNew,
    /// Some conflicts had no choice, so nothing has changed.
    Unsettled(Box<Plan>),
    Merged(Box<Merged>),
}

impl OtherCopy {
    /// Refuses a file that is not a sound copy of the case.
    pub fn read(path: &Path, case: &History) -> Result<Self> {
        if path.is_file() && !journal::is_case_file(path) {
            refuse!("{} is not a case file, so it has no records to merge", path.display();
                "import it instead");
        }
        match Self::read_if_related(path, case)? {
            Some(copy) => Ok(copy),
            None => refuse!("{} was begun apart from this case, so it is not a copy of it",
                path.display(); "import it to take its items"),
        }
    }

    /// `None` for a sheet, a document or a case that was begun apart from this one.
    pub fn read_if_related(path: &Path, case: &History) -> Result<Option<Self>> {
        if !journal::is_case_file(path) {
            return Ok(None);
        }
        let transcript = Transcript::read(path)?;
        let is_related = transcript.history().is_related_to(case);
        Ok(is_related.then(|| Self {
            name: files::name_of(path),
            transcript,
        }))
    }

    /// What merging it would do, with the conflicts that someone has to settle.
    pub fn preview(&self, journal: &Journal, stamp: &Stamp) -> Result<Plan> {
        let mut ours = Transcript::read(journal.path())?;
        let (theirs, _) = self.share_redactions(&mut ours, stamp)?;
        Plan::between(ours.history(), theirs.history())
    }

    /// Merges it into the case as that stands under the lock, all or nothing. `choose` is asked
    /// about each conflict.
    pub fn merge_into(
        &self,
        journal: &mut Journal,
        stamp: &Stamp,
        reason: &str,
        choose: impl Fn(&Conflict) -> Option<Side>,
    ) -> Result<MergeOutcome> {
        journal.rewrite(|file| {
            let mut ours = file.clone();
            let (theirs, redacted) = self.share_redactions(&mut ours, stamp)?;
            let plan = Plan::between(ours.history(), theirs.history())?;
            let choices: Option<Vec<Side>> = plan.conflicts.iter().map(choose).collect();
            let Some(choices) = choices else {
                return Ok(MergeOutcome::Unsettled(plan.into()));
            };
            if !plan.is_empty() {
                let copy = (theirs.history(), self.name.as_str());
                ours.merge(copy, &plan, &choices, (stamp, reason))?;
            } else if redacted.is_empty() {
                return Ok(MergeOutcome::NothingNew);
            }
            *file = ours;
            let merged = Merged {
                unassessed: newly_unassessed(&plan, file.history().case()),
                plan,
                choices,
                redacted,
            };
            Ok(MergeOutcome::Merged(merged.into()))
        })
    }

    /// Gives the copy without the words that this case has redacted, and what this case
    /// has had to redact in turn.
    fn share_redactions(
        &self,
        ours: &mut Transcript,
        stamp: &Stamp,
    ) -> Result<(Transcript, Vec<Words>)> {
        let redacted = ours.follow_redactions(self.transcript.history(), stamp)?;
        let mut theirs = self.transcript.clone();
        theirs.follow_redactions(ours.history(), stamp)?;
        Ok((theirs, redacted))
    }
}

fn newly_unassessed(plan: &Plan, merged: &Case) -> Vec<ItemId> {
    let is_assessed = |case: &Case, id| {
        let item = case.get(id);
        item.is_some_and(|item| item.assessment.covers(case.hypotheses()))
    };
    let in_play = |case: &Case| case.hypotheses().leaves().collect::<Vec<_>>();
    if in_play(&plan.ours) == in_play(&plan.theirs) {
        return Vec::new();
    }
    let standing = merged.items().filter(|(_, item)| !item.retracted);
    standing
        .map(|(id, _)| id)
        .filter(|&id| !is_assessed(merged, id))
        .filter(|&id| is_assessed(&plan.ours, id) || is_assessed(&plan.theirs, id))
        .collect()
}
