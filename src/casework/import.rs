//! Importing a sheet or a document, for the first time or again.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::attachments::{self, CaseFolder};
use crate::Result;
use crate::case::{Case, Frame};
use crate::exchange::naming::Aliases;
pub use crate::exchange::reconcile::{
    Choices, Difference, Dispute, Lookalike, Lookalikes, Plan, Verdict,
};
use crate::exchange::reconcile::{original_name, roles_in};
use crate::exchange::{self, ColumnRead, Incoming, Reading, SheetOptions};
use crate::files::name_of;
use crate::journal::{History, Journal, Stamp};

/// A file that has been read, and is yet to be imported.
#[derive(Debug)]
pub struct ImportFile {
    name: String,
    folder: CaseFolder,
    incoming: Incoming,
}

impl ImportFile {
    /// `into` is the case that it is for, unless it is to start one.
    pub fn read(path: &Path, into: Option<&History>, reading: Reading) -> Result<Self> {
        let options = &SheetOptions {
            remembered: into.map(roles_in).unwrap_or_default(),
            ..reading.options.clone()
        };
        let read_for = |target: Option<&Frame>| {
            Incoming::read(
                path,
                &Reading {
                    target,
                    options,
                    ..reading
                },
            )
        };
        let incoming = read_for(into.map(|history| history.case().frame())).or_else(|error| {
            // A sheet still has the names that the hypotheses had when it was written.
            let former = into.map(under_former_names).unwrap_or_default();
            let mut attempts = former.iter().map(|frame| read_for(Some(frame)));
            attempts.find_map(Result::ok).ok_or(error)
        })?;
        Ok(Self {
            name: exchange::input::name_of(path)?,
            folder: CaseFolder::of(path),
            incoming,
        })
    }

    /// Records the attached files that it names, for the case at `case_file`.
    pub fn find_files(&mut self, case_file: &Path, into: Option<&History>) {
        let blank = Case::blank();
        let case = into.map_or(&blank, History::case);
        let home = CaseFolder::of(case_file);
        attachments::find_files(&mut self.incoming, &self.folder, &home, case);
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it was read, where the user could have meant something else.
    pub fn notes(&self) -> &[String] {
        &self.incoming.notes
    }

    pub fn columns(&self) -> &[ColumnRead] {
        &self.incoming.columns
    }

    /// A case with the file's question, hypotheses and settings, and no items yet.
    pub fn begin(&self, path: &Path, stamp: &Stamp) -> Result<Journal> {
        Journal::begin(path, self.incoming.frame.clone(), stamp)
    }

    /// What importing it would do. Commit a plan only to the history that it was made for.
    pub fn plan(&self, history: &History, choices: Choices) -> Result<Plan> {
        Plan::of(history, &self.incoming, &self.name, choices)
    }
}

/// The present frame under each set of names that its hypotheses have had or gone out under, the
/// latest first.
fn under_former_names(history: &History) -> Vec<Frame> {
    let present = history.case().frame();
    let aliases = Aliases::ever_in(history);
    let aliased = aliases.iter().map(|it| it.on_hypotheses(present));
    let mut frames: Vec<Frame> = aliased
        .filter(|it| it.hypotheses != present.hypotheses)
        .collect();
    let mut met = HashSet::default();
    for entry in history.entries().iter().rev() {
        let then = &entry.delta.after.hypotheses.0;
        if !met.insert(then.iter().map(|it| &it.name).collect::<Vec<_>>()) {
            continue;
        }
        let mut frame = present.clone();
        for (hypothesis, then) in frame.hypotheses.0.iter_mut().zip(then) {
            hypothesis.name = then.name.clone();
        }
        if frame.hypotheses != present.hypotheses && !frames.contains(&frame) {
            frames.push(frame);
        }
    }
    frames
}

/// The case that an edit to this sheet or document, or to the one that it is a copy of, started.
pub fn case_beside(path: &Path) -> Option<PathBuf> {
    if !exchange::is_readable(path) || !path.is_file() {
        return None;
    }
    let of_original = path.with_file_name(format!("{}.case", original_name(&name_of(path))));
    let candidates = [path.with_extension("case"), of_original];
    candidates.into_iter().find(|case| case.is_file())
}
