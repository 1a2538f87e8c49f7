//! Making a sound case from a damaged one, with every record that can still be applied.

mod lines;

use std::path::Path;
use std::sync::Arc;

use self::lines::{Found, Line, Loss};
use super::PATIENCE;
use super::audit;
use super::history::Kind;
use super::record::{Act, Merge, Origin, Record, Redaction, Stamp, utc_date};
use super::store::{Access, Locked};
use super::transcript::{Signature, Transcript};
use crate::case::{Change, Delta, Handling, HypId, ItemId, Mentions};
use crate::{Error, Result, refuse};

/// A record that is not in the new case.
#[derive(Debug)]
pub struct LostRecord {
    pub n: usize,
    pub why: String,
    /// The line as it stands in the damaged file, if it is there.
    pub text: String,
}

impl LostRecord {
    /// The record, if its line can still be read. A damaged one may not say what it once did.
    pub fn record(&self) -> Option<Record> {
        Record::read(self.text.as_bytes()).ok()
    }
}

#[derive(Debug)]
pub struct Salvage {
    pub transcript: Transcript,
    /// How many records were copied byte for byte. The later ones have new hashes.
    pub intact: usize,
    pub lost: Vec<LostRecord>,
    /// Records that were applied, although the damage leaves their hashes beyond checking.
    pub unchecked: Vec<usize>,
}

impl Salvage {
    /// A record that is lost leaves one by the author of `stamp` in its place, so that every other
    /// record and item keeps its number.
    pub fn of(path: &Path, stamp: &Stamp) -> Result<Self> {
        let bytes = Locked::open(path, Access::Read, PATIENCE)?.read()?;
        let found = Found::in_bytes(&bytes).map_err(|error| error.at(path.display()))?;
        let mut unchecked = Vec::new();
        let start = match audit::sound_start(&bytes) {
            Some(start) => start,
            None => {
                unchecked.push(1);
                reopen(&found, path)?
            }
        };
        let transcript = Transcript::of(start, path)?;
        let mut work = Work {
            salvage: Self {
                intact: transcript.history().len() - unchecked.len(),
                transcript,
                lost: Vec::new(),
                unchecked,
            },
            doubt: Doubt::default(),
            stamp,
            is_format_1: false,
        };
        let history = work.salvage.transcript.history();
        work.is_format_1 = history.needs_upgrade();
        for n in history.len() + 1..=found.last() {
            work.take(n, &found)?;
        }
        let mut salvage = work.salvage;
        for line in found.repeats() {
            let why = "another record has its number, as when two copies are run together";
            salvage.lost.push(line.lost(line.n.unwrap_or(0), why));
        }
        Ok(salvage)
    }

    /// How many of the damaged file's records are in the new case.
    pub fn salvaged(&self) -> usize {
        let entries = self.transcript.history().entries();
        let new = entries[self.intact..].iter();
        self.intact + new.filter(|entry| entry.kind != Kind::Lost).count()
    }
}

/// Nothing can be applied without the opening record, so it is taken on trust if it can be read.
fn reopen(found: &Found, path: &Path) -> Result<Vec<u8>> {
    let record = found.first().and_then(|line| Record::read(line.text).ok());
    let Some(mut record) = record.filter(|record| matches!(record.act, Act::Open(_))) else {
        let what = "its first record, which names the hypotheses, cannot be read";
        let error = Error::new(what).at(path.display());
        return Err(error.fix("bring that line back from a copy"));
    };
    record.redacted = false;
    let mut bytes = Vec::new();
    record.write(None, &mut bytes)?;
    Ok(bytes)
}

/// The numbers that a lost record may have shifted, so that a later record that uses one could be
/// applied to the wrong thing.
#[derive(Debug, Default)]
struct Doubt {
    items_from: Option<ItemId>,
    hypotheses_from: Option<HypId>,
    submissions: bool,
}

struct Work<'a> {
    salvage: Salvage,
    doubt: Doubt,
    stamp: &'a Stamp,
    /// Whether the damaged file is still in format 1 at this point.
    is_format_1: bool,
}

