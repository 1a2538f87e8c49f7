//! One line of a case file, and the hash that ties it to the line before.

use std::fmt::{self, Display};
use std::sync::{Arc, LazyLock};

use compact_str::{CompactString, format_compact};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use memchr::memmem;
use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::zone::Zone;
use crate::case::{
    Chance, Change, Frame, HypId, ItemId, Judgment, Place, Words, decibels, is_default, round_to,
};
use crate::inference::Belief;
use crate::{Error, Result};

/// The version of the file format that this program writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

/// Who is making a change, and when.
#[derive(Clone, Debug)]
pub struct Stamp {
    pub author: String,
    pub time: Timestamp,
    /// The author's own date, which need not be the date in UTC.
    pub today: Date,
    /// Unknown only for a record that is copied from a case of format 1.
    pub zone: Option<Zone>,
}

impl Stamp {
    pub fn new(author: &str, now: &ZonedDateTime) -> Self {
        let time = Timestamp::from_second(now.timestamp().as_second()).unwrap_or(now.timestamp());
        Self {
            author: author.to_owned(),
            time,
            today: now.date(),
            zone: Some(Zone::of(now)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Open(Arc<Frame>),
    Do(Change),
    /// Each names the record that first made the change.
    Undo(usize),
    Redo(usize),
    Merge(Box<Merge>),
    Redact(Arc<Redaction>),
    /// Stands for a record that could not be recovered, and keeps the ids of this many items.
    Lost(usize),
}

/// The record that ends a merge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Merge {
    /// The name of the copy's file.
    pub from: String,
    /// The first of the records that it brought, with which it makes one undo. `None` for a merge
    /// that was itself made in another copy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: Option<usize>,
    /// The value chosen wherever both copies had changed one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settled: Vec<Judgment>,
    /// What it changes: it puts back this case's values where they stand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rest: Vec<Judgment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Redaction {
    pub of: Words,
    /// Each record that lost some words, with the hash of its line as it now is.
    pub rewritten: Vec<(usize, Hash)>,
}

/// Where a record that was merged or recovered came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    /// The hash that it was first given, by which every copy knows it.
    pub id: Hash,
    /// What the items that it added are called here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub adds: Vec<ItemId>,
    /// The hypotheses that its priors leave out only because its author's copy did not have them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub without: Vec<HypId>,
}

impl Origin {
    pub fn new(id: Hash, adds: Vec<ItemId>) -> Self {
        let without = Vec::new();
        Self { id, adds, without }
    }
}

/// A posterior as it was shown at the time: each hypothesis's odds in decibels, separated by
/// spaces.
///
/// The state never depends on it. It lets a long trail be listed without evaluating the case once
/// for every record, and it stays text until a record is looked at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Estimate(CompactString);

impl Estimate {
    pub fn of(belief: &Belief) -> Self {
        let odds =
            |leaf| round_to(decibels(belief.chance(Place::nth(leaf)).log_odds), 10).to_string();
        Self(
            (0..belief.logs().len())
                .map(odds)
                .collect::<Vec<_>>()
                .join(" ")
                .into(),
        )
    }

    pub fn belief(&self) -> Option<Belief> {
        let log = |odds: &str| {
            let log_odds = odds.parse::<f64>().ok()? / decibels(1.0);
            Some(if log_odds < -30.0 {
                log_odds
            } else {
                Chance { log_odds }.p().ln()
            })
        };
        Belief::from_logs(self.0.split(' ').map(log).collect::<Option<_>>()?)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Given by the first record, and by the first that a newer format adds. It holds from there
    /// on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<u32>,
    pub n: usize,
    /// Whether words have been taken out of it, so that it no longer gives its own hash.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redacted: bool,
    pub time: Timestamp,
    /// The case's date, where it differs from the date in UTC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub day: Option<Date>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone: Option<Zone>,
    pub author: CompactString,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Box<Origin>>,
    pub act: Act,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: String,
    /// The estimate just before, where time or a change of model has moved it since the previous
    /// record.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before_db: Option<Estimate>,
    pub after_db: Estimate,
    /// Random, and dropped by a redaction, so that the hash cannot confirm a guess at what was
    /// removed.
    #[serde(default, skip_serializing_if = "is_default")]
    salt: CompactString,
}

static RON: LazyLock<ron::Options> =
    LazyLock::new(|| ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME));

impl Record {
    pub fn new(n: usize, stamp: &Stamp, act: Act, reason: &str, after: Estimate) -> Self {
        Self {
            format: (n == 1).then_some(FORMAT),
            n,
            redacted: false,
            origin: None,
            salt: format_compact!("{:016x}", getrandom::u64().unwrap_or_default()),
            time: stamp.time,
            day: Some(stamp.today).filter(|&day| day != utc_date(stamp.time)),
            zone: stamp.zone.clone(),
            author: stamp.author.as_str().into(),
            act,
            reason: reason.trim().to_owned(),
            before_db: None,
            after_db: after,
        }
    }

