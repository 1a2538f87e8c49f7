//! The replay of a journal: the present case, and the way back to every earlier one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use compact_str::CompactString;
use jiff::Timestamp;
use jiff::civil::Date;

use super::chain::Link;
use super::record::{Act, Estimate, FORMAT, Hash, Merge, Origin, Record, Stamp, utc_date};
use super::today::Calendar;
use super::undo::UndoStack;
use super::zone::Zone;
use crate::analysis::score::{self, Forecast, Foresight};
use crate::case::{Case, Change, Delta, Dismissal, ItemId, Name, Words};
use crate::inference::{Belief, Model};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Result, limits, refuse};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Opened,
    Changed,
    Imported(Box<str>),
    Undid(usize),
    Redid(usize),
    Merged(Arc<Merge>),
    Redacted(Words),
    /// It stands for a record that could not be recovered.
    Lost,
}

/// A record, with its change in a form that can be played either way.
#[derive(Clone, Debug)]
pub struct Entry {
    pub n: usize,
    pub time: Timestamp,
    pub day: Date,
    /// The author's. Format 1 kept none.
    pub zone: Option<Zone>,
    pub author: CompactString,
    pub reason: String,
    pub kind: Kind,
    pub delta: Delta,
    /// `None` until the record is in a file.
    pub hash: Option<Hash>,
    /// Set if it was first made in another file, and merged or recovered from there.
    pub origin: Option<Box<Origin>>,
    /// Whether words have been taken out of it.
    pub is_redacted: bool,
    before: Option<Estimate>,
    after: Estimate,
}

/// A change that has been made to the case, and has yet to be kept or abandoned.
pub(super) struct Prepared {
    pub record: Record,
    pub kind: Kind,
    pub delta: Delta,
    pub model: Model,
}

impl Entry {
    /// The hash by which every copy of the case knows it.
    pub fn id(&self) -> Option<Hash> {
        self.origin.as_ref().map(|origin| origin.id).or(self.hash)
    }

    /// The items that it added where it was first made, by their ids here.
    pub fn additions(&self) -> Vec<ItemId> {
        match &self.origin {
            Some(origin) => origin.adds.clone(),
            None => self.delta.additions(),
        }
    }

    /// If it ends a merge, the records of that merge.
    pub fn merged_records(&self) -> Option<RangeInclusive<usize>> {
        match &self.kind {
            Kind::Merged(merge) => Some(merge.first?..=self.n),
            _ => None,
        }
    }

    /// The date on which the case was evaluated when this was recorded.
    pub fn as_of(&self) -> Date {
        self.delta.after.as_of.unwrap_or(self.day)
    }

    /// What the case said once this was recorded.
    pub fn after(&self) -> Option<Belief> {
        self.after
            .belief()
            .filter(|belief| belief.logs().len() == self.delta.after.hypotheses.leaves().count())
    }
}

/// Whether a model's estimate differs from a recorded one by more than the record's rounding.
pub(super) fn differs_from_shown(model: &Model, shown: &Belief) -> bool {
    let differs = |(then, now): (&f64, &f64)| then != now && (then - now).abs() > 1e-7;
    shown
        .logs()
        .iter()
        .zip(model.posterior().logs())
        .any(differs)
}

#[derive(Clone, Debug)]
pub struct History {
    case: Case,
    entries: Vec<Entry>,
    steps: UndoStack,
    calendar: Calendar,
    /// The present hash of each line that was rewritten, and whether a redaction has vouched for it.
    rewritten: BTreeMap<usize, (Hash, bool)>,
    /// They come first in the file.
    records_of_format_1: usize,
}

impl History {
    pub(super) fn begin_with(link: &Link) -> Result<Self> {
        let mut history = Self::begin(Record::read(link.line)?, Some(link.hash))?;
        history.note_if_rewritten(link);
        Ok(history)
    }

    pub(super) fn begin(record: Record, hash: Option<Hash>) -> Result<Self> {
        let Act::Open(frame) = &record.act else {
            refuse!("the first record does not open a case")
        };
        let case = Case::new((**frame).clone())?;
        let mut history = Self {
            case,
            entries: Vec::new(),
            calendar: Calendar::default(),
            steps: UndoStack::default(),
            rewritten: BTreeMap::new(),
            records_of_format_1: 0,
        };
        history.push(record, Kind::Opened, history.case.no_change(), hash);
        Ok(history)
    }

    /// Makes room for the records to come, as far as that is plausible, and for a day's work after
    /// them.
    pub(super) fn reserve(&mut self, records: usize) {
        self.entries.reserve_exact(records.min(1 << 20) + 1000);
    }

