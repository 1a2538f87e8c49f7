//! A case as a set of single values. Two versions of a case are compared, and one is brought into
//! the other, value by value.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    Basis, Change, Conclusion, Days, Dismissal, Edit, Fate, Field, GradeValues, Gut, HypId, Item,
    ItemId, Name, Prob, Resolution, Return, Scale, Slot, SourceEdit, Submission, Thresholds,
    Window,
};

/// One value of a case: the smallest thing that two people can disagree about.
///
/// These names are part of the case file's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Judgment {
    /// Puts a whole item under an id, or takes it away.
    Item(ItemId, Option<Arc<Item>>),
    Edit(ItemId, Edit),
    Retracted(ItemId, bool),

    Question(String),
    Classification(String),
    Notes(String),
    Scale(Arc<Scale>),
    AsOf(Option<Date>),
    HalfLife(Option<Days>),
    Grades(Box<GradeValues>),

    /// A hypothesis's name and parent. It is out of play until its family's priors list it.
    Hypothesis(HypId, Option<(Name, Option<HypId>)>),
    /// Which parts of a hypothesis are in play or, for `None`, which hypotheses that are no part.
    /// Their priors only make sense as a set.
    Priors(Option<HypId>, Vec<(HypId, Option<Prob>)>),
    /// Whether a hypothesis that is out of play is waiting to join.
    Draft(HypId, bool),
    Label(HypId, Option<Name>),
    Basis(HypId, Option<Box<Basis>>),
    Warn(HypId, Box<Thresholds>),
    Window(HypId, Option<Window>),

    Source(Name, SourceEdit),
    Overlap(Name, Option<Prob>),
    Origin(Name, Option<Name>),
    Assumption(Name, Option<Prob>),
    Alternative(Name, Option<Vec<Change>>),

    /// How many times this very estimate is on record.
    Gut(Box<Gut>, usize),
    Mark(Name, Option<usize>),
    Resolution(Option<Resolution>),
    /// Takes the place of a resolution.
    Annulled(Date),
    /// Whether a finding of the review is set aside.
    Dismissed(Dismissal, bool),
    /// Its parts only make sense together.
    Conclusion(Option<Arc<Conclusion>>),

    /// All of a panel member's returns, in order.
    Answers(Name, Vec<Arc<Return>>),
    /// Whether a member's name was changed or removed.
    Former(Name, bool),
    /// What became of a submission, for each time that it was sent. Its own `fate` is not used.
    Submission(Arc<Submission>, Vec<Fate>),
}

/// What a [`Judgment`] is about, without its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Whether the case holds the item at all.
    Item(ItemId),
    Field(ItemId, Field),
    Number(ItemId, Slot),
    /// All of an item's numbers, restated between probabilities and ratios.
    Numbers(ItemId),
    Retracted(ItemId),

    Question,
    Classification,
    Notes,
    Scale,
    AsOf,
    HalfLife,
    Grades,

    Hypothesis(HypId),
    Priors(Option<HypId>),
    Draft(HypId),
    Label(HypId),
    Basis(HypId),
    Warn(HypId),
    Window(HypId),

    Source(Name, Discriminant<SourceEdit>),
    Overlap(Name),
    Origin(Name),
    Assumption(Name),
    Alternative(Name),

    /// A gut estimate has no name, so it is known by all that it says.
    Gut(String),
    Mark(Name),
    Resolution,
    Dismissed(Dismissal),
    Conclusion,

    Answers(Name),
    Former(Name),
    /// A member, and all that their item says.
    Submission(Name, String),
}

impl Judgment {
    pub fn key(&self) -> Key {
        match self {
            Self::Item(id, _) => Key::Item(*id),
            Self::Edit(id, edit) => edit.key(*id),
            Self::Retracted(id, _) => Key::Retracted(*id),
            Self::Question(_) => Key::Question,
            Self::Classification(_) => Key::Classification,
            Self::Notes(_) => Key::Notes,
            Self::Scale(_) => Key::Scale,
            Self::AsOf(_) => Key::AsOf,
            Self::HalfLife(_) => Key::HalfLife,
            Self::Grades(_) => Key::Grades,
            Self::Hypothesis(id, _) => Key::Hypothesis(*id),
            Self::Priors(parent, _) => Key::Priors(*parent),
            Self::Draft(id, _) => Key::Draft(*id),
            Self::Label(id, _) => Key::Label(*id),
            Self::Basis(id, _) => Key::Basis(*id),
            Self::Warn(id, _) => Key::Warn(*id),
            Self::Window(id, _) => Key::Window(*id),
            Self::Source(name, edit) => Key::Source(name.clone(), discriminant(edit)),
            Self::Overlap(name, _) => Key::Overlap(name.clone()),
            Self::Origin(name, _) => Key::Origin(name.clone()),
            Self::Assumption(name, _) => Key::Assumption(name.clone()),
            Self::Alternative(name, _) => Key::Alternative(name.clone()),
            Self::Gut(gut, _) => gut.key(),
            Self::Mark(name, _) => Key::Mark(name.clone()),
            Self::Resolution(_) | Self::Annulled(_) => Key::Resolution,
            Self::Dismissed(dismissal, _) => Key::Dismissed(dismissal.clone()),
            Self::Conclusion(_) => Key::Conclusion,
            Self::Answers(member, _) => Key::Answers(member.clone()),
            Self::Former(member, _) => Key::Former(member.clone()),
            Self::Submission(submission, _) => submission.key(),
        }
    }

