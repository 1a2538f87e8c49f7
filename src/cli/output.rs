//! What a command prints.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::text::{inert, one_line};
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

    /// Prints a question, and leaves the cursor after it.
    pub fn prompt(&mut self, text: &str) -> Result<()> {
        self.bytes.extend_from_slice(one_line(text).as_bytes());
        self.flush()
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
