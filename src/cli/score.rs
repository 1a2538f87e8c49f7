use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use clap::Args;
use serde_json::{Value, json};

use super::context::Context;
use super::output::{self, Output};
use super::sheet_flags::SheetFlags;
use super::subject::{Loaded, Subject};
use crate::analysis::calibration::{BINS, Bin, Calibration, FEW_CASES, FEW_IN_BIN};
use crate::analysis::forecasts::{Means, Question, YES};
use crate::analysis::grounds::supports;
use crate::analysis::score::{Forecaster, Scorecard, Track};
use crate::case::{Chance, Name, decibels};
use crate::exchange::{ForecastHistory, Reading, grid};
use crate::inference::Model;
use crate::journal::History;
use crate::report::interval::IntervalPlot;
use crate::report::{Heading, Table, challenge, outcome};
use crate::text::{count, list};
use crate::{Result, files, refuse};

#[derive(Debug, Args)]
pub struct Score {
    /// Resolved cases, or spreadsheets of forecasts (question, date, probability, outcome). One case
    /// gives its scores and post-mortem; anything more gives calibration
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Of a spreadsheet's forecasters, score only this one
    #[arg(long, value_name = "NAME")]
    forecaster: Option<String>,
    #[command(flatten)]
    sheet: SheetFlags,
}

/// All that the files hold which can be scored.
#[derive(Default)]
struct Resolved<'a> {
    cases: Vec<(&'a Path, &'static Model, Scorecard)>,
    questions: Vec<(&'a Path, Question)>,
}

impl Score {
    pub fn run(mut self, context: &mut Context) -> Result<()> {
        self.files = files::expand_wildcards(&self.files);
        let mut resolved = Resolved::default();
        for file in &self.files {
            if grid::is_sheet(file) {
                let questions = self.questions_in(file, context)?.into_iter();
                resolved.questions.extend(questions.map(|it| (&**file, it)));
            } else if let Some((model, card)) = score_case(file, context)? {
                resolved.cases.push((file, model, card));
            }
        }
        if let Some(name) = &self.forecaster {
            resolved.keep_only(Name::parse(name)?)?;
        }
        let in_hindsight = resolved
            .cases
            .iter()
            .filter(|(_, _, card)| card.tracks[0].forecaster == Forecaster::Hindsight);
        let in_hindsight = list(in_hindsight.map(|(file, ..)| file.display()));
        if !in_hindsight.is_empty() {
            output::notes([format!(
                "with no trail from before the truth was known, these are scored in hindsight: \
                 {in_hindsight}"
            )]);
        }
        if resolved.tracks().is_empty() {
            if self.files.iter().all(|file| grid::is_sheet(file)) {
                refuse!("no question with a forecast is resolved";
                    "give each forecast a row, with yes or no in a column called Outcome");
            }
            refuse!(
                "no case is resolved";
                "say how one turned out with `deciban resolve CASE HYPOTHESIS`"
            );
        }
        let out = &mut context.out;
        if out.wants_json {
            return out.json(&resolved.json());
        }
        match (&resolved.cases[..], self.files.len()) {
            ([(_, model, card)], 1) => print_case(out, model, card),
            _ => resolved.print(out),
        }
        Ok(())
    }

    fn questions_in(&self, file: &Path, context: &Context) -> Result<Vec<Question>> {
        let reading = Reading {
            options: &self.sheet.options(),
            ..context.settings.reading(context.now.date())
        };
        let Some(history) = ForecastHistory::read(file, &reading)? else {
            output::notes([format!(
                "{} rates evidence and does not say what was true, so it is left out; to score \
                 it, bring it into a case and resolve that",
                file.display()
            )]);
            return Ok(Vec::new());
        };
        output::notes(history.notes);
        Ok(history.questions)
    }
}

fn score_case(file: &Path, context: &Context) -> Result<Option<(&'static Model, Scorecard)>> {
    let Loaded { model, history, .. } = Subject::of(file.to_owned()).load(context)?;
    let frame = model.case().frame();
    if frame.resolution.is_none() {
        let state = frame.annulled.map_or("not resolved", |_| "annulled");
        output::notes([format!("{} is {state}, so it is left out", file.display())]);
        return Ok(None);
    }
    let foresight = history.as_ref().and_then(History::foresight);
    let supports = supports(model, &AtomicBool::new(false)).unwrap_or_default();
    let card = Scorecard::of(model, &supports, foresight.as_ref());
    Ok(card.map(|card| (model, card)))
}

