//! Drawing a form.

use std::ops::Range;

use crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use tui_input::Input;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::layout::{split_left, split_off, split_top};
use crate::settings::ThemeName;
use crate::text::{capitalise, clip_before_last_word, one_line};
use crate::tui::dialogs::{Finder, Form, Note, rows};
use crate::tui::keys::Key;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Column, Hit, Painter, Row, window, wrap};

/// What is left of the hint beside a choice, when a long name needs the room.
const ARROWS: &str = "← →";

/// A long text shows this many rows while the focus is elsewhere.
const ROWS_AT_REST: usize = 2;
/// Enough for an item's text, five hypotheses, its date and its source.
const ROWS_IN_SIGHT: usize = 9;
/// With this many fields out of sight, the footer offers the finder.
const MANY_FIELDS: usize = 5;
const POINTER: &str = " > ";

/// One row of a form's fields.
struct FieldRow {
    field: usize,
    is_first: bool,
    /// The part of a long text that it shows.
    bytes: Option<Range<usize>>,
    /// In a long text, the caret's column, if it is on this row.
    caret: Option<usize>,
}

fn label_width(form: &Form, inside: u16) -> u16 {
    let widths = shown(form)
        .into_iter()
        .map(|index| form.fields[index].label.width());
    let widest = widths.max().unwrap_or(0);
    widest.clamp(10, usize::from(inside / 3).max(26)) as u16
}

/// One column is kept for the caret.
fn wrap_width(form: &Form, inside: u16) -> usize {
    let room = usize::from(inside.saturating_sub(label_width(form, inside)));
    room.saturating_sub(POINTER.len() + 1).max(1)
}

fn field_rows(form: &Form, inside: u16) -> Vec<FieldRow> {
    let width = wrap_width(form, inside);
    let mut all = Vec::new();
    for index in shown(form) {
        let field = &form.fields[index];
        let text = field.input.value();
        if !field.is_long || text.is_empty() {
            all.push(FieldRow {
                field: index,
                is_first: true,
                bytes: None,
                caret: None,
            });
            continue;
        }
        let mut wrapped = rows::wrap(text, width);
        let caret = (index == form.focus).then(|| rows::caret_among(&wrapped, &field.input));
        if caret.is_none() && wrapped.len() > ROWS_AT_REST {
            // The last row is given all the rest, so that it ends in an ellipsis.
            wrapped.truncate(ROWS_AT_REST);
            wrapped[ROWS_AT_REST - 1].end = text.len();
        }
        for (row, bytes) in wrapped.into_iter().enumerate() {
            all.push(FieldRow {
                field: index,
                is_first: row == 0,
                bytes: Some(bytes),
                caret: caret.filter(|caret| caret.0 == row).map(|caret| caret.1),
            });
        }
    }
    all
}

fn row_count(form: &Form, width: u16) -> usize {
    let count = field_rows(form, width.saturating_sub(4)).len();
    match form.finder {
        Some(_) => count.max(ROWS_IN_SIGHT),
        None => count,
    }
}

/// The optional fields unfold when the focus reaches one of them.
fn shown(form: &Form) -> Vec<usize> {
    let unfolded = form.unfolded || form.fields[form.focus].is_folded();
    let is_shown = |&index: &usize| {
        !form.is_hidden(index)
            && (unfolded || !form.fields[index].is_folded() || form.fields[index].is_changed())
    };
    (0..form.fields.len()).filter(is_shown).collect()
}

/// The lines under the fields: what is wrong, or else what the form would do.
pub fn verdict(form: &Form, theme: Theme, width: u16) -> Vec<(String, Style)> {
    let texts: Vec<(String, Style)> = match (&form.failure, &form.notes[form.focus], &form.submit) {
        (Some(failure), ..) => vec![(capitalise(&failure.to_string()), theme.error())],
        (None, Note::Wrong(error), _) if form.insists => {
            vec![(capitalise(&error.to_string()), theme.error())]
        }
        (None, _, Err(error))
            if form.first_wrong().is_none()
                && form.fields.iter().any(|field| field.is_changed()) =>
        {
            vec![(capitalise(&error.to_string()), theme.caution())]
        }
        _ if form.fields[form.focus].blind => {
            vec![(
                "The estimate is not previewed while you judge the report itself.".to_owned(),
                theme.muted(),
            )]
        }
        _ => form
            .remarks
            .iter()
            .map(|remark| (remark.clone(), theme.muted()))
            .chain(
                form.outlook
                    .iter()
                    .chain(
                        form.conclusion
                            .iter()
                            .filter(|_| form.first_wrong().is_none()),
                    )
                    .map(|line| (line.clone(), Style::new().bold())),
            )
            .collect(),
    };
    texts
        .into_iter()
        .flat_map(|(text, style)| {
            wrap(&text, width)
                .into_iter()
                .map(move |line| (line, style))
        })
        .collect()
}

