use std::sync::atomic::AtomicBool;

use clap::Args;
use serde_json::{Value, json};

use super::context::{Context, Target};
use super::output::Output;
use super::subject::Subject;
use crate::analysis::review::{self, Finding, Remedy};
use crate::case::{Change, ItemId};
use crate::inference::{Belief, Model};
use crate::report::{judgment, review as words};
use crate::text::count;
use crate::{Error, Result, refuse};

#[derive(Debug, Args)]
pub struct Review {
    #[command(flatten)]
    subject: Subject,
    /// List every finding, the dismissed ones too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    response: Response,
    /// Why, for the audit trail
    #[arg(long, requires = "Response")]
    reason: Option<String>,
}

#[derive(Debug, Args)]
#[group(multiple = false, conflicts_with_all = ["as_of", "at", "alternative", "all"])]
struct Response {
    /// Record that finding N is right
    #[arg(long, value_name = "N")]
    apply: Option<usize>,
    /// Set finding N aside, until its items change
    #[arg(long, value_name = "N", requires = "reason")]
    dismiss: Option<usize>,
    /// Take back the dismissal of finding N
    #[arg(long, value_name = "N")]
    reopen: Option<usize>,
}

impl Review {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let response = &self.response;
        if let Some(number) = response.apply.or(response.dismiss).or(response.reopen) {
            let target = Target {
                case: self.subject.file,
                reason: self.reason.unwrap_or_default(),
                alternative: None,
            };
            return target.change(context, |case, context| {
                response.change(&review_of(&context.preview(case)), number)
            });
        }
        let loaded = self.subject.load(context)?;
        let model = &loaded.model;
        let review = review_of(model);
        if context.out.wants_json {
            return context.out.json(&json_of(model, &review));
        }
        context.out.banner(|| loaded.banner());
        print(&mut context.out, model, &review, self.all);
        Ok(())
    }
}

impl Response {
    fn change(&self, review: &review::Review, number: usize) -> Result<Change> {
        let found = numbered(review).find(|&(place, _)| place == number);
        let Some((_, finding)) = found else {
            let error = Error::not_found(format!("there is no finding {number}"));
            return Err(error.fix("list them with `deciban review CASE --all`"));
        };
        if self.dismiss.is_some() {
            return Ok(Change::dismiss(finding.kind(), finding.items.clone()));
        }
        if self.reopen.is_some() {
            return Ok(Change::reopen(finding.kind(), finding.items.clone()));
        }
        let command = match &finding.remedy {
            Remedy::Record(change) => return Ok(change.clone()),
            Remedy::AddHypothesis => "hypothesis add",
            Remedy::AddItem => "add",
            Remedy::Cluster => "cluster",
            Remedy::Grade(_) => "source",
            Remedy::Revise(_) => "revise",
            Remedy::Resolve => "resolve",
        };
        refuse!("finding {number} needs a judgment of yours"; "give it with `deciban {command}`")
    }
}

fn review_of(model: &Model) -> review::Review {
    review::Review::of(model, &AtomicBool::new(false)).unwrap_or_default()
}

/// The open findings from 1, and then the dismissed ones.
fn numbered(review: &review::Review) -> impl Iterator<Item = (usize, &Finding)> {
    (1..).zip(review.open().chain(&review.dismissed))
}

fn json_of(model: &Model, review: &review::Review) -> Value {
    let mut all = numbered(review).map(|(number, finding)| {
        json!({
            "number": number,
            "kind": finding.kind().key(),
            "text": words::sentence(model, finding),
            "items": finding.items.iter().map(ItemId::to_string).collect::<Vec<_>>(),
            "posterior": finding.if_right.as_ref().map(Belief::probabilities),
            "grounds": words::grounds(finding),
            "advice": words::advice(finding),
        })
    });
    let findings: Vec<Value> = all.by_ref().take(review.findings.len()).collect();
    let more: Vec<Value> = all.by_ref().take(review.more.len()).collect();
    json!({
        "hypotheses": model.case().hypotheses().names(),
        "posterior": model.posterior().probabilities(),
        "findings": findings,
        "together": review.together.as_ref().map(Belief::probabilities),
        "more": more,
        "dismissed": all.collect::<Vec<_>>(),
    })
}

fn print(out: &mut Output, model: &Model, review: &review::Review, is_whole: bool) {
    out.line(judgment::sentence(
        model,
        model.posterior(),
        None,
        usize::MAX,
    ));
    let mut entries = numbered(review).map(|(number, finding)| {
        let remarks = words::grounds(finding).into_iter();
        let remarks: Vec<String> = remarks.chain([words::advice(finding)]).collect();
        [
            format!("{number:>2}. {}", words::sentence(model, finding)),
            format!("    {}", remarks.join(" ")),
        ]
    });
    let strongest = entries.by_ref().take(review.findings.len());
    out.section("To check", strongest.flatten());
    if review.findings.is_empty() {
        out.line(words::NOTHING_FOUND);
    }
    if let Some(together) = words::together(model, review) {
        out.lines(["", &together]);
    }
    if is_whole {
        out.section(
            "Smaller",
            entries.by_ref().take(review.more.len()).flatten(),
        );
        out.section("Dismissed", entries.flatten());
    } else if let unlisted @ 1.. = review.more.len() + review.dismissed.len() {
        let unlisted = count(unlisted, "smaller or dismissed finding");
        out.line(format_args!("--all lists {unlisted}."));
    }
}
