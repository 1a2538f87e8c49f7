//! Generated cases. Their values are random, so that no cache of repeated text can help.

use std::path::Path;

use deciban::internals::case::{Change, Edit, HypId, ItemId, Prob};
use deciban::internals::exchange::document::{self, Syntax};
use deciban::internals::exchange::{Incoming, Reading};
use deciban::internals::inference;
use deciban::internals::journal::Stamp;
use deciban::internals::journal::record::{Act, Estimate, Record};
use jiff::ToSpan;
use jiff::civil::date;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Plain,
    /// Plain Bayes, with every likelihood a range.
    Ranged,
    /// 50 doubted sources, clusters, three half-lives, grades, readings, ranges, words and
    /// indicators.
    Full,
    /// As `Full`, followed by ten revisions or undos for each item.
    Revised,
    /// As `Full`, in a single record.
    Imported,
    /// As `Full`, but a changing question on 365 dates, with 20 sources and no item's own
    /// half-life.
    Changing,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub items: usize,
    pub hypotheses: usize,
    pub model: Model,
}

const WORDS: [&str; 16] = [
    "convoy", "seen", "near", "border", "radio", "traffic", "rises", "depot", "fuel", "moved",
    "north", "minister", "denies", "leave", "port", "closed",
];

impl Shape {
    fn is_full(self) -> bool {
        !matches!(self.model, Model::Plain | Model::Ranged)
    }

    fn sources(self) -> usize {
        if self.model == Model::Changing {
            20
        } else {
            50
        }
    }

    fn days(self) -> i32 {
        if self.model == Model::Changing {
            365
        } else {
            450
        }
    }

    pub fn name(self) -> String {
        format!(
            "{} × {}, {}",
            deciban::internals::text::thousands(self.items as u64),
            self.hypotheses,
            format!("{:?}", self.model).to_lowercase()
        )
    }

    fn item(self, n: usize, rng: &mut Rng) -> Value {
        let text: Vec<&str> = (0..7).filter_map(|_| WORDS.choose(rng).copied()).collect();
        let likelihood = |k| {
            let low = rng.random_range(30..50);
            let value = match (self.model, rng.random_range(0..8)) {
                (Model::Plain, _) => format!("{:.4}", rng.random_range(0.35..0.65)),
                (Model::Ranged, _) | (_, 0) => format!("{low}-{}%", low + rng.random_range(5..25)),
                (_, 1) => "roughly even chance".to_owned(),
                _ => format!("{:.4}", rng.random_range(0.35..0.65)),
            };
            (format!("H{k}"), Value::from(value))
        };
        let likelihoods: Map<String, Value> = (1..=self.hypotheses).map(likelihood).collect();
        let mut item = json!({"text": format!("{} {n}", text.join(" ")), "date": date(2025, 1, 1) + 
rng.random_range(0..self.days()).days(), "likelihoods": likelihoods});
        if self.is_full() {
            item["source"] = json!(format!("Source {}", rng.random_range(0..self.sources())));
            if self.model != Model::Changing {
                item["half_life_days"] = json!([30, 90, 365][n % 3]);
            }
            match rng.random_range(0..20) {
                0..5 => {
                    item["cluster"] =
                        json!(format!("Cluster {}", rng.random_range(0..=self.items / 20)))
                }
                5..8 => item["grade"] = json!("B3"),
                8 => item["outcome"] = json!("absent"),
                9 => {
                    item["readings"] = json!([{"said": "yes", "hit": "90%", "false_alarm": "20%"}])
                }
                10 => item["outcome"] = json!("pending"),
                _ => {}
            }
        }
        item
    }

    pub fn document(self, seed: u64) -> Value {
        let mut rng = Rng::seed_from_u64(seed);
        let hypotheses: Vec<Value> = (1..=self.hypotheses)
            .map(|k| json!({"name": format!("H{k}")}))
            .collect();
        let evidence: Vec<Value> = (0..self.items).map(|n| self.item(n, &mut rng)).collect();
        let mut document = json!({"question": "A generated case", "hypotheses": hypotheses, "as_of": "2026-04-01", "evidence": evidence});

        if self.model == Model::Changing {
            document["half_life_days"] = json!(90);
            document["as_of"] = json!("2026-01-01");
        }
        if self.is_full() {
            document["sources"] = (0..self.sources())
                .map(|n| json!({"name": format!("Source {n}"), "grade": "B", "trust": rng.random_range(0.5..0.99)}))
                .collect();
            document["clusters"] = (0..=self.items / 40)
                .map(|n| json!({"name": format!("Cluster {n}"), "overlap": "70%"}))
                .collect();
        }
        document
    }

    /// The items' dates, texts and likelihoods.
    pub fn csv(self, seed: u64) -> String {
        let headings: String = (1..=self.hypotheses)
            .map(|k| format!(",P(E|H{k})"))
            .collect();
        let row = |item: &Value| {
            let cells = [&item["date"], &item["text"]]
                .into_iter()
                .chain(item["likelihoods"].as_object().unwrap().values());
            cells
                .filter_map(Value::as_str)
                .collect::<Vec<_>>()
                .join(",")
                + "\n"
        };
        format!(
            "Date,Evidence{headings}\n{}",
            self.document(seed)["evidence"]
                .as_array()
                .unwrap()
                .iter()
                .map(row)
                .collect::<String>()
        )
    }

    /// A case file with a record for every item, unless they were imported.
    pub fn write_journal(self, path: &Path, seed: u64) {
        let incoming = read(&self.document(seed));
        let mut additions: Vec<Change> = incoming.additions().collect();
        if self.model == Model::Imported {
            additions = vec![Change::Import("generated.json".to_owned(), additions)];
        }
        let mut acts: Vec<Act> = additions.into_iter().map(Act::Do).collect();
        if self.model == Model::Revised {
            let mut rng = Rng::seed_from_u64(seed);
            for n in 0..self.items * 15 / 2 {
                let value = Prob::fraction(f64::from(rng.random_range(30..70)) / 100.0).ok();
                acts.push(Act::Do(Change::Revise(
                    ItemId::at(rng.random_range(0..self.items)),
                    vec![Edit::Likelihood(HypId(0), value)],
                )));
                if n % 3 == 0 {
                    // The opening record is not among these.
                    acts.push(Act::Undo(acts.len() + 1));
                }
            }
        }
        write_records(path, &incoming, acts.into_iter());
    }
}

pub fn read(document: &Value) -> Incoming {
    let reading = Reading::on(date(2026, 4, 1));
    document::read(&document.to_string(), Syntax::Json, &reading).unwrap()
}

/// A case file that opens with a document's frame, and has a record for each act.
///
/// The records are written directly, all with the document's estimate, since committing each would
/// sync the disk.
pub fn write_records(path: &Path, incoming: &Incoming, acts: impl Iterator<Item = Act>) {
    let model = inference::Model::new(incoming.case().unwrap(), date(2026, 4, 1));
    let estimate = Estimate::of(model.posterior());
    let stamp = Stamp::new("bench", &crate::driver::noon());
    let opening = Act::Open(incoming.frame.clone().into());
    let mut bytes = Vec::new();
    let mut hash = None;
    for (n, act) in (1..).zip(std::iter::once(opening).chain(acts)) {
        let record = Record::new(n, &stamp, act, "", estimate.clone());
        hash = Some(record.write(hash, &mut bytes).unwrap());
    }
    std::fs::write(path, bytes).unwrap();
}
