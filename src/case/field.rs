//! The fields of an item that are one piece of text each. Forms, flags, sheet columns and the trail
//! all go by this table.

use jiff::civil::Date;

use super::entry::{Typed, read_all};
use super::{
    Attachment, DateReader, Days, Grade, Item, ItemId, Link, Name, Outcome, Prob, Scale,
    SensorReading, When,
};
use crate::text::quote;
use crate::{Error, Result, refuse};

/// What a field holds, which settles how it is asked for, shown and read from a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// What was observed.
    Report,
    /// The analyst's own words about the item, at any length.
    Remark,
    /// A few words that are set into a lesson's sentences.
    Phrase,
    /// The names of things that items share, such as sources.
    Name,
    /// Where the item can be looked up.
    Reference,
    /// Readings, each of which may name its sensor.
    Sensors,
    Marking,
    /// A number, a date, an id or a choice.
    Value,
}

/// Declares [`Field`] from one table, so that none can be missing from [`Field::ALL`].
macro_rules! fields {
    ($($variant:ident: $content:ident, $label:literal, $flag:literal, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Field {
            $($variant,)*
        }

        impl Field {
            /// In the order of the form, and of an export's columns.
            pub const ALL: [Self; [$($label),*].len()] = [$(Self::$variant),*];

            pub fn content(self) -> Content {
                match self {
                    $(Self::$variant => Content::$content,)*
                }
            }

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }

            pub fn flag(self) -> &'static str {
                match self {
                    $(Self::$variant => $flag,)*
                }
            }

            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$variant => $help,)*
                }
            }
        }
    };
}

fields! {
    Text: Report, "Evidence", "text",
        "What was observed";
    Date: Value, "Date", "date",
        "When it happened, such as 2026-03-14, yesterday, Sept 2002 or unknown";
    Source: Name, "Source", "source",
        "Who or what reported it";
    Grade: Value, "Grade", "grade",
        "How reliable its source is (A to F), how credible it is (1 to 6), or both";
    Classification: Marking, "Classification", "classification",
        "The item's classification marking";
    Rationale: Remark, "Rationale", "rationale",
        "Why these numbers";
    Notes: Remark, "Notes", "notes",
        "Anything else worth keeping";
    Links: Reference, "Links", "link",
        "Web addresses or other references, separated by semicolons";
    Files: Reference, "Attached files", "attach",
        "Files to keep on record, by their paths, separated by semicolons";
    Outcome: Value, "Outcome", "outcome",
        "seen, absent (looked for and not found) or pending (being watched)";
    Detection: Value, "Detection", "detection",
        "For what was not seen: had it happened, would you have seen it?";
    Credibility: Value, "Credibility", "credibility",
        "The chance that this report is right, in place of the grade's digit";
    Readings: Sensors, "Readings", "readings",
        "Imperfect looks at the event: \"Radar yes, hit 90%, false alarm 20%; …\"";
    Cluster: Name, "Cluster", "cluster",
        "A name shared by reports that retell one another";
    Given: Value, "Given", "given",
        "Earlier items that its likelihoods take as known, such as E1 E3";
    RestsOn: Name, "Rests on", "rests-on",
        "The assumptions without which it means nothing, separated by semicolons";
    HalfLife: Value, "Half-life", "half-life",
        "Days until it counts half as much; 0 for a lasting fact";
    Until: Value, "Until", "until",
        "The date on which a lasting fact stopped being so";
    ReviewBy: Value, "Review by", "review-by",
        "The date on which to look at it again";
    Deadline: Value, "Deadline", "deadline",
        "When a pending indicator should have shown itself";
    Provisional: Value, "Provisional", "provisional",
        "yes keeps it on the review list";
    Wording: Phrase, "Lesson wording", "wording",
        "Ends \"95 of them …\" in a lesson, like: test positive / test negative";
}

impl Field {
    /// Those that hold the analyst's own words about an item.
    pub fn remarks() -> impl Iterator<Item = Self> {
        let all = Self::ALL.into_iter();
        all.filter(|field| field.content() == Content::Remark)
    }

    /// Whether it is free text, in which anything may have been written.
    pub fn is_prose(self) -> bool {
        matches!(
            self.content(),
            Content::Report | Content::Remark | Content::Phrase
        )
    }

    /// Whether it holds words of any kind, which may be secret. [`Item::words`] gives them.
    pub fn has_words(self) -> bool {
        !matches!(self.content(), Content::Marking | Content::Value)
    }

