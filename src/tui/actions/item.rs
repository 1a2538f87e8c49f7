//! The forms that log and revise an item.

use std::rc::Rc;

use jiff::ToSpan;

use super::details::Details;
use super::diagnostic::TestFields;
use super::hypotheses;
use super::row::{self, LikelihoodRow, RatioRow, knowing, ratio_prompt};
use super::zero::{save_item, save_item_with};
use crate::analysis::watch::{self, Concern};
use crate::case::entry::{self, Slot};
use crate::case::{
    Assessment, Change, Edit, Field, HypId, Item, ItemId, Outcome, Place, Prob, long_date,
    read_date,
};
use crate::casework::drafts::Topic;
use crate::report::{prompts, words};
use crate::text::list;
use crate::tui::context::Context;
use crate::tui::dialogs::{
    Answers, ChoiceField, Effect, Fields, Form, FormField, PlainAction, ProbField, Submit,
    TextField,
};
use crate::tui::open_case::Scene;
use crate::{Error, Result};

const FULL_ROW: usize = 0;
const ONE_AND_REST: usize = 1;
const RATIOS: usize = 2;
const TEST: usize = 3;

/// The fields of the layout that asks about one hypothesis, and all the rest together.
struct OneAndRest {
    about: ChoiceField<Place>,
    if_true: ProbField,
    if_false: ProbField,
}

struct ItemForm {
    scene: Rc<Scene>,
    id: Option<ItemId>,
    old: Item,
    text: TextField,
    row: LikelihoodRow,
    one_and_rest: OneAndRest,
    ratios: RatioRow,
    test: TestFields,
    reason: Option<TextField>,
    details: Details,
}

impl ItemForm {
    fn open(context: &Context, title: String, id: Option<ItemId>, old: Item) -> Result<Effect> {
        let scene = context.open_case()?.editable()?;
        let assessment = &old.assessment;
        let hypotheses = scene.case().hypotheses();
        let named: Vec<Place> = scene
            .places()
            .iter()
            .copied()
            .filter(|place| assessment.named(place.id).is_some())
            .collect();
        let about = if let [only] = named[..] {
            only
        } else {
            context.open_case()?.followed(&scene)
        };
        // Only the full row can tell parts apart.
        let has_parts = scene.places().len() > scene.leaves().len();
        let is_short = named.len() == 1 && scene.leaves().len() > 2 && !has_parts;
        let layout = match assessment {
            Assessment::Ratios(_) => RATIOS,
            Assessment::Likelihoods(_, Some(_)) if is_short => ONE_AND_REST,
            Assessment::Likelihoods(..) => FULL_ROW,
        };

        let ask = if old.outcome == Outcome::Pending {
            "What are you watching for?"
        } else {
            "What was observed?"
        };
        let mut fields = Fields::default();
        let text = fields.text(FormField::new("Evidence", ask).long().holding(&old.text));
        let row = LikelihoodRow::add(&mut fields, &scene, assessment);
        let scale = &scene.case().frame().scale;
        let which = FormField::new("About", "Which hypothesis does it bear on?");
        let likelihood = assessment.likelihood(about.id, hypotheses);
        let one_and_rest = OneAndRest {
            about: hypotheses::choice(&mut fields, which, &scene, about),
            if_true: fields.probability(FormField::default().named("If true"), likelihood, scale),
            if_false: fields.probability(
                FormField::default().named("If false"),
                assessment.otherwise(),
                scale,
            ),
        };
        let ratios = RatioRow::add(&mut fields, &scene, assessment);
        let test = TestFields::add(&mut fields, &scene, about, old.outcome);
        let reason = id.map(|_| fields.text(FormField::reason()));
        let details = Details::add(&mut fields, &old, id.is_none(), context)?;

        let switches = [
            ('t', "H and ¬H", ONE_AND_REST),
            ('r', "ratios", RATIOS),
            ('g', "test", TEST),
        ]
        .into_iter()
        .skip(usize::from(scene.leaves().len() == 2))
        .collect();
        let topic = match id {
            Some(id) => Topic::Item(id),
            None if old.outcome == Outcome::Pending => Topic::NewIndicator,
            None => Topic::NewItem,
        };
        let parts = Self {
            scene,
            id,
            old,
            text,
            row,
            one_and_rest,
            ratios,
            test,
            reason,
            details,
        };
        let mut form = Form::about(topic, title, fields, move |answers| parts.read(answers));
        form.layout = layout;
        form.switches = switches;
        Ok(form.into())
    }

