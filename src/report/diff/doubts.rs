//! Sentences about sources, clusters and assumptions.

use super::items::{all_of, counted, some, was_or_were};
use super::{Form, few, quoted};
use crate::analysis::diff::{ChangedItem, Part};
use crate::case::{Chance, GradeValues, Item, Name, Prob};
use crate::text::{capitalise, count, list};

/// `12 sources were judged afresh: "A", "B", "C" and 9 other sources`.
fn many(part: &Part, noun: &str, done: &str, form: Form) -> String {
    let names = part.names.iter().map(|name| quoted(name)).collect();
    let names = list(few(names, form.pick(6, 3), noun));
    format!("{} were {done}: {names}", count(part.names.len(), noun))
}

/// A chance that is certainty until it is set.
fn certain_unless(chance: Option<&Prob>) -> String {
    chance.map_or_else(|| "100%".to_owned(), Prob::reading)
}

/// What was done to a source, each as a predicate.
fn judgments(part: &Part, name: &Name) -> Vec<String> {
    let old = part.from.frame.source(name);
    let new = part.to.frame.source(name);
    let mut done = Vec::new();
    match (old.grade, new.grade) {
        (was, is) if was == is => {}
        (Some(was), Some(is)) => {
            done.push(format!(
                "was regraded from {was} to {is} ({})",
                is.meaning()
            ));
        }
        (_, Some(is)) => done.push(format!("was graded {is} ({})", is.meaning())),
        (was, None) => done.extend(was.map(|was| format!("lost its grade of {was}"))),
    }
    let [was, is] = [old, new].map(|source| certain_unless(source.trust.as_ref()));
    if was != is {
        done.push(format!("went from {was} to {is} trusted"));
    }
    if old.pushes != new.pushes {
        let pushed = new.pushes.map(|id| part.to.frame.hypotheses[id].label());
        done.push(match pushed {
            Some(pushed) => format!("is suspected of pushing {}", quoted(pushed)),
            None => "is no longer suspected of pushing one hypothesis".to_owned(),
        });
    }
    if old.category != new.category {
        done.push(if new.category {
            "was made a category of many outlets, whose reports count apart".to_owned()
        } else {
            "was made one source, whose reports stand or fall together".to_owned()
        });
    }
    done
}

pub fn sources(part: &Part, form: Form) -> String {
    let [name] = &part.names[..] else {
        return many(part, "source", "judged afresh", form);
    };
    match list(judgments(part, name)) {
        done if done.is_empty() => format!("The source {} was judged as before", quoted(name)),
        done => format!("The source {} {done}", quoted(name)),
    }
}

pub fn burn(part: &Part, form: Form) -> String {
    let items = all_of(part);
    let [name] = &part.names[..] else {
        let reports = counted(&items, "report", form);
        return many(
            part,
            "source",
            &format!("burned, and {reports} retracted"),
            form,
        );
    };
    let is_its_own = |changed: &&ChangedItem| {
        let source = changed.after.as_ref().and_then(|it| it.source.as_ref());
        source == Some(name)
    };
    let (own, retold): (Vec<_>, Vec<_>) = items.iter().copied().partition(is_its_own);
    let kinds = [(own, "report", "from"), (retold, "retelling", "of")];
    let kinds = kinds.iter().filter(|(items, ..)| !items.is_empty());
    let lost =
        list(kinds.map(|(items, noun, of)| format!("{} {of} it", counted(items, noun, form))));
    let mut done = judgments(part, name);
    done.push("was burned".to_owned());
    let verb = was_or_were(items.len());
    format!(
        "The source {} {}: {lost} {verb} retracted",
        quoted(name),
        list(done)
    )
}

/// The items that now have a tie, and those that have lost it.
fn joined_and_left(part: &Part, is_tied: impl Fn(&Item) -> bool) -> [Vec<&ChangedItem>; 2] {
    let items = part.items.iter();
    let (joined, left) = items.partition(|it| it.after.as_deref().is_some_and(&is_tied));
    [joined, left]
}

pub fn clusters(part: &Part, form: Form) -> String {
    let [name] = &part.names[..] else {
        return many(part, "cluster", "formed or changed", form);
    };
    let (old, new) = (&part.from.frame, &part.to.frame);
    let [joined, left] = joined_and_left(part, |item| item.cluster.as_ref() == Some(name));
    let cluster = format!("the cluster {}", quoted(name));
    let mut done = Vec::new();
    match joined.len() {
        0 => {}
        1 => done.push(format!("{} was put in {cluster}", some(&joined, form))),
        _ => done.push(format!(
            "{} were grouped as one story, in {cluster}",
            some(&joined, form)
        )),
    }
    if !left.is_empty() {
        let verb = was_or_were(left.len());
        done.push(format!(
            "{} {verb} taken out of {cluster}",
            some(&left, form)
        ));
    }
    let it = |done: &[String]| if done.is_empty() { &*cluster } else { "it" }.to_owned();
    match (old.origins.get(name), new.origins.get(name)) {
        (was, is) if was == is => {}
        (Some(was), Some(is)) => done.push(format!("{} was traced to {is}, not {was}", it(&done))),
        (_, Some(is)) => done.push(format!("{} was traced to {is}", it(&done))),
        (was, None) => {
            done.extend(was.map(|was| format!("{} is no longer traced to {was}", it(&done))))
        }
    }
    let [was, is] = [old, new].map(|frame| certain_unless(frame.clusters.get(name)));
    if was != is {
        done.push(match &done[..] {
            [] => format!("the overlap within {cluster} went from {was} to {is}"),
            _ if old.clusters.contains_key(name) => format!("its overlap went from {was} to {is}"),
            _ => format!("its overlap is {is}"),
        });
    }
    if done.is_empty() {
        done.push(format!("the overlap within {cluster} was left at {is}"));
    }
    capitalise(&done.join("; "))
}

pub fn assumptions(part: &Part, form: Form) -> String {
    let [name] = &part.names[..] else {
        return many(part, "assumption", "named, changed or removed", form);
    };
    let [joined, left] = joined_and_left(part, |item| item.rests_on.contains(name));
    let assumption = format!("the assumption {}", quoted(name));
    let [was, is] = [&part.from, &part.to].map(|end| end.frame.assumptions.get(name));
    let mut done = Vec::new();
    match (was.map(Prob::reading), is.map(Prob::reading)) {
        (was, is) if was == is => {}
        (Some(was), Some(is)) => done.push(format!("{assumption} went from {was} to {is} likely")),
        (_, Some(is)) => done.push(format!("{assumption} was stated, and put at {is} likely")),
        (was, None) => {
            done.extend(was.map(|was| format!("{assumption}, put at {was}, was removed")))
        }
    }
    for (items, when) in [(joined, "now"), (left, "no longer")] {
        let it = if done.is_empty() { &assumption } else { "it" };
        let rests = if items.len() == 1 { "rests" } else { "rest" };
        if !items.is_empty() {
            done.push(format!("{} {when} {rests} on {it}", some(&items, form)));
        }
    }
    if done.is_empty() {
        done.push(format!("{assumption} was restated"));
    }
    capitalise(&done.join("; "))
}

pub fn grade_values(part: &Part) -> String {
    let values = part
        .from
        .frame
        .grades
        .values()
        .zip(part.to.frame.grades.values());
    let changed = GradeValues::grades()
        .zip(values)
        .filter(|(_, (was, is))| was != is);
    let changes = changed.map(|(grade, (was, is))| {
        let [was, is] = [was, is].map(|value| Chance::of(value).brief());
        format!("from {was} to {is} for {grade}")
    });
    format!("What a grade is worth went {}", list(changes))
}
