//! "Why this number?": the steps from what was typed for an item to what it contributes.

use super::{caveats, sources, words};
use crate::Result;
use crate::analysis::grounds::Ground;
use crate::analysis::rivals::Rivals;
use crate::analysis::subject;
use crate::case::{
    Chance, Item, ItemId, Name, Outcome, Place, Slot, When, day_number, decibels, long_date,
};
use crate::inference::{Contrast, Model, SpokenBy, Step, Trace, Variation, Weights};
use crate::text::{count, list, quote};

#[derive(Clone, Debug)]
pub struct Stage {
    pub name: &'static str,
    /// What the stage took into account.
    pub cause: String,
    /// The item's weight once the stage has acted.
    pub weight: Option<Contrast>,
    cause_states_weight: bool,
}

impl Stage {
    pub fn sentence(&self, model: &Model) -> String {
        match self.weight {
            Some(weight) if !self.cause_states_weight => {
                format!(
                    "{}: {}.",
                    self.cause,
                    words::contrast_and_level(model, weight)
                )
            }
            _ => format!("{}.", self.cause),
        }
    }

    /// `None` where a hypothesis is ruled out, which no number of decibels can say.
    pub fn decibels(&self) -> Option<f64> {
        self.weight
            .map(|weight| decibels(weight.log_ratio))
            .filter(|level| level.is_finite())
    }
}

/// One stage for each that changed the item's weight. Every weight compares the same two leaves.
pub fn explain(model: &Model, id: ItemId) -> Result<Vec<Stage>> {
    let item = model.case().item(id)?;
    let mut explanation = Explanation {
        model,
        item,
        pair: compared_between(model, id, item),
        stages: Vec::new(),
    };
    explanation.typed();
    explanation.observed();
    explanation.premises();
    match model
        .step_of(id)
        .and_then(|step| Some((step, model.trace(step)?)))
    {
        Some((step, trace)) => {
            explanation.credibility(&trace);
            explanation.retelling(&trace);
            explanation.half_life(&trace);
            explanation.voice(&trace);
            explanation.time(&trace);
            explanation.assumptions();
            explanation.effect(step);
            explanation.deadlines();
        }
        None => {
            if let Some(why) = words::why_not_counted(model, id) {
                explanation.note("Effect", format!("It is {why}"));
            }
        }
    }
    Ok(explanation.stages)
}

/// What the estimate starts from and what moves it besides evidence, a labelled sentence for each.
pub fn question(model: &Model) -> Vec<(&'static str, String)> {
    let frame = model.case().frame();
    let prior = |&place: &Place| {
        format!(
            "{} {}",
            model.name(place),
            model.prior().chance(place).brief()
        )
    };
    let priors = list(model.tops().iter().map(prior));
    let estimate = |&place| words::judgment(model, model.posterior(), place) + ".";
    let estimates: Vec<String> = model.places().iter().map(estimate).collect();
    let mut rows = vec![
        ("Estimate", estimates.join("\n")),
        ("Prior", format!("Before any evidence: {priors}.")),
    ];
    rows.extend(words::bases(frame).map(|basis| ("Prior", basis)));
    for &whole in model.places().iter().filter(|place| place.has_parts()) {
        let share = |id| {
            let share = percent(frame.hypotheses.share(id).unwrap_or(0.0));
            format!("{} ({share} of its prior)", frame.hypotheses[id].name)
        };
        let parts = list(frame.hypotheses.family(Some(whole.id)).map(share));
        rows.push(("Parts", format!(
            "{} is the sum of {parts}. A part takes its number on every item that does not name \
             the part.",
            model.name(whole)
        )));
    }
    let consequence = if frame.is_changing() {
        "So recent evidence counts for more, and with no news the estimate drifts back toward the \
         prior"
    } else {
        "So old evidence counts as much as new, unless an item has a half-life of its own"
    };
    rows.push((
        "Time",
        format!("{}. {consequence}.", words::kind_of_question(frame)),
    ));
    for sentence in words::deadlines(model) {
        rows.push(("Deadline", sentence + "."));
    }
    for name in model.case().assumptions() {
        rows.push(("Assumption", assumption(model, name, subject(model))));
    }
    rows
}

