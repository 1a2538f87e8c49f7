//! The sheets called Case, Sources, Clusters and Assumptions, in which a workbook keeps what is not
//! an item.

use std::sync::Arc;

use crate::case::entry::{assumption_name, optional, yes_or_no};
use crate::case::{Days, Frame, Grade, Name, Prob, Scale, Source, read_date};
use crate::exchange::Reading;
use crate::exchange::grid::{Grid, Row, key};
use crate::text::quote;
use crate::{Error, Result};

/// Gives the names of the sheets that it read.
pub fn read(
    sheets: &[Grid],
    evidence: &Grid,
    frame: &mut Frame,
    reading: &Reading,
) -> Result<Vec<String>> {
    type Reader = fn(&Grid, &mut Frame, &Reading) -> Result<bool>;
    let mut read = Vec::new();
    for (wanted, reader) in [
        ("case", settings as Reader),
        ("sources", sources),
        ("clusters", clusters),
        ("assumptions", assumptions),
    ] {
        let named = sheets
            .iter()
            .filter(|&sheet| !std::ptr::eq(sheet, evidence))
            .find_map(|sheet| {
                Some((
                    sheet,
                    sheet.name.as_ref().filter(|name| key(name) == wanted)?,
                ))
            });
        if let Some((sheet, name)) = named
            && reader(sheet, frame, reading)
                .map_err(|error| error.at(format!("with its sheet {}", quote(name))))?
        {
            sheet.check(|_| false).map_err(|error| sheet.blame(error))?;
            read.push(quote(name));
        }
    }
    Ok(read)
}

fn cell<T>(
    row: &Row,
    column: Option<usize>,
    read: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    column.map_or(Ok(None), |column| {
        optional(row.cell(column), read).map_err(|error| error.at(row.place(column)))
    })
}

/// A label in the first column, and its value in the second.
fn settings(sheet: &Grid, frame: &mut Frame, reading: &Reading) -> Result<bool> {
    let mut any = false;
    for row in sheet.rows().filter(|row| !row.cell(1).is_empty()) {
        let label = key(row.cell(0));
        let value = row.cell(1);
        match label.as_str() {
            "question" => value.clone_into(&mut frame.question),
            "classification" => value.clone_into(&mut frame.classification),
            "notes" => frame.notes = value.into(),
            "asof" => frame.as_of = cell(&row, Some(1), |text| read_date(text, reading.today))?,
            "halflife" => frame.half_life = cell(&row, Some(1), Days::parse)?,
            // Words are exported with their numbers, so a scale that this machine lacks changes no
            // value.
            "scale" => {
                frame.scale = Scale::find(value, reading.scales)
                    .map_or(frame.scale.clone(), |scale| Arc::new(scale.clone()))
            }
            _ => match label.strip_prefix("grade").map(Grade::parse) {
                Some(Ok(grade)) => frame.grades.set(
                    grade,
                    Prob::parse(value, &frame.scale)
                        .map_err(|error| error.at(row.place(1)))?
                        .mid(),
                )?,
                _ => continue,
            },
        }
        any = true;
    }
    Ok(any)
}

/// The rows under a header that has a name column and at least one of the columns wanted, with
/// those columns.
fn named_rows<'a, const N: usize>(
    sheet: &'a Grid,
    name: &str,
    wanted: [&str; N],
) -> Option<(Vec<Row<'a>>, usize, [Option<usize>; N])> {
    let find = |row: Row, wanted: &str| {
        row.filled()
            .find(|(_, text)| key(text) == wanted)
            .map(|(column, _)| column)
    };
    let header = |row: Row| {
        Some((
            find(row, name).or(find(row, "name"))?,
            wanted.map(|wanted| find(row, wanted)),
        ))
        .filter(|(_, columns)| columns.iter().any(Option::is_some))
    };
    let mut rows = sheet.rows();
    let (name, columns) = rows.find_map(header)?;
    Some((rows.collect(), name, columns))
}

fn name(row: &Row, column: usize) -> Result<Name> {
    Name::parse(row.cell(column)).map_err(|error| error.at(row.place(column)))
}

fn twice(row: &Row, column: usize) -> Error {
    Error::new(format!("{} is listed twice", quote(row.cell(column)))).at(row.place(column))
}

fn is_category(text: &str) -> Result<bool> {
    yes_or_no(text).map_err(|error| {
        error.fix(
            "Category says whether the name stands for many outlets; rename a column that \
            means something else",
        )
    })
}

fn sources(sheet: &Grid, frame: &mut Frame, _: &Reading) -> Result<bool> {
    let Some((rows, column, [grade, trust, pushes, category, alias])) = named_rows(
        sheet,
        "source",
        ["grade", "trust", "pushes", "category", "alias"],
    ) else {
        return Ok(false);
    };
    for row in rows {
        let source = Source {
            grade: cell(&row, grade, Grade::parse)?,
            trust: cell(&row, trust, |text| Prob::parse(text, &frame.scale))?,
            pushes: cell(&row, pushes, |text| frame.hypotheses.find(text))?,
            category: cell(&row, category, is_category)?.unwrap_or(false),
            alias: cell(&row, alias, Name::parse)?,
            ruling: None,
        };
        frame
            .sources
            .insert(name(&row, column)?, source)
            .map_or(Ok(()), |_| Err(twice(&row, column)))?;
    }
    Ok(true)
}

/// A blank is 100%.
fn share(row: &Row, column: Option<usize>, scale: &Scale) -> Result<Prob> {
    let given = cell(row, column, |text| Prob::parse(text, scale))?;
    Ok(given.unwrap_or_else(|| Prob::computed(1.0, 1.0)))
}

fn clusters(sheet: &Grid, frame: &mut Frame, _: &Reading) -> Result<bool> {
    let Some((rows, column, [overlap, origin])) =
        named_rows(sheet, "cluster", ["overlap", "origin"])
    else {
        return Ok(false);
    };
    for row in rows {
        let cluster = name(&row, column)?;
        if let Some(origin) = cell(&row, origin, Name::parse)? {
            frame.origins.insert(cluster.clone(), origin);
        }
        let overlap = share(&row, overlap, &frame.scale)?;
        if frame.clusters.insert(cluster, overlap).is_some() {
            return Err(twice(&row, column));
        }
    }
    Ok(true)
}

fn assumptions(sheet: &Grid, frame: &mut Frame, _: &Reading) -> Result<bool> {
    let Some((rows, column, [holds])) = named_rows(sheet, "assumption", ["holds"]) else {
        return Ok(false);
    };
    for row in rows {
        let name =
            assumption_name(row.cell(column)).map_err(|error| error.at(row.place(column)))?;
        let holds = share(&row, holds, &frame.scale)?;
        if frame.assumptions.insert(name, holds).is_some() {
            return Err(twice(&row, column));
        }
    }
    Ok(true)
}
