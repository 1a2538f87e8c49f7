//! A case as a CSV or a workbook, and what each leaves out.

use indexmap::IndexSet;

use super::table::{self, Cell, Sheet};
use super::{Exported, evidence};
use crate::Result;
use crate::case::{Frame, GradeValues, Name, Role};
use crate::exchange::document;
use crate::inference::Model;
use crate::text::list;

/// What neither kind of spreadsheet has a place for.
fn never_carried(frame: &Frame) -> Vec<(&'static str, bool)> {
    vec![
        (
            "draft and retired hypotheses",
            frame
                .hypotheses
                .all()
                .any(|(_, hypothesis)| hypothesis.role != Role::Active),
        ),
        (
            "warning levels",
            frame
                .hypotheses
                .all()
                .any(|(_, hypothesis)| hypothesis.warn != Default::default()),
        ),
        (
            "where the priors came from",
            frame
                .hypotheses
                .all()
                .any(|(_, hypothesis)| hypothesis.standing_basis().is_some()),
        ),
        ("alternatives", !frame.alternatives.is_empty()),
        ("gut estimates", !frame.guts.is_empty()),
        ("the resolution", frame.is_closed()),
        ("dismissed findings", !frame.dismissals.is_empty()),
        ("the conclusion", frame.conclusion.is_some()),
    ]
}

fn present(things: impl IntoIterator<Item = (&'static str, bool)>) -> Option<String> {
    Some(list(
        things
            .into_iter()
            .filter(|(_, is_present)| *is_present)
            .map(|(thing, _)| thing),
    ))
    .filter(|things| !things.is_empty())
}

pub fn csv(model: &Model) -> Result<Exported> {
    let frame = model.case().frame();
    let is_weighed = !frame.sources.is_empty()
        || !frame.clusters.is_empty()
        || !frame.origins.is_empty()
        || !frame.assumptions.is_empty()
        || frame.half_life.is_some()
        || frame.grades != GradeValues::default()
        || frame.as_of.is_some();
    let settings = is_weighed.then(|| document::write_settings(frame));
    let notes = [
        present(
            [("the question", true), ("the trail", true)]
                .into_iter()
                .chain(never_carried(frame)),
        )
        .map(|lost| format!("a CSV does not carry {lost}")),
        frame.alternative.as_ref().map(|name| {
            format!(
                "this is the alternative \"{name}\", and nothing in a CSV says \
                so"
            )
        }),
    ];
    Ok(Exported {
        bytes: evidence::sheet(model, true, settings.transpose()?).csv()?,
        notes: notes.into_iter().flatten().collect(),
    })
}

pub fn xlsx(model: &Model) -> Result<Exported> {
    let frame = model.case().frame();
    let titles = [&frame.classification, &frame.question]
        .into_iter()
        .chain(&frame.withheld)
        .filter(|title| !title.is_empty())
        .cloned()
        .collect();
    let sheet = |name, headings: &[&str], rows| Sheet {
        name,
        titles: Vec::new(),
        headings: headings.iter().map(|&heading| heading.to_owned()).collect(),
        rows,
    };
    let settings = [
        ("Question", Cell::text(&frame.question)),
        ("Classification", Cell::text(&frame.classification)),
        ("As of", frame.as_of.map_or(Cell::Blank, Cell::Date)),
        (
            "Half-life",
            Cell::text(
                frame
                    .half_life
                    .map(|days| days.to_string())
                    .unwrap_or_default(),
            ),
        ),
        ("Scale", Cell::text(&frame.scale.name)),
        ("Notes", Cell::text(&*frame.notes)),
    ];
    let grades = GradeValues::grades()
        .zip(frame.grades.values())
        .filter(|_| frame.grades != GradeValues::default());
    let settings = settings
        .map(|(label, value)| vec![Cell::text(label), value])
        .into_iter()
        .chain(grades.map(|(grade, value)| {
            vec![Cell::text(format!("Grade {grade}")), Cell::Percent(value)]
        }));
    let sources = frame.sources.iter().map(|(name, source)| {
        let pushes = source
            .pushes
            .and_then(|id| model.place(id))
            .map_or("", |k| model.name(k));
        vec![
            Cell::text(&**name),
            Cell::text(
                source
                    .grade
                    .map(|grade| grade.to_string())
                    .unwrap_or_default(),
            ),
            Cell::prob(source.trust.as_ref()),
            Cell::text(pushes),
            Cell::yes_if(source.category),
        ]
    });
    let clusters: IndexSet<&Name> = frame.clusters.keys().chain(frame.origins.keys()).collect();
    let clusters = clusters.into_iter().map(|name| {
        vec![
            Cell::text(&**name),
            Cell::prob(frame.clusters.get(name)),
            Cell::text(frame.origins.get(name).map_or("", |origin| origin)),
        ]
    });
    let assumptions = model
        .case()
        .assumptions()
        .into_iter()
        .map(|name| vec![Cell::text(&**name), Cell::prob(frame.assumptions.get(name))]);
    let mut sheets = vec![
        Sheet {
            titles,
            ..evidence::sheet(model, false, None)
        },
        sheet("Case", &["Setting", "Value"], settings.collect()),
        sheet(
            "Sources",
            &["Source", "Grade", "Trust", "Pushes", "Category"],
            sources.collect(),
        ),
        sheet(
            "Clusters",
            &["Cluster", "Overlap", "Origin"],
            clusters.collect(),
        ),
        sheet(
            "Assumptions",
            &["Assumption", "Holds"],
            assumptions.collect(),
        ),
    ];
    sheets.retain(|sheet| !sheet.rows.is_empty());
    let notes = present(never_carried(frame))
        .map(|lost| format!("a workbook does not carry {lost}; .json does"));
    Ok(Exported {
        bytes: table::xlsx(&sheets, &frame.classification)?,
        notes: Vec::from_iter(notes),
    })
}