/// An assumption, how likely it is to hold, and the estimate if it does not.
pub fn assumption(model: &Model, name: &Name, place: Place) -> String {
    let holds = percent(model.case().frame().holds(name));
    let mut sentences = vec![format!("You give \"{name}\" {holds}")];
    sentences.extend(caveats::assumption_cap(model, name));
    sentences.push(caveats::if_it_fails(model, name, place));
    sentences.join(". ") + "."
}

/// What a cluster holds, whose story it tells and how its members are counted.
pub fn cluster(model: &Model, name: &Name) -> String {
    let frame = model.case().frame();
    let members = list(model.case().members(name).map(|(id, _)| id));
    let whose = match frame.origins.get(name) {
        Some(origin) => {
            format!("They tell the story of {origin}, and stand or fall with that source")
        }
        None => {
            "No origin is named, so they stand or fall with the most trusted of them".to_owned()
        }
    };
    format!(
        "\"{name}\" holds {members}. {whose}. With {} overlap, each counts only for what it adds \
         to the earlier ones.",
        percent(frame.overlap(name))
    )
}

/// The two that the screens compare it between. Its stages act on leaves, so where one of those has
/// parts, it is the two leaves that it separates most.
fn compared_between(model: &Model, id: ItemId, item: &Item) -> Option<Contrast> {
    let are_leaves = |pair: &Contrast| !pair.favoured.has_parts() && !pair.against.has_parts();
    let rivals = Rivals::of(model).telling(model, id).filter(are_leaves);
    rivals.or_else(|| Some(model.face_value(item)?.widest(model.leaves())))
}

struct Explanation<'a> {
    model: &'a Model,
    item: &'a Item,
    /// The two leaves that it is compared between, unless it is unassessed.
    pair: Option<Contrast>,
    stages: Vec<Stage>,
}

fn percent(p: f64) -> String {
    Chance::of(p).brief()
}

/// A share that time has worn down, but never to nothing.
fn remaining(share: f64) -> String {
    percent(share.max(f64::MIN_POSITIVE))
}

