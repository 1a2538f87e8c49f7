//! A computed probability, and how numbers are written for people.

use std::f64::consts::LN_10;
use std::fmt::{self, Display};

use crate::text::thousands;

/// A probability held as log-odds, so that neither end rounds to certainty.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Chance {
    pub log_odds: f64,
}

impl Chance {
    pub fn of(p: f64) -> Self {
        Self {
            log_odds: p.ln() - (-p).ln_1p(),
        }
    }

    pub fn p(self) -> f64 {
        1.0 / (1.0 + (-self.log_odds).exp())
    }

    /// The natural logarithm of the probability, which holds values too small for [`Self::p`].
    pub fn ln(self) -> f64 {
        self.log_odds.min(0.0) - (-self.log_odds.abs()).exp().ln_1p()
    }

    #[must_use]
    pub fn not(self) -> Self {
        Self {
            log_odds: -self.log_odds,
        }
    }

    pub fn is_impossible(self) -> bool {
        self.log_odds == f64::NEG_INFINITY
    }

    /// As [`Display`], without a needless ".0": for values that were chosen rather than computed.
    pub fn brief(self) -> String {
        self.to_string().replace(".0%", "%")
    }

    /// As [`Self::narrow`], without a needless ".0".
    pub fn short(self) -> String {
        self.narrow().replace(".0%", "%")
    }

    /// To the nearest point, unless that would hide how near it is to 0 or 100%.
    pub fn whole(self) -> String {
        if (0.02..0.98).contains(&self.p()) {
            format!("{}%", round_to(self.p() * 100.0, 0))
        } else {
            self.short()
        }
    }

    /// At most eight columns, for tables.
    pub fn narrow(self) -> String {
        let text = self.to_string();
        if text.len() <= 8 {
            return text;
        }
        // With five decimals or more, it lies within 0.001 points of an end.
        match self.decimals() {
            decimals @ ..=4 => format!("{}%", round_to(self.p() * 100.0, decimals)),
            _ if self.log_odds < 0.0 => "<0.001%".to_owned(),
            _ => ">99.999%".to_owned(),
        }
    }

    /// Enough decimals of a percentage to show two digits of the distance from 0% or 100%.
    fn decimals(self) -> usize {
        let rarer = Self {
            log_odds: -self.log_odds.abs(),
        };
        let distance = rarer.p() * 100.0;
        if distance >= 0.995 {
            return 1;
        }
        (1.0 - (distance * 1.005).log10().floor()).min(9.0) as usize
    }
}

impl Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = self.decimals();
        let percent = round_to(self.p() * 100.0, decimals);
        let text = if self.is_impossible() {
            "0%".to_owned()
        } else if self.not().is_impossible() {
            "100%".to_owned()
        } else if self.log_odds < 0.0 && decimals > 3 {
            format!("1 in {}", magnitude(-self.ln()))
        } else if decimals > 6 {
            ">99.99999%".to_owned()
        } else if decimals == 1 {
            format!("{percent:.1}%")
        } else {
            format!("{percent}%")
        };
        f.pad(&text)
    }
}

/// Rounds half up, as people do, and is not thrown by the last bits of a computed half.
pub fn round_to(value: f64, decimals: usize) -> f64 {
    let scale = 10f64.powi(decimals as i32);
    // Adding zero turns a negative zero into a plain one.
    (value * scale + 1e-7f64.copysign(value)).round() / scale + 0.0
}

/// A number of 1 or more, given by its natural logarithm: "2.5", "14", "12,500", "2.4 million",
/// "10^40".
pub fn magnitude(log: f64) -> String {
    let value = log.exp();
    if value >= 1e15 {
        return format!("10^{:.0}", log / LN_10);
    }
    for (unit, name) in [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")] {
        if value >= unit * 0.9995 {
            return format!("{} {name}", round_to(value / unit, 1));
        }
    }
    if value >= 1000.0 {
        // Three significant digits.
        let step = 10f64.powf(value.log10().floor() - 2.0);
        return thousands((round_to(value / step, 0) * step) as u64);
    }
    let decimals = match value {
        ..1.1 => 2,
        ..10.0 => 1,
        _ => 0,
    };
    round_to(value, decimals).to_string()
}

/// A natural logarithm of a ratio, in decibels.
pub fn decibels(log_ratio: f64) -> f64 {
    log_ratio * 10.0 / LN_10
}

/// A change of probability in percentage points, with its sign.
pub fn points(change: f64) -> String {
    format!("{:+.1}", round_to(change * 100.0, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_shows_as_0_or_100() {
        let shown = [
            0.0,
            1.0 / 2.4e6,
            5e-5,
            0.003,
            2.0 / 11.0,
            0.3125,
            0.4,
            0.99,
            0.999_872,
            1.0 - 1e-12,
            1.0,
        ];
        let expected = [
            "0%",
            "1 in 2.4 million",
            "1 in 20,000",
            "0.3%",
            "18.2%",
            "31.3%",
            "40.0%",
            "99.0%",
            "99.987%",
            ">99.99999%",
            "100%",
        ];
        assert_eq!(shown.map(|p| Chance::of(p).to_string()), expected);
        assert_eq!(
            Chance {
                log_odds: -400.0 * LN_10
            }
            .to_string(),
            "1 in 10^400"
        );
        assert_eq!(Chance { log_odds: 5000.0 }.narrow(), ">99.999%");
    }

    #[test]
    fn a_tiny_fall_is_not_minus_zero() {
        assert_eq!([points(-1e-9), points(0.286)], ["+0.0", "+28.6"]);
    }

    #[test]
    fn a_narrow_column_gives_a_bound_only_beyond_it() {
        for (p, shown) in [
            (9e-5, "0.009%"),
            (2.5e-5, "0.0025%"),
            (1e-5, "0.001%"),
            (9e-6, "<0.001%"),
            (1.0 - 2.5e-5, "99.9975%"),
            (1.0 - 2.5e-6, ">99.999%"),
        ] {
            assert_eq!(Chance::of(p).narrow(), shown);
        }
    }
}
