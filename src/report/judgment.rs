//! The estimate in one sentence.

use unicode_width::UnicodeWidthStr;

use super::challenge;
use crate::analysis::subject_among;
use crate::case::Place;
use crate::inference::{Band, Belief, Model};
use crate::text::clip;

/// The endings of the estimative words that can follow "is".
const ADJECTIVES: [&str; 4] = ["likely", "certain", "probable", "ruled out"];

/// What joins a name to an estimative word. A colon suits any word of a scale of the user's own.
pub(super) fn link(word: &str) -> &'static str {
    if word.starts_with("between ") {
        return ":";
    }
    match word {
        "almost no chance" => " has",
        "roughly even chance" | "remote chance" => " has a",
        "realistic possibility" => " is a",
        _ if ADJECTIVES.iter().any(|ending| word.ends_with(ending)) => " is",
        _ => ":",
    }
}

/// The two likeliest, if neither is above 50%.
fn close_rivals(model: &Model, belief: &Belief) -> Option<[Place; 2]> {
    let &[first, second] = belief.ranking(model.tops()).first_chunk()?;
    (belief.p(first) <= 0.5 + 1e-9).then_some([first, second])
}

/// As [`sentence`], of the estimate. Where two names would have to be cut, it gives only one.
pub fn short_sentence(model: &Model, room: usize) -> String {
    let belief = model.posterior();
    let whole = sentence(model, belief, None, usize::MAX);
    if whole.width() <= room {
        return whole;
    }
    if close_rivals(model, belief).is_none() {
        return sentence(model, belief, None, room);
    }
    let subject = subject_among(model.tops(), belief);
    let words = |name: &str| format!("No clear lead: {name} {}.", belief.chance(subject));
    words(&name(
        model,
        subject,
        room.saturating_sub(words("").width()),
    ))
}

/// "Anchor is likely (56.4%, could be 36–76%)." Names give way to fit it in `room` columns.
pub fn sentence(model: &Model, belief: &Belief, band: Option<&Band>, room: usize) -> String {
    if let Some([first, second]) = close_rivals(model, belief) {
        let words = |first_name: &str, second_name: &str| {
            format!(
                "Nothing is clearly ahead: {first_name} {}, {second_name} {}.",
                belief.chance(first),
                belief.chance(second)
            )
        };
        let each = room.saturating_sub(words("", "").len()) / 2;
        return words(&name(model, first, each), &name(model, second, each));
    }

    let subject = subject_among(model.tops(), belief);
    let chance = belief.chance(subject);
    let word = model.case().frame().scale.word(chance);
    let link = link(&word);
    let plain = format!("{link} {word} ({chance}).");
    let with_range = band.map(|band| {
        let range = challenge::span_within(band.low(subject), band.high(subject), 20);
        format!("{link} {word} ({chance}, could be {range}).")
    });
    let rest = with_range
        .filter(|rest| rest.chars().count() + 8 <= room)
        .unwrap_or(plain);
    name(model, subject, room.saturating_sub(rest.chars().count())) + &rest
}

/// A hypothesis's whole name if that fits in `room` columns, and otherwise its short one.
pub fn name(model: &Model, place: Place, room: usize) -> String {
    let whole = model.name(place);
    if whole.width() <= room {
        return whole.to_string();
    }
    clip(&model.short_name(place), room)
}
