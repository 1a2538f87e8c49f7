//! What is settled once for a whole sheet: how bare numbers are meant, and which of day and month
//! comes first.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::{Date, date};
use rayon::prelude::*;

use crate::case::{Bare, BareNumbers, DateOrder, Roles, TypedDate};
use crate::exchange::grid::{CellAddress, HiddenRows, Row};
use crate::files::Encoding;
use crate::text::list;
use crate::{Error, ErrorKind, Result, SheetChoice, refuse};

/// What the user can say about a sheet that does not speak for itself.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    pub sheet: Option<String>,
    pub encoding: Option<&'static Encoding>,
    pub hidden_rows: Option<HiddenRows>,
    /// The table itself, where it was pasted and there is no file to read.
    pub pasted: Option<Arc<str>>,
    pub bare: Option<BareChoice>,
    pub date_order: Option<DateOrder>,
    pub roles: Roles,
    /// What was said in earlier imports. It applies wherever the table has such a column or row.
    pub remembered: Roles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BareChoice {
    Percent,
    /// Each by its own size: 80 is 80%, and 0.2 is 20%.
    Mixed,
}

/// `None` reads each number by its own size.
pub fn settle_bare(
    rows: &[Row],
    columns: &[usize],
    options: &SheetOptions,
) -> Result<Option<Bare>> {
    if let Some(choice) = options.bare {
        return Ok((choice == BareChoice::Percent).then_some(Bare::Percent));
    }
    let note = |mut bare: BareNumbers<CellAddress>, row: &Row| {
        for &column in columns.iter() {
            bare.note(row.place(column), row.cell(column));
        }
        bare
    };
    let bare = match rows.len() {
        ..super::PARALLEL_FROM => rows.iter().fold(BareNumbers::default(), note),
        _ => rows
            .par_iter()
            .fold(BareNumbers::default, note)
            .reduce(BareNumbers::default, BareNumbers::and),
    };
    let fix = "add % to the percentages, or pass --bare percent (0.2 is 0.2%) or --bare mixed (0.2 \
        is 20%)";
    bare.settle().map(Some).map_err(|mixed| {
        mixed
            .fix(fix)
            .of_kind(ErrorKind::Ambiguous(SheetChoice::BareNumbers))
    })
}

/// A date that lost its format shows as the days since the end of 1899.
fn serial(cell: &str) -> Option<Date> {
    let (whole, time) = cell.split_at_checked(5)?;
    if !time.is_empty() && !time.starts_with(['.', ',']) {
        return None;
    }
    let days: i32 = whole.parse().ok()?;
    (20_000..80_000)
        .contains(&days)
        .then(|| date(1899, 12, 30).saturating_add(days.days()))
}

pub fn has_serial_dates(rows: &[Row], columns: &[usize]) -> bool {
    rows.iter().any(|row| {
        columns
            .iter()
            .any(|&column| serial(row.cell(column)).is_some())
    })
}

/// `None` if no date needs an order.
pub fn settle_date_order(
    rows: &[Row],
    columns: &[usize],
    options: &SheetOptions,
) -> Result<Option<DateOrder>> {
    if options.date_order.is_some() {
        return Ok(options.date_order);
    }
    let mut day_first = None;
    let mut month_first = None;
    let mut doubtful = Vec::new();
    let is_iso = |cell: &str| {
        cell.as_bytes().get(4) == Some(&b'-') && cell.len() == 10 && cell.as_bytes()[7] == b'-'
    };
    for (row, &column) in rows
        .iter()
        .flat_map(|row| columns.iter().map(move |column| (row, column)))
        .filter(|(row, column)| !row.cell(**column).is_empty() && !is_iso(row.cell(**column)))
    {
        let named = || format!("{} ({})", row.cell(column), row.place(column));
        match TypedDate::parse(row.cell(column)) {
            Ok(TypedDate::Ordered(_, DateOrder::DayFirst)) => {
                day_first.get_or_insert_with(named);
            }
            Ok(TypedDate::Ordered(_, DateOrder::MonthFirst)) => {
                month_first.get_or_insert_with(named);
            }
            Ok(TypedDate::Either { .. }) => doubtful.push(named()),
            _ => {}
        }
    }
    match (day_first, month_first) {
        (Some(day), Some(month)) => {
            refuse!(
                "{day} has the day first but {month} the month";
                "write them one way, such as 2026-03-14"
            )
        }
        (Some(_), None) => Ok(Some(DateOrder::DayFirst)),
        (None, Some(_)) => Ok(Some(DateOrder::MonthFirst)),
        (None, None) if doubtful.is_empty() => Ok(None),
        (None, None) => {
            let what = format!(
                "no date shows whether the day or the month comes first in {}",
                list(doubtful)
            );
            Err(Error::new(what)
                .fix("pass --date-order day-first or --date-order month-first")
                .of_kind(ErrorKind::Ambiguous(SheetChoice::DateOrder)))
        }
    }
}

/// A cell as a `DateReader` takes it.
pub fn date_text(cell: &str) -> Cow<'_, str> {
    let day = serial(cell).filter(|_| TypedDate::parse(cell).is_err());
    day.map_or(cell.into(), |day| day.to_string().into())
}

/// An exact day, such as may name a period of counts.
pub fn read_date(cell: &str, order: Option<DateOrder>) -> Result<Date> {
    TypedDate::parse(&date_text(cell))?.in_order(cell, order)
}
