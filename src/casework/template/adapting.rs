//! Fitting a template to hypotheses that have been renamed, added or left out.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Template;
use crate::Result;
use crate::case::{Assessment, Case, Change, Frame, HypId, Hypotheses, Name, marking};

/// For each hypothesis of a new case, the name of the template's that it continues, if any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forebears(Vec<Option<Name>>);

impl Template {
    /// Which of the template's hypotheses each name continues: the one that is so called, or else
    /// the one that it was typed over, unless that has moved elsewhere.
    pub fn continued_by(&self, typed: &[(&Name, Option<HypId>)]) -> Vec<Option<HypId>> {
        let old = &self.frame.hypotheses;
        let namesake = |name: &Name| old.find(name).ok().filter(|&id| old[id].parent.is_none());
        let claimed: Vec<HypId> = typed.iter().filter_map(|it| namesake(it.0)).collect();
        let mut continued = Vec::new();
        for &(name, typed_over) in typed {
            continued.push(namesake(name).or(typed_over.filter(|id| !claimed.contains(id))));
        }
        continued
    }

    /// Gives each hypothesis the prior, warning levels and parts of the one that it continues. A
    /// newcomer starts with an even share, and the others keep their proportions.
    pub fn adapt(&self, named: Hypotheses, continued: &[Option<HypId>]) -> (Hypotheses, Forebears) {
        let mut old = self.frame.hypotheses.clone();
        for id in self.frame.hypotheses.family(None) {
            if !continued.contains(&Some(id)) {
                old.withdraw(id);
            }
        }

        let mut new = named;
        let mut continued = continued.to_vec();
        let mut priors = Vec::new();
        // The list grows as parts are found, and each of those may have its own.
        while let Some(&forebear) = continued.get(priors.len()) {
            let id = HypId(priors.len());
            priors.push(forebear.map(|it| (id, old[it].prior.clone())));
            let Some(forebear) = forebear else {
                continue;
            };
            new[id].warn = old[forebear].warn.clone();
            for part in old.family(Some(forebear)) {
                let mut copy = old[part].clone();
                copy.parent = Some(id);
                new.0.push(copy);
                continued.push(Some(part));
            }
        }
        let priors: Vec<_> = priors.into_iter().flatten().collect();
        let mut new = new.with_earlier_priors(&priors);
        // A range that was scaled up may leave nothing for a hypothesis that takes the remainder.
        new.rebalance(&[], &new.clone());
        let names = continued.iter().map(|id| id.map(|id| old[id].name.clone()));
        (new, Forebears(names.collect()))
    }

    /// The new case, whose frame has the hypotheses that [`Self::adapt`] gave with `forebears`.
    pub fn begin(&self, mut frame: Frame, forebears: &Forebears, today: Date) -> Result<Case> {
        let own = Some(self.frame.classification.as_str()).filter(|it| !it.is_empty());
        frame.classification = marking::banner(&frame.classification, own);
        let found = |name: &Option<Name>| self.frame.hypotheses.find(name.as_ref()?).ok();
        let continued: Vec<Option<HypId>> = forebears.0.iter().map(found).collect();
        let mut case = Case::new(frame)?;
        let mut additions = Vec::new();
        for indicator in &self.indicators {
            let mut item = indicator.clone();
            item.date = case.as_of(today).into();
            item.assessment = inherited(&indicator.assessment, case.hypotheses(), &continued);
            additions.push(Change::Add(item.into()));
        }
        case.apply(Change::Many(additions))?;
        Ok(case)
    }
}

/// A newcomer is left blank. `otherwise` was judged without it in mind, so that is written out for
/// the hypotheses that it did cover.
fn inherited(old: &Assessment, new: &Hypotheses, continued: &[Option<HypId>]) -> Assessment {
    let has_newcomer = continued.contains(&None);
    let mut values = Vec::new();
    for ((id, hypothesis), forebear) in new.all().zip(continued) {
        if let Some(forebear) = *forebear {
            let spelt_out = old
                .otherwise()
                .filter(|_| has_newcomer && hypothesis.parent.is_none());
            values.push((id, old.named(forebear).or(spelt_out).cloned()));
        }
    }
    Assessment::likelihoods(values, old.otherwise().filter(|_| !has_newcomer).cloned())
}
