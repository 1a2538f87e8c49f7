//! What-ifs and red-cell alternatives: the main assessment, with some of its judgments overridden.

use super::{
    Case, Change, Edit, Frame, HypId, ItemId, Name, Prob, SharedList, SharedMap, SourceEdit,
};
use crate::text::{list, quote};
use crate::{Error, Result, refuse};

/// The pattern of the changes that no alternative can hold. A match on an override ends with this and
/// no wildcard, so that a new kind of change is either listed here or dealt with in each of them.
macro_rules! never_an_override {
    () => {
        Change::Add(_)
            | Change::Question(_)
            | Change::Classification(_)
            | Change::Notes(_)
            | Change::Scale(_)
            | Change::AsOf(_)
            | Change::Rename(..)
            | Change::Label(..)
            | Change::Draft(_)
            | Change::Adopt(..)
            | Change::Retire(_)
            | Change::Warn(..)
            | Change::Split(..)
            | Change::Alternative(..)
            | Change::Gut(_)
            | Change::Mark(..)
            | Change::Resolve(_)
            | Change::Annul(_)
            | Change::Dismiss(_)
            | Change::Reopen(_)
            | Change::Conclude(_)
            | Change::Return(_)
            | Change::Member(..)
            | Change::Submit(_)
            | Change::Decide(..)
            | Change::Said(_)
            | Change::Set(_)
            | Change::Import(..)
    };
}
pub(crate) use never_an_override;

fn not_an_override() -> Error {
    Error::new("a what-if or an alternative can only reweigh what the case already holds")
        .fix("make this change to the case itself")
}

impl Change {
    /// Whether it reweighs the case, as against adding to it or changing what it is about.
    pub fn is_override(&self) -> bool {
        match self {
            Self::Many(changes) => changes.iter().all(Self::is_override),
            // An alias that held in one alternative alone would protect nobody.
            Self::Source(_, edits) => !edits.iter().any(|it| matches!(it, SourceEdit::Alias(_))),
            Self::Revise(..)
            | Self::Retract(_)
            | Self::Restore(_)
            | Self::Prior(..)
            | Self::Basis(..)
            | Self::Window(..)
            | Self::Cluster(..)
            | Self::Origin(..)
            | Self::Assumption(_, Some(_))
            | Self::HalfLife(_)
            | Self::Grades(_) => true,
            Self::Assumption(_, None) | never_an_override!() => false,
        }
    }

    pub fn check_is_override(&self) -> Result<()> {
        if self.is_override() {
            Ok(())
        } else {
            Err(not_an_override())
        }
    }

    /// The priors that it sets, if it does nothing else.
    fn as_priors(&self) -> Option<Vec<(HypId, Option<Prob>)>> {
        let Self::Many(changes) = self else {
            return None;
        };
        let prior = |change: &Self| match change {
            Self::Prior(id, prior) => Some((*id, prior.clone())),
            _ => None,
        };
        changes.iter().map(prior).collect()
    }

    /// The same override in the smallest pieces that make sense alone.
    fn pieces(&self) -> Vec<Self> {
        match self {
            Self::Revise(id, edits) => edits
                .iter()
                .map(|edit| Self::Revise(*id, vec![edit.clone()]))
                .collect(),
            Self::Source(name, edits) => edits
                .iter()
                .map(|edit| Self::Source(name.clone(), vec![edit.clone()]))
                .collect(),
            Self::Retract(_)
            | Self::Restore(_)
            | Self::HalfLife(_)
            | Self::Grades(_)
            | Self::Prior(..)
            | Self::Basis(..)
            | Self::Window(..)
            | Self::Cluster(..)
            | Self::Origin(..)
            | Self::Assumption(..)
            | Self::Many(_)
            | never_an_override!() => vec![self.clone()],
        }
    }
}

