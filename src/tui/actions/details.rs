//! The item form's fields beyond its text and numbers. Each is hidden where it could not matter.

use super::attaching::{self, Attacher};
use super::known_source::GradeOffer;
use crate::Result;
use crate::case::{
    Case, Chance, Change, Content, DateReader, Days, Field, Item, Outcome, Prob, When, long_date,
};
use crate::report::words;
use crate::text::{count, list};
use crate::tui::context::Context;
use crate::tui::dialogs::{Answers, Fields, FormField, TextField, YesNoField};
use crate::tui::open_case::Scene;

pub struct Details {
    fields: Vec<(Field, TextField)>,
    lasting: Option<YesNoField>,
    offer: Option<GradeOffer>,
    dates: DateReader,
    attacher: Attacher,
}

fn form_field(field: Field, item: &Item, is_new: bool) -> FormField {
    let prompt = match field {
        Field::Until => "When did it stop being so? Blank while it still is.",
        Field::Date => "When did it happen? Like 14 Mar 2026, yesterday, Sept 2002 or unknown.",
        Field::HalfLife => "Rarely needed: the days until this one item counts half as much.",
        Field::Given => "Which earlier items do your numbers take as known? Like E1 E3.",
        Field::RestsOn => "What must be so for it to mean anything? Put ; between assumptions.",
        Field::Links => "Where can it be looked up? Put ; between web addresses or references.",
        Field::Files => {
            "Type a path from the case's folder, or drop a file here. Put ; between files."
        }
        _ => field.help(),
    };
    let text = match field {
        Field::Date if is_new => String::new(),
        Field::HalfLife if item.is_lasting() => String::new(),
        Field::Files => attaching::typed(&item.files),
        _ => field.get(item),
    };
    let mut asked = FormField::new(field.label(), prompt)
        .optional()
        .holding(text);
    if field == Field::Outcome {
        asked = asked.choosing(["seen", "absent", "pending"]);
    }
    if field.content() == Content::Remark || field == Field::Links {
        asked = asked.long();
    }
    asked.prose |= matches!(field, Field::RestsOn | Field::Wording | Field::Files);
    // An indicator is asked for these when it is seen.
    asked.in_sight =
        matches!(field, Field::Date | Field::Source) && item.outcome != Outcome::Pending;
    asked.blind = matches!(field, Field::Grade | Field::Credibility);
    asked
}

impl Details {
    /// Appends the fields to a form's.
    pub fn add(fields: &mut Fields, item: &Item, is_new: bool, context: &Context) -> Result<Self> {
        let mut details = Self {
            fields: Vec::new(),
            lasting: None,
            offer: None,
            dates: context.date_reader()?,
            attacher: Attacher::new(context.open_case()?.home()),
        };
        let asks_deadline = is_new && item.outcome == Outcome::Pending;
        if asks_deadline {
            let prompt = "By when should it show itself? May be left blank.";
            let deadline = fields.text(FormField::new("Deadline", prompt));
            details.fields.push((Field::Deadline, deadline));
        }
        for field in Field::ALL {
            let is_elsewhere = matches!(field, Field::Text | Field::Readings | Field::Until)
                || (asks_deadline && field == Field::Deadline);
            if is_elsewhere {
                continue;
            }
            let handle = fields.text(form_field(field, item, is_new));
            details.fields.push((field, handle));
            if field == Field::Source {
                details.offer = Some(GradeOffer::add(fields, handle, context.elsewhere()));
            }
            if field == Field::Grade {
                let prompt =
                    "Does it stay so (\"the army is at the border\"), and not just happen once?";
                let lasting = FormField::new("Lasting", prompt).optional();
                details.lasting = Some(fields.yes_or_no(lasting, item.is_lasting()));
                let until = fields.text(form_field(Field::Until, item, is_new));
                details.fields.push((Field::Until, until));
            }
        }
        Ok(details)
    }

