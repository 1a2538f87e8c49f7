//! Choosing the template for a new case.

use std::path::Path;

use super::start;
use crate::casework::caseload::{Caseload, LoadedCase, Recent};
use crate::casework::template::{Origin, SHIPPED, Template};
use crate::files::{is_standard_input, name_of};
use crate::tui::context::Context;
use crate::tui::dialogs::path::typed_path;
use crate::tui::dialogs::{Action, Effect, Fields, Form, FormField, Question, Submit, action};
use crate::{Result, refuse};

const TITLE: &str = "New case from a template";

/// Offers the shipped templates, as many recent cases as there are digits left, and any file.
pub fn choose(context: &Context) -> Result<Effect> {
    let mut paths = Recent::in_folder(&context.settings.data_folder).cases();
    paths.retain(|path| path.exists());
    paths.truncate(9 - SHIPPED.len());
    let now = context.stamp();
    Ok(Effect::task(
        "Reading the recent cases",
        move |_| Ok(Caseload::load(&paths, &now)),
        |_, recent| Ok(Effect::Ask(menu(&recent.cases))),
    ))
}

fn menu(recent: &[LoadedCase]) -> Question {
    let shipped = SHIPPED.iter().map(|it| (it.about.to_owned(), it.origin()));
    let recent = recent
        .iter()
        .map(|it| (describe(it), Origin::File(it.path().to_owned())));
    let text = "Start with the hypotheses and indicators of one of these, without its evidence, \
        dates or sources. You can edit them next.";
    let mut question = Question::new(TITLE, text);
    for (key, (label, origin)) in ('1'..='9').zip(shipped.chain(recent)) {
        question = question.answer(key, label, opening(origin));
    }
    let any_file = action(|_| Ok(path_form().into()));
    question.answer('o', "Another case or document, by its path", any_file)
}

fn describe(case: &LoadedCase) -> String {
    let question = case.journal.case().frame().marked_question();
    format!("{} · {question}", name_of(case.path()))
}

fn path_form() -> Form {
    let prompt = "The path of the case or document to start from.";
    let mut fields = Fields::default();
    let file = fields.parsed(FormField::new("File", prompt).path(), typed_path);
    let form = Form::new(TITLE, fields, move |answers| {
        let path = answers.get(&file).unwrap_or_default();
        Ok(Submit::action(move |context| open_path(context, &path)))
    });
    form.undrafted().verb("next")
}

fn open_path(context: &Context, path: &Path) -> Result<Effect> {
    if is_standard_input(path) {
        refuse!("the workbench reads its keys from standard input"; "name a file");
    }
    opening(Origin::named(path)?)(context)
}

fn opening(origin: Origin) -> Action {
    action(move |context| {
        let origin = origin.clone();
        let settings = context.settings.clone();
        let today = context.now.date();
        Ok(Effect::task(
            "Reading the template",
            move |_| Template::load(&origin, &settings.reading(today)),
            |context, template| Ok(start::question_and_answers(context, Some(template)).into()),
        ))
    })
}
