//! The running claim of a changing question.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::casting::Voice;
use super::catalogue::{Timing, halved};
use super::filter::{Filter, Said};
use super::ledger::{Term, Terms};
use super::log::{divide, multiply};
use super::roster::{ReportIndex, Roster};

#[derive(Clone, Debug)]
pub struct Timeline {
    filter: Filter,
    /// The lasting facts that are still so, which are taken on whatever day is evaluated.
    lasting: Said,
    /// When each of those that has an end stops being so, the soonest first.
    endings: BinaryHeap<Reverse<(i32, ReportIndex)>>,
    /// The one day that it can be evaluated on, if it holds items with half-lives of their own.
    weighed_on: Option<i32>,
}

impl Timeline {
    pub fn new(terms: Terms, rate: f64, log_prior: &[f64]) -> Self {
        let reports = Roster::first(terms.roster.counted);
        let voices = reports.filter_map(|report| terms.voice(report).flatten());
        let voices: IndexSet<Voice, RandomState> = voices.collect();
        Self {
            filter: Filter::new(rate, log_prior, voices.into_iter()),
            lasting: Said::new(log_prior.len()),
            endings: BinaryHeap::new(),
            weighed_on: None,
        }
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Whether it can go on to take a report of the day `next`, and be evaluated on `day`.
    pub fn can_reach(&self, next: i32, day: i32) -> bool {
        self.filter.day().is_none_or(|today| today <= next)
            && self.weighed_on.is_none_or(|only| only == day)
    }

    fn move_to(&mut self, day: i32, terms: Terms) {
        while let Some(&Reverse((until, report))) = self.endings.peek()
            && until < day
        {
            self.endings.pop();
            let Some(term) = terms.get(report) else {
                continue;
            };
            divide(self.lasting.by(term.voice), term.row, 1.0);
            self.filter.move_to(until, terms.roster);
            multiply(self.filter.said_today(term.voice), term.row, 1.0);
        }
        self.filter.move_to(day, terms.roster);
    }

    /// Takes the next term, for an evaluation on `day`.
    pub fn add(&mut self, term: Term, day: i32, terms: Terms) {
        let report = &terms.roster[term.report];
        self.move_to(report.day, terms);
        match report.timing {
            Timing::Once => multiply(self.filter.said_today(term.voice), term.row, 1.0),
            Timing::Fading(rate) => {
                self.weighed_on = Some(day);
                multiply(
                    self.filter.said_today(term.voice),
                    term.row,
                    halved(rate, day - report.day),
                );
            }
            Timing::Lasting(until) => {
                multiply(self.lasting.by(term.voice), term.row, 1.0);
                if let Some(until) = until {
                    self.endings.push(Reverse((until, term.report)));
                }
            }
        }
    }

    /// The logarithm of each leaf's claim on a day.
    pub fn claim(&mut self, day: i32, terms: Terms) -> Vec<f64> {
        self.move_to(day, terms);
        self.filter.claim(Some(&self.lasting), terms.roster)
    }
}