    pub(super) fn replay(&mut self, mut record: Record, link: &Link) -> Result<()> {
        if record.n != self.len() + 1 {
            refuse!("it is numbered {}", record.n);
        }

        if self.is_of_format_1(&record) {
            self.case.free_undone_hypotheses();
        }
        let act = std::mem::replace(&mut record.act, Act::Undo(0));
        if let Act::Redact(redaction) = &act {
            self.vouch_for(&redaction.rewritten);
        }
        let (kind, delta) = self.perform(act)?;
        self.push(record, kind, delta, Some(link.hash));
        self.note_if_rewritten(link);
        Ok(())
    }

    fn note_if_rewritten(&mut self, link: &Link) {
        if let Some(hash) = link.rewritten {
            self.rewritten.insert(self.len(), (hash, false));
        }
    }

    fn vouch_for(&mut self, lines: &[(usize, Hash)]) {
        for (n, hash) in lines {
            if let Some((actual, is_vouched)) = self.rewritten.get_mut(n) {
                *is_vouched |= actual == hash;
            }
        }
    }

    /// The first record that claims to have been redacted, where no redaction says so.
    pub(super) fn first_unvouched(&self) -> Option<usize> {
        let mut lines = self.rewritten.iter();
        lines
            .find(|(_, (_, is_vouched))| !is_vouched)
            .map(|(&n, _)| n)
    }

    /// Whether these are the lines that it was read from, with none rewritten since.
    pub(super) fn was_read_from(&self, links: &[Link]) -> bool {
        let known = |n| self.rewritten.get(&n).map(|&(hash, _)| hash);
        (1..).zip(links).all(|(n, link)| link.rewritten == known(n))
    }

    /// Makes the change, and the record of it.
    pub(super) fn prepare(
        &mut self,
        stamp: &Stamp,
        reason: &str,
        act: Act,
        nearby: Option<&Model>,
    ) -> Result<Prepared> {
        limits::TEXT.check_text(reason)?;
        let dismisses = matches!(&act, Act::Do(change) if change.dismisses_a_finding());
        if dismisses && reason.trim().is_empty() {
            refuse!("dismissing a finding needs a reason"; "say why it does not apply");
        }
        let before_db = self.drifted_estimate(stamp.today);
        let (kind, delta) = self.perform(act.clone())?;
        let model = Model::near(self.case.clone(), self.case.as_of(stamp.today), nearby);
        let after = Estimate::of(model.posterior());
        let mut record = Record::new(self.len() + 1, stamp, act, reason, after);
        record.format = self.needs_upgrade().then_some(FORMAT);
        record.before_db = before_db;
        Ok(Prepared {
            record,
            kind,
            delta,
            model,
        })
    }

    /// The first record of the merge that a record ends, or else that record itself.
    pub fn start_of_step<'a>(&'a self, entry: &'a Entry) -> &'a Entry {
        let run = entry.merged_records();
        run.map_or(entry, |run| &self.entries[run.start() - 1])
    }

    /// What a record did, together with the rest of the merge that it ends, if it ends one.
    pub fn whole_step(&self, entry: &Entry) -> Delta {
        let run = entry
            .merged_records()
            .map(|run| &self.entries[run.start() - 1..entry.n]);
        let whole = run.and_then(|run| Delta::over(run.iter().map(|entry| &entry.delta)));
        whole.unwrap_or_else(|| entry.delta.clone())
    }

    /// Whether the next record, which is `record`, is of format 1.
    fn is_of_format_1(&self, record: &Record) -> bool {
        self.needs_upgrade() && record.format.is_none_or(|format| format == 1)
    }

    /// Whether every record so far is of format 1.
    pub(super) fn needs_upgrade(&self) -> bool {
        self.records_of_format_1 == self.len()
    }

    /// How many records an earlier model wrote.
    pub fn records_of_format_1(&self) -> usize {
        self.records_of_format_1.min(self.len())
    }

    /// Changes the case. The caller must then either [`Self::push`] the result or [`Self::abandon`]
    /// it.
    pub(super) fn perform(&mut self, act: Act) -> Result<(Kind, Delta)> {
        let (kind, delta) = match act {
            Act::Do(change) => {
                let kind = if let Change::Import(file, _) = &change {
                    Kind::Imported(file.as_str().into())
                } else {
                    Kind::Changed
                };
                return Ok((kind, self.case.apply(change)?));
            }
            Act::Merge(merge)
                if merge
                    .first
                    .is_none_or(|n| (2..=self.len() + 1).contains(&n)) =>
            {
                let delta = self.case.apply(Change::Set(merge.rest.clone()))?;
                return Ok((Kind::Merged(merge.into()), delta));
            }
            Act::Redact(redaction) => (Kind::Redacted(redaction.of), self.case.no_change()),
            Act::Lost(items) => {
                let delta = self.case.no_change();
                let ids = delta.first_free.index().saturating_add(items);
                limits::ITEMS.check(ids)?;
                if let Some(last) = ids.checked_sub(1) {
                    self.case.reserve(ItemId::at(last));
                }
                (Kind::Lost, delta)
            }
            Act::Undo(n) if self.to_undo() == Some(n) => {
                let step = self.whole_step(&self.entries[n - 1]);
                (Kind::Undid(n), step.reversed())
            }
            Act::Redo(n) if self.to_redo() == Some(n) => {
                (Kind::Redid(n), self.whole_step(&self.entries[n - 1]))
            }
            Act::Undo(_) | Act::Redo(_) | Act::Open(_) | Act::Merge(_) => {
                refuse!("it does not follow from the records before it")
            }
        };
        self.case.play(&delta);
        Ok((kind, delta))
    }

