use std::sync::Arc;

use clap::Args;

use super::conclusion_flags::ConclusionFlags;
use super::context::{Context, Target, pair};
use super::deadline_flags::DeadlineFlags;
use crate::Result;
use crate::case::entry::{self, Typed, optional};
use crate::case::{Case, Change, Days, Grade, Scale, read_as_of};
use crate::inference::Model;
use crate::report::words;

// The settings that `new` and `set` share.
#[derive(Debug, Args)]
pub struct CaseFlags {
    /// The marking that heads and foots every brief
    #[arg(long, value_name = "MARKING")]
    classification: Option<String>,
    /// Background to the case
    #[arg(long)]
    notes: Option<String>,
    /// Pin the date on which the case is evaluated; "today" unpins it
    #[arg(long, value_name = "DATE")]
    as_of: Option<String>,
    /// If the answer can change: how long does such a situation usually last? Such as 90, or "3
    /// months"
    #[arg(long, value_name = "DAYS")]
    half_life: Option<String>,
    /// The answer cannot change, so old evidence counts as much as new. A new case is settled
    /// unless it has a --half-life
    #[arg(long, conflicts_with = "half_life")]
    settled: bool,
    #[command(flatten)]
    deadlines: DeadlineFlags,
    /// The estimative words: ICD 203, UK PHIA, Kent, or one of your own
    #[arg(long, value_name = "NAME")]
    scale: Option<String>,
    /// What an Admiralty letter or digit is worth in this case, such as B=80%
    #[arg(long, value_name = "GRADE=P", value_parser = pair)]
    grade_value: Vec<(String, String)>,
}

fn typed(pairs: &[(String, String)]) -> Vec<Typed<'_>> {
    pairs
        .iter()
        .map(|(label, text)| Typed {
            label,
            text,
            old: None,
        })
        .collect()
}

impl CaseFlags {
    pub fn scale<'a>(&self, context: &'a Context) -> Result<Option<&'a Scale>> {
        self.scale
            .as_ref()
            .map(|name| Scale::find(name, &context.settings.scales))
            .transpose()
    }

    pub fn changes(&self, case: &Case, context: &Context) -> Result<Vec<Change>> {
        let mut grades = case.frame().grades;
        for ((grade, _), value) in self.grade_value.iter().zip(entry::read_all(
            &typed(&self.grade_value),
            &case.frame().scale,
        )?) {
            value.map_or(Ok(()), |value| {
                grades.set(Grade::parse(grade)?, value.mid())
            })?;
        }
        let mut changes = Vec::new();
        if let Some(marking) = &self.classification {
            changes.push(Change::Classification(marking.trim().to_owned()));
        }
        if let Some(notes) = &self.notes {
            changes.push(Change::Notes(notes.trim().to_owned()));
        }
        let mut pinned = case.frame().as_of;
        if let Some(text) = &self.as_of {
            pinned = read_as_of(text, context.today()).map_err(|error| error.at("--as-of"))?;
            changes.push(Change::AsOf(pinned));
        }
        if let Some(text) = &self.half_life {
            let days = optional(text, Days::parse).map_err(|error| error.at("--half-life"))?;
            changes.push(Change::HalfLife(days));
        }
        if self.settled {
            changes.push(Change::HalfLife(None));
        }
        let as_of = pinned.unwrap_or(context.today());
        changes.extend(self.deadlines.changes(case.hypotheses(), as_of)?);
        if let Some(scale) = self.scale(context)? {
            changes.push(Change::Scale(Arc::new(scale.clone())));
        }
        if grades != case.frame().grades {
            changes.push(Change::Grades(grades.into()));
        }
        Ok(changes)
    }

    /// What the flags about time have made of the question.
    pub fn notes(&self, model: &Model) -> Vec<String> {
        let mut notes = Vec::new();
        if self.settled || self.half_life.is_some() {
            notes.push(words::kind_of_question(model.case().frame()));
        }
        if self.deadlines.is_given() {
            notes.extend(words::deadlines(model));
        }
        notes
    }
}

#[derive(Debug, Args)]
pub struct Set {
    #[command(flatten)]
    target: Target,
    /// New wording for the question
    #[arg(long, short)]
    question: Option<String>,
    /// A hypothesis's prior, or a part's share of its parent. An empty one takes a share of the
    /// remainder
    #[arg(long, value_name = "NAME=P", value_parser = pair)]
    prior: Vec<(String, String)>,
    /// Scale the priors not given, in proportion, so that all add up to 100%
    #[arg(long)]
    rebalance: bool,
    #[command(flatten)]
    flags: CaseFlags,
    #[command(flatten)]
    conclusion: ConclusionFlags,
}

impl Set {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let decide = |case: &Case, context: &Context| {
            let mut hypotheses = case.hypotheses().clone();
            let given = self
                .prior
                .iter()
                .map(|(name, _)| hypotheses.find_active(name))
                .collect::<Result<Vec<_>>>()?;
            for (&id, prior) in given
                .iter()
                .zip(entry::read_all(&typed(&self.prior), &case.frame().scale)?)
            {
                hypotheses[id].prior = prior;
            }
            if self.rebalance {
                hypotheses.rebalance(&given, case.hypotheses());
            }
            let question = self
                .question
                .as_ref()
                .map(|question| Change::Question(question.trim().to_owned()));
            let priors = Change::restate(case.hypotheses(), &hypotheses);
            let mut changes = Vec::from_iter(question);
            changes.extend(priors);
            changes.extend(self.flags.changes(case, context)?);
            if let Some(concluding) = self.conclusion.concluding()? {
                let changed = case.with(Change::Many(changes.clone()))?;
                changes.push(concluding.change(&context.preview(&changed)));
            }
            Ok(Change::all(changes))
        };
        let notes = |model: &Model| {
            let mut notes = self.flags.notes(model);
            notes.extend(self.conclusion.note(model));
            notes
        };
        self.target.change_and_note(context, decide, notes)
    }
}
