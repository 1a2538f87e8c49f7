//! The start screen. It is the desk once the user has cases, and until then it offers the examples.

mod cases;
mod drawing;
mod examples;
mod going;
mod search;

use std::time::{Duration, Instant};

use ratatui::layout::Rect;

use self::cases::CaseCursor;
use self::search::Search;
use crate::Result;
use crate::casework::caseload::Desk;
use crate::files::name_of;
use crate::tui::actions::{files, start, templates};
use crate::tui::commands::{Command, command};
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Form};
use crate::tui::open_case::Cursor;
use crate::tui::panes::form;
use crate::tui::view::{Binding, Profile, View, bind, bind_action};
use crate::tui::widgets::{Hit, Painter};

/// How soon the desk shows what a colleague or a script has changed.
const REFRESH_EVERY: Duration = Duration::from_secs(2);

const SEARCH: Command = command("search", "/", "search", "Search all the cases");
const EXAMPLES: Command = command(
    "examples",
    "e",
    "examples",
    "Show the examples, or go back to the cases",
);
const NEXT_MATTER: Command = command(
    "next-matter",
    "Right l",
    "",
    "Show the next thing that needs attention in the case",
);
const FORGET: Command = command(
    "forget",
    "x Delete",
    "",
    "Take the case off the desk. Its file stays as it is",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum StartPage {
    Cases,
    Found,
    Examples,
}

#[derive(Default)]
pub struct StartView {
    desk: Desk,
    /// `None` until the desk is first read, and again once a case is open.
    refreshed: Option<Instant>,
    /// Whether the user is waiting for the first reading to end.
    is_filling: bool,
    has_own_cases: bool,
    /// Whether the user has asked for the list that is not shown by itself.
    is_flipped: bool,
    cases: CaseCursor,
    examples: Cursor,
    search: Search,
}

impl View for StartView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Desk",
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind(
                command(
                    "open",
                    "Enter",
                    "open",
                    "Open what is selected, at the thing that needs attention",
                ),
                Self::open_selected,
            ),
            bind_action(
                command("new", "n", "new", "Start a new case"),
                start::new_case,
            ),
            bind(SEARCH, |view: &mut Self, _| {
                Ok(Effect::Find(view.search.typed().to_owned()))
            }),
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
                command("open-file", "o", "file", "Open a file by its path"),
                files::open,
            ),
            bind(EXAMPLES, Self::flip),
            bind(NEXT_MATTER, |view: &mut Self, _| view.turn_matter(1)),
            bind(
                command("previous-matter", "Left h", "", "Show the previous one"),
                |view: &mut Self, _| view.turn_matter(-1),
            ),
            bind(FORGET, Self::forget),
            bind(
                command("to-desk", "Esc", "", "Leave the search or the examples"),
                Self::back_to_desk,
            ),
        ]
    }

    fn offers(&self, command: Command) -> bool {
        match command {
            SEARCH => !self.desk.is_empty(),
            EXAMPLES => self.page() == StartPage::Cases,
            _ => true,
        }
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        match self.page() {
            StartPage::Cases => {
                let below = drawing::header(painter, area, context, &self.desk);
                cases::draw(painter, below, context, &self.desk, &self.cases);
            }
            StartPage::Found => {
                let below = drawing::header(painter, area, context, &self.desk);
                self.search.draw(painter, below);
            }
            StartPage::Examples => {
                let below = drawing::title(painter, area);
                examples::draw(painter, below, context, &self.examples, &self.desk);
            }
        }
    }

    fn draw_with_form(&self, painter: &mut Painter, area: Rect, _context: &Context, form: &Form) {
        let below = drawing::title(painter, area);
        form::centred(painter, below, form);
    }

    fn step(&mut self, _context: &Context, by: isize) -> Result<Effect> {
        match self.page() {
            StartPage::Cases => self.cases.step(&self.desk, by),
            StartPage::Found => self.search.step(by),
            StartPage::Examples => self.examples.step(by, examples::ROWS),
        }
        Ok(Effect::Nothing)
    }

    fn click(&mut self, context: &Context, hit: Hit) -> Result<Effect> {
        let Hit::Start(index) = hit else {
            return Ok(Effect::Nothing);
        };
        let selected = match self.page() {
            StartPage::Cases => self.cases.index(&self.desk.by_urgency()),
            StartPage::Found => self.search.index(),
            StartPage::Examples => self.examples.index,
        };
        if index == selected {
            return self.open_selected(context);
        }
        self.step(context, index.cast_signed() - selected.cast_signed())
    }

    fn find(&mut self, typed: &str) {
        self.search.look_for(typed, &self.desk);
    }

    fn is_busy(&self) -> bool {
        self.refreshed.is_none() || self.is_filling
    }

    /// The cases are let go, so that they take no memory and no redacted word lingers.
    fn leave(&mut self) {
        self.desk = Desk::default();
        self.search.follow(&self.desk);
        self.refreshed = None;
        self.is_flipped = false;
    }

    fn tick(&mut self, context: &Context, is_shown: bool) -> Option<Effect> {
        if !is_shown {
            return None;
        }
        let is_first = self.refreshed.is_none();
        let is_due = self
            .refreshed
            .is_some_and(|at| at.elapsed() > REFRESH_EVERY);
        if is_first || (is_due && !self.desk.is_reading()) {
            self.refresh(context);
        }
        let has_changed = self.desk.poll();
        self.is_filling = (self.is_filling || is_first) && self.desk.is_reading();
        if has_changed {
            self.search.follow(&self.desk);
        }
        (is_first || has_changed).then_some(Effect::Nothing)
    }
}

impl StartView {
    fn page(&self) -> StartPage {
        if self.search.is_on() {
            StartPage::Found
        } else if self.has_own_cases != self.is_flipped && !self.desk.is_empty() {
            StartPage::Cases
        } else {
            StartPage::Examples
        }
    }

    fn refresh(&mut self, context: &Context) {
        let settings = context.settings;
        self.desk.refresh(&settings.recent(), context.stamp());
        self.has_own_cases = self.desk.has_files_outside(&settings.scratch_folder());
        self.refreshed = Some(Instant::now());
    }

    fn flip(&mut self, _context: &Context) -> Result<Effect> {
        self.search = Search::default();
        self.is_flipped = !self.is_flipped;
        Ok(Effect::Nothing)
    }

    fn back_to_desk(&mut self, _context: &Context) -> Result<Effect> {
        self.search = Search::default();
        self.is_flipped = false;
        Ok(Effect::Nothing)
    }

    fn turn_matter(&mut self, by: isize) -> Result<Effect> {
        if self.page() == StartPage::Cases {
            self.cases.turn_matter(&self.desk, by);
        }
        Ok(Effect::Nothing)
    }

    fn forget(&mut self, context: &Context) -> Result<Effect> {
        let selected = self.cases.selected(&self.desk);
        let Some(entry) = selected.filter(|_| self.page() == StartPage::Cases) else {
            return Ok(Effect::Nothing);
        };
        let path = entry.path.clone();
        self.cases.step_aside(&self.desk);
        context.settings.recent().forget(&path);
        self.refresh(context);
        Ok(Effect::say(format!(
            "{} is off the desk. Opening it puts it back.",
            name_of(&path)
        )))
    }

    fn open_selected(&mut self, context: &Context) -> Result<Effect> {
        match self.page() {
            StartPage::Cases => Ok(self.cases.open(&self.desk)),
            StartPage::Found => Ok(self.search.open()),
            StartPage::Examples => examples::open(context, self.examples.index),
        }
    }
}
