//! Every command, declared once. This table drives the keys, the footer, help, the palette and `docs/keys.md`.

use super::app::{App, Exit};
use super::forms;
use super::update::{challenging, items, moving, nudge, opening, sandbox, watching};
use super::views::View::{self, Case, Challenge, Matrix, Sources, Start, Trail, Watch};
use crate::Result;
use crate::case::Outcome;
use crate::journal::Request;

#[derive(Debug)]
pub struct Command {
    pub name: &'static str,
    /// The default keys, separated by spaces.
    pub keys: &'static str,
    pub views: &'static [View],
    /// Its label in the footer, if it has a place there.
    pub footer: &'static str,
    pub help: &'static str,
    pub run: fn(&mut App) -> Result<()>,
}

const fn command(
    name: &'static str,
    keys: &'static str,
    views: &'static [View],
    footer: &'static str,
    help: &'static str,
    run: fn(&mut App) -> Result<()>,
) -> Command {
    Command { name, keys, views, footer, help, run }
}

pub const EVERYWHERE: &[View] = &[Start, Case, Matrix, Challenge, Watch, Sources, Trail];
pub const IN_A_CASE: &[View] = &View::TABS;
/// The views in which an item is selected.
const ITEMS: &[View] = &[Case, Matrix, Challenge, Watch];
const GRIDS: &[View] = &[Case, Matrix];
const CHARTS: &[View] = &[Case, Watch, Sources, Trail];

