//! A form as a draft, and a draft typed in again.

use indexmap::IndexMap;
use tui_input::Input;

use super::{Form, FormField};
use crate::casework::drafts::{Bookmark, FieldDraft, FormDraft, Topic};
use crate::text::quote;

impl Form {
    /// Whether closing it would lose anything that was typed, in it or in the step before it.
    pub fn holds_work(&self) -> bool {
        matches!(self.topic, Some(Topic::NewCasePriors(..)))
            || self.fields.iter().any(FormField::is_changed)
    }

    /// A name for each field. Where several share one, the later are numbered.
    fn field_names(&self) -> Vec<String> {
        let mut uses: IndexMap<&str, usize> = IndexMap::new();
        let mut names = Vec::new();
        for field in &self.fields {
            let count = uses.entry(&field.name).or_default();
            *count += 1;
            names.push(match *count {
                1 => field.name.clone(),
                count => format!("{} ({count})", field.name),
            });
        }
        names
    }

    pub fn as_draft(&self, began: Bookmark) -> FormDraft {
        let names = self.field_names();
        let mut fields = IndexMap::new();
        for (name, field) in names.iter().zip(&self.fields) {
            if field.is_changed() {
                let field = FieldDraft {
                    label: field.label.trim().to_owned(),
                    text: field.input.value().to_owned(),
                    basis: field.basis.clone(),
                };
                fields.insert(name.clone(), field);
            }
        }
        // The rest of a title quotes the case, whose words a draft has no need to copy.
        let title = self.title.split(" · ").next().unwrap_or_default();
        FormDraft {
            topic: self.topic.clone(),
            title: title.to_owned(),
            began,
            layout: self.layout,
            focus: names[self.focus].clone(),
            fields,
        }
    }

    /// Types a draft in again. What no longer has a field is shown above the others.
    pub fn fill_from(&mut self, draft: &FormDraft) {
        let names = self.field_names();
        let index_of = |name: &String| names.iter().position(|other| other == name);
        for (name, field) in &draft.fields {
            let Some(index) = index_of(name) else {
                self.intro.push(format!(
                    "You had also typed {} for {}, which is no longer asked.",
                    quote(&field.text),
                    field.label
                ));
                continue;
            };
            self.fields[index].input = Input::new(field.text.clone());
            self.fields[index].basis = field.basis.clone();
        }
        if draft.layout == 0 || self.switches.iter().any(|it| it.2 == draft.layout) {
            self.layout = draft.layout;
        }
        self.reread();
        if let Some(index) = index_of(&draft.focus).filter(|&index| !self.is_hidden(index)) {
            self.focus_on(index);
            // A value in mid-typing is added to.
            self.overtypes &= !self.fields[index].is_changed();
        }
    }
}
