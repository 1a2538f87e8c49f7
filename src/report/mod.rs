//! Results put into words. The workbench, the command line and the briefs all use these sentences.

pub mod explain;
pub mod trail;
pub mod words;
