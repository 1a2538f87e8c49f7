//! How sure: the spread of the posterior over the ranges, given the evidence.
//!
//! Values that predicted the evidence well deserve more weight than those that did not. So each
//! draw supposes one leaf true, picked by the posterior, and draws that leaf's prior and
//! likelihoods in proportion to their values.

mod kernel;
mod lanes;
mod plan;
mod priors;

use std::sync::atomic::{AtomicBool, Ordering};

use jiff::civil::Date;
use rayon::prelude::*;

use self::kernel::{Block, Truth};
use self::lanes::{LANES, Uniforms};
use self::plan::Plan;
use self::priors::PriorDraws;
use super::log::Log;
use super::{Belief, Model};
use crate::case::{Chance, Place};

/// How a band is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// `None` leaves it to the size of the case.
    pub draws: Option<usize>,
    /// The same seed gives the same band.
    pub seed: u64,
    /// How many times all the evidence is seen, with the same drawn values each time.
    pub repeats: u16,
}

impl Sampling {
    /// The number of draws for all but a large changing case.
    pub const USUAL_DRAWS: usize = 10_000;
    const FEWEST_DRAWS: usize = 1000;

    fn draws_for(self, model: &Model) -> usize {
        let affordable = model.variations_a_second().unwrap_or(usize::MAX);
        let round = affordable / Self::FEWEST_DRAWS * Self::FEWEST_DRAWS;
        self.draws
            .unwrap_or(round.clamp(Self::FEWEST_DRAWS, Self::USUAL_DRAWS))
            .max(1)
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            draws: None,
            seed: 1,
            repeats: 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Spread {
    place: Place,
    low: Chance,
    high: Chance,
    leads: f64,
}

/// The 5th and 95th percentiles of each hypothesis in play, stretched to the estimate if need be.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    spreads: Vec<Spread>,
    /// Zero when nothing is a range, and the band is the estimate itself.
    pub draws: usize,
    /// Whether the size of the case cut the draws below the usual number.
    pub is_thinned: bool,
}

impl Band {
    fn spread(&self, place: Place) -> &Spread {
        let found = self.spreads.iter().find(|it| it.place.id == place.id);
        found.unwrap_or(&self.spreads[0])
    }

    /// The 5th percentile.
    pub fn low(&self, place: Place) -> Chance {
        self.spread(place).low
    }

    /// The 95th percentile.
    pub fn high(&self, place: Place) -> Chance {
        self.spread(place).high
    }

    /// The share of draws in which it leads. A part is compared with the other parts of its parent.
    pub fn leads(&self, place: Place) -> f64 {
        self.spread(place).leads
    }

    /// `odds` holds, for each draw, the log-odds of each of the model's places.
    fn of(model: &Model, estimate: &Belief, odds: &[f64]) -> Vec<Spread> {
        let places = model.places();
        let draws = odds.len() / places.len();
        let tail = ((draws - 1) as f64 * 0.05).round() as usize;
        let parent = |index: usize| model.case().hypotheses()[places[index].id].parent;
        let spread = |(index, &place): (usize, &Place)| {
            let mut values: Vec<f64> = odds
                .iter()
                .skip(index)
                .step_by(places.len())
                .copied()
                .collect();
            let mut nth = |n| *values.select_nth_unstable_by(n, f64::total_cmp).1;
            let headline = estimate.chance(place).log_odds;
            let rivals: Vec<usize> = (0..places.len())
                .filter(|&other| other != index && parent(other) == parent(index))
                .collect();
            // A tie goes to the first.
            let is_ahead = |draw: &&[f64]| {
                rivals.iter().all(|&rival| {
                    draw[index] > draw[rival] || (index < rival && draw[index] == draw[rival])
                })
            };
            Spread {
                place,
                low: Chance {
                    log_odds: nth(tail).min(headline),
                },
                high: Chance {
                    log_odds: nth(draws - 1 - tail).max(headline),
                },
                leads: odds.chunks(places.len()).filter(is_ahead).count() as f64 / draws as f64,
            }
        };
        places.par_iter().enumerate().map(spread).collect()
    }
}

/// All that the blocks of one band share.
struct Drawing<'a> {
    model: &'a Model,
    date: Date,
    sampling: Sampling,
    plans: Vec<Plan>,
    priors: PriorDraws<'a>,
    estimate: Belief,
    draws: usize,
}