    /// The field as text that [`Self::set`] reads back. It is empty when the field is not set.
    pub fn get(self, item: &Item) -> String {
        fn text(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        match self {
            Self::Text => item.text.clone(),
            Self::Date => item.date.typed(),
            Self::Source => text(item.source.as_deref()),
            Self::Grade => text(item.grade),
            Self::Classification => item.classification.clone(),
            Self::Rationale => item.rationale.clone(),
            Self::Notes => item.notes.clone(),
            Self::Links => joined(&item.links, "; "),
            Self::Files => joined(&item.files, "; "),
            Self::Wording => item.wording.clone(),
            Self::Outcome => text((item.outcome != Outcome::Seen).then_some(item.outcome.word())),
            Self::Credibility => text(item.credibility.as_ref().map(Prob::portable)),
            Self::Readings => item
                .readings
                .iter()
                .map(SensorReading::text)
                .collect::<Vec<_>>()
                .join("; "),
            Self::Cluster => text(item.cluster.as_deref()),
            Self::Detection => text(item.detection.as_deref().map(Prob::portable)),
            Self::Given => joined(&item.given, " "),
            Self::RestsOn => joined(&item.rests_on, "; "),
            Self::HalfLife if item.is_lasting() => "lasting".to_owned(),
            Self::HalfLife => text(item.half_life),
            Self::Until => text(item.until.as_ref().map(When::typed)),
            Self::ReviewBy => text(item.review_by),
            Self::Deadline => text(item.deadline),
            Self::Provisional => text(item.provisional.then_some("yes")),
        }
    }

    /// The day on which this field's vague date counts, if its words alone would not give that.
    /// An export carries it, so that it reads back the same on a later day.
    pub fn counts_on(self, item: &Item) -> Option<Date> {
        match self {
            Self::Date => item.date.day_entered(),
            Self::Until => item.until.as_ref()?.day_entered(),
            _ => None,
        }
    }

    /// Takes back what [`Self::counts_on`] gave. It means nothing beside an exact date.
    pub fn count_on(self, item: &mut Item, day: Date) {
        match (self, &mut item.until) {
            (Self::Date, _) => item.date = item.date.entered_on(day),
            (Self::Until, Some(until)) => *until = until.entered_on(day),
            _ => {}
        }
    }

    /// Reads `text` into the item. Blank text clears the field; a blank date is today.
    pub fn set(self, item: &mut Item, text: &str, scale: &Scale, dates: DateReader) -> Result<()> {
        let text = text.trim();
        let last_day = || optional(text, |text| dates.last_day_if_known(text));
        match self {
            Self::Text => text.clone_into(&mut item.text),
            Self::Date => {
                let date = optional(text, |text| dates.event(text))?;
                item.date = date.unwrap_or(dates.today.into()).replacing(&item.date);
            }
            Self::Source => item.source = optional(text, Name::parse)?,
            Self::Grade => item.grade = optional(text, Grade::parse)?,
            Self::Classification => text.clone_into(&mut item.classification),
            Self::Rationale => text.clone_into(&mut item.rationale),
            Self::Notes => text.clone_into(&mut item.notes),
            Self::Links => item.links = Link::parse_list(text).into(),
            Self::Files => item.files = Attachment::parse_list(text)?.into(),
            Self::Wording => text.clone_into(&mut item.wording),
            Self::Outcome => item.outcome = Outcome::parse(text)?,
            Self::Credibility => {
                item.credibility = optional(text, |text| Prob::parse(text, scale))?
            }
            Self::Readings => {
                let parts = text.split(';').filter(|part| !part.trim().is_empty());
                item.readings = parts
                    .map(|part| SensorReading::parse(part, scale))
                    .collect::<Result<_>>()?;
            }
            Self::Cluster => item.cluster = optional(text, Name::parse)?,
            Self::HalfLife => item.half_life = optional(text, Days::parse)?,
            Self::Detection => {
                item.detection = optional(text, |text| Prob::parse(text, scale))?.map(Box::new);
            }
            Self::Given => item.given = ItemId::parse_list(text)?.into(),
            Self::RestsOn => item.rests_on = assumptions(text)?.into(),
            Self::Until => {
                let until = optional(text, |text| dates.ending(text))?;
                item.until = match (until, &item.until) {
                    (Some(new), Some(old)) => Some(new.replacing(old)),
                    (until, _) => until,
                };
            }
            Self::ReviewBy => item.review_by = last_day()?.flatten(),
            Self::Deadline => item.deadline = last_day()?.flatten(),
            Self::Provisional => item.provisional = optional(text, yes_or_no)?.unwrap_or(false),
        }
        Ok(())
    }
}

fn joined(values: &[impl ToString], separator: &str) -> String {
    let texts: Vec<String> = values.iter().map(ToString::to_string).collect();
    texts.join(separator)
}

/// Reads an assumption's name. A semicolon separates assumptions, so within one it becomes a comma.
pub fn assumption_name(text: &str) -> Result<Name> {
    Name::parse(&text.replace(';', ","))
}

fn assumptions(text: &str) -> Result<Vec<Name>> {
    let mut names = Vec::new();
    for part in text.split([';', '\n']) {
        if let Some(name) = optional(part, Name::parse)?
            && !names.contains(&name)
        {
            names.push(name);
        }
    }
    Ok(names)
}

/// Blank text is no value.
pub fn optional<T>(text: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    Some(text.trim())
        .filter(|text| !text.is_empty())
        .map(read)
        .transpose()
}

pub fn yes_or_no(text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "yes" | "y" | "true" => Ok(true),
        "no" | "n" | "false" | "silent" => Ok(false),
        _ => refuse!("{} is neither yes nor no", quote(text)),
    }
}

