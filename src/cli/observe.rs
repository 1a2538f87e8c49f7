use clap::{Args, ValueEnum};

use super::context::{Context, Target};
use crate::case::{Change, ItemId, Outcome};
use crate::{Result, refuse};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Observed {
    Seen,
    Absent,
}

#[derive(Debug, Args)]
pub struct Observe {
    #[command(flatten)]
    target: Target,
    /// Which indicator, such as E3
    item: ItemId,
    /// What came of it
    outcome: Observed,
    /// When [default: the as-of date]
    #[arg(long)]
    date: Option<String>,
}

impl Observe {
    pub fn run(self, context: &mut Context) -> Result<()> {
        self.target.change(context, |case, context| {
            if case.item(self.item)?.outcome != Outcome::Pending {
                refuse!(
                    "{} is not a pending indicator", self.item;
                    "change its outcome with `deciban revise`"
                );
            }
            let date = context.date_in(case, self.date.as_deref())?;
            let outcome = match self.outcome {
                Observed::Seen => Outcome::Seen,
                Observed::Absent => Outcome::Absent,
            };
            Ok(Change::observe(self.item, outcome, date))
        })
    }
}
