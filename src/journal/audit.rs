//! Reading as much of a case file as is sound.

use std::path::Path;

use rayon::prelude::*;

use super::PATIENCE;
use super::chain::{Chain, Link, PARALLEL_FROM, check_format};
use super::history::History;
use super::record::Record;
use super::store::{Access, Locked};
use crate::files::Fingerprint;
use crate::{Error, Result, files};

/// Replays links onto a history. Stops at the first that cannot be applied, and says why.
pub(super) fn extend(history: &mut History, links: &[Link]) -> Result<Option<Error>> {
    let read = |link: &Link| Record::read(link.line);
    // Batches keep few parsed records in memory at a time.
    for batch in links.chunks(4 * PARALLEL_FROM) {
        let records: Vec<Result<Record>> = match links.len() {
            ..PARALLEL_FROM => batch.iter().map(read).collect(),
            _ => batch.par_iter().map(read).collect(),
        };
        for (record, link) in records.into_iter().zip(batch) {
            if record.as_ref().map_or(true, |record| record.format.is_some()) {
                check_format(link.line)?;
            }
            if let Err(error) = record.and_then(|record| history.replay(record, link.hash)) {
                return Ok(Some(unreadable(history.len() + 1, error)));
            }
        }
    }
    Ok(None)
}

fn unreadable(n: usize, cause: Error) -> Error {
    cause.at(format!("record {n} cannot be read"))
}

pub(super) fn torn_notice(torn: &[u8]) -> String {
    format!(
        "the last record is torn ({} bytes of an interrupted write) and was left out; the next change sets it aside",
        torn.len()
    )
}

/// The error for a case that must not be shown as sound.
pub(super) fn damaged(path: &Path, flaw: &Error, sound: usize) -> Error {
    let error = Error::new(format!("{} is damaged: {flaw}", path.display()));
    match sound {
        0 => error.fix("no part of it can be trusted, so bring it back from a copy"),
        _ => error.fix(format!(
            "`deciban recover {} -o NEW.case` copies the sound part, up to record {sound}",
            path.display()
        )),
    }
}

#[derive(Debug)]
pub struct Audit {
    /// The sound part.
    pub history: History,
    /// An unfinished last line.
    pub torn: Vec<u8>,
    pub damage: Option<Error>,
    pub(super) fingerprint: Fingerprint,
    bytes: Vec<u8>,
}

impl Audit {
    /// Fails if not even the first record is sound.
    pub fn of(path: &Path) -> Result<Self> {
        let file = Locked::open(path, Access::Read, PATIENCE)?;
        let (fingerprint, bytes) = (file.fingerprint()?, file.read()?);
        drop(file);
        let chain = Chain::of(&bytes).map_err(|error| error.at(path.display()))?;
        let Some((first, rest)) = chain.links.split_first() else {
            return Err(damaged(path, &chain.flaw.unwrap_or_else(|| Error::new("it is empty")), 0));
        };
        let begun = Record::read(first.line).and_then(|record| History::begin(record, Some(first.hash)));
        let mut history = begun.map_err(|cause| damaged(path, &unreadable(1, cause), 0))?;
        let flaw = extend(&mut history, rest).map_err(|error| error.at(path.display()))?.or(chain.flaw);
        let damage = flaw.map(|flaw| damaged(path, &flaw, history.len()));
        Ok(Self { history, torn: chain.torn.to_vec(), damage, fingerprint, bytes })
    }

    pub fn torn_notice(&self) -> Option<String> {
        (!self.torn.is_empty()).then(|| torn_notice(&self.torn))
    }

    /// Copies the sound records, byte for byte, to a new file.
    pub fn recover(&self, to: &Path) -> Result<()> {
        let links = Chain::of(&self.bytes)?.links;
        let lines: Vec<&[u8]> = links[..self.history.len()].iter().flat_map(|link| [link.line, b"\n"]).collect();
        files::create(to, &lines.concat())
    }
}
