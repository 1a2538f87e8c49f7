//! The space-time model's log density and its gradient. `docs/base-rates.md` states the model.
//!
//! The sampler does not move an effect itself. Each is written as what the counts roughly say it
//! is, shrunk as its prior asks, plus a standard deviate. The Jacobian is included, so the
//! posterior is exact; but it has nearly the same shape for counts of 1 as for counts of a million.
//!
//! Each part can *unfold* its parameters into effects, and then *retrace* those steps for the
//! gradient.

mod guess;
mod history;
mod layout;
mod space;
mod time;

use std::ops::Range;

use rand::Rng;
use statrs::statistics::Statistics;

use self::guess::Guess;
use self::history::Link;
use self::layout::Layout;
use self::space::Space;
use self::time::Time;
use super::term::PerTerm;
use super::{CountCell, Counts, Term, jump};

const INTERCEPT_SD: f64 = 5.0;
/// For a change of one standard deviation in a covariate.
const COVARIATE_SD: f64 = 2.5;

/// A cell of the table, with what the density keeps about it.
#[derive(Clone, Debug)]
struct Site<'a> {
    /// Its place in [`Counts::cells`].
    index: usize,
    cell: &'a CountCell,
    /// In standard units.
    covariates: Vec<f64>,
    guessed_log_risk: f64,
    /// The step from its region's previous cell, if there is one.
    step: Option<Step>,
    covariate_effect: f64,
    log_risk: f64,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    elapsed: f64,
    /// Its impulse's place in a position.
    impulse: usize,
    jump_variance: f64,
}

/// The model's values at one position.
pub struct Effects {
    /// For each cell.
    pub log_risks: Vec<f64>,
    pub terms: Vec<PerTerm<f64>>,
    /// For each region, its log risk as of the table's last period, without the passing noise.
    pub lasting: Vec<f64>,
    /// Each covariate's log relative risk, for one unit of its column.
    pub coefficients: Vec<f64>,
    /// Zero for a term that is left out.
    pub sds: PerTerm<f64>,
    /// Infinite where there are no steps to jump in.
    pub jump_threshold: f64,
}

#[derive(Clone, Debug)]
pub struct Density<'a> {
    layout: Layout,
    /// The log risk of the table as a whole, around which the intercept lies.
    offset: f64,
    covariate_sds: Vec<f64>,
    /// These two run in step: region by region, and in order of time within each.
    sites: Vec<Site<'a>>,
    links: Vec<Link>,
    /// Each region's stretch of those.
    histories: Vec<Range<usize>>,
    space: Space<'a>,
    time: Time<'a>,
    sds: PerTerm<f64>,
}

impl<'a> Density<'a> {
    pub fn new(counts: &'a Counts) -> Self {
        let layout = Layout::new(counts);
        let average_risk = counts.average_risk();
        let mut covariate_means = Vec::new();
        let mut covariate_sds = Vec::new();
        for column in 0..counts.covariates.len() {
            let values = counts.cells.iter().map(|cell| cell.covariates[column]);
            covariate_means.push(values.clone().mean());
            covariate_sds.push(values.population_std_dev());
        }

        let mut sites = Vec::new();
        let mut links = Vec::new();
        let mut histories = Vec::new();
        let mut impulses = layout.impulses.clone();
        for history in counts.histories() {
            histories.push(sites.len()..sites.len() + history.len());
            let mut previous_period = None;
            for index in history {
                let cell = &counts.cells[index];
                let guess = Guess::of_cell(cell, average_risk);
                let step = previous_period.and_then(|previous| {
                    Some(Step {
                        elapsed: counts.time_between(previous, cell.period),
                        impulse: impulses.next()?,
                        jump_variance: 0.0,
                    })
                });
                previous_period = Some(cell.period);
                let standardised = |column: usize| {
                    (cell.covariates[column] - covariate_means[column]) / covariate_sds[column]
                };
                sites.push(Site {
                    index,
                    cell,
                    covariates: (0..counts.covariates.len()).map(standardised).collect(),
                    guessed_log_risk: guess.value,
                    step,
                    covariate_effect: 0.0,
                    log_risk: 0.0,
                });
                links.push(Link::new(guess.precision));
            }
        }
        Self {
            layout,
            offset: average_risk.ln(),
            covariate_sds,
            sites,
            links,
            histories,
            space: Space::new(counts),
            time: Time::new(counts),
            sds: PerTerm::default(),
        }
    }