    pub(super) fn abandon(&mut self, kind: &Kind, delta: &Delta) {
        match kind {
            // A redone item keeps its claim on its id.
            Kind::Undid(_) | Kind::Redid(_) => self.case.rewind(delta),
            _ => self.case.abandon(delta),
        }
    }

    pub(super) fn push(
        &mut self,
        record: Record,
        kind: Kind,
        mut delta: Delta,
        hash: Option<Hash>,
    ) {
        let n = record.n;
        self.steps.follow(n, &kind);
        let adds = record.origin.iter().flat_map(|origin| &origin.adds);
        if let Some(&last) = adds.filter(|id| id.index() < limits::ITEMS.most).max() {
            self.case.reserve(last);
        }

        if self.is_of_format_1(&record) {
            self.records_of_format_1 += 1;
        }
        delta.items.shrink_to_fit();
        let Record {
            time,
            day,
            zone,
            author,
            origin,
            redacted: is_redacted,
            reason,
            before_db: before,
            after_db: after,
            ..
        } = record;
        let entry = Entry {
            n,
            time,
            day: day.unwrap_or_else(|| utc_date(time)),
            zone,
            author,
            reason,
            kind,
            delta,
            hash,
            origin,
            is_redacted,
            before,
            after,
        };
        self.calendar.note(&entry);
        self.entries.push(entry);
    }

    pub(super) fn calendar(&self) -> &Calendar {
        &self.calendar
    }

    pub(super) fn set_hashes(&mut self, hashes: &[Hash]) {
        for (entry, hash) in self.entries.iter_mut().zip(hashes) {
            entry.hash = Some(*hash);
        }
    }

    /// The estimate on `today`, if time or a change of model has moved it since the last record.
    fn drifted_estimate(&self, today: Date) -> Option<Estimate> {
        let last = self.entries.last()?;
        let as_of = self.case.as_of(today);

        (as_of != last.as_of() || self.needs_upgrade())
            .then(|| Estimate::of(Model::new(self.case.clone(), as_of).posterior()))
            .filter(|now| *now != last.after)
    }

    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn last(&self) -> &Entry {
        &self.entries[self.len() - 1]
    }

    pub fn entry(&self, n: usize) -> Result<&Entry> {
        let missing = || {
            Error::new(format!("there is no record {n}"))
                .of_kind(ErrorKind::NotFound)
                .fix(format!("the trail runs from 1 to {}", self.len()))
        };
        self.entries.get(n.wrapping_sub(1)).ok_or_else(missing)
    }

    /// What the case said just before a record.
    pub fn before(&self, entry: &Entry) -> Option<Belief> {
        let previous = self.entries.get(entry.n.checked_sub(2)?)?;
        let belief = entry.before.as_ref().unwrap_or(&previous.after).belief()?;
        (belief.logs().len() == entry.delta.before.hypotheses.leaves().count()).then_some(belief)
    }

    /// A record, by its number, by the name that it was given, or as `now`.
    pub fn find(&self, point: &str) -> Result<usize> {
        let marks = &self.case.frame().marks;
        match (
            point.trim().trim_start_matches('#').parse(),
            marks.iter().find(|(name, _)| name.is(point)),
        ) {
            (Ok(n), _) | (_, Some((_, &n))) => self.entry(n).map(|entry| entry.n),
            _ if point.eq_ignore_ascii_case("now") => Ok(self.len()),
            _ => {
                let names = marks.keys().map(|name| quote(name));
                let choices = list(names.chain(["a record's number".to_owned()]));
                let what = format!("no point in the trail is called {}", quote(point));
                Err(Error::not_found(what).fix(format!("give {choices}")))
            }
        }
    }

    pub fn name_of(&self, n: usize) -> Option<&Name> {
        self.case
            .frame()
            .marks
            .iter()
            .find(|(_, record)| **record == n)
            .map(|(name, _)| name)
    }

