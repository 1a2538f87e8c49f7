//! The audit trail in plain words: what each record did, and how it moved the estimate.

mod dismissals;
mod frame;
mod hypotheses;
mod items;
mod panel;

use std::fmt::Display;
use std::sync::Arc;

use indexmap::IndexSet;
use jiff::tz::TimeZone;

use self::dismissals::dismissal_changes;
pub use self::dismissals::finding;
pub use self::frame::frame_changes;
pub use self::items::item_differences;
use self::items::{item_change, item_verb};
use self::panel::answers;
use super::words;
use crate::analysis::subject_among;
use crate::analysis::watch::Threshold;
use crate::case::{Delta, HypId, Hypotheses, Place, Role, Words};
use crate::inference::Belief;
use crate::journal::record::Merge;
use crate::journal::{Entry, History, Kind};
use crate::text::{count, list, quote};

/// What a record did, such as `revised E3: Fault 10% → 5%`.
pub fn action(history: &History, entry: &Entry) -> String {
    let earlier = |verb, n| match history.entry(n) {
        Ok(original) => format!(
            "{verb} #{n}, in which {} {}",
            original.author,
            action(history, original)
        ),
        Err(_) => format!("{verb} #{n}"),
    };
    match &entry.kind {
        Kind::Opened => {
            let bases: String = words::bases(&entry.delta.after)
                .map(|basis| format!(". {}", basis.trim_end_matches('.')))
                .collect();
            format!(
                "opened the case {}{bases}",
                quote(&entry.delta.after.question)
            )
        }
        Kind::Undid(n) => earlier("undid", *n),
        Kind::Redid(n) => earlier("redid", *n),
        Kind::Imported(file) if change(&entry.delta).is_empty() => {
            format!("imported {file}: nothing that the case lacked")
        }
        Kind::Imported(file) => format!("imported {file}: {}", change(&entry.delta)),
        Kind::Changed => match own_change(entry) {
            words if !words.is_empty() => words,
            _ if entry.is_redacted => "changed words that have since been redacted".to_owned(),
            // An output may leave out all that differs, as it does some links.
            _ if let [only] = &entry.delta.items[..]
                && entry.delta.is_empty()
                && entry.origin.is_none() =>
            {
                format!("revised {}", only.id)
            }
            _ if entry.delta.is_empty() => "made a change that this copy already had".to_owned(),
            _ => "took back an earlier change".to_owned(),
        },
        Kind::Merged(merge) => merge_action(history, entry, merge),
        Kind::Redacted(Words::Item(id)) => format!("removed the words of {id} for good"),
        Kind::Redacted(words) => format!("removed {words} for good"),
        Kind::Lost => "could not recover the record that stood here".to_owned(),
    }
}

/// A merged record's priors can put a hypothesis out of play that its author never saw.
fn own_change(entry: &Entry) -> String {
    let after = &entry.delta.after.hypotheses;
    let unseen = entry.origin.iter().flat_map(|origin| &origin.without);
    let is_out = |id: &HypId| after.get(*id).is_ok_and(|it| it.role == Role::Retired);
    let unseen: Vec<HypId> = unseen.copied().filter(is_out).collect();
    if unseen.is_empty() {
        return change(&entry.delta);
    }
    let mut delta = entry.delta.clone();
    for &id in &unseen {
        if let Some(hypothesis) = Arc::make_mut(&mut delta.before).hypotheses.0.get_mut(id.0) {
            hypothesis.role = Role::Retired;
        }
    }
    let names = list(unseen.iter().map(|&id| &after[id].name));
    format!("{}, in a copy without {names}", change(&delta))
}

fn merge_action(history: &History, entry: &Entry, merge: &Merge) -> String {
    let mut words = format!("merged {}", merge.from);
    let first = history.start_of_step(entry).n;
    let brought = &history.entries()[first - 1..entry.n - 1];
    if !brought.is_empty() {
        let authors: IndexSet<_> = brought.iter().map(|entry| &entry.author).collect();
        words += &format!(": {} by {}", count(brought.len(), "record"), list(authors));
    }
    if !merge.settled.is_empty() {
        let values = count(merge.settled.len(), "value");
        words += &format!("; chose {values} that both had changed");
    }
    let rest = change(&entry.delta);
    if !rest.is_empty() {
        words += &format!("; {rest}");
    }
    words
}

/// The hypotheses and the estimate before a record or, if it ends a merge, before all of that.
fn start<'a>(history: &'a History, entry: &'a Entry) -> Option<(&'a Hypotheses, Belief)> {
    let first = history.start_of_step(entry);
    Some((&first.delta.before.hypotheses, history.before(first)?))
}

fn movement_of(
    name: &str,
    start: Option<&(&Hypotheses, Belief)>,
    after: &Belief,
    place: Place,
) -> String {
    let now = after.chance(place);
    let was = start.and_then(|(then, belief)| Some(belief.chance(then.place(place.id)?)));
    match was {
        Some(was) if was.to_string() != now.to_string() => words::shift(name, was, now),
        _ => format!("{name} {now}"),
    }
}

/// How each hypothesis moved, such as `Intruder 61.9% → 90.5%`.
pub fn short_movements(history: &History, entry: &Entry) -> Vec<String> {
    let Some(after) = entry.after() else {
        return Vec::new();
    };
    let before = start(history, entry);
    let hypotheses = &entry.delta.after.hypotheses;
    let places = hypotheses.places().into_iter();
    places
        .map(|place| {
            movement_of(
                &hypotheses.short_name(place.id),
                before.as_ref(),
                &after,
                place,
            )
        })
        .collect()
}

