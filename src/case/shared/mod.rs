//! Collections whose copies share all that they have in common.
//!
//! The history keeps a frame for every change made to one. So a copy costs nothing, a change costs
//! the logarithm of the size, and two copies are compared without looking at what they share.

mod list;
mod map;
mod tree;

pub use self::list::SharedList;
pub use self::map::SharedMap;
