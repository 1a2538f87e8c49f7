//! Drawing the Sources view.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::elsewhere;
use crate::analysis::rivals::{NEGLIGIBLE, Rivals};
use crate::case::{Chance, points};
use crate::casework::caseload::Dossiers;
use crate::report::{sources, words};
use crate::text::count;
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::open_case::{Cursor, OpenCase};
use crate::tui::panes::chart;
use crate::tui::panes::layout::{share, split_left, split_off, split_top};
use crate::tui::widgets::{Column, Hit, Painter, Row, window};

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    cursor: &Cursor,
) {
    let sources = open_case.scene().sources();
    if sources.is_empty() {
        let inside = painter.section(area, "Sources");
        let advice = format!(
            "No item names a source yet. In the Case view, press {} on an item and Tab to its \
             Source.",
            context.hint(commands::EDIT)
        );
        return painter.placeholder(inside, &advice);
    }
    let selected = cursor.index.min(sources.len() - 1);
    let [top, rest] = split_top(
        area,
        (sources.len().min(100) as u16 + 2).min(share(area.height, 40)),
    );
    let [left, right] = split_left(rest, rest.width / 2);
    // With room for only one, the chart is shown just when it has a burned source's effect to show.
    let about_height = match right.height {
        18.. => 8,
        _ if open_case.chart.ghost.is_some() => 0,
        all => all,
    };
    let [chart, about] = split_off(right, about_height);
    let others = context.elsewhere().and_then(|it| it.get());
    let others = others.as_deref();
    table(painter, top, open_case, others, cursor, selected);
    let source = (open_case.scene().case(), &sources[selected].name);
    let left = others.map_or(left, |it| {
        elsewhere::draw(painter, left, context, it, source)
    });
    network(painter, left, open_case, selected);
    chart::draw_in_section(painter, chart, context, open_case);
    let inside = painter.section(about, &sources[selected].name);
    let scene = open_case.scene();
    let followed = open_case.followed(scene);
    let sentences = match scene.influence(selected) {
        Some(influence) => sources::about(scene, &influence, followed),
        None => sources::about_so_far(scene, &sources[selected], followed),
    };
    let sentences: Vec<String> = sentences.iter().map(|it| words::with_stop(it)).collect();
    painter.paragraph(inside, &sentences.join(" "), Style::new());
}

fn table(
    painter: &mut Painter,
    area: Rect,
    open_case: &OpenCase,
    others: Option<&Dossiers>,
    cursor: &Cursor,
    selected: usize,
) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let inside = painter.section(area, "Sources");
    let sources = scene.sources();
    let k = open_case.followed(scene);
    let meanings = inside.width >= 130;
    painter.aside(
        area,
        "Sources",
        &format!(
            "{} is {}; moves are in points",
            scene.short_name(k),
            scene.posterior().chance(k)
        ),
    );
    let row = |index: usize| {
        let source = &sources[index];
        let grade = scene.case().frame().source(&source.name).grade;
        let pull = match scene.influence(index) {
            Some(influence) => Span::styled(
                points(influence.pull(scene.posterior(), k)),
                Style::new().bold(),
            ),
            None => Span::styled("…", theme.muted()),
        };
        let doubted = if source.trust.sound < 1.0 {
            Style::new()
        } else {
            theme.muted()
        };
        let dossier = others.and_then(|it| it.get(&source.name));
        let worth = match dossier.is_some_and(|it| it.warns(scene.case())) {
            true => Span::styled(" burned elsewhere", theme.caution()),
            false => Span::styled(
                format!(" {}", sources::worth_or_burned(scene, source)),
                doubted,
            ),
        };
        let cells = vec![
            Span::raw(source.name.to_string()),
            Span::raw(
                grade
                    .map(|grade| {
                        if meanings {
                            format!("{grade} {}", grade.meaning())
                        } else {
                            grade.to_string()
                        }
                    })
                    .unwrap_or_default(),
            ),
            Span::styled(Chance::of(source.trust.sound).brief(), doubted),
            Span::styled(
                source
                    .revised_trust
                    .map(|trust| Chance::of(trust).short())
                    .unwrap_or_default(),
                doubted,
            ),
            Span::raw(source.items.len().to_string()),
            pull,
            worth,
        ];
        Row {
            cells,
            selected: index == selected,
            hit: Some(Hit::Source(index)),
        }
    };
    let height = usize::from(inside.height).saturating_sub(1);
    let visible = window(&cursor.scroll, selected, sources.len(), height);
    let rows: Vec<Row> = visible.map(row).collect();
    let worths = rows.iter().filter_map(|row| row.cells.last());
    let worth_width = worths.map(Span::width).max().unwrap_or(0).max(14);
    let [checked, moves] = if inside.width >= 100 {
        ["After cross-checking", "Moves the estimate by"]
    } else {
        ["Cross-checked", "Moves it by"]
    };
    let columns = [
        Column::rest("Source"),
        Column::left("Grade", if meanings { 24 } else { 5 }),
        Column::right("Trust", 6),
        Column::right(checked, checked.len() + 1),
        Column::right("Items", 5),
        Column::right(moves, moves.len() + 1),
        Column::left(" Worth at most", worth_width),
    ];
    painter.table(inside, &columns, rows);
}

