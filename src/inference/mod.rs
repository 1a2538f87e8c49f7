//! The model: a case and a date go in, and posteriors come out. It has no I/O and no clock, and
//! `docs/model.md` has its mathematics.
//!
//! Callers get the estimate, the estimate under a [`Variation`], the steps from a [`Walk`], or one
//! item's [`Trace`]. The stages themselves are private, so that each is written once.
//!
//! ```
//! use deciban::internals::exchange::Example;
//! use deciban::internals::inference::{Model, Variation};
//!
//! let today = jiff::civil::date(2026, 4, 1);
//! let model = Model::new(Example::find("taiwan")?.read(today)?.case()?, today);
//! let attack = model.leaves()[0];
//! assert_eq!(model.posterior().chance(attack).to_string(), "18.2%");
//!
//! let without = model.posterior_if(Variation::Without(&[model.steps()[0].id]));
//! assert_eq!(without.map(|it| it.chance(attack).to_string()), Some("10.0%".into()));
//! # Ok::<(), deciban::Error>(())
//! ```

#![deny(missing_docs)]

mod band;
mod belief;
mod casting;
mod catalogue;
mod doubt;
mod filter;
mod ledger;
mod log;
#[allow(clippy::module_inception)]
mod model;
mod network;
mod observation;
mod retelling;
mod roster;
mod spells;
mod stress;
mod sums;
mod tally;
mod timeline;
mod trace;
mod variation;
mod voices;
mod walk;
mod weights;

pub use band::{Band, Sampling};
pub use belief::Belief;
pub use doubt::Trust;
pub use model::{Model, Standing, Step};
pub use network::{Chances, Frozen, Node, Variable};
pub use trace::{SpokenBy, Trace};
pub use variation::Variation;
pub use voices::{SourceStanding, Testimony};
pub use walk::{Effect, Walk};
pub use weights::{Contrast, Weights};
