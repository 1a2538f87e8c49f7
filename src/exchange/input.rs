//! Input that has no file: what is piped in, and what is pasted.

use std::path::Path;

use super::SheetOptions;
use super::document::Syntax;
use crate::journal::{self, Hash};
use crate::{Result, files, refuse};

pub fn bytes(path: &Path, options: &SheetOptions) -> Result<Vec<u8>> {
    match &options.pasted {
        Some(text) => Ok(text.as_bytes().to_vec()),
        None => files::read(path),
    }
}

/// A case remembers each import by name, and takes two of one name for versions of one file. So
/// what has no name is called after its content.
pub fn name_for(kind: &str, bytes: &[u8]) -> String {
    format!("{kind} {:.6}", Hash::of(None, bytes).to_string())
}

/// What the trail calls it.
pub fn name_of(path: &Path) -> Result<String> {
    Ok(if files::is_standard_input(path) {
        name_for("standard input", &files::read(path)?)
    } else {
        files::name_of(path)
    })
}

/// `None` for a sheet. With no extension to go by, a document is known by how it starts.
pub fn syntax_of(path: &Path, bytes: &[u8]) -> Result<Option<Syntax>> {
    if !files::is_standard_input(path) {
        return Ok(Syntax::of(path));
    }
    let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let start = start.trim_ascii_start();
    let has_question = || memchr::memmem::find(bytes, b"question:").is_some();
    Ok(match start {
        _ if journal::begins_case(start) => {
            refuse!("a case file cannot be piped in"; "give its path")
        }
        [b'{', ..] => Some(Syntax::Json),
        [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => Some(Syntax::Json),
        [b'(', ..] | [b'/', b'/', ..] if has_question() => Some(Syntax::Ron),
        _ => None,
    })
}