impl Frame {
    fn overrides_to(&self, new: &Self) -> Vec<Change> {
        let mut overrides = Vec::new();
        // Priors only make sense as a set.
        if self.hypotheses.priors_by_id() != new.hypotheses.priors_by_id() {
            overrides.push(new.hypotheses.priors_as_change());
        }
        for change in Change::restate(&self.hypotheses, &new.hypotheses) {
            if change.is_override() && !matches!(change, Change::Prior(..)) {
                overrides.push(change);
            }
        }
        if self.half_life != new.half_life {
            overrides.push(Change::HalfLife(new.half_life));
        }
        if self.grades != new.grades {
            overrides.push(Change::Grades(new.grades.into()));
        }
        for (name, source) in new.sources.changed_since(&self.sources) {
            let mut edits = self.source(name).edits_to(source);
            edits.retain(|edit| !matches!(edit, SourceEdit::Alias(_)));
            if !edits.is_empty() {
                overrides.push(Change::Source(name.clone(), edits));
            }
        }
        for (name, overlap) in new.clusters.changed_since(&self.clusters) {
            if self.overlap(name) != overlap.mid() {
                overrides.push(Change::Cluster(name.clone(), overlap.clone()));
            }
        }
        for name in new.origins.differences(&self.origins) {
            overrides.push(Change::Origin(name.clone(), new.origins.get(name).cloned()));
        }
        for (name, holds) in new.assumptions.changed_since(&self.assumptions) {
            if self.holds(name) != holds.mid() {
                overrides.push(Change::Assumption(name.clone(), Some(holds.clone())));
            }
        }
        overrides
    }
}

impl Case {
    /// The fewest overrides that turn this case into `other`, which was made from it.
    pub fn overrides_to(&self, other: &Self) -> Vec<Change> {
        let mut overrides = self.frame().overrides_to(other.frame());
        for id in self.differences(other) {
            let (Some(old), Some(new)) = (self.get(id), other.get(id)) else {
                continue;
            };
            let edits = old.edits_to(new);
            if !edits.is_empty() {
                overrides.push(Change::Revise(id, edits));
            }
            match (old.retracted, new.retracted) {
                (false, true) => overrides.push(Change::Retract(id)),
                (true, false) => overrides.push(Change::Restore(id)),
                _ => {}
            }
        }
        overrides
    }

    /// The change that saves `other`, which was made from this case, as the alternative `name`.
    ///
    /// It keeps those of the alternative's overrides that `other` cannot show: the ones that no
    /// longer apply, and the ones that the main assessment has come to agree with.
    pub fn save_alternative(&self, name: &Name, other: &Self) -> Change {
        let mut overrides = Vec::new();
        for old in self.overrides(name).unwrap_or_default() {
            if self.clone().apply_override(old).is_err() {
                overrides.push(old.clone());
                continue;
            }
            for piece in old.pieces() {
                if self.already_has(&piece) && other.already_has(&piece) {
                    overrides.push(piece);
                }
            }
        }
        overrides.extend(self.overrides_to(other));
        Change::Alternative(name.clone(), Some(overrides))
    }

    fn already_has(&self, change: &Change) -> bool {
        let mut changed = self.clone();
        changed.apply_override(change).is_ok() && self.overrides_to(&changed).is_empty()
    }

    fn apply_override(&mut self, change: &Change) -> Result<()> {
        let is_already_so = match *change {
            Change::Retract(id) => self.get(id).is_none_or(|item| item.retracted),
            Change::Restore(id) => self.get(id).is_some_and(|item| !item.retracted),
            _ => false,
        };
        if is_already_so {
            return Ok(());
        }
        let change = match change.as_priors() {
            Some(priors) => self
                .hypotheses()
                .with_earlier_priors(&priors)
                .priors_as_change(),
            None => change.clone(),
        };
        self.apply(change)?;
        Ok(())
    }

