//! The selected item, or the prior, in words.

use std::ops::RangeInclusive;

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::layout::split_top;
use super::{section, values};
use crate::analysis::rivals::Rivals;
use crate::analysis::watch::{self, Concern};
use crate::case::{Field, Item, ItemId};
use crate::report::words::{self, with_stop};
use crate::text::{capitalise, clip, clip_between_numbers};
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::open_case::OpenCase;
use crate::tui::widgets::{Painter, wrap};

/// What the view around the pane leaves for it to say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted<'a> {
    /// The item's numbers, for a table that has no columns for them.
    pub values: bool,
    /// How to see what the pane has no room for.
    pub way_to_more: Option<&'a str>,
}

pub fn draw(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    wanted: Wanted,
) {
    let Ok((id, item)) = context.selected_item() else {
        return prior(painter, area, context, open_case, wanted);
    };
    let theme = painter.theme;
    let inside = section::inside(area);
    let text = words::headline(&item);
    let mut cautions = cautions(open_case, id, &item);
    let weight = weight(open_case, id);

    // The numbers have first call on the rows, then the cautions, and then the text.
    let height = usize::from(inside.height);
    let mut spare = height.saturating_sub(1 + usize::from(wanted.values));
    let on_rule = (cautions.len() > spare).then(|| cautions.remove(0));
    cautions.truncate(spare);
    spare -= cautions.len();
    let text_rows = wrap(&text, inside.width).len();
    let is_cut = text_rows > spare;
    let text_rows = text_rows.min(spare);

    let mut title = vec![id.to_string()];
    title.extend(item.source.as_ref().map(|source| source.to_string()));
    if text_rows == 0 {
        title.push(text.clone());
    }
    let title = title.join(" · ");
    let is_all_in_title = text_rows == 0 && title.width() + 6 <= usize::from(area.width);
    let aside = match (on_rule, wanted.way_to_more) {
        (Some(caution), _) => Span::styled(format!(" {caution} "), theme.caution()),
        (None, Some(way)) if is_cut && !is_all_in_title => {
            Span::styled(format!(" {way} "), theme.muted())
        }
        (None, _) => Span::raw(""),
    };
    let room = usize::from(area.width).saturating_sub(aside.width() + 6);
    let title = clip_between_numbers(&title, room.max(8));
    painter.section(area, &title);
    let rule = Painter::row(area.inner(Margin::new(1, 0)), 0);
    let free_rule = painter.right(Painter::beyond(rule, title.width() + 3), [aside]);

    let [top, mut rest] = split_top(inside, text_rows as u16);
    painter.paragraph(top, &text, Style::new().italic());
    if wanted.values {
        values::draw(painter, rest, open_case, Some(&item));
        rest = Painter::below(rest, 1);
    }
    // They come first, since without a cap the ratio that follows would mislead.
    for caution in cautions {
        painter.text(rest, &with_stop(&caution), theme.caution());
        rest = Painter::below(rest, 1);
    }
    let together = weight.join(" ");
    let has_cut_name = weight.iter().any(|sentence| sentence.ends_with('…'));
    let rows_apart = weight.iter().map(|words| wrap(words, rest.width).len());
    // A cut name has no full stop after it, and would run into the next sentence.
    if together.width() <= usize::from(rest.width) && !has_cut_name {
        rest = painter.paragraph(rest, &together, Style::new());
    } else if rows_apart.sum::<usize>() <= usize::from(rest.height) {
        for sentence in &weight {
            rest = painter.paragraph(rest, sentence, Style::new());
        }
    } else {
        weight_on_one_row(painter, rest, open_case, id);
        rest = Painter::below(rest, 1);
    }
    if rest.is_empty() {
        provenance_on_rule(painter, free_rule, &item);
    }
    for fact in facts(&item) {
        rest = painter.paragraph(rest, &fact, theme.muted());
    }
}

/// The first link or file and a count of the others, where the pane has no row left for them.
fn provenance_on_rule(painter: &mut Painter, rule: Rect, item: &Item) {
    const WIDTHS: RangeInclusive<usize> = 12..=48;
    let mut all = item.provenance();
    let Some(first) = all.next() else { return };
    let more = match all.count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let room = usize::from(rule.width).saturating_sub(more.len() + 4);
    if room >= *WIDTHS.start() {
        let words = format!(" {}{more} ", clip(first, room.min(*WIDTHS.end())));
        painter.right(rule, [Span::styled(words, painter.theme.muted())]);
    }
}

