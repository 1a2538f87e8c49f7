//! What it rests on, what would change it, how sure it is, and what to collect next.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::analysis::challenge::Challenge;
use crate::analysis::grounds::{Ground, Support};
use crate::case::{Place, points};
use crate::inference::Belief;
use crate::report::chart::Chart;
use crate::report::interval::IntervalPlot;
use crate::report::{challenge, words};
use crate::tui::commands::{self, Sight};
use crate::tui::context::Context;
use crate::tui::open_case::{Cursor, Findings, OpenCase};
use crate::tui::panes::layout::{share, split_left, split_off, split_top};
use crate::tui::panes::pages::list;
use crate::tui::widgets::{Column, Hit, Painter, Row, window, wrap};

pub fn tornado(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    cursor: &Cursor,
    findings: &Findings,
) {
    let found = &findings.challenge;
    let theme = painter.theme;
    let scene = open_case.scene();
    let k = found.subject;
    let title = format!(
        "What does it rest on? {} is {}",
        scene.short_name(k),
        scene.posterior().chance(k)
    );
    let assumptions = &findings.assumptions;
    let wanted = match assumptions.rows.len() {
        0 => 0,
        rows => rows.min(100) as u16 + 3,
    };
    let [area, below] = split_off(area, wanted.min(share(area.height, 45)));
    if !below.is_empty() {
        let title = format!("Assumptions, and {} without each", scene.short_name(k));
        let inside = painter.section(below, &title);
        let hint = format!("{} to edit", context.hint(commands::ASSUMPTION));
        painter.aside(below, &title, &hint);
        // The title names the hypothesis, since a long name would push these words off the heading.
        let mut assumptions = assumptions.clone();
        assumptions.headings[2] = ">If it fails".into();
        painter.words(inside, &assumptions, |_| (false, None));
    }
    let mut inside = painter.section(area, &title);
    if let Some(untried) = challenge::untried(scene) {
        inside = painter.paragraph(inside, &untried, theme.muted());
    }
    let [inside, legend] = split_off(inside, 1);
    let Some(widest) = found.ranked().next() else {
        return painter.placeholder(inside, "Only on the prior: no item is counted yet.");
    };
    let change = |without: &Belief| without.p(k) - scene.posterior().p(k);
    let reach = widest.without.as_ref().map_or(1.0, change).abs().max(1e-9);
    let half = usize::from(inside.width / 6);
    let selected = cursor.index.min(found.tornado.len() - 1);
    let without = |support: &Support| challenge::chance(support.without.as_ref(), k);
    let row = |(index, support): (usize, &Support)| {
        let by = support.without.as_ref().map_or(0.0, change);
        let flips = support
            .without
            .as_ref()
            .is_some_and(|without| scene.leader_in(without) != scene.leader());
        let mark = if flips {
            Span::styled("!", theme.error())
        } else if challenge::is_hollow_ground(scene, &support.ground) {
            Span::styled("○", theme.caution())
        } else {
            Span::raw("")
        };
        // Only half-blocks can grow leftward in every font.
        let halves = (by.abs() / reach * half as f64 * 2.0).round() as usize;
        let (left, right) = if by < 0.0 {
            (
                format!("{}{}", ["", "▐"][halves % 2], "█".repeat(halves / 2)),
                String::new(),
            )
        } else {
            (
                String::new(),
                "█".repeat(halves / 2) + ["", "▌"][halves % 2],
            )
        };
        let label = Span::styled(
            challenge::ground(scene, &support.ground),
            if matches!(support.ground, Ground::Item(_)) {
                Style::new()
            } else {
                Style::new().italic()
            },
        );
        let bars = Span::styled(
            format!("{left:>half$}│{right}"),
            if by < 0.0 {
                theme.hypothesis(k.id)
            } else {
                theme.muted()
            },
        );
        Row {
            cells: vec![
                mark,
                label,
                bars,
                Span::raw(without(support)),
                Span::styled(points(by), theme.muted()),
            ],
            selected: index == selected,
            hit: Some(Hit::Answer(index)),
        }
    };
    let visible = window(
        &cursor.scroll,
        selected,
        found.tornado.len(),
        usize::from(inside.height).saturating_sub(1),
    );
    let widths = visible
        .clone()
        .map(|index| without(&found.supports[found.tornado[index]]).len());
    let without_width = widths.max().unwrap_or(0).max(8);
    let scale = format!("{:>half$}│ higher", "lower ");
    let columns = [
        Column::left("", 1),
        Column::rest("Without"),
        Column::left(scale, 2 * half + 1),
        Column::right("it is", without_width),
        Column::right("", 5),
    ];
    painter.table(
        inside,
        &columns,
        visible
            .map(|index| (index, &found.supports[found.tornado[index]]))
            .map(row),
    );
    let keys = [
        ("! ", theme.error()),
        ("changes the leader   ", theme.muted()),
        ("○ ", theme.caution()),
        (challenge::HOLLOW, theme.muted()),
    ];
    painter.spans(legend, keys.map(|(text, style)| Span::styled(text, style)));
}

