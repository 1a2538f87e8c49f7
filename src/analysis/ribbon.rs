//! The band along the running posterior.

use std::sync::atomic::AtomicBool;

use jiff::civil::Date;

use crate::inference::{Band, Model, Sampling};

/// The band after some items, on a date.
#[derive(Clone, Debug)]
pub struct Slice {
    pub count: usize,
    pub date: Date,
    pub band: Band,
}

/// It only shades a chart, so it has fewer draws than the headline's band, and a long case has it
/// at some steps only.
#[derive(Clone, Debug)]
pub struct Ribbon(pub Vec<Slice>);

impl Ribbon {
    /// `None` if it was cancelled.
    pub fn of(model: &Model, cancel: &AtomicBool) -> Option<Self> {
        let steps = model.steps();
        let (slices, draws) = match model.variations_a_second() {
            Some(rate) if rate < 20_000 => (12, 256),
            _ if model.draws_a_second().is_some_and(|rate| rate < 2500) => (4, 256),
            _ if model.draws_a_second().is_some_and(|rate| rate < 10_000) => (12, 256),
            _ if steps.len() * model.leaves().len() > 20_000 => (12, 1024),
            _ => (40, 1024),
        };
        let slices = steps.len().min(slices);
        let sampling = Sampling {
            draws: Some(draws),
            ..Sampling::default()
        };
        let slice = |n: usize| {
            let count = n * steps.len() / slices.max(1);
            let date = steps
                .get(count.saturating_sub(1))
                .map_or(model.as_of(), |step| step.date);
            // The chart starts at the prior itself, before any window has begun to close.
            let evaluated_on = if count == 0 { Date::MIN } else { date };
            let band = model.band_at(count, evaluated_on, sampling, cancel)?;
            Some(Slice { count, date, band })
        };
        // Two at a time hides the serial start of each band, and memory still holds only two plans.
        let half = |parity: usize| {
            (parity..=slices)
                .step_by(2)
                .map(slice)
                .collect::<Option<Vec<_>>>()
        };
        let (even, odd) = rayon::join(|| half(0), || half(1));
        let mut all = even?;
        all.extend(odd?);
        all.sort_by_key(|slice| slice.count);
        Some(Self(all))
    }
}
