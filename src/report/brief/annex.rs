//! The annex: all that a reviewer needs to check a brief and to reproduce it.

use super::references::{self, References};
use super::{cautions, inputs, panel};
use crate::analysis::alternative::Alternative;
use crate::analysis::challenge::Challenge;
use crate::analysis::grounds::Ground;
use crate::analysis::review::Review;
use crate::analysis::score::Scorecard;
use crate::analysis::watch::{self, Concern};
use crate::case::{Place, long_date};
use crate::casework::disclosure::{Disclosure, Trail};
use crate::inference::{Band, Model};
use crate::report::diff::Form;
use crate::report::{Table, alternatives, challenge, conclusion, diff, outcome, sources, words};
use crate::text::{capitalise, count, inert, list};

const MOST_DRIVERS: usize = 10;

#[derive(Clone, Debug)]
pub enum Block {
    Text(String),
    Note(String),
    List(Vec<String>),
    Table(Table),
    References(Vec<References>),
}

#[derive(Clone, Debug)]
pub struct Chapter {
    pub heading: &'static str,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Default)]
struct Annex {
    chapters: Vec<Chapter>,
}

impl Annex {
    /// Leaves out whatever is empty. The templates escape markup, and control characters are
    /// disarmed here.
    fn add(&mut self, heading: &'static str, mut blocks: Vec<Block>) {
        let disarm = |text: &mut String| {
            if let std::borrow::Cow::Owned(safe) = inert(text) {
                *text = safe;
            }
        };
        blocks.retain_mut(|block| match block {
            Block::Text(text) | Block::Note(text) => {
                disarm(text);
                !text.is_empty()
            }
            Block::List(points) => {
                points.iter_mut().for_each(disarm);
                !points.is_empty()
            }
            Block::Table(table) => {
                table
                    .rows
                    .iter_mut()
                    .flatten()
                    .chain(table.headings.iter_mut().map(|heading| &mut heading.text))
                    .for_each(disarm);
                !table.rows.is_empty()
            }
            Block::References(items) => !items.is_empty(),
        });
        self.chapters
            .extend((!blocks.is_empty()).then_some(Chapter { heading, blocks }));
    }
}

pub fn chapters(
    disclosure: &Disclosure,
    band: &Band,
    found: &Challenge,
    review: &Review,
    card: Option<&Scorecard>,
) -> Vec<Chapter> {
    let model = &disclosure.model;
    let trail = disclosure.trail.as_ref();
    let frame = model.case().frame();
    let k = found.subject;
    let mut annex = Annex::default();
    annex.add(
        "The estimate",
        vec![
            Block::Text(frame.question.clone()),
            Block::Text(judgment(model, band, k)),
            Block::Table(hypotheses(model, band)),
            Block::List(warnings(model)),
        ],
    );
    annex.add("The analyst's conclusion", whole_conclusion(model));
    annex.add("The review", cautions::blocks(disclosure, review));

    let drivers = found
        .ranked()
        .filter(|support| matches!(support.ground, Ground::Item(_)))
        .take(MOST_DRIVERS);
    let hollow = list(
        model
            .steps()
            .iter()
            .map(|step| step.id)
            .filter(|id| !disclosure.stand_ins.contains(id))
            .filter(|&id| crate::analysis::challenge::is_hollow(model, id)),
    );
    let hollow = if hollow.is_empty() {
        hollow
    } else {
        format!("Dramatic to look at, but about as likely under every hypothesis: {hollow}.")
    };
    annex.add(
        "The evidence that drove it",
        vec![
            Block::Table(challenge::supports(model, k, drivers)),
            Block::Note(challenge::untried(model).unwrap_or_default()),
            Block::Note(hollow),
            Block::List(
                sources::remarks(model, &model.sources())
                    .into_iter()
                    .map(|remark| remark + ".")
                    .collect(),
            ),
        ],
    );
    annex.add(
        "What would change it",
        vec![
            Block::List(
                [
                    challenge::changes_of_mind(model, found),
                    challenge::stresses(model, found),
                ]
                .concat(),
            ),
            Block::Table(sources::assumptions(model, k)),
        ],
    );
    annex.add(
        "What changed since the last briefing",
        trail.map(since_briefing).unwrap_or_default(),
    );

    annex.add("Red-cell alternatives", red_cell(model, k));
    annex.add(
        "Gaps, and what to collect next",
        vec![
            Block::Table(challenge::indicators(model, k, found.indicators.iter())),
            Block::List(gaps(model)),
        ],
    );
    annex.add("The panel", panel::blocks(disclosure, k));
    let scores = card.iter().flat_map(|card| {
        [
            Block::Text(outcome::verdict(model, card)),
            Block::Table(outcome::scores(card)),
            Block::Note(outcome::SCORES_MEAN.to_owned()),
            Block::Table(outcome::post_mortem(model, card, 3)),
        ]
    });
    annex.add("How it turned out", scores.collect());
    annex.add(
        "Conventions and settings",
        vec![
            Block::List(inputs::assumptions(model, band)),
            Block::Note(frame.notes.to_string()),
        ],
    );

    annex.add(
        "All the evidence",
        vec![Block::Table(inputs::evidence(disclosure, k))],
    );
    annex.add("Links and attached files", references::blocks(model));
    let records = trail.map(|trail| inputs::trail(model, trail));
    annex.add(
        "Audit trail",
        [records.unwrap_or_default(), inputs::head(model, trail)].concat(),
    );
    annex.chapters
}

fn red_cell(model: &Model, subject: Place) -> Vec<Block> {
    let mut listing = alternatives::Listing::empty(model);
    let mut sentences = Vec::new();
    for other in Alternative::each(model.case(), model) {
        listing.add(&other);
        if let Ok(theirs) = &other.model {
            let rows = alternatives::comparison(model, theirs, subject, 8).rows;
            let difference = |row: &Vec<String>| row[..2].join(" ").trim().to_owned();
            let differences: Vec<String> = rows.iter().map(difference).collect();
            sentences.push(format!("{}: {}.", other.name, differences.join("; ")));
        }
    }
    sentences.extend(listing.lapsed);
    vec![Block::Table(listing.table), Block::List(sentences)]
}

fn warnings(model: &Model) -> Vec<String> {
    let levels = words::warnings(model, model.posterior()).into_iter();
    let levels = levels.map(|warning| format!("Warning: {warning}."));
    let deadline = words::deadline_has_passed(model, |place| model.name(place).to_string());
    levels.chain(deadline.map(|it| it + ".")).collect()
}

fn whole_conclusion(model: &Model) -> Vec<Block> {
    let Some(written) = &model.case().frame().conclusion else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    if let Some(notice) = conclusion::out_of_date(model) {
        blocks.push(Block::Text(capitalise(&notice) + "."));
    }
    for (part, text) in conclusion::parts(written) {
        if !text.is_empty() {
            blocks.push(Block::Text(format!("{}: {text}", capitalise(part))));
        }
    }
    blocks
}

fn judgment(model: &Model, band: &Band, place: Place) -> String {
    let chance = model.posterior().chance(place);
    let scale = &model.case().frame().scale;
    let band = if band.draws > 0 {
        format!(
            ", with a 90% band of {}",
            challenge::span(band.low(place), band.high(place))
        )
    } else {
        String::new()
    };
    let whose = model.case().frame().alternative.as_ref().map_or(
        "",
        |_| "In this alternative, which is not the main assessment, ",
    );
    format!(
        "{whose}{}: {} ({chance}{band}), as of {}.",
        model.name(place),
        scale.word(chance),
        long_date(model.as_of())
    )
}

/// From the likeliest down, each followed by its parts.
fn ranked_with_parts(model: &Model) -> impl Iterator<Item = Place> {
    model
        .posterior()
        .ranking(model.tops())
        .into_iter()
        .flat_map(|top| {
            model
                .places()
                .iter()
                .copied()
                .filter(move |place| top.span().contains(&place.index()))
        })
}

fn hypotheses(model: &Model, band: &Band) -> Table {
    let row = |place: Place| {
        let chance = model.posterior().chance(place);
        let name = match model.case().hypotheses()[place.id].parent {
            Some(parent) => format!(
                "{}: {}",
                model.case().hypotheses()[parent].name,
                model.name(place)
            ),
            None => model.name(place).to_string(),
        };
        let mut row = vec![
            name,
            capitalise(&model.case().frame().scale.word(chance)),
            model.prior().chance(place).brief(),
            chance.to_string(),
        ];
        row.extend((band.draws > 0).then(|| challenge::span(band.low(place), band.high(place))));
        row
    };
    Table::new(
        ["Hypothesis", "Judgment", ">Prior", ">Now"]
            .into_iter()
            .chain((band.draws > 0).then_some(">90% band")),
        ranked_with_parts(model).map(row),
    )
}

fn since_briefing(trail: &Trail) -> Vec<Block> {
    let Some(since) = trail.last_briefing() else {
        return Vec::new();
    };
    let changes = diff::sentences(&since.diff, Form::Full);
    vec![
        Block::Text(format!(
            "Since \"{}\" ({}, record {}): {}",
            since.name,
            long_date(since.as_of),
            since.record,
            diff::overall(&since.diff)
        )),
        Block::List(changes.iter().map(ToString::to_string).collect()),
    ]
}

fn gaps(model: &Model) -> Vec<String> {
    let review = watch::review_list(model);
    let kinds = [
        (Concern::Overdue, "Indicators past their deadline"),
        (
            Concern::Premise,
            "Judged given an item that has since changed",
        ),
        (Concern::Provisional, "Resting on provisional numbers"),
        (Concern::Due, "Due for review"),
        (Concern::Faded, "More than two half-lives old"),
    ];
    let line = |(kind, label): (Concern, &str)| {
        let ids: Vec<_> = review
            .iter()
            .filter(|(concern, _)| *concern == kind)
            .map(|(_, id)| id)
            .collect();
        (!ids.is_empty()).then(|| {
            format!(
                "{label}: {}.",
                if ids.len() > 12 {
                    count(ids.len(), "item")
                } else {
                    list(ids)
                }
            )
        })
    };
    words::left_out(model)
        .into_iter()
        .chain(kinds.into_iter().filter_map(line))
        .collect()
}
