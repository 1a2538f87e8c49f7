//! A Windows console gives a paste as separate keys, which would run as commands. They are told from
//! typing by how closely they follow one another.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};

use crate::tui::keys::Key;

/// Nobody types at this pace. Every key waits this long, so it is as short as it can be.
const BETWEEN_KEYS: Duration = Duration::from_millis(3);
/// A long paste comes in pieces.
const BETWEEN_PIECES: Duration = Duration::from_millis(100);

/// Where the keyboard is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyboard {
    Local,
    /// Over SSH or Remote Desktop, where keys that were typed apart can arrive together.
    Remote,
}

impl Keyboard {
    /// `variable` reads the environment.
    pub fn of_session(variable: impl Fn(&str) -> Option<String>) -> Self {
        let is_desktop = variable("SESSIONNAME").is_some_and(|it| it.starts_with("RDP-"));
        if is_desktop || variable("SSH_CONNECTION").is_some() {
            Self::Remote
        } else {
            Self::Local
        }
    }

    /// Two fingers can land together, and a link that stalls can gather a second or two of typing.
    fn shortest_paste(self) -> usize {
        match self {
            Self::Local => 3,
            Self::Remote => 12,
        }
    }

    /// Gives `first` and the events that follow hard upon it, with a paste made into one event.
    /// `next_within` waits that long for another.
    pub fn gather(
        self,
        first: Event,
        mut next_within: impl FnMut(Duration) -> Option<Event>,
    ) -> Vec<Event> {
        let mut burst = Burst::default();
        let mut next = Some(first);
        while let Some(Event::Key(key)) = next
            && burst.takes(key)
        {
            next = next_within(if burst.changes >= self.shortest_paste() {
                BETWEEN_PIECES
            } else {
                BETWEEN_KEYS
            });
        }
        let mut events = if burst.changes >= self.shortest_paste() {
            vec![Event::Paste(burst.text)]
        } else {
            burst.keys.into_iter().map(Event::Key).collect()
        };
        events.extend(next);
        events
    }
}

/// Keys that came together, and could all be text.
#[derive(Debug, Default)]
struct Burst {
    keys: Vec<KeyEvent>,
    text: String,
    /// How many characters differ from the one before. A held key makes only one.
    changes: usize,
}

impl Burst {
    /// False for a key that no paste holds, such as an arrow.
    fn takes(&mut self, key: KeyEvent) -> bool {
        if key.kind == KeyEventKind::Release {
            // A pasted character that the keyboard lacks comes as a release with no press.
            let was_pressed = self
                .keys
                .last()
                .is_some_and(|last| last.kind != KeyEventKind::Release && last.code == key.code);
            if let KeyCode::Char(letter) = key.code
                && !letter.is_ascii()
                && !was_pressed
            {
                self.add(letter);
            }
        } else if let Some(letter) = character_of(Key::of(key)) {
            self.add(letter);
        } else {
            return false;
        }
        self.keys.push(key);
        true
    }

    fn add(&mut self, letter: char) {
        if !self.text.ends_with(letter) {
            self.changes += 1;
        }
        self.text.push(letter);
    }
}

fn character_of(key: Key) -> Option<char> {
    match key.code {
        _ if key.alt => None,
        // These are the two ways in which a console gives a line feed.
        KeyCode::Enter | KeyCode::Char('j') if key.ctrl => Some('\n'),
        _ if key.ctrl => None,
        KeyCode::Enter => Some('\r'),
        KeyCode::Tab => Some('\t'),
        KeyCode::Char(letter) => Some(letter),
        _ => None,
    }
}
