//! What a column's heading means, before its cells are looked at.

use serde::Deserialize;

use super::layouts::diagnostic::Measure;
use super::layouts::ratios::Unit;
use super::vocabulary::{VOCABULARY, is_filler, sign, squashed, words};
use crate::case::{Field, marking};
use crate::exchange::grid::key;

/// A hypothesis's name is empty where the heading gives none.
#[derive(Clone, Debug, PartialEq)]
pub enum Heading {
    Field(Field),
    /// `P(E|name)`.
    Likelihood(String),
    /// `LR(name)`, or `name (dB)`.
    Ratio(String, Unit),
    /// A diagnostic test's accuracy for a hypothesis.
    Test(String, Measure),
    Otherwise,
    Prior,
    /// Whether each item was seen, in other words than ours.
    Outcome,
    /// The hypotheses, where each has a row.
    Names,
    /// Which hypothesis each row speaks for.
    Direction,
    Id,
    Retracted,
    /// An item's marking under another name than Classification, such as TLP.
    Marking,
    /// The classification of the case as a whole, which a CSV has nowhere else to keep.
    CaseMarking,
    /// What else weighs the items, likewise.
    CaseSettings,
    /// The day on which a vague date in that field counts.
    CountsOn(Field),
    /// The sheet's own running estimate.
    Posterior,
    /// Anything else that is worked out from the other columns.
    Result,
    /// A number that is a result beside other columns of values, and could be anything without.
    Vague,
    /// It may change what a row means, in a way that only the user can tell.
    Doubtful,
    /// Known to belong in the notes.
    Aside,
    Ignored,
    Unknown,
}

/// What an entry of the vocabulary stands for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Term {
    Evidence,
    Names,
    Notes,
    Links,
    Files,
    HalfLife,
    Id,
    Otherwise,
    Retracted,
    CaseMarking,
    CaseSettings,
    DateCountsOn,
    UntilCountsOn,
    Outcome,
    Status,
    Direction,
    Doubtful,
    Sensitivity,
    Specificity,
    FalseAlarms,
    Positive,
    Negative,
    Posterior,
    Working,
    Prior,
    Ratios(Unit),
    IfTrue,
    IfFalse,
    Likelihood,
    Vague,
    Aside,
}

pub const CASE_MARKING: &str = "Case marking";
pub const CASE_SETTINGS: &str = "Case settings";
/// The column whose first row says what an output leaves out.
pub const WITHHELD: &str = "Withheld";

/// No heading that we know is longer, even with a hypothesis's name in it.
const LONGEST: usize = 1000;

impl Term {
    fn heading(self, name: &str) -> Heading {
        let name = name.to_owned();
        match self {
            Self::Evidence => Heading::Unknown,
            Self::Names => Heading::Names,
            Self::Notes => Heading::Field(Field::Notes),
            Self::Links => Heading::Field(Field::Links),
            Self::Files => Heading::Field(Field::Files),
            Self::HalfLife => Heading::Field(Field::HalfLife),
            Self::Id => Heading::Id,
            Self::Otherwise => Heading::Otherwise,
            Self::Retracted => Heading::Retracted,
            Self::CaseMarking => Heading::CaseMarking,
            Self::CaseSettings => Heading::CaseSettings,
            Self::DateCountsOn => Heading::CountsOn(Field::Date),
            Self::UntilCountsOn => Heading::CountsOn(Field::Until),
            Self::Outcome | Self::Status => Heading::Outcome,
            Self::Direction => Heading::Direction,
            Self::Doubtful => Heading::Doubtful,
            Self::Sensitivity => Heading::Test(name, Measure::Sensitivity),
            Self::Specificity => Heading::Test(name, Measure::Specificity),
            Self::FalseAlarms => Heading::Test(name, Measure::FalseAlarms),
            Self::Positive => Heading::Test(name, Measure::Positive),
            Self::Negative => Heading::Test(name, Measure::Negative),
            Self::Posterior => Heading::Posterior,
            Self::Working => Heading::Result,
            Self::Prior => Heading::Prior,
            Self::Ratios(unit) => Heading::Ratio(name, unit),
            Self::IfTrue => Heading::Likelihood("H".to_owned()),
            Self::IfFalse => Heading::Likelihood("¬H".to_owned()),
            Self::Likelihood => Heading::Likelihood(name),
            Self::Vague => Heading::Vague,
            Self::Aside => Heading::Aside,
        }
    }
}

