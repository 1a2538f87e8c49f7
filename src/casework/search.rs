//! Finding words in a case. The filter within a case and the search across cases agree, since both
//! ask a [`Query`].

use crate::case::{Case, Content, HypId, Item, ItemId, ItemWords};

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
            is_in_item(item, word) || (word.starts_with('e') && word.parse() == Ok(id))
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

fn is_in_item(item: &Item, word: &str) -> bool {
    let is_in = |text: &str| contains(text, word);
    is_in(&item.classification)
        || item.words().any(|(field, words)| match words {
            ItemWords::Prose(text) => field.content() != Content::Phrase && is_in(text),
            ItemWords::Names(_, names) => names.iter().any(|name| is_in(name)),
            ItemWords::Links(links) => links.iter().any(|link| is_in(link)),
            ItemWords::Files(files) => files.iter().any(|file| is_in(&file.path)),
            ItemWords::Sensors(_) => false,
        })
}

/// `word` is in lower case, and is not empty.
fn contains(text: &str, word: &str) -> bool {
    if !text.is_ascii() {
        return text.to_lowercase().contains(word);
    }
    let mut windows = text.as_bytes().windows(word.len());
    windows.any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}
