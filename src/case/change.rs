//! The changes that can be made to a case.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    Basis, Case, Conclusion, Days, Decision, Dismissal, Edit, GradeValues, Gut, HypId, Item,
    ItemId, Judgment, Name, Prob, Resolution, Return, Ruling, Said, Scale, SourceEdit, Submission,
    Thresholds, Window,
};

/// These names are the case file's format: a released one is never renamed or given another
/// meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Add(Arc<Item>),
    Revise(ItemId, Vec<Edit>),
    Retract(ItemId),
    Restore(ItemId),

    Question(String),
    Classification(String),
    Notes(String),
    Scale(Arc<Scale>),
    AsOf(Option<Date>),
    HalfLife(Option<Days>),
    Grades(Box<GradeValues>),

    Prior(HypId, Option<Prob>),
    /// Records where a prior came from.
    Basis(HypId, Option<Box<Basis>>),
    Rename(HypId, Name),
    Label(HypId, Option<Name>),
    Draft(Name),
    /// Brings a draft or retired hypothesis into the posterior with this prior.
    Adopt(HypId, Prob),
    Retire(HypId),
    Warn(HypId, Box<Thresholds>),

    /// Gives a hypothesis parts, each with its share of it. Those without one share the remainder.
    Split(HypId, Vec<(Name, Option<Prob>)>),
    /// Sets or removes the days within which a hypothesis says that something will happen.
    Window(HypId, Option<Window>),
    Source(Name, Vec<SourceEdit>),
    /// Sets a cluster's overlap.
    Cluster(Name, Prob),
    /// Names the source whose story a cluster retells, or leaves that to its members' trust.
    Origin(Name, Option<Name>),
    /// Sets the chance that an assumption holds, or removes it.
    Assumption(Name, Option<Prob>),

    /// Sets an alternative's overrides, or removes it.
    Alternative(Name, Option<Vec<Change>>),
    Gut(Box<Gut>),
    /// Names a record of the trail.
    Mark(Name, usize),
    /// Says how the case turned out and pins its as-of date, or reopens it.
    Resolve(Option<Resolution>),
    /// Closes the case with no answer, and pins its as-of date.
    Annul(Date),
    /// Sets a finding of the review aside, until one of its items changes.
    Dismiss(Dismissal),
    Reopen(Dismissal),
    /// Sets the analyst's conclusion, or removes it.
    Conclude(Option<Arc<Conclusion>>),

    /// A panel member's answers.
    Return(Arc<Return>),
    /// Renames a member, merges them with another, or removes their answers.
    Member(Name, Option<Name>),
    Submit(Arc<Submission>),
    /// Settles a submission, by its number from 1.
    Decide(usize, Decision),

    /// Ends an import with what the file said. It changes nothing in the case.
    Said(Arc<Said>),
    /// Sets values outright, as a merge does.
    Set(Vec<Judgment>),

    /// Several changes that stand or fall, and are undone, together.
    Many(Vec<Change>),
    /// As `Many`, with the name of the file that they came from.
    Import(String, Vec<Change>),
}

/// What to retract when a source is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Burn {
    Nothing,
    /// All that it reported itself.
    Reports,
    /// Those, and what others retold from it.
    WithRetellings,
}

/// How a change is treated on its way into the journal, whatever it then does to the case.
#[derive(Clone, Copy, Debug)]
pub enum Handling<'a> {
    Plain,
    /// Its steps are each treated in their own way.
    Group(&'a [Change]),
    /// It says for itself which dismissals stand, and so makes none lapse.
    Outright,
    /// Its record must give a reason.
    Dismissing,
    /// It names a submission by a number that a lost record may have shifted.
    Deciding,
}

