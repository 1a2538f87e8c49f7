//! The running posterior. Only the steps that are asked for are evaluated.

use jiff::civil::Date;

use super::filter::Filter;
use super::ledger::Terms;
use super::roster::ReportIndex;
use super::sums::RunningSums;
use super::tally::Question;
use super::timeline::Timeline;
use super::{Belief, Model, Step};
use crate::case::day_number;

/// The latest steps are nearly always on the screen, so a checkpoint stands this far from the end.
const LATEST: usize = 64;

#[derive(Clone, Debug)]
enum Running {
    Settled(RunningSums),
    Changing(Box<Timeline>),
}

/// The state after some steps, for each set of assumptions that may fail.
#[derive(Clone, Debug)]
pub(super) struct Position {
    done: usize,
    scenarios: Vec<Running>,
}

impl Position {
    fn start(model: &Model) -> Self {
        let start = |terms: Terms| match model.question {
            Question::Settled => Running::Settled(RunningSums::new(terms, model.leaves().len())),
            Question::Changing(rate) => {
                Running::Changing(Timeline::new(terms, rate, model.prior().logs()).into())
            }
        };
        Self {
            done: 0,
            scenarios: model.scenarios().map(start).collect(),
        }
    }

    /// Positions along the way, so that any step is a short walk from one. They are spaced so that
    /// all of them take no more memory than the case. In a changing question, those after an item
    /// with a half-life of its own serve only the as-of date.
    pub(super) fn checkpoints(model: &Model) -> Vec<Self> {
        let steps = model.steps().len();
        let mut position = Self::start(model);
        let stride = match &position.scenarios[0] {
            Running::Settled(sums) => (4 * sums.size()).max(256),
            Running::Changing(_) => (steps / 8).max(256),
        };
        let mut counts: Vec<usize> = (stride..steps).step_by(stride).collect();
        if counts.last().is_some_and(|last| last + LATEST < steps) {
            counts.push(steps - LATEST);
        }
        // Pending items would come after the last step, and each is tried both ways.
        if model.question != Question::Settled {
            counts.push(steps);
        }
        let mut checkpoints = vec![position.clone()];
        for count in counts {
            position.advance(model, count, day_number(model.as_of()));
            checkpoints.push(position.clone());
        }
        checkpoints
    }

    /// `None` in a settled question.
    pub(super) fn filter(&self, scenario: usize) -> Option<&Filter> {
        match &self.scenarios[scenario] {
            Running::Settled(_) => None,
            Running::Changing(timeline) => Some(timeline.filter()),
        }
    }

    fn can_reach(&self, model: &Model, count: usize, day: i32) -> bool {
        if self.done > count {
            return false;
        }
        let next = if self.done < count {
            model.roster[ReportIndex::new(self.done)].day
        } else {
            day
        };
        self.scenarios.iter().all(|running| match running {
            Running::Settled(_) => true,
            Running::Changing(timeline) => timeline.can_reach(next, day),
        })
    }

    fn advance(&mut self, model: &Model, count: usize, day: i32) {
        for (running, terms) in self.scenarios.iter_mut().zip(model.scenarios()) {
            terms.for_each(self.done..count, |term| match running {
                Running::Settled(sums) => sums.add(term, terms.roster[term.report].day),
                Running::Changing(timeline) => timeline.add(term, day, terms),
            });
        }
        self.done = count;
    }

    fn claim(&mut self, model: &Model, day: i32) -> Vec<f64> {
        model.under_assumptions(|scenario| match &mut self.scenarios[scenario] {
            Running::Settled(sums) => sums.claim(day),
            Running::Changing(timeline) => timeline.claim(day, model.scenario(scenario)),
        })
    }
}

/// What one item did to the estimate, on its own date.
#[derive(Clone, Debug)]
pub struct Effect {
    /// The step before, on that step's date. It differs from `before` only by the passing of time.
    pub previous: Belief,
    /// The estimate on the item's date, without it.
    pub before: Belief,
    /// The estimate on the item's date, with it.
    pub after: Belief,
}

/// Evaluates the running posterior. It is quickest when asked in order.
#[derive(Debug)]
pub struct Walk<'a> {
    model: &'a Model,
    position: Option<Position>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self {
            model,
            position: None,
        }
    }

    /// `None` if every hypothesis would be impossible.
    pub(super) fn evaluate(&mut self, count: usize, date: Date) -> Option<Belief> {
        let model = self.model;
        let latest = model.steps()[..count].last();
        let date = latest.map_or(date, |step| date.max(step.date));
        let day = day_number(date);

        let can_reach = |position: &Position| position.can_reach(model, count, day);
        let checkpoints = model.checkpoints();
        let passed = &checkpoints[..checkpoints.partition_point(|it| it.done <= count)];
        let nearest = passed
            .iter()
            .rfind(|it| can_reach(it))
            .unwrap_or(&passed[0]);
        self.position
            .take_if(|it| it.done < nearest.done || !can_reach(it));
        let position = self.position.get_or_insert_with(|| nearest.clone());
        position.advance(model, count, day);

        // A filter cannot go back, so a copy goes on to a date that is after the next step's.
        let next = model.steps().get(count);
        let overshoots = next.is_some_and(|next| next.date < date);
        let claim = if overshoots && model.question != Question::Settled {
            position.clone().claim(model, day)
        } else {
            position.claim(model, day)
        };
        model.conclude(claim, model.prior().logs(), date)
    }

    /// The first `count` items, evaluated on `date`. Only a case that [`Model::check`] refuses
    /// falls back on the prior.
    pub fn at(&mut self, count: usize, date: Date) -> Belief {
        self.evaluate(count, date)
            .unwrap_or_else(|| self.model.prior().clone())
    }

    /// The items up to `date`, evaluated on that date.
    pub fn on(&mut self, date: Date) -> Belief {
        self.at(
            self.model.steps().partition_point(|step| step.date <= date),
            date,
        )
    }

    /// The items before a step, on its date.
    pub fn before(&mut self, step: Step) -> Belief {
        self.at(step.count() - 1, step.date)
    }

    /// The items up to and including a step, on its date.
    pub fn after(&mut self, step: Step) -> Belief {
        self.at(step.count(), step.date)
    }

    /// The running posterior after `count` items, which for none is the prior.
    pub fn after_first(&mut self, count: usize) -> Belief {
        match self.model.steps()[..count].last() {
            Some(&step) => self.after(step),
            None => self.model.prior().clone(),
        }
    }

    /// What a step did, apart from what time did just before it.
    pub fn effect(&mut self, step: Step) -> Effect {
        Effect {
            previous: self.after_first(step.count() - 1),
            before: self.before(step),
            after: self.after(step),
        }
    }
}