impl Drawing<'_> {
    /// Each leaf is supposed true in a run of draws whose length is its share of the posterior.
    /// That has less noise than picking at random, and most blocks then have a single truth.
    fn truths(&self, block: usize) -> Vec<Truth> {
        let mut truths = Vec::new();
        let mut so_far = 0.0;
        let lane = |share: f64| {
            ((share * self.draws as f64).round() as usize)
                .saturating_sub(block * LANES)
                .min(LANES)
        };
        for &leaf in self.model.leaves() {
            let start = lane(so_far);
            so_far += self.estimate.p(leaf);
            if start < lane(so_far) {
                truths.push(Truth {
                    leaf,
                    lanes: start..lane(so_far),
                });
            }
        }
        truths
    }

    /// Fills `odds` with one block's draws, each as the log-odds of every place.
    fn draw(&self, block: usize, odds: &mut [f64], cancel: &AtomicBool) -> Option<()> {
        let model = self.model;
        let leaves = model.leaves().len();
        let truths = self.truths(block);
        // Every scenario starts from the same seed, and so sees the same values.
        let drawn = |plan| {
            Block::draw(
                plan,
                leaves,
                &truths,
                Uniforms::new(self.sampling.seed, block as u64),
            )
        };
        let blocks: Vec<Block> = self.plans.iter().map(drawn).collect();
        let mut rng = PriorDraws::rng(self.sampling.seed, block as u64);
        let mut products: Vec<Log> = Vec::new();

        for (lane, odds) in odds.chunks_mut(model.places().len()).enumerate() {
            if cancel.load(Ordering::Relaxed) {
                return None;
            }
            let truth = truths.iter().find(|truth| truth.lanes.contains(&lane));
            let drawn_prior = truth.and_then(|truth| self.priors.draw(truth.leaf, &mut rng));
            let log_prior = drawn_prior.as_ref().unwrap_or(model.prior()).logs();
            let claim = model.under_assumptions(|scenario| {
                let plan = &self.plans[scenario];
                blocks[scenario].products(plan, lane, &mut products);
                let buckets = plan.fixed.iter().map(|(bucket, _)| bucket);
                model
                    .occasion(self.date)
                    .claim(buckets.zip(products.chunks(leaves)), log_prior)
            });
            let belief = model.conclude(repeated(claim, self.sampling), log_prior, self.date);
            let belief = belief.as_ref().unwrap_or(&self.estimate);
            for (odds, &place) in odds.iter_mut().zip(model.places()) {
                *odds = belief.chance(place).log_odds;
            }
        }
        Some(())
    }
}

fn repeated(mut claim: Vec<f64>, sampling: Sampling) -> Vec<f64> {
    for ln in &mut claim {
        *ln *= f64::from(sampling.repeats.max(1));
    }
    claim
}

impl Model {
    /// The band around the estimate. `None` if it was cancelled.
    pub fn band(&self, sampling: Sampling, cancel: &AtomicBool) -> Option<Band> {
        let estimate = self.conclude(
            repeated(self.claim(), sampling),
            self.prior().logs(),
            self.as_of(),
        );
        let estimate = estimate.unwrap_or_else(|| self.prior().clone());
        self.band_around(estimate, self.steps().len(), self.as_of(), sampling, cancel)
    }

    /// The band around the first `count` items, evaluated on `date`. `None` if it was cancelled.
    pub fn band_at(
        &self,
        count: usize,
        date: Date,
        sampling: Sampling,
        cancel: &AtomicBool,
    ) -> Option<Band> {
        self.band_around(self.walk().at(count, date), count, date, sampling, cancel)
    }

    /// Each block of draws has its own seed, so the number of threads changes nothing.
    fn band_around(
        &self,
        estimate: Belief,
        count: usize,
        date: Date,
        sampling: Sampling,
        cancel: &AtomicBool,
    ) -> Option<Band> {
        let drawing = Drawing {
            model: self,
            date,
            sampling,
            plans: Plan::for_each_scenario(self, count, date),
            priors: PriorDraws::of(self.case().hypotheses()),
            estimate,
            draws: sampling.draws_for(self),
        };
        let places = self.places();
        if !drawing.priors.has_ranges() && drawing.plans[0].is_empty() {
            let odds: Vec<f64> = places
                .iter()
                .map(|&place| drawing.estimate.chance(place).log_odds)
                .collect();
            return Some(Band {
                spreads: Band::of(self, &drawing.estimate, &odds),
                draws: 0,
                is_thinned: false,
            });
        }
        let mut odds = vec![0.0; drawing.draws * places.len()];
        odds.par_chunks_mut(LANES * places.len())
            .enumerate()
            .try_for_each(|(block, odds)| drawing.draw(block, odds, cancel))?;
        Some(Band {
            spreads: Band::of(self, &drawing.estimate, &odds),
            draws: drawing.draws,
            is_thinned: sampling.draws.is_none() && drawing.draws < Sampling::USUAL_DRAWS,
        })
    }
}
