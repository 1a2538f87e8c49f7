//! The page that offers a new case and the examples.

use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

use crate::Result;
use crate::casework::caseload::Desk;
use crate::exchange::EXAMPLES;
use crate::tui::actions::start;
use crate::tui::context::Context;
use crate::tui::dialogs::Effect;
use crate::tui::open_case::Cursor;
use crate::tui::panes::layout::split_top;
use crate::tui::widgets::{Column, Hit, Painter, Row, window};

/// A new case, and then each example.
pub const ROWS: usize = 1 + EXAMPLES.len();

pub fn open(context: &Context, row: usize) -> Result<Effect> {
    match row.checked_sub(1).and_then(|index| EXAMPLES.get(index)) {
        Some(example) => Ok(Effect::OpenExample(example)),
        None => start::new_case(context),
    }
}

pub fn draw(painter: &mut Painter, area: Rect, context: &Context, cursor: &Cursor, desk: &Desk) {
    let row = |index: usize, name: &'static str, about: &'static str| Row {
        cells: vec![Span::styled(name, Style::new().bold()), Span::raw(about)],
        selected: index == cursor.index,
        hit: Some(Hit::Start(index)),
    };
    let widest_name = EXAMPLES.iter().map(|it| it.name.len()).max().unwrap_or(0);
    let columns = [Column::left("", widest_name + 1), Column::rest("")];
    let [top, rest] = split_top(area.centered_horizontally(Constraint::Length(100)), 3);

    let inside = painter.section(top, "Start");
    let about = "A question, its possible answers, and how likely each is";
    painter.table(inside, &columns, [row(0, "New case", about)]);

    let inside = painter.section(rest, "Examples");
    let selected = cursor.index.saturating_sub(1);
    let visible = window(
        &cursor.scroll,
        selected,
        EXAMPLES.len(),
        inside.height.into(),
    );
    let rows = visible.map(|index| row(index + 1, EXAMPLES[index].name, EXAMPLES[index].about));
    painter.table(inside, &columns, rows);
    if !desk.is_empty() {
        let way = format!("Press {} for your cases.", context.hint(super::EXAMPLES));
        painter.text(Painter::row(inside, ROWS), &way, painter.theme.muted());
    }
}
