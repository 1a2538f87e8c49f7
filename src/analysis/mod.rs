//! Questions asked of an evaluated case. Past states are handed in; nothing here reads a journal.

pub mod alternative;
pub mod baserate;
pub mod calc;
pub mod calibration;
pub mod challenge;
pub mod conclusion;
pub mod curve;
pub mod diff;
pub mod drill;
pub mod echo;
pub mod flip;
pub mod forecasts;
pub mod grounds;
pub mod indicators;
pub mod panel;
pub mod review;
pub mod ribbon;
pub mod rivals;
pub mod score;
pub mod source_record;
pub mod sources;
pub mod swings;
pub mod teach;
pub mod tipping;
pub mod watch;

use crate::case::{Chance, Place};
use crate::inference::{Belief, Model};

/// The hypothesis that one-line summaries follow.
pub fn subject(model: &Model) -> Place {
    subject_among(model.tops(), model.posterior())
}

/// Of two hypotheses, the first, which is the one asked about; of more, the leader.
pub fn subject_among(tops: &[Place], belief: &Belief) -> Place {
    if tops.len() == 2 {
        return tops[0];
    }
    belief.likeliest(tops.iter().copied()).unwrap_or(tops[0])
}

/// A sort key for how far apart two chances are: in points, and then in log-odds, which still
/// ranks things when the estimate is all but certain.
fn distance(a: Chance, b: Chance) -> (u64, u64) {
    if a == b {
        return (0, 0);
    }
    let steps = |gap: f64| (gap.abs() * 1e9).round() as u64;
    (steps(a.p() - b.p()), steps(a.log_odds - b.log_odds))
}

/// The value at a share of the way through, between neighbours if need be. It reorders `values`.
pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let place = share * values.len().checked_sub(1)? as f64;
    let (_, &mut low, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let high = above
        .iter()
        .copied()
        .reduce(f64::min)
        .filter(|_| place.fract() > 0.0);
    Some(high.map_or(low, |high| low + (high - low) * place.fract()))
}
