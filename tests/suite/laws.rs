//! The seven laws of `docs/model.md`, which an analyst may rely on in any case.

use std::sync::atomic::AtomicBool;

use deciban::internals::analysis::grounds::supports;
use deciban::internals::analysis::indicators::Indicator;
use deciban::internals::case::{Change, HypId, Name, Prob};
use deciban::internals::inference::{Model, Sampling, Standing};
use jiff::ToSpan;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::common::generated::*;
use crate::common::*;

/// The logarithm of what the evidence is worth to each hypothesis, against the best supported.
fn worth(model: &Model) -> Vec<f64> {
    let pairs = model.posterior().logs().iter().zip(model.prior().logs());
    let gains: Vec<f64> = pairs.map(|(posterior, prior)| posterior - prior).collect();
    let best = gains.iter().copied().fold(f64::MIN, f64::max);
    gains
        .into_iter()
        .map(|gain| (gain - best).max(-1e4))
        .collect()
}

/// The logarithm of the most that the evidence is worth between any two hypotheses.
fn widest_worth(model: &Model) -> f64 {
    -worth(model).into_iter().fold(0.0, f64::min)
}

/// A changing question at a prior of 10%: a calm item each day, and then an alarm each day.
fn calm_then_alarms(
    calm_days: i32,
    alarm_days: i32,
    each_day: usize,
    half_life: u32,
    trust: f64,
) -> Value {
    let item = |days_ago: i32, attack: f64| {
        json!({
            "text": "x",
            "date": TODAY - days_ago.days(),
            "likelihoods": {"Attack": attack, "Calm": 1.0 - attack},
            "source": if attack > 0.5 { "Watcher" } else { "Routine" },
        })
    };
    let mut items: Vec<Value> = (0..calm_days)
        .rev()
        .map(|day| item(alarm_days + day, 0.2))
        .collect();
    for day in (0..alarm_days).rev() {
        items.extend(vec![item(day, 0.9); each_day]);
    }
    json!({
        "question": "Q",
        "half_life_days": half_life,
        "hypotheses": [{"name": "Attack", "prior": 0.1}, {"name": "Calm"}],
        "sources": [{"name": "Watcher", "trust": trust}],
        "evidence": items,
    })
}

