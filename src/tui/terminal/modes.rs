//! The modes that the workbench turns on in a terminal, and off again.
//!
//! Each is asked for by itself. An old Windows console refuses some, and that must neither keep the
//! workbench from starting nor leave the others on.

use std::io::{self, Write};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{Command, cursor, execute};

pub fn enter(out: &mut impl Write, has_mouse: bool) -> io::Result<()> {
    execute!(out, EnterAlternateScreen)?;
    // A Windows console gives keys, among which the brackets could not be recognised.
    if cfg!(unix) {
        if_supported(out, EnableBracketedPaste)?;
    }
    if has_mouse {
        if_supported(out, EnableMouseCapture)?;
    }
    Ok(())
}

/// An error means that the mode was never on, or that the terminal has gone.
pub fn leave(out: &mut impl Write) {
    let _ = execute!(out, DisableBracketedPaste);
    let _ = execute!(out, DisableMouseCapture);
    let _ = execute!(out, LeaveAlternateScreen);
    let _ = execute!(out, cursor::Show);
}

pub fn copy(out: &mut impl Write, text: &str) -> io::Result<()> {
    if_supported(out, CopyToClipboard::to_clipboard_from(text))
}

fn if_supported(out: &mut impl Write, command: impl Command) -> io::Result<()> {
    match execute!(out, command) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
        done => done,
    }
}
