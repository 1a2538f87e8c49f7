use clap::Args;
use jiff::civil::Date;
use serde::Serialize;
use serde_json::{Value, json};

use super::context::Context;
use super::output::Output;
use super::subject::Subject;
use crate::Result;
use crate::analysis::sources::Influence;
use crate::analysis::{subject, watch};
use crate::case::{Name, Place, Role, long_date, points};
use crate::casework::disclosure::Covers;
use crate::inference::{Belief, Model, Standing, Step};
use crate::report::{Heading, Table, sources, words};
use crate::text::{count, list};

#[derive(Debug, Args)]
pub struct Show {
    #[command(flatten)]
    subject: Subject,
    /// Also give the posterior after each item
    #[arg(long)]
    steps: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    question: &'a str,
    classification: &'a str,
    alternative: Option<&'a Name>,
    truth: Option<&'a Name>,
    annulled_on: Option<Date>,
    as_of: Date,
    half_life_days: Option<f64>,
    hypotheses: Vec<&'a Name>,
    prior: Vec<f64>,
    posterior: Vec<f64>,
    groups: Vec<Value>,
    words: Vec<String>,
    counted: usize,
    unassessed: Vec<String>,
    later: Vec<String>,
    pending: Vec<String>,
    retracted: Vec<String>,
    warnings: Vec<String>,
    passed_deadlines: Vec<&'a Name>,
    sources: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<JsonStep<'a>>>,
}

#[derive(Serialize)]
struct JsonStep<'a> {
    id: String,
    /// The day on which it counts.
    date: Date,
    #[serde(skip_serializing_if = "Option::is_none")]
    date_as_typed: Option<&'a str>,
    text: &'a str,
    posterior: Vec<f64>,
}

impl Show {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let loaded = self.subject.load(context)?;

        let estimate = loaded.recorded.as_ref().unwrap_or(loaded.model.posterior());
        context.out.banner(|| loaded.banner());
        print_unmarked(&mut context.out, &loaded.model, estimate, self.steps)
    }
}

/// Under the banner of this state of the case alone.
pub fn print(out: &mut Output, model: &Model, estimate: &Belief, steps: bool) -> Result<()> {
    out.banner(|| Covers::of(model.case(), None).banner_over(model.case(), false));
    print_unmarked(out, model, estimate, steps)
}

/// `estimate` is the model's own, unless an earlier model showed another at the record asked for.
fn print_unmarked(out: &mut Output, model: &Model, estimate: &Belief, steps: bool) -> Result<()> {
    if out.wants_json {
        return out.json(&json(model, estimate, steps));
    }
    let frame = model.case().frame();
    out.line(&frame.question);
    out.line(format_args!(
        "As of {}, on {}",
        long_date(model.as_of()),
        count(model.steps().len(), "item")
    ));
    out.line("");
    let row = |&place: &Place| {
        let chance = estimate.chance(place);
        vec![
            words::indented(model, place),
            model.prior().chance(place).brief(),
            chance.to_string(),
            frame.scale.word(chance).into_owned(),
        ]
    };
    out.lines(Table::lines_of(
        ["Hypothesis", ">Prior", ">Posterior", ""],
        model.places().iter().map(row),
    ));
    if steps && !model.steps().is_empty() {
        out.line("");
        out.lines(step_table(model));
    }
    let remarks = remarks(model, estimate);
    if !remarks.is_empty() {
        out.line("");
        out.lines(remarks);
    }
    Ok(())
}

fn remarks(model: &Model, estimate: &Belief) -> Vec<String> {
    let frame = model.case().frame();
    let mut sentences = Vec::new();
    if frame.is_changing() {
        sentences.push(words::kind_of_question(frame));
    }
    match super::watch::ask_to_resolve(model) {
        Some(passed) => sentences.push(passed),
        None => sentences.extend(words::deadlines(model)),
    }
    sentences.extend(sources::remarks(model, &model.sources()));
    if let Some(resolution) = frame.resolution {
        sentences.push(format!(
            "Resolved: {} was true",
            frame.hypotheses[resolution.truth].name
        ));
    }
    if let Some(date) = frame.annulled {
        sentences.push(format!(
            "Annulled on {}, and so not scored",
            long_date(date)
        ));
    }
    let drafts = list(
        frame
            .hypotheses
            .with_role(Role::Draft)
            .map(|id| &frame.hypotheses[id].name),
    );
    if !drafts.is_empty() {
        sentences.push(format!("In draft, so outside the posterior: {drafts}"));
    }
    for warning in words::warnings(model, estimate) {
        sentences.push(format!("WARNING: {warning}"));
    }
    let mut remarks = words::left_out(model);
    remarks.extend(sentences.into_iter().map(|sentence| sentence + "."));
    remarks
}

