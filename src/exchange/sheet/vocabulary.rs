//! The words by which headings and rows' labels are known. They are data, in `assets/tables.ron`.

use std::ops::Range;
use std::sync::LazyLock;

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::headings::Term;
use super::rows::RowRole;

pub static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| ron::from_str(include_str!("../../../assets/tables.ron")).unwrap_or_default());

type Words = HashSet<CompactString>;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub columns: Glossary<Term>,
    pub rows: Glossary<RowRole>,
    fillers: Words,
    pub asides: Vec<String>,
    pub links: Words,
    pub events: Vec<String>,
    pub seen: Words,
    pub absent: Words,
    pub pending: Words,
    pub degrees: Words,
    pub against: Words,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<Meaning> {
    means: Meaning,
    #[serde(default)]
    is: Vec<String>,
    #[serde(default)]
    keys: Words,
    #[serde(default)]
    like: Vec<String>,
    #[serde(default)]
    hints: Words,
}

/// The words on either side of a name.
#[derive(Debug)]
struct Pattern {
    before: Vec<CompactString>,
    after: Vec<CompactString>,
}

#[derive(Debug, Deserialize)]
#[serde(
    from = "Vec<Entry<Meaning>>",
    bound = "Meaning: Copy + Deserialize<'de>"
)]
pub struct Glossary<Meaning> {
    entries: Vec<Entry<Meaning>>,
    phrases: HashMap<CompactString, Meaning>,
    patterns: Vec<(Pattern, Meaning)>,
    /// Every key, and every word of a phrase.
    known: Words,
}

impl<Meaning: Copy> Default for Glossary<Meaning> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<Meaning: Copy> From<Vec<Entry<Meaning>>> for Glossary<Meaning> {
    fn from(entries: Vec<Entry<Meaning>>) -> Self {
        let mut phrases = HashMap::default();
        let mut patterns = Vec::new();
        let mut known = Words::default();
        for entry in &entries {
            known.extend(entry.keys.iter().cloned());
            for phrase in &entry.is {
                let words: Vec<_> = words(phrase).collect();
                let whole: CompactString = words.iter().map(CompactString::as_str).collect();
                phrases.entry(whole.clone()).or_insert(entry.means);
                known.insert(whole);
                // "False-positive rate" has two words.
                for [first, second] in words.array_windows() {
                    known.insert(first.clone() + second);
                }
                known.extend(words);
            }
            for (before, after) in entry.like.iter().filter_map(|it| it.split_once('*')) {
                let before = words(before).collect();
                let after = words(after).collect();
                patterns.push((Pattern { before, after }, entry.means));
            }
        }
        Self {
            entries,
            phrases,
            patterns,
            known,
        }
    }
}

