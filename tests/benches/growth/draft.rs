//! A generated case on its way to a file.

use std::path::Path;

use deciban::internals::case::Change;
use deciban::internals::journal::record::Act;
use serde_json::Value;

use crate::cases::{self, Model, Shape};

/// A document, whose items get a record each, and the records that follow those.
pub struct Draft {
    pub document: Value,
    seed: u64,
    later: Vec<Act>,
}

impl Draft {
    /// Plain Bayes, with 50 items and the hypotheses H1 to H4.
    pub fn new(seed: u64) -> Self {
        let mut draft = Self {
            document: Value::Null,
            seed,
            later: Vec::new(),
        };
        draft.resize(50, 4);
        draft
    }

    /// Starts the document again at another size.
    pub fn resize(&mut self, items: usize, hypotheses: usize) {
        let shape = Shape {
            items,
            hypotheses,
            model: Model::Plain,
        };
        self.document = shape.document(self.seed);
    }

    /// Starts the document again with this many items, and sets a key of each from its index.
    pub fn items_with(&mut self, items: usize, key: &str, value: impl Fn(usize) -> Value) {
        self.resize(items, 4);
        for index in 0..items {
            self.document["evidence"][index][key] = value(index);
        }
    }

    /// Adds a record for each index.
    pub fn record(&mut self, count: usize, change: impl Fn(usize) -> Change) {
        self.later.extend((0..count).map(change).map(Act::Do));
    }

    /// Undoes that many records, all of which are changes.
    pub fn undo(&mut self, count: usize) {
        let items = self.document["evidence"].as_array().unwrap().len();
        let last = 1 + items + self.later.len();
        let undos = (0..count).map(|back| Act::Undo(last - back));
        self.later.extend(undos);
    }

    pub fn write(self, path: &Path) {
        let incoming = cases::read(&self.document);
        let additions = incoming.additions().map(Act::Do);
        cases::write_records(path, &incoming, additions.chain(self.later));
    }
}
