//! Drawing the review's page, and its list of findings.

use std::ops::Range;

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::{LIST_ALL, ReviewView, detail};
use crate::analysis::review::{Finding, Review};
use crate::report::review;
use crate::text::list;
use crate::tui::actions::reviewing::is_tried;
use crate::tui::context::Context;
use crate::tui::open_case::{OpenCase, ToCheck};
use crate::tui::panes::layout::split_top;
use crate::tui::panes::{estimate, judgment, overview, section};
use crate::tui::theme::Theme;
use crate::tui::widgets::{Hit, Painter, window, wrap};

const TITLE: &str = "Review";
/// In a shorter window the chart gives way to the findings, unless one is being tried out.
const TALL_ENOUGH_FOR_CHART: u16 = 30;
/// A rule, the advice and four items.
const DETAIL_ROWS: u16 = 7;
const NUMBER_WIDTH: u16 = 3;

/// One row of the list.
struct FindingLine {
    /// The finding that it is part of, by its place in the list.
    finding: Option<usize>,
    is_first: bool,
    text: String,
    style: Style,
}

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &ReviewView,
) {
    let is_short = area.height < TALL_ENOUGH_FOR_CHART;
    let is_squeezed = is_short && open_case.what_if.is_some();
    let rest = if is_short && !is_squeezed {
        judgment::draw(painter, area, context, open_case)
    } else {
        let [top, rest] = split_top(area, overview::top_height(area, context, open_case));
        estimate::draw(painter, top, context, open_case);
        rest
    };

    let inside = painter.section(rest, TITLE);
    let Some(to_check) = open_case.to_check_for_drawing() else {
        return painter.placeholder(inside, "Reviewing the case…");
    };
    match open_case.to_check() {
        Some(_) => painter.aside(rest, TITLE, &unlisted(context, &to_check.review, view)),
        None => painter.aside(rest, TITLE, "looking again…"),
    }
    let listed = view.listed(&to_check.review);
    let selected = view.selected(&listed);
    let Some(finding) = listed.get(selected) else {
        return painter.placeholder(inside, nothing_open(&to_check.review));
    };

    let mut lines = lines(painter.theme, inside.width, open_case, &to_check, &listed);
    let most = if is_squeezed {
        // A message covers the last row.
        rest.height.saturating_sub(1)
    } else {
        rest.height - DETAIL_ROWS.min(rest.height / 2)
    };
    // One row is the rule, and one is left clear if there is room.
    let wanted = u16::try_from(lines.len() + 2).unwrap_or(u16::MAX);
    let [upper, lower] = split_top(rest, wanted.min(most));
    let list = pin_estimate(painter, section::inside(upper), &mut lines);
    draw_lines(painter, list, &lines, selected, view);
    if lower.height > 2 {
        detail::draw(painter, lower, context, &to_check, finding, selected + 1);
    }
}

fn nothing_open(review: &Review) -> &'static str {
    if review.dismissed.is_empty() {
        review::NOTHING_FOUND
    } else {
        "All that the review found has been dismissed."
    }
}

/// What the list leaves out, and the key that shows it.
fn unlisted(context: &Context, review: &Review, view: &ReviewView) -> String {
    let kinds = [
        (review.more.len(), "weaker"),
        (review.dismissed.len(), "dismissed"),
    ];
    let kinds = kinds.into_iter().filter(|&(number, _)| number > 0);
    let what = list(kinds.map(|(number, kind)| format!("{number} {kind}")));
    if what.is_empty() {
        return what;
    }
    let verb = if view.lists_all { "hides" } else { "shows" };
    format!("{} {verb} {what}", context.hint(LIST_ALL))
}

fn lines(
    theme: Theme,
    width: u16,
    open_case: &OpenCase,
    to_check: &ToCheck,
    listed: &[&Finding],
) -> Vec<FindingLine> {
    let ToCheck { model, review, .. } = to_check;
    let mut lines = Vec::new();
    let mut add = |finding, text: &str, style| {
        let wrapped = wrap(text, width.saturating_sub(NUMBER_WIDTH));
        for (row, text) in wrapped.into_iter().enumerate() {
            lines.push(FindingLine {
                finding,
                is_first: row == 0,
                text,
                style,
            });
        }
    };
    let open = review.open().count();
    for (index, finding) in listed.iter().enumerate() {
        let sentence = review::sentence(model, finding);
        if is_tried(open_case, finding) {
            add(Some(index), &format!("Trying: {sentence}"), theme.caution());
        } else if index >= open {
            add(
                Some(index),
                &format!("Dismissed: {sentence}"),
                theme.muted(),
            );
        } else {
            add(Some(index), &sentence, Style::new());
        }
        if index + 1 == review.findings.len()
            && let Some(together) = review::together(model, review)
        {
            add(None, &together, Style::new().bold());
        }
    }
    lines
}

/// If the list must scroll, draws the estimate that they all come to below it, where it stays in
/// sight. Gives the space that is left for the findings.
fn pin_estimate(painter: &mut Painter, area: Rect, lines: &mut Vec<FindingLine>) -> Rect {
    let is_estimate = |line: &FindingLine| line.finding.is_none();
    let rows = lines.iter().filter(|line| is_estimate(line)).count() as u16;
    if lines.len() <= area.height.into() || area.height < 2 * rows {
        return area;
    }
    let [list, pinned] = split_top(area, area.height - rows);
    for (row, line) in lines.extract_if(.., |line| is_estimate(line)).enumerate() {
        let place = Painter::beyond(Painter::row(pinned, row), NUMBER_WIDTH.into());
        painter.text(place, &line.text, line.style);
    }
    list
}

/// The rows to show, which hold all of the selected finding and whatever follows from it.
fn visible(
    lines: &[FindingLine],
    selected: usize,
    height: usize,
    view: &ReviewView,
) -> Range<usize> {
    let start_of = |index| {
        let start = lines.iter().position(|line| line.finding == Some(index));
        start.unwrap_or(lines.len())
    };
    let first = start_of(selected);
    let end = start_of(selected + 1);
    let scroll = &view.cursor.scroll;
    window(scroll, end.saturating_sub(1), lines.len(), height);
    window(scroll, first, lines.len(), height)
}

fn draw_lines(
    painter: &mut Painter,
    area: Rect,
    lines: &[FindingLine],
    selected: usize,
    view: &ReviewView,
) {
    let theme = painter.theme;
    let shown = &lines[visible(lines, selected, area.height.into(), view)];
    for (row, line) in shown.iter().enumerate() {
        let place = Painter::row(area, row);
        let words = Painter::beyond(place, NUMBER_WIDTH.into());
        painter.text(words, &line.text, line.style);
        let Some(index) = line.finding else { continue };
        if line.is_first {
            painter.text(place, &(index + 1).to_string(), theme.muted());
        }
        let whole = place.outer(Margin::new(1, 0));
        painter.clickable(whole, Hit::Answer(index));
        if index == selected {
            painter.tint(whole, theme.selected());
            if line.is_first {
                painter.glyph(whole.x, whole.y, '>', theme.selected().bold());
            }
        }
    }
}
