//! The judgments in which two versions of a case differ.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

use super::{
    Case, Delta, Frame, Gut, HypId, Hypotheses, Hypothesis, Item, ItemDelta, ItemId, Judgment,
    Name, Panel, Prob, Role, SharedList, SharedMap, Submission,
};

impl Case {
    /// The judgments that turn this case into `new`, which numbers things in the same way.
    pub fn writes_to(&self, new: &Self) -> Vec<Judgment> {
        let mut writes = self.frame().writes_to(new.frame());
        let (longer, shorter) = if self.next_id() < new.next_id() {
            (new, self)
        } else {
            (self, new)
        };
        for id in longer.differences(shorter) {
            item_writes(id, self.get(id), new.shared(id).as_ref(), &mut writes);
        }
        writes
    }
}

impl Delta {
    /// What a run of changes did as a whole. `None` if there are none.
    pub fn over<'a>(run: impl DoubleEndedIterator<Item = &'a Self> + Clone) -> Option<Self> {
        let first = run.clone().next()?;
        let last = run.clone().next_back()?;
        let items = net_changes(run.flat_map(|delta| &delta.items));
        Some(Self {
            before: first.before.clone(),
            after: last.after.clone(),
            items: items.filter(|item| item.before != item.after).collect(),
            said: None,
            first_free: first.first_free,
        })
    }

    /// The items that it put into the case, in order.
    pub fn additions(&self) -> Vec<ItemId> {
        let added = self.items.iter().filter(|item| item.before.is_none());
        added.map(|item| item.id).collect()
    }

    /// The judgments that it made.
    pub fn writes(&self) -> Vec<Judgment> {
        let mut writes = self.before.writes_to(&self.after);
        for item in net_changes(&self.items) {
            item_writes(
                item.id,
                item.before.as_deref(),
                item.after.as_ref(),
                &mut writes,
            );
        }
        writes
    }
}

/// One change for each item, where there may have been several.
fn net_changes<'a>(
    changes: impl IntoIterator<Item = &'a ItemDelta>,
) -> impl Iterator<Item = ItemDelta> {
    let mut net: IndexMap<ItemId, ItemDelta> = IndexMap::new();
    for change in changes {
        let so_far = net.entry(change.id).or_insert_with(|| change.clone());
        so_far.after.clone_from(&change.after);
    }
    net.into_values()
}

fn item_writes(id: ItemId, old: Option<&Item>, new: Option<&Arc<Item>>, out: &mut Vec<Judgment>) {
    match (old, new) {
        (None, None) => {}
        (Some(old), Some(new)) => out.extend(old.writes_to(id, new)),
        _ => out.push(Judgment::Item(id, new.cloned())),
    }
}

impl Item {
    /// The judgments that turn this version of the item `id` into `new`.
    pub fn writes_to(&self, id: ItemId, new: &Self) -> Vec<Judgment> {
        let mut writes = Vec::new();
        for edit in self.edits_to(new) {
            writes.push(Judgment::Edit(id, edit));
        }
        if self.retracted != new.retracted {
            writes.push(Judgment::Retracted(id, new.retracted));
        }
        writes
    }
}

impl Frame {
    pub(super) fn writes_to(&self, new: &Self) -> Vec<Judgment> {
        let mut writes = Vec::new();
        if std::ptr::eq(self, new) {
            return writes;
        }
        settings(self, new, &mut writes);
        hypotheses(&self.hypotheses, &new.hypotheses, &mut writes);
        for name in new.sources.differences(&self.sources) {
            for edit in self.source(name).edits_to(new.source(name)) {
                writes.push(Judgment::Source(name.clone(), edit));
            }
        }
        writes.extend(entries(&self.clusters, &new.clusters, Judgment::Overlap));
        writes.extend(entries(&self.origins, &new.origins, Judgment::Origin));
        writes.extend(entries(
            &self.assumptions,
            &new.assumptions,
            Judgment::Assumption,
        ));
        writes.extend(entries(
            &self.alternatives,
            &new.alternatives,
            Judgment::Alternative,
        ));
        writes.extend(entries(&self.marks, &new.marks, Judgment::Mark));
        for dismissal in self.dismissals.symmetric_difference(&new.dismissals) {
            let stands = new.dismissals.contains(dismissal);
            writes.push(Judgment::Dismissed(dismissal.clone(), stands));
        }
        for (gut, now) in changed_groups(&self.guts, &new.guts, |gut| &gut.date, Gut::key) {
            writes.push(Judgment::Gut(Box::new(Gut::clone(gut)), now.len()));
        }
        if !Arc::ptr_eq(&self.panel, &new.panel) {
            panel(&self.panel, &new.panel, &mut writes);
        }
        writes
    }
}

fn settings(old: &Frame, new: &Frame, out: &mut Vec<Judgment>) {
    if old.question != new.question {
        out.push(Judgment::Question(new.question.clone()));
    }
    if old.classification != new.classification {
        out.push(Judgment::Classification(new.classification.clone()));
    }
    if old.notes != new.notes {
        out.push(Judgment::Notes(new.notes.to_string()));
    }
    if old.scale != new.scale {
        out.push(Judgment::Scale(new.scale.clone()));
    }
    if old.as_of != new.as_of {
        out.push(Judgment::AsOf(new.as_of));
    }
    if old.half_life != new.half_life {
        out.push(Judgment::HalfLife(new.half_life));
    }
    if old.grades != new.grades {
        out.push(Judgment::Grades(new.grades.into()));
    }
    if old.conclusion != new.conclusion {
        out.push(Judgment::Conclusion(new.conclusion.clone()));
    }
    if !old.ends_as(new) {
        let resolution = Judgment::Resolution(new.resolution);
        out.push(new.annulled.map_or(resolution, Judgment::Annulled));
    }
}

