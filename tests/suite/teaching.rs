//! The Teach view, `calc` and `drill`.

use std::io::Write;
use std::process::Stdio;

use deciban::internals::analysis::teach::{Tree, Update};
use deciban::internals::case::{Chance, Place, read_count};
use deciban::internals::inference::{Belief, Model};
use deciban::internals::report::{challenge, teach};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use crate::common::generated::config;
use crate::common::generated::{plain_document, rich_document};
use crate::common::*;
use crate::reference::column;

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn the_counts_give_the_posterior_for_any_item(
        document in prop_oneof![plain_document(6), rich_document(6)]
    ) {
        let model = Model::new(case_of(&document), TODAY);
        for (step, update) in model.steps().iter().filter_map(|&step| Some((step, Update::at(&model, step)?))) {
            let posterior = model.walk().after(step).probabilities();
            assert_within(1e-9, &update.after.probabilities(), &posterior);
            assert_near(update.keeping(&[Place::nth(1)]).unwrap().after.p(Place::nth(0)), posterior[1]);
            let [x, y, z] = update.xyz(Place::nth(0));
            assert_near(x * y / (x * y + z * (1.0 - x)), posterior[0]);

            let tree = Tree::of(&update).unwrap();
            prop_assert_eq!(tree.groups.iter().sum::<u64>(), tree.population);
            prop_assert!(
                tree.showing.iter().zip(&tree.groups).all(|(showing, group)| showing <= group)
            );
            let counted: Vec<f64> = (0..3).map(|k| tree.share(k).unwrap()).collect();
            assert_within(if tree.rounded { 1e-3 } else { 1e-8 }, &counted, &posterior);
        }
    }

    #[test]
    fn whole_percentages_need_no_rounding(prior in 1..100u32, likelihoods in vec(1..=100u32, 2)) {
        let before = Belief::from_weights([prior, 100 - prior].map(f64::from)).unwrap();
        let tree = Tree::of(&Update::plain(before, likelihoods.iter().map(|&l| f64::from(l) / 100.0).collect()).unwrap()).unwrap();
        prop_assert!(!tree.rounded && tree.population <= 10_000);
        prop_assert_eq!(
            tree.showing[0] * 10_000,
            tree.population * u64::from(prior * likelihoods[0])
        );
    }
}

#[test]
fn a_lesson_reveals_one_item_at_a_time_and_changes_nothing() {
    let folder = Folder::new();
    folder.ok("demo screening -o n.case");
    let before = folder.read("n.case");
    let mut driver = Driver::new(&folder.path("home"));
    driver.app.read_only = true;
    driver
        .app
        .open_file(&folder.path("n.case"), &Default::default())
        .and_then(|()| driver.app.teach())
        .unwrap();
    assert!(!driver.screen().contains("check"));

    let first = driver.resize(200, 24).press("<PageDown>");
    assert_says(
        &first,
        &[
            "Of 10,000 people, 100 are insurgents. 95 of them test positive, and so do 495 of the \
             other 9,900: 95 of 590, 16%.",
        ],
    );
    assert!(!first.contains("second"));
    assert_says(
        &driver.press("+"),
        &["20 are insurgents", "19 of 68", "CHANGED"],
    );
    assert_says(
        &driver.press("rcc-vvvv"),
        &["0.01 × 0.95 + 0.03 × 0.99", "1:99 × 0.95/0.03", "24.2%"],
    );

    assert!(!driver.press("rg").contains("78.5%"));
    assert_says(&driver.press("95<PageDown>"), &["the room: 95%", "78.5%"]);
    assert_says(&driver.press("v"), &["16.5 points off"]);
    assert_says(&driver.press("1a"), &["never changes it"]);
    assert_eq!(folder.read("n.case"), before);
}

#[test]
fn the_lessons_show_what_their_notes_claim() {
    let folder = Folder::new();
    let odds = |name: &str| -> Vec<f64> {
        let steps = column(&folder.json(&format!("demo {name}"))["steps"], "posterior");
        steps
            .as_array()
            .unwrap()
            .iter()
            .map(|step| numbers(step)[0])
            .map(|p| p / (1.0 - p))
            .collect()
    };
    assert_within(
        1e-9,
        &odds("echo"),
        &[1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 1.0],
    );
    assert_within(1e-9, &odds("no-proof")[..1], &[0.25]);
    assert_within(1e-9, &odds("silent-dog")[..2], &[0.125, 2.25]);
    let deceiver = odds("deceiver");
    assert!(
        deceiver[2] < 5.0 * 3.0 / 7.0
            && deceiver[2] / deceiver[1] < deceiver[1] / deceiver[0]
            && deceiver[3] < 3.0 / 7.0
    );
    assert!(odds("black-swan")[2] > 1.0);
    let priors = odds("priors");
    assert!(priors[0] < 0.1 && priors[1] > 1.0);
    assert_eq!(odds("weapons").len(), 8);
}

