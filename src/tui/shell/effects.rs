//! Carrying out what views and actions ask for.

use std::any::Any;

use super::app::{App, ViewId};
use super::stack::{Dialog, deed_of};
use super::{moving, rescuing, what_if};
use crate::Result;
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, News};
use crate::tui::view::View;

impl App {
    /// Runs an action on the workbench as it now is, and carries out its effect.
    pub(super) fn act(&mut self, action: impl FnOnce(&Context) -> Result<Effect>) -> Result<()> {
        let effect = action(&self.context())?;
        self.perform(effect)
    }

    /// As [`Self::act`], for an action that may change one view's state.
    pub(super) fn act_in(
        &mut self,
        view: ViewId,
        action: impl FnOnce(&mut dyn View, &Context) -> Result<Effect>,
    ) -> Result<()> {
        let effect = self.with_view(view, action)?;
        self.perform(effect)
    }

    pub(super) fn perform(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Nothing => {}
            Effect::All(effects) => {
                for effect in effects {
                    self.perform(effect)?;
                }
            }
            Effect::Then(next) => self.act(next)?,
            Effect::Attempt(effect, verdict) => {
                let done = self.perform(*effect);
                self.act(|context| verdict(context, done))?;
            }
            Effect::InView(wanted, action) => {
                let view = self.find_view(|view| (view as &dyn Any).type_id() == wanted)?;
                self.act_in(view, |view, context| action(view, context))?;
            }

            Effect::Say(tone, text) => self.say(tone, text),
            Effect::Hush(loudest) => self.messages.retain(|(tone, _)| *tone > loudest),
            Effect::Copy(text) => self.copied = Some(text),

            Effect::Request { request, reason } => self.request(*request, &reason)?,
            Effect::Commit(decide) => self.commit("", decide)?,
            Effect::CommitInTask {
                label,
                reason,
                decide,
            } => self.change_in_task(label, reason, decide)?,
            Effect::ShowRewritten(written) => {
                let (journal, model) = *written;
                self.show_rewritten(journal, model)?;
            }
            Effect::BeginWhatIf(name) => what_if::begin(self, name)?,
            Effect::EndWhatIf => self.open_case_mut()?.what_if = None,
            Effect::SettleWhatIf { change, reason } => what_if::settle(self, *change, &reason)?,

            Effect::Form(form) => self.open_form(form),
            Effect::Submit(action) => self.conclude(&deed_of(action))?,
            Effect::FillPrior(basis) => {
                if let Some(Dialog::Form(form)) = self.dialogs.last_mut() {
                    form.fill_prior(*basis);
                }
            }
            Effect::Ask(question) => self.push(Dialog::Question(question.map(deed_of)))?,
            Effect::Read(page) => self.push(Dialog::Page(page))?,
            Effect::Task(label, work) => {
                self.start_task(label, work, |app, sequel| app.act(sequel))?
            }
            Effect::ShowConflict(merging) => self.push(Dialog::Merge(merging))?,
            Effect::CloseConflicts => {
                self.dialogs.pop_if(|top| matches!(top, Dialog::Merge(_)));
            }

            Effect::Show(sight) => moving::show_sight(self, sight)?,
            Effect::ShowQuietly(sight) => self.switch_to(self.view_of(sight)?),
            Effect::Find(typed) => self.push(Dialog::Filter(typed.into()))?,
            Effect::Announce(news) => self.announce(&news),
            Effect::Select(item) => self.open_case_mut()?.selection.item = item,
            Effect::Follow(id) => self.open_case_mut()?.selection.follow(id),
            Effect::ClearFilter => self.open_case_mut()?.selection.filter.clear(),
            Effect::SelectRecord(record) => self.open_case_mut()?.head_for(record),
            Effect::VisitPast => moving::visit_past(self)?,
            Effect::CompareFrom(record) => self.open_case_mut()?.travel.anchor = Some(record),
            Effect::KeepGhost(ghost) => self.open_case_mut()?.chart.ghost = Some(ghost),
            Effect::HideNames(hides) => self.open_case_mut()?.audience.hides_names = hides,
            Effect::RememberCeiling(up_to) => self.open_case_mut()?.audience.up_to = up_to,

            Effect::OpenRoom(options) => self.open_room(&options)?,
            Effect::PollRoom => {
                self.open_case_mut()?.poll_room();
            }
            Effect::CloseRoom => self.open_case_mut()?.room = None,
            Effect::SaveScratch => self.save_scratch()?,

            Effect::CreateCase(path, case) => self.create_case(&path, &case)?,
            Effect::OpenFile(path, options) => self.open_in_task(path, options)?,
            Effect::OpenCaseAt(path, arrive) => self.open_case_at(path, arrive)?,
            Effect::OpenExample(example) => self.open_example(example)?,
            Effect::MoveTo(home) => {
                let (journal, model) = *home;
                let view = self.view;
                self.open_journal(journal, Some(model))?;
                self.switch_to(view);
            }
            Effect::PutBack => rescuing::put_back(self)?,
        }
        Ok(())
    }

    fn announce(&mut self, news: &News) {
        let Some(open_case) = &self.open_case else {
            return;
        };
        for view in &mut self.views {
            view.hear(news, open_case);
        }
    }
}
