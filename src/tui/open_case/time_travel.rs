//! Looking at the case as it stood at an earlier record.

use std::rc::Rc;
use std::time::Instant;

use super::{OpenCase, Scene};
use crate::inference::Belief;

/// The case as it stood at a record.
#[derive(Debug)]
pub struct Past {
    pub record: usize,
    pub scene: Rc<Scene>,
    /// What was shown at the time, if an earlier model made that differ.
    pub recorded: Option<Belief>,
}

#[derive(Debug, Default)]
pub struct TimeTravel {
    pub past: Option<Past>,
    /// A record that is selected and not yet shown, and since when.
    pub heading_for: Option<(usize, Instant)>,
    /// The record that comparisons start from.
    pub anchor: Option<usize>,
    /// Whether the trail itself is on the screen. Browsing it is no visit to the past, so the
    /// present can still be changed.
    pub is_browsing: bool,
}

impl OpenCase {
    /// The record that the Trail view has selected.
    pub fn record(&self) -> usize {
        self.travel
            .heading_for
            .map_or(self.shown_record(), |(record, _)| record)
    }

    fn shown_record(&self) -> usize {
        self.travel
            .past
            .as_ref()
            .map_or(self.journal.history().len(), |past| past.record)
    }

    /// Selects a record. If its scene cannot be made within a frame, that waits for the keys to
    /// pause.
    pub fn head_for(&mut self, record: usize) {
        self.travel.heading_for = Some((record, Instant::now()));
        let is_near = record.abs_diff(self.shown_record()) <= 1000;
        let most_likelihoods = match (is_near, self.real.case().frame().is_changing()) {
            (false, _) => 1000,
            // A changing question is filtered again from the change onwards.
            (true, true) => 4000,
            (true, false) => 100_000,
        };
        if self.real.listing().len() * self.real.leaves().len() <= most_likelihoods {
            self.arrive();
        }
    }

    /// Makes the scene of the selected record, if that is still to do.
    pub fn arrive(&mut self) {
        let history = self.journal.history();
        let from = self
            .travel
            .past
            .as_ref()
            .map_or(&self.real, |past| &past.scene);
        let Some(entry) = self
            .travel
            .heading_for
            .take()
            .and_then(|(record, _)| history.entry(record).ok())
        else {
            return;
        };
        // Walking on from the record last shown makes a step cost one change, however long the
        // trail is.
        let mut case = from.case().clone();
        history.travel(&mut case, self.shown_record(), entry.n);
        let scene = from.then(case, entry.day);
        self.travel.past = Some(Past {
            record: entry.n,
            recorded: history.shown_otherwise(entry.n, &scene),
            scene,
        });
    }
}
