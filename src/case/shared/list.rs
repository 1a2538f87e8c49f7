//! A list that its copies share.

use std::fmt::{self, Debug};
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tree::Tree;

const PAGE: usize = 16;

/// A change copies a page of its members, so they should be cheap to copy.
#[derive(Clone)]
pub struct SharedList<T> {
    pages: Tree<Vec<T>>,
    len: usize,
}

impl<T> SharedList<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn page(&self, number: usize) -> &[T] {
        self.pages.get(number).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.page(index / PAGE).get(index % PAGE)
    }

    pub fn iter(&self) -> Iter<'_, T> {
        Iter {
            list: self,
            indices: 0..self.len,
        }
    }

    pub fn contains(&self, wanted: &T) -> bool
    where
        T: PartialEq,
    {
        self.iter().any(|member| member == wanted)
    }

    /// The indices of the members that are wanted, in order.
    pub fn positions(&self, mut is_wanted: impl FnMut(&T) -> bool) -> Vec<usize> {
        let pages = 0..self.len.div_ceil(PAGE);
        let members = pages.flat_map(|page| self.page(page)).enumerate();
        members
            .filter_map(|(index, member)| is_wanted(member).then_some(index))
            .collect()
    }
}

impl<T: Clone> SharedList<T> {
    pub fn push(&mut self, member: T) {
        self.pages.get_mut(self.len / PAGE).push(member);
        self.len += 1;
    }

    fn truncate(&mut self, len: usize) {
        if len >= self.len {
            return;
        }
        self.pages.get_mut(len / PAGE).truncate(len % PAGE);
        for page in len.div_ceil(PAGE)..self.len.div_ceil(PAGE) {
            *self.pages.slot(page) = None;
        }
        self.len = len;
    }

    /// Takes out the members at these indices, which are in order. Those before the first of them
    /// go on being shared.
    pub fn remove_all(&mut self, indices: &[usize]) {
        let Some(&first) = indices.first() else {
            return;
        };
        let whole = self.clone();
        self.truncate(first);
        for index in first..whole.len {
            if indices.binary_search(&index).is_err() {
                self.push(whole[index].clone());
            }
        }
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&T) -> bool) {
        self.remove_all(&self.positions(|member| !is_kept(member)));
    }
}

impl<T> SharedList<Arc<T>> {
    /// The indices at which the two do not hold the very same member, in order.
    pub fn unshared(&self, other: &Self) -> Vec<usize> {
        let address = |list: &Self, index| list.get(index).map(Arc::as_ptr);
        let pages = self.pages.unshared(&other.pages).into_iter();
        pages
            .flat_map(|page| page * PAGE..(page + 1) * PAGE)
            .filter(|&index| address(self, index) != address(other, index))
            .collect()
    }

    /// Its members that `earlier` does not hold in the same place, in order.
    pub fn changed_since<'a>(
        &'a self,
        earlier: &Self,
    ) -> impl Iterator<Item = &'a Arc<T>> + use<'a, T> {
        let indices = self.unshared(earlier).into_iter();
        indices.filter_map(|index| self.get(index))
    }

    /// Turns this list, which `convert` made from `old`, into what it would make from `new`.
    pub fn follow(&mut self, old: &Self, new: &Self, convert: impl Fn(&Arc<T>) -> Arc<T>) {
        self.truncate(new.len);
        for index in new.unshared(old) {
            match new.get(index) {
                Some(member) if index < self.len => self[index] = convert(member),
                Some(member) => self.push(convert(member)),
                None => {}
            }
        }
    }
}

impl<T> Index<usize> for SharedList<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.page(index / PAGE)[index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for SharedList<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pages.get_mut(index / PAGE)[index % PAGE]
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Self {
            pages: Tree::default(),
            len: 0,
        }
    }
}

impl<T: PartialEq> PartialEq for SharedList<T> {
    fn eq(&self, other: &Self) -> bool {
        let is_equal = |page| self.page(page) == other.page(page);
        self.len == other.len && self.pages.unshared(&other.pages).into_iter().all(is_equal)
    }
}

impl<T: Debug> Debug for SharedList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<T: Clone> FromIterator<T> for SharedList<T> {
    fn from_iter<Members: IntoIterator<Item = T>>(members: Members) -> Self {
        let mut list = Self::default();
        for member in members {
            list.push(member);
        }
        list
    }
}

impl<T: Serialize> Serialize for SharedList<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de, T: Clone + Deserialize<'de>> Deserialize<'de> for SharedList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<T>::deserialize(deserializer).map(Self::from_iter)
    }
}

#[derive(Clone, Debug)]
pub struct Iter<'a, T> {
    list: &'a SharedList<T>,
    indices: Range<usize>,
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.nth(0)
    }

    /// Makes `skip` cost nothing.
    fn nth(&mut self, n: usize) -> Option<&'a T> {
        self.list.get(self.indices.nth(n)?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<T> DoubleEndedIterator for Iter<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.list.get(self.indices.next_back()?)
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

impl<'a, T> IntoIterator for &'a SharedList<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}
