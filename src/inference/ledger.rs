//! Each counted item's row after credibility and retelling, and the voice that it speaks in.

use std::ops::Range;

use super::casting::{Casting, Role, Voice};
use super::catalogue::Catalogue;
use super::doubt::doubt_row;
use super::retelling::Retelling;
use super::roster::{AssumptionSet, ReportIndex, Roster, SourceIndex, Unit};
use crate::case::ItemId;

/// What one report multiplies into a voice, before any half-life of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<'a> {
    pub report: ReportIndex,
    /// `None` for a row that is taken at face value.
    pub voice: Option<Voice>,
    pub row: &'a [f64],
}

/// Gives `take` the roles of a unit's reports, unless they count for nothing.
#[inline]
fn with_roles(casting: &Casting, unit: Unit, take: impl FnOnce(&[Role])) {
    let take = |roles: &[Role]| {
        if roles.first().is_some_and(|role| role.voice.sound > 0.0) {
            take(roles);
        }
    };
    match unit {
        Unit::Lone(report) => take(casting.lone_role(report).as_slice()),
        Unit::Cluster(cluster) => take(&casting.cluster_roles(cluster)),
    }
}

/// Gives `take` the term of each role of one unit.
#[inline]
fn speak<'a>(
    roster: &Roster,
    roles: &[Role],
    observed: impl Fn(ReportIndex) -> &'a [f64],
    mut take: impl FnMut(Term),
) {
    let mut retelling = roster.overlap_of(roles[0].report).map(Retelling::new);
    let mut worked = Vec::new();
    for &role in roles {
        let report = role.report;
        let (voice, credibility) = role.simplified(roster);
        let mut row = observed(report);
        if credibility < 1.0 || retelling.is_some() {
            row.clone_into(&mut worked);
            doubt_row(&mut worked, credibility);
            if let Some(retelling) = &mut retelling {
                retelling.add(&mut worked, role.reteller);
            }
            row = &worked;
        }
        take(Term { report, voice, row });
    }
}

/// Gives `take` the term of each report of a unit that counts for anything.
///
/// `observed` gives a report's row after its observation.
pub fn tell<'a>(
    casting: &Casting,
    unit: Unit,
    observed: impl Fn(ReportIndex) -> &'a [f64],
    take: impl FnMut(Term),
) {
    with_roles(casting, unit, |roles| {
        speak(casting.roster, roles, observed, take);
    });
}

/// With what was observed and the members before it, this is all that a term's row depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Recipe {
    credibility: f64,
    reteller: Option<SourceIndex>,
    overlap: Option<f64>,
    /// The member that spoke just before it.
    follows: Option<ItemId>,
}

impl Recipe {
    /// For each role of one unit.
    fn all(roster: &Roster, roles: &[Role]) -> impl Iterator<Item = Self> {
        roles.iter().enumerate().map(|(index, role)| Self {
            credibility: role.simplified(roster).1,
            reteller: role.reteller,
            overlap: roster.overlap_of(role.report),
            follows: roles[..index].last().map(|last| roster[last.report].id),
        })
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    voice: Option<Voice>,
}

/// The terms of a case in which certain assumptions have failed.
#[derive(Debug)]
pub struct Ledger {
    pub failed: AssumptionSet,
    entries: Vec<Option<Entry>>,
    /// By item, which of `rows` it has, unless its row is just what was observed.
    own_rows: Vec<Option<u32>>,
    rows: Vec<f64>,
    /// One for each of `rows`.
    recipes: Vec<Recipe>,
}

impl Ledger {
    /// The rows of `nearby` are copied wherever they would come out the same.
    pub fn new(
        roster: &Roster,
        catalogue: &Catalogue,
        failed: AssumptionSet,
        nearby: Option<Terms>,
    ) -> Self {
        let casting = Casting::new(roster, failed);
        let mut ledger = Self {
            failed,
            entries: vec![None; roster.counted],
            own_rows: vec![None; catalogue.capacity()],
            rows: Vec::new(),
            recipes: Vec::new(),
        };
        if let Some(nearby) = nearby {
            ledger.rows.reserve(nearby.ledger.rows.len() * 9 / 8);
            ledger.recipes.reserve(nearby.ledger.recipes.len() * 9 / 8);
        }
        for unit in roster.units() {
            match unit {
                Unit::Lone(report) if casting.is_beyond_doubt(report) => {
                    ledger.enter_as_observed(report, None)
                }
                _ => with_roles(&casting, unit, |roles| {
                    ledger.enter_unit(roster, catalogue, roles, nearby)
                }),
            }
        }
        ledger
    }

    fn enter_as_observed(&mut self, report: ReportIndex, voice: Option<Voice>) {
        self.entries[report.get()] = Some(Entry { voice });
    }

