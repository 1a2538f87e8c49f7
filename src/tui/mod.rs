//! The workbench. An event becomes a command, a command returns an effect, the shell carries that
//! out, and the open view draws the result. `docs/architecture.md` puts these modules in order.

mod actions;
mod commands;
mod context;
mod dialogs;
mod keys;
mod open_case;
mod panes;
mod shell;
mod terminal;
mod theme;
mod view;
mod views;
mod widgets;

pub use shell::App;
pub use terminal::run;
#[cfg(feature = "internals")]
pub use {
    commands::{Command, Job},
    dialogs::FORM_KEYS,
    keys::Key,
    shell::command_reference,
    terminal::{CellSize, ChartDisplay, Keyboard, Pixels, Protocol, modes},
};
