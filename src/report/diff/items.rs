//! Sentences about what became of items.

use indexmap::IndexSet;

use super::{Form, few, quoted};
use crate::analysis::diff::{ChangedItem, Part};
use crate::case::{Field, Frame, HypId, Item, ItemId, Outcome, When, long_date};
use crate::report::provenance;
use crate::text::{capitalise, count, first_words, list};

/// `E3 "Leave is cancelled" from Heron`. One whose words may not be given goes by its date.
fn name(changed: &ChangedItem, form: Form) -> String {
    let Some(item) = &changed.named else {
        return "an item".to_owned();
    };
    let source = item.source.as_ref().map(|source| format!(" from {source}"));
    let source = source.unwrap_or_default();
    if item.text.is_empty() {
        return format!("an item of {}{source}", item.date.in_prose());
    }
    format!("{}{source}", words(changed.id, item, form))
}

fn words(id: ItemId, item: &Item, form: Form) -> String {
    let text = quoted(&(item.marking() + &first_words(&item.text, form.pick(90, 80))));
    form.pick(format!("{id} {text}"), text)
}

/// "E1, E9–E12", or nothing if that would be too long to take in.
fn ids(items: &[&ChangedItem]) -> Option<String> {
    const MOST_RUNS: usize = 8;
    let mut ids: Vec<ItemId> = items.iter().map(|item| item.id).collect();
    ids.sort_unstable();
    let mut runs = Vec::new();
    for run in ids.chunk_by(|a, b| a.index() + 1 == b.index()) {
        match run {
            [first, _, .., last] => runs.push(format!("{first}–{last}")),
            _ => runs.extend(run.iter().map(ItemId::to_string)),
        }
    }
    (runs.len() <= MOST_RUNS).then(|| list(runs))
}

/// "3 items (E1, E16 and E17)".
pub fn counted(items: &[&ChangedItem], noun: &str, form: Form) -> String {
    let number = count(items.len(), noun);
    match ids(items).filter(|_| form == Form::Full) {
        Some(ids) => format!("{number} ({ids})"),
        None => number,
    }
}

/// " from Heron and Radar", if a few sources gave them all.
fn from_whom(items: &[&ChangedItem]) -> String {
    let sources = items.iter().map(|it| it.named.as_ref()?.source.as_ref());
    match sources.collect::<Option<IndexSet<_>>>() {
        Some(sources) if sources.len() <= 3 => format!(" from {}", list(sources)),
        _ => String::new(),
    }
}

/// One item by name, or several by their number and sources.
pub fn some(items: &[&ChangedItem], form: Form) -> String {
    match items {
        [only] => name(only, form),
        _ => counted(items, "item", form) + &from_whom(items),
    }
}

pub fn all_of(part: &Part) -> Vec<&ChangedItem> {
    part.items.iter().collect()
}

/// `, among them "…"`, if there are several and one may be quoted.
fn example(part: &Part, form: Form) -> String {
    let mut named = part.items.iter().filter_map(|changed| {
        let item = changed.named.as_ref().filter(|it| !it.text.is_empty())?;
        let absent = is_absent(changed).then_some(" (not seen)");
        Some(words(changed.id, item, form) + absent.unwrap_or_default())
    });
    let first = named.next().filter(|_| part.items.len() > 1);
    first.map_or_else(String::new, |it| format!(", among them {it}"))
}

fn is_absent(changed: &ChangedItem) -> bool {
    let after = changed.after.as_ref();
    after.is_some_and(|item| item.outcome == Outcome::Absent)
}

pub fn told(part: &Part, form: Form, predicate: &str) -> String {
    let subject = capitalise(&some(&all_of(part), form));
    format!("{subject} {predicate}{}", example(part, form))
}

pub fn was_or_were(number: usize) -> &'static str {
    if number == 1 { "was" } else { "were" }
}

pub fn were(part: &Part, form: Form, done: &str) -> String {
    let verb = was_or_were(part.items.len());
    told(part, form, &format!("{verb} {done}"))
}

pub fn added(part: &Part, form: Form) -> String {
    let [only] = &part.items[..] else {
        let items = some(&all_of(part), form);
        return format!("New evidence: {items} were added{}", example(part, form));
    };
    let readings = only.after.iter().flat_map(|item| &item.readings);
    let done = if is_absent(only) {
        "was looked for and not seen"
    } else if readings.clone().all(|reading| reading.said_yes) {
        "was added"
    } else if readings.clone().any(|reading| reading.said_yes) {
        "was added, with readings that disagree"
    } else {
        "was added, with readings that say no"
    };
    let named = only.named.as_deref().filter(|_| form == Form::Full);
    let references = named.map(provenance::with).unwrap_or_default();
    format!("New evidence: {} {done}{references}", name(only, form))
}

pub fn uncounted(part: &Part, form: Form) -> String {
    let is_later = |it: &&ChangedItem| {
        it.after
            .as_ref()
            .is_some_and(|it| it.date.day() > part.to.as_of)
    };
    let done = match part.items.iter().filter(is_later).count() {
        0 => "added unassessed",
        later if later == part.items.len() => "added with a date that is still to come",
        _ => "added, unassessed or with dates that are still to come",
    };
    were(part, form, done)
}

pub fn unreached(part: &Part, form: Form) -> String {
    let date = long_date(part.to.as_of);
    let predicate = format!("stopped counting, as the date of the estimate went back to {date}");
    told(part, form, &predicate)
}

