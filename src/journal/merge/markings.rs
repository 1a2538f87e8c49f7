//! Whoever lowered a marking had not seen the words that the other copy has since put under it.

use foldhash::HashSet;

use super::plan::{Difference, Side};
use crate::case::marking::Marking;
use crate::case::{Case, ItemId, Judgment};

/// Makes a conflict of each marking that would stand over the other copy's new words, and is too
/// low for them.
pub(super) fn dispute_any_that_would_expose(all: &mut [Difference], ours: &Case, theirs: &Case) {
    for (lowerer, writer, writers_case) in [
        (Side::Ours, Side::Theirs, theirs),
        (Side::Theirs, Side::Ours, ours),
    ] {
        let written = all.iter().filter(|it| it.stands != Some(lowerer));
        let written = written
            .map(|it| value_of(it, writer))
            .filter(|it| has_words(it));
        let written: HashSet<Option<ItemId>> = written.map(Judgment::item).collect();
        for difference in all.iter_mut().filter(|it| it.stands == Some(lowerer)) {
            let new = value_of(difference, lowerer);
            let Some((low, old)) = new.marking().zip(value_of(difference, writer).marking()) else {
                continue;
            };
            let covers_new_words = match new.item() {
                Some(id) => written.contains(&Some(id)),
                None => !written.is_empty(),
            };
            // An item with no marking of its own goes by its case's.
            let case_marking = &writers_case.frame().classification;
            let old = if old.is_empty() { case_marking } else { old };
            if covers_new_words && !Marking::parse(low).covers(&Marking::parse(old)) {
                difference.stands = None;
            }
        }
    }
}

fn value_of(difference: &Difference, side: Side) -> &Judgment {
    match side {
        Side::Ours => &difference.ours,
        Side::Theirs => &difference.theirs,
    }
}

fn has_words(judgment: &Judgment) -> bool {
    match judgment {
        Judgment::Edit(_, edit) => edit.words().is_some(),
        Judgment::Item(_, item) => item.is_some(),
        Judgment::Hypothesis(_, standing) => standing.is_some(),
        Judgment::Question(_)
        | Judgment::Notes(_)
        | Judgment::Conclusion(Some(_))
        | Judgment::Label(..)
        | Judgment::Assumption(..)
        | Judgment::Alternative(..)
        | Judgment::Submission(..) => true,
        Judgment::Retracted(..)
        | Judgment::Classification(_)
        | Judgment::Scale(_)
        | Judgment::AsOf(_)
        | Judgment::HalfLife(_)
        | Judgment::Grades(_)
        | Judgment::Priors(..)
        | Judgment::Draft(..)
        | Judgment::Basis(..)
        | Judgment::Warn(..)
        | Judgment::Window(..)
        | Judgment::Source(..)
        | Judgment::Overlap(..)
        | Judgment::Origin(..)
        | Judgment::Gut(..)
        | Judgment::Mark(..)
        | Judgment::Resolution(_)
        | Judgment::Annulled(_)
        | Judgment::Dismissed(..)
        | Judgment::Conclusion(None)
        | Judgment::Answers(..)
        | Judgment::Former(..) => false,
    }
}
