//! A round: the prior, one item to a page, and then all of a member's answers.

use super::{AnswerForm, Block, ItemCard, PhonePage, ProbabilityField, SummaryRow};
use crate::case::{ItemId, Name, Place, Prob};
use crate::casework::classroom::Classroom;
use crate::report::room::counts_in;
use crate::report::{phone, prompts};
use crate::room::visit::place_of;
use crate::text::{clip, count};

const BARS: usize = 10;

/// More would not be read on a phone.
const MOST_REASONS: usize = 8;

pub fn question(classroom: &Classroom, member: &Name, round: u32, index: usize) -> PhonePage {
    let paper = classroom.paper();
    let question = paper.questions[index];
    let items = paper.questions.len() - 1;
    let is_from_before = !classroom.answered_by(member, round).contains(&question);
    let value = |(&place, own): (&Place, Option<Prob>)| {
        let name = paper.name(place).to_string();
        let earlier = paper.earlier(question);
        let last_time = own.as_ref().filter(|_| is_from_before);
        let last_time = last_time.map(|own| format!("You said {}.", own.reading()));
        let remarks = last_time.into_iter();
        let remarks: Vec<String> = remarks
            .chain(earlier.map(|it| phone::earlier_answers("class", it, place)))
            .collect();
        ProbabilityField {
            prompt: match question {
                None => prompts::prior(&name),
                Some(_) => prompts::likelihood(&name),
            },
            typed: own.as_ref().map(Prob::to_string).unwrap_or_default(),
            position: own.map(|own| own.mid() * 100.0),
            spread: earlier.map_or(Vec::new(), |it| bars(it.typed(place))),
            remark: remarks.join(" "),
        }
    };
    let asked = paper.asked_about(question).iter();
    let own_reason = classroom.answers_of(member).reasons.get(&question).copied();
    let mut page = PhonePage {
        stage: match question {
            None => format!("Round {round} · To begin"),
            Some(_) => format!("Round {round} · Item {index} of {items}"),
        },
        progress: Some((index, items + 1)),
        evidence: question.and_then(|id| paper.item(id)).map(ItemCard::of),
        form: Some(AnswerForm {
            at: place_of(question),
            values: asked
                .zip(classroom.answer_of(member, question))
                .map(value)
                .collect(),
            reason: Some(own_reason.unwrap_or_default().to_owned()),
            can_go_back: index > 0,
            button: if index == items { "Finish" } else { "Next" },
            ..AnswerForm::default()
        }),
        afterwords: reasons(classroom, member, question),
        ..PhonePage::new(classroom)
    };
    if let (None, Some(last)) = (question, paper.remainder()) {
        page.heading = "Where do you start?".to_owned();
        let rest = phone::remainder(paper.name(last));
        page.blocks.push(Block::Aside(rest));
    }
    page
}

fn bars(values: impl Iterator<Item = f64>) -> Vec<usize> {
    let counts = counts_in::<BARS>(values);
    let tallest = counts.iter().copied().fold(1, usize::max);
    counts.iter().map(|count| count * 100 / tallest).collect()
}

fn reasons(classroom: &Classroom, reader: &Name, question: Option<ItemId>) -> Vec<Block> {
    let all = classroom.paper().reasons(question, reader);
    if all.is_empty() {
        return Vec::new();
    }
    let chosen = all.iter().step_by(all.len().div_ceil(MOST_REASONS));
    let chosen: Vec<String> = chosen.map(|reason| reason.words.clone()).collect();
    let heading = if chosen.len() < all.len() {
        format!("{} of the others' {} reasons", chosen.len(), all.len())
    } else {
        "The others' reasons".to_owned()
    };
    vec![Block::Heading(heading), Block::Quotations(chosen)]
}

/// An item's text, or the words for the prior.
pub fn label(classroom: &Classroom, question: Option<ItemId>) -> String {
    let item = question.and_then(|id| classroom.paper().item(id));
    item.map_or("Before any evidence".to_owned(), |it| clip(&it.text, 120))
}

pub fn summary(classroom: &Classroom, member: &Name, round: u32) -> PhonePage {
    let questions = &classroom.paper().questions;
    let answered = classroom.answered_by(member, round);
    let row = |&question: &Option<ItemId>| {
        let values = classroom.answer_of(member, question).into_iter().flatten();
        let values: Vec<String> = values.map(|value| value.reading()).collect();
        SummaryRow {
            label: label(classroom, question),
            value: if answered.contains(&question) {
                values.join(" / ")
            } else {
                "Not answered".to_owned()
            },
            link: Some(place_of(question)),
        }
    };
    let paper = classroom.paper();
    let asked = paper
        .asked_about(questions.last().copied().flatten())
        .iter();
    let names: Vec<String> = asked.map(|&place| paper.name(place).to_string()).collect();
    let open = questions.iter().filter(|it| !answered.contains(it)).count();
    let words = "Your answers are saved. Touch one to change it, for as long as the round is open.";
    PhonePage {
        stage: format!("Round {round}"),
        progress: Some((questions.len() - open, questions.len())),
        heading: match open {
            0 => "All in. Thank you".to_owned(),
            _ => format!("{} left to answer", count(open, "question")),
        },
        blocks: vec![
            Block::Words(words.to_owned()),
            Block::Aside(format!("An item's numbers are for {}.", names.join(" / "))),
            Block::Rows(questions.iter().map(row).collect()),
        ],
        ..PhonePage::new(classroom)
    }
}