    /// Appends the record's line to `out`, and gives its hash.
    pub fn write(&self, previous: Option<Hash>, out: &mut Vec<u8>) -> Result<Hash> {
        self.write_claiming(previous, None, out)
    }

    /// Appends the line of a record that has lost some words, under the hash that it `had`. Gives
    /// the hash of what it now says.
    pub fn rewrite(mut self, previous: Option<Hash>, had: Hash, out: &mut Vec<u8>) -> Result<Hash> {
        self.redacted = true;
        self.salt.clear();
        self.write_claiming(previous, Some(had), out)
    }

    fn write_claiming(
        &self,
        previous: Option<Hash>,
        claim: Option<Hash>,
        out: &mut Vec<u8>,
    ) -> Result<Hash> {
        let text = RON.to_string(self).map_err(Error::new)?;
        let body = text.strip_suffix(')').unwrap_or(&text).as_bytes();
        let hash = Hash::of(previous, body);
        for part in [
            body,
            HASH_OPENS,
            &claim.unwrap_or(hash).0,
            HASH_CLOSES,
            b"\n",
        ] {
            out.extend_from_slice(part);
        }
        Ok(hash)
    }

    pub fn read(line: &[u8]) -> Result<Self> {
        RON.from_bytes(line).map_err(|error| Error::new(error.code))
    }
}

pub fn utc_date(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

/// A SHA-256, as the 64 hexadecimal digits that the file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hash([u8; 64]);

crate::case::stored_as_string!(Hash);

const HASH_OPENS: &[u8] = b",hash:\"";
const HASH_CLOSES: &[u8] = b"\")";

impl Hash {
    pub fn of(previous: Option<Self>, body: &[u8]) -> Self {
        let digest = Sha256::new()
            .chain_update(previous.as_ref().map_or(&[][..], |hash| &hash.0))
            .chain_update(body)
            .finalize();
        Self(std::array::from_fn(|at| {
            b"0123456789abcdef"[usize::from(digest[at / 2] >> (4 - at % 2 * 4) & 15)]
        }))
    }

    /// Splits a whole line into the bytes that are hashed and the hash that it claims.
    pub fn split(line: &[u8]) -> Option<(&[u8], Self)> {
        let (rest, digits) = line.strip_suffix(HASH_CLOSES)?.split_last_chunk()?;
        Some((rest.strip_suffix(HASH_OPENS)?, Self(*digits)))
    }

    fn stored(&self) -> String {
        self.to_string()
    }

    fn from_stored(digits: &str) -> Result<Self> {
        let digits = digits.as_bytes().try_into();
        digits.map(Self).map_err(|_| Error::new("it is not a hash"))
    }

    pub fn starts_with(&self, digits: &str) -> bool {
        self.0.starts_with(digits.to_ascii_lowercase().as_bytes())
    }
}

impl Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

/// Whether a line says that a redaction rewrote it.
pub fn is_marked_redacted(line: &[u8]) -> bool {
    memmem::find(&line[..line.len().min(48)], b",redacted:true,").is_some()
}

/// Reads one of the numbers at the start of a line, `format` or `n`, even if the rest of the line
/// is unreadable.
pub fn leading_number(line: &[u8], key: &str) -> Option<usize> {
    let start = String::from_utf8_lossy(&line[..line.len().min(48)]);
    let mut fields = start
        .strip_prefix('(')?
        .split([',', ')'])
        .take(2)
        .filter_map(|field| field.split_once(':'));
    fields
        .find(|(name, _)| name.trim() == key)?
        .1
        .trim()
        .parse()
        .ok()
}
