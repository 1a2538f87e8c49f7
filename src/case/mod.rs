//! A case: its question and hypotheses, its evidence, and the changes that can be made to it.

mod alternative;
mod apply;
mod assessment;
mod assumption;
mod attachment;
mod basis;
mod chance;
mod change;
mod clusters;
mod compare;
mod conclusion;
mod diagnostic;
mod dismissal;
pub mod entry;
mod eraser;
mod field;
mod frame;
mod hypotheses;
mod item;
mod item_pages;
mod item_words;
mod judgment;
mod labels;
mod lasting;
mod link;
pub mod marking;
mod milestones;
mod panel;
mod priors;
mod renumber;
mod said;
mod scale;
mod set;
mod shared;
mod source;
mod typed;
mod weakness;

use std::sync::Arc;

use indexmap::IndexSet;
use jiff::civil::Date;

pub(crate) use alternative::never_an_override;
pub use apply::{Delta, ItemDelta};
pub use assessment::{Assessment, Slot, Span};
pub use attachment::Attachment;
pub use basis::Basis;
pub use chance::{Chance, decibels, magnitude, points, round_to};
pub use change::{Burn, Change, Handling};
pub use conclusion::{Conclusion, Confidence, Lead};
pub use diagnostic::{DiagnosticTest, denied};
pub use dismissal::{Dismissal, Dismissals};
pub use eraser::{Eraser, REDACTED, Words, left_by_redaction};
pub use field::{Content, Field};
pub use frame::{Frame, Wording};
pub use hypotheses::{HypId, Hypotheses, Hypothesis, Place, Role, Thresholds, Window};
pub use item::{Edit, Item, ItemId, Outcome, SensorReading};
pub use item_words::{ItemWords, ItemWordsMut};
pub use judgment::{Judgment, Key};
pub use link::{Link, WebAddress, entries};
pub use milestones::{Gut, Resolution};
pub use panel::{Decision, Fate, Panel, Return, Submission};
pub use renumber::{Mentions, Numbering};
pub use said::{Roles, Said, Setting};
pub use scale::{Scale, WordBand, strength};
pub use shared::{SharedList, SharedMap};
pub use source::{Ruling, Source, SourceEdit};
pub use typed::*;
pub use weakness::Weakness;

use self::item_pages::ItemPages;
use crate::{Error, Result};

/// Copies share their parts, so a past state or a what-if costs next to nothing.
#[derive(Clone, Debug)]
pub struct Case {
    frame: Arc<Frame>,
    items: ItemPages,
    /// The lowest number that a new hypothesis may take. An undone one leaves it raised.
    next_hypothesis: HypId,
    /// How many judgments of items have been made, undone ones included.
    clock: u32,
}

impl Case {
    pub fn new(frame: Frame) -> Result<Self> {
        frame.check()?;
        Ok(Self::unchecked(frame))
    }

    fn unchecked(frame: Frame) -> Self {
        Self {
            frame: Arc::new(frame),
            items: ItemPages::default(),
            next_hypothesis: HypId(0),
            clock: 0,
        }
    }

    /// From items that have already passed [`Item::check`].
    pub fn of_checked(frame: Frame, items: impl Iterator<Item = Arc<Item>>) -> Result<Self> {
        let case = Self {
            items: items.collect(),
            ..Self::new(frame)?
        };
        crate::limits::check_size(case.items.len(), case.hypotheses().0.len())?;
        Ok(case)
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    pub fn hypotheses(&self) -> &Hypotheses {
        &self.frame.hypotheses
    }

    /// Every item, retracted or not, in order of entry.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = (ItemId, &Item)> {
        (0..self.items.len())
            .map(ItemId::at)
            .filter_map(|id| Some((id, self.get(id)?)))
    }

    pub fn get(&self, id: ItemId) -> Option<&Item> {
        self.items.get(id).map(|item| &**item)
    }

    /// An item as it is held, for putting into another state of the same case.
    pub fn shared(&self, id: ItemId) -> Option<Arc<Item>> {
        self.items.get(id).cloned()
    }

