//! A typed probability: a number, a frequency, odds, a range or an estimative word.

use std::borrow::Cow;
use std::fmt::{self, Display};

use compact_str::{CompactString, format_compact};

use super::number::{decimal, same_number, simple};
use super::range::{Bare, TypedRange};
use crate::case::{Chance, Scale, round_to};
use crate::text::{list, quote};
use crate::{Error, Result, limits, refuse};

/// What was typed, and the range that it meant at the time. A plain number is a range of no width.
#[derive(Clone, Debug, PartialEq)]
pub struct Prob {
    text: CompactString,
    low: f64,
    high: f64,
}

impl Prob {
    /// Reads a value that stands alone, so that a bare number above 1 is a percentage.
    pub fn parse(text: &str, scale: &Scale) -> Result<Self> {
        Self::read(text, None, scale)
    }

    /// Reads a value whose neighbours may have settled how bare numbers are meant.
    ///
    /// It is inlined so that the value is built where it is kept. Handing it up through each
    /// caller's `Result` took a large sheet longer than reading the digits.
    #[inline(always)]
    pub fn read(text: &str, bare: Option<Bare>, scale: &Scale) -> Result<Self> {
        let (text, low, high) = match Self::plain_value(text, bare) {
            Some(value) => (text, value, value),
            None => Self::text_and_ends(text, bare, scale)?,
        };
        Ok(Self {
            text: text.into(),
            low,
            high,
        })
    }

    /// A large sheet is nearly all plain numbers, which are worth a short way through.
    #[inline]
    fn plain_value(text: &str, bare: Option<Bare>) -> Option<f64> {
        let (number, has_percent_sign) = simple(text)?;
        let is_percent = has_percent_sign || bare == Some(Bare::Percent);
        let value = if is_percent { number / 100.0 } else { number };
        (value <= 1.0).then_some(value)
    }

