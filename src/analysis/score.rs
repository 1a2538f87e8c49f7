//! How it turned out: scores over time, and the items and sources that helped or misled.
//!
//! Scores are over the hypotheses that are no part, so that splitting one changes none of them.

use jiff::ToSpan;
use jiff::civil::Date;

use super::alternative::Alternative;
use super::grounds::{Ground, Support};
use crate::case::{Case, HypId, Hypotheses, Name, Resolution, day_number};
use crate::inference::{Belief, Model};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Forecaster {
    /// The estimates that the trail recorded at the time, which hindsight cannot improve.
    Recorded,
    /// The running posterior, with the evidence as it is assessed now.
    Hindsight,
    Gut,
    Alternative(Name),
    /// Someone in a forecast history.
    Person(Name),
}

/// What was expected on a date.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub date: Date,
    /// The logarithm of the probability of each hypothesis then in play that is no part.
    pub shares: Vec<(HypId, f64)>,
    /// The same for each part, which is reported and not scored.
    pub parts: Vec<(HypId, f64)>,
}

impl Forecast {
    pub fn new(date: Date, hypotheses: &Hypotheses, belief: &Belief) -> Self {
        let mut shares = Vec::new();
        let mut parts = Vec::new();
        for place in hypotheses.places() {
            let share = (place.id, belief.ln(place));
            if place.depth() == 0 {
                shares.push(share);
            } else {
                parts.push(share);
            }
        }
        Self {
            date,
            shares,
            parts,
        }
    }

    /// The probability of a hypothesis or a part. `None` if it was not then in play.
    pub fn p(&self, id: HypId) -> Option<f64> {
        let mut all = self.shares.iter().chain(&self.parts);
        all.find(|(named, _)| *named == id).map(|(_, ln)| ln.exp())
    }

    /// A truth that was not among the hypotheses was given a probability of 0.
    pub fn score(&self, truth: HypId) -> Scored {
        let given = self.shares.iter().find(|(id, _)| *id == truth);
        let log = given.map_or(f64::NEG_INFINITY, |(_, ln)| *ln);
        let squares: f64 = self.shares.iter().map(|(_, ln)| (2.0 * ln).exp()).sum();
        Scored {
            date: self.date,
            brier: (squares - 2.0 * log.exp() + 1.0).max(0.0),
            log,
        }
    }
}

/// The hypothesis that is no part and that turned out to be true, with the date.
///
/// A document, or a deadline moved afterwards, can leave the date after the truth's window. Scores
/// end with the window all the same.
pub fn outcome(case: &Case) -> Option<Resolution> {
    let stated = case.frame().resolution?;
    let resolution = Resolution::by(case.hypotheses(), stated.truth, stated.date);
    let truth = case.hypotheses().lineage(resolution.truth).last()?;
    Some(Resolution {
        truth,
        ..resolution
    })
}

/// What a trail recorded before its case was resolved.
#[derive(Clone, Debug)]
pub struct Foresight {
    /// In the order in which they were recorded.
    pub forecasts: Vec<Forecast>,
    /// The case as the last of them left it, and the date on which it was then evaluated.
    pub case: Case,
    pub as_of: Date,
}

/// One forecast, scored against the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    pub date: Date,
    /// The sum of squared errors over the hypotheses: 0 is perfect and 2 is the worst.
    pub brier: f64,
    /// The natural logarithm of the probability given to the truth: 0 is perfect.
    pub log: f64,
}

/// A forecaster's record. Each forecast stands until the next.
#[derive(Clone, Debug)]
pub struct Track {
    pub forecaster: Forecaster,
    pub points: Vec<Scored>,
    pub last_forecast: Forecast,
    end: Date,
}

/// A long case that moves with time is scored on about this many days.
const MOST_DAYS: usize = 2000;

impl Track {
    /// Keeps each day's last forecast, up to the resolution. `None` if there are none.
    pub(super) fn new(
        forecaster: Forecaster,
        mut forecasts: Vec<Forecast>,
        outcome: Resolution,
    ) -> Option<Self> {
        forecasts.retain(|forecast| forecast.date <= outcome.date);
        forecasts.sort_by_key(|forecast| forecast.date);
        let days = forecasts
            .chunk_by(|a, b| a.date == b.date)
            .filter_map(<[_]>::last);
        Some(Self {
            forecaster,
            points: days.map(|forecast| forecast.score(outcome.truth)).collect(),
            last_forecast: forecasts.pop()?,
            end: outcome.date,
        })
    }

    fn of_model(forecaster: Forecaster, model: &Model, outcome: Resolution) -> Option<Self> {
        let mut dates: Vec<Date> = model.steps().iter().map(|step| step.date).collect();
        dates.push(outcome.date);
        let start = dates[0];
        if model.moves_with_time() && start < outcome.date {
            let days = (day_number(outcome.date) - day_number(start)) as usize;
            for day in (0..days).step_by(days.div_ceil(MOST_DAYS)) {
                dates.push(start.saturating_add((day as i64).days()));
            }
        }
        dates.sort_unstable();
        dates.dedup();
        let mut walk = model.walk();
        let forecast = |date| Forecast::new(date, model.case().hypotheses(), &walk.on(date));
        Self::new(
            forecaster,
            dates.into_iter().map(forecast).collect(),
            outcome,
        )
    }

