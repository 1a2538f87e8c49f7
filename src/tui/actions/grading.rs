//! The form that asks how reliable an item's source is, and how credible the report.

use super::known_source;
use super::source::with_ghost;
use crate::Result;
use crate::case::{Grade, ItemId};
use crate::casework::drafts::Topic;
use crate::casework::grading::{Grading, judged_source};
use crate::report::sources;
use crate::text::{clip, count};
use crate::tui::context::Context;
use crate::tui::dialogs::{ChoiceField, Effect, Fields, Form, FormField, Submit};

/// Of the item's text, about two lines are quoted.
const QUOTED: usize = 140;

fn in_words(grade: Option<Grade>) -> String {
    match grade {
        Some(grade) => format!("{grade} {}", grade.meaning()),
        None => "not graded".to_owned(),
    }
}

/// A choice among the grades that `symbols` spells, and none.
fn scale(
    fields: &mut Fields,
    field: FormField,
    symbols: &str,
    old: Option<Grade>,
) -> Result<ChoiceField<Option<Grade>>> {
    let mut options = vec![(in_words(None), None)];
    for symbol in symbols.chars() {
        let grade = Some(Grade::parse(&symbol.to_string())?);
        options.push((in_words(grade), grade));
    }
    Ok(fields.choice(field.holding(in_words(old)), options))
}

pub fn of_selected(context: &Context) -> Result<Effect> {
    let (id, _) = context.selected_item()?;
    open(context, id)
}

/// Covers the case, as grading a source does.
pub fn open(context: &Context, id: ItemId) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let case = scene.case();
    let item = case.item(id)?;
    let old = Grading::of(case, item);
    let source = judged_source(case, item).cloned();
    let words = &case.frame().scale;

    let mut intro = vec![
        format!("{id} {}", clip(&item.marked_text(), QUOTED)),
        "The estimate is hidden. Judge the source on its record, not on its news.".to_owned(),
        String::new(),
    ];
    for (index, (letter, digit)) in Grade::LETTERS.iter().zip(Grade::DIGITS).enumerate() {
        let symbol = char::from(b'A' + index as u8);
        intro.push(format!("  {symbol}  {letter:<32}{}  {digit}", index + 1));
    }
    intro.push(String::new());

    let reports = source.iter().flat_map(|name| case.items_from(name));
    let others = reports.filter(|(other, _)| *other != id);
    let lettered = others
        .filter_map(|(_, item)| item.grade?.reliability())
        .count();

    let mut fields = Fields::default();
    let prompt = match &source {
        Some(name) => format!(
            "How reliable is {name}? This goes for all that it says ({}).",
            count(case.items_from(name).count(), "report")
        ),
        None => "How reliable is whoever reported it?".to_owned(),
    };
    let field = FormField::new("The source is", prompt);
    let letter = scale(&mut fields, field, "ABCDEF", old.letter)?;
    let prompt = "How likely is the source to be sound? The lower of this and its letter counts.";
    let field = FormField::new("  or as a chance", prompt).skippable();
    let trust = fields.probability(field, old.trust.as_ref(), words);
    let field = FormField::new("This report is", "How credible is this one report?");
    let digit = scale(&mut fields, field, "123456", old.digit)?;
    let prompt = "How likely is this report to be right? It takes the place of the digit.";
    let field = FormField::new("  or as a chance", prompt).skippable();
    let credibility = fields.probability(field, old.credibility.as_ref(), words);
    let reason = fields.text(FormField::reason().skippable());

    let elsewhere = context.elsewhere();
    let title = "How reliable is the source, and how credible is this report?";
    let mut form = Form::about(Topic::Grading(id), title, fields, move |answers| {
        if source.is_none() {
            answers.hide(&trust);
        }
        let grading = Grading {
            letter: answers.get(&letter).flatten(),
            trust: answers.get(&trust),
            digit: answers.get(&digit).flatten(),
            credibility: answers.get(&credibility),
        };
        if let Some(name) = &source {
            let others = elsewhere.as_ref().and_then(|it| it.get());
            known_source::remark(answers, others.as_deref(), scene.case(), name);
        }
        if lettered > 0 {
            let reports = count(lettered, "other report");
            let remark = format!("It also has a letter on {reports}, and that counts too.");
            answers.remarks.push(remark);
        }
        let change = grading.change(scene.case(), id)?;
        let (submit, coming) = Submit::foreseen(&scene, change, &answers.get(&reason))?;
        if let Some(index) = source.as_ref().and_then(|name| coming.source_index(name)) {
            answers.conclusion = Some(sources::most_worth(&coming, &coming.sources()[index]) + ".");
        }
        Ok(with_ghost(
            submit,
            &scene,
            format!("before {id} was graded"),
        ))
    });
    form.intro = intro;
    form.covers = true;
    Ok(form.into())
}
