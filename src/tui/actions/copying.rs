//! Copying an item, the headline or the head hash. What is copied takes its marking with it.

use super::sending;
use crate::Result;
use crate::case::{Item, ItemId, long_date};
use crate::inference::Model;
use crate::report::words;
use crate::text::inert;
use crate::tui::context::Context;
use crate::tui::dialogs::{Action, Effect, Question, action};
use crate::tui::open_case::OpenCase;

pub fn choose(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let text = "It goes to the clipboard, with its marking if it has one.";
    let mut question = Question::new("Copy what?", text);
    if let Ok((id, item)) = context.selected_item() {
        let scene = open_case.scene();
        let marking = &scene.case().frame().classification;
        let text = headed(marking, open_case, &item_in_words(scene, id, &item));
        question = question.answer('y', format!("the item {id}"), copy(id.to_string(), text));
    }
    let text = headed(&open_case.banner(), open_case, &headline(open_case));
    question = question.answer('h', "the headline", copy("the headline".to_owned(), text));
    if let Some(hash) = open_case.journal.history().last().hash {
        let copy = copy("the head hash".to_owned(), hash.to_string());
        question = question.answer('t', "the trail's head hash", copy);
    }
    if let Some(id) = context.focus.item {
        let label = format!("the item {id}, to another case instead");
        question = question.answer('c', label, action(sending::choose_case));
    }
    Ok(Effect::Ask(question))
}

/// A terminal does not say whether it has taken the text, so the message claims no more.
fn copy(what: String, text: String) -> Action {
    action(move |_| {
        let sent = Effect::say(format!("Sent {what} to the terminal's clipboard."));
        Ok(Effect::Copy(inert(&text).into_owned()).and(sent))
    })
}

/// Puts above a text all that a reader elsewhere must know of it.
fn headed(marking: &str, open_case: &OpenCase, text: &str) -> String {
    let standing = match (&open_case.travel.past, &open_case.what_if) {
        (Some(past), _) => format!("As it stood at record {}", past.record),
        (None, Some(_)) => "WHAT IF: not the case's own assessment".to_owned(),
        (None, None) => String::new(),
    };
    let mut lines = vec![marking, &standing, text];
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

fn item_in_words(model: &Model, id: ItemId, item: &Item) -> String {
    let mut facts = vec![item.date.caption()];
    if let Some(name) = &item.source {
        let alias = model.case().frame().source(name).alias.as_ref();
        facts.push(alias.unwrap_or(name).to_string());
    }
    facts.push(words::values(model, &item.assessment));
    if item.retracted {
        facts.push("retracted".to_owned());
    }
    format!("{id} {}\n{}", words::headline(item), facts.join(" · "))
}

fn headline(open_case: &OpenCase) -> String {
    let scene = open_case.scene();
    format!(
        "{} {}, as of {}.",
        scene.case().frame().question,
        words::judgment(scene, open_case.estimate(), open_case.followed(scene)),
        long_date(scene.as_of())
    )
}
