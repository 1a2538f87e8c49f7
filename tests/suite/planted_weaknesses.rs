//! How often the review finds a weakness that was planted in a sound case, and how often it cries
//! wolf. `cargo test planted -- --nocapture` prints the rates, and `SEED` gives other cases.

use std::sync::atomic::AtomicBool;

use deciban::internals::analysis::review::Review;
use deciban::internals::analysis::subject;
use deciban::internals::case::{ItemId, Weakness};
use deciban::internals::inference::Model;
use jiff::ToSpan;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::{Value, json};

use crate::common::case_of;
use crate::common::sound::{AS_OF, Author};

const CASES: usize = 100;

fn model_of(document: &Value) -> Model {
    Model::new(case_of(document), AS_OF)
}

fn review_of(model: &Model) -> Review {
    Review::of(model, &AtomicBool::new(false)).unwrap()
}

/// Sound cases without end, of 2 to 5 hypotheses and 8 to 30 items.
fn sound_cases() -> impl Iterator<Item = Plot> {
    let seed: u64 = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    (0..).map(move |n| {
        let mut author = Author::new(seed << 32 | n, 2 + n as usize % 4);
        let items = author.rng.random_range(8..=30);
        let sound = author.case(items);
        Plot {
            favoured: author.rng.random_range(0..author.hypotheses),
            author,
            flawed: sound.clone(),
            sound,
            planted: Vec::new(),
        }
    })
}

/// A case with a weakness, beside what it would be without.
struct Plot {
    author: Author,
    /// The hypothesis that the planted items speak for.
    favoured: usize,
    sound: Value,
    flawed: Value,
    planted: Vec<ItemId>,
}

fn push(document: &mut Value, key: &str, value: Value) {
    if document[key].is_null() {
        document[key] = json!([]);
    }
    document[key].as_array_mut().unwrap().push(value);
}

impl Plot {
    fn between(&mut self, least: usize, most: usize) -> usize {
        self.author.rng.random_range(least..=most)
    }

    fn telling_item(&mut self) -> Value {
        let ratios = [(60, 20), (80, 20), (70, 30), (50, 10), (90, 30)];
        let &(high, low) = ratios.choose(&mut self.author.rng).unwrap();
        self.author.item_for(self.favoured, high, low)
    }

    fn plant(&mut self, item: Value) {
        let place = self.flawed["evidence"].as_array().unwrap().len();
        self.planted.push(ItemId::at(place));
        push(&mut self.flawed, "evidence", item);
    }

    /// Plants an item that the sound case has too, once it is put right.
    fn plant_flawed(&mut self, item: Value, put_right: impl FnOnce(&mut Value)) {
        let mut right = item.clone();
        put_right(&mut right);
        push(&mut self.sound, "evidence", right);
        self.plant(item);
    }

    fn in_both(&mut self, key: &str, value: Value) {
        push(&mut self.sound, key, value.clone());
        push(&mut self.flawed, key, value);
    }

    /// Whether the weakness changes the judgment's word, and its odds by a factor of 2 or more.
    fn matters(&self) -> bool {
        let flawed = model_of(&self.flawed);
        let place = subject(&flawed);
        let now = flawed.posterior().chance(place);
        let right = model_of(&self.sound).posterior().chance(place);
        let scale = &flawed.case().frame().scale;
        scale.word(now) != scale.word(right) && (now.log_odds - right.log_odds).abs() > 2f64.ln()
    }

    fn lead(&self) -> f64 {
        model_of(&self.flawed).posterior().probabilities()[self.favoured]
    }
}

/// Retellings keep the place and some of the words. Half of the stories are rated afresh each time.
fn echo(plot: &mut Plot) -> bool {
    let first = plot.telling_item();
    let place = plot.author.name();
    let mut words: Vec<String> = (0..6).map(|_| plot.author.content_word()).collect();
    let is_rated_afresh = plot.author.rng.random_bool(0.5);
    plot.in_both("clusters", json!({"name": "Story"}));
    for teller in 0..plot.between(2, 5) {
        let mut item = if is_rated_afresh {
            plot.telling_item()
        } else {
            first.clone()
        };
        words.shuffle(&mut plot.author.rng);
        let kept = words[..plot.between(3, 4)].join(" ");
        let own = [(); 3].map(|()| plot.author.content_word()).join(" ");
        item["text"] = json!(format!("The {kept} near {place} with {own}"));
        item["source"] = json!(format!("Outlet {teller}"));
        plot.plant_flawed(item, |right| right["cluster"] = json!("Story"));
    }
    plot.matters()
}

fn one_source(plot: &mut Plot) -> bool {
    for _ in 0..plot.between(2, 6) {
        let mut item = plot.telling_item();
        item["source"] = json!("Heron");
        plot.plant(item);
    }
    plot.matters()
}

fn assumption(plot: &mut Plot) -> bool {
    for _ in 0..plot.between(1, 4) {
        let mut item = plot.telling_item();
        item["rests_on"] = json!(["The tubes are for centrifuges"]);
        plot.plant(item);
    }
    plot.matters()
}

fn overlap(plot: &mut Plot) -> bool {
    for _ in 0..plot.between(10, 25) {
        let high = 10 * plot.between(5, 7) as u32;
        let item = plot.author.item_for(plot.favoured, high, 40);
        plot.plant(item);
    }
    plot.lead() > 0.95 && plot.matters()
}

