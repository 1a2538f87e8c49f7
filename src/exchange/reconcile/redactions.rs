//! Knowing the row of a redacted item by all that is left of it, and keeping its words out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::identity::{Identity, Kin, is_serial};
use super::memory::{Memory, original_name};
use super::values::Value;
use crate::case::{
    Assessment, Item, ItemId, ItemWordsMut, REDACTED, SensorReading, left_by_redaction,
};
use crate::exchange::{Label, Row};
use crate::journal::{History, Kind};

/// What is left of a redacted item, which may also have been undone.
#[derive(Debug, Default)]
pub struct Remains<'a> {
    versions: Vec<&'a Item>,
    /// The file that brought it, and its place among the rows that were then added.
    origin: Option<(&'a str, usize)>,
}

pub fn remains_in(history: &History) -> BTreeMap<ItemId, Remains<'_>> {
    let mut all: BTreeMap<ItemId, Remains> = BTreeMap::new();
    for entry in history.entries() {
        for change in &entry.delta.items {
            let item = change.after.as_deref();
            let is_redacted = |it: &&Item| it.text == REDACTED || all.contains_key(&change.id);
            let Some(item) = item.filter(is_redacted) else {
                continue;
            };
            let remains = all.entry(change.id).or_default();
            remains.versions.push(item);
            if let (Kind::Imported(file), None) = (&entry.kind, &change.before) {
                let first = entry.delta.first_free.index();
                remains.origin = Some((file, change.id.index().saturating_sub(first)));
            }
        }
    }
    all
}

impl Remains<'_> {
    /// Takes out of a row the words that the item has not had since, and tells if there were any.
    pub fn strip(&self, row: &mut Item, label: Option<&Label>) -> bool {
        let row_id = match label {
            Some(Label::Theirs(note)) => note,
            _ => "",
        };
        let mut had_words = false;
        for (field, words) in row.words_mut() {
            match words {
                ItemWordsMut::Prose(text) => {
                    if !self.has_had(|it| field.get(it) == *text) {
                        had_words |= replace(text, left_by_redaction(field, row_id));
                    }
                }
                ItemWordsMut::Sensors(readings) => {
                    for SensorReading { sensor, .. } in readings {
                        if !self.has_had(|it| it.readings.iter().any(|it| it.sensor == *sensor)) {
                            had_words |= replace(sensor, "");
                        }
                    }
                }
                ItemWordsMut::Links(links) => {
                    if !self.has_had(|it| it.links == *links) {
                        had_words |= !std::mem::take(links).is_empty();
                    }
                }
                ItemWordsMut::Files(files) => {
                    if !self.has_had(|it| it.files == *files) {
                        had_words |= !std::mem::take(files).is_empty();
                    }
                }
                ItemWordsMut::Names(..) => {}
            }
        }
        had_words
    }

    fn has_had(&self, is_in: impl Fn(&Item) -> bool) -> bool {
        self.versions.iter().any(|version| is_in(version))
    }
}

/// Puts `left` in place of any other words, and tells if there were some.
fn replace(words: &mut String, left: &str) -> bool {
    let has_others = !words.is_empty() && words != left;
    if has_others {
        left.clone_into(words);
    }
    has_others
}

/// How well a row fits a redacted item. The better fit is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_sure: bool,
    is_held: bool,
    has_its_id: bool,
    /// How many of its date, source and numbers the row has.
    shared: usize,
    is_in_place: bool,
}

/// A row, and the redacted item that it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub row: usize,
    pub id: ItemId,
    pub is_sure: bool,
    /// Whether another row fits as well, and comes first.
    pub is_second: bool,
}

/// A file, once the rows that say what an item says have been matched.
pub struct Leftovers<'s, 'a> {
    pub memory: &'s Memory<'a>,
    pub kin: &'s Kin<'a>,
    pub rows: &'s [Row],
    pub items: &'s [Arc<Item>],
    pub named: &'s [Option<ItemId>],
    pub found: &'s [Identity],
    pub claimed: &'s [bool],
}

