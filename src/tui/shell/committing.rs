//! The one path by which the workbench changes a case, and how it tells of a change.

use super::app::App;
use super::stack::{Deed, deed};
use crate::case::Change;
use crate::casework::classroom;
use crate::casework::outset::{self, Clearance, Outset};
use crate::inference::Model;
use crate::journal::{History, Journal, Request};
use crate::report::{caveats, contest, trail};
use crate::tui::actions::remarks;
use crate::tui::dialogs::{Effect, Question, Tone};
use crate::tui::open_case::OpenCase;
use crate::{Error, ErrorKind, Result};

/// The journal as it was before a commit.
#[derive(Clone, Copy)]
struct Before {
    known: usize,
    was_saved: bool,
}

impl Before {
    /// Also gives a scratch case somewhere to be saved.
    fn committing_to(open_case: &mut OpenCase) -> Self {
        let before = Self {
            known: open_case.journal.history().len(),
            was_saved: open_case.journal.is_saved(),
        };
        if !before.was_saved {
            open_case.find_a_place();
        }
        open_case.journal.nearby = Some(open_case.scene().shared());
        before
    }
}

impl App {
    pub(super) fn change(&mut self, change: Change, reason: &str) -> Result<()> {
        self.request(change.into(), reason)
    }

    /// Gives a request to the what-if, if there is one, and otherwise commits it. A change that
    /// would overwrite someone else's fails as [`ErrorKind::Overtaken`].
    pub(super) fn request(&mut self, request: Request, reason: &str) -> Result<()> {
        let today = self.today();
        let outset = self.outset.take().or(self.outset_now());
        let open_case = self.open_case_mut()?;
        open_case.editable()?;
        if let Some(what_if) = &mut open_case.what_if {
            let done = what_if.request(request, open_case.journal.case(), today)?;
            open_case.preview = None;
            open_case.travel.past = None;
            self.say(Tone::Plain, done);
            return Ok(());
        }
        self.commit(reason, |history| {
            let (Request::Change(change), Some(outset)) = (&request, outset) else {
                return Ok(request.clone());
            };
            match outset::weigh(history, outset, change.clone())? {
                Clearance::Clear(change) => Ok(change.into()),
                Clearance::Contested(found) => {
                    Err(Error::new(contest::describe(&found)).of_kind(ErrorKind::Overtaken))
                }
            }
        })
    }

    /// Puts what `decide` makes of the latest history on the disk, and only then on the screen.
    pub(super) fn commit(
        &mut self,
        reason: &str,
        decide: impl Fn(&History) -> Result<Request>,
    ) -> Result<()> {
        let stamp = self.stamp();
        let attempt = |app: &mut Self| {
            let open_case = app.open_case_mut()?;
            open_case.editable()?;
            let before = Before::committing_to(open_case);
            let committed = open_case.journal.commit(&stamp, reason, &decide);
            app.show_commit(before, committed)
        };
        let done = attempt(self);
        let may_be_lost = |error: &Error| !error.has_kind(ErrorKind::Overtaken);
        if done.as_ref().is_err_and(may_be_lost) && self.rescue_if_lost()? {
            return attempt(self);
        }
        done
    }

    /// The start of the question that an [`ErrorKind::Overtaken`] calls for.
    pub(super) fn about_overwriting(error: &Error) -> Question<Deed> {
        Question::new("Overwrite what has changed since you began?", error.what())
    }

    /// Adds the answer that tries `action` again, now that the user knows of every record so far.
    pub(super) fn or_overwrite(
        &self,
        question: Question<Deed>,
        outset: Outset,
        action: Deed,
    ) -> Result<Question<Deed>> {
        let shown = self.open_case()?.journal.history().len();
        let overwrite = move |app: &mut Self| {
            // After a second question, this runs inside that one's answer.
            let known = app.outset.map_or(shown, |outer| outer.known.max(shown));
            app.outset = Some(Outset { known, ..outset });
            action(app)
        };
        Ok(question.answer('y', "yes, save mine over it", deed(overwrite)))
    }

