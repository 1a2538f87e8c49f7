//! An open case: its journal, the scenes made from it, and where the user is in it.

mod chart_options;
mod elsewhere;
mod influences;
mod job;
mod live_room;
mod nudge;
mod scene;
mod selection;
mod time_travel;
mod to_check;
mod what_if;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jiff::civil::Date;

use self::scene::Memo;
use crate::analysis::subject;
use crate::case::{Case, ItemId, Place};
use crate::casework::disclosure::Covers;
use crate::casework::rescue::Rescue;
use crate::casework::search::Query;
use crate::inference::{Band, Belief, Model};
use crate::journal::Journal;
use crate::report::panel::Scores;
use crate::report::trail;
use crate::{Result, refuse};

pub use chart_options::{ChartOptions, Ghost};
pub use elsewhere::Elsewhere;
pub use live_room::LiveRoom;
pub use nudge::Nudge;
pub use scene::{Findings, Scene};
pub use selection::{Cursor, Selection, moved, place_after};
pub use time_travel::TimeTravel;
pub use to_check::ToCheck;
pub use what_if::WhatIf;

#[derive(Debug)]
pub struct OpenCase {
    pub journal: Journal,
    pub file: FileState,
    /// The case as it is saved.
    pub real: Rc<Scene>,
    /// What a form or a run of nudges would make of it.
    pub preview: Option<Rc<Scene>>,
    pub nudge: Option<Nudge>,
    pub what_if: Option<WhatIf>,
    pub travel: TimeTravel,
    pub selection: Selection,
    pub chart: ChartOptions,
    pub audience: Audience,
    /// It listens for as long as it is here.
    pub room: Option<LiveRoom>,
    /// Views and forms reach it through `Context::elsewhere`, which keeps it off a projector.
    pub elsewhere: Rc<Elsewhere>,
    records: Memo<(Query, usize), [usize]>,
    /// It follows the journal whenever a banner is drawn.
    covers: RefCell<Covers>,
    drawn_review: RefCell<Option<Arc<ToCheck>>>,
}

#[derive(Debug, Default)]
pub struct FileState {
    /// The document or sheet that it was read from, if it is not the case file itself.
    pub opened_from: PathBuf,
    /// Set while the journal is in a rescue file.
    pub rescue: Option<Rescue>,
    /// Whether the file is lost, and no rescue file could be written either.
    pub is_stranded: bool,
    pub read_only: bool,
}

/// What the user has chosen to keep from those who see the screen or its outputs.
#[derive(Debug)]
pub struct Audience {
    /// Whether the panel's members go unnamed.
    pub hides_names: bool,
    /// The ceiling last asked for, so that a form that is opened again does not let out more.
    pub up_to: Option<String>,
}

impl Default for Audience {
    /// The screen may be a projector.
    fn default() -> Self {
        Self {
            hides_names: true,
            up_to: None,
        }
    }
}

impl OpenCase {
    pub fn new(journal: Journal, model: Option<Model>, today: Date) -> Self {
        let real =
            Scene::new(model.unwrap_or_else(|| {
                Model::new(journal.case().clone(), journal.case().as_of(today))
            }));
        Self {
            file: FileState {
                opened_from: journal.path().to_owned(),
                ..FileState::default()
            },
            selection: Selection {
                item: real.steps().last().map(|step| step.id),
                ..Selection::default()
            },
            journal,
            real,
            preview: None,
            nudge: None,
            what_if: None,
            travel: TimeTravel::default(),
            chart: ChartOptions::default(),
            audience: Audience::default(),
            room: None,
            elsewhere: Rc::default(),
            records: Memo::default(),
            drawn_review: RefCell::default(),
            covers: RefCell::new(Covers::of(&Case::blank(), None)),
        }
    }

    /// Gives a scratch case somewhere to be saved.
    pub fn find_a_place(&mut self) {
        // If the folder cannot be made, saving says why.
        let _ = std::fs::create_dir_all(crate::files::folder_of(self.journal.path()));
        self.journal.choose_free_path();
    }

    /// Takes the room's latest board. True if there is anything new to draw.
    pub fn poll_room(&mut self) -> bool {
        self.room.as_mut().is_some_and(LiveRoom::poll)
    }

    /// The file that the user would open to come back here.
    pub fn known_as(&self) -> &Path {
        match &self.file.rescue {
            Some(rescue) => &rescue.original,
            None if self.journal.is_saved() => self.journal.path(),
            None => &self.file.opened_from,
        }
    }

