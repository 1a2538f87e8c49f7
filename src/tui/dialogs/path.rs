//! Paths typed into a form.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::{Result, exchange, files, refuse};

/// A crowded folder is looked through this far, so that typing stays quick.
const MOST_ENTRIES: usize = 5000;

/// A path as a shell would have read it, had it been typed or dropped there.
pub fn typed_path(text: &str) -> Result<PathBuf> {
    // A file may really have a quote or a backslash in its name.
    if Path::new(text).exists() {
        return Ok(PathBuf::from(text));
    }
    let text = unquoted(text);
    let text = path_of_address(&text).unwrap_or(text);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        _ if text.is_empty() => refuse!("type the name of a file"),
        (Some(rest), Some(home)) => Ok(home.join(rest)),
        _ => Ok(PathBuf::from(text)),
    }
}

/// Without the quotes and backslashes that a terminal adds to a dropped path. On Windows a
/// backslash separates folders.
fn unquoted(text: &str) -> String {
    let quotes = ['"', '\''];
    let is_escaped = !cfg!(windows) && (text.starts_with(quotes) || text.contains('\\'));
    match shell_words::split(text).as_deref() {
        Ok([word]) if is_escaped => word.clone(),
        _ => text.trim_matches(quotes).to_owned(),
    }
}

/// The path in a `file://` address.
fn path_of_address(text: &str) -> Option<String> {
    let rest = text.strip_prefix("file://")?;
    let rest = rest.strip_prefix("localhost").unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    // A drive's letter comes after a slash, as in `file:///C:/cases`.
    let on_a_drive = path.strip_prefix('/').filter(|_| cfg!(windows));
    Some(on_a_drive.unwrap_or(&path).to_owned())
}

/// The folders and readable files that a path could go on to name.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    pub names: Vec<String>,
    /// The path carried as far as they agree, if that is further than was typed.
    pub completion: Option<String>,
}

impl Candidates {
    pub fn of(typed: &str) -> Self {
        let is_read = |path: &Path| exchange::is_readable(path) || files::extension(path) == "case";
        Self::among(Path::new("."), typed, is_read)
    }

    /// For a path that starts from `base`, and the files that are wanted.
    pub fn among(base: &Path, typed: &str, is_wanted: impl Fn(&Path) -> bool) -> Self {
        let (folder, start) =
            typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let entries = std::fs::read_dir(base.join(typed_path(folder).unwrap_or_default()));
        let lower = start.to_lowercase();
        let name = |entry: std::fs::DirEntry| {
            let name = entry
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.to_lowercase().starts_with(&lower))?;
            let path = entry.path();
            if name.starts_with('.') && start.is_empty() {
                None
            } else if is_wanted(&path) {
                Some(name)
            } else {
                path.is_dir().then(|| name + "/")
            }
        };
        let mut names: Vec<String> = entries
            .into_iter()
            .flatten()
            .take(MOST_ENTRIES)
            .flatten()
            .filter_map(name)
            .collect();
        if names.iter().any(|name| name.starts_with(start)) {
            names.retain(|name| name.starts_with(start));
        }
        names.sort_unstable();
        let shared = names
            .first()
            .zip(names.last())
            .filter(|_| !start.is_empty())
            .map(|(first, last)| {
                first
                    .chars()
                    .zip(last.chars())
                    .take_while(|(a, b)| a == b)
                    .map(|(letter, _)| letter)
                    .collect::<String>()
            });
        let completion = shared
            .filter(|shared| shared.len() > start.len())
            .map(|shared| format!("{folder}{shared}"));
        Self { names, completion }
    }
}
