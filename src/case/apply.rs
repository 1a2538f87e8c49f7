//! How each change applies, and what it leaves behind to be undone.

use std::sync::Arc;

use super::{
    Case, Change, Decision, Edit, Fate, Frame, Handling, HypId, Hypothesis, Item, ItemId, Name,
    Prob, Role, Said, Submission,
};
use crate::text::list;
use crate::{Result, limits, refuse};

#[derive(Clone, Debug)]
pub struct ItemDelta {
    pub id: ItemId,
    pub before: Option<Arc<Item>>,
    pub after: Option<Arc<Item>>,
}

/// What a change did. It can be played in either direction, which is all that undo and the trail
/// need.
#[derive(Clone, Debug)]
pub struct Delta {
    pub before: Arc<Frame>,
    pub after: Arc<Frame>,
    pub items: Vec<ItemDelta>,
    /// What an imported file said, which is no part of the case.
    pub said: Option<Arc<Said>>,
    /// The first id that no item had taken before the change.
    pub first_free: ItemId,
}

impl Delta {
    #[must_use]
    pub fn reversed(&self) -> Self {
        let swap = |item: &ItemDelta| ItemDelta {
            id: item.id,
            before: item.after.clone(),
            after: item.before.clone(),
        };
        Self {
            before: self.after.clone(),
            after: self.before.clone(),
            items: self.items.iter().rev().map(swap).collect(),
            said: self.said.clone(),
            first_free: self.first_free,
        }
    }

    pub fn is_empty(&self) -> bool {
        // Names compare without regard to case, but respelling one is still a change.
        let spelling = |frame: &Frame| {
            frame
                .hypotheses
                .all()
                .map(|(_, hypothesis)| format!("{} {}", hypothesis.name, hypothesis.label()))
                .collect::<Vec<_>>()
        };
        self.items.iter().all(|item| item.before == item.after)
            && self.said.is_none()
            && self.before == self.after
            && spelling(&self.before) == spelling(&self.after)
    }
}

impl Case {
    /// Applies the whole change, or refuses it and stays as it was.
    pub fn apply(&mut self, change: Change) -> Result<Delta> {
        let mut delta = self.no_change();
        delta.said = change.said();
        let performed = self.perform(change, &mut delta.items);
        delta.after = self.frame.clone();
        if let Err(error) = performed.and_then(|()| self.check_after(&delta)) {
            self.abandon(&delta);
            return Err(error);
        }
        Ok(delta)
    }

    /// The rules that only the end of a change has to keep, since its steps may come in any order.
    fn check_after(&self, delta: &Delta) -> Result<()> {
        if !Arc::ptr_eq(&delta.before, &delta.after) {
            self.frame.check_since(&delta.before)?;
        }
        for changed in delta.items.iter().filter(|item| item.after.is_some()) {
            self.check_premises(changed.id)?;
        }
        Ok(())
    }

    /// Refuses an item that is `given` itself, or one that the case does not hold.
    pub fn check_premises(&self, id: ItemId) -> Result<()> {
        for &premise in &self.item(id)?.given {
            if premise == id {
                refuse!("{id} cannot be given itself"; "name an earlier item");
            }
            self.item(premise)
                .map_err(|error| error.at(format!("{id} is given {premise}")))?;
        }
        Ok(())
    }

    /// A copy with the change applied.
    pub fn with(&self, change: Change) -> Result<Self> {
        let mut case = self.clone();
        case.apply(change)?;
        Ok(case)
    }

    pub fn no_change(&self) -> Delta {
        Delta {
            before: self.frame.clone(),
            after: self.frame.clone(),
            items: Vec::new(),
            said: None,
            first_free: self.next_id(),
        }
    }

    pub fn play(&mut self, delta: &Delta) {
        let taken = HypId(delta.before.hypotheses.0.len());
        self.next_hypothesis = self.next_hypothesis.max(taken);
        self.frame = delta.after.clone();
        for item in &delta.items {
            self.put(item.id, item.after.clone());
        }
    }

