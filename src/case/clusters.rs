//! Whose story a cluster tells, where nobody has said.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::{Case, Item, ItemId, Name};

impl Case {
    /// Those whose word an item is: its source, and the origin of its cluster if that is another.
    pub fn tellers<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Name> {
        let cluster = item.cluster.as_ref();
        let origin = cluster.and_then(|cluster| self.frame().origins.get(cluster));
        let source = item.source.as_ref();
        source
            .into_iter()
            .chain(origin.filter(|_| origin != source))
    }

    /// Whether burning a source would change anything: it has an item in force, or its items were
    /// retracted one by one and it is not yet marked as burned.
    pub fn can_burn(&self, source: &Name) -> bool {
        let is_burned = self.frame().source(source).is_burned();
        self.items().any(|(_, item)| {
            !(item.retracted && is_burned) && self.tellers(item).any(|it| it == source)
        })
    }

    /// The sources that some items name, each once.
    pub fn sources_of(&self, items: impl IntoIterator<Item = ItemId>) -> IndexSet<&Name> {
        items
            .into_iter()
            .filter_map(|id| self.get(id)?.source.as_ref())
            .collect()
    }

    /// The name of every source and cluster.
    pub fn names_in_use(&self) -> HashSet<&Name> {
        let frame = self.frame();
        let listed = frame.sources.keys().chain(frame.clusters.keys());
        let traced = frame.origins.iter().flat_map(<[&Name; 2]>::from);
        let named = self
            .items()
            .flat_map(|(_, item)| item.source.iter().chain(&item.cluster));
        listed.chain(traced).chain(named).collect()
    }

    /// Whether a cluster's members name different sources, and none is said to be its origin.
    pub fn lacks_origin(&self, cluster: &Name) -> bool {
        let members = self.members(cluster).map(|(id, _)| id);
        !self.frame().origins.contains_key(cluster) && self.sources_of(members).len() > 1
    }

    /// The clusters that some items are in and that have no origin, each once.
    pub fn untraced_clusters(&self, items: impl IntoIterator<Item = ItemId>) -> IndexSet<&Name> {
        items
            .into_iter()
            .filter_map(|id| self.get(id)?.cluster.as_ref())
            .filter(|cluster| !self.frame().origins.contains_key(*cluster))
            .collect()
    }

    /// Others' items that share a cluster with this source's, where the cluster has no origin.
    /// They may be retellings of it, and would go on counting without it.
    pub fn possible_retellings_of(&self, source: &Name) -> Vec<ItemId> {
        let clusters = self.untraced_clusters(self.items_from(source).map(|(id, _)| id));
        self.items()
            .filter(|(_, item)| !item.retracted && item.source.as_ref() != Some(source))
            .filter(|(_, item)| {
                item.cluster
                    .as_ref()
                    .is_some_and(|it| clusters.contains(it))
            })
            .map(|(id, _)| id)
            .collect()
    }
}
