//! The integration tests, built as one program so that they link once.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod challenge;
mod commands;
mod common;
mod documents;
mod journal;
mod properties;
mod reference;
#[cfg(unix)]
mod terminal;
mod workbench;
