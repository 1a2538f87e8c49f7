//! Writing a draft as it changes, on a thread of its own so that no key waits for the disk.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use jiff::Timestamp;

use super::shelf::{Lock, Slot, Stored, open_private};
use super::{Abandoned, Draft, Shelf};
use crate::{Error, files};

/// Keeps one workbench's draft on the disk. Dropping it waits for the last write, and leaves the
/// draft to be claimed.
#[derive(Debug, Default)]
pub struct Keeper {
    writer: Option<Writer>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Debug)]
struct Writer {
    shelf: Shelf,
    slot: Slot,
    latest: Draft,
    versions: Sender<Stored>,
    state: Arc<Mutex<State>>,
    has_reported: bool,
}

/// What the writing thread shares with its owner.
#[derive(Debug, Default)]
struct State {
    is_discarded: bool,
    failure: Option<Error>,
    /// The draft that this one carries on, which goes once this one is on the disk.
    replaces: Option<Arc<Abandoned>>,
}

impl State {
    fn remove_replaced(&mut self) {
        if let Some(replaced) = self.replaces.take() {
            replaced.remove();
        }
    }
}

fn state_of(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Keeper {
    /// Makes the disk follow `draft`. An empty one removes the file, before this returns.
    pub fn keep(&mut self, shelf: &Shelf, draft: Draft, now: Timestamp) {
        self.keep_in_place_of(None, shelf, draft, now);
    }

    /// As [`Self::keep`], for work that was taken up from an abandoned draft, which it replaces.
    pub fn keep_in_place_of(
        &mut self,
        replaces: Option<Arc<Abandoned>>,
        shelf: &Shelf,
        draft: Draft,
        now: Timestamp,
    ) {
        let is_over = |writer: &mut Writer| draft.is_empty() || writer.shelf != *shelf;
        if let Some(writer) = self.writer.take_if(is_over) {
            writer.discard();
        }
        if draft.is_empty() {
            if let Some(replaced) = replaces {
                replaced.remove();
            }
            return;
        }
        let writer = self.writer.get_or_insert_with(|| {
            let (writer, thread) = Writer::start(shelf);
            self.threads.retain(|thread| !thread.is_finished());
            self.threads.push(thread);
            writer
        });
        if replaces.is_some() {
            state_of(&writer.state).replaces = replaces;
        } else if writer.latest == draft {
            return;
        }
        writer.latest = draft.clone();
        // The thread listens for as long as the writer lives.
        let _ = writer.versions.send(Stored {
            case_path: shelf.case_path.to_string_lossy().into_owned(),
            time: now,
            draft,
        });
    }

    /// Why the draft could not be written, once for each draft.
    pub fn take_failure(&mut self) -> Option<Error> {
        let writer = self.writer.as_mut().filter(|writer| !writer.has_reported)?;
        let failure = state_of(&writer.state).failure.take();
        writer.has_reported = failure.is_some();
        failure
    }

    /// Waits for the last write, and leaves the draft to be claimed.
    pub fn close(&mut self) {
        self.writer = None;
        for thread in self.threads.drain(..) {
            // A panic there has already been reported.
            let _ = thread.join();
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.close();
    }
}

impl Writer {
    fn start(shelf: &Shelf) -> (Self, JoinHandle<()>) {
        let (versions, received) = mpsc::channel();
        let writer = Self {
            shelf: shelf.clone(),
            slot: shelf.new_slot(),
            latest: Draft::default(),
            versions,
            state: Arc::default(),
            has_reported: false,
        };
        let slot = writer.slot.clone();
        let state = writer.state.clone();
        let thread = std::thread::spawn(move || write_each(&received, &slot, &state));
        (writer, thread)
    }

    /// Done here and not on the thread, so that work that is shown as saved is never offered again.
    fn discard(self) {
        let mut state = state_of(&self.state);
        state.is_discarded = true;
        state.remove_replaced();
        self.slot.remove();
    }
}

fn write_each(versions: &Receiver<Stored>, slot: &Slot, state: &Mutex<State>) {
    let mut lock = None;
    while let Ok(first) = versions.recv() {
        let latest = versions.try_iter().last().unwrap_or(first);
        if let Err(cause) = write(&latest, slot, &mut lock, state) {
            state_of(state).failure = Some(Error::io("write", &slot.draft(), &cause));
        }
    }
    if state_of(state).is_discarded {
        slot.remove();
    }
}

fn write(
    stored: &Stored,
    slot: &Slot,
    lock: &mut Option<Lock>,
    state: &Mutex<State>,
) -> io::Result<()> {
    if state_of(state).is_discarded {
        return Ok(());
    }
    if lock.is_none() {
        *lock = slot.lock()?;
    }
    let text = ron::to_string(stored).map_err(io::Error::other)?;
    let mut file = open_private(&slot.next_version())?;
    file.write_all(text.as_bytes())?;
    files::sync(&file)?;

    let mut state = state_of(state);
    if !state.is_discarded {
        files::patiently(|| std::fs::rename(slot.next_version(), slot.draft()))?;
        state.remove_replaced();
    }
    Ok(())
}
