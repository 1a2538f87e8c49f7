//! The marking under which a file's unmarked rows were written.

use indexmap::IndexSet;

use super::identity::Kin;
use super::memory::Memory;
use crate::case::marking::{banner, covers};
use crate::case::{Frame, Item, ItemId};
use crate::exchange::Incoming;

/// If the file's marking is only a banner that this case gave to an export, the marking that the
/// case itself then had. Where that may have been one of several, it covers them all.
pub fn behind_own_banner(memory: &Memory, kin: &Kin, file: &Incoming) -> Option<String> {
    let case = memory.case();
    let theirs = &file.frame.classification;
    if !kin.is_export || covers(&case.frame().classification, theirs) {
        return None;
    }
    let since = memory.exported.as_ref().map_or(0, |(record, _)| *record);
    let mut own = IndexSet::new();
    let mut of_parts = IndexSet::new();
    let mut frames: Vec<_> = memory.frames_since(since).collect();
    frames.dedup_by(|one, other| std::ptr::eq(*one, *other));
    let blank = Frame::default();
    let mut earlier = &blank;
    for frame in frames {
        own.insert(frame.classification.as_str());
        let markings = frame.markings_since(earlier);
        earlier = frame;
        of_parts.extend(markings.skip(usize::from(!frame.classification.is_empty())));
    }
    let mut ever = of_parts.clone();
    for id in (0..case.next_id().index()).map(ItemId::at) {
        let versions = [case.get(id), memory.as_exported(id)];
        of_parts.extend(versions.into_iter().flatten().flat_map(Item::markings));
        ever.extend(memory.versions_since(id, 0).flat_map(Item::markings));
    }
    ever.extend(of_parts.iter().copied());
    of_parts.extend(file.rows.iter().flat_map(|row| row.item.markings()));

    let explains = |own: &str, parts: &IndexSet<&str>| {
        let whole = banner(own, parts.iter().copied());
        covers(&whole, theirs)
    };
    own.retain(|own| covers(theirs, own) && explains(own, &of_parts) && explains(own, &ever));
    Some(banner(own.first()?, own.iter().copied()))
}
