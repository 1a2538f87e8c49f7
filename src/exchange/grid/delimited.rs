//! CSV and its relatives.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::{Grid, PREAMBLE};
use crate::{Error, Result, limits, refuse};

/// Whether a spreadsheet program would take the text for a formula, or it is such text behind apostrophes.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Puts an apostrophe before text that would be taken for a formula. Reading takes it off again.
pub fn defuse(text: &str) -> Cow<'_, str> {
    if is_formula(text) { Cow::Owned(format!("'{text}")) } else { Cow::Borrowed(text) }
}

pub fn without_guard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// The separator is the one that splits the top of the file into the most known headings.
pub fn read(text: &str, is_heading: fn(&str) -> bool) -> Result<Grid> {
    let headings = |&separator: &u8| {
        let top = split(text, separator, PREAMBLE, false).unwrap_or_default();
        top.header(is_heading).map(|(index, known)| (known, top.rows().nth(index).map(|row| row.width())))
    };
    split(text, [b'|', b'\t', b';', b','].into_iter().max_by_key(headings).unwrap_or(b','), usize::MAX, true)
}

fn split(text: &str, separator: u8, most: usize, strict: bool) -> Result<Grid> {
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text.as_bytes());
    let (mut grid, mut record, mut number, mut start) = (Grid::default(), StringRecord::new(), 0, 0);
    if strict {
        grid.text.reserve(text.len());
    }
    while grid.rows.len() < most && reader.read_record(&mut record).map_err(Error::new)? {
        let raw = &text[std::mem::replace(&mut start, reader.position().byte() as usize)..start];
        // The reader skips empty lines, which a spreadsheet counts as rows.
        let skipped =
            raw.bytes().take_while(|byte| matches!(byte, b'\r' | b'\n')).filter(|&byte| byte == b'\n').count();
        number += 1 + skipped - usize::from(raw.starts_with('\n') && text[..start - raw.len()].ends_with('\r'));
        // The reader forgives a quotation mark that is never closed, and swallows the rows after it.
        let is_runaway =
            |cell: &str| cell.contains(['\n', '\r']) && !raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        if strict
            && memchr::memchr2(b'\n', b'\r', record.as_slice().as_bytes()).is_some()
            && record.iter().any(is_runaway)
        {
            refuse!("row {number} opens a quotation mark that it does not close"; "close it, or double it if it is part of the text");
        }
        grid.push(number, record.as_slice(), (0..record.len()).filter_map(|column| record.range(column)));
        limits::CELLS.check(grid.cells.len())?;
    }
    Ok(grid)
}
