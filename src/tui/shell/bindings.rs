//! The commands that views share: where each is offered, and what it runs.

use self::Run::{Act, Back, Move, Nudge, Shell};
use self::Scope::{Everywhere, In, InACase};
use super::app::{App, Exit, ViewId};
use super::what_if::leave_then;
use super::{drafting, help, moving, opening, palette, rescuing};
use crate::Result;
use crate::casework::undo::Direction;
use crate::tui::actions::{
    assumption, briefing, case, cluster, comparing, concluding, copying, draft, explaining, files,
    grading, hypotheses, import, item, kind, merging, milestones, provenance, readings, reviewing,
    sending, split, undoing, what_if,
};
use crate::tui::commands::Job::{
    self, Entering, Framing, Looking, Moving, Questioning, Running, Sharing,
};
use crate::tui::commands::{self, Command, command};
use crate::tui::context::Context;
use crate::tui::dialogs::{Action, PlainAction};
use crate::tui::open_case::OpenCase;
use crate::tui::view::Group::{self, AtWork, Charts, Find, Grids, Items, LogOdds, Pages, Why};

#[derive(Clone, Copy)]
pub enum Scope {
    Everywhere,
    InACase,
    In(Group),
}

/// What a command runs. Unless it says otherwise, that comes after the selected record's scene has
/// been made and a run of nudges has been saved.
#[derive(Clone)]
pub enum Run {
    Act(PlainAction),
    /// One of a view's own commands.
    Own(Action),
    Shell(fn(&mut App) -> Result<()>),
    /// It does not wait for the scene, so that a held key runs through the trail.
    Move(fn(&mut App) -> Result<()>),
    /// Nor does showing a view, which may not need that scene.
    Show(ViewId),
    /// It adds to the run of nudges.
    Nudge {
        up: bool,
    },
    /// It drops the run of nudges, if there is one.
    Back,
}

pub struct SharedCommand {
    pub job: Job,
    pub command: Command,
    pub scope: Scope,
    pub run: Run,
}

const fn shared(job: Job, command: Command, scope: Scope, run: Run) -> SharedCommand {
    SharedCommand {
        job,
        command,
        scope,
        run,
    }
}

/// These are listed before a view's own commands.
#[rustfmt::skip]
pub const PAGING: &[SharedCommand] = &[
    shared(Moving, command("next-page", "Right l", "next page", "Go to the next page of the view"), In(Pages), Shell(|app| moving::turn_page(app, 1))),
    shared(Moving, command("previous-page", "Left h", "", "Go to the previous page"), In(Pages), Shell(|app| moving::turn_page(app, -1))),
];

