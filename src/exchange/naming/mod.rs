//! What sources, clusters, assumptions and the like are called in an output.

mod aliases;
mod mentions;
mod parts;

use std::borrow::Cow;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

pub use self::aliases::Aliases;
pub use self::mentions::{Mentions, words};
pub use self::parts::distinctive;
use crate::case::{Frame, Item, ItemWords, Name, Named};

pub const WITHHELD_SOURCE: &str = "Withheld source";
/// What stands in place of a withheld item's words, where something else quotes them.
pub const QUOTATION: &str = "[withheld]";

pub type NameSet = IndexSet<(Named, Name), RandomState>;

pub fn used_by(item: &Item) -> impl Iterator<Item = (Named, Name)> {
    let lists = item.words().filter_map(|(_, words)| match words {
        ItemWords::Names(kind, names) => Some((kind, names)),
        _ => None,
    });
    lists.flat_map(|(kind, names)| names.iter().map(move |name| (kind, name.clone())))
}

pub fn listed_in(frame: &Frame) -> impl Iterator<Item = (Named, Name)> {
    let sources = frame.sources.keys().chain(frame.origins.values());
    let clusters = frame.clusters.keys().chain(frame.origins.keys());
    let hypotheses = frame
        .hypotheses
        .all()
        .flat_map(|(_, it)| [&it.name, it.label()]);
    sources
        .map(|name| (Named::Source, name))
        .chain(clusters.map(|name| (Named::Cluster, name)))
        .chain(frame.assumptions.keys().map(|it| (Named::Assumption, it)))
        .chain(frame.alternatives.keys().map(|it| (Named::Alternative, it)))
        .chain(hypotheses.map(|name| (Named::Hypothesis, name)))
        .map(|(kind, name)| (kind, name.clone()))
}

/// Two things never come to share a name, which would make them one and change the estimate.
#[derive(Debug, Default)]
pub struct Names {
    /// The only sources, clusters and assumptions that may be named, if anything is withheld.
    released: Option<NameSet>,
    given: HashMap<(Named, Name), Name>,
    taken: HashSet<(Named, Name)>,
    /// The last number that was put after each wanted name.
    numbered: HashMap<String, usize>,
    mentions: Mentions,
    /// The distinctive words of the hidden names, each standing for its name.
    parts: Mentions,
    has_aliases: bool,
}

impl Names {
    /// `all` holds the names in use, and `present` their aliases.
    pub fn new(all: &NameSet, released: Option<NameSet>, present: &Frame) -> Self {
        let mut names = Self {
            released,
            taken: all.iter().cloned().collect(),
            ..Self::default()
        };
        let mut aliased = Vec::new();
        let mut hidden = IndexMap::new();
        for (kind, name) in all.iter().filter(|(kind, _)| *kind == Named::Source) {
            if names.withholds(*kind, name) {
                let stand_in = names.of(*kind, name);
                hidden.insert(name, stand_in);
            } else if let Some(alias) = &present.source(name).alias {
                aliased.push((name, alias));
                hidden.insert(name, alias.clone());
            }
        }
        // An alias such as "a friend of Heron" must not give Heron away.
        names.hide(&hidden, all, present);
        let wanted: Vec<String> = aliased.iter().map(|(_, it)| names.text(it)).collect();
        for (&(name, alias), wanted) in aliased.iter().zip(wanted) {
            let keeps_own_name = alias.to_lowercase().contains(&name.to_lowercase());
            let wanted = if keeps_own_name { alias } else { &*wanted };
            let given = names.give(Named::Source, name, wanted);
            hidden.insert(name, given);
            names.has_aliases = true;
        }
        names.hide(&hidden, all, present);
        names
    }

    /// Has `stand_in` put for every source in texts, whatever its alias.
    pub fn without_sources(all: &NameSet, present: &Frame, stand_in: &str) -> Self {
        let sources = all.iter().filter(|(kind, _)| *kind == Named::Source);
        let hidden = sources.map(|(_, name)| (name, Name::numbered(stand_in, 1)));
        let mut names = Self::default();
        names.hide(&hidden.collect(), all, present);
        names
    }

