//! A review's findings in words.

use super::sources;
use crate::analysis::review::{Finding, Reliability, Review, Symptom, crossed_level};
use crate::analysis::{subject, watch};
use crate::case::{Chance, ItemId, Place, magnitude};
use crate::inference::{Belief, Model};
use crate::text::{capitalise, count, list, quote};

/// What to say of a review that has nothing open. It does not say that the case is right.
pub const NOTHING_FOUND: &str = "The review found nothing that would change the judgment.";

/// What a sentence calls a hypothesis.
type Naming<'a> = &'a dyn Fn(Place) -> String;

/// "E9–E12 may be one story. If so, 95% becomes 82%."
pub fn sentence(model: &Model, finding: &Finding) -> String {
    let name = |place| label(model, place);
    sentence_naming(model, finding, &runs(&finding.items), &name)
}

/// The same, with other words for its items and for the hypotheses.
pub fn sentence_naming(model: &Model, finding: &Finding, items: &str, name: Naming) -> String {
    let (noticed, if_so) = noticed(model, finding, items, name);
    match &finding.if_right {
        Some(then) => {
            let shift = shift(model, then, finding.about, name);
            format!("{noticed}. {if_so}, {shift}.")
        }
        None => format!("{noticed}."),
    }
}

/// "4 items that mention \"Niger\" or \"uranium\"", for someone who does not know their numbers.
pub fn items_described(finding: &Finding) -> String {
    let items = count(finding.items.len(), "item");
    match &finding.symptom {
        Symptom::Echo { shared, .. } if !shared.is_empty() => {
            let words = quoted(&shared[..shared.len().min(2)], "or");
            format!("{items} that mention {words}")
        }
        _ => items,
    }
}

/// What was noticed, and the words that lead to the estimate if it is right.
fn noticed(model: &Model, finding: &Finding, items: &str, name: Naming) -> (String, String) {
    let leader = name(model.leader());
    let agreeing = |one: &'static str, many: &'static str| match finding.items.len() {
        1 => one,
        _ => many,
    };
    let mut if_so = "If so".to_owned();
    let noticed = match &finding.symptom {
        Symptom::Echo { .. } => format!("{items} may be one story"),
        Symptom::OneSource {
            source,
            reliability,
        } => {
            if_so = "Without that source".to_owned();
            let doubt = match reliability {
                Reliability::Ungraded => ", which is ungraded",
                Reliability::Doubtful => ", which is not fully trusted",
                Reliability::Reliable => "",
            };
            format!("{items} {} from {source}{doubt}", agreeing("comes", "come"))
        }
        Symptom::Assumption(name) => {
            if_so = "If it fails".to_owned();
            let rest = agreeing("rests", "rest");
            format!("{items} {rest} on the assumption \"{name}\"")
        }
        Symptom::Overlap => {
            if_so = "If the evidence overlaps even a little".to_owned();
            let weak = count(finding.items.len(), "weak item");
            format!("{weak} add up to near certainty")
        }
        Symptom::Conflict(conflict) => {
            let better = if conflict.is_finite() {
                format!("{} times", magnitude(*conflict))
            } else {
                "far".to_owned()
            };
            format!(
                "No listed hypothesis explains all the evidence: at face value, it fits something \
                 else {better} better"
            )
        }
        Symptom::Missing => format!(
            "Every hypothesis expected {items}, but {} not found",
            agreeing("it was", "they were")
        ),
        Symptom::Capped { source, trust } => {
            if_so = "If that name is many outlets".to_owned();
            let cap = sources::worth(*trust);
            format!("{items} count for at most {cap} in all, as they come from {source}")
        }
        Symptom::Muted {
            source,
            fits,
            favours,
        } => {
            if_so = format!("If they fit {} as well as that", name(*favours));
            format!(
                "{source} counts for little, as its reports best fit {}, which is all but ruled out",
                name(*fits)
            )
        }
        Symptom::NamelessWitnesses => {
            if_so = "If they have one source".to_owned();
            format!("{items} are doubtful and name no source, so each counts as a new witness")
        }
        Symptom::NothingAgainst => format!("Nothing has been logged against {leader}"),
        Symptom::NothingAbsent => {
            format!("Most items favour {leader}, and nothing was looked for and found absent")
        }
        Symptom::HiddenRival(rival) => {
            if_so = format!("If it would produce them as readily as {leader}");
            let rival = name(*rival);
            format!("{items} lump {rival} in with the other alternatives")
        }
        Symptom::Unconfirmed => {
            if_so = format!("If {} soon after", agreeing("it ended", "they ended"));
            let counts = agreeing("counts", "count");
            let facts = agreeing("a lasting fact", "lasting facts");
            format!(
                "{items} still {counts} in full as {facts}, but {}",
                seen(model, finding)
            )
        }
        Symptom::LostPremise => {
            if_so = format!("If {} with it", agreeing("it falls", "they fall"));
            let were = agreeing("was", "were");
            format!("{items} {were} judged in the light of a report that is now retracted")
        }
        Symptom::Overdue => {
            if_so = format!("If {} absent", agreeing("it is", "they are"));
            format!(
                "{items} should have shown by now, and {} still being watched",
                agreeing("is", "are")
            )
        }
        Symptom::PassedDeadline => {
            let passed = watch::passed_deadlines(model).into_iter();
            let names = list(passed.map(|(place, _)| name(place)));
            format!("The deadline has passed for {names}, and the case is not resolved")
        }
    };
    (noticed, if_so)
}

