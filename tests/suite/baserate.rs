//! Priors from data.

use std::collections::HashMap;

use deciban::internals::text::thousands;
use rand::{RngExt, SeedableRng};
use rand_distr::{Poisson, StandardNormal};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::common::*;
use crate::reference::column;
use crate::workbench::open;

#[test]
fn a_derived_prior_is_the_mean_and_the_trail_says_where_it_came_from() {
    let folder = Folder::with_items();
    assert_says(
        &folder.ok("prior '3 times in 40 years'"),
        &[
            "9.4% (95% interval 2.7–19.7%)",
            "at a steady rate",
            "the next year",
        ],
    );
    let adopted = folder
        .json("prior 'never in 40 years' --horizon '10 years' --case n.case --hypothesis Attack");
    assert_same(
        &json!([adopted["prior"]["mean"], adopted["posterior"][0]]),
        &json!([0.2, 0.6]),
    );
    folder.ok("export n.case -o n.json");
    folder.ok("report n.json --full -o b.md");
    for text in [folder.ok("log n.case --last 1"), folder.read("b.md")] {
        assert_says(
            &text,
            &[
                "20% (95% interval 0.63–60.2%)",
                "never in 40 years",
                "the next 10 years",
            ],
        );
    }
    folder.ok("report n.case --full -o b.md");
    assert_says(&folder.read("b.md"), &["The priors: Attack 20%,"]);
    folder.ok("set n.case --prior Attack=30%");
    folder.ok("report n.case --full -o b.md");
    assert!(!folder.read("b.md").contains("The prior of Attack is"));
}

#[test]
fn one_derived_prior_does_not_disturb_another() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A=20 -H B=20 -H C=60");
    folder.ok("prior 'once in 8' --case n.case --hypothesis A");
    folder.ok("prior '10-30 of 50' --case n.case --hypothesis B");
    assert_same(
        &folder.json("show n.case")["prior"],
        &json!([0.2, 0.4, 0.4]),
    );
}

const SIDE: usize = 5;

/// A square map over `periods` and one more, which is held back. Gives the sheet, the true risks
/// and the held-back counts.
fn simulate(seed: u64, periods: usize, size: f64) -> (String, Vec<f64>, Vec<f64>) {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut normals = |count: usize, sd: f64| -> Vec<f64> {
        (0..count)
            .map(|_| sd * rng.sample::<f64, _>(StandardNormal))
            .collect()
    };
    let cover = normals(SIDE * SIDE, 1.0);
    let own = normals(SIDE * SIDE, 0.2);
    let steps = normals(periods + 1, 0.1);
    let noise = normals(SIDE * SIDE * (periods + 1), 0.15);
    let mut sheet = "Region,Period,Count,Expected,Cover,Neighbours\n".to_owned();
    let mut risks = Vec::new();
    let mut next = Vec::new();
    for (region, period) in
        (0..SIDE * SIDE).flat_map(|region| (0..=periods).map(move |period| (region, period)))
    {
        let x = region % SIDE;
        let y = region / SIDE;
        let smooth = 0.3 * (x as f64 * 0.8 + y as f64 * 0.4).sin();
        let risk = (0.4 * cover[region]
            + smooth
            + own[region]
            + steps[..=period].iter().sum::<f64>()
            + noise[region * (periods + 1) + period])
            .exp();
        let expected = size * [0.2, 1.0, 5.0][region % 3];
        let count: f64 = rng.sample(Poisson::new(risk * expected).unwrap());
        let neighbours = (0..SIDE * SIDE)
            .filter(|other| (other % SIDE).abs_diff(x) + (other / SIDE).abs_diff(y) == 1)
            .map(|other| format!("R{other}"));
        if period < periods {
            sheet += &format!(
                "R{region},{},{count},{expected},{},{}\n",
                2020 + period,
                cover[region],
                neighbours.collect::<Vec<_>>().join(";")
            );
            risks.push(risk);
        } else {
            next.push(count);
        }
    }
    (sheet, risks, next)
}

fn holds(interval: &Value, truth: f64) -> bool {
    interval["low"].as_f64().unwrap() <= truth && truth <= interval["high"].as_f64().unwrap()
}

