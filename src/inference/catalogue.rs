//! All that the model needs of each item alone. It depends on no other item and on no setting, and
//! so carries over from one state of a case to the next.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use jiff::civil::Date;
use rayon::prelude::*;

use super::Standing;
use super::log::{ZERO, largest, ln_scaled};
use super::observation::{Observation, fill_stated};
use crate::case::{Case, Grade, Item, ItemId, Name, Outcome, Place, Prob, day_number};

/// Below this many likelihoods, a second thread costs more than it saves.
const PARALLEL_FROM: usize = 200_000;

/// What time does to an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    /// It happened on its date.
    Once,
    /// It also has a half-life of its own, given as halvings a day.
    Fading(f64),
    /// It stays so, until a day if one is given.
    Lasting(Option<i32>),
}

impl Timing {
    fn of(item: &Item) -> Self {
        match item.half_life {
            None => Self::Once,
            Some(_) if item.is_lasting() => Self::Lasting(item.last_day().map(day_number)),
            Some(days) => Self::Fading(days.rate()),
        }
    }

    /// Halvings a day of the item's own weight.
    pub fn rate(self) -> f64 {
        match self {
            Self::Fading(rate) => rate,
            Self::Once | Self::Lasting(_) => 0.0,
        }
    }
}

/// What is left of 1 after halving at this rate for this many days.
pub fn halved(rate: f64, days: i32) -> f64 {
    if rate == 0.0 || days <= 0 {
        return 1.0;
    }
    (-rate * f64::from(days)).exp2()
}

/// A source's or a cluster's place among [`Catalogue::names`].
#[derive(Clone, Copy, Debug)]
pub struct NameIndex(u32);

impl NameIndex {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub date: Date,
    /// Why it cannot count, whatever the date.
    pub left_out: Option<Standing>,
    pub grade: Grade,
    pub credibility: Option<f64>,
    pub timing: Timing,
    pub source: Option<NameIndex>,
    pub cluster: Option<NameIndex>,
    pub rests_on_something: bool,
    pub has_a_range: bool,
    /// Whether it rules out any leaf, and whether it rules out all.
    pub has_zero: bool,
    pub is_impossible: bool,
}

/// One integer, which sorts several times faster than a date and then an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey(i64);

impl SortKey {
    fn new(date: Date, id: ItemId) -> Self {
        let month = i64::from(date.year()) * 16 + i64::from(date.month());
        let day = month * 32 + i64::from(date.day());
        Self(day << 32 | id.index() as i64)
    }

    fn id(self) -> ItemId {
        ItemId::at(self.0 as u32 as usize)
    }
}

/// How many items a page holds.
const PAGE: usize = 256;

/// A run of items in order of entry. States of a case share the pages in which they do not differ.
#[derive(Clone, Debug)]
struct Page {
    facts: [Option<Facts>; PAGE],
    /// For each item and leaf, the logarithm of the chance of what was observed, with the largest
    /// at 0.
    logs: Vec<f64>,
}

impl Page {
    fn empty(leaves: usize) -> Self {
        Self {
            facts: [None; PAGE],
            logs: vec![0.0; PAGE * leaves],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pages: Vec<Arc<Page>>,
    leaves: usize,
    /// Every item's date and index, in order.
    order: Vec<SortKey>,
    /// It may also hold names that no item has any longer.
    pub names: Arc<IndexSet<Name, RandomState>>,
}

/// An item's facts, with its source and cluster still to be numbered.
type Unnumbered<'a> = (Facts, [Option<&'a Name>; 2]);

fn read<'a>(
    case: &'a Case,
    id: ItemId,
    leaves: &[Place],
    row: &mut [f64],
) -> Option<Unnumbered<'a>> {
    let item = case.get(id)?;
    let left_out = if item.retracted {
        Some(Standing::Retracted)
    } else if !fill_stated(&item.assessment, case.hypotheses(), leaves, row) {
        Some(Standing::Unassessed)
    } else if item.outcome == Outcome::Pending {
        Some(Standing::Pending)
    } else {
        None
    };
    if left_out.is_none() {
        Observation::of(item).apply(row);
        ln_scaled(row);
    } else {
        row.fill(0.0);
    }
    let has_zero = row.contains(&ZERO);
    let facts = Facts {
        date: item.date.day(),
        left_out,
        grade: item.grade.unwrap_or_default(),
        credibility: item.credibility.as_ref().map(Prob::mid),
        timing: Timing::of(item),
        source: None,
        cluster: None,
        rests_on_something: !item.rests_on.is_empty(),
        has_a_range: item.assessment.has_a_range(),
        has_zero,
        is_impossible: has_zero && largest(row) == ZERO,
    };
    Some((facts, [item.source.as_ref(), item.cluster.as_ref()]))
}