    fn read(&self, answers: &mut Answers) -> Result<Submit> {
        let scene = &self.scene;
        let mut item = self.old.clone();
        if answers.is_changed(&self.text) {
            item.text = answers.get(&self.text);
        }
        if item.text.is_empty() {
            answers.wrong(&self.text, Error::new("say what it is, in a few words"));
        }
        let mut tested = Ok(());
        if answers.layout == TEST {
            tested = self.test.read(answers, scene, &mut item);
        } else {
            self.test.hide(answers);
        }
        self.details.read(answers, scene, &mut item);
        let grading = self.details.grading(answers, scene.case(), &item);

        if answers.layout != FULL_ROW {
            self.row.hide(answers);
        }
        if answers.layout != ONE_AND_REST {
            answers.hide(&self.one_and_rest.about);
            answers.hide(&self.one_and_rest.if_true);
            answers.hide(&self.one_and_rest.if_false);
        }
        if answers.layout != RATIOS {
            self.ratios.hide(answers);
        }
        let old = &self.old.assessment;
        item.assessment = match answers.layout {
            FULL_ROW => self.row.read(answers, scene, old),
            ONE_AND_REST => self.read_one_and_rest(answers, &item.given),
            RATIOS => self.ratios.read(answers, scene, old),
            _ => item.assessment,
        };
        tested?;
        self.ask_knowing(answers, &item.given);
        // Stating the numbers afresh is the judgment that a provisional item was waiting for.
        item.provisional &= item.assessment == self.old.assessment || !self.old.provisional;
        let reason = self
            .reason
            .map(|field| answers.get(&field))
            .unwrap_or_default();
        save_item_with(
            scene.case(),
            self.id.map(|id| (id, &self.old)),
            item,
            grading,
            &reason,
            |_| Ok(Effect::Nothing),
        )
    }

    /// Makes the question for each number say which items it takes as known.
    fn ask_knowing(&self, answers: &mut Answers, given: &[ItemId]) {
        self.row.ask_knowing(answers, &self.scene, given);
        self.ratios.ask_knowing(answers, &self.scene, given);
        if !given.is_empty() && self.details.is_changed(answers, Field::Given) {
            answers.remarks.push(format!(
                "Its numbers must say how often you would see it, knowing {} already.",
                list(given)
            ));
        }
    }

    fn read_one_and_rest(&self, answers: &mut Answers, given: &[ItemId]) -> Assessment {
        let old = &self.old.assessment;
        let scene = &self.scene;
        let asked = &self.one_and_rest;
        let about = answers.get(&asked.about).unwrap_or(scene.places()[0]);
        let id = about.id;
        let name = scene.name(about);
        let if_false = format!("If {name} is false, how often would you see this?");
        answers.relabel(&asked.if_true, name.to_string());
        answers.ask(&asked.if_true, knowing(given, &prompts::likelihood(name)));
        answers.relabel(&asked.if_false, format!("Not {name}"));
        answers.ask(&asked.if_false, knowing(given, &if_false));
        let if_true = asked
            .if_true
            .replacing(old.likelihood(id, scene.case().hypotheses()));
        let mut values = answers.together([&if_true, &asked.if_false]).into_iter();
        let kept = row::out_of_play(scene).map(|id| (id, old.named(id).cloned()));
        let named = [(id, values.next().flatten())].into_iter().chain(kept);
        let assessment = Assessment::likelihoods(named, values.next().flatten());
        if assessment.otherwise().is_some() {
            answers
                .remarks
                .push(format!("In full: {}", words::values(scene, &assessment)));
        }
        assessment
    }
}

pub fn add(context: &Context) -> Result<Effect> {
    let item = Item::new("", context.entry_date()?);
    let form = ItemForm::open(context, "New evidence".to_owned(), None, item)?;
    Ok(Effect::ClearFilter.and(form))
}

pub fn add_indicator(context: &Context) -> Result<Effect> {
    let item = Item {
        outcome: Outcome::Pending,
        ..Item::new("", context.entry_date()?)
    };
    ItemForm::open(context, "New indicator".to_owned(), None, item)
}

pub fn edit(context: &Context) -> Result<Effect> {
    match context.selected_item() {
        Ok((id, _)) => edit_item(context, id),
        Err(_) => hypotheses::priors(context),
    }
}

pub fn edit_item(context: &Context, id: ItemId) -> Result<Effect> {
    let item = context.open_case()?.editable()?.case().item(id)?.clone();
    ItemForm::open(context, format!("Edit {id}"), Some(id), item)
}

