//! An item's date, which may be vaguer than a day.

use std::sync::Arc;

use compact_str::{CompactString, ToCompactString, format_compact};
use jiff::ToSpan;
use jiff::civil::Date;

use super::date::{Century, long_date};
use super::period::Period;
use crate::text::quote;
use crate::{Error, Result};

/// A day, or words such as "Sept 2002" with the day on which they count.
///
/// It has no `Display`: whatever shows one chooses among the methods here, and [`Self::day`] is for
/// arithmetic alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct When(WhenForm);

#[derive(Clone, Debug, PartialEq, Eq)]
enum WhenForm {
    Day(Date),
    Worded(Date, Arc<Worded>),
}

#[derive(Debug, PartialEq, Eq)]
struct Worded {
    text: CompactString,
    period: Period,
}

impl From<Date> for When {
    fn from(day: Date) -> Self {
        Self(WhenForm::Day(day))
    }
}

impl When {
    /// It counts on its last day, or on the day that it was `entered` if that is sooner.
    pub(super) fn worded(text: &str, period: Period, entered: Date) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let text = words.join(" ").into();
        let day = if period.first == period.last {
            period.last
        } else {
            period.last.min(entered)
        };
        Self(WhenForm::Worded(day, Arc::new(Worded { text, period })))
    }

    /// The same words, as if entered on another day.
    #[must_use]
    pub fn entered_on(&self, day: Date) -> Self {
        match self.words() {
            Some(words) => Self::worded(words, self.period(), day),
            None => self.clone(),
        }
    }

    /// Saying the same again does not move the day on which it counts.
    #[must_use]
    pub fn replacing(self, old: &Self) -> Self {
        if self.period() == old.period() {
            self.entered_on(old.day())
        } else {
            self
        }
    }

    /// The day on which it counts.
    pub fn day(&self) -> Date {
        let (WhenForm::Day(day) | WhenForm::Worded(day, _)) = self.0;
        day
    }

    /// That day, if it cannot be told from the words alone.
    pub fn day_entered(&self) -> Option<Date> {
        Some(self.day()).filter(|&day| day != self.period().last)
    }

    /// What was said, however it was spelt and whenever it was entered.
    pub fn period(&self) -> Period {
        match &self.0 {
            WhenForm::Day(day) => Period::day(*day),
            WhenForm::Worded(_, worded) => worded.period,
        }
    }

    pub fn is_vague(&self) -> bool {
        self.period().first != self.period().last
    }

    pub fn is_unknown(&self) -> bool {
        self.period() == Period::UNKNOWN
    }

    /// `None` for a plain day.
    pub fn words(&self) -> Option<&str> {
        match &self.0 {
            WhenForm::Day(_) => None,
            WhenForm::Worded(_, worded) => Some(&worded.text),
        }
    }

    /// Its words, or else its day in a `strftime` format.
    pub fn formatted(&self, format: &str) -> String {
        let day = || self.day().strftime(format).to_string();
        self.words().map_or_else(day, str::to_owned)
    }

    /// "2026-03-02" or "Sept 2002".
    pub fn typed(&self) -> String {
        self.words()
            .map_or_else(|| self.day().to_string(), str::to_owned)
    }

    /// "2 Mar 2026" or "Sept 2002".
    pub fn long(&self) -> String {
        self.words()
            .map_or_else(|| long_date(self.day()), str::to_owned)
    }

    /// As [`Self::long`], where no heading says that it is a date.
    pub fn caption(&self) -> String {
        if self.is_unknown() {
            "date unknown".to_owned()
        } else {
            self.long()
        }
    }

    /// As [`Self::long`], to follow a word such as "since".
    pub fn in_prose(&self) -> String {
        if self.is_unknown() {
            "an unknown date".to_owned()
        } else {
            self.long()
        }
    }

    /// "on 2 Mar 2026", "in Sept 2002" or "on an unknown date".
    pub fn on(&self) -> String {
        let prose = self.in_prose();
        let first_word = prose.split(' ').next().unwrap_or_default().to_lowercase();
        match first_word.as_str() {
            "in" | "during" | "sometime" => prose,
            _ if self.is_vague() && !self.is_unknown() => format!("in {prose}"),
            _ => format!("on {prose}"),
        }
    }

    fn stored(&self) -> CompactString {
        match self.words() {
            Some(words) => format_compact!("{} {words}", self.day()),
            None => self.day().to_compact_string(),
        }
    }

    fn from_stored(stored: &str) -> Result<Self> {
        let Some((day, words)) = stored.split_once(' ') else {
            return stored.parse::<Date>().map(Self::from).map_err(Error::new);
        };
        let day: Date = day.parse().map_err(Error::new)?;
        match Period::parse(words, Century::ending(day.saturating_add(50.years()))) {
            Some(period) => Ok(Self::worded(words, period, day)),
            None => Err(Error::new(format!("{} is not a date", quote(words)))),
        }
    }
}

super::stored_as_string!(When);
