//! The terminal while the workbench has it.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::answers::{Answers, CellSize, Enquiry};
use super::charts::ChartDisplay;
use super::input::Input;
use super::modes;
use super::pictures::Pixels;
use super::protocol::Protocol;
use crate::settings::TerminalSettings;
use crate::tui::shell::App;

/// A nearby terminal answers within this, and the first frame is then drawn once, not twice.
const WAIT_AT_LAUNCH: Duration = Duration::from_millis(20);
/// Answers that came after the workbench had gone would be typed at the shell's prompt.
const WAIT_AT_EXIT: Duration = Duration::from_millis(500);
/// For a terminal that is said to have pictures, and does not give its size in pixels.
const USUAL_CELL: CellSize = CellSize {
    width: 10,
    height: 20,
};

static TAKEN: AtomicBool = AtomicBool::new(false);

/// The one way back, from a normal exit, a panic or a signal. Its errors mean that the terminal has
/// gone.
pub fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        modes::leave(&mut io::stdout());
        let _ = terminal::disable_raw_mode();
    }
}

pub struct Screen {
    /// Dropping a ratatui terminal that has gone would try to print a complaint.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    settings: TerminalSettings,
    enquiry: Arc<Enquiry>,
    charts: ChartDisplay,
    drawn_at: Instant,
}

impl Screen {
    pub fn take(
        settings: TerminalSettings,
        enquiry: &Arc<Enquiry>,
        inputs: &Sender<Input>,
    ) -> io::Result<Self> {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        let inputs = inputs.clone();
        let announce = move || drop(inputs.send(Input::Picture));
        let screen = Self {
            terminal: ManuallyDrop::new(Terminal::new(CrosstermBackend::new(out))?),
            settings,
            enquiry: enquiry.clone(),
            charts: ChartDisplay::new(settings.animation, announce),
            drawn_at: Instant::now(),
        };
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        modes::enter(&mut io::stdout(), settings.mouse)?;
        if settings.may_be_asked {
            enquiry.ask()?;
        }
        // This also wipes away any question that a terminal printed, not knowing it.
        execute!(io::stdout(), Clear(ClearType::All))?;
        Ok(screen)
    }

    pub fn await_answers(&self) {
        self.enquiry.wait(WAIT_AT_LAUNCH);
    }

    pub fn draw(&mut self, app: &mut App) -> io::Result<()> {
        let answers = self.enquiry.answers();
        if let Some(ground) = answers.ground {
            // Every terminal that is recent enough to give its name takes any colour.
            let has_true_colour = self.settings.has_true_colour || !answers.name.is_empty();
            app.adapt_to(ground, answers.text, has_true_colour);
        }
        let pixels = self.pixels(&answers);
        self.terminal.draw(|frame| {
            if let Some(caret) = app.draw(frame.buffer_mut()) {
                frame.set_cursor_position(caret);
            }
            self.charts.compose(frame.buffer_mut(), app.plot(), pixels);
        })?;
        self.drawn_at = Instant::now();
        self.send_picture()
    }

    pub fn send_picture(&mut self) -> io::Result<()> {
        self.charts.send(self.terminal.backend_mut())
    }

    /// How long until the next frame of a moving chart.
    pub fn until_next_frame(&self) -> Option<Duration> {
        let interval = self.charts.next_frame()?;
        Some(interval.saturating_sub(self.drawn_at.elapsed()))
    }

    fn pixels(&self, answers: &Answers) -> Option<Pixels> {
        let settings = self.settings;
        let protocol = Protocol::choose(settings.graphics, answers, settings.is_multiplexed)?;
        let assumed = settings.graphics.is_forced().then_some(USUAL_CELL);
        let cell = answers.cell.or_else(measured_cell).or(assumed)?;
        // A size that no font has is a wrong answer, and would cost a great deal of memory.
        let is_plausible = (3..=100).contains(&cell.width) && (6..=200).contains(&cell.height);
        is_plausible.then_some(Pixels { protocol, cell })
    }
}

fn measured_cell() -> Option<CellSize> {
    let window = terminal::window_size().ok()?;
    let cell = CellSize {
        width: window.width.checked_div(window.columns)?,
        height: window.height.checked_div(window.rows)?,
    };
    (cell.width > 0 && cell.height > 0).then_some(cell)
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.charts.clear(self.terminal.backend_mut());
        self.enquiry.wait(WAIT_AT_EXIT);
        restore();
    }
}
