//! The ratings of an Analysis of Competing Hypotheses matrix. The numbers that they become are our
//! assumption.

use crate::case::{Prob, Ratio, Scale};
use crate::exchange::sheet::columns::Column;
use crate::exchange::sheet::is_blank;

pub const MAPPING: &str = "ratings count as ratios (CC, C, N and NA are 1, since being consistent \
    proves nothing; I is 1:2 and II is 1:4)";

pub const PROVISIONAL: &str =
    "those ratios are an assumption, so the rated items are provisional and on the review list";

pub const NUMBERS: &str = "the numbers from -2 to 2 were read as the ratings II, I, N, C and CC";

pub const HOW_TO_RATE: &str = "rate it CC, C, N, I or II";

pub fn is_rating(cell: &str) -> bool {
    Ratio::rating(without_comment(cell)).is_some()
}

/// A dash or N/A alone is a blank in a sheet of numbers, and a rating only beside clear ones.
pub fn is_clear_rating(cell: &str) -> bool {
    !is_blank(cell) && is_rating(cell)
}

pub fn credibility(cell: &str) -> Option<Prob> {
    let meaning = match cell.to_lowercase().as_str() {
        "high" | "h" => "High (100%)",
        "medium" | "med" | "moderate" | "m" => "Medium (75%)",
        "low" | "l" => "Low (50%)",
        _ => return None,
    };
    Prob::parse(meaning, Scale::standard()).ok()
}

/// A weighted score, or a formula's placeholder for one.
pub fn is_score(cell: &str) -> bool {
    cell.replace(',', ".")
        .replace('−', "-")
        .trim_end_matches('%')
        .parse::<f64>()
        .is_ok()
        || cell.eq_ignore_ascii_case("false")
}

/// Whether a column holds ratings, apart from the scores that such matrices mix in and the odd
/// slip.
pub fn holds_ratings(column: &Column) -> bool {
    let rated = column.cells.iter().filter(|it| is_rating(it)).count();
    let has_scores = || column.cells.iter().any(|it| is_score(it));
    let has_clear = || column.cells.iter().any(|it| is_clear_rating(it));
    let others = column.values().filter(|it| !is_rating(it) && !is_score(it));
    // Beside numbers, a dash is only a blank.
    rated > 0 && (has_clear() || !has_scores()) && rated >= others.count()
}

/// The rating that a whole number from -2 to 2 stands for.
fn numbered(cell: &str) -> Option<&'static str> {
    let number: i8 = cell.trim_matches('*').replace('−', "-").parse().ok()?;
    ["II", "I", "N", "C", "CC"]
        .get(usize::try_from(number.checked_add(2)?).ok()?)
        .copied()
}

fn is_numbered(column: &Column) -> bool {
    column.values().next().is_some() && column.values().all(|cell| numbered(cell).is_some())
}

fn has_a_negative(column: &Column) -> bool {
    column
        .values()
        .any(|cell| matches!(numbered(cell), Some("I" | "II")))
}

/// The columns that make up a matrix of ratings, if at least two do.
pub fn rated_among(columns: &[&Column]) -> Vec<usize> {
    let is_clear =
        |it: &&Column| holds_ratings(it) && it.cells.iter().any(|it| is_clear_rating(it));
    let is_zero_or_dash = |it: &&Column| it.cells.iter().all(|cell| matches!(*cell, "0" | "-"));
    let has_dash = |it: &&Column| it.cells.contains(&"-");
    let has_zero = |it: &&Column| it.cells.contains(&"0");
    let has_words = columns.iter().any(is_clear)
        || (columns.iter().all(is_zero_or_dash)
            && columns.iter().any(has_dash)
            && columns.iter().any(has_zero));
    let has_numbers = !has_words
        && columns
            .iter()
            .any(|it| is_numbered(it) && has_a_negative(it));
    let is_rated = |column: &&&Column| {
        let is_plain = |cell: &&str| is_rating(cell) || numbered(cell) == Some("N");
        let is_worded = holds_ratings(column) || column.cells.iter().all(is_plain);
        !column.cells.is_empty() && (has_words && is_worded || has_numbers && is_numbered(column))
    };
    let rated: Vec<usize> = columns.iter().filter(is_rated).map(|it| it.index).collect();
    if rated.len() > 1 { rated } else { Vec::new() }
}

/// How one matrix writes its ratings. In all of them, 0 is neutral.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    /// Whether they are the numbers from -2 to 2.
    pub has_numbers: bool,
    /// Whether a dash is the opposite of a plus. Among letters it is only a blank.
    pub has_signs: bool,
}

impl Notation {
    /// `None` unless the hypotheses' columns are a matrix of ratings.
    pub fn of(columns: &[&Column]) -> Option<Self> {
        rated_among(columns).first()?;
        let cells = || {
            columns
                .iter()
                .flat_map(|column| column.cells.iter().copied())
        };
        let is_lettered = |cell: &str| is_clear_rating(cell) && cell.contains(char::is_alphabetic);
        let is_signed = |cell: &str| {
            is_clear_rating(cell) && cell.trim_matches('*').starts_with(['+', '-', '−'])
        };
        Some(Self {
            has_numbers: !cells().any(is_clear_rating)
                && columns.iter().any(|it| has_a_negative(it)),
            has_signs: cells().any(is_signed) || !cells().any(is_lettered),
        })
    }

    pub fn read(self, cell: &str) -> Option<Ratio> {
        match numbered(cell) {
            Some(rating) if self.has_numbers || rating == "N" => Ratio::rating(rating),
            _ if is_dash(cell) && (self.has_numbers || !self.has_signs) => None,
            _ => Ratio::rating(without_comment(cell)),
        }
    }

    /// Whether a row's cells are ratings. A 0 beside other numbers is a score.
    pub fn rates<'a>(self, cells: impl Iterator<Item = &'a str>) -> bool {
        let mut has_rating = false;
        let mut has_score = false;
        for cell in cells {
            match self.read(cell) {
                Some(_) if !is_score(cell) => return true,
                Some(_) => has_rating = true,
                None => has_score |= is_score(cell),
            }
        }
        has_rating && !has_score
    }
}

fn is_dash(cell: &str) -> bool {
    matches!(cell, "-" | "–" | "—" | "−")
}

/// The rating in `I (weak)`. A number in brackets is no mere comment.
pub fn without_comment(cell: &str) -> &str {
    match cell.strip_suffix(')').and_then(|it| it.split_once(" (")) {
        Some((rating, comment)) if comment.starts_with(char::is_alphabetic) => rating,
        _ => cell,
    }
}
