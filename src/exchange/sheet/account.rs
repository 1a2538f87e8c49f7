//! Telling the user how a sheet was read, wherever they could have meant something else.

use indexmap::IndexSet;

use super::cells::Cells;
use super::conventions;
use super::layout::{Layout, is_blank};
use super::layouts::ach;
use super::priors::Priors;
use super::table::Table;
use crate::case::entry::Slot;
use crate::case::{Field, Frame, Outcome, long_date};
use crate::exchange::grid::Row;
use crate::exchange::{self, Reading};
use crate::text::{count, list, quote};

pub struct Account<'a> {
    pub table: &'a Table<'a>,
    pub cells: &'a Cells<'a>,
    /// The rows of the items.
    pub body: &'a [Row<'a>],
    pub priors: &'a Priors,
    pub skipped: &'a [Row<'a>],
    pub companions: &'a [String],
}

impl Account<'_> {
    pub fn notes(&self, items: &[exchange::Row], frame: &Frame, reading: &Reading) -> Vec<String> {
        let Self {
            table,
            cells,
            body,
            priors,
            skipped,
            companions,
        } = *self;
        let layout = &table.layout;
        let rows = &table.body;
        let above = table.above.iter().map(|row| row.number);
        let above: Vec<usize> = above.filter(|it| !priors.above.contains(it)).collect();
        let partly_rated = body.iter().filter(|row| cells.is_partly_rated(row));
        let partly_rated: Vec<Row> = partly_rated.copied().collect();
        let is_rated = layout.ratings.is_some();
        let how = match table.turned {
            Some(turned) => format!("; {}", turned.description),
            None => format!(" under row {}; {}", layout.header.number, layout.describe()),
        };
        let notes = [
            Some(format!("read {}{how}", count(items.len(), "item"))),
            Some(list(&table.told.recalled))
                .filter(|roles| !roles.is_empty())
                .map(|roles| format!("as you said in an earlier import: {roles}")),
            Some(priors.notes.join("; ")).filter(|notes| !notes.is_empty()),
            awaited(layout, items),
            blank_ratios(layout, body),
            Some(list(layout.without_column()))
                .filter(|names| !names.is_empty())
                .map(|names| {
                    format!(
                        "there is no column for {names}, so new items are unassessed, and not \
                         counted"
                    )
                }),
            layout.field(Field::Date).is_none().then(|| {
                format!(
                    "no column is called Date, so new items are dated {}",
                    long_date(cells.dates.today)
                )
            }),
            (!above.is_empty())
                .then(|| format!("above the header, and so not items: row {}", list(above))),
            (!table.banner.is_empty()).then(|| format!("the sheet is marked {}", table.banner)),
            Some(table.outline.rows())
                .filter(|rows| !rows.is_empty())
                .map(|rows| {
                    format!(
                        "read as the hypotheses' parts or windows: row {}",
                        list(rows)
                    )
                }),
            parents_without_column(layout).filter(|_| reading.target.is_none()),
            layout
                .field(Field::RestsOn)
                .and_then(|_| unlisted_assumptions(items, frame, reading)),
            (!skipped.is_empty()).then(|| {
                format!(
                    "skipped as scores, totals or repeated headings: {}",
                    named(skipped)
                )
            }),
            (!priors.are_given && reading.target.is_none())
                .then(|| "there is no row called Prior, so the priors are equal".to_owned()),
            (cells.bare == Some(crate::case::Bare::Percent))
                .then(|| "bare numbers were read as percentages, so 1 is 1%".to_owned()),
            cells.date_order.map(|order| {
                format!(
                    "dates were read with the {} first",
                    if order == crate::case::DateOrder::DayFirst {
                        "day"
                    } else {
                        "month"
                    }
                )
            }),
            conventions::has_serial_dates(rows, &layout.date_columns()).then(|| {
                "five-digit dates were read as a spreadsheet's count of days since 1900".to_owned()
            }),
            layout
                .ratings
                .filter(|it| it.has_numbers)
                .map(|_| ach::NUMBERS.to_owned()),
            (is_rated || layout.has_rated_ratios).then(|| ach::MAPPING.to_owned()),
            is_rated.then(|| ach::PROVISIONAL.to_owned()),
            (!partly_rated.is_empty()).then(|| {
                format!(
                    "not rated for every hypothesis, and so unassessed, with the ratings in the \
                     notes: {}",
                    named(&partly_rated)
                )
            }),
            layout
                .field(Field::Credibility)
                .filter(|&column| {
                    rows.iter()
                        .any(|row| ach::credibility(row.cell(column)).is_some())
                })
                .map(|_| {
                    "High, Medium and Low credibility became 100%, 75% and 50%, provisionally"
                        .to_owned()
                }),
            (!companions.is_empty()).then(|| {
                format!(
                    "settings, sources, clusters or assumptions were also read from {}",
                    list(companions)
                )
            }),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// "row 2 and 8".
fn named(rows: &[Row]) -> String {
    let name = |(index, row): (usize, &Row)| if index == 0 { row.name() } else { row.index() };
    list(rows.iter().enumerate().map(name))
}

/// A blank likelihood leaves its item uncounted, so a user may expect the same of a blank ratio.
fn blank_ratios(layout: &Layout, body: &[Row]) -> Option<String> {
    let has_parts = layout.hypotheses.all().any(|(_, it)| it.parent.is_some());
    if layout.ratios.len() < 2 || layout.has_rated_ratios || has_parts || layout.is_export() {
        return None;
    }
    let has_some = |row: &&Row| {
        let blanks = layout
            .ratios
            .iter()
            .filter(|it| is_blank(row.cell(it.column)));
        (1..layout.ratios.len()).contains(&blanks.count())
    };
    let rows: Vec<Row> = body.iter().filter(has_some).copied().collect();
    (!rows.is_empty()).then(|| format!("a blank beside other ratios counts as 1: {}", named(&rows)))
}

/// Says so if some rows do not count for want of an outcome.
fn awaited(layout: &Layout, items: &[exchange::Row]) -> Option<String> {
    if layout.test.is_none() && layout.outcomes.is_none() {
        return None;
    }
    let is_awaited =
        |row: &&exchange::Row| row.item.outcome == Outcome::Pending && !row.has_outcome;
    let awaited = items.iter().filter(is_awaited).count();
    let hint = match layout.outcomes {
        Some(_) => "",
        None => " (a column called Result takes positive or negative)",
    };
    (awaited > 0).then(|| {
        format!(
            "pending, and not counted, for want of a result: {}{hint}",
            count(awaited, "item")
        )
    })
}

/// A slip in a parent's name would otherwise add a hypothesis unnoticed.
fn parents_without_column(layout: &Layout) -> Option<String> {
    let has_column = |id| {
        layout
            .likelihoods
            .iter()
            .any(|&(_, slot)| slot == Slot::Named(id))
            || layout.ratios.iter().any(|it| it.id == id)
    };
    let places = layout.hypotheses.places().into_iter();
    let parents = places.filter(|place| place.has_parts() && !has_column(place.id));
    let names = list(parents.map(|place| &layout.hypotheses[place.id].name));
    (!names.is_empty()).then(|| format!("named only as the parent of other hypotheses: {names}"))
}

/// A slip in its name would leave an item resting on an assumption that nobody doubts.
fn unlisted_assumptions(
    items: &[exchange::Row],
    frame: &Frame,
    reading: &Reading,
) -> Option<String> {
    let frames = || reading.target.into_iter().chain([frame]);
    let mut unlisted = IndexSet::new();
    for name in items.iter().flat_map(|row| &row.item.rests_on) {
        if !frames().any(|frame| frame.assumptions.contains_key(name)) {
            unlisted.insert(name);
        }
    }
    let names = list(unlisted.into_iter().map(|name| quote(name)));
    (!names.is_empty()).then(|| format!("given no chance of failing, so taken to hold: {names}"))
}
