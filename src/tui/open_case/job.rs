//! Work that is too long for a frame. A job belongs to the scene that it is about, and is cancelled
//! with it.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// It leaves a core free for drawing.
static BACKGROUND: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    quiet_pool(cores.saturating_sub(1).max(1))
});

/// For work of a few frames, which should not wait behind work of a few seconds.
static SHORT: LazyLock<Option<ThreadPool>> = LazyLock::new(|| quiet_pool(1));

/// Threads that give way to drawing.
pub(super) fn quiet_pool(threads: usize) -> Option<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads);
    // The panic hook has already told the event loop to fail. Without a handler, rayon would abort
    // the process before a pending nudge is saved.
    let pool = pool.panic_handler(drop);
    // On Linux a priority belongs to one thread, so these can give way whenever a key needs both
    // cores.
    #[cfg(target_os = "linux")]
    let pool = pool.start_handler(|_| rustix::process::setpriority_process(None, 19).unwrap_or(()));
    pool.build().ok()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unwanted,
    Wanted,
    Running,
    Shown,
}

#[derive(Debug)]
struct Shared<T> {
    result: OnceLock<Option<T>>,
    cancel: AtomicBool,
}

#[derive(Debug)]
pub struct Job<T> {
    state: Cell<State>,
    shared: Arc<Shared<T>>,
    pool: &'static LazyLock<Option<ThreadPool>>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self::on(&BACKGROUND)
    }
}

impl<T> Job<T> {
    /// A job that takes only a few frames.
    pub fn short() -> Self {
        Self::on(&SHORT)
    }

    fn on(pool: &'static LazyLock<Option<ThreadPool>>) -> Self {
        Self {
            pool,
            state: Cell::default(),
            shared: Arc::new(Shared {
                result: OnceLock::new(),
                cancel: AtomicBool::new(false),
            }),
        }
    }
}

impl<T: Send + Sync + 'static> Job<T> {
    /// The result, if it is ready. Asking only notes that it is wanted, so drawing never starts
    /// anything.
    pub fn get(&self) -> Option<&T> {
        if self.state.get() == State::Unwanted {
            self.state.set(State::Wanted);
        }
        self.shared.result.get()?.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.state.get(), State::Wanted | State::Running)
    }

    /// Starts the work that `prepare` gives, if it is wanted. True once, when its result arrives.
    pub fn poll<Work: FnOnce(&AtomicBool) -> Option<T> + Send + 'static>(
        &self,
        prepare: impl FnOnce() -> Work,
    ) -> bool {
        if self.state.get() == State::Wanted {
            self.state.set(State::Running);
            let shared = self.shared.clone();
            let work = prepare();
            let run = move || {
                shared.result.get_or_init(|| {
                    if shared.cancel.load(Ordering::Relaxed) {
                        return None;
                    }
                    work(&shared.cancel)
                });
            };
            match &**self.pool {
                Some(pool) => pool.spawn(run),
                None => run(),
            }
        }
        let arrived = self.state.get() == State::Running && self.shared.result.get().is_some();
        if arrived {
            self.state.set(State::Shown);
        }
        arrived
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.shared.cancel.store(true, Ordering::Relaxed);
    }
}
