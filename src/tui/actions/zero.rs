//! Asking before an exact 0 rules a hypothesis out for good.

use crate::Result;
use crate::case::{Case, Change, Item, ItemId};
use crate::casework::certainty;
use crate::text::list;
use crate::tui::dialogs::{PlainAction, Question, Submit};

/// Saves a new or revised item, and then runs `next`. `old` is the item as the form first showed
/// it.
pub fn save_item(
    case: &Case,
    old: Option<(ItemId, &Item)>,
    new: Item,
    reason: &str,
    next: PlainAction,
) -> Result<Submit> {
    save_item_with(case, old, new, None, reason, next)
}

/// As [`save_item`], with a grade for its source in the same record.
pub fn save_item_with(
    case: &Case,
    old: Option<(ItemId, &Item)>,
    new: Item,
    grading: Option<Change>,
    reason: &str,
    next: PlainAction,
) -> Result<Submit> {
    new.check(case.hypotheses())?;
    let save = |new: Item| {
        let change = old.map_or_else(
            || Change::Add(new.clone().into()),
            |(id, old)| Change::Revise(id, old.edits_to(&new)),
        );
        let change = Change::all(grading.clone().into_iter().chain([change]));
        Submit {
            item: Some(old.map_or(case.next_id(), |(id, _)| id)),
            ..Submit::change(change, reason).then(next)
        }
    };
    let doomed = certainty::newly_ruled_out(case, old.map(|(_, item)| item), &new);
    if doomed.is_empty() {
        return Ok(save(new));
    }
    let (soft, small) = certainty::softened(&new, &doomed, case)?;
    let names = list(doomed.iter().map(|&id| &case.hypotheses()[id].name));
    let exact = save(new);
    let question = Question::new(
        "Rule it out for good?",
        format!(
            "An exact value here rules out {names}. No later evidence, however strong, could \
            bring it back."
        ),
    )
    .answer('s', format!("use {small} instead"), save(soft).action)
    .answer('y', "yes, it is truly impossible", exact.action.clone());
    Ok(Submit {
        question: Some(question),
        ..exact
    })
}
