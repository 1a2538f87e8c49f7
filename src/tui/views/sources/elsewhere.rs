//! The selected source in the user's other cases: a pane, and the whole of it as a page.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::{BURN, DOSSIER, KEEP};
use crate::case::{Case, Name};
use crate::casework::caseload::{Appearance, Dossiers};
use crate::report::dossier;
use crate::text::count;
use crate::tui::context::Context;
use crate::tui::dialogs::Page;
use crate::tui::panes::layout::split_off;
use crate::tui::widgets::{Column, Painter, Row, wrap};

const TITLE: &str = "In other cases";

/// Takes the foot of an area, if there is anything to say, and gives the rest.
pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    others: &Dossiers,
    (case, name): (&Case, &Name),
) -> Rect {
    let theme = painter.theme;
    let source = others.get(name);
    let mut sentences = Vec::new();
    if let Some(source) = source {
        if source.warns(case) {
            let burns = count(source.burns().count(), "other case");
            let keys = format!(
                "{} burns it here, {} keeps it",
                context.hint(BURN),
                context.hint(KEEP)
            );
            sentences.push((format!("Burned in {burns}: {keys}."), theme.caution()));
        }
        sentences.push((dossier::record(source), Style::new()));
    }
    if !others.unreadable.is_empty() {
        let cases = count(others.unreadable.len(), "case");
        sentences.push((format!("{cases} could not be read."), theme.muted()));
    }
    if sentences.is_empty() {
        return area;
    }
    let mut appearances: Vec<&Appearance> = source.iter().flat_map(|it| &it.appearances).collect();
    appearances.sort_by_key(|it| !it.is_burned());
    let rows = |(text, _): &(String, Style)| wrap(text, area.width.saturating_sub(2)).len();
    let wanted = 1 + sentences.iter().map(rows).sum::<usize>() + appearances.len();
    let most = area.height - area.height / 3;
    let [rest, pane] = split_off(area, wanted.min(most.into()) as u16);
    let mut inside = painter.section(pane, TITLE);
    painter.aside(pane, TITLE, &format!("{} for all", context.hint(DOSSIER)));
    for (text, style) in &sentences {
        inside = painter.paragraph(inside, text, *style);
    }
    table(painter, inside, &appearances);
    rest
}

fn table(painter: &mut Painter, area: Rect, appearances: &[&Appearance]) {
    let theme = painter.theme;
    let room = usize::from(area.height);
    let shown = if appearances.len() > room {
        room.saturating_sub(1)
    } else {
        appearances.len()
    };
    let row = |it: &&Appearance| {
        let standing = if it.is_burned() {
            Span::styled("burned", theme.caution())
        } else {
            Span::raw(dossier::standing(it))
        };
        let items = count(it.items + it.retracted, "item");
        Row {
            cells: vec![
                Span::raw(it.case.name.clone()),
                standing,
                Span::styled(items, theme.muted()),
                Span::styled(dossier::outcome(it), theme.muted()),
            ],
            selected: false,
            hit: None,
        }
    };
    let rows: Vec<Row> = appearances[..shown].iter().map(row).collect();
    let width = |column: usize| {
        rows.iter()
            .map(|it| it.cells[column].width())
            .max()
            .unwrap_or(0)
    };
    let mut columns = vec![
        Column::rest(""),
        Column::left("", width(1).min(15)),
        Column::right("", width(2)),
    ];
    if area.width >= 72 {
        columns.push(Column::left("", width(3)));
    }
    painter.table(area, &columns, rows);
    if shown < appearances.len() {
        let more = format!("and {} more", appearances.len() - shown);
        painter.text(Painter::row(area, shown), &more, theme.muted());
    }
}

pub fn page(others: &Dossiers, name: &Name) -> Page {
    let plain = |text: String| (String::new(), text);
    let mut page = Page::new(format!("{name} in your other cases"), Vec::new());
    if let Some(source) = others.get(name) {
        let burned = dossier::burned(source).map(|it| it + ".");
        page.rows.extend(burned.map(plain));
        page.rows.push(plain(dossier::record(source)));
        let row = |it: &Appearance| {
            let items = dossier::items(it);
            let outcome = dossier::outcome(it);
            (
                dossier::standing(it),
                format!("{}: {items}; {outcome}", it.case),
            )
        };
        let heading = format!(
            "In {} of {}",
            source.appearances.len(),
            count(others.cases, "other case")
        );
        page.add_section(&heading, source.appearances.iter().map(row).collect());
        page.add_section("How it is counted", vec![plain(dossier::rule(source))]);
    } else {
        let sentence = "None of the other cases that you have opened names it.";
        page.rows.push(plain(sentence.to_owned()));
    }
    let unread = others.unreadable.iter().map(dossier::unread);
    let copies = others.older_copies.iter().map(dossier::older_copy);
    page.add_section("Not counted", unread.chain(copies).map(plain).collect());
    page
}
