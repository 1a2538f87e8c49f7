//! The same judgments under the numbers that another copy of the case uses.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::{
    Assessment, Change, Dismissal, Edit, Fate, HypId, Item, ItemId, Judgment, Prob, Return,
    SourceEdit, never_an_override,
};

/// How each kind of number in one copy of a case is written in another.
pub trait Numbering {
    fn item(&self, id: ItemId) -> ItemId;
    fn hypothesis(&self, id: HypId) -> HypId;
    fn record(&self, n: usize) -> usize;
}

impl Judgment {
    #[must_use]
    pub fn renumbered(mut self, new: &impl Numbering) -> Self {
        match &mut self {
            Self::Item(id, item) => {
                *id = new.item(*id);
                if let Some(item) = item {
                    renumber_shared_item(item, new);
                }
            }
            Self::Edit(id, edit) => {
                *id = new.item(*id);
                renumber_edit(edit, new);
            }
            Self::Retracted(id, _) => *id = new.item(*id),
            Self::Hypothesis(id, standing) => {
                *id = new.hypothesis(*id);
                if let Some((_, Some(parent))) = standing {
                    *parent = new.hypothesis(*parent);
                }
            }
            Self::Priors(parent, priors) => {
                *parent = parent.map(|parent| new.hypothesis(parent));
                for (id, _) in priors.iter_mut() {
                    *id = new.hypothesis(*id);
                }
                priors.sort_by_key(|(id, _)| *id);
            }
            Self::Draft(id, _)
            | Self::Label(id, _)
            | Self::Basis(id, _)
            | Self::Warn(id, _)
            | Self::Window(id, _) => {
                *id = new.hypothesis(*id);
            }
            Self::Source(_, edit) => renumber_source_edit(edit, new),
            Self::Alternative(_, overrides) => {
                for change in overrides.iter_mut().flatten() {
                    renumber_override(change, new);
                }
            }
            Self::Gut(gut, _) => {
                gut.after = gut.after.map(|id| new.item(id));
                for (id, _) in &mut gut.shares {
                    *id = new.hypothesis(*id);
                }
            }
            Self::Mark(_, record) => *record = record.map(|n| new.record(n)),
            Self::Resolution(resolution) => {
                if let Some(resolution) = resolution {
                    resolution.truth = new.hypothesis(resolution.truth);
                }
            }
            Self::Dismissed(dismissal, _) => {
                let items: Vec<ItemId> = dismissal.items().iter().map(|&id| new.item(id)).collect();
                *dismissal = Dismissal::new(dismissal.kind(), &items);
            }
            Self::Conclusion(conclusion) => {
                if let Some(conclusion) = conclusion {
                    let lead = &mut Arc::make_mut(conclusion).written_at;
                    lead.leader = new.hypothesis(lead.leader);
                }
            }
            Self::Answers(_, returns) => {
                for sent in returns {
                    renumber_return(Arc::make_mut(sent), new);
                }
            }
            Self::Submission(sent, fates) => {
                renumber_item(&mut Arc::make_mut(sent).item, new);
                for fate in fates {
                    if let Fate::Accepted(id) | Fate::Merged(id) = fate {
                        *id = new.item(*id);
                    }
                }
            }
            Self::Question(_)
            | Self::Classification(_)
            | Self::Notes(_)
            | Self::Scale(_)
            | Self::AsOf(_)
            | Self::Annulled(_)
            | Self::HalfLife(_)
            | Self::Grades(_)
            | Self::Overlap(..)
            | Self::Origin(..)
            | Self::Assumption(..)
            | Self::Former(..) => {}
        }
        self
    }
}

/// Most items need no change, and can then go on being shared.
fn renumber_shared_item(item: &mut Arc<Item>, new: &impl Numbering) {
    let keeps_premises = item.given.iter().all(|&id| new.item(id) == id);
    let keeps_hypotheses = item
        .assessment
        .named_ids()
        .all(|id| new.hypothesis(id) == id);
    if !(keeps_premises && keeps_hypotheses) {
        renumber_item(Arc::make_mut(item), new);
    }
}