#[test]
fn calc_does_one_update_or_several() {
    let folder = Folder::new();
    assert_says(
        &folder.ok("calc 1% 95% 5%"),
        &[
            "1% → 16.1%",
            "9,405 do not",
            "95 of 590, 16%",
            "R = P × L = 1:99",
        ],
    );
    assert_same(
        &folder.json("calc '1 in 100' 95 5 --times 2")["steps"],
        &json!([95.0 / 590.0, 361.0 / 460.0]),
    );
    let band = &folder.json("calc 50% 20-80% 50%")["band"];
    assert_within(
        0.01,
        &[numbers(&band["low"])[0], numbers(&band["high"])[0]],
        &[23.0 / 73.0, 77.0 / 127.0],
    );
    assert_says(
        &folder.refused("calc 0 95% 5%"),
        &["no evidence could move"],
    );
    assert_says(&folder.refused("calc 1% 0 0"), &["impossible"]);
    assert_says(&folder.ok("calc 1% 95% 5% --times 2"), &["78%"]);
    let sixth = Belief::from_weights([1.0, 5.0]).unwrap();
    let update = Update::plain(sixth, vec![0.06, 0.01]).unwrap();
    assert_eq!(teach::product(&update, 0), "16.67% × 6% = 1%");
}

#[test]
fn a_drill_is_the_same_for_a_seed_and_names_each_mistake() {
    let folder = Folder::new();
    let problems = folder.json("drill --seed 7 -n 4")["problems"].take();
    assert_eq!(problems, folder.json("drill --seed 7 -n 4")["problems"]);
    assert_ne!(problems, folder.json("drill --seed 8 -n 4")["problems"]);

    let answer = |(n, problem): (usize, &serde_json::Value)| {
        let [x, y, z] = numbers(&problem["percents"])[..] else {
            unreachable!()
        };
        let right = x * y / (x * y + (100.0 - x) * z);
        assert_near(problem["answer"].as_f64().unwrap(), right);
        format!(
            "{:.3}\n1\n\n\n",
            [right + 0.005, y / 100.0, right, y / (y + z)][n]
        )
    };
    let typed: String = problems
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
        .map(answer)
        .collect();
    let mut drill = folder
        .command(PROGRAM)
        .args(words("drill --seed 7 -n 4"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drill
        .stdin
        .take()
        .unwrap()
        .write_all(typed.as_bytes())
        .unwrap();
    let printed = String::from_utf8(drill.wait_with_output().unwrap().stdout)
        .unwrap()
        .replace('\n', " ");
    assert!(!printed.contains("Of 1,000 "));
    let score = |n: usize, right| {
        format!(
            "In {} wording: {right} of 2",
            problems[n]["wording"].as_str().unwrap()
        )
    };
    assert_says(
        &printed,
        &[
            "P(E|H)",
            "ignores the base rate",
            "It is ",
            "Of 10,000",
            &score(0, 2),
            &score(1, 0),
        ],
    );
}

/// A fair coin's hypothesis after 99:1 evidence has been seen `times` times, about to see it again.
fn update_after(times: f64) -> Update {
    let before = Belief::from_logs(vec![0.0, -times * 99f64.ln()]).unwrap();
    Update::plain(before, vec![0.99, 0.01]).unwrap()
}

#[test]
fn near_certainty_is_never_taught_as_certainty() {
    let names = ["H".to_owned(), "Not H".to_owned()];
    for times in [5.0, 9.0, 20.0, 199.0, 9999.0] {
        let update = update_after(times);
        let tree = Tree::of(&update).unwrap();
        assert!(tree.rounded);
        for k in [0, 1] {
            let (letters, _, _, result) = teach::silver(&update, k);
            let said = format!(
                "{} {letters} {result} {} {}",
                teach::sentence(&tree, &names, k, None),
                teach::zlotnick(&update, k),
                teach::product(&update, k),
            );
            for falsehood in ["100%", " 0%", "certain", "inf", "x = 1,", "x = 0,"] {
                assert!(!said.contains(falsehood), "{said}");
            }
        }
    }
    let update = update_after(199.0);
    assert_eq!(
        teach::zlotnick(&update, 0),
        "R = P × L = 10^397:1 × 0.99/0.01 = 10^399:1, or >99.99999%"
    );
    assert_says(&teach::silver(&update, 0).0, &["x = (1 − 7.389e-398)"]);
    assert_eq!(teach::product(&update, 0), ">99.99999% × 99% = 99%");
    assert_eq!(teach::product(&update, 1), "1 in 10^397 × 1% = 1 in 10^399");
    assert!(
        update
            .keeping(&[Place::nth(0)])
            .unwrap()
            .after
            .chance(Place::nth(0))
            .log_odds
            .is_finite()
    );
}

/// The least and the most, in percent, that a shown chance can stand for, given the digits that it
/// has.
pub fn range_meant(shown: &str) -> (f64, f64) {
    let rounded_from = |number: &str| {
        let value: f64 = number.parse().unwrap();
        let decimals = number.split_once('.').map_or(0, |(_, digits)| digits.len());
        let half_step = 0.500_001 * 10f64.powi(-(decimals as i32));
        (value - half_step, value + half_step)
    };
    if let Some(power) = shown.strip_prefix("1 in 10^") {
        let (least, most) = rounded_from(power);
        return (10f64.powf(2.0 - most), 10f64.powf(2.0 - least));
    }
    if let Some(count) = shown.strip_prefix("1 in ") {
        let count = read_count(count).unwrap();
        return (100.0 / (count * 1.051), 100.0 / (count * 0.949));
    }
    let number = shown.trim_end_matches('%');
    if let Some(bound) = number.strip_prefix('<') {
        return (0.0, bound.parse::<f64>().unwrap().next_down());
    }
    if let Some(bound) = number.strip_prefix('>') {
        return (bound.parse::<f64>().unwrap().next_up(), 100.0);
    }
    let value: f64 = number.parse().unwrap();
    assert!(0.0 < value && value < 100.0, "{shown} claims certainty");
    rounded_from(number)
}

#[track_caller]
pub fn assert_true_of(chance: Chance, shown: &str) {
    let (least, most) = range_meant(shown);
    let percent = chance.ln().exp() * 100.0;
    assert!(
        least - f64::MIN_POSITIVE <= percent && percent <= most + f64::MIN_POSITIVE,
        "{percent}% is shown as {shown}"
    );
}

/// Any chance short of certainty, with many at the powers of ten where the form changes.
fn uncertain_chance() -> impl Strategy<Value = Chance> {
    let near_a_power = (1..12i32, 0.99..1.01f64)
        .prop_map(|(power, factor)| Chance::of(factor * 10f64.powi(-power)).log_odds);
    let size = prop_oneof![0.0..20.0f64, 0.0..2000.0, near_a_power];
    (size, any::<bool>()).prop_map(|(size, is_flipped)| Chance {
        log_odds: if is_flipped { -size } else { size },
    })
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn every_shown_chance_is_true_of_its_value(chance in uncertain_chance()) {
        for shown in [chance.to_string(), chance.brief(), chance.narrow(), chance.short(), chance.whole()] {
            assert_true_of(chance, &shown);
        }
        prop_assert!(chance.narrow().len() <= 8);
    }

    #[test]
    fn both_ends_of_a_shown_span_are_true(one in uncertain_chance(), other in uncertain_chance()) {
        let (low, high) = if one < other { (one, other) } else { (other, one) };
        for shown in [challenge::span(low, high), challenge::span_within(low, high, 0)] {
            let ends = shown.split_once('–').or(shown.split_once(" to "));
            let (from, to) = ends.unwrap_or((&shown, &shown));
            assert_true_of(low, from);
            assert_true_of(high, to);
        }
    }
}

#[test]
fn calc_takes_a_ratio_and_a_prior_in_decibels() {
    let folder = Folder::new();
    assert_says(&folder.ok("calc 10% 3"), &["10% → 25.0%", "a ratio of 3"]);
    let twice = folder.json("calc -20dB +10dB --times 2");
    assert_near(twice["posterior"][0].as_f64().unwrap(), 0.5);
    assert!(twice["tree"].is_null());
    assert_says(
        &folder.refused("calc 10% 95%"),
        &["both P(E|H) and P(E|¬H)"],
    );
}
