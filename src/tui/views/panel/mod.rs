//! The Panel view: every member's curve, where they disagree, how they converged, and what they
//! have submitted.

mod curves;
mod disagreement;
mod drawing;
mod handlers;
mod inbox;
mod list;
mod reading;
mod remarks;
mod rounds;

use std::path::PathBuf;

use ratatui::layout::Rect;

use self::inbox::Inbox;
use self::remarks::Remark;
use crate::Result;
use crate::analysis::panel::Pool;
use crate::analysis::subject_among;
use crate::case::{Name, Place};
use crate::exchange::SheetOptions;
use crate::report::panel;
use crate::tui::actions::hosting;
use crate::tui::commands::{Command, Sight, command};
use crate::tui::context::{Context, Emphasis};
use crate::tui::dialogs::{Effect, Form, News};
use crate::tui::open_case::{Cursor, OpenCase};
use crate::tui::panes::{form, pages};
use crate::tui::view::{Binding, Escape, Group, Profile, View, bind, bind_action};
use crate::tui::widgets::{Hit, Painter};

const ROOM: Command = command(
    "room",
    "O",
    "phones",
    "Open the room, and take answers from phones",
);
const WORKSHEET: Command = command(
    "worksheet",
    "s",
    "worksheet",
    "Write a blank worksheet for the next round",
);
const TAKE_IN: Command = command(
    "take-in",
    "i",
    "take in",
    "Take in a filled sheet, or watch a folder for them",
);
const NAMES: Command = command("names", "n", "names", "Show or hide the members' names");
const OWN_ANSWER: Command = command(
    "own-answer",
    "v",
    "your answer",
    "Show or hide your own answer, beside the panel's",
);
const ADD_MEMBER: Command = command(
    "add-member",
    "a",
    "type in",
    "Type in a member's answers or, on its page, a submission",
);
const OPEN_ROW: Command = command(
    "decide",
    "Enter",
    "open",
    "Read the selected member's answers, or all those to an item; or decide on a submission",
);
const SHEET_NOTES: Command = command(
    "sheet-notes",
    "w",
    "",
    "Read the notes on the sheets and the members, with their names",
);

#[derive(Default)]
pub struct PanelView {
    page: PanelPage,
    cursor: Cursor,
    pool: Pool,
    inbox: Option<Inbox>,
    /// On the last file that was taken in by itself.
    last_remarks: Vec<Remark>,
    shows_own_answer: bool,
}

impl View for PanelView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Panel",
            tab: Some(command(
                "panel",
                "6",
                "",
                "Panel view: a class or a Delphi panel",
            )),
            groups: &[Group::AtWork, Group::LogOdds, Group::Pages],
            sights: &[Sight::Panel, Sight::Scores],
            emphasis: Emphasis {
                is_projected: true,
                ..Emphasis::default()
            },
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind_action(ROOM, hosting::show_for_a_round),
            bind_action(NAMES, handlers::toggle_names),
            bind(OPEN_ROW, Self::open_row),
            bind(OWN_ANSWER, Self::toggle_own_answer),
            bind_action(WORKSHEET, handlers::write_worksheet),
            bind_action(TAKE_IN, handlers::import),
            bind(
                command(
                    "pool",
                    "P",
                    "pool",
                    "Draw the mean, the median or the pooled odds",
                ),
                Self::next_pool,
            ),
            bind(ADD_MEMBER, Self::add),
            bind(
                command(
                    "edit-member",
                    "e x",
                    "",
                    "Rename the selected member, merge them with another, or remove them",
                ),
                Self::edit_member,
            ),
            bind(SHEET_NOTES, Self::read_remarks),
            bind(
                command("stop-watching", "", "", "Stop watching the folder"),
                Self::stop_watching,
            ),
        ]
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        if let Some(open_case) = context.open_case {
            drawing::draw(painter, area, context, open_case, self);
        }
    }

    fn draw_with_form(&self, painter: &mut Painter, area: Rect, context: &Context, form: &Form) {
        form::at_bottom(painter, area, form, |painter, above| {
            self.draw(painter, above, context)
        });
    }

    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        let scene = context.open_case()?.scene();
        let rows = match self.page {
            PanelPage::Curves | PanelPage::Rounds => scene.panel().members.len(),
            PanelPage::Disagreement => scene.disputes().len(),
            PanelPage::Submissions => scene.case().frame().panel.submissions.len(),
        };
        self.cursor.step(by, rows);
        Ok(Effect::Nothing)
    }

    fn turn_page(&mut self, by: isize) {
        self.open_page(pages::turned(&PanelPage::ALL, self.page, by));
    }

    fn click(&mut self, _context: &Context, hit: Hit) -> Result<Effect> {
        match hit {
            Hit::Page(index) => self.open_page(PanelPage::ALL[index]),
            Hit::Answer(index) => self.cursor.index = index,
            _ => {}
        }
        Ok(Effect::Nothing)
    }

    fn hides_estimate(&self) -> bool {
        !self.shows_own_answer
    }

    /// A clicker sends Esc to end a slide show, which must not put the instructor's own numbers in
    /// front of a class.
    fn escape(&mut self) -> Escape {
        Escape::Clears
    }

    fn leave(&mut self) {
        self.cursor = Cursor::default();
    }

    fn hear(&mut self, news: &News, _open_case: &OpenCase) {
        if let News::Resolved = news {
            self.page = PanelPage::Rounds;
        }
    }

    fn tick(&mut self, context: &Context, is_shown: bool) -> Option<Effect> {
        self.inbox.as_mut()?.poll(context, is_shown)
    }
}

