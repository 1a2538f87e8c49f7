//! Finding the text of a withheld item where something that is released quotes it.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use crate::case::REDACTED;
use crate::case::marking::leading_mark;
use crate::exchange::naming::{Mentions, QUOTATION, words};

/// This many words in a row are a quotation, and no coincidence.
const RUN: usize = 5;
/// An item's own text may use a shorter phrase without quoting anything.
const PHRASE: usize = 3;

#[derive(Debug, Default)]
pub struct Quotations {
    wholes: Mentions,
    runs: HashSet<u64>,
}

/// Each run of words: where it stands, and its hash.
fn runs(text: &str) -> Vec<(Range<usize>, u64)> {
    let words = words(text);
    let lowered = |word: &Range<usize>| text[word.clone()].to_lowercase();
    let lowered: Vec<String> = words.iter().map(lowered).collect();
    let run = |(places, run): (&[Range<usize>], &[String])| {
        let hash = FixedState::default().hash_one(run);
        (places[0].start..places[RUN - 1].end, hash)
    };
    let windows = words.windows(RUN).zip(lowered.windows(RUN));
    windows.map(run).collect()
}

impl Quotations {
    pub fn insert(&mut self, text: &str) {
        let marked = leading_mark(text).and_then(|mark| text.split_once(mark));
        let text = marked.map_or(text, |(_, rest)| rest);
        let text = text.trim_matches(|c: char| !c.is_alphanumeric());
        if text.len() > PHRASE && !REDACTED.contains(text) {
            self.wholes.insert(text, QUOTATION);
            self.runs.extend(runs(text).into_iter().map(|run| run.1));
        }
    }

    /// A link or a file's path. Only the whole of one is a quotation, and a single word is none.
    pub fn insert_reference(&mut self, reference: &str) {
        if words(reference).len() > 1 {
            self.wholes.insert(reference, QUOTATION);
        }
    }

    /// Two items may well report the same thing, so only a whole text within a longer one is taken
    /// for a quotation.
    pub fn out_of_report(&self, text: &str) -> String {
        let is_quoted = |found: &str, _: &str| {
            let length = words(found).len();
            length >= PHRASE && length < words(text).len()
        };
        self.wholes.replace_where(text, is_quoted).into_owned()
    }

    /// For a rationale, a note or a reason.
    pub fn out_of_remark(&self, text: &str) -> String {
        let text = self.wholes.replace(text);
        if self.runs.is_empty() {
            return text.into_owned();
        }
        let mut kept = String::new();
        let mut done = 0;
        for (place, hash) in runs(&text) {
            if !self.runs.contains(&hash) {
                continue;
            }
            if place.start >= done {
                kept.push_str(&text[done..place.start]);
                kept.push_str(QUOTATION);
            }
            done = place.end;
        }
        kept + &text[done..]
    }
}
