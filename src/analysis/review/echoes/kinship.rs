//! Whether two reports have so much in common that one may retell the other.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::terms::{Keywords, Term, TermId, Vocabulary};
use crate::analysis::review::survey::{Counted, Survey};
use crate::analysis::rivals::NEGLIGIBLE;
use crate::case::{Item, day_number};

/// The points that make a tie. An uncommon word is worth 1.
const ENOUGH: f64 = 3.0;

/// Long texts share words by chance, so they must share this part of them.
const PART_OF_A_LONG_TEXT: f64 = 0.25;

/// Texts that share this part of their words are copies, however usual the words are in the case.
const PART_OF_A_COPY: f64 = 0.7;

/// The cosine between two rows from which they point the same way.
const SAME_WAY: f64 = 0.7;

/// How many of the latest items with the same numbers, or the same link, are compared with each.
const LATEST_ALIKE: usize = 4;

/// In a changing question, a retelling follows within this share of a half-life, or a week.
const SOON: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinship {
    /// Nearly the same words, or the same link or file.
    Copy,
    /// The same rare words, names, figures or links.
    Retelling,
}

#[derive(Debug)]
pub struct Tie {
    /// Places among the counted items.
    pub between: [usize; 2],
    pub kinship: Kinship,
    pub points: f64,
}

/// The counted items' words and numbers, in a form that is quick to compare.
pub struct Reports<'a> {
    survey: &'a Survey<'a>,
    vocabulary: Vocabulary,
    keywords: Vec<Keywords>,
    /// For each item, which of the case's different rows it has.
    row_of: Vec<usize>,
    /// For each row, the items that have it.
    with_row: Vec<Vec<usize>>,
    /// A word or a row is rare if no more items than this have it.
    rare: usize,
}

impl<'a> Reports<'a> {
    pub fn of(survey: &'a Survey<'a>) -> Self {
        let mut vocabulary = Vocabulary::about(survey.model.case().frame());
        let mut keywords = Vec::new();
        let mut rows: HashMap<Vec<u64>, usize> = HashMap::default();
        let mut row_of = Vec::new();
        let mut with_row: Vec<Vec<usize>> = Vec::new();
        for (place, counted) in survey.counted.iter().enumerate() {
            keywords.push(vocabulary.read(place, counted.item));
            let bits = counted.row.iter().map(|ln| ln.to_bits()).collect();
            let row = *rows.entry(bits).or_insert(with_row.len());
            with_row.resize_with(rows.len(), Vec::new);
            with_row[row].push(place);
            row_of.push(row);
        }
        Self {
            survey,
            vocabulary,
            keywords,
            row_of,
            with_row,
            rare: (survey.counted.len() / 20).clamp(8, 24),
        }
    }

    /// Each item is compared with a bounded number of earlier ones, so the cost is linear.
    pub fn ties(&self) -> Vec<Tie> {
        let mut ties = Vec::new();
        let mut earlier: Vec<usize> = Vec::new();
        for (later, own) in self.keywords.iter().enumerate() {
            earlier.clear();
            for term in own.terms().map(|id| &self.vocabulary[id]) {
                if self.is_rare(term) {
                    earlier.extend(term.items.iter().take_while(|&&item| item < later));
                }
            }
            let citing = own.cited.iter().map(|&id| &self.vocabulary[id].items);
            for alike in citing.chain([&self.with_row[self.row_of[later]]]) {
                let before = &alike[..alike.partition_point(|&item| item < later)];
                earlier.extend(before.iter().rev().take(LATEST_ALIKE));
            }
            earlier.sort_unstable();
            earlier.dedup();
            ties.extend(earlier.iter().filter_map(|&item| self.tie(item, later)));
        }
        ties
    }

    fn is_rare(&self, term: &Term) -> bool {
        term.items.len() <= self.rare
    }