impl PanelView {
    fn open_page(&mut self, page: PanelPage) {
        self.page = page;
        self.cursor = Cursor::default();
    }

    /// The worst first.
    fn remarks(&self) -> Vec<Remark> {
        let mut remarks = self.last_remarks.clone();
        remarks.extend(self.inbox.iter().flat_map(Inbox::remarks));
        remarks.sort_by_key(|remark| remark.kind);
        remarks
    }

    /// Where no member gave a prior, each estimate starts from the instructor's.
    fn withholds_estimates(&self, open_case: &OpenCase) -> bool {
        !self.shows_own_answer && open_case.scene().panel().uses_case_prior()
    }

    /// Their index among the members, and what the screen calls them.
    fn selected_member(&self, open_case: &OpenCase) -> Option<(usize, String)> {
        let order = order(open_case);
        let row = self.cursor.index.min(order.len().checked_sub(1)?);
        let member = &open_case.scene().panel().members[order[row]];
        let is_named = !open_case.audience.hides_names;
        Some((order[row], panel::name(member, row, is_named)))
    }
}

/// The hypothesis that the pages follow. Unless the user has chosen one, the panel does, since the
/// case's own leader would give the instructor's answer away.
fn subject(open_case: &OpenCase) -> Place {
    let scene = open_case.scene();
    if open_case.selection.follow.is_some() {
        return open_case.followed(scene);
    }
    let standing = scene.panel();
    match standing.pooled(Pool::Mean) {
        Some(pooled) if !standing.uses_case_prior() => subject_among(scene.tops(), &pooled),
        _ => scene.tops()[0],
    }
}

/// What to call a member among the answers to one question. `rank` counts from 0.
fn answerer(open_case: &OpenCase, member: &Name, rank: usize) -> String {
    if open_case.audience.hides_names {
        format!("Answer {}", rank + 1)
    } else {
        member.to_string()
    }
}

/// The members' indices, as they are listed.
fn order(open_case: &OpenCase) -> Vec<usize> {
    let standing = open_case.scene().panel();
    panel::order(standing, &open_case.panel_scores(), subject(open_case))
}

/// Takes in a folder's sheets from now on, as they arrive.
pub fn watch_folder(folder: PathBuf, options: SheetOptions) -> Result<Effect> {
    let inbox = Inbox::watching(folder, options)?;
    Ok(Effect::in_view(|view: &mut PanelView, _| {
        view.inbox = Some(inbox);
        Ok(Effect::Show(Sight::Panel))
    }))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum PanelPage {
    #[default]
    Curves,
    Disagreement,
    Rounds,
    Submissions,
}

impl PanelPage {
    const ALL: [Self; 4] = [
        Self::Curves,
        Self::Disagreement,
        Self::Rounds,
        Self::Submissions,
    ];
}
