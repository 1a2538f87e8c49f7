//! Which markings apply to a version of an item, beyond the one that it bears.

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::case::{Case, Fate, Frame, Item, ItemId, SharedList, Submission, marking};
use crate::journal::{Entry, Hash, History, Kind};

type Markings = IndexSet<String, RandomState>;

#[derive(Debug)]
pub struct Covers {
    present: Case,
    /// The markings of the submissions that were merged into an item's notes.
    merged: HashMap<ItemId, Vec<String>>,
    /// The markings that an item bore when it was reworded or undone. One that was replaced while
    /// the words stood is not among them, since that is how a mistake is corrected.
    earlier: HashMap<ItemId, Vec<String>>,
    /// Those of the present items, each with how many bear it.
    on_items: IndexMap<String, usize, RandomState>,
    /// Those of words that only the trail still has.
    in_trail: Markings,
    ever: Markings,
    /// How many records have been looked at, and the hash of the last.
    seen: (usize, Option<Hash>),
}

fn note(markings: &mut Markings, marking: &str) {
    if !marking.is_empty() && !markings.contains(marking) {
        markings.insert(marking.to_owned());
    }
}

fn note_all<'a>(markings: &mut Markings, more: impl IntoIterator<Item = &'a str>) {
    for marking in more {
        note(markings, marking);
    }
}

fn note_for(by_item: &mut HashMap<ItemId, Vec<String>>, id: ItemId, item: &Item) {
    for marking in item.markings() {
        let markings = by_item.entry(id).or_default();
        if !markings.iter().any(|it| it == marking) {
            markings.push(marking.to_owned());
        }
    }
}

/// The submission, with the item into whose notes it was merged, if it was.
fn as_merged(submission: &Submission) -> Option<(ItemId, &Item)> {
    match submission.fate {
        Fate::Merged(id) => Some((id, &submission.item)),
        Fate::Waiting | Fate::Accepted(_) | Fate::Declined => None,
    }
}

impl Covers {
    pub fn of(present: &Case, history: Option<&History>) -> Self {
        let mut covers = Self {
            present: Case::blank(),
            merged: HashMap::default(),
            earlier: HashMap::default(),
            on_items: IndexMap::default(),
            in_trail: Markings::default(),
            ever: Markings::default(),
            seen: (0, None),
        };
        covers.move_to(present);
        if let Some(history) = history {
            covers.look_back(history);
        }
        covers
    }

    /// Follows a history that has grown, at the cost of its new records alone.
    pub fn follow(&mut self, history: &History) {
        let (seen, hash) = self.seen;
        let is_the_same = history.entry(seen).is_ok_and(|entry| entry.hash == hash);
        let is_redaction = |entry: &Entry| matches!(entry.kind, Kind::Redacted(_));
        if !is_the_same || history.entries()[seen..].iter().any(is_redaction) {
            *self = Self::of(history.case(), Some(history));
        } else if seen < history.len() {
            self.move_to(history.case());
            self.look_back(history);
        }
    }

    fn move_to(&mut self, present: &Case) {
        for id in present.differences(&self.present) {
            for marking in self.present.get(id).into_iter().flat_map(Item::markings) {
                if let Some(count) = self.on_items.get_mut(marking) {
                    *count -= 1;
                }
            }
            for marking in present.get(id).into_iter().flat_map(Item::markings) {
                *self.on_items.entry(marking.to_owned()).or_default() += 1;
            }
        }
        self.on_items.retain(|_, count| *count > 0);
        self.present = present.clone();
        self.merged.clear();
        for submission in &present.frame().panel.submissions {
            if let Some((id, item)) = as_merged(submission) {
                note_for(&mut self.merged, id, item);
            }
        }
    }

    fn look_back(&mut self, history: &History) {
        // What was last noted, so that the next record need only add what differs.
        let mut noted_frame = &Frame::default();
        let mut noted_submissions = &SharedList::default();
        for entry in &history.entries()[self.seen.0..] {
            note_all(&mut self.in_trail, marking::marks_in(&entry.reason));
            let delta = &entry.delta;
            let old = &delta.before;
            let new = &delta.after;
            note(&mut self.ever, &old.classification);
            if old.question != new.question
                || old.notes != new.notes
                || old.conclusion != new.conclusion
            {
                note_all(&mut self.in_trail, old.own_markings());
            }
            let lost_submissions = new.panel.submissions.len() < old.panel.submissions.len();
            if lost_submissions || old.alternatives != new.alternatives {
                note_all(&mut self.ever, old.markings_since(noted_frame));
                noted_frame = old;
            }
            if !delta.items.is_empty() && !Arc::ptr_eq(&old.panel, &new.panel) {
                for submission in old.panel.submissions.changed_since(noted_submissions) {
                    if let Some((id, item)) = as_merged(submission) {
                        note_for(&mut self.earlier, id, item);
                        note_all(&mut self.in_trail, item.markings());
                    }
                }
                noted_submissions = &old.panel.submissions;
            }
            for change in &delta.items {
                let Some(before) = &change.before else {
                    continue;
                };
                note_all(&mut self.ever, before.markings());
                let after = change.after.as_ref();
                if !after.is_some_and(|after| before.has_same_words(after)) {
                    note_for(&mut self.earlier, change.id, before);
                    note_all(&mut self.in_trail, before.markings());
                }
            }
        }
        self.seen = (history.len(), history.last().hash);
    }

    /// Those of the present case, and of words that only the trail still has.
    fn standing(&self) -> impl Iterator<Item = &str> {
        let held = self.on_items.keys().chain(&self.in_trail);
        self.present
            .frame()
            .markings()
            .chain(held.map(String::as_str))
    }

    /// Every marking that applies to this version of an item, apart from the case's own.
    pub(super) fn of_item<'a>(
        &'a self,
        id: ItemId,
        version: &'a Item,
    ) -> impl Iterator<Item = &'a str> {
        let now = self.present.get(id);
        let is_earlier = || !now.is_some_and(|now| now.has_same_words(version));
        let earlier = self.earlier.get(&id).filter(|_| is_earlier());
        let other = now.filter(|now| !std::ptr::eq(*now, version));
        let borne = [Some(version), other].into_iter().flatten();
        let carried = self.merged.get(&id).into_iter().chain(earlier).flatten();
        borne
            .flat_map(Item::markings)
            .chain(carried.map(String::as_str))
    }

    /// A copy of an item that bears all its markings, and so is still covered under another id.
    pub fn copy_of(&self, id: ItemId, item: &Item) -> Item {
        let mut copy = item.clone();
        let all = marking::banner(&item.classification, self.of_item(id, item));
        if all != item.effective_marking() {
            copy.classification = all;
        }
        copy
    }

    /// Every marking that anything in the case has ever borne.
    pub(super) fn ever(&self) -> impl Iterator<Item = &str> {
        self.ever.iter().map(String::as_str).chain(self.standing())
    }

    /// The banner of a screen that shows one state of the case, with the latest records or, if
    /// `with_trail`, with any of them.
    pub fn banner_over(&self, shown: &Case, with_trail: bool) -> String {
        let past = self.ever.iter().filter(|_| with_trail).map(String::as_str);
        let changed = shown
            .differences(&self.present)
            .filter_map(|id| shown.get(id))
            .flat_map(Item::markings);
        let others = past.chain(self.standing()).chain(changed);
        marking::banner(&shown.frame().classification, others)
    }
}
