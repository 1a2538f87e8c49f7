//! The Disagreement page: the most disputed questions, and who is at each end of the selected one.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::{PanelView, list};
use crate::analysis::panel::{Dispute, Pool};
use crate::case::{Chance, Place};
use crate::inference::Belief;
use crate::report::{Heading, Table, challenge, panel, panel_answers, words};
use crate::text::count;
use crate::tui::open_case::OpenCase;
use crate::tui::panes::cells;
use crate::tui::panes::layout::{split_off, split_top};
use crate::tui::widgets::{Column, Hit, Painter, Row, histogram, window};

/// The answers on an item are spread over this many decibels each way.
const REACH: f64 = 15.0;

pub fn draw(painter: &mut Painter, area: Rect, open_case: &OpenCase, view: &PanelView) {
    let scene = open_case.scene();
    let disputes = scene.disputes();
    let Some(last) = disputes.len().checked_sub(1) else {
        let inside = painter.section(area, "");
        return painter.placeholder(inside, "Nobody has rated an item yet.");
    };
    let selected = view.cursor.index.min(last);
    let wanted = scene.places().len().min(7) as u16 + 1;
    let [rest, bottom] = split_off(area, 5.min(area.height / 3));
    let [top, _] = split_off(rest, wanted.min(area.height / 3));
    // A short list leaves its room to the answers.
    let [top, rest] = split_top(area, top.height.min(disputes.len() as u16 + 1));
    let [middle, bottom] = split_top(rest, wanted.min(rest.height.saturating_sub(bottom.height)));
    ranking(painter, top, open_case, view, selected);
    answers(painter, middle, open_case, view, &disputes[selected]);
    let [two, all] = split_top(bottom, if bottom.height > 10 { 5 } else { bottom.height });
    ends(painter, two, open_case, &disputes[selected]);
    everyone(painter, all, open_case, &disputes[selected]);
}

fn ranking(
    painter: &mut Painter,
    area: Rect,
    open_case: &OpenCase,
    view: &PanelView,
    selected: usize,
) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let disputes = scene.disputes();
    let place = super::subject(open_case);
    let half = usize::from(area.width / 7);
    let row = |index: usize| {
        let dispute = &disputes[index];
        let weights = dispute.weights(place).map(|it| 0.5 + it / (2.0 * REACH));
        let bars = histogram(weights, 2 * half + 1);
        Row {
            cells: vec![
                Span::raw(panel::dispute_label(scene, dispute)),
                Span::styled(panel::spread(dispute), Style::new().bold()),
                Span::styled(bars, theme.hypothesis(place.id)),
            ],
            selected: index == selected,
            hit: Some(Hit::Answer(index)),
        }
    };
    let favour = format!("for {}", theme.marker(place.id));
    let scale = format!("{:<half$}│{favour:>half$}", " against");
    let height = usize::from(area.height).saturating_sub(1);
    let visible = window(&view.cursor.scroll, selected, disputes.len(), height);
    let columns = [
        Column::rest(""),
        Column::right("Spread", 9),
        Column::left(scale, 2 * half + 1),
    ];
    painter.ruled_table(area, "Most disputed first", &columns, visible.map(row));
}

/// What the members typed for one question, under each hypothesis.
fn answers(
    painter: &mut Painter,
    area: Rect,
    open_case: &OpenCase,
    view: &PanelView,
    dispute: &Dispute,
) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let width = usize::from(area.width).saturating_sub(49).clamp(6, 61);
    let mut columns = vec![
        Column::rest(""),
        Column::percent_scale(width),
        Column::right("Middle half", 13),
    ];
    if view.shows_own_answer {
        columns.push(Column::right("Analyst", 8));
    }
    let row = |&place: &Place| {
        let [low, _, high] = dispute.quartiles(place);
        let bars = histogram(dispute.typed(place), width);
        let mut row = vec![
            painter.badge(place.id, &words::indented(scene, place)),
            Span::styled(bars, theme.hypothesis(place.id)),
            Span::raw(challenge::span_within(low, high, 0)),
        ];
        if view.shows_own_answer {
            let own = match dispute.item.and_then(|id| scene.case().get(id)) {
                Some(item) => cells::value(scene, item, place.id, 8),
                None => Chance::of(scene.prior().p(place)).brief(),
            };
            row.push(Span::raw(own));
        }
        Row {
            cells: row,
            selected: false,
            hit: None,
        }
    };
    let room = usize::from(area.height).saturating_sub(1);
    let pooled = scene.panel().pooled(Pool::Mean);
    let pooled = pooled.filter(|_| !view.withholds_estimates(open_case));
    let belief = pooled.unwrap_or_else(|| Belief::even(scene.leaves().len()));
    let (listed, left_out) = words::listing(scene, &belief, room);
    let rows: Vec<Row> = listed.iter().map(row).collect();
    let label = panel_answers::label(dispute.item);
    let title = format!("{label}: {}", count(dispute.rated(), "answer"));
    painter.ruled_table(area, &title, &columns, rows);
    if let Some(left_out) = left_out {
        let row = Painter::row(area, listed.len() + 1);
        painter.text(Painter::beyond(row, 4), &left_out, theme.muted());
    }
}

fn ends(painter: &mut Painter, area: Rect, open_case: &OpenCase, dispute: &Dispute) {
    let theme = painter.theme;
    let is_named = !open_case.audience.hides_names;
    let place = super::subject(open_case);
    let ends = panel_answers::ends(open_case.scene(), dispute, place, is_named);
    let mut rest = painter.section(area, "At each end");
    if ends.is_empty() {
        painter.text(rest, "Nobody stands apart.", theme.muted());
    }
    let rows_for_reason = (rest.height / 2).saturating_sub(1);
    for end in ends {
        let line = [
            Span::styled(format!("{}: ", end.side), theme.muted()),
            Span::styled(end.who, Style::new().bold()),
            Span::raw(format!(" · {}", end.values)),
        ];
        painter.spans(Painter::row(rest, 0), line);
        rest = Painter::below(rest, 1);
        if let Some(reason) = end.reason {
            let [room, _] = split_top(Painter::beyond(rest, 2), rows_for_reason);
            let left = painter.paragraph(room, &reason, Style::new());
            rest = Painter::below(rest, usize::from(room.height - left.height));
        }
    }
}

/// As many of the answers as there is room for.
fn everyone(painter: &mut Painter, area: Rect, open_case: &OpenCase, dispute: &Dispute) {
    let scene = open_case.scene();
    let stances = dispute.stances(super::subject(open_case));
    let room = usize::from(area.height).saturating_sub(1);
    // Taken at even steps, a few still run from one end to the other.
    let shown = room.min(stances.len());
    let place = |row: usize| row * (stances.len() - 1) / (shown - 1).max(1);
    let row = |row: usize| {
        let (member, _) = stances[place(row)];
        let (values, reason) = panel_answers::stance(scene, member, dispute.item);
        let who = super::answerer(open_case, member, place(row));
        vec![who, format!("{values}  {}", reason.unwrap_or_default())]
    };
    let title = if shown < stances.len() {
        format!("{shown} of {} answers", stances.len())
    } else {
        "Every answer".to_owned()
    };
    let table = Table::new([Heading::left(title), "".into()], (0..shown).map(row));
    list::table(painter, area, &table, |_| (false, None));
}
