//! An item of evidence, and the edits that can be made to one.

use std::fmt::{self, Display};
use std::num::NonZeroU32;
use std::str::FromStr;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::assessment::put;
use super::{
    Assessment, Attachment, Days, Field, Grade, HypId, Hypotheses, Key, Link, Name, Prob, Ratio,
    Slot, When, is_default,
};
use crate::text::quote;
use crate::{Error, Result, limits, refuse};

/// `E1`, `E2`, …
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ItemId(NonZeroU32);

impl ItemId {
    pub fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// Reads ids such as "E1 E3" or "E1, E3", each once.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        limits::TEXT.check_text(text)?;
        let mut ids = Vec::new();
        for word in text.split(|c: char| c.is_whitespace() || ",;".contains(c)) {
            if word.is_empty() || word.eq_ignore_ascii_case("and") {
                continue;
            }
            let id = word.parse()?;
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        Ok(ids)
    }
}

impl Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&compact_str::format_compact!("E{}", self.0))
    }
}

impl FromStr for ItemId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_start_matches(['E', 'e']).parse();
        number.map(Self).map_err(|_| {
            Error::new(format!("{} is not an item", quote(text))).fix("items are called E1, E2, …")
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Seen,
    /// Looked for, and not there.
    Absent,
    /// An indicator that is being watched.
    Pending,
}

impl Outcome {
    pub fn parse(text: &str) -> Result<Self> {
        match super::typed::tidy(text).trim_end_matches('.') {
            "" | "seen" | "observed" | "present" | "positive" => Ok(Self::Seen),
            "absent" | "not seen" | "not observed" | "negative" => Ok(Self::Absent),
            "pending" | "watching" => Ok(Self::Pending),
            _ => refuse!("{} is not an outcome", quote(text); "type seen, absent or pending"),
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Seen => "seen",
            Self::Absent => "absent",
            Self::Pending => "pending",
        }
    }
}

/// One imperfect look at an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SensorReading {
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensor: String,
    pub said_yes: bool,
    pub hit: Prob,
    pub false_alarm: Prob,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub text: String,
    pub date: When,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assessment: Assessment,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcome: Outcome,
    /// For an absent item, the chance that it would have been seen had it happened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detection: Option<Box<Prob>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub readings: Vec<SensorReading>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grade: Option<Grade>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub credibility: Option<Prob>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cluster: Option<Name>,
    /// The items that its likelihoods take as known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub given: Box<[ItemId]>,
    /// The assumptions without which it means nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rests_on: Box<[Name]>,
    /// A half-life of 0 makes it a lasting fact.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half_life: Option<Days>,
    /// When a lasting fact stopped being so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<When>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub review_by: Option<Date>,
    /// When a pending indicator should have shown itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deadline: Option<Date>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub classification: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rationale: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub links: Box<[Link]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Box<[Attachment]>,
    /// How a lesson speaks of those who show it: "95 of them *test positive*". After a slash may
    /// come the words for those who do not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wording: String,
    /// Its numbers stand in for a judgment that the analyst has yet to make.
    #[serde(default, skip_serializing_if = "is_default")]
    pub provisional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retracted: bool,
    #[serde(skip)]
    pub stamps: Stamps,
}

fn is_row_id(note: &str) -> bool {
    const LONGEST: usize = 64;
    note.split_once(": ").is_some_and(|(heading, id)| {
        let is_headed = heading == "#" || heading.replace('.', "").eq_ignore_ascii_case("id");
        is_headed && id.len() <= LONGEST
    })
}

/// When, on its case's own clock, an item's substance last changed and it was last looked at.
///
/// Replaying the journal sets them, so they are not stored. They are no part of an item's value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamps {
    pub(super) changed: u32,
    pub(super) reviewed: u32,
}

impl Stamps {
    pub(super) fn are_set(self) -> bool {
        self.changed > 0 || self.reviewed > 0
    }
}

