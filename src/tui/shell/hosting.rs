//! Opening the room for phones, and giving its answers a file.

use std::path::Path;

use super::app::App;
use crate::Result;
use crate::journal::Journal;
use crate::room::{Room, RoomOptions};
use crate::tui::actions::hosting;
use crate::tui::dialogs::Tone;
use crate::tui::open_case::LiveRoom;

impl App {
    /// Opens the room on the round that it was in, and shows how to join.
    pub fn serve(&mut self, options: RoomOptions) -> Result<()> {
        self.act(|context| hosting::open_for_a_round(context, options))
    }

    pub(super) fn open_room(&mut self, options: &RoomOptions) -> Result<()> {
        let own = &self.open_case()?.journal;
        let journal = if own.is_saved() {
            Journal::open(own.path())?
        } else {
            own.clone()
        };
        let room = Room::open(journal, options, &self.settings)?;
        self.open_case_mut()?.room = Some(LiveRoom::new(room)?);
        Ok(())
    }

    /// Gives a scratch case a file, as its first change would.
    pub(super) fn save_scratch(&mut self) -> Result<()> {
        let open_case = self.open_case_mut()?;
        open_case.editable()?;
        if open_case.journal.is_saved() {
            return Ok(());
        }
        open_case.find_a_place();
        open_case.journal.save()?;
        let path = open_case.journal.path().to_owned();
        if let Some(live) = &open_case.room {
            let journal = Journal::open(&path)?;
            live.room.direct(|classroom| classroom.adopt(journal))?;
        }
        self.note_first_save(&path);
        Ok(())
    }

    pub(super) fn note_first_save(&mut self, path: &Path) {
        self.settings.recent().remember(path);
        let place = path.display();
        self.say(Tone::Caution, format!("Your changes are kept in {place}"));
        self.parting.push(format!("your changes are in {place}"));
    }
}
