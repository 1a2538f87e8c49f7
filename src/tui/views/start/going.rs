//! Opening a case from the desk, at the very thing that the desk showed.

use std::path::Path;

use crate::analysis::watch::Concern;
use crate::casework::caseload::Matter;
use crate::casework::search::Found;
use crate::tui::actions::{concluding, explaining, milestones};
use crate::tui::commands::{self, Sight};
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, News};

pub fn to_matter(path: &Path, matter: Matter) -> Effect {
    open_then(path, move || match matter {
        Matter::Warning(level) => Effect::Follow(level.place.id),
        Matter::Deadline(..) => Effect::then(milestones::resolve),
        Matter::Burned(source) => {
            Effect::Show(Sight::Sources).and(Effect::Announce(News::SourceChosen(source.name)))
        }
        Matter::Items(concern, ids) => {
            let view = match concern {
                // That view asks what came of each, in turn.
                Concern::Overdue => Effect::Show(Sight::Indicators),
                Concern::Unassessed => Effect::Nothing,
                _ => Effect::ShowQuietly(Sight::Indicators),
            };
            Effect::Select(ids.first().copied()).and(view)
        }
    })
}

pub fn to_found(path: &Path, found: Found) -> Effect {
    open_then(path, move || match found {
        Found::Question => Effect::Nothing,
        Found::Hypothesis(id) => Effect::Follow(id),
        Found::Notes => Effect::then(explaining::case_notes),
        Found::Conclusion => Effect::then(concluding::open),
        Found::Item(id) => Effect::Select(Some(id)),
    })
}

pub fn to_case(path: &Path) -> Effect {
    open_then(path, || Effect::Nothing)
}

fn open_then(path: &Path, arrive: impl FnOnce() -> Effect + Send + 'static) -> Effect {
    let sequel = move |context: &Context| {
        let key = context.hint(commands::DESK);
        let way_back = Effect::say(format!("Press {key} to go back to the desk."));
        Ok(arrive().and(way_back))
    };
    Effect::OpenCaseAt(path.to_owned(), Box::new(sequel))
}
