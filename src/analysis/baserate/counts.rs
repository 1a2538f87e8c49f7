//! Counts by region and period, and the terms of the model that they can support.

use super::{Count, Term};
use crate::case::Name;
use crate::text::{list, quote};
use crate::{Error, Result};

/// A rate is of events for this many people.
pub const RATE_BASE: f64 = 100_000.0;

/// One region in one period: a row of the table.
#[derive(Clone, Debug)]
pub struct CountCell {
    pub region: usize,
    pub period: usize,
    pub count: Count,
    pub expected: f64,
    pub population: Option<f64>,
    pub covariates: Vec<f64>,
}

impl CountCell {
    /// The count over the expected count, with no model.
    pub fn raw_risk(&self) -> Option<f64> {
        Some(self.count.exact()? / self.expected)
    }

    /// For each 100,000 of the population, if that is known.
    pub fn raw_rate(&self) -> Option<f64> {
        Some(self.count.exact()? / self.population? * RATE_BASE)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub regions: Vec<Name>,
    /// In order of time. A table without periods has one, with no name.
    pub periods: Vec<String>,
    /// The time from each period to the next, where the usual gap is 1.
    pub gaps: Vec<f64>,
    /// Each pair of neighbours, once.
    pub borders: Vec<(usize, usize)>,
    pub covariates: Vec<String>,
    pub cells: Vec<CountCell>,
    /// The table gives no sizes, so each cell has the same expected count.
    pub has_equal_exposure: bool,
}

impl Counts {
    pub fn supports(&self, term: Term) -> bool {
        match term {
            Term::Covariates => !self.covariates.is_empty(),
            Term::Spatial => !self.borders.is_empty(),
            Term::Regional => self.regions.len() > 1,
            // A lone region's own walk leaves nothing for a shared one.
            Term::Time => self.periods.len() > 1 && self.regions.len() > 1,
            Term::LastingChange | Term::RegionByPeriod => self.cells.len() > self.regions.len(),
        }
    }

    pub fn last_period(&self) -> usize {
        self.periods.len() - 1
    }

    /// In usual gaps.
    pub fn time_between(&self, earlier_period: usize, later_period: usize) -> f64 {
        self.gaps[earlier_period..later_period].iter().sum()
    }

    pub fn find_region(&self, name: &str) -> Result<usize> {
        let missing = || {
            Error::not_found(format!("there is no region called {}", quote(name)))
                .fix(format!("the table has {}", list(&self.regions)))
        };
        self.regions
            .iter()
            .position(|region| region.is(name))
            .ok_or_else(missing)
    }

    /// For each region.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.regions.len()];
        for &(a, b) in &self.borders {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        neighbours
    }

    /// The regions that are joined by borders, group by group. An island is a group of one.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let neighbours = self.neighbours();
        let mut is_placed = vec![false; self.regions.len()];
        let mut components = Vec::new();
        for first in 0..self.regions.len() {
            if is_placed[first] {
                continue;
            }
            let mut component = Vec::new();
            let mut frontier = vec![first];
            while let Some(region) = frontier.pop() {
                if !is_placed[region] {
                    is_placed[region] = true;
                    component.push(region);
                    frontier.extend(&neighbours[region]);
                }
            }
            components.push(component);
        }
        components
    }

    /// Those that are known to have happened.
    pub fn events(&self) -> f64 {
        self.cells.iter().map(|it| it.count.least()).sum()
    }

    /// The relative risk of the table as a whole. It is 1 unless the expected counts come from
    /// elsewhere.
    pub fn average_risk(&self) -> f64 {
        let known = || self.cells.iter().filter(|it| it.count != Count::Unknown);
        let events: f64 = known().filter_map(|it| it.count.middle()).sum();
        events.max(0.5) / known().map(|it| it.expected).sum::<f64>()
    }

    /// For each region, the indexes of its cells from the earliest on.
    pub fn histories(&self) -> Vec<Vec<usize>> {
        let mut histories = vec![Vec::new(); self.regions.len()];
        for (index, cell) in self.cells.iter().enumerate() {
            histories[cell.region].push(index);
        }
        for history in &mut histories {
            history.sort_by_key(|&index| self.cells[index].period);
        }
        histories
    }

    /// The index of each region's latest cell.
    pub fn latest(&self) -> Vec<usize> {
        let histories = self.histories();
        histories
            .iter()
            .filter_map(|it| it.last().copied())
            .collect()
    }
}
