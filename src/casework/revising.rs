//! Small revisions whose meaning takes a rule to settle. Each gives what is to be committed.

use jiff::civil::Date;

use crate::analysis::grounds::Ground;
use crate::case::{
    Case, Change, Edit, HypId, Hypotheses, Item, ItemId, Name, Outcome, Prob, Ratio, SensorReading,
};
use crate::{Result, refuse};

/// The change that moves one value a step: an item's likelihood for a hypothesis or, with no item,
/// its prior.
pub fn stepped(case: &Case, item: Option<ItemId>, hypothesis: HypId, up: bool) -> Result<Change> {
    let Some(id) = item else {
        let mut hypotheses = case.hypotheses().clone();
        let share = hypotheses.share(hypothesis).unwrap_or(0.5);
        let prior = hypotheses[hypothesis]
            .prior
            .clone()
            .unwrap_or_else(|| Prob::computed(share, share));
        hypotheses.insert(hypothesis, prior.nudged(up));
        // Every prior is named, so that this change can stand for the whole run.
        return Ok(hypotheses.priors_as_change());
    };
    let assessment = &case.item(id)?.assessment;
    let edit = match assessment.likelihood(hypothesis, case.hypotheses()) {
        _ if assessment.is_ratios() => Edit::Ratio(
            hypothesis,
            Some(
                assessment
                    .inherited_ratio(hypothesis, case.hypotheses())
                    .unwrap_or(&Ratio::even())
                    .nudged(up),
            ),
        ),
        Some(likelihood) => Edit::Likelihood(hypothesis, Some(likelihood.nudged(up))),
        None => {
            refuse!(
                "{id} has no likelihood for {} to nudge", case.hypotheses()[hypothesis].name;
                "edit the item to give it one"
            )
        }
    };
    Ok(Change::Revise(id, vec![edit]))
}

/// Switches an item off, or on again. A source, cluster or assumption is switched off whole.
pub fn switched(case: &Case, ground: &Ground) -> Result<Change> {
    match ground {
        Ground::Item(id) if case.item(*id)?.retracted => Ok(Change::Restore(*id)),
        Ground::Item(id) => Ok(Change::Retract(*id)),
        _ => Ok(Change::all(
            ground.items(case).into_iter().map(Change::Retract),
        )),
    }
}

/// Readings take the place of an outcome, and settle a pending indicator on the day that they are
/// entered.
pub fn with_readings(old: &Item, readings: Vec<SensorReading>, today: Date) -> Item {
    let mut item = old.clone();
    if !readings.is_empty() {
        if old.outcome == Outcome::Pending {
            item.date = today.into();
        }
        item.outcome = Outcome::Seen;
    }
    item.readings = readings;
    item
}

/// States an assumption, in place of the one called `old` if there is one.
pub fn restated_assumption(
    case: &Case,
    old: Option<&Name>,
    name: &Name,
    holds: Prob,
    resting: &[ItemId],
) -> Result<Change> {
    let Some(renamed) = old.filter(|&old| old != name) else {
        return case.state_assumption(name, holds, resting);
    };
    let removal = Change::Assumption(renamed.clone(), None);
    let without = case.with(removal.clone())?;
    let anew = without.state_assumption(name, holds, resting)?;
    Ok(Change::all([removal, anew]))
}

/// Priors that are near enough to 100% would be scaled to it, which would move one that came from
/// data. The others give way instead.
pub fn hold_derived_priors(new: &mut Hypotheses, old: &Hypotheses) {
    let is_complete = new.in_play().all(|id| new[id].prior.is_some());
    if is_complete && new.check().is_ok() {
        let derived: Vec<HypId> = new
            .in_play()
            .filter(|&id| new[id].standing_basis().is_some())
            .collect();
        new.rebalance(&derived, old);
    }
}
