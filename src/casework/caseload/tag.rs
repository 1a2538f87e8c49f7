//! How one case is named where another is the subject.

use std::fmt::{self, Display};
use std::path::PathBuf;

use super::{Caseload, LoadedCase};
use crate::files;

/// A case by its file and its marking. Its question is never part of this.
#[derive(Clone, Debug)]
pub struct CaseTag {
    pub path: PathBuf,
    /// The file's name, with its folder if another case has the same.
    pub name: String,
    pub marking: String,
}

impl Caseload {
    pub fn tag(&self, loaded: &LoadedCase) -> CaseTag {
        let path = loaded.path();
        let mut others = self.cases.iter().map(LoadedCase::path);
        let mut name = files::name_of(path);
        if others.any(|other| other != path && other.file_name() == path.file_name()) {
            name = format!("{}/{name}", files::name_of(files::folder_of(path)));
        }
        CaseTag {
            path: path.to_owned(),
            name,
            marking: loaded.banner(),
        }
    }
}

impl Display for CaseTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.marking.as_str() {
            "" => write!(f, "{}", self.name),
            marking => write!(f, "{} [{marking}]", self.name),
        }
    }
}