    /// The item that it is about, if it is about one.
    pub fn item(&self) -> Option<ItemId> {
        match self {
            Self::Item(id, _) | Self::Edit(id, _) | Self::Retracted(id, _) => Some(*id),
            Self::Question(_)
            | Self::Classification(_)
            | Self::Notes(_)
            | Self::Scale(_)
            | Self::AsOf(_)
            | Self::HalfLife(_)
            | Self::Grades(_)
            | Self::Hypothesis(..)
            | Self::Priors(..)
            | Self::Draft(..)
            | Self::Label(..)
            | Self::Basis(..)
            | Self::Warn(..)
            | Self::Window(..)
            | Self::Source(..)
            | Self::Overlap(..)
            | Self::Origin(..)
            | Self::Assumption(..)
            | Self::Alternative(..)
            | Self::Gut(..)
            | Self::Mark(..)
            | Self::Resolution(_)
            | Self::Annulled(_)
            | Self::Dismissed(..)
            | Self::Conclusion(_)
            | Self::Answers(..)
            | Self::Former(..)
            | Self::Submission(..) => None,
        }
    }

    /// The marking that it gives to the case or to an item, if that is what it does.
    pub fn marking(&self) -> Option<&str> {
        match self {
            Self::Classification(marking) | Self::Edit(_, Edit::Classification(marking)) => {
                Some(marking)
            }
            Self::Item(..)
            | Self::Edit(..)
            | Self::Retracted(..)
            | Self::Question(_)
            | Self::Notes(_)
            | Self::Scale(_)
            | Self::AsOf(_)
            | Self::HalfLife(_)
            | Self::Grades(_)
            | Self::Hypothesis(..)
            | Self::Priors(..)
            | Self::Draft(..)
            | Self::Label(..)
            | Self::Basis(..)
            | Self::Warn(..)
            | Self::Window(..)
            | Self::Source(..)
            | Self::Overlap(..)
            | Self::Origin(..)
            | Self::Assumption(..)
            | Self::Alternative(..)
            | Self::Gut(..)
            | Self::Mark(..)
            | Self::Resolution(_)
            | Self::Annulled(_)
            | Self::Dismissed(..)
            | Self::Conclusion(_)
            | Self::Answers(..)
            | Self::Former(..)
            | Self::Submission(..) => None,
        }
    }
}

impl Key {
    /// The item that it is about, if it is about one.
    pub fn item(&self) -> Option<ItemId> {
        match self {
            Self::Item(id)
            | Self::Field(id, _)
            | Self::Number(id, _)
            | Self::Numbers(id)
            | Self::Retracted(id) => Some(*id),
            Self::Question
            | Self::Classification
            | Self::Notes
            | Self::Scale
            | Self::AsOf
            | Self::HalfLife
            | Self::Grades
            | Self::Hypothesis(_)
            | Self::Priors(_)
            | Self::Draft(_)
            | Self::Label(_)
            | Self::Basis(_)
            | Self::Warn(_)
            | Self::Window(_)
            | Self::Source(..)
            | Self::Overlap(_)
            | Self::Origin(_)
            | Self::Assumption(_)
            | Self::Alternative(_)
            | Self::Gut(_)
            | Self::Mark(_)
            | Self::Resolution
            | Self::Dismissed(_)
            | Self::Conclusion
            | Self::Answers(_)
            | Self::Former(_)
            | Self::Submission(..) => None,
        }
    }

    /// The hypothesis that it is about, if it is about one.
    pub fn hypothesis(&self) -> Option<HypId> {
        match self {
            Self::Hypothesis(id)
            | Self::Priors(Some(id))
            | Self::Draft(id)
            | Self::Label(id)
            | Self::Basis(id)
            | Self::Warn(id)
            | Self::Window(id) => Some(*id),
            Self::Item(_)
            | Self::Field(..)
            | Self::Number(..)
            | Self::Numbers(_)
            | Self::Retracted(_)
            | Self::Question
            | Self::Classification
            | Self::Notes
            | Self::Scale
            | Self::AsOf
            | Self::HalfLife
            | Self::Grades
            | Self::Priors(None)
            | Self::Source(..)
            | Self::Overlap(_)
            | Self::Origin(_)
            | Self::Assumption(_)
            | Self::Alternative(_)
            | Self::Gut(_)
            | Self::Mark(_)
            | Self::Resolution
            | Self::Dismissed(_)
            | Self::Conclusion
            | Self::Answers(_)
            | Self::Former(_)
            | Self::Submission(..) => None,
        }
    }

    /// Whether setting one of the two can change the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Item(id), part) | (part, Self::Item(id)) => part.item() == Some(*id),
            (Self::Numbers(all), Self::Number(one, _))
            | (Self::Number(one, _), Self::Numbers(all)) => all == one,
            _ => self == other,
        }
    }
}

impl Gut {
    pub(super) fn key(&self) -> Key {
        Key::Gut(stored_form(self))
    }
}

impl Submission {
    pub(super) fn key(&self) -> Key {
        Key::Submission(self.member.clone(), stored_form(&self.item))
    }
}

/// These hold numbers that cannot be hashed, but their text can.
fn stored_form(value: &impl Serialize) -> String {
    ron::to_string(value).unwrap_or_default()
}
