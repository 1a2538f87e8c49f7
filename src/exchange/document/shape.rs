//! The keys of a case document.

use std::fmt;

use compact_str::CompactString;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::case::{Basis, Field, WordBand, Wording, is_default};

/// Declares a struct whose keys are all optional, apart from the first, and left out when empty.
macro_rules! keys {
    ($name:ident { $required:ident: $required_type:ty $(, $key:ident: $type:ty)* $(,)? }) => {
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            pub $required: $required_type,
            $(#[serde(default, skip_serializing_if = "is_default")] pub $key: $type,)*
        }
    };
}

keys!(Case {
    question: String,
    classification: Value,
    notes: Value,
    hypotheses: Vec<Hypothesis>,
    as_of: Value,
    half_life_days: Value,
    scale: Value,
    scale_bands: Vec<WordBand>,
    grades: Pairs,
    sources: Vec<Source>,
    clusters: Vec<Cluster>,
    assumptions: Vec<Assumption>,
    evidence: Vec<Item>,
    gut: Vec<Gut>,
    alternatives: Vec<Alternative>,
    truth: Value,
    resolved_on: Value,
    annulled_on: Value,
    dismissed: Vec<Dismissal>,
    conclusion: Option<Conclusion>,
    wording: Option<Wording>,
});

/// The keys of a case that weigh its items, which a CSV keeps in one cell.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(skip_serializing_if = "is_default")]
    pub as_of: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub half_life_days: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub grades: Pairs,
    #[serde(skip_serializing_if = "is_default")]
    pub sources: Vec<Source>,
    #[serde(skip_serializing_if = "is_default")]
    pub clusters: Vec<Cluster>,
    #[serde(skip_serializing_if = "is_default")]
    pub assumptions: Vec<Assumption>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conclusion {
    #[serde(skip_serializing_if = "is_default")]
    pub bottom_line: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub implications: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub confidence: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub why: Value,
    pub written_at: Option<Lead>,
}

keys!(Lead {
    leader: String,
    chance: Value
});
keys!(Hypothesis {
    name: String,
    label: Value,
    prior: Value,
    status: Value,
    warn_above: Value,
    warn_below: Value,
    basis: Option<Basis>,
    window: Option<Window>,
    parts: Vec<Hypothesis>,
});
keys!(Window {
    until: Value,
    from: Value
});
keys!(Assumption {
    name: String,
    holds: Value
});
keys!(Source {
    name: String,
    grade: Value,
    trust: Value,
    pushes: Value,
    category: bool,
    alias: Value,
    burned: bool
});
keys!(Gut {
    estimate: Pairs,
    date: Value,
    after: Value
});
keys!(Dismissal {
    kind: String,
    items: Vec<String>
});
// Whatever an alternative lists takes the place of its namesake in the main assessment.
keys!(Alternative {
    name: String,
    priors: Pairs,
    windows: Vec<WindowOverride>,
    half_life_days: Value,
    grades: Pairs,
    sources: Vec<Source>,
    clusters: Vec<Cluster>,
    assumptions: Vec<Assumption>,
    off: Vec<String>,
    evidence: Vec<Override>,
});
// With neither date, the hypothesis has no window.
keys!(WindowOverride {
    name: String,
    from: Value,
    until: Value
});
keys!(Override {
    id: String,
    item: Item
});
keys!(Cluster {
    name: String,
    overlap: Value,
    origin: Value
});
keys!(Reading {
    said: Value,
    sensor: Value,
    hit: Value,
    false_alarm: Value
});
keys!(File {
    path: String,
    sha256: Option<String>
});
keys!(Item {
    text: String,
    date: Value,
    date_counts_on: Value,
    source: Value,
    likelihoods: Pairs,
    otherwise: Value,
    ratios: Pairs,
    outcome: Value,
    detection: Value,
    readings: Vec<Reading>,
    grade: Value,
    credibility: Value,
    cluster: Value,
    given: Vec<String>,
    rests_on: Vec<String>,
    half_life_days: Value,
    until: Value,
    until_counts_on: Value,
    review_by: Value,
    deadline: Value,
    classification: Value,
    rationale: Value,
    notes: Value,
    links: Vec<String>,
    files: Vec<File>,
    wording: Value,
    provisional: bool,
    retracted: bool,
});

impl Item {
    /// The key that holds a field as it would be typed. The others have shapes of their own, which
    /// `read` and `write` know.
    #[inline]
    pub fn typed(&self, field: Field) -> Option<&Value> {
        Some(match field {
            Field::Date => &self.date,
            Field::Source => &self.source,
            Field::Grade => &self.grade,
            Field::Classification => &self.classification,
            Field::Rationale => &self.rationale,
            Field::Notes => &self.notes,
            Field::Outcome => &self.outcome,
            Field::Cluster => &self.cluster,
            Field::HalfLife => &self.half_life_days,
            Field::Until => &self.until,
            Field::ReviewBy => &self.review_by,
            Field::Deadline => &self.deadline,
            Field::Wording => &self.wording,
            Field::Text
            | Field::Links
            | Field::Files
            | Field::Detection
            | Field::Credibility
            | Field::Readings
            | Field::Given
            | Field::RestsOn
            | Field::Provisional => return None,
        })
    }

    pub fn typed_mut(&mut self, field: Field) -> Option<&mut Value> {
        Some(match field {
            Field::Date => &mut self.date,
            Field::Source => &mut self.source,
            Field::Grade => &mut self.grade,
            Field::Classification => &mut self.classification,
            Field::Rationale => &mut self.rationale,
            Field::Notes => &mut self.notes,
            Field::Outcome => &mut self.outcome,
            Field::Cluster => &mut self.cluster,
            Field::HalfLife => &mut self.half_life_days,
            Field::Until => &mut self.until,
            Field::ReviewBy => &mut self.review_by,
            Field::Deadline => &mut self.deadline,
            Field::Wording => &mut self.wording,
            Field::Text
            | Field::Links
            | Field::Files
            | Field::Detection
            | Field::Credibility
            | Field::Readings
            | Field::Given
            | Field::RestsOn
            | Field::Provisional => return None,
        })
    }
}

/// A number, or text to be read as if typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Blank,
    Number(f64),
    Text(CompactString),
}

impl Value {
    pub fn text(&self) -> CompactString {
        match self {
            Self::Blank => CompactString::default(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => serializer.serialize_f64(*number),
            _ => serializer.serialize_str(&self.text()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Value;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number or a quoted string")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
                Ok(if text.trim().is_empty() {
                    Value::Blank
                } else {
                    Value::Text(text.into())
                })
            }
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
                Ok(Value::Number(number))
            }
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
                Ok(Value::Number(number as f64))
            }
            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
                Ok(Value::Number(number as f64))
            }
            fn visit_bool<E: de::Error>(self, yes: bool) -> Result<Value, E> {
                self.visit_str(if yes { "yes" } else { "no" })
            }
            fn visit_none<E: de::Error>(self) -> Result<Value, E> {
                Ok(Value::Blank)
            }
            fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
                deserializer.deserialize_any(self)
            }
        }
        // By way of an option, so that `null` is a blank while a bare word in RON, which it reads
        // as a unit, is an error.
        deserializer.deserialize_option(Any)
    }
}

/// A map that keeps its order and its repeated keys, so that a repeat can be refused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs(pub Vec<(CompactString, Value)>);

impl Serialize for Pairs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Map;
        impl<'de> Visitor<'de> for Map {
            type Value = Pairs;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a map such as {\"Attack\": \"80%\"}")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pairs, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Pairs)
            }
        }
        deserializer.deserialize_map(Map)
    }
}
