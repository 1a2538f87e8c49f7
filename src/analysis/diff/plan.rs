//! Finding what differs between two states, as parts that have yet to be weighed.

use std::sync::Arc;

use indexmap::IndexMap;

use super::items::ItemParts;
use super::summing::sum_up;
use super::topics::{self, Index, Topic};
use super::{ChangedItem, Kind, Part, Record};
use crate::case::{Delta, Frame, ItemId, Key, Name};
use crate::inference::{Model, Standing};

/// In the order in which they are taken: the date, and then the rest as they were made.
pub fn parts(from: &Model, records: &[Record], to: &Model) -> Vec<Part> {
    let index = Index::of(records);
    let mut topics: IndexMap<Topic, Vec<ChangedItem>> = IndexMap::new();
    for topic in topics::of_frames(from.case().frame(), to.case().frame()) {
        topics.insert(topic, Vec::new());
    }
    let mut parts = ItemParts::find(from, to, &index, &mut topics);
    for (topic, items) in topics {
        parts.extend(about(&topic, from, to).map(|part| Part {
            items,
            records: index.citations(&topic),
            ..part
        }));
    }
    let mut parts = sum_up(parts);
    parts.sort_by_key(|part| (part.position(), part.kind));

    let mut all = of_the_date(from, to, &index);
    all.extend(parts);
    let housekeeping = Part::new(Kind::Housekeeping, from, to);
    if !housekeeping_in(&housekeeping.from.frame, &housekeeping.to.frame).is_empty() {
        all.push(housekeeping);
    }
    all
}

fn about(topic: &Topic, from: &Model, to: &Model) -> Option<Part> {
    let plain = |kind| Part::new(kind, from, to);
    let of_hypotheses = |kind, hypotheses| Part {
        hypotheses,
        ..plain(kind)
    };
    let named = |kind, name: &Name| Part {
        names: vec![name.clone()],
        ..plain(kind)
    };
    Some(match topic {
        Topic::AsOf | Topic::Item(_) => return None,
        Topic::HalfLife => plain(Kind::HalfLife),
        Topic::Grades => plain(Kind::Grades),
        Topic::Question => plain(Kind::Question),
        Topic::Resolution => plain(Kind::Resolution),
        Topic::Adopted(id) => of_hypotheses(Kind::Adopted, vec![*id]),
        Topic::Split(id) => of_hypotheses(Kind::Split, vec![*id]),
        Topic::Joined(id) => of_hypotheses(Kind::Joined, vec![*id]),
        Topic::Retired(id) => of_hypotheses(Kind::Retired, vec![*id]),
        Topic::Renamed(id) => of_hypotheses(Kind::Renamed, vec![*id]),
        Topic::Deadline(id) => of_hypotheses(Kind::Deadline, vec![*id]),
        Topic::Priors(parent) => {
            let kept = topics::kept(from.case().hypotheses(), to.case().hypotheses(), *parent);
            of_hypotheses(Kind::Priors, kept)
        }
        Topic::Source(name) => named(Kind::Source, name),
        Topic::Cluster(name) => named(Kind::Cluster, name),
        Topic::Assumption(name) => named(Kind::Assumption, name),
    })
}

/// The items that a new date lets in or leaves out are no effect of ageing, so they stand apart.
fn of_the_date(from: &Model, to: &Model, index: &Index) -> Vec<Part> {
    if from.as_of() == to.as_of() {
        return Vec::new();
    }
    let changed = |id: ItemId| ChangedItem {
        id,
        before: from.case().shared(id),
        after: from.case().shared(id),
        named: to.case().shared(id).or(from.case().shared(id)),
    };
    let unreached = from.steps().iter().filter(|step| step.date > to.as_of());
    let is_due = |&id: &ItemId| {
        let is_reached = from
            .case()
            .get(id)
            .is_some_and(|it| it.date.day() <= to.as_of());
        is_reached && to.step_of(id).is_some()
    };
    let due = from.with_standing(Standing::Later).filter(is_due);
    let part = |kind, items| Part {
        items,
        records: index.citations(&Topic::AsOf),
        ..Part::new(kind, from, to)
    };
    let mut parts = vec![
        part(
            Kind::Unreached,
            unreached.map(|it| changed(it.id)).collect(),
        ),
        part(Kind::Time, Vec::new()),
        part(Kind::Due, due.map(changed).collect()),
    ];
    parts.retain(|part| part.kind == Kind::Time || !part.items.is_empty());
    parts
}

/// The values in which two frames differ that no other part tells of. Naming a point is not one.
pub fn housekeeping_in(old: &Arc<Frame>, new: &Arc<Frame>) -> Vec<Key> {
    let delta = Delta {
        before: old.clone(),
        after: new.clone(),
        items: Vec::new(),
        said: None,
        first_free: ItemId::at(0),
    };
    let is_housekeeping = |key: &Key| match key {
        Key::Source(name, _) => old.source(name).alias != new.source(name).alias,
        Key::Draft(id) => new.hypotheses.place(*id) == old.hypotheses.place(*id),
        Key::Question
        | Key::AsOf
        | Key::HalfLife
        | Key::Grades
        | Key::Hypothesis(_)
        | Key::Priors(_)
        | Key::Basis(_)
        | Key::Window(_)
        | Key::Overlap(_)
        | Key::Origin(_)
        | Key::Assumption(_)
        | Key::Mark(_)
        | Key::Resolution => false,
        Key::Classification
        | Key::Notes
        | Key::Scale
        | Key::Label(_)
        | Key::Warn(_)
        | Key::Alternative(_)
        | Key::Gut(_)
        | Key::Dismissed(_)
        | Key::Conclusion
        | Key::Answers(_)
        | Key::Former(_)
        | Key::Submission(..) => true,
        // No frame holds these.
        Key::Item(_) | Key::Field(..) | Key::Number(..) | Key::Numbers(_) | Key::Retracted(_) => {
            false
        }
    };
    let keys = delta.writes().into_iter().map(|write| write.key());
    keys.filter(is_housekeeping).collect()
}
