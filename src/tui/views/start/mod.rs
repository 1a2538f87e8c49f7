//! The start screen: recent cases, a new one, and the examples.

mod drawing;
mod entries;

use std::cell::OnceCell;

use ratatui::layout::Rect;

use self::entries::StartEntry;
use crate::exchange::SheetOptions;
use crate::tui::actions::{files, start, templates};
use crate::tui::commands::command;
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Form};
use crate::tui::open_case::Cursor;
use crate::tui::panes::form;
use crate::tui::view::{Binding, Profile, View, bind, bind_action};
use crate::tui::widgets::{Hit, Painter};
use crate::{Result, journal};

#[derive(Default)]
pub struct StartView {
    entries: OnceCell<Vec<StartEntry>>,
    cursor: Cursor,
}

impl View for StartView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Start",
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind(
                command("open", "Enter", "open", "Open the selected case or example"),
                Self::open_selected,
            ),
            bind_action(
                command("new", "n", "new case", "Start a new case"),
                start::new_case,
            ),
            bind_action(
                command(
                    "template",
                    "t",
                    "template",
                    "Start a case from a template, or from another case",
                ),
                templates::choose,
            ),
            bind_action(
                command("open-file", "o", "open a file", "Open a file by its path"),
                files::open,
            ),
        ]
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        let below = drawing::banner(painter, area);
        drawing::list(painter, below, context, self);
    }

    fn draw_with_form(&self, painter: &mut Painter, area: Rect, _context: &Context, form: &Form) {
        let below = drawing::banner(painter, area);
        form::centred(painter, below, form);
    }

    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        let len = self.entries(context).len();
        self.cursor.step(by, len);
        Ok(Effect::Nothing)
    }

    fn click(&mut self, context: &Context, hit: Hit) -> Result<Effect> {
        match hit {
            Hit::Start(index) if index == self.cursor.index => return self.open_selected(context),
            Hit::Start(index) => self.cursor.index = index,
            _ => {}
        }
        Ok(Effect::Nothing)
    }
}

impl StartView {
    fn entries(&self, context: &Context) -> &[StartEntry] {
        self.entries
            .get_or_init(|| entries::list(context.settings, &context.stamp()))
    }

    fn open_selected(&mut self, context: &Context) -> Result<Effect> {
        match self.entries(context).get(self.cursor.index) {
            Some(StartEntry::Recent(path, _)) if journal::is_case_file(path) => {
                Ok(Effect::OpenFile(path.clone(), SheetOptions::default()))
            }
            Some(StartEntry::Recent(path, _)) => Ok(files::open_again(path)),
            Some(StartEntry::Example(example)) => Ok(Effect::OpenExample(example)),
            Some(StartEntry::New) | None => start::new_case(context),
        }
    }
}
