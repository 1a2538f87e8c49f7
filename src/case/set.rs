//! Setting judgments outright, whatever the case held before.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Case, Change, Frame, Gut, HypId, Hypotheses, Hypothesis, Item, ItemDelta, ItemId, Judgment,
    Name, Prob, Role, SharedList, Submission,
};
use crate::{Error, Result, limits};

/// What the judgments so far have made of each item that they are about.
type Drafts = IndexMap<ItemId, Option<Arc<Item>>>;

impl Case {
    /// A case with nothing in it, not even a question. [`Self::writes_to`] from it lists all that
    /// another case holds.
    pub fn blank() -> Self {
        Self::unchecked(Frame::default())
    }

    /// A copy with these judgments set, which need not make a valid case.
    pub fn with_unchecked(&self, judgments: impl IntoIterator<Item = Judgment>) -> Result<Self> {
        let mut case = self.clone();
        for (id, item) in case.set_frame_and_draft_items(judgments)? {
            case.put(id, item);
        }
        Ok(case)
    }

    /// Of some judgments that were made on another state of the case, those that can be set here.
    pub fn fitting(&self, judgments: Vec<Judgment>) -> Vec<Judgment> {
        let fit = |judgments: &[Judgment]| self.with(Change::Set(judgments.to_vec())).is_ok();
        if fit(&judgments) {
            return judgments;
        }
        let mut pieces: IndexMap<(bool, Option<ItemId>), Vec<Judgment>> = IndexMap::new();
        for judgment in judgments {
            let is_name = matches!(judgment, Judgment::Hypothesis(_, Some(_)));
            let piece = pieces.entry((is_name, judgment.item())).or_default();
            piece.push(judgment);
        }
        let mut so_far = self.clone();
        let mut fitting = Vec::new();
        for piece in pieces.into_values() {
            if so_far.apply(Change::Set(piece.clone())).is_ok() {
                fitting.extend(piece);
            }
        }
        // The pieces were tried one after another, and will be set as one.
        if !fit(&fitting) {
            fitting.clear();
        }
        fitting
    }

    /// Each item is checked once, when all the judgments about it are in.
    pub(super) fn set(&mut self, judgments: Vec<Judgment>, log: &mut Vec<ItemDelta>) -> Result<()> {
        for (id, item) in self.set_frame_and_draft_items(judgments)? {
            if let Some(item) = item {
                self.store(id, item, log).map_err(|error| error.at(id))?;
            } else if let Some(before) = self.shared(id) {
                log.push(ItemDelta {
                    id,
                    before: Some(before),
                    after: None,
                });
                self.put(id, None);
            }
        }
        limits::check_size(self.next_id().index(), self.hypotheses().0.len())
    }

    fn set_frame_and_draft_items(
        &mut self,
        judgments: impl IntoIterator<Item = Judgment>,
    ) -> Result<Drafts> {
        let mut drafts = Drafts::new();
        for judgment in judgments {
            match judgment {
                Judgment::Item(id, mut item) => {
                    limits::ITEMS.check(id.index() + 1)?;
                    if let Some(item) = item.as_mut().filter(|item| item.stamps.are_set()) {
                        Arc::make_mut(item).stamps = Default::default();
                    }
                    drafts.insert(id, item);
                }
                Judgment::Edit(id, edit) => self.draft_of(id, &mut drafts)?.apply(edit)?,
                Judgment::Retracted(id, retracted) => {
                    self.draft_of(id, &mut drafts)?.retracted = retracted;
                }
                about_the_frame => self.frame_mut().set(about_the_frame)?,
            }
        }
        Ok(drafts)
    }

    fn draft_of<'a>(&self, id: ItemId, drafts: &'a mut Drafts) -> Result<&'a mut Item> {
        match drafts.entry(id).or_insert_with(|| self.shared(id)) {
            Some(item) => Ok(Arc::make_mut(item)),
            None => Err(Error::not_found(format!("there is no item {id}"))),
        }
    }
}

