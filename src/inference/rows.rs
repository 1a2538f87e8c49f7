//! Each item through the first two stages, which depend on no other item, and so carry over from one state to the next.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use jiff::civil::Date;
use rayon::prelude::*;

use super::Standing;
use super::stages::{self, Observation};
use crate::case::{Case, HypId, ItemId, Name, Outcome};

/// Below this many likelihoods, a second thread costs more than it saves.
const PARALLEL_FROM: usize = 200_000;

/// What the model needs of an item, besides its row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub date: Date,
    /// Why it cannot count, whatever the date.
    pub left_out: Option<Standing>,
    pub credibility: f64,
    pub rate: f64,
    pub source: Option<u32>,
    pub cluster: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    /// Both in order of entry. Items are visited in that order, as they lie in memory, which is faster than by date.
    pub facts: Vec<Option<Facts>>,
    pub logs: Vec<f64>,
    /// The sources and clusters that the facts' numbers stand for. It may also hold names that no item has any longer.
    pub names: Arc<IndexSet<Name, RandomState>>,
}

/// Fills in an item's row. Its source and cluster come back by name.
fn weigh<'a>(
    case: &'a Case,
    id: ItemId,
    active: &[HypId],
    prior: &[f64],
    row: &mut [f64],
) -> Option<(Facts, [Option<&'a Name>; 2])> {
    row.fill(0.0);
    let (item, frame) = (case.get(id)?, case.frame());
    let left_out = match () {
        () if item.retracted => Some(Standing::Retracted),
        () if !stages::stated(item, active, row) => Some(Standing::Unassessed),
        () => (item.outcome == Outcome::Pending).then_some(Standing::Pending),
    };
    let credibility = stages::credibility(item, item.source.as_ref().map(|name| frame.source(name)), frame);
    if left_out.is_none() {
        Observation::of(item).apply(row);
        stages::discount(row, credibility, prior);
        stages::take_logs(row);
    }
    let facts = Facts {
        date: item.date,
        left_out,
        credibility,
        rate: stages::ageing_rate(item, frame),
        source: None,
        cluster: None,
    };
    Some((facts, [item.source.as_ref(), item.cluster.as_ref()]))
}

impl Rows {
    /// `nearby` is another state of the case, whose rows are used again wherever they still hold.
    pub fn of(case: &Case, active: &[HypId], prior: &[f64], nearby: Option<(&Case, &Self)>) -> Self {
        let (len, k) = (case.next_id().index(), active.len());
        let weighs_alike = |other: &Case| {
            let (ours, theirs) = (case.frame(), other.frame());
            theirs.hypotheses.active().eq(active.iter().copied())
                && theirs.hypotheses.prior() == prior
                && (&ours.grades, &ours.half_life, &ours.sources)
                    == (&theirs.grades, &theirs.half_life, &theirs.sources)
        };
        let nearby = nearby.filter(|(other, _)| weighs_alike(other) && case.differences(other).nth(len / 4).is_none());
        let Some((other, rows)) = nearby else { return Self::afresh(case, active, prior) };
        let mut rows = rows.clone();
        rows.facts.resize(len, None);
        rows.logs.resize(len * k, 0.0);
        for id in case.differences(other) {
            let weighed = weigh(case, id, active, prior, &mut rows.logs[id.index() * k..][..k]);
            rows.facts[id.index()] = weighed.map(|weighed| rows.numbered(weighed));
        }
        rows
    }

    fn afresh(case: &Case, active: &[HypId], prior: &[f64]) -> Self {
        let mut rows = Self { logs: vec![0.0; case.next_id().index() * active.len()], ..Self::default() };
        let weigh = |(index, row)| weigh(case, ItemId::at(index), active, prior, row);
        let weighed: Vec<_> = match rows.logs.len() {
            ..PARALLEL_FROM => rows.logs.chunks_mut(active.len()).enumerate().map(weigh).collect(),
            _ => rows.logs.par_chunks_mut(active.len()).enumerate().map(weigh).collect(),
        };
        rows.facts = weighed.into_iter().map(|weighed| Some(rows.numbered(weighed?))).collect();
        rows
    }

    fn numbered(&mut self, (facts, names): (Facts, [Option<&Name>; 2])) -> Facts {
        let mut number = |name: &Name| {
            self.names.get_index_of(name).unwrap_or_else(|| Arc::make_mut(&mut self.names).insert_full(name.clone()).0)
                as u32
        };
        let [source, cluster] = names.map(|name| name.map(&mut number));
        Facts { source, cluster, ..facts }
    }
}
