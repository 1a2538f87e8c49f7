//! What each source does to the estimate.

use rayon::prelude::*;

use super::subject;
use crate::case::{Chance, Grade, Place};
use crate::inference::{Belief, Model, SourceStanding, Variation};

#[derive(Clone, Debug)]
pub struct Influence {
    pub standing: SourceStanding,
    pub grade: Option<Grade>,
    /// The estimate without its items and the clusters whose origin it is.
    pub without: Option<Belief>,
}

impl Influence {
    pub fn of(model: &Model, standing: SourceStanding) -> Self {
        let items = [&standing.items[..], &standing.retellings].concat();
        Self {
            grade: model.case().frame().source(&standing.name).grade,
            without: model.posterior_if(Variation::Without(&items)),
            standing,
        }
    }

    /// In alphabetical order.
    pub fn all(model: &Model) -> Vec<Self> {
        let standings = model.sources();
        // Even an empty list would start the threads.
        if standings.is_empty() {
            return Vec::new();
        }
        standings
            .into_par_iter()
            .map(|standing| Self::of(model, standing))
            .collect()
    }

    /// By how much it moves the probability of a hypothesis.
    pub fn pull(&self, posterior: &Belief, place: Place) -> f64 {
        self.without
            .as_ref()
            .map_or(0.0, |without| posterior.p(place) - without.p(place))
    }
}

/// What a case's headline is, and what it would be after a change to a source.
#[derive(Clone, Debug)]
pub struct Prospect {
    /// The short name of the hypothesis that summaries follow.
    pub hypothesis: String,
    pub now: Chance,
    pub then: Chance,
}

impl Prospect {
    pub fn of(model: &Model, then: &Belief) -> Self {
        let place = subject(model);
        Self {
            hypothesis: model.short_name(place),
            now: model.posterior().chance(place),
            then: then.chance(place),
        }
    }

    /// How far it would move, in either direction.
    pub fn gap(&self) -> f64 {
        (self.now.p() - self.then.p()).abs()
    }
}
