//! Work that the user waits for, such as reading a large workbook. It shows its progress, and Esc
//! cancels it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::app::App;
use super::stack::Dialog;
use crate::progress::Progress;
use crate::tui::dialogs::{Form, Tone};
use crate::{Error, ErrorKind, Result};

/// What to do with the result, back on the drawing thread.
type Sequel = Box<dyn FnOnce(&mut App) -> Result<()> + Send>;

/// Work that is done this soon is shown in the same frame as the key that asked for it.
pub const MOMENT: Duration = Duration::from_millis(8);

pub struct Task {
    pub label: String,
    pub progress: Arc<Progress>,
    pub started: Instant,
    /// The form that started it, which comes back if it fails or is cancelled.
    pub form: Option<Box<Form>>,
    /// What was typed meanwhile.
    pub typed_ahead: Vec<Event>,
    done: Receiver<Result<Sequel>>,
}

impl App {
    pub(super) fn start_task<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (sender, done) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        std::thread::spawn(move || {
            let outcome = work(&shared)
                .map(|result| Box::new(move |app: &mut Self| sequel(app, result)) as Sequel);
            // Nobody listens once the task has been cancelled.
            let _ = sender.send(outcome);
        });
        if let Ok(outcome) = done.recv_timeout(MOMENT) {
            return outcome?(self);
        }
        self.push(Dialog::Task(Task {
            label: label.into(),
            progress,
            started: Instant::now(),
            form: None,
            typed_ahead: Vec::new(),
            done,
        }))
    }

    pub(super) fn cancel_task(&mut self, task: Task) -> Result<()> {
        if !task.progress.stop() {
            self.say(Tone::Caution, "Too late to cancel: the writing had begun.");
            return self.push(Dialog::Task(task));
        }
        self.dialogs.extend(task.form.map(Dialog::Form));
        Ok(())
    }

    /// True while a task is on the screen, which shows how long it has run.
    pub(super) fn poll_task(&mut self) -> bool {
        let Some(Dialog::Task(task)) = self
            .dialogs
            .pop_if(|dialog| matches!(dialog, Dialog::Task(_)))
        else {
            return false;
        };
        let outcome = match task.done.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Disconnected) => {
                Err(Error::new("the work stopped unexpectedly").of_kind(ErrorKind::Internal))
            }
            Err(TryRecvError::Empty) => return self.push(Dialog::Task(task)).is_ok(),
        };
        let done = outcome.and_then(|sequel| sequel(self));
        let succeeded = done.is_ok();
        let done = self.or_reopen(done, task.form);
        self.report(done);
        if succeeded {
            for event in task.typed_ahead {
                self.handle(event);
            }
        }
        true
    }
}
