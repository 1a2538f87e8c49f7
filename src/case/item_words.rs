//! The words in an item, and in an edit of one. Whatever redacts, withholds, rewords, searches or
//! looks for markings finds them here.
//!
//! No pattern over an item or an edit has `..` or a wildcard, so a new field does not compile until
//! this file says whether it holds words.

use std::slice;

use super::{Attachment, Edit, Field, Item, Link, Name, Named, SensorReading};

/// The words in one field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemWords<'a> {
    Prose(&'a str),
    /// A reading's only words are its sensor's name.
    Sensors(&'a [SensorReading]),
    Links(&'a [Link]),
    Files(&'a [Attachment]),
    Names(Named, &'a [Name]),
}

/// As [`ItemWords`], to be changed.
#[derive(Debug)]
pub enum ItemWordsMut<'a> {
    Prose(&'a mut String),
    Sensors(&'a mut [SensorReading]),
    Links(&'a mut Box<[Link]>),
    Files(&'a mut Box<[Attachment]>),
    Names(Named, &'a mut [Name]),
}

impl ItemWords<'_> {
    fn are_same_as(self, other: Self) -> bool {
        if let (Self::Sensors(ours), Self::Sensors(theirs)) = (self, other) {
            let ours = ours.iter().map(|reading| &reading.sensor);
            return ours.eq(theirs.iter().map(|reading| &reading.sensor));
        }
        self == other
    }
}

impl ItemWordsMut<'_> {
    /// Names stay, since items that share one are weighed together.
    pub fn clear(self) {
        match self {
            Self::Prose(text) => text.clear(),
            Self::Sensors(readings) => {
                for reading in readings {
                    reading.sensor.clear();
                }
            }
            Self::Links(links) => *links = Box::default(),
            Self::Files(files) => *files = Box::default(),
            Self::Names(..) => {}
        }
    }
}

impl Item {
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = (Field, ItemWords<'_>)> {
        let Self {
            text,
            rationale,
            notes,
            wording,
            readings,
            links,
            files,
            source,
            cluster,
            rests_on,
            date: _,
            assessment: _,
            outcome: _,
            detection: _,
            grade: _,
            credibility: _,
            given: _,
            half_life: _,
            until: _,
            review_by: _,
            deadline: _,
            classification: _,
            provisional: _,
            retracted: _,
            stamps: _,
        } = self;
        [
            (Field::Text, ItemWords::Prose(text)),
            (Field::Rationale, ItemWords::Prose(rationale)),
            (Field::Notes, ItemWords::Prose(notes)),
            (Field::Wording, ItemWords::Prose(wording)),
            (Field::Readings, ItemWords::Sensors(readings)),
            (Field::Links, ItemWords::Links(links)),
            (Field::Files, ItemWords::Files(files)),
            (
                Field::Source,
                ItemWords::Names(Named::Source, source.as_slice()),
            ),
            (
                Field::Cluster,
                ItemWords::Names(Named::Cluster, cluster.as_slice()),
            ),
            (
                Field::RestsOn,
                ItemWords::Names(Named::Assumption, rests_on),
            ),
        ]
        .into_iter()
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = (Field, ItemWordsMut<'_>)> {
        let Self {
            text,
            rationale,
            notes,
            wording,
            readings,
            links,
            files,
            source,
            cluster,
            rests_on,
            date: _,
            assessment: _,
            outcome: _,
            detection: _,
            grade: _,
            credibility: _,
            given: _,
            half_life: _,
            until: _,
            review_by: _,
            deadline: _,
            classification: _,
            provisional: _,
            retracted: _,
            stamps: _,
        } = self;
        [
            (Field::Text, ItemWordsMut::Prose(text)),
            (Field::Rationale, ItemWordsMut::Prose(rationale)),
            (Field::Notes, ItemWordsMut::Prose(notes)),
            (Field::Wording, ItemWordsMut::Prose(wording)),
            (Field::Readings, ItemWordsMut::Sensors(readings)),
            (Field::Links, ItemWordsMut::Links(links)),
            (Field::Files, ItemWordsMut::Files(files)),
            (
                Field::Source,
                ItemWordsMut::Names(Named::Source, source.as_mut_slice()),
            ),
            (
                Field::Cluster,
                ItemWordsMut::Names(Named::Cluster, cluster.as_mut_slice()),
            ),
            (
                Field::RestsOn,
                ItemWordsMut::Names(Named::Assumption, rests_on),
            ),
        ]
        .into_iter()
    }

    /// Its free texts, the report first.
    #[inline]
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.words().filter_map(|(_, words)| match words {
            ItemWords::Prose(text) => Some(text),
            _ => None,
        })
    }

    pub fn has_same_words(&self, other: &Self) -> bool {
        let mut pairs = self.words().zip(other.words());
        pairs.all(|((_, ours), (_, theirs))| ours.are_same_as(theirs))
    }
}

impl Edit {
    pub fn words(&self) -> Option<ItemWords<'_>> {
        Some(match self {
            Self::Text(text) | Self::Rationale(text) | Self::Notes(text) | Self::Wording(text) => {
                ItemWords::Prose(text)
            }
            Self::Readings(readings) => ItemWords::Sensors(readings),
            Self::Links(links) => ItemWords::Links(links),
            Self::Files(files) => ItemWords::Files(files),
            Self::Source(Some(name)) => ItemWords::Names(Named::Source, slice::from_ref(name)),
            Self::Cluster(Some(name)) => ItemWords::Names(Named::Cluster, slice::from_ref(name)),
            Self::RestsOn(names) => ItemWords::Names(Named::Assumption, names),
            Self::Source(None)
            | Self::Cluster(None)
            | Self::Likelihood(..)
            | Self::Otherwise(_)
            | Self::Ratio(..)
            | Self::Assessment(_)
            | Self::Date(_)
            | Self::Outcome(_)
            | Self::Detection(_)
            | Self::Grade(_)
            | Self::Credibility(_)
            | Self::Given(_)
            | Self::HalfLife(_)
            | Self::Until(_)
            | Self::ReviewBy(_)
            | Self::Deadline(_)
            | Self::Classification(_)
            | Self::Provisional(_) => return None,
        })
    }

    pub fn words_mut(&mut self) -> Option<ItemWordsMut<'_>> {
        Some(match self {
            Self::Text(text) | Self::Rationale(text) | Self::Notes(text) | Self::Wording(text) => {
                ItemWordsMut::Prose(text)
            }
            Self::Readings(readings) => ItemWordsMut::Sensors(readings),
            Self::Links(links) => ItemWordsMut::Links(links),
            Self::Files(files) => ItemWordsMut::Files(files),
            Self::Source(Some(name)) => ItemWordsMut::Names(Named::Source, slice::from_mut(name)),
            Self::Cluster(Some(name)) => ItemWordsMut::Names(Named::Cluster, slice::from_mut(name)),
            Self::RestsOn(names) => ItemWordsMut::Names(Named::Assumption, names),
            Self::Source(None)
            | Self::Cluster(None)
            | Self::Likelihood(..)
            | Self::Otherwise(_)
            | Self::Ratio(..)
            | Self::Assessment(_)
            | Self::Date(_)
            | Self::Outcome(_)
            | Self::Detection(_)
            | Self::Grade(_)
            | Self::Credibility(_)
            | Self::Given(_)
            | Self::HalfLife(_)
            | Self::Until(_)
            | Self::ReviewBy(_)
            | Self::Deadline(_)
            | Self::Classification(_)
            | Self::Provisional(_) => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_fields_agrees_on_which_hold_words() {
        let item = Item::new("Convoy", jiff::civil::date(2026, 5, 1));
        for field in Field::ALL {
            let words = item.words().find(|(it, _)| *it == field);
            let is_prose = matches!(words, Some((_, ItemWords::Prose(_))));
            assert_eq!(field.has_words(), words.is_some(), "{field:?}");
            assert_eq!(field.is_prose(), is_prose, "{field:?}");
        }
    }
}
