//! What the counts roughly say, as normal curves. These steer the sampler, and have no effect on
//! the posterior.

use crate::analysis::baserate::{Count, CountCell, Counts, Term};

/// A likelihood, as a normal curve on the scale of log risk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guess {
    pub value: f64,
    pub precision: f64,
}

impl Guess {
    /// The curve is fitted at a risk a little nearer the average than the raw one, which a count of
    /// 0 does not have.
    pub fn of_cell(cell: &CountCell, average_risk: f64) -> Self {
        let Some(count) = cell.count.middle() else {
            return Self::default();
        };
        let usual = cell.expected * average_risk;
        let fitted = usual * (count + 2.0) / (usual + 2.0);
        Self {
            value: (fitted / cell.expected).ln() + (count - fitted) / fitted,
            // A range says less than a number, and one from 0 hardly bounds the log risk at all.
            precision: match cell.count {
                Count::Between(least, _) => fitted.min(least + 0.5),
                _ => fitted,
            },
        }
    }

    /// The same, if this much more variance lies between it and what is wanted.
    fn blurred(self, variance: f64) -> Self {
        Self {
            precision: self.precision / (1.0 + self.precision * variance),
            ..self
        }
    }

    /// For each region, of the level that it starts from, apart from time and the covariates.
    pub fn of_levels(counts: &Counts) -> Vec<Self> {
        /// Typical variances for a period's passing noise, and for a step of a region's own walk.
        const NOISE: f64 = 0.01;
        const DRIFT: f64 = 0.001;
        let cells = Self::of_what_is_unexplained(counts);
        let has_histories = counts.supports(Term::RegionByPeriod);
        let noise = if has_histories { NOISE } else { 0.0 };
        let level = |history: &Vec<usize>| {
            let mut level = Self::default();
            for &cell in history.iter().rev() {
                level = level.blurred(DRIFT);
                let own = cells[cell].blurred(noise);
                level.precision += own.precision;
                if own.precision > 0.0 {
                    level.value += (own.value - level.value) * own.precision / level.precision;
                }
            }
            level
        };
        counts.histories().iter().map(level).collect()
    }

    /// For each cell, less what its period and its covariates explain by least squares.
    fn of_what_is_unexplained(counts: &Counts) -> Vec<Self> {
        /// A typical variance for all that is not explained.
        const SCATTER: f64 = 0.2;
        let average_risk = counts.average_risk();
        let guess = |cell| Self::of_cell(cell, average_risk);
        let mut guesses: Vec<Self> = counts.cells.iter().map(guess).collect();
        let weight = |guess: &Self| guess.blurred(SCATTER).precision;
        let weights: Vec<f64> = guesses.iter().map(weight).collect();

        let mut columns = Vec::new();
        for covariate in 0..counts.covariates.len() {
            let values = counts.cells.iter().map(|cell| cell.covariates[covariate]);
            columns.push(less_period_means(values.collect(), &weights, counts));
        }
        let values = guesses.iter().map(|guess| guess.value).collect();
        let mut left = less_period_means(values, &weights, counts);
        for _ in 0..10 {
            for column in &columns {
                remove_trend(&mut left, column, &weights);
            }
        }
        for (guess, value) in guesses.iter_mut().zip(left) {
            guess.value = value;
        }
        guesses
    }

    /// For each step of the walk that the regions share.
    pub fn of_time_steps(counts: &Counts) -> Vec<Self> {
        /// A typical variance for what a region does by itself between two periods.
        const OWN_VARIANCE: f64 = 0.02;
        let average_risk = counts.average_risk();
        let mut changes = vec![Vec::new(); counts.gaps.len()];
        for history in counts.histories() {
            for pair in history.windows(2) {
                let [earlier, later] = [&counts.cells[pair[0]], &counts.cells[pair[1]]];
                let is_unknown = [earlier.count, later.count].contains(&Count::Unknown);
                if is_unknown || later.period != earlier.period + 1 {
                    continue;
                }
                let from = Self::of_cell(earlier, average_risk);
                let to = Self::of_cell(later, average_risk);
                changes[earlier.period].push(Self {
                    value: to.value - from.value,
                    precision: 1.0 / (1.0 / from.precision + 1.0 / to.precision + OWN_VARIANCE),
                });
            }
        }
        changes.iter().map(|it| Self::consensus(it)).collect()
    }

    /// A weighted mean that discounts outliers, so that one region's jump is not taken for
    /// everyone's.
    fn consensus(guesses: &[Self]) -> Self {
        let mut consensus = Self::default();
        if guesses.is_empty() {
            return consensus;
        }
        for _ in 0..20 {
            let mut weights = 0.0;
            let mut sum = 0.0;
            for guess in guesses {
                let misfit = (guess.value - consensus.value).powi(2) * guess.precision;
                let weight = guess.precision / (1.0 + misfit / 9.0).powi(2);
                weights += weight;
                sum += weight * guess.value;
            }
            consensus = Self {
                value: sum / weights,
                precision: weights,
            };
        }
        consensus
    }
}

/// A value for each cell, less the weighted mean of those in its period.
fn less_period_means(mut values: Vec<f64>, weights: &[f64], counts: &Counts) -> Vec<f64> {
    let mut sums = vec![0.0; counts.periods.len()];
    let mut totals = vec![f64::MIN_POSITIVE; counts.periods.len()];
    for (index, cell) in counts.cells.iter().enumerate() {
        sums[cell.period] += weights[index] * values[index];
        totals[cell.period] += weights[index];
    }
    for (value, cell) in values.iter_mut().zip(&counts.cells) {
        *value -= sums[cell.period] / totals[cell.period];
    }
    values
}

/// Takes from `values` the multiple of `column` that fits them best.
fn remove_trend(values: &mut [f64], column: &[f64], weights: &[f64]) {
    let mut products = 0.0;
    let mut squares = f64::MIN_POSITIVE;
    for (index, weight) in weights.iter().enumerate() {
        products += weight * column[index] * values[index];
        squares += weight * column[index] * column[index];
    }
    for (value, along) in values.iter_mut().zip(column) {
        *value -= products / squares * along;
    }
}
