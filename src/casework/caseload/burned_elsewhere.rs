//! The sources that one case has burned and another still trusts.

use std::path::PathBuf;

use foldhash::HashMap;
use indexmap::IndexMap;
use jiff::Timestamp;

use super::LoadedCase;
use super::copies::latest_copies;
use crate::analysis::sources::Prospect;
use crate::case::{Case, ItemId, Name, Ruling, Source};
use crate::inference::Variation;
use crate::journal::{Entry, History, Kind};

/// A source on which an open case leans, though another case has burned it.
#[derive(Clone, Debug)]
pub struct StillTrusted {
    /// As the open case spells it.
    pub name: Name,
    /// The earliest burn first.
    pub burned_in: Vec<PathBuf>,
    /// Its reports that are in force, and others' retellings of it.
    pub items: Vec<ItemId>,
    /// The estimate without those.
    pub prospect: Prospect,
}

/// For each source, when and where it was burned, the earliest first.
type Burns<'a> = HashMap<&'a Name, Vec<(Timestamp, &'a LoadedCase)>>;

/// For each of the cases, in order, the sources that it should look at again, the one that moves it
/// most first. A closed case has none.
pub fn still_trusted<'a>(
    cases: impl IntoIterator<Item = &'a LoadedCase>,
) -> Vec<Vec<StillTrusted>> {
    let cases: Vec<&LoadedCase> = cases.into_iter().collect();
    let mut burns = Burns::default();
    for loaded in latest_copies(cases.iter().copied()) {
        for (name, entry) in burn_records(loaded.history()) {
            // One outlet's lie says nothing of the others that go by the same name.
            if !loaded.model.case().frame().source(name).category {
                burns.entry(name).or_default().push((entry.time, loaded));
            }
        }
    }
    for places in burns.values_mut() {
        places.sort_by_key(|(time, _)| *time);
    }
    cases.iter().map(|case| in_case(case, &burns)).collect()
}

fn in_case(loaded: &LoadedCase, burns: &Burns) -> Vec<StillTrusted> {
    let model = &loaded.model;
    let case = model.case();
    if burns.is_empty() || case.frame().is_closed() {
        return Vec::new();
    }
    let mut leaned_on: IndexMap<&Name, Vec<ItemId>> = IndexMap::new();
    for (id, item) in case.items().filter(|(_, item)| !item.retracted) {
        for name in case.tellers(item).filter(|name| burns.contains_key(name)) {
            leaned_on.entry(name).or_default().push(id);
        }
    }
    if leaned_on.is_empty() {
        return Vec::new();
    }
    let graded = grading_times(loaded.history());
    let mut found = Vec::new();
    for (name, items) in leaned_on {
        let places = burns.get(name).into_iter().flatten();
        let elsewhere = places.filter(|(_, other)| other.lineage() != loaded.lineage());
        let Some(&(since, _)) = elsewhere.clone().next() else {
            continue;
        };
        if !awaits_a_ruling(case, name, graded.get(name).copied(), since) {
            continue;
        }
        let without = model.posterior_if(Variation::Without(&items));
        found.push(StillTrusted {
            name: name.clone(),
            burned_in: elsewhere.map(|(_, it)| it.path().to_owned()).collect(),
            prospect: Prospect::of(model, without.as_ref().unwrap_or(model.posterior())),
            items,
        });
    }
    found.sort_by(|a, b| b.prospect.gap().total_cmp(&a.prospect.gap()));
    found
}

/// Whether a case has yet to answer the news that a source was first burned at `since`. Later burns
/// are that same news spreading, and call for no second answer.
fn awaits_a_ruling(case: &Case, name: &Name, graded: Option<Timestamp>, since: Timestamp) -> bool {
    let source = case.frame().source(name);
    let is_answered = is_ruled_on(source, since) || graded.is_some_and(|time| time > since);
    let counts_for_nothing = source.stated_trust(&case.frame().grades) == Some(0.0);
    !(is_answered || counts_for_nothing || source.category)
}

/// Whether a source is burned, or has been kept since a burn elsewhere.
pub fn is_ruled_on(source: &Source, since: Timestamp) -> bool {
    source.ruling.is_some_and(|ruling| match ruling {
        Ruling::Burned => true,
        Ruling::Kept(time) => time >= since,
    })
}

/// Each source that a record in force changed, with what it was and what it became.
fn source_changes(history: &History) -> impl Iterator<Item = (&Entry, &Name, &Source, &Source)> {
    history.in_force().flat_map(|entry| {
        let before = &entry.delta.before;
        let changed = entry.delta.after.sources.changed_since(&before.sources);
        changed
            .map(move |(name, new)| (entry, name, before.source(name), new))
            .filter(|(_, _, old, new)| old != new)
    })
}

/// The sources that a case has burned, each with the record that did so.
pub fn burn_records(history: &History) -> HashMap<&Name, &Entry> {
    let sources = history.case().frame().sources.iter();
    let burned = sources.filter(|(_, source)| source.is_burned());
    // A case that was made from a document may have had them from its first record.
    let mut records: HashMap<&Name, &Entry> = burned
        .map(|(name, _)| (name, &history.entries()[0]))
        .collect();
    if records.is_empty() {
        return records;
    }
    for (entry, name, old, new) in source_changes(history) {
        if let Some(record) = records.get_mut(name)
            && new.is_burned()
            && !old.is_burned()
        {
            *record = entry;
        }
    }
    records
}

/// The reason that was given for burning a source. It is blank if there was none.
pub fn reason_for_burn<'a>(history: &'a History, name: &Name) -> &'a str {
    let records = burn_records(history);
    records.get(name).map_or("", |&entry| &entry.reason)
}

/// When someone last set each source's grade or trust. An import is nobody's second thought.
pub fn grading_times(history: &History) -> HashMap<&Name, Timestamp> {
    source_changes(history)
        .filter(|(entry, ..)| entry.kind == Kind::Changed)
        .filter(|(_, _, old, new)| old.grade != new.grade || old.trust != new.trust)
        .map(|(entry, name, ..)| (name, entry.time))
        .collect()
}
