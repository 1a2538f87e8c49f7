//! Feeds key strings to the real application, and reads its screen.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crossterm::event::Event;
use deciban::internals::exchange::Example;
use deciban::internals::settings::Settings;
use deciban::internals::tui::App;
use deciban::internals::tui::Key;
use jiff::ZonedDateTime;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

/// The default keys, by what they do.
pub mod keys {
    pub const CASE_VIEW: &str = "1";
    pub const MATRIX_VIEW: &str = "2";
    pub const WATCH_VIEW: &str = "4";
    pub const SOURCES_VIEW: &str = "5";
    pub const TRAIL_VIEW: &str = "8";
    pub const DESK: &str = "o";
    pub const UP: &str = "k";
    pub const DOWN: &str = "j";
    pub const RIGHT: &str = "l";
    pub const TOP: &str = "g";
    pub const ADD: &str = "a";
    pub const EDIT: &str = "e";
    pub const RETRACT: &str = "x";
    pub const UNDO: &str = "u";
    pub const REDO: &str = "U";
    pub const PRIORS: &str = "p";
    pub const READINGS: &str = "r";
    pub const CLUSTER: &str = "c";
    pub const BURN: &str = "x";
    pub const NEW_CASE: &str = "n";
    pub const ADD_HYPOTHESIS: &str = "H";
    pub const MARK_SEEN: &str = "s";
    pub const YES: &str = "y";
    pub const NO: &str = "n";
}

pub struct Driver {
    pub app: App,
    pub buffer: Buffer,
}

pub fn noon() -> ZonedDateTime {
    static NOON: LazyLock<ZonedDateTime> =
        LazyLock::new(|| "2026-04-01T12:00:00+00:00[UTC]".parse().unwrap());
    NOON.clone()
}

/// Each character is a key, and `<Name>` is a named one.
pub fn events(keys: &str) -> Vec<Event> {
    let parts = keys.split(['<', '>']).enumerate();
    let names = parts.flat_map(|(n, part)| {
        if n % 2 == 1 {
            vec![part.to_owned()]
        } else {
            part.chars().map(String::from).collect()
        }
    });
    names
        .map(|name| Event::Key(Key::parse(&name).unwrap().event()))
        .collect()
}

impl Driver {
    /// At the start screen, 80 by 24, with its settings and data in `home`.
    pub fn new(home: &Path) -> Self {
        let app = App::new(Settings::in_folders(home, home, "tester").unwrap(), noon).unwrap();
        Self {
            app,
            buffer: Buffer::empty(Rect::new(0, 0, 80, 24)),
        }
    }

    pub fn file(path: &Path) -> Self {
        let mut driver = Self::new(&path.with_file_name("home"));
        driver.app.open_file(path, &Default::default()).unwrap();
        driver
    }

    pub fn example(home: &Path, name: &str) -> Self {
        let mut driver = Self::new(home);
        driver
            .app
            .open_example(Example::find(name).unwrap())
            .unwrap();
        driver
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.buffer = Buffer::empty(Rect::new(0, 0, width, height));
        self
    }

    pub fn draw(&mut self) {
        self.buffer.reset();
        self.app.draw(&mut self.buffer);
    }

    /// Draws after every key, as the real loop does, and gives the last screen.
    pub fn press(&mut self, keys: &str) -> String {
        for event in events(keys) {
            self.app.handle(event);
            self.settle();
        }
        self.screen()
    }

    /// Presses keys without drawing, or waiting for what they start.
    pub fn press_at_once(&mut self, keys: &str) {
        for event in events(keys) {
            self.app.handle(event);
        }
    }

    /// Types each answer with Enter after it. A blank one takes what its field offers.
    pub fn fill_in(&mut self, answers: &[&str]) -> String {
        let keys = answers.iter().map(|answer| format!("{answer}<Enter>"));
        self.press(&keys.collect::<String>())
    }

    /// Opens a form by its key, and fills it in.
    pub fn use_form(&mut self, key: &str, answers: &[&str]) -> String {
        self.press(key);
        self.fill_in(answers)
    }

    pub fn add_item(&mut self, text: &str, likelihoods: &[&str]) -> String {
        self.use_form(keys::ADD, &[&[text], likelihoods].concat())
    }

    /// Waits for any work in the background that the screen has asked for.
    pub fn settle(&mut self) {
        self.draw();
        // Each tick costs time that the work could use, so they come ever more slowly.
        let mut pause = Duration::from_millis(1);
        while self.app.is_busy() {
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(32));
            if self.app.tick() {
                self.draw();
            }
        }
    }

    pub fn screen(&mut self) -> String {
        self.settle();
        self.last_drawn()
    }

    /// The screen as it stands, without waiting for work in the background.
    pub fn last_drawn(&self) -> String {
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            let mut width = 0;
            // The cell after a wide character is covered by it.
            for (column, cell) in cells.iter().enumerate() {
                if width <= column {
                    line.push_str(cell.symbol());
                    width += cell.symbol().width();
                }
            }
            line.trim_end().to_owned() + "\n"
        };
        self.buffer
            .content
            .chunks(usize::from(self.buffer.area.width).max(1))
            .map(line)
            .collect()
    }
}
