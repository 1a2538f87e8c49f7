//! What a change did to a case's settings, sources, clusters, assumptions and milestones.

use super::hypotheses::hypothesis_changes;
use super::panel::panel_changes;
use super::{arrow, or_none};
use crate::case::{Chance, Conclusion, Frame, GradeValues, Ruling, Source, long_date};
use crate::report::{conclusion, words};
use crate::text::{count, list, quote};

pub fn frame_changes(old: &Frame, new: &Frame) -> Vec<String> {
    if std::ptr::eq(old, new) {
        return Vec::new();
    }
    let as_of = |frame: &Frame| frame.as_of.map_or_else(|| "today".to_owned(), long_date);
    let settings = [
        (old.question != new.question).then(|| format!("the question to {}", quote(&new.question))),
        (old.notes != new.notes).then(|| "the case notes".to_owned()),
        arrow(
            "the classification",
            &old.classification,
            &new.classification,
        ),
        (old.scale != new.scale).then(|| format!("the scale to {}", new.scale.name)),
        arrow("the as-of date", as_of(old), as_of(new)).filter(|_| old.ends_as(new)),
        arrow("the question's kind", kind(old), kind(new)),
    ];
    let percent = |value| Chance::of(value).brief();
    let grades = GradeValues::grades().zip(old.grades.values().zip(new.grades.values()));
    let grades = grades.map(|(grade, (old, new))| {
        arrow(
            &format!("the value of grade {grade}"),
            percent(old),
            percent(new),
        )
    });
    let mut parts: Vec<String> = settings
        .into_iter()
        .chain(grades)
        .flatten()
        .map(|part| format!("changed {part}"))
        .collect();
    parts.extend(hypothesis_changes(old, new));
    for (name, source) in new.sources.changed_since(&old.sources) {
        parts.push(format!(
            "judged the source {name}: {}",
            source_differences(old.source(name), source, new)
        ));
    }
    for (name, overlap) in new.clusters.changed_since(&old.clusters) {
        parts.push(format!("set the overlap of {name} to {overlap}"));
    }
    parts.extend(origin_changes(old, new));
    parts.extend(assumption_changes(old, new));
    parts.extend(milestones(old, new));
    parts.extend(conclusion_change(old, new));
    parts.extend(panel_changes(&old.panel, &new.panel));
    parts
}

/// Whether the question is settled or, if not, how long a situation lasts.
fn kind(frame: &Frame) -> String {
    match frame.half_life.filter(|_| frame.is_changing()) {
        Some(days) => format!("changing (a situation lasts {})", words::lasting(days)),
        None => "settled".to_owned(),
    }
}

fn origin_changes(old: &Frame, new: &Frame) -> Vec<String> {
    let mut parts = Vec::new();
    for (cluster, origin) in new.origins.changed_since(&old.origins) {
        parts.push(format!("traced {cluster} to {origin}"));
    }
    for cluster in new.origins.dropped_since(&old.origins) {
        parts.push(format!("left the origin of {cluster} unnamed"));
    }
    parts
}

fn assumption_changes(old: &Frame, new: &Frame) -> Vec<String> {
    let mut parts = Vec::new();
    for (name, holds) in new.assumptions.changed_since(&old.assumptions) {
        let assumption = format!("the assumption {}", quote(name));
        parts.push(match old.assumptions.get(name) {
            None => format!("named {assumption}, at {holds}"),
            Some(was) => format!("judged {assumption}: {was} → {holds}"),
        });
    }
    for name in new.assumptions.dropped_since(&old.assumptions) {
        parts.push(format!("removed the assumption {}", quote(name)));
    }
    parts
}

fn milestones(old: &Frame, new: &Frame) -> Vec<String> {
    let name = |id| &new.hypotheses[id].name;
    let mut parts = Vec::new();
    for (name, overrides) in new.alternatives.changed_since(&old.alternatives) {
        parts.push(format!(
            "saved the alternative {}, with {}",
            quote(name),
            count(overrides.len(), "override")
        ));
    }
    parts.extend(
        new.alternatives
            .dropped_since(&old.alternatives)
            .map(|name| format!("removed the alternative {}", quote(name))),
    );
    for gut in new.guts.iter().skip(old.guts.len()) {
        parts.push(format!(
            "recorded a gut estimate: {}",
            list(
                gut.shares
                    .iter()
                    .map(|(id, share)| format!("{} {share}", name(*id)))
            )
        ));
    }
    parts.extend(
        new.marks
            .changed_since(&old.marks)
            .map(|(name, n)| format!("named #{n} {}", quote(name))),
    );
    parts.extend((!old.ends_as(new)).then(|| match new.resolution {
        Some(resolution) => {
            format!(
                "resolved the case: {} was true, on {}",
                name(resolution.truth),
                long_date(resolution.date)
            )
        }
        None => match new.annulled {
            Some(date) => format!("annulled the case, on {}", long_date(date)),
            None => "reopened the case".to_owned(),
        },
    }));
    parts
}

fn conclusion_change(old: &Frame, new: &Frame) -> Option<String> {
    if old.conclusion == new.conclusion {
        return None;
    }
    let Some(now) = new.conclusion.as_deref() else {
        return Some("removed the conclusion".to_owned());
    };
    let blank = Conclusion::blank(now.written_at);
    let was = conclusion::parts(old.conclusion.as_deref().unwrap_or(&blank));
    let mut changed = Vec::new();
    for ((part, text), (_, earlier)) in conclusion::parts(now).into_iter().zip(was) {
        match text {
            _ if text == earlier => {}
            "" => changed.push(format!("no {part}")),
            _ => changed.push(format!("{part} {}", quote(text))),
        }
    }
    if changed.is_empty() {
        let lead = conclusion::written_at(now, new);
        return Some(format!("reaffirmed the conclusion, for {lead}"));
    }
    Some(format!("concluded: {}", changed.join(", ")))
}

fn source_differences(old: &Source, new: &Source, frame: &Frame) -> String {
    let pushes = |source: &Source| or_none(source.pushes.map(|id| &frame.hypotheses[id].name));
    let kind = |source: &Source| {
        if source.category {
            "a category"
        } else {
            "one voice"
        }
    };
    let trust = |source: &Source| {
        source
            .trust
            .as_ref()
            .map_or_else(|| "100%".to_owned(), ToString::to_string)
    };
    let ruling = match new.ruling {
        Some(Ruling::Burned) => "burned",
        _ if old.is_burned() => "no longer burned",
        Some(Ruling::Kept(_)) => "kept",
        None => "no longer kept",
    };
    let parts = [
        arrow("grade", or_none(old.grade), or_none(new.grade)),
        arrow("trust", trust(old), trust(new)),
        arrow("pushes", pushes(old), pushes(new)),
        arrow("", kind(old), kind(new)),
        arrow(
            "alias",
            or_none(old.alias.as_ref()),
            or_none(new.alias.as_ref()),
        ),
        (old.ruling != new.ruling).then(|| ruling.to_owned()),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        .filter(|parts| !parts.is_empty())
        .unwrap_or_else(|| "no doubts".to_owned())
}