    pub fn rewind(&mut self, delta: &Delta) {
        self.frame = delta.before.clone();
        for item in delta.items.iter().rev() {
            self.put(item.id, item.before.clone());
        }
    }

    /// Lets the next hypothesis take the number of an undone one, as the records of format 1
    /// expect.
    pub fn free_undone_hypotheses(&mut self) {
        self.next_hypothesis = HypId(0);
    }

    /// Takes back a change that was never recorded, freeing the ids that it took.
    pub fn abandon(&mut self, delta: &Delta) {
        self.rewind(delta);
        self.items.truncate(delta.first_free);
    }

    /// Sets an item outright, for building states that never were, such as a step between two
    /// points of the trail.
    pub fn put(&mut self, id: ItemId, item: Option<Arc<Item>>) {
        self.items.put(id, item);
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        Arc::make_mut(&mut self.frame)
    }

    fn hypothesis_mut(&mut self, id: HypId) -> Result<&mut Hypothesis> {
        self.hypotheses().get(id)?;
        Ok(&mut self.frame_mut().hypotheses[id])
    }

    pub(super) fn store(
        &mut self,
        id: ItemId,
        mut item: Arc<Item>,
        log: &mut Vec<ItemDelta>,
    ) -> Result<()> {
        item.check(self.hypotheses())?;
        self.clock = self.clock.saturating_add(1);
        match self.get(id) {
            Some(old) => Arc::make_mut(&mut item).stamp(old, self.clock),
            None if item.given.is_empty() => {}
            None => Arc::make_mut(&mut item).stamps.reviewed = self.clock,
        }
        log.push(ItemDelta {
            id,
            before: self.shared(id),
            after: Some(item.clone()),
        });
        self.put(id, Some(item));
        Ok(())
    }

    fn set_retracted(
        &mut self,
        id: ItemId,
        retracted: bool,
        log: &mut Vec<ItemDelta>,
    ) -> Result<()> {
        let item = self.item(id)?;
        if item.retracted == retracted {
            let state = if retracted {
                "already retracted"
            } else {
                "not retracted"
            };
            refuse!("{id} is {state}");
        }
        let mut item = item.clone();
        item.retracted = retracted;
        self.store(id, Arc::new(item), log)
    }

    fn perform(&mut self, change: Change, log: &mut Vec<ItemDelta>) -> Result<()> {
        let lapses_none = matches!(change.handling(), Handling::Group(_) | Handling::Outright);
        if lapses_none || self.frame.dismissals.is_empty() {
            return self.carry_out(change, log);
        }
        let before = self.frame.clone();
        let first = log.len();
        self.carry_out(change, log)?;
        self.lapse_dismissals(&before, &log[first..]);
        Ok(())
    }

