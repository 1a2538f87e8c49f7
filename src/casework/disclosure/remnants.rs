//! Where a part of a hidden name still stands in an output, because it may mean something else.

use indexmap::{IndexMap, IndexSet};

use super::Trail;
use crate::case::Case;
use crate::exchange::naming::{Mentions, used_by};
use crate::text::{list, quote};

/// A warning for each name. `parts` gives the name that each part is of.
pub fn warnings(parts: &Mentions, case: &Case, trail: Option<&Trail>) -> Vec<String> {
    if parts.is_empty() {
        return Vec::new();
    }
    let mut places: IndexMap<(String, String), IndexSet<String>> = IndexMap::new();
    let mut search = |text: &str, place: &dyn Fn() -> String| {
        for found in parts.found_in(text) {
            places.entry(found).or_default().insert(place());
        }
    };
    let frame = case.frame();
    search(&frame.question, &|| "the question".to_owned());
    search(&frame.notes, &|| "the case's notes".to_owned());
    for text in frame.conclusion.iter().flat_map(|it| it.texts()) {
        search(text, &|| "the conclusion".to_owned());
    }
    for (_, hypothesis) in frame.hypotheses.all() {
        search(&hypothesis.name, &|| "a hypothesis".to_owned());
    }
    for (id, item) in case.items() {
        for text in item.prose() {
            search(text, &|| id.to_string());
        }
        for (_, name) in used_by(item) {
            search(&name, &|| id.to_string());
        }
    }
    let records = trail.and_then(Trail::records);
    for entry in records.into_iter().flat_map(|it| it.entries()) {
        search(&entry.reason, &|| format!("the reason for #{}", entry.n));
    }
    let briefing = trail.and_then(Trail::last_briefing);
    for part in briefing.into_iter().flat_map(|it| &it.diff.parts) {
        for record in &part.records {
            search(&record.reason, &|| format!("the reason for #{}", record.n));
        }
    }
    let warning = |((part, name), places): ((String, String), IndexSet<String>)| {
        let part = quote(&part);
        format!(
            "{part}, a part of the name {name}, stands in {}",
            list(places)
        )
    };
    places.into_iter().map(warning).collect()
}
