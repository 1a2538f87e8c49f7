//! What a view or an action wants done. Only the shell does it.

use std::any::{Any, TypeId};
use std::path::PathBuf;
use std::rc::Rc;

use super::{Form, Merging, Page, Question};
use crate::case::{Basis, Case, Change, HypId, ItemId, Name};
use crate::exchange::{Example, SheetOptions};
use crate::inference::Model;
use crate::journal::{History, Journal, Request};
use crate::progress::Progress;
use crate::room::RoomOptions;
use crate::tui::commands::Sight;
use crate::tui::context::Context;
use crate::tui::open_case::Ghost;
use crate::{Error, ErrorKind, Result};

/// A command, an answer or a form's last Enter. It looks at the workbench as it is when it runs.
pub type Action = Rc<dyn Fn(&Context) -> Result<Effect>>;

/// An action that needs nothing but its context.
pub type PlainAction = fn(&Context) -> Result<Effect>;

type Continuation = Box<dyn FnOnce(&Context) -> Result<Effect>>;
type AfterAttempt = Box<dyn FnOnce(&Context, Result<()>) -> Result<Effect>>;
type ViewAction = Box<dyn FnOnce(&mut dyn Any, &Context) -> Result<Effect>>;
type Decider = Box<dyn Fn(&History) -> Result<Request>>;
type SlowDecider = Box<dyn FnOnce(&History) -> Result<Change> + Send>;
/// What to do with a task's result, back on the drawing thread.
pub type Sequel = Box<dyn FnOnce(&Context) -> Result<Effect> + Send>;
type Work = Box<dyn FnOnce(&Progress) -> Result<Sequel> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Plain,
    Caution,
    Error,
}

/// Something that has happened, of which every view hears.
pub enum News {
    Resolved,
    SourceChosen(Name),
}

#[must_use]
pub enum Effect {
    Nothing,
    /// In order, as far as the first that fails.
    All(Vec<Effect>),
    /// Decides what to do once the effects before it are done.
    Then(Continuation),
    /// Tries an effect, and decides what to do by how it went.
    Attempt(Box<Effect>, AfterAttempt),
    /// Made by [`Effect::in_view`].
    InView(TypeId, ViewAction),

    Say(Tone, String),
    /// Takes down the messages of this tone or a milder one.
    Hush(Tone),
    /// Hands a text to the terminal, for the clipboard.
    Copy(String),

    /// Goes to the what-if, if there is one, and otherwise to the case.
    Request {
        request: Box<Request>,
        reason: String,
    },
    /// Commits what the function makes of the history, as it stands under the lock.
    Commit(Decider),
    /// As [`Effect::Commit`], for a change that may be too large for a frame.
    CommitInTask {
        label: String,
        reason: String,
        decide: SlowDecider,
    },
    /// Shows the journal through which a task has written, with the model of its last record.
    ShowRewritten(Box<(Journal, Model)>),
    /// Starts a what-if, from the named alternative if there is one.
    BeginWhatIf(Option<Name>),
    /// Throws the what-if away, if there is one.
    EndWhatIf,
    /// Commits to the real case, and closes the what-if.
    SettleWhatIf {
        change: Box<Change>,
        reason: String,
    },

    Form(Box<Form>),
    /// Closes the form on top and acts, as its last Enter would.
    Submit(Action),
    /// Puts a prior into the focused field of the form on top.
    FillPrior(Box<Basis>),
    Ask(Question),
    Read(Page),
    /// Made by [`Effect::task`].
    Task(String, Work),
    ShowConflict(Box<Merging>),
    CloseConflicts,

    Show(Sight),
    /// As [`Effect::Show`], and the view asks nothing on being entered.
    ShowQuietly(Sight),
    /// Opens the line in which a search is typed, holding this text.
    Find(String),
    Announce(News),
    /// An item, or else the row of priors.
    Select(Option<ItemId>),
    Follow(HypId),
    ClearFilter,
    SelectRecord(usize),
    /// Leaves the trail, for the case as it stood at the selected record.
    VisitPast,
    CompareFrom(usize),
    KeepGhost(Ghost),
    HideNames(bool),
    RememberCeiling(Option<String>),

    OpenRoom(RoomOptions),
    /// Shows the room as it now is, without waiting for the next tick.
    PollRoom,
    CloseRoom,
    /// Gives the case a file, if it has none.
    SaveScratch,

    CreateCase(PathBuf, Box<Case>),
    OpenFile(PathBuf, SheetOptions),
    /// Opens a case file, and then goes to something in it.
    OpenCaseAt(PathBuf, Sequel),
    OpenExample(&'static Example),
    /// Goes on in another file of the same case, in the same view.
    MoveTo(Box<(Journal, Model)>),
    /// Writes a rescued case back to its own file.
    PutBack,
}

impl Effect {
    pub fn and(self, next: Self) -> Self {
        Self::All(vec![self, next])
    }

    pub fn then(next: impl FnOnce(&Context) -> Result<Self> + 'static) -> Self {
        Self::Then(Box::new(next))
    }

    pub fn attempt(
        self,
        verdict: impl FnOnce(&Context, Result<()>) -> Result<Self> + 'static,
    ) -> Self {
        Self::Attempt(Box::new(self), Box::new(verdict))
    }

    /// How a view gets back to its own state, from a form, a question or a task that it started.
    pub fn in_view<V: Any>(act: impl FnOnce(&mut V, &Context) -> Result<Self> + 'static) -> Self {
        let act = |view: &mut dyn Any, context: &Context| match view.downcast_mut() {
            Some(view) => act(view, context),
            None => {
                Err(Error::new("a command reached the wrong view").of_kind(ErrorKind::Internal))
            }
        };
        Self::InView(TypeId::of::<V>(), Box::new(act))
    }

    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(Tone::Plain, text.into())
    }

    pub fn caution(text: impl Into<String>) -> Self {
        Self::Say(Tone::Caution, text.into())
    }

    pub fn cautions(texts: impl IntoIterator<Item = String>) -> Self {
        Self::All(texts.into_iter().map(Self::caution).collect())
    }

    pub fn request(request: Request, reason: &str) -> Self {
        Self::Request {
            request: Box::new(request),
            reason: reason.to_owned(),
        }
    }

    pub fn change(change: Change, reason: &str) -> Self {
        Self::request(change.into(), reason)
    }

    pub fn commit(decide: impl Fn(&History) -> Result<Request> + 'static) -> Self {
        Self::Commit(Box::new(decide))
    }

    /// Work that the user waits for, on another thread, and what to do with its result.
    pub fn task<T: Send + 'static>(
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        sequel: impl FnOnce(&Context, T) -> Result<Self> + Send + 'static,
    ) -> Self {
        let work = move |progress: &Progress| -> Result<Sequel> {
            let result = work(progress)?;
            Ok(Box::new(move |context| sequel(context, result)))
        };
        Self::Task(label.into(), Box::new(work))
    }
}

impl From<Form> for Effect {
    fn from(form: Form) -> Self {
        Self::Form(Box::new(form))
    }
}