/// These come after a view's own commands, which take any key that the two share.
#[rustfmt::skip]
pub const WORKING: &[SharedCommand] = &[
    shared(Entering, END_FACT, In(Items), Act(item::end_fact)),
    shared(Questioning, commands::OPEN_LINK, In(Items), Act(provenance::open)),
    shared(Entering, commands::ADD, In(AtWork), Act(item::add)),
    shared(Entering, commands::EDIT, In(Items), Act(item::edit)),
    shared(Entering, RETRACT, In(Items), Act(item::retract)),
    shared(Entering, command("undo", "u", "undo", "Undo the latest change. It asks first if that is someone else's"), In(AtWork), Act(|context| undoing::step(context, Direction::Undo))),
    shared(Entering, command("redo", "U Ctrl-R", "", "Redo what was undone"), In(AtWork), Act(|context| undoing::step(context, Direction::Redo))),
    shared(Entering, command("nudge-up", "+ =", "", "Raise the selected likelihood or prior a step"), In(Grids), Nudge { up: true }),
    shared(Entering, command("nudge-down", "-", "", "Lower the selected likelihood or prior a step"), In(Grids), Nudge { up: false }),
    shared(Questioning, commands::WHAT_IF, In(Items), Act(what_if::toggle)),
    shared(Questioning, command("sandbox", "W", "", "Start a what-if, in which any number can be changed"), In(AtWork), Act(what_if::start)),
    shared(Questioning, commands::APPLY, In(AtWork), Act(what_if::apply)),
    shared(Questioning, commands::SAVE_ALTERNATIVE, In(AtWork), Act(what_if::save)),
    shared(Questioning, commands::REVIEW, In(AtWork), Act(reviewing::show)),
    shared(Questioning, commands::WHY, In(Why), Act(explaining::explain)),
    shared(Framing, commands::PRIORS, In(AtWork), Act(hypotheses::priors)),
    shared(Framing, commands::EDIT_CASE, In(AtWork), Act(case::edit)),
    shared(Framing, command("deadline", "D", "", "Say by what date a hypothesis must happen"), In(AtWork), Act(kind::deadlines)),
    shared(Framing, command("notes", "N", "", "Read the case's notes"), In(AtWork), Act(explaining::case_notes)),
    shared(Framing, commands::ADD_HYPOTHESIS, In(AtWork), Act(draft::add)),
    shared(Framing, command("split", "Y", "", "Split a hypothesis into parts, or add a part"), In(AtWork), Act(split::open)),
    shared(Framing, command("retire-hypothesis", "", "", "Retire a hypothesis, or drop a draft"), In(AtWork), Act(hypotheses::retire)),
    shared(Entering, command("grade", "J", "", "Judge how reliable its source is, and how credible the report"), In(Items), Act(grading::of_selected)),
    shared(Entering, commands::CLUSTER, In(Items), Act(cluster::of_selected)),
    shared(Framing, commands::ASSUMPTION, In(AtWork), Act(assumption::choose)),
    shared(Entering, command("readings", "r", "", "Give the item readings from imperfect sensors"), In(Items), Act(readings::edit)),
    shared(Sharing, command("brief", "b", "brief", "Write a brief, after the review and your conclusion"), In(AtWork), Act(briefing::begin)),
    shared(Sharing, command("conclude", "F", "", "Write your bottom line and confidence, for the brief"), In(AtWork), Act(concluding::open)),
    shared(Sharing, command("import", "i", "", "Import a spreadsheet or a document, after a preview"), In(AtWork), Act(import::open)),
    shared(Sharing, commands::MERGE, In(AtWork), Act(merging::open)),
    shared(Sharing, command("export", "B", "", "Export a spreadsheet, a document, a network or the chart"), In(AtWork), Act(files::export)),
    shared(Sharing, command("copy", "y", "", "Copy the item, the headline or the head hash"), In(AtWork), Act(copying::choose)),
    shared(Sharing, command("copy-to-case", "", "", "Copy the item to another case, without its likelihoods"), In(Items), Act(sending::choose_case)),
    shared(Questioning, command("diff", "d", "", "What changed since the last briefing?"), In(AtWork), Act(comparing::diff)),
    shared(Sharing, command("mark", "m", "", "Name this moment, as for a briefing"), In(AtWork), Act(milestones::mark)),
    shared(Questioning, commands::GUT, In(AtWork), Act(milestones::gut)),
    shared(Framing, commands::RESOLVE, In(AtWork), Act(milestones::resolve)),
    shared(Looking, command("find", "/", "find", "Show only what matches a text"), In(Find), Shell(moving::find)),
    shared(Looking, command("follow", "f", "", "Follow another hypothesis in the tables"), In(AtWork), Shell(moving::follow_next)),
    shared(Looking, command("log-odds", "L", "", "Chart in percent or in log-odds"), In(LogOdds), Shell(moving::toggle_log_odds)),
    shared(Looking, command("stacked", "V", "", "Chart as lines or as stacked layers"), In(Charts), Shell(moving::toggle_stacked)),
    shared(Looking, command("calendar", "T", "", "Chart by item or by calendar time"), In(Charts), Shell(moving::toggle_calendar)),
    shared(Looking, command("hindsight", "O", "", "Overlay what was believed at the time"), In(Charts), Shell(moving::toggle_hindsight)),
    shared(Moving, command("up", "Up k", "", "Select the row above"), Everywhere, Move(|app| moving::step(app, -1))),
    shared(Moving, command("down", "Down j", "", "Select the row below"), Everywhere, Move(|app| moving::step(app, 1))),
    shared(Moving, command("left", "Left h", "", "Select the hypothesis to the left"), In(Grids), Shell(|app| moving::step_column(app, -1))),
    shared(Moving, command("right", "Right l", "", "Select the hypothesis to the right"), In(Grids), Shell(|app| moving::step_column(app, 1))),
    shared(Moving, command("page-up", "PageUp", "", "Move up a page"), Everywhere, Move(|app| moving::page(app, -1))),
    shared(Moving, command("page-down", "PageDown", "", "Move down a page"), Everywhere, Move(|app| moving::page(app, 1))),
    shared(Moving, command("first", "Home g", "", "Select the first row"), Everywhere, Move(|app| moving::step(app, isize::MIN))),
    shared(Moving, command("last", "End G", "", "Select the last row"), Everywhere, Move(|app| moving::step(app, isize::MAX))),
];

