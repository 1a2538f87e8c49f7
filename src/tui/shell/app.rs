//! The workbench's state, and what the passing of time does to it.

use std::time::{Duration, Instant};

use jiff::ZonedDateTime;
use jiff::civil::Date;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::keymap::Keymap;
use super::stack::Dialog;
use super::task::MOMENT;
use super::{nudge, screen};
use crate::casework::drafts::Keeper;
use crate::casework::outset::Outset;
use crate::inference::Model;
use crate::journal::{Stamp, Today};
use crate::report::chart::Rgb;
use crate::report::clock;
use crate::settings::{Settings, TerminalSettings};
use crate::text::capitalise;
use crate::tui::commands::Command;
use crate::tui::context::{Context, Emphasis, Focus, no_case};
use crate::tui::dialogs::Tone;
use crate::tui::open_case::OpenCase;
use crate::tui::theme::Theme;
use crate::tui::view::{Profile, View};
use crate::tui::views;
use crate::tui::widgets::{DrawnPlot, Hits, Painter};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Suspend,
}

/// A view's place in [`views::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewId(pub usize);

impl ViewId {
    pub const START: Self = Self(0);
}

pub struct App {
    pub(super) settings: Settings,
    pub(super) keymap: Keymap,
    pub(super) theme: Theme,
    clock: fn() -> ZonedDateTime,
    /// Whether the user has been told that the clock is behind the open case.
    pub(super) has_mentioned_clock: bool,
    /// Whether the start screen has offered the drafts of new cases.
    pub(super) has_offered_drafts: bool,
    pub(super) views: Vec<Box<dyn View>>,
    /// The view on the screen.
    pub(super) view: ViewId,
    pub(super) open_case: Option<OpenCase>,
    pub(super) dialogs: Vec<Dialog>,
    pub(in crate::tui) keeper: Keeper,
    /// That of the form, question or nudge whose change is being committed.
    pub(super) outset: Option<Outset>,
    /// Shown until the next key.
    pub(super) messages: Vec<(Tone, String)>,
    /// What the last frame drew where, for the mouse.
    pub(super) hits: Hits,
    /// Printed once the terminal is back to normal.
    pub(super) parting: Vec<String>,
    /// What is waiting to go to the clipboard.
    pub(super) copied: Option<String>,
    pub(in crate::tui) exit: Option<Exit>,
    /// Whether the next case to be opened must be left as it is.
    pub read_only: bool,
}

impl App {
    pub fn new(settings: Settings, clock: fn() -> ZonedDateTime) -> Result<Self> {
        let views = views::all();
        Ok(Self {
            keymap: Keymap::new(&settings, &views)?,
            theme: Theme::new(settings.theme, settings.ascii),
            settings,
            clock,
            has_mentioned_clock: false,
            has_offered_drafts: false,
            views,
            view: ViewId::START,
            open_case: None,
            dialogs: Vec::new(),
            keeper: Keeper::default(),
            outset: None,
            messages: Vec::new(),
            hits: Hits::default(),
            parting: Vec::new(),
            copied: None,
            exit: None,
            read_only: false,
        })
    }

    /// The chart's plot, if the last frame has one in sight.
    pub fn plot(&self) -> Option<&DrawnPlot> {
        self.hits.plot.as_ref()
    }

    /// Takes the terminal's own colours into account.
    pub(in crate::tui) fn adapt_to(
        &mut self,
        ground: Rgb,
        text: Option<Rgb>,
        has_true_colour: bool,
    ) {
        self.theme = self.theme.on(ground, text, has_true_colour);
    }

    pub(in crate::tui) fn terminal_settings(&self) -> TerminalSettings {
        self.settings.terminal
    }

    /// Draws a frame, and says where the caret belongs.
    pub fn draw(&mut self, buffer: &mut Buffer) -> Option<Position> {
        let mut painter = Painter::new(buffer, self.theme);
        screen::draw(&mut painter, self);
        let (hits, caret) = painter.finish();
        self.hits = hits;
        caret
    }

