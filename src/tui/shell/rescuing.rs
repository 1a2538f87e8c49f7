//! Saving the case when its file is lost from under the workbench.

use super::app::App;
use super::stack::{Dialog, deed};
use crate::casework::rescue::{Loss, Rescue};
use crate::files::name_of;
use crate::tui::dialogs::{Question, Tone};
use crate::{Error, Result};

impl App {
    /// Looks at the file once more, and moves to a rescue file if it no longer holds the case. True
    /// if it has moved.
    pub(super) fn rescue_if_lost(&mut self) -> Result<bool> {
        let Some(open_case) = &mut self.open_case else {
            return Ok(false);
        };
        let known = open_case.journal.history().len();
        open_case.journal.refresh();
        self.take_in(known);

        let data_folder = self.settings.data_folder.clone();
        let open_case = self.open_case_mut()?;
        if open_case.journal.damage().is_none() {
            return Ok(false);
        }
        let original = open_case.known_as().to_owned();
        let begun = Rescue::begin(&mut open_case.journal, &original, &data_folder);
        open_case.file.is_stranded = begun.is_err();
        open_case.file.rescue =
            Some(begun.map_err(|error| error.at("the case could not be rescued"))?);
        let path = open_case.journal.path().to_owned();
        self.settings.recent().remember(&path);
        Ok(true)
    }

    /// What each tick does about a lost file. True if there is something new to show.
    pub(super) fn watch_over_file(&mut self) -> bool {
        let Some(open_case) = &mut self.open_case else {
            return false;
        };
        if open_case.journal.damage().is_some() {
            // After a failure, it is tried again only when the user saves or leaves.
            if open_case.file.is_stranded {
                return false;
            }
            let rescued = self.rescue_if_lost();
            self.report(rescued.map(drop));
            return true;
        }
        open_case.file.is_stranded = false;
        let Some(rescue) = &mut open_case.file.rescue else {
            return false;
        };
        let known = open_case.journal.history().len();
        let loss = rescue.loss;
        let rescue_file = open_case.journal.path().to_owned();
        let has_returned = rescue.try_to_return(&mut open_case.journal);
        let is_news = has_returned || rescue.loss != loss;
        let name = name_of(&rescue.original);
        open_case.file.rescue.take_if(|_| has_returned);
        self.take_in(known);
        if has_returned {
            self.settings.recent().forget(&rescue_file);
            let news = format!("Back in {name}, which holds every record again.");
            self.say(Tone::Caution, news);
        }
        is_news
    }

    /// Leaves word of where the case now is, as it is closed.
    pub(super) fn note_rescue_file(&mut self) {
        let Some(open_case) = &self.open_case else {
            return;
        };
        let Some(rescue) = &open_case.file.rescue else {
            return;
        };
        let original = rescue.original.display();
        let file = open_case.journal.path().display();
        let mut note = format!("the case was rescued to {file}");
        if rescue.loss == Loss::Replaced {
            note += &format!("; `deciban merge {original} {file}` brings its records back in");
        }
        if !self.parting.contains(&note) {
            self.parting.push(note);
        }
    }
}

/// Goes on to close the case, asking first if the workbench holds a copy that it could not save.
pub fn close_then(app: &mut App, next: fn(&mut App) -> Result<()>) -> Result<()> {
    let Err(error) = app.rescue_if_lost() else {
        app.note_rescue_file();
        return next(app);
    };
    let text = format!("This workbench holds the only whole copy, and {error}.");
    let question = Question::new("Lose the case?", text)
        .or_back('n', "no, stay")
        .answer('y', "yes, lose it", deed(next));
    app.push(Dialog::Question(question))
}

pub fn put_back(app: &mut App) -> Result<()> {
    app.watch_over_file();
    let open_case = app.open_case()?;
    let rescue = open_case.file.rescue.as_ref();
    let rescue = rescue.ok_or_else(|| Error::new("the case is already back in its own file"))?;
    let set_aside = rescue.put_back(&open_case.journal)?;
    app.watch_over_file();
    if let Some(path) = set_aside {
        let kept = format!("The damaged file is now {}", name_of(&path));
        app.say(Tone::Caution, kept);
    }
    Ok(())
}
