//! The top of the start screen.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use crate::case::{long_date, marking};
use crate::casework::caseload::{Content, Desk, Urgency};
use crate::report::desk;
use crate::tui::context::Context;
use crate::tui::widgets::Painter;

/// The program's name and purpose. Gives the space below them.
pub fn title(painter: &mut Painter, area: Rect) -> Rect {
    let area = Painter::below(area, usize::from(area.height.saturating_sub(20) / 3));
    painter.centred(Painter::row(area, 0), "deciban", painter.theme.accent());
    painter.centred(
        Painter::row(area, 1),
        "Weigh evidence, watch the estimate move, and keep the trail.",
        painter.theme.muted(),
    );
    Painter::below(area, 3)
}

/// The desk in one row, under the marking of all its cases. Gives the space below it.
pub fn header(painter: &mut Painter, area: Rect, context: &Context, desk: &Desk) -> Rect {
    let theme = painter.theme;
    let entries = desk.by_urgency();
    let needing = entries.iter().filter(|it| it.urgency() < Urgency::Calm);
    let is_unread = entries
        .iter()
        .any(|it| matches!(it.content, Content::Unread));
    let state = match needing.count() {
        _ if is_unread => Span::styled("Reading the cases…", theme.muted()),
        0 => Span::styled(desk::tally(0, entries.len()), theme.muted()),
        needing => Span::styled(desk::tally(needing, entries.len()), theme.caution()),
    };
    let banners = entries.iter().filter_map(|it| Some(&*it.glance()?.banner));
    let banner = marking::banner("", banners);

    let row = Painter::row(area.inner(Margin::new(1, 0)), 0);
    let date = Span::styled(format!("  {}", long_date(context.today())), theme.muted());
    let mut left = painter.right(row, [date]);
    if !banner.is_empty() {
        left = painter.text(left, &format!("{banner} · "), theme.caution().bold());
    }
    painter.spans(left, [Span::styled("deciban  ", theme.accent()), state]);
    Painter::below(area, 1)
}
