//! Opening a case, and closing it.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::app::{App, ViewId};
use super::stack::{Deed, Dialog};
use crate::analysis::watch::{self, Concern};
use crate::case::{Case, ItemId};
use crate::casework::caseload::Opening;
use crate::casework::import::{self, Choices, ImportFile};
use crate::casework::template;
use crate::exchange::{Example, Reading, SheetOptions};
use crate::files::{is_standard_input, name_of};
use crate::inference::Model;
use crate::journal::{self, Journal};
use crate::progress::Progress;
use crate::text::count;
use crate::tui::commands::Sight;
use crate::tui::dialogs::{Effect, Question, Sequel, Tone};
use crate::tui::open_case::OpenCase;
use crate::tui::{actions, views};
use crate::{Result, refuse};

/// A file that has been read and evaluated, and is ready to be shown.
struct Opened {
    path: PathBuf,
    journal: Journal,
    model: Option<Model>,
    notes: Vec<String>,
}

impl App {
    /// The slow part of opening a file, which any thread can do.
    ///
    /// A document or sheet is only read. The first change to it starts a case file beside it.
    fn opener(
        &self,
        path: PathBuf,
        options: SheetOptions,
    ) -> impl FnOnce(&Progress) -> Result<Opened> + Send + use<> {
        let settings = self.settings.clone();
        let stamp = self.stamp();
        let read_only = self.read_only;
        move |progress| {
            if is_standard_input(&path) {
                refuse!(
                    "the workbench reads its keys from standard input";
                    "paste the table into it, or first run `deciban import NAME.case -`"
                );
            }
            if journal::is_case_file(&path) {
                let mut journal = Journal::open_watched(&path, progress)?;
                progress.check()?;
                // A case that cannot be written still opens; the journal's notice then says that
                // the record was left out.
                if !read_only {
                    let _ = journal.mend();
                }
                let model = journal.history().model_now(&stamp);
                return Ok(Opened {
                    path,
                    journal,
                    model: Some(model),
                    notes: Vec::new(),
                });
            }
            let reading = Reading {
                options: &options,
                ..settings.reading(stamp.today)
            };
            let case_file = path.with_extension("case");
            let mut file = ImportFile::read(&path, None, reading)?;
            file.find_files(&case_file, None);
            progress.check()?;
            let mut journal = file.begin(&case_file, &stamp)?;
            let model = file
                .plan(journal.history(), Choices::default())
                .and_then(|plan| journal.stage(&stamp, plan.change()))
                .map_err(|error| error.at(path.display()))?;
            Ok(Opened {
                path,
                journal,
                model,
                notes: file.notes().to_vec(),
            })
        }
    }

    fn show_opened(&mut self, opened: Opened) -> Result<()> {
        self.take_opened(opened)?;
        self.mention_overdue();
        self.offer_drafts();
        Ok(())
    }

    fn take_opened(&mut self, opened: Opened) -> Result<()> {
        self.open_journal(opened.journal, opened.model)?;
        for note in opened.notes {
            self.say(Tone::Caution, note);
        }
        let recent = self.settings.recent();
        let today = self.now().date();
        let open_case = self.open_case_mut()?;
        if open_case.journal.is_saved() {
            let opening = Opening::of(open_case.journal.history(), open_case.real.as_of(), today);
            recent.note_opening(&opened.path, opening);
        } else if opened.path.exists() {
            recent.remember(&opened.path);
        }
        open_case.file.opened_from = opened.path;
        Ok(())
    }

    pub(super) fn open_case_at(&mut self, path: PathBuf, arrive: Sequel) -> Result<()> {
        let label = format!("Opening {}", name_of(&path));
        let opener = self.opener(path, SheetOptions::default());
        self.start_task(label, opener, move |app, opened| {
            app.take_opened(opened)?;
            let arrived = app.act(arrive);
            app.offer_drafts();
            arrived
        })
    }

