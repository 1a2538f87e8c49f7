//! What the page holds.

use super::judgment::Judgment;
use super::{alternative, assumptions, cautions, changes, evidence, judgment, sourcing, watching};
use crate::analysis::grounds::Support;
use crate::analysis::review::Review;
use crate::analysis::score::Scorecard;
use crate::case::long_date;
use crate::casework::disclosure::{Disclosure, Output, Trail};
use crate::inference::Band;
use crate::text::{one_line, thousands};

/// No section shows more, however much room there is: the page is to be read in a minute.
pub const MOST_POINTS: usize = 5;

/// A paragraph. Its parts follow one another, and any may be empty.
#[derive(Clone, Debug, Default)]
pub struct Point {
    /// In bold.
    pub label: String,
    /// Never cut.
    pub text: String,
    /// The analyst's words, which are cut with a mark if the page is short of room.
    pub quoted: String,
    /// In grey.
    pub note: String,
}

impl Point {
    pub fn plain(text: &str) -> Self {
        Self {
            text: one_line(text).into_owned(),
            ..Self::default()
        }
    }

    pub fn quoting(words: &str) -> Self {
        Self {
            quoted: one_line(words.trim()).into_owned(),
            ..Self::default()
        }
    }

    pub fn labelled(self, label: &str) -> Self {
        Self {
            label: one_line(label).into_owned(),
            ..self
        }
    }

    pub fn noting(self, note: &str) -> Self {
        Self {
            note: one_line(note).into_owned(),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Evidence,
    Alternative,
    Sources,
    Assumptions,
    Changes,
    Watching,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub topic: Topic,
    pub heading: String,
    /// The most important first, each with the number of things in the annex that it stands for.
    pub points: Vec<(Point, usize)>,
    /// How many such things no point stands for.
    pub left_out: usize,
    /// If so many points are kept, a sentence to follow them that sums up the rest.
    pub closings: Vec<(usize, String)>,
}

impl Section {
    pub fn new(topic: Topic, heading: &str) -> Self {
        Self {
            topic,
            heading: one_line(heading).into_owned(),
            points: Vec::new(),
            left_out: 0,
            closings: Vec::new(),
        }
    }

    /// Adds a point that stands for one thing. It is not even worded if it could never be shown.
    pub fn add(&mut self, point: impl FnOnce() -> Point) {
        if self.is_full() {
            self.left_out += 1;
        } else {
            self.points.push((point(), 1));
        }
    }

    pub fn is_full(&self) -> bool {
        self.points.len() >= MOST_POINTS
    }

    /// If it has no points, gives it one that says so.
    pub fn or_say(mut self, sentence: &str) -> Self {
        if self.points.is_empty() {
            self.points.push((Point::plain(sentence), 0));
        }
        self
    }

    pub fn keep(&mut self, points: usize) {
        let dropped = self.points.split_off(points.min(self.points.len()));
        self.left_out += dropped.iter().map(|(_, things)| things).sum::<usize>();
        let kept = self.points.len();
        if let Some((_, closing)) = self.closings.iter().find(|(after, _)| *after == kept) {
            self.points.push((Point::plain(closing), 0));
        }
    }

    /// "3 more in the annex", or nothing.
    pub fn more(&self) -> String {
        let more = if self.points.is_empty() { "" } else { " more" };
        match self.left_out {
            0 => String::new(),
            number => format!("{}{more} in the annex", thousands(number as u64)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Page {
    pub marking: String,
    pub dateline: String,
    pub question: String,
    pub judgment: Judgment,
    /// What the reader must not miss, apart from the judgment.
    pub alerts: Vec<Point>,
    /// Sets of the review's alerts, each fuller than the last. Fitting moves one to `alerts`.
    pub cautions: Vec<Vec<Point>>,
    /// For and against, side by side. With no evidence, neither.
    pub evidence: Vec<Section>,
    /// These run down one column and then another.
    pub sections: Vec<Section>,
    pub footnote: String,
    /// It ties the page to a record of the case.
    pub head: String,
}

impl Page {
    /// All that it could say, which may be more than a page.
    pub fn of(
        disclosure: &Disclosure,
        band: &Band,
        supports: &[Support],
        review: &Review,
        card: Option<&Scorecard>,
    ) -> Self {
        let model = &disclosure.model;
        let frame = model.case().frame();
        let sections = [
            alternative::section(disclosure, supports, review),
            sourcing::section(model, supports, &cautions::strongest(disclosure, review)),
            assumptions::section(model, supports),
            changes::section(disclosure),
            watching::section(model),
        ];
        let annex = if disclosure.output == Output::FullBrief {
            "The annex follows, with every input in full."
        } else {
            "The analyst can supply the annex, with every input in full."
        };
        let head = disclosure.trail.as_ref().and_then(Trail::head);
        Self {
            marking: one_line(&frame.classification).into_owned(),
            dateline: format!("Assessment as of {}", long_date(model.as_of())),
            question: one_line(&frame.question).into_owned(),
            judgment: Judgment::of(model, band, card),
            alerts: judgment::alerts(model),
            cautions: cautions::choices(disclosure, review),
            evidence: evidence::sections(disclosure, supports),
            sections: sections.into_iter().flatten().collect(),
            footnote: format!("{} {annex}", judgment::scale(model)),
            head: head.map_or_else(String::new, |(record, hash)| {
                format!("Record {record} of the case. Head hash: {hash}")
            }),
        }
    }
}
