//! Finding the cases that a user means by some files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{Result, files, limits, refuse};

/// Each file as it was named, and each `.case` in or below each folder. None comes twice.
pub fn case_files(named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for path in files::expand_wildcards(named) {
        if path.is_dir() {
            paths.extend(cases_in(&path)?);
        } else {
            paths.push(path);
        }
    }
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    limits::CASES.check(paths.len())?;
    Ok(paths)
}

fn cases_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_in_sight =
        |entry: &DirEntry| entry.depth() == 0 || !files::name_of(entry.path()).starts_with('.');
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut paths = Vec::new();
    for entry in walk.filter_entry(is_in_sight) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if files::extension(entry.path()) == "case" => paths.push(entry.into_path()),
            Ok(_) => {}
            // A subfolder that cannot be listed may hold cases. Loading it names it, with the cause.
            Err(error) => paths.extend(error.path().map(Path::to_owned)),
        }
    }
    if paths.is_empty() {
        refuse!("there is no .case file in {}", folder.display(); "name another folder, or the files");
    }
    Ok(paths)
}
