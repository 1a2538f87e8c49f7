//! Sentences about time, and about the case as a whole.

use indexmap::IndexSet;

use super::{Form, quoted};
use crate::analysis::diff::{Part, housekeeping_in};
use crate::case::{Frame, Key, day_number, long_date};
use crate::report::words;
use crate::text::{count, first_words, list};

pub fn time(part: &Part) -> String {
    let (then, now) = (part.from.as_of, part.to.as_of);
    let span = format!("from {} to {}", long_date(then), long_date(now));
    let Ok(days) = usize::try_from(day_number(now) - day_number(then)) else {
        return format!("The date of the estimate went back {span}");
    };
    let frame = &part.from.frame;
    let mut effects = Vec::new();
    for id in frame.hypotheses.in_play() {
        let window = frame.hypotheses[id].window;
        let Some(window) = window.filter(|it| it.time_left(then) != it.time_left(now)) else {
            continue;
        };
        let name = quoted(frame.hypotheses[id].label());
        let until = long_date(window.until);
        effects.push(if window.until < now {
            format!("the deadline for {name} ({until}) went by")
        } else {
            format!("less time is left for {name} to happen by {until}")
        });
    }
    if frame.is_changing() || effects.is_empty() {
        effects.insert(0, "the evidence aged".to_owned());
    }
    format!("{} passed, {span}: {}", count(days, "day"), list(effects))
}

pub fn half_life(part: &Part) -> String {
    let lasts = |frame: &Frame| frame.half_life.filter(|_| frame.is_changing());
    match [&part.from, &part.to].map(|end| lasts(&end.frame).map(words::lasting)) {
        [Some(was), Some(is)] => {
            format!("The time that a situation usually lasts went from {was} to {is}")
        }
        [None, Some(is)] => format!(
            "The answer is now taken to be able to change, with a situation usually lasting {is}, \
             so old evidence counts for less"
        ),
        [_, None] => {
            "The question is now taken as settled, so old evidence counts like new".to_owned()
        }
    }
}

pub fn question(part: &Part, form: Form) -> String {
    let question = first_words(&part.to.frame.question, form.pick(400, 140));
    format!("The question was reworded as {}", quoted(&question))
}

pub fn resolution(part: &Part) -> String {
    let frame = &part.to.frame;
    match frame.resolution {
        Some(resolution) => format!(
            "The case was resolved: {} was true, on {}",
            quoted(&frame.hypotheses[resolution.truth].name),
            long_date(resolution.date)
        ),
        None if frame.annulled.is_some() => "The case was annulled".to_owned(),
        None => "The case was reopened".to_owned(),
    }
}

pub fn housekeeping(part: &Part) -> String {
    let frames = [&part.to.frame, &part.from.frame];
    let hypothesis = |id| {
        let found = frames.iter().find_map(|it| it.hypotheses.get(id).ok());
        found.map(|it| quoted(&it.name)).unwrap_or_default()
    };
    let thing = |key: Key| match key {
        Key::Classification => "the case's marking".to_owned(),
        Key::Notes => "the case's notes".to_owned(),
        Key::Scale => "the scale of words".to_owned(),
        Key::Draft(id) => format!("the draft hypothesis {}", hypothesis(id)),
        Key::Label(id) => format!("the label of {}", hypothesis(id)),
        Key::Warn(id) => format!("the warning levels of {}", hypothesis(id)),
        Key::Source(name, _) => format!("the alias of {}", quoted(&name)),
        Key::Alternative(name) => format!("the alternative {}", quoted(&name)),
        Key::Conclusion => "the analyst's conclusion".to_owned(),
        Key::Dismissed(_) => "which of the review's findings are dismissed".to_owned(),
        Key::Gut(_) => "the gut estimates".to_owned(),
        Key::Answers(_) | Key::Former(_) => "the panel's answers".to_owned(),
        Key::Submission(..) => "the panel's submissions".to_owned(),
        _ => "other records".to_owned(),
    };
    let keys = housekeeping_in(&part.from.frame, &part.to.frame);
    let things: IndexSet<String> = keys.into_iter().map(thing).collect();
    format!("There were also changes to {}", list(things))
}
