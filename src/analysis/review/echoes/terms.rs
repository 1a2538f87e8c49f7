//! The words, names, figures and links that could mark out a story.

use std::ops::Index;
use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use foldhash::{HashMap, HashSet};
use unicode_segmentation::UnicodeSegmentation;

use crate::case::{Frame, Item};

/// Only the start of a long text is read.
const MOST_WORDS: usize = 200;

/// With these, a text says that it is a further observation.
const ANOTHER: [&str; 7] = [
    "second",
    "third",
    "fourth",
    "another",
    "separate",
    "independent",
    "independently",
];

/// The stems with which a text says that it passes something on.
const RETELLS: [&str; 7] = [
    "repeat", "cit", "quot", "retell", "echo", "relay", "reprint",
];

static COMMON: LazyLock<HashSet<CompactString>> = LazyLock::new(|| {
    let lines = include_str!("../../../../assets/common-words.txt").lines();
    let lines = lines.filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).map(stem).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(usize);

/// A term is of the last of these that any use of it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    /// The rest of a name, or two characters of a script that has no spaces.
    Fragment,
    Word,
    /// A name, or a figure of three or more digits.
    Particular,
    Link,
}

#[derive(Debug)]
pub struct Term {
    pub spelling: CompactString,
    /// The items that use it, in order.
    pub items: Vec<usize>,
    sort: Sort,
}

impl Term {
    /// What it is worth as a sign that two items which share it are one story.
    pub fn points(&self) -> f64 {
        match self.sort {
            Sort::Fragment => 0.5,
            Sort::Word => 1.0,
            Sort::Particular => 2.0,
            Sort::Link => 4.0,
        }
    }
}

/// One item's terms.
#[derive(Debug, Default)]
pub struct Keywords {
    /// In order, each with whether it is in the name of the item's own source.
    terms: Vec<(TermId, bool)>,
    /// Those of them that are the item's own links and files.
    pub cited: Vec<TermId>,
    figures: Vec<CompactString>,
    pub says_it_is_another: bool,
    pub says_it_retells: bool,
}

impl Keywords {
    pub fn terms(&self) -> impl Iterator<Item = TermId> {
        self.terms.iter().map(|&(id, _)| id)
    }

    pub fn terms_and_roles(&self) -> impl Iterator<Item = (TermId, bool)> {
        self.terms.iter().copied()
    }

    /// To have the same source is no sign of an echo, but to name another item's source is.
    pub fn shared_with(&self, other: &Self) -> impl Iterator<Item = TermId> {
        self.terms.iter().filter_map(|&(id, is_own_source)| {
            let found = other.terms.binary_search_by_key(&id, |&(id, _)| id).ok()?;
            (!is_own_source || !other.terms[found].1).then_some(id)
        })
    }

    /// Whether the other has, anywhere, one of this item's own links or files.
    pub fn is_cited_by(&self, other: &Self) -> bool {
        other.terms().any(|id| self.cited.contains(&id))
    }

    /// The points of all that it says.
    pub fn size(&self, vocabulary: &Vocabulary) -> f64 {
        let said = self
            .terms
            .iter()
            .filter(|(id, is_own_source)| !is_own_source && !self.cited.contains(id));
        said.map(|&(id, _)| vocabulary[id].points()).sum()
    }

    /// Whether both give figures, and none is the same.
    pub fn has_other_figures_than(&self, other: &Self) -> bool {
        !self.figures.is_empty()
            && !other.figures.is_empty()
            && !self.figures.iter().any(|it| other.figures.contains(it))
    }
}

#[derive(Debug)]
pub struct Vocabulary {
    terms: Vec<Term>,
    by_stem: HashMap<CompactString, TermId>,
    /// The words of the question and its hypotheses, which any item may use.
    topic: HashSet<CompactString>,
}

impl Index<TermId> for Vocabulary {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.terms[id.0]
    }
}

impl Vocabulary {
    pub fn about(frame: &Frame) -> Self {
        let names = frame.hypotheses.all().map(|(_, it)| &*it.name);
        let texts = names.chain([frame.question.as_str()]);
        Self {
            terms: Vec::new(),
            by_stem: HashMap::default(),
            topic: texts.flat_map(str::unicode_words).map(stem).collect(),
        }
    }

    /// Takes in an item. They must come in the order of their places.
    pub fn read(&mut self, place: usize, item: &Item) -> Keywords {
        let mut own = Keywords::default();
        let source = item.source.as_deref().unwrap_or_default();
        for word in source.unicode_words().filter(|it| !starts_with_digit(it)) {
            let id = self.word(word, Sort::Fragment);
            own.terms.extend(id.map(|id| (id, true)));
        }
        for text in item.prose() {
            for link in text.split_whitespace().filter_map(link) {
                let id = self.term(link.to_lowercase().into(), link, Sort::Link);
                own.terms.push((id, false));
            }
        }
        own.cited = self.cited_by(item);
        own.terms.extend(own.cited.iter().map(|&id| (id, false)));
        self.read_words(&item.text, &mut own);

        // The sort is stable, so a word of the source's name keeps that role.
        own.terms.sort_by_key(|&(id, _)| id);
        own.terms.dedup_by_key(|&mut (id, _)| id);
        for id in own.terms() {
            self.terms[id.0].items.push(place);
        }
        own
    }