    fn of_guts(case: &Case, outcome: Resolution) -> Option<Self> {
        let hypotheses = case.hypotheses();
        let forecast = |gut: &crate::case::Gut| {
            let tops = hypotheses
                .all()
                .filter(|(_, hypothesis)| hypothesis.parent.is_none());
            let shares = tops.filter_map(|(id, _)| Some((id, gut.p(id, hypotheses)?.ln())));
            Forecast {
                date: gut.date,
                shares: shares.collect(),
                parts: Vec::new(),
            }
        };
        Self::new(
            Forecaster::Gut,
            case.frame().guts.iter().map(|gut| forecast(gut)).collect(),
            outcome,
        )
    }

    /// An exercise about the past is recorded wholly after its resolution's date. Its last estimate
    /// is then its one forecast, unless that was made when the truth's time had already run out.
    fn of_trail(foresight: &Foresight, outcome: Resolution) -> Option<Self> {
        Self::new(Forecaster::Recorded, foresight.forecasts.clone(), outcome).or_else(|| {
            let then = foresight.case.hypotheses();
            let last_day = then
                .place(outcome.truth)
                .and_then(|truth| then.last_day(truth.id));
            if last_day.is_some_and(|day| day < foresight.as_of) {
                return None;
            }
            let last = Forecast {
                date: outcome.date,
                ..foresight.forecasts.last()?.clone()
            };
            Self::new(Forecaster::Recorded, vec![last], outcome)
        })
    }

    pub fn first(&self) -> Scored {
        self.points[0]
    }

    pub fn last(&self) -> Scored {
        self.points[self.points.len() - 1]
    }

    /// The forecast in force on a date.
    pub fn on(&self, date: Date) -> Option<Scored> {
        let made = self.points.partition_point(|point| point.date <= date);
        self.points[..made].last().copied()
    }

    /// The Brier and log scores, averaged over every day from `start`, or the first forecast, to
    /// the end.
    pub fn mean_from(&self, start: Date) -> (f64, f64) {
        let next_days = self.points[1..].iter().map(|point| day_number(point.date));
        let mut brier = 0.0;
        let mut log = 0.0;
        let mut total = 0.0;
        for (point, next) in self
            .points
            .iter()
            .zip(next_days.chain([day_number(self.end) + 1]))
        {
            let days = f64::from(next - day_number(point.date.max(start)));
            if days > 0.0 {
                brier += point.brier * days;
                log += point.log * days;
                total += days;
            }
        }
        (brier / total, log / total)
    }
}

#[derive(Clone, Debug)]
pub struct Scorecard {
    /// Its truth is a hypothesis that is no part.
    pub resolution: Resolution,
    /// The hypothesis that the case was resolved to: that one, or a part of it.
    pub truth: HypId,
    /// The case's own comes first: as recorded or, with no trail from before the resolution, in
    /// hindsight.
    pub tracks: Vec<Track>,
    /// What each ground added to the log-odds on the truth, from the most helpful to the most
    /// misleading.
    pub post_mortem: Vec<(Ground, f64)>,
}

impl Scorecard {
    /// What the case's own last forecast gave the truth. `None` if it was not then in play.
    pub fn chance_of_truth(&self) -> Option<f64> {
        self.tracks.first()?.last_forecast.p(self.truth)
    }

    /// `None` for a case that is not resolved.
    pub fn of(model: &Model, supports: &[Support], foresight: Option<&Foresight>) -> Option<Self> {
        let outcome = outcome(model.case())?;
        let mut tracks = Vec::new();
        match &model.case().frame().alternative {
            Some(name) => tracks.extend(Track::of_model(
                Forecaster::Alternative(name.clone()),
                model,
                outcome,
            )),
            None => {
                tracks.extend(foresight.and_then(|it| Track::of_trail(it, outcome)));
                tracks.extend(Track::of_model(Forecaster::Hindsight, model, outcome));
                let then = foresight.map_or(model.case(), |it| &it.case);
                tracks.extend(Track::of_guts(then, outcome));
                for rival in Alternative::each(then, model) {
                    if let Ok(other) = &rival.model {
                        tracks.extend(Track::of_model(
                            Forecaster::Alternative(rival.name),
                            other,
                            outcome,
                        ));
                    }
                }
            }
        }
        Some(Self {
            resolution: outcome,
            truth: model.case().frame().resolution?.truth,
            tracks,
            post_mortem: post_mortem(model, supports, outcome.truth),
        })
    }
}

fn post_mortem(model: &Model, supports: &[Support], truth: HypId) -> Vec<(Ground, f64)> {
    // Less than this would show as 0.0 dB.
    const VISIBLE: f64 = 0.012;
    let help = |support: &Support| {
        let truth = model.place(truth)?;
        let help = model.posterior().chance(truth).log_odds
            - support.without.as_ref()?.chance(truth).log_odds;
        (help.abs() > VISIBLE).then(|| (support.ground.clone(), help))
    };
    let mut helps: Vec<(Ground, f64)> = supports.iter().filter_map(help).collect();
    helps.sort_by(|a, b| b.1.total_cmp(&a.1));
    helps
}