fn intro(form: &Form, width: u16) -> Vec<String> {
    form.intro
        .iter()
        .flat_map(|line| wrap(line, width))
        .collect()
}

/// The rows of the prompt and the verdict. Two are always kept for the verdict, so that the form
/// holds still.
fn guidance_height(form: &Form, inside: u16) -> usize {
    let verdict = verdict(form, Theme::new(ThemeName::Plain, false), inside)
        .len()
        .max(2);
    wrap(&form.fields[form.focus].prompt, inside).len() + verdict
}

fn height_with(form: &Form, width: u16, fields: usize) -> u16 {
    let inside = width.saturating_sub(4);
    (intro(form, inside).len() + fields + guidance_height(form, inside) + 2).min(200) as u16
}

/// The height that would show everything.
pub fn height(form: &Form, width: u16) -> u16 {
    height_with(form, width, row_count(form, width))
}

/// The height that shows all of its words, and enough fields to see where one is among them.
pub fn least_height(form: &Form, width: u16) -> u16 {
    height_with(form, width, row_count(form, width).min(ROWS_IN_SIGHT))
}

/// A form that has the screen to itself. One that covers an open case is boxed. Any other is a page
/// under a rule, with blank rows between its parts where there is room for them.
pub fn centred(painter: &mut Painter, area: Rect, form: &Form) {
    let area = area.centered_horizontally(Constraint::Length(92));
    let boxed = height(form, area.width);
    if form.covers {
        return draw(
            painter,
            area.centered_vertically(Constraint::Length(boxed)),
            form,
        );
    }
    // A rule takes one row less than a box.
    let tight = boxed - 1;
    let spaced = tight + 3 + u16::from(!form.intro.is_empty());
    let is_spaced = spaced <= area.height;
    let [area, _] = split_top(area, if is_spaced { spaced } else { tight });
    let under_rule = painter.section(area, &form.title);
    let [inside, _] = split_left(under_rule, area.width.saturating_sub(4));
    let gap = usize::from(is_spaced);
    contents(painter, area, Painter::below(inside, gap), form, gap);
}

pub fn draw(painter: &mut Painter, area: Rect, form: &Form) {
    let inside = painter.popup(area, &form.title);
    contents(painter, area, inside, form, 0);
}

/// The intro, the prompt, the fields and the verdict, with `gap` rows between them. `area` includes
/// the edge that holds the title.
fn contents(painter: &mut Painter, area: Rect, mut inside: Rect, form: &Form, gap: usize) {
    let theme = painter.theme;
    if let Some(open) = &form.finder {
        return finder(painter, inside, form, open);
    }
    let intro = intro(form, inside.width);
    let room = usize::from(inside.height).saturating_sub(guidance_height(form, inside.width) + 1);
    for (row, line) in intro.iter().enumerate().take(room) {
        let is_cut = row + 1 == room && room < intro.len();
        let more = || {
            format!(
                "… and {} more lines, which a taller window would show.",
                intro.len() - row
            )
        };
        painter.text(
            inside,
            &if is_cut { more() } else { line.clone() },
            theme.muted(),
        );
        inside = Painter::below(inside, 1);
    }
    if !intro.is_empty() {
        inside = Painter::below(inside, gap);
    }
    let verdict = verdict(form, theme, inside.width);
    let [above, bottom] = split_off(
        inside,
        (verdict.len().max(2) as u16).min(inside.height.saturating_sub(2)),
    );
    for (row, (line, style)) in verdict.iter().enumerate() {
        painter.text(Painter::row(bottom, row), line, *style);
    }
    let fields = painter.paragraph(above, &form.fields[form.focus].prompt, theme.accent());
    let [fields, _] = split_off(Painter::below(fields, gap), gap as u16);
    form.wrap_width.set(wrap_width(form, fields.width));
    let all = field_rows(form, fields.width);
    let has_caret =
        |row: &FieldRow| row.caret.is_some() || (row.field == form.focus && row.bytes.is_none());
    let selected = all.iter().position(has_caret).unwrap_or(0);
    let visible = &all[window(&form.scroll, selected, all.len(), fields.height.into())];
    painter.aside(area, &form.title, &aside(form, visible));
    let label_width = label_width(form, fields.width);
    for (number, row) in visible.iter().enumerate() {
        let place = Painter::row(fields, number);
        painter.clickable(place, Hit::Field(row.field));
        let rest = if row.is_first || number == 0 {
            label(painter, place, form, row.field, label_width)
        } else {
            Painter::beyond(place, usize::from(label_width) + POINTER.len())
        };
        let Some(bytes) = row.bytes.clone() else {
            value(painter, rest, form, row.field);
            continue;
        };
        let text = &form.fields[row.field].input.value()[bytes];
        painter.text(rest, text, Style::new());
        if let Some(column) = row.caret {
            let column = column.min(usize::from(rest.width.saturating_sub(1)));
            painter.caret = Some(Painter::beyond(rest, column).as_position());
        }
    }
}