    /// The latest record to have dismissed a finding, whose reason says why.
    pub fn record_of(&self, dismissal: &Dismissal) -> Option<&Entry> {
        let dismisses = |entry: &&Entry| {
            let Delta { before, after, .. } = &entry.delta;
            entry.kind == Kind::Changed
                && after.dismissals.contains(dismissal)
                && !before.dismissals.contains(dismissal)
        };
        self.in_force().rfind(dismisses)
    }

    /// The latest named record before record `n`.
    pub fn mark_before(&self, n: usize) -> Option<(&Name, usize)> {
        self.case
            .frame()
            .marks
            .iter()
            .map(|(name, &record)| (name, record))
            .filter(|&(_, record)| (1..n).contains(&record))
            .max_by_key(|&(_, record)| record)
    }

    /// The history as it was when it had `n` records, for reading only.
    #[must_use]
    pub fn up_to(mut self, n: usize) -> Self {
        for entry in self.entries.split_off(n.clamp(1, self.len())).iter().rev() {
            self.case.rewind(&entry.delta);
        }
        let mut steps = UndoStack::default();
        for entry in &self.entries {
            steps.follow(entry.n, &entry.kind);
        }
        Self {
            steps,
            calendar: Calendar::of(&self.entries),
            ..self
        }
    }

    /// The same history in other words, for reading only. `case` is its last state in those words.
    #[must_use]
    pub fn reworded(mut self, case: Case, reword: impl FnMut(&mut Entry)) -> Self {
        self.entries.iter_mut().for_each(reword);
        Self { case, ..self }
    }

    /// The case evaluated as it was at a record.
    pub fn model_at(&self, n: usize) -> Result<Model> {
        self.at(n).map(|(case, as_of)| Model::new(case, as_of))
    }

    /// What was recorded before the truth was first named. Reopening the case adds nothing to it.
    ///
    /// `None` if the case is not resolved, or was from its first record.
    pub fn foresight(&self) -> Option<Foresight> {
        let truth = self.case.frame().resolution?.truth;
        let names_it = |entry: &Entry| {
            entry
                .delta
                .after
                .resolution
                .is_some_and(|it| it.truth == truth)
        };
        let known = self.entries.iter().position(names_it)?;

        // What was entered after the day itself may have been entered knowing the answer.
        let date = score::outcome(&self.case)?.date;
        let in_time = self.entries[..known]
            .iter()
            .rfind(|entry| entry.as_of() <= date);
        let (case, as_of) = self.at(in_time.map_or(known, |entry| entry.n)).ok()?;
        let forecast = |entry: &Entry| {
            Some(Forecast::new(
                entry.as_of(),
                &entry.delta.after.hypotheses,
                &entry.after()?,
            ))
        };
        Some(Foresight {
            forecasts: self.entries[..known].iter().filter_map(forecast).collect(),
            case,
            as_of,
        })
    }

    /// What record `n` showed, if that came from an earlier model and `model`, which is of the case
    /// at that record, now makes something else of it.
    pub fn shown_otherwise(&self, n: usize, model: &Model) -> Option<Belief> {
        let entry = self.entry(n).ok()?;
        let shown = entry.after().filter(|_| n <= self.records_of_format_1())?;
        // On another date, the same estimate was shown only if nothing depends on the date.
        let dates = [entry.as_of(), model.as_of()];
        let is_between = |date| (date <= dates[0]) != (date <= dates[1]);
        let is_the_same_view = dates[0] == dates[1]
            || !(model.moves_with_time()
                || model
                    .case()
                    .items()
                    .any(|(_, it)| is_between(it.date.day())));
        (is_the_same_view && differs_from_shown(model, &shown)).then_some(shown)
    }

    /// The changes that have not been undone, in order.
    pub fn in_force(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.steps.in_force().map(|n| &self.entries[n - 1])
    }

    pub fn to_undo(&self) -> Option<usize> {
        self.steps.to_undo()
    }

    pub fn to_redo(&self) -> Option<usize> {
        self.steps.to_redo()
    }

    /// Turns the case as it stood after record `from` into the case after record `to`.
    pub fn travel(&self, case: &mut Case, from: usize, to: usize) {
        match from <= to {
            true => self.entries[from..to]
                .iter()
                .for_each(|entry| case.play(&entry.delta)),
            false => self.entries[to..from]
                .iter()
                .rev()
                .for_each(|entry| case.rewind(&entry.delta)),
        }
    }

    /// The case when its journal had `n` records, and the date on which it was then evaluated.
    pub fn at(&self, n: usize) -> Result<(Case, Date)> {
        let as_of = self.entry(n)?.as_of();
        let mut case = self.case.clone();
        self.travel(&mut case, self.len(), n);
        Ok((case, as_of))
    }
}
