//! The date on which a case is evaluated. It follows from the instant and the history, and not from
//! where the reader is, so colleagues see one estimate.

use std::borrow::Cow;

use compact_str::CompactString;
use foldhash::HashMap;
use jiff::Timestamp;
use jiff::civil::Date;

use super::history::{Entry, History};
use super::record::{Stamp, utc_date};
use super::zone::Zone;
use crate::case::ItemId;
use crate::inference::Model;

/// Sound clocks differ by less than this, even after a wait for the lock.
const SLACK_SECONDS: i64 = 120;
/// How long an author's zone counts once the others have gone on without them. It is also the
/// longest jump into the future that a few records are believed over this clock.
const MONTH_SECONDS: i64 = 31 * 86_400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Today {
    /// The date on which everyone evaluates the case, unless it pins one.
    pub case: Date,
    /// The date of what this user enters now: their own, unless their clock seems to be slow.
    pub own: Date,
    pub doubt: Option<ClockDoubt>,
}

impl Today {
    /// Where there is no history to go by.
    pub fn alone(date: Date) -> Self {
        Self {
            case: date,
            own: date,
            doubt: None,
        }
    }

    /// The date for a preview of this user's change, in which what they date today counts.
    pub fn for_preview(&self) -> Date {
        self.case.max(self.own)
    }
}

/// A record is dated after the present, so either its clock or this one is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClockDoubt {
    /// The record that is furthest ahead, and its time.
    pub record: usize,
    pub time: Timestamp,
    /// The date that the case is held at, so that its items go on counting.
    pub held_at: Option<Date>,
    /// Items that counted when they were entered, and are dated too far ahead to count now.
    pub left_out: Vec<ItemId>,
}

/// What a run of records says about the date. A history keeps one up to date, since the date is
/// asked for at every key.
#[derive(Clone, Debug, Default)]
pub(super) struct Calendar {
    /// Where each author last worked, and when. Merged records need not be in order of time.
    zones: HashMap<CompactString, (Timestamp, Zone)>,
    latest_time: Option<Timestamp>,
    /// The date never goes back, even when its author travels west.
    latest_day: Option<Date>,
}

impl Calendar {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut calendar = Self::default();
        for entry in entries {
            calendar.note(entry);
        }
        calendar
    }

    pub fn note(&mut self, entry: &Entry) {
        self.latest_time = self.latest_time.max(Some(entry.time));
        if Some(entry.day) > self.latest_day && is_of_its_own_day(entry) {
            self.latest_day = Some(entry.day);
        }
        let Some(zone) = &entry.zone else { return };
        match self.zones.get_mut(&entry.author) {
            Some(latest) if entry.time >= latest.0 => *latest = (entry.time, zone.clone()),
            Some(_) => {}
            None => {
                let first = (entry.time, zone.clone());
                self.zones.insert(entry.author.clone(), first);
            }
        }
    }

    fn zones(&self) -> Zones<'_> {
        let zones = self.zones.iter();
        zones
            .map(|(author, (time, zone))| (author.as_str(), (*time, zone)))
            .collect()
    }
}

impl History {
    /// The dates at the instant of `now`, for someone who is only reading.
    pub fn today(&self, now: &Stamp) -> Today {
        self.today_with(now, None)
    }

    /// The date on which the case is evaluated now: the one that it pins, or else its own today.
    pub fn as_of(&self, now: &Stamp) -> Date {
        self.case().as_of(self.today(now).case)
    }

    /// The case as it stands, evaluated on that date.
    pub fn model_now(&self, now: &Stamp) -> Model {
        Model::new(self.case().clone(), self.as_of(now))
    }

    /// The stamp for a new record. It bears the case's date as that will be with the record in it.
    pub fn dated(&self, stamp: &Stamp) -> Stamp {
        Stamp {
            today: self.today_with(stamp, stamp.zone.as_ref()).case,
            ..stamp.clone()
        }
    }

