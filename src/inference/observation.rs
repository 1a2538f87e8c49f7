//! From what was typed for an item to the chance of what was observed.

use crate::case::{Assessment, Hypotheses, Item, Outcome, Place, Prob, SensorReading};

/// The chance of what was observed if the event happened, and if it did not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    pub if_event: f64,
    pub if_not: f64,
}

impl Observation {
    const SEEN: Self = Self {
        if_event: 1.0,
        if_not: 0.0,
    };

    /// A pending item is taken as seen.
    pub fn of(item: &Item) -> Self {
        Self::with_outcome(item, item.outcome)
    }

    pub fn with_outcome(item: &Item, outcome: Outcome) -> Self {
        if outcome == Outcome::Absent {
            return Self {
                if_event: 1.0 - detection(item),
                if_not: 1.0,
            };
        }
        if item.readings.is_empty() {
            return Self::SEEN;
        }
        Self::fused(&item.readings)
    }

    /// Only the ratio of the two matters, so the larger is scaled to 1 and many readings cannot
    /// underflow.
    fn fused(readings: &[SensorReading]) -> Self {
        let mut if_event = 0.0;
        let mut if_not = 0.0;
        for reading in readings {
            let ln = |rate: &Prob| {
                if reading.said_yes {
                    rate.mid().ln()
                } else {
                    (-rate.mid()).ln_1p()
                }
            };
            if_event += ln(&reading.hit);
            if_not += ln(&reading.false_alarm);
        }
        let top = f64::max(if_event, if_not).max(f64::MIN);
        Self {
            if_event: (if_event - top).exp(),
            if_not: (if_not - top).exp(),
        }
    }

    /// The chance of what was observed, where the event has this likelihood. A ratio passes
    /// through.
    #[inline]
    pub fn chance(self, likelihood: f64) -> f64 {
        if self == Self::SEEN {
            return likelihood;
        }
        likelihood * self.if_event + (1.0 - likelihood) * self.if_not
    }

    pub fn apply(self, row: &mut [f64]) {
        for value in row {
            *value = self.chance(*value);
        }
    }
}

/// The chance that the event would have been seen had it happened.
pub fn detection(item: &Item) -> f64 {
    item.detection.as_deref().map_or(1.0, Prob::mid)
}

/// Fills `row` with each leaf's typed point value. False if one was left blank.
pub fn fill_stated(
    assessment: &Assessment,
    hypotheses: &Hypotheses,
    leaves: &[Place],
    row: &mut [f64],
) -> bool {
    for (leaf, value) in leaves.iter().zip(row) {
        match assessment.span(leaf.id, hypotheses) {
            Some(span) => *value = span.point,
            None => return false,
        }
    }
    true
}
