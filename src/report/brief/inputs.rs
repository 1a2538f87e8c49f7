//! The parts of the annex that a reviewer reproduces the estimate from.

use jiff::tz::TimeZone;

use super::annex::Block;
use crate::case::{Chance, Field, GradeValues, Item, ItemId, Place, points};
use crate::casework::disclosure::{Disclosure, Trail};
use crate::inference::{Band, Model, Sampling, SourceStanding, Standing};
use crate::journal::Entry;
use crate::report::{Heading, Table, sources, trail, upgrade, words};
use crate::text::{list, thousands};

fn priors(model: &Model) -> String {
    let hypotheses = model.case().hypotheses();
    let prior = |&place: &Place| {
        let hypothesis = &hypotheses[place.id];
        let typed = match &hypothesis.prior {
            Some(prior) if prior.typed().starts_with(char::is_alphabetic) => prior.portable(),
            Some(prior) => prior.to_string(),
            None => format!(
                "{} (the remainder)",
                Chance::of(hypotheses.share(place.id).unwrap_or(0.0)).brief()
            ),
        };
        match hypothesis.parent {
            Some(parent) => format!("{} {typed} of {}", hypothesis.name, hypotheses[parent].name),
            None => format!("{} {typed}", hypothesis.name),
        }
    };
    let priors: Vec<String> = model.places().iter().map(prior).collect();
    format!(
        "Exactly one hypothesis is true. The priors: {}.",
        priors.join(", ")
    )
}

fn independence(model: &Model) -> String {
    let frame = model.case().frame();
    let cluster = |(name, _)| {
        let origin = frame
            .origins
            .get(name)
            .map(|origin| format!(", from {origin}"))
            .unwrap_or_default();
        format!(
            "{name} (overlap {}{origin})",
            Chance::of(frame.overlap(name)).brief()
        )
    };
    let clusters: Vec<String> = model.clusters().map(cluster).collect();
    let mut sentence =
        "Given the hypothesis, items are independent unless a doubt ties them together".to_owned();
    if !clusters.is_empty() {
        sentence += &format!(
            ", or they are in one of these clusters of retellings: {}",
            clusters.join(", ")
        );
    }
    sentence + "."
}

fn grades(model: &Model, standings: &[SourceStanding]) -> Option<String> {
    let frame = model.case().frame();
    let graded = |source: &SourceStanding| {
        Some(format!(
            "{} {}",
            source.name,
            frame.source(&source.name).grade?
        ))
    };
    let graded: Vec<String> = standings.iter().filter_map(graded).collect();
    if graded.is_empty() && model.case().items().all(|(_, item)| item.grade.is_none()) {
        return None;
    }
    let value = |(grade, value)| format!("{grade} {}", Chance::of(value).brief());
    let values: Vec<String> = GradeValues::grades()
        .zip(frame.grades.values())
        .map(value)
        .collect();
    let convention = format!("By convention, grades are worth {}.", values.join(", "));
    if graded.is_empty() {
        return Some(convention);
    }
    Some(format!(
        "Sources' grades: {}. {convention}",
        graded.join(", ")
    ))
}

fn doubt(model: &Model, source: &SourceStanding) -> String {
    let mut sentence = format!(
        "{} is trusted {}",
        source.name,
        Chance::of(source.trust.sound).brief()
    );
    if let Some(pushed) = source.trust.pushes {
        sentence += &format!(", and may be pushing {}", model.name(pushed));
    }
    sentence += &format!(". {}.", sources::most_worth(model, source));
    if let Some(revised) = source.revised_trust.filter(|_| source.trust.sound > 0.0) {
        sentence += &format!(" Cross-checking puts its trust at {}.", Chance::of(revised));
    }
    sentence
}

/// The conventions and settings that the estimate depends on.
pub fn assumptions(model: &Model, band: &Band) -> Vec<String> {
    let frame = model.case().frame();
    let mut lines = vec![priors(model)];
    lines.extend(words::bases(frame));
    let apart = frame
        .hypotheses
        .all()
        .filter(|&(id, _)| model.place(id).is_none());
    let apart = list(apart.map(|(_, hypothesis)| &hypothesis.name));
    if !apart.is_empty() {
        lines.push(format!("In draft or retired, and so left out: {apart}."));
    }
    lines.push(words::kind_of_question(frame) + ".");
    lines.extend(
        words::deadlines(model)
            .into_iter()
            .map(|sentence| sentence + "."),
    );
    if model.fades() {
        lines.push("The items that have a half-life of their own lose weight with age.".to_owned());
    }
    lines.push(independence(model));

    let standings = model.sources();
    lines.extend(grades(model, &standings));

    let categories = standings.iter().filter(|source| source.is_category);
    let categories = list(categories.map(|source| &source.name));
    if !categories.is_empty() {
        lines.push(format!(
            "Many outlets under one name, so each report stands alone: {categories}."
        ));
    }
    let doubted = standings.iter().filter(|source| source.trust.sound < 1.0);
    lines.extend(doubted.map(|source| doubt(model, source)));

    let mut scale = format!("Words follow the {} scale.", frame.scale.name);
    if band.draws > 0 {
        scale += &format!(
            " The band is from {} draws of the ranges with seed {}, given the evidence.",
            thousands(band.draws as u64),
            Sampling::default().seed
        );
    }
    lines.push(scale);
    lines
}

