//! What changed between two states of a case, split into parts that add up.

mod items;
mod part;
mod plan;
mod recorded;
mod reshaping;
mod summing;
mod topics;
mod transition;

use std::cmp::Reverse;

pub use self::part::{Cause, ChangedItem, Citation, Kind, Part, Record, Via};
pub use self::plan::housekeeping_in;
pub use self::recorded::RecordedMoves;
use super::subject;
use crate::case::{Chance, HypId, Hypotheses, Name, Place, round_to};
use crate::inference::{Belief, Model};

/// A hypothesis that is in play at either end.
#[derive(Clone, Debug)]
pub struct Compared {
    pub id: HypId,
    /// Its later name, if it is still in play.
    pub name: Name,
    pub label: Name,
    pub is_part: bool,
    /// Whether it has no parts at either end.
    pub is_leaf: bool,
    /// Itself and then each hypothesis above it, with its share of that one's prior.
    wholes: Vec<(HypId, f64)>,
}

/// An estimate, with the hypotheses that it is about.
#[derive(Clone, Debug)]
pub struct Shown(Vec<(Place, Chance)>);

impl Shown {
    pub fn new(hypotheses: &Hypotheses, belief: &Belief) -> Self {
        let places = hypotheses.places().into_iter();
        Self(places.map(|place| (place, belief.chance(place))).collect())
    }

    fn by(model: &Model) -> Self {
        Self::new(model.case().hypotheses(), model.posterior())
    }

    /// A part that was not yet split off has its share of the whole, so that a split moves nothing.
    fn chance(&self, compared: &Compared) -> Chance {
        for &(id, share) in &compared.wholes {
            match self.0.iter().find(|(place, _)| place.id == id) {
                Some(&(_, chance)) if id == compared.id => return chance,
                Some((place, _)) if place.has_parts() => break,
                Some((_, chance)) => return Chance::of(share * chance.p()),
                None => {}
            }
        }
        Chance::of(0.0)
    }

    fn chances(&self, hypotheses: &[Compared]) -> Vec<Chance> {
        hypotheses.iter().map(|it| self.chance(it)).collect()
    }