    /// The part of a text that is kept, and the low and high ends that it means.
    fn text_and_ends<'t>(
        text: &'t str,
        bare: Option<Bare>,
        scale: &Scale,
    ) -> Result<(&'t str, f64, f64)> {
        let text = text.trim();
        limits::NAME.check_text(text)?;
        let span = TypedRange::of(text);
        // A probability has no value apart from its range's middle, so an estimate stands alone.
        let estimate = span.and(text.split_once(['(', '[']));
        let text = estimate.map_or(text, |(estimate, _)| estimate.trim_end());
        let (low, high) = match span {
            Some(span) if span.bare && bare.or(span.suggests()) == Some(Bare::Percent) => {
                (span.low / 100.0, span.high / 100.0)
            }
            Some(span) => (span.low, span.high),
            None => Self::word(text, scale)?,
        };
        if low > high {
            refuse!("the range {} runs backwards", quote(text); "put the lower end first");
        }
        if !(low >= 0.0 && high <= 1.0) {
            refuse!(
                "{} is not between 0 and 100%", quote(text);
                "a probability cannot be more than certain"
            );
        }
        Ok((text, low, high))
    }

    /// A word on the scale, or any word with its meaning spelt out: `likely (55-80%)`.
    fn word(text: &str, scale: &Scale) -> Result<(f64, f64)> {
        let spelt_out = || {
            let (word, meaning) = text.strip_suffix(')')?.rsplit_once('(')?;
            let span = TypedRange::of(meaning)
                .filter(|span| !span.bare && !word.contains(|c: char| c.is_ascii_digit()))?;
            Some((span.low, span.high))
        };
        if let Some(ends) = scale.meaning(text).or_else(spelt_out) {
            return Ok(ends);
        }
        let error = Error::new(format!("{} is not a probability", quote(text)));
        if text.starts_with(char::is_alphabetic) {
            let words = list(scale.bands.iter().map(|band| band.word()));
            return Err(error.fix(format!("type a number such as 80%, or one of {words}")));
        }
        Err(error.fix("type it like 80%, 0.8, 8 in 10, 4:1 or 60-80%"))
    }

    /// A value that was worked out rather than typed. It keeps every digit and shows a few.
    pub fn computed(low: f64, high: f64) -> Self {
        let readable = |p: f64| match Chance::of(p).brief() {
            text if TypedRange::of(&text).is_some() => text,
            _ => format!("{p:e}"),
        };
        let from = readable(low);
        let to = readable(high);
        let text = if from == to {
            from.into()
        } else {
            format_compact!("{from} to {to}")
        };
        Self { text, low, high }
    }

    /// A number from a document, which is a fraction whatever stands beside it.
    pub fn fraction(value: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&value) {
            refuse!(
                "the number {value} is not a fraction from 0 to 1";
                "write a percentage as a string, such as \"80%\""
            );
        }
        // Adding zero turns a negative zero into a plain one.
        let value = value + 0.0;
        let text = if value == 0.0 || value > 1e-9 {
            format_compact!("{value}")
        } else {
            format_compact!("{value:e}")
        };
        Ok(Self {
            text,
            low: value,
            high: value,
        })
    }

    pub fn typed(&self) -> &str {
        &self.text
    }

    pub fn low(&self) -> f64 {
        self.low
    }

    pub fn high(&self) -> f64 {
        self.high
    }

    /// The point estimate.
    pub fn mid(&self) -> f64 {
        self.low.midpoint(self.high)
    }

    /// Whether it was typed as odds in decibels, which suits a prior and never a likelihood.
    pub fn is_in_decibels(&self) -> bool {
        matches!(
            self.text.as_bytes(),
            [.., b'0'..=b'9' | b' ', b'd' | b'D', b'b' | b'B']
        )
    }

    pub fn is_range(&self) -> bool {
        self.low < self.high
    }

    /// Whether the two stand for the same numbers, however they were typed.
    pub fn means(&self, other: &Self) -> bool {
        same_number(self.low, other.low) && same_number(self.high, other.high)
    }

    #[must_use]
    pub fn scaled(&self, by: f64) -> Self {
        Self::computed((self.low * by).min(1.0), (self.high * by).min(1.0))
    }

    /// Moves by a step of a few points, in ever smaller steps near the ends, and never onto 0 or
    /// 100%.
    #[must_use]
    pub fn nudged(&self, up: bool) -> Self {
        let tail = [
            0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03,
        ];
        let middle = (1..20).map(|step| f64::from(step) / 20.0);
        let mut rungs = tail
            .into_iter()
            .chain(middle)
            .chain(tail.into_iter().rev().map(|p| 1.0 - p));
        let mid = self.mid();
        let next = if up {
            rungs.find(|&p| p > mid + 1e-9)
        } else {
            rungs.rfind(|&p| p < mid - 1e-9)
        };
        let Some(next) = next else {
            return self.clone();
        };
        let reach = (self.high - mid).min(next).min(1.0 - next);
        let low = round_to((next - reach) * 100.0, 4);
        let high = round_to((next + reach) * 100.0, 4);
        let text = if low < high {
            format_compact!("{low}-{high}%")
        } else {
            format_compact!("{low}%")
        };
        Self {
            text,
            low: low / 100.0,
            high: high / 100.0,
        }
    }

    /// How it was read, in percent: "80%", "55–80%".
    pub fn reading(&self) -> String {
        let low = Chance::of(self.low).brief();
        if !self.is_range() {
            return low;
        }
        let high = Chance::of(self.high).brief();
        format!("{}–{high}", low.trim_end_matches('%'))
    }

    /// Text that means these same numbers in any file, on any scale, beside any other value.
    pub fn portable(&self) -> String {
        let shown = self.to_string();
        let same =
            |span: TypedRange| same_number(self.low, span.low) && same_number(self.high, span.high);
        let percent = |p: f64| round_to(p * 100.0, 6);
        match TypedRange::of(&shown) {
            Some(span) if same(span) => shown,
            Some(_) if self.is_range() => format!("{}..{}", self.low, self.high),
            Some(_) => self.low.to_string(),
            None if shown.ends_with(')') => shown,
            None => format!("{shown} ({}-{}%)", percent(self.low), percent(self.high)),
        }
    }

    /// The typed text, followed by its numbers wherever the text alone would not give them back.
    fn stored(&self) -> Cow<'_, str> {
        match Self::from_stored(&self.text) {
            Ok(alone) if alone == *self => Cow::Borrowed(&self.text),
            _ => Cow::Owned(format!("{}={:?}..{:?}", self.text, self.low, self.high)),
        }
    }

    fn from_stored(text: &str) -> Result<Self> {
        const NO_WORDS: &Scale = &Scale {
            name: String::new(),
            bands: Vec::new(),
        };
        let pinned = || {
            let (text, numbers) = text.rsplit_once('=')?;
            let (low, high) = numbers.split_once("..")?;
            Some(Self {
                text: text.into(),
                low: decimal(low)?,
                high: decimal(high)?,
            })
            .filter(|prob| prob.low <= prob.high && prob.high <= 1.0)
        };
        pinned().map_or_else(|| Self::parse(text, NO_WORDS), Ok)
    }
}

