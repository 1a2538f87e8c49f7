//! Finding a table's header.

use super::headings::{self, Heading};
use super::layouts::ach;
use super::{banners, told};
use crate::case::{Field, Prob, Ratio, Scale};
use crate::exchange::grid::{Grid, PREAMBLE, Row};
use crate::{Result, refuse};

/// A sheet's rows, split at its header.
#[derive(Debug)]
pub struct Split<'a> {
    pub above: Vec<Row<'a>>,
    pub header: Row<'a>,
    pub body: Vec<Row<'a>>,
    /// The marking that its banner lines give.
    pub banner: String,
}

/// Whether a cell is a probability or a ratio in figures.
pub fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && (Prob::parse(cell, Scale::standard()).is_ok()
            || Ratio::parse(cell).is_ok()
            || ach::is_score(cell))
}

fn is_evidence(heading: &str) -> bool {
    Heading::of(heading) == Heading::Field(Field::Text)
}

/// Whether a row has values where a header would have names.
fn is_data(row: &Row) -> bool {
    let rest = || row.filled().skip(1).map(|(_, cell)| cell);
    let values = rest().filter(|cell| is_number(cell) || ach::is_rating(cell));
    let names_hypotheses = || {
        row.filled()
            .any(|(_, cell)| headings::conditional(cell).is_some())
    };
    values.count() * 2 >= rest().count().max(1)
        && !row.filled().any(|(_, cell)| is_evidence(cell))
        && !names_hypotheses()
}

/// The index of the row with a column for the evidence, or else with the most known headings, or
/// else of the last row before the values begin.
fn header_among(rows: &[Row]) -> Option<usize> {
    let rank = |row: &Row| {
        let known = row
            .filled()
            .filter(|(_, cell)| headings::is_known(cell))
            .count();
        if known == 0 {
            return None;
        }
        let is_wide = row.filled().count() > 1;
        let mut cells = row.filled();
        let has_evidence = cells.any(|(_, it)| is_evidence(it) || headings::is_like_evidence(it));
        // A lone cell is a title, unless it heads a bare list.
        let is_header = (is_wide || has_evidence) && !is_data(row);
        is_header.then_some((known + 2 * usize::from(has_evidence && is_wide), is_wide))
    };
    let mut ranked = Vec::from_iter((0..rows.len()).filter_map(|at| Some((rank(&rows[at])?, at))));
    let is_plain = |at: &usize| {
        let next = rows.get(at + 1);
        rows[*at].filled().count() > 1 && !is_data(&rows[*at]) && next.is_some_and(is_data)
    };
    let plain = (0..rows.len()).find(is_plain);
    // One known word, far down among the values, is part of an item.
    ranked.retain(|&((known, is_wide), at)| {
        plain.is_none_or(|plain| known > 1 || (is_wide && at <= plain))
    });
    let best = ranked
        .iter()
        .min_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    best.map(|&(_, at)| at).or(plain)
}

impl<'a> Split<'a> {
    /// Takes up to `most` of the rows below the header.
    pub fn of(grid: &'a Grid, most: usize) -> Result<Self> {
        let top: Vec<Row> = grid.rows().skip(grid.prose()).take(PREAMBLE).collect();
        let found = header_among(&top);
        // A Markdown table can only begin with its header.
        let found = if grid.is_markdown() { Some(0) } else { found };
        let Some((at, &header)) = found.and_then(|at| Some((at, top.get(at)?))) else {
            let Some(first) = top.first() else {
                refuse!("the file has no rows");
            };
            refuse!(
                "no row names the columns of a table: row {} has {}",
                first.number,
                told::seen(*first);
                "add a row of headings, such as Date, Evidence, P(E|Attack), P(E|No attack)"
            );
        };
        let mut rows = grid.rows();
        let above: Vec<Row> = rows.by_ref().take(grid.prose() + at).collect();
        let mut body = Vec::with_capacity(grid.count_rows().min(most));
        body.extend(rows.skip(1).take(most));
        let banner = banners::take(&above, &mut body);
        Ok(Self {
            above,
            header,
            body,
            banner,
        })
    }

    pub fn evidence_column(&self) -> Option<usize> {
        evidence_column(self.header)
    }
}

/// The column whose heading says that it holds the evidence.
pub fn evidence_column(header: Row) -> Option<usize> {
    let named = header.filled().find(|(_, text)| is_evidence(text));
    let alike = || {
        let mut headings = header.filled();
        headings.find(|(_, text)| headings::is_like_evidence(text))
    };
    named.or_else(alike).map(|(column, _)| column)
}
