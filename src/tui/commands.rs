//! What is declared about a command. One declaration drives its keys, the footer, help, the palette
//! and `docs/keys.md`.
//!
//! A command is declared where it is bound: in its view, or in `shell/bindings.rs` if views share
//! it. Those here are the ones that a sentence in another module tells the user to press.

use foldhash::HashMap;

use crate::tui::keys::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    /// What the user's settings and the palette call it.
    pub name: &'static str,
    /// The default keys, separated by spaces.
    pub keys: &'static str,
    /// Its label in the footer, if it has a place there.
    pub footer: &'static str,
    pub help: &'static str,
}

pub const fn command(
    name: &'static str,
    keys: &'static str,
    footer: &'static str,
    help: &'static str,
) -> Command {
    Command {
        name,
        keys,
        footer,
        help,
    }
}

/// What a command is for, by which help and `docs/keys.md` group it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Whatever the one view that has it is for.
    OfItsView,
    Entering,
    Framing,
    Questioning,
    Sharing,
    Looking,
    Moving,
    Running,
}

impl Job {
    pub const ALL: [Self; 8] = [
        Self::OfItsView,
        Self::Entering,
        Self::Framing,
        Self::Questioning,
        Self::Sharing,
        Self::Looking,
        Self::Moving,
        Self::Running,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Self::OfItsView => "More in this view",
            Self::Entering => "Log and correct evidence",
            Self::Framing => "Frame the question",
            Self::Questioning => "Question the estimate",
            Self::Sharing => "Brief, share and bring in",
            Self::Looking => "Change what is shown",
            Self::Moving => "Move about",
            Self::Running => "Find a command, or leave",
        }
    }
}

/// Something to be shown, by whichever view shows it. This is how one view leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Evidence,
    Indicators,
    Review,
    Sources,
    Scores,
    Panel,
    Lesson,
    Room,
    Trail,
}

/// What to press, under the user's settings.
#[derive(Debug, Default)]
pub struct Hints {
    pub first_keys: HashMap<Command, Key>,
    /// The command that leads to each sight.
    pub ways: HashMap<Sight, Command>,
}

impl Hints {
    /// For use in a sentence. A command that has no key is reached through the palette.
    pub fn of(&self, command: Command) -> String {
        match self.first_keys.get(&command) {
            Some(key) => key.to_string(),
            None => format!(":{}", command.name),
        }
    }

    pub fn to(&self, sight: Sight) -> String {
        let way = self.ways.get(&sight);
        way.map(|&command| self.of(command)).unwrap_or_default()
    }
}

pub const GRADE_SOURCE: Command = command(
    "grade-source",
    "Enter e",
    "grade",
    "Grade or doubt the source, with the estimate out of sight",
);
pub const ADD: Command = command("add", "a", "add", "Log an item of evidence");
pub const EDIT: Command = command(
    "edit",
    "e Enter",
    "edit",
    "Edit the selected item, or the priors",
);
pub const WHAT_IF: Command = command(
    "what-if",
    "Space",
    "what if",
    "Switch the item off or on, in a what-if",
);
pub const APPLY: Command = command("apply", "A", "", "Apply the what-if to the case");
pub const SAVE_ALTERNATIVE: Command = command(
    "save-alternative",
    "S",
    "",
    "Save the what-if as a red-cell alternative",
);
pub const WHY: Command = command(
    "why",
    "w",
    "why",
    "Why this number? From what was typed to what it contributes",
);
pub const OPEN_LINK: Command = command(
    "open-link",
    "P",
    "open",
    "Open the item's link or attached file",
);
pub const PRIORS: Command = command("priors", "p", "priors", "Edit the priors");
pub const EDIT_CASE: Command = command(
    "edit-case",
    "E",
    "",
    "Edit the question, names, labels, notes and as-of date",
);
pub const ADD_HYPOTHESIS: Command = command(
    "add-hypothesis",
    "H",
    "",
    "Add a hypothesis, or carry on with a draft",
);
pub const CLUSTER: Command = command(
    "cluster",
    "c",
    "",
    "Group the item with others that retell it, and name their origin",
);
pub const ASSUMPTION: Command = command(
    "assumption",
    "K",
    "",
    "Name a key assumption, and see the estimate if it fails",
);
pub const MERGE: Command = command(
    "merge",
    "M",
    "",
    "Merge another copy of this case, or put a rescued one back",
);
pub const GUT: Command = command(
    "gut",
    "I",
    "",
    "Record your intuitive estimate, to compare with Bayes",
);
pub const RESOLVE: Command = command(
    "resolve",
    "R",
    "",
    "Say how the case turned out, and score it",
);
pub const REVIEW: Command = command(
    "review",
    "C",
    "",
    "Check where the estimate may be overconfident",
);
pub const BRIEF_AFTER_REVIEW: Command = command(
    "go-on-to-brief",
    "b",
    "brief",
    "Go on to the conclusion and the brief, with the findings as they are",
);
pub const DRAFTS: Command = command(
    "drafts",
    "",
    "",
    "Carry on with a form or what-if that was left unsaved",
);
pub const DESK: Command = command("cases", "o", "", "Close this case, and go to the desk");