fn step_table(model: &Model) -> Vec<String> {
    let subject = subject(model);
    let moves_with_time = model.moves_with_time();
    let mut headings = ["", "Date", "Evidence"].map(Heading::left).to_vec();
    headings.extend(
        model
            .places()
            .iter()
            .map(|&place| Heading::right(model.name(place))),
    );
    headings.push(Heading::right(format!("Effect on {}", model.name(subject))));
    if moves_with_time {
        headings.push(Heading::right("Time"));
    }

    let mut walk = model.walk();
    let mut previous = (None, model.prior().p(subject));
    let row = |&step: &Step| {
        let (previous_date, previous_p) = previous;
        let has_time_passed = moves_with_time && previous_date != Some(step.date);
        let before = if has_time_passed {
            walk.before(step).p(subject)
        } else {
            previous_p
        };
        let after = walk.after(step);
        previous = (Some(step.date), after.p(subject));

        let item = model.case().get(step.id);
        let text = item.map(words::headline).unwrap_or_default();
        let date = item.map(|item| item.date.typed()).unwrap_or_default();
        let mut row = vec![step.id.to_string(), date, text];
        row.extend(
            model
                .places()
                .iter()
                .map(|&place| after.chance(place).narrow()),
        );
        row.push(points(after.p(subject) - before));
        if moves_with_time {
            row.push(points(before - previous_p));
        }
        row
    };
    Table::lines_of(headings, model.steps().iter().map(row))
}

fn json<'a>(model: &'a Model, estimate: &Belief, steps: bool) -> Json<'a> {
    let frame = model.case().frame();
    let mut walk = model.walk();
    let ids = |standing| {
        model
            .with_standing(standing)
            .map(|id| id.to_string())
            .collect()
    };
    let step = |&step: &Step| JsonStep {
        id: step.id.to_string(),
        date: step.date,
        date_as_typed: model.case().get(step.id).and_then(|it| it.date.words()),
        text: model.case().get(step.id).map_or("", |item| &item.text),
        posterior: walk.after(step).probabilities(),
    };
    let groups = model.places().iter().filter(|place| place.has_parts());
    let word = |&leaf: &Place| frame.scale.word(estimate.chance(leaf)).into_owned();
    Json {
        question: &frame.question,
        classification: &frame.classification,
        alternative: frame.alternative.as_ref(),
        truth: frame
            .resolution
            .map(|resolution| &frame.hypotheses[resolution.truth].name),
        annulled_on: frame.annulled,
        as_of: model.as_of(),
        half_life_days: frame
            .half_life
            .filter(|_| frame.is_changing())
            .map(f64::from),
        hypotheses: frame.hypotheses.names(),
        prior: frame.hypotheses.prior(),
        posterior: estimate.probabilities(),
        groups: groups
            .map(|&group| json!({"name": model.name(group), "posterior": estimate.p(group)}))
            .collect(),
        words: model.leaves().iter().map(word).collect(),
        counted: model.steps().len(),
        unassessed: ids(Standing::Unassessed),
        later: ids(Standing::Later),
        pending: ids(Standing::Pending),
        retracted: ids(Standing::Retracted),
        warnings: words::warnings(model, estimate),
        passed_deadlines: watch::passed_deadlines(model)
            .into_iter()
            .map(|(place, _)| model.name(place))
            .collect(),
        sources: Influence::all(model)
            .iter()
            .map(|source| super::source::json(model, source))
            .collect(),
        steps: steps.then(|| model.steps().iter().map(step).collect()),
    }
}