    /// The ids at which another state of the same case holds something else, found without looking
    /// at the rest.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = ItemId> {
        self.items.differences(&other.items)
    }

    /// The same items in a frame from another state of the same case.
    #[must_use]
    pub fn reframed(&self, frame: Frame) -> Self {
        Self {
            frame: Arc::new(frame),
            ..self.clone()
        }
    }

    /// The case without the panel's later rounds.
    #[must_use]
    pub fn up_to_round(&self, round: u32) -> Self {
        let mut case = self.clone();
        Arc::make_mut(&mut case.frame_mut().panel)
            .returns
            .retain(|sent| sent.round <= round);
        case
    }

    pub fn item(&self, id: ItemId) -> Result<&Item> {
        self.get(id).ok_or_else(|| {
            let last = self
                .items()
                .next_back()
                .map(|(last, _)| format!("the last is {last}"));
            Error::not_found(format!("there is no item {id}"))
                .fix(last.unwrap_or_else(|| "the case has no items yet".to_owned()))
        })
    }

    /// The id that the next item will get.
    pub fn next_id(&self) -> ItemId {
        ItemId::at(self.items.len())
    }

    /// The number that the next hypothesis will get.
    pub fn next_hypothesis(&self) -> HypId {
        self.next_hypothesis.max(HypId(self.hypotheses().0.len()))
    }

    /// Keeps every id up to this one from being given to a new item.
    pub fn reserve(&mut self, last: ItemId) {
        if last >= self.next_id() {
            self.items.put(last, None);
        }
    }

    /// The date on which the case is evaluated.
    pub fn as_of(&self, today: Date) -> Date {
        self.frame.as_of.unwrap_or(today)
    }

    /// The items that rest on a source and have not been retracted.
    pub fn items_from<'a>(&'a self, source: &'a Name) -> impl Iterator<Item = (ItemId, &'a Item)> {
        self.items()
            .filter(move |(_, item)| !item.retracted && item.source.as_ref() == Some(source))
    }

    /// The items that others reported, in clusters whose origin is this source.
    pub fn retellings_of<'a>(
        &'a self,
        source: &'a Name,
    ) -> impl Iterator<Item = (ItemId, &'a Item)> {
        self.items().filter(move |(_, item)| {
            let origin = item
                .cluster
                .as_ref()
                .and_then(|cluster| self.frame.origins.get(cluster));
            !item.retracted && origin == Some(source) && item.source.as_ref() != Some(source)
        })
    }

    /// The items of a cluster that have not been retracted.
    pub fn members<'a>(&'a self, cluster: &'a Name) -> impl Iterator<Item = (ItemId, &'a Item)> {
        self.items()
            .filter(move |(_, item)| !item.retracted && item.cluster.as_ref() == Some(cluster))
    }

    /// The assumptions that the case lists, and then any others that an item rests on.
    pub fn assumptions(&self) -> IndexSet<&Name> {
        let named = self.items().flat_map(|(_, item)| &item.rests_on);
        self.frame.assumptions.keys().chain(named).collect()
    }

    /// The items that rest on an assumption and have not been retracted.
    pub fn resting_on<'a>(
        &'a self,
        assumption: &'a Name,
    ) -> impl Iterator<Item = (ItemId, &'a Item)> {
        self.items()
            .filter(move |(_, item)| !item.retracted && item.rests_on.contains(assumption))
    }

    /// The items that this one was judged `given`, and that have since been retracted or revised.
    pub fn changed_premises<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = ItemId> {
        let has_changed = |premise: &Item| {
            // Setting a review-by date is how the analyst says that an item has been looked at.
            let is_news = premise.stamps.changed > item.stamps.reviewed;
            is_news || (premise.retracted && item.review_by.is_none())
        };
        item.given
            .iter()
            .copied()
            .filter(move |&id| self.get(id).is_none_or(has_changed))
    }

    /// The assessed items that say nothing yet about a hypothesis that is waiting to join the case.
    pub fn unanswered(&self, draft: HypId) -> impl Iterator<Item = (ItemId, &Item)> {
        let hypotheses = self.hypotheses();
        let leaves: Vec<HypId> = hypotheses.leaves().collect();
        self.items().filter(move |(_, item)| {
            let assessment = &item.assessment;
            let is_answered = hypotheses.lineage(draft).any(|id| assessment.names(id));
            let is_assessed = leaves
                .iter()
                .all(|&id| assessment.span(id, hypotheses).is_some());
            !item.retracted && is_assessed && !is_answered
        })
    }
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.items().eq(other.items())
    }
}

/// For `skip_serializing_if`, so that stored records carry only what was set.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
