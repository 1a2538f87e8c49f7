//! The record of a file that is attached to an item. The file itself stays where it is.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::is_default;
use super::link::entries;
use crate::text::{one_line, quote};
use crate::{Result, refuse};

const HASH_OPENS: &str = " (sha256 ";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    /// From the folder of the case file, with `/`. Anyone may have written it, so it is not trusted.
    pub path: String,
    /// In lower case. There is none if a sheet or a document named a file that was not to be found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sha256: Option<String>,
}

impl Attachment {
    pub fn new(path: &str, sha256: Option<&str>) -> Result<Self> {
        if !entries(path).eq([path]) || one_line(path) != path {
            refuse!("{} cannot be the path of an attached file", quote(path);
                "rename it without control characters, a space after a semicolon, or either of \
                 those at its ends");
        }
        let is_hash = |it: &&str| it.len() == 64 && it.bytes().all(|it| it.is_ascii_hexdigit());
        if let Some(wrong) = sha256.filter(|it| !is_hash(it)) {
            refuse!("{} is not a SHA-256", quote(wrong); "give 64 hexadecimal digits, or none");
        }
        Ok(Self {
            path: path.to_owned(),
            sha256: sha256.map(str::to_ascii_lowercase),
        })
    }

    /// Reads a list as it is displayed, in which each hash may be left out.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let parse = |entry: &str| {
            let hashed = entry.strip_suffix(')');
            match hashed.and_then(|it| it.rsplit_once(HASH_OPENS)) {
                Some((path, hash)) => Self::new(path, Some(hash)),
                None => Self::new(entry, None),
            }
        };
        entries(text).map(parse).collect()
    }

    /// The last part of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

impl Display for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sha256 {
            Some(hash) => write!(f, "{}{HASH_OPENS}{hash})", self.path),
            None => f.write_str(&self.path),
        }
    }
}
