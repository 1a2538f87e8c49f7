//! Changing questions long enough for every short cut: checkpoints, dropped spells and work in the
//! background. The right answers come from docs/model.md, followed to the letter.

use deciban::internals::analysis::curve::{Axis, Curve};
use deciban::internals::analysis::sources::Influence;
use jiff::ToSpan;
use jiff::civil::Date;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::common::driver::events;
use crate::common::generated::model_of;
use crate::common::*;

const PRIOR: [f64; 3] = [0.2, 0.3, 0.5];
const TRUSTS: [f64; 7] = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0];

#[derive(Clone, Copy)]
struct Report {
    days_ago: i32,
    source: usize,
    row: [f64; 3],
    half_life: Option<f64>,
}

/// Reports on the last `days` days, in order of date.
fn reports(count: usize, days: i32) -> Vec<Report> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let report = |_| Report {
        days_ago: rng.random_range(2..days),
        source: rng.random_range(0..TRUSTS.len()),
        row: std::array::from_fn(|_| f64::from(rng.random_range(30..70)) / 100.0),
        half_life: None,
    };
    let mut reports: Vec<Report> = (0..count).map(report).collect();
    reports.sort_by_key(|report| -report.days_ago);
    reports
}

fn document(reports: &[Report], half_life: f64) -> Value {
    let item = |report: &Report| {
        let [a, b, c] = report.row;
        let mut item = json!({
            "text": "A report",
            "date": TODAY - report.days_ago.days(),
            "source": format!("Source {}", report.source),
            "likelihoods": {"A": a, "B": b, "C": c},
        });
        if let Some(days) = report.half_life {
            item["half_life_days"] = json!(days);
        }
        item
    };
    let source = |(number, trust)| json!({"name": format!("Source {number}"), "trust": trust});
    let hypothesis = |(name, prior)| json!({"name": name, "prior": prior});
    json!({
        "question": "Which is so now?",
        "as_of": TODAY,
        "half_life_days": half_life,
        "hypotheses": Value::from_iter(["A", "B", "C"].into_iter().zip(PRIOR).map(hypothesis)),
        "sources": Value::from_iter(TRUSTS.into_iter().enumerate().map(source)),
        "evidence": Value::from_iter(reports.iter().map(item)),
    })
}

/// The supposition that the situation last changed just before some date.
struct Spell {
    /// For each hypothesis, the chance of it and of the reports so far.
    weights: [f64; 3],
    /// The product of each source's rows since then.
    said: [[f64; 3]; TRUSTS.len()],
}

/// The posterior on a date, with a spell for every date and none ever dropped.
fn by_the_book(reports: &[Report], half_life: f64, date: Date) -> Vec<f64> {
    let kept_for = |days: i32| (-f64::from(days) / half_life).exp2();
    let fresh = |chance: f64| Spell {
        weights: PRIOR.map(|prior| prior * chance),
        said: [[1.0; 3]; TRUSTS.len()],
    };
    let pass = |spells: &mut Vec<Spell>, days: i32| {
        let total: f64 = spells.iter().flat_map(|spell| spell.weights).sum();
        let factor = kept_for(days) / total;
        for spell in spells.iter_mut() {
            spell.weights = spell.weights.map(|weight| weight * factor);
        }
        spells.push(fresh(1.0 - kept_for(days)));
    };
    let end = (TODAY - date).get_days();
    let mut today = reports.first().map_or(end, |report| report.days_ago);
    let mut spells = vec![fresh(1.0)];
    let mut stories = [([1.0; 3], today); TRUSTS.len()];
    for report in reports {
        if report.days_ago < today {
            pass(&mut spells, today - report.days_ago);
            today = report.days_ago;
        }
        let age = f64::from(today - end);
        let power = report.half_life.map_or(1.0, |days| (-age / days).exp2());
        let row = report.row.map(|value| value.powf(power));
        let (story, last_spoke) = stories[report.source];
        let kept = kept_for(last_spoke - today);
        let told: [f64; 3] = std::array::from_fn(|k| (kept * story[k] + 1.0 - kept) * row[k]);
        let fit = told.into_iter().fold(0.0, f64::max);
        stories[report.source] = (told.map(|value| value / fit), today);

        let trust = TRUSTS[report.source];
        for spell in &mut spells {
            for (k, said) in spell.said[report.source].iter_mut().enumerate() {
                spell.weights[k] /= trust * *said + (1.0 - trust);
                *said *= row[k] / fit;
                spell.weights[k] *= trust * *said + (1.0 - trust);
            }
        }
    }
    pass(&mut spells, today - end);
    let chance = |k: usize| spells.iter().map(|spell| spell.weights[k]).sum();
    (0..3).map(chance).collect()
}

