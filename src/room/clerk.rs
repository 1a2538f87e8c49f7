//! The thread that owns the classroom. All that arrives while it writes is saved by the next write,
//! so a whole class that answers at once waits for two writes and not for hundreds.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

use crate::casework::classroom::{Board, Classroom};
use crate::{Error, ErrorKind, Result};

/// How often an idle clerk looks for what the instructor has done to the case.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

/// Acts on the classroom, and gives what is to be done once that is saved, or could not be.
type Job = Box<dyn FnOnce(&mut Classroom) -> Acknowledgement + Send>;
type Acknowledgement = Box<dyn FnOnce(Result<()>)>;

/// The way to the clerk from another thread.
#[derive(Clone)]
pub struct Hatch {
    /// `None` closes the clerk.
    jobs: Sender<Option<Job>>,
    board: Arc<Mutex<Arc<Board>>>,
}

impl Hatch {
    pub fn board(&self) -> Arc<Board> {
        Arc::clone(&self.board.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The result comes only when all that `act` did is on the disk.
    pub async fn ask<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Classroom) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.hand_in(act).await.map_err(|_| closed())?
    }

    pub fn ask_and_wait<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Classroom) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.hand_in(act).blocking_recv().map_err(|_| closed())?
    }

    fn hand_in<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Classroom) -> Result<T> + Send + 'static,
    ) -> oneshot::Receiver<Result<T>> {
        let (reply, replied) = oneshot::channel();
        let job = move |classroom: &mut Classroom| -> Acknowledgement {
            let result = act(classroom);
            // Whoever asked may have gone, and then nobody is owed the result.
            Box::new(move |saved| drop(reply.send(saved.and(result))))
        };
        // If the clerk has closed, the job is dropped, and the receiver says so.
        drop(self.jobs.send(Some(Box::new(job))));
        replied
    }
}

fn closed() -> Error {
    Error::new("the room has closed").of_kind(ErrorKind::Internal)
}

pub struct Clerk {
    hatch: Hatch,
    thread: Option<JoinHandle<()>>,
}

impl Clerk {
    pub fn open(classroom: Classroom) -> Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let board = Arc::new(Mutex::new(Arc::new(classroom.board())));
        let shared = Arc::clone(&board);
        let thread = std::thread::Builder::new().spawn(move || work(classroom, &queue, &shared));
        Ok(Self {
            hatch: Hatch { jobs, board },
            thread: Some(thread.map_err(Error::new)?),
        })
    }

    pub fn hatch(&self) -> Hatch {
        self.hatch.clone()
    }
}

impl Drop for Clerk {
    fn drop(&mut self) {
        drop(self.hatch.jobs.send(None));
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn work(mut classroom: Classroom, queue: &Receiver<Option<Job>>, board: &Mutex<Arc<Board>>) {
    loop {
        let mut jobs: Vec<Option<Job>> = match queue.recv_timeout(LOOK_AGAIN) {
            Ok(first) => vec![first],
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return,
        };
        jobs.extend(queue.try_iter());
        let is_closing = jobs.iter().any(Option::is_none);
        if !classroom.refresh() && jobs.is_empty() {
            continue;
        }
        let jobs = jobs.into_iter().flatten();
        let owed: Vec<Acknowledgement> = jobs.map(|job| job(&mut classroom)).collect();
        let saved = classroom.save();
        if classroom.take_news() {
            let news = Arc::new(classroom.board());
            *board.lock().unwrap_or_else(PoisonError::into_inner) = news;
        }
        for acknowledge in owed {
            acknowledge(saved.clone());
        }
        if is_closing {
            return;
        }
    }
}
