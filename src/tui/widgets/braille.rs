//! Lines at two by four dots a cell.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::Painter;

pub struct Canvas {
    area: Rect,
    /// Each cell's dots, and the style of the last line through it.
    cells: Vec<(u8, Style)>,
}

impl Canvas {
    pub fn new(area: Rect) -> Self {
        Self { area, cells: vec![(0, Style::new()); area.area() as usize] }
    }

    /// The dot for a point whose coordinates run from 0 to 1, with `y` rising.
    fn dot(&self, (x, y): (f64, f64)) -> (i32, i32) {
        let scale = |share: f64, dots: u16| (share.clamp(0.0, 1.0) * f64::from(dots.saturating_sub(1))).round() as i32;
        (scale(x, self.area.width.saturating_mul(2)), scale(1.0 - y, self.area.height.saturating_mul(4)))
    }

    /// The cell of the screen that holds a point.
    pub fn cell(&self, point: (f64, f64)) -> (u16, u16) {
        let (x, y) = self.dot(point);
        (self.area.x + (x / 2) as u16, self.area.y + (y / 4) as u16)
    }

    /// Draws every `gap`th dot of the line through the points.
    pub fn path(&mut self, points: &[(f64, f64)], gap: usize, style: Style) {
        const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let mut drawn = 0;
        for pair in points.windows(2) {
            let (from, to) = (self.dot(pair[0]), self.dot(pair[1]));
            let length = (to.0 - from.0).abs().max((to.1 - from.1).abs());
            for step in i32::from(drawn > 0)..=length {
                let along = |from: i32, to: i32| {
                    (f64::from(from) + f64::from((to - from) * step) / f64::from(length.max(1))).round() as usize
                };
                let (x, y) = (along(from.0, to.0), along(from.1, to.1));
                if let Some(cell) =
                    self.cells.get_mut(y / 4 * usize::from(self.area.width) + x / 2).filter(|_| drawn % gap == 0)
                {
                    *cell = (cell.0 | BITS[y % 4][x % 2], style);
                }
                drawn += 1;
            }
        }
    }

    pub fn paint(&self, painter: &mut Painter) {
        for (position, &(dots, style)) in self.area.positions().zip(&self.cells).filter(|(_, (dots, _))| *dots != 0) {
            painter.glyph(position.x, position.y, char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' '), style);
        }
    }
}