impl Change {
    pub fn handling(&self) -> Handling<'_> {
        match self {
            Self::Many(steps) | Self::Import(_, steps) => Handling::Group(steps),
            Self::Set(_) => Handling::Outright,
            Self::Dismiss(_) => Handling::Dismissing,
            Self::Decide(..) => Handling::Deciding,
            Self::Add(_)
            | Self::Revise(..)
            | Self::Retract(_)
            | Self::Restore(_)
            | Self::Question(_)
            | Self::Classification(_)
            | Self::Notes(_)
            | Self::Scale(_)
            | Self::AsOf(_)
            | Self::HalfLife(_)
            | Self::Grades(_)
            | Self::Prior(..)
            | Self::Basis(..)
            | Self::Rename(..)
            | Self::Label(..)
            | Self::Draft(_)
            | Self::Adopt(..)
            | Self::Retire(_)
            | Self::Warn(..)
            | Self::Split(..)
            | Self::Window(..)
            | Self::Source(..)
            | Self::Cluster(..)
            | Self::Origin(..)
            | Self::Assumption(..)
            | Self::Alternative(..)
            | Self::Gut(_)
            | Self::Mark(..)
            | Self::Resolve(_)
            | Self::Annul(_)
            | Self::Reopen(_)
            | Self::Conclude(_)
            | Self::Return(_)
            | Self::Member(..)
            | Self::Submit(_)
            | Self::Said(_) => Handling::Plain,
        }
    }

    /// Whether it, or any step within it, is treated in a certain way.
    pub fn has_step(&self, is_wanted: fn(Handling) -> bool) -> bool {
        match self.handling() {
            Handling::Group(steps) => steps.iter().any(|step| step.has_step(is_wanted)),
            handling => is_wanted(handling),
        }
    }

    /// One change as itself, and any other number as [`Self::Many`].
    pub fn all(changes: impl IntoIterator<Item = Self>) -> Self {
        match <[Self; 1]>::try_from(changes.into_iter().collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(changes) => Self::Many(changes),
        }
    }

    /// Puts an item under an id of its own, which is how an undone one comes back.
    pub fn put(id: ItemId, item: Arc<Item>) -> Self {
        Self::Set(vec![Judgment::Item(id, Some(item))])
    }

    /// Marks a pending indicator seen or absent, on the day given.
    pub fn observe(id: ItemId, outcome: super::Outcome, on: impl Into<super::When>) -> Self {
        Self::Revise(id, vec![Edit::Outcome(outcome), Edit::Date(on.into())])
    }

    /// Changes the view of a source, and retracts what `burn` says: one record, and so one undo.
    pub fn judge_source(case: &Case, name: &Name, mut edits: Vec<SourceEdit>, burn: Burn) -> Self {
        if burn != Burn::Nothing && !case.frame().source(name).is_burned() {
            edits.push(SourceEdit::Ruling(Some(Ruling::Burned)));
        }
        let mut changes = Vec::new();
        if !edits.is_empty() {
            changes.push(Self::Source(name.clone(), edits));
        }
        if burn != Burn::Nothing {
            changes.extend(case.items_from(name).map(|(id, _)| Self::Retract(id)));
        }
        if burn == Burn::WithRetellings {
            changes.extend(case.retellings_of(name).map(|(id, _)| Self::Retract(id)));
        }
        Self::all(changes)
    }

    /// Stands by a source's grade against the burns made so far, this case's own included.
    pub fn keep_source(name: &Name, now: Timestamp) -> Self {
        let kept = SourceEdit::Ruling(Some(Ruling::Kept(now)));
        Self::Source(name.clone(), vec![kept])
    }

    /// Puts items in a cluster, and sets its overlap if one is given.
    pub fn gather(name: &Name, overlap: Option<Prob>, items: &[ItemId]) -> Self {
        let mut changes = Vec::new();
        if let Some(overlap) = overlap {
            changes.push(Self::Cluster(name.clone(), overlap));
        }
        for &id in items {
            changes.push(Self::Revise(id, vec![Edit::Cluster(Some(name.clone()))]));
        }
        Self::all(changes)
    }

    /// The changes that turn one list of hypotheses into another of the same length: their names,
    /// labels, priors and windows.
    pub fn restate(old: &super::Hypotheses, new: &super::Hypotheses) -> Vec<Self> {
        let mut changes = Vec::new();
        for (id, old) in old.all() {
            let new = &new[id];
            if *old.name != *new.name {
                changes.push(Self::Rename(id, new.name.clone()));
            }
            if old.label.as_deref() != new.label.as_deref() {
                changes.push(Self::Label(id, new.label.clone()));
            }
            if old.prior != new.prior {
                changes.push(Self::Prior(id, new.prior.clone()));
            }
            if old.basis != new.basis {
                changes.push(Self::Basis(id, new.basis.clone()));
            }
            if old.window != new.window {
                changes.push(Self::Window(id, new.window));
            }
        }
        changes
    }
}
