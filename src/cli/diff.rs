use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::context::{Context, require_case_file};
use super::subject::Subject;
use crate::analysis::diff::{self, Cause, Kind, Part};
use crate::case::{Chance, ItemId, long_date};
use crate::report::diff::{Form, Sentence, ends, overall, sentences};
use crate::{Error, Result};

#[derive(Debug, Args)]
pub struct Diff {
    /// The case file
    case: PathBuf,
    /// A record's number or name [default: the latest named one, or else the first]
    from: Option<String>,
    /// A later one [default: now]
    to: Option<String>,
}

impl Diff {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        let loaded = Subject::of(self.case).load(context)?;
        let history = loaded
            .history
            .as_ref()
            .ok_or_else(|| Error::new("only a case file has a trail"))?;
        let to = self
            .to
            .filter(|point| !point.eq_ignore_ascii_case("now"))
            .map(|point| history.find(&point))
            .transpose()?;
        let from = match &self.from {
            Some(point) => history.find(point)?,
            None => history
                .mark_before(history.len() + 1)
                .map_or(1, |(_, record)| record),
        };
        if to.is_some_and(|to| to < from) {
            return Err(Error::new(format!("record {from} is the later of the two"))
                .fix("give the earlier point first"));
        }
        let diff = history.comparison(from, to)?.diff(&loaded.model);
        let end = match to {
            Some(to) => format!("#{to} ({})", long_date(history.entry(to)?.as_of())),
            None => format!("now ({})", long_date(loaded.model.as_of())),
        };
        let to = to.unwrap_or(history.len());
        context.out.banner(|| loaded.banner());
        if context.out.wants_json {
            return context.out.json(&as_json(&diff, from, to));
        }
        let name = history
            .name_of(from)
            .map(|name| format!(", \"{name}\""))
            .unwrap_or_default();
        context.out.lines([format!(
            "From #{from} ({}{name}) to {end}",
            long_date(history.entry(from)?.as_of())
        )]);
        context.out.lines(textwrap::wrap(&overall(&diff), 80));
        let changes = sentences(&diff, Form::Full);
        let lines = changes.iter().flat_map(wrapped);
        context.out.section("What changed, in points", lines);
        context.out.line("");
        context.out.lines(ends(&diff, 50).lines());
        Ok(())
    }
}

fn wrapped(sentence: &Sentence) -> Vec<String> {
    let (margin, text) = sentence.with_margin();
    let margin = margin + "  ";
    let below = " ".repeat(margin.len());
    let options = textwrap::Options::new(78)
        .initial_indent(&margin)
        .subsequent_indent(&below);
    let lines = textwrap::wrap(&text, options);
    lines.into_iter().map(String::from).collect()
}

fn as_json(diff: &diff::Diff, from: usize, to: usize) -> Value {
    let leaves = || (0..diff.hypotheses.len()).filter(|&index| diff.hypotheses[index].is_leaf);
    let of_leaves = |values: &[f64]| leaves().map(|index| values[index]).collect::<Vec<_>>();
    let plain = |ends: &[Chance]| ends.iter().map(|end| end.p()).collect::<Vec<_>>();
    let named = |ids: Vec<ItemId>| ids.iter().map(ItemId::to_string).collect::<Vec<_>>();
    let part = |(cause, (change, items)): (Cause, Total)| {
        let items = named(items.into_iter().collect());
        json!({"cause": cause_key(cause), "change": of_leaves(&change), "items": items})
    };
    let change = |(part, sentence): (&Part, Sentence)| {
        let frame = match part.kind {
            Kind::Retired => &part.from.frame,
            _ => &part.to.frame,
        };
        let hypotheses = part.hypotheses.iter().map(|&id| &frame.hypotheses[id].name);
        let reasons = part.records.iter().map(|record| &record.reason);
        json!({
            "kind": kind_key(part.kind),
            "cause": part.kind.cause().map(cause_key),
            "sentence": sentence.to_string(),
            "change": of_leaves(&part.change),
            "items": named(part.ids()),
            "names": part.names.iter().chain(hypotheses).collect::<Vec<_>>(),
            "records": part.records.iter().map(|record| record.n).collect::<Vec<_>>(),
            "reasons": reasons.filter(|it| !it.is_empty()).collect::<Vec<_>>(),
        })
    };
    let changes = diff.parts.iter().zip(sentences(diff, Form::Full));
    json!({
        "from": from,
        "to": to,
        "hypotheses": leaves().map(|index| &diff.hypotheses[index].name).collect::<Vec<_>>(),
        "before": of_leaves(&plain(&diff.before)),
        "after": of_leaves(&plain(&diff.after)),
        "changes": changes.map(change).collect::<Vec<_>>(),
        "parts": by_cause(diff).into_iter().map(part).collect::<Vec<_>>(),
    })
}

/// A move, and the items that made it.
type Total = (Vec<f64>, BTreeSet<ItemId>);

fn by_cause(diff: &diff::Diff) -> BTreeMap<Cause, Total> {
    const ALWAYS: [Cause; 6] = [
        Cause::Time,
        Cause::Priors,
        Cause::Sources,
        Cause::Retractions,
        Cause::Revisions,
        Cause::NewEvidence,
    ];
    let nothing = || (vec![0.0; diff.hypotheses.len()], BTreeSet::new());
    let mut totals = BTreeMap::from(ALWAYS.map(|cause| (cause, nothing())));
    for part in &diff.parts {
        let Some(cause) = part.kind.cause() else {
            continue;
        };
        let (change, items) = totals.entry(cause).or_insert_with(nothing);
        for (total, more) in change.iter_mut().zip(&part.change) {
            *total += more;
        }
        items.extend(part.ids());
    }
    totals
}

/// A cause as scripts know it.
fn cause_key(cause: Cause) -> &'static str {
    match cause {
        Cause::Model => "model",
        Cause::AsOf => "as-of date",
        Cause::Time => "ageing",
        Cause::Priors => "priors",
        Cause::Hypotheses => "hypotheses",
        Cause::Sources => "source changes",
        Cause::Clusters => "clusters",
        Cause::Assumptions => "assumptions",
        Cause::Retractions => "retractions",
        Cause::Revisions => "revised judgments",
        Cause::NewEvidence => "new evidence",
        Cause::Other => "other",
    }
}

fn kind_key(kind: Kind) -> &'static str {
    match kind {
        Kind::Model => "model",
        Kind::Unreached => "item not yet reached",
        Kind::Time => "time",
        Kind::Due => "item reached",
        Kind::Adopted => "hypothesis added",
        Kind::Split => "hypothesis split",
        Kind::Joined => "hypothesis joined",
        Kind::Retired => "hypothesis dropped",
        Kind::Renamed => "hypothesis renamed",
        Kind::Priors => "priors",
        Kind::HalfLife => "half-life",
        Kind::Deadline => "deadline",
        Kind::Grades => "grade values",
        Kind::Source => "source judged",
        Kind::Burned => "source burned",
        Kind::Cluster => "cluster",
        Kind::Assumption => "assumption",
        Kind::Retracted => "item retracted",
        Kind::Removed => "item removed",
        Kind::Restored => "item restored",
        Kind::Revised => "item revised",
        Kind::Ended => "item ended",
        Kind::Assessed => "item assessed",
        Kind::Observed => "item observed",
        Kind::Added => "item added",
        Kind::Watched => "item watched",
        Kind::Uncounted => "item added uncounted",
        Kind::Fleeting => "item added and retracted",
        Kind::Question => "question",
        Kind::Resolution => "resolution",
        Kind::Housekeeping => "housekeeping",
        Kind::Withheld | Kind::Remainder => "other",
    }
}
