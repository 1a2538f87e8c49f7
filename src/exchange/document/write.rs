//! From a case to a document that reads back as the same case.

use indexmap::IndexSet;

use super::shape::{self, Pairs, Value};
use super::{Syntax, ron_options};
use crate::case::{
    Case, Change, Days, Field, Frame, GradeValues, HypId, Item, ItemId, Name, Prob, Role, Scale,
    Source,
};
use crate::{Error, Result};

pub fn write(case: &Case, syntax: Syntax) -> Result<String> {
    let document = document(case);
    let text = match syntax {
        Syntax::Json => serde_json::to_string_pretty(&document).map_err(Error::new)?,
        Syntax::Ron => ron_options()
            .to_string_pretty(&document, ron::ser::PrettyConfig::new().depth_limit(2))
            .map_err(Error::new)?,
    };
    Ok(text + "\n")
}

/// What weighs a case's items, as one line of JSON, for a file that lists only the hypotheses in
/// play.
pub fn write_settings(frame: &Frame) -> Result<String> {
    let in_play = |(name, judged): (&Name, &Source)| {
        let mut judged = judged.clone();
        judged
            .pushes
            .take_if(|id| frame.hypotheses.place(*id).is_none());
        source((name, &judged), frame)
    };
    let assumptions = frame.assumptions.keys();
    let mut settings = shape::Settings {
        as_of: shown(frame.as_of),
        half_life_days: days(frame.half_life),
        grades: Pairs::default(),
        sources: frame.sources.iter().map(in_play).collect(),
        clusters: clusters(None, frame),
        assumptions: assumptions.map(|name| assumption(name, frame)).collect(),
    };
    if frame.grades != GradeValues::default() {
        settings.grades = grades(&frame.grades);
    }
    serde_json::to_string(&settings).map_err(Error::new)
}

fn text(value: impl AsRef<str>) -> Value {
    if value.as_ref().is_empty() {
        Value::Blank
    } else {
        Value::Text(value.as_ref().into())
    }
}

fn shown(value: Option<impl ToString>) -> Value {
    value.map_or(Value::Blank, |value| text(value.to_string()))
}

fn prob(value: Option<&Prob>) -> Value {
    shown(value.map(Prob::portable))
}

fn days(value: Option<Days>) -> Value {
    value.map_or(Value::Blank, |days| Value::Number(days.into()))
}

fn by_name(frame: &Frame, value: impl Fn(HypId) -> Value) -> Pairs {
    Pairs(
        frame
            .hypotheses
            .all()
            .map(|(id, hypothesis)| ((*hypothesis.name).into(), value(id)))
            .filter(|(_, value)| *value != Value::Blank)
            .collect(),
    )
}

fn grades(values: &GradeValues) -> Pairs {
    Pairs(
        GradeValues::grades()
            .zip(values.values())
            .map(|(grade, value)| (grade.to_string().into(), Value::Number(value)))
            .collect(),
    )
}

fn source((name, source): (&Name, &Source), frame: &Frame) -> shape::Source {
    let pushes = shown(source.pushes.map(|id| &*frame.hypotheses[id].name));
    shape::Source {
        name: (**name).to_owned(),
        grade: shown(source.grade),
        trust: prob(source.trust.as_ref()),
        pushes,
        category: source.category,
        alias: shown(source.alias.as_deref()),
        burned: source.is_burned(),
    }
}

/// The clusters that `new` judges otherwise than `old`, or than not at all.
fn clusters(old: Option<&Frame>, new: &Frame) -> Vec<shape::Cluster> {
    let with_origins = old
        .into_iter()
        .chain([new])
        .flat_map(|frame| frame.origins.keys());
    let names: IndexSet<&Name> = new.clusters.keys().chain(with_origins).collect();
    let differs = |name: &&Name| {
        old.is_none_or(|old| {
            old.overlap(name) != new.overlap(name)
                || old.origins.get(*name) != new.origins.get(*name)
        })
    };
    let cluster = |name: &Name| shape::Cluster {
        name: (**name).to_owned(),
        overlap: prob(new.clusters.get(name)),
        origin: shown(new.origins.get(name).map(|origin| &**origin)),
    };
    names.into_iter().filter(differs).map(cluster).collect()
}

fn assumption(name: &Name, frame: &Frame) -> shape::Assumption {
    shape::Assumption {
        name: (**name).to_owned(),
        holds: prob(frame.assumptions.get(name)),
    }
}

