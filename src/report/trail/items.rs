//! What a change did to an item.

use super::arrow;
use crate::case::{Field, Frame, HypId, Hypothesis, Item, ItemDelta, Outcome, Role, When};
use crate::report::{provenance, words};
use crate::text::quote;

pub(super) fn item_verb(delta: &ItemDelta) -> &'static str {
    match (
        delta.before.as_ref().map(|item| item.retracted),
        delta.after.as_ref().map(|item| item.retracted),
    ) {
        (None, _) => "added",
        (_, None) => "removed",
        (Some(false), Some(true)) => "retracted",
        (Some(true), Some(false)) => "restored",
        _ => "revised",
    }
}

pub(super) fn item_change(delta: &ItemDelta, frame: &Frame) -> Option<String> {
    let id = delta.id;
    let verb = item_verb(delta);
    let Some(new) = &delta.after else {
        return Some(format!("{verb} {id}"));
    };
    Some(match delta.before.as_ref().filter(|_| verb == "revised") {
        Some(old)
            if old.outcome == Outcome::Pending
                && new.outcome != Outcome::Pending
                && old.assessment == new.assessment =>
        {
            format!(
                "marked {id} {} as {} {}",
                quote(&new.marked_text()),
                new.outcome.word(),
                new.date.on()
            )
        }
        Some(old) => format!(
            "revised {id}: {}",
            Some(item_differences(old, new, frame).join(", ")).filter(|parts| !parts.is_empty())?
        ),
        None if verb == "added" => format!(
            "{verb} {id} {}{}",
            quote(&words::headline(new)),
            provenance::with(new)
        ),
        None => format!("{verb} {id} {}", quote(&words::headline(new))),
    })
}

fn end_of_fact(old: Option<&When>, new: Option<&When>) -> String {
    match (old.map(When::in_prose), new.map(When::on)) {
        (None, Some(new)) => format!("the fact ended {new}"),
        (Some(old), Some(new)) => format!("the fact ended {new}, not {old}"),
        (_, None) => "the fact has not ended".to_owned(),
    }
}

/// Each value that differs between two versions of an item, such as `Fault 10% → 5%`.
pub fn item_differences(old: &Item, new: &Item, frame: &Frame) -> Vec<String> {
    let shown = |item: &Item, id| {
        format!(
            "{}{}",
            if item.assessment.is_ratios() {
                "ratio "
            } else {
                ""
            },
            item.assessment.shown(id, &frame.hypotheses)
        )
    };
    // A part that inherits its value is covered by its parent, and a parent that names none by its
    // parts.
    let has_parts = |id| frame.hypotheses.family(Some(id)).next().is_some();
    let is_named = |id| old.assessment.names(id) || new.assessment.names(id);
    let inherits = |id| frame.hypotheses.lineage(id).skip(1).any(is_named);
    let value = |(id, hypothesis): (HypId, &Hypothesis)| match hypothesis.role {
        Role::Active if !is_named(id) && (inherits(id) || has_parts(id)) => None,
        Role::Active => arrow(&hypothesis.name, shown(old, id), shown(new, id)),
        _ => (old.assessment.names(id) != new.assessment.names(id)
            || (new.assessment.names(id) && shown(old, id) != shown(new, id)))
        .then(|| format!("{} {}", hypothesis.name, shown(new, id))),
    };
    let field = |field: Field| {
        let text = |item: &Item| match (field, field.get(item)) {
            (_, text) if field.is_prose() && !text.is_empty() => quote(&(item.marking() + &text)),
            (Field::Outcome, _) => item.outcome.word().to_owned(),
            (Field::HalfLife, _) if item.is_lasting() => "a lasting fact".to_owned(),
            (_, text) => text,
        };
        let label = field.label().to_lowercase();
        if field == Field::HalfLife && old.half_life.is_none() && new.is_lasting() {
            return Some("now a lasting fact".to_owned());
        }
        if field == Field::HalfLife && old.is_lasting() && new.half_life.is_none() {
            return Some("no longer a lasting fact".to_owned());
        }
        if field == Field::Until && old.until != new.until {
            return Some(end_of_fact(old.until.as_ref(), new.until.as_ref()));
        }
        let references = match field {
            Field::Links => provenance::link_changes(old, new),
            Field::Files => provenance::file_changes(old, new),
            _ => None,
        };
        if let Some(change) = references {
            return Some(new.marking() + &change);
        }
        (field.get(old) != field.get(new)).then(|| {
            arrow(&label, text(old), text(new)).unwrap_or_else(|| format!("{label} reworded"))
        })
    };
    let mut parts: Vec<String> = frame
        .hypotheses
        .all()
        .filter_map(value)
        .chain(Field::ALL.into_iter().filter_map(field))
        .collect();
    if parts.is_empty() && old.assessment != new.assessment {
        parts.push("the same values, stated another way".to_owned());
    }
    parts
}
