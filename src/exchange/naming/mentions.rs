//! Finding names in running text, however they are capitalised or spaced, and replacing them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use percent_encoding::percent_decode_str;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A name this short is also a word in some language, so it is found only as it is capitalised.
const SHORT: usize = 2;
/// A shorter name turns up by chance among the letters of other words.
const RUNS_TOGETHER: usize = 4;

#[derive(Debug)]
struct Replacement {
    name: String,
    with: String,
    /// Whether it is a name only where it has a capital.
    needs_capital: bool,
}

/// By each name's letters and digits, in lower case.
#[derive(Debug, Default)]
pub struct Mentions(BTreeMap<String, Replacement>);

/// Whether two neighbours are of one word. Scripts without capitals may have no spaces either, so
/// each of their letters stands alone.
fn are_joined(first: char, second: char) -> bool {
    (first.is_numeric() && second.is_numeric())
        || (first.is_uppercase() && second.is_uppercase())
        || ((first.is_uppercase() || first.is_lowercase()) && second.is_lowercase())
}

pub fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, letter) in text.char_indices() {
        let end = at + letter.len_utf8();
        match words.last_mut() {
            Some(word) if are_joined(previous, letter) => word.end = end,
            _ if letter.is_alphanumeric() => words.push(at..end),
            _ => {}
        }
        previous = letter;
    }
    words
}

fn folded(text: &str) -> impl Iterator<Item = char> {
    let letters = text.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase)
}

impl Mentions {
    pub fn insert(&mut self, name: &str, with: &str) {
        self.put(name, with, false);
    }

    /// For a word such as "Baker", which without its capital may mean something else.
    pub fn insert_capitalised(&mut self, name: &str, with: &str) {
        self.put(name, with, true);
    }

    fn put(&mut self, name: &str, with: &str, needs_capital: bool) {
        let replacement = Replacement {
            name: name.to_owned(),
            with: with.to_owned(),
            needs_capital,
        };
        self.0.insert(folded(name).collect(), replacement);
    }

    /// The longest name that begins at the first of these words, and where it ends.
    fn longest(&self, text: &str, words: &[Range<usize>]) -> Option<(&Replacement, usize)> {
        let mut key = String::new();
        let mut found = None;
        for word in words {
            key.extend(folded(&text[word.clone()]));
            let from_key = (Bound::Included(key.as_str()), Bound::Unbounded);
            match self.0.range::<str, _>(from_key).next() {
                Some((next, replacement)) if *next == key => {
                    let as_written = &text[words[0].start..word.end];
                    let is_short = key.is_ascii() && key.len() <= SHORT;
                    let lacks_capital =
                        replacement.needs_capital && !as_written.starts_with(char::is_uppercase);
                    if !lacks_capital && (!is_short || replacement.name.contains(as_written)) {
                        found = Some((replacement, word.end));
                    }
                }
                Some((next, _)) if next.starts_with(&key) => {}
                _ => break,
            }
        }
        found
    }

    /// Whether a name stands anywhere in an address or a path, where words run together, as in
    /// "heronblog.org". A short one must be a word of its own.
    pub fn run_into(&self, address: &str) -> bool {
        let address: String = percent_decode_str(address)
            .decode_utf8_lossy()
            .nfc()
            .collect();
        let letters: String = folded(&address).collect();
        let mut long = self.0.keys().filter(|name| name.len() >= RUNS_TOGETHER);
        long.any(|name| letters.contains(name.as_str())) || !self.found_in(&address).is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each name in a text as it is written there, with its replacement.
    pub fn found_in(&self, text: &str) -> Vec<(String, String)> {
        let mut found = Vec::new();
        self.replace_where(text, |name, with| {
            found.push((name.to_owned(), with.to_owned()));
            true
        });
        found
    }

    pub fn replace<'a>(&self, original: &'a str) -> Cow<'a, str> {
        self.replace_where(original, |_, _| true)
    }

    /// `is_wanted` is given each name as it is written, and its replacement.
    pub fn replace_where<'a>(
        &self,
        original: &'a str,
        mut is_wanted: impl FnMut(&str, &str) -> bool,
    ) -> Cow<'a, str> {
        if self.0.is_empty() {
            return Cow::Borrowed(original);
        }
        let text = if original.is_ascii() || is_nfc(original) {
            Cow::Borrowed(original)
        } else {
            Cow::Owned(original.nfc().collect())
        };
        let words = words(&text);
        let mut replaced = String::new();
        let mut done = 0;
        for (index, word) in words.iter().enumerate() {
            if word.start < done {
                continue;
            }
            let Some((Replacement { name, with, .. }, end)) = self.longest(&text, &words[index..])
            else {
                continue;
            };
            // The bracket that closes "Heron (liaison)" goes with the name.
            let closing = name.rsplit(char::is_alphanumeric).next().unwrap_or("");
            let rest = text[end..].strip_prefix(closing).unwrap_or(&text[end..]);
            let end = text.len() - rest.len();
            if is_wanted(&text[word.start..end], with) {
                replaced.push_str(&text[done..word.start]);
                replaced.push_str(with);
                done = end;
            }
        }
        if done == 0 {
            return Cow::Borrowed(original);
        }
        Cow::Owned(replaced + &text[done..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_however_it_is_written_and_not_inside_another_word() {
        let mut mentions = Mentions::default();
        for name in ["Heron", "Agent 1", "José (liaison)", "A", "白鹭"] {
            mentions.insert(name, "X");
        }
        for (text, expected) in [
            ("HERON's report, heron_2026.csv", "X's report, X_2026.csv"),
            ("Theron saw a heronry", "Theron saw a heronry"),
            ("agent\n1, Agent-1 and Agent 12", "X, X and Agent 12"),
            ("from Jose\u{301} (liaison) today", "from X today"),
            ("a word from A", "a word from X"),
            ("据白鹭报告", "据X报告"),
        ] {
            assert_eq!(mentions.replace(text), expected);
        }
    }
}
