//! What a form holds, as the function that reads it sees it.

use std::path::Path;

use super::path::Candidates;
use super::{FormField, Handle, ProbField};
use crate::case::entry::{self, Typed};
use crate::case::{Basis, Name, Prob};
use crate::text::list;
use crate::{Error, Result};

/// Of the names that go on from what is typed, this many are listed.
const MOST_LISTED: usize = 4;

/// What is shown beside a field.
#[derive(Clone, Debug, Default)]
pub enum Note {
    #[default]
    None,
    Reading(String),
    Wrong(Error),
    Hidden,
}

/// The fields' text, and what the reader has to say about each.
pub struct Answers<'a> {
    pub(super) fields: &'a mut [FormField],
    pub(super) notes: Vec<Note>,
    /// Which of the form's layouts is in use.
    pub layout: usize,
    pub remarks: Vec<String>,
    /// What the answers come to, shown after the estimate that they would give.
    pub conclusion: Option<String>,
    pub(super) focus: usize,
    /// What the focused field's text could be completed to.
    pub(super) completion: Option<String>,
}

impl Answers<'_> {
    /// A field's value. A failure is shown beside it, and keeps the form from being submitted.
    pub fn get<H: Handle>(&mut self, field: &H) -> H::Value {
        field.read(self)
    }

    /// The value of a field without which nothing more can be worked out.
    pub fn needed<T>(
        &mut self,
        field: &impl Handle<Value = Option<T>>,
        complaint: &str,
    ) -> Result<T> {
        self.get(field).ok_or_else(|| Error::new(complaint))
    }

    /// Pins a failure to a field, for a rule that takes more than its own text.
    pub fn check<T>(&mut self, field: &impl Handle, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.wrong(field, error)).ok()
    }

    pub(super) fn field(&self, field: &impl Handle) -> &FormField {
        &self.fields[field.id().0]
    }

    fn field_mut(&mut self, field: &impl Handle) -> &mut FormField {
        &mut self.fields[field.id().0]
    }

    pub fn text(&self, field: &impl Handle) -> String {
        self.field(field).input.value().trim().to_owned()
    }

    pub fn has_focus(&self, field: &impl Handle) -> bool {
        field.id().0 == self.focus
    }

    pub fn is_blank(&self, field: &impl Handle) -> bool {
        self.text(field).is_empty()
    }

    pub fn is_changed(&self, field: &impl Handle) -> bool {
        self.field(field).is_changed()
    }

    /// Where the field's value came from, if it was worked out and has not been typed over.
    pub fn basis(&self, field: &ProbField) -> Option<Basis> {
        let basis = self.field(field).basis.clone();
        basis.filter(|basis| basis.mean.typed() == self.text(field))
    }

    pub fn label(&self, field: &impl Handle) -> String {
        self.field(field).label.clone()
    }

    pub fn relabel(&mut self, field: &impl Handle, label: String) {
        self.field_mut(field).label = label;
    }

    pub fn ask(&mut self, field: &impl Handle, prompt: String) {
        self.field_mut(field).prompt = prompt;
    }

    /// Says whether Enter stops at a field.
    pub fn require(&mut self, field: &impl Handle, is_required: bool) {
        self.field_mut(field).optional = !is_required;
    }

    /// Sets what Left and Right step through, in a field that takes other text too.
    pub fn offer(&mut self, field: &impl Handle, choices: Vec<String>) {
        self.field_mut(field).choices = choices;
    }

    /// Offers the known name that goes on from what is typed.
    pub fn complete<'n>(&mut self, field: &impl Handle, known: impl Iterator<Item = &'n Name>) {
        self.complete_from(field, 0, "The case has", known);
    }

    /// Offers a name from other cases, if this case has none that goes on from what is typed.
    pub fn complete_from_other_cases<'n>(
        &mut self,
        field: &impl Handle,
        known: impl Iterator<Item = &'n Name>,
    ) {
        if self.completion.is_none() {
            self.complete_from(field, 0, "Other cases have", known);
        }
    }

    /// As [`Self::complete`], for the last of several names with semicolons between them.
    pub fn complete_last<'n>(
        &mut self,
        field: &impl Handle,
        known: impl Iterator<Item = &'n Name>,
    ) {
        let last = self.field(field).input.value().rfind(';');
        self.complete_from(field, last.map_or(0, |at| at + 1), "The case has", known);
    }

    /// Offers the files that go on from the last of several paths, which start from `base`.
    pub fn complete_last_path(&mut self, field: &impl Handle, base: &Path) {
        let text = self.field(field).input.value();
        let typed = text.rsplit("; ").next().unwrap_or_default();
        if !self.has_focus(field) || base.join(typed).is_file() {
            return;
        }
        let kept = &text[..text.len() - typed.len()];
        let Candidates { names, completion } = Candidates::among(base, typed, Path::is_file);
        self.completion = completion.map(|path| format!("{kept}{path}"));
        if !names.is_empty() {
            self.remarks.push(format!("Here: {}", list(names)));
        }
    }

    fn complete_from<'n>(
        &mut self,
        field: &impl Handle,
        start: usize,
        whose: &str,
        known: impl Iterator<Item = &'n Name>,
    ) {
        let text = self.field(field).input.value().to_owned();
        let typed = text[start..].trim_start();
        if !self.has_focus(field) || !self.is_changed(field) || typed.is_empty() {
            return;
        }
        let mut found: Vec<&Name> = Vec::new();
        for name in known.filter(|name| starts_alike(name, typed)) {
            // A whole name is left as it is, though a longer one may start with it.
            if name.chars().count() == typed.chars().count() {
                return;
            }
            if found.len() < MOST_LISTED && !found.contains(&name) {
                found.push(name);
            }
        }
        let kept = &text[..text.len() - typed.len()];
        self.completion = found.first().map(|name| format!("{kept}{name}"));
        if found.len() > 1 {
            self.remarks.push(format!("{whose} {}.", list(found)));
        }
    }

    /// Offers a text for a blank field, which Right takes.
    pub fn suggest(&mut self, field: &impl Handle, text: String) {
        if self.has_focus(field) && self.field(field).input.value().is_empty() {
            self.completion = Some(text);
        }
    }

    pub fn is_hidden(&self, field: &impl Handle) -> bool {
        matches!(self.notes[field.id().0], Note::Hidden)
    }

    pub fn hide(&mut self, field: &impl Handle) {
        self.notes[field.id().0] = Note::Hidden;
    }

    pub fn note(&mut self, field: &impl Handle, reading: impl Into<String>) {
        let note = &mut self.notes[field.id().0];
        if !matches!(note, Note::Wrong(_) | Note::Hidden) {
            *note = Note::Reading(reading.into());
        }
    }

    pub fn wrong(&mut self, field: &impl Handle, error: Error) {
        self.notes[field.id().0] = Note::Wrong(error);
    }

    /// Reads probabilities that belong together, so that their bare numbers are all read one way.
    pub fn together<'f>(
        &mut self,
        fields: impl IntoIterator<Item = &'f ProbField>,
    ) -> Vec<Option<Prob>> {
        let fields: Vec<&ProbField> = fields.into_iter().collect();
        let Some(first) = fields.first() else {
            return Vec::new();
        };
        let mut group = Vec::new();
        for &field in &fields {
            let shown = self.field(field);
            let text = shown.input.value().trim();
            // A value that was worked out keeps every digit, though its field shows a few.
            let derived = shown.basis.as_ref().map(|basis| &basis.mean);
            let derived = derived.filter(|mean| mean.typed() == text);
            group.push(Typed {
                label: &shown.label,
                text,
                old: derived.or(field.old.as_ref()),
            });
        }
        let results = entry::read_together(&group, &first.scale);
        let mut values = Vec::new();
        for (field, result) in fields.into_iter().zip(results) {
            let value = self.check(field, result).flatten();
            if let Some(prob) = &value {
                self.note(field, format!("= {}", prob.reading()));
            }
            values.push(value);
        }
        values
    }
}

/// Whether a name starts with a text, in either case.
fn starts_alike(name: &str, start: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    let mut wanted = start.chars().flat_map(char::to_lowercase);
    wanted.all(|letter| letters.next() == Some(letter))
}
