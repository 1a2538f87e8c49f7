//! Lessons in words. A [`Slide`] describes each picture of a step once, for the terminal and for
//! paper alike.

mod counting;
mod formula;
mod notes;
mod opening;
mod phrases;
mod pictures;
mod progress;
mod remarks;
mod slide;

pub use counting::{Limb, Node, Outline, TOO_RARE, sentence, tree};
pub use formula::{by_ratio, product, silver, zlotnick};
pub use notes::{notes_to_show, script};
pub use opening::{Opening, Start};
pub use phrases::Phrases;
pub use pictures::{Formula, KeyLine, Picture, Strip, Weighing};
pub use progress::{Guess, Progress};
pub use slide::{Branch, LIFTS_A_ZERO, Slide};
