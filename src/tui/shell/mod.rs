//! The shell. It alone knows the views and changes the workbench: it turns an event into a command,
//! carries out the effect that the command returns, and draws what surrounds the open view.

mod app;
mod bindings;
mod chrome;
mod committing;
mod conflict;
mod drafting;
mod effects;
mod events;
mod help;
mod hosting;
mod keymap;
mod moving;
mod nudge;
mod opening;
mod overlays;
mod palette;
mod rescuing;
mod screen;
mod stack;
mod task;
mod typing;
mod what_if;

pub use app::{App, Exit};
#[cfg(feature = "internals")]
pub use keymap::command_reference;
