//! One search over all the cases on the desk.

use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::going;
use crate::casework::caseload::{Desk, LoadedCase};
use crate::casework::search::{Found, Query};
use crate::files::stem_of;
use crate::report::search;
use crate::text::count;
use crate::tui::dialogs::Effect;
use crate::tui::open_case::Cursor;
use crate::tui::panes::layout::split_off;
use crate::tui::widgets::{Column, Hit, Painter, Row, window};

/// The rows under the results, in which the selected one is given in full.
const DETAIL_ROWS: u16 = 5;

#[derive(Default)]
pub struct Search {
    typed: String,
    /// The cases that have the words, in the desk's order.
    found: Vec<(Arc<LoadedCase>, Vec<Found>)>,
    cursor: Cursor,
}

impl Search {
    pub fn typed(&self) -> &str {
        &self.typed
    }

    pub fn is_on(&self) -> bool {
        !self.typed.trim().is_empty()
    }

    pub fn look_for(&mut self, typed: &str, desk: &Desk) {
        if typed != self.typed {
            typed.clone_into(&mut self.typed);
            self.cursor = Cursor::default();
            self.follow(desk);
        }
    }

    /// Searches again, after the desk has changed.
    pub fn follow(&mut self, desk: &Desk) {
        let query = Query::new(&self.typed);
        let glances = desk.by_urgency().into_iter().filter_map(|it| it.glance());
        // On this thread, since the pool may be busy reading the cases.
        self.found = glances
            .map(|glance| &glance.case)
            .map(|case| (case.clone(), query.find_in(case.model.case())))
            .filter(|(_, found)| !found.is_empty())
            .collect();
    }

    fn len(&self) -> usize {
        self.found.iter().map(|(_, found)| found.len()).sum()
    }

    fn results(&self) -> impl Iterator<Item = (&LoadedCase, Found)> {
        let cases = self.found.iter();
        cases.flat_map(|(case, found)| found.iter().map(move |&found| (&**case, found)))
    }

    pub fn index(&self) -> usize {
        self.cursor.index.min(self.len().saturating_sub(1))
    }

    pub fn step(&mut self, by: isize) {
        self.cursor.index = self.index();
        self.cursor.step(by, self.len());
    }

    pub fn open(&self) -> Effect {
        match self.results().nth(self.index()) {
            Some((case, found)) => going::to_found(case.path(), found),
            None => Effect::Nothing,
        }
    }

    pub fn draw(&self, painter: &mut Painter, area: Rect) {
        let theme = painter.theme;
        let Some((case, found)) = self.results().nth(self.index()) else {
            let inside = painter.section(area, "Search");
            let text = format!("No case on the desk has \"{}\".", self.typed.trim());
            return painter.placeholder(inside, &text);
        };
        let [list, detail] = split_off(area, DETAIL_ROWS);
        let inside = painter.section(detail, &case.model.case().frame().question);
        let text = search::line(case.model.case(), found).text;
        painter.paragraph(inside, &text, Style::new());

        let title = format!(
            "{} in {} for \"{}\"",
            count(self.len(), "result"),
            count(self.found.len(), "case"),
            self.typed.trim()
        );
        let inside = painter.section(list, &title);
        let visible = window(
            &self.cursor.scroll,
            self.index(),
            self.len(),
            inside.height.into(),
        );
        let mut rows = Vec::new();
        for (index, (case, found)) in self
            .results()
            .enumerate()
            .take(visible.end)
            .skip(visible.start)
        {
            let line = search::line(case.model.case(), found);
            rows.push(Row {
                cells: vec![
                    Span::styled(stem_of(case.path()), theme.muted()),
                    Span::raw(line.place),
                    Span::raw(line.text),
                ],
                selected: index == self.index(),
                hit: Some(Hit::Start(index)),
            });
        }
        let widest = |column: usize| rows.iter().map(|row| row.cells[column].width()).max();
        let columns = [
            Column::left(
                "",
                widest(0).unwrap_or(0).min(usize::from(inside.width / 4)),
            ),
            Column::right("", widest(1).unwrap_or(0) + 1),
            Column::rest(""),
        ];
        painter.table(inside, &columns, rows);
    }
}
