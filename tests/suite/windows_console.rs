//! What a Windows console gives and refuses, acted out on any system.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use deciban::internals::journal::Journal;
use deciban::internals::tui::{Keyboard, modes};

use crate::common::driver::events;
use crate::common::*;
use crate::workbench::open;

/// Events that are still to be read, each with the time since the one before.
#[derive(Default)]
struct Console(VecDeque<(Duration, Event)>);

fn release(code: KeyCode) -> Event {
    let kind = KeyEventKind::Release;
    Event::Key(KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind))
}

impl Console {
    /// Each key is pressed after a pause, and released at once.
    fn typed(mut self, keys: &str, milliseconds: u64) -> Self {
        for press in events(keys) {
            let release = release(press.as_key_event().unwrap().code);
            self.0
                .push_back((Duration::from_millis(milliseconds), press));
            self.0.push_back((Duration::ZERO, release));
        }
        self
    }

    fn all_at_once(self, keys: &str, after_milliseconds: u64) -> Self {
        let first = self.0.len();
        let mut console = self.typed(keys, 0);
        console.0[first].0 = Duration::from_millis(after_milliseconds);
        console
    }

    fn read(mut self, keyboard: Keyboard) -> Vec<Event> {
        let mut read = Vec::new();
        while let Some((_, first)) = self.0.pop_front() {
            read.extend(keyboard.gather(first, |patience| {
                let next = self.0.pop_front_if(|(pause, _)| *pause <= patience);
                next.map(|(_, event)| event)
            }));
        }
        read
    }

    fn play(self, driver: &mut Driver) -> String {
        for event in self.read(Keyboard::Local) {
            driver.app.handle(event);
            driver.settle();
        }
        driver.screen()
    }
}

fn paste(text: &str) -> Event {
    Event::Paste(text.to_owned())
}

#[test]
fn a_paste_runs_no_command_and_starts_an_item() {
    let folder = Folder::with_items();
    let before = folder.read("n.case");
    let console = Console::default().all_at_once("unusual quiet<Enter>at the port<Enter>", 0);
    assert_says(
        &console.play(&mut open(&folder)),
        &["New evidence", "> unusual quiet", "at the port"],
    );
    assert_eq!(folder.read("n.case"), before);
}

#[test]
fn fast_typing_is_typing_and_no_release_doubles_a_key() {
    let folder = Folder::with_case();
    let console = Console::default()
        .typed("aAir activit", 15)
        .all_at_once("y<Enter>", 15)
        .typed("80<Enter>40<Enter>", 15);
    console.play(&mut open(&folder));

    let journal = Journal::open(&folder.path("n.case")).unwrap();
    assert_eq!(
        journal.case().items().next().unwrap().1.text,
        "Air activity"
    );
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}

#[test]
fn a_paste_in_pieces_is_one_paste_and_the_next_key_is_a_key() {
    let console = Console::default()
        .all_at_once("Item<Tab>A<Enter>", 0)
        .all_at_once("Air<Tab>80<Ctrl-Enter>", 60)
        .all_at_once("q", 60)
        .typed("<Enter>", 300);
    let read = console.read(Keyboard::Local);
    assert_eq!(read[0], paste("Item\tA\rAir\t80\nq"));
    assert_eq!(read[1..2], events("<Enter>"));
}

#[test]
fn pasted_characters_that_need_altgr_or_have_no_key_are_kept() {
    let mut console = Console::default().all_at_once("é<Ctrl-Alt-@>x", 0);
    console
        .0
        .push_back((Duration::ZERO, release(KeyCode::Char('”'))));
    assert_eq!(console.read(Keyboard::Local), [paste("é@x”")]);
}

#[test]
fn held_keys_and_typing_over_a_slow_link_stay_keys() {
    for (keyboard, keys) in [
        (Keyboard::Local, "++++++++++++++++++++<Enter>"),
        (Keyboard::Local, "<Down><Down><Down>e<Esc>"),
        (Keyboard::Remote, "80<Enter>40<Enter>aAir"),
    ] {
        let mut read = Console::default().all_at_once(keys, 0).read(keyboard);
        read.retain(|event| !event.is_key_release());
        assert_eq!(read, events(keys));
    }
    let console = Console::default().all_at_once("unusual quiet at sea", 0);
    assert_eq!(
        console.read(Keyboard::Remote),
        [paste("unusual quiet at sea")]
    );
}

#[test]
fn ssh_and_remote_desktop_are_slow_links() {
    for (name, value, keyboard) in [
        ("SESSIONNAME", "Console", Keyboard::Local),
        ("SESSIONNAME", "RDP-Tcp#3", Keyboard::Remote),
        (
            "SSH_CONNECTION",
            "192.0.2.1 50000 192.0.2.2 22",
            Keyboard::Remote,
        ),
    ] {
        let variable = |asked: &str| (asked == name).then(|| value.to_owned());
        assert_eq!(Keyboard::of_session(variable), keyboard);
    }
}

/// Refuses bracketed paste, the mouse and the clipboard.
struct OldConsole {
    refusal: io::ErrorKind,
    written: String,
}

impl Write for OldConsole {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        if ["?2004", "?1000", "52;"].iter().any(|it| text.contains(it)) {
            return Err(self.refusal.into());
        }
        self.written += &text;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
#[cfg_attr(windows, ignore = "it would change the modes of the real console")]
fn an_old_console_is_taken_and_given_back_whatever_it_refuses() {
    let mut console = OldConsole {
        refusal: io::ErrorKind::Unsupported,
        written: String::new(),
    };
    modes::enter(&mut console, true).unwrap();
    modes::copy(&mut console, "text").unwrap();
    modes::leave(&mut console);
    assert_says(&console.written, &["\x1b[?1049h", "\x1b[?1049l\x1b[?25h"]);

    console.refusal = io::ErrorKind::BrokenPipe;
    assert!(modes::enter(&mut console, true).is_err());
}
