//! What a burn would do to other cases, and what it did.

use super::{dossier, trail, words};
use crate::analysis::sources::Prospect;
use crate::casework::caseload::{BurnChoice, BurnSurvey, Leaning, Recorded, Spared};
use crate::text::count;

/// "Attack 62.0% → 31.0%".
pub fn prospect(prospect: &Prospect) -> String {
    words::shift(&prospect.hypothesis, prospect.now, prospect.then)
}

pub fn why_spared(spared: Spared) -> &'static str {
    match spared {
        Spared::Closed => "the case is closed",
        Spared::Category => "it names many outlets there",
        Spared::Kept => "it was kept there",
        Spared::OnlyRetold => "it is only retold there",
    }
}

/// A case, and what it would become or why it is left as it is.
pub fn leaning(leaning: &Leaning) -> String {
    let case = &leaning.case;
    match leaning.spared {
        None => {
            let items = count(leaning.items, "item");
            format!("{case}: {}, without {items}", prospect(&leaning.prospect))
        }
        Some(spared) => format!("{case}: left as it is, since {}", why_spared(spared)),
    }
}

/// The files that a burn cannot be carried to.
pub fn out_of_reach(survey: &BurnSurvey) -> Vec<String> {
    let unread = survey.unreadable.iter().map(dossier::unread);
    let copies = survey.older_copies.iter().map(dossier::older_copy);
    let unread = unread.map(|why| format!("not checked: {why}"));
    unread.chain(copies).collect()
}

/// What came of writing to a case, with any warning level that it has passed.
pub fn recorded((case, outcome): &Recorded) -> String {
    let written = match outcome {
        Ok(Some(written)) => written,
        Ok(None) => return format!("{case}: nothing changed"),
        Err(why) => return format!("{case}: NOT recorded: {}", why.what()),
    };
    let history = &written.history;
    let entry = history.last();
    let mut words = match written.verdict {
        BurnChoice::Burn => format!(
            "{case} #{}: burned. {}",
            entry.n,
            prospect(&written.prospect)
        ),
        BurnChoice::Keep => format!("{case} #{}: kept", entry.n),
    };
    for warning in trail::warnings(history, entry) {
        words += &format!(". Warning: {warning}");
    }
    words
}
