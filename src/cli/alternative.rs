use clap::Args;
use serde_json::json;

use super::context::{Context, Target};
use super::output;
use super::subject::Subject;
use crate::Result;
use crate::analysis::alternative;
use crate::analysis::subject;
use crate::case::Name;
use crate::casework;
use crate::report::{alternatives, words};

#[derive(Debug, Args)]
#[command(
    after_help = "To make or change one, add --alternative NAME to revise, retract, restore, end, \
        set, source, cluster or assumption."
)]
pub struct Alternative {
    /// A case file or a case document
    file: std::path::PathBuf,
    /// The alternative to compare with the main assessment, item by item
    name: Option<String>,
    /// Make its overrides the main assessment's own, and remove it
    #[arg(long, requires = "name", conflicts_with = "remove")]
    apply: bool,
    /// Remove it
    #[arg(long, requires = "name")]
    remove: bool,
    /// Why, for the audit trail
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
}

impl Alternative {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let name = self.name.as_deref().map(Name::parse).transpose()?;
        if let Some(name) = name.as_ref().filter(|_| self.apply || self.remove) {
            return Target {
                case: self.file,
                reason: self.reason,
                alternative: None,
            }
            .change(context, |case, _| {
                if self.remove {
                    return Ok(casework::alternatives::remove(name));
                }
                let (change, lapsed) = casework::alternatives::apply(case, name)?;
                for why in lapsed {
                    output::notes([format!("an override no longer applies: {}", why.what())]);
                }
                Ok(change)
            });
        }
        let main = &Subject::of(self.file).load(context)?.model;
        let only = name
            .map(|name| alternative::Alternative::named(&name, main.case(), main))
            .transpose()?;
        let each = alternative::Alternative::each(main.case(), main);
        let k = subject(main);
        if context.out.wants_json {
            let one = |alternative::Alternative {
                           name,
                           model,
                           lapsed,
                       }: &_| {
                let differences = model
                    .as_ref()
                    .map(|model| alternatives::comparison(main, model, k, usize::MAX).rows)
                    .unwrap_or_default();
                let differences: Vec<_> = differences
                    .iter()
                    .map(|row| {
                        json!({
                            "id": Some(&row[0]).filter(|id| !id.is_empty()),
                            "words": row[1],
                        })
                    })
                    .collect();
                json!({
                    "name": name,
                    "posterior": model.as_ref().ok().map(|model| model.posterior().probabilities()),
                    "differences": differences,
                    "lapsed": lapsed.iter().map(|why| why.what()).collect::<Vec<_>>(),
                })
            };
            let listed: Vec<_> = match &only {
                Some(only) => vec![one(only)],
                None => each.map(|it| one(&it)).collect(),
            };
            return context.out.json(&json!({
                "hypotheses": main.case().hypotheses().names(),
                "posterior": main.posterior().probabilities(),
                "alternatives": listed,
            }));
        }
        context.out.lines([
            format!(
                "Main assessment · {}",
                words::judgment(main, main.posterior(), k)
            ),
            String::new(),
        ]);
        let listing = match &only {
            Some(only) => alternatives::Listing::of(main, [only]),
            None => alternatives::Listing::of(main, each),
        };
        context.out.lines(listing.table.lines());
        if listing.table.rows.is_empty() {
            context.out.lines(["The case has no alternatives."]);
        }
        context.out.lines(listing.lapsed);
        if let Some(only) = &only
            && let Ok(other) = &only.model
        {
            context.out.section(
                &format!("Item by item, with each one's effect on {}", main.name(k)),
                alternatives::comparison(main, other, k, usize::MAX).lines(),
            );
        }
        Ok(())
    }
}
