//! What surrounds every view: the header, the messages and the footer.

use crossterm::event::KeyCode;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::bindings::footer_label;
use super::stack::Dialog;
use crate::case::long_date;
use crate::casework::rescue::{Loss, Rescue};
use crate::files::name_of;
use crate::report::{room, trail, upgrade, words};
use crate::text::{capitalise, count, quote};
use crate::tui::commands::{self, Sight};
use crate::tui::context::Context;
use crate::tui::dialogs::Tone;
use crate::tui::keys::Key;
use crate::tui::open_case::OpenCase;
use crate::tui::panes::form;
use crate::tui::panes::layout::{split_left, split_off};
use crate::tui::view::Group;
use crate::tui::widgets::{Hit, Painter, wrap};

/// Gives the space below it.
pub fn header(painter: &mut Painter, area: Rect, app: &App, open_case: &OpenCase) -> Rect {
    let theme = painter.theme;
    let scene = open_case.scene();
    let inside = area.inner(Margin::new(1, 0));
    let frame = scene.case().frame();
    let state = if open_case.journal.damage().is_some() {
        Span::styled("DAMAGED", theme.error())
    } else if open_case.file.read_only {
        Span::styled("read only", theme.muted())
    } else if open_case.preview.is_some() {
        Span::styled("preview", theme.caution())
    } else if open_case.what_if.is_some() {
        Span::styled("what-if", theme.caution())
    } else if open_case.journal.is_saved() {
        Span::styled("saved", theme.muted())
    } else {
        Span::styled("scratch", theme.muted())
    };
    let left = painter.right(
        Painter::row(inside, 0),
        [
            Span::styled(
                format!(
                    "  {} {} · ",
                    if frame.resolution.is_some() {
                        "resolved"
                    } else if frame.annulled.is_some() {
                        "annulled"
                    } else {
                        "as of"
                    },
                    long_date(scene.as_of())
                ),
                theme.muted(),
            ),
            state,
        ],
    );
    let banner = open_case.banner();
    let marking =
        (!banner.is_empty()).then(|| Span::styled(format!("{banner} · "), theme.caution().bold()));
    painter.spans(
        left,
        marking
            .into_iter()
            .chain([Span::styled(&frame.question, Style::new().bold())]),
    );

    let mut rest = Painter::row(area, 1);
    for (index, view) in app.views.iter().enumerate() {
        let profile = view.profile();
        let Some(tab) = profile.tab else { continue };
        let label = format!("{} {}", app.hint(tab), profile.name);
        let (text, style) = match (index == app.view.0, theme.is_plain()) {
            (true, true) => (format!("[{label}]"), Style::new().bold()),
            (true, false) => (format!(" {label} "), theme.selected().bold()),
            (false, _) => (format!(" {label} "), theme.muted()),
        };
        let after = painter.text(rest, &text, style);
        painter.clickable(
            Rect {
                width: rest.width - after.width,
                ..rest
            },
            Hit::Tab(index),
        );
        rest = after;
    }
    banners(open_case, app)
        .into_iter()
        .fold(Painter::below(area, 2), |area, (text, style)| {
            let below = painter.paragraph(
                Rect {
                    height: area.height.min(3),
                    ..area.inner(Margin::new(1, 0))
                },
                &text,
                style,
            );
            let used = below.y.saturating_sub(area.y).min(area.height);
            painter.tint(
                Rect {
                    height: used,
                    ..area
                },
                style,
            );
            Painter::below(area, used.into())
        })
}

fn rescued(rescue: &Rescue, open_case: &OpenCase, app: &App) -> String {
    let (what, remedy) = match rescue.loss {
        Loss::Deleted => ("moved or deleted", "put it back"),
        Loss::Replaced => ("replaced", "merge the two"),
        Loss::Damaged => ("damaged", "put it back"),
    };
    let file = open_case.journal.path();
    let is_beside = file.parent() == rescue.original.parent();
    format!(
        "RESCUED: {} was {what}. Press {} to {remedy}. You are working in {}",
        name_of(&rescue.original),
        app.hint(commands::MERGE),
        if is_beside {
            name_of(file)
        } else {
            file.display().to_string()
        },
    )
}

/// What must stay in sight for as long as it is true.
fn banners(open_case: &OpenCase, app: &App) -> Vec<(String, Style)> {
    let mut banners = Vec::new();
    banners.extend(
        open_case
            .journal
            .damage()
            .map(|damage| (format!("NOT SOUND. {damage}"), app.theme.alarm())),
    );
    if let Some(rescue) = &open_case.file.rescue {
        banners.push((rescued(rescue, open_case, app), app.theme.alarm()));
    }
    if let Some(live) = &open_case.room
        && !app.profile().sights.contains(&Sight::Room)
    {
        let status = room::status(&live.board);
        banners.push((
            format!("{} · {status}", live.room.address()),
            app.theme.accent(),
        ));
    }
    if let Some(entry) = open_case
        .travel
        .past
        .as_ref()
        .filter(|_| !open_case.travel.is_browsing)
        .and_then(|past| open_case.journal.history().entry(past.record).ok())
    {
        let time = trail::time(entry, app.now().time_zone(), "%-d %b %Y %H:%M");
        banners.push((
            format!(
                "THE PAST: as it stood at record {}, {time}. Esc comes back.",
                entry.n
            ),
            app.theme.unreal(),
        ));
        if open_case
            .travel
            .past
            .as_ref()
            .is_some_and(|past| past.recorded.is_some())
        {
            banners.push((capitalise(upgrade::SHOWN_THEN), app.theme.unreal()));
        }
    }
    if open_case.editable().is_ok()
        && open_case.what_if.is_none()
        && app.profile().groups.contains(&Group::AtWork)
        && let Some(passed) = words::passed_deadlines(&open_case.real)
    {
        let key = app.hint(commands::RESOLVE);
        banners.push((format!("{passed}: press {key}."), app.theme.caution()));
    }
    if let Some(what_if) = open_case
        .what_if
        .as_ref()
        .filter(|_| open_case.travel.past.is_none())
    {
        let mut label = what_if.name.as_ref().map_or_else(
            || "WHAT IF".to_owned(),
            |name| format!("ALTERNATIVE {}", quote(name)),
        );
        if what_if.lapsed > 0 {
            label += &format!(" ({} lapsed)", count(what_if.lapsed, "override"));
        }
        let k = open_case.followed(&open_case.real);
        let real = format!(
            "really {} {}",
            open_case.real.name(k),
            open_case.real.posterior().chance(k)
        );
        banners.push((
            format!(
                "{label} · {real} · {} apply  {} save  Esc leave",
                app.hint(commands::APPLY),
                app.hint(commands::SAVE_ALTERNATIVE)
            ),
            app.theme.unreal(),
        ));
    }
    banners
}