impl Frame {
    fn set(&mut self, judgment: Judgment) -> Result<()> {
        match judgment {
            Judgment::Item(..) | Judgment::Edit(..) | Judgment::Retracted(..) => {}

            Judgment::Question(question) => self.question = question,
            Judgment::Classification(marking) => self.classification = marking,
            Judgment::Notes(notes) => self.notes = notes.into(),
            Judgment::Scale(scale) => self.scale = scale,
            Judgment::AsOf(date) => self.as_of = date,
            Judgment::HalfLife(days) => self.half_life = days,
            Judgment::Grades(values) => self.grades = *values,

            Judgment::Hypothesis(id, standing) => self.hypotheses.set(id, standing)?,
            Judgment::Priors(parent, priors) => self.hypotheses.set_family(parent, priors)?,
            Judgment::Draft(id, is_draft) => {
                let hypothesis = self.hypotheses.slot(id)?;
                if matches!(hypothesis.role, Role::Draft | Role::Retired) {
                    hypothesis.role = if is_draft { Role::Draft } else { Role::Retired };
                }
            }
            Judgment::Label(id, label) => self.hypotheses.slot(id)?.label = label,
            Judgment::Basis(id, basis) => self.hypotheses.slot(id)?.basis = basis,
            Judgment::Warn(id, levels) => self.hypotheses.slot(id)?.warn = *levels,
            Judgment::Window(id, window) => self.hypotheses.slot(id)?.window = window,

            Judgment::Source(name, edit) => self.sources.edit(name, |source| source.apply(edit)),
            Judgment::Overlap(name, overlap) => self.clusters.set(name, overlap),
            Judgment::Origin(name, source) => self.origins.set(name, source),
            Judgment::Assumption(name, holds) => self.assumptions.set(name, holds),
            Judgment::Alternative(name, overrides) => self.alternatives.set(name, overrides),

            Judgment::Gut(gut, times) => {
                limits::RETURNS.check(times)?;
                let gut = Arc::<Gut>::from(gut);
                set_group(&mut self.guts, |it| *it == gut, vec![gut.clone(); times]);
            }
            Judgment::Mark(name, record) => self.marks.set(name, record),
            Judgment::Resolution(resolution) => {
                self.resolution = resolution;
                self.annulled = None;
            }
            Judgment::Annulled(date) => {
                self.resolution = None;
                self.annulled = Some(date);
            }
            Judgment::Dismissed(dismissal, stands) => self.set_dismissed(dismissal, stands),
            Judgment::Conclusion(conclusion) => self.conclusion = conclusion,

            Judgment::Answers(member, returns) => {
                let all = &mut Arc::make_mut(&mut self.panel).returns;
                set_group(all, |sent| sent.member == member, returns);
            }
            Judgment::Former(member, is_former) => {
                let all = &mut Arc::make_mut(&mut self.panel).former;
                let listed = Vec::from_iter(is_former.then(|| member.clone()));
                set_group(all, |name| *name == member, listed);
            }
            Judgment::Submission(sent, fates) => {
                let with_fate = |fate| {
                    Arc::new(Submission {
                        fate,
                        ..(*sent).clone()
                    })
                };
                set_group(
                    &mut Arc::make_mut(&mut self.panel).submissions,
                    |it| it.member == sent.member && it.item == sent.item,
                    fates.into_iter().map(with_fate).collect(),
                );
            }
        }
        Ok(())
    }
}

impl Hypotheses {
    /// Unlike [`Self::get`], it also reaches one that has just been taken away.
    fn slot(&mut self, id: HypId) -> Result<&mut Hypothesis> {
        if id.0 >= self.0.len() {
            self.get(id)?;
        }
        Ok(&mut self[id])
    }

    fn set(&mut self, id: HypId, standing: Option<(Name, Option<HypId>)>) -> Result<()> {
        let Some((name, parent)) = standing else {
            if let Some(gone) = self.0.get_mut(id.0) {
                *gone = Hypothesis::placeholder(gone.name.clone());
            }
            return Ok(());
        };
        limits::HYPOTHESES.check(id.0.saturating_add(1))?;
        if let Some(parent) = parent {
            self.get(parent)?;
        }
        while self.0.len() <= id.0 {
            self.0.push(Hypothesis::placeholder(name.clone()));
        }
        let hypothesis = &mut self[id];
        if hypothesis.role == Role::Undone {
            hypothesis.role = Role::Retired;
            hypothesis.parent = parent;
        }
        hypothesis.name = name;
        Ok(())
    }

    fn set_family(
        &mut self,
        parent: Option<HypId>,
        priors: Vec<(HypId, Option<Prob>)>,
    ) -> Result<()> {
        for id in self.family(parent).collect::<Vec<_>>() {
            self[id].role = Role::Retired;
        }
        for (id, prior) in priors {
            self.get(id)?;
            self[id].role = Role::Active;
            self[id].prior = prior;
        }
        Ok(())
    }
}

/// Replaces the members of a group within a list. They keep their places, and any more go last.
fn set_group<T: Clone>(list: &mut SharedList<T>, is_member: impl Fn(&T) -> bool, members: Vec<T>) {
    let mut places = list.positions(is_member).into_iter();
    for member in members {
        match places.next() {
            Some(place) => list[place] = member,
            None => list.push(member),
        }
    }
    list.remove_all(places.as_slice());
}
