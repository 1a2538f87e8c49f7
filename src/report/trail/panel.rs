//! What a change did to the panel.

use crate::case::{Fate, Frame, HypId, Panel, Return};
use crate::text::{count, list};

/// Members are not named here, since a brief carries these words. [`super::details`] names them.
pub(super) fn panel_changes(old: &Panel, new: &Panel) -> Vec<String> {
    let returns: Vec<_> = new.returns.iter().skip(old.returns.len()).collect();
    let rounds: std::collections::BTreeSet<u32> = returns.iter().map(|sent| sent.round).collect();
    let mut parts = Vec::from_iter((!returns.is_empty()).then(|| {
        format!(
            "took in {} from the panel, for round {}",
            count(returns.len(), "return"),
            list(rounds)
        )
    }));
    let verb = if new.returns.len() < old.returns.len() {
        "removed"
    } else {
        "renamed or merged"
    };
    parts.extend(
        (new.former.len() > old.former.len()).then(|| format!("{verb} a member of the panel")),
    );
    let submitted = new.submissions.len().saturating_sub(old.submissions.len());
    parts
        .extend((submitted > 0).then(|| format!("took in {}", count(submitted, "submitted item"))));
    for index in new.submissions.unshared(&old.submissions) {
        let Some((was, now)) = old.submissions.get(index).zip(new.submissions.get(index)) else {
            continue;
        };
        if was.fate == now.fate {
            continue;
        }
        let n = index + 1;
        parts.push(match now.fate {
            Fate::Accepted(_) => format!("accepted submission {n}"),
            Fate::Merged(id) => format!("merged submission {n} with {id}"),
            Fate::Declined | Fate::Waiting => format!("declined submission {n}"),
        });
    }
    parts
}

pub(super) fn answers(sent: &Return, frame: &Frame) -> String {
    let row = |value: &dyn Fn(HypId) -> String| {
        frame
            .hypotheses
            .leaves()
            .map(value)
            .collect::<Vec<_>>()
            .join("/")
    };
    let prior = sent.prior.as_ref().map(|prior| {
        format!(
            "prior {}",
            row(&|id| prior
                .get(id.0)
                .and_then(Option::as_ref)
                .map_or("rest".to_owned(), ToString::to_string))
        )
    });
    let ratings = sent.ratings.iter().map(|(id, assessment)| {
        format!("{id} {}", row(&|k| assessment.shown(k, &frame.hypotheses)))
    });
    format!(
        "{}, round {}: {}",
        sent.member,
        sent.round,
        prior
            .into_iter()
            .chain(ratings)
            .collect::<Vec<_>>()
            .join(", ")
    )
}
