//! Values by their number, in a tree. Changing a copy replaces only the path to that value.

use std::sync::Arc;

const BRANCHES: usize = 8;

/// The root holds number 0. The later numbers are dealt out to its branches in turn, and each branch
/// numbers its own share from 0 again.
pub struct Tree<T>(Option<Arc<Node<T>>>);

struct Node<T> {
    value: Option<Arc<T>>,
    branches: [Tree<T>; BRANCHES],
}

/// The branch that a number goes to, and its number there. `None` for the root's own.
fn descend(number: usize) -> Option<(usize, usize)> {
    let dealt = number.checked_sub(1)?;
    Some((dealt % BRANCHES, dealt / BRANCHES))
}

impl<T> Tree<T> {
    pub fn get(&self, mut number: usize) -> Option<&T> {
        let mut node = self.0.as_deref()?;
        while let Some((branch, rest)) = descend(number) {
            node = node.branches[branch].0.as_deref()?;
            number = rest;
        }
        node.value.as_deref()
    }

    /// Where a number's value is held, in nodes that no other copy has.
    pub fn slot(&mut self, number: usize) -> &mut Option<Arc<T>> {
        let node = Arc::make_mut(self.0.get_or_insert_default());
        match descend(number) {
            Some((branch, rest)) => node.branches[branch].slot(rest),
            None => &mut node.value,
        }
    }

    /// A number's value for changing, which begins as the default.
    pub fn get_mut(&mut self, number: usize) -> &mut T
    where
        T: Clone + Default,
    {
        Arc::make_mut(self.slot(number).get_or_insert_default())
    }

    /// The numbers at which the two do not hold the very same value, in order.
    pub fn unshared(&self, other: &Self) -> Vec<usize> {
        let mut found = Vec::new();
        find_unshared([self.0.as_deref(), other.0.as_deref()], 0, 1, &mut found);
        found.sort_unstable();
        found
    }
}

/// These nodes hold the whole tree's number `first`, and every `step`th after it.
fn find_unshared<T>(
    nodes: [Option<&Node<T>>; 2],
    first: usize,
    step: usize,
    found: &mut Vec<usize>,
) {
    let [one, other] = nodes.map(|node| node.map(std::ptr::from_ref));
    if one == other {
        return;
    }
    let [one, other] = nodes.map(|node| node?.value.as_ref().map(Arc::as_ptr));
    if one != other {
        found.push(first);
    }
    for branch in 0..BRANCHES {
        let below = nodes.map(|node| node?.branches[branch].0.as_deref());
        find_unshared(below, first + step * (branch + 1), step * BRANCHES, found);
    }
}

// Deriving these would ask the same of `T`.

impl<T> Clone for Tree<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Node<T> {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            branches: self.branches.clone(),
        }
    }
}

impl<T> Default for Node<T> {
    fn default() -> Self {
        Self {
            value: None,
            branches: Default::default(),
        }
    }
}
