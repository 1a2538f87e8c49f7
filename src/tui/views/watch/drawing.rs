//! Drawing the Watch view.

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::{ADD_INDICATOR, WatchView};
use crate::analysis::watch::{self, Concern};
use crate::case::{ItemId, long_date};
use crate::inference::Belief;
use crate::report::words;
use crate::text::count;
use crate::tui::context::Context;
use crate::tui::open_case::OpenCase;
use crate::tui::panes::layout::split_top;
use crate::tui::panes::{cells, estimate, overview};
use crate::tui::widgets::{Column, Hit, Painter, Row, window};

const INDICATORS: &str = "Indicators to watch for";

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &WatchView,
) {
    let [top, rest] = split_top(area, overview::top_height(area, context, open_case));
    let wanted = open_case.scene().pending().len().clamp(2, 100) as u16 + 2;
    let [upper, lower] = split_top(
        rest,
        wanted.min(
            rest.height.saturating_sub(
                open_case
                    .scene()
                    .review()
                    .len()
                    .clamp(1, rest.height as usize / 3 + 1) as u16
                    + 1,
            ),
        ),
    );
    estimate::draw(painter, top, context, open_case);
    indicators(painter, upper, context, open_case, view);
    review(painter, lower, context, open_case, view);
}

fn indicators(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &WatchView,
) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let inside = painter.section(area, INDICATORS);
    let pending = scene.pending();
    let selection = context.focus.item;
    let k = open_case.followed(scene);
    if pending.is_empty() {
        let advice = format!(
            "Nothing is being watched for. Press {} to name an indicator, and commit to what it \
             would mean before you see it.",
            context.hint(ADD_INDICATOR)
        );
        return painter.placeholder(inside, &advice);
    }

    let row = |&id: &ItemId| {
        let item = scene.case().get(id)?;
        let deadline = match item.deadline {
            Some(_) if watch::concern(scene, id) == Some(Concern::Overdue) => {
                Span::styled("OVERDUE", theme.error())
            }
            None if item.provisional => Span::styled("provisional", theme.muted()),
            deadline => Span::styled(deadline.map(long_date).unwrap_or_default(), theme.muted()),
        };
        let indicator = scene.indicator(id)?;
        let outcome = |belief: &Option<Belief>| {
            Span::raw(belief.as_ref().map_or_else(
                || "cannot be".to_owned(),
                |belief| belief.chance(k).narrow(),
            ))
        };
        let cells = vec![
            Span::styled(id.to_string(), theme.muted()),
            Span::raw(item.marked_text()),
            deadline,
            outcome(&indicator.if_seen),
            outcome(&indicator.if_absent),
        ];
        Some(Row {
            cells,
            selected: selection == Some(id),
            hit: Some(Hit::Item(Some(id), None)),
        })
    };
    let selected = pending
        .iter()
        .position(|&id| Some(id) == selection)
        .unwrap_or(view.indicator_scroll.get());
    let visible = window(
        &view.indicator_scroll,
        selected,
        pending.len(),
        inside.height.into(),
    );
    let heading = |text: String| {
        let width = text.width().max(8) + 1;
        Column::right(Span::styled(text, theme.hypothesis(k.id)), width)
    };
    let columns = [
        Column::left("", cells::id_width(scene)),
        Column::rest(""),
        Column::right("Deadline", 11),
        heading(format!("{} if seen", scene.short_name(k))),
        heading("if not".to_owned()),
    ];
    let rows = pending[visible].iter().filter_map(row);
    painter.ruled_table(area, INDICATORS, &columns, rows);
}

fn review(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &WatchView,
) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let inside = painter.section(area, "To review");
    let review = scene.review();
    let selection = context.focus.item;
    if review.is_empty() {
        let is_provisional = |&id: &ItemId| scene.case().get(id).is_some_and(|it| it.provisional);
        let text = if scene.pending().iter().any(is_provisional) {
            "Nothing yet. An indicator with provisional numbers comes here once it is observed."
        } else {
            "Nothing is unassessed, stale or provisional."
        };
        return painter.placeholder(inside, text);
    }
    painter.aside(area, "To review", &count(review.len(), "item"));
    let row = |&(concern, id): &(Concern, ItemId)| {
        let item = scene.case().get(id)?;
        let cells = vec![
            Span::styled(id.to_string(), theme.muted()),
            Span::raw(words::headline(item)),
            Span::styled(words::concern(concern, item), theme.caution()),
        ];
        Some(Row {
            cells,
            selected: selection == Some(id),
            hit: Some(Hit::Item(Some(id), None)),
        })
    };
    let selected = review
        .iter()
        .position(|&(_, id)| Some(id) == selection)
        .unwrap_or(view.review_scroll.get());
    let visible = window(
        &view.review_scroll,
        selected,
        review.len(),
        inside.height.into(),
    );
    painter.table(
        inside,
        &[
            Column::left("", cells::id_width(scene)),
            Column::rest(""),
            Column::right(
                "",
                22 + 8 * usize::from(
                    review
                        .iter()
                        .any(|(concern, _)| !matches!(concern, Concern::Due | Concern::Unassessed)),
                ),
            ),
        ],
        review[visible].iter().filter_map(row),
    );
}
