//! What each source does to the estimate. Each costs a pass through a changing case, so only those
//! on the screen are worked out, and in a large one that is done in the background.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::HashMap;

use super::job::Job;
use crate::analysis::sources::Influence;
use crate::inference::{Model, SourceStanding};

/// About as many sources as a tall screen lists.
const SCREENFUL: usize = 20;

/// They are worked out while drawing if a screenful takes no more than a second divided by this.
const SCREENFULS_A_SECOND: usize = 500;

/// Both maps go by a source's place among the scene's.
#[derive(Debug, Default)]
pub struct Influences {
    are_quick: OnceCell<bool>,
    known: RefCell<HashMap<usize, Arc<Influence>>>,
    jobs: RefCell<HashMap<usize, Job<Arc<Influence>>>>,
}

impl Influences {
    /// `None` until it is ready.
    pub fn get(
        &self,
        model: &Model,
        sources: &[SourceStanding],
        index: usize,
    ) -> Option<Arc<Influence>> {
        let are_quick = self.are_quick.get_or_init(|| {
            let needed = sources.len().min(SCREENFUL) * SCREENFULS_A_SECOND;
            model
                .variations_a_second()
                .is_none_or(|rate| rate >= needed)
        });
        if *are_quick {
            let work_out = || Arc::new(Influence::of(model, sources[index].clone()));
            let mut known = self.known.borrow_mut();
            return Some(known.entry(index).or_insert_with(work_out).clone());
        }
        let mut jobs = self.jobs.borrow_mut();
        jobs.entry(index).or_insert_with(Job::short).get().cloned()
    }

    /// Starts those that have been asked for. True if any has arrived.
    pub fn poll<'a>(&self, model: &Arc<Model>, sources: impl Fn() -> &'a [SourceStanding]) -> bool {
        let mut has_news = false;
        for (&index, job) in self.jobs.borrow().iter() {
            has_news |= job.poll(|| {
                let model = model.clone();
                let source = sources()[index].clone();
                move |_: &AtomicBool| Some(Arc::new(Influence::of(&model, source)))
            });
        }
        has_news
    }

    pub fn is_busy(&self) -> bool {
        self.jobs.borrow().values().any(Job::is_busy)
    }
}
