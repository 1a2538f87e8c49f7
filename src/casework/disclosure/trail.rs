//! What a brief may say of a case's history.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use jiff::civil::Date;

use super::screen::{Screen, add_markings};
use super::{Briefing, Output};
use crate::Result;
use crate::analysis::score::Foresight;
use crate::case::marking::marks_in;
use crate::case::{Item, ItemDelta, Words};
use crate::inference::Model;
use crate::journal::{Entry, Hash, History, Kind};

#[derive(Debug)]
pub struct Trail {
    /// It ends at the record that the brief is of.
    history: History,
    is_shown: bool,
    withheld: BTreeSet<usize>,
    briefing: Option<Briefing>,
}

impl Trail {
    /// The markings of the records that will be shown are added to `markings`.
    pub(super) fn of(
        whole: &History,
        record: usize,
        model: &Model,
        output: Output,
        screen: &mut Screen,
        markings: &mut IndexSet<String>,
    ) -> Result<Self> {
        let is_shown = output == Output::FullBrief;
        let history = whole.clone().up_to(record);
        let original = history.case().clone();
        let mut case = original.reframed(screen.frame(original.frame()));
        for (id, _) in original.items() {
            case.put(id, original.shared(id).map(|item| screen.item(id, &item)));
        }
        // An alternative has no trail of its own to compare.
        let is_main = model.case().frame().alternative.is_none();
        let briefed = Briefing::last_in(&history, model.as_of()).filter(|_| is_main);
        let briefed = briefed.map(|(_, record)| record);
        let mut withheld = BTreeSet::new();
        if is_shown || briefed.is_some() {
            withheld = withheld_records(whole, screen);
            withheld.retain(|&n| n <= record);
        }
        let history = history.reworded(case.clone(), |entry| {
            let is_told = is_shown || briefed.is_some_and(|briefed| entry.n > briefed);
            if !is_told || withheld.contains(&entry.n) {
                silence(entry);
            } else if is_shown {
                note_markings(entry, screen, markings);
            }
            reword(entry, screen);
        });

        let mut briefing = None;
        if briefed.is_some() {
            briefing = Briefing::of(&history, model)?;
        }
        if let Some(briefing) = &mut briefing {
            briefing.withhold(&withheld, whole, screen);
            if !is_shown {
                briefing.drop_old_words(&history);
                for entry in told_records(briefing, whole) {
                    if !withheld.contains(&entry.n) {
                        note_markings(entry, screen, markings);
                    }
                }
                withheld.clear();
            }
        }
        let history = history.reworded(case, |entry| {
            if !is_shown || withheld.contains(&entry.n) {
                entry.reason.clear();
                entry.kind = Kind::Changed;
            }
        });
        Ok(Self {
            history,
            is_shown,
            withheld,
            briefing,
        })
    }

    pub(super) fn records_withheld(&self) -> usize {
        self.withheld.len()
    }

    /// Every record, in a full brief alone.
    pub fn records(&self) -> Option<&History> {
        self.is_shown.then_some(&self.history)
    }

    pub fn withholds(&self, entry: &Entry) -> bool {
        self.withheld.contains(&entry.n)
    }

    /// The number and hash of the last record, once it is in a file.
    pub fn head(&self) -> Option<(usize, Hash)> {
        Some((self.history.len(), self.history.last().hash?))
    }

    /// Whether the last record showed an earlier model's estimate, which is not today's.
    pub fn is_outdated(&self, as_of: Date) -> bool {
        self.history.records_of_format_1() == self.history.len()
            && self.history.model_change(as_of).is_some()
    }

    pub fn foresight(&self) -> Option<Foresight> {
        self.history.foresight()
    }

    /// `None` if no earlier point was named, or if the brief is of an alternative.
    pub fn last_briefing(&self) -> Option<&Briefing> {
        self.briefing.as_ref()
    }
}

/// Those that a briefing's changes came from, with the whole of any merge whose reason it may give.
fn told_records<'a>(briefing: &Briefing, history: &'a History) -> Vec<&'a Entry> {
    let mut told = briefing.records();
    for entry in history.entries() {
        if let Some(merge) = entry.merged_records().filter(|_| !entry.reason.is_empty())
            && told.range(merge.clone()).next().is_some()
        {
            told.extend(merge);
        }
    }
    told.iter().filter_map(|&n| history.entry(n).ok()).collect()
}

