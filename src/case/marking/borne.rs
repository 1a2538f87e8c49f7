//! The markings that items and cases bear: in the field meant for it, or typed among their words.

use super::portions::{leading_mark, marks_in};
use super::{Marking, banner};
use crate::case::{Change, Edit, Frame, Item, ItemWords, Link, never_an_override};

fn field_and_words<'a, const N: usize>(
    field: &'a str,
    texts: [&'a str; N],
) -> impl Iterator<Item = &'a str> {
    let field = Some(field).filter(|field| !field.is_empty());
    field
        .into_iter()
        .chain(texts.into_iter().flat_map(marks_in))
}

/// A reference such as "(S) Cable 12" is marked. A web address is never.
fn marks_on_link(link: &Link) -> Vec<&str> {
    let mut marks = marks_in(link);
    marks.retain(|_| link.web_address().is_none());
    marks
}

#[inline]
fn marks_among(words: ItemWords<'_>) -> Vec<&str> {
    match words {
        ItemWords::Prose(text) => marks_in(text),
        ItemWords::Links(links) => links.iter().flat_map(marks_on_link).collect(),
        ItemWords::Files(files) => files.iter().flat_map(|it| marks_in(it.name())).collect(),
        ItemWords::Sensors(_) | ItemWords::Names(..) => Vec::new(),
    }
}

impl Item {
    /// All that it bears. Together they cover the whole of it.
    pub fn markings(&self) -> impl Iterator<Item = &str> {
        let mut markings = Vec::new();
        for (_, words) in self.words() {
            markings.append(&mut marks_among(words));
        }
        field_and_words(&self.classification, []).chain(markings)
    }

    /// One marking that is as high as all of them.
    pub fn effective_marking(&self) -> String {
        banner(&self.classification, self.markings())
    }

    /// Its marking as it stands before its text. That is nothing if the text begins with it, or if
    /// the text is unmarked and so has the case's.
    pub fn marking(&self) -> String {
        if self.classification.is_empty() && marks_in(&self.text).is_empty() {
            return String::new();
        }
        let effective = self.effective_marking();
        let says_as_much = |typed| Marking::parse(typed).covers(&Marking::parse(&effective));
        if leading_mark(&self.text).is_some_and(says_as_much) {
            return String::new();
        }
        format!("({effective}) ")
    }

    pub fn marked_text(&self) -> String {
        self.marking() + &self.text
    }
}

impl Frame {
    /// Those of the case itself, its question, its notes and its conclusion.
    pub fn own_markings(&self) -> impl Iterator<Item = &str> {
        field_and_words(&self.classification, [&*self.question, &self.notes])
            .chain(self.conclusion_markings())
    }

    /// The marking of the question: the case's own, raised to any that is typed in it.
    pub fn question_marking(&self) -> String {
        banner(&self.classification, marks_in(&self.question))
    }

    /// The question after the case's own marking, for a screen that has no banner.
    pub fn marked_question(&self) -> String {
        match self.classification.as_str() {
            "" => self.question.clone(),
            marking => format!("({marking}) {}", self.question),
        }
    }

    pub fn conclusion_markings(&self) -> impl Iterator<Item = &str> {
        let texts = self.conclusion.iter().flat_map(|it| it.texts());
        texts.flat_map(marks_in)
    }

    /// Those, and the markings of its submissions and alternatives.
    pub fn markings(&self) -> impl Iterator<Item = &str> {
        let submissions = self.panel.submissions.iter();
        self.own_markings()
            .chain(submissions.flat_map(|it| it.item.markings()))
            .chain(self.alternatives.values().flat_map(|it| marked_by(it)))
    }

    /// As [`Self::markings`], less those of the submissions and alternatives that `earlier` has too.
    pub fn markings_since<'a>(&'a self, earlier: &Self) -> impl Iterator<Item = &'a str> {
        let submissions = self
            .panel
            .submissions
            .changed_since(&earlier.panel.submissions);
        let alternatives = self.alternatives.changed_since(&earlier.alternatives);
        self.own_markings()
            .chain(submissions.flat_map(|it| it.item.markings()))
            .chain(alternatives.flat_map(|(_, it)| marked_by(it)))
    }
}

/// The markings that an alternative gives to items.
pub fn marked_by(overrides: &[Change]) -> Vec<&str> {
    let mut markings = Vec::new();
    for change in overrides {
        match change {
            Change::Many(changes) => markings.extend(marked_by(changes)),
            Change::Revise(_, edits) => markings.extend(edits.iter().flat_map(given_by)),
            Change::Retract(_)
            | Change::Restore(_)
            | Change::HalfLife(_)
            | Change::Grades(_)
            | Change::Prior(..)
            | Change::Basis(..)
            | Change::Window(..)
            | Change::Source(..)
            | Change::Cluster(..)
            | Change::Origin(..)
            | Change::Assumption(..)
            | never_an_override!() => {}
        }
    }
    markings
}

fn given_by(edit: &Edit) -> Vec<&str> {
    match edit {
        Edit::Classification(marking) if !marking.is_empty() => vec![marking],
        _ => edit.words().map(marks_among).unwrap_or_default(),
    }
}
