use clap::Args;
use serde_json::json;

use super::context::Context;
use super::subject::Subject;
use crate::Result;
use crate::case::ItemId;
use crate::report::explain::{Stage, explain};
use crate::report::{provenance, words};

#[derive(Debug, Args)]
pub struct Explain {
    #[command(flatten)]
    subject: Subject,
    /// Which item, such as E3
    item: ItemId,
}

impl Explain {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let loaded = self.subject.load(context)?;
        let model = &loaded.model;
        let item = model.case().item(self.item)?;
        let stages = explain(model, self.item)?;
        if context.out.wants_json {
            let stage = |stage: &Stage| {
                let pair = stage
                    .weight
                    .map(|weight| [model.name(weight.favoured), model.name(weight.against)]);
                json!({
                    "stage": stage.name.to_lowercase(),
                    "words": stage.sentence(model),
                    "between": pair,
                    "db": stage.decibels(),
                })
            };
            return context.out.json(&json!({
                "id": self.item.to_string(),
                "text": item.text,
                "links": item.links,
                "files": item.files,
                "stages": stages.iter().map(stage).collect::<Vec<_>>(),
            }));
        }
        context.out.banner(|| loaded.banner());
        let lines = stages
            .iter()
            .map(|stage| format!("{:<12} {}", stage.name, stage.sentence(model)));
        context
            .out
            .line(format_args!("{} {}", self.item, words::headline(item)));
        context.out.lines(lines);
        for (label, text) in provenance::rows(item) {
            context.out.line(format_args!("{label:<12} {text}"));
        }
        Ok(())
    }
}
