//! The case file: an append-only, hash-chained journal. [`Journal::commit`] is the one place where
//! a change is accepted.

mod audit;
mod chain;
mod comparison;
mod history;
mod kept;
mod lock_file;
mod merge;
pub mod record;
mod redact;
mod salvage;
mod store;
mod today;
mod transcript;
mod undo;
mod upgrade;
mod zone;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use audit::Audit;
pub use chain::begins_case;
pub use history::{Entry, History, Kind};

pub use kept::opening_hash;
pub use merge::{Attribution, Conflict, Plan, Side};
pub use record::{Hash, Stamp};
pub use redact::Erased;
pub use salvage::{LostRecord, Salvage};
pub use today::{ClockDoubt, Today};
pub use transcript::{Signature, Transcript};
pub use upgrade::{Difference, ModelChange};

use self::chain::Chain;
use self::kept::Kept;

use self::history::Prepared;
use self::record::{Act, Estimate, Record};
use self::store::{Access, Locked};
use crate::case::{Case, Change, Frame};
use crate::files::Fingerprint;
use crate::inference::Model;
use crate::progress::Progress;
use crate::{Error, Result, files, limits, refuse};

/// How long a command waits for another writer.
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether a path names a case file, going by its extension or else its first bytes.
pub fn is_case_file(path: &Path) -> bool {
    let mut start = Vec::new();
    let peek = |start: &mut Vec<u8>| {
        files::patiently(|| std::fs::File::open(path)?.take(64).read_to_end(start))
    };
    files::extension(path) == "case"
        || (path.is_file() && peek(&mut start).is_ok() && begins_case(&start))
}

#[derive(Clone, Debug)]
pub enum Request {
    Change(Change),
    Undo,
    Redo,
}

impl From<Change> for Request {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

#[derive(Clone, Debug)]
enum Home {
    /// There is no file yet: these records go into it with the first commit.
    Unsaved(Vec<Record>),
    /// As it was when last read or written.
    File(Fingerprint),
}

#[derive(Clone, Debug)]
pub struct Journal {
    path: PathBuf,
    home: Home,
    history: History,
    torn: Vec<u8>,
    kept: Option<Kept>,
    damage: Option<Error>,
    notices: Vec<String>,
    pub patience: Duration,
    /// A model of a state near the next one, which makes evaluating that one quicker.
    pub nearby: Option<Arc<Model>>,
}

impl Journal {
    /// A new case, held in memory until [`Self::save`] or the first [`Self::commit`].
    pub fn begin(path: &Path, frame: Frame, stamp: &Stamp) -> Result<Self> {
        let case = Case::new(frame.clone())?;
        let as_of = case.as_of(stamp.today);
        let model = Model::new(case, as_of);
        let record = Record::new(
            1,
            stamp,
            Act::Open(Arc::new(frame)),
            "",
            Estimate::of(model.posterior()),
        );
        Ok(Self::with(
            path,
            Home::Unsaved(vec![record.clone()]),
            History::begin(record, None)?,
        ))
    }

    fn with(path: &Path, home: Home, history: History) -> Self {
        Self {
            path: path.to_owned(),
            home,
            history,
            torn: Vec::new(),
            kept: None,
            damage: None,
            notices: Vec::new(),
            patience: PATIENCE,
            nearby: None,
        }
    }

    /// Opens a sound case without changing its file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_watched(path, &Progress::default())
    }

    pub fn open_watched(path: &Path, progress: &Progress) -> Result<Self> {
        Self::open_within(path, PATIENCE, progress)
    }