    pub fn dimensions(&self) -> usize {
        self.layout.dimensions()
    }

    /// A place to start from, given numbers between -1 and 1.
    pub fn start(&self, jitter: impl FnMut() -> f64) -> Vec<f64> {
        let layout = &self.layout;
        let mut position: Vec<f64> = std::iter::repeat_with(jitter)
            .take(self.dimensions())
            .collect();
        for index in layout.coefficients.clone().chain(layout.intercept) {
            position[index] *= 0.2;
        }
        for index in layout.log_sds.0.into_iter().flatten() {
            position[index] -= 1.5;
        }
        if let Some(index) = layout.jump_threshold {
            position[index] = jump::THRESHOLD_MEAN + jump::THRESHOLD_SD * position[index];
        }
        position
    }

    /// The log density, up to a constant.
    pub fn evaluate(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let log_density = self.unfold(position);
        gradient.fill(0.0);
        self.retrace(position, gradient);
        log_density + self.add_priors(position, gradient)
    }

    /// The regions' levels are not part of a position, so they are drawn here.
    pub fn effects(&mut self, position: &[f64], rng: &mut impl Rng) -> Effects {
        self.unfold(position);
        let time_now = self.time.effects[self.time.effects.len() - 1];
        let mut log_risks = vec![0.0; self.sites.len()];
        let mut terms = vec![PerTerm::default(); self.sites.len()];
        let mut lasting = vec![0.0; self.histories.len()];
        for history in &self.histories {
            let levels = history::draw_levels(&self.links[history.clone()], rng);
            for (place, &level) in history.clone().zip(&levels) {
                let site = &self.sites[place];
                let parts = &mut terms[site.index];
                parts[Term::Covariates] = site.covariate_effect;
                parts[Term::Spatial] = self.space.effects[site.cell.region];
                parts[Term::Regional] = levels[0];
                parts[Term::Time] = self.time.effects[site.cell.period];
                parts[Term::LastingChange] = level - levels[0];
                parts[Term::RegionByPeriod] = self.links[place].effect - level;
                log_risks[site.index] = site.log_risk;
                // The region's latest cell comes last, and so has the last word.
                lasting[site.cell.region] =
                    site.log_risk - parts[Term::RegionByPeriod] - parts[Term::Time] + time_now;
            }
        }
        let standard = position[self.layout.coefficients.clone()].iter();
        Effects {
            log_risks,
            terms,
            lasting,
            coefficients: standard
                .zip(&self.covariate_sds)
                .map(|(it, sd)| it / sd)
                .collect(),
            sds: self.sds,
            jump_threshold: self.jump_threshold(position),
        }
    }

    fn jump_threshold(&self, position: &[f64]) -> f64 {
        let index = self.layout.jump_threshold;
        index.map_or(f64::INFINITY, |index| position[index])
    }