/// In an order in which they can be set: names, then who is in play, then the rest.
fn hypotheses(old: &Hypotheses, new: &Hypotheses, out: &mut Vec<Judgment>) {
    let ids = (0..old.0.len().max(new.0.len())).map(HypId);
    let both = |id| (old.get(id).ok(), new.get(id).ok());
    for id in ids.clone() {
        let (was, now) = both(id);
        // Names compare without regard to case, but respelling one is still a change.
        if was.map(|was| &*was.name) != now.map(|now| &*now.name) {
            let standing = now.map(|now| (now.name.clone(), now.parent));
            out.push(Judgment::Hypothesis(id, standing));
        }
    }
    let members = old.all().chain(new.all());
    let families: IndexSet<Option<HypId>> = members.map(|(_, member)| member.parent).collect();
    for parent in families {
        let priors = family_priors(new, parent);
        if family_priors(old, parent) != priors {
            out.push(Judgment::Priors(parent, priors));
        }
    }
    for id in ids {
        let (was, now) = both(id);
        let was = Details::of(was);
        let now = Details::of(now);
        if was.is_draft != now.is_draft {
            out.push(Judgment::Draft(id, now.is_draft));
        }
        if was.label.as_deref() != now.label.as_deref() {
            out.push(Judgment::Label(id, now.label));
        }
        if was.basis != now.basis {
            out.push(Judgment::Basis(id, now.basis));
        }
        if was.warn != now.warn {
            out.push(Judgment::Warn(id, now.warn.into()));
        }
        if was.window != now.window {
            out.push(Judgment::Window(id, now.window));
        }
    }
}

fn family_priors(all: &Hypotheses, parent: Option<HypId>) -> Vec<(HypId, Option<Prob>)> {
    let with_prior = |id: HypId| (id, all[id].prior.clone());
    all.family(parent).map(with_prior).collect()
}

/// The lesser values of a hypothesis, which are all unset for one that does not exist.
#[derive(Default)]
struct Details {
    is_draft: bool,
    label: Option<Name>,
    basis: Option<Box<super::Basis>>,
    warn: super::Thresholds,
    window: Option<super::Window>,
}

impl Details {
    fn of(hypothesis: Option<&Hypothesis>) -> Self {
        let Some(hypothesis) = hypothesis else {
            return Self::default();
        };
        Self {
            is_draft: hypothesis.role == Role::Draft,
            label: hypothesis.label.clone(),
            basis: hypothesis.basis.clone(),
            warn: hypothesis.warn.clone(),
            window: hypothesis.window,
        }
    }
}

fn panel(old: &Panel, new: &Panel, out: &mut Vec<Judgment>) {
    let answers = changed_groups(
        &old.returns,
        &new.returns,
        |sent| &sent.member,
        |sent| sent.member.clone(),
    );
    for (sent, now) in answers {
        let returns = now.into_iter().cloned().collect();
        out.push(Judgment::Answers(sent.member.clone(), returns));
    }
    if old.former != new.former {
        let were: IndexSet<&Name> = old.former.iter().collect();
        let are: IndexSet<&Name> = new.former.iter().collect();
        for &member in were.symmetric_difference(&are) {
            out.push(Judgment::Former(member.clone(), are.contains(member)));
        }
    }
    let submissions = changed_groups(
        &old.submissions,
        &new.submissions,
        |sent| &sent.item.text,
        Submission::key,
    );
    for (sent, now) in submissions {
        let fates = now.iter().map(|sent| sent.fate).collect();
        out.push(Judgment::Submission(sent.without_fate().into(), fates));
    }
}

fn entries<T: Clone + PartialEq>(
    old: &SharedMap<Name, T>,
    new: &SharedMap<Name, T>,
    judgment: fn(Name, Option<T>) -> Judgment,
) -> Vec<Judgment> {
    let judge = |name: &Name| judgment(name.clone(), new.get(name).cloned());
    new.differences(old).map(judge).collect()
}

/// Groups two lists by `key`. For each group that differs, gives one of its members, old or new,
/// and all the new ones.
///
/// A key can be dear to work out. `clue` is a part of it, which rules out most members for less.
fn changed_groups<'a, T: PartialEq, Clue: Eq + Hash + 'a, K: Eq + Hash>(
    old: &'a SharedList<Arc<T>>,
    new: &'a SharedList<Arc<T>>,
    clue: impl Fn(&T) -> &Clue,
    key: impl Fn(&T) -> K,
) -> Vec<(&'a Arc<T>, Vec<&'a Arc<T>>)> {
    let touched = new.changed_since(old).chain(old.changed_since(new));
    let clues: HashSet<&Clue> = touched.map(|member| clue(member)).collect();
    if clues.is_empty() {
        return Vec::new();
    }
    let mut groups: IndexMap<K, [Vec<&Arc<T>>; 2]> = IndexMap::new();
    for (side, list) in [new, old].into_iter().enumerate() {
        for index in list.positions(|member| clues.contains(clue(member))) {
            let member = &list[index];
            groups.entry(key(member)).or_default()[side].push(member);
        }
    }
    let mut changed = Vec::new();
    for [now, was] in groups.into_values() {
        if was != now
            && let Some(&member) = now.first().or(was.first())
        {
            changed.push((member, now));
        }
    }
    changed
}
