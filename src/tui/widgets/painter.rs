//! Clipped drawing. All text passes through here, which is what keeps control characters off the
//! terminal.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::DrawnPlot;
use crate::case::{HypId, ItemId};
use crate::text::{clip, clip_between_numbers, inert};
use crate::tui::keys::Key;
use crate::tui::theme::Theme;

/// Something that can be clicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    /// A view, by its place in the list of views.
    Tab(usize),
    Key(Key),
    Start(usize),
    /// A row of the evidence, and perhaps one hypothesis's column of it.
    Item(Option<ItemId>, Option<usize>),
    Hypothesis(HypId),
    Source(usize),
    Record(usize),
    Field(usize),
    /// One of the pages of the Challenge or Panel view.
    Page(usize),
    /// A row of the list on such a page.
    Answer(usize),
}

#[derive(Debug, Default)]
pub struct Hits {
    areas: Vec<(Rect, Hit)>,
    /// How many rows the list with the selection showed.
    pub page: usize,
    /// The inside of the chart, unless something covers it.
    pub plot: Option<DrawnPlot>,
}

impl Hits {
    /// What was drawn last is on top.
    pub fn at(&self, position: Position) -> Option<Hit> {
        self.areas
            .iter()
            .rfind(|(area, _)| area.contains(position))
            .map(|&(_, hit)| hit)
    }

    pub fn area_of(&self, wanted: Hit) -> Option<Rect> {
        self.areas
            .iter()
            .find(|(_, hit)| *hit == wanted)
            .map(|&(area, _)| area)
    }
}

pub struct Painter<'a> {
    buffer: &'a mut Buffer,
    pub theme: Theme,
    pub hits: Hits,
    pub caret: Option<Position>,
}

/// The lines that a text takes at a width.
pub fn wrap(text: &str, width: u16) -> Vec<String> {
    textwrap::wrap(
        &inert(text),
        textwrap::Options::new(usize::from(width).max(1))
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit),
    )
    .into_iter()
    .map(String::from)
    .collect()
}

