//! Finding words in a case. The filter within a case and the search across cases agree, since both
//! ask a [`Query`].

use crate::case::{Case, HypId, Item, ItemId};

/// Words that must all be there, in any order and in either case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// In lower case.
    words: Vec<String>,
}

/// A part of a case that has the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Question,
    Hypothesis(HypId),
    Notes,
    Conclusion,
    Item(ItemId),
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let words = typed.split_whitespace().map(str::to_lowercase);
        Self {
            words: words.collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether each word is in one or another of the texts.
    pub fn is_in(&self, texts: &[&str]) -> bool {
        let is_there = |word: &String| texts.iter().any(|text| contains(text, word));
        self.words.iter().all(is_there)
    }

    /// By its words, or by an id such as "E3".
    pub fn matches(&self, id: ItemId, item: &Item) -> bool {
        let is_there = |word: &String| {
            words_of(item).any(|text| contains(text, word))
                || (word.starts_with('e') && word.parse() == Ok(id))
        };
        self.words.iter().all(is_there)
    }

    /// The frame's parts first, and then the items, the last entered first.
    pub fn find_in(&self, case: &Case) -> Vec<Found> {
        let mut found = Vec::new();
        if self.is_empty() {
            return found;
        }
        let frame = case.frame();
        if self.is_in(&[&frame.question]) {
            found.push(Found::Question);
        }
        for (id, hypothesis) in frame.hypotheses.all() {
            if self.is_in(&[&hypothesis.name, hypothesis.label()]) {
                found.push(Found::Hypothesis(id));
            }
        }
        if self.is_in(&[&frame.notes]) {
            found.push(Found::Notes);
        }
        if let Some(conclusion) = &frame.conclusion
            && self.is_in(&conclusion.texts())
        {
            found.push(Found::Conclusion);
        }
        let first_item = found.len();
        for (id, item) in case.items() {
            if self.matches(id, item) {
                found.push(Found::Item(id));
            }
        }
        found[first_item..].reverse();
        found
    }
}

fn words_of(item: &Item) -> impl Iterator<Item = &str> {
    let texts = [
        &item.text,
        &item.notes,
        &item.rationale,
        &item.classification,
    ];
    let names = item.source.iter().chain(&item.cluster);
    let names = names.chain(&item.rests_on).map(|name| &**name);
    let texts = texts.into_iter().map(String::as_str);
    texts.chain(names).chain(item.provenance())
}

/// `word` is in lower case, and is not empty.
fn contains(text: &str, word: &str) -> bool {
    if !text.is_ascii() {
        return text.to_lowercase().contains(word);
    }
    let mut windows = text.as_bytes().windows(word.len());
    windows.any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}
