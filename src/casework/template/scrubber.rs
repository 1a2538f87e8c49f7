//! Taking out of the words that carry whatever belongs to the old case alone.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::dates;
use crate::case::marking::marks_in;
use crate::case::{Case, Frame, Item, ItemId, Name, Named};
use crate::casework::disclosure::Quotations;
use crate::exchange::naming::{Mentions, NameSet, Names, listed_in, used_by};
use crate::journal::History;
use crate::text::{list, quote};

const SOURCE: &str = "[source]";
const EVIDENCE: &str = "[evidence]";

pub(super) struct Scrubber {
    names: Names,
    /// The items that stay behind.
    evidence: Quotations,
    /// Each item's id, with what it now is.
    ids: Mentions,
    /// What each name has become, since two that differed only by a date must still differ.
    given: HashMap<(Named, Name), Name>,
    has_hidden_a_source: bool,
    has_hidden_a_date: bool,
}

impl Scrubber {
    /// `kept` are the items that carry, in their new order.
    pub fn new(case: &Case, history: Option<&History>, kept: &[ItemId]) -> Self {
        let mut evidence = Quotations::default();
        let mut ids = Mentions::default();
        for (id, item) in case.items() {
            match kept.binary_search(&id) {
                Ok(index) => ids.insert(&id.to_string(), &ItemId::at(index).to_string()),
                Err(_) => {
                    ids.insert(&id.to_string(), EVIDENCE);
                    evidence.insert(&item.text);
                }
            }
        }
        Self {
            names: Names::without_sources(&names_ever_in(case, history), case.frame(), SOURCE),
            evidence,
            ids,
            given: HashMap::default(),
            has_hidden_a_source: false,
            has_hidden_a_date: false,
        }
    }

    /// A marking that is typed among the words stays as it is, even if it names a source.
    pub fn text(&mut self, text: &str) -> String {
        let marks = marks_in(text).into_iter();
        let mut marks: Vec<_> = marks.filter_map(|it| text.substr_range(it)).collect();
        marks.sort_by_key(|mark| mark.start);
        let mut scrubbed = String::new();
        let mut done = 0;
        for mark in marks {
            if mark.start >= done {
                scrubbed += &self.words(&text[done..mark.start]);
                scrubbed += &text[mark.start..mark.end];
                done = mark.end;
            }
        }
        scrubbed + &self.words(&text[done..])
    }

    fn words(&mut self, text: &str) -> String {
        let nameless = self.names.text(text);
        let dateless = dates::hidden_in(&nameless);
        self.has_hidden_a_source |= nameless != text;
        self.has_hidden_a_date |= dateless != nameless;
        dateless
    }

    /// A rationale may also quote the evidence, or cite it by its id.
    pub fn rationale(&mut self, text: &str) -> String {
        let unquoted = self.evidence.out_of_remark(text);
        let renumbered = self.ids.replace(&unquoted).into_owned();
        self.text(&renumbered)
    }

    pub fn hypothesis(&mut self, name: &Name) -> Name {
        self.name(Named::Hypothesis, name)
    }

    pub fn assumption(&mut self, name: &Name) -> Name {
        self.name(Named::Assumption, name)
    }

    fn name(&mut self, kind: Named, name: &Name) -> Name {
        let key = (kind, name.clone());
        if let Some(given) = self.given.get(&key) {
            return given.clone();
        }
        let wanted = self.text(name);
        let others = self.given.iter().filter(|((of, _), _)| *of == kind);
        let taken: HashSet<&Name> = others.map(|(_, given)| given).collect();
        let given = Name::unlike(&wanted, &taken);
        self.given.insert(key, given.clone());
        given
    }

    /// What it has replaced, and each part of a source's name that it left because the question or
    /// a hypothesis uses that word too.
    pub fn cautions(&self, frame: &Frame, indicators: &[Item]) -> Vec<String> {
        let mut cautions = Vec::new();
        let hidden = [
            (self.has_hidden_a_source, SOURCE),
            (self.has_hidden_a_date, dates::DATE),
        ];
        let hidden: Vec<&str> = hidden.iter().filter(|it| it.0).map(|it| it.1).collect();
        if !hidden.is_empty() {
            cautions.push(format!("reword it where it now says {}", list(hidden)));
        }
        let mut texts = vec![frame.question.as_str()];
        texts.extend(
            frame
                .hypotheses
                .0
                .iter()
                .flat_map(|it| [&*it.name, &**it.label()]),
        );
        texts.extend(indicators.iter().flat_map(|it| [&*it.text, &*it.rationale]));
        let found = texts.iter().flat_map(|it| self.names.parts().found_in(it));
        let parts: IndexSet<String> = found.map(|(part, _)| quote(&part)).collect();
        for part in parts {
            cautions.push(format!(
                "{part} is kept, though it is part of a source's name, since the question or a \
                 hypothesis uses it"
            ));
        }
        cautions
    }
}

/// The hypotheses' names, and all that a source has been called: one that was since renamed or
/// undone may still be named in a text.
fn names_ever_in(case: &Case, history: Option<&History>) -> NameSet {
    let mut names: NameSet = listed_in(case.frame()).collect();
    let mut frames = vec![case.frame()];
    let mut items: Vec<&Item> = case.items().map(|(_, item)| item).collect();
    for entry in history.into_iter().flat_map(History::entries) {
        if !Arc::ptr_eq(&entry.delta.before, &entry.delta.after) {
            frames.push(&entry.delta.before);
        }
        items.extend(
            entry
                .delta
                .items
                .iter()
                .filter_map(|it| it.before.as_deref()),
        );
    }
    items.extend(case.frame().panel.submissions.iter().map(|it| &it.item));

    let mut seen = &Frame::default();
    for frame in frames {
        let sources: Vec<_> = frame.sources.changed_since(&seen.sources).collect();
        let origins = frame
            .origins
            .changed_since(&seen.origins)
            .map(|(_, origin)| origin);
        let aliases = sources
            .iter()
            .filter_map(|(_, source)| source.alias.as_ref());
        let named = sources
            .iter()
            .map(|&(name, _)| name)
            .chain(origins)
            .chain(aliases);
        names.extend(named.map(|name| (Named::Source, name.clone())));
        seen = frame;
    }
    for item in items {
        names.extend(used_by(item));
        let sensors = item.readings.iter().flat_map(|it| Name::parse(&it.sensor));
        names.extend(sensors.map(|sensor| (Named::Source, sensor)));
    }
    names
}
