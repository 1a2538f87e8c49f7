use std::path::PathBuf;

use clap::Args;
use serde_json::Value;

use super::context::{Context, require_case_file};
use super::output;
use crate::case::ItemId;
use crate::casework::copying::{self, Consent, Delivery, Objection, Parcel};
use crate::report::copying::objection;
use crate::{Error, Result};

#[derive(Debug, Args)]
#[command(
    after_help = "Its text, date, source, marking, links and files go. Its likelihoods do not, so \
        it arrives unassessed."
)]
pub struct CopyItem {
    /// The case file that has the item, which is left as it is
    case: PathBuf,
    /// Which item, such as E3
    item: ItemId,
    /// The case file to copy it to
    #[arg(long, value_name = "CASE")]
    to: PathBuf,
    /// Copy it even if that case already has it
    #[arg(long)]
    again: bool,
    /// Copy it even if it is marked higher than anything in that case
    #[arg(long)]
    raise_banner: bool,
    /// Why, for that case's audit trail
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
}

impl CopyItem {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        copying::check_destination(&self.to)?;
        let from = context.open(&self.case)?;
        let parcel = Parcel::of(from.history(), &self.case, self.item)?;
        let mut journal = context.open(&self.to)?;
        let consent = Consent {
            to_duplicate: self.again,
            to_raise_banner: self.raise_banner,
        };
        let delivery = parcel.deliver(&mut journal, (&context.stamp(), &self.reason), consent);
        output::notes(journal.take_notices());
        let to = self.to.display().to_string();
        match delivery? {
            Delivery::Held(held) => {
                let fix = match held {
                    Objection::Duplicate(_) => "pass --again to add it once more",
                    Objection::AboveItsBanner { .. } => {
                        "pass --raise-banner if all who can read that file may see it"
                    }
                };
                Err(Error::new(objection(&held, self.item, &to)).fix(fix))
            }
            Delivery::Copied { id, model, notes } => {
                output::notes(notes);
                output::notes([format!(
                    "it is unassessed until you run `deciban revise {to} {id} --likelihood …`"
                )]);
                context.acknowledge(journal.history(), Some(&model), Value::Null)
            }
        }
    }
}
