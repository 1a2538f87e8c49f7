//! From an event to a change of state.

use crossterm::event::{Event, KeyCode, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use tui_input::Input;

use super::app::{App, Exit};
use super::bindings::Run;
use super::keymap::BoundCommand;
use super::stack::{Deed, Dialog};
use super::{moving, nudge};
use crate::casework::outset::Outset;
use crate::tui::actions::pasting;
use crate::tui::dialogs::{Form, Page, Question, line};
use crate::tui::keys::Key;
use crate::tui::widgets::Hit;
use crate::{ErrorKind, Result, exchange};

impl App {
    pub fn handle(&mut self, event: Event) {
        let done = match event {
            // Windows also reports releases, which would double every key.
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(Key::of(key)),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Paste(text) => self.paste(&text),
            _ => Ok(()),
        };
        self.report(done);
        self.keep_draft();
    }

    fn takes_chord(&self, key: Key) -> bool {
        match self.dialogs.last() {
            None => self.keymap.find(key, self.view).is_some(),
            // These go by a key's code alone, and would take Alt-y for a yes.
            Some(Dialog::Question(_) | Dialog::Page(_) | Dialog::Merge(_)) => false,
            Some(Dialog::Filter(_) | Dialog::Palette(_)) => line::request_for(key).is_some(),
            Some(Dialog::Form(_) | Dialog::Task(_)) => key.code != KeyCode::Esc,
        }
    }

    fn press(&mut self, key: Key) -> Result<()> {
        if key == Key::ctrl('z') && !self.dialogs.is_empty() {
            return self.leave(Exit::Suspend);
        }
        let key = if key == Key::ctrl('c') && !self.dialogs.is_empty() {
            Key::plain(KeyCode::Esc)
        } else {
            key
        };
        if key.is_chord() && !self.takes_chord(key) {
            return Ok(());
        }
        self.messages.clear();
        match self.dialogs.pop() {
            None => match self.keymap.find(key, self.view).cloned() {
                Some(bound) => self.run(&bound),
                None => Ok(()),
            },
            Some(Dialog::Form(form)) => self.form_key(form, key),
            Some(Dialog::Question(question)) => self.question_key(question, key),
            Some(Dialog::Task(task)) if key.code == KeyCode::Esc => self.cancel_task(task),
            Some(Dialog::Task(mut task)) => {
                task.typed_ahead.push(Event::Key(key.event()));
                self.push(Dialog::Task(task))
            }
            Some(Dialog::Merge(merging)) => self.merge_key(merging, key),
            Some(Dialog::Page(page)) => self.page_key(page, key),
            Some(Dialog::Palette(palette)) => self.palette_key(palette, key),
            Some(Dialog::Filter(input)) => self.filter_key(input, key),
        }
    }

    fn filter_key(&mut self, mut input: Input, key: Key) -> Result<()> {
        line::type_key(&mut input, key);
        if key.code == KeyCode::Esc {
            input.reset();
        }
        self.filter_by(input.value());
        match key.code {
            KeyCode::Esc | KeyCode::Enter | KeyCode::Up | KeyCode::Down => Ok(()),
            _ => self.push(Dialog::Filter(input)),
        }
    }

    fn filter_by(&mut self, typed: &str) {
        match &mut self.open_case {
            Some(open_case) => typed.clone_into(&mut open_case.selection.filter),
            None => self.views[self.view.0].find(typed),
        }
    }

    pub(super) fn run(&mut self, bound: &BoundCommand) -> Result<()> {
        if !matches!(bound.run, Run::Move(_) | Run::Show(_))
            && let Some(open_case) = &mut self.open_case
        {
            open_case.arrive();
        }
        match bound.run {
            Run::Nudge { .. } => {}
            Run::Back if nudge::discard(self) => return Ok(()),
            _ => nudge::save(self)?,
        }
        match &bound.run {
            Run::Act(action) => self.act(action),
            Run::Own(action) => self.act(&**action),
            Run::Shell(run) | Run::Move(run) => run(self),
            Run::Show(view) => moving::show(self, *view),
            Run::Nudge { up } => nudge::nudge(self, *up),
            Run::Back => moving::back(self),
        }
    }

    fn question_key(&mut self, question: Question<Deed>, key: Key) -> Result<()> {
        let answer = match key.code {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter => question.answers.first(),
            KeyCode::Char(letter) => question
                .answers
                .iter()
                .find(|answer| answer.key == letter.to_ascii_lowercase()),
            _ => None,
        };
        match answer.map(|answer| answer.action.clone()) {
            Some(Some(action)) => self.conclude_since(question.outset, &action),
            Some(None) => Ok(()),
            None => self.push(Dialog::Question(question)),
        }
    }

    /// Closes the form on top, if there is one, and acts. If that fails, the form comes back with
    /// all that was typed.
    pub(super) fn conclude(&mut self, action: &Deed) -> Result<()> {
        self.conclude_since(None, action)
    }

    /// `asked` is the outset of the question that has been answered, if there was one.
    fn conclude_since(&mut self, asked: Option<Outset>, action: &Deed) -> Result<()> {
        let mut form = match self
            .dialogs
            .pop_if(|dialog| matches!(dialog, Dialog::Form(_)))
        {
            Some(Dialog::Form(form)) => Some(form),
            _ => None,
        };
        self.outset = form.as_ref().map_or(asked, |form| form.outset);
        let outset = self.outset;
        let records = |app: &Self| app.outset_now().map(|it| it.known);
        let before = records(self);
        let done = action(self);
        self.outset = None;
        if let (Err(error), Some(outset)) = (&done, outset)
            && error.has_kind(ErrorKind::Overtaken)
        {
            let question = Self::about_overwriting(error).or_back('n', "no, go back");
            let question = self.or_overwrite(question, outset, action.clone())?;
            self.dialogs.extend(form.map(Dialog::Form));
            self.refresh_preview();
            return self.push(Dialog::Question(question));
        }
        // A form whose change is already saved must not come back if what follows is cancelled.
        if records(self) == before
            && let Some(Dialog::Task(task)) = self.dialogs.last_mut()
        {
            task.form = form.take();
        }
        self.or_reopen(done, form)
    }

    pub(super) fn or_reopen(&mut self, done: Result<()>, form: Option<Box<Form>>) -> Result<()> {
        let done = match (done, form) {
            (Err(error), Some(mut form)) => {
                form.fail(error);
                self.push(Dialog::Form(form))
            }
            (done, _) => done,
        };
        self.refresh_preview();
        done
    }

    fn page_key(&mut self, page: Page, key: Key) -> Result<()> {
        let by = match key.code {
            KeyCode::Up | KeyCode::Char('k') => -1,
            KeyCode::Down | KeyCode::Char('j') => 1,
            KeyCode::PageUp => -10,
            KeyCode::PageDown | KeyCode::Char(' ') => 10,
            _ => return Ok(()),
        };
        page.scroll.set(page.scroll.get().saturating_add_signed(by));
        self.push(Dialog::Page(page))
    }

    fn paste(&mut self, text: &str) -> Result<()> {
        let on_paste = self.profile().on_paste;
        // Terminals send a line break as a carriage return.
        let lines = text.replace("\r\n", "\n").replace('\r', "\n");
        match self.dialogs.last_mut() {
            Some(Dialog::Form(form)) => form.paste(text),
            Some(Dialog::Palette(palette)) => line::paste(&mut palette.input, text),
            Some(Dialog::Filter(input)) => {
                line::paste(input, text);
                let typed = input.value().to_owned();
                self.filter_by(&typed);
            }
            Some(Dialog::Task(task)) => task.typed_ahead.push(Event::Paste(text.to_owned())),
            None if exchange::is_table(&lines) => {
                nudge::save(self)?;
                return self.act(|context| pasting::table(context, &lines));
            }
            // Pasted text is never taken for keys. Over the evidence, it starts an item.
            None if let Some(open_form) = on_paste => {
                nudge::save(self)?;
                self.act(open_form)?;
                return self.paste(text);
            }
            _ => {}
        }
        self.refresh_preview();
        Ok(())
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<()> {
        let code = match mouse.kind {
            MouseEventKind::ScrollUp => KeyCode::Up,
            MouseEventKind::ScrollDown => KeyCode::Down,
            MouseEventKind::Down(MouseButton::Left) => {
                return self
                    .hits
                    .at(Position::new(mouse.column, mouse.row))
                    .map_or(Ok(()), |hit| self.click(hit));
            }
            _ => return Ok(()),
        };
        match self.dialogs.last() {
            Some(Dialog::Page(_) | Dialog::Palette(_) | Dialog::Merge(_)) => {
                self.press(Key::plain(code))
            }
            Some(_) => Ok(()),
            None => nudge::save(self)
                .and_then(|()| moving::step(self, if code == KeyCode::Up { -1 } else { 1 })),
        }
    }

    fn click(&mut self, hit: Hit) -> Result<()> {
        match (hit, self.dialogs.last_mut()) {
            (Hit::Key(key), _) => self.press(key),
            (Hit::Field(index), Some(Dialog::Form(form))) => {
                form.click(index);
                self.refresh_preview();
                Ok(())
            }
            (_, Some(_)) => Ok(()),
            (hit, None) => {
                self.messages.clear();
                nudge::save(self)?;
                moving::click(self, hit)
            }
        }
    }
}