/// What the form's top edge says: which fields are in sight, or else how to break a line.
fn aside(form: &Form, visible: &[FieldRow]) -> String {
    let shown = shown(form);
    let number = |row: &FieldRow| shown.partition_point(|&index| index <= row.field);
    let first = visible.first().map_or(1, number);
    let last = visible.last().map_or(shown.len(), number);
    let focused = &form.fields[form.focus];
    let mut remarks = Vec::new();
    if focused.is_long && !focused.input.value().is_empty() {
        remarks.push("Alt-Enter new line".to_owned());
    }
    if first > 1 || last < shown.len() {
        remarks.push(format!("fields {first}–{last} of {}", shown.len()));
    }
    remarks.join(" · ")
}

fn finder(painter: &mut Painter, area: Rect, form: &Form, finder: &Finder) {
    let theme = painter.theme;
    let typed = painter.text(Painter::row(area, 0), "Which field? ", theme.accent());
    input(painter, typed, &finder.input, Style::new(), true);
    let list = Painter::below(area, 1);
    let found = finder.matches(form);
    if found.is_empty() {
        return painter.placeholder(list, "No field here has that name.");
    }
    let visible = window(
        &finder.scroll,
        finder.selected,
        found.len(),
        list.height.into(),
    );
    let row = |place: usize| {
        let field = &form.fields[found[place]];
        Row {
            cells: vec![
                Span::styled(field.label.trim(), Style::new().bold()),
                Span::raw(&field.prompt),
            ],
            selected: place == finder.selected,
            hit: Some(Hit::Field(found[place])),
        }
    };
    let columns = [Column::left("", 15), Column::rest("")];
    painter.table(list, &columns, visible.map(row));
}

/// Gives the space for the field's text.
fn label(painter: &mut Painter, row: Rect, form: &Form, index: usize, width: u16) -> Rect {
    let theme = painter.theme;
    let (style, pointer) = if index == form.focus {
        (Style::new().bold(), POINTER)
    } else {
        (theme.muted(), "   ")
    };
    let [place, rest] = split_left(row, width);
    let label = clip_before_last_word(&form.fields[index].label, place.width.into());
    painter.text(place, &label, style);
    painter.text(rest, pointer, theme.accent())
}

/// What is typed, with the rest of what it could be completed to after the caret.
fn completing(painter: &mut Painter, area: Rect, typed: &Input, whole: &str) {
    input(painter, area, typed, Style::new(), true);
    let used = painter
        .caret
        .map_or(0, |caret| caret.x.saturating_sub(area.x));
    let rest: String = whole.chars().skip(typed.cursor()).collect();
    painter.text(
        Painter::beyond(area, used.into()),
        &rest,
        painter.theme.muted(),
    );
}

