use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::context::{Context, require_case_file};
use crate::Result;
use crate::casework::attachments::CaseFolder;
use crate::journal::{LostRecord, Salvage};
use crate::report::lost_record;
use crate::text::{count, list};

#[derive(Debug, Args)]
pub struct Recover {
    /// The damaged case file, which is left as it is
    case: PathBuf,
    /// The new case file
    #[arg(long, short, value_name = "NEW")]
    output: PathBuf,
}

impl Recover {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        let salvage = Salvage::of(&self.case, &context.stamp())?;
        salvage.transcript.create(&self.output)?;
        let mut items = salvage.transcript.history().case().items();
        if items.any(|(_, item)| !item.files.is_empty())
            && CaseFolder::of(&self.output) != CaseFolder::of(&self.case)
        {
            let advice = "its attached files will be found once it is in the old file's folder";
            super::output::notes([advice.to_owned()]);
        }
        let records = salvage.salvaged();
        if context.out.wants_json {
            let lost = |it: &LostRecord| json!({"n": it.n, "why": it.why, "line": it.text});
            return context.out.json(&json!({
                "records": records,
                "complete": salvage.lost.is_empty(),
                "intact": salvage.intact,
                "unchecked": salvage.unchecked,
                "lost": salvage.lost.iter().map(lost).collect::<Vec<_>>(),
            }));
        }
        let out = &mut context.out;
        let new = self.output.display();
        out.line(format_args!("Saved {} in {new}.", count(records, "record")));
        if salvage.intact < records {
            out.line(format_args!(
                "Those after #{} have new hashes.",
                salvage.intact
            ));
        }
        if !salvage.unchecked.is_empty() {
            let records = list(salvage.unchecked.iter().map(|n| format!("#{n}")));
            out.line(format_args!(
                "Applied, but beyond checking against their hashes: {records}."
            ));
        }
        if salvage.lost.is_empty() {
            return Ok(());
        }
        out.line(format_args!(
            "Left out, and still in {} for you to enter again:",
            self.case.display()
        ));
        for lost in &salvage.lost {
            out.line(format_args!("  #{}: {}", lost.n, lost.why));
            let case = salvage.transcript.history().case();
            out.lines(
                lost_record::lines(case, lost)
                    .iter()
                    .map(|it| format!("      {it}")),
            );
        }
        Ok(())
    }
}
