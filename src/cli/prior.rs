use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::context::{Context, Target};
use crate::Result;
use crate::analysis::baserate::phrase;
use crate::case::{Basis, Change};
use crate::journal::Journal;
use crate::report::words;

// The flags that make a derived prior a hypothesis's.
#[derive(Debug, Args)]
pub struct Adoption {
    /// Make it a prior in this case file, with its origin on the trail
    #[arg(long, requires = "hypothesis")]
    pub case: Option<PathBuf>,
    /// The hypothesis whose prior it is. The others take up the difference
    #[arg(long, value_name = "NAME", requires = "case")]
    hypothesis: Option<String>,
    /// Why, for the audit trail
    #[arg(long, requires = "case")]
    reason: Option<String>,
}

impl Adoption {
    /// Prints the result, whose keys as JSON are `found`, and records it if that was asked for.
    pub fn conclude(self, context: &mut Context, basis: Basis, mut found: Value) -> Result<()> {
        found["prior"] = json!({
            "mean": basis.mean.mid(),
            "low": basis.interval.low(),
            "high": basis.interval.high(),
            "from": basis.from,
        });
        let (Some(case), Some(name)) = (self.case, self.hypothesis) else {
            return context.out.either(&found, words::basis(&basis) + ".");
        };
        let target = Target {
            case,
            reason: self.reason.unwrap_or_default(),
            alternative: None,
        };
        target
            .commit(context, found, |history, _| {
                let old = history.case().hypotheses();
                let mut new = old.clone();
                new.derive(old.find_active(&name)?, basis);
                Ok(Change::all(Change::restate(old, &new)).into())
            })
            .map(drop)
    }
}

#[derive(Debug, Args)]
pub struct Prior {
    /// "3 times in 40 years", "never in 40", or "100-200 insurgents in a town of 9,000-11,000"
    #[arg(allow_hyphen_values = true)]
    phrase: String,
    /// How far ahead the question looks, such as "6 months" or a date [default: one unit of the
    /// record]
    #[arg(long)]
    horizon: Option<String>,
    #[command(flatten)]
    adoption: Adoption,
}

impl Prior {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let pinned = self
            .adoption
            .case
            .as_ref()
            .and_then(|case| Journal::open(case).ok()?.case().frame().as_of);
        let basis = phrase::derive(
            &self.phrase,
            self.horizon.as_deref().unwrap_or(""),
            pinned.unwrap_or(context.today()),
        )?;
        self.adoption.conclude(context, basis, json!({}))
    }
}
