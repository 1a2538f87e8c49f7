//! One judgment of a case in words: what it is about, and its value, for showing versions side by
//! side.

use std::fmt::Display;

use super::{conclusion, trail, words};
use crate::case::{
    Assessment, Case, Chance, Conclusion, Edit, Fate, Field, Frame, GradeValues, HypId, Item,
    Judgment, Key, Prob, Return, Slot, SourceEdit, long_date,
};
use crate::text::{count, list, quote};

/// What a judgment is about, such as `E3, if Attack`. `case` supplies the names.
pub fn subject(case: &Case, judgment: &Judgment) -> String {
    let name = |id| hypothesis_name(case.frame(), id);
    match judgment {
        Judgment::Item(id, _) | Judgment::Retracted(id, _) => id.to_string(),
        Judgment::Edit(id, edit) => match edit.key(*id) {
            Key::Field(_, Field::Text) => format!("{id}, text"),
            Key::Field(_, field) => format!("{id}, {}", field.label().to_lowercase()),
            Key::Number(_, Slot::Named(hypothesis)) => format!("{id}, if {}", name(hypothesis)),
            Key::Number(_, Slot::Otherwise) => format!("{id}, otherwise"),
            _ => format!("{id}, all its numbers"),
        },
        Judgment::Question(_) => "the question".to_owned(),
        Judgment::Classification(_) => "the case's marking".to_owned(),
        Judgment::Notes(_) => "the case notes".to_owned(),
        Judgment::Scale(_) => "the scale".to_owned(),
        Judgment::AsOf(_) => "the as-of date".to_owned(),
        Judgment::HalfLife(_) => "how long a situation lasts".to_owned(),
        Judgment::Grades(_) => "the grades' values".to_owned(),
        Judgment::Hypothesis(id, _) | Judgment::Draft(id, _) => {
            format!("the hypothesis {}", name(*id))
        }
        Judgment::Priors(None, _) => "the priors".to_owned(),
        Judgment::Priors(Some(whole), _) => format!("the parts of {}", name(*whole)),
        Judgment::Basis(id, _) => format!("where the prior of {} came from", name(*id)),
        Judgment::Label(id, _) => format!("the label of {}", name(*id)),
        Judgment::Warn(id, _) => format!("the warning levels of {}", name(*id)),
        Judgment::Window(id, _) => format!("the deadline of {}", name(*id)),
        Judgment::Source(source, edit) => format!("the source {source}, {}", source_part(edit)),
        Judgment::Overlap(cluster, _) => format!("the overlap of {cluster}"),
        Judgment::Origin(cluster, _) => format!("the origin of {cluster}"),
        Judgment::Assumption(name, _) => format!("the assumption {}", quote(name)),
        Judgment::Alternative(name, _) => format!("the alternative {}", quote(name)),
        Judgment::Gut(gut, _) => format!("the gut estimate of {}", long_date(gut.date)),
        Judgment::Mark(name, _) => format!("the point called {}", quote(name)),
        Judgment::Resolution(_) | Judgment::Annulled(_) => "how the case turned out".to_owned(),
        Judgment::Dismissed(dismissal, _) => trail::finding(dismissal),
        Judgment::Conclusion(_) => "the conclusion".to_owned(),
        Judgment::Answers(member, _) => format!("the answers of {member}"),
        Judgment::Former(member, _) => format!("the panel member {member}"),
        Judgment::Submission(sent, _) => {
            format!("the submission {}", quote(&sent.item.marked_text()))
        }
    }
}