    /// Has each name replaced in texts, and each part of it that can mean nothing else in the case.
    fn hide(&mut self, hidden: &IndexMap<&Name, Name>, all: &NameSet, present: &Frame) {
        let mut whole = Mentions::default();
        for name in hidden.keys() {
            whole.insert(name, " ");
        }
        let is_open = |(kind, name): &&(Named, Name)| match kind {
            Named::Source => !hidden.contains_key(name),
            _ => *kind == Named::Hypothesis,
        };
        let open = all.iter().filter(is_open).map(|(_, name)| &**name);
        let mut in_use = HashSet::default();
        for text in open.chain([present.question.as_str()]) {
            in_use.extend(parts::words_of(&whole.replace(text)).map(str::to_lowercase));
        }
        let mut met = HashSet::default();
        for (name, given) in hidden {
            for part in parts::distinctive(name) {
                if parts::words_of(given).any(|word| word == part) {
                    continue;
                }
                self.parts.insert(part, name);
                let lowered = part.to_lowercase();
                if !in_use.contains(&lowered) {
                    // A surname that two sources share may mean either.
                    let with = if met.insert(lowered) {
                        given
                    } else {
                        "a source"
                    };
                    self.mentions.insert_capitalised(part, with);
                }
            }
        }
        for (name, given) in hidden {
            self.mentions.insert(name, given);
        }
    }

    pub fn parts(&self) -> &Mentions {
        &self.parts
    }

    pub fn has_aliases(&self) -> bool {
        self.has_aliases
    }

    /// Whether every name and text goes out as it is.
    pub fn change_nothing(&self) -> bool {
        self.released.is_none() && !self.has_aliases
    }

    pub fn withholds(&self, kind: Named, name: &Name) -> bool {
        let is_of_items = matches!(kind, Named::Source | Named::Cluster | Named::Assumption);
        let released = self.released.as_ref().filter(|_| is_of_items);
        released.is_some_and(|released| !released.contains(&(kind, name.clone())))
    }

    /// Whether an item's links or files could give away a source whose name is hidden. They cannot
    /// be reworded, and anyone could follow one to its author. `frame` has the clusters' origins.
    pub fn are_betrayed_by(&self, item: &Item, frame: &Frame) -> bool {
        let origin = item.cluster.as_ref().and_then(|it| frame.origins.get(it));
        let is_hidden = |name: &Name| self.given.contains_key(&(Named::Source, name.clone()));
        item.source.iter().chain(origin).any(is_hidden)
            || item.provenance().any(|it| self.mentions.run_into(it))
    }

    pub fn text(&self, text: &str) -> String {
        self.mentions.replace(text).into_owned()
    }

    pub fn of(&mut self, kind: Named, name: &Name) -> Name {
        if let Some(given) = self.given.get(&(kind, name.clone())) {
            return given.clone();
        }
        if self.withholds(kind, name) {
            let stand_in = match kind {
                Named::Source => WITHHELD_SOURCE,
                Named::Cluster => "Withheld cluster",
                _ => "Withheld assumption",
            };
            return self.give(kind, name, stand_in);
        }
        match self.mentions.replace(name) {
            Cow::Borrowed(_) => name.clone(),
            // Semicolons separate the assumptions in a sheet's cell.
            Cow::Owned(wanted) => self.give(kind, name, &wanted.replace(';', ",")),
        }
    }

    fn give(&mut self, kind: Named, name: &Name, wanted: &str) -> Name {
        let number = self.numbered.entry(format!("{kind:?} {wanted}"));
        let number = number.or_default();
        let given = loop {
            *number += 1;
            let given = Name::numbered(wanted, *number);
            if given == *name || self.taken.insert((kind, given.clone())) {
                break given;
            }
        };
        self.given.insert((kind, name.clone()), given.clone());
        given
    }
}
