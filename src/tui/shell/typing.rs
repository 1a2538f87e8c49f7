//! Typing into a form, and the preview that follows each key.

use std::rc::Rc;

use crossterm::event::KeyCode;

use super::app::App;
use super::help;
use super::stack::{Dialog, deed_of};
use crate::Result;
use crate::analysis::rivals::Rivals;
use crate::case::ItemId;
use crate::inference::Model;
use crate::report::{cap, words};
use crate::text::capitalise;
use crate::tui::actions::baserate;
use crate::tui::dialogs::{Effect, Form, Note, Question, Submit, action};
use crate::tui::keys::Key;
use crate::tui::open_case::OpenCase;

impl App {
    pub(super) fn open_form(&mut self, mut form: Box<Form>) {
        form.outset = form.outset.or(self.outset_now());
        self.dialogs.push(Dialog::Form(form));
        self.refresh_preview();
    }

    pub(super) fn form_key(&mut self, mut form: Box<Form>, key: Key) -> Result<()> {
        let mut submit = None;
        let mut question = None;
        match key.code {
            _ if form.finder.is_some() => form.edit(key),
            KeyCode::F(1) => {
                self.dialogs.push(Dialog::Form(form));
                return self.push(Dialog::Page(help::about_forms()));
            }
            KeyCode::Esc if form.holds_work() => {
                let ask = Question::new(
                    "Discard what you typed?",
                    "Nothing from this form has been saved.",
                );
                question = Some(ask.or_back('n', "no, go back to it").answer(
                    'y',
                    "yes, discard it",
                    action(|_| Ok(Effect::Nothing)),
                ));
            }
            KeyCode::Esc => submit = Some(Submit::action(|_| Ok(Effect::Nothing))),
            _ if key == Key::ctrl('b') && form.fields[form.focus].is_prior => {
                let field = form.fields[form.focus].clone();
                let typed = if matches!(form.notes[form.focus], Note::Wrong(_)) {
                    field.input.value()
                } else {
                    ""
                };
                self.dialogs.push(Dialog::Form(form));
                return self.act(|context| baserate::open(context, &field.label, typed));
            }
            _ if key.is_chord() => form.edit(key),
            KeyCode::Enter => submit = form.enter(),
            KeyCode::PageDown if form.takes_clicker => submit = form.enter(),
            KeyCode::Char(' ') | KeyCode::Right
                if form.takes_clicker && !form.fields[0].is_changed() =>
            {
                submit = form.enter()
            }
            _ => form.edit(key),
        }
        self.dialogs.push(Dialog::Form(form));
        match question.or(submit.as_mut().and_then(|submit| submit.question.take())) {
            Some(question) => self.push(Dialog::Question(question.map(deed_of))),
            None if let Some(submit) = submit => self.conclude(&deed_of(submit.action)),
            None => {
                self.refresh_preview();
                Ok(())
            }
        }
    }

    /// Reads the open form again, and shows the case as it would then be.
    pub(super) fn refresh_preview(&mut self) {
        let today = self.dates().for_preview();
        let hides_estimate = self.views[self.view.0].hides_estimate();
        let mut form = self.dialogs.iter_mut().rev().find_map(|dialog| {
            if let Dialog::Form(form) = dialog {
                Some(form)
            } else {
                None
            }
        });
        if let Some(form) = form.as_mut() {
            form.reread();
        }
        let Some(open_case) = &mut self.open_case else {
            return;
        };
        let visible = form.as_ref().filter(|form| {
            !form.covers && !form.fields[form.focus].blind && form.first_wrong().is_none()
        });
        let submit = visible.and_then(|form| form.submit.as_ref().ok());
        let change = submit
            .and_then(|submit| submit.change.clone())
            .or(open_case.nudge.as_ref().map(|nudge| nudge.change.clone()));
        let item = submit.and_then(|submit| submit.item);
        let foreseen = submit.and_then(|submit| submit.foreseen.as_ref());
        let scene = change.map(|change| {
            let scene = match foreseen {
                Some([from, to]) if Rc::ptr_eq(from, open_case.present()) => to.clone(),
                _ => open_case
                    .present()
                    .then(open_case.present().case().with(change)?, today),
            };
            scene.check().map(|()| scene)
        });
        open_case.preview = scene.clone().and_then(Result::ok);
        if let Some(form) = form {
            form.outlook = match scene {
                Some(Ok(_)) if hides_estimate => Vec::new(),
                Some(Ok(scene)) => outlook(open_case, &scene, item),
                Some(Err(error)) => vec![capitalise(&error.to_string())],
                None => Vec::new(),
            };
        }
    }
}

/// The ratio in words, and the posterior that it would give.
fn outlook(open_case: &OpenCase, coming: &Model, item: Option<ItemId>) -> Vec<String> {
    let present = open_case.present();
    let k = open_case.followed(coming);
    let after = coming.posterior().chance(k);
    let before = present
        .place(k.id)
        .map_or(after, |k| present.posterior().chance(k));
    let shift = format!(
        "{}, {}",
        words::shift(coming.name(k), before, after),
        coming.case().frame().scale.word(after)
    );
    let Some(id) = item.filter(|&id| coming.case().get(id).is_some()) else {
        return vec![shift];
    };
    let ratio = Rivals::of(coming)
        .telling(coming, id)
        .map(|contrast| capitalise(&words::contrast_and_strength(coming, contrast)));
    ratio
        .into_iter()
        .chain(cap::in_short(coming, id))
        .chain([words::why_not_counted(coming, id)
            .map_or(shift, |why| format!("It can be logged now, and is {why}"))])
        .collect()
}