    /// Waits no longer than `patience` for a writer to finish.
    pub fn open_within(path: &Path, patience: Duration, progress: &Progress) -> Result<Self> {
        let audit = Audit::watched(path, patience, progress)?;
        audit.damage.map_or(Ok(()), Err)?;
        let mut journal = Self::with(path, Home::File(audit.fingerprint), audit.history);
        journal.note_torn(&audit.torn);
        Ok(journal)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_saved(&self) -> bool {
        matches!(self.home, Home::File(_))
    }

    /// Moves a case that has no file yet to the first free name like its own.
    pub fn choose_free_path(&mut self) {
        if !self.is_saved() {
            self.path = files::unused(&self.path);
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn into_history(self) -> History {
        self.history
    }

    pub fn case(&self) -> &Case {
        self.history.case()
    }

    /// What has gone wrong with the file since it was opened. Nothing is appended while this lasts.
    pub fn damage(&self) -> Option<&Error> {
        self.damage.as_ref()
    }

    /// What the user should be told about the file, once.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn note_torn(&mut self, torn: &[u8]) {
        if !torn.is_empty() && self.torn != torn {
            self.notices.push(audit::torn_notice(torn));
        }
        self.torn = torn.to_vec();
    }

    /// Takes in what other writers have appended, without waiting for them. True if anything is
    /// different.
    pub fn refresh(&mut self) -> bool {
        let Home::File(seen) = self.home else {
            return false;
        };
        let before = (self.history.len(), self.damage.clone());
        let path = self.path.clone();
        match std::fs::metadata(&path) {
            Ok(metadata) if Fingerprint::of(&metadata) == seen => return false,
            // A failure is either damage, which is kept, or a busy lock, which the next call tries
            // again.
            Ok(_) => drop(
                Locked::open(&path, Access::Read, Duration::ZERO)
                    .and_then(|file| self.catch_up(&file)),
            ),
            Err(_) => {
                let gone = Error::new(format!("{} has been moved or deleted", path.display()));
                self.damage = Some(gone.fix("put it back, or open it where it now is"));
                self.home = Home::File(Fingerprint::UNKNOWN);
            }
        }
        before != (self.history.len(), self.damage.clone())
    }

    /// Checks the whole chain again, since an earlier record may have been altered, but parses only
    /// what is new.
    fn catch_up(&mut self, file: &Locked) -> Result<()> {
        let fingerprint = file.fingerprint()?;
        let bytes = file.read()?;
        self.home = Home::File(fingerprint);
        let known = self.history.len();
        self.damage = self.extend(&bytes).err();
        if let Some(kept) = &mut self.kept
            && (self.damage.is_none() || self.history.len() > known)
        {
            kept.replace(&bytes, self.history.len());
        }
        self.damage.clone().map_or(Ok(()), Err)
    }

    fn extend(&mut self, bytes: &[u8]) -> Result<()> {
        let chain = Chain::of(bytes).map_err(|error| error.at(self.path.display()))?;
        let known = self.history.len();
        if let Some(flaw) = chain.flaw {
            return Err(audit::damaged(&self.path, &flaw));
        }
        if chain.links.get(known - 1).map(|link| link.hash) != self.history.last().hash {
            refuse!(
                "{} no longer holds record {known} as it was: it has been cut short or replaced",
                self.path.display();
                "put it back, or open it again to work with what is there now"
            );
        }
        self.note_torn(chain.torn);
        if !self.history.was_read_from(&chain.links[..known]) {
            // A redaction has taken words out of old records, and they must go from here too.
            self.history = audit::replay(bytes, &self.path)?.0;
            return Ok(());
        }
        let flaw = audit::extend(&mut self.history, &chain.links[known..])?;
        match flaw.or_else(|| audit::unvouched(&self.history)) {
            Some(flaw) => Err(audit::damaged(&self.path, &flaw)),
            None => Ok(()),
        }
    }

    /// Takes the write lock, catches up, and sets aside a torn last record.
    fn lock<'a>(&mut self, path: &'a Path) -> Result<Option<Locked<'a>>> {
        let Home::File(seen) = self.home else {
            return Ok(None);
        };
        let mut file = Locked::open(path, Access::Write, self.patience)?;
        if file.fingerprint()? != seen || !self.torn.is_empty() || self.damage.is_some() {
            self.catch_up(&file)?;
        }
        if !self.torn.is_empty() {
            let kept = file.set_aside(&self.torn)?;
            self.notices = vec![format!(
                "a torn last record, from an interrupted write, was set aside in {}",
                kept.display()
            )];
            self.torn.clear();
            self.home = Home::File(file.fingerprint()?);
        }
        Ok(Some(file))
    }

    /// The files in which torn records of this case have been set aside.
    pub fn torn_files(&self) -> Vec<PathBuf> {
        files::namesakes(&self.path.with_added_extension("torn"))
    }

    /// Sets aside a torn last record now, rather than at the next change.
    pub fn mend(&mut self) -> Result<()> {
        if self.torn.is_empty() {
            Ok(())
        } else {
            self.lock(&self.path.clone()).map(drop)
        }
    }

    /// Creates the file of a case that has none yet.
    pub fn save(&mut self) -> Result<()> {
        self.create(None).map(drop)
    }