/// These come last, after the commands that show the views.
#[rustfmt::skip]
pub const LEAVING: &[SharedCommand] = &[
    shared(Moving, command("next-view", "Tab", "", "Go to the next view"), InACase, Shell(|app| moving::step_view(app, 1))),
    shared(Moving, command("previous-view", "Shift-Tab", "", "Go to the previous view"), InACase, Shell(|app| moving::step_view(app, -1))),
    shared(Moving, command("back", "Esc", "", "Clear a filter or ghost line; leave the past or a what-if"), InACase, Back),
    shared(Running, commands::DESK, InACase, Shell(close_case)),
    shared(Entering, commands::DRAFTS, Everywhere, Shell(drafting::offer_again)),
    shared(Running, command("commands", ":", "commands", "Search the commands"), Everywhere, Shell(palette::open)),
    shared(Running, command("help", "? F1", "help", "List the keys of this view"), Everywhere, Shell(help::open)),
    shared(Running, command("suspend", "Ctrl-Z", "", "Go to the shell until `fg`"), Everywhere, Shell(|app| app.leave(Exit::Suspend))),
    shared(Running, command("quit", "q Ctrl-C", "quit", "Quit. Every change is already saved"), Everywhere, Shell(quit)),
];

const END_FACT: Command = command(
    "end-fact",
    "z",
    "it ended",
    "End the selected lasting fact, today",
);
const RETRACT: Command = command(
    "retract",
    "x Delete",
    "retract",
    "Retract the item, or restore a retracted one",
);

/// A command's label in the footer, which for a few depends on the selected item.
pub fn footer_label(command: Command, context: &Context) -> Option<&'static str> {
    let scene = context.open_case.map(OpenCase::scene);
    let selected = scene.zip(context.focus.item);
    match command {
        END_FACT => {
            let (scene, id) = selected?;
            let ending = scene.case().end_fact(id, scene.as_of());
            ending.is_ok().then_some(command.footer)
        }
        commands::OPEN_LINK => {
            let (scene, id) = selected?;
            let mut provenance = scene.case().get(id)?.provenance();
            provenance.next().and(Some(command.footer))
        }
        RETRACT
            if context
                .selected_item()
                .is_ok_and(|(_, item)| item.retracted) =>
        {
            Some("restore")
        }
        _ => Some(command.footer).filter(|label| !label.is_empty()),
    }
}

fn close_case(app: &mut App) -> Result<()> {
    leave_then(app, |app| rescuing::close_then(app, opening::close))
}

fn quit(app: &mut App) -> Result<()> {
    leave_then(app, |app| {
        rescuing::close_then(app, |app| app.leave(Exit::Quit))
    })
}
