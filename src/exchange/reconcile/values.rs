//! The values of an item, each of which an import settles on its own.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::Result;
use crate::case::{
    Assessment, DateReader, Edit, Field, Frame, HypId, Hypotheses, Item, Prob, Ratio, Role, When,
};
use crate::exchange::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Field(Field),
    /// The likelihood or the ratio for one hypothesis.
    Number(HypId),
    /// All of them, where likelihoods give way to ratios or the reverse.
    Numbers,
    Retracted,
}

/// A text without the differences that nobody can see.
pub fn plain(text: &str) -> Cow<'_, str> {
    let is_odd = |byte: u8| !(b' '..=b'~').contains(&byte);
    if !text.bytes().any(is_odd) && !text.contains("  ") {
        return Cow::Borrowed(text);
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    Cow::Owned(words.join(" ").nfc().collect())
}

pub fn same_prob(one: Option<&Prob>, other: Option<&Prob>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one.means(other),
        _ => one.is_none() && other.is_none(),
    }
}

impl Value {
    /// Those that a row gives, each parent's number before its parts'. A blank gives nothing, so it
    /// never erases a judgment. `others` are the versions that it will be compared with.
    pub fn given_by(row: &Row, item: &Item, others: [&Item; 2], frame: &Frame) -> Vec<Self> {
        let is_given = |&field: &Field| match field {
            Field::Date => row.dated,
            Field::Outcome if row.has_outcome => true,
            _ => !field.get(item).is_empty(),
        };
        let fields = Field::ALL.into_iter().filter(is_given);
        let mut values: Vec<Self> = fields.map(Self::Field).collect();
        if row.has_retracted {
            values.push(Self::Retracted);
        }
        let numbers = &item.assessment;
        if *numbers == Assessment::default() {
            return values;
        }
        let is_alike = |other: &&Item| other.assessment.is_ratios() == numbers.is_ratios();
        if !others.iter().all(is_alike) {
            values.push(Self::Numbers);
            return values;
        }
        for (id, hypothesis) in frame.hypotheses.all() {
            let takes_otherwise = hypothesis.parent.is_none()
                && hypothesis.role == Role::Active
                && (numbers.is_ratios() || numbers.otherwise().is_some());
            if numbers.names(id) || takes_otherwise {
                values.push(Self::Number(id));
            }
        }
        values
    }

    /// Whether it is made of words, which may be secret.
    pub fn is_words(self) -> bool {
        matches!(self, Self::Field(field) if field.has_words())
    }

    /// Whether two versions of an item agree on it, however each was typed.
    pub fn is_same(self, one: &Item, other: &Item, hypotheses: &Hypotheses) -> bool {
        match self {
            Self::Field(Field::Text) => plain(&one.text) == plain(&other.text),
            Self::Field(Field::Date) => one.date.period() == other.date.period(),
            Self::Field(Field::Until) => {
                one.until.as_ref().map(When::period) == other.until.as_ref().map(When::period)
            }
            Self::Field(Field::Source) => one.source == other.source,
            Self::Field(Field::Cluster) => one.cluster == other.cluster,
            Self::Field(Field::RestsOn) => one.rests_on == other.rests_on,
            Self::Field(Field::Credibility) => {
                same_prob(one.credibility.as_ref(), other.credibility.as_ref())
            }
            Self::Field(Field::Detection) => {
                same_prob(one.detection.as_deref(), other.detection.as_deref())
            }
            Self::Field(field) => field.get(one) == field.get(other),
            Self::Retracted => one.retracted == other.retracted,
            Self::Number(id) => same_number(&one.assessment, &other.assessment, id, hypotheses),
            Self::Numbers => hypotheses
                .leaves()
                .all(|id| same_number(&one.assessment, &other.assessment, id, hypotheses)),
        }
    }

    pub fn copy(self, from: &Item, to: &mut Item, frame: &Frame) -> Result<()> {
        let numbers = &from.assessment;
        match self {
            Self::Field(Field::Credibility) => to.credibility.clone_from(&from.credibility),
            Self::Field(Field::Detection) => to.detection.clone_from(&from.detection),
            Self::Field(Field::Readings) => to.readings.clone_from(&from.readings),
            Self::Field(Field::Date) => to.date.clone_from(&from.date),
            Self::Field(Field::Until) => to.until.clone_from(&from.until),
            Self::Field(field) => {
                let dates = DateReader::on(from.date.day());
                field.set(to, &field.get(from), &frame.scale, dates)?;
            }
            Self::Retracted => to.retracted = from.retracted,
            Self::Numbers => to.assessment = numbers.clone(),
            Self::Number(id) if numbers.is_ratios() => {
                let ratio = numbers.ratio(id).cloned().unwrap_or_else(Ratio::even);
                to.apply(Edit::Ratio(id, Some(ratio)))?;
            }
            Self::Number(id) => {
                let likelihood = numbers.likelihood(id, &frame.hypotheses);
                to.apply(Edit::Likelihood(id, likelihood.cloned()))?;
            }
        }
        Ok(())
    }

    pub fn label(self, item: &Item, hypotheses: &Hypotheses) -> String {
        match self {
            Self::Field(Field::Text) => "text".to_owned(),
            Self::Field(field) => field.label().to_lowercase(),
            Self::Retracted => "retracted".to_owned(),
            Self::Numbers => "numbers".to_owned(),
            Self::Number(id) if item.assessment.is_ratios() => {
                format!("ratio for {}", hypotheses[id].name)
            }
            Self::Number(id) => format!("likelihood for {}", hypotheses[id].name),
        }
    }

    /// As it would be typed.
    pub fn shown(self, item: &Item, hypotheses: &Hypotheses) -> String {
        match self {
            Self::Field(Field::Outcome) => item.outcome.word().to_owned(),
            Self::Field(field) => field.get(item),
            Self::Retracted => if item.retracted { "yes" } else { "no" }.to_owned(),
            Self::Number(id) => item.assessment.shown(id, hypotheses),
            Self::Numbers if item.assessment == Assessment::default() => String::new(),
            Self::Numbers => {
                let number = |id| item.assessment.shown(id, hypotheses);
                let numbers: Vec<String> = hypotheses.leaves().map(number).collect();
                numbers.join(" / ")
            }
        }
    }
}

fn same_number(one: &Assessment, other: &Assessment, id: HypId, hypotheses: &Hypotheses) -> bool {
    match (one.is_ratios(), other.is_ratios()) {
        (false, false) => same_prob(
            one.likelihood(id, hypotheses),
            other.likelihood(id, hypotheses),
        ),
        (true, true) => {
            let even = Ratio::even();
            let one = one.inherited_ratio(id, hypotheses).unwrap_or(&even);
            let other = other.inherited_ratio(id, hypotheses).unwrap_or(&even);
            // CC and N are the same ratio, but not the same judgment.
            let are_ratings = one.is_rating() && other.is_rating();
            one.means(other) && (!are_ratings || one == other)
        }
        _ => false,
    }
}
