//! CSV and its relatives.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::{Grid, PREAMBLE, Stretch};
use crate::{Error, Result, limits, refuse};

/// Whether a spreadsheet program would take the text for a formula, or it is such text behind
/// apostrophes.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Puts an apostrophe before text that would be taken for a formula. Reading takes it off again.
pub fn defuse(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

pub fn without_guard(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(text)
}

/// The separator is the one that splits the top of the file into the most known headings.
pub fn read(text: &str, is_heading: fn(&str) -> bool) -> Result<Grid> {
    let headings = |&separator: &u8| {
        let top = Grid {
            stretches: split(text, separator, PREAMBLE, false)
                .into_iter()
                .collect(),
            ..Grid::default()
        };
        // One that splits nothing could not beat the comma, and whole lines are slow to look up.
        if separator != b',' && top.rows().all(|row| row.width() == 1) {
            return None;
        }
        top.header(is_heading)
            .map(|(index, known)| (known, top.rows().nth(index).map(|row| row.width())))
    };
    let separator = (*b"|\t;,").into_iter().max_by_key(headings).unwrap_or(b',');
    let whole = |text| split(text, separator, usize::MAX, true);
    let middle =
        memchr::memchr(b'\n', &text.as_bytes()[text.len() / 2..]).filter(|_| text.len() > 500_000);
    // A cut inside a quoted cell leaves the first half with an open quotation mark, so it cannot
    // pass unnoticed.
    let stretches = match middle
        .map(|at| text.split_at(text.len() / 2 + at + 1))
        .map(|(first, second)| rayon::join(|| whole(first), || whole(second)))
    {
        Some((Ok(first), Ok(second))) => vec![first, second],
        _ => vec![whole(text)?],
    };
    limits::CELLS.check(stretches.iter().map(|stretch| stretch.cells.len()).sum())?;
    Ok(Grid {
        stretches,
        ..Grid::default()
    })
}

fn split(text: &str, separator: u8, most: usize, strict: bool) -> Result<Stretch> {
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text.as_bytes());
    let mut stretch = Stretch::default();
    let mut record = StringRecord::new();
    let mut number = 0;
    let mut start = 0;
    if strict {
        stretch.text.reserve(text.len());
        stretch.cells.reserve(
            (memchr::memchr_iter(separator, text.as_bytes()).count()
                + memchr::memchr_iter(b'\n', text.as_bytes()).count())
            .min(limits::CELLS.most),
        );
    }
    while stretch.rows.len() < most && reader.read_record(&mut record).map_err(Error::new)? {
        let raw = &text[std::mem::replace(&mut start, reader.position().byte() as usize)..start];
        // The reader skips empty lines, which a spreadsheet counts as rows.
        let skipped = raw
            .bytes()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'))
            .filter(|&byte| byte == b'\n')
            .count();
        number += 1 + skipped
            - usize::from(raw.starts_with('\n') && text[..start - raw.len()].ends_with('\r'));
        // The reader forgives a quotation mark that is never closed, and swallows the rows after
        // it.
        let is_runaway = |cell: &str| {
            cell.contains(['\n', '\r'])
                && !raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        if strict
            && memchr::memchr2(b'\n', b'\r', record.as_slice().as_bytes()).is_some()
            && record.iter().any(is_runaway)
        {
            refuse!(
                "row {number} opens a quotation mark that it does not close";
                "close it, or double it if it is part of the text"
            );
        }
        stretch.push(
            number,
            record.as_slice(),
            (0..record.len()).filter_map(|column| record.range(column)),
        );
        limits::CELLS.check(stretch.cells.len())?;
    }
    let trailing = text[text.trim_end_matches(['\r', '\n']).len()..]
        .matches('\n')
        .count();
    Ok(Stretch {
        height: number + trailing.saturating_sub(1),
        ..stretch
    })
}
