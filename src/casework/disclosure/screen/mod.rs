//! Deciding what is above an output's ceiling, and making the case that its writer is handed.

mod provenance;
mod rewording;

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexSet;

use self::rewording::Copies;
pub use self::rewording::stand_in;
use super::cover::Covers;
use super::quotations::Quotations;
use super::{Material, Output, Withheld};
use crate::case::marking::{Marking, marked_by, marks_in};
use crate::case::{
    Case, Change, Edit, Frame, Item, ItemId, ItemWords, Name, Named, never_an_override,
};
use crate::exchange::naming::{self, Mentions, NameSet, Names};
use crate::inference::Model;

#[derive(Debug)]
pub struct Screen<'a> {
    material: Material<'a>,
    covers: &'a Covers,
    /// The markings in use that the ceiling does not cover.
    above: HashSet<&'a str>,
    names: Names,
    quotations: Quotations,
    withheld_alternatives: HashSet<Name>,
    /// The items whose links and files could give a hidden source away.
    untraceable: HashSet<ItemId>,
    copies: Copies,
}

impl<'a> Screen<'a> {
    pub fn new(material: Material<'a>, covers: &'a Covers, ceiling: Option<Marking>) -> Self {
        let shown = material.model.case();
        let mut above = HashSet::default();
        if let Some(ceiling) = ceiling {
            let mut in_use: HashSet<&str> = covers.ever().collect();
            in_use.extend(shown.items().flat_map(|(_, item)| item.markings()));
            in_use.retain(|marking| !ceiling.covers(&Marking::parse(marking)));
            above = in_use;
        }
        let mut screen = Self {
            material,
            covers,
            above,
            names: Names::default(),
            quotations: Quotations::default(),
            withheld_alternatives: HashSet::default(),
            untraceable: HashSet::default(),
            copies: Copies::default(),
        };
        let present = material.present.frame();
        let has_aliases = present.sources.values().any(|it| it.alias.is_some());
        if has_aliases || !screen.above.is_empty() {
            let released = (!screen.above.is_empty()).then(|| screen.released_names());
            screen.names = Names::new(&screen.all_names(), released, present);
        }
        if !screen.above.is_empty() {
            screen.quotations = screen.withheld_texts();
        }
        if !screen.names.change_nothing() {
            screen.guard_provenance();
        }
        let mut frames = vec![present, shown.frame()];
        let at_record = material.history.and_then(|(all, n)| all.entry(n).ok());
        frames.extend(at_record.map(|entry| &*entry.delta.after));
        for (name, overrides) in frames.into_iter().flat_map(|it| it.alternatives.iter()) {
            if screen.withholds_any(overrides) {
                screen.withheld_alternatives.insert(name.clone());
            }
        }
        screen
    }

    /// The names in use, with those that only the trail still has.
    fn all_names(&self) -> NameSet {
        let mut all = NameSet::default();
        for case in [self.material.model.case(), self.material.present] {
            all.extend(case.items().flat_map(|(_, item)| naming::used_by(item)));
            all.extend(naming::listed_in(case.frame()));
            let submissions = case.frame().panel.submissions.iter();
            let marked = submissions.filter(|it| self.is_marked_above(&it.item));
            all.extend(marked.flat_map(|it| naming::used_by(&it.item)));
        }
        for (id, item) in self.earlier_versions() {
            if self.withholds(id, item) {
                all.extend(naming::used_by(item));
            }
        }
        all
    }

    fn withheld_texts(&self) -> Quotations {
        let mut quotations = Quotations::default();
        let present = self.material.present;
        let versions = self.material.model.case().items().chain(present.items());
        for (id, item) in versions.chain(self.earlier_versions()) {
            let is_released_now =
                |now: &Item| now.text.contains(&item.text) && !self.withholds(id, now);
            if self.withholds(id, item) && !present.get(id).is_some_and(is_released_now) {
                quotations.insert(&item.text);
            }
        }
        for submission in &present.frame().panel.submissions {
            if self.is_marked_above(&submission.item) {
                quotations.insert(&submission.item.text);
            }
        }
        quotations
    }

