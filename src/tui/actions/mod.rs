//! The commands that several views share, and every form that a draft can reopen. Each takes the
//! context, and returns an effect.
//!
//! A form is a list of fields and a function that reads them, which runs at every key to give the
//! live preview.

pub mod assumption;
mod attaching;
pub mod baserate;
pub mod briefing;
pub mod case;
pub mod cluster;
mod column_roles;
pub mod comparing;
pub mod concluding;
pub mod copying;
mod counts_fields;
mod details;
mod diagnostic;
pub mod draft;
pub mod explaining;
pub mod files;
mod framing;
pub mod grading;
pub mod hosting;
pub mod hypotheses;
pub mod import;
pub mod item;
pub mod kind;
mod known_source;
mod label;
pub mod merging;
pub mod milestones;
mod naming;
pub mod observing;
pub mod panel;
pub mod pasting;
pub mod provenance;
pub mod readings;
pub mod remarks;
pub mod resuming;
pub mod reviewing;
pub mod row;
pub mod saving;
pub mod sending;
pub mod source;
pub mod split;
mod spreading;
pub mod start;
pub mod templates;
pub mod undoing;
pub mod warnings;
pub mod what_if;
mod zero;