fn print_case(out: &mut Output, model: &Model, card: &Scorecard) {
    out.lines([
        &model.case().frame().question,
        &outcome::verdict(model, card),
    ]);
    out.section(outcome::SCORES_MEAN, outcome::scores(card).lines());
    out.section("Over time", outcome::over_time(card, 12).lines());
    out.section(
        "What helped, and what misled",
        outcome::post_mortem(model, card, 6).lines(),
    );
}

impl Resolved<'_> {
    /// Each case's own, and each forecaster's on each question.
    fn tracks(&self) -> Vec<&Track> {
        let of_cases = self.cases.iter().map(|(_, _, card)| &card.tracks[0]);
        let of_people = self.questions.iter().flat_map(|(_, it)| &it.tracks);
        of_cases.chain(of_people).collect()
    }

    fn keep_only(&mut self, name: Name) -> Result<()> {
        let wanted = Forecaster::Person(name);
        let known = Means::of_each(&self.tracks());
        if !known.iter().any(|(who, _)| **who == wanted) {
            refuse!("{} has no forecast on a resolved question", outcome::forecaster(&wanted);
                "the forecasters are {}", list(known.iter().map(|it| outcome::forecaster(it.0))));
        }
        self.questions.retain_mut(|(_, question)| {
            question.tracks.retain(|track| track.forecaster == wanted);
            !question.tracks.is_empty()
        });
        Ok(())
    }

    fn calibration(&self) -> Calibration {
        let mut calibration = Calibration::default();
        for (_, _, card) in &self.cases {
            calibration.add(&card.tracks[..1], card.resolution.truth);
        }
        for (_, question) in &self.questions {
            calibration.add(&question.tracks, question.outcome.truth);
        }
        calibration
    }

    fn print(&self, out: &mut Output) {
        let tracks = self.tracks();
        let means = Means::of(&tracks);
        let noun = match self.questions.is_empty() {
            true => "case",
            false => "question",
        };
        let calibration = self.calibration();
        out.line(format_args!(
            "{}. Final estimates: mean Brier {}, mean log {}.",
            count(calibration.cases, &format!("resolved {noun}")),
            outcome::number(means.brier),
            outcome::number(means.log)
        ));
        if !self.questions.is_empty() {
            out.line("0 is perfect. Brier rises to 2, and always saying 50% scores 0.5.");
            let has_ends = self.questions.iter().all(|(_, it)| it.has_end);
            let each = Means::of_each(&tracks);
            if each.len() > 1 || has_ends {
                out.section("Forecasters, the best first", ranking(&each, has_ends));
            }
        }
        draw_calibration(out, &calibration, noun);
    }

    fn json(&self) -> Value {
        let bin = |bin: &Bin| {
            json!({
                "forecasts": bin.forecasts,
                "came_true": bin.came_true,
                "mean_forecast": bin.mean_forecast(),
                "interval": bin.interval(),
            })
        };
        let forecaster = |(who, means): &(&Forecaster, Means)| {
            json!({
                "name": outcome::forecaster(who),
                "questions": means.questions,
                "brier": means.brier,
                "log": means.log,
                "mean_brier": means.daily_brier,
            })
        };
        let cases = self.cases.iter();
        let cases = cases.map(|(file, model, card)| case_json(file, model, card));
        let questions = self.questions.iter();
        let questions = questions.map(|(file, question)| question_json(file, question));
        let tracks = self.tracks();
        let means = Means::of(&tracks);
        let calibration = self.calibration();
        json!({
            "brier": means.brier,
            "log": means.log,
            "forecasters": Means::of_each(&tracks).iter().map(forecaster).collect::<Vec<_>>(),
            "cases": cases.chain(questions).collect::<Vec<_>>(),
            "calibration": {
                "bins": calibration.bins.iter().map(bin).collect::<Vec<_>>(),
                "too_few": calibration.cases < FEW_CASES,
            },
        })
    }
}

