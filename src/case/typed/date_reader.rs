//! Reading a date for what it is to be used as, which settles its century and which end of a vague
//! one is meant.

use jiff::ToSpan;
use jiff::civil::Date;

use super::date::{Century, DateOrder, TypedDate};
use super::number::tidy;
use super::period::Period;
use super::when::When;
use crate::text::quote;
use crate::{Result, refuse};

/// How far ahead a two-digit year may lie, where it is not the date of evidence.
const YEARS_AHEAD: i16 = 30;

#[derive(Clone, Copy, Debug)]
pub struct DateReader {
    /// What "today" means, and the date of an item that has none. A case may pin it.
    pub today: Date,
    /// The real date, or the pinned one if that is later. Nothing has happened after it.
    present: Date,
    place: TypedWhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TypedWhere {
    Alone,
    /// Among others, which may show the order of day and month. A sheet is read again on other
    /// days, so it cannot say "today".
    Sheet(Option<DateOrder>),
}

impl DateReader {
    pub fn on(today: Date) -> Self {
        Self {
            today,
            present: today,
            place: TypedWhere::Alone,
        }
    }

    #[must_use]
    pub fn pinned(self, as_of: Option<Date>) -> Self {
        let today = as_of.unwrap_or(self.today);
        Self {
            today,
            present: self.present.max(today),
            ..self
        }
    }

    #[must_use]
    pub fn in_sheet(self, order: Option<DateOrder>) -> Self {
        Self {
            place: TypedWhere::Sheet(order),
            ..self
        }
    }

    /// When something happened.
    pub fn event(self, text: &str) -> Result<When> {
        // It is already tomorrow for a colleague further east.
        self.read(text, Century::ending(self.present.saturating_add(1.day())))
            .or_else(|error| self.recent_day(text).map(When::from).ok_or(error))
    }

    /// A day and a month with no year, such as "3 Jan", if there was one in the last six months.
    fn recent_day(self, text: &str) -> Option<Date> {
        if self.place != TypedWhere::Alone || !text.contains(char::is_alphabetic) {
            return None;
        }
        let recently = self.today.saturating_sub(6.months())..=self.today;
        let in_year =
            |year: i16| match TypedDate::recognise(&format!("{text} {year}"), self.ahead()) {
                Some(TypedDate::Plain(day)) if recently.contains(&day) => Some(day),
                _ => None,
            };
        in_year(self.today.year()).or_else(|| in_year(self.today.year() - 1))
    }

    /// When something stopped, or is going to.
    pub fn ending(self, text: &str) -> Result<When> {
        let when = self.read(text, self.ahead())?;
        let Period { first, last } = when.period();
        Ok(if first > self.present {
            when.entered_on(last)
        } else {
            when
        })
    }

    /// For a deadline or an as-of date.
    pub fn last_day(self, text: &str) -> Result<Date> {
        Ok(known(self.ending(text)?)?.period().last)
    }

    /// As [`Self::last_day`], where a date that is not known is as good as none.
    pub fn last_day_if_known(self, text: &str) -> Result<Option<Date>> {
        let when = self.ending(text)?;
        Ok((!when.is_unknown()).then(|| when.period().last))
    }

    /// For when a case was resolved or a gut estimate given, where a vague date stops at today.
    pub fn day_reached(self, text: &str) -> Result<Date> {
        Ok(known(self.ending(text)?)?.day())
    }

    /// For the start of a window.
    pub fn first_day(self, text: &str) -> Result<Date> {
        Ok(known(self.ending(text)?)?.period().first)
    }

    fn ahead(self) -> Century {
        Century::ending(self.present.saturating_add(YEARS_AHEAD.years()))
    }

