//! What several cases know of each source.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use rayon::prelude::*;

use super::burned_elsewhere::{burn_records, grading_times, is_ruled_on};
use super::copies::latest_copies;
use super::{CaseTag, Caseload, LoadedCase, Unreadable};
use crate::analysis::source_record::{Showing, SourceRecord};
use crate::case::{Case, Change, Name, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Open,
    Resolved,
    Annulled,
}

/// A source in one case.
#[derive(Clone, Debug)]
pub struct Appearance {
    pub case: Arc<CaseTag>,
    pub stage: Stage,
    /// Its own items that are in force, and those that are not.
    pub items: usize,
    pub retracted: usize,
    /// Others' items in force that tell its story.
    pub retellings: usize,
    /// Its grade, trust and category: all of a judgment that means anything in another case.
    pub grading: Source,
    pub showing: Option<Showing>,
    burned: Option<Timestamp>,
    graded: Option<Timestamp>,
}

impl Appearance {
    fn all_in(loaded: &LoadedCase, tag: &Arc<CaseTag>) -> IndexMap<Name, Self> {
        let case = loaded.model.case();
        let frame = case.frame();
        let showings = Showing::all(case, loaded.history().foresight().as_ref());
        let graded = grading_times(loaded.history());
        let burns = burn_records(loaded.history());
        let blank = |name: &Name| {
            let source = frame.source(name);
            Self {
                case: tag.clone(),
                stage: match (frame.resolution, frame.annulled) {
                    (Some(_), _) => Stage::Resolved,
                    (_, Some(_)) => Stage::Annulled,
                    _ => Stage::Open,
                },
                items: 0,
                retracted: 0,
                retellings: 0,
                grading: Source {
                    grade: source.grade,
                    trust: source.trust.clone(),
                    category: source.category,
                    ..Source::UNJUDGED
                },
                burned: burns.get(name).map(|entry| entry.time),
                showing: showings.get(name).copied(),
                graded: graded.get(name).copied(),
            }
        };
        let mut found: IndexMap<Name, Self> = IndexMap::new();
        for (_, item) in case.items() {
            for name in case.tellers(item) {
                let appearance = found.entry(name.clone()).or_insert_with(|| blank(name));
                match (item.source.as_ref() == Some(name), item.retracted) {
                    (true, false) => appearance.items += 1,
                    (true, true) => appearance.retracted += 1,
                    (false, false) => appearance.retellings += 1,
                    (false, true) => {}
                }
            }
        }
        for name in frame.sources.keys() {
            found.entry(name.clone()).or_insert_with(|| blank(name));
        }
        found
    }

    pub fn is_burned(&self) -> bool {
        self.burned.is_some()
    }

    pub fn is_graded(&self) -> bool {
        self.grading != Source::UNJUDGED
    }

    /// Gives a source of another case the same grade.
    pub fn same_grade_for(&self, name: &Name) -> Change {
        Change::Source(name.clone(), Source::UNJUDGED.edits_to(&self.grading))
    }
}

/// A source in all the cases that name it.
#[derive(Clone, Debug)]
pub struct Dossier {
    /// As the first of them spells it.
    pub name: Name,
    pub appearances: Vec<Appearance>,
}

impl Dossier {
    /// A category's burn is left out: one outlet's lie says nothing of the others.
    pub fn burns(&self) -> impl Iterator<Item = &Appearance> {
        let appearances = self.appearances.iter();
        appearances.filter(|it| it.is_burned() && !it.grading.category)
    }

    pub fn is_burned(&self) -> bool {
        self.burns().next().is_some()
    }

    /// Whether another case is to be told of its burn: that one has neither burned it nor kept it,
    /// and takes it for one voice.
    pub fn warns(&self, case: &Case) -> bool {
        let own = case.frame().source(&self.name);
        let first = self.burns().filter_map(|it| it.burned).min();
        first.is_some_and(|since| !own.category && !is_ruled_on(own, since))
    }

    pub fn record(&self) -> SourceRecord {
        SourceRecord::of(self.appearances.iter().filter_map(|it| it.showing))
    }

    /// Where it was graded last. No grade is offered for a source that has been burned.
    pub fn latest_grade(&self) -> Option<&Appearance> {
        let graded = self.appearances.iter().filter(|it| it.is_graded());
        // Of those that tie, the last is taken, and the list begins with the case opened last.
        let latest = graded.rev().max_by_key(|it| it.graded);
        latest.filter(|_| !self.is_burned())
    }

    /// The grade to offer a case, if that has yet to judge the source.
    pub fn offer_to(&self, case: &Case) -> Option<&Appearance> {
        let own = case.frame().source(&self.name);
        let is_judged =
            own.grade.is_some() || own.trust.is_some() || own.category || own.ruling.is_some();
        self.latest_grade().filter(|_| !is_judged)
    }
}

#[derive(Debug, Default)]
pub struct Dossiers {
    /// In alphabetical order.
    by_name: IndexMap<Name, Dossier>,
    /// How many cases were read, with copies counted once.
    pub cases: usize,
    pub older_copies: Vec<CaseTag>,
    pub unreadable: Vec<Unreadable>,
}

impl Dossiers {
    pub fn of(caseload: &Caseload) -> Self {
        let cases = latest_copies(&caseload.cases);
        let found: Vec<_> = cases
            .par_iter()
            .map(|loaded| Appearance::all_in(loaded, &Arc::new(caseload.tag(loaded))))
            .collect();
        let mut by_name: IndexMap<Name, Dossier> = IndexMap::new();
        for (name, appearance) in found.into_iter().flatten() {
            let dossier = by_name.entry(name.clone()).or_insert(Dossier {
                name,
                appearances: Vec::new(),
            });
            dossier.appearances.push(appearance);
        }
        by_name.sort_by_cached_key(|name, _| name.to_lowercase());
        Self {
            by_name,
            cases: cases.len(),
            older_copies: caseload.older_copies().map(|it| caseload.tag(it)).collect(),
            unreadable: caseload.unreadable.clone(),
        }
    }

    pub fn get(&self, name: &Name) -> Option<&Dossier> {
        self.by_name.get(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &Dossier> {
        self.by_name.values()
    }
}