    fn enter(&mut self, id: ItemId, term: Term, recipe: Recipe) {
        self.entries[term.report.get()] = Some(Entry { voice: term.voice });
        self.own_rows[id.index()] = Some(self.recipes.len() as u32);
        self.rows.extend_from_slice(term.row);
        self.recipes.push(recipe);
    }

    #[inline]
    fn enter_unit(
        &mut self,
        roster: &Roster,
        catalogue: &Catalogue,
        roles: &[Role],
        nearby: Option<Terms>,
    ) {
        let first = roles[0];
        let (voice, credibility) = first.simplified(roster);
        if credibility == 1.0 && roster[first.report].cluster.is_none() {
            return self.enter_as_observed(first.report, voice);
        }

        let observed = |report: ReportIndex| catalogue.row(roster[report].id);
        let mut copied = 0;
        for (role, recipe) in roles.iter().zip(Recipe::all(roster, roles)) {
            let id = roster[role.report].id;
            let Some(row) = nearby.and_then(|it| it.known_row(id, observed(role.report), recipe))
            else {
                break;
            };
            let (voice, _) = role.simplified(roster);
            self.enter(
                id,
                Term {
                    report: role.report,
                    voice,
                    row,
                },
                recipe,
            );
            copied += 1;
        }
        if copied == roles.len() {
            return;
        }
        let mut recipes = Recipe::all(roster, roles).enumerate();
        speak(roster, roles, observed, |term| {
            if let Some((_, recipe)) = recipes.next().filter(|(index, _)| *index >= copied) {
                self.enter(roster[term.report].id, term, recipe);
            }
        });
    }
}

/// How many rows [`Terms::for_each`] fetches at once.
const BATCH: usize = 128;

/// A ledger, with what it refers to.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    pub roster: &'a Roster,
    pub catalogue: &'a Catalogue,
    pub ledger: &'a Ledger,
}

impl<'a> Terms<'a> {
    pub fn casting(self) -> Casting<'a> {
        Casting::new(self.roster, self.ledger.failed)
    }

    pub fn observed(self, report: ReportIndex) -> &'a [f64] {
        self.catalogue.row(self.roster[report].id)
    }

    /// The voice of a report's term, if it has a term.
    pub fn voice(self, report: ReportIndex) -> Option<Option<Voice>> {
        Some(self.ledger.entries[report.get()]?.voice)
    }

    /// `None` for a report that counts for nothing here.
    #[inline]
    pub fn get(self, report: ReportIndex) -> Option<Term<'a>> {
        let entry = (*self.ledger.entries.get(report.get())?)?;
        let id = self.roster[report].id;
        let row = match self.ledger.own_rows[id.index()] {
            Some(number) => self.own_row(number),
            None => self.catalogue.row(id),
        };
        Some(Term {
            report,
            voice: entry.voice,
            row,
        })
    }

    fn own_row(self, number: u32) -> &'a [f64] {
        let leaves = self.catalogue.leaves();
        &self.ledger.rows[number as usize * leaves..][..leaves]
    }

    /// An item's row, if it was made here in the same way as another ledger would make it.
    fn known_row(self, id: ItemId, observed: &[f64], recipe: Recipe) -> Option<&'a [f64]> {
        let number = (*self.ledger.own_rows.get(id.index())?)?;
        let observed_here = self.catalogue.row(id);
        // Catalogues share most of their pages, and then neither row need be read.
        let is_the_same = std::ptr::eq(observed_here, observed) || observed_here == observed;
        (is_the_same && self.ledger.recipes[number as usize] == recipe)
            .then(|| self.own_row(number))
    }

    /// Gives `take` the terms of a run of reports, in order.
    ///
    /// Rows do not lie in that order, so each is a wait for memory. Copying a batch of them first
    /// lets those waits overlap, which they cannot do with arithmetic in between.
    pub fn for_each(self, reports: Range<usize>, mut take: impl FnMut(Term)) {
        let mut batch = Vec::with_capacity(BATCH.min(reports.len()));
        let mut rows = Vec::with_capacity(batch.capacity() * self.catalogue.leaves());
        for start in reports.clone().step_by(BATCH) {
            let indexes = (start..reports.end).take(BATCH).map(ReportIndex::new);
            batch.extend(indexes.filter_map(|report| self.get(report)));
            rows.clear();
            for term in &batch {
                rows.extend_from_slice(term.row);
            }
            for (term, row) in batch.drain(..).zip(rows.chunks(self.catalogue.leaves())) {
                take(Term { row, ..term });
            }
        }
    }

    /// The terms among the first `count` reports.
    pub fn first(self, count: usize) -> impl Iterator<Item = Term<'a>> {
        Roster::first(count).filter_map(move |report| self.get(report))
    }
}
