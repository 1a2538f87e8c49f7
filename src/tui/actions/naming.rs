//! The fields in which a new case's hypotheses are named.

use super::framing;
use super::label::LabelField;
use crate::case::{HypId, Hypotheses, Hypothesis, Name};
use crate::casework::framing::{narrowed_by_both, only};
use crate::casework::template::Template;
use crate::report::template::about_newcomers;
use crate::text::{capitalise, list};
use crate::tui::dialogs::{Answers, Fields, FormField, OptionalField};
use crate::{Error, Result};

/// More can be added once the case is open.
const MOST: usize = 12;

struct HypothesisRow {
    name: OptionalField<Name>,
    label: LabelField,
    /// The template's hypothesis that it starts with.
    held: Option<HypId>,
}

pub struct HypothesisFields(Vec<HypothesisRow>);

/// What the fields hold.
pub struct NamedHypotheses {
    /// Only their names and labels are set.
    pub hypotheses: Hypotheses,
    /// The template's hypothesis that each continues.
    pub continued: Vec<Option<HypId>>,
}

fn prompt(index: usize, is_held: bool) -> &'static str {
    match index {
        _ if is_held => "Reword it to fit your question, or leave it out with Ctrl-U.",
        0 => "One possible answer, in a word or two. Like: Attack",
        1 => "Another possible answer. Like: No attack",
        _ => "Any other? Between them they should cover everything. Blank to go on.",
    }
}

impl HypothesisFields {
    pub fn add(fields: &mut Fields, template: Option<&Template>) -> Self {
        let old = template.map(|it| &it.frame.hypotheses);
        let mut held = Vec::new();
        if let Some(old) = old {
            held.extend(old.family(None).map(|id| (id, &old[id])));
        }
        let mut slots = Vec::new();
        for index in 0..MOST.max(held.len() + 1) {
            let (id, hypothesis) = held.get(index).copied().unzip();
            let title = format!("Hypothesis {}", index + 1);
            let field = FormField::new(title, prompt(index, id.is_some()))
                .holding(hypothesis.map_or("", |it| &it.name));
            slots.push(HypothesisRow {
                name: fields.blank_or(field.prose(), Name::parse),
                label: LabelField::add(fields, hypothesis.and_then(|it| it.label.as_ref())),
                held: id,
            });
        }
        Self(slots)
    }

    pub fn read(
        &self,
        answers: &mut Answers,
        template: Option<&Template>,
    ) -> Result<NamedHypotheses> {
        let filled = self.filled(answers);
        let names: Vec<&Name> = filled.iter().map(|(_, name)| name).collect();
        let narrowed = narrowed_by_both(&names);
        self.advise(answers, &filled);
        if !narrowed.is_empty() {
            answers.remarks.push(framing::NARROWED.to_owned());
        }
        let continued = match template {
            Some(template) => self.compare(answers, &filled, template),
            None => vec![None; filled.len()],
        };

        let mut hypotheses = Hypotheses::default();
        for (index, (slot, typed)) in filled.iter().enumerate() {
            let mut name = typed.clone();
            if narrowed.contains(&index) {
                name = only(typed)?;
                answers.note(&slot.name, format!("now means \"{name}\""));
            }
            hypotheses.0.push(Hypothesis::new(name, None));
        }
        for (index, (slot, _)) in filled.iter().enumerate() {
            let id = HypId(index);
            slot.label.read(answers, &mut hypotheses, id);
            if narrowed.contains(&index) {
                hypotheses[id].label = hypotheses[id].label.as_ref().map(only).transpose()?;
            }
        }
        Ok(NamedHypotheses {
            hypotheses,
            continued,
        })
    }

    /// The slots that hold a name. Of the blank ones after them, only the first is shown.
    fn filled(&self, answers: &mut Answers) -> Vec<(&HypothesisRow, Name)> {
        let is_typed = |slot: &HypothesisRow| !answers.is_blank(&slot.name);
        let typed = self.0.iter().filter(|slot| is_typed(slot)).count();
        let last = self
            .0
            .iter()
            .rposition(|it| it.held.is_some() || is_typed(it));
        let mut filled = Vec::new();
        for (index, slot) in self.0.iter().enumerate() {
            if index > last.unwrap_or(0) + 1 && !answers.has_focus(&slot.name) {
                answers.hide(&slot.name);
            } else if let Some(name) = answers.get(&slot.name) {
                filled.push((slot, name));
                continue;
            } else if index < 2 && typed < 2 && answers.is_blank(&slot.name) {
                let error = Error::new("a case needs at least two hypotheses");
                answers.wrong(&slot.name, error);
            }
            slot.label.hide(answers);
        }
        filled
    }

    /// Gives the focused slot its test of a good hypothesis, or else its offer of one.
    fn advise(&self, answers: &mut Answers, filled: &[(&HypothesisRow, Name)]) {
        let Some(index) = self.0.iter().position(|it| answers.has_focus(&it.name)) else {
            return;
        };
        let slot = &self.0[index];
        let others = filled.iter().filter(|(it, _)| !std::ptr::eq(*it, slot));
        let others: Vec<&Name> = others.map(|(_, name)| name).collect();
        let offer = match slot.held {
            Some(_) => None,
            None => framing::offer(answers, &slot.name, &others),
        };
        let advice = offer.unwrap_or_else(|| framing::test_for(index).to_owned());
        answers.remarks.push(advice);
    }

    /// Says what has become of each of the template's hypotheses, and gives those that go on.
    fn compare(
        &self,
        answers: &mut Answers,
        filled: &[(&HypothesisRow, Name)],
        template: &Template,
    ) -> Vec<Option<HypId>> {
        let old = &template.frame.hypotheses;
        let typed: Vec<_> = filled.iter().map(|(it, name)| (name, it.held)).collect();
        let continued = template.continued_by(&typed);
        for slot in &self.0 {
            if let Some(id) = slot.held.filter(|id| !continued.contains(&Some(*id))) {
                answers.note(&slot.name, format!("left out: {}", old.short_name(id)));
            }
        }
        let mut newcomers = Vec::new();
        for ((slot, name), forebear) in filled.iter().zip(&continued) {
            let Some(id) = *forebear else {
                newcomers.push(name);
                continue;
            };
            let parts = list(old.family(Some(id)).map(|part| &old[part].name));
            if *name != old[id].name {
                let was = old.short_name(id);
                answers.note(&slot.name, format!("has the numbers of {was}"));
                if answers.has_focus(&slot.name) {
                    let remark =
                        "It keeps the old numbers. For a different answer, use the last field.";
                    answers.remarks.push(remark.to_owned());
                }
            } else if !parts.is_empty() {
                answers.note(&slot.name, format!("with its parts, {parts}"));
            }
        }
        if let Some(remark) = about_newcomers(template, &newcomers) {
            answers.remarks.push(capitalise(&remark) + ".");
        }
        continued
    }
}