    fn probabilities(&self, hypotheses: &[Compared]) -> Vec<f64> {
        hypotheses.iter().map(|it| self.chance(it).p()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Diff {
    /// Each is followed by its parts.
    pub hypotheses: Vec<Compared>,
    pub before: Vec<Chance>,
    pub after: Vec<Chance>,
    /// The index of the hypothesis whose moves are told. Where the headline has changed its
    /// subject, it is whichever of the two moved further.
    pub subject: usize,
    /// The index of the hypothesis that the later state's headline is about.
    pub headline: usize,
    /// Those that moved the subject furthest come first.
    pub parts: Vec<Part>,
}

fn minus(now: &[f64], before: &[f64]) -> Vec<f64> {
    now.iter()
        .zip(before)
        .map(|(now, before)| now - before)
        .collect()
}

impl Diff {
    /// `records` are those that stand between the two states.
    pub fn between(from: &Model, records: &[Record], to: &Model) -> Self {
        let mut diff = Self::of_ends(from, &Shown::by(from), to, &Shown::by(to));
        diff.add_evaluated(from, records, to);
        diff.finish(from, to)
    }

    /// Between two states that an earlier model recorded. The models only say what changed.
    pub fn as_recorded(
        from: &Model,
        records: &[Record],
        moves: &RecordedMoves,
        to: &Model,
    ) -> Self {
        let mut diff = Self::of_ends(from, &moves.first, to, moves.last());
        diff.add_recorded(from, records, moves, to);
        diff.finish(from, to)
    }

    /// The recorded moves, then the change of model, and then what has happened since.
    ///
    /// `upgraded` is what today's model makes of the state at which `moves` end, and `records` are
    /// those before that state and those after it.
    pub fn across_models(
        from: &Model,
        records: [&[Record]; 2],
        moves: &RecordedMoves,
        upgraded: &Model,
        to: &Model,
    ) -> Self {
        let mut diff = Self::of_ends(from, &moves.first, to, &Shown::by(to));
        diff.add_recorded(from, records[0], moves, upgraded);
        diff.parts.push(Part {
            change: minus(
                &Shown::by(upgraded).probabilities(&diff.hypotheses),
                &moves.last().probabilities(&diff.hypotheses),
            ),
            ..Part::new(Kind::Model, upgraded, upgraded)
        });
        diff.add_evaluated(upgraded, records[1], to);
        diff.finish(from, to)
    }

    fn of_ends(from: &Model, before: &Shown, to: &Model, after: &Shown) -> Self {
        let hypotheses = compared(from, to);
        let before = before.chances(&hypotheses);
        let after = after.chances(&hypotheses);
        let [earlier, headline] = [from, to].map(|model| {
            let id = subject(model).id;
            hypotheses.iter().position(|it| it.id == id).unwrap_or(0)
        });
        // Nothing moves a hypothesis while it is out of play.
        let claim = |index: usize| {
            let is_in_play = |model: &Model| model.place(hypotheses[index].id).is_some();
            let moved = (after[index].p() - before[index].p()).abs();
            (is_in_play(from) && is_in_play(to), round_to(moved, 6))
        };
        let follows_earlier = claim(earlier) > claim(headline);
        Self {
            subject: if follows_earlier { earlier } else { headline },
            headline,
            before,
            after,
            parts: Vec::new(),
            hypotheses,
        }
    }

    fn add_evaluated(&mut self, from: &Model, records: &[Record], to: &Model) {
        let mut parts = plan::parts(from, records, to);
        transition::weigh(&mut parts, &self.hypotheses, from, to);
        self.parts.extend(parts);
    }

    fn add_recorded(
        &mut self,
        from: &Model,
        records: &[Record],
        moves: &RecordedMoves,
        to: &Model,
    ) {
        let mut parts = plan::parts(from, records, to);
        let ages = from.moves_with_time() || to.moves_with_time();
        moves.weigh(&mut parts, &self.hypotheses, ages);
        self.parts.extend(parts);
    }

    fn finish(mut self, from: &Model, to: &Model) -> Self {
        let unexplained = |index: usize| {
            let explained: f64 = self.parts.iter().map(|part| part.change[index]).sum();
            self.after[index].p() - self.before[index].p() - explained
        };
        let remainder = Part {
            change: (0..self.hypotheses.len()).map(unexplained).collect(),
            ..Part::new(Kind::Remainder, from, to)
        };
        self.parts.push(remainder);
        let is_news =
            |part: &Part| part.has_moved() || !matches!(part.kind, Kind::Time | Kind::Remainder);
        self.parts.retain(is_news);
        let subject = to.place(self.hypotheses[self.subject].id);
        for part in &mut self.parts {
            if let Some(subject) = subject
                && part.kind.cause() == Some(Cause::NewEvidence)
            {
                put_telling_items_first(part, subject, part.change[self.subject], to);
            }
        }
        self.rank();
        self
    }

    /// Puts the parts in their order: by the subject's move as it is shown, then by any other's.
    pub fn rank(&mut self) {
        let steps = |change: f64, step: f64| (change.abs() / step).round() as u64;
        self.parts.sort_by_cached_key(|part| {
            let furthest = part.change.iter().map(|&it| steps(it, part::NO_MOVE)).max();
            Reverse((steps(part.change[self.subject], 0.001), furthest))
        });
    }
}

/// By how far each, at face value, points the way that the subject moved.
fn put_telling_items_first(part: &mut Part, subject: Place, moved: f64, to: &Model) {
    let span = subject.span();
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let lift = |changed: &ChangedItem| {
        let item = changed.after.as_ref()?;
        let row = to.observed(item, &item.assessment)?;
        Some((mean(&row[span.clone()]) / mean(&row)).ln() * moved.signum())
    };
    let steps = |item: &ChangedItem| lift(item).map(|lift| (lift * 1e6) as i64);
    part.items.sort_by_cached_key(|item| Reverse(steps(item)));
}

fn compared(from: &Model, to: &Model) -> Vec<Compared> {
    let all_places = || from.places().iter().chain(to.places());
    let describe = |model: &Model, id: HypId| {
        let hypotheses = model.case().hypotheses();
        let mut wholes = Vec::new();
        let mut share = 1.0;
        for whole in hypotheses.lineage(id) {
            wholes.push((whole, share));
            share *= hypotheses.share(whole).unwrap_or(0.0);
        }
        Compared {
            id,
            name: hypotheses[id].name.clone(),
            label: hypotheses[id].label().clone(),
            is_part: hypotheses[id].parent.is_some(),
            is_leaf: !all_places().any(|place| place.id == id && place.has_parts()),
            wholes,
        }
    };
    let gone = from.places().iter().filter(|it| to.place(it.id).is_none());
    let mut compared: Vec<Compared> = to.places().iter().map(|it| describe(to, it.id)).collect();
    compared.extend(gone.map(|it| describe(from, it.id)));
    compared.sort_by_cached_key(|it| {
        let from_the_top = it.wholes.iter().rev().map(|&(id, _)| id);
        from_the_top.collect::<Vec<_>>()
    });
    compared
}
