//! Why a picture's numbers are not those that the room has just read.

use super::Slide;
use crate::case::{Chance, Item, Name, Outcome, SensorReading};
use crate::inference::{Model, SpokenBy, Step};
use crate::text::{capitalise, clip, list};

/// For more hypotheses than this, one example stands for all.
const MOST_LISTED: usize = 3;

pub fn drift(slide: &Slide, previous: Chance) -> Option<String> {
    let from = previous.short();
    let to = slide.before(slide.subject).short();
    (from != to).then(|| format!("Time alone has moved {} from {from} to {to}.", slide.name()))
}

/// "Plover is trusted only 80%. So the stated 80% if North and 10% if South count as 80% and 24%."
pub fn adjustment(slide: &Slide, model: &Model, step: Step) -> Option<String> {
    let item = model.case().get(step.id)?;
    let mut causes = of_observation(item);
    if slide.update.derived {
        causes.extend(of_doubt(model, step, item));
        if causes.is_empty() {
            causes.push("it is weighed together with the earlier items".to_owned());
        }
    }
    if causes.is_empty() {
        return None;
    }
    Some(format!(
        "{}. So {}.",
        capitalise(&list(causes)),
        result(slide)?
    ))
}

fn of_observation(item: &Item) -> Vec<String> {
    let detection = item.detection.as_ref().map_or(1.0, |it| it.mid());
    let cause = match item.outcome {
        _ if item.assessment.is_ratios() => "it gives only ratios".to_owned(),
        _ if !item.readings.is_empty() => format!(
            "it is known only through sensors that can err, which said {}",
            list(item.readings.iter().map(SensorReading::said))
        ),
        Outcome::Absent if detection < 1.0 => format!(
            "it was not seen, but would be noticed only {} of the time",
            Chance::of(detection).brief()
        ),
        Outcome::Absent => "it was not seen".to_owned(),
        _ => return Vec::new(),
    };
    vec![cause]
}

fn of_doubt(model: &Model, step: Step, item: &Item) -> Vec<String> {
    let Some(trace) = model.trace(step) else {
        return Vec::new();
    };
    let mut causes = Vec::new();
    if trace.retold.is_some_and(|it| !it.earlier.is_empty()) {
        causes.push("it retells an earlier report".to_owned());
    }
    if trace.credibility < 1.0 {
        let credibility = Chance::of(trace.credibility).brief();
        causes.push(format!("this report is only {credibility} credible"));
    }
    if trace.voice_trust < 1.0 {
        let trust = Chance::of(trace.voice_trust).brief();
        let has_spoken = |name| {
            let earlier = model.steps()[..step.count() - 1].iter();
            let mut items = earlier.filter_map(|it| model.case().get(it.id));
            !model.case().frame().source(name).category
                && items.any(|it| it.source.as_ref() == Some(name))
        };
        // The whole room reads this, so a source that has an alias goes by it.
        let called = |name: &Name| {
            let alias = model.case().frame().source(name).alias.as_deref();
            clip(alias.unwrap_or(name), 32)
        };
        causes.push(match &trace.voice {
            SpokenBy::Source(name) if has_spoken(name) => {
                format!("{}, trusted only {trust}, has spoken before", called(name))
            }
            SpokenBy::Source(name) => format!("{} is trusted only {trust}", called(name)),
            SpokenBy::Item(_) => format!("its source is trusted only {trust}"),
        });
    }
    let frame = model.case().frame();
    if item.rests_on.iter().any(|name| frame.holds(name) < 1.0) {
        causes.push("it rests on an assumption that may fail".to_owned());
    }
    causes
}

fn result(slide: &Slide) -> Option<String> {
    let update = &slide.update;
    let mut told: Vec<usize> = (0..slide.branches.len())
        .filter(|&k| !update.is_ruled_out_before(k))
        .collect();
    let mut example = "";
    if told.len() > MOST_LISTED {
        let stated = |k: usize| update.stated.as_ref().map_or(1.0, |row| row[k]);
        let change = |&k: &usize| (update.likelihoods[k] - stated(k)).abs();
        let most_changed = told
            .into_iter()
            .max_by(|a, b| change(a).total_cmp(&change(b)));
        told = vec![most_changed?];
        example = ", for example";
    }
    let each = |value: fn(&Slide, usize) -> Option<String>| -> Option<Vec<String>> {
        told.iter().map(|&k| value(slide, k)).collect()
    };
    let named = |values: Vec<String>| {
        let pairs = std::iter::zip(values, &told);
        list(pairs.map(|(value, &k)| format!("{value} if {}", slide.branches[k].name)))
    };
    let counted = each(Slide::likelihood)?;
    let Some(stated) = each(Slide::stated) else {
        return Some(format!("the count keeps {}{example}", named(counted)));
    };
    let verb = if told.len() == 1 { "counts" } else { "count" };
    Some(format!(
        "the stated {} {verb} as {}{example}",
        named(stated),
        list(counted)
    ))
}
