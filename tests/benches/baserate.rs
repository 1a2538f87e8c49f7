//! `baserate` on simulated tables: how often its intervals hold the truth, and how long it takes to
//! converge.

use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_distr::{Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use serde_json::Value;

use crate::process::deciban;
use crate::{Bench, percentile};

/// Regions on a grid, with a smooth trend, effects of their own, and sizes that differ a
/// hundredfold.
fn table(regions: usize, periods: usize, usual_count: f64, rng: &mut Rng) -> String {
    let (side, mut sheet) = (
        regions.isqrt(),
        "Region,Period,Count,Expected,Cover,Neighbours\n".to_owned(),
    );
    for region in 0..regions {
        let (x, y) = (region % side, region / side);
        let [size, cover, own] =
            [1.1, 1.0, 0.25].map(|sd| sd * rng.sample::<f64, _>(StandardNormal));
        let neighbours: Vec<String> = (0..regions)
            .filter(|other| (other % side).abs_diff(x) + (other / side).abs_diff(y) == 1)
            .map(|other| other.to_string())
            .collect();
        for period in 0..periods {
            let log_risk = 0.6 * (x as f64 * 0.6).sin() * (y as f64 * 0.5).cos()
                + 0.3 * cover
                + own
                + 0.05 * period as f64 / (periods as f64 / 5.0).max(1.0)
                + 0.12 * rng.sample::<f64, _>(StandardNormal);
            let expected = usual_count * size.exp();
            let count: f64 = rng.sample(Poisson::new(expected * log_risk.exp()).unwrap());
            sheet += &format!(
                "{region},{},{count},{expected},{cover},{}\n",
                2020 + period,
                neighbours.join(";")
            );
        }
    }
    sheet
}

/// The command's JSON, and how many seconds it took.
fn fit(bench: &Bench, sheet: &str, flags: &str) -> (Value, f64) {
    std::fs::write(bench.path("counts.csv"), sheet).unwrap();
    let start = Instant::now();
    let output = deciban(bench, &format!("baserate counts.csv --json{flags}"))
        .output()
        .unwrap();
    let seconds = start.elapsed().as_secs_f64();
    (serde_json::from_slice(&output.stdout).unwrap(), seconds)
}

fn speed(bench: &Bench) {
    crate::heading(
        "Base rates, over five simulated tables of each size, or one of thousands of rows",
        "Table",
        [
            "Median s",
            "Slowest s",
            "Worst R-hat",
            "Least ESS",
            "Least tail ESS",
        ]
        .into_iter(),
    );
    let mut rng = Rng::seed_from_u64(bench.seed);
    for (regions, periods, usual_count, tables) in [
        (13, 5, 30.0, 5),
        (56, 1, 5.0, 5),
        (78, 3, 12.0, 5),
        (78, 3, 10_000.0, 5),
        (200, 5, 12.0, 5),
        (300, 1, 12.0, 5),
        (3000, 1, 12.0, 1),
        (200, 3, 12.0, 5),
        (200, 30, 12.0, 1),
    ] {
        let mut fits = Vec::new();
        let mut times = Vec::new();
        for _ in 0..tables {
            let sheet = table(regions, periods, usual_count, &mut rng);
            let (fit, seconds) = fit(bench, &sheet, " --covariate Cover");
            fits.push(fit);
            times.push(seconds);
        }
        let at = |key: &str, share| {
            let values: Vec<f64> = fits.iter().map(|fit| fit[key].as_f64().unwrap()).collect();
            percentile(&values, share)
        };
        println!(
            "| {regions} regions × {periods}, counts around {usual_count} | {:.2} | {:.2} | {:.3} | {:.0} | {:.0} |",
            percentile(&times, 0.5),
            percentile(&times, 1.0),
            at("rhat_max", 1.0),
            at("ess_min", 0.0),
            at("ess_tail_min", 0.0)
        );
    }
}

/// How a simulated region's true mean moves.
#[derive(Clone, Copy)]
enum Course {
    Stable,
    /// Rises or falls fourfold, once, within the table.
    Shifted,
    /// A random walk, with steps of 15%.
    Drifting,
}

const PERIODS: usize = 8;

impl Course {
    /// For the table's periods and the next.
    fn means(self, rng: &mut Rng) -> Vec<f64> {
        let mut mean = rng.random_range(10.0..100.0);
        let shift_at = rng.random_range(1..PERIODS);
        let mut means = Vec::new();
        for period in 0..=PERIODS {
            mean *= match self {
                Self::Shifted if period == shift_at && rng.random_bool(0.5) => 4.0,
                Self::Shifted if period == shift_at => 0.25,
                Self::Drifting => (0.15 * rng.sample::<f64, _>(StandardNormal)).exp(),
                Self::Stable | Self::Shifted => 1.0,
            };
            means.push(mean);
        }
        means
    }
}

/// A value for each rate or forecast of the regions that are scored.
#[derive(Default)]
struct Scores {
    rates_inside: Vec<f64>,
    counts_inside: Vec<f64>,
    errors: Vec<f64>,
    widths: Vec<f64>,
}

impl Scores {
    fn add(&mut self, fit: &Value, region: usize, means: &[f64], next_count: f64) {
        let ends = |interval: &Value| ["low", "high"].map(|end| interval[end].as_f64().unwrap());
        let inside = |[low, high]: [f64; 2], truth| f64::from((low..=high).contains(&truth));
        for (period, &mean) in means[..PERIODS].iter().enumerate() {
            let rate = &fit["cells"][region * PERIODS + period]["rate_per_100000"];
            self.rates_inside.push(inside(ends(rate), mean));
        }
        let forecast = &fit["forecasts"][region]["count"];
        let [low, high] = ends(forecast);
        let truth = means[PERIODS];
        self.counts_inside.push(inside([low, high], next_count));
        self.errors
            .push((forecast["mean"].as_f64().unwrap() / truth - 1.0).abs());
        self.widths.push((high - low) / (2.0 * 1.96 * truth.sqrt()));
    }
}

fn coverage(bench: &Bench) {
    use Course::{Drifting, Shifted, Stable};
    crate::heading(
        "Base rates' 95% intervals, over 240 simulated regions of each kind",
        "Regions",
        [
            "Rates inside",
            "Next counts inside",
            "Median error",
            "Median width",
        ]
        .into_iter(),
    );
    let mut rng = Rng::seed_from_u64(bench.seed);
    for (name, scored, others) in [
        ("12 stable", vec![Stable; 12], vec![]),
        (
            "8 stable, beside 4 shifted",
            vec![Stable; 8],
            vec![Shifted; 4],
        ),
        (
            "4 shifted, beside 8 stable",
            vec![Shifted; 4],
            vec![Stable; 8],
        ),
        ("12 drifting", vec![Drifting; 12], vec![]),
        ("1 stable, alone", vec![Stable], vec![]),
        ("1 shifted, alone", vec![Shifted], vec![]),
    ] {
        let mut scores = Scores::default();
        for _ in 0..240 / scored.len() {
            let mut sheet = "Region,Period,Count,Population\n".to_owned();
            let mut truths = Vec::new();
            for (region, course) in scored.iter().chain(&others).enumerate() {
                let means = course.means(&mut rng);
                let mut draw = |period: usize| rng.sample(Poisson::new(means[period]).unwrap());
                for period in 0..PERIODS {
                    sheet += &format!("{region},{period},{},100000\n", draw(period));
                }
                let next_count = draw(PERIODS);
                truths.push((means, next_count));
            }
            let (fit, _) = fit(bench, &sheet, "");
            for (region, (means, next_count)) in truths[..scored.len()].iter().enumerate() {
                scores.add(&fit, region, means, *next_count);
            }
        }
        let percent = |hits: &[f64]| 100.0 * hits.iter().sum::<f64>() / hits.len() as f64;
        println!(
            "| {name} | {:.0}% | {:.0}% | {:.0}% | {:.1} |",
            percent(&scores.rates_inside),
            percent(&scores.counts_inside),
            100.0 * percentile(&scores.errors, 0.5),
            percentile(&scores.widths, 0.5)
        );
    }
}

pub fn run(bench: &Bench) {
    coverage(bench);
    speed(bench);
}
