//! The spatial term: an intrinsic autoregression, centred in each connected part of the map.
//!
//! The spatial and regional terms explain the same differences between regions. If the sampler
//! moved the field itself, neither standard deviation could change until every region had followed,
//! and a large map would mix slowly. So each region's value is placed where the guesses at it and
//! at its neighbours put it under those two, plus a standard deviate times the spread that is left.

use super::guess::Guess;
use crate::analysis::baserate::Counts;

/// How many times the regions take their neighbours into account. Any number gives the same
/// posterior.
const SWEEPS: usize = 3;

/// Slopes along the logarithms of the two standard deviations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slopes {
    pub spatial: f64,
    pub regional: f64,
}

/// Where a region's value is put, before its deviate.
#[derive(Clone, Copy, Debug, Default)]
struct Centre {
    value: f64,
    slopes: Slopes,
}

#[derive(Clone, Copy, Debug, Default)]
struct Placing {
    /// The weight of the region's own guess, as against its neighbours' values.
    own_share: f64,
    /// The regional term's share of that guess's variance.
    regional_share: f64,
    spread: f64,
}

#[derive(Clone, Debug)]
pub struct Space<'a> {
    borders: &'a [(usize, usize)],
    components: Vec<Vec<usize>>,
    /// These, and all that follow, are for each region.
    neighbours: Vec<Vec<usize>>,
    guesses: Vec<Guess>,
    placings: Vec<Placing>,
    centres: Vec<Centre>,
    /// The effects before they are centred.
    field: Vec<f64>,
    pub effects: Vec<f64>,
    /// The slope of the rest of the density along each effect.
    pub slopes: Vec<f64>,
}

impl<'a> Space<'a> {
    pub fn new(counts: &'a Counts) -> Self {
        let regions = counts.regions.len();
        let components = counts.components();
        let mut guesses = Guess::of_levels(counts);
        let values: Vec<f64> = guesses.iter().map(|guess| guess.value).collect();
        for component in &components {
            let centre = centre(component, &values);
            for &region in component {
                guesses[region].value -= centre;
            }
        }
        Self {
            borders: &counts.borders,
            components,
            neighbours: counts.neighbours(),
            guesses,
            placings: vec![Placing::default(); regions],
            centres: vec![Centre::default(); regions],
            field: vec![0.0; regions],
            effects: vec![0.0; regions],
            slopes: vec![0.0; regions],
        }
    }

    /// Works out the effects, and gives their log prior with the Jacobian.
    pub fn unfold(&mut self, deviates: &[f64], sd: f64, regional_sd: f64) -> f64 {
        if deviates.is_empty() {
            return 0.0;
        }
        self.weigh_guesses(sd * sd, regional_sd * regional_sd);
        self.centres.fill(Centre::default());
        for _ in 0..SWEEPS {
            self.sweep();
        }
        let mut log_jacobian = 0.0;
        for (region, deviate) in deviates.iter().enumerate() {
            let spread = self.placings[region].spread;
            self.field[region] = self.centres[region].value + spread * deviate;
            log_jacobian += (spread / sd).ln();
        }
        for component in &self.components {
            let centre = centre(component, &self.field);
            for &region in component {
                self.effects[region] = self.field[region] - centre;
            }
        }
        log_jacobian - self.squares() / (2.0 * sd * sd)
    }

    fn weigh_guesses(&mut self, variance: f64, regional_variance: f64) {
        for (region, guess) in self.guesses.iter().enumerate() {
            let own = guess.precision / (1.0 + guess.precision * regional_variance);
            // An island is held to zero as if that were its one neighbour.
            let neighbours = self.neighbours[region].len().max(1) as f64;
            let left = variance / (neighbours + own * variance);
            self.placings[region] = Placing {
                own_share: own * left,
                regional_share: own * regional_variance,
                spread: left.sqrt(),
            };
        }
    }

    /// Puts each region in turn between its own guess and the mean of its neighbours.
    fn sweep(&mut self) {
        for (region, neighbours) in self.neighbours.iter().enumerate() {
            let mut sum = Centre::default();
            for &neighbour in neighbours {
                let centre = self.centres[neighbour];
                sum.value += centre.value;
                sum.slopes.spatial += centre.slopes.spatial;
                sum.slopes.regional += centre.slopes.regional;
            }
            let placing = self.placings[region];
            let each = 1.0 / neighbours.len().max(1) as f64;
            let pull = placing.own_share * (self.guesses[region].value - sum.value * each);
            let their_share = 1.0 - placing.own_share;
            let regional_pull = pull * placing.regional_share;
            self.centres[region] = Centre {
                value: sum.value * each + pull,
                slopes: Slopes {
                    spatial: their_share * (sum.slopes.spatial * each + 2.0 * pull),
                    regional: their_share * (sum.slopes.regional * each - 2.0 * regional_pull),
                },
            };
        }
    }

    /// The sum of squares in the field's prior.
    fn squares(&self) -> f64 {
        let mut squares = 0.0;
        // A component's own level reaches no count, so it is held by a normal of the field's scale.
        for component in &self.components {
            squares += component.len() as f64 * mean(component, &self.field).powi(2);
        }
        for &(a, b) in self.borders {
            squares += (self.field[a] - self.field[b]).powi(2);
        }
        squares
    }

    /// Writes the gradient along the deviates, and gives the density's other slopes through this
    /// term.
    pub fn retrace(&self, deviates: &[f64], sd: f64, gradient: &mut [f64]) -> Slopes {
        if deviates.is_empty() {
            return Slopes::default();
        }
        let precision = 1.0 / (sd * sd);
        self.retrace_to_field(precision, gradient);
        let mut slopes = Slopes {
            spatial: self.squares() * precision - deviates.len() as f64,
            regional: 0.0,
        };
        for (region, deviate) in deviates.iter().enumerate() {
            let placing = self.placings[region];
            let centre = self.centres[region];
            let along_field = gradient[region];
            gradient[region] *= placing.spread;
            let along_log_spread = gradient[region] * deviate + 1.0;
            slopes.spatial += along_field * centre.slopes.spatial;
            slopes.spatial += along_log_spread * (1.0 - placing.own_share);
            slopes.regional += along_field * centre.slopes.regional;
            slopes.regional += along_log_spread * placing.own_share * placing.regional_share;
        }
        slopes
    }

    fn retrace_to_field(&self, precision: f64, along_field: &mut [f64]) {
        for component in &self.components {
            let level = mean(component, &self.field);
            let centre_slope = centre(component, &self.slopes);
            for &region in component {
                along_field[region] = self.slopes[region] - centre_slope - level * precision;
            }
        }
        for &(a, b) in self.borders {
            let pull = (self.field[a] - self.field[b]) * precision;
            along_field[a] -= pull;
            along_field[b] += pull;
        }
    }
}

fn mean(component: &[usize], values: &[f64]) -> f64 {
    component.iter().map(|&region| values[region]).sum::<f64>() / component.len() as f64
}

/// What is taken off a component's values. An island has no others to be centred among, and keeps
/// its own.
fn centre(component: &[usize], values: &[f64]) -> f64 {
    if component.len() == 1 {
        0.0
    } else {
        mean(component, values)
    }
}