/// Messages lie over the bottom of the view, so that nothing jumps when they come and go.
pub fn messages(painter: &mut Painter, area: Rect, app: &App) {
    let theme = painter.theme;
    let style = |tone| match tone {
        Tone::Plain => Style::new(),
        Tone::Caution => theme.caution(),
        Tone::Error => theme.error(),
    };
    let width = area.width.saturating_sub(2);
    let lines = |(tone, text): &(Tone, String)| {
        if *tone == Tone::Plain {
            vec![text.clone()]
        } else {
            wrap(text, width)
        }
    };
    let lines: Vec<(String, Style)> = app
        .messages
        .iter()
        .flat_map(|message| {
            lines(message)
                .into_iter()
                .map(|line| (line, style(message.0)))
        })
        .collect();
    let [_, place] = split_off(area, lines.len().min(usize::from(area.height) / 2) as u16);
    painter.clear(place);
    for (row, (line, style)) in lines.iter().enumerate() {
        painter.text(
            Painter::row(place.inner(Margin::new(1, 0)), row),
            line,
            *style,
        );
    }
}

/// What can be done here and now.
fn hints(app: &App, context: &Context) -> Vec<(Key, String)> {
    let fixed = |hints: &[(KeyCode, &str)]| {
        hints
            .iter()
            .map(|&(code, label)| (Key::plain(code), label.to_owned()))
            .collect()
    };
    match app.dialogs.last() {
        Some(Dialog::Form(open)) => form::hints(open),
        Some(Dialog::Question(_)) => fixed(&[
            (KeyCode::Enter, "takes the first answer"),
            (KeyCode::Esc, "back"),
        ]),
        Some(Dialog::Page(_)) => fixed(&[(KeyCode::Down, "scroll"), (KeyCode::Esc, "close")]),
        Some(Dialog::Palette(_)) => fixed(&[
            (KeyCode::Enter, "run"),
            (KeyCode::Down, "select"),
            (KeyCode::Esc, "close"),
        ]),
        Some(Dialog::Merge(_)) => fixed(&[
            (KeyCode::Char('1'), "keep the left"),
            (KeyCode::Char('2'), "take the right"),
            (KeyCode::Down, "scroll"),
            (KeyCode::Backspace, "previous"),
            (KeyCode::Esc, "stop"),
        ]),
        Some(Dialog::Task(_)) => fixed(&[(KeyCode::Esc, "cancel")]),
        Some(Dialog::Filter(_)) => fixed(&[(KeyCode::Enter, "keep"), (KeyCode::Esc, "clear")]),
        None => {
            let mut hints = Vec::new();
            for (bound, keys) in app.keymap.in_view(app.view) {
                if let Some(&key) = keys.first()
                    && app.views[app.view.0].offers(bound.command)
                    && let Some(label) = footer_label(bound.command, context)
                {
                    hints.push((key, label.to_owned()));
                }
            }
            hints
        }
    }
}

pub fn footer(painter: &mut Painter, area: Rect, app: &App, context: &Context) {
    let theme = painter.theme;
    let mut rest = Painter::beyond(area, 1);
    if let Some(Dialog::Filter(input)) = app.dialogs.last() {
        let [field, after] =
            split_left(painter.text(rest, "Find: ", theme.accent()), rest.width / 2);
        form::input(painter, field, input, Style::new(), true);
        rest = after;
    }
    let mut hints = hints(app, context);
    // The last three say how to find everything else, so the ones before them give way.
    while hints.len() > 3
        && hints
            .iter()
            .map(|(key, label)| key.symbol().width() + label.width() + 3)
            .sum::<usize>()
            > usize::from(rest.width) + 2
    {
        hints.remove(hints.len() - if app.dialogs.is_empty() { 4 } else { 2 });
    }
    for (key, label) in hints {
        let after = painter.spans(
            rest,
            [
                Span::styled(key.symbol(), theme.accent()),
                Span::styled(format!(" {label}"), theme.muted()),
            ],
        );
        painter.clickable(
            Rect {
                width: rest.width.saturating_sub(after.width),
                ..rest
            },
            Hit::Key(key),
        );
        rest = Painter::beyond(after, 2);
    }
}