    /// For a change that may be too large for a frame. It is decided under the lock, on the case as
    /// it then stands.
    pub(super) fn change_in_task(
        &mut self,
        label: String,
        reason: String,
        decide: impl FnOnce(&History) -> Result<Change> + Send + 'static,
    ) -> Result<()> {
        let stamp = self.stamp();
        let open_case = self.open_case_mut()?;
        open_case.editable()?;
        if open_case.what_if.is_some() {
            let change = decide(open_case.journal.history())?;
            return self.change(change, &reason);
        }
        let before = Before::committing_to(open_case);
        let mut journal = open_case.journal.clone();
        let commit = move |progress: &_| {
            let committed = journal.commit_watched(&stamp, &reason, progress, |history| {
                decide(history).map(Into::into)
            });
            Ok((journal, committed))
        };
        self.start_task(label, commit, move |app, (journal, committed)| {
            app.open_case_mut()?.journal = journal;
            app.show_commit(before, committed)
        })
    }

    /// Takes the journal through which a task has written, with the model of its last record.
    pub(super) fn show_rewritten(&mut self, journal: Journal, model: Model) -> Result<()> {
        let open_case = self.open_case_mut()?;
        let before = Before::committing_to(open_case);
        open_case.journal = journal;
        self.show_commit(before, Ok(Some(model)))
    }

    fn show_commit(
        &mut self,
        Before { known, was_saved }: Before,
        committed: Result<Option<Model>>,
    ) -> Result<()> {
        let Ok(Some(model)) = committed else {
            self.take_in(known);
            return committed.map(|_| self.say(Tone::Plain, "Nothing changed."));
        };
        let today = self.today();
        let open_case = self.open_case_mut()?;
        open_case.travel.past = None;
        open_case.chart.ghost = None;
        let lapsed = caveats::newly_lapsed(open_case.real.case(), model.case());
        self.settle(Some(model), today);
        let hides_estimate = self.views[self.view.0].hides_estimate();
        let open_case = self.open_case_mut()?;
        let history = open_case.journal.history();
        let path = open_case.journal.path().to_owned();
        if let [item] = &history.last().delta.items[..] {
            open_case.selection.item = item
                .after
                .as_ref()
                .map(|_| item.id)
                .or(open_case.selection.item);
        }
        let mut summary = trail::action(history, history.last());
        let mut warnings = Vec::new();
        if !hides_estimate {
            let movement = trail::short_movement(history, history.last());
            summary = format!("{movement} · {summary}");
            warnings = trail::warnings(history, history.last());
        }
        for notice in open_case.journal.take_notices() {
            self.say(Tone::Caution, notice);
        }
        self.say(Tone::Plain, summary);
        for warning in warnings {
            self.say(Tone::Error, format!("Warning: {warning}."));
        }
        for sentence in lapsed {
            self.say(Tone::Caution, sentence);
        }
        if !was_saved {
            self.note_first_save(&path);
        }
        let remarks = remarks::on_latest(&self.context(), self.open_case()?);
        self.perform(Effect::cautions(remarks))
    }

    /// Shows what other writers have added since the journal had `known` records.
    pub(super) fn take_in(&mut self, known: usize) {
        let hides_estimate = self.views[self.view.0].hides_estimate();
        let today = self.today();
        let Some(open_case) = &mut self.open_case else {
            return;
        };
        let mut news: Vec<(Tone, String)> = open_case
            .journal
            .take_notices()
            .into_iter()
            .map(|notice| (Tone::Caution, notice))
            .collect();
        let history = open_case.journal.history();
        let new = history.entries().get(known..).unwrap_or_default();
        // The room's answers come by the hundred, and the room has its own count of them.
        let is_from_the_room =
            open_case.room.is_some() && new.iter().all(|it| *it.author == *classroom::AUTHOR);
        if !new.is_empty() && is_from_the_room {
            self.settle(None, today);
            self.refresh_preview();
        } else if !new.is_empty() {
            let last = history.last();
            let what = if hides_estimate {
                trail::action(history, last)
            } else {
                trail::summary(history, last)
            };
            news.push((Tone::Caution, format!("Just now, {} {what}", last.author)));
            if !hides_estimate {
                for warning in trail::warnings_across(history, &history.entries()[known], last) {
                    news.push((Tone::Error, format!("Warning: {warning}.")));
                }
            }
            let lapsed = caveats::newly_lapsed(open_case.real.case(), open_case.journal.case());
            news.extend(lapsed.into_iter().map(|sentence| (Tone::Caution, sentence)));
            self.settle(None, today);
            self.refresh_preview();
        }
        if !news.is_empty() {
            self.messages.clear();
        }
        for (tone, text) in news {
            self.say(tone, text);
        }
    }
}