/// The truth is none of those listed: for each, there are items that it alone cannot explain.
fn conflict(plot: &mut Plot) -> bool {
    for hypothesis in 0..plot.author.hypotheses {
        for _ in 0..2 {
            let low = plot.between(2, 5) as u32;
            let item = plot.author.item_for(hypothesis, low, 80);
            plot.plant(item);
        }
    }
    plot.planted.clear();
    true
}

fn capped(plot: &mut Plot) -> bool {
    let grade = *["C", "D"].choose(&mut plot.author.rng).unwrap();
    let press = |category| json!({"name": "Press", "grade": grade, "category": category});
    push(&mut plot.sound, "sources", press(true));
    push(&mut plot.flawed, "sources", press(false));
    for _ in 0..plot.between(3, 8) {
        let mut item = plot.telling_item();
        item["source"] = json!("Press");
        plot.plant_flawed(item, |_| {});
    }
    plot.matters()
}

fn ungrouped_grades(plot: &mut Plot) -> bool {
    for _ in 0..plot.between(3, 8) {
        let mut item = plot.telling_item();
        item["grade"] = json!(["C", "D", "F"].choose(&mut plot.author.rng));
        plot.plant_flawed(item, |right| right["source"] = json!("Rumour"));
    }
    plot.matters()
}

/// Either only what favours one hypothesis was logged, or its rival was lumped in with the rest.
fn one_sided(plot: &mut Plot) -> bool {
    let favoured = format!("H{}", plot.favoured + 1);
    if plot.author.hypotheses > 2 && plot.author.rng.random_bool(0.5) {
        let rival = format!("H{}", (plot.favoured + 1) % plot.author.hypotheses + 1);
        for _ in 0..plot.between(2, 5) {
            let mut item = plot.telling_item();
            item["likelihoods"] = json!({&favoured: "80%"});
            item["otherwise"] = json!("20%");
            plot.plant_flawed(item, |right| right["likelihoods"][&rival] = json!("80%"));
        }
        return plot.lead() > 0.5 && plot.matters();
    }
    let model = model_of(&plot.sound);
    let mut items = model.case().items();
    plot.flawed["evidence"].as_array_mut().unwrap().retain(|_| {
        let (_, item) = items.next().unwrap();
        let row = model.observed(item, &item.assessment).unwrap();
        row.iter()
            .all(|&chance| chance <= row[plot.favoured] + 1e-9)
    });
    plot.flawed["evidence"].as_array().unwrap().len() >= 5 && plot.lead() > 0.8
}

fn stale(plot: &mut Plot) -> bool {
    let mut item = plot.telling_item();
    match plot.between(1, 3) {
        1 => {
            plot.sound["half_life_days"] = json!(90);
            plot.flawed["half_life_days"] = json!(90);
            item["half_life_days"] = json!(0);
            item["date"] = json!(AS_OF - (plot.between(100, 300) as i32).days());
            plot.plant_flawed(item, |right| right["until"] = right["date"].clone());
        }
        2 => {
            for document in [&mut plot.sound, &mut plot.flawed] {
                document["evidence"][0]["retracted"] = json!(true);
            }
            item["given"] = json!(["E1"]);
            plot.plant(item);
        }
        _ => {
            let window = json!({"from": "2026-01-01", "until": "2026-03-20"});
            plot.flawed["hypotheses"][plot.favoured]["window"] = window;
            return true;
        }
    }
    plot.matters()
}

#[test]
fn each_planted_weakness_is_among_the_findings_nine_times_in_ten() {
    /// Plants one, and says whether it came out large enough to be worth finding.
    type Planter = fn(&mut Plot) -> bool;
    let planters: [(Weakness, Planter); 9] = [
        (Weakness::Echo, echo),
        (Weakness::OneSource, one_source),
        (Weakness::Assumption, assumption),
        (Weakness::Overlap, overlap),
        (Weakness::Conflict, conflict),
        (Weakness::Capped, capped),
        (Weakness::UngroupedGrades, ungrouped_grades),
        (Weakness::OneSided, one_sided),
        (Weakness::Stale, stale),
    ];
    let mut missed = Vec::new();
    for (kind, plant) in planters {
        let is_found = |plot: &Plot| {
            let review = review_of(&model_of(&plot.flawed));
            review.findings.iter().any(|finding| {
                let names_it = finding.items.iter().any(|id| plot.planted.contains(id));
                finding.kind() == kind && (names_it || plot.planted.is_empty())
            })
        };
        let plots = sound_cases().filter_map(|mut plot| plant(&mut plot).then_some(plot));
        let found = plots.take(CASES).filter(is_found).count();
        println!("{:<17} found in {found} of {CASES}", kind.key());
        if found * 10 < CASES * 9 {
            missed.push(kind);
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn fewer_than_one_sound_case_in_ten_raises_an_alarm() {
    let cases = 10 * CASES;
    let reviews = sound_cases().map(|plot| review_of(&model_of(&plot.sound)));
    let alarms: Vec<Review> = reviews
        .take(cases)
        .filter(|review| !review.findings.is_empty())
        .collect();
    println!("false alarms in {} of {cases}", alarms.len());
    for kind in Weakness::ALL {
        let has_it = |review: &&Review| review.open().any(|finding| finding.kind() == kind);
        println!(
            "  {:<17} {}",
            kind.key(),
            alarms.iter().filter(has_it).count()
        );
    }
    assert!(alarms.len() * 10 < cases);
}