/// The hypotheses that are parts of `parent`, each with its own parts.
fn hypotheses(frame: &Frame, parent: Option<HypId>) -> Vec<shape::Hypothesis> {
    let mut family = Vec::new();
    for (id, hypothesis) in frame.hypotheses.all() {
        if hypothesis.parent != parent {
            continue;
        }
        family.push(shape::Hypothesis {
            name: (*hypothesis.name).to_owned(),
            label: shown(hypothesis.label.as_ref()),
            prior: prob(hypothesis.prior.as_ref()),
            status: match hypothesis.role {
                Role::Draft => text("draft"),
                Role::Retired => text("retired"),
                Role::Active | Role::Undone => Value::Blank,
            },
            warn_above: prob(hypothesis.warn.above.as_ref()),
            warn_below: prob(hypothesis.warn.below.as_ref()),
            basis: hypothesis.standing_basis().cloned(),
            window: hypothesis.window.map(|window| shape::Window {
                from: shown(Some(window.from)),
                until: shown(Some(window.until)),
            }),
            parts: hypotheses(frame, Some(id)),
        });
    }
    family
}

fn item(item: &Item, frame: &Frame, renumbered: &impl Fn(ItemId) -> String) -> shape::Item {
    let field = |field: Field| text(field.get(item));
    let reading = |reading: &crate::case::SensorReading| shape::Reading {
        said: text(reading.said()),
        sensor: text(&reading.sensor),
        hit: prob(Some(&reading.hit)),
        false_alarm: prob(Some(&reading.false_alarm)),
    };
    let file = |file: &crate::case::Attachment| shape::File {
        path: file.path.clone(),
        sha256: file.sha256.clone(),
    };
    let mut written = shape::Item {
        text: item.text.clone(),
        date_counts_on: shown(Field::Date.counts_on(item)),
        likelihoods: by_name(frame, |id| prob(item.assessment.named(id))),
        otherwise: prob(item.assessment.otherwise()),
        ratios: by_name(frame, |id| shown(item.assessment.ratio(id))),
        detection: field(Field::Detection),
        given: item.given.iter().map(|&id| renumbered(id)).collect(),
        rests_on: item
            .rests_on
            .iter()
            .map(|name| (**name).to_owned())
            .collect(),
        until_counts_on: shown(Field::Until.counts_on(item)),
        readings: item.readings.iter().map(reading).collect(),
        credibility: field(Field::Credibility),
        links: item.links.iter().map(ToString::to_string).collect(),
        files: item.files.iter().map(file).collect(),
        provisional: item.provisional,
        retracted: item.retracted,
        ..shape::Item::default()
    };
    for field in Field::ALL {
        if let Some(value) = written.typed_mut(field) {
            *value = text(field.get(item));
        }
    }
    written.half_life_days = days(item.half_life);
    written
}

fn document(case: &Case) -> shape::Case {
    let frame = case.frame();
    // A document numbers its items in order, closing the gaps that undone items leave.
    let ids: Vec<ItemId> = case.items().map(|(id, _)| id).collect();
    let renumbered = |id: ItemId| {
        ids.partition_point(|&other| other <= id)
            .checked_sub(1)
            .map_or_else(|| "prior".to_owned(), |index| ItemId::at(index).to_string())
    };

    let gut = |gut: &crate::case::Gut| shape::Gut {
        estimate: by_name(frame, |id| {
            prob(
                gut.shares
                    .iter()
                    .find(|(named, _)| *named == id)
                    .map(|(_, share)| share),
            )
        }),
        date: shown(Some(gut.date)),
        after: text(gut.after.map_or_else(|| "prior".to_owned(), renumbered)),
    };
    shape::Case {
        question: frame.question.clone(),
        classification: text(&frame.classification),
        notes: text(&frame.notes),
        hypotheses: hypotheses(frame, None),
        as_of: shown(frame.as_of),
        half_life_days: days(frame.half_life),
        scale: text(&frame.scale.name),
        scale_bands: if Scale::built_in().contains(&frame.scale) {
            Vec::new()
        } else {
            frame.scale.bands.clone()
        },
        grades: if frame.grades == GradeValues::default() {
            Pairs::default()
        } else {
            grades(&frame.grades)
        },
        sources: frame
            .sources
            .iter()
            .map(|named| source(named, frame))
            .collect(),
        clusters: clusters(None, frame),
        assumptions: case
            .assumptions()
            .into_iter()
            .map(|name| assumption(name, frame))
            .collect(),
        evidence: case
            .items()
            .map(|(_, held)| item(held, frame, &renumbered))
            .collect(),
        gut: frame.guts.iter().map(|it| gut(it)).collect(),
        alternatives: frame
            .alternatives
            .iter()
            .map(|(name, overrides)| alternative(case, name, overrides, &renumbered))
            .collect(),
        dismissed: dismissals(case, &renumbered),
        conclusion: conclusion(frame),
        wording: frame.wording.as_deref().cloned(),
        annulled_on: shown(frame.annulled),
        resolved_on: shown(
            frame
                .resolution
                .map(|it| it.date)
                .filter(|&date| Some(date) != frame.as_of),
        ),
        truth: shown(
            frame
                .resolution
                .map(|resolution| &*frame.hypotheses[resolution.truth].name),
        ),
    }
}

