//! Sizes beyond which input is refused. Each is far above real use, and listed in
//! `docs/formats.md`.

use crate::text::thousands;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    pub of: &'static str,
}

pub const HYPOTHESES: Limit = Limit {
    most: 200,
    of: "hypotheses in a case",
};
pub const ITEMS: Limit = Limit {
    most: 500_000,
    of: "items in a case",
};
pub const LIKELIHOODS: Limit = Limit {
    most: 10_000_000,
    of: "likelihoods (items times hypotheses) in a case",
};
pub const READINGS: Limit = Limit {
    most: 100,
    of: "readings of one item",
};
pub const PROVENANCE: Limit = Limit {
    most: 100,
    of: "links and attached files of one item",
};
/// Each one doubles the work of an evaluation.
pub const DOUBTED_ASSUMPTIONS: Limit = Limit {
    most: 6,
    of: "assumptions below 100% in a case",
};
pub const NAME: Limit = Limit {
    most: 200,
    of: "characters in a name or a typed value",
};
pub const TEXT: Limit = Limit {
    most: 20_000,
    of: "characters in a text",
};
pub const RETURNS: Limit = Limit {
    most: 10_000,
    of: "returns, or submissions, from a panel",
};
pub const FOLDER: Limit = Limit {
    most: 10_000,
    of: "files in a folder of a panel's sheets",
};
pub const CASES: Limit = Limit {
    most: 2_000,
    of: "cases read at once",
};
pub const MEMBERS: Limit = Limit {
    most: 500,
    of: "members in a room",
};
pub const MEMBER_NAME: Limit = Limit {
    most: 60,
    of: "characters in a name given in a room",
};
pub const REASON: Limit = Limit {
    most: 400,
    of: "characters in a member's reason",
};
pub const ANSWERS: Limit = Limit {
    most: 300,
    of: "answers from one phone in one round",
};
pub const REQUEST: Limit = Limit {
    most: 16 << 10,
    of: "bytes in the head, or the body, of a request to a room",
};
pub const MEMBER_REQUESTS: Limit = Limit {
    most: 10,
    of: "requests a second from a member",
};
pub const STRANGER_REQUESTS: Limit = Limit {
    most: 200,
    of: "requests a second from those at one address who have not joined",
};
pub const CONNECTIONS: Limit = Limit {
    most: 800,
    of: "connections to a room at once",
};
pub const CONNECTIONS_FROM_ONE: Limit = Limit {
    most: 200,
    of: "connections at once from one other computer",
};
pub const DRAWS: Limit = Limit {
    most: 1_000_000,
    of: "draws",
};
pub const DRAWN: Limit = Limit {
    most: 50_000_000,
    of: "draws times hypotheses",
};
/// The sampler's steps shorten as a table grows, so ten times the rows take about twenty times as
/// long.
pub const COUNTS: Limit = Limit {
    most: 10_000,
    of: "rows in a table of counts, at one for each region and period",
};
pub const EVENTS: Limit = Limit {
    most: 2_000_000,
    of: "rows of events or strata, before they are summed",
};
pub const COVARIATES: Limit = Limit {
    most: 50,
    of: "covariates",
};
pub const COLUMNS: Limit = Limit {
    most: 5000,
    of: "columns in a sheet",
};
pub const CELLS: Limit = Limit {
    most: 20_000_000,
    of: "cells in a sheet",
};
pub const WORKBOOK: Limit = Limit {
    most: 512 << 20,
    of: "bytes in an unpacked workbook",
};
pub const MARKDOWN: Limit = Limit {
    most: 16 << 20,
    of: "bytes in a Markdown file",
};
pub const OBJECTS: Limit = Limit {
    most: 1_500_000,
    of: "opening brackets in a document",
};
pub const VALUES: Limit = Limit {
    most: 15_000_000,
    of: "commas in a document",
};
/// Both parsers keep to this by themselves.
#[cfg(feature = "internals")]
pub const NESTING: Limit = Limit {
    most: 128,
    of: "levels of nesting in a document",
};
pub const CASE_FILE: Limit = Limit {
    most: 1 << 30,
    of: "bytes in a case file",
};
pub const INPUT_FILE: Limit = Limit {
    most: 256 << 20,
    of: "bytes in a document or sheet",
};
pub const ATTACHED_FILE: Limit = Limit {
    most: 2 << 30,
    of: "bytes in an attached file",
};

/// A test checks these against the manual.
#[cfg(feature = "internals")]
pub const ALL: [Limit; 35] = [
    HYPOTHESES,
    ITEMS,
    LIKELIHOODS,
    READINGS,
    PROVENANCE,
    DOUBTED_ASSUMPTIONS,
    NAME,
    TEXT,
    RETURNS,
    FOLDER,
    CASES,
    MEMBERS,
    MEMBER_NAME,
    REASON,
    ANSWERS,
    REQUEST,
    MEMBER_REQUESTS,
    STRANGER_REQUESTS,
    CONNECTIONS,
    CONNECTIONS_FROM_ONE,
    DRAWS,
    DRAWN,
    COUNTS,
    EVENTS,
    COVARIATES,
    COLUMNS,
    CELLS,
    WORKBOOK,
    MARKDOWN,
    OBJECTS,
    VALUES,
    NESTING,
    INPUT_FILE,
    ATTACHED_FILE,
    CASE_FILE,
];

impl Limit {
    pub fn check(self, count: usize) -> Result<()> {
        if count > self.most {
            let what = format!(
                "{} is over the limit of {} {}",
                thousands(count as u64),
                thousands(self.most as u64),
                self.of
            );
            return Err(Error::new(what).of_kind(ErrorKind::OverLimit));
        }
        Ok(())
    }

    pub fn check_text(self, text: &str) -> Result<()> {
        if text.len() <= self.most {
            Ok(())
        } else {
            self.check(text.chars().count())
        }
    }
}

pub fn check_size(items: usize, hypotheses: usize) -> Result<()> {
    ITEMS
        .check(items)
        .and_then(|()| LIKELIHOODS.check(items * hypotheses))
}
