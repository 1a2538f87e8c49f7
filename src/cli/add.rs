use clap::Args;

use super::context::{Context, Target};
use super::item_flags::ItemFlags;
use super::output;
use super::{aftermath, dossier};
use crate::Result;
use crate::analysis::echo;
use crate::case::{Change, Item, Outcome};
use crate::report::words;

#[derive(Debug, Args)]
pub struct Add {
    #[command(flatten)]
    target: Target,
    /// What was observed
    text: String,
    #[command(flatten)]
    flags: ItemFlags,
}

impl Add {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let model = self.target.request(context, |history, context| {
            let frame = history.case().frame();
            let dates = context.date_reader(history.case());
            let mut item = Item::new(&self.text, dates.today);
            self.flags
                .apply(&mut item, frame, &self.target.case, dates)?;
            if self.flags.await_a_result() {
                item.outcome = Outcome::Pending;
            }
            Ok(Change::Add(item.into()).into())
        })?;
        let Some((model, (id, _))) = model
            .as_ref()
            .and_then(|model| Some((model, model.case().items().next_back()?)))
        else {
            return Ok(());
        };
        let notes = [
            words::why_not_counted(model, id).map(|why| format!("{id} is {why}")),
            echo::closest(model.case(), id).map(|other| {
                format!(
                    "{id} reads much like {other}; if one retells the other, see `deciban cluster`"
                )
            }),
        ];
        output::notes(notes.into_iter().flatten());
        output::notes(aftermath::of_item(model, id));
        output::notes(aftermath::new_assumptions(model.case(), id));
        let case = model.case();
        // Reading the other cases takes time, which is spent once for each source.
        if let Some(name) = &case.item(id)?.source
            && case.items_from(name).all(|(other, _)| other == id)
        {
            dossier::note_what_others_know(context, &self.target.case, case, name);
        }
        Ok(())
    }
}