fn assert_charts_are_right(reports: &[Report], half_life: f64) {
    let model = model_of(&document(reports, half_life));
    for axis in [Axis::by_item(&model, 12), Axis::by_date(&model, 12)] {
        let curve = Curve::along(&model, &axis);
        for (stop, belief) in axis.stops.iter().zip(&curve.0) {
            let expected = by_the_book(&reports[..stop.count(&model)], half_life, stop.date);
            assert_within(1e-11, &belief.probabilities(), &expected);
        }
    }
}

#[test]
fn both_charts_are_right_whether_the_situation_lasts_hours_or_months() {
    for half_life in [0.3, 90.0] {
        assert_charts_are_right(&reports(700, 120), half_life);
    }
}

#[test]
fn both_charts_are_right_when_later_items_have_half_lives_of_their_own() {
    let mut reports = reports(700, 120);
    for report in reports[300..].iter_mut().step_by(3) {
        report.half_life = Some(20.0);
    }
    assert_charts_are_right(&reports, 30.0);
}

#[test]
fn the_estimate_without_each_source_is_right() {
    let reports = reports(700, 120);
    for half_life in [0.3, 90.0] {
        let model = model_of(&document(&reports, half_life));
        for (source, influence) in Influence::all(&model).into_iter().enumerate() {
            let mut others = reports.clone();
            others.retain(|report| report.source != source);
            assert_within(
                1e-11,
                &influence.without.unwrap().probabilities(),
                &by_the_book(&others, half_life, TODAY),
            );
        }
    }
}

/// A report a day from one of twenty doubted sources, on six hypotheses.
fn many_sources() -> Value {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let names = ["A", "B", "C", "D", "E", "F"];
    let item = |number: i32| {
        let likelihoods = names.map(|name| (name, format!("{}%", rng.random_range(40..60))));
        json!({
            "text": format!("Sighting{number}"),
            "date": TODAY - number.days(),
            "source": format!("Source {}", number % 20),
            "likelihoods": Value::from_iter(likelihoods),
        })
    };
    let source = |number| json!({"name": format!("Source {number}"), "trust": 0.8});
    json!({
        "question": "Which is so now?",
        "as_of": TODAY,
        "half_life_days": 90,
        "hypotheses": names.map(|name| json!({"name": name})),
        "sources": Value::from_iter((0..20).map(source)),
        "evidence": Value::from_iter((0..240).map(item)),
    })
}

#[test]
fn the_sources_view_opens_at_once_and_never_shows_the_moves_of_the_case_before() {
    let folder = Folder::new();
    folder.write("d.json", many_sources().to_string());
    let mut driver = Driver::file(&folder.path("d.json"));
    let mut first_and_last_frames = |keys: &str| {
        for event in events(keys) {
            driver.app.handle(event);
        }
        driver.resize(200, 48).draw();
        [driver.last_drawn(), driver.screen()]
    };
    let gaps = |screen: &str| screen.matches(" … ").count();

    let [at_once, when_ready] = first_and_last_frames("5");
    assert!(gaps(&at_once) > 10, "{at_once}");
    assert_says(&at_once, &["would be …"]);
    assert_eq!(gaps(&when_ready), 0, "{when_ready}");
    let model = model_of(&many_sources());
    let without = Influence::of(&model, model.sources().remove(0))
        .without
        .unwrap();
    let without = without.chance(deciban::internals::analysis::subject(&model));
    assert_says(&when_ready, &[&format!("would be {without}.")]);

    let [after_a_nudge, _] = first_and_last_frames("1G+5");
    assert_says(&after_a_nudge, &["would be …"]);
}
