//! A live class: who is in the room, what they are being asked, and what they have answered.
//!
//! Answers to a round go into the case. Seats, guesses and drills go into a [`Register`] in the data
//! folder, so that a case which is passed on lets nobody into the room. Nothing is on the disk until
//! [`Classroom::save`], which lets many answers share one write.

mod activity;
mod answering;
mod board;
mod debrief;
mod gradebook;
mod paper;
mod register;

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use jiff::{Timestamp, ZonedDateTime};

pub use self::activity::{Activity, GuessPrompt};
pub use self::board::Board;
pub use self::debrief::{Debrief, Departure, OwnResult};
pub use self::gradebook::gradebook;
pub use self::paper::{Paper, Release, ShownItem};
use self::register::Keeping;
pub use self::register::{Register, SeatKey, Solution};
use crate::analysis::drill::{self, Problem};
use crate::analysis::panel::{Answers, answers_of};
use crate::case::{Change, Name, Panel};
use crate::journal::{Journal, Stamp};
use crate::{Error, ErrorKind, Result, limits, refuse};

/// The author of the records that hold a room's answers, so that undoing one asks first.
pub const AUTHOR: &str = "the room";

#[derive(Debug)]
pub struct Classroom {
    journal: Journal,
    release: Release,
    paper: Paper,
    register: Register,
    keeping: Keeping,
    /// The answers that are not yet in the case.
    unsaved: Vec<Change>,
    /// A save that failed between two of the caller's, and forgot answers that it still owes a reply.
    unreported: Option<Error>,
    /// Names that were asked for and refused, as taken.
    knocking: IndexSet<Name>,
    /// Why the last answers could not be saved, or the case can no longer be shown.
    trouble: Option<Error>,
    /// How many of the journal's records the paper takes account of.
    records_known: usize,
    /// How many of the panel's renamed and removed members have been unseated.
    formers_known: usize,
    /// Whether the board would differ from when this was last asked.
    has_news: bool,
    /// Whether it has a new code, and so nothing to take up again.
    is_fresh: bool,
    last_asked_a_drill: bool,
}

impl Classroom {
    /// Takes up where the case's last room left off, if that was within hours.
    pub fn open(journal: Journal, release: Release, data_folder: &Path) -> Result<Self> {
        let (mut register, keeping) = Register::take(data_folder, &journal)?;
        let is_fresh = keeping.has_lapsed();
        if is_fresh {
            register.start_afresh(&journal.case().frame().panel)?;
        }
        if !journal.is_saved() && matches!(register.activity, Activity::Round(_)) {
            register.activity = Activity::Waiting;
        }
        Ok(Self {
            paper: Paper::of(&journal, &release, register.activity, &stamp())?,
            last_asked_a_drill: matches!(register.activity, Activity::Drill(_)),
            records_known: journal.history().len(),
            formers_known: journal.case().frame().panel.former.len(),
            journal,
            release,
            register,
            keeping,
            unsaved: Vec::new(),
            unreported: None,
            knocking: IndexSet::new(),
            trouble: None,
            has_news: false,
            is_fresh,
        })
    }

    pub fn register(&self) -> &Register {
        &self.register
    }

    /// All of the case that members may see.
    pub fn paper(&self) -> &Paper {
        &self.paper
    }

