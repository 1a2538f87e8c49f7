//! What each record was about, so that a difference can be traced to the records that made it.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::{Citation, Record};
use crate::case::{Field, Frame, HypId, Hypotheses, Item, ItemId, Key, Name, Source};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    AsOf,
    HalfLife,
    Grades,
    Question,
    Resolution,
    Adopted(HypId),
    Split(HypId),
    Joined(HypId),
    Retired(HypId),
    Renamed(HypId),
    /// Those of a hypothesis's parts or, for `None`, of the hypotheses that are no part.
    Priors(Option<HypId>),
    Deadline(HypId),
    Source(Name),
    /// Its overlap, its origin or its members.
    Cluster(Name),
    /// Its chance, or the items that rest on it.
    Assumption(Name),
    /// Any other value of an item, or whether the case holds it.
    Item(Key),
}

pub fn of_frames(old: &Frame, new: &Frame) -> IndexSet<Topic> {
    let mut topics = IndexSet::new();
    if std::ptr::eq(old, new) {
        return topics;
    }
    let lasts = |frame: &Frame| frame.half_life.filter(|_| frame.is_changing());
    for (topic, differs) in [
        (Topic::AsOf, old.as_of != new.as_of),
        (Topic::HalfLife, lasts(old) != lasts(new)),
        (Topic::Grades, old.grades != new.grades),
        (Topic::Question, old.question != new.question),
        (Topic::Resolution, !old.ends_as(new)),
    ] {
        topics.extend(differs.then_some(topic));
    }
    // Names compare without regard to case, but respelling one is still a change.
    let mut pairs = old.hypotheses.0.iter().zip(&new.hypotheses.0);
    if old.hypotheses != new.hypotheses || pairs.any(|(was, is)| *was.name != *is.name) {
        of_hypotheses(&old.hypotheses, &new.hypotheses, &mut topics);
    }

    let judged = |frame: &Frame, name| Source {
        alias: None,
        ruling: None,
        ..frame.source(name).clone()
    };
    let sources = new.sources.differences(&old.sources);
    let sources = sources.filter(|&name| judged(old, name) != judged(new, name));
    topics.extend(sources.cloned().map(Topic::Source));
    let overlaps = new.clusters.differences(&old.clusters);
    let clusters = overlaps.chain(new.origins.differences(&old.origins));
    topics.extend(clusters.cloned().map(Topic::Cluster));
    let assumptions = new.assumptions.differences(&old.assumptions);
    topics.extend(assumptions.cloned().map(Topic::Assumption));
    topics
}

fn of_hypotheses(old: &Hypotheses, new: &Hypotheses, topics: &mut IndexSet<Topic>) {
    let has_parts = |all: &Hypotheses| -> IndexMap<HypId, bool> {
        let places = all.places().into_iter();
        places.map(|it| (it.id, it.has_parts())).collect()
    };
    let was = has_parts(old);
    let now = has_parts(new);
    // A part that comes or goes with all its family is told of with its whole.
    let has_lasting_family = |parent: Option<HypId>| {
        parent.is_none_or(|id| was.get(&id) == Some(&true) && now.get(&id) == Some(&true))
    };
    for (&id, &is_split) in &now {
        let parent = new[id].parent;
        let Some(&was_split) = was.get(&id) else {
            topics.extend(has_lasting_family(parent).then_some(Topic::Adopted(id)));
            continue;
        };
        let is_first = new.family(parent).find(|it| was.contains_key(it)) == Some(id);
        for (topic, differs) in [
            (Topic::Split(id), is_split && !was_split),
            (Topic::Joined(id), was_split && !is_split),
            (Topic::Renamed(id), *old[id].name != *new[id].name),
            (Topic::Deadline(id), old[id].window != new[id].window),
            (
                Topic::Priors(parent),
                is_first && priors_differ(old, new, parent),
            ),
        ] {
            topics.extend(differs.then_some(topic));
        }
    }
    for &id in was.keys() {
        if !now.contains_key(&id) && has_lasting_family(old[id].parent) {
            topics.insert(Topic::Retired(id));
        }
    }
}

