//! Finding the dates that are typed among words, as in "Will they attack by 31 May?".

use std::ops::Range;

use self::Word::{Day, Month, Of, Other, Preposition, Quarter, Whole, Year};
use crate::case::{MONTHS, TypedDate};

pub(super) const DATE: &str = "[date]";

const PREPOSITIONS: [&str; 10] = [
    "after", "before", "by", "during", "early", "in", "late", "mid", "since", "until",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    /// A date with no space in it, such as 2026-05-31.
    Whole,
    Day,
    Month,
    Quarter,
    Year,
    Of,
    Preposition,
    Other,
}

fn kind_of(word: &str) -> Word {
    let lowered = word.to_lowercase();
    let is_month = |name: &&str| {
        *name == lowered
            || (name.starts_with(&lowered) && (lowered.len() == 3 || lowered == "sept"))
    };
    let is_day = |text: &str| {
        let mut endings = ["st", "nd", "rd", "th"].into_iter();
        let digits = endings.find_map(|it| text.strip_suffix(it)).unwrap_or(text);
        digits.parse().is_ok_and(|day: u8| (1..=31).contains(&day))
    };
    let is_joined = word.matches(['-', '/', '.']).count() == 2;
    match lowered.as_str() {
        "of" => Of,
        "q1" | "q2" | "q3" | "q4" => Quarter,
        text if PREPOSITIONS.contains(&text) => Preposition,
        // Without their capitals, "may" and "march" are verbs.
        _ if word.starts_with(char::is_uppercase) && MONTHS.iter().any(is_month) => Month,
        text if text.split(['-', '–']).all(is_day) && !is_joined => Day,
        text if text.parse().is_ok_and(|it: u16| (1900..2100).contains(&it)) => Year,
        _ if is_joined && TypedDate::parse(word).is_ok() => Whole,
        _ => Other,
    }
}

/// Each word without the punctuation around it.
fn words_in(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut at = 0;
    for piece in text.split_inclusive(char::is_whitespace) {
        let is_mark = |c: char| !c.is_alphanumeric();
        let start = at + piece.len() - piece.trim_start_matches(is_mark).len();
        let word = piece.trim_matches(is_mark);
        if !word.is_empty() {
            words.push(start..start + word.len());
        }
        at += piece.len();
    }
    words
}

/// The text, with [`DATE`] in place of each date.
pub(super) fn hidden_in(text: &str) -> String {
    let words = words_in(text);
    let kinds: Vec<Word> = words.iter().map(|it| kind_of(&text[it.clone()])).collect();
    let mut hidden = String::new();
    let mut done = 0;
    for (index, word) in words.iter().enumerate() {
        if word.start < done {
            continue;
        }
        let follows_preposition = index > 0 && kinds[index - 1] == Preposition;
        // "By 2000 troops" is no year.
        let ends_clause = !text[word.end..].starts_with(' ');
        let length = match kinds[index..] {
            [Day, Of, Month, Year, ..] => 4,
            [Day, Of, Month, ..] | [Day, Month, Year, ..] | [Month, Day, Year, ..] => 3,
            [Day, Month, ..] | [Month, Day, ..] | [Month | Quarter, Year, ..] => 2,
            [Whole, ..] => 1,
            [Month, ..] if follows_preposition => 1,
            [Year, ..] if follows_preposition && ends_clause => 1,
            _ => continue,
        };
        hidden.push_str(&text[done..word.start]);
        hidden.push_str(DATE);
        done = words[index + length - 1].end;
    }
    hidden + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_hidden_however_it_is_written() {
        for date in [
            "31 May",
            "May 31st, 2026",
            "3-5 Sept 2026",
            "1st of March",
            "June",
            "Q3 2026",
            "2026",
            "2026-05-31",
            "14/03/2026",
        ] {
            let hidden = hidden_in(&format!("Will they (é) attack by {date}?"));
            assert_eq!(hidden, "Will they (é) attack by [date]?", "{date}");
        }
    }

    #[test]
    fn other_words_and_numbers_stay() {
        for text in [
            "12 may march in 3 columns",
            "May is the minister",
            "Reinforced by 2000 troops",
            "10-20 tanks, of type 1/2/3a",
            "",
        ] {
            assert_eq!(hidden_in(text), text);
        }
    }
}
