//! What one request from a phone does, and which page it leads to.

use std::collections::HashMap;

use super::pages::{self, PhonePage};
use crate::case::{ItemId, Name};
use crate::casework::classroom::{Activity, Classroom, SeatKey, closed};
use crate::{Error, Result};

/// Where a member is once they have seen every question or problem.
pub const END: &str = "end";

pub struct Visit {
    pub key: SeatKey,
    /// The question or problem that was asked for.
    pub at: Option<String>,
    /// The fields of a form.
    pub sent: Option<HashMap<String, String>>,
}

pub enum Reply {
    Page(String),
    /// The page again, with what was typed and why it was not taken.
    Refusal(String),
    GoTo(String),
}

/// How a question is named in an address.
pub fn place_of(question: Option<ItemId>) -> String {
    question.map_or("prior".to_owned(), |id| id.to_string())
}

impl Visit {
    pub fn reply(&self, classroom: &mut Classroom) -> Result<Reply> {
        let member = classroom.register().member(&self.key).cloned();
        let Some(sent) = &self.sent else {
            return self
                .page(classroom, member.as_ref())
                .html()
                .map(Reply::Page);
        };
        let is_current = self.field("turn") == classroom.turn();
        let taken = match &member {
            _ if sent.contains_key("name") => {
                let joined = classroom.join(self.key.clone(), self.field("name"));
                joined.map(|()| String::new())
            }
            None => Err(Error::new("give your name first, and then answer again")),
            Some(member) if is_current => self.take(classroom, member),
            Some(_) => Err(closed()),
        };
        match taken {
            Ok(next) => Ok(Reply::GoTo(next)),
            Err(why) => {
                let mut page = self.page(classroom, member.as_ref());
                page.refuse(&why);
                if is_current || member.is_none() {
                    page.fill_in(sent);
                }
                page.html().map(Reply::Refusal)
            }
        }
    }

    fn field(&self, name: &str) -> &str {
        let value = self.sent.as_ref().and_then(|sent| sent.get(name));
        value.map_or("", String::as_str)
    }

    /// The place of the question that was asked for, among the paper's.
    fn question(&self, classroom: &Classroom) -> Option<usize> {
        let mut questions = classroom.paper().questions.iter();
        questions.position(|&it| Some(place_of(it)) == self.at)
    }

    fn problem(&self) -> Option<usize> {
        self.at.as_ref()?.parse().ok()
    }

    /// Takes an answer, and says where to go next.
    fn take(&self, classroom: &mut Classroom, member: &Name) -> Result<String> {
        let first = self.field("v0");
        match classroom.register().activity {
            Activity::Round(round) => {
                let gone = || Error::new("that item is no longer being asked about");
                let index = self.question(classroom).ok_or_else(gone)?;
                let questions = &classroom.paper().questions;
                let question = questions[index];
                let next = match self.field("go") {
                    "back" => questions.get(index.saturating_sub(1)),
                    _ => questions.get(index + 1),
                };
                let next = next.map_or(END.to_owned(), |&it| place_of(it));
                let values = 0..classroom.paper().asked_about(question).len();
                let typed: Vec<&str> = values.map(|n| self.field(&format!("v{n}"))).collect();
                classroom.answer(member, round, question, &typed, self.field("reason"))?;
                Ok(next)
            }
            Activity::Guess(prompt) => classroom
                .guess(member, prompt, first)
                .map(|()| String::new()),
            Activity::Drill(drill) => {
                let problem = self.problem().unwrap_or_default();
                classroom.solve(member, drill, problem, first)?;
                Ok(problem.to_string())
            }
            Activity::Waiting | Activity::Results => Ok(String::new()),
        }
    }

    fn page(&self, classroom: &Classroom, member: Option<&Name>) -> PhonePage {
        let Some(member) = member else {
            return pages::join(classroom);
        };
        let is_at_end = self.at.as_deref() == Some(END);
        let mut page = match classroom.register().activity {
            Activity::Waiting => pages::waiting(classroom),
            Activity::Round(round) => {
                let answered = classroom.answered_by(member, round);
                let mut questions = classroom.paper().questions.iter();
                let next = questions.position(|it| !answered.contains(it));
                match self.question(classroom).or(next).filter(|_| !is_at_end) {
                    Some(index) => pages::round::question(classroom, member, round, index),
                    None => pages::round::summary(classroom, member, round),
                }
            }
            Activity::Guess(prompt) => pages::guess(classroom, member, prompt),
            Activity::Drill(_) => pages::drill::at(classroom, member, self.problem()),
            Activity::Results => pages::results::of(classroom, member),
        };
        page.member = member.to_string();
        page
    }
}
