//! What the terminal says about itself. Nothing waits long for it, since some terminals never
//! answer.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::report::chart::Rgb;

/// The colours of text and ground, the name, the number of sixel colours and the size of a cell.
const QUESTIONS: &str = "\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[>q\x1b[?1;1;0S\x1b[16t";
const CELL_QUESTION: &str = "\x1b[16t";
/// It asks for the terminal's features. Nearly all answer it, and in order, so it closes a round.
const LAST_QUESTION: &str = "\x1b[c";

/// In pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellSize {
    pub width: u16,
    pub height: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers {
    pub text: Option<Rgb>,
    pub ground: Option<Rgb>,
    /// In lower case, with its version.
    pub name: String,
    pub has_sixel: bool,
    pub sixel_colours: Option<u16>,
    pub cell: Option<CellSize>,
}

#[derive(Debug, Default)]
struct State {
    answers: Answers,
    /// When the round that is still open was asked.
    asked: Option<Instant>,
}

/// Shared by the thread that asks and the one that reads the terminal.
#[derive(Debug, Default)]
pub struct Enquiry {
    state: Mutex<State>,
    closed: Condvar,
}

impl Enquiry {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ask(&self) -> io::Result<()> {
        self.put(QUESTIONS)
    }

    /// A change of font comes as a change of size.
    pub fn ask_again_for_the_cell(&self) -> io::Result<()> {
        if self.answers().cell.is_none() {
            return Ok(());
        }
        self.put(CELL_QUESTION)
    }

    fn put(&self, questions: &str) -> io::Result<()> {
        self.state().asked = Some(Instant::now());
        let mut out = io::stdout();
        write!(out, "{questions}{LAST_QUESTION}")?;
        out.flush()
    }

    pub fn answers(&self) -> Answers {
        self.state().answers.clone()
    }

    /// Whether questions that were asked less than `within` ago are still unanswered.
    pub fn is_open(&self, within: Duration) -> bool {
        self.state().asked.is_some_and(|at| at.elapsed() < within)
    }

    /// Returns once all is answered, or `patience` after it was asked.
    pub fn wait(&self, patience: Duration) {
        let state = self.state();
        if let Some(asked) = state.asked {
            let left = patience.saturating_sub(asked.elapsed());
            drop(
                self.closed
                    .wait_timeout_while(state, left, |it| it.asked.is_some()),
            );
        }
    }

    /// Takes in one whole escape sequence.
    pub fn hear(&self, sequence: &[u8]) {
        let sequence = String::from_utf8_lossy(sequence);
        let body = sequence.trim_matches(['\x1b', '\\', '\x07']);
        let mut state = self.state();
        let answers = &mut state.answers;
        if let Some(text) = body.strip_prefix("]10;") {
            answers.text = colour(text);
        } else if let Some(text) = body.strip_prefix("]11;") {
            answers.ground = colour(text);
        } else if let Some(name) = body.strip_prefix("P>|") {
            answers.name = name.to_lowercase();
        } else if let Some(&[1, 0, colours]) = numbers(body, "[?", 'S').as_deref() {
            answers.sixel_colours = Some(colours);
        } else if let Some(&[6, height @ (1..), width @ (1..)]) = numbers(body, "[", 't').as_deref()
        {
            answers.cell = Some(CellSize { width, height });
        } else if let Some([_, features @ ..]) = numbers(body, "[?", 'c').as_deref() {
            answers.has_sixel = features.contains(&4);
            state.asked = None;
            self.closed.notify_all();
        }
    }
}

fn numbers(body: &str, opening: &str, closing: char) -> Option<Vec<u16>> {
    let list = body.strip_prefix(opening)?.strip_suffix(closing)?;
    let numbers = list.split(';').filter_map(|it| it.parse::<u16>().ok());
    Some(numbers.collect())
}

/// From `rgb:1e1e/1e1e/2e2e`, in which a channel has from one to four digits.
fn colour(text: &str) -> Option<Rgb> {
    let (_, channels) = text.split_once(':')?;
    let mut channels = channels.split('/').map(|digits| {
        let value = u16::from_str_radix(digits, 16).ok()?;
        let full = 16f64.powi(digits.len() as i32) - 1.0;
        Some((f64::from(value) / full * 255.0).round() as u8)
    });
    Some(Rgb([
        channels.next()??,
        channels.next()??,
        channels.next()??,
    ]))
}
