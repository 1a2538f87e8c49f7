//! Bayesian evidence analysis, with an audit trail.
//!
//! A [`CaseFile`] is the same file that the `deciban` program opens. Each change is checked as if it
//! had been typed there, and is on the disk before the call returns.
//!
//! ```
//! use deciban::{CaseFile, Evidence, Question};
//!
//! # fn main() -> deciban::Result<()> {
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("northland.case");
//! // An invented case. "No attack" takes the 90% that is left.
//! let question = Question::new("Will Northland attack?")
//!     .hypothesis_with_prior("Attack", "10%")
//!     .hypothesis("No attack");
//! let mut case = CaseFile::create(&path, &question, "analyst")?;
//!
//! let evidence = Evidence::new("Air activity is up")
//!     .likelihood("Attack", "80%")
//!     .otherwise("40%");
//! case.add(&evidence)?;
//!
//! let attack = case.estimate().probability("Attack")?;
//! assert!((attack - 2.0 / 11.0).abs() < 1e-12);
//! # Ok(())
//! # }
//! ```
//!
//! For all else that the program does, run it with `--json`.

#![cfg_attr(not(feature = "internals"), deny(missing_docs))]
#![cfg_attr(
    feature = "internals",
    allow(
        clippy::len_without_is_empty,
        clippy::should_implement_trait,
        reason = "these advise on an interface, which the layers are not"
    )
)]

// The layers, from the top down. `docs/architecture.md` maps them.
mod library;

mod cli;

mod tui;

mod room;

mod settings;

mod report;

mod casework;

mod exchange;

mod journal;

mod analysis;

mod inference;

mod case;

mod error;
mod files;
mod limits;
mod progress;
mod text;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

pub use cli::run_program;
use error::refuse;
pub use error::{Error, ErrorKind, Result, SheetChoice};
pub use library::{CaseFile, Estimate, Evidence, Question};