    fn earlier_versions(&self) -> impl Iterator<Item = (ItemId, &'a Item)> + use<'a> {
        let entries = self.material.history.map(|(history, _)| history.entries());
        let changes = entries.into_iter().flatten().flat_map(|it| &it.delta.items);
        changes.filter_map(|change| Some((change.id, change.before.as_deref()?)))
    }

    /// A name has no marking of its own, so it goes out only on an item that does.
    fn released_names(&self) -> NameSet {
        let shown = self.material.model.case();
        let mut released = NameSet::default();
        let mut secret = NameSet::default();
        for (id, item) in shown.items() {
            if self.withholds(id, item) {
                secret.extend(naming::used_by(item));
            } else {
                released.extend(naming::used_by(item));
            }
        }
        for (id, item) in self.earlier_versions().chain(self.material.present.items()) {
            if self.withholds(id, item) {
                secret.extend(naming::used_by(item));
            }
        }
        for (cluster, origin) in shown.frame().origins.iter() {
            let cluster = (Named::Cluster, cluster.clone());
            let origin = (Named::Source, origin.clone());
            if released.contains(&cluster)
                && !secret.contains(&cluster)
                && !secret.contains(&origin)
            {
                released.insert(origin);
            }
        }
        released
    }

    pub fn uses_aliases(&self) -> bool {
        self.names.has_aliases()
    }

    pub fn is_above(&self, marking: &str) -> bool {
        self.above.contains(marking)
    }

    /// Whether a marking that is typed in a text is above the ceiling.
    pub fn withholds_text(&self, text: &str) -> bool {
        !self.above.is_empty() && marks_in(text).iter().any(|it| self.is_above(it))
    }

    /// Its parts only make sense together, so one that is above the ceiling withholds them all.
    fn withholds_conclusion(&self, frame: &Frame) -> bool {
        self.is_above(&frame.classification)
            || frame.conclusion_markings().any(|it| self.is_above(it))
    }

    fn is_marked_above(&self, item: &Item) -> bool {
        item.markings().any(|it| self.is_above(it))
    }

    /// The parts of the names that are hidden, each standing for its name.
    pub fn name_parts(&self) -> &Mentions {
        self.names.parts()
    }

    /// The markings that apply to this version of an item.
    pub fn markings<'i>(
        &self,
        id: ItemId,
        item: &'i Item,
    ) -> impl Iterator<Item = &'i str> + use<'a, 'i>
    where
        'a: 'i,
    {
        self.covers.of_item(id, item)
    }

    pub fn withholds(&self, id: ItemId, item: &Item) -> bool {
        !self.above.is_empty() && self.markings(id, item).any(|it| self.is_above(it))
    }

    pub fn withholds_alternative(&self, name: &Name) -> bool {
        self.withheld_alternatives.contains(name)
    }

    /// An alternative that touches anything withheld is withheld whole, since its name says why.
    fn withholds_any(&self, overrides: &[Change]) -> bool {
        !self.above.is_empty()
            && (marked_by(overrides).iter().any(|it| self.is_above(it))
                || overrides.iter().any(|it| self.withholds_override(it)))
    }

    fn withholds_item(&self, id: ItemId) -> bool {
        let item = self.material.model.case().get(id);
        item.is_none_or(|item| self.withholds(id, item))
    }

    fn withholds_override(&self, change: &Change) -> bool {
        let withholds_item = |id| self.withholds_item(id);
        let names = &self.names;
        let withholds_edit = |edit: &Edit| match (edit, edit.words()) {
            (Edit::Given(ids), _) => ids.iter().copied().any(withholds_item),
            (_, Some(ItemWords::Names(kind, all))) => {
                all.iter().any(|it| names.withholds(kind, it))
            }
            _ => false,
        };
        match change {
            Change::Many(changes) => changes.iter().any(|it| self.withholds_override(it)),
            Change::Revise(id, edits) => withholds_item(*id) || edits.iter().any(withholds_edit),
            Change::Retract(id) | Change::Restore(id) => withholds_item(*id),
            Change::Source(name, _) => names.withholds(Named::Source, name),
            Change::Cluster(name, _) | Change::Origin(name, None) => {
                names.withholds(Named::Cluster, name)
            }
            Change::Origin(cluster, Some(source)) => {
                names.withholds(Named::Cluster, cluster) || names.withholds(Named::Source, source)
            }
            Change::Assumption(name, _) => names.withholds(Named::Assumption, name),
            Change::HalfLife(_)
            | Change::Grades(_)
            | Change::Prior(..)
            | Change::Basis(..)
            | Change::Window(..)
            | never_an_override!() => false,
        }
    }