impl<'a> Painter<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: Theme) -> Self {
        Self {
            buffer,
            theme,
            hits: Hits::default(),
            caret: None,
        }
    }

    pub fn finish(mut self) -> (Hits, Option<Position>) {
        self.hits
            .plot
            .take_if(|plot| !plot.is_in_sight(self.buffer));
        self.theme.finish(self.buffer);
        (
            self.hits,
            self.caret.filter(|&caret| self.buffer.area.contains(caret)),
        )
    }

    pub(super) fn buffer(&self) -> &Buffer {
        self.buffer
    }

    pub fn area(&self) -> Rect {
        self.buffer.area
    }

    /// One row of an area, which is empty if the area has no such row.
    pub fn row(area: Rect, row: usize) -> Rect {
        let row = row.min(usize::from(area.height)) as u16;
        Rect {
            y: area.y + row,
            height: u16::from(row < area.height),
            ..area
        }
    }

    /// An area without its first rows.
    pub fn below(area: Rect, rows: usize) -> Rect {
        let rows = rows.min(usize::from(area.height)) as u16;
        Rect {
            y: area.y + rows,
            height: area.height - rows,
            ..area
        }
    }

    /// An area without its first columns.
    pub fn beyond(area: Rect, columns: usize) -> Rect {
        let columns = columns.min(usize::from(area.width)) as u16;
        Rect {
            x: area.x + columns,
            width: area.width - columns,
            ..area
        }
    }

    /// Writes on the area's first row, ending in an ellipsis if need be, and gives the space left
    /// over.
    pub fn spans<'s>(&mut self, area: Rect, spans: impl IntoIterator<Item = Span<'s>>) -> Rect {
        spans
            .into_iter()
            .fold(area.intersection(self.buffer.area), |left, span| {
                let text = if left.is_empty() {
                    String::new()
                } else {
                    clip_between_numbers(&span.content, left.width.into())
                };
                if !text.is_empty() {
                    self.buffer
                        .set_stringn(left.x, left.y, &text, left.width.into(), span.style);
                }
                // Nothing follows a text that was cut, even where the cut leaves a gap.
                let is_cut = text.ends_with('…') && span.width() > usize::from(left.width);
                Self::beyond(left, if is_cut { span.width() } else { text.width() })
            })
    }

    pub fn text(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        self.spans(area, [Span::styled(text, style)])
    }

    /// Writes against the right edge, and gives the space left over.
    pub fn right<'s>(&mut self, area: Rect, spans: impl IntoIterator<Item = Span<'s>>) -> Rect {
        let spans: Vec<Span> = spans.into_iter().collect();
        let start = usize::from(area.width).saturating_sub(
            spans
                .iter()
                .map(|span| crate::text::one_line(&span.content).width())
                .sum(),
        );
        self.spans(Self::beyond(area, start), spans);
        Rect {
            width: start as u16,
            ..area
        }
    }

    pub fn centred(&mut self, area: Rect, text: &str, style: Style) {
        self.text(
            Self::beyond(
                area,
                usize::from(area.width).saturating_sub(text.width()) / 2,
            ),
            text,
            style,
        );
    }

    /// Writes wrapped text, and gives the rows left over.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        if area.is_empty() {
            return area;
        }
        let lines = wrap(text, area.width);
        for (row, line) in lines.iter().enumerate().take(area.height.into()) {
            let is_cut = row + 1 == usize::from(area.height) && row + 1 < lines.len();
            self.text(
                Self::row(area, row),
                &if is_cut {
                    format!("{line} {}", lines[row + 1])
                } else {
                    line.clone()
                },
                style,
            );
        }
        Self::below(area, lines.len())
    }

    /// What an empty view says.
    pub fn placeholder(&mut self, area: Rect, text: &str) {
        let lines = wrap(text, area.width.min(72));
        let area = Self::below(
            area,
            usize::from(area.height).saturating_sub(lines.len()) / 2,
        );
        for (row, line) in lines.iter().enumerate() {
            self.centred(Self::row(area, row), line, self.theme.muted());
        }
    }

    pub fn glyph(&mut self, x: u16, y: u16, glyph: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.modifier = Modifier::empty();
            cell.set_char(glyph).set_style(style);
        }
    }

    pub fn tint(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    pub fn clear(&mut self, area: Rect) {
        let area = area.intersection(self.buffer.area);
        Clear.render(area, self.buffer);
        // A wide character that straddles the left edge would cover the first column.
        for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
            if let Some(cell) = self
                .buffer
                .cell_mut((area.x - 1, y))
                .filter(|cell| cell.symbol().width() > 1)
            {
                cell.set_char(' ');
            }
        }
    }

    /// Draws a titled box on top of what is there, and gives the space inside its padding.
    pub fn popup(&mut self, area: Rect, title: &str) -> Rect {
        self.clear(area);
        self.hits.areas.retain(|(under, _)| !under.intersects(area));
        let area = area.intersection(self.buffer.area);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.accent().not_bold())
            .render(area, self.buffer);
        let edge = Self::row(area.inner(Margin::new(1, 0)), 0);
        if !title.is_empty() {
            let title = format!(
                " {} ",
                clip(title, usize::from(edge.width).saturating_sub(2))
            );
            self.text(edge, &title, Style::reset().bold());
        }
        area.inner(Margin::new(2, 1))
    }

    /// A remark on the right of a panel's top edge, if the title leaves room for it.
    pub fn aside(&mut self, panel: Rect, title: &str, text: &str) {
        let edge = Self::beyond(
            Self::row(panel.inner(Margin::new(1, 0)), 0),
            title.width() + 3,
        );
        if !text.is_empty() && text.width() + 2 <= usize::from(edge.width) {
            self.right(
                edge,
                [Span::styled(format!(" {text} "), self.theme.muted())],
            );
        }
    }

    pub fn clickable(&mut self, area: Rect, hit: Hit) {
        self.hits.areas.push((area, hit));
    }

    /// A hypothesis's marker and name, in its colour.
    pub fn badge(&self, id: HypId, name: &str) -> Span<'static> {
        Span::styled(
            format!("{} {name}", self.theme.marker(id)),
            self.theme.hypothesis(id),
        )
    }
}
