//! One member of a panel, evaluated on their own numbers under the case's sources, clusters and
//! time.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;

use super::answers::{Answers, Typical};
use super::is_rateable;
use crate::analysis::curve::{Axis, Stop};
use crate::case::{Assessment, Case, Frame, Item, ItemId, Name};
use crate::inference::{Belief, Model};
use crate::text::list;
use crate::{Error, ErrorKind, Result};

#[derive(Debug)]
pub struct Member {
    pub name: Name,
    pub round: u32,
    pub has_own_prior: bool,
    /// Whether their prior was scaled down to make room for a hypothesis that joined later.
    pub has_rescaled_prior: bool,
    /// Whether a rating of theirs leaves out a hypothesis, for which the typical value stands in.
    pub has_partial_rating: bool,
    /// The items that they rated but that do not count, as no member gave a value for some
    /// hypothesis.
    pub uncovered: Vec<ItemId>,
    /// How many of the items that count for them they rated themselves.
    pub rated: usize,
    /// The items for which they take any of the panel's typical numbers.
    borrowed: Vec<ItemId>,
    /// It holds only the items that someone rated, numbered afresh.
    pub model: Model,
    /// For each of its steps, the date and the item's id in the case.
    pub steps: Vec<(Date, ItemId)>,
    /// Their beliefs along the first axis that they were drawn on.
    drawn: OnceLock<(Vec<Stop>, Vec<Belief>)>,
}

/// All of an item that the model uses, with other numbers.
fn rated_as(item: &Item, assessment: Assessment) -> Item {
    Item {
        assessment,
        outcome: item.outcome,
        detection: item.detection.clone(),
        readings: item.readings.clone(),
        source: item.source.clone(),
        grade: item.grade,
        credibility: item.credibility.clone(),
        cluster: item.cluster.clone(),
        rests_on: item.rests_on.clone(),
        half_life: item.half_life,
        until: item.until.clone(),
        retracted: item.retracted,
        ..Item::new("", item.date.clone())
    }
}

/// A member's rating with its blanks filled in. `None` if it has none.
fn filled_in(main: &Model, own: Option<&Assessment>, typical: &Assessment) -> Option<Assessment> {
    let Some(own) = own else {
        return Some(typical.clone());
    };
    let hypotheses = main.case().hypotheses();
    if main
        .leaves()
        .iter()
        .all(|leaf| own.span(leaf.id, hypotheses).is_some())
    {
        return None;
    }
    let value = |id| {
        own.likelihood(id, hypotheses)
            .or(typical.named(id))
            .cloned()
    };
    Some(Assessment::likelihoods(
        main.leaves().iter().map(|leaf| (leaf.id, value(leaf.id))),
        None,
    ))
}

impl Member {
    /// Fails if their numbers leave every hypothesis impossible.
    pub fn of(main: &Model, name: &Name, answers: &Answers, typical: &Typical) -> Result<Self> {
        let case = main.case();
        let own_hypotheses = answers.hypotheses(case);
        let has_own_prior = own_hypotheses.is_some();
        let mut borrowed = Vec::new();

        let mut ids: Vec<ItemId> = answers
            .ratings
            .keys()
            .chain(typical.ratings.keys())
            .copied()
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|&id| case.get(id).is_some());
        let mut items = Vec::with_capacity(ids.len());
        let mut has_partial_rating = false;
        let mut uncovered = Vec::new();
        for &id in &ids {
            let own = answers.ratings.get(&id).copied();
            let filled = typical
                .ratings
                .get(&id)
                .and_then(|typical| filled_in(main, own, typical));
            if filled.is_some() {
                borrowed.push(id);
            }
            if let Some(filled) = &filled
                && own.is_some()
                && is_rateable(main, case.item(id)?)
            {
                if filled.covers(case.hypotheses()) {
                    has_partial_rating = true;
                } else {
                    uncovered.push(id);
                }
            }
            let assessment = filled.or_else(|| own.cloned()).unwrap_or_default();
            items.push(Arc::new(rated_as(case.item(id)?, assessment)));
        }

        let hypotheses = own_hypotheses.or_else(|| typical.hypotheses.clone());
        let frame = Frame {
            hypotheses: hypotheses.unwrap_or_else(|| case.hypotheses().clone()),
            ..case.frame().clone()
        };
        let model = Model::new(Case::of_checked(frame, items.into_iter())?, main.as_of());
        if model.check().is_err() {
            let zeros = list(model.steps_with_zeros().map(|step| ids[step.id.index()]));
            return Err(Error::new(format!(
                "the zeros for {zeros} leave every hypothesis impossible"
            ))
            .fix("use a small number in place of an exact 0")
            .of_kind(ErrorKind::AllImpossible));
        }
        let steps: Vec<(Date, ItemId)> = model
            .steps()
            .iter()
            .map(|step| (step.date, ids[step.id.index()]))
            .collect();
        Ok(Self {
            name: name.clone(),
            round: answers.round,
            has_own_prior,
            has_rescaled_prior: has_own_prior && answers.prior_lacks_a_hypothesis(case),
            has_partial_rating,
            uncovered,
            rated: steps
                .iter()
                .filter(|(_, id)| answers.ratings.contains_key(id))
                .count(),
            borrowed,
            model,
            steps,
            drawn: OnceLock::new(),
        })
    }

    /// Whether all that filled their blanks is the same in two sets of typical answers.
    pub(super) fn is_unaffected(&self, old: &Typical, new: &Typical) -> bool {
        let is_same = |id| old.ratings.get(id) == new.ratings.get(id);
        (self.has_own_prior || old.hypotheses == new.hypotheses)
            && self.borrowed.iter().all(is_same)
    }

    pub fn posterior(&self) -> &Belief {
        self.model.posterior()
    }

    /// Someone who rated none of the items that others did would only echo them.
    pub fn is_pooled(&self) -> bool {
        self.rated > 0 || self.steps.is_empty()
    }

    pub(super) fn curve(&self, axis: &Axis) -> Cow<'_, [Belief]> {
        let curve = || {
            let mut walk = self.model.walk();
            let belief = |stop: &Stop| match stop.last {
                None => self.model.prior().clone(),
                Some(last) => walk.at(self.steps.partition_point(|&step| step <= last), stop.date),
            };
            axis.stops.iter().map(belief).collect()
        };
        match self.drawn.get_or_init(|| (axis.stops.clone(), curve())) {
            (stops, beliefs) if *stops == axis.stops => Cow::Borrowed(beliefs),
            _ => Cow::Owned(curve()),
        }
    }
}
