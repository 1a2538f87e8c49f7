//! A folder that a panel's sheets arrive in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::PanelView;
use super::remarks::{Remark, RemarkKind};
use crate::case::Change;
use crate::exchange::returns::{self, Arrival, Arrivals};
use crate::exchange::{Reading, SheetOptions};
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Tone};
use crate::tui::open_case::Scene;
use crate::{Error, Result};

/// A file that is still being copied keeps changing, so one is read only when it has been still for
/// this long.
const SETTLING: Duration = Duration::from_millis(500);
/// So that a folder of thousands does not freeze the screen.
const MOST_AT_ONCE: usize = 50;

#[derive(Debug)]
struct Watched {
    /// One that was there before the watch began counts as seen before.
    sheet: Arrival,
    /// When it last changed, or `None` once it has been read.
    changed: Option<Instant>,
    remarks: Vec<Remark>,
}

#[derive(Debug)]
pub struct Inbox {
    pub folder: PathBuf,
    options: SheetOptions,
    files: BTreeMap<PathBuf, Watched>,
    skipped: Vec<Remark>,
    /// Why the folder cannot be read, or its sheets cannot be saved.
    pub failure: Option<Error>,
}

impl Inbox {
    pub fn watching(folder: PathBuf, options: SheetOptions) -> Result<Self> {
        let mut inbox = Self {
            folder,
            options,
            files: BTreeMap::new(),
            skipped: Vec::new(),
            failure: None,
        };
        inbox.scan(true)?;
        Ok(inbox)
    }

    /// Looks in the folder. It gives `None` if nothing on the screen would change.
    pub fn poll(&mut self, context: &Context, is_shown: bool) -> Option<Effect> {
        let open_case = context.open_case?;
        // Sheets wait while the user is somewhere that a change to the case would disturb.
        if open_case.travel.past.is_some()
            || open_case.what_if.is_some()
            || open_case.nudge.is_some()
        {
            return None;
        }
        let before = (self.remarks(), self.failure.clone());
        match self.scan(false) {
            Err(error) => self.failure = Some(error),
            Ok(()) => {
                let ready = self.ready();
                if !ready.is_empty() {
                    return Some(self.take(ready, context, &open_case.real, is_shown));
                }
                if self.files.values().all(|file| file.changed.is_none()) {
                    self.failure = None;
                }
            }
        }
        let after = (self.remarks(), self.failure.clone());
        (before != after).then_some(Effect::Nothing)
    }

    /// The files that have stopped changing, the oldest first.
    fn ready(&self) -> Vec<Arrival> {
        let mut ready: Vec<&Watched> = self.files.values().collect();
        ready.retain(|file| file.changed.is_some_and(|at| at.elapsed() >= SETTLING));
        ready.sort_by_key(|file| file.sheet.fingerprint.modified);
        ready.truncate(MOST_AT_ONCE);
        ready.into_iter().map(|file| file.sheet.clone()).collect()
    }

    /// The files that have been read and are newer than this one. It must not replace their answers
    /// just because it arrived after them.
    fn newer_than(&self, late: &Arrival) -> impl Iterator<Item = Arrival> {
        let read = self.files.values().filter(|file| file.changed.is_none());
        let newer = read.filter(|it| it.sheet.fingerprint.modified > late.fingerprint.modified);
        newer.map(|file| Arrival {
            was_seen_before: true,
            ..file.sheet.clone()
        })
    }

    /// Takes in sheets, as one record.
    fn take(
        &mut self,
        ready: Vec<Arrival>,
        context: &Context,
        real: &Scene,
        is_shown: bool,
    ) -> Effect {
        let reading = Reading {
            options: &self.options,
            ..context.settings.reading(context.dates().own)
        };
        let mut sheets = ready.clone();
        sheets.extend(ready.iter().take(1).flat_map(|it| self.newer_than(it)));
        let (change, outcomes) = returns::gather(real, &sheets, None, &reading);
        let is_news = change != Change::Many(Vec::new());
        for (sheet, outcome) in ready.iter().zip(outcomes) {
            let Some(file) = self.files.get_mut(&sheet.path) else {
                continue;
            };
            file.changed = None;
            file.remarks = Remark::on(sheet, outcome);
            if sheet.was_seen_before && !is_news {
                file.remarks
                    .retain(|remark| remark.kind != RemarkKind::Note);
            }
        }
        self.failure = None;
        if !is_news {
            return Effect::Nothing;
        }
        let saving = Effect::Hush(Tone::Error).and(Effect::change(change, ""));
        saving.attempt(move |_, saved| {
            Ok(Effect::in_view(move |view: &mut PanelView, _| {
                if let (Err(error), Some(inbox)) = (saved, &mut view.inbox) {
                    inbox.try_again(&ready, error);
                }
                // The view shows the arrivals itself, and a message would cover the names of the
                // bad sheets.
                Ok(if is_shown {
                    Effect::Hush(Tone::Plain)
                } else {
                    Effect::Nothing
                })
            }))
        })
    }

    fn try_again(&mut self, unsaved: &[Arrival], why: Error) {
        for sheet in unsaved {
            if let Some(file) = self.files.get_mut(&sheet.path) {
                file.changed = Some(Instant::now());
            }
        }
        self.failure = Some(why);
    }

    fn scan(&mut self, is_first: bool) -> Result<()> {
        let Arrivals { sheets, skipped } = Arrivals::in_folder(&self.folder)?;
        let skipped = skipped.iter().map(|(name, why)| Remark::skipped(name, why));
        self.skipped = skipped.collect();
        let mut before = std::mem::take(&mut self.files);
        for mut sheet in sheets {
            sheet.was_seen_before = is_first;
            let known = before.remove(&sheet.path);
            let is_same = |it: &Watched| {
                sheet
                    .fingerprint
                    .has_length_and_time_of(it.sheet.fingerprint)
            };
            let file = known.filter(is_same).unwrap_or(Watched {
                sheet,
                changed: Some(Instant::now()),
                remarks: Vec::new(),
            });
            self.files.insert(file.sheet.path.clone(), file);
        }
        Ok(())
    }

    /// On each file that was skipped or not read, and on what was left out of the others.
    pub fn remarks(&self) -> Vec<Remark> {
        let read = self.files.values().flat_map(|file| &file.remarks);
        read.chain(&self.skipped).cloned().collect()
    }
}
