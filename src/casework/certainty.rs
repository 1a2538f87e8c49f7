//! An exact 0 or 100% in an item, which rules a hypothesis out for good.

use crate::Result;
use crate::case::{Case, Edit, HypId, Item, Outcome, Prob, Ratio};

/// The hypotheses that an item rules out, apart from those that its `old` version already did.
pub fn newly_ruled_out(case: &Case, old: Option<&Item>, new: &Item) -> Vec<HypId> {
    let leaves: Vec<HypId> = case.hypotheses().leaves().collect();
    let was_ruled_out = |id: HypId| {
        old.is_some_and(|old| {
            rules_out(old, id, case) && old.assessment.names(id) == new.assessment.names(id)
        })
    };
    let ids = case.hypotheses().all().map(|(id, _)| id);
    ids.filter(|id| leaves.contains(id) || new.assessment.names(*id))
        .filter(|&id| rules_out(new, id, case) && !was_ruled_out(id))
        .collect()
}

/// Whether the item leaves a hypothesis no chance, or will once it is observed.
fn rules_out(item: &Item, id: HypId, case: &Case) -> bool {
    let is_certain_look = item
        .detection
        .as_ref()
        .is_none_or(|detection| detection.mid() == 1.0);
    let Some(value) = item
        .assessment
        .value(id, case.hypotheses())
        .filter(|_| item.readings.is_empty())
    else {
        return false;
    };
    match item.outcome {
        Outcome::Seen => value == 0.0,
        Outcome::Absent => value == 1.0 && is_certain_look,
        Outcome::Pending => value == 0.0 || (value == 1.0 && is_certain_look),
    }
}

/// The item with a small number in place of each certainty, well below its other values, and
/// that number as it is shown.
pub fn softened(item: &Item, doomed: &[HypId], case: &Case) -> Result<(Item, String)> {
    let values = case
        .hypotheses()
        .leaves()
        .filter_map(|id| item.assessment.value(id, case.hypotheses()));
    let smallest = values.filter(|value| *value > 0.0).fold(1.0, f64::min);
    let small = 10f64
        .powf((smallest / 100.0).log10().floor())
        .clamp(1e-12, 0.001);
    let mut item = item.clone();
    let mut shown = String::new();
    for &id in doomed {
        let value = if item.assessment.value(id, case.hypotheses()) == Some(0.0) {
            small
        } else {
            1.0 - small
        };
        item.apply(if item.assessment.is_ratios() {
            Edit::Ratio(id, Some(Ratio::parse(&format!("1:{:.0}", 1.0 / value))?))
        } else {
            Edit::Likelihood(id, Some(Prob::computed(value, value)))
        })?;
        shown = item.assessment.shown(id, case.hypotheses());
    }
    Ok((item, shown))
}
