//! Drawing parts that know nothing about cases.

mod chart;
mod numerals;
mod painter;
mod table;

pub use chart::{DrawnPlot, room_for_names};
pub use numerals::{numerals_size, wrap_large};
pub use painter::{Hit, Hits, Painter, wrap};
pub use table::{Column, Row, window};

/// A bar `width` cells long at full size, to an eighth of a cell. Anything above zero shows.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = ((share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize)
        .max(usize::from(share > 0.0 && width > 0));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// How values from 0 to 1 fall across `width` cells, as bars up to one row high. Those beyond an
/// end count there.
pub fn histogram(values: impl Iterator<Item = f64>, width: usize) -> String {
    let mut counts = vec![0usize; width.max(1)];
    let last = (counts.len() - 1) as f64;
    for value in values {
        counts[(value.clamp(0.0, 1.0) * last).round() as usize] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    counts
        .iter()
        .map(|count| ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(count * 8).div_ceil(most)])
        .collect()
}

/// Values from 0 to 1 as a filled curve that is `rows` high, the top row first. Its floor always
/// shows. Without blocks, it is a line.
pub fn sparkline(values: &[f64], rows: usize, has_blocks: bool) -> Vec<String> {
    let cell = |value: f64, row: usize| {
        let level = ((value * (8 * rows) as f64).round() as usize).max(1);
        let eighths = level.saturating_sub(8 * row);
        if has_blocks {
            [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][eighths.min(8)]
        } else {
            [' ', '_', '_', '.', '-', '-', '~', '\'', '"', ' '][eighths.min(9)]
        }
    };
    let line = |row| values.iter().map(|&value| cell(value, row)).collect();
    (0..rows).rev().map(line).collect()
}
