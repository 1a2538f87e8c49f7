//! What keeps a large case quick must leave its answers right.

use deciban::internals::case::ItemId;
use deciban::internals::inference::Variation;
use serde_json::{Value, json};

use crate::common::generated::{document, model_of, plain_item, retracting};
use crate::common::*;

/// Items of many different strengths, on seven days.
fn items(count: usize) -> Vec<Value> {
    let item = |n: usize| {
        let row = [2, 3, 5].map(|stride| 0.4 + (n * stride % 11) as f64 / 50.0);
        plain_item(&row, 1 + 4 * (n % 7) as u8)
    };
    (0..count).map(item).collect()
}

fn folder_with(document: &Value) -> Folder {
    let folder = Folder::new();
    folder.write("case.json", document.to_string());
    folder
}

fn brief(folder: &Folder, flags: &str) -> String {
    folder.ok(&format!("report case.json -o brief.md --force {flags}"));
    folder.read("brief.md")
}

#[test]
fn with_a_half_life_for_each_item_every_step_is_as_if_worked_out_alone() {
    let mut evidence = items(90);
    for (n, item) in evidence.iter_mut().enumerate() {
        item["half_life_days"] = json!(5 + n);
        if n % 2 == 0 {
            item["source"] = json!("Heron");
        }
    }
    let mut case = document(&[1.0, 2.0, 3.0], evidence);
    case["sources"] = json!([{"name": "Heron", "trust": "90%"}]);
    let model = model_of(&case);

    let mut walk = model.walk();
    for &step in model.steps() {
        let effect = walk.effect(step);
        let before = model.walk().before(step);
        let after = model.walk().after(step);
        assert_within(1e-12, effect.before.logs(), before.logs());
        assert_within(1e-12, effect.after.logs(), after.logs());
    }
    // A variation is summed in another way altogether.
    let summed = model.posterior_if(Variation::Without(&[])).unwrap();
    assert_within(1e-12, walk.on(TODAY).logs(), summed.logs());
}

#[test]
fn an_ungraded_reteller_of_many_stories_is_weighed_again_without_each_item() {
    let mut evidence = items(24);
    let mut sources = Vec::new();
    for (story, pair) in evidence.chunks_mut(2).enumerate() {
        let origin = format!("Agent {story}");
        for (item, source) in pair.iter_mut().zip([&origin, "Press"]) {
            item["date"] = json!("2026-03-01");
            item["cluster"] = json!(format!("Story {story}"));
            item["source"] = json!(source);
        }
        sources.push(json!({"name": origin, "trust": 0.4 + (story * 5 % 12) as f64 / 25.0}));
    }
    let mut case = document(&[1.0, 1.0, 1.0], evidence);
    case["sources"] = json!(sources);
    // So that the trust in the reteller reaches the estimate.
    case["clusters"] = json!([{"name": "Story 0", "origin": "Press"}]);
    let model = model_of(&case);

    for first in (0..24).map(ItemId::at) {
        let story = [first.index() / 2 * 2, first.index() / 2 * 2 + 1].map(ItemId::at);
        for lost in [&[first][..], &story] {
            let without = model.posterior_if(Variation::Without(lost)).unwrap();
            let afresh = retracting(model.case(), lost.iter().copied());
            assert_within(1e-12, without.logs(), afresh.posterior().logs());
        }
    }
}

#[test]
fn alternatives_that_miss_the_page_are_counted_there_and_listed_in_the_annex() {
    let mut case = document(&[1.0, 2.0, 3.0], items(12));
    let alternative = |n| json!({"name": format!("View {n}"), "off": [format!("E{n}")]});
    case["alternatives"] = (1..=12).map(alternative).collect();
    case["conclusion"] = json!({"bottom_line": "It is C."});
    let folder = folder_with(&case);

    let page = brief(&folder, "");
    let shown = page.matches("In the red-cell view").count();
    let more = format!("{} more in the annex", 12 - shown);
    let section = page.split("The nearest alternative").nth(1).unwrap();
    assert_says(section.split("\n#").next().unwrap(), &[&more]);

    let annex = brief(&folder, "--full");
    assert_says(
        &annex,
        &["View 1: E1 switched off", "View 12: E12 switched off"],
    );
    assert!(!annex.contains("removed the conclusion"), "{annex}");

    let model = model_of(&case);
    let listed = folder.json("alternative case.json");
    for n in 0..12 {
        let afresh = retracting(model.case(), [ItemId::at(n)]);
        let expected = json!(afresh.posterior().probabilities());
        assert_same(&listed["alternatives"][n]["posterior"], &expected);
    }
}

#[test]
fn the_riskiest_of_many_assumptions_comes_first() {
    let mut evidence = vec![plain_item(&[0.5, 0.5, 0.5], 1); 40];
    evidence[17] = plain_item(&[0.8, 0.1, 0.1], 1);
    for (n, item) in evidence.iter_mut().enumerate() {
        item["rests_on"] = json!([format!("Premise {n}")]);
    }
    let page = brief(&folder_with(&document(&[1.0, 1.0, 1.0], evidence)), "");

    let first = page.lines().find(|line| line.contains("Premise")).unwrap();
    assert_says(first, &["Premise 17", "If it fails", "33%"]);
}

#[test]
fn a_brief_of_a_very_large_case_says_how_few_draws_its_band_has() {
    let hypotheses = Vec::from_iter((0..100).map(|n| json!({"name": format!("H{n}")})));
    let mut evidence = Vec::new();
    let mut sources = Vec::new();
    for n in 0..220 {
        let name = format!("Agent {n}");
        let likelihoods = json!({"H0": "50-60%"});
        let item =
            json!({"text": "x", "source": name, "likelihoods": likelihoods, "otherwise": 0.5});
        evidence.push(item);
        sources.push(json!({"name": name, "trust": 0.8, "pushes": "H0"}));
    }
    let mut case = json!({"question": "Q", "hypotheses": hypotheses});
    case["evidence"] = json!(evidence);
    case["sources"] = json!(sources);

    assert_says(&brief(&folder_with(&case), "--full"), &["from 1,000 draws"]);
}