/// A mean by day needs the day on which each question ended.
fn ranking(each: &[(&Forecaster, Means)], has_ends: bool) -> Vec<String> {
    let row = |(who, means): &(&Forecaster, Means)| {
        let mut row = vec![outcome::forecaster(who), means.questions.to_string()];
        row.extend([means.brier, means.log].map(outcome::number));
        row.extend(has_ends.then(|| outcome::number(means.daily_brier)));
        row
    };
    let mut headings = vec!["", ">Questions", ">Last Brier", ">log"];
    headings.extend(has_ends.then_some(">Brier by day"));
    Table::lines_of(headings, each.iter().map(row))
}

fn draw_calibration(out: &mut Output, calibration: &Calibration, noun: &str) {
    const WIDTH: usize = 40;
    let row = |(index, bin): (usize, &Bin)| {
        let mut plot = IntervalPlot::new(WIDTH + 1);
        let mut remark = "";
        if let (Some(said), Some(observed), Some((low, high))) =
            (bin.mean_forecast(), bin.observed(), bin.interval())
        {
            plot = plot
                .range(low, high, '─')
                .mark(said, '|')
                .mark(observed, '●');
            remark = match () {
                // Many people's forecasts of one question are all settled by one outcome.
                () if bin.forecasts.min(calibration.cases) < FEW_IN_BIN => "too few to tell",
                () if said > high => "too high",
                () if said < low => "too low",
                () => "consistent",
            };
        }
        let percent = |p: Option<f64>| p.map(|p| Chance::of(p).brief()).unwrap_or_default();
        let range = format!("{}–{}%", index * 100 / BINS, (index + 1) * 100 / BINS);
        vec![
            range,
            bin.forecasts.to_string(),
            bin.came_true.to_string(),
            percent(bin.mean_forecast()),
            percent(bin.observed()),
            plot.text(),
            remark.to_owned(),
        ]
    };
    let headings = [
        ">Said".into(),
        ">Count".into(),
        ">True".into(),
        ">Mean".into(),
        ">Rate".into(),
        Heading::left(format!("0%{:^35}100%", "50%")),
        "".into(),
    ];
    out.section(
        "Calibration: | is what was said, ● how often it came true, ─ the 90% interval",
        Table::lines_of(headings, calibration.bins.iter().enumerate().map(row)),
    );
    if calibration.cases < FEW_CASES {
        out.lines([
            String::new(),
            format!(
                "That is too few {noun}s to tell whether the estimates are \
            well calibrated. It takes at least {FEW_CASES}."
            ),
        ]);
    }
}

/// A log score of minus infinity, for a truth that had been ruled out, is written as null.
fn track_json(track: &Track) -> Value {
    let (brier, log) = track.mean_from(track.first().date);
    let series: Vec<Value> = track
        .points
        .iter()
        .map(|point| json!({"date": point.date, "brier": point.brier, "log": point.log}))
        .collect();
    json!({
        "name": outcome::forecaster(&track.forecaster),
        "mean_brier": brier,
        "mean_log": log,
        "brier": track.last().brier,
        "log": track.last().log,
        "series": series,
    })
}

fn question_json(file: &Path, question: &Question) -> Value {
    let Question {
        outcome, tracks, ..
    } = question;
    let truth = if outcome.truth == YES { "Yes" } else { "No" };
    let chances = tracks.iter().map(|track| track.last().log.exp());
    json!({
        "file": file.display().to_string(),
        "question": question.text,
        "truth": truth,
        "scored_as": truth,
        "chance": chances.sum::<f64>() / tracks.len() as f64,
        "date": question.has_end.then_some(outcome.date),
        "forecasters": tracks.iter().map(track_json).collect::<Vec<_>>(),
        "post_mortem": [],
    })
}

fn case_json(file: &Path, model: &Model, card: &Scorecard) -> Value {
    json!({
        "file": file.display().to_string(),
        "question": model.case().frame().question,
        "truth": model.case().hypotheses()[card.truth].name,
        "scored_as": model.case().hypotheses()[card.resolution.truth].name,
        "chance": card.chance_of_truth(),
        "date": card.resolution.date,
        "forecasters": card.tracks.iter().map(track_json).collect::<Vec<_>>(),
        "post_mortem": card.post_mortem.iter()
            .map(|(part, help)| json!({
                "part": challenge::ground(model, part),
                "helped": *help > 0.0,
                "db": decibels(*help),
            }))
            .collect::<Vec<_>>(),
    })
}
