//! Help with framing a new case, which costs no key.
//!
//! Schweitzer gave four tests of whether a question suits the method. Each is shown under the field
//! that it bears on.

use crate::case::Name;
use crate::casework::framing::{self, BOTH};
use crate::tui::dialogs::{Answers, Handle};

pub const SUITED: &str = "The method suits a question if related evidence keeps coming in, and the \
    thing gives signs beforehand. It cannot foresee mere chance.";
pub const NARROWED: &str = "Beside Both, each of the two is saved with \"only\" after its name.";
const SPECIFIC: &str = "Be specific enough that you could tell, in the end, which answer was true.";
const EXCLUSIVE: &str = "The answers must exclude each other: if one is true, the rest are false.";

/// The test for the hypothesis in this place, from 0.
pub fn test_for(index: usize) -> &'static str {
    if index == 0 { SPECIFIC } else { EXCLUSIVE }
}

/// Lets Left and Right fill a blank field with what the `others` lack, and gives the line that says
/// so. Once anything else is typed, those keys move the caret again.
pub fn offer(answers: &mut Answers, field: &impl Handle, others: &[&Name]) -> Option<String> {
    let offers = framing::offers(others);
    let text = answers.text(field);
    if !text.is_empty() {
        if !offers.contains(&text.as_str()) {
            answers.offer(field, Vec::new());
        }
        return None;
    }
    let (keys, why) = match offers[..] {
        [] => {
            answers.offer(field, Vec::new());
            return None;
        }
        [BOTH] => (format!("→ {BOTH}"), "Could both be true?"),
        [only] => (format!("→ {only}"), "Could the truth be none of these?"),
        [first, .., last] => (
            format!("→ {first}   ← {last}"),
            "Could both be true, or neither?",
        ),
    };
    let choices = offers.iter().chain(&[""]).map(|&it| it.to_owned());
    answers.offer(field, choices.collect());
    answers.note(field, keys);
    Some(format!("{why} An arrow key adds that answer."))
}
