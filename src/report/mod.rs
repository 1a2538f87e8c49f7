//! Results put into words. The workbench, the command line and the briefs all use these sentences.

pub mod challenge;
pub mod explain;
pub mod outcome;
mod table;
pub mod trail;
pub mod words;

pub use table::{Heading, Table};