super::stored_as_string!(Prob);

/// What was typed, with the percent sign that a bare percentage left out.
impl Display for Prob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare_percent =
            TypedRange::of(&self.text).is_some_and(|span| span.bare && span.high > self.high * 2.0);
        write!(f, "{}{}", self.text, if bare_percent { "%" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::typed::BareNumbers;

    fn ends(text: &str) -> (f64, f64) {
        let prob = Prob::parse(text, Scale::standard()).unwrap();
        (prob.low, prob.high)
    }

    #[test]
    fn every_form_of_eighty_percent() {
        for text in [
            "80%",
            "80 %",
            "0.8",
            ".8",
            "0,8",
            "8e-1",
            "80",
            "8 in 10",
            "8 out of 10",
            "8/10",
            "4:1",
            "８０％",
            "80\u{a0}%",
            "~80%",
            "About 80",
            "80 percent",
            "1 to 4 against",
            "8 x 10^-1",
            "80 (95% CI 71–88)",
            "0.8 (0.7-0.9)",
        ] {
            assert_eq!(ends(text), (0.8, 0.8), "{text}");
        }
    }

    #[test]
    fn ranges_share_a_unit() {
        for text in [
            "60-80%",
            "60–80%",
            "0.6..0.8",
            "60 to 80%",
            "60% - 80",
            "6-8 in 10",
            "6e-1-8e-1",
            "good (60-80%)",
        ] {
            assert_eq!(ends(text), (0.6, 0.8), "{text}");
        }
        assert_eq!(ends("1-5"), (0.01, 0.05));
        assert_eq!(ends("0.5-5"), (0.005, 0.05));
        assert_eq!(ends("Very  Likely"), (0.8, 0.95));
    }

    #[test]
    fn long_odds_in_words_and_in_decibels() {
        assert_eq!(ends("1:1 million").0, 1.0 / 1_000_001.0);
        assert_eq!(ends("one in a billion").0, 1e-9);
        assert_eq!(ends("−20 dB").0, 0.01 / 1.01);
        assert_eq!(ends("0dB").0, 0.5);
    }

    #[test]
    fn a_band_answers_to_its_adverb() {
        assert_eq!(ends("almost certainly"), ends("almost certain"));
        assert_eq!(ends("Probably"), ends("likely"));
    }

    #[test]
    fn a_separator_before_three_digits_means_thousands() {
        for text in [
            "1 in 20,000",
            "1 in 20.000",
            "1/20 000",
            "1 in 20 thousand",
            "0.050 in 1,000",
        ] {
            assert_eq!(ends(text).0, 5e-5, "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "120%",
            "-5%",
            "NaN",
            "inf",
            "1e-400",
            "3 in 2",
            "0/0",
            "0:0",
            "80-60%",
            "maybe",
            "1:1,125",
            "80% (30%)",
        ] {
            assert!(Prob::parse(text, Scale::standard()).is_err(), "{text}");
        }
    }

    #[test]
    fn one_beside_eighty_is_one_percent_and_stays_so() {
        let mut bare = BareNumbers::default();
        bare.note("A", "80");
        bare.note("B", "1");
        let one = Prob::read("1", Some(bare.clone().settle().unwrap()), Scale::standard()).unwrap();
        assert_eq!(
            (one.mid(), one.to_string(), one.portable()),
            (0.01, "1%".to_owned(), "1%".to_owned())
        );
        assert_eq!(Prob::from_stored(&one.stored()).unwrap(), one);
        bare.note("C", "0.2");
        assert!(bare.settle().unwrap_err().to_string().contains("0.2 (C)"));
    }

    #[test]
    fn a_word_keeps_the_numbers_it_meant() {
        let likely = Prob::parse("likely", &Scale::built_in()[1]).unwrap();
        assert_eq!(Prob::from_stored(&likely.stored()).unwrap(), likely);
        assert_eq!(ends(&likely.portable()), (0.55, 0.75));
    }

    #[test]
    fn nudging_never_reaches_certainty() {
        let top = (0..50).fold(Prob::computed(0.82, 0.82), |prob, _| prob.nudged(true));
        assert_eq!(top.typed(), "99.99%");
        assert_eq!(Prob::computed(0.6, 0.8).nudged(false).typed(), "55-75%");
    }
}
