//! What the user's other cases know of each source. They are read on other threads, and only once
//! something has asked, so no key waits for them.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::job;
use crate::casework::caseload::{Caseload, Dossiers, Recent, lineage_of};
use crate::files::Fingerprint;
use crate::journal::{Journal, Stamp};

/// A locked case can hold a thread for seconds, so this is not the pool that the chart waits for.
static READERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| job::quiet_pool(2));

/// For this long after a look at the files, they are taken to be unchanged.
const FRESH: Duration = Duration::from_secs(2);

type Files = Vec<(PathBuf, Option<Fingerprint>)>;

#[derive(Debug)]
struct Known {
    files: Files,
    dossiers: Arc<Dossiers>,
}

#[derive(Debug, Default)]
pub struct Elsewhere {
    known: RefCell<Option<Known>>,
    checked: Cell<Option<Instant>>,
    is_wanted: Cell<bool>,
    /// It brings `None` if no file has changed.
    reading: RefCell<Option<Receiver<Option<Known>>>>,
}

impl Elsewhere {
    /// What was last read. Asking notes that a fresh look is wanted, and starts nothing.
    pub fn get(&self) -> Option<Arc<Dossiers>> {
        if self.checked.get().is_none_or(|at| at.elapsed() > FRESH) {
            self.is_wanted.set(true);
        }
        Some(self.known.borrow().as_ref()?.dossiers.clone())
    }

    /// This workbench has just written to another case.
    pub fn go_stale(&self) {
        self.checked.set(None);
    }

    pub fn is_busy(&self) -> bool {
        self.is_wanted.get()
    }

    /// Starts reading, if that is wanted. True when something new has arrived.
    pub fn poll(&self, recent: impl FnOnce() -> Recent, own: &Journal, now: &Stamp) -> bool {
        if !self.is_wanted.get() {
            return false;
        }
        let mut reading = self.reading.borrow_mut();
        let receiver = reading.get_or_insert_with(|| self.start(recent(), own, now.clone()));
        let news = match receiver.try_recv() {
            Err(TryRecvError::Empty) => return false,
            outcome => outcome.ok().flatten(),
        };
        *reading = None;
        self.is_wanted.set(false);
        self.checked.set(Some(Instant::now()));
        news.map(|known| self.known.replace(Some(known))).is_some()
    }

    fn start(&self, recent: Recent, own: &Journal, now: Stamp) -> Receiver<Option<Known>> {
        let (sender, receiver) = mpsc::channel();
        let path = own.path().to_owned();
        let lineage = lineage_of(own.history());
        let known = self.known.borrow();
        let last = known.as_ref();
        let last = last.map(|it| (it.files.clone(), it.dossiers.clone()));
        let read = move || {
            let paths = recent.cases_besides(&path);
            let fingerprint = |path: &PathBuf| Some(Fingerprint::of(&path.metadata().ok()?));
            let files: Files = paths
                .iter()
                .map(|it| (it.clone(), fingerprint(it)))
                .collect();
            // A lock can be let go with no change to its file.
            let is_current = last.is_some_and(|(then, dossiers)| {
                then == files && dossiers.unreadable.iter().all(|it| !it.path.exists())
            });
            let known = (!is_current).then(|| Known {
                files,
                dossiers: Dossiers::of(&Caseload::load_besides(&paths, lineage, &now)).into(),
            });
            // Nobody listens once the case has been closed.
            let _ = sender.send(known);
        };
        match &*READERS {
            Some(pool) => pool.spawn(read),
            None => drop(std::thread::spawn(read)),
        }
        receiver
    }
}
