//! Questions asked of an evaluated case. Past states are handed in; nothing here reads a journal.

pub mod band;
pub mod calibration;
pub mod challenge;
mod contrast;
pub mod curve;
pub mod diff;
pub mod drill;
pub mod echo;
pub mod flip;
pub mod indicators;
pub mod panel;
pub mod score;
pub mod sources;
pub mod teach;
pub mod tipping;
pub mod watch;

pub use contrast::Contrast;

use crate::inference::Belief;

/// The hypothesis that one-line summaries follow: of two, the first, which is the one asked about; of more, the leader.
pub fn subject(belief: &Belief) -> usize {
    if belief.logs().len() == 2 { 0 } else { belief.leader() }
}