/// The members that a family has at both ends.
pub fn kept(old: &Hypotheses, new: &Hypotheses, parent: Option<HypId>) -> Vec<HypId> {
    let earlier: Vec<HypId> = old.family(parent).collect();
    let later = new.family(parent);
    later.filter(|id| earlier.contains(id)).collect()
}

/// Whether two lists of weights stand in the same proportions, but for a stored prior's rounding.
pub fn are_in_proportion(one: &[f64], other: &[f64]) -> bool {
    let one_sum: f64 = one.iter().sum();
    let other_sum: f64 = other.iter().sum();
    one.iter().zip(other).all(|(a, b)| {
        let (a, b) = (a * other_sum, b * one_sum);
        (a - b).abs() <= 1e-6 * a.max(b)
    })
}

/// Making room for a newcomer, or closing a gap, in proportion is no change of the priors.
fn priors_differ(old: &Hypotheses, new: &Hypotheses, parent: Option<HypId>) -> bool {
    let kept = kept(old, new, parent);
    if old.family(parent).eq(new.family(parent)) {
        return kept.iter().any(|&id| old[id].prior != new[id].prior);
    }
    let shares =
        |all: &Hypotheses| -> Vec<f64> { kept.iter().filter_map(|&id| all.share(id)).collect() };
    !are_in_proportion(&shares(old), &shares(new))
}

pub fn of_item(id: ItemId, old: &Item, new: &Item) -> Vec<Topic> {
    let mut topics = Vec::new();
    for write in old.writes_to(id, new) {
        match write.key() {
            Key::Field(_, Field::Cluster) => {
                let cluster = new.cluster.as_ref().or(old.cluster.as_ref());
                topics.extend(cluster.cloned().map(Topic::Cluster));
            }
            Key::Field(_, Field::RestsOn) => {
                let named = old.rests_on.iter().chain(&new.rests_on);
                let differs = |it: &&Name| old.rests_on.contains(it) != new.rests_on.contains(it);
                topics.extend(named.filter(differs).cloned().map(Topic::Assumption));
            }
            key => topics.push(Topic::Item(key)),
        }
    }
    topics
}

/// How an item came into the case.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub record: &'a Record,
    pub item: &'a Arc<Item>,
}

/// The records of a stretch, by what they were about.
#[derive(Default)]
pub struct Index<'a> {
    records: HashMap<Topic, Vec<&'a Record>>,
    arrivals: HashMap<ItemId, Arrival<'a>>,
}

impl<'a> Index<'a> {
    pub fn of(records: &'a [Record]) -> Self {
        let mut index = Self::default();
        for record in records {
            for topic in of_frames(&record.delta.before, &record.delta.after) {
                index.note(topic, record);
            }
            index.note_items(record);
        }
        index
    }

    fn note_items(&mut self, record: &'a Record) {
        for change in &record.delta.items {
            let id = change.id;
            let arrival = self.arrivals.get(&id);
            let is_arriving = arrival.is_some_and(|it| std::ptr::eq(it.record, record));
            match (&change.before, &change.after) {
                (_, None) => self.note(Topic::Item(Key::Item(id)), record),
                (Some(old), Some(new)) if !is_arriving => {
                    for topic in of_item(id, old, new) {
                        self.note(topic, record);
                    }
                }
                (_, Some(item)) => {
                    self.arrivals.insert(id, Arrival { record, item });
                }
            }
        }
    }

    fn note(&mut self, topic: Topic, record: &'a Record) {
        let records = self.records.entry(topic).or_default();
        if !records.last().is_some_and(|&it| std::ptr::eq(it, record)) {
            records.push(record);
        }
    }

    pub fn records(&self, topic: &Topic) -> &[&'a Record] {
        self.records.get(topic).map_or(&[], Vec::as_slice)
    }

    pub fn citations(&self, topic: &Topic) -> Vec<Arc<Citation>> {
        let records = self.records(topic).iter();
        records.map(|it| it.citation.clone()).collect()
    }

    pub fn arrival(&self, id: ItemId) -> Option<Arrival<'a>> {
        self.arrivals.get(&id).copied()
    }
}