impl PartialEq for Stamps {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Declares [`Edit`] with a variant for each plain field, and how it is applied and found.
macro_rules! edits {
    ($($variant:ident: $field:ident: $type:ty,)*) => {
        /// A revision names only what it changes, so two writers can revise different parts of one
        /// item.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Edit {
            Likelihood(HypId, Option<Prob>),
            Otherwise(Option<Prob>),
            Ratio(HypId, Option<Ratio>),
            Assessment(Assessment),
            $($variant($type),)*
        }

        impl Edit {
            /// The field that it sets, unless it sets the item's numbers.
            pub fn field(&self) -> Option<Field> {
                match self {
                    Self::Likelihood(..)
                    | Self::Otherwise(_)
                    | Self::Ratio(..)
                    | Self::Assessment(_) => None,
                    $(Self::$variant(_) => Some(Field::$variant),)*
                }
            }

            /// What it is about, as an edit of the item `id`.
            pub fn key(&self, id: ItemId) -> Key {
                match self {
                    Self::Likelihood(hypothesis, _) | Self::Ratio(hypothesis, _) => {
                        Key::Number(id, Slot::Named(*hypothesis))
                    }
                    Self::Otherwise(_) => Key::Number(id, Slot::Otherwise),
                    Self::Assessment(_) => Key::Numbers(id),
                    $(Self::$variant(_) => Key::Field(id, Field::$variant),)*
                }
            }
        }

        impl Item {
            pub fn apply(&mut self, edit: Edit) -> Result<()> {
                match (edit, &mut self.assessment) {
                    (Edit::Likelihood(id, _) | Edit::Ratio(id, _), _)
                        if id.0 >= limits::HYPOTHESES.most =>
                    {
                        return Err($crate::Error::not_found("there is no such hypothesis"));
                    }
                    (Edit::Likelihood(id, value), Assessment::Likelihoods(named, _)) => {
                        put(named, id, value);
                    }
                    (Edit::Otherwise(value), Assessment::Likelihoods(_, otherwise)) => {
                        *otherwise = value;
                    }
                    (Edit::Ratio(id, value), Assessment::Ratios(named)) => put(named, id, value),
                    (Edit::Likelihood(..) | Edit::Otherwise(_) | Edit::Ratio(..), _) => {
                        refuse!(
                            "an item is stated either as probabilities or as ratios";
                            "restate all of its values"
                        )
                    }
                    (Edit::Assessment(value), assessment) => *assessment = value,
                    $((Edit::$variant(value), _) => self.$field = value,)*
                }
                Ok(())
            }

            /// The edits that turn this into `new`, apart from retraction.
            pub fn edits_to(&self, new: &Self) -> Vec<Edit> {
                // Naming every field makes one that is missing from the table an error.
                let Self { $($field,)* assessment, retracted: _, stamps: _ } = new;
                let mut edits = self.assessment.edits_to(assessment);
                $(if self.$field != *$field {
                    edits.push(Edit::$variant($field.clone()));
                })*
                edits
            }
        }
    };
}

edits! {
    Text: text: String,
    Date: date: When,
    Outcome: outcome: Outcome,
    Readings: readings: Vec<SensorReading>,
    Source: source: Option<Name>,
    Grade: grade: Option<Grade>,
    Credibility: credibility: Option<Prob>,
    Cluster: cluster: Option<Name>,
    HalfLife: half_life: Option<Days>,
    ReviewBy: review_by: Option<Date>,
    Deadline: deadline: Option<Date>,
    Classification: classification: String,
    Rationale: rationale: String,
    Notes: notes: String,
    Provisional: provisional: bool,
    Detection: detection: Option<Box<Prob>>,
    Given: given: Box<[ItemId]>,
    RestsOn: rests_on: Box<[Name]>,
    Until: until: Option<When>,
    Wording: wording: String,
    Links: links: Box<[Link]>,
    Files: files: Box<[Attachment]>,
}

impl Item {
    pub fn new(text: &str, date: impl Into<When>) -> Self {
        Self {
            text: text.trim().to_owned(),
            date: date.into(),
            assessment: Assessment::default(),
            outcome: Outcome::Seen,
            readings: Vec::new(),
            source: None,
            grade: None,
            credibility: None,
            cluster: None,
            half_life: None,
            review_by: None,
            deadline: None,
            classification: String::new(),
            rationale: String::new(),
            notes: String::new(),
            links: Box::default(),
            files: Box::default(),
            wording: String::new(),
            provisional: false,
            retracted: false,
            detection: None,
            given: Box::default(),
            rests_on: Box::default(),
            until: None,
            stamps: Stamps::default(),
        }
    }