fn renumber_item(item: &mut Item, new: &impl Numbering) {
    renumber_assessment(&mut item.assessment, new);
    renumber_premises(&mut item.given, new);
}

fn renumber_assessment(assessment: &mut Assessment, new: &impl Numbering) {
    *assessment = assessment.renumbered(|id| new.hypothesis(id));
}

fn renumber_premises(premises: &mut [ItemId], new: &impl Numbering) {
    for id in premises {
        *id = new.item(*id);
    }
}

fn renumber_edit(edit: &mut Edit, new: &impl Numbering) {
    match edit {
        Edit::Likelihood(id, _) | Edit::Ratio(id, _) => *id = new.hypothesis(*id),
        Edit::Assessment(assessment) => renumber_assessment(assessment, new),
        Edit::Given(premises) => renumber_premises(premises, new),
        _ => {}
    }
}

fn renumber_source_edit(edit: &mut SourceEdit, new: &impl Numbering) {
    if let SourceEdit::Pushes(Some(id)) = edit {
        *id = new.hypothesis(*id);
    }
}

fn renumber_override(change: &mut Change, new: &impl Numbering) {
    match change {
        Change::Many(changes) => {
            for change in changes {
                renumber_override(change, new);
            }
        }
        Change::Revise(id, edits) => {
            *id = new.item(*id);
            for edit in edits {
                renumber_edit(edit, new);
            }
        }
        Change::Retract(id) | Change::Restore(id) => *id = new.item(*id),
        Change::Prior(id, _) | Change::Basis(id, _) | Change::Window(id, _) => {
            *id = new.hypothesis(*id);
        }
        Change::Source(_, edits) => {
            for edit in edits {
                renumber_source_edit(edit, new);
            }
        }
        Change::HalfLife(_)
        | Change::Grades(_)
        | Change::Cluster(..)
        | Change::Origin(..)
        | Change::Assumption(..)
        | never_an_override!() => {}
    }
}

fn renumber_return(sent: &mut Return, new: &impl Numbering) {
    if let Some(prior) = &mut sent.prior {
        *prior = renumbered_prior(prior, new);
    }
    for (id, assessment) in &mut sent.ratings {
        *id = new.item(*id);
        renumber_assessment(assessment, new);
    }
    for (question, _) in &mut sent.reasons {
        *question = question.map(|id| new.item(id));
    }
    for id in &mut sent.in_play {
        *id = new.hypothesis(*id);
    }
}

/// The list is indexed by hypothesis. It is left as it is unless a share has to move.
fn renumbered_prior(prior: &[Option<Prob>], new: &impl Numbering) -> Vec<Option<Prob>> {
    let stated = (0..).map(HypId).zip(prior);
    let stated = stated.filter(|(_, share)| share.is_some());
    if stated.clone().all(|(id, _)| new.hypothesis(id) == id) {
        return prior.to_vec();
    }
    let mut moved = Vec::new();
    for (id, share) in stated {
        super::assessment::put(&mut moved, new.hypothesis(id), share.clone());
    }
    moved
}

/// The items and hypotheses that some judgments name, in any way.
#[derive(Debug, Default)]
pub struct Mentions {
    pub items: BTreeSet<ItemId>,
    pub hypotheses: BTreeSet<HypId>,
}

impl Mentions {
    pub fn of(judgments: impl IntoIterator<Item = Judgment>) -> Self {
        let listener = Listener::default();
        for judgment in judgments {
            let _ = judgment.renumbered(&listener);
        }
        listener.0.into_inner()
    }
}

/// A numbering that changes nothing, and notes each number that it is asked about.
#[derive(Default)]
struct Listener(RefCell<Mentions>);

impl Numbering for Listener {
    fn item(&self, id: ItemId) -> ItemId {
        self.0.borrow_mut().items.insert(id);
        id
    }

    fn hypothesis(&self, id: HypId) -> HypId {
        self.0.borrow_mut().hypotheses.insert(id);
        id
    }

    fn record(&self, n: usize) -> usize {
        n
    }
}