/// "was last seen on 3 Jan 2026".
fn seen(model: &Model, finding: &Finding) -> String {
    let dates = finding.items.iter().filter_map(|&id| model.case().get(id));
    let Some(latest) = dates.map(|item| &item.date).max_by_key(|date| date.day()) else {
        return String::new();
    };
    match finding.items.len() {
        1 => format!("was last seen {}", latest.on()),
        _ => format!("none has been seen since {}", latest.in_prose()),
    }
}

/// "95% becomes 82%", with the hypothesis named if it is not the headline's.
fn shift(model: &Model, then: &Belief, about: Place, name: Naming) -> String {
    let chances = [model.posterior().chance(about), then.chance(about)];
    let [before, after] = match chances.map(Chance::whole) {
        [before, after] if before == after => chances.map(|chance| chance.to_string()),
        different => different,
    };
    let mut words = if about == subject(model) {
        format!("{before} becomes {after}")
    } else {
        format!("{} goes from {before} to {after}", name(about))
    };
    if let Some(level) = crossed_level(model, then).filter(|level| level.place == about) {
        let is_above = level.is_passed(then) == level.above;
        let side = if is_above { "above" } else { "below" };
        words += &format!(", {side} its warning level");
    }
    let leader = model.leader_in(then);
    if leader != model.leader() && model.tops().len() > 2 {
        words += &format!(", and {} leads", name(leader));
    }
    words
}

fn label(model: &Model, place: Place) -> String {
    model.case().hypotheses()[place.id].label().to_string()
}

/// "If all 4 are right, 95% becomes 41%."
pub fn together(model: &Model, review: &Review) -> Option<String> {
    let then = review.together.as_ref()?;
    let estimated = review.findings.iter().filter(|it| it.if_right.is_some());
    let which = match (estimated.count(), review.findings.len()) {
        (2, 2) => "both".to_owned(),
        (some, all) if some == all => format!("all {all}"),
        (some, _) => format!("the {some} with an estimate"),
    };
    let shift = shift(model, then, subject(model), &|place| label(model, place));
    Some(format!("If {which} are right, {shift}."))
}

/// What led to a finding, where its sentence leaves that out.
pub fn grounds(finding: &Finding) -> Option<String> {
    match &finding.symptom {
        Symptom::Echo {
            shared,
            has_same_numbers,
        } => {
            let mut signs = Vec::new();
            if *has_same_numbers {
                signs.push("have identical numbers".to_owned());
            }
            if !shared.is_empty() {
                signs.push(format!("share {}", quoted(shared, "and")));
            }
            (!signs.is_empty()).then(|| format!("They {}.", signs.join(", and ")))
        }
        Symptom::Conflict(_) if finding.items.len() > 1 => Some(format!(
            "{} are the hardest to reconcile.",
            runs(&finding.items)
        )),
        _ => None,
    }
}

/// What to do about a finding, if it is right. It is what applying it does, or asks for.
pub fn advice(finding: &Finding) -> String {
    let advice = match &finding.symptom {
        Symptom::Echo { .. } => "cluster them, so that they count once",
        Symptom::OneSource { reliability, .. } => match reliability {
            Reliability::Ungraded => "grade the source, and look for a second one",
            _ => "check the source's grade, and look for a second one",
        },
        Symptom::Assumption(_) => "if it has failed, record that",
        Symptom::Overlap => "cluster the items that have a common cause",
        Symptom::Conflict(_) | Symptom::Missing => "add a hypothesis that would explain it",
        Symptom::Capped { .. } => "mark the source as a category, so that each item counts alone",
        Symptom::Muted { .. } => "look again at the numbers of its items",
        Symptom::NamelessWitnesses => "put them under one source, so that they count as one voice",
        Symptom::NothingAgainst => "look for what a rival would lead you to expect, and log it",
        Symptom::NothingAbsent => "look for what the leader predicts, and log it if it is absent",
        Symptom::HiddenRival(_) => "give the rival a number of its own",
        Symptom::Unconfirmed => "end what is no longer so, and give the rest a review date",
        Symptom::LostPremise => "judge the numbers again",
        Symptom::Overdue => "mark as absent what has not been seen",
        Symptom::PassedDeadline => "say how the case turned out",
    };
    capitalise(advice) + "."
}

/// "\"Niger\" or \"uranium\"".
fn quoted(words: &[String], conjunction: &str) -> String {
    let words: Vec<String> = words.iter().map(|word| quote(word)).collect();
    match words.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "E1, E3 and E9–E12", from ids in rising order. Too many to read are counted instead.
fn runs(ids: &[ItemId]) -> String {
    const MOST: usize = 6;
    let mut parts = Vec::new();
    for run in ids.chunk_by(|a, b| a.index() + 1 == b.index()) {
        match run {
            [first, _, .., last] => parts.push(format!("{first}–{last}")),
            _ => parts.extend(run.iter().map(ItemId::to_string)),
        }
    }
    if parts.len() > MOST {
        return count(ids.len(), "item");
    }
    list(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_or_more_in_a_row_are_a_run() {
        let written = |text| runs(&ItemId::parse_list(text).unwrap());
        assert_eq!(written("E1 E2 E9 E10 E11 E12"), "E1, E2 and E9–E12");
        assert_eq!(written("E1 E3 E5 E7 E9 E11 E13"), "7 items");
    }
}
