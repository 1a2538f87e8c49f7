//! What a command prints.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::text::{inert, one_line, pad, pad_left};
use crate::{Error, Result};

/// Standard output, gathered so that a failed command prints no half of a result.
#[derive(Debug, Default)]
pub struct Output {
    pub wants_json: bool,
    bytes: Vec<u8>,
}

impl Output {
    pub fn new(wants_json: bool) -> Self {
        Self { wants_json, bytes: Vec::new() }
    }

    /// Everything readable passes through here, so no user's text can drive the terminal.
    pub fn line(&mut self, text: impl Display) {
        self.bytes.extend_from_slice(one_line(&text.to_string()).trim_end().as_bytes());
        self.bytes.push(b'\n');
    }

    pub fn lines<T: Display>(&mut self, lines: impl IntoIterator<Item = T>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    /// Lines under a heading, or nothing if there are none.
    pub fn section<T: Display>(&mut self, heading: &str, lines: impl IntoIterator<Item = T>) {
        for (index, line) in lines.into_iter().enumerate() {
            if index == 0 {
                self.lines(["", heading]);
            }
            self.line(format_args!("  {line}"));
        }
    }

    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.bytes, value).map_err(Error::new)?;
        self.bytes.push(b'\n');
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(&std::mem::take(&mut self.bytes)).and_then(|()| stdout.flush()) {
            // A reader such as `head` has all that it wants.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot print the result: {cause}")))
            }
            _ => Ok(()),
        }
    }
}

pub fn to_stderr(kind: &str, text: &str) {
    let _ = writeln!(io::stderr(), "{kind}: {}", inert(text));
}

pub fn notes(notes: impl IntoIterator<Item = String>) {
    notes.into_iter().for_each(|note| to_stderr("note", &note));
}

/// Lines with their columns aligned. A heading that starts with `>` aligns its column to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    const WIDEST: usize = 64;
    let heading_row = headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(heading_row).chain(rows).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| one_line(cell).width()).max().unwrap_or(0).min(WIDEST)
    };
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let cell = |(column, text): (usize, &String)| match headings[column].starts_with('>') {
        true => pad_left(text, widths[column]),
        false if column + 1 == headings.len() => text.clone(),
        false => pad(text, widths[column]),
    };
    let lines = rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  "));
    if rows.len() == 1 { Vec::new() } else { lines.filter(|line| !line.trim().is_empty()).collect() }
}
