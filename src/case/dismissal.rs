//! The review's findings that the analyst has looked at and set aside, and when they come back.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Case, Change, Frame, Handling, Item, ItemDelta, ItemId, Name, REDACTED, SharedList, SharedMap,
    SourceEdit, Weakness,
};
use crate::Result;

/// A finding that is set aside. Why is in the reason of the record that did it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    kind: Weakness,
    items: Arc<[ItemId]>,
}

impl Dismissal {
    pub fn new(kind: Weakness, items: &[ItemId]) -> Self {
        let mut items = items.to_vec();
        items.sort();
        items.dedup();
        Self {
            kind,
            items: items.into(),
        }
    }

    pub fn kind(&self) -> Weakness {
        self.kind
    }

    /// In order. There are none for a finding about the case as a whole.
    pub fn items(&self) -> &[ItemId] {
        &self.items
    }
}

/// The findings that are set aside. They are listed and stored in their own order, not as they came.
#[derive(Clone, Debug, Default)]
pub struct Dismissals {
    standing: SharedMap<Dismissal, ()>,
    /// Those made on each item since it last changed. Some may no longer stand.
    by_item: SharedMap<ItemId, SharedList<Dismissal>>,
}

fn sorted<'a>(all: impl Iterator<Item = &'a Dismissal>) -> std::vec::IntoIter<&'a Dismissal> {
    let mut all = Vec::from_iter(all);
    all.sort_unstable();
    all.into_iter()
}

impl Dismissals {
    pub fn len(&self) -> usize {
        self.standing.len()
    }

    pub fn is_empty(&self) -> bool {
        self.standing.is_empty()
    }

    pub fn contains(&self, dismissal: &Dismissal) -> bool {
        self.standing.contains_key(dismissal)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Dismissal> {
        sorted(self.standing.keys())
    }

    /// Those that `other` lacks.
    pub fn difference<'a>(&'a self, other: &Self) -> impl Iterator<Item = &'a Dismissal> {
        sorted(other.standing.dropped_since(&self.standing))
    }

    /// Those that only one of the two has.
    pub fn symmetric_difference<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = &'a Dismissal> {
        sorted(self.standing.differences(&other.standing))
    }

    pub fn insert(&mut self, dismissal: Dismissal) {
        for &id in dismissal.items() {
            self.by_item.edit(id, |all| all.push(dismissal.clone()));
        }
        self.standing.insert(dismissal, ());
    }

    pub fn remove(&mut self, dismissal: &Dismissal) {
        self.standing.remove(dismissal);
    }

    fn remove_those_on(&mut self, id: ItemId) {
        for dismissal in self.by_item.get(&id).into_iter().flatten() {
            self.standing.remove(dismissal);
        }
        self.by_item.remove(&id);
    }
}

impl PartialEq for Dismissals {
    fn eq(&self, other: &Self) -> bool {
        self.standing == other.standing
    }
}

impl Serialize for Dismissals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Dismissals {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut all = Self::default();
        for dismissal in Vec::deserialize(deserializer)? {
            all.insert(dismissal);
        }
        Ok(all)
    }
}

impl Change {
    /// Sets a finding aside until one of its items changes. Its record needs a reason.
    pub fn dismiss(kind: Weakness, items: impl AsRef<[ItemId]>) -> Self {
        Self::Dismiss(Dismissal::new(kind, items.as_ref()))
    }

    pub fn reopen(kind: Weakness, items: impl AsRef<[ItemId]>) -> Self {
        Self::Reopen(Dismissal::new(kind, items.as_ref()))
    }

    pub fn dismisses_a_finding(&self) -> bool {
        self.has_step(|step| matches!(step, Handling::Dismissing))
    }
}

impl Case {
    pub fn is_dismissed(&self, kind: Weakness, items: &[ItemId]) -> bool {
        let dismissals = &self.frame().dismissals;
        !dismissals.is_empty() && dismissals.contains(&Dismissal::new(kind, items))
    }

    /// Whether a dismissal stands in `other`, and its items are here as they are there.
    pub fn upholds(&self, dismissal: &Dismissal, other: &Self) -> bool {
        let is_alike = |&id: &ItemId| {
            self.get(id).is_some_and(|item| {
                other.get(id) == Some(item) && weigh_alike(self.frame(), other.frame(), item)
            })
        };
        other.frame().dismissals.contains(dismissal) && dismissal.items.iter().all(is_alike)
    }

    pub(super) fn dismiss(&mut self, dismissal: Dismissal) -> Result<()> {
        for &id in dismissal.items() {
            self.item(id)?;
        }
        self.frame_mut().set_dismissed(dismissal, true);
        Ok(())
    }

    /// Reopens the findings whose items a step has changed, or has had weighed otherwise than the
    /// frame `before` it did.
    pub(super) fn lapse_dismissals(&mut self, before: &Frame, stored: &[ItemDelta]) {
        for change in stored {
            if self.frame().dismissals.by_item.contains_key(&change.id) && is_revision(change) {
                self.frame_mut().dismissals.remove_those_on(change.id);
            }
        }
        let now = self.frame();
        if now.sources == before.sources
            && now.clusters == before.clusters
            && now.origins == before.origins
            && now.assumptions == before.assumptions
        {
            return;
        }
        let mut lapsed = Vec::new();
        for dismissal in now.dismissals.standing.keys() {
            let mut items = dismissal.items.iter().filter_map(|&id| self.get(id));
            if items.any(|item| !weigh_alike(before, now, item)) {
                lapsed.push(dismissal.clone());
            }
        }
        for dismissal in lapsed {
            self.frame_mut().set_dismissed(dismissal, false);
        }
    }
}

impl Frame {
    pub(super) fn set_dismissed(&mut self, dismissal: Dismissal, is_dismissed: bool) {
        let dismissals = &mut self.dismissals;
        if is_dismissed {
            dismissals.insert(dismissal);
        } else {
            dismissals.remove(&dismissal);
        }
    }
}

/// A redaction makes every wording of an item the same, and must not take back the lapse that a
/// rewording caused.
fn is_revision(change: &ItemDelta) -> bool {
    let is_reworded_or_more =
        |before: &Arc<Item>| change.after.as_ref() != Some(before) || before.text == REDACTED;
    change.before.as_ref().is_some_and(is_reworded_or_more)
}

/// Whether two frames say the same of an item's source, cluster and assumptions.
fn weigh_alike(one: &Frame, other: &Frame, item: &Item) -> bool {
    let same_source = |name: &Name| {
        let edits = one.source(name).edits_to(other.source(name));
        edits
            .iter()
            .all(|it| matches!(it, SourceEdit::Alias(_) | SourceEdit::Ruling(_)))
    };
    let same_cluster = |name: &Name| {
        let origin = one.origins.get(name);
        one.overlap(name) == other.overlap(name)
            && origin == other.origins.get(name)
            && origin.is_none_or(same_source)
    };
    let same_assumption = |name: &Name| one.holds(name) == other.holds(name);
    item.source.as_ref().is_none_or(same_source)
        && item.cluster.as_ref().is_none_or(same_cluster)
        && item.rests_on.iter().all(same_assumption)
}
