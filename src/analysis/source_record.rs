//! Whether a source pointed toward the truth, in one resolved case and over several.
//!
//! A source is judged on its word: the numbers that its reports had before the answer was known,
//! with no grade, doubt or retraction applied. Otherwise distrusting a source would hide its hits,
//! and burning it would erase its lies.

use foldhash::{HashMap, HashSet};
use jiff::civil::Date;
use serde::Serialize;

use super::rivals::NEGLIGIBLE;
use super::score::{self, Foresight};
use crate::case::{Case, Item, Name, Outcome, Place, day_number};
use crate::inference::{Belief, Model};

/// A coin gets four out of four more often than one time in twenty, and five out of five less often.
pub const ENOUGH_CASES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pointing {
    Toward,
    Away,
    Neither,
}

impl Pointing {
    /// Which way a row of log-likelihoods moves the truth from its prior.
    fn of(row: &[f64], prior: &Belief, truth: Place) -> Self {
        let logs = prior.logs().iter().zip(row).map(|(prior, row)| prior + row);
        // What rules out every hypothesis rules out the truth.
        let Some(after) = Belief::from_logs(logs.collect()) else {
            return Self::Away;
        };
        match after.chance(truth).log_odds - prior.chance(truth).log_odds {
            shift if shift >= NEGLIGIBLE => Self::Toward,
            shift if shift <= -NEGLIGIBLE => Self::Away,
            _ => Self::Neither,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pointings {
    pub toward: usize,
    pub away: usize,
    pub neither: usize,
}

impl Pointings {
    fn add(&mut self, pointing: Pointing) {
        match pointing {
            Pointing::Toward => self.toward += 1,
            Pointing::Away => self.away += 1,
            Pointing::Neither => self.neither += 1,
        }
    }

    /// Those that pointed one way or the other.
    pub fn decided(self) -> usize {
        self.toward + self.away
    }
}

/// How a source did in one resolved case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Showing {
    /// Of all its reports together.
    pub pointed: Pointing,
    pub reports: Pointings,
}

impl Showing {
    /// Of each source that said something in time. There are none unless the case is resolved, to a
    /// hypothesis that it had beforehand.
    pub fn all(present: &Case, foresight: Option<&Foresight>) -> HashMap<Name, Self> {
        let Some(outcome) = score::outcome(present) else {
            return HashMap::default();
        };
        // A case that was imported whole, answer and all, has nothing earlier to go by.
        let before = foresight.map(|it| &it.case);
        let before = before.filter(|case| case.items().next().is_some());
        let model = Model::new(before.unwrap_or(present).clone(), outcome.date);
        let Some(truth) = model.place(outcome.truth) else {
            return HashMap::default();
        };

        let mut stories = HashSet::default();
        let mut said: HashMap<&Name, (Vec<f64>, Pointings)> = HashMap::default();
        for (id, item, _) in model.items() {
            let is_testable = speaks_of(outcome.date, item, model.case());
            let Some(row) = model.face_value(item).filter(|_| is_testable) else {
                continue;
            };
            // Who said it may be put right afterwards, as when a name was misspelt.
            let Some(credited) = present.get(id) else {
                continue;
            };
            for name in present.tellers(credited) {
                let is_retold = (credited.cluster.as_ref())
                    .is_some_and(|cluster| !stories.insert((name, cluster)));
                if is_retold || present.frame().source(name).category {
                    continue;
                }
                let blank = || (vec![0.0; row.logs().len()], Pointings::default());
                let (total, reports) = said.entry(name).or_insert_with(blank);
                reports.add(Pointing::of(row.logs(), model.prior(), truth));
                for (total, log) in total.iter_mut().zip(row.logs()) {
                    *total += log;
                }
            }
        }
        let showing = |(name, (total, reports)): (&Name, (Vec<f64>, Pointings))| {
            let pointed = Pointing::of(&total, model.prior(), truth);
            (name.clone(), Self { pointed, reports })
        };
        said.into_iter().map(showing).collect()
    }
}

/// Whether an item was a report of how things stood on a day. Where the answer can change, one from
/// more than a half-life earlier may have been right when it was made.
fn speaks_of(day: Date, item: &Item, case: &Case) -> bool {
    if item.outcome == Outcome::Pending || item.date.day() > day {
        return false;
    }
    let held_until = match item.is_lasting() {
        true => item.last_day().unwrap_or(day),
        false => item.date.day(),
    };
    let age = f64::from(day_number(day) - day_number(held_until));
    let half_life = case.frame().half_life;
    half_life.is_none_or(|days| age * days.rate() <= 1.0 + f64::EPSILON)
}

/// How a source did over several cases. Reports in one case stand or fall together, so it is the
/// cases that measure how much is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourceRecord {
    pub cases: Pointings,
    pub reports: Pointings,
}

impl SourceRecord {
    pub fn of(showings: impl IntoIterator<Item = Showing>) -> Self {
        let mut record = Self::default();
        for Showing { pointed, reports } in showings {
            record.cases.add(pointed);
            record.reports.toward += reports.toward;
            record.reports.away += reports.away;
            record.reports.neither += reports.neither;
        }
        record
    }

    pub fn is_too_few(self) -> bool {
        self.cases.decided() < ENOUGH_CASES
    }
}
