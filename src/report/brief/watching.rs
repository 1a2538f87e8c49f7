//! What to watch next, and by when.

use super::page::{Point, Section, Topic};
use super::phrases::{day, name, sentence};
use crate::analysis::indicators::Indicator;
use crate::analysis::subject;
use crate::case::{Item, Outcome};
use crate::inference::{Belief, Model, Standing};

/// The indicator that would tell most comes first. A resolved case has nothing left to watch.
pub fn section(model: &Model) -> Option<Section> {
    let frame = model.case().frame();
    if frame.is_closed() {
        return None;
    }
    let mut section = Section::new(Topic::Watching, "What to watch");
    for indicator in Indicator::ranked(model) {
        let item = model.case().get(indicator.id)?;
        let caveat = if item.provisional {
            " Its numbers are provisional."
        } else {
            ""
        };
        section.add(|| point(model, item).noting(&(outcomes(model, &indicator) + caveat)));
    }
    for id in model.with_standing(Standing::Unassessed) {
        let item = model.case().get(id)?;
        if item.outcome == Outcome::Pending {
            section.add(|| point(model, item).noting("Its weight is not yet assessed."));
        }
    }
    for &place in model.places() {
        let window = frame.hypotheses[place.id].window;
        if let Some(window) = window.filter(|it| it.until >= model.as_of()) {
            section.add(|| {
                let text = format!("Time runs out for {}.", name(model, place));
                Point::plain(&text).labelled(&format!("{}:", day(model, window.until)))
            });
        }
    }
    Some(section.or_say(if frame.withheld.is_some() {
        "No indicator is listed at this marking."
    } else {
        "The analyst has set no indicators."
    }))
}

fn point(model: &Model, item: &Item) -> Point {
    let label = match item.deadline {
        Some(date) if date < model.as_of() => format!("Overdue since {}:", day(model, date)),
        Some(date) => format!("By {}:", day(model, date)),
        None => "No date set:".to_owned(),
    };
    Point::quoting(&sentence(&item.marked_text())).labelled(&label)
}

fn outcomes(model: &Model, indicator: &Indicator) -> String {
    let subject = subject(model);
    let chance = |belief: &Option<Belief>| match belief {
        Some(belief) => belief.chance(subject).whole(),
        None => "impossible".to_owned(),
    };
    let now = model.posterior().chance(subject).whole();
    let if_seen = chance(&indicator.if_seen);
    let if_not = chance(&indicator.if_absent);
    if if_seen == now && if_not == now {
        return format!("Either way, it stays at about {now}.");
    }
    format!("If so, {now} becomes {if_seen}; if not, {if_not}.")
}