impl Heading {
    pub fn of(heading: &str) -> Self {
        if !may_be_known(heading) {
            return Self::Unknown;
        }
        let plain = without_aside(heading);
        let formula = Self::of_formula(plain);
        let mut known = formula.or_else(|| Self::of_ours(heading));
        if known.is_none() && plain != heading {
            known = Self::of_ours(plain);
        }
        let term = || Some(VOCABULARY.columns.meaning(plain)?.heading(""));
        known
            .or_else(term)
            .or_else(|| Self::of_pattern(plain))
            .unwrap_or(Self::Unknown)
    }

    fn of_ours(heading: &str) -> Option<Self> {
        /// More letters than any field's label or marking's heading has.
        const MOST_LETTERS: usize = 32;
        let mut letters = heading.chars().filter(|c| c.is_alphanumeric());
        if letters.nth(MOST_LETTERS).is_some() {
            return None;
        }
        let key = key(heading);
        if key != "classification" && marking::is_marking_heading(&key) {
            return Some(Self::Marking);
        }
        let is_it = |field: &Field| {
            let letters = field.label().chars().filter(char::is_ascii_alphabetic);
            letters.map(|c| c.to_ascii_lowercase()).eq(key.chars())
        };
        Field::ALL.into_iter().find(is_it).map(Self::Field)
    }

    /// `P(…)` and `LR(…)`, which take a name exactly as it is typed.
    fn of_formula(heading: &str) -> Option<Self> {
        let (function, inside) = call(heading)?;
        if ["LR", "lr", "Ratio", "ratio"].contains(&function) && !["+", "-", "−"].contains(&inside)
        {
            return Some(Self::Ratio(inside.to_owned(), Unit::Plain));
        }
        let inside = probability_of(heading)?;
        let closed = squashed(inside);
        if closed.contains(")/p(") && closed.matches('|').count() == 2 {
            return Some(Self::Ratio(String::new(), Unit::Plain));
        }
        if [")p(", ")×p(", ")xp("].iter().any(|it| closed.contains(it)) {
            return Some(Self::Result);
        }
        let Some((event, given)) = conditional(heading) else {
            let is_joint = inside.contains(['∩', '∧', '&', ',']) || inside.contains(" and ");
            let is_working = is_joint || event_rank(inside) == Some(0);
            return Some(if is_working {
                Self::Result
            } else {
                Self::Prior
            });
        };
        let rank = |side| event_rank(side).unwrap_or(usize::MAX);
        Some(if rank(given) < rank(event) {
            Self::Posterior
        } else if key(given) == "otherwise" {
            Self::Otherwise
        } else {
            Self::Likelihood(given.to_owned())
        })
    }

    fn of_pattern(heading: &str) -> Option<Self> {
        let (term, rest) = VOCABULARY.columns.pattern(heading)?;
        let rest = match call(rest) {
            Some(("", inside)) => inside,
            _ => rest,
        };
        let linked = rest.split_once(' ');
        let linked = linked.filter(|(link, _)| VOCABULARY.links.contains(&*link.to_lowercase()));
        let name = linked.map_or(rest, |(_, name)| name.trim());
        let formula = Self::of_formula(name);
        Some(match term.heading(name) {
            Self::Test(_, measure) if linked.is_none() => Self::Test(String::new(), measure),
            Self::Likelihood(_) if formula.is_some() => formula?,
            Self::Likelihood(_) | Self::Ratio(..)
                if formula.is_some() || words(name).all(|word| is_filler(&word)) =>
            {
                term.heading("")
            }
            Self::Likelihood(_) | Self::Ratio(..) if linked.is_none() && is_loaded(name) => {
                Self::Doubtful
            }
            heading => heading,
        })
    }

    /// Whether its cells weigh the evidence.
    pub fn holds_values(&self) -> bool {
        matches!(self, Self::Likelihood(_) | Self::Ratio(..) | Self::Test(..))
    }

    /// Whether it could just as well be a hypothesis's own name.
    pub fn may_be_a_name(&self) -> bool {
        matches!(
            self,
            Self::Unknown
                | Self::Aside
                | Self::Vague
                | Self::Doubtful
                | Self::Names
                | Self::Direction
                | Self::Outcome
        )
    }
}

/// Every cell near the top of a sheet is tried as a heading, and most are numbers.
fn may_be_known(heading: &str) -> bool {
    heading.len() <= LONGEST && heading.contains(|c: char| c.is_alphabetic() || c == '#')
}

/// What stands before the first bracket, and what is within it, of a text that ends in a bracket.
fn call(text: &str) -> Option<(&str, &str)> {
    let opened = text.strip_suffix(|c| sign(c) == Some(')'))?;
    let (function, inside) = opened.split_once(|c| sign(c) == Some('('))?;
    let inside = inside.trim();
    (!inside.is_empty()).then_some((function, inside))
}

