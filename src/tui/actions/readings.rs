//! The form for an item's readings.

use std::sync::Arc;

use super::zero::save_item;
use crate::case::{ItemId, Scale, SensorReading};
use crate::casework::drafts::Topic;
use crate::casework::revising;
use crate::tui::context::Context;
use crate::tui::dialogs::{
    Answers, ChoiceField, Effect, Fields, Form, FormField, Handle, ProbField, TextField,
};
use crate::{Error, Result};

struct ReadingFields {
    sensor: TextField,
    said: ChoiceField<&'static str>,
    hit: ProbField,
    false_alarm: ProbField,
}

impl ReadingFields {
    fn add(
        fields: &mut Fields,
        number: usize,
        old: Option<&SensorReading>,
        scale: &Arc<Scale>,
    ) -> Self {
        let prompt = "Who or what looked for it? May be left blank.";
        let field = FormField::new(format!("Sensor {number}"), prompt);
        let sensor = fields.text(field.holding(old.map_or("", |old| &old.sensor)));
        let prompt = "Did it report the event? One that stayed silent said no.";
        let field =
            FormField::new("  Said", prompt).holding(old.map_or("yes", SensorReading::said));
        let said = fields.choice(field, ["yes", "no"].map(|word| (word, word)));
        let prompt =
            "When the event happens, how often does it say yes? Clear both rates to remove it.";
        let field = FormField::new("  Hit rate", prompt);
        let hit = fields.probability(field, old.map(|old| &old.hit), scale);
        let prompt = "When the event does not happen, how often does it say yes anyway?";
        let field = FormField::new("  False alarms", prompt);
        let false_alarm = fields.probability(field, old.map(|old| &old.false_alarm), scale);
        Self {
            sensor,
            said,
            hit,
            false_alarm,
        }
    }

    /// `None` unless it has both its rates.
    fn read(&self, answers: &mut Answers) -> Result<Option<SensorReading>> {
        let said = answers.get(&self.said).unwrap_or("yes");
        let rates = answers.together([&self.hit, &self.false_alarm]);
        if let [Some(hit), Some(false_alarm)] = &rates[..] {
            let sensor = answers.get(&self.sensor);
            return SensorReading::new(&sensor, said, hit.clone(), false_alarm.clone()).map(Some);
        }
        let lacking = Error::new("a reading needs both rates");
        match (
            answers.is_blank(&self.hit),
            answers.is_blank(&self.false_alarm),
        ) {
            (true, false) => answers.wrong(&self.hit, lacking),
            (false, true) => answers.wrong(&self.false_alarm, lacking),
            _ => {}
        }
        Ok(None)
    }
}

pub fn edit(context: &Context) -> Result<Effect> {
    let (id, _) = context.selected_item()?;
    open(context, id)
}

/// Shows the readings that the item has, and an empty one to fill in.
pub fn open(context: &Context, id: ItemId) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let old = scene.case().item(id)?.clone();
    let scale = &scene.case().frame().scale;
    let mut fields = Fields::default();
    let mut asked = Vec::new();
    for reading in &old.readings {
        asked.push(ReadingFields::add(
            &mut fields,
            asked.len() + 1,
            Some(reading),
            scale,
        ));
    }
    let empty = ReadingFields::add(&mut fields, asked.len() + 1, None, scale);
    let first = empty.sensor.id();
    asked.push(empty);
    let reason = fields.text(FormField::reason().optional());
    let title = format!("Readings of {id} · {}", old.text);
    let mut form = Form::about(Topic::Readings(id), title, fields, move |answers| {
        let mut readings = Vec::new();
        for reading in &asked {
            readings.extend(reading.read(answers)?);
        }
        let new = revising::with_readings(&old, readings, scene.as_of());
        let reason = answers.get(&reason);
        save_item(scene.case(), Some((id, &old)), new, &reason, |_| {
            Ok(Effect::Nothing)
        })
    });
    form.start_at(first);
    Ok(form.into())
}