pub fn observed(part: &Part, form: Form) -> String {
    let absent = part.items.iter().filter(|it| is_absent(it)).count();
    let outcome = match (part.items.len() - absent, absent) {
        (_, 0) => "seen".to_owned(),
        (0, _) => "not seen".to_owned(),
        (seen, absent) => format!("{seen} seen and {absent} not"),
    };
    let done = match only_version(part) {
        Some((_, new)) => format!("watched for, and {outcome} {}", new.date.on()),
        None => format!("watched for, and {outcome}"),
    };
    were(part, form, &done)
}

pub fn ended(part: &Part, form: Form) -> String {
    let until = only_version(part).and_then(|(_, new)| new.until.as_ref());
    let when = until.map(|date| format!(" after {}", date.in_prose()));
    let predicate = format!("stopped being so{}", when.unwrap_or_default());
    told(part, form, &predicate)
}

fn only_version(part: &Part) -> Option<(&Item, &Item)> {
    let [only] = &part.items[..] else { return None };
    only.before.as_deref().zip(only.after.as_deref())
}

pub fn revised(part: &Part, form: Form) -> String {
    let Some((old, new)) = only_version(part) else {
        return were(part, form, "revised");
    };
    let mut details = Vec::from_iter(numbers(old, new, &part.from.frame, &part.to.frame, form));
    let fields = Field::ALL.into_iter();
    details.extend(fields.filter_map(|it| field(it, old, new, form)));
    if details.is_empty() {
        return were(part, form, "restated");
    }
    let details = few(details, form.pick(6, 2), "change").join("; ");
    were(part, form, &format!("revised: {details}"))
}

/// `its likelihood went from 80% to 60% under "Attack"`.
fn numbers(old: &Item, new: &Item, then: &Frame, now: &Frame, form: Form) -> Option<String> {
    let hypotheses = &now.hypotheses;
    let is_restated = old.assessment.is_ratios() != new.assessment.is_ratios();
    let shown = |item: &Item, id| match item.assessment.shown(id, hypotheses) {
        blank if blank.is_empty() => "a blank".to_owned(),
        ratio if is_restated && item.assessment.is_ratios() => format!("a ratio of {ratio}"),
        value => value,
    };
    let is_named = |id| old.assessment.names(id) || new.assessment.names(id);
    // A part that inherits is covered by its whole, and a whole that names no value by its parts.
    let is_told = |&id: &HypId| {
        let has_parts = hypotheses.family(Some(id)).next().is_some();
        let is_answered = then.hypotheses.place(id).is_some() || !shown(old, id).contains("blank");
        is_answered && (is_named(id) || !(has_parts || hypotheses.lineage(id).any(is_named)))
    };
    let value = |id: HypId| {
        let (was, is) = (shown(old, id), shown(new, id));
        let name = quoted(hypotheses[id].label());
        (was != is).then(|| format!("from {was} to {is} under {name}"))
    };
    let values: Vec<String> = hypotheses
        .in_play()
        .filter(is_told)
        .filter_map(value)
        .collect();
    let most = form.pick(5, 2);
    let more = match values.len().saturating_sub(most) {
        0 => None,
        rest => Some(format!("changed under {}", count(rest, "other"))),
    };
    let noun = match new.assessment.is_ratios() {
        true if !is_restated => "ratio",
        _ => "likelihood",
    };
    let values = list(values.into_iter().take(most).chain(more));
    (!values.is_empty()).then(|| format!("its {noun} went {values}"))
}

/// It quotes no old wording, which a brief must not give.
fn field(field: Field, old: &Item, new: &Item, form: Form) -> Option<String> {
    if field.get(old) == field.get(new) {
        return None;
    }
    let value = |item: &Item| match field {
        Field::Date => item.date.long(),
        Field::Until => item.until.as_ref().map(When::long).unwrap_or_default(),
        Field::ReviewBy => item.review_by.map(long_date).unwrap_or_default(),
        Field::Deadline => item.deadline.map(long_date).unwrap_or_default(),
        Field::Outcome => item.outcome.word().to_owned(),
        _ => field.get(item),
    };
    let changed = || Some(format!("its {} changed", field.label().to_lowercase()));
    let label = match field {
        Field::Cluster | Field::RestsOn => return None,
        Field::Text => return Some("it was reworded".to_owned()),
        Field::Links if form == Form::Full && !new.links.is_empty() => {
            return Some(format!("it now links to {}", list(&new.links)));
        }
        Field::Files if form == Form::Full && !new.files.is_empty() => {
            let files = list(new.files.iter().map(provenance::file));
            return Some(format!("it now has {files} attached"));
        }
        Field::Readings | Field::Links | Field::Files | Field::Classification => return changed(),
        _ if field.is_prose() => return changed(),
        Field::Provisional if new.provisional => return Some("it is now provisional".to_owned()),
        Field::Provisional => return Some("it is no longer provisional".to_owned()),
        Field::HalfLife if new.is_lasting() => return Some("it is now a lasting fact".to_owned()),
        Field::HalfLife if old.is_lasting() && new.half_life.is_none() => {
            return Some("it is no longer a lasting fact".to_owned());
        }
        Field::Given if new.given.is_empty() => {
            return Some("it is now judged by itself".to_owned());
        }
        Field::Given => {
            let given = form.pick(list(&new.given), count(new.given.len(), "other item"));
            return Some(format!("it is now judged given {given}"));
        }
        Field::Until => "last day".to_owned(),
        Field::ReviewBy => "review date".to_owned(),
        Field::Detection => "chance of being detected".to_owned(),
        _ => field.label().to_lowercase(),
    };
    Some(match (value(old), value(new)) {
        (was, is) if was.is_empty() => format!("its {label} is now {is}"),
        (was, is) if is.is_empty() => format!("its {label}, {was}, was removed"),
        (was, is) => format!("its {label} went from {was} to {is}"),
    })
}