    /// A file is known by its content, whatever it is called.
    fn cited_by(&mut self, item: &Item) -> Vec<TermId> {
        let mut cited = Vec::new();
        for typed in &item.links {
            // The space keeps a reference of one word apart from that word in a text.
            let (key, spelling) = match link(typed) {
                Some(page) => (page.to_lowercase(), page),
                None if is_address(typed) => continue,
                None => (format!(" {}", typed.to_lowercase()), &**typed),
            };
            cited.push(self.term(key.into(), spelling, Sort::Link));
        }
        for file in &item.files {
            let content = file.sha256.as_ref().unwrap_or(&file.path);
            cited.push(self.term(format_compact!("/{content}"), file.name(), Sort::Link));
        }
        cited
    }

    fn read_words(&mut self, text: &str, own: &mut Keywords) {
        let words = text.split_whitespace().filter(|it| !is_address(it));
        let words: Vec<&str> = words
            .flat_map(str::unicode_words)
            .take(MOST_WORDS)
            .collect();
        // In a headline or a cable, capitals say nothing.
        let capitals_tell = words.iter().any(|it| it.starts_with(char::is_lowercase));
        let is_name = |word: &str| capitals_tell && word.starts_with(char::is_uppercase);

        for (index, &word) in words.iter().enumerate() {
            let previous = index.checked_sub(1).map(|before| words[before]);
            own.says_it_is_another |= ANOTHER.iter().any(|it| it.eq_ignore_ascii_case(word));
            own.says_it_retells |= RETELLS.contains(&stem(word).as_str());
            let id = if starts_with_digit(word) {
                let figure = CompactString::from(word.replace(',', ""));
                own.figures.push(figure.clone());
                sort_of_figure(word).map(|sort| self.term(figure, word, sort))
            } else if is_one_character(word) {
                let previous = previous.filter(|it| is_one_character(it));
                let pair = previous.map(|previous| format_compact!("{previous}{word}"));
                pair.map(|pair| self.term(pair.clone(), &pair, Sort::Fragment))
            } else if !is_name(word) || index == 0 {
                self.word(word, Sort::Word)
            } else if index > 1 && previous.is_some_and(is_name) {
                self.word(word, Sort::Fragment)
            } else {
                self.word(word, Sort::Particular)
            };
            own.terms.extend(id.map(|id| (id, false)));
        }
    }

    /// `None` for a word that is too usual to mark out a story.
    fn word(&mut self, word: &str, sort: Sort) -> Option<TermId> {
        let stem = stem(word);
        let is_usual = stem.chars().count() < 3 || COMMON.contains(&stem);
        (!is_usual && !self.topic.contains(&stem)).then(|| self.term(stem, word, sort))
    }

    fn term(&mut self, stem: CompactString, spelling: &str, sort: Sort) -> TermId {
        let id = *self.by_stem.entry(stem).or_insert_with(|| {
            self.terms.push(Term {
                spelling: spelling.into(),
                items: Vec::new(),
                sort,
            });
            TermId(self.terms.len() - 1)
        });
        let term = &mut self.terms[id.0];
        term.sort = term.sort.max(sort);
        id
    }
}

/// A word in lower case, without the commonest English endings.
fn stem(word: &str) -> CompactString {
    let mut stem = CompactString::from_str_to_lowercase(word);
    for endings in [&["'s", "’s"][..], &["ing", "ed", "s"], &["e"]] {
        let kept = endings.iter().find_map(|it| stem.strip_suffix(it));
        if let Some(length) = kept.map(str::len).filter(|&length| length >= 3) {
            stem.truncate(length);
        }
    }
    stem
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether it is what the splitting of a script without spaces leaves.
fn is_one_character(word: &str) -> bool {
    word.len() >= 3 && word.graphemes(true).count() == 1
}

/// `None` for one digit or a year, which unrelated items share.
fn sort_of_figure(figure: &str) -> Option<Sort> {
    let is_year = figure.parse().is_ok_and(|n: u32| (1900..2100).contains(&n));
    match figure.chars().filter(char::is_ascii_digit).count() {
        _ if is_year => None,
        ..=1 => None,
        2 => Some(Sort::Word),
        _ => Some(Sort::Particular),
    }
}

fn is_address(word: &str) -> bool {
    word.contains("://") || word.starts_with("www.")
}

/// The address of a page, without what differs between two copies of it. A whole site is no story.
fn link(word: &str) -> Option<&str> {
    if !is_address(word) {
        return None;
    }
    let address = word.split_once("://").map_or(word, |(_, rest)| rest);
    let address = address.split('#').next()?.trim_start_matches("www.");
    let address = address.trim_end_matches(|c: char| !c.is_alphanumeric());
    address.contains('/').then_some(address)
}
