//! The speaker's notes: what the projector may show, and the script that only the speaker reads.

use super::{Progress, Slide};
use crate::analysis::teach::subject;
use crate::case::Item;
use crate::inference::Model;
use crate::report::words;

fn of_item(item: &Item) -> &str {
    if item.notes.is_empty() {
        &item.rationale
    } else {
        &item.notes
    }
}

/// An item's notes wait for its answer. The case's notes may tell the ending, so they wait for the
/// last answer.
pub fn notes_to_show(progress: &Progress, is_revealed: bool) -> Vec<String> {
    if !is_revealed {
        return vec!["The notes wait until the answer is shown.".to_owned()];
    }
    let case = progress.model.case();
    let item = progress.step().and_then(|step| case.get(step.id));
    let is_last = progress.seen == progress.model.steps().len();
    let on_case = is_last.then_some(&*case.frame().notes);
    let notes = item.map(of_item).into_iter().chain(on_case);
    let notes: Vec<String> = notes
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect();
    if !notes.is_empty() {
        return notes;
    }
    let why = if item.is_none() && !case.frame().notes.is_empty() {
        "The case's notes wait for the last step, since they may tell the ending."
    } else {
        "There are no notes on this step."
    };
    vec![why.to_owned()]
}

/// A heading for the case and for each step, with its paragraphs. It gives every answer.
pub fn script(model: &Model) -> Vec<(String, Vec<String>)> {
    let frame = model.case().frame();
    let mut opening = vec![frame.notes.to_string()];
    opening.extend(words::bases(frame));
    let mut script = vec![(frame.question.clone(), opening)];
    for &step in model.steps() {
        let Some(item) = model.case().get(step.id) else {
            continue;
        };
        let mut paragraphs = Vec::new();
        if let Some(slide) = Slide::of(model, step, subject(model, step.count())) {
            let k = slide.subject;
            paragraphs.push(words::shift(slide.name(), slide.before(k), slide.after(k)));
            paragraphs.extend(slide.remarks.iter().cloned().chain(slide.sentence()));
        }
        paragraphs.push(of_item(item).to_owned());
        let heading = format!("{}. {}", step.count(), words::headline(item));
        script.push((heading, paragraphs));
    }
    for (_, paragraphs) in &mut script {
        paragraphs.retain(|paragraph| !paragraph.is_empty());
    }
    script
}
