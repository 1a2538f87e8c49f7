//! Taking words out of the changes that hold them. The numbers stay, so every estimate stays as it
//! was.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{
    Attachment, Change, Conclusion, Decision, Edit, Field, Frame, Item, ItemId, ItemWordsMut,
    Judgment, Link, Return, Submission,
};
use crate::text::quote;
use crate::{Error, Result};

/// What stands in place of words that were removed.
pub const REDACTED: &str = "[redacted]";

/// What a redaction leaves of a field's prose. `row_id` is the note by which an import knows the row.
pub fn left_by_redaction(field: Field, row_id: &str) -> &str {
    match field {
        Field::Text => REDACTED,
        Field::Notes => row_id,
        _ => "",
    }
}

/// What a redaction removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Words {
    Item(ItemId),
    /// The case's own notes.
    Notes,
    /// Every wording of the analyst's conclusion.
    Conclusion,
    /// The reason given in the record of this number.
    Reason(usize),
}

impl Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(id) => write!(f, "{id}"),
            Self::Notes => f.write_str("the case notes"),
            Self::Conclusion => f.write_str("the conclusion"),
            Self::Reason(n) => write!(f, "the reason for #{n}"),
        }
    }
}

impl FromStr for Words {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("notes") {
            return Ok(Self::Notes);
        }
        if text.eq_ignore_ascii_case("conclusion") {
            return Ok(Self::Conclusion);
        }
        let read = match text.strip_prefix('#') {
            Some(number) => number.parse().ok().map(Self::Reason),
            None => text.parse().ok().map(Self::Item),
        };
        read.ok_or_else(|| {
            Error::new(format!("{} cannot be redacted", quote(text)))
                .fix("name an item such as E3, a record's reason such as '#6', notes or conclusion")
        })
    }
}

#[derive(Debug)]
pub struct Eraser {
    target: Words,
    /// The panel's submissions that became the item, or were merged with it.
    submissions: Vec<Arc<Submission>>,
    /// The id that the next addition takes.
    next: ItemId,
    /// An imported row keeps its ID, by which the next import knows it.
    is_in_import: bool,
    /// Every wording that has been removed so far.
    pub removed: IndexSet<String>,
}

impl Eraser {
    pub fn new(target: Words, submissions: Vec<Arc<Submission>>) -> Self {
        Self {
            target,
            submissions,
            next: ItemId::at(0),
            is_in_import: false,
            removed: IndexSet::new(),
        }
    }

    /// An addition does not name its id, so this needs the one that the first would take.
    pub fn erase(&mut self, change: &mut Change, first_free: ItemId) {
        self.next = first_free;
        self.is_in_import = matches!(change, Change::Import(..));
        self.change(change);
        self.is_in_import = false;
    }

    /// A case that was begun from a document has its notes and alternatives from the start.
    pub fn erase_in_frame(&mut self, frame: &mut Frame) {
        let mut notes = frame.notes.to_string();
        self.case_notes(&mut notes);
        frame.notes = notes.into();
        self.conclusion(&mut frame.conclusion);
        frame
            .alternatives
            .edit_all(|overrides| self.changes(overrides));
    }

    pub fn erase_in_judgments(&mut self, judgments: &mut [Judgment]) {
        for judgment in judgments {
            match judgment {
                Judgment::Item(id, Some(item)) if self.is_target(*id) => {
                    self.item(Arc::make_mut(item));
                }
                Judgment::Edit(id, edit) if self.is_target(*id) => self.edit(edit),
                Judgment::Notes(notes) => self.case_notes(notes),
                Judgment::Conclusion(conclusion) => self.conclusion(conclusion),
                Judgment::Alternative(_, Some(overrides)) => self.changes(overrides),
                Judgment::Submission(sent, _) => self.submission(sent),
                Judgment::Answers(_, returns) => {
                    for sent in returns {
                        self.reasons(sent);
                    }
                }
                Judgment::Item(..)
                | Judgment::Edit(..)
                | Judgment::Retracted(..)
                | Judgment::Question(_)
                | Judgment::Classification(_)
                | Judgment::Scale(_)
                | Judgment::AsOf(_)
                | Judgment::HalfLife(_)
                | Judgment::Grades(_)
                | Judgment::Hypothesis(..)
                | Judgment::Priors(..)
                | Judgment::Draft(..)
                | Judgment::Label(..)
                | Judgment::Basis(..)
                | Judgment::Warn(..)
                | Judgment::Window(..)
                | Judgment::Source(..)
                | Judgment::Overlap(..)
                | Judgment::Origin(..)
                | Judgment::Assumption(..)
                | Judgment::Alternative(_, None)
                | Judgment::Gut(..)
                | Judgment::Mark(..)
                | Judgment::Resolution(_)
                | Judgment::Annulled(_)
                | Judgment::Dismissed(..)
                | Judgment::Former(..) => {}
            }
        }
    }

    fn changes(&mut self, changes: &mut [Change]) {
        for change in changes {
            self.change(change);
        }
    }