impl<Meaning: Copy> Glossary<Meaning> {
    /// What a text means if it is a phrase, or is made of one entry's keys and of fillers.
    pub fn meaning(&self, text: &str) -> Option<Meaning> {
        let is_known = |word: &str| self.known.contains(word) || is_filler(word);
        // Nearly every text is an item's, and one plain word shows that without taking it apart.
        let is_strange = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_alphabetic())
                && !is_known(&CompactString::from(word).to_ascii_lowercase())
        };
        let mut plain = text.split_ascii_whitespace().rev();
        if plain.any(is_strange) || !words(text).all(|word| is_known(&word)) {
            return None;
        }
        if let Some(&meaning) = self.phrases.get(&squashed(text)) {
            return Some(meaning);
        }
        let words: Vec<_> = words(text).collect();
        let fits = |entry: &&Entry<Meaning>| {
            let is_key = |word| entry.keys.contains(word);
            words.iter().any(is_key) && words.iter().all(|word| is_key(word) || is_filler(word))
        };
        self.entries.iter().find(fits).map(|entry| entry.means)
    }

    /// The meaning of the first pattern that a text fits, and what stands in place of its `*`.
    pub fn pattern<'t>(&self, text: &'t str) -> Option<(Meaning, &'t str)> {
        let (words, spans): (Vec<_>, Vec<_>) = spanned_words(text).unzip();
        let (pattern, meaning) = self
            .patterns
            .iter()
            .find(|(Pattern { before, after }, _)| {
                words.len() > before.len() + after.len()
                    && words.starts_with(before)
                    && words.ends_with(after)
            })?;
        let start = spans[pattern.before.len()].start;
        let end = spans[spans.len() - pattern.after.len() - 1].end;
        Some((*meaning, &text[start..end]))
    }

    /// The meaning that a text leans to, by starting with a key or by having only hints and
    /// fillers.
    pub fn leaning(&self, text: &str) -> Option<Meaning> {
        let first = words(text).next()?;
        let leans = |entry: &&Entry<Meaning>| {
            let is_hint = |word: &CompactString| entry.hints.contains(word);
            entry.keys.contains(&first)
                || (words(text).all(|it| is_hint(&it) || is_filler(&it))
                    && words(text).any(|it| is_hint(&it)))
        };
        self.entries.iter().find(leans).map(|entry| entry.means)
    }

    /// Whether every word of a text is a hint or a filler, so that it tells of no evidence.
    pub fn has_only_hints(&self, text: &str) -> bool {
        let is_hint = |word: &CompactString| self.entries.iter().any(|it| it.hints.contains(word));
        words(text).all(|word| is_hint(&word) || is_filler(&word))
    }

    /// The meanings that some word of a text suggests.
    pub fn hints(&self, text: &str) -> impl Iterator<Item = Meaning> {
        let words: Vec<_> = words(text).collect();
        let is_hinted = move |entry: &&Entry<Meaning>| {
            let mut words = words.iter();
            words.any(|word| entry.keys.contains(word) || entry.hints.contains(word))
        };
        self.entries.iter().filter(is_hinted).map(|it| it.means)
    }
}

/// Whether a word names nothing: a filler, a bracket, a number, or an item's id.
pub fn is_filler(word: &str) -> bool {
    let digits = word.strip_prefix('e').unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number || matches!(word, "(" | ")" | "/") || VOCABULARY.fillers.contains(word)
}

/// The words of a text in lower case. Each sign that can bear on its meaning is a word too.
pub fn words(text: &str) -> impl Iterator<Item = CompactString> {
    spanned_words(text).map(|(word, _)| word)
}

pub fn squashed(text: &str) -> CompactString {
    words(text).collect()
}

/// The plain form of a sign that can bear on a heading's meaning.
pub fn sign(c: char) -> Option<char> {
    match c {
        '(' | '[' | '{' | '（' => Some('('),
        ')' | ']' | '}' | '）' => Some(')'),
        '|' | '｜' | '∣' | '│' | '¦' => Some('|'),
        '-' | '−' | '–' | '‐' | '‑' | '⁻' => Some('-'),
        '+' | '⁺' => Some('+'),
        '¬' | '~' | '￢' => Some('¬'),
        '×' | '*' => Some('×'),
        '#' | '/' => Some(c),
        _ => None,
    }
}

fn spanned_words(text: &str) -> impl Iterator<Item = (CompactString, Range<usize>)> {
    // Stars around a text only make it bold.
    let mut at = text.len() - text.trim_start_matches('*').len();
    let text = &text[..at.max(text.trim_end_matches('*').len())];
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|c: char| c.is_alphanumeric() || sign(c).is_some())?;
        // Most words are all ASCII, and are quicker copied whole.
        let plain = text[start..].bytes().take_while(u8::is_ascii_alphanumeric);
        at = start + plain.count();
        let mut word = CompactString::from(&text[start..at]);
        word.make_ascii_lowercase();
        for c in text[at..].chars() {
            let next = at + c.len_utf8();
            if c.is_alphanumeric() {
                word.extend(c.to_lowercase());
            } else if at == start {
                word.extend(sign(c));
                at = next;
                break;
            } else if sign(c) != Some('-') || !text[next..].starts_with(char::is_alphabetic) {
                // Only a hyphen within a word, as in "pre-test", does not end it.
                break;
            }
            at = next;
        }
        Some((word, start..at))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_asset_is_sound() {
        ron::from_str::<Vocabulary>(include_str!("../../../assets/tables.ron")).unwrap();
    }

    #[test]
    fn a_hyphen_joins_words_and_a_minus_stands_alone() {
        let words: Vec<_> = words("**Pre-test LR− [95%]**").collect();
        assert_eq!(words, ["pretest", "lr", "-", "(", "95", ")"]);
    }
}
