use std::sync::atomic::AtomicBool;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::context::Context;
use super::output::Output;
use super::subject::Subject;
use crate::analysis::alternative::Alternative;
use crate::analysis::challenge::{Challenge, Crossing, is_hollow};
use crate::analysis::flip::Flip;
use crate::analysis::grounds::Ground;
use crate::analysis::tipping::Line;
use crate::case::{Chance, Name, Place, long_date};
use crate::inference::{Band, Belief, Model, Sampling};
use crate::report::{alternatives, challenge, outcome, sources, words};
use crate::{Error, Result, limits};

#[derive(Debug, Args)]
pub struct Analyze {
    #[command(flatten)]
    subject: Subject,
    /// How many times to draw from the ranges for the band [default: 10,000, or fewer in a large
    /// changing case]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    draws: Option<u64>,
    /// The seed of the draws
    #[arg(long, value_name = "N", default_value_t = Sampling::default().seed)]
    seed: u64,
    /// How many rows of each table to print. JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

impl Analyze {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let draws = self.draws.map(|draws| draws as usize);
        limits::DRAWS.check(draws.unwrap_or(0))?;
        let loaded = self.subject.load(context)?;
        context.out.banner(|| loaded.banner());
        let model = &loaded.model;
        limits::DRAWN.check(draws.unwrap_or(0) * model.places().len())?;
        let sampling = Sampling {
            draws,
            seed: self.seed,
            ..Sampling::default()
        };
        let never = AtomicBool::new(false);
        let (challenge, band) = rayon::join(
            || Challenge::of(model, &never),
            || model.band(sampling, &never),
        );
        let (challenge, band) = challenge
            .zip(band)
            .ok_or_else(|| Error::new("it was cancelled"))?;
        if context.out.wants_json {
            return context.out.json(&Json::of(model, &challenge, &band));
        }
        self.print(&mut context.out, model, &challenge, &band);
        Ok(())
    }

    fn print(&self, out: &mut Output, model: &Model, found: &Challenge, band: &Band) {
        let k = found.subject;
        let frame = model.case().frame();
        out.lines([
            frame.question.clone(),
            format!(
                "{}, as of {}",
                words::judgment(model, model.posterior(), k),
                long_date(model.as_of())
            ),
        ]);
        let hollow = found
            .ranked()
            .skip(self.top)
            .filter(|support| challenge::is_hollow_ground(model, &support.ground))
            .take(self.top);
        out.section(
            "What does it rest on?",
            challenge::supports(model, k, found.ranked().take(self.top).chain(hollow)).lines(),
        );
        out.lines(challenge::untried(model));
        out.section(
            "Caps",
            sources::remarks(model, &model.sources())
                .into_iter()
                .map(|remark| remark + "."),
        );
        out.section("Assumptions", sources::assumptions(model, k).lines());
        out.section(
            "What would change my mind?",
            challenge::changes_of_mind(model, found),
        );
        out.section(
            "How sure?",
            [challenge::sureness(model, band, k)]
                .into_iter()
                .chain(challenge::stresses(model, found))
                .chain(challenge::swings(model, k, found.swings.iter().take(self.top)).lines()),
        );
        out.section(
            "What next?",
            challenge::indicators(model, k, found.indicators.iter().take(self.top)).lines(),
        );
        let listing = alternatives::Listing::of(model, Alternative::each(model.case(), model));
        out.section(
            "Red-cell alternatives",
            [listing.table.lines(), listing.lapsed].concat(),
        );
        out.section("Gut against Bayes", outcome::guts(model, k).lines());
    }
}

/// The long lists are typed, so that a large case is not first built up as a tree of JSON values.
#[derive(Serialize)]
struct Json<'a> {
    without: Vec<Without<'a>>,
    without_source: Vec<Without<'a>>,
    without_cluster: Vec<Without<'a>>,
    without_assumption: Vec<Without<'a>>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Serialize)]
struct Without<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a Name>,
    posterior: Option<Vec<f64>>,
}

