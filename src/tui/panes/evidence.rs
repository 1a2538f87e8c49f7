//! The evidence log.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::cells::{date_format, empty_advice, id_width, standing, tally, text, value};
use super::layout::split_off;
use super::section;
use crate::analysis::rivals::{NEGLIGIBLE, Rivals};
use crate::case::{Chance, Item, ItemId, Place, When, points};
use crate::inference::{Contrast, Model, Walk};
use crate::text::{clip, pad};
use crate::tui::context::Context;
use crate::tui::open_case::{OpenCase, Scene};
use crate::tui::theme::Theme;
use crate::tui::widgets::{Column, Hit, Painter, Row, window};

/// The text keeps this many columns before any column that can be done without is added.
const READABLE: usize = 60;
const CHANGE_WIDTH: usize = 6;
const SOURCE_WIDTH: usize = 14;
/// A ratio earns a bar for each of these that it reaches, beyond the one that any ratio has.
const BARS_AT: [f64; 2] = [2.0, 4.0];

/// Which columns a width has room for, and how wide they are.
struct ColumnPlan {
    date_format: &'static str,
    date_width: usize,
    has_source: bool,
    /// Of each hypothesis's column, if they have columns.
    value_width: Option<usize>,
    /// Of the name under "Points to".
    name_width: usize,
    running_width: usize,
    has_change: bool,
}

impl ColumnPlan {
    fn new(model: &Scene, area: Rect) -> Self {
        let (date_format, date_width) = date_format(model);
        let width = usize::from(section::inside(area).width);
        let names = model.places().iter().map(|&k| model.short_name(k).width());
        let widest_name = names.max().unwrap_or(0);
        let leaves = model.leaves().len();
        let is_narrow = width < 100;
        let longest = match (is_narrow, leaves) {
            (true, 2) => 9,
            (true, _) => 12,
            (false, _) => 14,
        };
        let name_width = widest_name.clamp(8, longest);
        let running_width = if is_narrow {
            name_width.min(11)
        } else {
            name_width
        };

        let fixed = id_width(model) + date_width + name_width + running_width + 9;
        let mut spare = width.saturating_sub(fixed + READABLE);
        let mut take = |columns: usize| {
            let fits = columns <= spare;
            if fits {
                spare -= columns;
            }
            fits
        };
        let value_width = if leaves == 2 { 7 } else { name_width.min(11) };
        let has_values = take(leaves * (value_width + 1));
        let is_short_of_room = leaves == 2 && !has_values;
        Self {
            date_format,
            date_width,
            value_width: (has_values || leaves == 2).then_some(value_width),
            has_change: !is_short_of_room && take(CHANGE_WIDTH + 1),
            has_source: !is_short_of_room && take(SOURCE_WIDTH + 1),
            name_width,
            running_width,
        }
    }

    fn columns(&self, model: &Model, followed: Place, theme: Theme) -> Vec<Column<'static>> {
        let named =
            |place: Place| Span::styled(model.short_name(place), theme.hypothesis(place.id));
        let mut columns = vec![
            Column::left("", id_width(model)),
            Column::left("", self.date_width + 1),
            Column::rest(""),
        ];
        if self.has_source {
            columns.push(Column::left("Source", SOURCE_WIDTH));
        }
        if let Some(width) = self.value_width {
            for (index, &leaf) in model.leaves().iter().enumerate() {
                let mut title = named(leaf);
                if model.leaves().len() == 2 {
                    title = title.content(["P(E|H)", "P(E|¬H)"][index]);
                }
                columns.push(Column::right(title, width));
            }
        }
        // Among several, an item may fit some other hypothesis better than the one that is named.
        let is_a_pair = model.tops().len() == 2;
        let heading = if is_a_pair {
            "Points to"
        } else {
            "Of the top 2"
        };
        columns.push(Column::left(heading, self.name_width + 4));
        columns.push(Column::right(named(followed), self.running_width));
        if self.has_change {
            columns.push(Column::right("Change", CHANGE_WIDTH));
        }
        columns
    }

    fn first_value_column(&self) -> usize {
        3 + usize::from(self.has_source)
    }
}

/// Whether the table shows each item's numbers in a window this wide.
pub fn has_value_columns(model: &Scene, area: Rect) -> bool {
    ColumnPlan::new(model, area).value_width.is_some()
}

/// Puts the rows of one frame into words.
struct Rows<'a> {
    open_case: &'a OpenCase,
    plan: &'a ColumnPlan,
    theme: Theme,
    rivals: Rivals,
    followed: Place,
    walk: Walk<'a>,
}

