//! The running posterior, evaluated only at the points that a chart can show.

use jiff::ToSpan;
use jiff::civil::Date;
use rayon::prelude::*;

use crate::case::{Gut, ItemId, Place, day_number};
use crate::inference::{Belief, Model, Walk};

/// A place on the axis: the items up to and including `last`, evaluated on `date`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// From 0 at the left edge to 1 at the right.
    pub x: f64,
    pub last: Option<(Date, ItemId)>,
    pub date: Date,
    /// Whether an item arrives exactly here, as against a point that only shapes the line.
    pub is_item: bool,
}

impl Stop {
    /// How many of a model's steps lie behind this stop.
    pub fn count(&self, model: &Model) -> usize {
        model
            .steps()
            .partition_point(|step| Some((step.date, step.id)) <= self.last)
    }
}

/// How many of a model's steps the analyst had seen when giving a gut estimate.
pub fn count_before(model: &Model, gut: &Gut) -> usize {
    model
        .steps()
        .partition_point(|step| (step.date, Some(step.id)) <= (gut.date, gut.after))
}

/// A horizontal axis. Several models can be drawn along one, which is how a what-if lines up with
/// the real curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub stops: Vec<Stop>,
    pub labels: Vec<(f64, String)>,
    spacing: Spacing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spacing {
    /// This many even intervals.
    Items(usize),
    Days {
        first: Date,
        span: i32,
    },
}

const AFTER_EVERY_ITEM: usize = u32::MAX as usize - 1;

impl Axis {
    /// At most about `resolution` stops, evenly spaced by item.
    pub fn by_item(model: &Model, resolution: usize) -> Self {
        let steps = model.steps();
        Self::over(
            steps.len(),
            |index| (steps[index].date, steps[index].id),
            model.as_of(),
            model.moves_with_time(),
            resolution,
        )
    }

    /// The same, over any `len` items in order.
    pub fn over(
        len: usize,
        item: impl Fn(usize) -> (Date, ItemId),
        as_of: Date,
        moves_with_time: bool,
        resolution: usize,
    ) -> Self {
        // The time since the last item gets a stretch of its own, so that it is not blamed on that
        // item.
        let ends_now = len == 0 || (moves_with_time && item(len - 1).0 < as_of);
        let intervals = len + usize::from(ends_now);
        let mut stops = vec![Stop {
            x: 0.0,
            last: None,
            date: as_of,
            is_item: true,
        }];
        let mut labels = vec![(0.0, "prior".to_owned())];
        let shown = len.min(resolution.max(1));
        for count in (1..=shown).map(|n| n * len / shown) {
            let (date, id) = item(count - 1);
            let x = count as f64 / intervals as f64;
            stops.push(Stop {
                x,
                last: Some((date, id)),
                date,
                is_item: true,
            });
            labels.push((x, id.to_string()));
        }
        if ends_now {
            stops.push(Stop {
                x: 1.0,
                last: Some((as_of, ItemId::at(AFTER_EVERY_ITEM))),
                date: as_of,
                is_item: false,
            });
            labels.push((1.0, "now".to_owned()));
        }
        Self {
            stops,
            labels,
            spacing: Spacing::Items(intervals),
        }
    }

    /// From just before the first item to the as-of date.
    pub fn by_date(model: &Model, resolution: usize) -> Self {
        Self::by_date_until(model, model.as_of(), resolution)
    }

