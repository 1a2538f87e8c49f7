//! A panel's members, their pools, and how they moved from round to round.

mod answers;
mod dispute;
mod member;
mod round;

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use jiff::civil::Date;
use rayon::iter::Either;
use rayon::prelude::*;

pub use self::answers::{Answers, Typical, answers, answers_of};
pub use self::dispute::Dispute;
pub use self::member::Member;
pub use self::round::Round;
use super::curve::{Axis, Stop};
use super::quantile;
use super::score::{Forecast, Foresight, Scored, outcome};
use crate::Error;
use crate::case::{Chance, Frame, Item, ItemId, Name, Outcome, Place};
use crate::inference::{Belief, Model};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pool {
    #[default]
    Mean,
    Median,
    /// The geometric mean, without the members who hold an exact 0.
    Odds,
}

impl Pool {
    pub const ALL: [Self; 3] = [Self::Mean, Self::Median, Self::Odds];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Odds => "odds",
        }
    }

    pub fn of<'a>(self, beliefs: impl Iterator<Item = &'a Belief>) -> Option<Belief> {
        let beliefs: Vec<&Belief> = beliefs
            .filter(|belief| self != Self::Odds || !belief.has_zero())
            .collect();
        let pooled = |leaf: usize| {
            let logs = beliefs.iter().map(|belief| belief.logs()[leaf]);
            match self {
                Self::Mean => Some(logs.map(f64::exp).sum::<f64>().ln()),
                Self::Median => {
                    quantile(&mut logs.map(f64::exp).collect::<Vec<_>>(), 0.5).map(f64::ln)
                }
                Self::Odds => Some(logs.sum::<f64>() / beliefs.len() as f64),
            }
        };
        let leaves = beliefs.first()?.logs().len();
        Belief::from_logs((0..leaves).map(pooled).collect::<Option<_>>()?)
    }
}

/// The panel as it stood after a round.
#[derive(Clone, Debug)]
pub struct PanelStanding {
    pub members: Vec<Arc<Member>>,
    /// Those who cannot be evaluated, and why.
    pub set_aside: Vec<(Name, Error)>,
    /// How many of the case's items could be rated and counted.
    pub items: usize,
    typical: Arc<Typical>,
}

pub fn is_rateable(main: &Model, item: &Item) -> bool {
    !item.retracted && item.outcome != Outcome::Pending && item.date.day() <= main.as_of()
}

/// Members who were evaluated before and whose own answers are the same, with what filled their
/// blanks.
struct Known<'a> {
    members: HashMap<&'a Name, &'a Arc<Member>>,
    typical: &'a Typical,
}

impl PanelStanding {
    fn after(main: &Model, round: u32, known: Option<Known>) -> Self {
        let returns = main.case().frame().panel.returns.iter();
        let answers = answers(returns.map(|sent| &**sent), round);
        let typical = Typical::of(main, &answers);
        let known = known.filter(|known| known.typical.ratings.keys().eq(typical.ratings.keys()));
        let evaluate = |&(name, answers): &(&&Name, &Answers)| {
            if let Some(known) = &known
                && let Some(&member) = known.members.get(name)
                && member.is_unaffected(known.typical, &typical)
            {
                return Either::Left(member.clone());
            }
            match Member::of(main, name, answers, &typical) {
                Ok(member) => Either::Left(Arc::new(member)),
                Err(why) => Either::Right(((*name).clone(), why)),
            }
        };
        let listed: Vec<_> = answers.iter().collect();
        let (members, set_aside) = listed.par_iter().with_min_len(32).partition_map(evaluate);
        Self {
            members,
            set_aside,
            items: main
                .case()
                .items()
                .filter(|(_, item)| is_rateable(main, item))
                .count(),
            typical: Arc::new(typical),
        }
    }

    pub fn now(main: &Model) -> Self {
        Self::after(main, u32::MAX, None)
    }

