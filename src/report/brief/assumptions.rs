//! The analyst's own assumptions, and what follows if each fails.

use foldhash::HashMap;

use super::page::{Point, Section, Topic};
use super::phrases::{becomes, sentence};
use crate::analysis::grounds::{Ground, Support};
use crate::analysis::subject;
use crate::case::{Chance, Name};
use crate::inference::{Belief, Model};

/// What is taken for granted can still fail, so it is ranked as if it had this chance of failing.
const LEAST_DOUBT: f64 = 0.15;

/// The greatest risk comes first.
pub fn section(model: &Model, supports: &[Support]) -> Option<Section> {
    let subject = subject(model);
    let now = model.posterior();
    let mut if_failed = HashMap::default();
    for support in supports {
        if let Ground::Assumption(name) = &support.ground {
            if_failed.insert(name, support.without.as_ref());
        }
    }
    let mut assumptions = Vec::new();
    for name in model.case().assumptions() {
        assumptions.push((name, if_failed.get(name).copied()));
    }
    let risk = |&(name, failed): &(&Name, Option<Option<&Belief>>)| {
        let stake = match failed {
            Some(Some(then)) => (then.p(subject) - now.p(subject)).abs(),
            Some(None) => 1.0,
            None => -1.0,
        };
        stake * (1.0 - model.case().frame().holds(name)).max(LEAST_DOUBT)
    };
    assumptions.sort_by(|a, b| risk(b).total_cmp(&risk(a)));

    let mut section = Section::new(Topic::Assumptions, "Assumptions");
    for (name, failed) in assumptions {
        section.add(|| {
            let holds = match model.case().frame().holds(name) {
                1.0 => "Taken as certain.".to_owned(),
                holds => format!("{} likely to hold.", Chance::of(holds).brief()),
            };
            let follows = match failed {
                Some(then) => format!("If it fails, {}.", becomes(model, then)),
                None => "Nothing counted rests on it yet.".to_owned(),
            };
            Point::quoting(&sentence(name)).noting(&format!("{holds} {follows}"))
        });
    }
    let none = if model.case().frame().withheld.is_some() {
        "No assumption is listed at this marking."
    } else {
        "The analyst has listed none."
    };
    (!model.steps().is_empty() || !section.points.is_empty()).then(|| section.or_say(none))
}
