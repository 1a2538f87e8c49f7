//! Carrying a burn to the other cases that lean on its source. Each takes it as a record of its own,
//! which names no other case.

use rayon::prelude::*;

use super::copies::{latest_copies, lineage_of};
use super::{CaseTag, Caseload, LoadedCase, PATIENCE, Unreadable};
use crate::analysis::sources::Prospect;
use crate::case::{Burn, Case, Change, Name, Ruling, SourceEdit};
use crate::inference::Model;
use crate::journal::{Hash, History, Stamp};
use crate::{Result, refuse};

/// A burn, as much of it as means anything in another case.
#[derive(Clone, Debug)]
pub struct Burning {
    pub name: Name,
    burn: Burn,
    grading: Vec<SourceEdit>,
    pub reason: String,
}

/// Why a case that leans on the source is not among those that a burn is offered to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spared {
    Closed,
    Category,
    Kept,
    /// It has only retellings, and the burn leaves those.
    OnlyRetold,
}

/// A case with items in force from the source.
#[derive(Clone, Debug)]
pub struct Leaning {
    pub case: CaseTag,
    /// How many of them the burn would retract.
    pub items: usize,
    pub prospect: Prospect,
    pub spared: Option<Spared>,
    lineage: Option<Hash>,
}

#[derive(Clone, Debug, Default)]
pub struct BurnSurvey {
    /// Those that are not spared come first, and the one that would move most first of all.
    pub leanings: Vec<Leaning>,
    /// They lean on it too, and a merge will bring them the burn.
    pub older_copies: Vec<CaseTag>,
    pub unreadable: Vec<Unreadable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BurnChoice {
    Burn,
    Keep,
}

/// A verdict that a case has taken as its last record.
#[derive(Debug)]
pub struct Written {
    pub verdict: BurnChoice,
    pub history: History,
    pub prospect: Prospect,
}

/// What came of writing to a case. It is `None` if the case already said as much.
pub type Recorded = (CaseTag, Result<Option<Written>>);

impl Burning {
    pub fn new(name: &Name, burn: Burn, edits: &[SourceEdit], reason: &str) -> Self {
        let is_grading = |edit: &&_| matches!(edit, SourceEdit::Grade(_) | SourceEdit::Trust(_));
        Self {
            name: name.clone(),
            burn,
            grading: edits.iter().filter(is_grading).cloned().collect(),
            reason: reason.trim().to_owned(),
        }
    }

    /// The name goes in as that case spells it.
    fn change(&self, case: &Case, verdict: BurnChoice, stamp: &Stamp) -> Change {
        let mut tellers = case.items().flat_map(|(_, item)| case.tellers(item));
        let name = tellers.find(|it| **it == self.name).unwrap_or(&self.name);
        match verdict {
            BurnChoice::Burn => Change::judge_source(case, name, self.grading.clone(), self.burn),
            BurnChoice::Keep => Change::keep_source(name, stamp.time),
        }
    }

    fn is_leaned_on_by(&self, case: &Case) -> bool {
        let mut items = case
            .items_from(&self.name)
            .chain(case.retellings_of(&self.name));
        items.next().is_some()
    }

    /// What it would do to each of the other cases. Nothing is written.
    pub fn survey(&self, others: &Caseload, now: &Stamp) -> BurnSurvey {
        let mut survey = BurnSurvey {
            unreadable: others.unreadable.clone(),
            ..BurnSurvey::default()
        };
        let leans = |loaded: &&LoadedCase| self.is_leaned_on_by(loaded.model.case());
        for loaded in latest_copies(&others.cases).into_iter().filter(leans) {
            match self.leaning(loaded, others.tag(loaded), now) {
                Ok(leaning) => survey.leanings.push(leaning),
                Err(why) => survey.unreadable.push(Unreadable {
                    path: loaded.path().to_owned(),
                    why: why.at(loaded.path().display()),
                }),
            }
        }
        survey.leanings.sort_by(|a, b| {
            let by_move = b.prospect.gap().total_cmp(&a.prospect.gap());
            (a.spared.is_some().cmp(&b.spared.is_some())).then(by_move)
        });
        let copies = others.older_copies().filter(leans);
        survey.older_copies = copies.map(|it| others.tag(it)).collect();
        survey
    }

    fn leaning(&self, loaded: &LoadedCase, tag: CaseTag, now: &Stamp) -> Result<Leaning> {
        let model = &loaded.model;
        let mut case = model.case().clone();
        let items = case
            .apply(self.change(&case, BurnChoice::Burn, now))?
            .items
            .len();
        let burned = Model::near(case, model.as_of(), Some(model));
        let frame = model.case().frame();
        let source = frame.source(&self.name);
        let reasons = [
            (source.category, Spared::Category),
            (matches!(source.ruling, Some(Ruling::Kept(_))), Spared::Kept),
            (items == 0, Spared::OnlyRetold),
            (frame.is_closed(), Spared::Closed),
        ];
        Ok(Leaning {
            case: tag,
            items,
            prospect: Prospect::of(model, burned.posterior()),
            spared: reasons.into_iter().find_map(|(is, why)| is.then_some(why)),
            lineage: loaded.lineage(),
        })
    }

    /// Records each verdict in its case. One that fails holds up no other.
    pub fn record(&self, verdicts: &[(Leaning, BurnChoice)], stamp: &Stamp) -> Vec<Recorded> {
        let record = |(leaning, verdict): &(Leaning, BurnChoice)| {
            let recorded = self.record_in(leaning, *verdict, stamp);
            (leaning.case.clone(), recorded)
        };
        verdicts.par_iter().map(record).collect()
    }

    fn record_in(
        &self,
        leaning: &Leaning,
        verdict: BurnChoice,
        stamp: &Stamp,
    ) -> Result<Option<Written>> {
        let reason = match (verdict, self.reason.as_str()) {
            (BurnChoice::Keep, _) => "kept, though burned in another case",
            (BurnChoice::Burn, "") => "burned in another case",
            (BurnChoice::Burn, reason) => reason,
        };
        let mut journal = LoadedCase::load(&leaning.case.path, stamp)?.journal;
        journal.patience = PATIENCE;
        let committed = journal.commit(stamp, reason, |history| {
            if lineage_of(history) != leaning.lineage {
                refuse!("the file now holds another case");
            }
            if history.case().frame().is_closed() && leaning.spared != Some(Spared::Closed) {
                refuse!("it has just been closed");
            }
            Ok(self.change(history.case(), verdict, stamp).into())
        })?;
        let Some(after) = committed else {
            return Ok(None);
        };
        // A colleague may have written since the survey, so the move is worked out afresh.
        let history = journal.into_history();
        let (before, _) = history.at(history.len() - 1)?;
        let before = Model::near(before, after.as_of(), Some(&after));
        Ok(Some(Written {
            verdict,
            history,
            prospect: Prospect::of(&before, after.posterior()),
        }))
    }
}
