//! What each key does in a form.

use crossterm::event::KeyCode;
use tui_input::{Input, InputRequest};

use super::{Finder, Form, Note, Submit, line, rows};
use crate::tui::keys::Key;

/// The keys of a form and what each does, for help and `docs/keys.md`.
#[rustfmt::skip]
pub const FORM_KEYS: &[(&str, &str)] = &[
    ("Enter", "Go to the next question, and save after the last"),
    ("Tab Shift-Tab", "Go through every field, the optional ones too"),
    ("Ctrl-O", "Find a field by its name"),
    ("Tab Right", "Complete a source, cluster, assumption or path"),
    ("Alt-Enter Ctrl-J", "Start a new line, in a long text"),
    ("Ctrl-T", "Give an item's numbers as P(E|H) and P(E|¬H)"),
    ("Ctrl-R", "Give an item's numbers as ratios"),
    ("Ctrl-G", "Give an item as a diagnostic test"),
    ("Ctrl-B", "Work a prior out from data"),
    ("Ctrl-F", "Work a warning level out from the false alarms you accept"),
    ("Ctrl-A Ctrl-E", "Go to the start or the end of the line"),
    ("Alt-b Ctrl-Left", "Go back a word"),
    ("Alt-f Ctrl-Right", "Go on a word"),
    ("Ctrl-W Alt-Backspace", "Cut the word before"),
    ("Alt-d", "Cut the word after"),
    ("Ctrl-U Ctrl-K", "Cut to the start or the end of the line"),
    ("Ctrl-Y", "Put back what was cut"),
    ("F1", "List these keys"),
    ("Esc", "Cancel"),
];

fn breaks_line(key: Key) -> bool {
    key == Key::ctrl('j') || (key.code == KeyCode::Enter && key.alt && !key.ctrl)
}

impl Form {
    fn step_focus(&mut self, by: isize) {
        let shown: Vec<usize> = (0..self.fields.len())
            .filter(|&index| !self.is_hidden(index))
            .collect();
        let place = shown.partition_point(|&index| index < self.focus) as isize;
        self.focus_on(shown[(place + by).rem_euclid(shown.len() as isize) as usize]);
    }

    fn step_choice(&mut self, by: isize) {
        let field = &mut self.fields[self.focus];
        let typed = field.input.value().trim().to_lowercase();
        let find = |matches: &dyn Fn(&str) -> bool| {
            let mut choices = field.choices.iter();
            choices.position(|choice| matches(&choice.to_lowercase()))
        };
        let place = find(&|choice| choice == typed)
            .or_else(|| find(&|choice| !typed.is_empty() && choice.starts_with(&typed)));
        let next = place.map_or(0, |place| {
            (place as isize + by).rem_euclid(field.choices.len() as isize) as usize
        });
        field.input = Input::new(field.choices[next].clone());
        self.overtypes = true;
    }

    fn switch(&mut self, key: Key) -> bool {
        let Some(&(_, _, layout)) = self.switches.iter().find(|it| Key::ctrl(it.0) == key) else {
            return false;
        };
        self.layout = if self.layout == layout { 0 } else { layout };
        self.reread();
        if self.is_hidden(self.focus) {
            self.focus = 0;
            self.focus_on(self.next_required().unwrap_or(0));
        }
        true
    }

    /// Goes to the row below or above, which past the end of a long text is another field.
    fn step_row(&mut self, by: isize) {
        let field = &mut self.fields[self.focus];
        if !field.is_long || !rows::step(&mut field.input, self.wrap_width.get(), by) {
            self.step_focus(by);
        }
    }

    fn complete(&mut self) {
        if let Some(text) = self.completion.take() {
            self.fields[self.focus].input = Input::new(text);
            self.overtypes = false;
        }
    }

    /// False if the key does nothing to a text.
    fn edit_text(&mut self, key: Key) -> bool {
        use InputRequest::{DeleteNextChar, DeletePrevChar, InsertChar};

        match line::request_for(key) {
            None => return false,
            Some(InsertChar(_) | DeletePrevChar | DeleteNextChar) => {}
            Some(_) => self.overtypes = false,
        }
        line::type_key(self.input_for_typing(), key);
        true
    }

    pub fn edit(&mut self, key: Key) {
        if let Some(finder) = self.finder.take() {
            return self.find_with(finder, key);
        }
        let field = &self.fields[self.focus];
        let has_choices = !field.choices.is_empty();
        let is_long = field.is_long;
        let plain = (!key.is_chord()).then_some(key.code);
        match plain {
            Some(KeyCode::Tab) if self.tab_completes() => self.complete(),
            Some(KeyCode::Right) if self.completion.is_some() => self.complete(),
            Some(KeyCode::Tab) => self.step_focus(1),
            Some(KeyCode::BackTab) => self.step_focus(-1),
            Some(KeyCode::Down) => self.step_row(1),
            Some(KeyCode::Up) => self.step_row(-1),
            Some(KeyCode::Left) if has_choices => self.step_choice(-1),
            Some(KeyCode::Right) if has_choices => self.step_choice(1),
            None if key == Finder::KEY => self.finder = Some(Finder::default()),
            None if is_long && breaks_line(key) => {
                self.input_for_typing()
                    .handle(InputRequest::InsertChar('\n'));
            }
            None if self.switch(key) => {}
            _ if self.edit_text(key) => {}
            _ => return,
        }
        self.failure = None;
        self.insists = false;
    }

    /// Moves on, or gives what is to be submitted.
    pub fn enter(&mut self) -> Option<Submit> {
        // The rest of a name is on the screen, so it must be neither dropped nor saved unseen.
        if self.tab_completes() && !self.fields[self.focus].is_path {
            self.complete();
            return None;
        }
        match (
            &self.notes[self.focus],
            self.next_required(),
            self.first_wrong(),
        ) {
            (Note::Wrong(_), ..) => self.insists = true,
            (_, Some(next), _) => self.focus_on(next),
            (_, None, Some(wrong)) => {
                self.focus_on(wrong);
                // What the user has typed is more often mended than typed afresh.
                self.overtypes &= !self.fields[wrong].is_changed();
                self.insists = true;
            }
            (_, None, None) => {
                return self
                    .submit
                    .clone()
                    .map_err(|error| self.failure = Some(error))
                    .ok();
            }
        }
        None
    }
}
