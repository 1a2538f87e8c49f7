//! Red-cell alternatives beside the main assessment.

use std::borrow::Borrow;

use super::challenge::chance;
use super::{Heading, Table, caveats, trail, words};
use crate::analysis::alternative::Alternative;
use crate::analysis::subject;
use crate::case::{Frame, Place, points};
use crate::inference::Model;
use crate::text::quote;

/// What is said of some alternatives. It is gathered from one at a time, so that their models need
/// not all be held at once.
pub struct Listing<'a> {
    main: &'a Model,
    pub table: Table,
    /// A sentence for each override that no longer applies.
    pub lapsed: Vec<String>,
}

impl<'a> Listing<'a> {
    pub fn empty(main: &'a Model) -> Self {
        let headings = [
            "Alternative".into(),
            "Its leader".into(),
            Heading::right(main.name(subject(main))),
            ">Overrides".into(),
        ];
        Self {
            main,
            table: Table::new(headings, []),
            lapsed: Vec::new(),
        }
    }

    pub fn of(
        main: &'a Model,
        alternatives: impl IntoIterator<Item = impl Borrow<Alternative>>,
    ) -> Self {
        let mut listing = Self::empty(main);
        for alternative in alternatives {
            listing.add(alternative.borrow());
        }
        listing
    }

    pub fn add(&mut self, alternative: &Alternative) {
        let name = &alternative.name;
        let (judgment, own) = match &alternative.model {
            Ok(model) => (
                words::judgment(model, model.posterior(), model.leader()),
                chance(Some(model.posterior()), subject(self.main)),
            ),
            Err(error) => (error.what().to_owned(), String::new()),
        };
        let overrides = self.main.case().overrides(name);
        let mut overrides = overrides.map_or(0, <[_]>::len).to_string();
        if !alternative.lapsed.is_empty() {
            overrides += &format!(", {} lapsed", alternative.lapsed.len());
        }
        let row = vec![name.to_string(), judgment, own, overrides];
        self.table.rows.push(row);
        for why in &alternative.lapsed {
            self.lapsed.push(caveats::lapsed_override(name, why));
        }
    }
}

/// Where an alternative parts from the main assessment, item by item, and what each item does to
/// hypothesis `place` in both.
pub fn comparison(main: &Model, other: &Model, place: Place, most: usize) -> Table {
    // An alternative has a question of its own, and no alternatives or conclusion.
    let as_other = Frame {
        question: other.case().frame().question.clone(),
        alternatives: other.case().frame().alternatives.clone(),
        conclusion: None,
        ..main.case().frame().clone()
    };
    let mut rows: Vec<Vec<String>> = trail::frame_changes(&as_other, other.case().frame())
        .into_iter()
        .map(|change| vec![String::new(), change, String::new(), String::new()])
        .collect();
    let effect = |model: &Model, id| match model.step_of(id).map(|step| model.walk().effect(step)) {
        Some(effect) => points(effect.after.p(place) - effect.before.p(place)),
        None => "off".to_owned(),
    };
    for (id, old, new) in main
        .items()
        .filter_map(|(id, old, _)| Some((id, old, other.case().get(id)?)))
        .filter(|(_, old, new)| !std::ptr::eq(*old, *new) && old != new)
        .take(most)
    {
        let mut differences = trail::item_differences(old, new, main.case().frame());
        differences.extend((old.retracted != new.retracted).then(|| {
            if new.retracted {
                "switched off"
            } else {
                "switched on"
            }
            .to_owned()
        }));
        rows.push(vec![
            id.to_string(),
            format!(
                "{}: {}",
                differences.join(", "),
                quote(&words::headline(old))
            ),
            effect(main, id),
            effect(other, id),
        ]);
    }
    Table::new(["", "Where it differs", ">Main", ">Alternative"], rows)
}