    /// The same, but only as far as `end`, which no item is after.
    pub fn by_date_until(model: &Model, end: Date, resolution: usize) -> Self {
        let start = model.steps().first().map_or(end, |step| step.date);
        let days = day_number(end) - day_number(start);
        let first = start.saturating_sub((days / 20).max(1).days());
        let span = (day_number(end) - day_number(first)).max(1);
        let mut axis = Self {
            stops: Vec::new(),
            labels: Vec::new(),
            spacing: Spacing::Days { first, span },
        };
        let shown = i64::from(span).min(resolution.max(1) as i64);
        let mut previous = None;
        for date in (0..=shown).map(|n| first.saturating_add((n * i64::from(span) / shown).days()))
        {
            let x = axis.x_of_date(date);
            let last = Some((date, ItemId::at(AFTER_EVERY_ITEM)));
            let mut stop = Stop {
                x,
                last,
                date,
                is_item: false,
            };
            let before = Stop {
                last: previous,
                ..stop
            };
            stop.is_item = stop.count(model) > before.count(model);
            // The estimate holds, or only drifts, until the day on which evidence arrives.
            if stop.is_item {
                axis.stops.push(before);
            }
            axis.stops.push(stop);
            let format = if span > 300 { "%b %Y" } else { "%-d %b" };
            axis.labels.push((x, date.strftime(format).to_string()));
            previous = last;
        }
        axis
    }

    /// Whether distance along it is time, and not a number of items.
    pub fn is_calendar(&self) -> bool {
        matches!(self.spacing, Spacing::Days { .. })
    }

    fn x_of_date(&self, date: Date) -> f64 {
        match self.spacing {
            Spacing::Days { first, span } => {
                f64::from(day_number(date) - day_number(first)) / f64::from(span)
            }
            Spacing::Items(_) => 0.0,
        }
    }

    /// Where a moment falls: after the first `count` items of the axis's model, on `date`.
    pub fn x_of(&self, count: usize, date: Date) -> f64 {
        match self.spacing {
            Spacing::Items(intervals) => count as f64 / intervals as f64,
            Spacing::Days { .. } => self.x_of_date(date),
        }
        .clamp(0.0, 1.0)
    }
}

/// A model's belief at each stop of an axis.
#[derive(Clone, Debug)]
pub struct Curve(pub Vec<Belief>);

impl Curve {
    pub fn along(model: &Model, axis: &Axis) -> Self {
        let belief = |walk: &mut Walk, stop: &Stop| match stop.last {
            None => model.prior().clone(),
            Some(_) => walk.at(stop.count(model), stop.date),
        };
        // Every date then weighs the items differently, and costs a pass of its own.
        if model.fades() && model.case().frame().is_changing() {
            let stops = axis.stops.par_iter();
            return Self(stops.map_init(|| model.walk(), belief).collect());
        }
        let mut walk = model.walk();
        Self(axis.stops.iter().map(|it| belief(&mut walk, it)).collect())
    }
}

/// The hypotheses that get a line of their own on a chart, which has six colours.
pub fn leading(model: &Model, belief: &Belief) -> Vec<Place> {
    leading_within(model, belief, 6)
}

/// At most `most` hypotheses, in their usual order: the likeliest that are no part, and then parts.
/// A hypothesis's parts come all together or not at all, so that those shown add up to it.
pub fn leading_within(model: &Model, belief: &Belief, most: usize) -> Vec<Place> {
    let hypotheses = model.case().hypotheses();
    let mut chosen = belief.ranking(model.tops());
    chosen.truncate(most);
    let mut wholes = belief.ranking(model.places());
    wholes.retain(|place| place.has_parts());
    wholes.sort_by_key(|place| place.depth());
    for whole in wholes {
        let family = hypotheses.family(Some(whole.id));
        let parts: Vec<Place> = family.filter_map(|id| model.place(id)).collect();
        if chosen.contains(&whole) && chosen.len() + parts.len() <= most {
            chosen.extend(parts);
        }
    }
    model
        .places()
        .iter()
        .copied()
        .filter(|place| chosen.contains(place))
        .collect()
}

/// How many parts are not among `shown`.
pub fn parts_left_out(model: &Model, shown: &[Place]) -> usize {
    let is_left_out = |place: &&Place| place.depth() > 0 && !shown.contains(place);
    model.places().iter().filter(is_left_out).count()
}

/// The hypotheses that are no part and are not among `shown`, which are summed into one line.
pub fn others(model: &Model, shown: &[Place]) -> Vec<Place> {
    model
        .tops()
        .iter()
        .copied()
        .filter(|top| !shown.contains(top))
        .collect()
}
