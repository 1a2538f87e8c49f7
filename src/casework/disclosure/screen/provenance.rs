//! Keeping back the links and files that would give away what an output hides.

use foldhash::HashSet;

use super::Screen;
use crate::case::{Case, Item, ItemId};
use crate::text::list;

impl Screen<'_> {
    /// An item loses them in every version, since a link may be older than the naming of its source.
    pub(super) fn guard_provenance(&mut self) {
        let present = self.material.present;
        let shown = self.material.model.case();
        let mut alternatives: Vec<(&Case, Case)> = Vec::new();
        for case in [present, shown] {
            let overrides = case.frame().alternatives.values();
            alternatives.extend(overrides.map(|it| (case, case.overridden(it).0)));
        }
        let mut versions: Vec<(ItemId, &Item)> = shown.items().chain(present.items()).collect();
        for (id, item) in self.earlier_versions() {
            versions.push((id, item));
        }
        for (main, other) in &alternatives {
            let changed = other.differences(main);
            versions.extend(changed.filter_map(|id| Some((id, other.get(id)?))));
        }
        let traced = versions.iter().filter(|(_, it)| has_provenance(it));
        let traced: HashSet<ItemId> = traced.map(|&(id, _)| id).collect();
        versions.retain(|(id, _)| traced.contains(id));

        for &(id, item) in &versions {
            let mut frames = [present.frame(), shown.frame()].into_iter();
            if !self.withholds(id, item) && frames.any(|it| self.names.are_betrayed_by(item, it)) {
                self.untraceable.insert(id);
            }
        }
        for &(id, item) in &versions {
            if self.untraceable.contains(&id) || self.withholds(id, item) {
                self.hide_where_quoted(item);
            }
        }
    }

    fn hide_where_quoted(&mut self, item: &Item) {
        for link in &item.links {
            self.quotations.insert_reference(link.distinctive_part());
        }
        for file in &item.files {
            self.quotations.insert_reference(file.name());
        }
    }

    /// For whoever asked for the output, who would otherwise take it to be complete.
    pub fn note_on_provenance(&self) -> Option<String> {
        let is_lost = |&(id, item): &(ItemId, &Item)| {
            self.untraceable.contains(&id) && has_provenance(item) && !self.withholds(id, item)
        };
        let items = self.material.model.case().items().filter(is_lost);
        let ids = list(items.map(|(id, _)| id));
        (!ids.is_empty()).then(|| {
            format!("the links and files of {ids} are left out, as they could give a source away")
        })
    }
}

fn has_provenance(item: &Item) -> bool {
    item.provenance().next().is_some()
}
