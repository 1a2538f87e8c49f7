//! A case goes in and posteriors come out. There is no I/O and no clock here; `docs/model.md` has the mathematics.

mod belief;
mod log;
mod model;
mod rows;
pub mod stages;
mod tally;
mod walk;

pub use belief::Belief;
pub use log::Log;
pub use model::{Model, Standing, Step, Voice};
pub use tally::Tally;
pub use walk::{Effect, Walk};
