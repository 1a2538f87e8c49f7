//! What the analyst thinks of a source as a whole.

use serde::{Deserialize, Serialize};

use super::{Grade, HypId, Prob, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Source {
    #[serde(skip_serializing_if = "is_default")]
    pub grade: Option<Grade>,
    /// The chance that it is honest rather than telling a story. Unset means fully trusted.
    #[serde(skip_serializing_if = "is_default")]
    pub trust: Option<Prob>,
    /// The hypothesis that it would sell if it were deceiving.
    #[serde(skip_serializing_if = "is_default")]
    pub pushes: Option<HypId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceEdit {
    Grade(Option<Grade>),
    Trust(Option<Prob>),
    Pushes(Option<HypId>),
}

impl Source {
    pub fn trust(&self) -> f64 {
        self.trust.as_ref().map_or(1.0, Prob::mid)
    }

    pub fn apply(&mut self, edit: SourceEdit) {
        match edit {
            SourceEdit::Grade(grade) => self.grade = grade,
            SourceEdit::Trust(trust) => self.trust = trust,
            SourceEdit::Pushes(pushes) => self.pushes = pushes,
        }
    }

    /// The edits that turn this into `new`.
    pub fn edits_to(&self, new: &Self) -> Vec<SourceEdit> {
        let edits = [
            (self.grade != new.grade).then_some(SourceEdit::Grade(new.grade)),
            (self.trust != new.trust).then(|| SourceEdit::Trust(new.trust.clone())),
            (self.pushes != new.pushes).then_some(SourceEdit::Pushes(new.pushes)),
        ];
        edits.into_iter().flatten().collect()
    }
}
