//! What the start screen lists.

use std::path::{Path, PathBuf};

use crate::analysis::subject;
use crate::exchange::{EXAMPLES, Example};
use crate::inference::Model;
use crate::journal::{self, Journal, Stamp};
use crate::report::words;
use crate::settings::Settings;

#[derive(Clone, Debug)]
pub enum StartEntry {
    New,
    /// With its question and judgment, or else its folder.
    Recent(PathBuf, String),
    Example(&'static Example),
}

pub fn list(settings: &Settings, now: &Stamp) -> Vec<StartEntry> {
    let mut entries = Vec::new();
    for path in settings.recent().paths().into_iter().take(8) {
        let about = glance(&path, now);
        entries.push(StartEntry::Recent(path, about));
    }
    entries.push(StartEntry::New);
    entries.extend(EXAMPLES.iter().map(StartEntry::Example));
    entries
}

/// Only small cases are opened for the list, so that it appears at once.
fn glance(path: &Path, now: &Stamp) -> String {
    let is_small = journal::is_case_file(path)
        && path
            .metadata()
            .is_ok_and(|metadata| metadata.len() < 200_000);
    match is_small.then(|| Journal::open(path)) {
        Some(Ok(journal)) => {
            let today = journal.history().today(now).case;
            let model = Model::new(journal.case().clone(), journal.case().as_of(today));
            format!(
                "{} · {}",
                model.case().frame().question,
                words::judgment(&model, model.posterior(), subject(&model))
            )
        }
        Some(Err(_)) => "cannot be opened as it is".to_owned(),
        None => format!("in {}", crate::files::folder_of(path).display()),
    }
}
