//! The worksheet as one page that needs no network, and saves its answers as a CSV worksheet.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::HOW_TO_ANSWER;
use crate::analysis::panel::Dispute;
use crate::case::{Item, ItemId, Outcome, Place};
use crate::exchange::export::worksheet::{self, Feedback};
use crate::inference::Model;
use crate::report::{phone, prompts};
use crate::text::inert;
use crate::{Error, Result, limits};

const STYLE: &str = concat!(
    include_str!("../../../assets/phone/phone.css"),
    include_str!("../../../assets/phone/worksheet.css")
);
const SCRIPT: &str = include_str!("../../../assets/phone/worksheet.js");

#[derive(Template)]
#[template(path = "worksheet.html", config = "assets/templates/askama.toml")]
struct WorksheetPage<'a> {
    style: &'static str,
    script: &'static str,
    /// By which the page runs its own script and no other.
    script_hash: String,
    /// Tells this sheet's draft from another's in the same browser.
    draft_key: String,
    banner: &'a str,
    withheld: &'a str,
    question: String,
    round: u32,
    how_to_answer: &'static str,
    longest_name: usize,
    longest_reason: usize,
    /// The answer file's heading for each hypothesis.
    headings: Vec<String>,
    cards: Vec<Card>,
}

/// The prior, or an item.
struct Card {
    /// As the answer file has it.
    label: String,
    about: String,
    text: String,
    asides: Vec<String>,
    values: Vec<AskedValue>,
}

struct AskedValue {
    heading: String,
    prompt: String,
    remark: String,
}

fn values(
    model: &Model,
    asked: &[Place],
    prompt: fn(&str) -> String,
    earlier: Option<&Dispute>,
) -> Vec<AskedValue> {
    let value = |&place: &Place| AskedValue {
        heading: worksheet::heading(model, place),
        prompt: prompt(&model.name(place).to_string()),
        remark: earlier.map_or(String::new(), |earlier| {
            phone::earlier_answers("panel", earlier, place)
        }),
    };
    asked.iter().map(value).collect()
}

/// The last hypothesis takes what is left, since the page cannot check a sum.
fn prior(model: &Model, feedback: &Feedback) -> Card {
    let (asked, last) = model.leaves().split_at(model.leaves().len() - 1);
    let rest = |&last: &Place| phone::remainder(model.name(last));
    Card {
        label: "Prior".to_owned(),
        about: "To begin".to_owned(),
        text: "Where do you start?".to_owned(),
        asides: last.iter().map(rest).collect(),
        values: values(model, asked, prompts::prior, feedback.on(None)),
    }
}

fn item(model: &Model, id: ItemId, item: &Item, feedback: &Feedback) -> Card {
    let mut about = format!("{id} · {}", item.date.long());
    if item.outcome == Outcome::Absent {
        about += " · Looked for, and not seen";
    }
    let premises = item.given.iter().filter_map(|&it| model.case().get(it));
    let as_known = |it: &Item| format!("Take as known: {}", inert(&it.marked_text()));
    let earlier = feedback.on(Some(id));
    Card {
        label: id.to_string(),
        about,
        text: inert(&item.marked_text()).into_owned(),
        asides: premises.filter(|it| !it.retracted).map(as_known).collect(),
        values: values(model, model.leaves(), prompts::likelihood, earlier),
    }
}

pub fn write(model: &Model, round: u32) -> Result<Vec<u8>> {
    let frame = model.case().frame();
    let feedback = Feedback::for_round(model, round);
    let mut cards = vec![prior(model, &feedback)];
    cards.extend(worksheet::items(model).map(|(id, it)| item(model, id, it, &feedback)));
    let heading = |&leaf: &Place| worksheet::heading(model, leaf);
    let page = WorksheetPage {
        style: STYLE,
        script: SCRIPT,
        // A browser hashes the script after it has made its line endings plain.
        script_hash: phone::script_hash(SCRIPT),
        draft_key: STANDARD.encode(Sha256::digest(format!("{round} {}", frame.question))),
        banner: &frame.classification,
        withheld: frame.withheld.as_deref().unwrap_or_default(),
        question: inert(&frame.question).into_owned(),
        round,
        how_to_answer: HOW_TO_ANSWER,
        longest_name: limits::MEMBER_NAME.most,
        longest_reason: limits::REASON.most,
        headings: model.leaves().iter().map(heading).collect(),
        cards,
    };
    Ok(page.render().map_err(Error::new)?.into_bytes())
}