    /// As [`Self::now`], given the panel of another state. If only the answers differ, only the
    /// members whom they affect are evaluated.
    pub fn following(main: &Model, other: &Model, theirs: &Self) -> Self {
        let new = main.case();
        let old = other.case();
        let old_frame = Frame {
            panel: new.frame().panel.clone(),
            ..old.frame().clone()
        };
        let is_alike = main.as_of() == other.as_of()
            && new.next_id() == old.next_id()
            && new.differences(old).next().is_none()
            && *new.frame() == old_frame;
        if !is_alike {
            return Self::now(main);
        }
        let mut members: HashMap<_, _> = theirs
            .members
            .iter()
            .map(|member| (&member.name, member))
            .collect();
        let new = &new.frame().panel.returns;
        let old = &old.frame().panel.returns;
        for sent in new.changed_since(old).chain(old.changed_since(new)) {
            members.remove(&sent.member);
        }
        Self::after(
            main,
            u32::MAX,
            Some(Known {
                members,
                typical: &theirs.typical,
            }),
        )
    }

    /// Whether the case's own prior stands in, because no member gave one.
    pub fn uses_case_prior(&self) -> bool {
        !self.members.is_empty() && self.typical.hypotheses.is_none()
    }

    fn pooled_members(&self) -> impl Iterator<Item = &Member> {
        self.members
            .iter()
            .map(|member| &**member)
            .filter(|member| member.is_pooled())
    }

    /// How many members are in a pool.
    pub fn size_of(&self, pool: Pool) -> usize {
        let members = self.pooled_members();
        members
            .filter(|member| pool != Pool::Odds || !member.posterior().has_zero())
            .count()
    }

    pub fn pooled(&self, pool: Pool) -> Option<Belief> {
        pool.of(self.pooled_members().map(Member::posterior))
    }

    /// Each member's score, on the answers and the case as they stood before it was resolved.
    /// Nothing if it is not resolved.
    pub fn scores(&self, main: &Model, foresight: Option<&Foresight>) -> HashMap<Name, Scored> {
        let Some(outcome) = outcome(main.case()) else {
            return HashMap::default();
        };
        let then =
            foresight.map(|it| Self::now(&Model::new(it.case.clone(), it.as_of.min(outcome.date))));
        let score = |member: &Member| {
            let forecast = Forecast::new(
                outcome.date,
                member.model.case().hypotheses(),
                member.posterior(),
            );
            (member.name.clone(), forecast.score(outcome.truth))
        };
        then.as_ref()
            .unwrap_or(self)
            .pooled_members()
            .map(score)
            .collect()
    }

    /// An axis over every item that counts for anyone, the case's own analyst included.
    pub fn axis(&self, main: &Model, resolution: usize) -> Axis {
        let mut is_on = vec![false; main.case().next_id().index()];
        for (_, id) in self.members.iter().flat_map(|member| &member.steps) {
            is_on[id.index()] = true;
        }
        let on = main
            .items()
            .filter(|&(id, ..)| is_on[id.index()] || main.step_of(id).is_some());
        let items: Vec<(Date, ItemId)> = on.map(|(id, item, _)| (item.date.day(), id)).collect();
        let moves_with_time = main.moves_with_time()
            || self
                .members
                .iter()
                .any(|member| member.model.moves_with_time());
        Axis::over(
            items.len(),
            |index| items[index],
            main.as_of(),
            moves_with_time,
            resolution,
        )
    }
}

/// What the members, and their pool, give one hypothesis along an axis.
#[derive(Debug)]
pub struct Curves {
    pub axis: Axis,
    pub members: Vec<Vec<(f64, Chance)>>,
    pub pooled: Vec<(f64, Chance)>,
}

impl Curves {
    pub fn of(
        main: &Model,
        panel: &PanelStanding,
        resolution: usize,
        place: Place,
        pool: Pool,
    ) -> Self {
        let axis = panel.axis(main, resolution);
        let beliefs: Vec<Cow<[Belief]>> = panel
            .members
            .par_iter()
            .with_min_len(32)
            .map(|member| member.curve(&axis))
            .collect();
        let line = |curve: &Cow<[Belief]>| {
            let points = axis.stops.iter().zip(&**curve);
            points
                .map(|(stop, belief)| (stop.x, belief.chance(place)))
                .collect()
        };
        let pooled = |(index, stop): (usize, &Stop)| {
            let curves = panel
                .members
                .iter()
                .zip(&beliefs)
                .filter(|(member, _)| member.is_pooled());
            Some((
                stop.x,
                pool.of(curves.map(|(_, curve)| &curve[index]))?
                    .chance(place),
            ))
        };
        Self {
            members: beliefs.par_iter().with_min_len(32).map(line).collect(),
            pooled: axis.stops.iter().enumerate().filter_map(pooled).collect(),
            axis,
        }
    }
}
