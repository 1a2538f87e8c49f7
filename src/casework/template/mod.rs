//! Starting a case from another's hypotheses and indicators, without its evidence, its dates or the
//! names of its sources.
//!
//! [`Template::load`] takes what carries, [`Template::adapt`] fits it to the hypotheses that the
//! user wants, and [`Template::begin`] makes the case.

mod adapting;
mod dates;
mod scrubber;
mod shipped;
mod taking;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::adapting::Forebears;
pub use self::shipped::{SHIPPED, Shipped};
use crate::case::{Case, Change, Frame, Item};
use crate::exchange::{Incoming, Reading};
use crate::journal::{self, Journal, Stamp};
use crate::{Result, files};

/// Where a template is found. A draft keeps this, and so holds no copy of another case's items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Shipped(String),
    /// A case, a document or a sheet.
    File(PathBuf),
}

impl Origin {
    /// A shipped template's name, or else a path.
    pub fn named(typed: &Path) -> Result<Self> {
        match Shipped::find(&typed.to_string_lossy()) {
            Ok(shipped) => Ok(shipped.origin()),
            Err(_) if files::is_standard_input(typed) => Ok(Self::File(typed.to_owned())),
            Err(unknown) if !typed.exists() => Err(unknown),
            Err(_) => Ok(Self::File(
                std::path::absolute(typed).unwrap_or_else(|_| typed.to_owned()),
            )),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Template {
    pub origin: Origin,
    pub frame: Frame,
    /// All are pending and provisional. They are `given` one another, numbered in this order.
    pub indicators: Vec<Item>,
    /// What was changed on the way, or still needs a look.
    pub cautions: Vec<String>,
}

impl Template {
    /// Whether its numbers began as a shipped template's, however many cases ago.
    pub fn is_illustrative(&self) -> bool {
        self.frame.notes.contains(shipped::LABEL)
    }

    pub fn load(origin: &Origin, reading: &Reading) -> Result<Self> {
        match origin {
            Origin::Shipped(name) => Shipped::find(name)?.read(reading),
            Origin::File(path) if journal::is_case_file(path) => {
                let history = Journal::open(path)?.into_history();
                Ok(Self::of(origin.clone(), history.case(), Some(&history)))
            }
            Origin::File(path) => {
                let case = Incoming::read(path, reading)?.into_case()?;
                Ok(Self::of(origin.clone(), &case, None))
            }
        }
    }
}

/// Writes the file of a new case. Its items, if it has any, are its second record.
pub fn create(path: &Path, case: &Case, stamp: &Stamp) -> Result<Journal> {
    let mut journal = Journal::begin(path, case.frame().clone(), stamp)?;
    let items = case.items().filter_map(|(id, _)| case.shared(id));
    let additions: Vec<Change> = items.map(Change::Add).collect();
    if !additions.is_empty() {
        journal.stage(stamp, Change::all(additions))?;
    }
    journal.save()?;
    Ok(journal)
}
