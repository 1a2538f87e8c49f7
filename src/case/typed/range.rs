//! The forms in which a probability is typed as numbers: a percentage, a frequency, odds or a range.

use std::fmt::Display;

use compact_str::CompactString;

use super::number::{
    count, decimal, factor, from_decibels, range_cuts, simple, tidy, with_interval,
};
use crate::{Result, refuse};

/// How to read a number that has no unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bare {
    Fraction,
    Percent,
}

/// Two ends, and whether they still lack a unit.
#[derive(Clone, Copy)]
pub(super) struct TypedRange {
    pub low: f64,
    pub high: f64,
    pub bare: bool,
}

impl TypedRange {
    fn exact(value: f64) -> Self {
        Self {
            low: value,
            high: value,
            bare: false,
        }
    }

    /// The reading that a bare value asks for. 0 and 1 fit either.
    pub fn suggests(self) -> Option<Bare> {
        let inside = |end: f64| end > 0.0 && end < 1.0;
        if !self.bare {
            None
        } else if self.high > 1.0 {
            Some(Bare::Percent)
        } else if inside(self.low) || inside(self.high) {
            Some(Bare::Fraction)
        } else {
            None
        }
    }

    /// `0.8` or `80%`.
    fn plain(text: &str) -> Option<Self> {
        let (value, percent) = simple(text)?;
        Some(Self {
            bare: !percent,
            ..Self::exact(if percent { value / 100.0 } else { value })
        })
    }

    fn single(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(plain) = Self::plain(text) {
            return Some(plain);
        }
        if let Some(number) = ["%", "percent", "per cent"]
            .iter()
            .find_map(|unit| text.strip_suffix(unit))
        {
            return Some(Self::exact(decimal(number)? / 100.0));
        }
        if let Some((part, whole)) = split_frequency(text) {
            return Some(Self::exact(count(part)? / count(whole)?));
        }
        if let Some(level) = text.strip_suffix("db") {
            let odds = from_decibels(level)?;
            return Some(Self::exact(odds / (1.0 + odds)));
        }
        let against = text.strip_suffix(" against");
        let against = against.and_then(|odds| odds.split_once(':').or(odds.split_once(" to ")));
        if let Some((pro, con)) = against
            .map(|(con, pro)| (pro, con))
            .or(text.split_once(':'))
        {
            return Some(Self::exact(factor(pro)? / (factor(pro)? + factor(con)?)));
        }
        let power = || text.contains('^').then(|| factor(text))?;
        decimal(text).or_else(power).map(|value| Self {
            bare: true,
            ..Self::exact(value)
        })
    }

    /// One end of a range as a fraction. Both ends share a unit, so a bare end borrows the other's.
    fn in_unit_of(self, other_end: &str) -> Option<f64> {
        if !self.bare {
            return Some(self.low);
        }
        if other_end.contains('%') || other_end.contains("cent") {
            return Some(self.low / 100.0);
        }
        let (_, whole) = split_frequency(other_end)?;
        Some(self.low / count(whole)?)
    }

    fn range(from: &str, to: &str) -> Option<Self> {
        let low = Self::single(from)?;
        let high = Self::single(to)?;
        if low.bare && high.bare {
            return Some(Self {
                low: low.low,
                high: high.low,
                bare: true,
            });
        }
        Some(Self {
            low: low.in_unit_of(to)?,
            high: high.in_unit_of(from)?,
            bare: false,
        })
    }

    pub fn of(text: &str) -> Option<Self> {
        if let Some(plain) = Self::plain(text) {
            return Some(plain);
        }
        if let Some((from, to)) = text.split_once('-')
            && simple(from).is_some()
            && simple(to).is_some()
        {
            return Self::range(from, to);
        }
        let text = tidy(text);
        if let Some([estimate, low, high]) = with_interval(&text) {
            return Self::single(estimate).filter(|_| Self::range(low, high).is_some());
        }
        Self::single(&text)
            .or_else(|| range_cuts(&text).find_map(|(from, _, to)| Self::range(from, to)))
    }
}

/// The part and the whole of `8 in 10`.
fn split_frequency(text: &str) -> Option<(&str, &str)> {
    [" in ", " out of ", "/"]
        .iter()
        .find_map(|word| text.split_once(word))
}

/// Watches the bare numbers of one item or one sheet, which must all be read one way.
#[derive(Clone, Debug)]
pub struct BareNumbers<Place> {
    percent: Option<(Place, CompactString)>,
    fraction: Option<(Place, CompactString)>,
}

impl<Place> Default for BareNumbers<Place> {
    fn default() -> Self {
        Self {
            percent: None,
            fraction: None,
        }
    }
}

impl<Place> BareNumbers<Place> {
    #[inline]
    pub fn note(&mut self, place: Place, text: &str) {
        let is_fraction = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
        // One more plain fraction tells nothing new.
        if self.fraction.is_none() || !text.strip_prefix("0.").is_some_and(is_fraction) {
            self.note_any(place, text);
        }
    }

    fn note_any(&mut self, place: Place, text: &str) {
        let text = text.trim();
        let first = match TypedRange::of(text).and_then(TypedRange::suggests) {
            Some(Bare::Percent) => &mut self.percent,
            Some(Bare::Fraction) => &mut self.fraction,
            None => return,
        };
        first.get_or_insert_with(|| (place, text.into()));
    }

    #[must_use]
    pub fn and(self, later: Self) -> Self {
        Self {
            percent: self.percent.or(later.percent),
            fraction: self.fraction.or(later.fraction),
        }
    }

    pub fn settle(self) -> Result<Bare>
    where
        Place: Display,
    {
        match (self.percent, self.fraction) {
            (Some((big_at, big)), Some((small_at, small))) => {
                refuse!(
                    "{big} ({big_at}) reads as a percentage but {small} ({small_at}) as a fraction";
                    "add % to the percentages"
                )
            }
            (Some(_), None) => Ok(Bare::Percent),
            _ => Ok(Bare::Fraction),
        }
    }
}
