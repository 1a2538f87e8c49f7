//! What an import does, and what it leaves for the user to settle.

use crate::case::{Case, Field, Item};
use crate::casework::import::{Difference, Dispute, Lookalike, Plan, Verdict};
use crate::text::{clip, count, list, one_line, quote};

pub fn summary(plan: &Plan) -> String {
    let mut summary = format!(
        "{} added, {} revised, {} already there",
        count(plan.added.len(), "item"),
        plan.revised,
        plan.unchanged
    );
    let conflicts = plan.conflicts().count();
    if conflicts > 0 {
        summary += &format!(", {}", count(conflicts, "conflict"));
    }
    if !plan.lookalikes.is_empty() {
        summary += &format!(", {} left out", count(plan.lookalikes.len(), "row"));
    }
    summary
}

/// What concerns no single value.
pub fn remarks(plan: &Plan) -> Vec<String> {
    let mut remarks = Vec::new();
    for (whole, parts) in &plan.splits {
        remarks.push(format!("the file gives {whole} new parts: {}", list(parts)));
    }
    if plan.leaves_judgments {
        remarks.push(
            "the file's alternatives, gut estimates, dismissed findings, conclusion and resolution \
             are carried only into a new case"
                .to_owned(),
        );
    }
    if !plan.gone.is_empty() {
        remarks.push(format!(
            "no longer in the file, and still in the case until retracted: {}",
            list(&plan.gone)
        ));
    }
    if !plan.lacking.is_empty() {
        remarks.push(format!(
            "deleted from the file or newer than it, and in the case until retracted: {}",
            list(&plan.lacking)
        ));
    }
    if !plan.still_worded.is_empty() {
        remarks.push(format!(
            "the file still holds words for {}, which stay out since they were redacted",
            list(&plan.still_worded)
        ));
    }
    remarks
}

/// A line for each conflict, and for each row that is left out. `case` is as it was before.
pub fn open_points(plan: &Plan, case: &Case) -> impl Iterator<Item = String> {
    let conflicts = plan.conflicts().map(|it| difference(it, case));
    conflicts.chain(plan.lookalikes.iter().map(|it| lookalike(it, case)))
}

/// Those, and then a line for each value that changes, each new item and each value that is kept.
pub fn every_point(plan: &Plan, case: &Case) -> impl Iterator<Item = String> {
    let differences = move |is_wanted: fn(Verdict) -> bool| {
        let wanted = plan.differences.iter();
        wanted
            .filter(move |it| is_wanted(it.verdict))
            .map(move |it| difference(it, case))
    };
    let additions = plan.added.iter().map(|(id, item)| {
        let state = if item.retracted { ", retracted" } else { "" };
        let hypotheses = case.hypotheses();
        let numbers = hypotheses.leaves();
        let mut numbers: Vec<_> = numbers
            .map(|id| item.assessment.shown(id, hypotheses))
            .collect();
        if numbers.iter().all(String::is_empty) {
            numbers = vec!["unassessed".to_owned()];
        }
        format!("New: {id} {}, {}{state}", named(item), numbers.join(" / "))
    });
    open_points(plan, case)
        .chain(differences(Verdict::takes_the_files))
        .chain(additions)
        .chain(differences(|verdict| verdict == Verdict::Kept))
}

fn named(item: &Item) -> String {
    format!("{}{}", item.marking(), quote(&one_line(&item.text)))
}

/// Two long texts are shown from near where they part, since they may begin alike.
fn side_by_side(difference: &Difference) -> [String; 2] {
    const WIDTH: usize = 70;
    const LEAD: usize = 20;
    let texts = [&difference.in_case, &difference.in_file];
    let pairs = texts[0].chars().zip(texts[1].chars());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let is_long = texts.iter().any(|text| text.chars().count() > WIDTH);
    let skipped = if is_long {
        shared.saturating_sub(LEAD)
    } else {
        0
    };
    let what = difference.what.as_str();
    let is_prose =
        what == "text" || Field::remarks().any(|it| it.label().eq_ignore_ascii_case(what));
    texts.map(|text| {
        if text.is_empty() {
            return "none".to_owned();
        }
        let rest: String = text.chars().skip(skipped).collect();
        let lead = if skipped > 0 { "…" } else { "" };
        let shown = format!("{lead}{}", clip(&one_line(&rest), WIDTH));
        if is_prose {
            format!("\"{shown}\"")
        } else {
            shown
        }
    })
}

fn difference(difference: &Difference, case: &Case) -> String {
    let item = difference.item.and_then(|id| Some((id, case.get(id)?)));
    let of_item = item.map(|(id, item)| format!("{id} {}", named(item)));
    let what = &difference.what;
    let subject = of_item
        .as_ref()
        .map_or_else(|| what.clone(), |item| format!("{item}, {what}"));
    let [own, theirs] = side_by_side(difference);
    match difference.verdict {
        Verdict::Taken => format!("Changed: {subject}: {own} → {theirs}"),
        Verdict::Overruled => format!("Overruled: {subject}: {own} → {theirs}"),
        Verdict::Kept => format!("Kept: {subject}: {own}, where the file still has {theirs}"),
        Verdict::Conflict(dispute) => {
            let why = match dispute {
                Dispute::BothChanged => "both have changed",
                Dispute::UnknownOrder => "either may be the later",
                Dispute::Marking => "the file's may be lower",
            };
            let keeper = of_item.unwrap_or_else(|| "the case".to_owned());
            format!("Conflict: {keeper} keeps its own {what}, {own}; the file has {theirs} ({why})")
        }
    }
}

fn lookalike(Lookalike { row, like }: &Lookalike, case: &Case) -> String {
    let described = |item: &Item| {
        let source = item.source.as_ref().map(|source| format!(", {source}"));
        format!(
            "{} ({}{})",
            named(item),
            item.date.typed(),
            source.unwrap_or_default()
        )
    };
    match case.get(*like) {
        Some(item) => format!(
            "Left out: {} may be new, or an edit of {like} {}",
            described(row),
            described(item)
        ),
        None => format!(
            "Left out: {} was {like}, which has been undone",
            described(row)
        ),
    }
}
