//! Reading as much of a case file as is sound.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rayon::prelude::*;

use super::PATIENCE;
use super::chain::{Chain, Link, PARALLEL_FROM, check_format};
use super::history::History;
use super::record::Record;
use super::store::{Access, Locked};
use crate::files::Fingerprint;
use crate::progress::Progress;
use crate::{Error, ErrorKind, Result};

/// Replays links onto a history. Stops at the first that cannot be applied, and says why.
pub(super) fn extend(history: &mut History, links: &[Link]) -> Result<Option<Error>> {
    let read = |batch: &[Link]| -> Vec<Result<Record>> {
        match links.len() {
            ..PARALLEL_FROM => batch.iter().map(|link| Record::read(link.line)).collect(),
            _ => batch
                .par_iter()
                .map(|link| Record::read(link.line))
                .collect(),
        }
    };
    let mut replay = |records: Vec<Result<Record>>, batch: &[Link]| -> Result<Option<Error>> {
        for (record, link) in records.into_iter().zip(batch) {
            if record
                .as_ref()
                .map_or(true, |record| record.format.is_some())
            {
                check_format(link.line)?;
            }
            if let Err(error) = record.and_then(|record| history.replay(record, link)) {
                return Ok(Some(unreadable(history.len() + 1, error)));
            }
        }
        Ok(None)
    };
    // Each batch is parsed while the one before it is replayed.
    let mut waiting: Option<(Vec<Result<Record>>, &[Link])> = None;
    for batch in links.chunks(PARALLEL_FROM) {
        let (replayed, records) = match waiting.take() {
            Some((records, earlier)) => rayon::join(|| replay(records, earlier), || read(batch)),
            None => (Ok(None), read(batch)),
        };
        if replayed != Ok(None) {
            return replayed;
        }
        waiting = Some((records, batch));
    }
    waiting.map_or(Ok(None), |(records, batch)| replay(records, batch))
}

/// The history of a whole file that is in memory, and the length of any torn last record.
pub(super) fn replay(bytes: &[u8], path: &Path) -> Result<(History, usize)> {
    let chain = Chain::of(bytes).map_err(|error| error.at(path.display()))?;
    let [first, rest @ ..] = &chain.links[..] else {
        let flaw = chain.flaw.unwrap_or_else(|| Error::new("it is empty"));
        return Err(damaged(path, &flaw));
    };
    let mut history =
        History::begin_with(first).map_err(|cause| damaged(path, &unreadable(1, cause)))?;
    let flaw = extend(&mut history, rest).map_err(|error| error.at(path.display()))?;
    match flaw.or(chain.flaw).or_else(|| unvouched(&history)) {
        Some(flaw) => Err(damaged(path, &flaw)),
        None => Ok((history, chain.torn.len())),
    }
}

/// The lines of a damaged file that still make a sound case, if even the first does.
pub(super) fn sound_start(bytes: &[u8]) -> Option<Vec<u8>> {
    let links = Chain::of(bytes).ok()?.links;
    let mut history = History::begin_with(links.first()?).ok()?;
    extend(&mut history, &links[1..]).ok()?;
    let sound = match history.first_unvouched() {
        // A redaction that comes later is cut off too, and can then vouch for nothing.
        Some(_) => links.iter().position(|link| link.rewritten.is_some())?,
        None => history.len(),
    };
    let lines = links[..sound].iter().flat_map(|link| [link.line, b"\n"]);
    (sound > 0).then(|| lines.collect::<Vec<_>>().concat())
}

pub(super) fn unvouched(history: &History) -> Option<Error> {
    let n = history.first_unvouched()?;
    Some(Error::new(format!("record {n} was changed")))
}

fn unreadable(n: usize, cause: Error) -> Error {
    cause.at(format!("record {n} cannot be read"))
}

pub(super) fn torn_notice(torn: &[u8]) -> String {
    format!(
        "the last record is torn ({} bytes of an interrupted write) and was left out; the next \
         change sets it aside",
        torn.len()
    )
}

/// The error for a case that must not be shown as sound.
pub(super) fn damaged(path: &Path, flaw: &Error) -> Error {
    let path = path.display();
    Error::new(format!("{path} is damaged: {flaw}"))
        .of_kind(ErrorKind::Damaged)
        .fix(format!(
            "`deciban recover {path} -o NEW.case` salvages every record that it can"
        ))
}

#[derive(Debug)]
pub struct Audit {
    /// The sound part.
    pub history: History,
    /// An unfinished last line.
    pub torn: Vec<u8>,
    pub damage: Option<Error>,
    pub(super) fingerprint: Fingerprint,
}

impl Audit {
    /// Fails if not even the first record is sound.
    pub fn of(path: &Path) -> Result<Self> {
        Self::watched(path, PATIENCE, &Progress::default())
    }

    pub(super) fn watched(path: &Path, patience: Duration, progress: &Progress) -> Result<Self> {
        let file = Locked::open(path, Access::Read, patience)?;
        let fingerprint = file.fingerprint()?;
        let mut blocks = file.blocks()?;
        let mut so_far = None::<History>;
        let mut torn = Vec::new();
        let mut flaw = None;
        progress.begin(fingerprint.len as usize);
        let mut next = Some(blocks.next().transpose()?.unwrap_or_default());
        while let Some(block) = next.take().filter(|_| flaw.is_none()) {
            progress.check()?;
            let chain = match so_far
                .as_ref()
                .and_then(|history| Some((history.len(), history.last().hash?)))
            {
                None => Chain::of(&block),
                last => Chain::after(last, &block),
            };
            let chain = chain.map_err(|error| error.at(path.display()))?;
            next = blocks.next().transpose()?;
            // Naming a flaw takes all the lines that follow it.
            if let Some(second) = next.take_if(|_| chain.flaw.is_some()) {
                next = Some(
                    [Ok(block), Ok(second)]
                        .into_iter()
                        .chain(&mut blocks)
                        .collect::<Result<Vec<_>>>()?
                        .concat(),
                );
                continue;
            }
            let (history, rest) = match (&mut so_far, &chain.links[..]) {
                (Some(history), links) => (history, links),
                (None, [first, rest @ ..]) => {
                    let begun = History::begin_with(first);
                    let history =
                        so_far.insert(begun.map_err(|cause| damaged(path, &unreadable(1, cause)))?);
                    history.reserve(rest.len() * (fingerprint.len as usize).div_ceil(block.len()));
                    (history, rest)
                }
                (None, []) => {
                    return Err(damaged(
                        path,
                        &chain.flaw.unwrap_or_else(|| Error::new("it is empty")),
                    ));
                }
            };
            flaw = extend(history, rest)
                .map_err(|error| error.at(path.display()))?
                .or(chain.flaw);
            torn.extend_from_slice(chain.torn);
            progress.done.fetch_add(block.len(), Ordering::Relaxed);
        }
        let mut history = so_far.ok_or_else(|| damaged(path, &Error::new("it is empty")))?;
        if flaw.is_none()
            && let Some(n) = history.first_unvouched()
        {
            flaw = unvouched(&history);
            history = history.up_to(n - 1);
        }
        let damage = flaw.map(|flaw| damaged(path, &flaw));
        Ok(Self {
            history,
            torn,
            damage,
            fingerprint,
        })
    }

    pub fn torn_notice(&self) -> Option<String> {
        (!self.torn.is_empty()).then(|| torn_notice(&self.torn))
    }
}