impl<'a> Json<'a> {
    fn of(model: &Model, found: &'a Challenge, band: &Band) -> Self {
        let mut json = Self {
            without: Vec::new(),
            without_source: Vec::new(),
            without_cluster: Vec::new(),
            without_assumption: Vec::new(),
            rest: rest(model, found, band),
        };
        for support in &found.supports {
            let posterior = support.without.as_ref().map(Belief::probabilities);
            let (list, id, name) = match &support.ground {
                Ground::Item(id) => (&mut json.without, Some(id.to_string()), None),
                Ground::Source(name) => (&mut json.without_source, None, Some(name)),
                Ground::Cluster(name) => (&mut json.without_cluster, None, Some(name)),
                Ground::Assumption(name) => (&mut json.without_assumption, None, Some(name)),
            };
            list.push(Without {
                id,
                name,
                posterior,
            });
        }
        json
    }
}

fn flip(flip: &Flip) -> Value {
    let items: Vec<String> = flip.items.iter().map(ToString::to_string).collect();
    json!({"items": items, "exact": flip.exact, "posterior": flip.then.probabilities()})
}

fn level(model: &Model, crossing: &Crossing) -> Option<Value> {
    let Line::Level(level) = &crossing.line else {
        return None;
    };
    Some(json!({
        "hypothesis": model.name(level.place),
        "above": level.above,
        "level": level.level,
        "passed": level.is_passed(model.posterior()),
        "flip": crossing.flip.as_ref().map(flip),
        "tying_prior": crossing.tying_prior.map(Chance::p),
    }))
}

fn rest(model: &Model, found: &Challenge, band: &Band) -> Value {
    let all = |chances: &[Chance]| chances.iter().map(|chance| chance.p()).collect::<Vec<_>>();
    let or_null = |belief: &Option<Belief>| belief.as_ref().map(Belief::probabilities);
    let by_leaf = |value: &dyn Fn(Place) -> f64| {
        model
            .leaves()
            .iter()
            .copied()
            .map(value)
            .collect::<Vec<_>>()
    };
    let indicators = found.indicators.iter().map(|it| {
        json!({
            "id": it.id.to_string(),
            "p_seen": it.p_seen,
            "bits": it.bits,
            "if_seen": or_null(&it.if_seen),
            "if_absent": or_null(&it.if_absent),
        })
    });
    let ranges = found.swings.iter().map(|swing| {
        json!({
            "id": swing.item.map(|id| id.to_string()),
            "under": swing.slot.label(model.case().frame()),
            "range": [swing.range.low, swing.range.high],
            "ends": all(&swing.ends),
        })
    });
    let tips = found.trust_tips.iter().map(|tip| {
        json!({
            "name": tip.source,
            "trust": tip.below.p(),
            "leader": model.name(tip.then_leads),
        })
    });
    json!({
        "as_of": model.as_of(),
        "alternative": model.case().frame().alternative,
        "hypotheses": model.case().hypotheses().names(),
        "posterior": model.posterior().probabilities(),
        "leader": model.name(model.leader()),
        "subject": model.name(found.subject),
        "band": {
            "low": by_leaf(&|leaf| band.low(leaf).p()),
            "high": by_leaf(&|leaf| band.high(leaf).p()),
            "leads": by_leaf(&|leaf| band.leads(leaf)),
            "draws": band.draws,
        },
        "indicators": indicators.collect::<Vec<_>>(),
        "flip": found.lead.flip.as_ref().map(flip),
        "tying_prior": found.lead.tying_prior.map(Chance::p),
        "warning_levels": found.levels.iter()
            .filter_map(|crossing| level(model, crossing))
            .collect::<Vec<_>>(),
        "conflict": found.conflict.map(|conflict| conflict.exp().min(f64::MAX)),
        "if_overlapping": found.if_overlapping.as_ref().map(|(belief, _)| belief.probabilities()),
        "tipping_trust": tips.collect::<Vec<_>>(),
        "ranges": ranges.collect::<Vec<_>>(),
        "hollow": model.steps().iter()
            .filter(|step| is_hollow(model, step.id))
            .map(|step| step.id.to_string())
            .collect::<Vec<_>>(),
    })
}