    fn read(self, text: &str, century: Century) -> Result<When> {
        let text = text.trim();
        if let Some(typed) = TypedDate::recognise(text, century) {
            let day = match self.place {
                TypedWhere::Alone => typed.alone(text),
                TypedWhere::Sheet(order) => typed.in_order(text, order),
            };
            return day.map(When::from);
        }
        let days_ahead = ["yesterday", "today", "tomorrow"]
            .into_iter()
            .zip(-1..=1)
            .find(|(word, _)| self.place == TypedWhere::Alone && *word == tidy(text));
        if let Some((_, days)) = days_ahead {
            return Ok(self.today.saturating_add(i32::days(days)).into());
        }
        match Period::parse(text, century) {
            Some(Period::UNKNOWN) => Ok(When::worded(text, Period::UNKNOWN, self.today)),
            Some(period) => Ok(When::worded(text, period, self.present)),
            None => refuse!("{} is not a date", quote(text);
                "type it like 2026-03-14, 14 March 2026, March 2026 or early 2026"),
        }
    }
}

fn known(when: When) -> Result<When> {
    if when.is_unknown() {
        refuse!("this date cannot be unknown"; "say roughly when, like March 2026, or give none");
    }
    Ok(when)
}

/// Reads a date that stands alone. A vague one gives its last day.
pub fn read_date(text: &str, today: Date) -> Result<Date> {
    DateReader::on(today).last_day(text)
}

/// Reads a pinned as-of date. Blank or `today` means that the case follows the calendar.
pub fn read_as_of(text: &str, today: Date) -> Result<Option<Date>> {
    if matches!(&*tidy(text), "" | "today") {
        Ok(None)
    } else {
        read_date(text, today).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    const TODAY: Date = date(2027, 1, 8);

    #[test]
    fn forms_of_a_day() {
        let forms = [
            "2026-03-14",
            "2026/3/14",
            "14 March 2026",
            "Sat, Mar 14th, 2026",
            "14-Mar-26",
            "14.03.2026",
            "3/14/26",
            "2026-03-14T23:30:00Z",
            "3/14/2026 9:05 PM",
            "20260314",
            "2026年3月14日",
        ];
        for text in forms {
            let read = DateReader::on(TODAY).event(text);
            assert_eq!(read, Ok(date(2026, 3, 14).into()), "{text}");
        }
    }

    #[test]
    fn doubtful_dates_are_refused() {
        for text in ["03/04/2026", "2026-02-30", "14 March", "soon", "46095"] {
            assert!(DateReader::on(TODAY).event(text).is_err(), "{text}");
        }
        assert!(read_date("unknown", TODAY).is_err());
    }

    #[test]
    fn a_vague_date_counts_on_its_last_day_or_when_entered() {
        let reader = DateReader::on(TODAY);
        let day = |reader: DateReader, text| reader.event(text).unwrap().day();
        assert_eq!(day(reader, "Sept 2002"), date(2002, 9, 30));
        assert_eq!(day(reader, "2027"), TODAY);
        assert_eq!(day(reader, "Unknown"), TODAY);
        assert_eq!(reader.ending("2027").unwrap().day(), TODAY);
        assert_eq!(reader.ending("Q2 2027").unwrap().day(), date(2027, 6, 30));

        let exercise = reader.pinned(Some(date(2002, 9, 15)));
        assert_eq!(day(exercise, "Sept 2002"), date(2002, 9, 30));
        assert_eq!(day(exercise, "n.d."), date(2002, 9, 15));
    }

    #[test]
    fn only_evidence_cannot_have_a_two_digit_year_in_the_future() {
        let reader = DateReader::on(TODAY);
        let day = |reader: DateReader, text| reader.event(text).unwrap().day();
        assert_eq!(day(reader, "14-Oct-62"), date(1962, 10, 14));
        assert_eq!(day(reader, "8 Jan 27"), TODAY);
        assert_eq!(day(reader, "14 Oct 30"), date(1930, 10, 14));
        assert_eq!(reader.last_day("14 Oct 30"), Ok(date(2030, 10, 14)));
        assert_eq!(reader.last_day("14 Oct 62"), Ok(date(1962, 10, 14)));
        let exercise = reader.pinned(Some(date(1962, 10, 1)));
        assert_eq!(day(exercise, "14-Oct-62"), date(1962, 10, 14));
    }

    #[test]
    fn what_is_stored_reads_back_on_any_day() {
        for text in [
            "2026-03-14",
            "Oct '62",
            "2027",
            "2031",
            "unknown",
            "141530ZMAR26",
        ] {
            let when = DateReader::on(TODAY).event(text).unwrap();
            let stored = ron::to_string(&when).unwrap();
            assert_eq!(ron::from_str::<When>(&stored).unwrap().typed(), text);
            assert_eq!(ron::from_str::<When>(&stored).unwrap(), when);
        }
        assert!(ron::from_str::<When>("\"2026-03-14 per Heron\"").is_err());
        assert_eq!(size_of::<Option<When>>(), 16);
    }
}