/// A judgment's value, such as `80%`. `case` must be a version of the case in which it holds.
pub fn value(case: &Case, judgment: &Judgment) -> String {
    let frame = case.frame();
    let name = |id| hypothesis_name(frame, id);
    match judgment {
        Judgment::Item(_, None) | Judgment::Hypothesis(_, None) => "undone".to_owned(),
        Judgment::Item(_, Some(item)) => {
            let numbers = numbers(frame, &item.assessment);
            format!("{} ({numbers})", item.marked_text())
        }
        Judgment::Edit(id, edit) => match (case.get(*id), edit) {
            (_, Edit::Assessment(assessment)) => numbers(frame, assessment),
            (Some(item), _) => item_value(frame, item, &edit.key(*id)),
            (None, _) => "undone".to_owned(),
        },
        Judgment::Retracted(_, true) => "retracted".to_owned(),
        Judgment::Retracted(_, false) => "in force".to_owned(),
        Judgment::Question(text) | Judgment::Classification(text) | Judgment::Notes(text) => {
            or_none(Some(text).filter(|text| !text.is_empty()))
        }
        Judgment::Scale(scale) => scale.name.to_string(),
        Judgment::AsOf(date) => date.map_or_else(|| "today".to_owned(), long_date),
        Judgment::HalfLife(days) => days
            .filter(|days| days.rate() > 0.0)
            .map_or_else(|| "the question is settled".to_owned(), words::lasting),
        Judgment::Grades(values) => {
            let worth = |(grade, value)| format!("{grade} {}", Chance::of(value).brief());
            joined(GradeValues::grades().zip(values.values()).map(worth))
        }
        Judgment::Hypothesis(_, Some((name, _))) => name.to_string(),
        Judgment::Priors(_, priors) => {
            let share = |(id, prior): &(HypId, Option<Prob>)| match prior {
                Some(prior) => format!("{} {prior}", name(*id)),
                None => format!("{} the rest", name(*id)),
            };
            joined(priors.iter().map(share))
        }
        Judgment::Draft(_, true) => "a draft".to_owned(),
        Judgment::Draft(_, false) => "not a draft".to_owned(),
        Judgment::Basis(_, basis) => or_none(basis.as_deref().map(words::basis)),
        Judgment::Label(_, label) => or_none(label.as_ref()),
        Judgment::Warn(_, levels) => {
            let above = levels.above.as_ref().map(|level| format!("above {level}"));
            let below = levels.below.as_ref().map(|level| format!("below {level}"));
            joined(above.into_iter().chain(below))
        }
        Judgment::Window(_, window) => or_none(window.map(words::window)),
        Judgment::Source(_, edit) => source_value(frame, edit),
        Judgment::Overlap(_, chance) | Judgment::Assumption(_, chance) => or_none(chance.as_ref()),
        Judgment::Origin(_, source) => or_none(source.as_ref()),
        Judgment::Alternative(_, None) => "removed".to_owned(),
        Judgment::Alternative(_, Some(overrides)) => alternative(case, overrides),
        Judgment::Gut(_, 0) => "undone".to_owned(),
        Judgment::Gut(gut, _) => {
            let share = |(id, share): &(HypId, Prob)| format!("{} {share}", name(*id));
            joined(gut.shares.iter().map(share))
        }
        Judgment::Mark(_, record) => or_none(record.map(|n| format!("#{n}"))),
        Judgment::Annulled(date) => format!("annulled, on {}", long_date(*date)),
        Judgment::Resolution(None) => "still open".to_owned(),
        Judgment::Resolution(Some(end)) => {
            format!("{}, on {}", name(end.truth), long_date(end.date))
        }
        Judgment::Dismissed(_, true) => "dismissed".to_owned(),
        Judgment::Dismissed(_, false) => "open".to_owned(),
        Judgment::Conclusion(written) => or_none(written.as_ref().map(|it| concluded(frame, it))),
        Judgment::Answers(_, returns) => joined(returns.iter().map(|sent| answers(frame, sent))),
        Judgment::Former(_, true) => "renamed or removed".to_owned(),
        Judgment::Former(_, false) => "a member".to_owned(),
        Judgment::Submission(_, fates) => joined(fates.iter().map(|&fate| fate_of(fate))),
    }
}

fn concluded(frame: &Frame, written: &Conclusion) -> String {
    let mut parts = Vec::new();
    for (part, text) in conclusion::parts(written) {
        if !text.is_empty() {
            parts.push(format!("{part}: {text}"));
        }
    }
    parts.push(format!(
        "written for {}",
        conclusion::written_at(written, frame)
    ));
    parts.join("; ")
}

