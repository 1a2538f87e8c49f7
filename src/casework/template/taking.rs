//! What carries from a case into a template. Everything is built afresh from the fields that are
//! named here, so a field that is added later stays behind.

use foldhash::HashMap;
use indexmap::IndexMap;
use jiff::civil::Date;

use super::scrubber::Scrubber;
use super::shipped::LABEL;
use super::{Origin, Template};
use crate::case::{
    Assessment, Case, Frame, HypId, Hypotheses, Hypothesis, Item, ItemId, Outcome, REDACTED,
};
use crate::casework::disclosure::Covers;
use crate::journal::{History, Kind};
use crate::text::list;

/// An item that is an indicator, or once was.
struct Indicator<'a> {
    now: &'a Item,
    /// As it last stood while it was pending. What was written since is about the event.
    watched: &'a Item,
}

impl Template {
    pub(super) fn of(origin: Origin, case: &Case, history: Option<&History>) -> Self {
        let found = indicators_in(case, history);
        let kept: Vec<ItemId> = found.keys().copied().collect();
        let mut scrubber = Scrubber::new(case, history, &kept);
        let covers = Covers::of(case, history);
        let in_play: Vec<HypId> = case.hypotheses().in_play().collect();
        let old = case.frame();
        let mut frame = Frame {
            question: scrubber.text(&old.question),
            hypotheses: hypotheses(&old.hypotheses, &in_play, &mut scrubber),
            classification: old.question_marking(),
            scale: old.scale.clone(),
            half_life: old.half_life,
            ..Frame::default()
        };

        if old.notes.contains(LABEL) {
            frame.notes = LABEL.into();
        }

        let mut indicators = Vec::new();
        let mut unassessed = Vec::new();
        for (&id, Indicator { now, watched }) in &found {
            // It is given its date when a case is begun.
            let mut item = Item::new(&scrubber.text(&watched.text), Date::default());
            item.outcome = Outcome::Pending;
            item.provisional = true;
            item.rationale = scrubber.rationale(&watched.rationale);
            item.classification = covers.copy_of(id, watched).effective_marking();
            item.half_life = now.half_life;
            item.rests_on = now
                .rests_on
                .iter()
                .map(|it| scrubber.assumption(it))
                .collect();
            for (was, name) in now.rests_on.iter().zip(&item.rests_on) {
                if let Some(holds) = old.assumptions.get(was) {
                    frame.assumptions.insert(name.clone(), holds.clone());
                }
            }
            match premises(now, &found).filter(|_| !now.assessment.is_ratios()) {
                Some(given) => {
                    item.given = given;
                    item.assessment = likelihoods(&now.assessment, &in_play);
                }
                None => unassessed.push(ItemId::at(indicators.len())),
            }
            indicators.push(item);
        }

        let mut cautions = scrubber.cautions(&frame, &indicators);
        if !unassessed.is_empty() {
            cautions.push(format!(
                "the numbers of {} are left blank, since they depended on what was seen in that case",
                list(unassessed)
            ));
        }
        Self {
            origin,
            frame,
            indicators,
            cautions,
        }
    }
}

fn indicators_in<'a>(
    case: &'a Case,
    history: Option<&'a History>,
) -> IndexMap<ItemId, Indicator<'a>> {
    let last_pending = history.map(last_pending).unwrap_or_default();
    let mut found = IndexMap::new();
    for (id, now) in case.items() {
        let watched = match last_pending.get(&id) {
            _ if now.outcome == Outcome::Pending => now,
            Some(&earlier) => earlier,
            // With no trail to say so, a deadline is the only sign of an indicator.
            None if now.deadline.is_some() => now,
            None => continue,
        };
        if !now.retracted && now.text != REDACTED && watched.text != REDACTED {
            found.insert(id, Indicator { now, watched });
        }
    }
    found
}

/// The last pending version of each item that has had one. One that was undone was a slip.
fn last_pending(history: &History) -> HashMap<ItemId, &Item> {
    let mut versions = HashMap::default();
    for entry in history.entries() {
        if matches!(entry.kind, Kind::Undid(_)) {
            continue;
        }
        for changed in &entry.delta.items {
            if let Some(before) = &changed.before
                && before.outcome == Outcome::Pending
            {
                versions.insert(changed.id, &**before);
            }
        }
    }
    versions
}

/// What an indicator is `given`, under the new ids. `None` if its numbers take as known something
/// that stays behind: an item of evidence, or another indicator's absence.
fn premises(item: &Item, found: &IndexMap<ItemId, Indicator>) -> Option<Box<[ItemId]>> {
    let carried = |id: &ItemId| {
        let (index, _, premise) = found.get_full(id)?;
        (premise.now.outcome != Outcome::Absent).then(|| ItemId::at(index))
    };
    item.given.iter().map(carried).collect()
}

fn hypotheses(old: &Hypotheses, in_play: &[HypId], scrubber: &mut Scrubber) -> Hypotheses {
    let new_id = |id: HypId| in_play.iter().position(|&it| it == id).map(HypId);
    let mut new = Vec::new();
    for &id in in_play {
        let old = &old[id];
        let mut hypothesis = Hypothesis::new(scrubber.hypothesis(&old.name), old.prior.clone());
        hypothesis.label = old.label.as_ref().map(|it| scrubber.hypothesis(it));
        hypothesis.warn = old.warn.clone();
        hypothesis.parent = old.parent.and_then(new_id);
        new.push(hypothesis);
    }
    Hypotheses(new)
}

fn likelihoods(old: &Assessment, in_play: &[HypId]) -> Assessment {
    let values = in_play.iter().map(|&id| old.named(id).cloned());
    Assessment::likelihoods((0..).map(HypId).zip(values), old.otherwise().cloned())
}
