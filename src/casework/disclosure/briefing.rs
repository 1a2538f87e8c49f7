//! What a brief may say of the changes since the last briefing.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::civil::Date;

use super::quotations::Quotations;
use super::screen::{Screen, stand_in};
use crate::Result;
use crate::analysis::diff::{ChangedItem, Diff, Kind, Part, Via};
use crate::case::{Case, Name, Named};
use crate::exchange::naming::{NameSet, used_by};
use crate::inference::Model;
use crate::journal::History;

/// A named point of the trail, and what has changed since.
#[derive(Debug)]
pub struct Briefing {
    pub name: Name,
    pub record: usize,
    pub as_of: Date,
    pub diff: Diff,
}

impl Briefing {
    /// A point named just now, for this very brief, is passed over in favour of the one before.
    pub(super) fn last_in(history: &History, as_of: Date) -> Option<(&Name, usize)> {
        let is_this_one =
            history.last().as_of() == as_of && history.mark_before(history.len()).is_some();
        history.mark_before(history.len() + usize::from(!is_this_one))
    }

    /// `history` is in the words that may go out, and `model` is near its last state.
    pub(super) fn of(history: &History, model: &Model) -> Result<Option<Self>> {
        let Some((name, record)) = Self::last_in(history, model.as_of()) else {
            return Ok(None);
        };
        let now = Model::near(history.case().clone(), model.as_of(), Some(model));
        let mut diff = history.comparison(record, None)?.diff(&now);
        diff.parts
            .retain(|part| !matches!(part.kind, Kind::Housekeeping | Kind::Fleeting));
        for changed in diff.parts.iter_mut().flat_map(|part| &mut part.items) {
            changed.named = history.case().shared(changed.id).or(changed.named.take());
        }
        Ok(Some(Self {
            name: name.clone(),
            record,
            as_of: history.entry(record)?.as_of(),
            diff,
        }))
    }

    /// Makes one part of all that is above the ceiling. Among others that may be told, a withheld
    /// item is only counted. `records` are the numbers of the withheld records.
    pub(super) fn withhold(&mut self, records: &BTreeSet<usize>, whole: &History, screen: &Screen) {
        let mut items = BTreeSet::new();
        for entry in &whole.entries()[self.record..] {
            for change in &entry.delta.items {
                let mut versions = change.before.iter().chain(&change.after);
                if versions.any(|item| screen.withholds(change.id, item)) {
                    items.insert(change.id);
                }
            }
        }
        let mut withheld: Option<Part> = None;
        let mut told = Vec::new();
        for mut part in std::mem::take(&mut self.diff.parts) {
            for changed in &mut part.items {
                let now = whole.case().get(changed.id);
                let is_above = now.is_some_and(|item| screen.withholds(changed.id, item));
                if is_above || items.contains(&changed.id) {
                    changed.named = None;
                }
            }
            let is_withheld = match &part.items[..] {
                _ if is_plain_to_see(part.kind) => false,
                [] => part.records.iter().any(|it| records.contains(&it.n)),
                items => items.iter().all(|changed| changed.named.is_none()),
            };
            match &mut withheld {
                _ if !is_withheld => told.push(part),
                Some(sum) => sum.add_move(&part.change),
                None => withheld = Some(part.emptied(Kind::Withheld)),
            }
        }
        told.extend(withheld.filter(Part::has_moved));
        self.diff.parts = told;
        self.diff.rank();
    }

    /// For a brief without its trail, which has no file's name and no words that were undone,
    /// retracted or reworded. A name that only such items had is given where judging it is the news.
    pub(super) fn drop_old_words(&mut self, history: &History) {
        let case = history.case();
        let standing = case.items().filter(|(_, item)| !item.retracted);
        let in_use: NameSet = standing.flat_map(|(_, item)| used_by(item)).collect();
        let is_news = |part: &Part| {
            let kind = match part.kind {
                Kind::Source => Named::Source,
                Kind::Cluster => Named::Cluster,
                Kind::Assumption => Named::Assumption,
                _ => return true,
            };
            let is_used = |name: &Name| in_use.contains(&(kind, name.clone()));
            part.has_moved() || part.names.iter().all(is_used)
        };
        self.diff.parts.retain(is_news);

        let quotations = old_words(history, self.record);
        for part in &mut self.diff.parts {
            for changed in &mut part.items {
                drop_old_words_of(changed, part.kind, case, &in_use);
            }
            for record in &mut part.records {
                let record = Arc::make_mut(record);
                record.reason = quotations.out_of_remark(&record.reason);
                if let Via::Import(file) | Via::Merge(file) = &mut record.via {
                    *file = Arc::default();
                }
            }
        }
    }

    /// The numbers of the records that it tells of.
    pub(super) fn records(&self) -> BTreeSet<usize> {
        let records = self.diff.parts.iter().flat_map(|part| &part.records);
        records.map(|record| record.n).collect()
    }
}

/// Whether its sentence names only what the brief shows anyway. A new hypothesis is weighed on every
/// item, so its record is withheld whenever any item is, and then only its reason is lost.
fn is_plain_to_see(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Time
            | Kind::Adopted
            | Kind::Split
            | Kind::Priors
            | Kind::HalfLife
            | Kind::Deadline
            | Kind::Grades
            | Kind::Resolution
    )
}

fn drop_old_words_of(changed: &mut ChangedItem, kind: Kind, case: &Case, in_use: &NameSet) {
    let is_used = |name: &Name| in_use.contains(&(Named::Source, name.clone()));
    let is_gone = case.get(changed.id).is_none_or(|item| item.retracted);
    if let Some(named) = changed.named.as_mut().filter(|_| is_gone) {
        let mut blank = stand_in(named, "");
        blank.source = blank.source.filter(is_used);
        *named = Arc::new(blank);
    }
    if kind == Kind::Revised {
        for version in changed.before.iter_mut().chain(&mut changed.after) {
            Arc::make_mut(version).source.take_if(|it| !is_used(it));
        }
    }
}

/// The texts that were undone, retracted or reworded after a record, which a reason may quote.
fn old_words(history: &History, record: usize) -> Quotations {
    let mut quotations = Quotations::default();
    for entry in &history.entries()[record..] {
        for change in &entry.delta.items {
            let now = history.case().get(change.id).filter(|it| !it.retracted);
            if let Some(old) = &change.before
                && !now.is_some_and(|now| now.text.contains(&old.text))
            {
                quotations.insert(&old.text);
            }
        }
    }
    quotations
}