    /// What views and actions may read.
    pub(super) fn context(&self) -> Context<'_> {
        self.context_with(self.focus(), self.profile().emphasis)
    }

    fn context_with(&self, focus: Focus, emphasis: Emphasis) -> Context<'_> {
        Context {
            settings: &self.settings,
            hints: &self.keymap.hints,
            now: self.now(),
            open_case: self.open_case.as_ref(),
            focus,
            emphasis,
        }
    }

    fn focus(&self) -> Focus {
        match &self.open_case {
            Some(open_case) => self.views[self.view.0].focus(open_case),
            None => Focus::default(),
        }
    }

    /// Lends a view its own state, along with a context that borrows the rest of the workbench.
    pub(super) fn with_view<T>(
        &mut self,
        view: ViewId,
        act: impl FnOnce(&mut dyn View, &Context) -> T,
    ) -> T {
        let focus = self.focus();
        let emphasis = self.profile().emphasis;
        let mut views = std::mem::take(&mut self.views);
        let result = act(&mut *views[view.0], &self.context_with(focus, emphasis));
        self.views = views;
        result
    }

    pub(super) fn profile(&self) -> Profile {
        self.views[self.view.0].profile()
    }

    pub(super) fn find_view(&self, is_wanted: impl Fn(&dyn View) -> bool) -> Result<ViewId> {
        let index = self.views.iter().position(|view| is_wanted(&**view));
        index
            .map(ViewId)
            .ok_or_else(|| Error::new("there is no such view").of_kind(ErrorKind::Internal))
    }

    pub(super) fn hint(&self, command: Command) -> String {
        self.keymap.hints.of(command)
    }

    /// Makes the scenes and the open view follow the journal, after it has changed or the day has.
    pub(super) fn settle(&mut self, model: Option<Model>, today: Date) {
        let Some(open_case) = &mut self.open_case else {
            return;
        };
        let before = open_case.real.clone();
        open_case.settle(model, today);
        self.views[self.view.0].case_changed(&before, &open_case.real);
    }

    pub(super) fn now(&self) -> ZonedDateTime {
        (self.clock)()
    }

    /// The date on which everyone evaluates the open case, unless it pins one.
    pub(super) fn today(&self) -> Date {
        self.dates().case
    }

    pub(super) fn dates(&self) -> Today {
        self.context_with(Focus::default(), Emphasis::default())
            .dates()
    }

    /// Says once that a clock is wrong. True if it has just done so.
    pub(super) fn mention_clock(&mut self, today: &Today) -> bool {
        let was_told = std::mem::replace(&mut self.has_mentioned_clock, today.doubt.is_some());
        let Some(doubt) = today.doubt.as_ref().filter(|_| !was_told) else {
            return false;
        };
        self.say(Tone::Caution, clock::doubt(doubt));
        true
    }

    pub(super) fn stamp(&self) -> Stamp {
        Stamp::new(&self.settings.author, &self.now())
    }

    pub(super) fn open_case(&self) -> Result<&OpenCase> {
        self.open_case.as_ref().ok_or_else(no_case)
    }

    pub(super) fn open_case_mut(&mut self) -> Result<&mut OpenCase> {
        self.open_case.as_mut().ok_or_else(no_case)
    }

    /// For work that starts from what is on the screen.
    pub(super) fn outset_now(&self) -> Option<Outset> {
        let open_case = self.open_case.as_ref()?;
        Some(Outset::at(open_case.journal.history().len()))
    }

    pub(super) fn say(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.messages.push((tone, capitalise(text.as_ref())));
    }

    pub(super) fn report(&mut self, done: Result<()>) {
        if let Err(error) = done {
            self.say(Tone::Error, error.to_string());
        }
    }

    pub(super) fn push(&mut self, mut dialog: Dialog) -> Result<()> {
        if let Dialog::Question(question) = &mut dialog {
            question.outset = question.outset.or(self.outset_now());
        }
        self.dialogs.push(dialog);
        Ok(())
    }

    pub(super) fn leave(&mut self, exit: Exit) -> Result<()> {
        self.exit = Some(exit);
        Ok(())
    }

    pub(in crate::tui) fn tick_interval(&self) -> Duration {
        let has_room = self.open_case.as_ref().is_some_and(|it| it.room.is_some());
        Duration::from_millis(if self.is_busy() || has_room { 15 } else { 250 })
    }

    /// Whether the screen is waiting for work in the background.
    pub fn is_busy(&self) -> bool {
        matches!(self.dialogs.last(), Some(Dialog::Task(_)))
            || self.views[self.view.0].is_busy()
            || self.open_case.as_ref().is_some_and(|open_case| {
                open_case.travel.heading_for.is_some()
                    || open_case.scene().is_busy()
                    || open_case.under_review().is_busy()
                    || open_case.elsewhere.is_busy()
            })
    }

    /// Does what time and other writers call for. True if the screen needs drawing.
    pub fn tick(&mut self) -> bool {
        // A task may be writing through its own copy of the journal, so the case holds still until
        // it is done.
        let mut changed = self.poll_task();
        if !changed {
            changed |= self.tick_open_case();
            changed |= self.tick_views();
        }
        if self.open_case.is_none() && self.dialogs.is_empty() && !self.has_offered_drafts {
            self.has_offered_drafts = true;
            changed |= self.offer_drafts();
        }
        changed | self.keep_draft()
    }

    /// Starts to read the desk's cases, if it is on the screen. A few small ones are then there in
    /// its first frame.
    pub(in crate::tui) fn fill_desk(&mut self) {
        let start = Instant::now();
        while self.view == ViewId::START && self.is_busy() && start.elapsed() < MOMENT {
            self.tick_views();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn tick_views(&mut self) -> bool {
        let mut changed = false;
        for id in (0..self.views.len()).map(ViewId) {
            let is_shown = id == self.view;
            if let Some(effect) = self.with_view(id, |view, context| view.tick(context, is_shown)) {
                let done = self.perform(effect);
                self.report(done);
                self.refresh_preview();
                changed = true;
            }
        }
        changed
    }

    fn tick_open_case(&mut self) -> bool {
        let now = self.now();
        let stamp = self.stamp();
        let Some(open_case) = &mut self.open_case else {
            return false;
        };
        let has_paused = open_case
            .travel
            .heading_for
            .is_some_and(|(_, since)| since.elapsed() > Duration::from_millis(80));
        if has_paused {
            open_case.arrive();
        }
        let known = open_case.journal.history().len();
        let mut changed = open_case.poll_room();
        changed |= open_case.journal.refresh();
        changed |= has_paused;
        changed |= open_case.scene().poll(open_case.journal.history());
        changed |= open_case.under_review().poll(open_case.journal.history());
        let recent = || self.settings.recent();
        let has_news = open_case.elsewhere.poll(recent, &open_case.journal, &stamp);
        let today = open_case.journal.history().today(&stamp);
        if open_case.journal.history().len() == known
            && open_case.real.as_of() != open_case.journal.case().as_of(today.case)
        {
            self.settle(None, today.case);
            self.refresh_preview();
            changed = true;
        }
        self.take_in(known);
        if has_news {
            self.refresh_preview();
            changed = true;
        }
        changed |= self.watch_over_file();
        changed |= self.mention_clock(&today);
        if self
            .open_case
            .as_ref()
            .and_then(|open_case| open_case.nudge.as_ref())
            .is_some_and(|nudge| nudge.has_rested(now.timestamp()))
        {
            let saved = nudge::save(self);
            self.report(saved);
            changed = true;
        }
        changed
    }

    /// Saves all that only this workbench holds, as the program stops.
    pub(in crate::tui) fn finish(&mut self) {
        if let Err(error) = nudge::save(self) {
            self.parting
                .push(format!("the last nudge was not saved: {error}"));
        }
        if let Err(error) = self.rescue_if_lost() {
            self.parting.push(error.to_string());
        }
        self.note_rescue_file();
        self.keep_draft();
    }

    /// The text that the user has just asked to have on the clipboard.
    pub fn take_copied(&mut self) -> Option<String> {
        self.copied.take()
    }

    pub fn parting_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.parting)
    }
}