/// What is within `P(…)`.
pub fn probability_of(text: &str) -> Option<&str> {
    let (function, inside) = call(text.trim_matches(['*', '$', '`', ' ']))?;
    let mut functions = ["p", "pr", "prob"].iter();
    functions
        .any(|it| function.trim().eq_ignore_ascii_case(it))
        .then_some(inside)
}

/// The two sides of `P(event|given)`.
pub fn conditional(heading: &str) -> Option<(&str, &str)> {
    let inside = probability_of(without_aside(heading))?;
    let sides = inside.split_once(|c| sign(c) == Some('|'));
    let (event, given) = sides.or_else(|| inside.split_once(" given "))?;
    Some((event.trim_end_matches('\\').trim(), given.trim()))
}

/// How surely a side of `P(…|…)` stands for the evidence. The surest is 0.
pub fn event_rank(side: &str) -> Option<usize> {
    let side = side.to_lowercase();
    let side = side.trim_end_matches(|c: char| c.is_numeric() || c == '_');
    VOCABULARY.events.iter().position(|event| event == side)
}

/// A heading without a final `%`, `(%)`, `(95% CI)` or the like.
fn without_aside(heading: &str) -> &str {
    let heading = heading.trim_end_matches([' ', '%', ',']);
    let aside = heading.strip_suffix([')', ']']);
    match aside.and_then(|it| it.rsplit_once(['(', '['])) {
        Some((start, aside)) if start.ends_with(' ') || aside.contains('%') => {
            let aside = squashed(aside);
            let mut known = VOCABULARY.asides.iter();
            let is_known = known.any(|it| squashed(it) == aside);
            if is_known { start.trim_end() } else { heading }
        }
        _ => heading,
    }
}

/// Whether a name has a word that suggests some other number than a hypothesis's.
pub fn is_loaded(name: &str) -> bool {
    VOCABULARY.columns.hints(name).next().is_some()
}

/// Whether a heading suggests a number that describes an item, such as its quality.
pub fn is_about_the_item(heading: &str) -> bool {
    VOCABULARY
        .columns
        .hints(heading)
        .any(|term| term == Term::Aside)
}

/// Headings that stand for the evidence when no column is called that.
pub fn is_like_evidence(heading: &str) -> bool {
    may_be_known(heading) && VOCABULARY.columns.meaning(heading) == Some(Term::Evidence)
}

/// Whether it marks its row as a header.
pub fn is_known(heading: &str) -> bool {
    match Heading::of(heading) {
        Heading::Unknown => is_like_evidence(heading),
        Heading::Aside | Heading::Vague | Heading::Doubtful | Heading::Direction => false,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_is_known_by_its_label() {
        for field in Field::ALL {
            let heading = Heading::of_ours(field.label());
            assert_eq!(heading, Some(Heading::Field(field)));
        }
    }

    #[test]
    fn headings_are_read_however_they_are_typed() {
        let name = || "Attack (air)".to_owned();
        let unnamed = String::new;
        for (expected, texts) in [
            (
                Heading::Likelihood(name()),
                "P(E|Attack (air)); p ( e | Attack (air) ); Pr[E|Attack (air)]; \
                 P（E｜Attack (air)）; P(E|Attack (air)) %; Likelihood if Attack (air); \
                 P(data given Attack (air))",
            ),
            (
                Heading::Ratio(name(), Unit::Plain),
                "LR(Attack (air)); Bayes factor for Attack (air); Attack (air) LR",
            ),
            (
                Heading::Ratio(unnamed(), Unit::Plain),
                "LR; Likelihood ratio (95% CI); Estimated Bayes factor; P(E|H)/P(E|¬H)",
            ),
            (
                Heading::Ratio(unnamed(), Unit::Decibels),
                "dB; Weight of evidence (dB); LR in decibels",
            ),
            (
                Heading::Test(unnamed(), Measure::Negative),
                "LR-; LR− [derived]; Negative LR; LR(-); LR- / absent",
            ),
            (
                Heading::Posterior,
                "P(H|E); P(D|+); Post-test probability; Posterior Leak",
            ),
            (
                Heading::Result,
                "Running total (dB); Prior × likelihood; P(E|H)P(H); P(E)",
            ),
            (
                Heading::Prior,
                "Prior odds; P(H); Pre-test probability; Prior (dB)",
            ),
            (Heading::Doubtful, "Adjusted LR; Absent?"),
            (Heading::Field(Field::ReviewBy), "REVIEW_BY"),
            (Heading::Unknown, "Evidence type; Total war; Chance"),
        ] {
            for text in texts.split("; ") {
                assert_eq!(Heading::of(text), expected, "{text}");
            }
        }
    }
}