impl Leftovers<'_, '_> {
    pub fn matches(&self) -> Vec<Match> {
        if self.memory.redacted.is_empty() {
            return Vec::new();
        }
        let neighbours = self.neighbours();
        let mut pairs = Vec::new();
        for (&id, remains) in &self.memory.redacted {
            if self.claimed[id.index()] || self.has_come_again(id, remains) {
                continue;
            }
            for row in (0..self.rows.len()).filter(|&row| self.found[row] == Identity::New) {
                let fit = self.fit(row, neighbours[row], id, remains);
                pairs.extend(fit.map(|fit| (fit, id, row)));
            }
        }
        pairs.sort_by_key(|&(fit, id, row)| (Reverse(fit), id, row));

        let mut winners: BTreeMap<ItemId, Fit> = BTreeMap::new();
        let mut matches: BTreeMap<usize, Match> = BTreeMap::new();
        let matched = |row, id, is_sure, is_second| Match {
            row,
            id,
            is_sure,
            is_second,
        };
        for &(fit, id, row) in &pairs {
            if !winners.contains_key(&id) && !matches.contains_key(&row) {
                winners.insert(id, fit);
                matches.insert(row, matched(row, id, fit.is_sure, false));
            }
        }
        for &(fit, id, row) in &pairs {
            if winners.get(&id) == Some(&fit) && !matches.contains_key(&row) {
                matches.insert(row, matched(row, id, false, true));
            }
        }
        let seconds = matches.values().filter(|it| it.is_second);
        let doubted: BTreeSet<ItemId> = seconds.map(|it| it.id).collect();
        let settled = |it: Match| Match {
            is_sure: it.is_sure && !doubted.contains(&it.id),
            ..it
        };
        matches.into_values().map(settled).collect()
    }

    /// Whether it was undone, and its row has since been imported again without its words.
    fn has_come_again(&self, id: ItemId, remains: &Remains) -> bool {
        let case = self.memory.case();
        let mut later = self.memory.redacted.range(id..).skip(1);
        case.get(id).is_none()
            && later.any(|(&other, it)| {
                case.get(other).is_some() && it.origin.is_some() && it.origin == remains.origin
            })
    }

    /// For each row, the items of the nearest matched rows above and below it.
    fn neighbours(&self) -> Vec<[Option<ItemId>; 2]> {
        let mut neighbours = vec![[None; 2]; self.found.len()];
        for row in 1..self.found.len() {
            neighbours[row][0] = self.found[row - 1].id().or(neighbours[row - 1][0]);
        }
        for row in (1..self.found.len()).rev() {
            neighbours[row - 1][1] = self.found[row].id().or(neighbours[row][1]);
        }
        neighbours
    }

    fn fit(
        &self,
        index: usize,
        [above, below]: [Option<ItemId>; 2],
        id: ItemId,
        remains: &Remains,
    ) -> Option<Fit> {
        let memory = self.memory;
        let row = &self.rows[index];
        let item = &*self.items[index];
        let said = memory.sayings(id).iter().map(|saying| &*saying.item);
        let versions = || said.clone().chain(remains.versions.iter().copied());
        let hypotheses = memory.case().hypotheses();
        let has_date = row.dated && versions().any(|it| it.date.period() == item.date.period());
        let has_source = item.source.is_some() && versions().any(|it| it.source == item.source);
        let has_numbers = versions().any(|it| Value::Numbers.is_same(item, it, hypotheses));
        let is_assessed = item.assessment != Assessment::default();
        let shared = [has_date, has_source, has_numbers && is_assessed];
        let shared = shared.into_iter().filter(|&is_so| is_so).count();
        let differs = (row.dated && !has_date) || (item.source.is_some() && !has_source);

        let is_held = memory.case().get(id).is_some();
        let is_edited = self.kin.shares_a_row;
        let is_its_file = remains.origin.is_some_and(|(file, _)| {
            self.kin.includes(file) || original_name(file) == original_name(memory.file)
        });
        let is_related = is_edited || is_its_file || memory.as_exported(id).is_some();
        let label = row.label.as_ref().filter(|_| !is_serial(row));
        let has_its_id = match label {
            Some(Label::Theirs(note)) => versions().any(|it| it.row_id() == Some(note)),
            _ => label.is_some() && self.named[index] == Some(id),
        };
        let had_an_id = match label {
            Some(Label::Theirs(_)) => versions().any(|it| it.row_id().is_some()),
            _ => self.named[index].is_some_and(|it| memory.case().get(it).is_some()),
        };
        let is_another = label.is_some() && had_an_id && !has_its_id;
        let is_at_origin = remains.origin.is_some_and(|(_, place)| place == index);
        let is_in_place = if is_edited {
            above.is_none_or(|it| it < id) && below.is_none_or(|it| it > id)
        } else {
            is_at_origin
        };
        // A row at the end may have been added there, after the item's own was deleted.
        let is_enclosed = is_in_place && below.is_some();

        let is_sure = if !is_related {
            !differs && shared + usize::from(has_its_id) >= 3
        } else if has_its_id {
            is_edited || shared > 0
        } else if is_another {
            shared == 3
        } else {
            (!differs && has_numbers && (is_in_place || shared >= 2))
                || (!differs && is_enclosed)
                || (is_in_place && shared >= 2 && (is_edited || !differs))
        };
        let may_be = is_related
            && !is_another
            && ((!differs && (is_in_place || has_numbers))
                || (is_edited && (is_enclosed || shared >= 2)));
        (is_sure || may_be).then_some(Fit {
            is_sure,
            is_held,
            has_its_id,
            shared,
            is_in_place,
        })
    }
}
