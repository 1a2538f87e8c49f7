//! Drawing the desk. A case takes a row for its question, one for its judgment, and one for what
//! needs attention if anything does.

use jiff::civil::Date;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

use super::CaseCursor;
use crate::ErrorKind;
use crate::casework::caseload::{CURVE_POINTS, Content, Desk, DeskEntry, Glance, Matter};
use crate::files::{folder_of, name_of};
use crate::report::chart::Ink;
use crate::report::desk;
use crate::tui::context::Context;
use crate::tui::panes::layout::{split_left, split_off};
use crate::tui::views::start::{FORGET, NEXT_MATTER};
use crate::tui::widgets::{Hit, Painter, sparkline, window};

/// From this width, the curve has a column of its own and is twice as tall.
const ROOMY: u16 = 96;
const CURVE_WIDTH: u16 = CURVE_POINTS as u16 + 2;

fn height(entry: &DeskEntry) -> usize {
    let needs_a_row = entry.glance().is_some_and(|it| it.attention.is_needed());
    2 + usize::from(needs_a_row)
}

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    desk: &Desk,
    cursor: &CaseCursor,
) {
    let entries = desk.by_urgency();
    let selected = cursor.index(&entries);
    let [list, last_row] = split_off(area, 1);
    let inside = painter.section(list, "Desk");

    // A blank line follows each case.
    let mut tops = vec![0];
    for entry in &entries {
        tops.push(tops[tops.len() - 1] + height(entry) + 1);
    }
    let lines = tops[entries.len()].saturating_sub(1);
    let rows = usize::from(inside.height);
    window(&cursor.scroll, tops[selected + 1] - 2, lines, rows);
    let scrolled = window(&cursor.scroll, tops[selected], lines, rows).start;
    let first = tops.partition_point(|&top| top < scrolled);

    let mut shown = 0;
    for (index, entry) in entries.iter().enumerate().skip(first) {
        let below = Painter::below(inside, tops[index] - tops[first]);
        if usize::from(below.height) < height(entry) && index != selected {
            break;
        }
        let place = Rect {
            height: below.height.min(height(entry) as u16),
            ..below
        };
        let cursor = (index == selected).then_some(cursor);
        draw_entry(painter, place, context, entry, cursor);
        let padded = place.outer(Margin::new(1, 0));
        painter.clickable(padded, Hit::Start(index));
        if index == selected && !place.is_empty() {
            let style = painter.theme.selected();
            let [question, _] = split_left(padded, place.width.saturating_sub(CURVE_WIDTH) + 2);
            painter.tint(Painter::row(question, 0), style);
            painter.glyph(padded.x, padded.y, '>', style.bold());
        }
        shown += 1;
    }
    painter.hits.page = shown;

    let muted = painter.theme.muted();
    let mut left = last_row.inner(Margin::new(2, 0));
    if shown < entries.len() {
        let position = format!("  {} of {}", selected + 1, entries.len());
        left = painter.right(left, [Span::styled(position, muted)]);
    }
    let path = &entries[selected].path;
    let place = format!("{} in {}", name_of(path), folder_of(path).display());
    painter.text(left, &place, muted);
}

/// `cursor` is given for the selected one.
fn draw_entry(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    entry: &DeskEntry,
    cursor: Option<&CaseCursor>,
) {
    let theme = painter.theme;
    let (text, style) = match &entry.content {
        Content::Case(glance) => {
            draw_estimate(painter, area, glance, context.today());
            let matters = glance.attention.matters();
            let index = cursor.map_or(0, |cursor| cursor.matter_index(matters));
            let more = match (matters.len(), cursor) {
                (0, _) => return,
                (1, _) => String::new(),
                (len, None) => format!("  and {} more", len - 1),
                (len, Some(_)) => {
                    format!(
                        "  {} of {len}: press {}",
                        index + 1,
                        context.hint(NEXT_MATTER)
                    )
                }
            };
            let left = painter.right(Painter::row(area, 2), [Span::styled(more, theme.muted())]);
            let style = match matters[index] {
                Matter::Warning(_) => theme.error(),
                _ => theme.caution(),
            };
            painter.text(left, &desk::matter(glance.model(), &matters[index]), style);
            return;
        }
        Content::Unread => ("Reading…".to_owned(), theme.muted()),
        Content::Document => (
            "A sheet or document, and not a case".to_owned(),
            theme.muted(),
        ),
        Content::Unreadable(why) if why.has_kind(ErrorKind::NotFound) => {
            let key = context.hint(FORGET);
            let text = format!("Moved or deleted. Press {key} to take it off the desk.");
            (text, theme.caution())
        }
        Content::Unreadable(why) => (desk::unreadable(&entry.path, why), theme.error()),
    };
    painter.text(area, &name_of(&entry.path), Style::new().bold());
    painter.text(Painter::row(area, 1), &text, style);
}

fn draw_estimate(painter: &mut Painter, area: Rect, glance: &Glance, today: Date) {
    let theme = painter.theme;
    let model = glance.model();
    let frame = model.case().frame();
    let curve_rows = if area.width >= ROOMY { 2 } else { 1 };
    let [words, curve] = split_left(area, area.width.saturating_sub(CURVE_WIDTH));
    let lines = sparkline(&glance.curve, curve_rows, theme.has_blocks());
    // A faint ground shows how far 100% would reach.
    let (_, shade) = theme.shading(Ink::Hypothesis(glance.subject.id), 0);
    let style = Style {
        bg: shade.bg,
        ..theme.hypothesis(glance.subject.id)
    };
    for (row, line) in lines.into_iter().enumerate() {
        let line = Span::styled(line, style);
        painter.right(Painter::row(curve, row), [line]);
    }

    let mut left = words;
    if !glance.banner.is_empty() {
        left = painter.text(
            left,
            &format!("{} · ", glance.banner),
            theme.caution().bold(),
        );
    }
    painter.text(left, &frame.question, Style::new().bold());

    let mut left = Painter::row(if curve_rows == 2 { words } else { area }, 1);
    if frame.is_closed() {
        painter.text(
            left,
            &desk::standing(model, left.width.into()),
            theme.muted(),
        );
        return;
    }
    if let Some(since) = glance.since_opened {
        let style = if since.has_moved() {
            theme.accent()
        } else {
            theme.muted()
        };
        left = painter.right(
            left,
            [Span::styled(
                format!("  {}", desk::since_opened(since, today)),
                style,
            )],
        );
    }
    painter.text(
        left,
        &desk::standing(model, left.width.into()),
        Style::new(),
    );
}
