//! What the analyst thinks of a source as a whole.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Grade, GradeValues, HypId, Name, Prob, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Source {
    #[serde(skip_serializing_if = "is_default")]
    pub grade: Option<Grade>,
    /// The chance that it is sound rather than telling a story. Unset means fully trusted.
    #[serde(skip_serializing_if = "is_default")]
    pub trust: Option<Prob>,
    /// The hypothesis that it would sell if it were deceiving.
    #[serde(skip_serializing_if = "is_default")]
    pub pushes: Option<HypId>,
    /// Whether it names many outlets, such as "Press", whose reports do not stand or fall together.
    #[serde(skip_serializing_if = "is_default")]
    pub category: bool,
    /// What it is called in all that is written for others.
    #[serde(skip_serializing_if = "is_default")]
    pub alias: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub ruling: Option<Ruling>,
}

/// Whether a source is to be listened to at all. It moves no estimate: a burn's retractions do that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ruling {
    Burned,
    /// The analyst stands by its grade, whatever burns were made up to this time.
    Kept(Timestamp),
}

impl Ruling {
    pub fn word(self) -> &'static str {
        match self {
            Self::Burned => "burned",
            Self::Kept(_) => "kept",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceEdit {
    Grade(Option<Grade>),
    Trust(Option<Prob>),
    Pushes(Option<HypId>),
    Category(bool),
    Alias(Option<Name>),
    Ruling(Option<Ruling>),
}

impl Source {
    pub const UNJUDGED: Self = Self {
        grade: None,
        trust: None,
        pushes: None,
        category: false,
        alias: None,
        ruling: None,
    };

    pub fn is_burned(&self) -> bool {
        self.ruling == Some(Ruling::Burned)
    }

    pub fn trust(&self) -> f64 {
        self.trust.as_ref().map_or(1.0, Prob::mid)
    }

    /// The lower of its trust and its letter's worth. `None` if it has no letter and is not
    /// doubted.
    pub fn stated_trust(&self, values: &GradeValues) -> Option<f64> {
        match self.grade.and_then(|grade| grade.letter_worth(values)) {
            Some(letter) => Some(letter.min(self.trust())),
            None => Some(self.trust()).filter(|&trust| trust < 1.0),
        }
    }

    pub fn apply(&mut self, edit: SourceEdit) {
        match edit {
            SourceEdit::Grade(grade) => self.grade = grade,
            SourceEdit::Trust(trust) => self.trust = trust,
            SourceEdit::Pushes(pushes) => self.pushes = pushes,
            SourceEdit::Category(category) => self.category = category,
            SourceEdit::Alias(alias) => self.alias = alias,
            SourceEdit::Ruling(ruling) => self.ruling = ruling,
        }
    }

    /// The edits that turn this into `new`.
    pub fn edits_to(&self, new: &Self) -> Vec<SourceEdit> {
        let mut edits = Vec::new();
        if self.grade != new.grade {
            edits.push(SourceEdit::Grade(new.grade));
        }
        if self.trust != new.trust {
            edits.push(SourceEdit::Trust(new.trust.clone()));
        }
        if self.pushes != new.pushes {
            edits.push(SourceEdit::Pushes(new.pushes));
        }
        if self.category != new.category {
            edits.push(SourceEdit::Category(new.category));
        }
        if self.alias != new.alias {
            edits.push(SourceEdit::Alias(new.alias.clone()));
        }
        if self.ruling != new.ruling {
            edits.push(SourceEdit::Ruling(new.ruling));
        }
        edits
    }
}
