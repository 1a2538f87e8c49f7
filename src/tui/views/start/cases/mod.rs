//! The desk's list of cases, and the user's place in it.

mod drawing;

use std::cell::Cell;
use std::path::PathBuf;

pub use self::drawing::draw;
use super::going;
use crate::casework::caseload::{Content, Desk, DeskEntry, Matter, Urgency};
use crate::tui::actions::files;
use crate::tui::dialogs::Effect;
use crate::tui::open_case::moved;

#[derive(Debug, Default)]
pub struct CaseCursor {
    /// It follows the case and not its row, since the order changes. `None` is the first row.
    path: Option<PathBuf>,
    /// Whether that case was opened, and the user has not moved since. Once it needs nothing, the
    /// first row is selected in its place, so that Enter goes on to the next thing.
    was_opened: bool,
    /// How many times the user has asked for the case's next matter.
    turns: isize,
    /// The first line on the screen.
    scroll: Cell<usize>,
}

impl CaseCursor {
    pub fn index(&self, entries: &[&DeskEntry]) -> usize {
        let is_selected = |entry: &&DeskEntry| {
            let is_dealt_with = self.was_opened && entry.urgency() >= Urgency::Calm;
            Some(&entry.path) == self.path.as_ref() && !is_dealt_with
        };
        entries.iter().position(is_selected).unwrap_or(0)
    }

    pub fn selected<'a>(&self, desk: &'a Desk) -> Option<&'a DeskEntry> {
        let entries = desk.by_urgency();
        entries.get(self.index(&entries)).copied()
    }

    /// Which of the selected case's matters is shown.
    fn matter_index(&self, matters: &[Matter]) -> usize {
        let len = matters.len().max(1).cast_signed();
        self.turns.rem_euclid(len).cast_unsigned()
    }

    pub fn step(&mut self, desk: &Desk, by: isize) {
        let entries = desk.by_urgency();
        let index = moved(self.index(&entries), by, entries.len());
        self.path = entries.get(index).map(|entry| entry.path.clone());
        self.was_opened = false;
        self.turns = 0;
    }

    /// Selects a neighbour, before the selected case leaves the list.
    pub fn step_aside(&mut self, desk: &Desk) {
        let entries = desk.by_urgency();
        let is_last = self.index(&entries) + 1 == entries.len();
        self.step(desk, if is_last { -1 } else { 1 });
    }

    pub fn turn_matter(&mut self, desk: &Desk, by: isize) {
        self.path = self.selected(desk).map(|entry| entry.path.clone());
        self.turns += by;
    }

    pub fn open(&mut self, desk: &Desk) -> Effect {
        let Some(entry) = self.selected(desk) else {
            return Effect::Nothing;
        };
        let effect = match &entry.content {
            Content::Document => files::open_again(&entry.path),
            Content::Case(glance) if glance.attention.is_needed() => {
                let matters = glance.attention.matters();
                going::to_matter(&entry.path, matters[self.matter_index(matters)].clone())
            }
            _ => going::to_case(&entry.path),
        };
        self.path = Some(entry.path.clone());
        self.was_opened = entry.urgency() < Urgency::Calm;
        self.turns = 0;
        effect
    }
}