/// The one of [`short_movements`] that a summary gives.
pub fn movement(history: &History, entry: &Entry) -> String {
    let hypotheses = &entry.delta.after.hypotheses;
    movement_naming(history, entry, |id| hypotheses[id].name.to_string())
}

/// The same with a long name cut short, for the screen.
pub fn short_movement(history: &History, entry: &Entry) -> String {
    let hypotheses = &entry.delta.after.hypotheses;
    movement_naming(history, entry, |id| hypotheses.short_name(id))
}

fn movement_naming(history: &History, entry: &Entry, name: impl Fn(HypId) -> String) -> String {
    let Some(after) = entry.after() else {
        return String::new();
    };
    let mut tops = entry.delta.after.hypotheses.places();
    tops.retain(|place| place.depth() == 0);
    let subject = subject_among(&tops, &after);
    let before = start(history, entry);
    movement_of(&name(subject.id), before.as_ref(), &after, subject)
}

/// The action and its reason, for a narrow space. Where there is a reason, it takes the place of
/// what was done to an item in detail: `revised E3, "new ISP"`.
pub fn brief(history: &History, entry: &Entry) -> String {
    if entry.reason.is_empty() {
        return action(history, entry);
    }
    let action = match &entry.delta.items[..] {
        [item] if entry.kind == Kind::Changed => format!("{} {}", item_verb(item), item.id),
        _ => action(history, entry),
    };
    format!("{action}, \"{}\"", entry.reason)
}

/// The warning levels that the estimate passed with this record.
pub fn warnings(history: &History, entry: &Entry) -> Vec<String> {
    warnings_across(history, entry, entry)
}

/// The warning levels that the estimate passed over a run of records, and is still beyond.
pub fn warnings_across(history: &History, first: &Entry, last: &Entry) -> Vec<String> {
    let Some(((then, before), after)) = start(history, first).zip(last.after()) else {
        return Vec::new();
    };
    let crossed = Threshold::crossed((then, &before), (&last.delta.after.hypotheses, &after));
    crossed
        .iter()
        .map(|level| words::warning(&last.delta.after, level, &after))
        .collect()
}

/// The action, the reason and the movement on one line.
pub fn summary(history: &History, entry: &Entry) -> String {
    let reason = if entry.reason.is_empty() {
        String::new()
    } else {
        format!(", because \"{}\"", entry.reason)
    };
    format!(
        "{}{reason} · {}",
        action(history, entry),
        movement(history, entry)
    )
}

/// Whether a record matches a search: by its author, its reason, its action or the full text of an
/// item it touched.
pub fn mentions(history: &History, entry: &Entry, matches: impl Fn(&str) -> bool) -> bool {
    let mut texts = entry
        .delta
        .items
        .iter()
        .filter_map(|item| item.after.as_ref())
        .map(|item| &item.text);
    matches(&entry.author)
        || matches(&entry.reason)
        || texts.any(|text| matches(text))
        || matches(&action(history, entry))
}

pub fn time(entry: &Entry, zone: &TimeZone, format: &str) -> String {
    entry
        .time
        .to_zoned_datetime(zone.clone())
        .strftime(format)
        .to_string()
}

/// A change in one line. Past a few items, it counts them instead of spelling them out.
pub fn change(delta: &Delta) -> String {
    let mut parts = frame_changes(&delta.before, &delta.after);
    if delta.items.len() <= 2 {
        parts.extend(
            delta
                .items
                .iter()
                .filter_map(|item| item_change(item, &delta.after)),
        );
    } else {
        for verb in ["added", "revised", "retracted", "restored"] {
            let ids = || {
                delta
                    .items
                    .iter()
                    .filter(|item| item_verb(item) == verb)
                    .map(|item| item.id)
            };
            match ids().count() {
                0 => {}
                1..=6 => parts.push(format!("{verb} {}", list(ids()))),
                many => parts.push(format!("{verb} {}", count(many, "item"))),
            }
        }
    }
    parts.extend(dismissal_changes(&delta.before, &delta.after));
    parts.join("; ")
}

/// The parts of a change that its one line only counts, a line each.
pub fn details(delta: &Delta) -> impl Iterator<Item = String> {
    let items = delta
        .items
        .iter()
        .filter(|_| delta.items.len() > 2)
        .filter_map(|item| item_change(item, &delta.after));
    let old = &delta.before.panel;
    let new = &delta.after.panel;
    let reassigned = new.former.iter().skip(old.former.len()).map(|was| {
        let place = old
            .returns
            .iter()
            .position(|sent| sent.member == *was)
            .filter(|_| old.returns.len() == new.returns.len());
        place.map_or_else(
            || format!("{was} is removed"),
            |place| format!("{was} is now {}", new.returns[place].member),
        )
    });
    let returns = new
        .returns
        .iter()
        .skip(old.returns.len())
        .filter(|_| old.former.len() == new.former.len());
    items
        .chain(reassigned)
        .chain(returns.map(|sent| answers(sent, &delta.after)))
}

/// `label old → new`, if they differ.
fn arrow(label: &str, old: impl Display, new: impl Display) -> Option<String> {
    let [old, new] = [old.to_string(), new.to_string()].map(|text| {
        if text.is_empty() {
            "none".to_owned()
        } else {
            text
        }
    });
    (old != new).then(|| format!("{label} {old} → {new}").trim_start().to_owned())
}

fn or_none(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
