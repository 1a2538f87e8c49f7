//! Finding the files that a sheet or a document names.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::{CaseFolder, FileState};
use crate::case::{Attachment, Case};
use crate::exchange::Incoming;
use crate::text::list;

struct Finder<'a> {
    /// The folders of the imported file and of the case.
    from: &'a CaseFolder,
    to: &'a CaseFolder,
    /// What the case has on record, by path.
    recorded: HashMap<&'a str, &'a Attachment>,
}

impl Finder<'_> {
    /// A path in an export starts from its case, and one in anyone else's file from that file.
    fn record_of(&self, named: &Attachment) -> Attachment {
        let beside_import = self.to.adopt(named, self.from).ok();
        let candidates = || beside_import.iter().chain([named]);
        // Importing again must not take a file that has changed for the one that was attached.
        let agrees = |old: &&Attachment| {
            old.sha256.is_some() && (named.sha256.is_none() || named.sha256 == old.sha256)
        };
        let mut recorded =
            candidates().filter_map(|it| self.recorded.get(it.path.as_str()).copied());
        let found = match recorded.find(agrees) {
            Some(old) => Some(old.clone()),
            None if named.sha256.is_none() => self.hashed(named),
            None if self.from == self.to => None,
            None => {
                let is_intact = |it: &&Attachment| self.to.check(it) == FileState::Intact;
                let is_there = |it: &&Attachment| self.to.locate(it).is_ok();
                let intact = candidates().find(is_intact);
                intact.or_else(|| candidates().find(is_there)).cloned()
            }
        };
        found.unwrap_or_else(|| named.clone())
    }

    /// Someone else's sheet must not put the hash of just any of the user's files into the case.
    fn hashed(&self, named: &Attachment) -> Option<Attachment> {
        [self.from, self.to].into_iter().find_map(|folder| {
            let real = folder.locate(named).ok();
            let inside = real.filter(|it| it.starts_with(folder.path()))?;
            self.to.attach(&inside).ok()
        })
    }
}

/// Gives each file its path from the case, and a hash if it has none. A note names any that is left
/// without one.
pub fn find_files(incoming: &mut Incoming, from: &CaseFolder, to: &CaseFolder, case: &Case) {
    let files = case.items().flat_map(|(_, item)| &item.files);
    let finder = Finder {
        from,
        to,
        recorded: files.map(|file| (file.path.as_str(), file)).collect(),
    };
    let mut found: HashMap<Attachment, Attachment> = HashMap::default();
    let mut unhashed = IndexSet::new();
    for row in incoming
        .rows
        .iter_mut()
        .filter(|it| !it.item.files.is_empty())
    {
        for file in &mut Arc::make_mut(&mut row.item).files {
            let record = found.entry(file.clone());
            *file = record.or_insert_with_key(|it| finder.record_of(it)).clone();
            if file.sha256.is_none() {
                unhashed.insert(file.path.clone());
            }
        }
    }
    if !unhashed.is_empty() {
        incoming.notes.push(format!(
            "not found within its folder or the case's, and so recorded without a hash: {}",
            list(unhashed)
        ));
    }
}
