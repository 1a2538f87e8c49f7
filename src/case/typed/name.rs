//! The name of a hypothesis, source, cluster or person.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use compact_str::CompactString;
use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::{Result, limits, refuse};

/// Keeps its spelling, but compares without regard to letter case: `heron` is `Heron`, not a second
/// source.
#[derive(Clone, Debug)]
pub struct Name(CompactString);

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Named {
    Source,
    Cluster,
    Assumption,
    Alternative,
    Hypothesis,
    Point,
}

impl Name {
    pub fn parse(text: &str) -> Result<Self> {
        limits::NAME.check_text(text)?;
        let mut name = CompactString::default();
        for word in text.split_whitespace() {
            if !name.is_empty() {
                name.push(' ');
            }
            // An accent typed on a Mac is a separate character, and must not make a second name.
            if word.is_ascii() {
                name.push_str(word)
            } else {
                name.extend(word.nfc())
            }
        }
        if name.is_empty() {
            refuse!("a name cannot be blank");
        }
        Ok(Self(name))
    }

    /// Words that are not blank as a name, cut to fit. From the second on, it ends in its number.
    pub fn numbered(words: &str, number: usize) -> Self {
        let ending = match number {
            ..=1 => String::new(),
            _ => format!(" ({number})"),
        };
        let kept = words.chars().take(limits::NAME.most - ending.len());
        Self(kept.chain(ending.chars()).collect())
    }

    /// The first of [`Self::numbered`] that is not taken.
    pub fn unlike(words: &str, taken: &HashSet<&Self>) -> Self {
        let mut number = 1;
        while taken.contains(&Self::numbered(words, number)) {
            number += 1;
        }
        Self::numbered(words, number)
    }

    pub fn is(&self, text: &str) -> bool {
        Self::parse(text).is_ok_and(|other| other == *self)
    }

    fn folded(&self) -> impl Iterator<Item = char> {
        self.0.chars().flat_map(char::to_lowercase)
    }

    fn stored(&self) -> CompactString {
        self.0.clone()
    }

    fn from_stored(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

super::stored_as_string!(Name);

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        // The first way skips the Unicode tables.
        if self.0.is_ascii() && other.0.is_ascii() {
            self.0.eq_ignore_ascii_case(&other.0)
        } else {
            self.folded().eq(other.folded())
        }
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mix = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3);
        // Both arms give the same value; the first skips the Unicode tables.
        let hash = if self.0.is_ascii() {
            let folded = self
                .0
                .bytes()
                .map(|byte| char::from(byte.to_ascii_lowercase()));
            folded.fold(0, mix)
        } else {
            self.folded().fold(0, mix)
        };
        state.write_u64(hash);
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&crate::text::one_line(&self.0))
    }
}