impl SensorReading {
    pub fn new(sensor: &str, said: &str, hit: Prob, false_alarm: Prob) -> Result<Self> {
        crate::limits::NAME.check_text(sensor)?;
        // A semicolon separates readings.
        Ok(Self {
            sensor: sensor.trim().replace(';', ","),
            said_yes: yes_or_no(said)?,
            hit,
            false_alarm,
        })
    }

    /// Builds a reading from its four typed parts. The two rates are read one way.
    pub fn from_parts(
        sensor: &str,
        said: &str,
        hit: &str,
        false_alarm: &str,
        scale: &Scale,
    ) -> Result<Self> {
        let rates =
            [("hit rate", hit), ("false-alarm rate", false_alarm)].map(|(label, text)| Typed {
                label,
                text,
                old: None,
            });
        match &read_all(&rates, scale)?[..] {
            [Some(hit), Some(false_alarm)] => {
                Self::new(sensor, said, hit.clone(), false_alarm.clone())
            }
            _ => refuse!("a reading needs both a hit rate and a false-alarm rate"),
        }
    }

    /// Reads `[sensor] yes|no, hit P, false alarm P`.
    pub fn parse(text: &str, scale: &Scale) -> Result<Self> {
        fn cut<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
            let at = text
                .to_ascii_lowercase()
                .replace(['-', '_'], " ")
                .rfind(word)?;
            let loose = |c: char| c.is_whitespace() || ",:=".contains(c);
            Some((
                text[..at].trim_matches(loose),
                text[at + word.len()..].trim_start_matches([' ', ':', '=']),
            ))
        }
        let parts = cut(text, "false alarm")
            .and_then(|(rest, false_alarm)| Some((cut(rest, "hit")?, false_alarm)));
        let ((lead, hit), false_alarm) = parts.ok_or_else(|| {
            Error::new(format!("{} is not a reading", quote(text.trim())))
                .fix("type it like: Radar yes, hit 90%, false alarm 20%")
        })?;
        let (sensor, said) = lead.rsplit_once(' ').unwrap_or(("", lead));
        Self::from_parts(
            sensor.trim_end_matches([':', ',']),
            said,
            hit,
            false_alarm,
            scale,
        )
    }

    pub fn said(&self) -> &'static str {
        if self.said_yes { "yes" } else { "no" }
    }

    pub fn text(&self) -> String {
        let text = format!(
            "{} {}, hit {}, false alarm {}",
            self.sensor,
            self.said(),
            self.hit.portable(),
            self.false_alarm.portable()
        );
        text.trim_start().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_reads_back_what_it_writes() {
        let typed: [&str; Field::ALL.len()] = [
            "Convoy",
            "14 Mar 2026",
            "Heron",
            "b2",
            "SECRET",
            "why",
            "note",
            "https://example.org/a;b; Cable 12",
            "scans/a b.pdf; c.png",
            "Absent",
            "40",
            "likely",
            "White radar: YES hit 90 false-alarm 1; no, hit 0.8, false alarm 1 in 10",
            "Echo",
            "e1, E3",
            "The tubes are for rotors; no floods",
            "2 weeks",
            "2026-06-01",
            "today",
            "tomorrow",
            "y",
            "test positive / test negative",
        ];
        let today = jiff::civil::date(2026, 5, 1);
        let mut item = Item::new("", today);
        let mut copy = Item::new("", today);
        for (field, text) in Field::ALL.into_iter().zip(typed) {
            field
                .set(&mut item, text, Scale::standard(), DateReader::on(today))
                .unwrap();
            field
                .set(
                    &mut copy,
                    &field.get(&item),
                    Scale::standard(),
                    DateReader::on(today),
                )
                .unwrap();
            assert!(!field.get(&item).is_empty());
            assert_eq!(field.get(&item), field.get(&copy));
        }
        assert_eq!(
            Field::Readings.get(&item),
            "White radar yes, hit 90%, false alarm 1%; no, hit 0.8, false alarm 1 in 10"
        );
    }
}
