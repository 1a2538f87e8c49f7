//! Work that has been typed and not yet committed: open forms, a what-if, a run of nudges.
//!
//! A [`Keeper`] holds it in a private file in the data folder, so that it outlives a hang-up or a
//! kill. [`claim`] finds the drafts that no running workbench holds.

mod keeper;
mod shelf;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::keeper::Keeper;
pub use self::shelf::{Abandoned, Shelf, claim};
use super::template::{Forebears, Origin};
use crate::case::{Basis, Change, Dismissal, Frame, HypId, ItemId, Name, Outcome, Return};
use crate::files;
use crate::journal::History;

/// All that one workbench has in hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub what_if: Option<ChangesDraft>,
    /// The alternative that the what-if was opened from.
    pub alternative: Option<Name>,
    pub nudge: Option<ChangesDraft>,
    /// Each was opened from the one before it.
    pub forms: Vec<FormDraft>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.what_if.is_none() && self.nudge.is_none() && self.forms.is_empty()
    }
}

/// Changes that have been made on the screen only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangesDraft {
    pub began: Bookmark,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormDraft {
    /// `None` for a form that cannot be opened again, whose text can still be shown.
    pub topic: Option<Topic>,
    pub title: String,
    pub began: Bookmark,
    /// Which of the form's layouts was in use.
    pub layout: usize,
    /// The name of the field that had the focus.
    pub focus: String,
    /// Only those that were changed, by name.
    pub fields: IndexMap<String, FieldDraft>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldDraft {
    pub label: String,
    pub text: String,
    /// Where the value came from, if it was worked out from data.
    pub basis: Option<Basis>,
}

/// What a form is about: enough to open it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// With the template that it starts from, if any.
    NewCase(Option<Origin>),
    /// The second step of a new case, with what the first gave.
    NewCasePriors(Box<Frame>, Option<(Origin, Forebears)>),
    NewItem,
    NewIndicator,
    Item(ItemId),
    Cell(ItemId, HypId),
    Retraction(ItemId),
    Restoration(ItemId),
    Review(ItemId),
    /// An indicator that is being marked seen or absent.
    Observation(ItemId, Outcome),
    Grading(ItemId),
    Readings(ItemId),
    Cluster(ItemId),
    Case,
    Priors,
    /// A prior from data, for the hypothesis of this name.
    BaseRate(String),
    Deadlines,
    Warnings,
    NewHypothesis,
    /// The prior with which a draft hypothesis comes in.
    Adoption(HypId),
    Split,
    Retirement,
    Source(Name),
    Burn(Name),
    GradeValues,
    Assumption(Option<Name>),
    Gut,
    /// A name for an earlier record, or else for the present.
    Mark(Option<usize>),
    Resolution,
    Dismissal(Dismissal),
    Conclusion,
    Member,
    /// A panel member's rating of an item. The return holds only their name and the round.
    Rating(Box<Return>, ItemId),
    Submission,
    ApplyWhatIf,
    SaveAlternative,
}

/// The last record that the user had seen when they began.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    record: usize,
    hash: Option<String>,
}

impl Bookmark {
    pub fn at(history: &History, record: usize) -> Self {
        let hash = history.entry(record).ok().and_then(|entry| entry.hash);
        Self {
            record,
            hash: hash.map(|hash| hash.to_string()),
        }
    }

    /// Its number. In a history that does not hold it, everything counts as having come since.
    pub fn record_in(&self, history: &History) -> usize {
        if *self == Self::at(history, self.record) {
            self.record.clamp(1, history.len())
        } else {
            1
        }
    }
}

/// Every file in which drafts of this case, or of a copy of it, are kept.
pub fn files_of(data_folder: &Path, history: &History) -> Vec<PathBuf> {
    let mut found = Shelf::of_case(data_folder, history, Path::new("")).files();
    // A lock holds no words, and a running workbench may need its own.
    found.retain(|path| files::extension(path) != "lock");
    found
}
