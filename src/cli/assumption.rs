use clap::Args;
use serde_json::json;

use super::context::{Context, Target};
use super::subject::Subject;
use crate::analysis::{grounds, subject};
use crate::case::entry::{assumption_name, optional};
use crate::case::{Case, Change, ItemId, Name, Prob};
use crate::inference::{Belief, Model, Variation};
use crate::report::{sources, words};
use crate::text::{list, quote};
use crate::{Error, Result, refuse};

#[derive(Debug, Args)]
pub struct Assumptions {
    #[command(flatten)]
    subject: Subject,
}

impl Assumptions {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let loaded = self.subject.load(context)?;
        context.out.banner(|| loaded.banner());
        let model = &loaded.model;
        let case = model.case();
        if context.out.wants_json {
            let one = |name: &Name| {
                let items: Vec<String> = case
                    .resting_on(name)
                    .map(|(id, _)| id.to_string())
                    .collect();
                let counted = grounds::counted_on(model, name);
                let without = model.posterior_if(Variation::Without(&counted));
                json!({
                    "name": name,
                    "holds": case.frame().holds(name),
                    "items": items,
                    "without": without.as_ref().map(Belief::probabilities),
                })
            };
            return context.out.json(&json!({
                "hypotheses": case.hypotheses().names(),
                "posterior": model.posterior().probabilities(),
                "assumptions": case.assumptions().into_iter().map(one).collect::<Vec<_>>(),
            }));
        }
        if case.assumptions().is_empty() {
            context
                .out
                .line("The case names no assumption. `deciban assumption` names one.");
            return Ok(());
        }
        let subject = subject(model);
        context
            .out
            .line(words::judgment(model, model.posterior(), subject));
        context.out.line("");
        context
            .out
            .lines(sources::assumptions(model, subject).lines());
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct Assume {
    #[command(flatten)]
    target: Target,
    /// The assumption, such as "The bridging gear is not for the floods"
    name: String,
    /// The items that mean nothing if it fails, such as E3 E4
    items: Vec<ItemId>,
    /// The chance that it holds. A new one starts at 100%
    #[arg(long, value_name = "P")]
    holds: Option<String>,
    /// Items that no longer rest on it
    #[arg(long, value_name = "ITEM", num_args = 1..)]
    release: Vec<ItemId>,
    /// Remove it. The items that rested on it stay, and count without it
    #[arg(long, conflicts_with_all = ["items", "holds", "release"])]
    remove: bool,
}

impl Assume {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let name = assumption_name(&self.name)?;
        self.target.change_and_note(
            context,
            |case, _| self.change(case, &name),
            |model| Vec::from_iter((!self.remove).then(|| if_it_fails(model, &name))),
        )
    }

    fn change(&self, case: &Case, name: &Name) -> Result<Change> {
        let known = case.assumptions();
        if !known.contains(name) && (self.remove || !self.release.is_empty()) {
            let listed = list(known.iter().map(|name| quote(name)));
            let listed = if known.is_empty() { "none" } else { &listed };
            let what = format!("there is no assumption called {}", quote(name));
            return Err(Error::not_found(what).fix(format!("the case has {listed}")));
        }
        if self.remove {
            return Ok(Change::Assumption(name.clone(), None));
        }
        let name = known.get(name).map_or(name, |as_spelt| as_spelt);
        let holds = match &self.holds {
            Some(text) => optional(text, |text| Prob::parse(text, &case.frame().scale))
                .map_err(|error| error.at("--holds"))?,
            None => case.frame().assumptions.get(name).cloned(),
        };
        let holds = holds.unwrap_or_else(|| Prob::computed(1.0, 1.0));
        let mut resting: Vec<ItemId> = case.resting_on(name).map(|(id, _)| id).collect();
        resting.extend(&self.items);
        for &id in &self.release {
            let item = case.item(id)?;
            if !item.rests_on.contains(name) {
                refuse!("{id} does not rest on {}", quote(name));
            }
            if item.retracted {
                refuse!("{id} is retracted, so it counts for nothing either way");
            }
        }
        resting.retain(|id| !self.release.contains(id));
        case.state_assumption(name, holds, &resting)
    }
}

fn if_it_fails(model: &Model, name: &Name) -> String {
    let items = grounds::counted_on(model, name);
    if items.is_empty() {
        return format!(
            "no counted item rests on {}, so it has no effect yet",
            quote(name)
        );
    }
    let subject = subject(model);
    let then = match model.posterior_if(Variation::Without(&items)) {
        Some(without) => words::shift(
            model.name(subject),
            model.posterior().chance(subject),
            without.chance(subject),
        ),
        None => "no hypothesis would be possible".to_owned(),
    };
    format!("if it fails, and {} with it: {then}", list(items))
}
