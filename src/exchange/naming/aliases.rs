//! The names that an output gave, for reading it back.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{NameSet, Names, listed_in, used_by};
use crate::case::{Case, Frame, Item, Name, Named};
use crate::journal::History;

#[derive(Debug)]
pub struct Aliases {
    names: Names,
    /// By source, its alias as it was typed.
    typed: HashMap<Name, Name>,
    originals: HashMap<(Named, Name), Name>,
}

fn typed_in(frame: &Frame) -> HashMap<Name, Name> {
    let sources = frame.sources.iter();
    let aliased = sources.filter_map(|(name, it)| Some((name.clone(), it.alias.clone()?)));
    aliased.collect()
}

/// Whether one frame gives some source an alias that the other does not.
fn has_aliases_beyond(one: &Frame, other: &Frame) -> bool {
    let mut changed = one.sources.changed_since(&other.sources);
    changed.any(|(name, source)| source.alias.is_some() && source.alias != other.source(name).alias)
}

impl Aliases {
    /// What this case's names are called under the aliases of `frame`.
    pub fn of(case: &Case, frame: &Frame) -> Self {
        let used = case.items().flat_map(|(_, item)| used_by(item));
        let all: NameSet = used.chain(listed_in(case.frame())).collect();
        let mut names = Names::new(&all, None, frame);
        let mut originals = HashMap::default();
        for (kind, name) in all {
            originals.insert((kind, names.of(kind, &name)), name);
        }
        Self {
            names,
            typed: typed_in(frame),
            originals,
        }
    }

    /// Under each set of aliases that the case has had, the latest first.
    pub fn ever_in(history: &History) -> Vec<Self> {
        // Each costs a pass over the case, so past these only a changed alias is worth one.
        const MOST_SETS: usize = 4;
        let mut all: Vec<Self> = Vec::new();
        let mut next = &Frame::default();
        for entry in history.entries().iter().rev() {
            let frame = &*entry.delta.after;
            let has_others = has_aliases_beyond(frame, next);
            let lacks_some = has_aliases_beyond(next, frame);
            next = frame;
            if !has_others && (!lacks_some || all.len() >= MOST_SETS) {
                continue;
            }
            let typed = typed_in(frame);
            let is_within = |later: &Self| {
                let mut typed = typed.iter();
                typed.all(|(name, alias)| later.typed.get(name) == Some(alias))
            };
            let is_met = all.iter().any(|later| later.typed == typed)
                || (all.len() >= MOST_SETS && all.iter().any(is_within));
            if !typed.is_empty() && !is_met {
                all.push(Self::of(history.case(), frame));
            }
        }
        all
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.names.mentions.replace(text)
    }

    /// Each name in a text as it is written there, with what replaces it.
    pub fn replaced_in(&self, text: &str) -> Vec<(String, String)> {
        self.names.mentions.found_in(text)
    }

    /// The frame with its hypotheses named as they are for others.
    pub fn on_hypotheses(&self, frame: &Frame) -> Frame {
        let mut frame = frame.clone();
        for hypothesis in &mut frame.hypotheses.0 {
            let key = (Named::Hypothesis, hypothesis.name.clone());
            if let Some(given) = self.names.given.get(&key) {
                hypothesis.name = given.clone();
            }
        }
        frame
    }

    /// Whether an output leaves out this item's links and files.
    pub fn are_betrayed_by(&self, item: &Item, frame: &Frame) -> bool {
        self.names.are_betrayed_by(item, frame)
    }

    pub fn original<'a>(&'a self, kind: Named, given: &'a Name) -> &'a Name {
        self.originals.get(&(kind, given.clone())).unwrap_or(given)
    }

    /// Whether `given` is a source's alias, under any number, and no other source's own name.
    pub fn may_call(&self, source: &Name, given: &Name) -> bool {
        let original = self.originals.get(&(Named::Source, given.clone()));
        let unnumbered = given.rsplit_once(" (").map_or(&**given, |(start, _)| start);
        let alias = self.typed.get(source);
        original != Some(given) && alias.is_some_and(|it| it == given || it.is(unnumbered))
    }
}