/// The ways to change one's mind. Up and Down scroll them when they do not all fit.
fn sentences(
    painter: &mut Painter,
    area: Rect,
    open_case: &OpenCase,
    cursor: &Cursor,
    findings: &Findings,
) {
    const TITLE: &str = "What would change my mind?";
    let inside = painter.section(area, TITLE);
    let mut lines: Vec<(String, Style)> = Vec::new();
    let mut first = 0;
    for (index, sentence) in findings.changes_of_mind.iter().enumerate() {
        if index <= cursor.index {
            first = lines.len();
        }
        lines.extend(
            wrap(sentence, inside.width)
                .into_iter()
                .map(|line| (line, Style::new())),
        );
        if let Some(flip) = findings.challenge.lead.flip.as_ref().filter(|_| index == 0) {
            for &id in flip.items.iter().take(usize::from(area.height / 5)) {
                let item = challenge::ground(open_case.scene(), &Ground::Item(id));
                lines.push((format!("  {item}"), painter.theme.muted()));
            }
        }
        lines.push(Default::default());
    }
    lines.pop();
    let hidden = lines.len().saturating_sub(inside.height.into());
    let first = first.min(hidden);
    if first < hidden {
        painter.aside(area, TITLE, "↓ more");
    }
    for (row, (line, style)) in lines[first..].iter().enumerate() {
        painter.text(Painter::row(inside, row), line, *style);
    }
}

pub fn changes_of_mind(
    painter: &mut Painter,
    area: Rect,
    open_case: &OpenCase,
    cursor: &Cursor,
    findings: &Findings,
) {
    let scene = open_case.scene();
    let [left, right] = split_left(area, share(area.width, 50));
    sentences(painter, left, open_case, cursor, findings);
    let leader = scene.leader();
    let inside = painter.section(
        right,
        &format!("By the prior of {}", scene.short_name(leader)),
    );
    let tie = findings.challenge.lead.tying_prior;
    painter.chart(inside, Chart::by_prior(scene, &findings.by_prior, tie));
}

pub fn sureness(
    painter: &mut Painter,
    area: Rect,
    open_case: &OpenCase,
    cursor: &Cursor,
    found: &Challenge,
) {
    let theme = painter.theme;
    let scene = open_case.scene();
    let sentence = scene.band.get().map_or_else(
        || "Trying out your ranges…".to_owned(),
        |band| challenge::sureness(scene, band, found.subject),
    );
    let stresses = challenge::stresses(scene, found);
    let lines: usize = std::iter::once(&sentence)
        .chain(&stresses)
        .map(|text| wrap(text, area.width.saturating_sub(4)).len())
        .sum();
    // The borders and headings of both panels take six rows, and two are kept for the ranges.
    let room = usize::from(area.height).saturating_sub(lines + 8).max(3);
    let (listed, left_out) = words::listing(scene, scene.posterior(), room);
    let rows = listed.len() + usize::from(left_out.is_some());
    let [top, bottom] = split_top(area, (rows + lines + 3) as u16);
    let mut inside = painter.section(top, "How sure?");
    for stress in &stresses {
        inside = painter.paragraph(inside, stress, theme.caution());
    }
    let inside = painter.paragraph(inside, &sentence, Style::new());
    if let Some(band) = scene.band.get().filter(|band| band.draws > 0) {
        let room = usize::from(inside.width / 3).max(19);
        let span = |k| challenge::span_within(band.low(k), band.high(k), room);
        let spans = listed.iter().map(|&k| span(k).chars().count());
        let span_width = spans.max().unwrap_or(0).max(10);
        let width = usize::from(inside.width)
            .saturating_sub(32 + span_width)
            .max(2);
        let row = |&k: &Place| {
            let id = k.id;
            let plot = IntervalPlot::new(width)
                .range(band.low(k).p(), band.high(k).p(), '━')
                .mark(scene.posterior().p(k), theme.marker(id));
            let leads = words::so_many_of(band.leads(k));
            let cells = vec![
                painter.badge(id, &("  ".repeat(k.depth()) + &scene.short_name(k))),
                Span::styled(plot.text(), theme.hypothesis(id)),
                Span::raw(span(k)),
                // A part is no rival of the others, so it has no lead over them to count.
                Span::raw(if k.depth() == 0 { leads } else { String::new() }),
            ];
            Row {
                cells,
                selected: false,
                hit: None,
            }
        };
        let rows: Vec<Row> = listed.iter().map(row).collect();
        painter.table(
            inside,
            &[
                Column::left("", 18),
                Column::percent_scale(width),
                Column::right("Could be", span_width),
                Column::right("Ahead in", 11),
            ],
            rows,
        );
        if let Some(left_out) = left_out {
            let row = Painter::row(inside, listed.len() + 1);
            painter.text(Painter::beyond(row, 2), &left_out, theme.muted());
        }
    }
    if found.swings.is_empty() {
        return;
    }
    let inside = painter.section(bottom, "The ranges that matter most");
    list(painter, inside, cursor, found.swings.len(), |rows| {
        let room = usize::from(inside.width / 3);
        challenge::swings_within(scene, found.subject, found.swings[rows].iter(), room)
    });
}

pub fn what_next(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    cursor: &Cursor,
    found: &Challenge,
) {
    let scene = open_case.scene();
    let inside = painter.section(area, "What next? The most informative first");
    if found.indicators.is_empty() {
        let advice = format!(
            "No indicator is pending. Press {} for the Watch view, and add what you could look \
             for.",
            context.hints.to(Sight::Indicators)
        );
        return painter.placeholder(inside, &advice);
    }
    let [table, note] = split_off(inside, 2);
    list(painter, table, cursor, found.indicators.len(), |rows| {
        challenge::indicators(scene, found.subject, found.indicators[rows].iter())
    });
    painter.paragraph(
        note,
        "\"Would settle\" is the share of your remaining doubt that looking can be expected to \
         remove. \"Chance\" is how likely you are to see it.",
        painter.theme.muted(),
    );
}
