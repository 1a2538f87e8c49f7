//! A question whose answers are a list of any length, numbered nine at a time.

use super::question::Answer;
use super::{Action, Effect, Question, action};

const AT_A_TIME: usize = 9;

/// Asks `question` with a number for each option, and then its own answers.
pub fn menu(question: Question, options: Vec<(String, Action)>) -> Effect {
    page(question, options, 0)
}

fn page(question: Question, options: Vec<(String, Action)>, start: usize) -> Effect {
    let mut shown = Question::new(&question.title, &question.text);
    for (key, (label, act)) in ('1'..='9').zip(&options[start..]) {
        shown = shown.answer(key, label, act.clone());
    }
    let own_answers: Vec<Answer<Action>> = question.answers.clone();
    if options.len() > AT_A_TIME {
        let (next, label) = match options.len().saturating_sub(start + AT_A_TIME) {
            0 => (0, "back to the first".to_owned()),
            more => (start + AT_A_TIME, format!("{more} more")),
        };
        let turn = action(move |_| Ok(page(question.clone(), options.clone(), next)));
        shown = shown.answer('m', label, turn);
    }
    shown.answers.extend(own_answers);
    Effect::Ask(shown)
}