impl Catalogue {
    pub fn of(case: &Case, leaves: &[Place]) -> Self {
        let items = case.next_id().index();
        let read_page = |number: usize| {
            let mut page = Page::empty(leaves.len());
            let ids = (number * PAGE..items).map(ItemId::at);
            let rows = ids.zip(page.logs.chunks_mut(leaves.len()));
            let mut named = Vec::new();
            for (slot, (id, row)) in rows.enumerate() {
                match read(case, id, leaves, row) {
                    Some((facts, [None, None])) => page.facts[slot] = Some(facts),
                    Some(item) => named.push((slot, item)),
                    None => {}
                }
            }
            (Arc::new(page), named)
        };
        let numbers = 0..items.div_ceil(PAGE);
        let pages: Vec<_> = if items * leaves.len() < PARALLEL_FROM {
            numbers.map(read_page).collect()
        } else {
            numbers.into_par_iter().map(read_page).collect()
        };

        let mut catalogue = Self {
            leaves: leaves.len(),
            ..Self::default()
        };
        for (mut page, named) in pages {
            let facts = &mut Arc::make_mut(&mut page).facts;
            for (slot, item) in named {
                facts[slot] = Some(catalogue.number(item));
            }
            catalogue.pages.push(page);
        }
        let ids = (0..items).map(ItemId::at);
        catalogue.order = ids.filter_map(|id| catalogue.sort_key(id)).collect();
        catalogue.order.sort_unstable();
        catalogue
    }

    /// The catalogue of `case`, from this one of `earlier`, which has the same hypotheses in play.
    pub fn updated(&self, earlier: &Case, case: &Case, leaves: &[Place]) -> Self {
        let items = case.next_id().index();
        if case.differences(earlier).nth(items / 4).is_some() {
            return Self::of(case, leaves);
        }
        let mut catalogue = self.clone();
        let mut vacated = Vec::new();
        let gone = (items..earlier.next_id().index()).map(ItemId::at);
        for id in case.differences(earlier).chain(gone) {
            catalogue.read_again(case, id, leaves);
            let key = catalogue.sort_key(id);
            if key != self.sort_key(id) {
                catalogue.order.extend(key);
                vacated.extend(self.sort_key(id));
            }
        }
        vacated.sort_unstable();
        catalogue
            .order
            .retain(|key| vacated.binary_search(key).is_err());
        // This sort takes one pass over what is already in order.
        catalogue.order.sort();
        catalogue
    }

    fn read_again(&mut self, case: &Case, id: ItemId, leaves: &[Place]) {
        let mut row = vec![0.0; self.leaves];
        let facts = read(case, id, leaves, &mut row).map(|item| self.number(item));
        let (number, slot) = (id.index() / PAGE, id.index() % PAGE);
        while self.pages.len() <= number {
            self.pages.push(Arc::new(Page::empty(self.leaves)));
        }
        let page = Arc::make_mut(&mut self.pages[number]);
        page.facts[slot] = facts;
        page.logs[slot * self.leaves..][..self.leaves].copy_from_slice(&row);
    }

    fn sort_key(&self, id: ItemId) -> Option<SortKey> {
        Some(SortKey::new(self.facts(id)?.date, id))
    }

    #[inline]
    pub fn facts(&self, id: ItemId) -> Option<&Facts> {
        self.pages.get(id.index() / PAGE)?.facts[id.index() % PAGE].as_ref()
    }

    /// In order of entry. Items lie in memory that way, and visiting them so is faster than by
    /// date.
    pub fn all_facts(&self) -> impl Iterator<Item = &Facts> {
        self.pages
            .iter()
            .flat_map(|page| page.facts.iter().flatten())
    }

    fn number(&mut self, (mut facts, [source, cluster]): Unnumbered) -> Facts {
        facts.source = source.map(|name| self.index_of(name));
        facts.cluster = cluster.map(|name| self.index_of(name));
        facts
    }

    fn index_of(&mut self, name: &Name) -> NameIndex {
        let index = match self.names.get_index_of(name) {
            Some(known) => known,
            None => Arc::make_mut(&mut self.names).insert_full(name.clone()).0,
        };
        NameIndex(index as u32)
    }

    /// Every item's index is below this.
    pub fn capacity(&self) -> usize {
        self.pages.len() * PAGE
    }

    /// The length of a row.
    pub fn leaves(&self) -> usize {
        self.leaves
    }

    #[inline]
    pub fn row(&self, id: ItemId) -> &[f64] {
        let page = &self.pages[id.index() / PAGE];
        &page.logs[id.index() % PAGE * self.leaves..][..self.leaves]
    }

    /// Every item, by date and then by order of entry.
    pub fn by_date(&self) -> Vec<ItemId> {
        self.order.iter().map(|key| key.id()).collect()
    }
}
