//! Turning the earlier state into the later one, a part at a time.
//!
//! Each part gets the move that its step makes. Evidence does not combine by addition, so the moves
//! depend on the order.

use std::sync::Arc;

use jiff::civil::Date;

use super::items::{is_newcomer, with_ties_of};
use super::reshaping::Reshaping;
use super::{Compared, Kind, Part, Shown, minus};
use crate::case::{Case, Edit, Frame, HypId, Item, ItemId, Name, SharedMap};
use crate::inference::{Model, Standing};
use crate::limits;

/// The state on its way from one end to the other.
struct Transition<'a> {
    from: &'a Model,
    to: &'a Model,
    case: Case,
    as_of: Date,
    hypotheses: Reshaping<'a>,
}

/// Gives each part its move.
pub fn weigh(parts: &mut [Part], compared: &[Compared], from: &Model, to: &Model) {
    let mut transition = Transition {
        from,
        to,
        case: from.case().clone(),
        as_of: from.as_of(),
        hypotheses: Reshaping::new(from.case().hypotheses(), to.case().hypotheses()),
    };
    let mut model = None;
    let mut before = Shown::by(from).probabilities(compared);
    for part in parts {
        transition.take(part);
        if part.kind.cause().is_none() {
            part.change = vec![0.0; compared.len()];
            continue;
        }
        let nearby = model.as_ref().unwrap_or(from);
        let next = Model::near(transition.case.clone(), transition.as_of, Some(nearby));
        let after = Shown::by(&next).probabilities(compared);
        part.change = minus(&after, &before);
        before = after;
        model = Some(next);
    }
}

impl Transition<'_> {
    fn take(&mut self, part: &Part) {
        let end = self.to.case().frame();
        match part.kind {
            Kind::Unreached => {
                for item in &part.items {
                    self.case.put(item.id, None);
                }
            }
            Kind::Time => self.pass_time(),
            Kind::Adopted
            | Kind::Split
            | Kind::Joined
            | Kind::Retired
            | Kind::Priors
            | Kind::Deadline => self.reshape(part),
            Kind::HalfLife => self.reframe(|frame| frame.half_life = end.half_life),
            Kind::Grades => self.reframe(|frame| frame.grades = end.grades),
            Kind::Source | Kind::Burned => {
                self.reframe(|frame| copy(&part.names, &end.sources, &mut frame.sources));
                self.take_items(part);
            }
            Kind::Cluster => self.take_clusters(part),
            Kind::Assumption => self.take_assumptions(part),
            _ => self.take_items(part),
        }
    }

    fn reframe(&mut self, change: impl FnOnce(&mut Frame)) {
        let mut frame = self.case.frame().clone();
        change(&mut frame);
        self.case = self.case.reframed(frame);
    }

    fn edit(&mut self, id: ItemId, change: impl FnOnce(&mut Item)) {
        if let Some(mut item) = self.case.shared(id) {
            change(Arc::make_mut(&mut item));
            self.case.put(id, Some(item));
        }
    }

    /// An item's cluster and assumptions are left to the parts about those.
    fn take_items(&mut self, part: &Part) {
        for item in &part.items {
            let after = match (&item.after, self.case.get(item.id)) {
                (Some(after), Some(held)) => Some(with_ties_of(after, held)),
                (after, _) => after.clone(),
            };
            self.case.put(item.id, after);
        }
    }

    fn pass_time(&mut self) {
        self.as_of = self.to.as_of();
        self.case = self.from.case().clone();
        // An item that was waiting for its date is new evidence, not an effect of time passing.
        for id in self.from.with_standing(Standing::Later) {
            if self
                .case
                .get(id)
                .is_some_and(|it| it.date.day() <= self.as_of)
            {
                self.case.put(id, None);
            }
        }
    }

    fn reshape(&mut self, part: &Part) {
        if part.kind == Kind::Priors {
            self.hypotheses.take_priors(&part.hypotheses);
        }
        for &id in &part.hypotheses {
            match part.kind {
                Kind::Adopted => self.hypotheses.adopt(id),
                Kind::Split | Kind::Joined => self.hypotheses.take_parts(id),
                Kind::Retired => self.hypotheses.retire(id),
                Kind::Deadline => self.hypotheses.take_deadline(id),
                _ => {}
            }
        }
        let before = self.case.clone();
        let now = self.hypotheses.now.clone();
        let is_new = |&id: &HypId| is_newcomer(id, before.hypotheses(), &now);
        let newcomers: Vec<HypId> = now.in_play().filter(is_new).collect();
        self.reframe(|frame| frame.hypotheses = now);
        if !newcomers.is_empty() {
            for (id, _) in before.items() {
                self.answer(id, &newcomers);
            }
        }
    }

    /// Gives an item the values that it has been given for hypotheses that have come into play.
    fn answer(&mut self, id: ItemId, newcomers: &[HypId]) {
        let Some((old, new)) = self.case.get(id).zip(self.to.case().get(id)) else {
            return;
        };
        for edit in old.edits_to(new) {
            if let Edit::Likelihood(hypothesis, _) | Edit::Ratio(hypothesis, _) = edit
                && newcomers.contains(&hypothesis)
            {
                // It was found by comparing two versions of this item, so it fits.
                self.edit(id, |item| drop(item.apply(edit)));
            }
        }
    }

    fn take_clusters(&mut self, part: &Part) {
        let end = self.to.case().frame();
        self.reframe(|frame| {
            copy(&part.names, &end.clusters, &mut frame.clusters);
            copy(&part.names, &end.origins, &mut frame.origins);
        });
        for item in &part.items {
            let cluster = item.after.as_ref().and_then(|it| it.cluster.clone());
            self.edit(item.id, |held| held.cluster = cluster);
        }
    }

    fn take_assumptions(&mut self, part: &Part) {
        let end = self.to.case().frame();
        self.reframe(|frame| {
            copy(&part.names, &end.assumptions, &mut frame.assumptions);
            // Each end is within what the model can weigh, but a mixture of them need not be.
            if frame.doubted_assumptions().count() > limits::DOUBTED_ASSUMPTIONS.most {
                frame.assumptions = end.assumptions.clone();
            }
        });
        for item in &part.items {
            let ending = item.after.iter().flat_map(|it| &it.rests_on);
            let taken = ending.filter(|name| part.names.contains(name));
            self.edit(item.id, |held| {
                let others = held.rests_on.iter().filter(|it| !part.names.contains(it));
                let mut rests_on: Vec<Name> = others.cloned().collect();
                rests_on.extend(taken.cloned());
                held.rests_on = rests_on.into();
            });
        }
    }
}

fn copy<T: Clone>(names: &[Name], from: &SharedMap<Name, T>, to: &mut SharedMap<Name, T>) {
    for name in names {
        to.set(name.clone(), from.get(name).cloned());
    }
}