    /// Where the case file belongs, and so where the paths of its attached files start.
    pub fn home(&self) -> &Path {
        let rescue = self.file.rescue.as_ref();
        rescue.map_or(self.journal.path(), |it| &it.original)
    }

    /// The scene on the screen.
    pub fn scene(&self) -> &Rc<Scene> {
        self.preview
            .as_ref()
            .or(self.travel.past.as_ref().map(|past| &past.scene))
            .unwrap_or(self.present())
    }

    /// The band, once it is ready. A preview has none, since the next key would make it stale.
    pub fn band(&self) -> Option<&Band> {
        if self.preview.is_some() {
            return None;
        }
        self.scene().band.get().filter(|band| band.draws > 0)
    }

    /// The marking of all that the screen may show.
    pub fn banner(&self) -> String {
        let mut covers = self.covers.borrow_mut();
        covers.follow(self.journal.history());
        covers.banner_over(self.scene().case(), self.travel.is_browsing)
    }

    /// The scene that changes apply to.
    pub fn present(&self) -> &Rc<Scene> {
        self.what_if
            .as_ref()
            .map_or(&self.real, |what_if| &what_if.scene)
    }

    /// As [`Self::present`], unless the user is looking at the past and would change something they
    /// cannot see.
    pub fn editable(&self) -> Result<Rc<Scene>> {
        match &self.travel.past {
            _ if self.file.read_only => {
                refuse!(
                    "the case is open for teaching, which never changes it";
                    "open it with `deciban FILE` to edit it"
                )
            }
            Some(past) if !self.travel.is_browsing => {
                refuse!(
                    "this is the case as it stood at record {}", past.record;
                    "press Esc to come back to the present"
                )
            }
            _ => Ok(self.present().clone()),
        }
    }

    /// The hypothesis that the tables follow.
    pub fn followed(&self, model: &Model) -> Place {
        // A preview keeps to the present's choice, so that columns do not change under the user's
        // typing.
        let anchor: &Model = if self.preview.is_some() {
            self.present()
        } else {
            model
        };
        let id = self.selection.follow.unwrap_or(subject(anchor).id);
        model.place(id).unwrap_or_else(|| subject(model))
    }

    /// The leaf whose column is selected.
    pub fn column(&self) -> Place {
        let leaves = self.scene().leaves();
        leaves[self.selection.column.min(leaves.len() - 1)]
    }

    /// The hypothesis that the user last pointed at, by its column or by following it.
    pub fn selected_hypothesis(&self) -> Place {
        let followed = self.selection.just_followed;
        let followed = followed.and_then(|id| self.scene().place(id));
        followed.unwrap_or_else(|| self.column())
    }

    /// The estimate on the screen. In the past, that is what was shown at the time.
    pub fn estimate(&self) -> &Belief {
        let past = self.travel.past.as_ref().filter(|_| self.preview.is_none());
        past.and_then(|past| past.recorded.as_ref())
            .unwrap_or(self.scene().posterior())
    }

    /// The rows of the evidence table: the prior, and the items that match the filter, by date.
    pub fn item_rows(&self) -> Rc<[Option<ItemId>]> {
        self.scene().rows(&self.selection.filter, false)
    }

    /// The panel's scores, on what was answered before the case was resolved.
    pub fn panel_scores(&self) -> Rc<Scores> {
        self.scene().panel_scores(self.journal.history())
    }

    /// The numbers of the records that match the filter.
    pub fn records(&self) -> Rc<[usize]> {
        let history = self.journal.history();
        self.records.get(
            (Query::new(&self.selection.filter), history.len()),
            |(query, _)| {
                let matches = |entry: &&_| {
                    query.is_empty() || trail::mentions(history, entry, |text| query.is_in(&[text]))
                };
                history
                    .entries()
                    .iter()
                    .filter(matches)
                    .map(|entry| entry.n)
                    .collect::<Vec<_>>()
            },
        )
    }

    /// Makes the scenes follow the journal, after it has changed or the day has.
    pub fn settle(&mut self, model: Option<Model>, today: Date) {
        let next = model.map_or_else(
            || self.real.then(self.journal.case().clone(), today),
            Scene::new,
        );
        next.succeed(&self.real);
        self.real = next;
        self.preview = None;
        if let Some(what_if) = self.what_if.as_mut() {
            what_if.rebuild(self.journal.case(), today);
        }
        if self
            .selection
            .item
            .is_some_and(|id| self.scene().case().get(id).is_none())
        {
            self.selection.item = self.scene().listing().last().copied();
        }
    }
}