fn attack(document: &Value) -> f64 {
    model_of(document).posterior().probabilities()[0]
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn law_1_what_evidence_is_worth_does_not_depend_on_the_prior(
        mut case in settled_document(20),
        holds in 0.0..1.0f64,
        other_prior in row(),
    ) {
        case["assumptions"] = json!([{"name": "X", "holds": holds}, {"name": "Y"}]);
        let mut other = case.clone();
        other["hypotheses"] = document(&other_prior, Vec::new())["hypotheses"].take();
        assert_within(1e-9, &worth(&model_of(&other)), &worth(&model_of(&case)));
    }

    #[test]
    fn law_1_outside_clusters_it_does_not_depend_on_order(
        mut case in settled_document(20),
        order in Just((0..20usize).collect::<Vec<_>>()).prop_shuffle(),
    ) {
        for item in evidence(&mut case) {
            item["cluster"] = Value::Null;
            // On one date, only the order of entry is left to tell them apart.
            item["date"] = json!("2026-03-01");
        }
        let mut shuffled = case.clone();
        shuffled["evidence"] = order.into_iter().filter_map(|index| case["evidence"].get(index).cloned()).collect();
        assert_within(1e-9, &worth(&model_of(&shuffled)), &worth(&model_of(&case)));
    }

    #[test]
    fn law_2_one_voice_is_worth_no_more_than_its_cap(
        mut case in settled_document(60),
        trust in 0.0..0.99f64,
        pushes in proptest::option::of(select(NAMES.to_vec())),
    ) {
        for item in evidence(&mut case) {
            item["source"] = json!("S");
        }
        case["sources"] = json!([{"name": "S", "trust": trust, "pushes": pushes}]);
        case["clusters"] = json!([]);
        let cap = if pushes.is_some() { 1.0 + trust } else { 1.0 } / (1.0 - trust);
        let model = model_of(&case);
        prop_assert!(widest_worth(&model) <= cap.ln() + 1e-9);
        prop_assert!(model.sources()[0].trust.cap().unwrap() <= cap * (1.0 + 1e-12));
    }

    #[test]
    fn law_2_a_voice_that_is_not_trusted_contributes_nothing(
        mut case in rich_document(12),
        mut more in vec(rich_item(), 1..8),
    ) {
        let before = model_of(&case).posterior().probabilities();
        for item in &mut more {
            item["source"] = json!("Burnt");
            item["cluster"] = Value::Null;
        }
        evidence(&mut case).extend(more);
        case["sources"].as_array_mut().unwrap().push(json!({"name": "Burnt", "grade": "E"}));
        assert_within(1e-9, &model_of(&case).posterior().probabilities(), &before);
    }

    #[test]
    fn law_3_splitting_a_hypothesis_changes_nothing_for_the_others(
        case in rich_document(16),
        whole in 0..3usize,
        share in 0.01..0.99f64,
    ) {
        let before = model_of(&case);
        let part = |name, share: Option<f64>| (Name::parse(name).unwrap(), share.map(|p| Prob::computed(p, p)));
        let split = Change::Many(vec![
            Change::Split(HypId(whole), vec![part("P", Some(share)), part("Q", None)]),
            Change::Split(HypId(4), vec![part("Q1", None), part("Q2", None)]),
        ]);
        let after = Model::new(before.case().with(split).unwrap(), TODAY);
        prop_assert_eq!(after.leaves().len(), 5);
        let tops: Vec<f64> = after.tops().iter().map(|&top| after.posterior().p(top)).collect();
        assert_within(1e-9, &tops, &before.posterior().probabilities());
    }

    #[test]
    fn law_4_copies_in_a_full_cluster_count_once(
        mut case in rich_document(12),
        mut item in rich_item(),
        copies in 1..6usize,
    ) {
        item["cluster"] = json!("Echo");
        evidence(&mut case).push(item.clone());
        let once = model_of(&case).posterior().probabilities();
        evidence(&mut case).extend(vec![item; copies]);
        assert_within(1e-9, &model_of(&case).posterior().probabilities(), &once);
    }

    #[test]
    fn law_5_no_run_of_calm_stops_fresh_evidence_from_raising_the_alarm(
        calm_days in 1..400i32,
        half_life in 5..400u32,
    ) {
        prop_assert!(attack(&calm_then_alarms(calm_days, 1, 8, half_life, 1.0)) > 0.99);
    }

    #[test]
    fn law_5_a_doubted_voice_raises_it_as_far_as_its_cap(
        calm_days in 1..200i32,
        half_life in 5..400u32,
        trust in 0.3..0.95f64,
    ) {
        let odds = |p: f64| p / (1.0 - p);
        let silent = attack(&calm_then_alarms(calm_days, 1, 0, half_life, trust));
        let alarmed = attack(&calm_then_alarms(calm_days, 1, 20, half_life, trust));
        assert_within(1e-6, &[odds(alarmed) / odds(silent)], &[1.0 / (1.0 - trust)]);
    }

    #[test]
    fn law_5_steady_alarms_keep_it_up(
        half_life in 5..100u32,
        trust in prop_oneof![Just(1.0), 0.3..0.95f64],
    ) {
        let first_week = attack(&calm_then_alarms(60, 7, 1, half_life, trust));
        for days in [30, 200] {
            let later = attack(&calm_then_alarms(60, days, 1, half_life, trust));
            let silent = attack(&calm_then_alarms(60, days, 0, half_life, trust));
            prop_assert!(later > silent && later >= first_week - 0.02, "{later} after {days} days");
        }
    }

    #[test]
    fn law_6_without_something_is_what_retracting_it_gives(case in rich_document(16)) {
        let model = model_of(&case);
        for support in supports(&model, &AtomicBool::new(false)).unwrap() {
            let again = retracting(model.case(), support.ground.items(model.case()));
            assert_within(
                1e-9,
                &support.without.unwrap().probabilities(),
                &again.posterior().probabilities(),
            );
        }
    }

    #[test]
    fn law_7_the_band_contains_the_headline(
        mut case in rich_document(10),
        widths in vec(0.0..1.0f64, 10),
    ) {
        for (item, width) in evidence(&mut case).iter_mut().zip(widths) {
            let high = item["likelihoods"]["A"].as_f64().unwrap();
            item["likelihoods"]["A"] = json!(format!("{}..{high}", high * width));
        }
        let model = model_of(&case);
        let sampling = Sampling { draws: Some(100), ..Sampling::default() };
        let band = model.band(sampling, &AtomicBool::new(false)).unwrap();
        for &place in model.places() {
            let headline = model.posterior().chance(place);
            prop_assert!(band.low(place) <= headline && headline <= band.high(place));
        }
    }

    #[test]
    fn law_7_an_indicator_that_can_change_nothing_is_worth_no_bits(
        mut case in rich_document(10),
        row in row(),
        chance in 0.01..0.99f64,
    ) {
        let mut fits_all = plain_item(&[chance; 3], 1);
        fits_all["outcome"] = json!("pending");
        let mut from_a_liar = plain_item(&row, 1);
        from_a_liar["outcome"] = json!("pending");
        from_a_liar["grade"] = json!("E");
        evidence(&mut case).extend([fits_all, from_a_liar]);
        let model = model_of(&case);
        for id in model.with_standing(Standing::Pending) {
            prop_assert!(Indicator::of(&model, id).unwrap().bits < 1e-12);
        }
    }
}
