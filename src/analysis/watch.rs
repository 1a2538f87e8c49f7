//! What needs the analyst's attention: indicators, deadlines, warnings and the review list.

use crate::case::{Case, Hypotheses, Item, ItemId, Place, Window, day_number};
use crate::inference::{Belief, Model, Standing};

/// The most pressing come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// A pending indicator past its deadline.
    Overdue,
    Unassessed,
    /// An item that it was judged `given` has since been retracted or revised.
    Premise,
    /// Its review-by date has come.
    Due,
    Provisional,
    /// With no review-by date, it is more than two of its own half-lives old.
    Faded,
}

impl Concern {
    /// What scripts call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overdue => "overdue",
            Self::Unassessed => "unassessed",
            Self::Premise => "premise",
            Self::Due => "due",
            Self::Provisional => "provisional",
            Self::Faded => "faded",
        }
    }
}

fn has_faded(model: &Model, item: &Item) -> bool {
    let age = || f64::from(day_number(model.as_of()) - day_number(item.date.day()));
    item.half_life.is_some_and(|days| days.rate() * age() > 2.0)
}

pub fn concern(model: &Model, id: ItemId) -> Option<Concern> {
    let item = model.case().get(id)?;
    let today = model.as_of();
    // Setting a review-by date is how the analyst says that an item has been looked at.
    let is_unreviewed = model.standing(id) == Standing::Counted && item.review_by.is_none();
    match model.standing(id) {
        Standing::Retracted => None,
        Standing::Unassessed => Some(Concern::Unassessed),
        Standing::Pending if item.deadline.is_some_and(|date| date < today) => {
            Some(Concern::Overdue)
        }
        _ if model.case().changed_premises(item).next().is_some() => Some(Concern::Premise),
        _ if item.review_by.is_some_and(|date| date <= today) => Some(Concern::Due),
        _ if item.provisional => Some(Concern::Provisional),
        _ if is_unreviewed && has_faded(model, item) => Some(Concern::Faded),
        _ => None,
    }
}

/// The most pressing first. An indicator's provisional numbers move nothing while it is pending, so
/// they join the list only once it has been observed.
pub fn review_list(model: &Model) -> Vec<(Concern, ItemId)> {
    let concerns = model
        .listing()
        .iter()
        .filter_map(|&id| Some((concern(model, id)?, id)));
    let mut list: Vec<_> = concerns.collect();
    list.retain(|&(concern, id)| {
        concern != Concern::Provisional || model.standing(id) != Standing::Pending
    });
    list.sort_by_key(|&(concern, _)| concern);
    list
}

/// The hypotheses whose own windows have closed, in a case that has yet to be resolved.
pub fn passed_deadlines(model: &Model) -> Vec<(Place, Window)> {
    if model.case().frame().is_closed() {
        return Vec::new();
    }
    let hypotheses = model.case().hypotheses();
    let has_run_out = |id| {
        hypotheses
            .last_day(id)
            .is_some_and(|day| day < model.as_of())
    };
    let mut passed = Vec::new();
    for &place in model.places() {
        let hypothesis = &hypotheses[place.id];
        let goes_with_parent =
            hypothesis.window.is_none() && hypothesis.parent.is_some_and(has_run_out);
        if let Some(window) = hypotheses.window(place.id)
            && has_run_out(place.id)
            && !goes_with_parent
        {
            passed.push((place, window));
        }
    }
    passed
}

/// A level at which a hypothesis raises a warning.
#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub place: Place,
    pub above: bool,
    pub level: f64,
}

impl Threshold {
    pub fn all(hypotheses: &Hypotheses) -> Vec<Self> {
        let mut all = Vec::new();
        for place in hypotheses.places() {
            let warn = &hypotheses[place.id].warn;
            for (above, level) in [(true, &warn.above), (false, &warn.below)] {
                if let Some(level) = level {
                    all.push(Self {
                        place,
                        above,
                        level: level.mid(),
                    });
                }
            }
        }
        all
    }

    pub fn is_passed(&self, belief: &Belief) -> bool {
        let over = belief.p(self.place) / self.level - 1.0;
        let over = if over.is_nan() { 0.0 } else { over };
        if self.above {
            over >= -1e-12
        } else {
            over <= 1e-12
        }
    }

    /// Those that a belief has passed.
    pub fn passed(hypotheses: &Hypotheses, belief: &Belief) -> Vec<Self> {
        let mut levels = Self::all(hypotheses);
        levels.retain(|level| level.is_passed(belief));
        levels
    }

    /// Those that `after` has passed and `before` had not.
    pub fn crossed(before: (&Hypotheses, &Belief), after: (&Hypotheses, &Belief)) -> Vec<Self> {
        let identity = |it: &Self| (it.place.id, it.above, it.level);
        let already = Self::passed(before.0, before.1);
        let mut crossed = Self::passed(after.0, after.1);
        crossed.retain(|new| already.iter().all(|old| identity(old) != identity(new)));
        crossed
    }
}

/// The name offered for a hypothesis that covers whatever the others do not.
pub const CATCH_ALL: &str = "Something else";

/// [`CATCH_ALL`], unless the case has it.
pub fn catch_all_name(case: &Case) -> Option<&'static str> {
    Some(CATCH_ALL).filter(|name| case.hypotheses().find(name).is_err())
}