    fn change(&mut self, change: &mut Change) {
        match change {
            Change::Add(item) => {
                let id = self.take_id();
                if self.is_target(id) {
                    self.item(Arc::make_mut(item));
                }
            }
            Change::Decide(_, Decision::Accept) => {
                self.take_id();
            }
            Change::Revise(id, edits) if self.is_target(*id) => {
                for edit in edits {
                    self.edit(edit);
                }
            }
            Change::Notes(notes) => self.case_notes(notes),
            Change::Conclude(conclusion) => self.conclusion(conclusion),
            Change::Submit(sent) => self.submission(sent),
            Change::Return(sent) => self.reasons(sent),
            Change::Said(said) => {
                let said = Arc::make_mut(said);
                said.for_each_item(|id, item| {
                    if self.is_target(id) {
                        self.item(item);
                    }
                });
                // A row that the user called an item is remembered by its words.
                said.roles
                    .rows
                    .retain(|(label, _)| !self.removed.contains(label));
            }
            Change::Set(judgments) => self.erase_in_judgments(judgments),
            Change::Alternative(_, Some(changes))
            | Change::Many(changes)
            | Change::Import(_, changes) => self.changes(changes),
            Change::Revise(..)
            | Change::Retract(_)
            | Change::Restore(_)
            | Change::Question(_)
            | Change::Classification(_)
            | Change::Scale(_)
            | Change::AsOf(_)
            | Change::HalfLife(_)
            | Change::Grades(_)
            | Change::Prior(..)
            | Change::Basis(..)
            | Change::Rename(..)
            | Change::Label(..)
            | Change::Draft(_)
            | Change::Adopt(..)
            | Change::Retire(_)
            | Change::Warn(..)
            | Change::Split(..)
            | Change::Window(..)
            | Change::Source(..)
            | Change::Cluster(..)
            | Change::Origin(..)
            | Change::Assumption(..)
            | Change::Alternative(_, None)
            | Change::Gut(_)
            | Change::Mark(..)
            | Change::Resolve(_)
            | Change::Annul(_)
            | Change::Dismiss(_)
            | Change::Reopen(_)
            | Change::Member(..)
            | Change::Decide(..) => {}
        }
    }

    fn is_target(&self, id: ItemId) -> bool {
        self.target == Words::Item(id)
    }

    fn case_notes(&mut self, notes: &mut String) {
        if self.target == Words::Notes {
            self.replace(notes, REDACTED);
        }
    }

    fn conclusion(&mut self, conclusion: &mut Option<Arc<Conclusion>>) {
        if let Some(conclusion) = conclusion
            && self.target == Words::Conclusion
        {
            for text in Arc::make_mut(conclusion).texts_mut() {
                self.replace(text, REDACTED);
            }
        }
    }

    fn take_id(&mut self) -> ItemId {
        let id = self.next;
        self.next = ItemId::at(id.index() + 1);
        id
    }

    fn submission(&mut self, sent: &mut Arc<Submission>) {
        let is_same = |it: &Arc<Submission>| it.member == sent.member && it.item == sent.item;
        if self.submissions.iter().any(is_same) {
            self.item(&mut Arc::make_mut(sent).item);
        }
    }

    /// A member's reason for a rating is about the item, and may quote it.
    fn reasons(&mut self, sent: &mut Arc<Return>) {
        for (question, words) in &mut Arc::make_mut(sent).reasons {
            if question.is_some_and(|id| self.is_target(id)) {
                self.replace(words, "");
            }
        }
    }

    fn item(&mut self, item: &mut Item) {
        // A marking that was typed among the words still covers what is left.
        item.classification = item.effective_marking();
        let row_id = item.row_id().filter(|_| self.is_in_import);
        let row_id = row_id.unwrap_or_default().to_owned();
        for (field, words) in item.words_mut() {
            self.words(words, left_by_redaction(field, &row_id));
        }
    }

    fn edit(&mut self, edit: &mut Edit) {
        let left = edit.field().map_or("", |it| left_by_redaction(it, ""));
        if let Some(words) = edit.words_mut() {
            self.words(words, left);
        }
    }

    /// `left` takes the place of prose.
    fn words(&mut self, words: ItemWordsMut, left: &str) {
        match words {
            ItemWordsMut::Prose(text) => self.replace(text, left),
            ItemWordsMut::Sensors(readings) => {
                for reading in readings {
                    self.replace(&mut reading.sensor, "");
                }
            }
            ItemWordsMut::Links(links) => self.links(links),
            ItemWordsMut::Files(files) => self.files(files),
            // Items that share a name are weighed together, so the estimate depends on it.
            ItemWordsMut::Names(..) => {}
        }
    }

    fn links(&mut self, links: &mut Box<[Link]>) {
        for link in std::mem::take(links) {
            self.replace(&mut link.distinctive_part().to_owned(), "");
        }
    }

    /// The hash goes too, since it would confirm a guess at the file.
    fn files(&mut self, files: &mut Box<[Attachment]>) {
        for mut file in std::mem::take(files) {
            self.replace(&mut file.path, "");
            self.removed.extend(file.sha256);
        }
    }

    /// Puts `with` in place of some words, and remembers them.
    pub fn replace(&mut self, words: &mut String, with: &str) {
        if !words.is_empty() && words != REDACTED && words != with {
            self.removed
                .insert(std::mem::replace(words, with.to_owned()));
        }
    }
}
