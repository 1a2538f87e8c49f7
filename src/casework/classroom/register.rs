//! What a room remembers apart from the case: its code, its seats, and the guesses and drills.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Activity, GuessPrompt};
use crate::analysis::drill::Problem;
use crate::case::{Name, Panel};
use crate::files::Locking;
use crate::journal::{Hash, Journal};
use crate::{Error, ErrorKind, Result, files};

/// After this long unused, a room gets a new code, and a photograph of the old one is worthless.
const LIFE_OF_A_CODE: Duration = Duration::from_secs(12 * 60 * 60);

/// Thirty-two characters, without those that are mistaken for one another on a projector.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";

/// What a member's phone holds, as the register has it: hashed, so that the file lets nobody in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SeatKey(String);

impl SeatKey {
    /// A new secret for a phone to hold.
    pub fn secret() -> Result<String> {
        random_text::<26>()
    }

    pub fn of(secret: &str) -> Self {
        Self(Hash::of(None, secret.as_bytes()).to_string())
    }
}

/// Five random bits to a character.
fn random_text<const LENGTH: usize>() -> Result<String> {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).map_err(Error::new)?;
    let character = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
    Ok(bytes.iter().map(character).collect())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Register {
    /// The end of the room's address, without which it shows nothing.
    pub code: String,
    pub port: Option<u16>,
    pub activity: Activity,
    /// A seat with no key is kept for the next phone that gives its name.
    pub(super) seats: IndexMap<Name, Option<SeatKey>>,
    pub(super) guesses: Vec<(GuessPrompt, IndexMap<Name, f64>)>,
    pub(super) drills: Vec<Drill>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Drill {
    pub seed: u64,
    pub count: usize,
    /// Each member's answers, in the order of the problems.
    pub answers: IndexMap<Name, Vec<f64>>,
}

impl Drill {
    pub fn problems(&self) -> Vec<Problem> {
        Problem::set(self.seed, self.count)
    }

    pub fn solutions_of(&self, member: &Name) -> Vec<Solution> {
        let Some(answers) = self.answers.get(member) else {
            return Vec::new();
        };
        let pairs = self.problems().into_iter().zip(answers);
        pairs
            .map(|(problem, &answer)| Solution { problem, answer })
            .collect()
    }
}

/// A problem, and what a member answered.
#[derive(Clone, Debug)]
pub struct Solution {
    pub problem: Problem,
    pub answer: f64,
}

impl Register {
    /// Tells one case's room from another's, and one copy's from another's.
    pub fn name_for(journal: &Journal) -> String {
        let path = journal.path();
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let opening = journal.history().entries().first();
        let opening = opening.and_then(|entry| entry.hash);
        format!(
            "{:.16}",
            Hash::of(opening, path.as_os_str().as_encoded_bytes())
        )
    }

    fn path_for(data_folder: &Path, journal: &Journal) -> PathBuf {
        let name = Self::name_for(journal);
        data_folder.join("rooms").join(name).with_extension("json")
    }

    /// The register of a case's room, open or not. It is empty if there has been none.
    pub fn read(data_folder: &Path, journal: &Journal) -> Result<Self> {
        let path = Self::path_for(data_folder, journal);
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_slice(&files::read(&path)?).map_err(|cause| {
            let error = Error::new(cause).at(path.display());
            error.fix("move that file away, and everyone can join again")
        })
    }

    /// The same, to write to. Where there are locks, only one room at a time can have it.
    pub(super) fn take(data_folder: &Path, journal: &Journal) -> Result<(Self, Keeping)> {
        let path = Self::path_for(data_folder, journal);
        let lock_path = path.with_extension("lock");
        let cannot = |cause| Error::io("write", &lock_path, &cause);
        std::fs::create_dir_all(files::folder_of(&path)).map_err(cannot)?;
        let lock = File::create(&lock_path).map_err(cannot)?;
        if Locking::of(lock.try_lock()).map_err(cannot)? == Locking::HeldByAnother {
            let error = Error::new("this case's room is already open in another window");
            return Err(error.of_kind(ErrorKind::Busy));
        }
        let register = Self::read(data_folder, journal)?;
        let keeping = Keeping {
            path,
            stored: register.clone(),
            _lock: lock,
        };
        Ok((register, keeping))
    }

    /// Begins another day. Those with answers in the case keep their seats, and all their marks.
    pub(super) fn start_afresh(&mut self, panel: &Panel) -> Result<()> {
        self.code = random_text::<10>()?;
        self.activity = Activity::Waiting;
        self.guesses.clear();
        self.seats.retain(|name, _| panel.has_member(name));
        Ok(())
    }

    pub fn member(&self, key: &SeatKey) -> Option<&Name> {
        let mut seats = self.seats.iter();
        let (name, _) = seats.find(|(_, held)| held.as_ref() == Some(key))?;
        Some(name)
    }

    pub fn guess_of(&self, member: &Name, prompt: GuessPrompt) -> Option<f64> {
        let (_, guesses) = self.guesses.iter().find(|(asked, _)| *asked == prompt)?;
        guesses.get(member).copied()
    }

    /// Gives its number.
    pub(super) fn add_drill(&mut self, seed: u64, count: usize) -> usize {
        self.drills.push(Drill {
            seed,
            count,
            answers: IndexMap::new(),
        });
        self.drills.len()
    }

    pub(super) fn open_drill(&self) -> Option<&Drill> {
        let Activity::Drill(number) = self.activity else {
            return None;
        };
        self.drills.get(number.checked_sub(1)?)
    }

    /// What a member has answered in the latest drill, in order.
    pub fn solutions_of(&self, member: &Name) -> Vec<Solution> {
        let drill = self.open_drill().or(self.drills.last());
        drill.map_or(Vec::new(), |drill| drill.solutions_of(member))
    }
}

/// The register's file, held against any other room.
#[derive(Debug)]
pub(super) struct Keeping {
    path: PathBuf,
    stored: Register,
    _lock: File,
}

impl Keeping {
    /// Whether the room has never been opened, or not for hours.
    pub fn has_lapsed(&self) -> bool {
        let written = self.path.metadata().and_then(|it| it.modified());
        let age = written.map(|time| time.elapsed().unwrap_or_default());
        self.stored.code.is_empty() || !age.is_ok_and(|age| age < LIFE_OF_A_CODE)
    }

    pub fn is_behind(&self, register: &Register) -> bool {
        *register != self.stored
    }

    /// Writes the register if it has changed. If that fails, it goes back to what is stored.
    pub fn keep(&mut self, register: &mut Register) -> Result<()> {
        if !self.is_behind(register) {
            return Ok(());
        }
        let bytes = serde_json::to_vec(register).map_err(Error::new);
        let written = bytes.and_then(|bytes| files::replace(&self.path, &bytes));
        match written {
            Ok(()) => self.stored = register.clone(),
            Err(_) => *register = self.stored.clone(),
        }
        written
    }
}