fn hypothesis_name(frame: &Frame, id: HypId) -> String {
    match frame.hypotheses.0.get(id.0) {
        Some(hypothesis) => hypothesis.name.to_string(),
        None => format!("hypothesis {}", id.0 + 1),
    }
}

fn item_value(frame: &Frame, item: &Item, key: &Key) -> String {
    let text = match *key {
        Key::Field(_, Field::Text) => item.marked_text(),
        Key::Field(_, Field::Outcome) => item.outcome.word().to_owned(),
        Key::Field(_, field) => field.get(item),
        Key::Number(_, Slot::Named(id)) => item.assessment.shown(id, &frame.hypotheses),
        Key::Number(_, Slot::Otherwise) => or_none(item.assessment.otherwise()),
        _ => numbers(frame, &item.assessment),
    };
    or_none(Some(text).filter(|text| !text.is_empty()))
}

fn numbers(frame: &Frame, assessment: &Assessment) -> String {
    let kind = if assessment.is_ratios() { "ratio " } else { "" };
    let mut parts = Vec::new();
    for (id, hypothesis) in frame.hypotheses.all() {
        if assessment.names(id) {
            let shown = assessment.shown(id, &frame.hypotheses);
            parts.push(format!("{} {kind}{shown}", hypothesis.name));
        }
    }
    if let Some(otherwise) = assessment.otherwise() {
        parts.push(format!("otherwise {otherwise}"));
    }
    joined(parts)
}

fn source_part(edit: &SourceEdit) -> &'static str {
    match edit {
        SourceEdit::Grade(_) => "grade",
        SourceEdit::Trust(_) => "trust",
        SourceEdit::Pushes(_) => "what it pushes",
        SourceEdit::Category(_) => "kind",
        SourceEdit::Alias(_) => "alias",
        SourceEdit::Ruling(_) => "standing",
    }
}

fn source_value(frame: &Frame, edit: &SourceEdit) -> String {
    match edit {
        SourceEdit::Grade(grade) => or_none(*grade),
        SourceEdit::Trust(trust) => or_none(trust.as_ref()),
        SourceEdit::Pushes(id) => or_none(id.map(|id| hypothesis_name(frame, id))),
        SourceEdit::Category(true) => "a category".to_owned(),
        SourceEdit::Category(false) => "one voice".to_owned(),
        SourceEdit::Alias(alias) => or_none(alias.as_ref()),
        SourceEdit::Ruling(ruling) => or_none(ruling.map(|it| it.word())),
    }
}

/// What the overrides do to the case.
fn alternative(case: &Case, overrides: &[crate::case::Change]) -> String {
    let (view, _) = case.overridden(overrides);
    let mut writes = case.writes_to(&view);
    writes.retain(|write| !matches!(write, Judgment::Dismissed(..)));
    if writes.is_empty() {
        return count(overrides.len(), "override");
    }
    let describe = |write| format!("{}: {}", subject(&view, write), value(&view, write));
    let parts: Vec<String> = writes.iter().map(describe).collect();
    parts.join("; ")
}

fn answers(frame: &Frame, sent: &Return) -> String {
    let rated = |(id, assessment): &(_, _)| format!("{id} ({})", numbers(frame, assessment));
    let prior = sent.prior.as_ref().map(|shares| {
        let stated = shares.iter().flatten();
        format!("a prior ({})", joined(stated.map(Prob::to_string)))
    });
    let parts = prior.into_iter().chain(sent.ratings.iter().map(rated));
    format!("round {}: {}", sent.round, list(parts))
}

fn fate_of(fate: Fate) -> String {
    match fate {
        Fate::Waiting => "waiting".to_owned(),
        Fate::Accepted(id) => format!("accepted as {id}"),
        Fate::Merged(id) => format!("merged with {id}"),
        Fate::Declined => "declined".to_owned(),
    }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().collect();
    or_none(Some(parts.join(", ")).filter(|text| !text.is_empty()))
}

fn or_none(value: Option<impl Display>) -> String {
    value.map_or_else(|| "none".to_owned(), |value| value.to_string())
}