fn share(hits: &[bool]) -> f64 {
    hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64
}

#[test]
fn simulated_risks_are_recovered_with_honest_intervals() {
    let folder = Folder::new();
    let (mut covered, mut foreseen, mut errors) = (Vec::new(), Vec::new(), [0.0; 2]);
    for (seed, periods, size) in [(1, 3, 4.0), (2, 3, 10.0), (3, 3, 20_000.0), (4, 1, 10.0)] {
        let (sheet, risks, next) = simulate(seed, periods, size);
        folder.write("s.csv", sheet);
        let fit = folder.json("baserate s.csv --covariate cover");
        assert!(
            fit["rhat_max"].as_f64().unwrap() <= 1.01 && fit["ess_min"].as_f64().unwrap() >= 400.0
        );
        assert_within(0.2, &numbers(&fit["covariates"][0]["mean"]), &[0.4]);
        assert_within(
            1e-5,
            &[numbers(&column(&fit["shares"], "mean")).iter().sum()],
            &[1.0],
        );
        for (cell, risk) in fit["cells"].as_array().unwrap().iter().zip(risks) {
            covered.push(holds(&cell["risk"], risk));
            let [count, expected, fitted] =
                ["count", "expected", "fitted"].map(|key| cell[key].as_f64().unwrap());
            errors = [
                errors[0] + (fitted / expected - risk).powi(2),
                errors[1] + (count / expected - risk).powi(2),
            ];
        }
        foreseen.extend(
            fit["forecasts"]
                .as_array()
                .unwrap()
                .iter()
                .zip(next)
                .filter(|_| periods > 1)
                .map(|(forecast, count)| holds(&forecast["count"], count)),
        );
    }
    // The bounds are about three standard errors from 95%. With so few periods, forecasts are
    // rightly on the wide side.
    assert!(
        (0.91..0.99).contains(&share(&covered)),
        "{}",
        share(&covered)
    );
    assert!(share(&foreseen) > 0.87, "{}", share(&foreseen));
    assert!(errors[0] < errors[1] / 2.0, "{errors:?}");
}

const SHIFTED: [u32; 8] = [18, 22, 19, 21, 100, 104, 98, 102];
/// These vary only as much as counting makes them.
const STEADY: [[u32; 8]; 4] = [
    [21, 17, 24, 19, 15, 22, 26, 16],
    [52, 43, 57, 49, 61, 44, 47, 50],
    [33, 38, 29, 41, 35, 31, 40, 36],
    [96, 108, 91, 103, 112, 99, 88, 104],
];

/// A region for each list of counts, called R0, R1 and so on. Each has 200,000 people, and starts
/// in 2018.
fn yearly<const YEARS: usize>(regions: &[[u32; YEARS]]) -> String {
    let mut sheet = "Region,Period,Count,Population\n".to_owned();
    for (region, counts) in regions.iter().enumerate() {
        for (year, count) in (2018..).zip(counts) {
            sheet += &format!("R{region},{year},{count},200000\n");
        }
    }
    sheet
}

fn fitted(sheet: &str, flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("s.csv", sheet);
    folder.json(&format!("baserate s.csv {flags}"))
}

fn mean_and_ends(interval: &Value) -> [f64; 3] {
    ["mean", "low", "high"].map(|key| interval[key].as_f64().unwrap())
}

fn forecast(fit: &Value, region: usize) -> [f64; 3] {
    mean_and_ends(&fit["forecasts"][region]["count"])
}

#[test]
fn a_lone_region_is_forecast_at_its_new_level() {
    let [mean, low, high] = forecast(&fitted(&yearly(&[SHIFTED]), ""), 0);
    assert_within(8.0, &[mean], &[101.0]);
    assert!(low > 40.0 && high < 220.0, "{low} to {high}");
}

