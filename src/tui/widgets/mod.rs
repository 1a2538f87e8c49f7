//! Drawing parts that know nothing about cases.

mod braille;
mod chart;
mod painter;
mod table;

pub use chart::{Chart, Level, Series};
pub use painter::{Hit, Hits, Painter, wrap};
pub use table::{Column, Row, window};

/// A bar `width` cells long at full size, to an eighth of a cell. Anything above zero shows.
pub fn bar(share: f64, width: usize) -> String {
    let eighths =
        ((share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize).max(usize::from(share > 0.0 && width > 0));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