/// A field of one row, and how it was read.
fn value(painter: &mut Painter, rest: Rect, form: &Form, index: usize) {
    let theme = painter.theme;
    let field = &form.fields[index];
    let focused = index == form.focus;
    if focused && let Some(whole) = &form.completion {
        return completing(painter, rest, &field.input, whole);
    }
    let (note, style) = match &form.notes[index] {
        Note::Reading(reading) => (reading.as_str(), theme.muted()),
        // A field that has not been reached, or is still being typed, is not scolded.
        Note::Wrong(_) if field.input.value().is_empty() && !(focused && form.insists) => {
            ("", theme.muted())
        }
        Note::Wrong(error) if focused && !form.insists => (error.what(), theme.muted()),
        Note::Wrong(error) => (error.what(), theme.error()),
        Note::None | Note::Hidden => ("", theme.muted()),
    };
    let value = field.input.value();
    let wanted = (value.width().min(200) as u16 + 1).max(14);
    let is_chosen = field.choices.iter().any(|choice| choice == value);
    let width = if note.is_empty() {
        rest.width
    } else if field.prose && matches!(form.notes[index], Note::Reading(_)) {
        // What was typed matters more than a remark on it.
        wanted.min(rest.width)
    } else if is_chosen {
        wanted.min(rest.width.saturating_sub(ARROWS.width() as u16 + 1))
    } else {
        wanted.min(rest.width / 2)
    };
    let [place, beside] = split_left(rest, width);
    let is_selected = focused && form.overtypes;
    let text_style = if is_selected {
        theme.selected().underlined()
    } else {
        Style::new()
    };
    if is_selected && value.width() >= usize::from(place.width) {
        // Nothing is being typed yet, so the start matters more than the end.
        painter.text(place, value, text_style);
        if !place.is_empty() {
            painter.caret = Some(place.as_position());
        }
    } else {
        input(painter, place, &field.input, text_style, focused);
    }
    let beside = Painter::beyond(beside, 1);
    let is_squeezed = note.starts_with(ARROWS) && note.width() > usize::from(beside.width);
    painter.text(beside, if is_squeezed { ARROWS } else { note }, style);
}

/// A line of typed text. With the caret, it is scrolled to keep the caret in sight.
pub fn input(painter: &mut Painter, area: Rect, input: &Input, style: Style, has_caret: bool) {
    let typed: String = input
        .value()
        .chars()
        .take(if has_caret { input.cursor() } else { 0 })
        .collect();
    let before = one_line(&typed);
    let mut room = usize::from(area.width);
    let fits = |(_, grapheme): &(usize, &str)| {
        room.checked_sub(grapheme.width())
            .filter(|left| *left > 0)
            .inspect(|left| room = *left)
            .is_some()
    };
    let start = before
        .grapheme_indices(true)
        .rev()
        .take_while(fits)
        .last()
        .map_or(before.len(), |(at, _)| at);
    let rest = painter.text(area, &before[start..], style);
    painter.text(rest, &input.value()[typed.len()..], style);
    if has_caret && !area.is_empty() {
        painter.caret = Some(Position::new(rest.x, rest.y));
    }
}

pub fn hints(form: &Form) -> Vec<(Key, String)> {
    let plain = |code, label: &str| (Key::plain(code), label.to_owned());
    if form.finder.is_some() {
        return vec![
            plain(KeyCode::Enter, "go to it"),
            plain(KeyCode::Down, "select"),
            plain(KeyCode::Esc, "back"),
        ];
    }
    let folded = form.fields.iter().filter(|field| field.is_folded()).count();
    let find = (folded >= MANY_FIELDS).then(|| (Finder::KEY, "find".to_owned()));
    let has_more = !form.unfolded
        && !form.fields[form.focus].is_folded()
        && form.fields.iter().any(|field| field.is_folded());
    let switches = form.switches.iter().map(|&(letter, label, layout)| {
        (
            Key::ctrl(letter),
            if form.layout == layout {
                form.first_layout
            } else {
                label
            }
            .to_owned(),
        )
    });
    let enter = (
        Key::plain(KeyCode::Enter),
        if form.next_required().is_some() {
            "next"
        } else {
            form.verb
        }
        .to_owned(),
    );
    let tab = if form.tab_completes() {
        Some("complete")
    } else if find.is_some() {
        Some("more")
    } else if has_more {
        Some("more fields")
    } else {
        (form.fields.len() > 1).then_some("next field")
    };
    let tab = tab.map(|label| (Key::plain(KeyCode::Tab), label.to_owned()));
    let is_suggested = form.completion.is_some() && !form.tab_completes();
    let take = is_suggested.then(|| plain(KeyCode::Right, "take it"));
    let base_rate = form.fields[form.focus]
        .is_prior
        .then(|| (Key::ctrl('b'), "from a base rate".to_owned()));
    [enter]
        .into_iter()
        .chain(base_rate)
        .chain(take)
        .chain(tab)
        .chain(find)
        .chain(switches)
        .chain([(Key::plain(KeyCode::Esc), "cancel".to_owned())])
        .collect()
}

/// A form takes the bottom of the screen, and `above` draws in what is left.
pub fn at_bottom(
    painter: &mut Painter,
    area: Rect,
    form: &Form,
    above: impl FnOnce(&mut Painter, Rect),
) {
    let most = area.height.saturating_sub(10).max(area.height / 2);
    let most = most.max(least_height(form, area.width)).min(area.height);
    let [top, bottom] = split_off(area, height(form, area.width).min(most));
    above(painter, top);
    draw(painter, bottom, form);
}