impl<'a> Rows<'a> {
    /// `None` is the row of priors.
    fn row(&mut self, id: Option<ItemId>, selected: bool) -> Row<'a> {
        let scene = self.open_case.scene();
        let item = id.and_then(|id| scene.case().get(id));
        let muted = self.theme.muted();
        let mut cells = match id.zip(item) {
            Some((id, item)) => vec![
                Span::styled(id.to_string(), muted),
                self.date(&item.date),
                text(scene, id, item, self.theme),
            ],
            None => vec![
                Span::raw(""),
                Span::raw(""),
                Span::styled("Prior", Style::new().italic()),
            ],
        };
        if self.plan.has_source {
            let source = item.and_then(|item| item.source.as_deref());
            cells.push(Span::styled(source.unwrap_or(""), muted));
        }
        cells.extend(self.values(item, selected));
        match id.zip(item) {
            Some((id, item)) => {
                cells.push(self.points_to(id, item));
                if let Some(step) = scene.step_of(id) {
                    let before = self.walk.before(step).chance(self.followed);
                    let after = self.walk.after(step).chance(self.followed);
                    cells.extend(self.running(before, after));
                }
            }
            None => {
                let prior = scene.prior().chance(self.followed).narrow();
                cells.extend([Span::raw(""), Span::styled(prior, Style::new().bold())]);
            }
        }
        Row {
            cells,
            selected,
            hit: Some(Hit::Item(id, None)),
        }
    }

    fn date(&self, date: &When) -> Span<'a> {
        let date = clip(&date.formatted(self.plan.date_format), self.plan.date_width);
        Span::styled(date, self.theme.muted())
    }

    fn values(&self, item: Option<&Item>, selected: bool) -> Vec<Span<'a>> {
        let scene = self.open_case.scene();
        let Some(width) = self.plan.value_width else {
            return Vec::new();
        };
        let cell = |&leaf: &Place| {
            let text = match item {
                Some(item) => value(scene, item, leaf.id, width),
                None => Chance::of(scene.prior().p(leaf)).short(),
            };
            if selected && leaf == self.open_case.column() {
                Span::styled(text, Style::new().bold().underlined())
            } else {
                Span::raw(text)
            }
        };
        scene.leaves().iter().map(cell).collect()
    }

    /// Which of the two rivals the item favours and how strongly, or why it does not count.
    fn points_to(&self, id: ItemId, item: &Item) -> Span<'a> {
        let scene = self.open_case.scene();
        let muted = self.theme.muted();
        let Some(step) = scene.step_of(id) else {
            return standing(self.open_case, id, self.theme);
        };
        if scene.is_retelling(step) {
            return Span::styled("(retold)", muted);
        }
        let tells = |contrast: &Contrast| contrast.log_ratio >= NEGLIGIBLE;
        let Some(contrast) = self.rivals.contrast(scene, id).filter(tells) else {
            let tells_others = scene.contrast(item).as_ref().is_some_and(tells);
            return Span::styled(if tells_others { "neither" } else { "nothing" }, muted);
        };
        let ratio = contrast.log_ratio.exp() * (1.0 + 1e-9);
        let bars = 1 + BARS_AT.iter().filter(|&&edge| ratio >= edge).count();
        let name = pad(&scene.short_name(contrast.favoured), self.plan.name_width);
        Span::styled(
            format!("{name} {}", "▮".repeat(bars)),
            self.theme.hypothesis(contrast.favoured.id),
        )
    }

    fn running(&self, before: Chance, after: Chance) -> [Span<'a>; 2] {
        [
            Span::styled(after.narrow(), Style::new().bold()),
            Span::styled(points(after.p() - before.p()), self.theme.muted()),
        ]
    }

    /// Without this row, the last item's value would seem to contradict the judgment.
    fn time_since(&self) -> Option<Row<'a>> {
        let scene = self.open_case.scene();
        if !scene.moves_with_time() {
            return None;
        }
        let then = scene.after_last_item().chance(self.followed);
        let now = scene.posterior().chance(self.followed);
        if then.narrow() == now.narrow() {
            return None;
        }
        let words = match scene.steps().last() {
            Some(last) => format!("Time passing since {}", last.id),
            None => "Time passing".to_owned(),
        };
        let mut cells = vec![
            Span::raw(""),
            self.date(&scene.as_of().into()),
            Span::styled(words, Style::new().italic()),
        ];
        let values = self.plan.value_width.map_or(0, |_| scene.leaves().len());
        cells.resize(self.plan.first_value_column() + values + 1, Span::raw(""));
        cells.extend(self.running(then, now));
        Some(Row {
            cells,
            selected: false,
            hit: None,
        })
    }
}

pub fn draw(painter: &mut Painter, area: Rect, context: &Context, open_case: &OpenCase) {
    let scene = open_case.scene();
    let ids = open_case.item_rows();
    let coming = Some(open_case.present().case().next_id())
        .filter(|&id| open_case.preview.is_some() && scene.case().get(id).is_some());
    let selected = coming
        .and_then(|id| ids.iter().position(|row| *row == Some(id)))
        .unwrap_or_else(|| open_case.selection.row_index(&ids));
    let plan = ColumnPlan::new(scene, area);
    let mut rows = Rows {
        open_case,
        plan: &plan,
        theme: painter.theme,
        rivals: Rivals::of(scene),
        followed: open_case.followed(scene),
        walk: scene.walk(),
    };
    let inside = section::inside(area);
    let time_since = rows.time_since().filter(|_| inside.height > 1);
    let [list, _] = split_off(inside, time_since.is_some().into());
    let scroll = &open_case.selection.scroll;
    let visible = window(scroll, selected, ids.len(), list.height.into());

    let mut table = Vec::new();
    for index in visible.clone() {
        table.push(rows.row(ids[index], index == selected));
    }
    table.extend(time_since);
    let title = clip(
        &format!("Evidence · {}", tally(open_case, ids.len() - 1)),
        40,
    );
    let columns = plan.columns(scene, rows.followed, painter.theme);
    let places = painter.ruled_table(area, &title, &columns, table);

    if plan.value_width.is_some() {
        let value_places = &places[plan.first_value_column()..];
        for (row, index) in visible.enumerate() {
            for (leaf, &place) in scene.leaves().iter().zip(value_places) {
                let hit = Hit::Item(ids[index], Some(leaf.index()));
                painter.clickable(Painter::row(place, row), hit);
            }
        }
    }
    if ids.len() == 1 {
        painter.placeholder(Painter::below(inside, 2), &empty_advice(context, open_case));
    }
}
