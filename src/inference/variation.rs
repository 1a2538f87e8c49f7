//! The estimate if something were different.

use super::casting::Casting;
use super::ledger::tell;
use super::log::ln_scaled;
use super::observation::Observation;
use super::roster::{ReportIndex, SourceIndex};
use super::tally::{Question, Summary};
use super::{Belief, Model, Standing};
use crate::case::{ItemId, Name, Outcome, Slot};

/// Something that could be different about a case.
#[derive(Clone, Copy, Debug)]
pub enum Variation<'a> {
    /// These items are retracted.
    Without(&'a [ItemId]),
    /// A counted item has another value in one slot.
    Restated(ItemId, Slot, f64),
    /// A pending item has this outcome, on the as-of date and after every counted item.
    Observed(ItemId, Outcome),
    /// A source is trusted no more than this, which is below 1.
    TrustAtMost(&'a Name, f64),
    /// The prior is this.
    Prior(&'a Belief),
}

/// A variation, in the roster's terms.
#[derive(Debug, Default)]
struct Difference {
    /// Counted reports that are left out, and pending ones that are counted, in rising order.
    switched: Vec<ReportIndex>,
    /// A report, and the logarithms of its row after its observation.
    restated: Option<(ReportIndex, Vec<f64>)>,
    ceiling: Option<(SourceIndex, f64)>,
}

impl Model {
    /// The estimate under a variation. `None` if every hypothesis would be impossible, or if the
    /// variation is about something that the case does not have.
    pub fn posterior_if(&self, variation: Variation) -> Option<Belief> {
        let difference = self.difference(variation)?;
        let prior = match variation {
            Variation::Prior(prior) => prior,
            _ => self.prior(),
        };
        let claim =
            self.under_assumptions(|scenario| self.claim_with(&difference, scenario, prior));
        self.conclude(claim, prior.logs(), self.as_of())
    }

    fn difference(&self, variation: Variation) -> Option<Difference> {
        let mut difference = Difference::default();
        match variation {
            Variation::Without(ids) => {
                let steps = ids.iter().filter_map(|&id| self.step_of(id));
                difference.switched = steps.map(|step| step.report).collect();
                difference.switched.sort_unstable();
                difference.switched.dedup();
            }
            Variation::Restated(id, slot, value) => {
                let item = self.case().get(id)?;
                let mut row = self.stated(&item.assessment)?;
                for (leaf, stated) in self.leaves().iter().zip(&mut row) {
                    if item.assessment.slot(leaf.id, self.case().hypotheses()) == slot {
                        *stated = value;
                    }
                }
                Observation::of(item).apply(&mut row);
                ln_scaled(&mut row);
                difference.restated = Some((self.step_of(id)?.report, row));
            }
            Variation::Observed(id, outcome) => {
                let item = self.case().get(id)?;
                let report = self
                    .report_of(id)
                    .filter(|_| self.standing(id) == Standing::Pending)?;
                let mut row = self.stated(&item.assessment)?;
                Observation::with_outcome(item, outcome).apply(&mut row);
                ln_scaled(&mut row);
                difference.switched.push(report);
                difference.restated = Some((report, row));
            }
            Variation::TrustAtMost(name, most) => {
                difference.ceiling = Some((self.roster.source_named(name)?, most));
            }
            Variation::Prior(_) => {}
        }
        Some(difference)
    }

    fn claim_with(&self, difference: &Difference, scenario: usize, prior: &Belief) -> Vec<f64> {
        let terms = self.scenario(scenario);
        let usual = terms.casting();
        let casting = Casting {
            switched: &difference.switched,
            ceiling: difference.ceiling,
            ..usual
        };
        let mut reports = difference.switched.clone();
        if let Some((source, _)) = difference.ceiling {
            reports.extend(self.roster[source].reports());
        }
        let mut units = casting.units_affected(&usual, &reports);
        if let Some((report, _)) = difference.restated
            && units.is_empty()
        {
            units.push(self.roster.unit_of(report));
        }
        let observed = |report| match &difference.restated {
            Some((restated, row)) if *restated == report => &row[..],
            _ => terms.observed(report),
        };

        let mut amended = self.amend(scenario);
        // A term that comes out as it was is left alone, since a changing question has to be gone
        // through again from the first that differs.
        let mut as_they_were = Vec::new();
        for unit in units {
            as_they_were.clear();
            tell(&casting, unit, observed, |term| {
                if terms.get(term.report) == Some(term) {
                    as_they_were.push(term.report);
                } else {
                    amended.add(term);
                }
            });
            for report in self.roster.members(&unit) {
                if as_they_were.binary_search(report).is_err()
                    && let Some(term) = terms.get(*report)
                {
                    amended.remove(term);
                }
            }
        }
        amended.claim(prior.logs())
    }

    /// Roughly how many variations can be evaluated in a second, or `None` where their cost does
    /// not grow with the case. It comes from the case's size alone, so every machine agrees.
    pub fn variations_a_second(&self) -> Option<usize> {
        const STEPS_A_SECOND: usize = 3_000_000_000;
        if self.question == Question::Settled {
            return None;
        }
        let work: usize = self
            .summaries()
            .iter()
            .map(|summary| summary.tally.work())
            .sum();
        Some(STEPS_A_SECOND / work.max(1))
    }

    /// Roughly how many draws of a settled question's band can be made in a second. It too comes
    /// from the case's size alone.
    pub fn draws_a_second(&self) -> Option<usize> {
        const VALUES_A_SECOND: usize = 1_000_000_000;
        /// A doubted voice's logarithms cost as much as drawing this many rows.
        const ROWS_A_VOICE: usize = 25;
        if self.question != Question::Settled {
            return None;
        }
        let facts = self
            .steps()
            .iter()
            .filter_map(|step| self.catalogue.facts(step.id));
        let ranged = facts.filter(|facts| facts.has_a_range).count();
        let rows_of = |summary: &Summary| ranged + ROWS_A_VOICE * summary.tally.iter().count();
        let rows: usize = self.summaries().iter().map(rows_of).sum();
        Some(VALUES_A_SECOND / (rows * self.leaves().len()).max(1))
    }
}
