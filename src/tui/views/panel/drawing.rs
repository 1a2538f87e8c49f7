//! The Panel view's row of pages, the open one, and the remarks under it.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::remarks::{RemarkKind, tally};
use super::{ADD_MEMBER, OPEN_ROW, PanelPage, PanelView, ROOM, SHEET_NOTES, TAKE_IN, WORKSHEET};
use super::{curves, disagreement, list, rounds};
use crate::case::Fate;
use crate::files::name_of;
use crate::report::panel;
use crate::text::capitalise;
use crate::tui::context::Context;
use crate::tui::open_case::OpenCase;
use crate::tui::panes::layout::split_off;
use crate::tui::panes::pages;
use crate::tui::widgets::Painter;

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &PanelView,
) {
    let scene = open_case.scene();
    let submitted = scene.case().frame().panel.submissions.iter();
    let waiting = submitted.filter(|sent| sent.fate == Fate::Waiting).count();
    let name = |page| match page {
        PanelPage::Submissions if waiting > 0 => format!("{page:?} ({waiting})"),
        _ => format!("{page:?}"),
    };
    let beside = pages::names(painter, area, PanelPage::ALL.map(name), view.page as usize);
    if let Some(inbox) = &view.inbox {
        let watching = format!("watching {}/ ", name_of(&inbox.folder));
        painter.right(beside, [Span::styled(watching, painter.theme.caution())]);
    }
    let area = remarks(painter, Painter::below(area, 1), context, open_case, view);

    match view.page {
        PanelPage::Submissions => submissions(painter, area, context, open_case, view),
        _ if scene.panel().members.is_empty() => no_answers(painter, area, context, view),
        PanelPage::Curves => curves::draw(painter, area, context, open_case, view),
        PanelPage::Disagreement => disagreement::draw(painter, area, open_case, view),
        PanelPage::Rounds => rounds::draw(painter, area, context, open_case, view),
    }
}

fn no_answers(painter: &mut Painter, area: Rect, context: &Context, view: &PanelView) {
    let advice = match view.inbox {
        Some(_) => "Waiting for the first sheet to arrive.".to_owned(),
        None => format!(
            "No answers yet. Press {} to take them from phones, {} to write a worksheet, {} to \
             take in filled ones or watch a folder for them, or {} to type in a member.",
            context.hint(ROOM),
            context.hint(WORKSHEET),
            context.hint(TAKE_IN),
            context.hint(ADD_MEMBER)
        ),
    };
    let inside = painter.section(area, "");
    painter.placeholder(inside, &advice);
}

/// Says what is wrong with the sheets and who is left out, at the bottom. Gives the space above.
fn remarks(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &PanelView,
) -> Rect {
    let theme = painter.theme;
    let is_named = !open_case.audience.hides_names;
    let key = context.hint(SHEET_NOTES);
    let style = |kind| match kind {
        RemarkKind::NotRead => theme.error(),
        RemarkKind::Skipped | RemarkKind::Note => theme.caution(),
    };
    let mut lines: Vec<(String, Style)> = Vec::new();
    if let Some(failure) = view.inbox.as_ref().and_then(|it| it.failure.as_ref()) {
        lines.push((capitalise(&failure.to_string()), theme.error()));
    }
    let remarks = view.remarks();
    if is_named {
        lines.extend(remarks.iter().map(|it| (it.text.clone(), style(it.kind))));
    } else if let Some(worst) = remarks.first() {
        let line = format!("{}. Press {key} to read, with names.", tally(&remarks));
        lines.push((line, style(worst.kind)));
    }
    let exceptions = panel::exceptions(open_case.scene().panel(), is_named);
    lines.extend(exceptions.into_iter().map(|text| (text, theme.muted())));

    let most = usize::from(area.height / 8).max(2);
    let is_cut = |(text, _): &(String, Style)| text.width() + 2 > usize::from(area.width);
    let has_said_key = !is_named && !remarks.is_empty();
    if !has_said_key && (lines.len() > most || lines.iter().any(is_cut)) {
        let with_names = if is_named { "" } else { ", with names" };
        let advice = format!("Press {key} to read all the notes in full{with_names}.");
        lines.truncate(most - 1);
        lines.push((advice, theme.muted()));
    }
    lines.truncate(most);
    let [above, below] = split_off(area, lines.len() as u16);
    for (row, (text, style)) in lines.iter().enumerate() {
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let place = Painter::row(below, row).inner(Margin::new(1, 0));
        painter.text(place, &line, *style);
    }
    above
}

fn submissions(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    view: &PanelView,
) {
    let scene = open_case.scene();
    let len = scene.case().frame().panel.submissions.len();
    if len == 0 {
        let advice = format!(
            "None yet. Members submit items in a worksheet's rows marked New, or press {} to type \
             one in.",
            context.hint(ADD_MEMBER)
        );
        let inside = painter.section(area, "Items that members have put forward");
        return painter.placeholder(inside, &advice);
    }
    let [rows, note] = split_off(area, 1);
    list::selectable(painter, rows, &view.cursor, len, |rows| {
        panel::submissions(scene, rows, !open_case.audience.hides_names)
    });
    let key = context.hint(OPEN_ROW);
    let advice = format!("{key} accepts, merges or declines the selected one.");
    painter.text(Painter::beyond(note, 2), &advice, painter.theme.muted());
}