impl Explanation<'_> {
    fn note(&mut self, name: &'static str, cause: String) {
        self.stages.push(Stage {
            name,
            cause,
            weight: None,
            cause_states_weight: false,
        });
    }

    fn weigh(&mut self, name: &'static str, cause: String, row: &Weights) {
        let weight = self
            .pair
            .map(|pair| row.between(pair.favoured, pair.against))
            .map(|weight| self.model.generalised(weight, row));
        self.stages.push(Stage {
            name,
            cause,
            weight,
            cause_states_weight: false,
        });
    }

    fn typed(&mut self) {
        let model = self.model;
        let hypotheses = model.case().hypotheses();
        let assessment = &self.item.assessment;
        let mut as_seen = Item::new("", self.item.date.clone());
        as_seen.assessment = assessment.clone();
        let Some(row) = model.face_value(&as_seen) else {
            return;
        };
        let value = |&leaf: &Place| {
            let value = format!(
                "{} {}",
                model.name(leaf),
                assessment.shown(leaf.id, hypotheses)
            );
            match assessment.slot(leaf.id, hypotheses) {
                Slot::Named(parent) if parent != leaf.id => {
                    format!("{value} (from {})", hypotheses[parent].name)
                }
                _ => value,
            }
        };
        let values: Vec<String> = model.leaves().iter().map(value).collect();
        self.weigh("Typed", values.join(", "), &row);
    }

    fn observed(&mut self) {
        let item = self.item;
        let Some(row) = self.model.face_value(item) else {
            return;
        };
        if item.outcome == Outcome::Absent {
            let cause = match item.detection.as_deref().filter(|it| it.mid() < 1.0) {
                Some(detection) => format!(
                    "Had it happened, you would have seen it only {} of the time. So not seeing it \
                     counts as",
                    percent(detection.mid())
                ),
                None => "It was looked for and not found, so each chance is turned over".to_owned(),
            };
            self.weigh("Not seen", cause, &row);
        } else if !item.readings.is_empty() {
            let readings: Vec<String> =
                item.readings.iter().map(|reading| reading.text()).collect();
            self.weigh(
                "Readings",
                format!("It is known only through {}", readings.join("; ")),
                &row,
            );
        }
    }

    fn premises(&mut self) {
        if self.item.given.is_empty() {
            return;
        }
        let mut cause = format!(
            "Its numbers take {} as known already",
            list(&self.item.given)
        );
        let changed = list(self.model.case().changed_premises(self.item));
        if !changed.is_empty() {
            cause += &format!(". Since {changed} changed, they need another look");
        }
        self.note("Given", cause);
    }

    fn credibility(&mut self, trace: &Trace) {
        if trace.credibility == 1.0 || trace.voice_trust == 0.0 {
            return;
        }
        let mut causes = Vec::new();
        if trace.stated_credibility < 1.0 {
            let worth = percent(trace.stated_credibility);
            causes.push(match self.item.credibility {
                Some(_) => format!("The report is {worth} credible"),
                None => format!("Its grade's digit makes the report {worth} credible"),
            });
        }
        if trace.own_trust < trace.voice_trust {
            causes.push(format!(
                "It is trusted {}, in a voice that is trusted {}, so it is {} credible there",
                percent(trace.own_trust),
                percent(trace.voice_trust),
                percent(trace.credibility)
            ));
        }
        self.weigh("Credibility", causes.join(". "), &trace.credible);
    }

    fn retelling(&mut self, trace: &Trace) {
        let Some(retold) = trace.retold.as_ref().filter(|it| !it.earlier.is_empty()) else {
            return;
        };
        if trace.voice_trust == 0.0 {
            return;
        }
        let cause = format!(
            "It retells {} with {} overlap, so it counts for what it adds",
            list(&retold.earlier),
            percent(retold.overlap)
        );
        self.weigh("Overlap", cause, &retold.row);
    }

    fn half_life(&mut self, trace: &Trace) {
        let (Some((weight, row)), Some(half_life)) = (&trace.faded, self.item.half_life) else {
            return;
        };
        let cause = format!(
            "At {} old, with its own half-life of {half_life}, it keeps {} of its weight",
            self.age(),
            remaining(*weight)
        );
        self.weigh("Ageing", cause, row);
    }

    fn age(&self) -> String {
        let days = day_number(self.model.as_of()) - day_number(self.item.date.day());
        let age = count(days.max(0) as usize, "day");
        if self.item.date.is_vague() {
            format!("at least {age}")
        } else {
            age
        }
    }

    /// Whose voice it speaks in, and why, to start a sentence.
    fn speaker(&self, trace: &Trace) -> String {
        match (&trace.voice, &self.item.source) {
            (SpokenBy::Source(voice), Some(source)) if voice == source => voice.to_string(),
            (SpokenBy::Source(voice), _) => format!("Its cluster tells the story of {voice}, who"),
            (SpokenBy::Item(voice), _) if *voice != trace.id => {
                format!("Its cluster tells the story of {voice}, which")
            }
            (SpokenBy::Item(_), Some(category)) => {
                format!("As one of the many outlets of {category}, it stands alone and")
            }
            (SpokenBy::Item(_), None) => "With no source, it stands alone and".to_owned(),
        }
    }

    /// The log of the little that it adds, if the rest of its voice reaches the cap without it.
    fn added_beyond_cap(&self, trace: &Trace) -> Option<f64> {
        let doubted = trace.doubted.as_ref().filter(|it| it.others > 0)?;
        let pair = self.pair?;
        let weight = |row: &Weights| row.between(pair.favoured, pair.against).log_ratio;
        let cap = doubted.testimony.binding_trust().cap()?.ln();
        let own = weight(&trace.credible);
        let rest = weight(&doubted.testimony.said) - own;
        let added = weight(&doubted.adds).abs();
        let is_little = added < own.abs() / 2.0 && decibels(added) < 1.5;
        (rest.abs() > cap && is_little).then_some(added)
    }

    fn voice(&mut self, trace: &Trace) {
        let Some(doubted) = &trace.doubted else {
            return;
        };
        let speaker = self.speaker(trace);
        let testimony = &doubted.testimony;
        if trace.voice_trust == 0.0 {
            return self.weigh(
                "Trust",
                format!("{speaker} is not trusted at all"),
                &doubted.adds,
            );
        }
        let mut cause = format!("{speaker} is trusted {}", percent(trace.voice_trust));
        let others = count(doubted.others, "other item");
        let spare = self.added_beyond_cap(trace);
        let adds_nothing = spare.is_some_and(|added| added < words::NEGLIGIBLE);
        if spare.is_some() {
            let reach = if doubted.others == 1 {
                "reaches"
            } else {
                "reach"
            };
            let adds = if adds_nothing {
                "nothing now (0 dB)"
            } else {
                "little now"
            };
            cause += &format!(
                " as a whole. The {others} resting on that trust already {reach} the cap, so this \
                 one adds {adds}"
            );
        } else if doubted.others > 0 {
            cause += &format!(
                " as a whole. Beside the {others} resting on that trust, this one now counts as"
            );
        }
        self.weigh("Trust", cause, &doubted.adds);
        if let Some(stage) = self.stages.last_mut() {
            stage.cause_states_weight = adds_nothing;
        }
        if testimony.is_capped() {
            // A report that stands alone has no others to stand or fall with.
            let cap = match trace.voice {
                SpokenBy::Source(_) => Some(sources::cap_binds(self.model, testimony)),
                SpokenBy::Item(_) => super::cap::on_item(self.model, trace.id),
            };
            if let Some(cap) = cap {
                self.note("Cap", cap);
            }
        }
        if let Some(best_fit) = testimony.muted_by(self.model) {
            self.note("Muted", sources::muted(self.model, best_fit));
        }
        if doubted.is_reversal {
            self.note("Reversal", sources::reversal(trace.id));
        }
    }

    fn time(&mut self, trace: &Trace) {
        let frame = self.model.case().frame();
        let Some(half_life) = frame.half_life.filter(|_| frame.is_changing()) else {
            return;
        };
        let until = self.item.until.as_ref();
        let ended = until.filter(|_| self.item.last_day() < Some(self.model.as_of()));
        let since = match ended {
            Some(until) => format!("It lasted until {}", until.in_prose()),
            None if self.item.is_lasting() => {
                let end = until.map_or("it is ended".to_owned(), When::in_prose);
                let cause = format!("It is a lasting fact, so it counts as fresh until {end}");
                return self.note("Time", cause);
            }
            None if trace.still_so == 1.0 => return,
            None => format!("It is {} old", self.age()),
        };
        self.note(
            "Time",
            format!(
                "{since}, and a situation usually lasts {}. Other evidence aside, the chance that \
             things are still as they were is {}",
                words::lasting(half_life),
                remaining(trace.still_so)
            ),
        );
    }

    fn assumptions(&mut self) {
        let model = self.model;
        let subject = subject(model);
        for name in &self.item.rests_on {
            let resting = Ground::Assumption(name.clone()).items(model.case());
            let mut cause = format!(
                "It rests on {}, which you give {}",
                quote(name),
                percent(model.case().frame().holds(name))
            );
            if let Some(cap) = caveats::assumption_cap(model, name) {
                cause += &format!(". {cap}");
            }
            if let Some(without) = model.posterior_if(Variation::Without(&resting)) {
                cause += &format!(
                    ". If it fails, {} is {}",
                    model.name(subject),
                    without.chance(subject)
                );
            }
            self.note("Assumption", cause);
        }
    }

    fn effect(&mut self, step: Step) {
        let model = self.model;
        let subject = subject(model);
        let moved = words::effect(model, &model.walk().effect(step), subject);
        let date = &self.item.date;
        let day = long_date(step.date);
        let mut cause = match date.words() {
            _ if date.is_unknown() => {
                format!(
                    "Its date is unknown, so it counts from {day}, when it was entered. It moved {moved}"
                )
            }
            Some(words) if date.is_vague() => {
                format!("It is dated {words}, and so counts from {day}. It moved {moved}")
            }
            _ => format!("On {} it moved {moved}", date.long()),
        };
        if let Some(without) = model.posterior_if(Variation::Without(&[step.id])) {
            let name = model.name(subject);
            let then = without.chance(subject).to_string();
            let now = model.posterior().chance(subject).to_string();
            cause += &if then == now {
                format!(". Without it, {name} would still be {now} now")
            } else {
                format!(". Without it, {name} would now be {then} instead of {now}")
            };
        }
        self.note("Effect", cause);
    }

    fn deadlines(&mut self) {
        for sentence in words::deadlines(self.model) {
            self.note("Deadline", sentence);
        }
    }
}