    /// Reads the fields into an item, which starts as the form first showed it.
    pub fn read(&self, answers: &mut Answers, scene: &Scene, item: &mut Item) {
        let frame = scene.case().frame();
        let can_last = frame.is_changing() || item.is_lasting();
        let mut is_lasting = false;
        if let Some(lasting) = &self.lasting {
            is_lasting = answers.get(lasting);
            if !can_last {
                answers.hide(lasting);
            }
        }
        let deadline = item.deadline;
        if item.is_lasting() {
            item.half_life = None;
        }
        for &(field, ref handle) in &self.fields {
            if !answers.is_changed(handle) {
                continue;
            }
            let text = answers.get(handle);
            let set = if field == Field::Files {
                answers.complete_last_path(handle, self.attacher.folder());
                let files = self.attacher.read(&text, &item.files);
                files.map(|files| item.files = files)
            } else {
                field.set(item, &text, &frame.scale, self.dates)
            };
            answers.check(handle, set);
        }
        if is_lasting {
            item.half_life = Days::try_from(0.0).ok();
        }
        // What is typed in a field that then goes out of sight must not linger in the item.
        if !item.is_lasting() {
            item.until = None;
        }
        let is_touched = [Field::Outcome, Field::Detection].map(|it| self.is_changed(answers, it));
        if item.outcome == Outcome::Seen && is_touched.contains(&true) {
            item.detection = None;
        }
        if item.outcome != Outcome::Pending {
            item.deadline = deadline;
        }

        for &(field, ref handle) in &self.fields {
            let matters = match field {
                Field::Detection => item.outcome != Outcome::Seen,
                Field::Deadline => item.outcome == Outcome::Pending,
                Field::Until => item.is_lasting(),
                Field::HalfLife => !is_lasting,
                Field::Given => scene.case().items().next().is_some(),
                _ => true,
            };
            if matters {
                answers.note(handle, note(field, item, scene));
                complete(answers, handle, field, scene.case());
            } else {
                answers.hide(handle);
            }
            if field == Field::Given {
                let mut premises = item.given.iter().map(|&id| scene.case().item(id));
                if let Some(Err(error)) = premises.find(Result::is_err) {
                    answers.wrong(handle, error);
                }
            }
        }
    }

    /// The grade from another case that the user has accepted for the item's source.
    pub fn grading(&self, answers: &mut Answers, case: &Case, item: &Item) -> Option<Change> {
        let offer = self.offer.as_ref()?;
        offer.read(answers, case, item.source.as_ref())
    }

    pub fn is_changed(&self, answers: &Answers, field: Field) -> bool {
        self.fields
            .iter()
            .any(|(it, handle)| *it == field && answers.is_changed(handle))
    }
}

/// Offers the names that the case already has, so that one thing is not given two.
pub fn complete(answers: &mut Answers, handle: &TextField, field: Field, case: &Case) {
    let frame = case.frame();
    let items = case.items().map(|(_, item)| item);
    match field {
        Field::Source => {
            let named = items.filter_map(|item| item.source.as_ref());
            answers.complete(handle, named.chain(frame.sources.keys()));
        }
        Field::Cluster => answers.complete(handle, items.filter_map(|item| item.cluster.as_ref())),
        Field::RestsOn => {
            let named = items.flat_map(|item| &item.rests_on);
            answers.complete_last(handle, frame.assumptions.keys().chain(named));
        }
        _ => {}
    }
}

fn counted(when: &When) -> String {
    let day = long_date(when.day());
    if when.is_vague() {
        format!("counts on {day}")
    } else {
        day
    }
}

/// How a field was read.
pub fn note(field: Field, item: &Item, scene: &Scene) -> String {
    let case = scene.case();
    let note = match field {
        Field::Date => Some(counted(&item.date)),
        Field::Deadline => item.deadline.map(long_date),
        Field::ReviewBy => item.review_by.map(long_date),
        Field::Until => item.until.as_ref().map(counted),
        Field::Grade => item.grade.map(|grade| grade.meaning()),
        Field::Credibility => item.credibility.as_ref().map(Prob::reading),
        Field::Detection => Some(match &item.detection {
            Some(detection) => format!("= {}", detection.reading()),
            None => "blank is 100%".to_owned(),
        }),
        Field::HalfLife if item.is_lasting() => Some("a lasting fact".to_owned()),
        Field::HalfLife => item.half_life.map(words::lasting),
        Field::Source if item.source.is_none() => Some("optional".to_owned()),
        Field::Source => {
            let is_new = |name| scene.source_index(name).is_none();
            let new = item.source.as_ref().filter(|name| is_new(name));
            new.map(|_| "a new source".to_owned())
        }
        Field::Links => {
            let plain = item.links.iter().filter(|it| it.web_address().is_none());
            let plain = Some(plain.count()).filter(|&plain| plain > 0);
            plain.map(|plain| format!("{} kept as text", count(plain, "reference")))
        }
        Field::Files if item.files.is_empty() => None,
        Field::Files => Some(count(item.files.len(), "file")),
        Field::Given => {
            let premises = item.given.iter().filter_map(|&id| case.get(id));
            Some(list(premises.map(Item::marked_text)))
        }
        Field::RestsOn => {
            Some(list(item.rests_on.iter().map(
                |name| match case.frame().assumptions.get(name) {
                    Some(holds) => format!("holds {}", Chance::of(holds.mid()).brief()),
                    None => "taken as certain".to_owned(),
                },
            )))
        }
        _ => None,
    };
    note.unwrap_or_default()
}
