//! Everything in a case apart from its items.

use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    Change, Conclusion, Days, Dismissals, GradeValues, Gut, Hypotheses, Name, Panel, Prob,
    Resolution, Scale, SharedList, SharedMap, Source, is_default,
};
use crate::{Result, limits, refuse};

/// All that can grow is shared, since the history keeps a frame for every change made to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Frame {
    pub question: String,
    pub hypotheses: Hypotheses,
    #[serde(skip_serializing_if = "is_default")]
    pub classification: String,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Arc<str>,
    /// Held whole, so that a house scale travels with the case.
    pub scale: Arc<Scale>,
    #[serde(skip_serializing_if = "is_default")]
    pub as_of: Option<Date>,
    /// How long a situation usually lasts. With none, or 0, the question is settled.
    #[serde(skip_serializing_if = "is_default")]
    pub half_life: Option<Days>,
    #[serde(skip_serializing_if = "is_default")]
    pub grades: GradeValues,
    /// An item may name a source or cluster that is not listed here.
    #[serde(skip_serializing_if = "is_default")]
    pub sources: SharedMap<Name, Source>,
    /// Each cluster's overlap.
    #[serde(skip_serializing_if = "is_default")]
    pub clusters: SharedMap<Name, Prob>,
    /// For a cluster, the source whose story its members retell.
    #[serde(skip_serializing_if = "is_default")]
    pub origins: SharedMap<Name, Name>,
    /// The chance that each assumption holds. An item may rest on one that is not listed here.
    #[serde(skip_serializing_if = "is_default")]
    pub assumptions: SharedMap<Name, Prob>,
    /// Each red-cell alternative's overrides of the main assessment.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: SharedMap<Name, Vec<Change>>,
    #[serde(skip_serializing_if = "is_default")]
    pub guts: SharedList<Arc<Gut>>,
    /// Named records of the trail, such as briefings.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: SharedMap<Name, usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub resolution: Option<Resolution>,
    /// When it was closed with no answer. A case has this or a resolution, never both.
    #[serde(skip_serializing_if = "is_default")]
    pub annulled: Option<Date>,
    #[serde(skip_serializing_if = "is_default")]
    pub dismissals: Dismissals,
    #[serde(skip_serializing_if = "is_default")]
    pub conclusion: Option<Arc<Conclusion>>,
    #[serde(skip_serializing_if = "is_default")]
    pub panel: Arc<Panel>,
    #[serde(skip_serializing_if = "is_default")]
    pub wording: Option<Arc<Wording>>,
    /// Set on a copy of the case that shows an alternative, so that every output can say so.
    #[serde(skip)]
    pub alternative: Option<Name>,
    /// Set on a copy of the case from which something is withheld: what every output must say.
    #[serde(skip)]
    pub withheld: Option<String>,
}

/// How a lesson speaks of its first hypothesis: "Of 10,000 *people*, 100 *are insurgents*. 95 of
/// them *test positive*".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    pub population: String,
    pub are: String,
    pub show: String,
}

impl Frame {
    pub fn new(question: &str, hypotheses: Hypotheses, scale: &Scale) -> Self {
        Self {
            question: question.trim().to_owned(),
            hypotheses,
            scale: Arc::new(scale.clone()),
            ..Self::default()
        }
    }

    pub fn source(&self, name: &Name) -> &Source {
        const UNJUDGED: &Source = &Source::UNJUDGED;
        self.sources.get(name).unwrap_or(UNJUDGED)
    }

    pub fn overlap(&self, cluster: &Name) -> f64 {
        self.clusters.get(cluster).map_or(1.0, Prob::mid)
    }

    /// The chance that an assumption holds.
    pub fn holds(&self, assumption: &Name) -> f64 {
        self.assumptions.get(assumption).map_or(1.0, Prob::mid)
    }

    /// The assumptions that may fail, in order, each with the chance that it holds.
    pub fn doubted_assumptions(&self) -> impl Iterator<Item = (&Name, f64)> {
        self.assumptions
            .iter()
            .map(|(name, holds)| (name, holds.mid()))
            .filter(|(_, holds)| *holds < 1.0)
    }

    /// Whether it has been resolved or annulled.
    pub fn is_closed(&self) -> bool {
        self.resolution.is_some() || self.annulled.is_some()
    }

    /// Whether it is open, or was closed, just as another is.
    pub fn ends_as(&self, other: &Self) -> bool {
        self.resolution == other.resolution && self.annulled == other.annulled
    }

    /// Whether the answer to the question can change while the case is open.
    pub fn is_changing(&self) -> bool {
        self.half_life.is_some_and(|days| days.rate() > 0.0)
    }

    pub(super) fn check(&self) -> Result<()> {
        self.check_since(&Self::default())
    }

    /// Of what can grow, it looks only at what is not as in `earlier`, which must have passed.
    pub(super) fn check_since(&self, earlier: &Self) -> Result<()> {
        if self.question.trim().is_empty() {
            refuse!("the question is blank"; "say what the case is about");
        }
        for text in [&*self.question, &self.classification, &self.notes] {
            limits::TEXT.check_text(text)?;
        }
        let mut assumptions = self.assumptions.changed_since(&earlier.assumptions);
        if assumptions.any(|(name, holds)| holds.mid() < 1.0 && earlier.holds(name) >= 1.0) {
            limits::DOUBTED_ASSUMPTIONS
                .check(self.doubted_assumptions().count())
                .map_err(|error| error.fix("join some into one, or let one hold at 100%"))?;
        }
        self.hypotheses.check()?;
        self.scale.check()?;
        if let Some(conclusion) = &self.conclusion {
            conclusion.check(&self.hypotheses)?;
        }
        if self
            .grades
            .values()
            .any(|value| !(0.0..=1.0).contains(&value))
        {
            refuse!("a grade's value must be between 0 and 100%");
        }
        for (_, overrides) in self.alternatives.changed_since(&earlier.alternatives) {
            overrides.iter().try_for_each(Change::check_is_override)?;
        }
        let mut known = earlier.hypotheses.all();
        if known.all(|(id, _)| self.hypotheses.get(id).is_ok()) {
            self.check_named_hypotheses(earlier)
        } else {
            // Anything may have named the one that has gone.
            self.check_named_hypotheses(&Self::default())
        }
    }

    fn check_named_hypotheses(&self, earlier: &Self) -> Result<()> {
        let sources = self.sources.changed_since(&earlier.sources);
        let pushed = sources.filter_map(|(_, source)| source.pushes);
        let guts = self.guts.changed_since(&earlier.guts);
        let guessed = guts.flat_map(|gut| gut.shares.iter().map(|&(id, _)| id));
        let truth = self.resolution.map(|resolution| resolution.truth);
        for id in pushed.chain(guessed).chain(truth) {
            self.hypotheses.get(id)?;
        }
        Ok(())
    }
}