/// A tree in which the selected source is open. Each item wears the marker of the rival that it
/// favours.
fn network(painter: &mut Painter, area: Rect, open_case: &OpenCase, selected: usize) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let inside = painter.section(area, "Who said what");
    let sources = scene.sources();
    let height = usize::from(inside.height).saturating_sub(1);
    let named = Rivals::of(scene)
        .places()
        .into_iter()
        .map(|k| painter.badge(k.id, &format!("{} ", scene.short_name(k))))
        .chain([Span::styled("○ neither", theme.muted())])
        .collect::<Vec<_>>();
    painter.spans(inside, named);
    let rivals = Rivals::of(scene);
    let twig = |text: &str| Span::styled(text.to_owned(), theme.border());
    let unsourced = scene.steps().len()
        - sources
            .iter()
            .map(|source| source.items.len())
            .sum::<usize>();
    // Every source is open if the whole tree fits.
    let all_open = sources.len() + scene.steps().len() < height;
    let mut lines: Vec<(Vec<Span>, usize)> = Vec::new();
    for (index, source) in sources
        .iter()
        .enumerate()
        .skip(if all_open {
            0
        } else {
            selected.saturating_sub(height / 4)
        })
        .take(height)
    {
        let (branch, trunk) = if index + 1 == sources.len() && unsourced == 0 {
            ("└─", "  ")
        } else {
            ("├─", "│ ")
        };
        let doubt = match (source.trust.sound < 1.0, source.trust.pushes) {
            (true, Some(k)) if !source.is_category => Span::styled(
                format!(" may push {}", scene.short_name(k)),
                theme.hypothesis(k.id),
            ),
            (_, _) if source.is_category => Span::styled(" (many outlets)", theme.muted()),
            (true, _) => Span::styled(" doubted", theme.caution()),
            (false, _) => Span::raw(""),
        };
        let name = Span::styled(
            format!(" {}", source.name),
            if index == selected {
                theme.accent()
            } else {
                Style::new().bold()
            },
        );
        let mut told = format!(" · {}", count(source.items.len(), "item"));
        if !source.retellings.is_empty() {
            told += &format!(", {}", count(source.retellings.len(), "retelling"));
        }
        lines.push((
            vec![twig(branch), name, doubt, Span::styled(told, theme.muted())],
            index,
        ));
        for (place, &id) in source
            .items
            .iter()
            .enumerate()
            .take(if all_open || index == selected {
                height
            } else {
                0
            })
        {
            let is_last = place + 1 == source.items.len();
            let Some(item) = scene.case().get(id) else {
                continue;
            };
            let favoured = rivals
                .contrast(scene, id)
                .filter(|contrast| contrast.log_ratio >= NEGLIGIBLE)
                .map(|contrast| contrast.favoured.id);
            let marker = favoured.map_or_else(|| twig("○ "), |id| painter.badge(id, ""));
            let cluster = if scene
                .step_of(id)
                .is_some_and(|step| scene.is_retelling(step))
            {
                "(retold) "
            } else {
                ""
            };
            lines.push((
                vec![
                    twig(trunk),
                    twig(if is_last { " └─" } else { " ├─" }),
                    marker,
                    Span::styled(format!("{id} "), theme.muted()),
                    Span::raw(format!("{cluster}{}", words::headline(item))),
                ],
                index,
            ));
            for (n, reading) in item.readings.iter().enumerate() {
                let stem = format!(
                    "{trunk} {}  {}─ ",
                    if is_last { ' ' } else { '│' },
                    if n + 1 == item.readings.len() {
                        '└'
                    } else {
                        '├'
                    }
                );
                lines.push((
                    vec![twig(&stem), Span::styled(reading.text(), theme.muted())],
                    index,
                ));
            }
        }
    }
    lines.extend((unsourced > 0).then(|| {
        (
            vec![
                twig("└─"),
                Span::styled(
                    format!(" no source · {}", count(unsourced, "item")),
                    theme.muted(),
                ),
            ],
            selected,
        )
    }));
    for (row, (spans, index)) in lines.into_iter().enumerate().take(height) {
        painter.spans(Painter::row(inside, row + 1), spans);
        painter.clickable(Painter::row(inside, row + 1), Hit::Source(index));
    }
}
