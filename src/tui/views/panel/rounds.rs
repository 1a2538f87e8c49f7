//! The Rounds page: whether the panel came together and improved, and each member's score.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

use super::{PanelView, curves, list};
use crate::analysis::panel::Round;
use crate::case::Place;
use crate::report::interval::IntervalPlot;
use crate::report::{Heading, outcome, panel_rounds};
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::open_case::OpenCase;
use crate::tui::panes::layout::{split_left, split_off, split_top};
use crate::tui::widgets::{Column, Painter, Row};

/// From this width, the members are beside the rounds and not under them.
const ROOMY: u16 = 120;
const LIST_WIDTH: u16 = 54;

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &PanelView,
) {
    let scene = open_case.scene();
    let place = super::subject(open_case);
    let [area, note] = split_off(area, 1);
    let rest = if view.withholds_estimates(open_case) {
        let [top, rest] = split_top(area, 4);
        curves::withheld(painter, top, context);
        rest
    } else {
        let rounds = scene.rounds(place, open_case.journal.history());
        let mut rest = area;
        let mut style = Style::new().bold();
        for sentence in panel_rounds::progress(&rounds, view.pool) {
            let line = Painter::row(rest, 0).inner(Margin::new(1, 0));
            painter.text(line, &sentence, std::mem::take(&mut style));
            rest = Painter::below(rest, 1);
        }
        let is_roomy = rest.width >= ROOMY;
        // The latest rounds, where there is no room for all.
        let shown = rounds.len().min(usize::from(rest.height / 4));
        let latest = &rounds[rounds.len() - shown..];
        let [own, rest] = if is_roomy {
            split_left(rest, rest.width - LIST_WIDTH)
        } else {
            split_top(rest, 2 * (shown as u16 + 1))
        };
        let [figures, picture] = split_top(own, shown as u16 + 1);
        let mut table = panel_rounds::with_pool(scene, place, latest, view.pool);
        table.headings[0] = Heading::left(scene.short_name(place));
        list::table(painter, figures, &table, |_| (false, None));
        ranges(painter, picture, latest, place);
        rest
    };

    curves::members(painter, rest, open_case, view, usize::MAX);
    let advice = match scene.case().frame().resolution {
        Some(_) => outcome::SCORES_ARE.to_owned(),
        None if scene.case().frame().is_closed() => {
            "The case is annulled, so nobody is scored.".to_owned()
        }
        None => format!(
            "When you know the truth, press {} to score each member and each round.",
            context.hint(commands::RESOLVE)
        ),
    };
    painter.text(Painter::beyond(note, 1), &advice, painter.theme.muted());
}

/// Everyone as a line, the middle half as a bar, and the median as a mark.
fn ranges(painter: &mut Painter, area: Rect, rounds: &[Round], place: Place) {
    let theme = painter.theme;
    let width = usize::from(area.width).saturating_sub(16).max(6);
    let row = |round: &Round| {
        let [least, low, median, high, most] = round.five_numbers;
        let plot = IntervalPlot::new(width)
            .range(least, most, '─')
            .range(low, high, '▆')
            .mark(median, theme.marker(place.id));
        Row {
            cells: vec![
                Span::raw(format!("Round {}", round.number)),
                Span::styled(plot.text(), theme.hypothesis(place.id)),
            ],
            selected: false,
            hit: None,
        }
    };
    let columns = [Column::rest(""), Column::percent_scale(width)];
    painter.ruled_table(area, "Spread", &columns, rounds.iter().map(row));
}