    fn tie(&self, earlier: usize, later: usize) -> Option<Tie> {
        let [first, second] = [earlier, later].map(|item| &self.keywords[item]);
        let mut all = 0.0;
        let mut rare = 0.0;
        for term in first.shared_with(second).map(|id| &self.vocabulary[id]) {
            all += term.points();
            rare += if self.is_rare(term) {
                term.points()
            } else {
                0.0
            };
        }
        let size = |own: &Keywords| own.size(&self.vocabulary);
        let is_distinct = first.says_it_is_another
            || second.says_it_is_another
            || first.has_other_figures_than(second);

        let is_copy = all >= 2.0 && all >= PART_OF_A_COPY * size(first).midpoint(size(second));
        let mut points = rare + self.points_for_numbers(earlier, later);
        if first.says_it_retells || second.says_it_retells {
            points += 1.0;
        } else if is_distinct {
            points -= 1.0;
        }
        let needed = ENOUGH.max(PART_OF_A_LONG_TEXT * (size(first) * size(second)).sqrt());
        let has_one_origin = first.is_cited_by(second) || second.is_cited_by(first);
        let kinship = if has_one_origin || (is_copy && !is_distinct) {
            Kinship::Copy
        } else if rare >= 1.0 && points >= needed {
            Kinship::Retelling
        } else {
            return None;
        };
        let [first, second] = [earlier, later].map(|item| &self.survey.counted[item]);
        self.could_retell(first, second).then_some(Tie {
            between: [earlier, later],
            kinship,
            points,
        })
    }

    /// Anyone types 80 and 20 twice. Three or more values are seldom the same by chance.
    fn points_for_numbers(&self, earlier: usize, later: usize) -> f64 {
        let row = self.row_of[earlier];
        if row != self.row_of[later] || self.with_row[row].len() > self.rare {
            return 0.0;
        }
        let mut values = self.survey.counted[earlier].row.clone();
        values.sort_by(f64::total_cmp);
        values.dedup();
        if values.len() > 2 { 2.0 } else { 1.0 }
    }

    /// Whether, words apart, the later could be old news that the case counts as new.
    fn could_retell(&self, earlier: &Counted, later: &Counted) -> bool {
        let is_allowed_for = later.item.given.contains(&earlier.id)
            || earlier.item.given.contains(&later.id)
            || (earlier.item.cluster.is_some() && later.item.cluster.is_some());
        !is_allowed_for
            && earlier.item.outcome == later.item.outcome
            && cosine(&earlier.row, &later.row) >= SAME_WAY
            && !self.is_a_fresh_look(earlier.item, later.item)
    }

    /// Where the answer can change, to see the same thing again later is news.
    fn is_a_fresh_look(&self, earlier: &Item, later: &Item) -> bool {
        let frame = self.survey.model.case().frame();
        let Some(half_life) = frame.half_life.filter(|_| frame.is_changing()) else {
            return false;
        };
        let days = f64::from(day_number(later.date.day()) - day_number(earlier.date.day()));
        let is_category = |item: &Item| {
            let source = item.source.as_ref();
            source.is_some_and(|name| frame.source(name).category)
        };
        if earlier.source == later.source && !is_category(later) {
            return days > 0.0;
        }
        days >= 7.0 && days * half_life.rate() > SOON
    }

    pub fn have_same_numbers(&self, items: &[usize]) -> bool {
        let is_same = |pair: &[usize]| self.row_of[pair[0]] == self.row_of[pair[1]];
        items.windows(2).all(is_same)
    }

    /// The three terms that do most to tie some items together, as they were typed.
    pub fn shared_words(&self, items: &[usize]) -> Vec<String> {
        let mut uses: HashMap<TermId, (usize, bool)> = HashMap::default();
        for &item in items {
            for (id, is_own_source) in self.keywords[item].terms_and_roles() {
                let (count, is_only_a_source) = uses.entry(id).or_insert((0, true));
                *count += 1;
                *is_only_a_source &= is_own_source;
            }
        }
        let mut shared: Vec<(TermId, usize)> = uses
            .into_iter()
            .filter(|&(_, (count, is_only_a_source))| count > 1 && !is_only_a_source)
            .map(|(id, (count, _))| (id, count))
            .collect();
        shared.sort_by_key(|&(id, count)| {
            let tenths = self.vocabulary[id].points() * 10.0;
            (Reverse(count * tenths as usize), id)
        });
        let spelling = |&(id, _): &(TermId, usize)| self.vocabulary[id].spelling.to_string();
        shared.iter().take(3).map(spelling).collect()
    }
}

/// The cosine between two rows of logarithms, each about its mean. A flat row points nowhere.
fn cosine(a: &[f64], b: &[f64]) -> f64 {
    let mean = |row: &[f64]| row.iter().sum::<f64>() / row.len() as f64;
    let covariance = |x: &[f64], y: &[f64]| {
        let products: f64 = x.iter().zip(y).map(|(x, y)| x * y).sum();
        products - mean(x) * mean(y) * x.len() as f64
    };
    let lengths = [a, b].map(|row| covariance(row, row).max(0.0).sqrt());
    if lengths.iter().any(|&length| length < NEGLIGIBLE) {
        return 0.0;
    }
    covariance(a, b) / (lengths[0] * lengths[1])
}