/// Where two commands share a key in a view, the earlier has it.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    command("open", "Enter", &[Start], "open", "Open the selected case or example", opening::open_selected),
    command("new", "n", &[Start], "new case", "Start a new case", forms::start::new_case),
    command("open-file", "o", &[Start], "open a file", "Open a file by its path", forms::files::open),

    command("edit-cell", "Enter", &[Matrix], "edit cell", "Type a new value for the selected cell", forms::item::edit_cell),
    command("sort", "s", &[Matrix], "sort", "Sort by how well items tell the hypotheses apart, or by date", moving::toggle_sort),

    command("next-question", "Right l", &[Challenge], "next question", "Go to the next of the sceptic's questions", |app| challenging::turn(app, 1)),
    command("previous-question", "Left h", &[Challenge], "", "Go to the previous question", |app| challenging::turn(app, -1)),
    command("open-answer", "Enter", &[Challenge], "open", "Open the selected alternative, or edit what is selected", challenging::open),
    command("switch-off", "Space", &[Challenge], "what if", "Switch the item, source or cluster off, in a sandbox", sandbox::toggle),
    command("remove-alternative", "X", &[Challenge], "", "Remove the selected red-cell alternative", challenging::remove_alternative),

    command("add-indicator", "a", &[Watch], "add indicator", "Commit to an indicator's likelihoods before it is seen", forms::item::add_indicator),
    command("seen", "s", &[Watch], "seen", "Mark the indicator seen, dated today", |app| watching::observe(app, Outcome::Seen)),
    command("absent", "n", &[Watch], "not seen", "Mark the indicator absent, dated today", |app| watching::observe(app, Outcome::Absent)),
    command("reviewed", "v", &[Watch], "reviewed", "Take the item off the review list", forms::item::reviewed),
    command("thresholds", "t", &[Watch], "warnings", "Set the levels at which a hypothesis raises a warning", forms::hypotheses::thresholds),

    command("grade-source", "Enter e", &[Sources], "grade", "Grade the source, with the estimate out of sight", forms::source::grade),
    command("burn", "x", &[Sources], "burn", "Doubt the source, say what it pushes, or retract all it said", forms::source::burn),
    command("grade-values", "v", &[Sources], "grade values", "Set what each Admiralty grade is worth in this case", forms::source::grade_values),

    command("visit", "Enter", &[Trail], "see the case then", "Look around the case as it stood at this record", moving::visit_past),
    command("anchor", "Space", &[Trail], "compare from", "Start comparisons at this record", challenging::anchor),
    command("compare", "d", &[Trail], "what changed", "Split the move from there, or since this record, into its causes", challenging::diff),
    command("name-record", "m", &[Trail], "name", "Name this record, as for a briefing", forms::milestones::mark),

    command("add", "a", IN_A_CASE, "add", "Log an item of evidence", forms::item::add),
    command("edit", "e Enter", ITEMS, "edit", "Edit the selected item, or the priors", forms::item::edit),
    command("retract", "x Delete", ITEMS, "retract", "Retract the item, or restore a retracted one", forms::item::retract),
    command("undo", "u", IN_A_CASE, "undo", "Undo the latest change, whoever made it", |app| app.request(Request::Undo, "")),
    command("redo", "U Ctrl-R", IN_A_CASE, "", "Redo what was undone", |app| app.request(Request::Redo, "")),
    command("nudge-up", "+ =", GRIDS, "", "Raise the selected likelihood or prior a step", |app| nudge::nudge(app, true)),
    command("nudge-down", "-", GRIDS, "", "Lower the selected likelihood or prior a step", |app| nudge::nudge(app, false)),
    command("what-if", "Space", ITEMS, "what if", "Switch the item off or on, in a sandbox", sandbox::toggle),
    command("sandbox", "W", IN_A_CASE, "", "Start a what-if, in which any number can be changed", sandbox::start),
    command("apply", "A", IN_A_CASE, "", "Apply the what-if to the case", sandbox::apply),
    command("save-alternative", "S", IN_A_CASE, "", "Save the what-if as a red-cell alternative", sandbox::save),
    command("why", "w", ITEMS, "why", "Why this number? From what was typed to what it contributes", items::explain),
    command("priors", "p", IN_A_CASE, "priors", "Edit the priors", forms::hypotheses::priors),
    command("edit-case", "E", IN_A_CASE, "", "Edit the question, names, marking, as-of date, half-life, scale", forms::case::edit),
    command("notes", "N", IN_A_CASE, "", "Read the case's notes", items::case_notes),
    command("add-hypothesis", "H", IN_A_CASE, "", "Add a hypothesis, or carry on with a draft", forms::draft::add),
    command("retire-hypothesis", "", IN_A_CASE, "", "Retire a hypothesis, or drop a draft", forms::hypotheses::retire),
    command("cluster", "c", ITEMS, "", "Group the item with others that retell it", forms::item::cluster),
    command("readings", "r", ITEMS, "", "Give the item readings from imperfect sensors", forms::readings::edit),
    command("brief", "b", IN_A_CASE, "brief", "Write a brief, as HTML beside the case", forms::files::brief),
    command("import", "i", IN_A_CASE, "", "Import a spreadsheet or a document, after a preview", forms::files::import),
    command("export", "B", IN_A_CASE, "", "Export a spreadsheet, a document, a network, Markdown or SVG", forms::files::export),
    command("diff", "d", IN_A_CASE, "", "What changed since the last briefing?", challenging::diff),
    command("mark", "m", IN_A_CASE, "", "Name this moment, as for a briefing", forms::milestones::mark),
    command("gut", "I", IN_A_CASE, "", "Record your intuitive estimate, to compare with Bayes", forms::milestones::gut),
    command("resolve", "R", IN_A_CASE, "", "Say how the case turned out, and score it", forms::milestones::resolve),

    command("find", "/", &[Case, Matrix, Trail], "find", "Show only what matches a text", moving::find),
    command("follow", "f", IN_A_CASE, "", "Follow another hypothesis in the tables", moving::follow_next),
    command("log-odds", "L", CHARTS, "", "Chart in percent or in log-odds", moving::toggle_log_odds),
    command("calendar", "T", CHARTS, "", "Chart by item or by calendar time", moving::toggle_calendar),
    command("hindsight", "O", CHARTS, "", "Overlay what was believed at the time", challenging::toggle_hindsight),
    command("up", "Up k", EVERYWHERE, "", "Select the row above", |app| moving::step(app, -1)),
    command("down", "Down j", EVERYWHERE, "", "Select the row below", |app| moving::step(app, 1)),
    command("left", "Left h", GRIDS, "", "Select the hypothesis to the left", |app| moving::step_column(app, -1)),
    command("right", "Right l", GRIDS, "", "Select the hypothesis to the right", |app| moving::step_column(app, 1)),
    command("page-up", "PageUp", EVERYWHERE, "", "Move up a page", |app| moving::page(app, -1)),
    command("page-down", "PageDown", EVERYWHERE, "", "Move down a page", |app| moving::page(app, 1)),
    command("first", "Home g", EVERYWHERE, "", "Select the first row", |app| moving::step(app, isize::MIN)),
    command("last", "End G", EVERYWHERE, "", "Select the last row", |app| moving::step(app, isize::MAX)),

    command("case", "1", IN_A_CASE, "", "Case view: hypotheses, chart, evidence and trail", |app| moving::show(app, Case)),
    command("matrix", "2", IN_A_CASE, "", "Matrix view: items by hypotheses", |app| moving::show(app, Matrix)),
    command("challenge", "3", IN_A_CASE, "", "Challenge view: what it rests on, how sure, what next", |app| moving::show(app, Challenge)),
    command("watch", "4", IN_A_CASE, "", "Watch view: indicators, warnings and the review list", |app| moving::show(app, Watch)),
    command("sources", "5", IN_A_CASE, "", "Sources view: trust, pull and the network", |app| moving::show(app, Sources)),
    command("trail", "8", IN_A_CASE, "", "Trail view: who changed what, when and why", |app| moving::show(app, Trail)),
    command("next-view", "Tab", IN_A_CASE, "", "Go to the next view", |app| moving::step_view(app, 1)),
    command("previous-view", "Shift-Tab", IN_A_CASE, "", "Go to the previous view", |app| moving::step_view(app, -1)),
    command("back", "Esc", IN_A_CASE, "", "Clear a filter or ghost line; leave the past or a what-if", moving::back),
    command("cases", "o", IN_A_CASE, "", "Close this case, and go to the list of cases", |app| sandbox::leave_then(app, opening::close)),
    command("commands", ":", EVERYWHERE, "commands", "Search the commands", items::palette),
    command("help", "? F1", EVERYWHERE, "help", "List the keys of this view", items::help),
    command("suspend", "Ctrl-Z", EVERYWHERE, "", "Go to the shell until `fg`", |app| app.leave(Exit::Suspend)),
    command("quit", "q Ctrl-C", EVERYWHERE, "quit", "Quit. Every change is already saved", |app| sandbox::leave_then(app, |app| app.leave(Exit::Quit))),
];

impl Command {
    /// The view that the palette switches to when this command is not one of the present view's.
    pub fn home(&self) -> Option<View> {
        self.views.iter().copied().find(|view| *view != Start)
    }
}
