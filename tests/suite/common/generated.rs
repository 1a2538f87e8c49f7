//! Generated case documents, for the laws that must hold in any case.

use deciban::internals::case::{Case, Change, ItemId};
use deciban::internals::inference::Model;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::TODAY;

pub const NAMES: [&str; 3] = ["A", "B", "C"];

/// The cases are the same on every run, unless `SEED` asks for others.
pub fn config(cases: u32) -> ProptestConfig {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn row() -> impl Strategy<Value = Vec<f64>> {
    vec(0.01..1.0, 3)
}

pub fn plain_item(row: &[f64], day: u8) -> Value {
    json!({
        "text": "x",
        "date": format!("2026-03-{day:02}"),
        "likelihoods": {"A": row[0], "B": row[1], "C": row[2]},
    })
}

pub fn document(prior: &[f64], evidence: Vec<Value>) -> Value {
    let total: f64 = prior.iter().sum();
    let hypothesis = |(name, p): (&&str, &f64)| json!({"name": name, "prior": p / total});
    let hypotheses: Vec<Value> = NAMES.iter().zip(prior).map(hypothesis).collect();
    json!({"question": "Q", "hypotheses": hypotheses, "evidence": evidence})
}

pub fn evidence(document: &mut Value) -> &mut Vec<Value> {
    document["evidence"].as_array_mut().unwrap()
}

pub fn plain_document(most: usize) -> impl Strategy<Value = Value> {
    let item = (row(), 1..29u8).prop_map(|(row, day)| plain_item(&row, day));
    (row(), vec(item, 0..most)).prop_map(|(prior, items)| document(&prior, items))
}

prop_compose! {
    /// It may use any stage, and hold an exact zero for the last hypothesis.
    pub fn rich_item()(
        mut row in row(),
        day in 1..29u8,
        source in option::of(select(vec!["S0", "S1", "S2", "Press"])),
        cluster in option::of(select(vec!["K0", "K1", "K2"])),
        grade in option::weighted(0.3, select(vec!["A", "B2", "C3", "D", "E", "F6", "4"])),
        credibility in option::weighted(0.2, 0.0..1.0),
        half_life in option::weighted(0.3, select(vec![0, 0, 7, 40])),
        lasts in option::of(0..3u8),
        rests_on in subsequence(vec!["X", "Y"], 0..=2),
        kind in 0..8,
    ) -> Value {
        if kind == 0 {
            row[2] = 0.0;
        }
        let mut item = plain_item(&row, day);
        item["source"] = json!(source);
        item["cluster"] = json!(cluster);
        item["grade"] = json!(grade);
        item["credibility"] = json!(credibility);
        item["half_life_days"] = json!(half_life);
        item["rests_on"] = json!(rests_on);
        if let (Some(0), Some(lasts)) = (half_life, lasts) {
            item["until"] = json!(format!("2026-03-{:02}", day + lasts));
        }
        if kind == 1 || kind == 2 {
            item["outcome"] = json!("absent");
            item["detection"] = json!(1.0 / f64::from(kind));
        }
        item
    }
}

prop_compose! {
    /// A settled question with no doubted assumption, and every kind of source and cluster.
    pub fn settled_document(most: usize)(
        prior in row(),
        items in vec(rich_item(), 0..most),
        shares in vec(0.0..1.0, 3),
        origin in option::of(select(vec!["S0", "S2", "Hidden"])),
    ) -> Value {
        let mut document = document(&prior, items);
        document["sources"] = json!([
            {"name": "S0", "trust": shares[0]},
            {"name": "S1", "trust": shares[1], "pushes": "B"},
            {"name": "Press", "grade": "C", "category": true},
            {"name": "Hidden", "grade": "D"},
        ]);
        document["clusters"] = json!([
            {"name": "K0", "overlap": shares[2]},
            {"name": "K1", "origin": origin},
        ]);
        document
    }
}

prop_compose! {
    /// Any question: it may be changing, have a deadline, and rest on doubted assumptions.
    pub fn rich_document(most: usize)(
        mut document in settled_document(most),
        half_life in option::of(1..60),
        holds in vec(option::of(0.0..1.0), 2),
        has_deadline in any::<bool>(),
    ) -> Value {
        document["half_life_days"] = json!(half_life);
        document["assumptions"] = json!([
            {"name": "X", "holds": holds[0]},
            {"name": "Y", "holds": holds[1]},
        ]);
        if has_deadline {
            document["hypotheses"][0]["window"] = json!({
                "from": "2026-02-01",
                "until": "2026-05-01",
            });
        }
        document
    }
}

pub fn model_of(document: &Value) -> Model {
    Model::new(super::case_of(document), TODAY)
}

pub fn posterior(case: &Case) -> Vec<f64> {
    Model::new(case.clone(), TODAY).posterior().probabilities()
}

/// The case evaluated afresh, with some items retracted.
pub fn retracting(case: &Case, ids: impl IntoIterator<Item = ItemId>) -> Model {
    let retractions = Change::all(ids.into_iter().map(Change::Retract));
    Model::new(case.with(retractions).unwrap(), TODAY)
}
