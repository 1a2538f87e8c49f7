//! What the desk shows of one case.

use std::sync::Arc;

use jiff::civil::Date;

use super::{Attention, LoadedCase, Opening};
use crate::analysis::curve::{Axis, Curve};
use crate::analysis::subject;
use crate::case::{Chance, Place};
use crate::inference::Model;

/// How many points the small curve has.
pub const CURVE_POINTS: usize = 12;

#[derive(Clone, Debug)]
pub struct Glance {
    pub case: Arc<LoadedCase>,
    pub banner: String,
    /// The hypothesis that the curve and the move are about.
    pub subject: Place,
    /// From the prior to now, evenly by item.
    pub curve: [f64; CURVE_POINTS],
    pub since_opened: Option<SinceOpened>,
    pub attention: Attention,
}

/// The subject's chance on the day that the user last opened the case, and now.
#[derive(Clone, Copy, Debug)]
pub struct SinceOpened {
    pub day: Date,
    pub then: Chance,
    pub now: Chance,
}

impl SinceOpened {
    /// Whether the two would be written differently.
    pub fn has_moved(self) -> bool {
        self.then.to_string() != self.now.to_string()
    }
}

impl Glance {
    pub fn of(case: LoadedCase, opening: Option<Opening>) -> Self {
        let subject = subject(&case.model);
        Self {
            banner: case.banner(),
            subject,
            curve: curve(&case.model, subject),
            since_opened: opening.and_then(|opening| since(&case, subject, opening)),
            attention: Attention::of(&case.model),
            case: Arc::new(case),
        }
    }

    pub fn model(&self) -> &Model {
        &self.case.model
    }
}

fn curve(model: &Model, subject: Place) -> [f64; CURVE_POINTS] {
    let beliefs = Curve::along(model, &Axis::by_item(model, CURVE_POINTS - 1)).0;
    let mut points: [f64; CURVE_POINTS] =
        std::array::from_fn(|point| beliefs[point * beliefs.len() / CURVE_POINTS].p(subject));
    // The time since the last item can add a stop, for which there is no point left.
    points[CURVE_POINTS - 1] = model.posterior().p(subject);
    points
}

/// `None` if the file is no longer the one that was opened, or the subject is new since.
fn since(case: &LoadedCase, subject: Place, opening: Opening) -> Option<SinceOpened> {
    let history = case.history();
    if history.entry(opening.records).ok()?.time != opening.last_record_at {
        return None;
    }
    let now = case.model.posterior().chance(subject);
    let mut then = now;
    if opening.records < history.len() || opening.as_of != case.model.as_of() {
        let (earlier, _) = history.at(opening.records).ok()?;
        let model = Model::near(earlier, opening.as_of, Some(&case.model));
        then = model.posterior().chance(model.place(subject.id)?);
    }
    Some(SinceOpened {
        day: opening.day,
        then,
        now,
    })
}
