//! One conflict of a merge, with its two sides next to each other.

use crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::app::App;
use super::stack::{Dialog, deed};
use crate::Result;
use crate::casework::merge::Side;
use crate::report::contest::from_first_difference;
use crate::report::merge::{self, SideBySide};
use crate::text::{clip, count};
use crate::tui::actions::merging::go_on;
use crate::tui::dialogs::{Merging, Question};
use crate::tui::keys::Key;
use crate::tui::shell::overlays::middle;
use crate::tui::widgets::{Hit, Painter, wrap};

/// How much of a long beginning that both sides share is shown.
const LEAD_IN: usize = 80;

/// A line across both columns, or a line of each.
enum ConflictLine {
    Across(String, Style),
    Beside([String; 2], Style),
}

pub fn draw(painter: &mut Painter, area: Rect, merging: &Merging) {
    painter.caret = None;
    let theme = painter.theme;
    let plan = &merging.settling.plan;
    let conflict = &plan.conflicts[merging.shown];
    let sides = SideBySide::of(plan, conflict);
    let width = area.width.min(120);
    let text_width = width.saturating_sub(4);
    let column_width = text_width.saturating_sub(3) / 2;

    let authors = [sides.ours_by, sides.theirs_by];
    let authors = authors.map(|text| clip(&text, 4 * usize::from(column_width)));
    let mut lines = beside(authors, column_width, theme.muted());
    for row in &sides.rows {
        let subject = wrap(&row.subject, text_width).into_iter();
        lines.extend(subject.map(|line| ConflictLine::Across(line, Style::new().bold())));
        let values = from_first_difference([&row.ours, &row.theirs], LEAD_IN);
        lines.extend(beside(values, column_width, Style::new()));
    }

    let item = merge::item_in_conflict(plan, conflict);
    let item = item.map(|text| clip(&text, usize::from(text_width) * 3 / 2));
    let mut heading = item.map_or(Vec::new(), |text| wrap(&text, text_width));
    if !heading.is_empty() {
        heading.push(String::new());
    }
    let title = format!(
        "Both copies changed this: {} of {}",
        merging.shown + 1,
        plan.conflicts.len()
    );
    let place = middle(area, width, heading.len() + 1 + lines.len());
    let inside = painter.popup(place, &title);
    for (index, line) in heading.iter().enumerate() {
        painter.text(Painter::row(inside, index), line, Style::new());
    }
    choices(painter, Painter::row(inside, heading.len()), merging);

    let body = Painter::below(inside, heading.len() + 1);
    let hidden = lines.len().saturating_sub(body.height.into());
    let scroll = merging.scroll.get().min(hidden);
    merging.scroll.set(scroll);
    painter.aside(place, &title, if scroll < hidden { "↓ more" } else { "" });
    for (index, line) in lines
        .iter()
        .skip(scroll)
        .take(body.height.into())
        .enumerate()
    {
        let row = Painter::row(body, index);
        match line {
            ConflictLine::Across(text, style) => {
                painter.text(row, text, *style);
            }
            ConflictLine::Beside([ours, theirs], style) => {
                let [left, rule, right] = columns(row);
                painter.text(left, ours, *style);
                painter.text(rule, " │", theme.border());
                painter.text(right, theirs, *style);
            }
        }
    }
}

fn columns(row: Rect) -> [Rect; 3] {
    let width = row.width.saturating_sub(3) / 2;
    Layout::horizontal([width, 3, width].map(Constraint::Length)).areas(row)
}

/// The heads of the two columns, which are also the answers.
fn choices(painter: &mut Painter, row: Rect, merging: &Merging) {
    let [left, _, right] = columns(row);
    let chosen = merging.settling.choices[merging.shown];
    for (area, side, digit, name) in [
        (left, Side::Ours, '1', &merging.into),
        (right, Side::Theirs, '2', &merging.copy.name),
    ] {
        let (mark, style) = if chosen == Some(side) {
            ("(chosen) ", painter.theme.selected())
        } else {
            ("", painter.theme.accent())
        };
        painter.text(area, &format!("{digit}  {mark}{name}"), style);
        painter.clickable(area, Hit::Key(Key::plain(KeyCode::Char(digit))));
    }
}

fn beside(texts: [String; 2], width: u16, style: Style) -> Vec<ConflictLine> {
    let wrapped = texts.map(|text| wrap(&text, width));
    let height = wrapped[0].len().max(wrapped[1].len());
    let line = |index: usize| {
        let pair = wrapped.each_ref();
        ConflictLine::Beside(
            pair.map(|it| it.get(index).cloned().unwrap_or_default()),
            style,
        )
    };
    (0..height).map(line).collect()
}

impl App {
    pub(super) fn merge_key(&mut self, mut merging: Box<Merging>, key: Key) -> Result<()> {
        let scroll = merging.scroll.get();
        match key.code {
            KeyCode::Left | KeyCode::Char('1') => return self.choose(*merging, Side::Ours),
            KeyCode::Right | KeyCode::Char('2') => return self.choose(*merging, Side::Theirs),
            KeyCode::Enter => {
                if let Some(side) = merging.settling.choices[merging.shown] {
                    return self.choose(*merging, side);
                }
            }
            KeyCode::Esc => return self.stop_merging(merging),
            KeyCode::Backspace => {
                merging.shown = merging.shown.saturating_sub(1);
                merging.scroll.set(0);
            }
            KeyCode::Up => merging.scroll.set(scroll.saturating_sub(1)),
            KeyCode::Down => merging.scroll.set(scroll + 1),
            KeyCode::PageUp => merging.scroll.set(scroll.saturating_sub(10)),
            KeyCode::PageDown => merging.scroll.set(scroll + 10),
            _ => {}
        }
        self.push(Dialog::Merge(merging))
    }

    fn choose(&mut self, mut merging: Merging, side: Side) -> Result<()> {
        merging.settling.choices[merging.shown] = Some(side);
        if merging.shown + 1 == merging.settling.choices.len() {
            return self.perform(go_on(merging));
        }
        merging.shown += 1;
        merging.scroll.set(0);
        self.push(Dialog::Merge(merging.into()))
    }

    fn stop_merging(&mut self, merging: Box<Merging>) -> Result<()> {
        let made = merging.settling.choices.iter().flatten().count();
        if made == 0 {
            return Ok(());
        }
        let text = format!(
            "Nothing has been merged. You have made {}.",
            count(made, "choice")
        );
        let stop = |app: &mut Self| {
            app.dialogs.pop();
            Ok(())
        };
        let question = Question::new("Stop merging?", text)
            .or_back('n', "no, go back to it")
            .answer('y', "yes, stop", deed(stop));
        self.push(Dialog::Merge(merging))?;
        self.push(Dialog::Question(question))
    }
}