    /// Fails if an override that is in force can make no difference, as things now stand.
    fn check_still_matters(&self, main: &Self, change: &Change) -> Result<()> {
        // What the alternative itself has switched off is still there in the main assessment.
        let in_neither = |is_used: &dyn Fn(&Self) -> bool| !is_used(self) && !is_used(main);
        match change {
            Change::Revise(id, edits) => self.check_revision_matters(main, *id, edits)?,
            Change::Window(id, _) if self.hypotheses().place(*id).is_none() => {
                let name = &self.hypotheses().get(*id)?.name;
                refuse!("it changes the deadline of {name}, which is out of play");
            }
            Change::Source(name, edits) => {
                let speaks = |case: &Self| {
                    let mut items = case.items_from(name).chain(case.retellings_of(name));
                    items.next().is_some()
                };
                if in_neither(&speaks) {
                    refuse!("no item in force comes from {name}");
                }
                for edit in edits {
                    if let SourceEdit::Pushes(Some(id)) = *edit
                        && self.hypotheses().place(id).is_none()
                    {
                        let pushed = &self.hypotheses().get(id)?.name;
                        refuse!("{name} pushes {pushed}, which is out of play");
                    }
                }
            }
            Change::Cluster(name, _) | Change::Origin(name, _)
                if in_neither(&|case| case.members(name).next().is_some()) =>
            {
                refuse!("no item in force is in the cluster {}", quote(name));
            }
            Change::Assumption(name, _)
                if in_neither(&|case| case.resting_on(name).next().is_some()) =>
            {
                refuse!("no item in force rests on {}", quote(name));
            }
            Change::Retract(_)
            | Change::Restore(_)
            | Change::HalfLife(_)
            | Change::Grades(_)
            | Change::Prior(..)
            | Change::Basis(..)
            | Change::Window(..)
            | Change::Cluster(..)
            | Change::Origin(..)
            | Change::Assumption(..)
            | Change::Many(_)
            | never_an_override!() => {}
        }
        Ok(())
    }

    fn check_revision_matters(&self, main: &Self, id: ItemId, edits: &[Edit]) -> Result<()> {
        let hypotheses = self.hypotheses();
        if self.item(id)?.retracted && main.item(id)?.retracted {
            refuse!("{id} has been retracted from the case");
        }
        for edit in edits {
            if let Edit::Likelihood(hypothesis, _) | Edit::Ratio(hypothesis, _) = *edit
                && hypotheses.place(hypothesis).is_none()
            {
                refuse!("{id}: {} is out of play", hypotheses.get(hypothesis)?.name);
            }
        }
        Ok(())
    }

    /// The case with the overrides that still apply, and why each of the others does not.
    pub fn overridden(&self, overrides: &[Change]) -> (Self, Vec<Error>) {
        let mut case = self.clone();
        let mut lapsed = Vec::new();
        let mut applied = Vec::new();
        for change in overrides {
            match case.apply_override(change) {
                Ok(()) => applied.push(change),
                Err(why) => lapsed.push(why),
            }
        }
        for change in applied {
            if let Err(why) = case.check_still_matters(self, change) {
                lapsed.push(why);
            }
        }
        (case, lapsed)
    }

    pub fn overrides(&self, alternative: &Name) -> Result<&[Change]> {
        let alternatives = &self.frame().alternatives;
        if let Some(overrides) = alternatives.get(alternative) {
            return Ok(overrides);
        }
        let known = if alternatives.is_empty() {
            "none".to_owned()
        } else {
            list(alternatives.keys())
        };
        let what = format!("there is no alternative called {}", quote(alternative));
        Err(Error::not_found(what).fix(format!("the case has {known}")))
    }

    /// An alternative as a case of its own, labelled as such, and why any of its overrides no
    /// longer apply.
    pub fn alternative(&self, name: &Name) -> Result<(Self, Vec<Error>)> {
        let (mut case, lapsed) = self.overridden(self.overrides(name)?);
        let spelt = self.frame().alternatives.get_key_value(name);
        let name = spelt.map_or(name, |(spelt, _)| spelt);
        let frame = case.frame_mut();
        frame.question = format!("ALTERNATIVE \"{name}\" · {}", frame.question);
        frame.alternative = Some(name.clone());
        frame.alternatives = SharedMap::default();
        frame.guts = SharedList::default();
        frame.conclusion = None;
        Ok((case, lapsed))
    }
}