    /// Works out every log risk. Gives the log density, but for [`Self::add_priors`].
    fn unfold(&mut self, position: &[f64]) -> f64 {
        let threshold = self.jump_threshold(position);
        let layout = &self.layout;
        self.sds = PerTerm(
            layout
                .log_sds
                .0
                .map(|it| it.map_or(0.0, |index| position[index].exp())),
        );
        let sds = self.sds;
        let deviates = &position[layout.spatial_field.clone()];
        let mut log_density = self
            .space
            .unfold(deviates, sds[Term::Spatial], sds[Term::Regional]);
        log_density += self
            .time
            .unfold(&position[layout.time_steps.clone()], sds[Term::Time]);

        let (intercept, first_level_sd) = match layout.intercept {
            Some(index) => (self.offset + position[index], sds[Term::Regional]),
            None => (self.offset, INTERCEPT_SD),
        };
        let drift_variance = sds[Term::LastingChange].powi(2);
        let coefficients = &position[layout.coefficients.clone()];
        for (place, site) in self.sites.iter_mut().enumerate() {
            site.covariate_effect = 0.0;
            for (value, coefficient) in site.covariates.iter().zip(coefficients) {
                site.covariate_effect += value * coefficient;
            }
            site.log_risk = intercept
                + site.covariate_effect
                + self.space.effects[site.cell.region]
                + self.time.effects[site.cell.period];
            let inputs = &mut self.links[place].inputs;
            inputs.guess = site.guessed_log_risk - site.log_risk;
            inputs.deviate = position[layout.own_effects.start + place];
            inputs.step_variance = first_level_sd * first_level_sd;
            if let Some(step) = &mut site.step {
                step.jump_variance =
                    jump::variance(position[step.impulse], threshold, step.elapsed);
                inputs.step_variance = drift_variance * step.elapsed + step.jump_variance;
            }
        }

        let noise_variance = sds[Term::RegionByPeriod].powi(2);
        for history in &self.histories {
            log_density += history::unfold(&mut self.links[history.clone()], noise_variance);
        }
        for (site, link) in self.sites.iter_mut().zip(&mut self.links) {
            site.log_risk += link.effect;
            let mean = site.cell.expected * site.log_risk.exp();
            let shift = site.log_risk - site.guessed_log_risk;
            let (log_likelihood, slope) = site.cell.count.likelihood(mean, shift);
            log_density += log_likelihood;
            link.effect_slope = slope;
        }
        log_density
    }

    /// The gradient of what [`Self::unfold`] last gave.
    fn retrace(&mut self, position: &[f64], gradient: &mut [f64]) {
        let layout = &self.layout;
        let mut along_variances = PerTerm::<f64>::default();
        let noise_variance = self.sds[Term::RegionByPeriod].powi(2);
        for history in &self.histories {
            along_variances[Term::RegionByPeriod] +=
                history::retrace(&mut self.links[history.clone()], noise_variance);
        }

        self.space.slopes.fill(0.0);
        self.time.slopes.fill(0.0);
        let mut along_threshold = 0.0;
        for (place, site) in self.sites.iter().enumerate() {
            let link = &self.links[place];
            gradient[layout.own_effects.start + place] = link.slopes.deviate;
            let along_step = link.slopes.step_variance;
            if let Some(step) = &site.step {
                along_variances[Term::LastingChange] += along_step * step.elapsed;
                gradient[step.impulse] = along_step * jump::slope(step.jump_variance);
                along_threshold -= gradient[step.impulse];
            } else {
                along_variances[Term::Regional] += along_step;
            }
            // The shared terms raise the log risk, and lower the guess at what is left for the
            // region's own effect.
            let along_shared = link.effect_slope - link.slopes.guess;
            self.space.slopes[site.cell.region] += along_shared;
            self.time.slopes[site.cell.period] += along_shared;
            for (column, value) in site.covariates.iter().enumerate() {
                gradient[layout.coefficients.start + column] += along_shared * value;
            }
        }
        if let Some(index) = layout.intercept {
            gradient[index] = self.time.slopes.iter().sum();
        }
        if let Some(index) = layout.jump_threshold {
            gradient[index] = along_threshold;
        }

        let mut along_log_sds =
            PerTerm(Term::ALL.map(|term| 2.0 * self.sds[term].powi(2) * along_variances[term]));
        let through_space = self.space.retrace(
            &position[layout.spatial_field.clone()],
            self.sds[Term::Spatial],
            &mut gradient[layout.spatial_field.clone()],
        );
        along_log_sds[Term::Spatial] = through_space.spatial;
        along_log_sds[Term::Regional] += through_space.regional;
        along_log_sds[Term::Time] = self.time.retrace(&mut gradient[layout.time_steps.clone()]);
        for term in Term::ALL {
            if let Some(index) = layout.log_sds[term] {
                gradient[index] = along_log_sds[term];
            }
        }
    }

