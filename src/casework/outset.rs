//! Committing a change that was begun some records ago, in a file that others write to as well.

use super::overwrite;
use crate::case::{Case, Change, Eraser, Judgment, Key};
use crate::journal::{Entry, History, Kind};
use crate::{Result, refuse};

/// How far the trail had come when a piece of work started, in records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outset {
    /// The user knows of every change up to here.
    pub known: usize,
    /// The values that they left alone were copied from the case as it stood here.
    pub copied: usize,
}

impl Outset {
    pub fn at(record: usize) -> Self {
        Self {
            known: record,
            copied: record,
        }
    }
}

pub enum Clearance<'a> {
    /// What the user changed, none of which anyone else has.
    Clear(Change),
    Contested(Box<Contest<'a>>),
}

/// The values that a change would overwrite, and the case as it would then be.
pub struct Contest<'a> {
    history: &'a History,
    known: usize,
    pub wanted: Case,
    /// The user's side of each.
    pub yours: Vec<Judgment>,
}

/// Someone else's side of one contested value.
pub struct Rival<'a> {
    pub entry: &'a Entry,
    /// The case just before that record.
    pub before: Case,
    pub was: Option<Judgment>,
    pub now: Judgment,
}

impl<'a> Contest<'a> {
    pub fn now(&self) -> &'a Case {
        self.history.case()
    }

    /// The latest record to have changed the value.
    pub fn rival(&self, yours: &Judgment) -> Option<Rival<'a>> {
        let key = yours.key();
        // A number that is inherited moves with another of the same item's.
        let is_inherited =
            |other: &Key| matches!(other, Key::Number(id, _) if key.item() == Some(*id));
        let (entry, now) = self
            .latest_write(|other| other.overlaps(&key))
            .or_else(|| self.latest_write(is_inherited))?;
        let mut earlier = entry.delta.reversed().writes().into_iter();
        let was = earlier.find(|was| was.key().overlaps(&now.key()));
        let (before, _) = self.history.at(entry.n - 1).ok()?;
        Some(Rival {
            entry,
            before,
            was,
            now,
        })
    }

    fn latest_write(&self, is_wanted: impl Fn(&Key) -> bool) -> Option<(&'a Entry, Judgment)> {
        let since = &self.history.entries()[self.known..];
        since.iter().rev().find_map(|entry| {
            let mut writes = entry.delta.writes().into_iter();
            Some((entry, writes.find(|write| is_wanted(&write.key()))?))
        })
    }
}

/// Weighs a change against what has been recorded since its outset. Ask under the lock.
pub fn weigh(history: &History, outset: Outset, change: Change) -> Result<Clearance<'_>> {
    let mut change = change;
    if outset.copied < history.len() {
        check_repeats_no_redaction(history, outset.copied, &change)?;
        let (mut copied, _) = history.at(outset.copied)?;
        change = what_differs(&mut copied, change).unwrap_or(Change::Many(Vec::new()));
    }
    if outset.known >= history.len() {
        return Ok(Clearance::Clear(change));
    }
    let wanted = history.case().with(change.clone())?;
    let (was, _) = history.at(outset.known)?;
    let yours = clashes_since(history, outset.known, was, &change)?;
    if yours.is_empty() {
        return Ok(Clearance::Clear(change));
    }
    Ok(Clearance::Contested(Box::new(Contest {
        history,
        known: outset.known,
        wanted,
        yours,
    })))
}

/// A redaction rewrites the past, so it shows as no change at all. Work that began before one was
/// copied from the very words that it removed.
fn check_repeats_no_redaction(history: &History, since: usize, change: &Change) -> Result<()> {
    for entry in &history.entries()[since..] {
        let Kind::Redacted(words) = entry.kind else {
            continue;
        };
        let mut eraser = Eraser::new(words, Vec::new());
        eraser.erase(&mut change.clone(), history.case().next_id());
        if !eraser.removed.is_empty() {
            refuse!("{} has since removed the words of {words} for good, and this would put some back",
                entry.author; "throw this away, and start again");
        }
    }
    Ok(())
}

/// A what-if can override what was added after it began. Each part of a change is therefore
/// judged from the first record at which it makes sense.
fn clashes_since(
    history: &History,
    known: usize,
    mut case: Case,
    change: &Change,
) -> Result<Vec<Judgment>> {
    if let Ok(clashes) = overwrite::clashes(&case, history.case(), change) {
        return Ok(clashes);
    }
    let mut waiting = match change {
        Change::Many(parts) => parts.clone(),
        whole => vec![whole.clone()],
    };
    let mut found = Vec::new();
    for entry in &history.entries()[known..] {
        let mut trial = case.clone();
        let applies = |part: &mut Change| trial.apply(part.clone()).is_ok();
        let ready: Vec<Change> = waiting.extract_if(.., applies).collect();
        if !ready.is_empty() {
            let ready = Change::Many(ready);
            found.extend(overwrite::clashes(&case, history.case(), &ready)?);
        }
        if waiting.is_empty() {
            break;
        }
        case.play(&entry.delta);
    }
    Ok(found)
}

/// The change without its parts that only restate what `case` holds, which would otherwise put an
/// old value back over a colleague's new one. It is applied to `case` as it goes.
fn what_differs(case: &mut Case, change: Change) -> Option<Change> {
    // Priors only make sense as a set.
    let is_prior = |part: &Change| matches!(part, Change::Prior(..));
    match change {
        Change::Many(parts) if !parts.iter().any(is_prior) => {
            let differing = parts.into_iter().filter_map(|it| what_differs(case, it));
            Some(Change::all(differing))
        }
        Change::Revise(id, mut edits) => {
            edits.retain(|edit| differs(case, Change::Revise(id, vec![edit.clone()])));
            (!edits.is_empty()).then_some(Change::Revise(id, edits))
        }
        whole => differs(case, whole.clone()).then_some(whole),
    }
}

/// A part that cannot stand alone is kept, since it may make sense with the others.
fn differs(case: &mut Case, part: Change) -> bool {
    !case.apply(part).is_ok_and(|delta| delta.is_empty())
}