fn withheld_records(history: &History, screen: &Screen) -> BTreeSet<usize> {
    let mut records = BTreeSet::new();
    let mut files = BTreeSet::new();
    for entry in history.entries() {
        let brought_any = matches!(entry.kind, Kind::Merged(_))
            && records.last() >= Some(&history.start_of_step(entry).n);
        if brought_any || is_withheld(entry, screen) {
            records.insert(entry.n);
            files.extend(file_of(entry));
        }
    }
    for entry in history.entries() {
        if file_of(entry).is_some_and(|file| files.contains(file)) {
            records.insert(entry.n);
        }
    }
    records
}

fn file_of(entry: &Entry) -> Option<&str> {
    match &entry.kind {
        Kind::Imported(file) => Some(file),
        Kind::Merged(merge) => Some(&merge.from),
        _ => None,
    }
}

/// A reason or a file's name has no marking of its own, so it goes with all that its record touched.
fn is_withheld(entry: &Entry, screen: &Screen) -> bool {
    let is_above = |change: &ItemDelta| {
        let mut versions = change.before.iter().chain(&change.after);
        versions.any(|item| screen.withholds(change.id, item))
    };
    // The reason for a redaction may tell of any wording that the item has had.
    if let Kind::Redacted(Words::Item(id)) = entry.kind
        && screen.withholds(id, &Item::new("", entry.day))
    {
        return true;
    }
    let delta = &entry.delta;
    screen.withholds_text(&entry.reason)
        || delta.items.iter().any(is_above)
        || screen.withholds_change(&delta.before, &delta.after)
}

fn note_markings(entry: &Entry, screen: &Screen, markings: &mut IndexSet<String>) {
    let delta = &entry.delta;
    let of_case = delta.after.own_markings();
    add_markings(markings, of_case.filter(|it| !screen.is_above(it)));
    add_markings(markings, marks_in(&entry.reason).into_iter());
    for change in &delta.items {
        for item in change.before.iter().chain(&change.after) {
            add_markings(markings, screen.markings(change.id, item));
        }
    }
    // The reason given for taking in or settling a submission may repeat it.
    let earlier = &delta.before.panel.submissions;
    for submission in delta.after.panel.submissions.changed_since(earlier) {
        add_markings(markings, submission.item.markings());
    }
}

/// Leaves none of a record's own words, but still says which others it undoes or brings.
fn silence(entry: &mut Entry) {
    entry.reason.clear();
    match &mut entry.kind {
        Kind::Imported(file) => *file = Box::default(),
        Kind::Merged(merge) => Arc::make_mut(merge).from.clear(),
        _ => {}
    }
}

fn reword(entry: &mut Entry, screen: &mut Screen) {
    entry.author = screen.text(&entry.author).into();
    entry.reason = screen.remark(&entry.reason);
    // No wildcard: a new kind of record must say here what words it carries.
    match &mut entry.kind {
        Kind::Imported(file) => *file = screen.text(file).into(),
        Kind::Merged(merge) => Arc::make_mut(merge).from = screen.text(&merge.from),
        Kind::Opened
        | Kind::Changed
        | Kind::Undid(_)
        | Kind::Redid(_)
        | Kind::Redacted(_)
        | Kind::Lost => {}
    }
    let delta = &mut entry.delta;
    delta.before = screen.shared_frame(&delta.before);
    delta.after = screen.shared_frame(&delta.after);
    for change in &mut delta.items {
        let is_remarking = match (&change.before, &change.after) {
            (Some(old), Some(new)) => {
                old.classification != new.classification
                    && old.retracted == new.retracted
                    && old.outcome == new.outcome
                    && old.has_same_words(new)
            }
            _ => false,
        };
        for version in change.before.iter_mut().chain(&mut change.after) {
            let mut written = screen.item(change.id, version);
            // Such a record quotes no words, and would say nothing with both sides marked alike.
            if is_remarking && !screen.withholds(change.id, version) {
                let marking = &mut Arc::make_mut(&mut written).classification;
                marking.clone_from(&version.classification);
            }
            *version = written;
        }
    }
}
