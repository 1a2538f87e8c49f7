//! Invented cases that were reasoned well, for weaknesses to be planted in.
//!
//! One hypothesis is true, and each item is seen or absent as often as its own numbers say that it
//! would be. Every source is graded A or B, no item retells another, and the texts are made of
//! words that are as unevenly common as real ones.

use deciban::internals::text::capitalise;
use jiff::ToSpan;
use jiff::civil::{Date, date};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Map, Value, json};

pub const AS_OF: Date = date(2026, 4, 1);

const SYLLABLES: [&str; 20] = [
    "ba", "cor", "di", "fen", "ga", "hul", "jo", "kar", "li", "mon", "nu", "pra", "qui", "ro",
    "sat", "tu", "vor", "wi", "xan", "zo",
];

pub struct Author {
    pub rng: Xoshiro256PlusPlus,
    pub hypotheses: usize,
}

impl Author {
    pub fn new(seed: u64, hypotheses: usize) -> Self {
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            hypotheses,
        }
    }

    /// The word of a rank, which is different for each below 8,000.
    fn word(rank: usize) -> String {
        [rank / 400, rank / 20, rank]
            .map(|digit| SYLLABLES[digit % 20])
            .concat()
    }

    /// Zipf's law, from the 100th commonest word of a language to its 8,000th.
    pub fn content_word(&mut self) -> String {
        Self::word((100.0 * 80f64.powf(self.rng.random())) as usize)
    }

    /// One of the thirty places and people that a case keeps coming back to.
    pub fn name(&mut self) -> String {
        let rank = 31f64.powf(self.rng.random()) as usize;
        capitalise(&Self::word(rank))
    }

    pub fn text(&mut self) -> String {
        let length = self.rng.random_range(4..10);
        let words: Vec<String> = (0..length).map(|_| self.content_word()).collect();
        let mut text = format!("The {}", words.join(" "));
        if self.rng.random_bool(0.5) {
            text += &format!(" at {}", self.name());
        }
        text
    }

    /// An item with these percentages, and no source.
    pub fn item(&mut self, percentages: &[u32]) -> Value {
        let named = (1..).zip(percentages);
        let likelihoods: Map<String, Value> = named
            .map(|(k, value)| (format!("H{k}"), json!(format!("{value}%"))))
            .collect();
        let date = AS_OF - self.rng.random_range(1..60).days();
        json!({"text": self.text(), "date": date, "likelihoods": likelihoods})
    }

    /// An item that is `high` under one hypothesis and `low` under the rest.
    pub fn item_for(&mut self, hypothesis: usize, high: u32, low: u32) -> Value {
        let mut row = vec![low; self.hypotheses];
        row[hypothesis] = high;
        self.item(&row)
    }

    /// Its priors are even, and people's round numbers are its likelihoods.
    pub fn case(&mut self, items: usize) -> Value {
        let truth = self.rng.random_range(0..self.hypotheses);
        let sources = (items * 2 / 3).max(1);
        let mut evidence = Vec::new();
        for _ in 0..items {
            let level = self.rng.random_range(3..8);
            let percentage = |_| 10 * (level - 2 + self.rng.random_range(0..5));
            let row: Vec<u32> = (0..self.hypotheses).map(percentage).collect();
            let mut item = self.item(&row);
            item["source"] = json!(format!("Source {}", self.rng.random_range(0..sources)));
            if !self.rng.random_ratio(row[truth], 100) {
                item["outcome"] = json!("absent");
            }
            evidence.push(item);
        }
        let source = |n| {
            let grade = ["A", "B"].choose(&mut self.rng);
            json!({"name": format!("Source {n}"), "grade": grade})
        };
        let hypothesis = |k| json!({"name": format!("H{k}")});
        json!({
            "question": "An invented case",
            "as_of": AS_OF,
            "hypotheses": (1..=self.hypotheses).map(hypothesis).collect::<Vec<_>>(),
            "sources": (0..sources).map(source).collect::<Vec<_>>(),
            "evidence": evidence,
        })
    }
}
