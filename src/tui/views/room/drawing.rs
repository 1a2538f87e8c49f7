//! The code on the left, and beside it the address, the count and what has come in.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::{MISSING, OPEN_OR_CLOSE, READMIT, RoomView};
use crate::analysis::panel::Pool;
use crate::casework::classroom::{Activity, Board};
use crate::report::chart::Spread;
use crate::report::room as words;
use crate::room::without_gaps;
use crate::text::capitalise;
use crate::tui::commands::Sight;
use crate::tui::context::Context;
use crate::tui::open_case::{LiveRoom, OpenCase};
use crate::tui::panes::layout::{split_left, split_off};
use crate::tui::widgets::{Painter, wrap};

/// The least that is left beside the code.
const BESIDE_THE_CODE: u16 = 36;

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    live: &LiveRoom,
    view: &RoomView,
) {
    let theme = painter.theme;
    let mut area = area.inner(Margin::new(1, 0));
    if !view.hides_code {
        area = code(painter, area, live);
    }
    let board = &live.board;
    let mut rest = painter.paragraph(
        Painter::below(area, 1),
        "On your phone, open",
        theme.muted(),
    );
    // An address that is broken at a slash would look like two.
    let address = live.room.address().chars().collect::<Vec<_>>();
    for line in address.chunks(usize::from(rest.width).max(1)) {
        rest = painter.paragraph(rest, &String::from_iter(line), theme.accent());
    }
    rest = count(painter, Painter::below(rest, 1), board);

    let remarks = remarks(context, live, view);
    let lines = remarks.iter().map(|(it, _)| wrap(it, rest.width).len());
    let [middle, mut foot] = split_off(rest, lines.sum::<usize>() as u16);
    for (remark, is_trouble) in &remarks {
        let style = if *is_trouble {
            theme.error()
        } else {
            theme.muted()
        };
        foot = painter.paragraph(foot, remark, style);
    }
    if view.names_the_missing {
        missing(painter, middle, board);
    } else if board.last_asked_a_drill {
        verdicts(painter, middle, board);
    } else {
        curves(painter, middle, open_case);
    }
}

/// Draws it as large as fits, and gives the space beside it.
fn code(painter: &mut Painter, area: Rect, live: &LiveRoom) -> Rect {
    let width = |lines: &[String]| lines.first().map_or(0, |line| line.width() as u16);
    let fits = |lines: &&Vec<String>| {
        lines.len() <= usize::from(area.height) && width(lines) + BESIDE_THE_CODE <= area.width
    };
    let theme = painter.theme;
    let Some(lines) = live.codes.iter().rfind(fits).filter(|_| theme.has_blocks()) else {
        return area;
    };
    let [left, right] = split_left(area, width(lines));
    let top = left.y + (area.height - lines.len() as u16) / 2;
    for (y, line) in (top..).zip(lines) {
        for (x, block) in (left.x..).zip(line.chars()) {
            let (glyph, are_black) = without_gaps(block);
            let glyph = if theme.is_plain() { block } else { glyph };
            painter.glyph(x, y, glyph, theme.black_or_white(are_black));
        }
    }
    Painter::beyond(right, 2)
}

/// Gives the space below it.
fn count(painter: &mut Painter, area: Rect, board: &Board) -> Rect {
    let rest = painter.paragraph(area, &words::status(board), Style::new().bold());
    if matches!(board.activity, Activity::Waiting | Activity::Results) {
        return Painter::below(rest, 1);
    }
    let theme = painter.theme;
    let width = usize::from(rest.width);
    let filled = width * board.finished() / board.members.len().max(1);
    let bar = [
        Span::styled("█".repeat(filled), theme.accent()),
        Span::styled("░".repeat(width - filled), theme.border()),
    ];
    painter.spans(Painter::row(rest, 0), bar);
    Painter::below(rest, 2)
}

/// What the instructor should know, each with whether it is a fault. None names a member.
fn remarks(context: &Context, live: &LiveRoom, view: &RoomView) -> Vec<(String, bool)> {
    let board = &live.board;
    let mut remarks = Vec::new();
    if let Some(trouble) = &board.trouble {
        remarks.push((capitalise(&trouble.to_string()), true));
    }
    let mut hints = board.notes.clone();
    if board.activity == Activity::Waiting {
        if context.open_case.is_some_and(|it| it.editable().is_ok()) {
            hints.push(format!("{} opens a round.", context.hint(OPEN_OR_CLOSE)));
        }
        hints.push(format!(
            "{} shows the lesson.",
            context.hints.to(Sight::Lesson)
        ));
    }
    if !board.knocking.is_empty() {
        let key = context.hint(READMIT);
        hints.push(format!("Someone's name is taken: {key} lets them in."));
    }
    if view.names_the_missing {
        hints.push(format!("{} hides the names.", context.hint(MISSING)));
    }
    hints.push(capitalise(&live.room.whereabouts()) + ".");
    remarks.extend(hints.into_iter().map(|hint| (hint, false)));
    remarks
}

fn missing(painter: &mut Painter, area: Rect, board: &Board) {
    let is_open = !matches!(board.activity, Activity::Waiting | Activity::Results);
    let missing = board.members.iter().filter(|(_, is_in)| !is_in);
    let names: Vec<String> = missing.map(|(name, _)| name.to_string()).collect();
    let text = match is_open {
        _ if names.is_empty() => "Nobody is missing.".to_owned(),
        true => format!("Not in yet: {}", names.join(", ")),
        false => format!("Joined: {}", names.join(", ")),
    };
    painter.paragraph(area, &text, Style::new());
}

/// While the drill is open, a verdict would help those who have yet to answer.
fn verdicts(painter: &mut Painter, area: Rect, board: &Board) {
    let is_open = matches!(board.activity, Activity::Drill(_));
    let mut rest = area;
    for (number, (problem, verdicts)) in (1..).zip(&board.problems) {
        let words = if is_open {
            format!("{} answered", verdicts.len())
        } else {
            words::marks(problem, verdicts)
        };
        rest = painter.paragraph(rest, &format!("{number}. {words}"), Style::new());
    }
}

fn curves(painter: &mut Painter, area: Rect, open_case: &OpenCase) {
    let scene = &open_case.real;
    // With no prior of their own, the members' curves would begin at the instructor's.
    if scene.panel().members.is_empty() || scene.panel().uses_case_prior() {
        return;
    }
    let subject = scene.tops()[0];
    let curves = scene.panel_curves(usize::from(area.width / 2), subject, Pool::Mean);
    let spread = Spread {
        curves: &curves,
        subject: subject.id,
        pool_name: "class",
        analyst: Vec::new(),
        selected: (usize::MAX, String::new()),
        is_in_log_odds: false,
    };
    let below = painter.section(area, scene.name(subject));
    painter.chart(below, spread.chart());
}