    /// The question to ask in place of opening a sheet that already has a case beside it.
    fn offer_of_case(&self, sheet: &Path, options: &SheetOptions) -> Option<Question<Deed>> {
        let case = import::case_beside(sheet).filter(|_| !self.read_only)?;
        let opening = |path: &Path, then_import: bool| -> Deed {
            let path = path.to_owned();
            let sheet = sheet.to_owned();
            let options = options.clone();
            Rc::new(move |app| {
                let opener = app.opener(path.clone(), options.clone());
                let sheet = sheet.clone();
                let options = options.clone();
                let label = format!("Opening {}", name_of(&path));
                app.start_task(label, opener, move |app, opened| {
                    app.show_opened(opened)?;
                    if then_import {
                        app.act(|context| actions::import::read(context, sheet, options))?;
                    }
                    Ok(())
                })
            })
        };
        let text = format!(
            "{} is beside {}. What you judged in that case is not in this file.",
            name_of(&case),
            name_of(sheet)
        );
        let question = Question::new("Open its case?", text)
            .answer(
                'i',
                "open the case, and preview importing the file",
                opening(&case, true),
            )
            .answer('o', "open the case as it is", opening(&case, false))
            .answer('n', "start a new case from the file", opening(sheet, false));
        Some(question)
    }

    /// Returns once the file is open, or the case beside it has been offered.
    pub fn open_file(&mut self, path: &Path, options: &SheetOptions) -> Result<()> {
        if let Some(question) = self.offer_of_case(path, options) {
            return self.push(Dialog::Question(question));
        }
        let opened = self.opener(path.to_owned(), options.clone())(&Progress::default())?;
        self.show_opened(opened)
    }

    pub(super) fn open_in_task(&mut self, path: PathBuf, options: SheetOptions) -> Result<()> {
        if let Some(question) = self.offer_of_case(&path, &options) {
            return self.push(Dialog::Question(question));
        }
        self.start_task(
            format!("Opening {}", name_of(&path)),
            self.opener(path, options),
            Self::show_opened,
        )
    }

    pub fn open_example(&mut self, example: &Example) -> Result<()> {
        let path = self
            .settings
            .scratch_folder()
            .join(example.name)
            .with_extension("case");
        self.open_journal(example.journal(&path, &self.stamp())?, None)?;
        self.mention_overdue();
        self.offer_drafts();
        Ok(())
    }

    pub(super) fn open_journal(
        &mut self,
        mut journal: Journal,
        model: Option<Model>,
    ) -> Result<()> {
        // The screen must not freeze behind a writer that has stalled.
        journal.patience = Duration::from_secs(3);
        journal.keep_copy(&self.settings.data_folder);
        for notice in journal.take_notices() {
            self.say(Tone::Caution, notice);
        }

        let today = journal.history().today(&self.stamp());
        self.has_mentioned_clock = false;
        self.mention_clock(&today);
        if let Some(notice) = self.settings.upgrade_notice(journal.history(), today.case) {
            self.say(Tone::Caution, notice);
        }
        let mut open_case = OpenCase::new(journal, model, today.case);
        open_case.file.read_only = std::mem::take(&mut self.read_only);
        self.open_case = Some(open_case);
        self.renew_views();
        self.view = self.view_of(Sight::Evidence)?;
        Ok(())
    }

    /// Only the desk keeps its place from one case to the next.
    fn renew_views(&mut self) {
        let mut views = views::all();
        let desk = ViewId::START.0;
        std::mem::swap(&mut views[desk], &mut self.views[desk]);
        views[desk].leave();
        self.views = views;
    }

    fn mention_overdue(&mut self) {
        let Some(open_case) = &self.open_case else {
            return;
        };
        let scene = &open_case.real;
        let is_overdue = |id: &&ItemId| watch::concern(scene, **id) == Some(Concern::Overdue);
        let overdue = scene.pending().iter().filter(is_overdue).count();
        if overdue > 0 {
            let key = self.keymap.hints.to(Sight::Indicators);
            let indicators = count(overdue, "indicator");
            let text = format!("{indicators} overdue: press {key} for the Watch view.");
            self.say(Tone::Caution, text);
        }
    }

    pub(super) fn create_case(&mut self, path: &Path, case: &Case) -> Result<()> {
        template::create(path, case, &self.stamp())?;
        self.parting
            .push(format!("your case is in {}", path.display()));
        self.open_file(path, &SheetOptions::default())
    }

    /// Goes to the Teach view, with nothing else on the screen.
    pub fn teach(&mut self) -> Result<()> {
        self.messages.clear();
        self.perform(Effect::Show(Sight::Lesson))
    }

    /// Takes in a panel's sheets as they arrive in a folder.
    pub fn watch_folder(&mut self, folder: PathBuf, options: SheetOptions) -> Result<()> {
        self.perform(views::panel::watch_folder(folder, options)?)
    }
}

pub fn close(app: &mut App) -> Result<()> {
    app.open_case = None;
    app.renew_views();
    app.view = ViewId::START;
    app.has_offered_drafts = false;
    app.fill_desk();
    Ok(())
}
