//! The real terminal: taking it over, feeding its events to the app, and always giving it back.

#[cfg_attr(not(unix), allow(dead_code, reason = "a console is asked nothing"))]
mod answers;
#[cfg(any(not(unix), feature = "internals"))]
mod burst;
mod charts;
#[cfg(unix)]
mod decoder;
mod input;
pub mod modes;
mod pictures;
mod protocol;
mod screen;
mod sixel;

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use self::answers::Enquiry;
use self::input::Input;
use self::screen::{Screen, restore};
#[cfg(feature = "internals")]
pub use self::{
    answers::CellSize, burst::Keyboard, charts::ChartDisplay, pictures::Pixels, protocol::Protocol,
};
use super::shell::{App, Exit};
use crate::{Error, ErrorKind, Result};

/// Set by a panic on any thread. One in the background unwinds only its own, and the loop then ends
/// quietly.
static PANICKED: AtomicBool = AtomicBool::new(false);

/// Runs the workbench until it is quit. It fails if any thread panicked meanwhile.
pub fn run(app: &mut App) -> Result<()> {
    let default_hook = std::panic::take_hook();
    // Held while a panic is reported, so that the process cannot end before its message is printed.
    static REPORTING: Mutex<()> = Mutex::new(());
    std::panic::set_hook(Box::new(move |panic| {
        let _reporting = REPORTING.lock();
        PANICKED.store(true, Ordering::SeqCst);
        restore();
        default_hook(panic);
    }));
    let ran = event_loop(app);
    app.finish();
    app.keeper.close();
    if PANICKED.load(Ordering::SeqCst) {
        drop(REPORTING.lock());
        return Err(
            Error::new("the workbench stopped because of a fault in deciban")
                .fix("every change shown as saved is in the case file")
                .of_kind(ErrorKind::Internal),
        );
    }
    match ran {
        Err(cause) if io::stdout().is_terminal() => {
            Err(Error::new(format!("the terminal failed: {cause}")).of_kind(ErrorKind::Io))
        }
        _ => Ok(()),
    }
}

fn event_loop(app: &mut App) -> io::Result<()> {
    let (sender, inputs) = mpsc::channel();
    let enquiry = Arc::new(Enquiry::default());
    let settings = app.terminal_settings();
    input::forward_signals(sender.clone())?;
    let mut screen = Screen::take(settings, &enquiry, &sender)?;
    input::forward_events(sender.clone(), enquiry.clone());
    app.fill_desk();
    screen.await_answers();
    let mut dirty = true;
    let mut ticked = Instant::now();
    // A closed terminal is no longer a terminal. Asking catches the hang-ups that send no signal.
    while io::stdin().is_terminal() && !PANICKED.load(Ordering::SeqCst) {
        if std::mem::take(&mut dirty) || screen.until_next_frame() == Some(Duration::ZERO) {
            screen.draw(app)?;
        } else {
            screen.send_picture()?;
        }
        let until_tick = app.tick_interval().saturating_sub(ticked.elapsed());
        let until_frame = screen.until_next_frame().unwrap_or(Duration::MAX);
        let first = inputs.recv_timeout(until_tick.min(until_frame)).ok();
        // Keys that arrived during the last frame are all handled before the next.
        for input in first.into_iter().chain(inputs.try_iter().take(256)) {
            dirty |= !matches!(input, Input::Picture);
            match input {
                Input::Event(event) => {
                    if matches!(event, Event::Resize(..)) {
                        enquiry.ask_again_for_the_cell()?;
                    }
                    app.handle(event);
                    if let Some(text) = app.take_copied() {
                        modes::copy(&mut io::stdout(), &text)?;
                    }
                }
                Input::Suspend => app.exit = Some(Exit::Suspend),
                Input::Quit => app.exit = Some(Exit::Quit),
                Input::Answer | Input::Picture => {}
            }
            match app.exit.take() {
                Some(Exit::Quit) => return Ok(()),
                Some(Exit::Suspend) if job::can_be_resumed() => {
                    app.finish();
                    drop(screen);
                    job::stop();
                    screen = Screen::take(settings, &enquiry, &sender)?;
                }
                Some(Exit::Suspend) | None => {}
            }
        }
        if ticked.elapsed() >= app.tick_interval() {
            dirty |= app.tick();
            ticked = Instant::now();
        }
    }
    Ok(())
}

/// The shell's job, which is this process and any script that started it.
#[cfg(unix)]
mod job {
    use rustix::process::{self, Signal};

    /// A job that leads its session has no shell above it to bring it back.
    pub fn can_be_resumed() -> bool {
        process::getsid(None).is_ok_and(|session| session != process::getpgrp())
    }

    /// Returns when the shell brings it back. Were a script left running, the shell would go on
    /// waiting for it.
    pub fn stop() {
        let _ = process::kill_current_process_group(Signal::STOP);
    }
}

#[cfg(not(unix))]
mod job {
    pub fn can_be_resumed() -> bool {
        false
    }

    pub fn stop() {}
}
