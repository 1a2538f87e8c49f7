//! `*` and `?` in a list of files, which cmd and PowerShell leave to the program.

use std::path::{Path, PathBuf};

use super::name_of;

/// Each pattern gives way to the paths that match it, in order. One that matches nothing is kept, so
/// that the error for a missing file names it.
pub fn expand_wildcards(named: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in named {
        let mut found = Vec::new();
        if has_wildcard(&path.to_string_lossy()) && !path.exists() {
            found = matches_of(path);
        }
        if found.is_empty() {
            found.push(path.clone());
        }
        paths.append(&mut found);
    }
    paths
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
}

fn matches_of(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        let name = part.as_os_str().to_string_lossy();
        // The prefix `\\?\` is no pattern.
        if matches!(part, std::path::Component::Normal(_)) && has_wildcard(&name) {
            found = found.iter().flat_map(|it| matches_in(it, &name)).collect();
        } else {
            for path in &mut found {
                path.push(part);
            }
        }
    }
    found.retain(|path| path.exists());
    found
}

fn matches_in(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let entries = Path::new(".").join(folder).read_dir();
    for entry in entries.into_iter().flatten().flatten() {
        let name = name_of(&entry.path());
        let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
        if !is_hidden && fits(pattern, &name) {
            found.push(folder.join(entry.file_name()));
        }
    }
    found.sort();
    found
}

/// Capitals make no difference, as on Windows.
fn fits(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.to_lowercase().chars().collect();
    // For each length, whether the pattern so far can account for that much of the name.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for wanted in pattern.to_lowercase().chars() {
        let before = reached.clone();
        reached[0] &= wanted == '*';
        for (index, &letter) in name.iter().enumerate() {
            reached[index + 1] = match wanted {
                '*' => reached[index] || before[index + 1],
                '?' => before[index],
                _ => before[index] && letter == wanted,
            };
        }
    }
    reached[name.len()]
}
