//! The folder from which a case's attached files are found.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::{FileState, digest};
use crate::case::Attachment;
use crate::{Error, Result, files, refuse};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseFolder(PathBuf);

fn is_hidden(path: &str) -> bool {
    let mut parts = path.split('/');
    parts.any(|part| part.starts_with('.') && part != "." && part != "..")
}

/// On Windows, even to look at `\\host\share` would sign in to that host.
fn is_relative(path: &str) -> bool {
    let has_other_meaning = cfg!(windows) && path.contains([':', '\\']);
    !path.starts_with('/') && !has_other_meaning
}

impl CaseFolder {
    /// The case file need not exist yet. If it is reached by a link, its folder is the real one.
    pub fn of(case: &Path) -> Self {
        let case = files::followed(case).unwrap_or_else(|_| case.to_owned());
        let folder = files::folder_of(&case);
        let real = folder.canonicalize();
        let whole = real.or_else(|_| std::path::absolute(folder));
        Self(whole.unwrap_or_else(|_| folder.to_owned()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Records a file as it is now.
    pub fn attach(&self, file: &Path) -> Result<Attachment> {
        let failure = |cause: io::Error| Error::io("read", file, &cause);
        if !file.metadata().map_err(failure)?.is_file() {
            refuse!("{} is not an ordinary file", file.display(); "attach one file at a time");
        }
        let folder = files::folder_of(file).canonicalize().map_err(failure)?;
        let path = self.way_to(&folder.join(file.file_name().unwrap_or_default()))?;
        let unhashed = Attachment::new(&path, None)?;
        let Ok(real) = self.locate(&unhashed) else {
            refuse!("{} is hidden, or is in a hidden folder", file.display();
                "attach a copy that is kept beside the case");
        };
        Attachment::new(&path, Some(&digest::sha256(&real).map_err(failure)?))
    }

    /// Where a recorded path really leads, if that is to a file which may be read.
    pub fn locate(&self, file: &Attachment) -> Result<PathBuf, FileState> {
        if !is_relative(&file.path) || is_hidden(&file.path) {
            return Err(FileState::OffLimits);
        }
        let real = self.whole_path(file).canonicalize();
        let real = real.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => FileState::Gone,
            _ => FileState::Unreadable,
        })?;
        if !self.way_to(&real).is_ok_and(|way| !is_hidden(&way)) {
            return Err(FileState::OffLimits);
        }
        if !real.is_file() {
            return Err(FileState::NotAFile);
        }
        Ok(real)
    }

    pub fn check(&self, file: &Attachment) -> FileState {
        match (self.locate(file), &file.sha256) {
            (Err(state), _) => state,
            (Ok(_), None) => FileState::Unhashed,
            (Ok(real), Some(recorded)) => match digest::sha256(&real) {
                Ok(hash) if hash == *recorded => FileState::Intact,
                Ok(_) => FileState::Changed,
                Err(_) => FileState::Unreadable,
            },
        }
    }

    /// Another folder's record, with the path from this one. It keeps its hash, so a file that has
    /// changed since is not passed off as sound.
    pub fn adopt(&self, file: &Attachment, from: &Self) -> Result<Attachment> {
        if self == from || !is_relative(&file.path) || is_hidden(&file.path) {
            return Ok(file.clone());
        }
        Attachment::new(
            &self.way_to(&from.whole_path(file))?,
            file.sha256.as_deref(),
        )
    }

    fn whole_path(&self, file: &Attachment) -> PathBuf {
        let mut whole = self.0.clone();
        for part in file.path.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(whole.pop()),
                name => whole.push(name),
            }
        }
        whole
    }

    /// The relative path of an absolute one.
    fn way_to(&self, file: &Path) -> Result<String> {
        let pairs = self.0.components().zip(file.components());
        let shared = pairs.take_while(|(own, other)| own == other).count();
        let mut parts = vec![".."; self.0.components().count() - shared];
        for part in file.components().skip(shared) {
            let Component::Normal(name) = part else {
                refuse!("{} is on another drive than the case", file.display();
                    "keep a copy beside the case, and attach that");
            };
            let Some(name) = name.to_str() else {
                refuse!("the path {} is not Unicode", file.display(); "rename the file");
            };
            parts.push(name);
        }
        Ok(parts.join("/"))
    }
}
