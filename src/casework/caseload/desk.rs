//! The recent cases, kept up to date in the background. Nothing of them is stored: reading a hundred
//! takes less time than a cache would be worth.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

use super::{Glance, LoadedCase, Openings, Recent, Urgency, read_each, still_trusted};
use crate::files::Fingerprint;
use crate::journal::{self, Stamp};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Debug)]
pub enum Content {
    Unread,
    Case(Box<Glance>),
    /// A sheet or a document, which has no estimate until its questions are answered.
    Document,
    Unreadable(Error),
}

#[derive(Clone, Debug)]
pub struct DeskEntry {
    pub path: PathBuf,
    pub content: Content,
    /// The file as it was just before it was read.
    fingerprint: Fingerprint,
}

impl DeskEntry {
    pub fn glance(&self) -> Option<&Glance> {
        match &self.content {
            Content::Case(glance) => Some(glance),
            _ => None,
        }
    }

    pub fn urgency(&self) -> Urgency {
        match &self.content {
            Content::Case(glance) => glance.attention.urgency(),
            Content::Unreadable(why) if why.has_kind(ErrorKind::NotFound) => Urgency::Missing,
            Content::Unreadable(_) => Urgency::Unreadable,
            Content::Unread | Content::Document => Urgency::Calm,
        }
    }

    /// Whether reading the file again would give the same.
    fn is_current(&self, fingerprint: Fingerprint, now: &Stamp) -> bool {
        self.fingerprint == fingerprint
            && match &self.content {
                Content::Case(glance) => glance.case.is_of_the_day(now),
                Content::Document => true,
                Content::Unreadable(why) => why.has_kind(ErrorKind::Damaged),
                Content::Unread => false,
            }
    }

    /// The entry as it now is, if that may be different.
    fn read_again(&self, reader: &Reader, patience: Duration) -> Result<Option<Self>> {
        let path = &self.path;
        let metadata = path
            .metadata()
            .map_err(|cause| Error::io("read", path, &cause))?;
        let fingerprint = Fingerprint::of(&metadata);
        if self.is_current(fingerprint, &reader.now) {
            return Ok(None);
        }
        let content = if journal::is_case_file(path) {
            match LoadedCase::load_within(path, &reader.now, patience) {
                Ok(case) => {
                    let opening = reader.openings.get(path).copied();
                    Content::Case(Box::new(Glance::of(case, opening)))
                }
                Err(why) if why.has_kind(ErrorKind::Damaged) => Content::Unreadable(why),
                Err(why) => return Err(why),
            }
        } else {
            Content::Document
        };
        Ok(Some(Self {
            path: path.clone(),
            content,
            fingerprint,
        }))
    }

    /// The entry of a file that cannot be read, unless it says that already.
    fn failing(&self, why: Error) -> Option<Self> {
        if matches!(&self.content, Content::Unreadable(known) if *known == why) {
            return None;
        }
        Some(Self {
            content: Content::Unreadable(why),
            ..Self::unread(self.path.clone())
        })
    }

    fn unread(path: PathBuf) -> Self {
        Self {
            path,
            content: Content::Unread,
            fingerprint: Fingerprint::UNKNOWN,
        }
    }
}

/// One pass over the desk's files, on another thread.
struct Reader {
    now: Stamp,
    openings: Openings,
    sender: Sender<DeskEntry>,
}

impl Reader {
    fn read(&self, entries: &[DeskEntry], is_list_new: bool) {
        let read = |entry: &DeskEntry, patience| entry.read_again(self, patience);
        let news = read_each(entries, read, |entry, result| {
            let news = result.unwrap_or_else(|why| entry.failing(why));
            news.inspect(|entry| self.send(entry.clone()))
        });
        if is_list_new || news.iter().any(Option::is_some) {
            let latest = news.into_iter().zip(entries);
            self.compare_sources(
                latest
                    .map(|(new, old)| new.unwrap_or_else(|| old.clone()))
                    .collect(),
            );
        }
    }

    /// What one case knows of another's sources can be told only once all are read.
    fn compare_sources(&self, mut entries: Vec<DeskEntry>) {
        entries.retain(|entry| entry.glance().is_some());
        let glances = entries.iter().filter_map(DeskEntry::glance);
        let sources = still_trusted(glances.map(|glance| &*glance.case));
        for (mut entry, sources) in entries.into_iter().zip(sources) {
            if let Content::Case(glance) = &mut entry.content
                && glance.attention.hear_of_burned(sources)
            {
                self.send(entry);
            }
        }
    }

    fn send(&self, entry: DeskEntry) {
        // Nobody listens once the user has left the desk.
        let _ = self.sender.send(entry);
    }
}

#[derive(Debug, Default)]
pub struct Desk {
    /// The one that was opened last comes first.
    entries: Vec<DeskEntry>,
    arriving: Option<Receiver<DeskEntry>>,
}

impl Desk {
    /// Takes the list afresh, and starts to read each file that has changed.
    pub fn refresh(&mut self, recent: &Recent, now: Stamp) {
        let mut known = std::mem::take(&mut self.entries);
        for path in recent.paths() {
            let place = known.iter().position(|entry| entry.path == path);
            self.entries.push(match place {
                Some(place) => known.remove(place),
                None => DeskEntry::unread(path),
            });
        }
        let (sender, arriving) = mpsc::channel();
        let reader = Reader {
            now,
            openings: recent.openings(),
            sender,
        };
        let entries = self.entries.clone();
        // A case that has left the list may be the one that burned a source.
        let is_list_new = !known.is_empty() || self.is_reading();
        std::thread::spawn(move || reader.read(&entries, is_list_new));
        self.arriving = Some(arriving);
    }

    /// Takes in what has been read. True if there was anything.
    pub fn poll(&mut self) -> bool {
        let mut has_changed = false;
        while let Some(arriving) = &self.arriving {
            match arriving.try_recv() {
                Ok(entry) => {
                    if let Some(place) = self.entries.iter_mut().find(|it| it.path == entry.path) {
                        *place = entry;
                        has_changed = true;
                    }
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.arriving = None,
            }
        }
        has_changed
    }

    pub fn is_reading(&self) -> bool {
        self.arriving.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The most urgent first and, of those that are alike, the one that was opened last.
    pub fn by_urgency(&self) -> Vec<&DeskEntry> {
        let mut entries: Vec<&DeskEntry> = self.entries.iter().collect();
        entries.sort_by_key(|entry| entry.urgency());
        entries
    }

    /// Whether it has a file that is not in `scratch`, where changed examples are kept.
    pub fn has_files_outside(&self, scratch: &Path) -> bool {
        let scratch = std::path::absolute(scratch).unwrap_or_default();
        self.entries.iter().any(|it| !it.path.starts_with(&scratch))
    }
}