    /// Whether [`Self::board`] has changed since this was last called.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    fn panel(&self) -> &Panel {
        &self.journal.case().frame().panel
    }

    /// A member's latest answers, in any round.
    pub fn answers_of(&self, member: &Name) -> Answers<'_> {
        answers_of(self.panel(), member)
    }

    /// The round after the latest that has answers.
    pub fn next_round(&self) -> u32 {
        self.panel().next_round()
    }

    /// Notes the port that the room got, so that it has the same address after a restart.
    pub fn note_port(&mut self, port: u16) {
        self.register.port = Some(port);
    }

    /// Goes on with the same case in another journal, such as the file that it has just been given.
    pub fn adopt(&mut self, journal: Journal) -> Result<()> {
        self.journal = journal;
        self.has_news = true;
        self.set_paper(self.register.activity)
    }

    /// Turns every phone to an activity. Only a case that has a file can take a round.
    pub fn begin(&mut self, activity: Activity) -> Result<()> {
        if let Activity::Round(round) = activity {
            if !self.journal.is_saved() {
                refuse!("the case has no file for the answers"; "save it first");
            }
            if !(1..=self.next_round()).contains(&round) {
                refuse!("round {round} cannot be opened"; "the next is {}", self.next_round());
            }
        }
        // What comes next may show the answers that have just arrived.
        if let Err(error) = self.save() {
            self.unreported = Some(error.clone());
            return Err(error);
        }
        self.set_paper(activity)?;
        self.register.activity = activity;
        if let Activity::Drill(_) | Activity::Round(_) = activity {
            self.last_asked_a_drill = matches!(activity, Activity::Drill(_));
        }
        Ok(())
    }

    /// Opens the latest round, unless the room was left in the middle of something else.
    pub fn resume(&mut self) -> Result<()> {
        if !self.is_fresh && !matches!(self.register.activity, Activity::Guess(_)) {
            return Ok(());
        }
        self.begin(Activity::Round(self.panel().current_round()))
    }

    /// Sets everyone the same problems: those of a seed, or else new ones.
    pub fn begin_drill(&mut self, seed: Option<u64>) -> Result<()> {
        let seed = seed.unwrap_or_else(|| drill::seed_at(Timestamp::now()));
        let number = self.register.add_drill(seed, drill::USUAL_COUNT.into());
        self.begin(Activity::Drill(number))
    }

    /// The problems of the drill that is open.
    pub fn problems(&self) -> Vec<Problem> {
        let drill = self.register.open_drill();
        drill.map_or(Vec::new(), |drill| drill.problems())
    }

    fn set_paper(&mut self, activity: Activity) -> Result<()> {
        self.paper = Paper::of(&self.journal, &self.release, activity, &stamp())?;
        self.records_known = self.journal.history().len();
        Ok(())
    }

    /// Seats someone under a name. Another's name is refused, as it would show their answers.
    pub fn join(&mut self, key: SeatKey, typed: &str) -> Result<()> {
        if self.register.member(&key).is_some() {
            return Ok(());
        }
        limits::MEMBER_NAME.check_text(typed)?;
        let name = Name::parse(typed)?;
        let is_taken = match self.register.seats.get(&name) {
            Some(seat) => seat.is_some(),
            None => self.panel().has_member(&name),
        };
        if is_taken {
            self.has_news |= self.knocking.insert(name.clone());
            refuse!("someone has already joined as {name}";
                "add an initial or, if that was you, ask the instructor to let you back in");
        }
        if !self.register.seats.contains_key(&name) {
            limits::MEMBERS.check(self.register.seats.len() + 1)?;
        }
        self.register.seats.insert(name, Some(key));
        Ok(())
    }

    /// Lets the next phone that gives this name have its seat, and its answers.
    pub fn readmit(&mut self, name: Name) -> Result<()> {
        if !self.panel().has_member(&name) && !self.register.seats.contains_key(&name) {
            return Err(Error::not_found(format!("nobody has joined as {name}")));
        }
        self.knocking.shift_remove(&name);
        self.register.seats.insert(name, None);
        Ok(())
    }

    /// Takes in what the instructor has done to the case meanwhile. True if there was anything.
    pub fn refresh(&mut self) -> bool {
        let is_different = self.journal.refresh();
        if !is_different && self.journal.history().len() == self.records_known {
            return false;
        }
        let panel = Arc::clone(&self.journal.case().frame().panel);
        for name in panel.former.iter().skip(self.formers_known) {
            if !panel.has_member(name) {
                self.register.seats.shift_remove(name);
            }
        }
        self.formers_known = panel.former.len();
        self.has_news = true;
        if let Err(error) = self.set_paper(self.register.activity) {
            // The case is now marked above what the room may show.
            self.records_known = self.journal.history().len();
            self.register.activity = Activity::Waiting;
            self.paper.is_withdrawn = true;
            self.trouble = Some(error);
        }
        true
    }

    /// Puts on the disk all that has been accepted. If it fails, all of that is forgotten.
    pub fn save(&mut self) -> Result<()> {
        let answers = std::mem::take(&mut self.unsaved);
        let has_answers = !answers.is_empty();
        self.has_news |= has_answers || self.keeping.is_behind(&self.register);
        let saved = self.keeping.keep(&mut self.register);
        let saved = saved.and_then(|()| self.commit(answers));
        match &saved {
            Err(error) => self.trouble = Some(error.clone()),
            Ok(()) if has_answers => self.trouble = None,
            Ok(()) => {}
        }
        self.unreported.take().map_or(saved, Err)
    }

    fn commit(&mut self, answers: Vec<Change>) -> Result<()> {
        if answers.is_empty() {
            return Ok(());
        }
        let change = Change::all(answers);
        self.journal.commit(&stamp(), "", |_| Ok(change.into()))?;
        // Any other new record is someone else's, and the next refresh sees it.
        self.records_known += 1;
        Ok(())
    }
}

fn stamp() -> Stamp {
    Stamp::new(AUTHOR, &ZonedDateTime::now())
}

/// The refusal of an answer that came too late.
pub fn closed() -> Error {
    Error::new("that has closed, so the answer was not taken").of_kind(ErrorKind::Overtaken)
}
