//! The list of the cases that a user has opened. It holds paths, and never a case's content.

use std::path::{Path, PathBuf};

use crate::{files, journal};

/// Beyond this many, the one that was opened longest ago drops off.
const MOST: usize = 200;

/// The list is a convenience, so failing to read or keep it never stops work on a case.
#[derive(Clone, Debug)]
pub struct Recent {
    data_folder: PathBuf,
}

impl Recent {
    pub fn in_folder(data_folder: &Path) -> Self {
        Self {
            data_folder: data_folder.to_owned(),
        }
    }

    fn file(&self) -> PathBuf {
        self.data_folder.join("recent.ron")
    }

    /// Cases, sheets and documents, the latest first. Some may no longer be there.
    pub fn paths(&self) -> Vec<PathBuf> {
        let text = std::fs::read_to_string(self.file()).unwrap_or_default();
        ron::from_str(&text).unwrap_or_default()
    }

    /// Those of [`Self::paths`] that are case files.
    pub fn cases(&self) -> Vec<PathBuf> {
        let mut paths = self.paths();
        paths.retain(|path| journal::is_case_file(path));
        paths
    }

    /// Those of [`Self::cases`] that are not the file at `path`.
    pub fn cases_besides(&self, path: &Path) -> Vec<PathBuf> {
        let mut paths = self.cases();
        paths.retain(|other| !is_same_file(other, path));
        paths
    }

    /// Puts a file at the head of the list.
    pub fn remember(&self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else {
            return;
        };
        let mut paths = self.paths();
        if paths.first() == Some(&path) {
            return;
        }
        paths.retain(|other| !is_same_file(other, &path));
        paths.insert(0, path);
        paths.truncate(MOST);
        self.write(&paths);
    }

    fn write(&self, paths: &[PathBuf]) {
        let _ = std::fs::create_dir_all(&self.data_folder);
        if let Ok(text) = ron::to_string(paths) {
            let _ = files::replace(&self.file(), text.as_bytes());
        }
    }
}

/// Neither file is opened, so a pipe or a locked case cannot hold this up.
fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.canonicalize(), other.canonicalize()) {
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}