    fn carry_out(&mut self, change: Change, log: &mut Vec<ItemDelta>) -> Result<()> {
        match change {
            Change::Add(item) => {
                limits::check_size(self.items.len() + 1, self.hypotheses().0.len())?;
                self.store(self.next_id(), item, log)?;
            }
            Change::Revise(id, edits) => {
                let item = self.item(id)?.clone();
                self.revise(id, item, edits, log)
                    .map_err(|error| error.at(id))?;
            }
            Change::Retract(id) => self.set_retracted(id, true, log)?,
            Change::Restore(id) => self.set_retracted(id, false, log)?,

            Change::Question(question) => self.frame_mut().question = question,
            Change::Classification(marking) => self.frame_mut().classification = marking,
            Change::Notes(notes) => self.frame_mut().notes = notes.into(),
            Change::Scale(scale) => self.frame_mut().scale = scale,
            Change::AsOf(date) => self.frame_mut().as_of = date,
            Change::HalfLife(days) => self.frame_mut().half_life = days,
            Change::Grades(values) => self.frame_mut().grades = *values,

            Change::Prior(id, prior) => self.hypothesis_mut(id)?.prior = prior,
            Change::Basis(id, basis) => self.hypothesis_mut(id)?.basis = basis,
            Change::Rename(id, name) => self.hypothesis_mut(id)?.name = name,
            Change::Label(id, label) => self.hypothesis_mut(id)?.label = label,
            Change::Warn(id, thresholds) => self.hypothesis_mut(id)?.warn = *thresholds,
            Change::Window(id, window) => self.hypothesis_mut(id)?.window = window,
            Change::Split(id, parts) => self.split(id, parts)?,
            Change::Draft(name) => self.draft(name),
            Change::Adopt(id, prior) => self.adopt(id, prior)?,
            Change::Retire(id) => {
                let hypothesis = self.hypotheses().get(id)?;
                if hypothesis.role == Role::Retired {
                    refuse!("{} is already retired", hypothesis.name);
                }
                self.frame_mut().hypotheses.withdraw(id);
            }

            Change::Source(name, edits) => {
                self.frame_mut().sources.edit(name, |source| {
                    for edit in edits {
                        source.apply(edit);
                    }
                });
            }
            Change::Cluster(name, overlap) => {
                self.frame_mut().clusters.insert(name, overlap);
            }
            Change::Origin(cluster, source) => self.frame_mut().origins.set(cluster, source),
            Change::Assumption(name, Some(holds)) => {
                self.frame_mut().assumptions.insert(name, holds);
            }
            Change::Assumption(name, None) => self.drop_assumption(&name, log)?,
            Change::Alternative(name, Some(overrides)) => {
                self.frame_mut().alternatives.insert(name, overrides);
            }
            Change::Alternative(name, None) => {
                self.overrides(&name)?;
                self.frame_mut().alternatives.remove(&name);
            }
            Change::Gut(gut) => self.frame_mut().guts.push(gut.into()),
            Change::Mark(name, record) => {
                if name.parse::<usize>().is_ok() || name.is("now") {
                    refuse!(
                        "{name} would be mistaken for a point in the trail";
                        "use a name such as \"March briefing\""
                    );
                }
                self.frame_mut().marks.insert(name, record);
            }
            Change::Resolve(resolution) => {
                let frame = self.frame_mut();
                if frame.is_closed() || resolution.is_some() {
                    frame.resolution = resolution;
                    frame.annulled = None;
                    frame.as_of = resolution.map(|resolution| resolution.date);
                }
            }
            Change::Annul(date) => {
                let frame = self.frame_mut();
                frame.resolution = None;
                frame.annulled = Some(date);
                frame.as_of = Some(date);
            }
            Change::Dismiss(dismissal) => self.dismiss(dismissal)?,
            Change::Reopen(dismissal) => self.frame_mut().set_dismissed(dismissal, false),
            Change::Conclude(conclusion) => self.frame_mut().conclusion = conclusion,

            Change::Return(mut sent) => {
                sent.check(self)?;
                if sent.prior.is_some() {
                    Arc::make_mut(&mut sent).in_play = self.hypotheses().in_play().collect();
                }
                Arc::make_mut(&mut self.frame_mut().panel)
                    .returns
                    .push(sent);
            }
            Change::Submit(submission) => {
                submission.item.check(self.hypotheses())?;
                limits::RETURNS.check(self.frame.panel.submissions.len() + 1)?;
                Arc::make_mut(&mut self.frame_mut().panel)
                    .submissions
                    .push(submission);
            }
            Change::Member(member, to) => {
                Arc::make_mut(&mut self.frame_mut().panel).reassign(member, to.as_ref())?
            }
            Change::Decide(number, decision) => self.decide(number, decision, log)?,

            Change::Said(_) => {}
            Change::Set(judgments) => self.set(judgments, log)?,
            Change::Many(changes) | Change::Import(_, changes) => {
                for change in changes {
                    self.perform(change, log)?;
                }
            }
        }
        Ok(())
    }

    fn revise(
        &mut self,
        id: ItemId,
        mut item: Item,
        edits: Vec<Edit>,
        log: &mut Vec<ItemDelta>,
    ) -> Result<()> {
        for edit in edits {
            item.apply(edit)?;
        }
        self.store(id, Arc::new(item), log)
    }