    /// Whether a change from one frame to another is above the ceiling, or about something that is.
    pub fn withholds_change(&self, old: &Frame, new: &Frame) -> bool {
        if self.above.is_empty() {
            return false;
        }
        if self.is_above(&old.classification) || self.is_above(&new.classification) {
            return true;
        }
        if std::ptr::eq(old, new) {
            return false;
        }
        for (old, new) in [(&*old.question, &*new.question), (&*old.notes, &*new.notes)] {
            if old != new && (self.withholds_text(old) || self.withholds_text(new)) {
                return true;
            }
        }
        if old.conclusion != new.conclusion
            && (self.withholds_conclusion(old) || self.withholds_conclusion(new))
        {
            return true;
        }
        // The reason for dismissing a finding may tell of any of its items.
        let findings = old.dismissals.symmetric_difference(&new.dismissals);
        let mut items = findings.flat_map(|finding| finding.items());
        if items.any(|&id| self.withholds_item(id)) {
            return true;
        }
        self.withholds_name_in_change(old, new)
            || self.withholds_any_beyond(old, new)
            || self.withholds_any_beyond(new, old)
    }

    /// Whether two frames differ about a source, a cluster or an assumption that may not be named.
    fn withholds_name_in_change(&self, old: &Frame, new: &Frame) -> bool {
        let retraced: Vec<&Name> = new.origins.differences(&old.origins).collect();
        let origins = retraced
            .iter()
            .flat_map(|&it| [old.origins.get(it), new.origins.get(it)]);
        let mut sources = new
            .sources
            .differences(&old.sources)
            .chain(origins.flatten());
        let mut clusters = new
            .clusters
            .differences(&old.clusters)
            .chain(retraced.iter().copied());
        let mut assumptions = new.assumptions.differences(&old.assumptions);
        sources.any(|it| self.names.withholds(Named::Source, it))
            || clusters.any(|it| self.names.withholds(Named::Cluster, it))
            || assumptions.any(|it| self.names.withholds(Named::Assumption, it))
    }

    /// Whether one frame has a withheld alternative or submission that the other lacks.
    fn withholds_any_beyond(&self, one: &Frame, other: &Frame) -> bool {
        let mut alternatives = one.alternatives.changed_since(&other.alternatives);
        let mut submissions = one
            .panel
            .submissions
            .changed_since(&other.panel.submissions);
        alternatives.any(|(name, it)| self.withholds_alternative(name) || self.withholds_any(it))
            || submissions.any(|it| self.is_marked_above(&it.item))
    }

    /// The case that is written out. The markings of what it holds are added to `markings`.
    pub fn current(
        &mut self,
        model: &Model,
        output: Output,
        markings: &mut IndexSet<String>,
        withheld: &mut Withheld,
    ) -> Case {
        let shown = model.case();
        let restored = restored_by_alternatives(shown.frame());
        let mut case = shown.clone();
        let mut unworded = HashSet::default();
        for (id, item) in shown.items() {
            let is_shown = output.shows(item);
            let is_weighed = is_shown || (output.is_brief() && restored.contains(&id));
            if self.withholds(id, item) {
                let is_counted = model.step_of(id).is_some();
                withheld.items += usize::from(is_shown);
                withheld.counted += usize::from(is_counted);
                if !(is_counted && output.keeps_estimate()) {
                    case.put(id, None);
                    continue;
                }
                withheld.stand_ins.insert(id);
            } else if is_weighed {
                add_markings(markings, self.markings(id, item));
            }
            let mut written = shown.shared(id).map(|item| self.item(id, &item));
            if !is_shown {
                unworded.insert(id);
                written = written.map(|item| Arc::new(retracted(&item, is_weighed)));
            }
            case.put(id, written);
        }
        if !self.above.is_empty() {
            forget_missing_premises(&mut case);
        }

        let mut frame = self.frame(shown.frame());
        if output != Output::Worksheet {
            withheld.alternatives = shown.frame().alternatives.len() - frame.alternatives.len();
            frame.alternatives.edit_all(|overrides| {
                add_markings(markings, marked_by(overrides).into_iter());
                drop_words(overrides, &unworded);
            });
        }
        self.drop_idle_names(&mut frame, &case, output);
        case.reframed(frame)
    }

