//! The form that marks an indicator seen or absent.

use super::details;
use super::known_source::GradeOffer;
use super::zero::save_item_with;
use crate::case::{Field, ItemId, Outcome};
use crate::casework::drafts::Topic;
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, PlainAction};
use crate::{Result, refuse};

/// `reason` is what the trail says unless another is typed. `next` runs once it is saved.
pub fn open(
    context: &Context,
    id: ItemId,
    outcome: Outcome,
    reason: &str,
    next: PlainAction,
) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let old = scene.case().item(id)?.clone();
    if old.outcome != Outcome::Pending {
        refuse!("{id} is not a pending indicator");
    }
    let dates = context.date_reader()?;
    let (state, who, when) = match outcome {
        Outcome::Absent => (
            "was not seen",
            "Who or what looked for it?",
            "When did they look?",
        ),
        _ => (
            "was seen",
            "Who or what reported it?",
            "When did it happen?",
        ),
    };

    let mut fields = Fields::default();
    let field = FormField::new("Source", format!("{who} May be left blank."));
    let source = fields.text(field.holding(Field::Source.get(&old)));
    let offer = GradeOffer::add(&mut fields, source, context.elsewhere());
    let prompt = format!("{when} Enter for today, or like 14 Mar 2026 or yesterday.");
    let date = fields.text(FormField::new("Date", prompt));
    let reason = fields.text(FormField::reason().holding(reason).optional());
    let title = format!("{id} {state} · {}", old.marked_text());
    let topic = Topic::Observation(id, outcome);
    let form = Form::about(topic, title, fields, move |answers| {
        let case = scene.case();
        let mut item = old.clone();
        item.outcome = outcome;
        item.date = dates.today.into();
        for (field, handle) in [(Field::Source, &source), (Field::Date, &date)] {
            let set = field.set(&mut item, &answers.get(handle), &case.frame().scale, dates);
            answers.check(handle, set);
            answers.note(handle, details::note(field, &item, &scene));
            details::complete(answers, handle, field, case);
        }
        let grading = offer.read(answers, case, item.source.as_ref());
        save_item_with(
            case,
            Some((id, &old)),
            item,
            grading,
            &answers.get(&reason),
            next,
        )
    });
    Ok(form.into())
}
