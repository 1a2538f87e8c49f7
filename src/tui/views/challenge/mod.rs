//! The Challenge view: a page for each of a sceptic's questions.

mod alternatives;
mod drawing;
mod outcome;
mod sensitivity;

use ratatui::layout::Rect;

use crate::analysis::grounds::Ground;
use crate::case::Name;
use crate::tui::actions::{assumption, cluster, item, milestones, source, what_if};
use crate::tui::commands::{Sight, command};
use crate::tui::context::{Context, Focus};
use crate::tui::dialogs::{Effect, Form, News};
use crate::tui::open_case::{Cursor, OpenCase};
use crate::tui::panes::pages;
use crate::tui::view::{Binding, Group, Profile, View, bind, bind_action};
use crate::tui::widgets::{Hit, Painter};
use crate::{Result, casework, refuse};

#[derive(Default)]
pub struct ChallengeView {
    page: ChallengePage,
    cursor: Cursor,
}

impl View for ChallengeView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Challenge",
            tab: Some(command(
                "challenge",
                "3",
                "",
                "Challenge view: what it rests on, how sure, what next",
            )),
            groups: &[Group::AtWork, Group::Items, Group::Why, Group::Pages],
            sights: &[Sight::Scores],
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind(
                command(
                    "open-answer",
                    "Enter",
                    "open",
                    "Open the selected alternative, or edit what is selected",
                ),
                Self::open_selected,
            ),
            bind_action(
                command(
                    "switch-off",
                    "Space",
                    "what if",
                    "Switch the item, source or cluster off, in a what-if",
                ),
                what_if::toggle,
            ),
            bind(
                command(
                    "remove-alternative",
                    "X",
                    "",
                    "Remove the selected red-cell alternative",
                ),
                Self::remove_alternative,
            ),
        ]
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        if let Some(open_case) = context.open_case {
            drawing::draw(painter, area, context, open_case, self);
        }
    }

    fn focus(&self, open_case: &OpenCase) -> Focus {
        match self.selected(open_case) {
            Some(Ground::Item(id)) => Focus::on_item(Some(id)),
            part => Focus { item: None, part },
        }
    }

    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        let rows = self.row_count(context.open_case()?);
        self.cursor.step(by, rows);
        Ok(Effect::Nothing)
    }

    fn turn_page(&mut self, by: isize) {
        self.open_page(pages::turned(&ChallengePage::ALL, self.page, by));
    }

    fn click(&mut self, _context: &Context, hit: Hit) -> Result<Effect> {
        match hit {
            Hit::Page(index) => self.open_page(ChallengePage::ALL[index]),
            Hit::Answer(index) => self.cursor.index = index,
            _ => {}
        }
        Ok(Effect::Nothing)
    }

    fn hear(&mut self, news: &News, _open_case: &OpenCase) {
        if let News::Resolved = news {
            self.page = ChallengePage::Outcome;
        }
    }
}

impl ChallengeView {
    fn open_page(&mut self, page: ChallengePage) {
        self.page = page;
        self.cursor = Cursor::default();
    }

    fn row_count(&self, open_case: &OpenCase) -> usize {
        let Some(findings) = open_case.scene().findings.get() else {
            return 0;
        };
        match self.page {
            ChallengePage::RestsOn => findings.challenge.tornado.len(),
            ChallengePage::ChangeMyMind => findings.changes_of_mind.len(),
            ChallengePage::HowSure => findings.challenge.swings.len(),
            ChallengePage::WhatNext => findings.challenge.indicators.len(),
            ChallengePage::Alternatives => findings.alternatives.len(),
            ChallengePage::Outcome => 0,
        }
    }

    /// What the selected row is about.
    fn selected(&self, open_case: &OpenCase) -> Option<Ground> {
        let found = &open_case.scene().findings.get()?.challenge;
        let last = self.row_count(open_case).checked_sub(1)?;
        let row = self.cursor.index.min(last);
        match self.page {
            ChallengePage::RestsOn => Some(found.supports[found.tornado[row]].ground.clone()),
            ChallengePage::HowSure => found.swings[row].item.map(Ground::Item),
            ChallengePage::WhatNext => Some(Ground::Item(found.indicators[row].id)),
            ChallengePage::ChangeMyMind | ChallengePage::Alternatives | ChallengePage::Outcome => {
                None
            }
        }
    }

    fn selected_alternative(&self, context: &Context) -> Result<Name> {
        let alternatives = &context.open_case()?.real.case().frame().alternatives;
        let row = self.cursor.index.min(alternatives.len().saturating_sub(1));
        match alternatives.keys().nth(row) {
            Some(name) if self.page == ChallengePage::Alternatives => Ok(name.clone()),
            _ => refuse!("no alternative is selected"),
        }
    }

    /// Opens the selected alternative, or edits what is selected.
    fn open_selected(&mut self, context: &Context) -> Result<Effect> {
        match (self.page, context.focus.part.clone()) {
            (ChallengePage::Alternatives, _) => {
                what_if::open_alternative(context, self.selected_alternative(context)?)
            }
            (ChallengePage::Outcome, _) => milestones::resolve(context),
            (_, Some(Ground::Source(name))) => source::choose(context, name, source::grade),
            (_, Some(Ground::Cluster(name))) => {
                let case = context.open_case()?.scene().case();
                let Some((first, _)) = case.members(&name).next() else {
                    refuse!("{name} has no members");
                };
                cluster::open(context, first)
            }
            (_, Some(Ground::Assumption(name))) => assumption::open(context, Some(name)),
            _ => item::edit(context),
        }
    }

    fn remove_alternative(&mut self, context: &Context) -> Result<Effect> {
        let name = self.selected_alternative(context)?;
        let title = format!("Remove the alternative {name}");
        Ok(Form::reason_for(title, casework::alternatives::remove(&name)).into())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ChallengePage {
    #[default]
    RestsOn,
    ChangeMyMind,
    HowSure,
    WhatNext,
    Alternatives,
    Outcome,
}

impl ChallengePage {
    const ALL: [Self; 6] = [
        Self::RestsOn,
        Self::ChangeMyMind,
        Self::HowSure,
        Self::WhatNext,
        Self::Alternatives,
        Self::Outcome,
    ];

    fn label(self) -> &'static str {
        [
            "Rests on",
            "Change my mind",
            "How sure",
            "What next",
            "Red cell",
            "Outcome",
        ][self as usize]
    }
}
