//! From a file to its table, and from there to the reader of its layout.

use std::path::Path;

use super::filled::Filled;
use super::people::{WhoColumns, says_who};
use super::questions::{is_grading, question_item};
use super::{form, rounds, worksheet};
use crate::case::Named;
use crate::exchange::Reading;
use crate::exchange::grid::{self, Grid, Row, key};
use crate::exchange::naming::Aliases;
use crate::exchange::sheet::headings::{self, Heading};
use crate::inference::Model;
use crate::text::{list, quote};
use crate::{Error, Result, files, refuse};

pub struct Table<'a> {
    pub above: Vec<Row<'a>>,
    pub header: Row<'a>,
    pub body: Vec<Row<'a>>,
    pub who: WhoColumns,
    pub round_column: Option<usize>,
}

fn is_known(heading: &str) -> bool {
    says_who(heading)
        || key(heading) == "round"
        || headings::is_known(heading)
        || question_item(heading).is_some()
}

fn holds_a_table(grid: &Grid) -> bool {
    grid.header(is_known).is_some_and(|(_, known)| known >= 2)
}

impl<'a> Table<'a> {
    /// Also gives what is wrong with each row of a text file whose cells cannot be trusted.
    fn of(grid: &'a Grid, ends_mid_line: bool, main: &Model) -> Result<(Self, Vec<Error>)> {
        let Some((above, header, mut body)) = grid.table(is_known, usize::MAX) else {
            refuse!("no header row was found"; "start from `deciban panel worksheet`");
        };
        body.retain(|row| !row.filled().eq(header.filled()) && !row.cell(0).starts_with("```"));
        let mut broken = Vec::new();
        if grid.name.is_none() {
            let headed = header.filled().last().map_or(0, |(column, _)| column + 1);
            if let Some(last) = body.pop_if(|last| ends_mid_line && last.width() < headed) {
                let what = "it stops short, as if the file were only half copied";
                let error = Error::new(what).fix("copy it again, or complete the row");
                broken.push(error.at(format!("row {}", last.number)));
            }
            broken.extend(body.iter().filter_map(|row| row.spill(&header)));
            body.retain(|row| row.spill(&header).is_none());
        }

        let is_about_no_hypothesis = |&(_, heading): &(usize, &str)| {
            !is_grading(heading, main)
                && Heading::of(heading).may_be_a_name()
                && main.case().hypotheses().find(heading).is_err()
        };
        let others = || header.filled().filter(is_about_no_hypothesis);
        let round = others().find(|(_, heading)| rounds::is_heading(heading));
        let table = Self {
            who: WhoColumns::of(others(), &body),
            round_column: round.map(|(column, _)| column),
            above,
            header,
            body,
        };
        Ok((table, broken))
    }

    /// Without the columns that a quiz adds for its marks.
    pub fn headings(&self, main: &Model) -> impl Iterator<Item = (usize, &'a str)> {
        let headings = self.header.filled();
        headings.filter(move |(_, heading)| !is_grading(heading, main))
    }

    pub fn column(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let found = self.header.filled().find(|(_, heading)| is_wanted(heading));
        found.map(|(column, _)| column)
    }

    /// A form has none. Its ID column only numbers the responses.
    fn item_column(&self) -> Option<usize> {
        let has_questions = self.column(|it| question_item(it).is_some()).is_some();
        let id = self.column(|heading| Heading::of(heading) == Heading::Id);
        let item = self.column(|heading| key(heading) == "item");
        item.or(id.filter(|_| !has_questions))
    }
}

/// A worksheet calls sources by their aliases, even within the name of a hypothesis.
fn under_either_name(main: &Model, read: impl Fn(&Model) -> Result<Filled>) -> Result<Filled> {
    let case = main.case();
    let mut outcome = read(main);
    if case.frame().sources.values().all(|it| it.alias.is_none()) {
        return outcome;
    }
    let flaws = |outcome: &Result<Filled>| outcome.as_ref().map_or(usize::MAX, |it| it.flaws.len());
    let aliases = Aliases::of(case, case.frame());
    let frame = aliases.on_hypotheses(case.frame());
    if flaws(&outcome) > 0 && frame.hypotheses != *case.hypotheses() {
        let aliased = read(&Model::near(case.reframed(frame), main.as_of(), Some(main)));
        if flaws(&aliased) < flaws(&outcome) {
            outcome = aliased;
        }
    }
    let mut filled = outcome?;
    let responses = filled.responses.iter_mut();
    for item in responses.flat_map(|response| &mut response.new_items) {
        if let Some(source) = &mut item.source {
            *source = aliases.original(Named::Source, source).clone();
        }
    }
    Ok(filled)
}

/// Fails only if nothing in the file can be used. `stand_in` is the name of someone who gave none.
pub fn read(path: &Path, stand_in: &str, main: &Model, reading: &Reading) -> Result<Filled> {
    let bytes = files::read(path)?;
    let options = reading.options;
    let read = || {
        if !grid::is_sheet(path) {
            refuse!("it is not a spreadsheet"; "save it as .csv, .xlsx or .ods");
        }
        let last = bytes.iter().rfind(|&&byte| byte != 0);
        let ends_mid_line = !matches!(last, Some(b'\n' | b'\r'));
        let sheets = Grid::read(path, bytes, options, is_known)?;
        let grid = Grid::choose(&sheets, options.sheet.as_deref(), holds_a_table)?;
        let (table, broken) = Table::of(grid, ends_mid_line, main)?;
        let mut filled = under_either_name(main, |main| match table.item_column() {
            Some(column) => worksheet::read(&table, column, stand_in, main, reading),
            None => form::read(&table, main, options),
        })?;
        for error in broken {
            filled.leave_out(error);
        }
        if filled.responses.is_empty() {
            Error::all(filled.flaws.into_iter().map(|flaw| flaw.error).collect())?;
            refuse!("it has no complete answers in it");
        }
        filled.note_gaps(main);
        // A workbook's note only names its sheet, which would be said of every student's.
        if !grid.is_in_a_workbook() {
            filled.notes.extend(grid.notes.iter().cloned());
        }
        if options.sheet.is_none() {
            filled.notes.extend(unread_sheets(&sheets, grid));
        }
        Ok(filled)
    };
    read().map_err(|error: Error| error.at(path.display()))
}

fn unread_sheets(sheets: &[Grid], read: &Grid) -> Option<String> {
    let unread = sheets.iter().filter(|it| it.name != read.name);
    let tables = unread.filter(|it| it.is_shown() && holds_a_table(it));
    let names = list(tables.filter_map(|it| it.name.as_deref().map(quote)));
    (!names.is_empty()).then(|| format!("one sheet was read, and not {names}; choose with --sheet"))
}