    /// `own_zone` counts as that of a record made `now`.
    fn today_with(&self, now: &Stamp, own_zone: Option<&Zone>) -> Today {
        let mut calendar = Cow::Borrowed(self.calendar());
        let mut ahead = Vec::new();
        let is_to_come = |time| seconds_between(now.time, time) > SLACK_SECONDS;
        if calendar.latest_time.is_some_and(is_to_come) {
            let past: Vec<&Entry>;
            (ahead, past) = self.entries().iter().partition(|it| is_to_come(it.time));
            calendar = Cow::Owned(Calendar::of(past));
        }
        let mut zones = calendar.zones();
        if let Some(zone) = own_zone {
            zones.insert(&now.author, (now.time, zone));
        }
        // Records of format 1 have no zone, which leaves only the reader's.
        let date = furthest_date(&zones, now.time).unwrap_or(now.today);
        let date = calendar.latest_day.map_or(date, |day| day.max(date));
        let mut today = Today {
            case: date,
            ..Today::alone(now.today)
        };
        ahead.sort_by_key(|entry| entry.time);
        let Some(furthest) = ahead.last() else {
            return today;
        };

        let is_outvoted = 2 * ahead.len() > self.len();
        let believed = if is_outvoted {
            &ahead[..]
        } else {
            within_reach(&ahead, now.time)
        };
        let needed = believed.iter().flat_map(|entry| self.dates_reached(entry));
        let held_at = needed.map(|(_, date)| date).max().filter(|it| *it > date);
        if let Some(held_at) = held_at {
            today.case = held_at;
            today.own = held_at;
        }
        let is_pinned = self.case().frame().as_of.is_some();
        let doubt = ClockDoubt {
            record: furthest.n,
            time: furthest.time,
            held_at: held_at.filter(|_| !is_pinned),
            left_out: self.left_out(today.case),
        };
        let matters = is_outvoted
            || is_ahead(self.last(), now.time)
            || doubt.held_at.is_some()
            || !doubt.left_out.is_empty();
        today.doubt = matters.then_some(doubt);
        today
    }

    /// The dates, as they now stand, of a record's items that had come when it was made.
    fn dates_reached(&self, entry: &Entry) -> impl Iterator<Item = (ItemId, Date)> {
        let ids = entry.delta.items.iter().map(|item| item.id);
        ids.filter_map(|id| Some((id, self.case().get(id)?)))
            .filter(|(_, item)| !item.retracted)
            .flat_map(|(id, item)| {
                let dates = std::iter::once(item.date.day()).chain(item.last_day());
                dates.map(move |date| (id, date))
            })
            .filter(|(_, date)| *date <= entry.day)
    }

    fn left_out(&self, as_of: Date) -> Vec<ItemId> {
        if self.case().frame().as_of.is_some() {
            return Vec::new();
        }
        let later = self.entries().iter().filter(|entry| entry.day > as_of);
        let mut ids: Vec<ItemId> = later
            .flat_map(|entry| self.dates_reached(entry))
            .map(|(id, _)| id)
            .filter(|&id| {
                self.case()
                    .get(id)
                    .is_some_and(|item| item.date.day() > as_of)
            })
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

type Zones<'a> = HashMap<&'a str, (Timestamp, &'a Zone)>;

/// The date of whichever present author is furthest ahead, so that everyone's items count.
fn furthest_date(zones: &Zones, now: Timestamp) -> Option<Date> {
    let latest = zones.values().map(|(time, _)| *time).max()?;
    zones
        .values()
        .filter(|(time, _)| seconds_between(*time, latest) <= MONTH_SECONDS)
        .filter_map(|(_, zone)| zone.date_at(now))
        .max()
}

/// Of records in order of time, those that follow on from now with no long jump.
fn within_reach<'a>(ahead: &'a [&'a Entry], now: Timestamp) -> &'a [&'a Entry] {
    let mut reached = now;
    for (index, entry) in ahead.iter().enumerate() {
        if seconds_between(reached, entry.time) > MONTH_SECONDS {
            return &ahead[..index];
        }
        reached = entry.time;
    }
    ahead
}

fn seconds_between(earlier: Timestamp, later: Timestamp) -> i64 {
    later.as_second() - earlier.as_second()
}

fn is_ahead(entry: &Entry, now: Timestamp) -> bool {
    seconds_between(now, entry.time) > SLACK_SECONDS
}

/// False for a record that was made while the case was held at a later date.
fn is_of_its_own_day(entry: &Entry) -> bool {
    const FURTHEST_EAST_SECONDS: i64 = 14 * 3600;
    let furthest_east = Timestamp::from_second(entry.time.as_second() + FURTHEST_EAST_SECONDS);
    furthest_east.is_ok_and(|time| entry.day <= utc_date(time))
}
