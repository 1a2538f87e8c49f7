//! What a phone shows. A page holds only text, which the template escapes.

pub mod drill;
pub mod results;
pub mod round;

use std::collections::HashMap;
use std::sync::LazyLock;

use askama::Template;

use crate::case::{Chance, Name};
use crate::casework::classroom::{Classroom, GuessPrompt, ShownItem};
use crate::report::phone;
use crate::text::{capitalise, inert};
use crate::{Error, Result, limits};

const STYLE: &str = include_str!("../../../assets/phone/phone.css");
const SCRIPT: &str = include_str!("../../../assets/phone/phone.js");

/// A page runs its own script and no other, and talks to nobody but the room.
pub static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
        phone::script_hash(SCRIPT)
    )
});

#[derive(Default, Template)]
#[template(path = "phone.html", config = "assets/templates/askama.toml")]
pub struct PhonePage {
    pub member: String,
    banner: String,
    question: String,
    /// The page is left for another when the room's turn is no longer this.
    turn: String,
    /// "Round 1 · Item 3 of 8".
    stage: String,
    /// The steps done, and how many there are.
    progress: Option<(usize, usize)>,
    refusal: String,
    heading: String,
    evidence: Option<ItemCard>,
    blocks: Vec<Block>,
    form: Option<AnswerForm>,
    /// What follows the form.
    afterwords: Vec<Block>,
    /// A label, and the place that it leads to.
    onward: Option<(&'static str, String)>,
}

struct ItemCard {
    about: String,
    text: String,
    premises: Vec<String>,
}

enum Block {
    Words(String),
    Aside(String),
    Heading(String),
    /// A number to be seen from across a desk, and whether it is good news.
    Verdict(String, Option<bool>),
    Quotations(Vec<String>),
    Rows(Vec<SummaryRow>),
    /// Made by this program, with its text already escaped.
    Svg(String),
}

struct SummaryRow {
    label: String,
    value: String,
    /// The place that it leads to.
    link: Option<String>,
}

#[derive(Default)]
struct AnswerForm {
    /// The place that it answers.
    at: String,
    name: Option<String>,
    values: Vec<ProbabilityField>,
    reason: Option<String>,
    can_go_back: bool,
    button: &'static str,
}

/// A probability, asked for with a slider and a box.
#[derive(Default)]
struct ProbabilityField {
    prompt: String,
    typed: String,
    /// Where the slider starts, in percent. `None` leaves it unset.
    position: Option<f64>,
    /// How the class answered before: the height of each of ten bars, in percent.
    spread: Vec<usize>,
    remark: String,
}

impl PhonePage {
    fn new(classroom: &Classroom) -> Self {
        let paper = classroom.paper();
        Self {
            banner: paper.banner().to_owned(),
            question: paper.question().to_owned(),
            turn: classroom.turn(),
            ..Self::default()
        }
    }

    pub fn refuse(&mut self, why: &Error) {
        self.refusal = capitalise(&why.to_string()) + ".";
    }

    /// Puts back what was typed.
    pub fn fill_in(&mut self, sent: &HashMap<String, String>) {
        let Some(form) = &mut self.form else {
            return;
        };
        let typed = |name: &str| sent.get(name).cloned().unwrap_or_default();
        form.name = form.name.take().map(|_| typed("name"));
        form.reason = form.reason.take().map(|_| typed("reason"));
        for (n, value) in form.values.iter_mut().enumerate() {
            value.typed = typed(&format!("v{n}"));
        }
    }

    pub fn html(&self) -> Result<String> {
        let html = self.render().map_err(Error::new)?;
        Ok(inert(&html).into_owned())
    }

    fn style(&self) -> &'static str {
        STYLE
    }

    fn script(&self) -> &'static str {
        SCRIPT
    }

    fn longest_name(&self) -> usize {
        limits::MEMBER_NAME.most
    }

    fn longest_reason(&self) -> usize {
        limits::REASON.most
    }
}

impl ItemCard {
    fn of(item: ShownItem) -> Self {
        let mut about = vec![item.date.caption()];
        about.extend(item.source.map(Name::to_string));
        if item.is_absent {
            about.push("Looked for, and not seen".to_owned());
        }
        Self {
            about: about.join(" · "),
            text: item.text,
            premises: item.premises,
        }
    }
}

pub fn join(classroom: &Classroom) -> PhonePage {
    let privacy = "Your instructor sees it. Other phones are shown your answers without it.";
    PhonePage {
        // Someone who is typing their name should not be interrupted.
        turn: String::new(),
        heading: "Join the class".to_owned(),
        form: Some(AnswerForm {
            name: Some(String::new()),
            button: "Join",
            ..AnswerForm::default()
        }),
        afterwords: vec![Block::Aside(privacy.to_owned())],
        ..PhonePage::new(classroom)
    }
}

pub fn waiting(classroom: &Classroom) -> PhonePage {
    let words = "Nothing is open just now. This page will change when something is.";
    PhonePage {
        heading: "Look at the screen".to_owned(),
        blocks: vec![Block::Words(words.to_owned())],
        ..PhonePage::new(classroom)
    }
}

pub fn guess(classroom: &Classroom, member: &Name, prompt: GuessPrompt) -> PhonePage {
    let paper = classroom.paper();
    let name = paper.place(prompt.hypothesis).map(|it| paper.name(it));
    let name = name.map_or("it".to_owned(), Name::to_string);
    let evidence = prompt.item.and_then(|id| paper.item(id)).map(ItemCard::of);
    let own = classroom.register().guess_of(member, prompt);
    let said = |guess| {
        let guess = Chance::of(guess).brief();
        Block::Verdict(format!("Your guess of {guess} is in"), Some(true))
    };
    let value = ProbabilityField {
        prompt: format!("How likely is {name} now?"),
        typed: own.map(|it| Chance::of(it).brief()).unwrap_or_default(),
        position: own.map(|guess| guess * 100.0),
        ..ProbabilityField::default()
    };
    PhonePage {
        stage: format!("Guess {}", prompt.step),
        heading: match evidence {
            Some(_) => String::new(),
            None => "Look at the item on the screen".to_owned(),
        },
        evidence,
        blocks: own.map(said).into_iter().collect(),
        form: Some(AnswerForm {
            values: vec![value],
            button: if own.is_some() { "Change it" } else { "Guess" },
            ..AnswerForm::default()
        }),
        ..PhonePage::new(classroom)
    }
}

pub fn not_saved() -> String {
    let words = "The instructor's computer could not save that. Go back, and try again.";
    let page = PhonePage {
        heading: "Not saved".to_owned(),
        blocks: vec![Block::Words(words.to_owned())],
        ..PhonePage::default()
    };
    page.html().unwrap_or_else(|_| words.to_owned())
}
