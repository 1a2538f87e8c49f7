//! An item's links and attached files, in words.

use crate::case::{Attachment, Item};
use crate::text::list;

/// Enough of a hash to tell two versions of a file apart.
const SHORT_HASH: usize = 8;

/// `scans/a.pdf (3fa9c1d2)`.
pub fn file(file: &Attachment) -> String {
    match &file.sha256 {
        Some(hash) => format!("{} ({hash:.SHORT_HASH$})", file.path),
        None => file.path.clone(),
    }
}

/// `, with https://example.org/a and scans/a.pdf`, or nothing.
pub fn with(item: &Item) -> String {
    match list(item.provenance()) {
        none if none.is_empty() => none,
        all => format!(", with {all}"),
    }
}

/// What a revision did to an item's links, such as `linked to https://example.org/a`.
pub fn link_changes(old: &Item, new: &Item) -> Option<String> {
    let gained = new.links.iter().filter(|it| !old.links.contains(it));
    let lost = old.links.iter().filter(|it| !new.links.contains(it));
    joined([("linked to", list(gained)), ("unlinked from", list(lost))])
}

/// The same for its files, such as `attached a.pdf (3fa9c1d2)`.
pub fn file_changes(old: &Item, new: &Item) -> Option<String> {
    let has_path =
        |item: &Item, file: &Attachment| item.files.iter().any(|it| it.path == file.path);
    let gained = new.files.iter().filter(|it| !old.files.contains(it));
    let (renewed, gained): (Vec<_>, Vec<_>) = gained.partition(|it| has_path(old, it));
    let lost = old.files.iter().filter(|it| !has_path(new, it));
    joined([
        ("attached", list(gained.into_iter().map(file))),
        (
            "recorded a new hash for",
            list(renewed.into_iter().map(file)),
        ),
        ("detached", list(lost.map(file))),
    ])
}

fn joined<const N: usize>(changes: [(&str, String); N]) -> Option<String> {
    let made = changes.into_iter().filter(|(_, what)| !what.is_empty());
    let made: Vec<String> = made.map(|(verb, what)| format!("{verb} {what}")).collect();
    (!made.is_empty()).then(|| made.join(", "))
}

/// A label and a line for each link and file.
pub fn rows(item: &Item) -> impl Iterator<Item = (&'static str, String)> {
    let links = item.links.iter().map(|link| ("Link", link.to_string()));
    links.chain(item.files.iter().map(|file| ("File", file.to_string())))
}
