use clap::Args;

use super::aftermath;
use super::context::{Context, Target};
use super::item_flags::ItemFlags;
use crate::Result;
use crate::case::{Case, Change, Field, ItemId};

#[derive(Debug, Args)]
#[command(
    after_help = "Only what you give is changed. An empty value clears a field: --source \"\" or \
        --likelihood Attack="
)]
pub struct Revise {
    #[command(flatten)]
    target: Target,
    /// Which item, such as E3
    item: ItemId,
    /// New wording
    #[arg(long)]
    text: Option<String>,
    #[command(flatten)]
    flags: ItemFlags,
}

impl Revise {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let decide = |case: &Case, context: &Context| {
            let old = case.item(self.item)?;
            let mut new = old.clone();
            if let Some(text) = &self.text {
                text.trim().clone_into(&mut new.text);
            }
            let dates = context.date_reader(case);
            self.flags
                .apply(&mut new, case.frame(), &self.target.case, dates)?;
            Ok(Change::Revise(self.item, old.edits_to(&new)))
        };
        self.target.change_and_note(context, decide, |model| {
            let mut notes = aftermath::of_item(model, self.item);
            if self.flags.sets(Field::RestsOn) {
                notes.extend(aftermath::new_assumptions(model.case(), self.item));
            }
            notes
        })
    }
}