#[test]
fn a_region_that_changed_is_followed_and_its_steady_neighbours_stay_narrow() {
    let sheet = yearly(&[&[SHIFTED], &STEADY[..]].concat());
    let fit = fitted(&sheet, "--region R0 --more-than 60");
    let [mean, low, high] = forecast(&fit, 0);
    assert_within(5.0, &[mean], &[101.0]);
    assert!(low > 60.0 && high < 150.0, "{low} to {high}");
    assert!(fit["prior"]["mean"].as_f64().unwrap() > 0.97);

    for (region, counts) in (1..).zip(STEADY) {
        let usual = f64::from(counts.iter().sum::<u32>()) / 8.0;
        let [mean, low, high] = forecast(&fit, region);
        assert_within(0.06 * usual, &[mean], &[usual]);
        // Even a rate that was known exactly would leave this much.
        let poisson_width = 2.0 * 1.96 * usual.sqrt();
        assert!(high - low < 1.7 * poisson_width, "{low} to {high}");
    }
}

#[test]
fn a_spike_that_has_passed_is_not_followed() {
    let spiked = [20, 21, 19, 100, 20, 22, 18, 21];
    let [mean, ..] = forecast(&fitted(&yearly(&[spiked, STEADY[1], STEADY[2]]), ""), 0);
    assert_within(3.0, &[mean], &[20.0]);
}

#[test]
fn a_region_that_has_not_reported_lately_has_a_wider_forecast() {
    let drifting = [
        [400, 480, 430, 520, 600, 540],
        [300, 260, 310, 250, 210, 240],
    ];
    let sheet = yearly(&drifting) + "Lapsed,2018,400,200000\nNew,2023,400,200000\n";
    let fit = fitted(&sheet, "");
    let [lapsed, new] = [2, 3].map(|region| {
        let [_, low, high] = forecast(&fit, region);
        high / low
    });
    assert!(lapsed > 1.3 * new, "{lapsed} and {new}");
    // Neither has both a last period and an earlier one.
    assert_eq!(
        column(&fit["holdout"]["regions"], "region"),
        json!(["R0", "R1"])
    );
}

#[test]
fn the_last_period_is_forecast_without_being_seen() {
    let folder = Folder::new();
    folder.write("s.csv", yearly(&[[20, 22, 19, 100], [50, 47, 53, 49]]));
    let fit = folder.json("baserate s.csv");
    let holdout = &fit["holdout"];
    assert_eq!(holdout["period"], "2021");
    assert_eq!(holdout["inside"], 1);
    assert_eq!(column(&holdout["regions"], "count"), json!([100, 49]));
    assert_eq!(column(&holdout["regions"], "inside"), json!([false, true]));
    assert_same(
        &holdout["carried_forward_error"],
        &json!((81.0 + 4.0) / 2.0),
    );

    let a_year_ago = fitted(&yearly(&[[20, 22, 19], [50, 47, 53]]), "");
    for region in 0..2 {
        let [held_out, ..] = mean_and_ends(&holdout["regions"][region]["forecast"]);
        let [then, ..] = forecast(&a_year_ago, region);
        assert_within(0.06 * then, &[held_out], &[then]);
    }
}

#[test]
fn the_check_allows_for_a_new_population_and_a_covariate_that_is_new() {
    let sheet = "Region,Period,Count,Population,Curfew\n\
        A,2020,100,1000,0\nA,2021,102,1000,0\nA,2022,98,1000,0\nA,2023,300,3000,1\n";
    let fit = fitted(sheet, "--covariate Curfew");
    let [mean, ..] = mean_and_ends(&fit["holdout"]["regions"][0]["forecast"]);
    assert_within(30.0, &[mean], &[300.0]);
}

