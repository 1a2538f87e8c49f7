//! What every form is made of.

use std::cell::Cell;

use tui_input::Input;

use super::path::Candidates;
use super::{Answers, FieldId, Fields, Finder, FormField, Note, Submit, line};
use crate::case::{Basis, Change};
use crate::casework::drafts::Topic;
use crate::casework::outset::Outset;
use crate::text::list;
use crate::{Error, ErrorKind, Result};

type Reader = dyn Fn(&mut Answers) -> Result<Submit>;

pub struct Form {
    /// How a draft of it is opened again. With none, the draft's text is only shown.
    pub topic: Option<Topic>,
    /// Whether what is typed is worth a draft. A file's name is not.
    pub is_drafted: bool,
    /// Set when it is opened.
    pub outset: Option<Outset>,
    pub title: String,
    /// Shown above the fields.
    pub intro: Vec<String>,
    pub fields: Vec<FormField>,
    pub focus: usize,
    /// Whether the next character replaces what the focused field holds.
    pub overtypes: bool,
    pub layout: usize,
    /// A Ctrl key, its label, and the layout that it switches on and off.
    pub switches: Vec<(char, &'static str, usize)>,
    /// What a switch's key is labelled while its layout is on.
    pub first_layout: &'static str,
    /// Whether it hides the whole case, so that the estimate cannot sway the answer.
    pub covers: bool,
    /// Whether the optional fields are shown from the start.
    pub unfolded: bool,
    /// Whether it is typed straight into the Matrix view's selected cell.
    pub in_cell: bool,
    /// What the last Enter does, for the footer.
    pub verb: &'static str,
    /// Whether the keys that step through a lesson also submit it.
    pub takes_clicker: bool,
    /// Until Enter is pressed on it, a field in mid-typing is not called wrong, only incomplete.
    pub insists: bool,
    pub scroll: Cell<usize>,
    /// The width at which long fields last wrapped, which only drawing can know.
    pub wrap_width: Cell<usize>,
    /// Set while a field is being looked for by its name.
    pub finder: Option<Finder>,
    reader: Box<Reader>,
    pub notes: Vec<Note>,
    pub remarks: Vec<String>,
    pub conclusion: Option<String>,
    /// What Tab would make of the focused name or path.
    pub completion: Option<String>,
    /// The preview in words.
    pub outlook: Vec<String>,
    pub submit: Result<Submit>,
    /// Why the last attempt to submit failed.
    pub failure: Option<Error>,
}

impl Form {
    pub fn new(
        title: impl Into<String>,
        fields: Fields,
        reader: impl Fn(&mut Answers) -> Result<Submit> + 'static,
    ) -> Self {
        let Fields(fields) = fields;
        let mut form = Self {
            topic: None,
            is_drafted: true,
            outset: None,
            title: title.into(),
            intro: Vec::new(),
            notes: vec![Note::None; fields.len()],
            fields,
            focus: 0,
            overtypes: false,
            layout: 0,
            switches: Vec::new(),
            first_layout: "full row",
            covers: false,
            unfolded: false,
            in_cell: false,
            verb: "save",
            takes_clicker: false,
            insists: false,
            scroll: Cell::default(),
            wrap_width: Cell::new(usize::from(u16::MAX)),
            finder: None,
            reader: Box::new(reader),
            remarks: Vec::new(),
            conclusion: None,
            completion: None,
            outlook: Vec::new(),
            submit: Err(Error::new("the form is not filled in")),
            failure: None,
        };
        form.focus_on(0);
        form
    }

    /// A form that can be opened again from a draft.
    pub fn about(
        topic: Topic,
        title: impl Into<String>,
        fields: Fields,
        reader: impl Fn(&mut Answers) -> Result<Submit> + 'static,
    ) -> Self {
        Self {
            topic: Some(topic),
            ..Self::new(title, fields, reader)
        }
    }

    pub fn intro(mut self, line: impl Into<String>) -> Self {
        self.intro.push(line.into());
        self
    }