/// A form for one value of an item. `next` runs once it is saved.
pub fn cell(scene: Rc<Scene>, id: ItemId, old: Item, hypothesis: HypId, next: PlainAction) -> Form {
    let name = scene.case().hypotheses()[hypothesis].name.clone();
    let is_ratios = old.assessment.is_ratios();
    let field = if is_ratios {
        FormField::new(&name, knowing(&old.given, &ratio_prompt(&name)))
            .holding(old.assessment.shown(hypothesis, scene.case().hypotheses()))
    } else {
        FormField::new(&name, knowing(&old.given, &prompts::likelihood(&name))).holding(
            old.assessment
                .likelihood(hypothesis, scene.case().hypotheses())
                .map_or("", Prob::typed),
        )
    };
    let is_draft = scene.place(hypothesis).is_none();
    let mut fields = Fields::default();
    let read_value = {
        let scene = scene.clone();
        let old = old.clone();
        move |text: &str| {
            entry::cell_edits(&old, Slot::Named(hypothesis), text, scene.case().frame())
        }
    };
    let value = fields.parsed(field.named("Value"), read_value);
    let reason = fields.text(FormField::reason().optional());
    Form::about(
        Topic::Cell(id, hypothesis),
        format!("{id} · {}", old.text),
        fields,
        move |answers| {
            let edits = match old.assessment.offer(hypothesis) {
                Some(offer) if !answers.is_changed(&value) && !old.assessment.names(hypothesis) => {
                    Vec::from_iter(is_draft.then_some(offer))
                }
                _ => answers.get(&value).unwrap_or_default(),
            };
            let mut item = old.clone();
            for edit in edits {
                item.apply(edit)?;
            }
            match item
                .assessment
                .likelihood(hypothesis, scene.case().hypotheses())
            {
                _ if is_draft && !item.assessment.names(hypothesis) => {
                    answers.wrong(&value, Error::new("it needs a value, such as 80%"))
                }
                Some(likelihood) => answers.note(&value, format!("= {}", likelihood.reading())),
                None => {}
            }
            save_item(
                scene.case(),
                Some((id, &old)),
                item,
                &answers.get(&reason),
                next,
            )
        },
    )
}

/// Edits one value of an item, which need not be on the screen.
pub fn edit_value(context: &Context, id: ItemId, hypothesis: HypId) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let item = scene.case().item(id)?.clone();
    scene.case().hypotheses().get(hypothesis)?;
    Ok(cell(scene, id, item, hypothesis, |_| Ok(Effect::Nothing)).into())
}

pub fn retract(context: &Context) -> Result<Effect> {
    let (id, item) = context.selected_item()?;
    set_retracted(context, id, !item.retracted)
}

pub fn set_retracted(context: &Context, id: ItemId, retracted: bool) -> Result<Effect> {
    let item = context.open_case()?.editable()?.case().item(id)?.clone();
    let (verb, topic, change) = if retracted {
        ("Retract", Topic::Retraction(id), Change::Retract(id))
    } else {
        ("Restore", Topic::Restoration(id), Change::Restore(id))
    };
    let mut form = Form::reason_for(format!("{verb} {id} · {}", item.text), change);
    form.topic = Some(topic);
    Ok(form.into())
}

pub fn reviewed(context: &Context) -> Result<Effect> {
    let (id, _) = context.selected_item()?;
    review(context, id)
}

pub fn review(context: &Context, id: ItemId) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let item = scene.case().item(id)?.clone();
    let concern = watch::concern(&scene, id);
    if concern == Some(Concern::Unassessed) {
        return edit_item(context, id);
    }
    let next = (concern != Some(Concern::Provisional))
        .then(|| scene.as_of().saturating_add(30.days()).to_string());
    let today = scene.as_of();
    let mut fields = Fields::default();
    let prompt = "When should it be looked at again? Blank for no set date.";
    let field = FormField::new("Review by", prompt).holding(next.unwrap_or_default());
    let review_by = fields.blank_or(field, move |text| read_date(text, today));
    let reason = fields.text(FormField::reason().optional());
    let form = Form::about(
        Topic::Review(id),
        format!("{id} is reviewed and stands · {}", item.text),
        fields,
        move |answers| {
            let date = answers.get(&review_by);
            answers.note(&review_by, date.map(long_date).unwrap_or_default());
            Ok(Submit::change(
                Change::Revise(id, vec![Edit::ReviewBy(date), Edit::Provisional(false)]),
                &answers.get(&reason),
            ))
        },
    );
    Ok(form.into())
}

/// Reads a list of items, all of which the case must have.
pub fn known_items(scene: Rc<Scene>) -> impl Fn(&str) -> Result<Vec<ItemId>> {
    move |text| {
        let ids = ItemId::parse_list(text)?;
        for &id in &ids {
            scene.case().item(id)?;
        }
        Ok(ids)
    }
}

pub fn end_fact(context: &Context) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let (id, _) = context.selected_item()?;
    let ending = scene.case().end_fact(id, scene.as_of())?;
    let meaning = format!("{id} counts in full today, and for less with each day after.");
    Ok(Effect::change(ending, "").and(Effect::say(meaning)))
}
