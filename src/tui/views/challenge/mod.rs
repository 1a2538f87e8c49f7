//! The Challenge view: a page for each of a sceptic's questions.

mod alternatives;
mod outcome;
mod sensitivity;

use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::report::Table;
use crate::tui::app::App;
use crate::tui::desk::{Desk, Question};
use crate::tui::widgets::{Hit, Painter, window};

pub fn draw(painter: &mut Painter, area: Rect, app: &App, desk: &Desk) {
    let (theme, mut rest) = (painter.theme, Painter::beyond(Painter::row(area, 0), 1));
    for question in Question::ALL {
        let (open, close, style) =
            if question == desk.question { ("‹", "›", theme.accent()) } else { (" ", " ", theme.muted()) };
        let after = painter.spans(rest, [Span::styled(format!("{open}{}{close} ", question.label()), style)]);
        painter.clickable(Rect { width: rest.width.saturating_sub(after.width), ..rest }, Hit::Question(question));
        rest = after;
    }
    let area = Painter::below(area, 1);
    let Some(findings) = desk.scene().findings.get() else {
        let inside = painter.panel(area, "");
        return painter.placeholder(inside, "Working it out… The other views carry on meanwhile.");
    };
    match desk.question {
        Question::RestsOn => sensitivity::tornado(painter, area, desk, &findings.challenge),
        Question::ChangeMyMind => sensitivity::changes_of_mind(painter, area, desk, findings),
        Question::HowSure => sensitivity::sureness(painter, area, desk, &findings.challenge),
        Question::WhatNext => sensitivity::what_next(painter, area, app, desk, &findings.challenge),
        Question::Alternatives => alternatives::draw(painter, area, app, desk, findings),
        Question::Outcome => outcome::draw(painter, area, app, desk, findings),
    }
}

/// The page's list, with its selection. Only the rows on the screen are put into words.
fn list(
    painter: &mut Painter,
    area: Rect,
    desk: &Desk,
    len: usize,
    table: impl FnOnce(std::ops::Range<usize>) -> Table,
) {
    let selected = desk.answer.index.min(len.saturating_sub(1));
    let visible = window(&desk.answer.scroll, selected, len, usize::from(area.height).saturating_sub(1));
    painter.words(area, &table(visible.clone()), |row| {
        (row + visible.start == selected, Some(Hit::Answer(row + visible.start)))
    });
}
