//! What needs attention in a case, for the desk and for a scheduled `watch`.

use super::StillTrusted;
use crate::analysis::watch::{self, Concern, Threshold};
use crate::case::{ItemId, Place, Window};
use crate::inference::Model;

/// One thing to look at.
#[derive(Clone, Debug)]
pub enum Matter {
    /// The estimate is past a warning level.
    Warning(Threshold),
    /// A hypothesis's time is up, and the case is not resolved.
    Deadline(Place, Window),
    /// It leans on a source that another case has burned.
    Burned(StillTrusted),
    /// All the items with one concern. There is at least one.
    Items(Concern, Vec<ItemId>),
}

/// The most urgent come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// Nobody can tell what a damaged or locked case needs.
    Unreadable,
    Warning,
    Burned,
    Deadline,
    Items(Concern),
    /// Most often the user has moved the file.
    Missing,
    Calm,
    Closed,
}

impl Matter {
    pub fn urgency(&self) -> Urgency {
        match self {
            Self::Warning(_) => Urgency::Warning,
            Self::Burned(_) => Urgency::Burned,
            Self::Deadline(..) => Urgency::Deadline,
            Self::Items(concern, _) => Urgency::Items(*concern),
        }
    }

    pub fn items(&self) -> &[ItemId] {
        match self {
            Self::Warning(_) | Self::Deadline(..) => &[],
            Self::Burned(source) => &source.items,
            Self::Items(_, ids) => ids,
        }
    }
}

/// All that needs attention in one case, the most urgent first.
#[derive(Clone, Debug)]
pub struct Attention {
    matters: Vec<Matter>,
    is_closed: bool,
}

impl Attention {
    pub fn of(model: &Model) -> Self {
        Self::with_review_list(model, &watch::review_list(model))
    }

    /// `review` has the most pressing concern first. A closed case needs nothing.
    pub fn with_review_list(model: &Model, review: &[(Concern, ItemId)]) -> Self {
        let is_closed = model.case().frame().is_closed();
        let mut matters = Vec::new();
        if !is_closed {
            let warnings = Threshold::passed(model.case().hypotheses(), model.posterior());
            matters.extend(warnings.into_iter().map(Matter::Warning));
            for (place, window) in watch::passed_deadlines(model) {
                matters.push(Matter::Deadline(place, window));
            }
            for alike in review.chunk_by(|one, other| one.0 == other.0) {
                let ids = alike.iter().map(|&(_, id)| id).collect();
                matters.push(Matter::Items(alike[0].0, ids));
            }
        }
        Self { matters, is_closed }
    }

    /// Takes the news from the other cases, in place of any earlier. True if there is or was any.
    pub fn hear_of_burned(&mut self, sources: Vec<StillTrusted>) -> bool {
        let before = self.matters.len();
        self.matters.retain(|it| it.urgency() != Urgency::Burned);
        let is_news = self.matters.len() < before || !sources.is_empty();
        self.matters.extend(sources.into_iter().map(Matter::Burned));
        self.matters.sort_by_key(Matter::urgency);
        is_news
    }

    pub fn matters(&self) -> &[Matter] {
        &self.matters
    }

    pub fn is_needed(&self) -> bool {
        !self.matters.is_empty()
    }

    pub fn urgency(&self) -> Urgency {
        match self.matters.first() {
            Some(matter) => matter.urgency(),
            None if self.is_closed => Urgency::Closed,
            None => Urgency::Calm,
        }
    }
}
