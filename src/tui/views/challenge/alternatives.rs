//! Red-cell alternatives, against the main assessment.

use ratatui::layout::Rect;

use crate::analysis::alternative::Alternative;
use crate::analysis::curve::{Axis, Curve};
use crate::report::alternatives;
use crate::report::chart::{Comparison, Running};
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::open_case::{Cursor, Findings, OpenCase};
use crate::tui::panes::layout::{share, split_top};
use crate::tui::panes::pages::list;
use crate::tui::widgets::Painter;

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    cursor: &Cursor,
    findings: &Findings,
) {
    let theme = painter.theme;
    let main = open_case.scene();
    let all = &findings.alternatives;
    let k = findings.challenge.subject;
    if all.is_empty() {
        let start = context.hint(commands::WHAT_IF);
        let save = context.hint(commands::SAVE_ALTERNATIVE);
        let inside = painter.section(area, "Red-cell alternatives");
        return painter.placeholder(
            inside,
            &format!(
                "None yet. Press {start} on an item to start a \
            what-if, change any numbers, and press {save} to keep it as an alternative."
            ),
        );
    }
    let [top, rest] = split_top(
        area,
        (all.len().min(100) as u16 + 3).min(share(area.height, 35)),
    );
    let inside = painter.section(top, "Red-cell alternatives");
    list(painter, inside, cursor, all.len(), |rows| {
        alternatives::Listing::of(main, &all[rows]).table
    });
    let selected = &all[cursor.index.min(all.len() - 1)];
    let mut rest = rest;
    for sentence in alternatives::Listing::of(main, [selected]).lapsed {
        let below = painter.paragraph(Painter::beyond(rest, 1), &sentence, theme.caution());
        rest = Painter::below(rest, usize::from(rest.height - below.height));
    }
    let Alternative {
        name,
        model: Ok(other),
        ..
    } = selected
    else {
        return;
    };
    let comparison = alternatives::comparison(main, other, k, area.height.into());
    let [middle, bottom] = split_top(
        rest,
        (comparison.rows.len() as u16 + 3).min(rest.height / 2),
    );
    let inside = painter.section(
        middle,
        &format!(
            "Item by item, with each one's effect on {}",
            main.short_name(k)
        ),
    );
    painter.words(inside, &comparison, |_| (false, None));

    let title = format!("{} in the alternative \"{name}\"", main.short_name(k));
    let inside = painter.section(bottom, &title);
    let axis = Axis::by_item(main, usize::from(inside.width / 2));
    let curve = Curve::along(other, &axis);
    let Some(subject) = other.place(k.id) else {
        return;
    };
    let running = Running {
        comparison: Some(Comparison {
            name: "main",
            model: main,
            curve: &main.curve(&axis),
        }),
        ..Running::new(other, &axis, &curve, subject)
    };
    painter.chart(inside, running.chart_of_subject());
}