#[test]
fn raw_rates_the_check_and_the_tail_size_reach_every_output() {
    let folder = Folder::with_case();
    folder.write("s.csv", yearly(&[[20, 22, 19, 100]]));
    let fit = folder.json("baserate s.csv -o t.csv");
    let last = &fit["cells"][3];
    assert_same(&last["raw_rate_per_100000"], &json!(50.0));
    assert_same(&last["raw_risk"], &json!(100.0 / 40.25));
    let tail_ess = fit["ess_tail_min"].as_f64().unwrap();
    assert!(tail_ess >= 400.0);

    let mut driver = open(&folder);
    driver.resize(80, 60);
    let path = folder.path("s.csv");
    let page = driver.press(&format!("p<Ctrl-B>{}<Enter><Enter>", path.display()));
    let tail = format!("{} (tail)", thousands(tail_ess as u64));
    for text in [page, folder.ok("baserate s.csv")] {
        assert_says(
            &text,
            &[
                "Raw rate  Fitted rate",
                "50.0",
                "would have forecast 2021",
                "0 of 1 count fell inside",
                "outside",
                &tail,
            ],
        );
    }

    let sheet = folder.read("t.csv");
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let number = |row: usize, heading: &str| rows[row][heading].parse::<f64>().unwrap();
    assert_near(number(3, "Raw rate per 100,000"), 50.0);
    assert_eq!(rows[3]["Inside hold-out interval"], "no");
    assert_within(
        0.01,
        &[
            number(3, "Fitted rate per 100,000"),
            number(3, "Hold-out forecast"),
        ],
        &numbers(&json!([
            last["rate_per_100000"]["mean"],
            fit["holdout"]["regions"][0]["forecast"]["mean"]
        ])),
    );
    assert_within(1.0, &[number(0, "Least tail ESS")], &[tail_ess]);
}

/// A third of the regions rise or fall fourfold at some time. The rest never change.
#[test]
fn intervals_cover_both_shifting_and_stable_regions() {
    const YEARS: usize = 5;
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let shifts = |region: usize| region.is_multiple_of(3);
    let mut true_means = Vec::new();
    for region in 0..24 {
        let mut means = [rng.random_range(20.0..80.0); YEARS];
        if shifts(region) {
            let factor = if rng.random_bool(0.5) { 4.0 } else { 0.25 };
            for mean in &mut means[rng.random_range(1..YEARS)..] {
                *mean *= factor;
            }
        }
        true_means.push(means);
    }
    let mut draw = |mean: f64| rng.sample::<f64, _>(Poisson::new(mean).unwrap());
    let counts: Vec<[u32; YEARS]> = true_means
        .iter()
        .map(|means| means.map(|mean| draw(mean) as u32))
        .collect();
    let fit = fitted(&yearly(&counts), "");

    for wanted in [true, false] {
        let mut rates = Vec::new();
        let mut next_counts = Vec::new();
        for region in (0..counts.len()).filter(|&region| shifts(region) == wanted) {
            let means = true_means[region];
            for (year, mean) in means.into_iter().enumerate() {
                rates.push(holds(
                    &fit["cells"][region * YEARS + year]["rate_per_100000"],
                    mean / 2.0,
                ));
            }
            for _ in 0..100 {
                next_counts.push(holds(
                    &fit["forecasts"][region]["count"],
                    draw(means[YEARS - 1]),
                ));
            }
        }
        assert!(share(&rates) >= 0.87, "{}", share(&rates));
        assert!(share(&next_counts) >= 0.93, "{}", share(&next_counts));
    }
}

#[test]
fn one_count_gives_the_gamma_posterior_and_its_forecast() {
    let folder = Folder::new();
    folder.write("s.csv", "Region,Count,Population\nA,20,50000\n");
    let fit = folder.json("baserate s.csv --region a --more-than 24");
    assert_eq!(
        fit["left_out"],
        json!([
            "spatial",
            "regional",
            "time",
            "lasting change",
            "region by period"
        ])
    );
    assert_eq!(fit["holdout"], Value::Null);
    // The intercept's prior is nearly flat, so the mean count is Gamma(20, 1), and the next count
    // negative binomial.
    let rate = &fit["cells"][0]["rate_per_100000"];
    assert_within(
        2.0,
        &numbers(&json!([rate["mean"], rate["low"], rate["high"]])),
        &[40.0, 24.43, 59.34],
    );
    let masses = (0..24).scan(0.5f64.powi(20), |mass, n| {
        *mass *= f64::from(20 + n) / f64::from(n + 1) / 2.0;
        Some(*mass)
    });
    assert_within(
        0.02,
        &numbers(&fit["prior"]["mean"]),
        &[1.0 - 0.5f64.powi(20) - masses.sum::<f64>()],
    );
}

const AWKWARD: &str = "Region,Count,Population,Neighbours\nA,0,900,B\nB,12,2000,\nC,3,1500,D\nD,0,400,C\nIsle,1,300,\n";

