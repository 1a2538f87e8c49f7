//! The Sources view: each source's standing, and the network from the hypotheses down to single
//! readings.

mod drawing;
mod elsewhere;

use ratatui::layout::Rect;

use crate::analysis::grounds::Ground;
use crate::case::Name;
use crate::tui::actions::source;
use crate::tui::commands::{self, Command, Sight, command};
use crate::tui::context::{Context, Focus};
use crate::tui::dialogs::{Effect, News};
use crate::tui::open_case::{Cursor, OpenCase, Scene};
use crate::tui::view::{Binding, Group, Profile, View, bind, bind_action};
use crate::tui::widgets::{Hit, Painter};
use crate::{Error, Result, refuse};

const BURN: Command = command(
    "burn",
    "x",
    "burn",
    "Retract all that the source said, and offer the same to other cases",
);
const KEEP: Command = command(
    "keep-source",
    "c",
    "",
    "Keep trusting a source that is burned, here or in another case",
);
const DOSSIER: Command = command(
    "dossier",
    "r",
    "",
    "Read the source's record in your other cases",
);

#[derive(Default)]
pub struct SourcesView {
    cursor: Cursor,
}

impl View for SourcesView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Sources",
            tab: Some(command(
                "sources",
                "5",
                "",
                "Sources view: trust, pull and the network",
            )),
            groups: &[Group::AtWork, Group::Charts, Group::LogOdds, Group::Why],
            sights: &[Sight::Sources],
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind(commands::GRADE_SOURCE, |view: &mut Self, context| {
                source::grade(context, view.editable_source(context)?)
            }),
            bind(BURN, |view: &mut Self, context| {
                source::burn(context, view.editable_source(context)?)
            }),
            bind(KEEP, |view: &mut Self, context| {
                source::keep(context, view.editable_source(context)?)
            }),
            bind(DOSSIER, Self::read_dossier),
            bind_action(
                command(
                    "grade-values",
                    "v",
                    "grade values",
                    "Set what each Admiralty grade is worth in this case",
                ),
                source::grade_values,
            ),
        ]
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        if let Some(open_case) = context.open_case {
            drawing::draw(painter, area, context, open_case, &self.cursor);
        }
    }

    fn focus(&self, open_case: &OpenCase) -> Focus {
        let item = open_case.selection.among(&open_case.item_rows());
        // A preview does not draw its sources, and each key would have to work them out.
        let source = match open_case.preview {
            Some(_) => None,
            None => self.selected(open_case.scene()),
        };
        Focus {
            item,
            part: source.map(Ground::Source),
        }
    }

    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        self.cursor
            .step(by, context.open_case()?.scene().sources().len());
        Ok(Effect::Nothing)
    }

    fn click(&mut self, _context: &Context, hit: Hit) -> Result<Effect> {
        if let Hit::Source(index) = hit {
            self.cursor.index = index;
        }
        Ok(Effect::Nothing)
    }

    /// A change can add or drop a source, and the selection stays with the name.
    fn case_changed(&mut self, before: &Scene, after: &Scene) {
        if let Some(selected) = before.sources().get(self.cursor.index)
            && let Some(index) = after.source_index(&selected.name)
        {
            self.cursor.index = index;
        }
    }

    fn hear(&mut self, news: &News, open_case: &OpenCase) {
        if let News::SourceChosen(name) = news
            && let Some(index) = open_case.present().source_index(name)
        {
            self.cursor.index = index;
        }
    }
}

impl SourcesView {
    fn read_dossier(&mut self, context: &Context) -> Result<Effect> {
        let name = self
            .selected(context.open_case()?.scene())
            .ok_or_else(no_source)?;
        let Some(known) = context.elsewhere() else {
            refuse!("other cases are not shown where a class may be watching");
        };
        Ok(match known.get() {
            Some(others) => Effect::Read(elsewhere::page(&others, &name)),
            None => Effect::say("Your other cases are still being read."),
        })
    }

    fn selected(&self, scene: &Scene) -> Option<Name> {
        let sources = scene.sources();
        let source = sources.get(self.cursor.index).or(sources.last())?;
        Some(source.name.clone())
    }

    fn editable_source(&self, context: &Context) -> Result<Name> {
        let scene = context.open_case()?.editable()?;
        self.selected(&scene).ok_or_else(no_source)
    }
}

fn no_source() -> Error {
    Error::new("no item names a source yet").fix("edit an item, and Tab to its Source")
}