    fn draft(&mut self, name: Name) {
        let lowest = self.next_hypothesis;
        let hypotheses = &mut self.frame_mut().hypotheses;
        let id = match hypotheses.find(&name) {
            Ok(id) if hypotheses[id].role == Role::Retired => id,
            _ => hypotheses.push(Hypothesis::new(name, None), lowest),
        };
        hypotheses[id].role = Role::Draft;
    }

    /// A first split shares out the whole. A later part takes its share from the others, in
    /// proportion.
    fn split(&mut self, id: HypId, parts: Vec<(Name, Option<Prob>)>) -> Result<()> {
        let lowest = self.next_hypothesis;
        let hypotheses = &mut self.frame_mut().hypotheses;
        let whole = hypotheses.get(id)?.name.clone();
        let Some(place) = hypotheses.place(id) else {
            refuse!("{whole} is out of play, so it cannot be split");
        };
        if !place.has_parts() && parts.len() < 2 {
            refuse!("splitting {whole} takes at least two parts";
                "name the rest too, even if it is only \"Some other way\"");
        }
        limits::HYPOTHESES.check(hypotheses.0.len() + parts.len())?;
        for (name, share) in parts {
            let mut part = Hypothesis::new(name, share.clone());
            part.parent = Some(id);
            if !place.has_parts() {
                hypotheses.push(part, lowest);
                continue;
            }
            let even = 1.0 / (hypotheses.family(Some(id)).count() + 1) as f64;
            part.role = Role::Draft;
            let part = hypotheses.push(part, lowest);
            hypotheses.insert(part, share.unwrap_or_else(|| Prob::computed(even, even)));
        }
        limits::check_size(self.items.len(), self.hypotheses().0.len())
    }

    /// Removes an assumption, and every item's mention of it.
    fn drop_assumption(&mut self, name: &Name, log: &mut Vec<ItemDelta>) -> Result<()> {
        self.frame_mut().assumptions.remove(name);
        let resting: Vec<(ItemId, Item)> = self
            .items()
            .filter(|(_, item)| item.rests_on.contains(name))
            .map(|(id, item)| (id, item.clone()))
            .collect();
        for (id, item) in resting {
            let others = item
                .rests_on
                .iter()
                .filter(|other| *other != name)
                .cloned()
                .collect();
            self.revise(id, item, vec![Edit::RestsOn(others)], log)?;
        }
        Ok(())
    }

    fn decide(
        &mut self,
        number: usize,
        decision: Decision,
        log: &mut Vec<ItemDelta>,
    ) -> Result<()> {
        let submission = self.frame.panel.waiting(number)?.clone();
        let (fate, change) = match decision {
            Decision::Accept => (
                Fate::Accepted(self.next_id()),
                Change::Add(submission.item.clone().into()),
            ),
            Decision::MergeWith(id) => {
                let notes = format!("{} {}", self.item(id)?.notes, submission.as_note())
                    .trim_start()
                    .to_owned();
                (
                    Fate::Merged(id),
                    Change::Revise(id, vec![Edit::Notes(notes)]),
                )
            }
            Decision::Decline => (Fate::Declined, Change::Many(Vec::new())),
        };
        Arc::make_mut(&mut self.frame_mut().panel).submissions[number - 1] =
            Arc::new(Submission { fate, ..submission });
        self.perform(change, log)
    }

    fn adopt(&mut self, id: HypId, prior: Prob) -> Result<()> {
        let Hypothesis { name, role, .. } = self.hypotheses().get(id)?;
        if *role == Role::Active {
            refuse!("{name} is already in the posterior");
        }
        if self.unanswered(id).next().is_some() {
            let missing = list(self.unanswered(id).map(|(item, _)| item));
            refuse!(
                "{name} has no likelihood yet for {missing}";
                "give it one for each, so that it is weighed on the same evidence"
            );
        }
        if prior.high() >= 1.0 {
            refuse!("a prior of {prior} for {name} leaves nothing for the other hypotheses");
        }
        self.frame_mut().hypotheses.insert(id, prior);
        Ok(())
    }
}