    /// Takes out of the frame the names that only withheld, retracted or undone items had.
    fn drop_idle_names(&mut self, frame: &mut Frame, case: &Case, output: Output) {
        let shown = self.material.model.case();
        let mut idle = NameSet::default();
        if output == Output::Brief {
            let retracted = shown.items().filter(|(_, item)| item.retracted);
            for (_, item) in retracted.chain(self.earlier_versions()) {
                idle.extend(naming::used_by(item));
            }
        }
        if !self.above.is_empty() {
            let listed = naming::listed_in(shown.frame());
            idle.extend(listed.filter(|(kind, name)| self.names.withholds(*kind, name)));
        }
        if idle.is_empty() {
            return;
        }
        let mut idle: HashSet<(Named, Name)> = idle
            .into_iter()
            .map(|(kind, name)| (kind, self.names.of(kind, &name)))
            .collect();
        let whole = case.reframed(frame.clone());
        let overrides = frame.alternatives.values();
        let alternatives: Vec<Case> = overrides.map(|it| whole.overridden(it).0).collect();
        let changed = alternatives
            .iter()
            .flat_map(|other| other.differences(case).filter_map(|id| other.get(id)));
        for item in case.items().map(|(_, item)| item).chain(changed) {
            for used in naming::used_by(item) {
                idle.remove(&used);
            }
        }
        let is_used = |idle: &HashSet<_>, kind, name: &Name| !idle.contains(&(kind, name.clone()));
        frame
            .clusters
            .retain(|it| is_used(&idle, Named::Cluster, it));
        frame
            .origins
            .retain(|it| is_used(&idle, Named::Cluster, it));
        for origin in frame.origins.values() {
            idle.remove(&(Named::Source, origin.clone()));
        }
        frame.sources.retain(|it| is_used(&idle, Named::Source, it));
        frame
            .assumptions
            .retain(|it| is_used(&idle, Named::Assumption, it));
    }
}

pub fn add_markings<'m>(markings: &mut IndexSet<String>, more: impl Iterator<Item = &'m str>) {
    for marking in more {
        if !markings.contains(marking) {
            markings.insert(marking.to_owned());
        }
    }
}

fn restored_by_alternatives(frame: &Frame) -> HashSet<ItemId> {
    let overrides = frame.alternatives.values().flatten();
    let restored = overrides.filter_map(|change| match change {
        Change::Restore(id) => Some(*id),
        _ => None,
    });
    restored.collect()
}

/// A retracted item without its words. It keeps its source and the like only if some alternative
/// still weighs it.
fn retracted(item: &Item, is_weighed: bool) -> Item {
    let mut blank = stand_in(item, "A retracted item");
    if !is_weighed {
        blank.source = None;
        blank.cluster = None;
        blank.rests_on = Box::default();
    }
    blank
}

/// Takes out of an alternative what it says in words about these items.
fn drop_words(overrides: &mut [Change], items: &HashSet<ItemId>) {
    for change in overrides {
        match change {
            Change::Many(changes) => drop_words(changes, items),
            Change::Revise(id, edits) if items.contains(id) => edits.retain(|it| !has_words(it)),
            Change::Revise(..)
            | Change::Retract(_)
            | Change::Restore(_)
            | Change::HalfLife(_)
            | Change::Grades(_)
            | Change::Prior(..)
            | Change::Basis(..)
            | Change::Window(..)
            | Change::Source(..)
            | Change::Cluster(..)
            | Change::Origin(..)
            | Change::Assumption(..)
            | never_an_override!() => {}
        }
    }
}

fn has_words(edit: &Edit) -> bool {
    match edit.words() {
        Some(ItemWords::Prose(_) | ItemWords::Links(_) | ItemWords::Files(_)) => true,
        // These bear on the alternative's estimate, so they stay.
        Some(ItemWords::Sensors(_) | ItemWords::Names(..)) | None => false,
    }
}

fn forget_missing_premises(case: &mut Case) {
    let whole = case.clone();
    for (id, item) in whole.items() {
        let held = item.given.iter().filter(|&&it| whole.get(it).is_some());
        let given: Box<[ItemId]> = held.copied().collect();
        if given != item.given {
            let mut item = item.clone();
            item.given = given;
            case.put(id, Some(Arc::new(item)));
        }
    }
}