    /// A form that asks only for the reason for a change.
    pub fn reason_for(title: impl Into<String>, change: Change) -> Self {
        let mut fields = Fields::default();
        let reason = fields.text(FormField::reason());
        Self::new(title, fields, move |answers| {
            Ok(Submit::change(change.clone(), &answers.get(&reason)))
        })
    }

    pub fn undrafted(self) -> Self {
        Self {
            is_drafted: false,
            ..self
        }
    }

    pub fn start_at(&mut self, field: FieldId) {
        self.focus_on(field.0);
    }

    pub fn verb(self, verb: &'static str) -> Self {
        Self { verb, ..self }
    }

    pub fn reread(&mut self) {
        let mut answers = Answers {
            notes: vec![Note::None; self.fields.len()],
            fields: &mut self.fields,
            layout: self.layout,
            remarks: Vec::new(),
            conclusion: None,
            focus: self.focus,
            completion: None,
        };
        self.submit = (self.reader)(&mut answers);
        let earlier = std::mem::replace(&mut self.notes, answers.notes);
        self.remarks = answers.remarks;
        self.conclusion = answers.conclusion;
        self.completion = answers.completion;
        for (field, note) in self.fields.iter_mut().zip(earlier) {
            if matches!(note, Note::Hidden) {
                field.is_unasked = !field.choices.is_empty() && !field.is_folded();
            }
        }
        let path = Some(&self.fields[self.focus])
            .filter(|field| field.is_path)
            .map(|field| field.input.value());
        let Candidates { names, completion } = path.map(Candidates::of).unwrap_or_default();
        if !names.is_empty() {
            self.remarks.push(format!("Here: {}", list(names)));
        }
        let input = &self.fields[self.focus].input;
        let is_at_end = line::caret(input) == input.value().len();
        self.completion = self.completion.take().or(completion).filter(|_| is_at_end);
    }

    /// Whether Tab takes the completion. It passes over a blank field that only has a suggestion.
    pub fn tab_completes(&self) -> bool {
        self.completion.is_some() && !self.fields[self.focus].input.value().is_empty()
    }

    /// Shows why the form failed, with the focus on what needs correcting.
    pub fn fail(&mut self, error: Error) {
        let is_wanted = |choice| error.has_kind(ErrorKind::Ambiguous(choice));
        let settles = self
            .fields
            .iter()
            .position(|field| field.settles.is_some_and(is_wanted));
        let was_passed_through =
            self.fields[self.focus].optional && !self.fields[self.focus].is_changed();
        if let Some(index) = settles.or(was_passed_through.then_some(0)) {
            self.focus_on(index);
        }
        self.failure = Some(error);
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        matches!(self.notes[index], Note::Hidden)
    }

    pub fn first_wrong(&self) -> Option<usize> {
        self.notes
            .iter()
            .position(|note| matches!(note, Note::Wrong(_)))
    }

    /// The field that Enter moves to, or `None` if it submits.
    pub fn next_required(&self) -> Option<usize> {
        (self.focus + 1..self.fields.len()).find(|&index| {
            let field = &self.fields[index];
            (!field.optional || field.is_unasked) && !self.is_hidden(index)
        })
    }

    pub fn focus_on(&mut self, index: usize) {
        if let Some(field) = self.fields.get_mut(index) {
            field.is_unasked = false;
            self.focus = index;
            self.overtypes = !field.prose;
            self.insists = false;
        }
    }

    /// The focused field's text, cleared first if it is about to be typed over.
    pub fn input_for_typing(&mut self) -> &mut Input {
        let input = &mut self.fields[self.focus].input;
        if std::mem::take(&mut self.overtypes) {
            input.reset();
        }
        input
    }

    /// Puts a prior that was worked out into the focused field.
    pub fn fill_prior(&mut self, basis: Basis) {
        let field = &mut self.fields[self.focus];
        field.input = basis.mean.typed().into();
        field.basis = Some(basis);
        self.overtypes = true;
    }

    pub fn paste(&mut self, text: &str) {
        if let Some(finder) = &mut self.finder {
            line::paste(&mut finder.input, text);
            finder.selected = 0;
        } else if self.fields[self.focus].is_long {
            line::paste_lines(self.input_for_typing(), text);
        } else {
            line::paste(self.input_for_typing(), text);
        }
    }
}