impl Work<'_> {
    fn take(&mut self, n: usize, found: &Found) -> Result<()> {
        let Some(line) = found.record(n) else {
            return self.leave_out(n, None, "it is missing");
        };
        if line.is_damaged() {
            return self.leave_out(n, Some(line), "it is damaged");
        }
        match self.apply(line) {
            Ok(()) => {
                if line.is_unchecked() {
                    self.salvage.unchecked.push(n);
                }
                Ok(())
            }
            Err(why) => self.leave_out(n, Some(line), why.what()),
        }
    }

    fn leave_out(&mut self, n: usize, line: Option<&Line>, why: &str) -> Result<()> {
        let loss = line.map_or(Loss::UNKNOWN, Line::loss);
        let case = self.salvage.transcript.history().case();
        let first_free = case.next_id().index();
        if loss.items.is_none() {
            self.doubt.items_from.get_or_insert(case.next_id());
        }
        if loss.hypotheses {
            let next = case.next_hypothesis();
            self.doubt.hypotheses_from.get_or_insert(next);
        }
        self.doubt.submissions |= loss.submissions;
        self.salvage.lost.push(match line {
            Some(line) => line.lost(n, why),
            None => LostRecord {
                n,
                why: why.to_owned(),
                text: String::new(),
            },
        });
        let act = Act::Lost(loss.items.unwrap_or(0));
        let mut signature = Signature::own(self.stamp, why);
        if let Some((id, items)) = line.and_then(Line::hash).zip(loss.items) {
            let adds = (first_free..first_free + items).map(ItemId::at).collect();
            signature.origin = Some(Origin::new(id, adds));
        }
        self.salvage.transcript.append(signature, act)
    }

    fn apply(&mut self, line: &Line) -> Result<()> {
        let record = Record::read(line.text)?;
        self.is_format_1 &= record.format.is_none_or(|format| format == 1);
        let act = self.fitting(record.act)?;

        // The record's old hash lets a later merge with an undamaged copy bring only what is lost.
        let mut trial = self.salvage.transcript.history().case().clone();
        let adds = match &act {
            Act::Do(change) => trial.apply(change.clone())?.additions(),
            Act::Undo(n) => self.step(*n)?.reversed().additions(),
            Act::Redo(n) => self.step(*n)?.additions(),
            _ => Vec::new(),
        };
        let own = line.hash().map(|id| Origin::new(id, adds));
        let mut stamp = self.stamp.clone();
        stamp.author = record.author.to_string();
        stamp.time = record.time;
        stamp.zone = record.zone.clone();
        stamp.today = record.day.unwrap_or_else(|| utc_date(record.time));
        let signature = Signature {
            stamp,
            reason: &record.reason,
            origin: record.origin.map(|origin| *origin).or(own),
        };
        self.salvage.transcript.append(signature, act)
    }

    fn step(&self, n: usize) -> Result<Delta> {
        let history = self.salvage.transcript.history();
        let entry = history.entry(n)?;
        if entry.kind == Kind::Lost {
            refuse!("it undoes or redoes record {n}, which is lost");
        }
        Ok(history.whole_step(entry))
    }

    /// The act as it has to be written, now that records before it are lost.
    fn fitting(&self, act: Act) -> Result<Act> {
        let history = self.salvage.transcript.history();
        Ok(match act {
            Act::Undo(n) if history.to_undo() != Some(n) => {
                Act::Do(Change::Set(self.step(n)?.reversed().writes()))
            }
            Act::Redo(n) if history.to_redo() != Some(n) => {
                Act::Do(Change::Set(self.step(n)?.writes()))
            }
            Act::Do(change) => Act::Do(self.unshifted(change)?),
            Act::Merge(merge) => Act::Merge(Box::new(Merge {
                rest: history.case().fitting(merge.rest),
                ..*merge
            })),
            // The lines that it vouched for are written anew.
            Act::Redact(redaction) => Act::Redact(Arc::new(Redaction {
                of: redaction.of,
                rewritten: Vec::new(),
            })),
            other => other,
        })
    }

    /// Refuses a change that names something whose number is in doubt.
    fn unshifted(&self, change: Change) -> Result<Change> {
        let decides = change.has_step(|step| matches!(step, Handling::Deciding));
        if self.doubt.submissions && decides {
            refuse!("a lost record may have changed which submission it is about");
        }
        let mut case = self.salvage.transcript.history().case().clone();
        let next_hypothesis = case.next_hypothesis();
        if self.is_format_1 {
            case.free_undone_hypotheses();
        }
        let reuses_a_number = case.next_hypothesis() != next_hypothesis;
        let delta = case.apply(change.clone())?;
        let mut named = Mentions::of(delta.writes());
        for id in delta.additions() {
            named.items.remove(&id);
        }
        let Doubt {
            items_from,
            hypotheses_from,
            ..
        } = self.doubt;
        if let Some(id) = items_from.and_then(|from| named.items.range(from..).next()) {
            refuse!("a lost record may have changed which item {id} is");
        }
        if hypotheses_from.is_some_and(|from| named.hypotheses.range(from..).next().is_some()) {
            refuse!("a lost record may have changed which hypothesis it is about");
        }
        Ok(if reuses_a_number {
            Change::Set(delta.writes())
        } else {
            change
        })
    }
}
