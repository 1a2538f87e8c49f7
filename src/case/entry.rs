//! Reading the values that are typed together: one item's likelihoods, or a case's priors.

pub use super::Slot;
pub use super::field::{assumption_name, optional, yes_or_no};
use super::{
    Assessment, Bare, BareNumbers, Edit, Frame, Hypotheses, Item, Name, Prob, Ratio, Scale,
};
use crate::{Error, Result, refuse};

/// One of a group of typed probabilities.
#[derive(Clone, Copy, Debug)]
pub struct Typed<'a> {
    pub label: &'a str,
    pub text: &'a str,
    /// The value that was there before. Left as it was, it keeps the numbers that it meant then.
    pub old: Option<&'a Prob>,
}

impl<'a> Typed<'a> {
    /// From labels and texts, where there was no value before.
    fn all_new(named: &'a [(impl AsRef<str>, impl AsRef<str>)]) -> Vec<Self> {
        let typed = named.iter().map(|(label, text)| Self {
            label: label.as_ref(),
            text: text.as_ref(),
            old: None,
        });
        typed.collect()
    }
}

/// Reads each value, with the bare numbers among them all read one way.
pub fn read_together(group: &[Typed], scale: &Scale) -> Vec<Result<Option<Prob>>> {
    let mut bare = BareNumbers::default();
    for typed in group {
        bare.note(typed.label, typed.text);
    }
    let bare = bare.settle();
    let read = |typed: &Typed| {
        if let Some(old) = typed.old.filter(|old| old.typed() == typed.text.trim()) {
            return Ok(Some(old.clone()));
        }
        match &bare {
            Ok(bare) => optional(typed.text, |text| Prob::read(text, Some(*bare), scale)),
            Err(mixed) => match optional(typed.text, |text| Prob::parse(text, scale))? {
                Some(prob) if !has_unit(typed.text, &prob, scale) => Err(mixed.clone()),
                alone => Ok(alone),
            },
        }
    };
    group.iter().map(read).collect()
}

/// Whether a text means `prob` however bare numbers are read.
fn has_unit(text: &str, prob: &Prob, scale: &Scale) -> bool {
    let means_it = |bare| Prob::read(text, Some(bare), scale).as_ref() == Ok(prob);
    means_it(Bare::Fraction) && means_it(Bare::Percent)
}

/// As [`read_together`], failing at the first bad value and naming it.
pub fn read_all(group: &[Typed], scale: &Scale) -> Result<Vec<Option<Prob>>> {
    let named = |(value, typed): (Result<Option<Prob>>, &Typed)| {
        value.map_err(|error| error.at(typed.label))
    };
    read_together(group, scale)
        .into_iter()
        .zip(group)
        .map(named)
        .collect()
}

/// Reads the names of a family of hypotheses, each with its prior or a blank.
pub fn named_priors(
    given: &[(impl AsRef<str>, impl AsRef<str>)],
    scale: &Scale,
) -> Result<Vec<(Name, Option<Prob>)>> {
    let typed = Typed::all_new(given);
    let priors = read_all(&typed, scale)?;
    let named = |(typed, prior): (&Typed, _)| Ok((Name::parse(typed.label)?, prior));
    typed.iter().zip(priors).map(named).collect()
}

/// Finds the hypothesis that each typed value is for. None may come twice.
pub fn named_slots<'a>(
    given: impl IntoIterator<Item = &'a (String, String)>,
    frame: &Frame,
) -> Result<Vec<(Slot, &'a str)>> {
    let mut typed = Vec::new();
    for (name, text) in given {
        let slot = Slot::Named(frame.hypotheses.find(name)?);
        if typed.iter().any(|(earlier, _)| *earlier == slot) {
            refuse!("{name} is given twice"; "keep one");
        }
        typed.push((slot, text.as_str()));
    }
    Ok(typed)
}