/// Every input of every item that is not withheld. With many hypotheses, the values share one
/// column.
pub fn evidence(disclosure: &Disclosure, place: Place) -> Table {
    let model = &disclosure.model;
    let hypotheses = model.case().hypotheses();
    let mut walk = model.walk();
    let in_columns = model.leaves().len() <= 5;
    let value = |item: &Item, id| match item.assessment.likelihood(id, hypotheses) {
        Some(likelihood) if likelihood.typed().starts_with(char::is_alphabetic) => {
            likelihood.reading()
        }
        _ if item.assessment.is_ratios() => {
            format!("ratio {}", item.assessment.shown(id, hypotheses))
        }
        likelihood => likelihood.map_or_else(|| "?".to_owned(), |likelihood| likelihood.portable()),
    };
    let row = |(id, item, standing): (ItemId, &Item, Standing)| {
        let details = Field::ALL.into_iter().filter(|field| {
            !matches!(
                field,
                Field::Text
                    | Field::Date
                    | Field::Outcome
                    | Field::Classification
                    | Field::Links
                    | Field::Files
            )
        });

        let details = details.filter_map(|field| match field.get(item) {
            text if text.is_empty() => None,
            _ if field == Field::HalfLife && item.is_lasting() => Some("A lasting fact".to_owned()),
            text => Some(format!("{}: {text}", field.label())),
        });
        let shared = item
            .assessment
            .otherwise()
            .filter(|range| range.is_range())
            .map(|range| format!("{range} is one range for all not named"));
        let text = [
            words::headline(item),
            details.chain(shared).collect::<Vec<_>>().join(" · "),
        ]
        .join("\n")
        .trim_end()
        .to_owned();
        let mut row = vec![id.to_string(), item.date.long(), text];
        match in_columns {
            true => row.extend(model.leaves().iter().map(|leaf| value(item, leaf.id))),
            false => row.push(
                model
                    .leaves()
                    .iter()
                    .copied()
                    .map(|place| format!("{} {}", model.name(place), value(item, place.id)))
                    .collect::<Vec<_>>()
                    .join(", "),
            ),
        }
        row.extend(match model.step_of(id) {
            Some(step) => {
                let before = walk.before(step);
                let after = walk.after(step);
                [
                    after.chance(place).narrow(),
                    points(after.p(place) - before.p(place)),
                ]
            }
            _ => [words::standing(standing).to_owned(), String::new()],
        });
        row
    };
    let values = if in_columns {
        model
            .leaves()
            .iter()
            .copied()
            .map(|leaf| Heading::right(model.name(leaf)))
            .collect()
    } else {
        vec!["Likelihoods".into()]
    };
    let headings = ["", "Date", "Evidence"]
        .map(Heading::left)
        .into_iter()
        .chain(values)
        .chain([
            Heading::right(format!("{} after", model.name(place))),
            ">Effect".into(),
        ]);
    let shown = model
        .items()
        .filter(|(id, ..)| !disclosure.stand_ins.contains(id));
    Table::new(headings, shown.map(row))
}

pub fn trail(model: &Model, disclosed: &Trail) -> Vec<Block> {
    let Some(history) = disclosed.records().filter(|_| disclosed.head().is_some()) else {
        return Vec::new();
    };
    let row = |entry: &Entry| {
        let mut row = vec![
            entry.n.to_string(),
            trail::time(entry, &TimeZone::UTC, "%Y-%m-%d %H:%M"),
        ];
        if disclosed.withholds(entry) {
            row.extend([String::new(), "Withheld".to_owned(), String::new()]);
            return row;
        }
        let mut action = trail::action(history, entry);
        if !entry.reason.is_empty() {
            action += &format!("\nReason: {}", entry.reason);
        }
        row.extend([
            entry.author.to_string(),
            action,
            trail::movement(history, entry),
        ]);
        row
    };
    let mut blocks = vec![Block::Table(Table::new(
        [">#", "Time (UTC)", "Who", "What", ">Estimate"],
        history.entries().iter().map(row),
    ))];
    if let Some(change) = history.model_change(model.as_of()) {
        let record = history.records_of_format_1();
        blocks.push(Block::Note(format!(
            "After record {record}, {}",
            upgrade::describe(&change)
        )));
    }
    blocks
}

/// How the annex ends: the head hash, and how to reproduce the estimate from the case.
pub fn head(model: &Model, trail: Option<&Trail>) -> Vec<Block> {
    let Some((trail, (record, head))) = trail.and_then(|trail| Some((trail, trail.head()?))) else {
        return vec![Block::Note(
            "This brief was not made from a case file, so there is no trail and no head hash."
                .to_owned(),
        )];
    };
    let alternative = model.case().frame().alternative.as_ref();
    let alternative = alternative
        .map(|name| format!(" --alternative \"{name}\""))
        .unwrap_or_default();
    // At a record of the earlier model, `show` would give that model's estimate and not this
    // brief's.
    let command = if trail.is_outdated(model.as_of()) {
        "analyze"
    } else {
        "show"
    };
    vec![
        Block::Note(format!(
            "To reproduce: deciban verify CASE --head {head:.16}, and then deciban {command} CASE \
             --at {record} --as-of {}{alternative}",
            model.as_of()
        )),
        Block::Text(format!("Head hash: {head}")),
    ]
}
