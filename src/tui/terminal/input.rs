//! The threads that pass keys and signals to the event loop.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use crossterm::event::{Event, MouseEventKind};

use super::answers::Enquiry;

#[cfg_attr(
    not(unix),
    allow(dead_code, reason = "a console has no answers or jobs")
)]
pub enum Input {
    Event(Event),
    /// The terminal has said something about itself.
    Answer,
    /// A picture is ready to be sent.
    Picture,
    Suspend,
    Quit,
}

fn is_hover(event: &Event) -> bool {
    matches!(
        event,
        Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_))
    )
}

fn pass_on(sender: &Sender<Input>, event: Event) {
    if !is_hover(&event) {
        let _ = sender.send(Input::Event(event));
    }
}

#[cfg(unix)]
pub fn forward_events(sender: Sender<Input>, enquiry: Arc<Enquiry>) {
    use std::time::Duration;

    use super::decoder::{Decoded, Decoder};

    /// After this, a terminal is taken to have no answers.
    const LONGEST_SILENCE: Duration = Duration::from_secs(5);

    let chunks = read_in_the_background();
    std::thread::spawn(move || {
        let mut decoder = Decoder::default();
        loop {
            let decoded = match decoder.patience(enquiry.is_open(LONGEST_SILENCE)) {
                Some(patience) => match chunks.recv_timeout(patience) {
                    Ok(chunk) => decoder.feed(&chunk),
                    Err(_) => decoder.give_up(),
                },
                None => match chunks.recv() {
                    Ok(chunk) => decoder.feed(&chunk),
                    Err(_) => break,
                },
            };
            for piece in decoded {
                match piece {
                    Decoded::Event(event) => pass_on(&sender, event),
                    Decoded::Answer(answer) => {
                        enquiry.hear(&answer);
                        let _ = sender.send(Input::Answer);
                    }
                }
            }
        }
        let _ = sender.send(Input::Quit);
    });
}

/// The channel closes when the terminal does.
#[cfg(unix)]
fn read_in_the_background() -> std::sync::mpsc::Receiver<Vec<u8>> {
    use std::io::Read;

    let (sender, chunks) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut chunk = [0; 1 << 14];
        let waiter = tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .build();
        loop {
            // A terminal that cannot be waited for in this way can still be read.
            if let Ok(waiter) = &waiter {
                let _ = waiter.block_on(input_is_ready());
            }
            match io::stdin().read(&mut chunk) {
                Ok(length @ 1..) if sender.send(chunk[..length].to_vec()).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    });
    chunks
}

/// Waits without reading. The system keeps a job that is being suspended from starting a read, but
/// one that it had already started would take the first line meant for the shell.
#[cfg(unix)]
async fn input_is_ready() -> io::Result<()> {
    use std::os::fd::AsFd;

    use tokio::net::unix::pipe::Receiver;

    // It is never read through this, so it need be neither a pipe nor non-blocking.
    let input = Receiver::from_owned_fd_unchecked(io::stdin().as_fd().try_clone_to_owned()?)?;
    input.readable().await
}

/// A Windows console gives events and not bytes, so it is asked nothing.
#[cfg(not(unix))]
pub fn forward_events(sender: Sender<Input>, _: Arc<Enquiry>) {
    let keyboard = super::burst::Keyboard::of_session(|name| std::env::var(name).ok());
    std::thread::spawn(move || {
        while let Ok(first) = crossterm::event::read() {
            for event in keyboard.gather(first, next_within) {
                pass_on(&sender, event);
            }
        }
        let _ = sender.send(Input::Quit);
    });
}

/// A mouse that moves during a paste must not cut it in two.
#[cfg(not(unix))]
fn next_within(patience: std::time::Duration) -> Option<Event> {
    let began = std::time::Instant::now();
    while crossterm::event::poll(patience.saturating_sub(began.elapsed())).ok()? {
        let event = crossterm::event::read().ok()?;
        if !is_hover(&event) {
            return Some(event);
        }
    }
    None
}

#[cfg(unix)]
pub fn forward_signals(sender: Sender<Input>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

    let caught = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH];
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let input = match signal {
                SIGTSTP => Input::Suspend,
                SIGWINCH => {
                    let (columns, rows) = crossterm::terminal::size().unwrap_or_default();
                    Input::Event(Event::Resize(columns, rows))
                }
                _ => Input::Quit,
            };
            if sender.send(input).is_err() {
                return;
            }
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn forward_signals(_: Sender<Input>) -> io::Result<()> {
    Ok(())
}