fn conclusion(frame: &Frame) -> Option<shape::Conclusion> {
    let conclusion = frame.conclusion.as_ref()?;
    let lead = conclusion.written_at;
    Some(shape::Conclusion {
        bottom_line: text(&conclusion.bottom_line),
        implications: text(&conclusion.implications),
        confidence: shown(conclusion.confidence),
        why: text(&conclusion.why),
        written_at: Some(shape::Lead {
            leader: (*frame.hypotheses[lead.leader].name).to_owned(),
            chance: Value::Number(lead.p),
        }),
    })
}

/// A finding on an item that is withheld is left out with it.
fn dismissals(case: &Case, renumbered: &impl Fn(ItemId) -> String) -> Vec<shape::Dismissal> {
    let mut written = Vec::new();
    for dismissal in case.frame().dismissals.iter() {
        let items = dismissal.items();
        if items.iter().all(|&id| case.get(id).is_some()) {
            written.push(shape::Dismissal {
                kind: dismissal.kind().to_string(),
                items: items.iter().map(|&id| renumbered(id)).collect(),
            });
        }
    }
    written
}

/// The priors of the hypotheses in play.
fn priors(frame: &Frame) -> Pairs {
    let hypotheses = &frame.hypotheses;
    let in_play: Vec<HypId> = hypotheses.in_play().collect();
    by_name(frame, |id| {
        let mut family = hypotheses.family(hypotheses[id].parent);
        if !in_play.contains(&id) {
            Value::Blank
        } else if family.any(|id| hypotheses[id].prior.is_some()) {
            prob(hypotheses[id].prior.as_ref())
        } else {
            // Equal priors are spelt out, since none at all would mean that they are left alone.
            hypotheses.share(id).map_or(Value::Blank, Value::Number)
        }
    })
}

/// The windows that `new` has otherwise than `old`.
fn windows(old: &Frame, new: &Frame) -> Vec<shape::WindowOverride> {
    let mut windows = Vec::new();
    for (id, hypothesis) in new.hypotheses.all() {
        if hypothesis.window != old.hypotheses[id].window {
            windows.push(shape::WindowOverride {
                name: (*hypothesis.name).to_owned(),
                from: shown(hypothesis.window.map(|window| window.from)),
                until: shown(hypothesis.window.map(|window| window.until)),
            });
        }
    }
    windows
}

fn alternative(
    main: &Case,
    name: &Name,
    overrides: &[Change],
    renumbered: &impl Fn(ItemId) -> String,
) -> shape::Alternative {
    let (case, _) = main.overridden(overrides);
    let old = main.frame();
    let new = case.frame();
    let changed = case
        .items()
        .filter(|(id, held)| main.get(*id) != Some(held));
    let (off, revised): (Vec<_>, Vec<_>) = changed.partition(|(id, held)| {
        held.retracted
            && main
                .get(*id)
                .is_some_and(|old| old.edits_to(held).is_empty())
    });
    let known = main.assumptions();
    shape::Alternative {
        name: (**name).to_owned(),
        priors: if old.hypotheses.priors_by_id() == new.hypotheses.priors_by_id() {
            Pairs::default()
        } else {
            priors(new)
        },
        windows: windows(old, new),
        half_life_days: if old.half_life == new.half_life {
            Value::Blank
        } else {
            Value::Number(new.half_life.map_or(0.0, f64::from))
        },
        grades: if old.grades == new.grades {
            Pairs::default()
        } else {
            grades(&new.grades)
        },
        sources: new
            .sources
            .iter()
            .filter(|(name, judged)| old.source(name) != *judged)
            .map(|named| source(named, new))
            .collect(),
        clusters: clusters(Some(old), new),
        assumptions: case
            .assumptions()
            .into_iter()
            .filter(|&name| !known.contains(name) || old.holds(name) != new.holds(name))
            .map(|name| assumption(name, new))
            .collect(),
        off: off.into_iter().map(|(id, _)| renumbered(id)).collect(),
        evidence: revised
            .into_iter()
            .map(|(id, held)| shape::Override {
                id: renumbered(id),
                item: item(held, new, renumbered),
            })
            .collect(),
    }
}