/// Reads a whole estimate, given by name, under the rules for priors. It comes back as the priors
/// of the hypotheses.
pub fn read_estimate(
    frame: &Frame,
    named: &[(impl AsRef<str>, impl AsRef<str>)],
) -> Result<Hypotheses> {
    let typed = Typed::all_new(named);
    let mut priors = vec![None; frame.hypotheses.0.len()];
    for (typed, share) in typed.iter().zip(read_all(&typed, &frame.scale)?) {
        priors[frame.hypotheses.find_active(typed.label)?.0] = share;
    }
    let stated = frame.hypotheses.with_priors_by_id(&priors);
    stated
        .check()
        .map_err(|error| error.at("an estimate follows the rules for priors"))?;
    Ok(stated)
}

/// Puts typed likelihoods into an assessment, keeping the values not mentioned. Errors come with
/// their slots.
pub fn with_likelihoods(
    old: &Assessment,
    typed: &[(Slot, &str)],
    frame: &Frame,
) -> Result<Assessment, Vec<(Slot, Error)>> {
    let slots: Vec<Slot> = frame
        .hypotheses
        .all()
        .map(|(id, _)| Slot::Named(id))
        .chain([Slot::Otherwise])
        .collect();
    let member = |&slot: &Slot| {
        let kept = slot.value(old);
        let text = typed
            .iter()
            .rfind(|(given, _)| *given == slot)
            .map(|(_, text)| *text);
        Typed {
            label: slot.label(frame),
            text: text.or(kept.map(Prob::typed)).unwrap_or(""),
            old: kept,
        }
    };
    let values = read_together(&slots.iter().map(member).collect::<Vec<_>>(), &frame.scale);
    let mut values = without_errors(slots.into_iter().zip(values))?;
    let otherwise = values.pop().flatten();
    let ids = frame.hypotheses.all().map(|(id, _)| id);
    Ok(Assessment::likelihoods(ids.zip(values), otherwise))
}

/// Puts typed ratios into an assessment, keeping the ratios not mentioned.
pub fn with_ratios(
    old: &Assessment,
    typed: &[(Slot, &str)],
    frame: &Frame,
) -> Result<Assessment, Vec<(Slot, Error)>> {
    let read = |(id, _)| match typed.iter().rfind(|(slot, _)| *slot == Slot::Named(id)) {
        Some((slot, text)) => (*slot, optional(text, Ratio::parse)),
        None => (Slot::Named(id), Ok(old.ratio(id).cloned())),
    };
    let ratios = without_errors(frame.hypotheses.all().map(read))?;
    let ids = frame.hypotheses.all().map(|(id, _)| id);
    Ok(Assessment::ratios(ids.zip(ratios)))
}

/// The edits that typing one value into an item makes, in whichever form the item is stated.
pub fn cell_edits(item: &Item, slot: Slot, text: &str, frame: &Frame) -> Result<Vec<Edit>> {
    let read = if item.assessment.is_ratios() {
        with_ratios
    } else {
        with_likelihoods
    };
    let assessment = read(&item.assessment, &[(slot, text)], frame)
        .map_err(|mut errors| errors.swap_remove(0).1)?;
    let edited = Item {
        assessment,
        ..item.clone()
    };
    Ok(item.edits_to(&edited))
}

fn without_errors<T>(
    values: impl Iterator<Item = (Slot, Result<T>)>,
) -> Result<Vec<T>, Vec<(Slot, Error)>> {
    let mut read = Vec::new();
    let mut errors = Vec::new();
    for (slot, value) in values {
        match value {
            Ok(value) => read.push(value),
            Err(error) => errors.push((slot, error)),
        }
    }
    if errors.is_empty() {
        Ok(read)
    } else {
        Err(errors)
    }
}

/// The first of the errors of [`with_likelihoods`] or [`with_ratios`], with its place.
pub fn first_error(errors: Vec<(Slot, Error)>, frame: &Frame) -> Error {
    let first = errors.into_iter().next();
    first.map_or_else(
        || Error::new("the values cannot be read"),
        |(slot, error)| error.at(slot.label(frame)),
    )
}
