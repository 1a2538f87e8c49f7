//! The area diagram, and the zoom that takes its place where cells are too coarse for it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::{at, captioned, marker, middle};
use crate::analysis::teach::Square;
use crate::report::teach::{Slide, Strip};
use crate::text::pad;
use crate::tui::panes::layout::{split_left, split_off, split_top};
use crate::tui::widgets::Painter;

const SCALE: u16 = 5;

/// What is drawn above the strip of those with the evidence.
enum Upper {
    Square(Square),
    Everyone(Strip),
}

struct AreaLayout {
    slide: Slide,
    upper: Upper,
    /// For the upper picture, the lower strip and the key.
    places: [Rect; 3],
}

pub fn draw(painter: &mut Painter, area: Rect, slide: &Slide) {
    let levels = levels_in_a_row(painter);
    let Some(plan) = captioned(painter, area, |room| Some(plan(slide, room, levels))) else {
        return;
    };
    let slide = &plan.slide;
    let [above, below, key] = plan.places;
    match &plan.upper {
        Upper::Square(square) => columns(painter, above, slide, square),
        Upper::Everyone(everyone) => strip(painter, above, slide, everyone),
    }
    strip(
        painter,
        below,
        slide,
        &slide.strip_after(cells_of_strip(below)),
    );
    draw_key(painter, Painter::beyond(key, 2), slide);
}

/// With its caption.
fn plan(slide: &Slide, room: Rect, levels: u64) -> (AreaLayout, String) {
    let slide = slide.narrowed(room.height.into());
    let [plot, key] = split_left(room, room.width.saturating_sub(key_width(&slide, room)));
    let [above, below] = split_off(plot, 2 + plot.height / 12);
    let gaps = slide.branches.len() as u16 - 1;
    let across = above.width.saturating_sub(SCALE + gaps);
    let up = levels * u64::from(above.height.saturating_sub(1));
    let (upper, caption, places) = match Square::on_grid(&slide.update, across.into(), up) {
        Some(square) => {
            let places = [above, Painter::beyond(below, SCALE.into()), key];
            (Upper::Square(square), slide.square_caption(), places)
        }
        None => {
            let spaced = |half: Rect| split_off(half, u16::from(half.height > 4))[0];
            let [above, below] = split_top(plot, plot.height / 2).map(spaced);
            let everyone = slide.strip_before(cells_of_strip(above));
            let caption = slide.zoom_caption(&everyone);
            (Upper::Everyone(everyone), caption, [above, below, key])
        }
    };
    (
        AreaLayout {
            slide,
            upper,
            places,
        },
        caption,
    )
}

fn cells_of_strip(area: Rect) -> u64 {
    Painter::below(area, 1).area().into()
}

/// ASCII has no eighths of a cell.
fn levels_in_a_row(painter: &Painter) -> u64 {
    if painter.theme.ascii { 1 } else { 8 }
}

/// Whether each name has a row of its own, above its numbers.
fn is_key_tall(slide: &Slide, area: Rect) -> bool {
    2 * slide.branches.len() <= area.height.into()
}

/// The widest name, and the widest sum.
fn key_columns(slide: &Slide) -> (usize, usize) {
    let names = slide.branches.iter().map(|it| it.name.width());
    let sums = (0..slide.branches.len()).map(|k| slide.area(k).width());
    (names.max().unwrap_or(0), sums.max().unwrap_or(0))
}

fn key_width(slide: &Slide, area: Rect) -> u16 {
    let (names, sums) = key_columns(slide);
    let width = if is_key_tall(slide, area) {
        sums.max(names.min(usize::from(area.width) / 4))
    } else {
        names.min(usize::from(area.width) / 7) + 1 + sums
    };
    width as u16 + 4
}

fn draw_key(painter: &mut Painter, area: Rect, slide: &Slide) {
    let is_tall = is_key_tall(slide, area);
    let rows = 1 + usize::from(is_tall);
    let mut names = usize::from(area.width).saturating_sub(2);
    if !is_tall {
        names = names.saturating_sub(key_columns(slide).1 + 1);
    }
    let area = middle(area, area.width.into(), rows * slide.branches.len());
    for (k, branch) in slide.branches.iter().enumerate() {
        let name = format!("{} {}", marker(branch.ink), pad(&branch.name, names));
        painter.text(
            at(area, 0, rows * k),
            &name,
            painter.theme.ink(branch.ink).bold(),
        );
        let place = if is_tall {
            at(area, 2, rows * k + 1)
        } else {
            at(area, names + 3, k)
        };
        painter.text(place, &slide.area(k), Style::new());
    }
}

/// The square, with each column's marker in the row below it.
fn columns(painter: &mut Painter, area: Rect, slide: &Slide, square: &Square) {
    let rows = usize::from(area.height).saturating_sub(1);
    painter.text(at(area, 0, 0), "100%", painter.theme.muted());
    painter.text(
        at(area, 0, rows.saturating_sub(1)),
        "  0%",
        painter.theme.muted(),
    );
    let mut left = usize::from(SCALE);
    for (k, branch) in slide.branches.iter().enumerate() {
        let width = square.widths[k] as usize;
        if width == 0 {
            continue;
        }
        let style = painter.theme.ink(branch.ink);
        let shaded = (square.heights[k] * 8 / levels_in_a_row(painter)) as usize;
        for row in 0..rows {
            let eighths = shaded.saturating_sub(8 * (rows - 1 - row)).min(8);
            let glyph = ["·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][eighths];
            painter.text(at(area, left, row), &glyph.repeat(width), style);
        }
        painter.text(
            at(area, left + width / 2, rows),
            &marker(branch.ink).to_string(),
            style,
        );
        left += width + 1;
    }
}

/// A title, and under it a block whose cells are filled a column at a time.
fn strip(painter: &mut Painter, area: Rect, slide: &Slide, strip: &Strip) {
    let theme = painter.theme;
    let block = Painter::below(area, 1);
    let rows = usize::from(block.height).max(1);
    painter.text(area, &strip.title, Style::new());
    let runs = std::iter::zip(&slide.branches, &strip.cells);
    let cells = runs.flat_map(|(branch, &cells)| std::iter::repeat_n(branch.ink, cells as usize));
    for (n, ink) in cells.enumerate() {
        let glyph = if theme.is_plain() { marker(ink) } else { '█' };
        painter.text(
            at(block, n / rows, n % rows),
            glyph.encode_utf8(&mut [0; 4]),
            theme.ink(ink),
        );
    }
}
