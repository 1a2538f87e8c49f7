//! A map that its copies share.

use std::fmt::{self, Debug};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tree::Tree;

/// Only those in use take any room.
const BUCKETS: u64 = 1 << 15;

/// It keeps its entries in the order in which their keys were first put in, and each key as it was
/// then spelt. Two maps are equal whatever their order.
#[derive(Clone)]
pub struct SharedMap<K, V> {
    /// By place. One that is removed leaves a gap, so that the others keep theirs.
    entries: Tree<(K, V)>,
    /// By the hash of a key, the places at which to look for it.
    buckets: Tree<Vec<usize>>,
    next_place: usize,
    len: usize,
}

fn bucket_of(key: &impl Hash) -> usize {
    (FixedState::default().hash_one(key) % BUCKETS) as usize
}

impl<K, V> SharedMap<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn at(&self, place: usize) -> Option<(&K, &V)> {
        self.entries.get(place).map(|(key, value)| (key, value))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> + Clone {
        (0..self.next_place).filter_map(|place| self.at(place))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// Its entries that `other` does not share, in order. They may still be equal to some of its.
    fn unshared<'a>(
        &'a self,
        other: &Self,
    ) -> impl Iterator<Item = (&'a K, &'a V)> + use<'a, K, V> {
        let places = self.entries.unshared(&other.entries).into_iter();
        places.filter_map(|place| self.at(place))
    }
}

impl<K: Eq + Hash, V> SharedMap<K, V> {
    fn place_of(&self, key: &K) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let mut places = self.buckets.get(bucket_of(key))?.iter().copied();
        places.find(|&place| self.at(place).is_some_and(|(held, _)| held == key))
    }

    pub fn get_key_value(&self, key: &K) -> Option<(&K, &V)> {
        self.at(self.place_of(key)?)
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.get_key_value(key).map(|(_, value)| value)
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.place_of(key).is_some()
    }

    /// Its entries that `earlier` lacks or has otherwise, in order.
    pub fn changed_since<'a>(&'a self, earlier: &Self) -> impl Iterator<Item = (&'a K, &'a V)>
    where
        V: PartialEq,
    {
        let unshared = self.unshared(earlier);
        unshared.filter(|&(key, value)| earlier.get(key) != Some(value))
    }

    /// The keys of `earlier` that it lacks, in their order there.
    pub fn dropped_since<'a>(&self, earlier: &'a Self) -> impl Iterator<Item = &'a K> {
        let unshared = earlier.unshared(self).map(|(key, _)| key);
        unshared.filter(|key| !self.contains_key(key))
    }

    /// The keys that have changed since `earlier`, and then those that were dropped.
    pub fn differences<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a K>
    where
        V: PartialEq,
    {
        let changed = self.changed_since(earlier).map(|(key, _)| key);
        changed.chain(self.dropped_since(earlier))
    }

    fn fill(&mut self, place: usize, key: K, value: V) {
        self.buckets.get_mut(bucket_of(&key)).push(place);
        *self.entries.slot(place) = Some(Arc::new((key, value)));
        self.next_place = self.next_place.max(place + 1);
        self.len += 1;
    }

    fn vacate(&mut self, place: usize) {
        if let Some(entry) = self.entries.slot(place).take() {
            let bucket = self.buckets.get_mut(bucket_of(&entry.0));
            bucket.retain(|&other| other != place);
            self.len -= 1;
        }
    }

    pub fn remove(&mut self, key: &K) {
        if let Some(place) = self.place_of(key) {
            self.vacate(place);
        }
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&K) -> bool) {
        for place in 0..self.next_place {
            if self.at(place).is_some_and(|(key, _)| !is_kept(key)) {
                self.vacate(place);
            }
        }
    }

    /// Turns this map, which `convert` made from `old`, into what it would make from `new`. It must
    /// give each key a different one, or else leave its entry out.
    pub fn follow(
        &mut self,
        old: &Self,
        new: &Self,
        mut convert: impl FnMut(&K, &V) -> Option<(K, V)>,
    ) {
        for place in new.entries.unshared(&old.entries) {
            self.vacate(place);
            let entry = new.at(place);
            if let Some((key, value)) = entry.and_then(|(key, value)| convert(key, value)) {
                self.fill(place, key, value);
            }
        }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> SharedMap<K, V> {
    fn value_mut(&mut self, place: usize) -> Option<&mut V> {
        let entry = self.entries.slot(place).as_mut()?;
        Some(&mut Arc::make_mut(entry).1)
    }

    /// Gives the value that the key had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let Some(place) = self.place_of(&key) else {
            self.fill(self.next_place, key, value);
            return None;
        };
        Some(std::mem::replace(self.value_mut(place)?, value))
    }

    /// Inserts the key's value or, if it is to have none, removes it.
    pub fn set(&mut self, key: K, value: Option<V>) {
        match value {
            Some(value) => drop(self.insert(key, value)),
            None => self.remove(&key),
        }
    }

    /// Changes a key's value, which begins as the default.
    pub fn edit(&mut self, key: K, edit: impl FnOnce(&mut V))
    where
        V: Default,
    {
        let mut value = self.get(&key).cloned().unwrap_or_default();
        edit(&mut value);
        self.insert(key, value);
    }

    /// Changes every value, in order. None is shared afterwards.
    pub fn edit_all(&mut self, mut edit: impl FnMut(&mut V)) {
        for place in 0..self.next_place {
            if let Some(value) = self.value_mut(place) {
                edit(value);
            }
        }
    }
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self {
            entries: Tree::default(),
            buckets: Tree::default(),
            next_place: 0,
            len: 0,
        }
    }
}

impl<K: Eq + Hash, V: PartialEq> PartialEq for SharedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.changed_since(other).next().is_none()
    }
}

impl<K: Debug, V: Debug> Debug for SharedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<K: Clone + Eq + Hash, V: Clone> FromIterator<(K, V)> for SharedMap<K, V> {
    fn from_iter<Entries: IntoIterator<Item = (K, V)>>(entries: Entries) -> Self {
        let mut map = Self::default();
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}

impl<K: Serialize, V: Serialize> Serialize for SharedMap<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, K, V> Deserialize<'de> for SharedMap<K, V>
where
    K: Clone + Eq + Hash + Deserialize<'de>,
    V: Clone + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IndexMap::<K, V>::deserialize(deserializer).map(Self::from_iter)
    }
}