#[test]
fn islands_parts_one_sided_lists_and_zeros_work_however_the_sheet_is_saved() {
    let folder = Folder::new();
    folder.write("s.csv", AWKWARD);
    let notes = [
        "no neighbours: Isle",
        "2 unconnected parts",
        "both ways: A–B",
        "time (one period)",
        "wrote t.csv",
    ];
    assert_says(&folder.ok("baserate s.csv -o t.csv"), &notes);
    assert_eq!(folder.read("t.csv").lines().count(), 11);
    let fit = folder.json("baserate s.csv");
    assert!(
        numbers(&column(&fit["cells"], "fitted"))
            .iter()
            .all(|&fitted| fitted > 0.1)
    );
    assert_within(
        0.5,
        &[numbers(&column(&fit["cells"], "fitted")).iter().sum()],
        &[16.0],
    );

    let european = AWKWARD
        .replace(',', ";")
        .replace("2000", "2.000")
        .replace("Neighbours", "NEIGHBORS")
        .replace(";B\n", ";b\n");
    folder.write("e.csv", format!("Crimes\n\n{european}Total;16;5.100;\n"));
    assert_eq!(folder.json("baserate e.csv"), fit);
}

#[test]
fn bad_rows_are_refused_by_name() {
    let folder = Folder::new();
    for (from, to, says) in [
        ("1500,D", "1500,E", &["cell D4", "\"E\""][..]),
        ("B,12", "B,-12", &["cell B3", "-12 is negative"]),
        ("B,12", "B,", &["cell B3", "blank"]),
        (
            "B,12,2000",
            "B,1.5,0",
            &["not a whole number", "cell C3", "above 0"],
        ),
        ("D,0", "a,0", &["rows 2 and 5 both give A"]),
        (
            "Population",
            "People",
            &["Population or Expected", "\"People\""],
        ),
    ] {
        folder.write("s.csv", AWKWARD.replace(from, to));
        assert_says(&folder.refused("baserate s.csv"), says);
    }
}

#[test]
fn an_unconverged_fit_is_a_failure_and_gives_no_result() {
    let folder = Folder::with_case();
    folder.write("s.csv", folder.run("baserate --example").stdout);
    let output = folder.run(
        "baserate s.csv --max-draws 20 --json -o t.csv --region Alder --more-than 9 --case n.case \
         --hypothesis Attack",
    );
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["did not converge"],
    );
    assert!(
        output.status.code() == Some(1)
            && output.stdout.is_empty()
            && !folder.path("t.csv").exists()
    );
    assert_near(folder.first("n.case"), 0.1);
}

#[test]
fn the_workbench_derives_a_prior_from_its_field() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    assert_says(
        &driver.press("p<Ctrl-B>3 times in 40 years<Enter>"),
        &["9.4% (95% interval 2.7–19.7%)"],
    );
    assert_says(
        &driver.press("2 years<Enter>"),
        &["from data, 95% interval"],
    );
    driver.press("<Enter><Enter><Enter>");
    assert_within(
        1e-12,
        &[folder.first("n.case")],
        &[1.0 - (40.0f64 / 42.0).powi(4)],
    );

    folder.write("s.csv", AWKWARD);
    assert_says(
        &driver.press(&format!(
            "p<Ctrl-B>{}<Enter><Enter>",
            folder.path("s.csv").display()
        )),
        &["16 events", "Risk"],
    );
    driver.press("<Enter>c<Enter>2<Enter><Enter><Enter><Enter>");
    assert_same(
        &folder.json("show n.case")["prior"][0],
        &folder.json("baserate s.csv --region C --more-than 2")["prior"]["mean"],
    );
    let hash: String = Sha256::digest(AWKWARD)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    assert_says(
        &folder.ok("log n.case --last 1"),
        &["more than 2 events in C", &hash, "seed 1"],
    );
}

#[test]
fn a_prior_derived_in_a_what_if_keeps_its_origin_when_applied() {
    let folder = Folder::with_case();
    open(&folder).press("Wp<Ctrl-B>never in 40<Enter><Enter><Enter><Enter><Enter>A<Enter>");
    assert_near(folder.first("n.case"), 1.0 / 42.0);
    assert_says(&folder.ok("log n.case --last 1"), &["never in 40"]);
}
