//! The item form's field of attached files. It shows their paths, and keeps their hashes to itself.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::case::{Attachment, entries};
use crate::casework::attachments::CaseFolder;
use crate::files::Fingerprint;
use crate::tui::dialogs::path::typed_path;

pub struct Attacher {
    folder: CaseFolder,
    /// The form is read at every key, and a file is hashed again only if it has changed.
    hashed: RefCell<HashMap<PathBuf, (Fingerprint, Attachment)>>,
}

pub fn typed(files: &[Attachment]) -> String {
    let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
    paths.join("; ")
}

impl Attacher {
    pub fn new(case_file: &Path) -> Self {
        Self {
            folder: CaseFolder::of(case_file),
            hashed: RefCell::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A path that the item already has keeps its record, even if that file has changed or gone.
    pub fn read(&self, text: &str, old: &[Attachment]) -> Result<Box<[Attachment]>> {
        let mut files: Vec<Attachment> = Vec::new();
        for entry in entries(text) {
            let file = match old.iter().find(|it| it.path == entry) {
                Some(kept) => kept.clone(),
                None => self.attach(entry)?,
            };
            if files.iter().all(|it| it.path != file.path) {
                files.push(file);
            }
        }
        Ok(files.into())
    }

    /// A relative path starts from the case's folder, or else from the present one.
    fn attach(&self, entry: &str) -> Result<Attachment> {
        let typed = typed_path(entry)?;
        let mut beside = [Path::new(entry), &typed]
            .map(|it| self.folder().join(it))
            .into_iter();
        let path = beside.find(|it| it.exists()).unwrap_or(typed);
        let now = path
            .metadata()
            .map_or(Fingerprint::UNKNOWN, |it| Fingerprint::of(&it));
        let mut hashed = self.hashed.borrow_mut();
        if let Some((_, file)) = hashed.get(&path).filter(|(then, _)| *then == now) {
            return Ok(file.clone());
        }
        let file = self.folder.attach(&path)?;
        hashed.insert(path, (now, file.clone()));
        Ok(file)
    }
}