    /// The log priors of the parameters that are sampled as they stand. Their slopes are added to
    /// the gradient.
    fn add_priors(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let layout = &self.layout;
        let mut log_density = 0.0;
        let mut add_normal = |index: usize, mean: f64, sd: f64| {
            let deviate = (position[index] - mean) / sd;
            log_density -= deviate * deviate / 2.0;
            gradient[index] -= deviate / sd;
        };
        if let Some(index) = layout.intercept {
            add_normal(index, 0.0, INTERCEPT_SD);
        }
        if let Some(index) = layout.jump_threshold {
            add_normal(index, jump::THRESHOLD_MEAN, jump::THRESHOLD_SD);
        }
        for index in layout.coefficients.clone() {
            add_normal(index, 0.0, COVARIATE_SD);
        }
        for index in layout.impulses.clone() {
            add_normal(index, 0.0, 1.0);
        }
        for term in Term::ALL {
            if let (Some(index), Some(scale)) = (layout.log_sds[term], term.prior_scale()) {
                // A half-normal, with the Jacobian of the logarithm.
                let squared = (self.sds[term] / scale).powi(2);
                log_density += position[index] - squared / 2.0;
                gradient[index] += 1.0 - squared;
            }
        }
        log_density
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::baserate::Count;
    use crate::case::Name;

    /// With uneven gaps, and with the latest cells first. A larger table also has a hole.
    fn table(regions: usize, periods: usize, borders: &[(usize, usize)]) -> Counts {
        let cell = |n: usize| CountCell {
            region: n % regions,
            period: n / regions,
            count: match n {
                3 => Count::Unknown,
                4 => Count::Between(1.0, 4.0),
                _ => Count::Exact([0.0, 7.0, 120.0, 2.0, 31.0][n % 5]),
            },
            expected: [0.4, 9.0, 60.0][n % 3],
            population: None,
            covariates: vec![(n as f64).sin()],
        };
        Counts {
            regions: vec![Name::parse("r").unwrap(); regions],
            periods: vec![String::new(); periods],
            gaps: (1..periods).map(|gap| gap as f64).collect(),
            borders: borders.to_vec(),
            covariates: vec![String::new()],
            has_equal_exposure: false,
            cells: (0..regions * periods)
                .rev()
                .filter(|&n| n != 7)
                .map(cell)
                .collect(),
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_density_whichever_terms_are_in() {
        for counts in [
            table(6, 4, &[(0, 1), (1, 2), (3, 4)]),
            table(4, 1, &[(0, 1)]),
            table(3, 2, &[]),
            table(1, 5, &[]),
        ] {
            let mut density = Density::new(&counts);
            let mut turn = 0.0f64;
            let mut position = density.start(|| {
                turn += 2.4;
                turn.cos()
            });
            // Some steps must be near the threshold, or the jumps' slopes would all be nearly zero.
            for index in density.layout.impulses.clone() {
                position[index] += 1.8;
            }
            let mut gradient = vec![0.0; position.len()];
            density.evaluate(&position, &mut gradient);
            for (index, slope) in gradient.iter().enumerate() {
                let [below, above] = [-1e-6, 1e-6].map(|by| {
                    let mut moved = position.clone();
                    moved[index] += by;
                    density.evaluate(&moved, &mut vec![0.0; position.len()])
                });
                let difference = (above - below) / 2e-6;
                assert!(
                    (difference - slope).abs() < 1e-5 * slope.abs().max(1.0),
                    "{slope} is not {difference}, at {index} of {:?}",
                    density.layout
                );
            }
        }
    }
}