    /// What was observed, without what one case made of it. This is what goes to another case.
    #[must_use]
    pub fn observation(&self) -> Self {
        Self {
            text: self.text.trim().to_owned(),
            date: self.date.clone(),
            source: self.source.clone(),
            classification: self.classification.clone(),
            links: self.links.clone(),
            files: self.files.clone(),

            // Without these, it would say that something else was observed, or more surely.
            outcome: self.outcome,
            detection: self.detection.clone(),
            readings: self.readings.clone(),
            grade: self.grade,
            credibility: self.credibility.clone(),
            half_life: self.half_life.filter(|_| self.is_lasting()),
            until: self.until.clone(),

            assessment: Assessment::default(),
            cluster: None,
            given: Box::default(),
            rests_on: Box::default(),
            review_by: None,
            deadline: None,
            rationale: String::new(),
            notes: String::new(),
            wording: String::new(),
            provisional: false,
            retracted: false,
            stamps: Stamps::default(),
        }
    }

    /// Its links, and then the paths of its files.
    pub fn provenance(&self) -> impl Iterator<Item = &str> {
        let links = self.links.iter().map(|link| &**link);
        links.chain(self.files.iter().map(|file| file.path.as_str()))
    }

    pub fn clear_provenance(&mut self) {
        self.links = Box::default();
        self.files = Box::default();
    }

    /// Whether it stays so, as against having happened once.
    pub fn is_lasting(&self) -> bool {
        self.half_life.is_some_and(|days| days.rate() == 0.0)
    }

    /// The last day on which a lasting fact counts in full. Where the dates are vague, the day of
    /// its end could otherwise come before the day of its start.
    pub fn last_day(&self) -> Option<Date> {
        Some(self.until.as_ref()?.day().max(self.date.day()))
    }

    /// Notes the time of whatever differs from the version that it replaces.
    pub(super) fn stamp(&mut self, old: &Self, now: u32) {
        let is_restated = self.assessment != old.assessment;
        if is_restated
            || self.text != old.text
            || self.outcome != old.outcome
            || self.readings != old.readings
            || self.retracted != old.retracted
        {
            self.stamps.changed = now;
        }
        if is_restated || self.given != old.given || self.review_by != old.review_by {
            self.stamps.reviewed = now;
        }
    }

    /// The note in which an import keeps the ID that its row had, such as "ID: R-12".
    pub fn row_id(&self) -> Option<&str> {
        self.notes.split("; ").filter(|note| is_row_id(note)).last()
    }

    pub fn check(&self, hypotheses: &Hypotheses) -> Result<()> {
        self.check_alone()?;
        for id in self.assessment.named_ids() {
            hypotheses.get(id)?;
        }
        Ok(())
    }

    /// The rules that hold whatever case it is in.
    pub fn check_alone(&self) -> Result<()> {
        if self.text.trim().is_empty() {
            refuse!("the evidence has no text"; "say what was observed");
        }
        limits::TEXT.check_text(&self.classification)?;
        for text in self.prose() {
            limits::TEXT.check_text(text)?;
        }
        limits::READINGS.check(self.readings.len())?;
        limits::PROVENANCE.check(self.links.len() + self.files.len())?;
        for text in self.provenance() {
            limits::TEXT.check_text(text)?;
        }
        self.assessment.check()?;
        if self.assessment.is_ratios()
            && (self.outcome != Outcome::Seen || !self.readings.is_empty())
        {
            refuse!(
                "an item stated as ratios cannot be absent, pending or have readings";
                "give probabilities instead"
            );
        }
        if self.outcome != Outcome::Seen && !self.readings.is_empty() {
            refuse!(
                "an item has readings or an outcome, not both";
                "a sensor that saw nothing is a reading that said no"
            );
        }
        if let Some(until) = &self.until {
            if !self.is_lasting() {
                refuse!("only a lasting fact has an until date"; "give it a half-life of 0");
            }
            if until.period().last < self.date.period().first {
                refuse!("it cannot end on {}, before its own date of {}",
                    until.typed(), self.date.typed();
                    "give a later until date");
            }
        }
        Ok(())
    }
}