fn prior(
    painter: &mut Painter,
    area: Rect,
    context: &Context,
    open_case: &OpenCase,
    wanted: Wanted,
) {
    let frame = open_case.scene().case().frame();
    let title = "Prior · how likely each was before any evidence";
    let mut rest = painter.section(area, title);
    let advice = format!(
        "{} changes it, {} explains",
        context.hint(commands::PRIORS),
        context.hint(commands::WHY)
    );
    painter.aside(area, title, &advice);
    if wanted.values {
        values::draw(painter, rest, open_case, None);
        rest = Painter::below(rest, 1);
    }
    for basis in words::bases(frame) {
        rest = painter.paragraph(rest, &basis, Style::new());
    }
    painter.paragraph(rest, &frame.notes, painter.theme.muted());
}

fn cautions(open_case: &OpenCase, id: ItemId, item: &Item) -> Vec<String> {
    let scene = open_case.scene();
    let concern = watch::concern(scene, id)
        .filter(|&concern| concern != Concern::Unassessed)
        .map(|concern| capitalise(&words::concern(concern, item)));
    scene.cap(id).into_iter().chain(concern).collect()
}

/// What the item says between the rivals, and what it did to the estimate.
fn weight(open_case: &OpenCase, id: ItemId) -> Vec<String> {
    let scene = open_case.scene();
    let ratio = Rivals::of(scene)
        .telling(scene, id)
        .map(|contrast| words::short_contrast(scene, contrast) + &words::strength_of(contrast));
    let effect = scene.step_of(id).map(|step| {
        let place = open_case.followed(scene);
        let name = scene.short_name(place);
        words::effect_on(&name, &scene.walk().effect(step), place)
    });
    let sentences = [
        ratio.map(|ratio| capitalise(&ratio)),
        effect,
        words::why_not_counted(scene, id).map(|why| capitalise(&why)),
    ];
    let sentences = sentences.iter().flatten().map(|words| with_stop(words));
    sentences.collect()
}

/// The move is set against the right edge first, so that only names are ever cut.
fn weight_on_one_row(painter: &mut Painter, area: Rect, open_case: &OpenCase, id: ItemId) {
    let scene = open_case.scene();
    let Some(step) = scene.step_of(id) else {
        let why = words::why_not_counted(scene, id).unwrap_or_default();
        painter.text(area, &with_stop(&capitalise(&why)), Style::new());
        return;
    };
    let ratio = Rivals::of(scene)
        .telling(scene, id)
        .map(|contrast| capitalise(&words::short_contrast(scene, contrast)))
        .unwrap_or_default();
    let place = open_case.followed(scene);
    let effect = scene.walk().effect(step);
    let shift = |name: &str| {
        let before = effect.before.chance(place);
        format!(
            "  {}",
            words::shift(name, before, effect.after.chance(place))
        )
    };
    let mut moved = shift(&scene.short_name(place));
    if ratio.width() + moved.width() > usize::from(area.width) {
        moved = shift(&painter.theme.marker(place.id).to_string());
    }
    let left = painter.right(area, [Span::raw(moved)]);
    painter.text(left, &ratio, Style::new());
}

/// A paragraph for the item's links and files, one for its short fields, and one for each long one.
fn facts(item: &Item) -> Vec<String> {
    let labelled = |field: Field| {
        if field == Field::HalfLife && item.is_lasting() {
            return Some("A lasting fact".to_owned());
        }
        let text = field.get(item);
        (!text.is_empty()).then(|| format!("{}: {text}", field.label()))
    };
    let short = [
        Field::Grade,
        Field::Credibility,
        Field::Detection,
        Field::Cluster,
        Field::Given,
        Field::RestsOn,
        Field::HalfLife,
        Field::Until,
        Field::Deadline,
        Field::Readings,
    ];
    let is_date_cut = item.date.typed().len() > super::cells::WIDEST_DATE;
    let fields = is_date_cut.then_some(Field::Date).into_iter().chain(short);
    let short: Vec<String> = fields.filter_map(labelled).collect();
    let mut paragraphs = Vec::new();
    let provenance: Vec<&str> = item.provenance().collect();
    if !provenance.is_empty() {
        paragraphs.push(format!("See: {}", provenance.join(" · ")));
    }
    if !short.is_empty() {
        paragraphs.push(short.join(" · "));
    }
    paragraphs.extend(Field::remarks().filter_map(labelled));
    paragraphs
}