    fn create(&mut self, and: Option<&Record>) -> Result<Option<Hash>> {
        let Home::Unsaved(records) = &self.home else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        let mut hashes = Vec::new();
        for record in records.iter().chain(and) {
            hashes.push(record.write(hashes.last().copied(), &mut bytes)?);
        }
        limits::CASE_FILE.check(bytes.len())?;
        files::create(&self.path, &bytes)?;
        if let Some(kept) = &mut self.kept {
            kept.append(&bytes);
        }
        self.history.set_hashes(&hashes);
        // Another writer could get in first, so the next use reads the file rather than trusting
        // its metadata.
        self.home = Home::File(Fingerprint::UNKNOWN);
        Ok(hashes.pop())
    }

    /// Adds a change to a case that has no file yet, still without creating one.
    pub fn stage(&mut self, stamp: &Stamp, change: Change) -> Result<Option<Model>> {
        self.accept(
            stamp,
            "",
            change.into(),
            |journal, record| match &mut journal.home {
                Home::Unsaved(records) => {
                    records.push(record.clone());
                    Ok(None)
                }
                Home::File(_) => refuse!("the case already has a file"),
            },
        )
    }

    /// Locks, catches up, asks `decide` for the request, validates it, appends it and syncs.
    ///
    /// Gives the model of the new state, or `None` if the request would change nothing. On an error
    /// nothing has changed.
    pub fn commit(
        &mut self,
        stamp: &Stamp,
        reason: &str,
        decide: impl FnOnce(&History) -> Result<Request>,
    ) -> Result<Option<Model>> {
        self.commit_watched(stamp, reason, &Progress::default(), decide)
    }

    /// As [`Self::commit`], and it can be stopped until it starts to write.
    pub fn commit_watched(
        &mut self,
        stamp: &Stamp,
        reason: &str,
        progress: &Progress,
        decide: impl FnOnce(&History) -> Result<Request>,
    ) -> Result<Option<Model>> {
        let path = self.path.clone();
        let mut file = self.lock(&path)?;
        let request = decide(&self.history)?;
        self.accept(stamp, reason, request, |journal, record| {
            let Some(file) = &mut file else {
                return progress.seal().and_then(|()| journal.create(Some(record)));
            };
            let mut line = Vec::new();
            let hash = record.write(journal.history.last().hash, &mut line)?;
            progress.seal()?;
            file.append(&line)?;
            if let Some(kept) = &mut journal.kept {
                kept.append(&line);
            }
            journal.note_written(file);
            Ok(Some(hash))
        })
    }

    fn note_written(&mut self, file: &Locked) {
        self.home = Home::File(file.fingerprint().unwrap_or(Fingerprint::UNKNOWN));
    }

    fn accept(
        &mut self,
        stamp: &Stamp,
        reason: &str,
        request: Request,
        write: impl FnOnce(&mut Self, &Record) -> Result<Option<Hash>>,
    ) -> Result<Option<Model>> {
        let act = match request {
            Request::Change(change) => Act::Do(change),
            Request::Undo => Act::Undo(
                self.history
                    .to_undo()
                    .ok_or_else(|| Error::new("there is nothing to undo"))?,
            ),
            Request::Redo => Act::Redo(
                self.history
                    .to_redo()
                    .ok_or_else(|| Error::new("there is nothing to redo"))?,
            ),
        };
        let stamp = &self.history.dated(stamp);
        let nearby = self.nearby.take();
        let Prepared {
            record,
            kind,
            delta,
            model,
        } = self
            .history
            .prepare(stamp, reason, act, nearby.as_deref())?;
        // Undoing a merge counts even if it changes no value, since its records can then come again.
        if delta.is_empty() && matches!(kind, Kind::Changed | Kind::Imported(_)) {
            self.history.abandon(&kind, &delta);
            return Ok(None);
        }

        // A case that only an earlier model could evaluate may take several changes to mend.
        let was_impossible = || {
            let mut earlier = self.case().clone();
            earlier.rewind(&delta);
            let was_stored = self.history.records_of_format_1() > 0;
            was_stored && Model::new(earlier, model.as_of()).check().is_err()
        };
        let checked = match model.check() {
            Err(_) if was_impossible() => Ok(()),
            checked => checked,
        };
        match checked.and_then(|()| write(self, &record)) {
            Ok(hash) => {
                self.history.push(record, kind, delta, hash);
                Ok(Some(model))
            }
            Err(error) => {
                self.history.abandon(&kind, &delta);
                Err(error)
            }
        }
    }
}
