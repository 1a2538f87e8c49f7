//! What a class or a Delphi panel has sent in.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    Assessment, Case, HypId, Hypotheses, Item, ItemId, Name, Prob, SharedList, is_default,
};
use crate::{Error, Result, limits, refuse};

/// One member's answers in one round. A later return replaces only what it answers again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Return {
    pub member: Name,
    pub round: u32,
    /// Indexed by hypothesis id. As in the case's own, those left out share the remainder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prior: Option<Vec<Option<Prob>>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ratings: Vec<(ItemId, Assessment)>,
    /// The hypotheses in play when its prior arrived, which tell one that was left to share the
    /// remainder from one that joined later. The case fills this in as it takes the return.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_play: Vec<HypId>,
    /// Why they answered so, for an item or for the prior. A blank one takes back the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reasons: Vec<(Option<ItemId>, String)>,
    /// The e-mail address or the login that a form gave, which tells namesakes apart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub address: Option<Name>,
}

/// An item that a member has put forward.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    pub member: Name,
    pub item: Item,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    #[default]
    Waiting,
    Accepted(ItemId),
    /// It says what this item already does.
    Merged(ItemId),
    Declined,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panel {
    /// In order of arrival.
    pub returns: SharedList<Arc<Return>>,
    pub submissions: SharedList<Arc<Submission>>,
    /// Names that were changed or removed, whose old sheets must not bring them back.
    pub former: SharedList<Name>,
}

/// What the coordinator decides about a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decision {
    Accept,
    MergeWith(ItemId),
    Decline,
}

impl Panel {
    /// Fewer answers than this would give their authors away, even with no names on them.
    pub const FEWEST_SHOWN: usize = 3;

    /// The items that too few had rated by a round for their answers to be shown. `None` is the
    /// prior.
    pub fn thinly_answered(&self, round: u32) -> HashSet<Option<ItemId>> {
        let mut members: HashMap<Option<ItemId>, HashSet<&Name>> = HashMap::default();
        for sent in self.returns.iter().filter(|sent| sent.round <= round) {
            for question in sent.questions() {
                members.entry(question).or_default().insert(&sent.member);
            }
        }
        members.retain(|_, members| members.len() < Self::FEWEST_SHOWN);
        members.into_keys().collect()
    }

    /// Without the answers that too few gave, which could be worked out from any pool they are in.
    #[must_use]
    pub fn without_lone_answers(&self) -> Self {
        let thin = self.thinly_answered(u32::MAX);
        let mut panel = self.clone();
        if thin.is_empty() {
            return panel;
        }
        for index in 0..panel.returns.len() {
            let sent = Arc::make_mut(&mut panel.returns[index]);
            sent.prior.take_if(|_| thin.contains(&None));
            sent.ratings.retain(|&(id, _)| !thin.contains(&Some(id)));
        }
        panel
    }

    /// Whether anything has come in under a name.
    pub fn has_member(&self, name: &Name) -> bool {
        self.returns.iter().any(|sent| sent.member == *name)
    }

    /// The rounds that have returns, in order.
    pub fn rounds(&self) -> Vec<u32> {
        let rounds: std::collections::BTreeSet<u32> =
            self.returns.iter().map(|sent| sent.round).collect();
        rounds.into_iter().collect()
    }

    /// The round of a return that names none.
    pub fn current_round(&self) -> u32 {
        self.returns
            .iter()
            .map(|sent| sent.round)
            .max()
            .unwrap_or(1)
    }

    pub fn next_round(&self) -> u32 {
        self.current_round()
            .saturating_add(u32::from(!self.returns.is_empty()))
    }

    /// A member's name as the panel spells it.
    pub fn member(&self, name: &Name) -> Result<&Name> {
        let mut members = self.returns.iter().map(|sent| &sent.member);
        members.find(|member| *member == name).ok_or_else(|| {
            let name = crate::text::quote(name);
            Error::not_found(format!("the panel has no member called {name}"))
        })
    }

    /// Gives a member's answers to another name, which may be another member's, or else takes them
    /// out.
    pub(super) fn reassign(&mut self, member: Name, to: Option<&Name>) -> Result<()> {
        self.member(&member)?;
        let theirs = self.returns.positions(|sent| sent.member == member);
        if let Some(to) = to {
            for index in theirs {
                Arc::make_mut(&mut self.returns[index]).member = to.clone();
            }
        } else {
            self.returns.remove_all(&theirs);
        }
        self.former.push(member);
        Ok(())
    }

    /// `number` counts from 1.
    pub fn waiting(&self, number: usize) -> Result<&Submission> {
        match self.submissions.get(number.wrapping_sub(1)) {
            Some(submission) if submission.fate == Fate::Waiting => Ok(submission),
            Some(_) => refuse!("submission {number} has already been decided"),
            None => Err(Error::not_found(format!("there is no submission {number}"))
                .fix(format!("there are {}", self.submissions.len()))),
        }
    }
}

impl Return {
    /// One that answers nothing yet.
    pub fn blank(member: Name, round: u32) -> Self {
        Self {
            member,
            round,
            prior: None,
            ratings: Vec::new(),
            in_play: Vec::new(),
            reasons: Vec::new(),
            address: None,
        }
    }

    /// The items that it rates, after `None` if it gives a prior.
    pub fn questions(&self) -> impl Iterator<Item = Option<ItemId>> {
        let prior = self.prior.iter().map(|_| None);
        prior.chain(self.ratings.iter().map(|&(id, _)| Some(id)))
    }

    /// The hypotheses as they are `now` under the member's priors, rescaled for any that have
    /// joined or left since. `None` if they gave no prior, or none that still applies.
    pub fn hypotheses(&self, now: &Hypotheses) -> Option<Hypotheses> {
        let prior = self.prior.as_ref()?;
        if self.in_play.is_empty() || now.in_play().eq(self.in_play.iter().copied()) {
            let restated = now.with_priors_by_id(prior);
            return restated.check().is_ok().then_some(restated);
        }
        let stated = |id: HypId| prior.get(id.0).cloned().flatten();
        let parent = |id: HypId| now.get(id).ok().and_then(|it| it.parent);
        let mut given = Vec::new();
        for &id in &self.in_play {
            let mut family = self.in_play.iter().filter(|&&it| parent(it) == parent(id));
            // Parts that they said nothing about keep the case's shares.
            if parent(id).is_none() || family.any(|&it| stated(it).is_some()) {
                given.push((id, stated(id)));
            }
        }
        let still_applies = now.family(None).any(|id| self.in_play.contains(&id));
        let restated = now.with_earlier_priors(&given);
        (still_applies && restated.check().is_ok()).then_some(restated)
    }

    pub fn check(&self, case: &Case) -> Result<()> {
        limits::RETURNS.check(case.frame().panel.returns.len() + 1)?;
        if let Some(prior) = &self.prior {
            case.hypotheses()
                .with_priors_by_id(prior)
                .check()
                .map_err(|error| error.at(format!("the prior of {}", self.member)))?;
        }
        for (_, reason) in &self.reasons {
            limits::REASON.check_text(reason)?;
        }
        for (id, assessment) in &self.ratings {
            Self::check_rating(case, *id, assessment)?;
        }
        Ok(())
    }

    pub fn check_rating(case: &Case, id: ItemId, assessment: &Assessment) -> Result<()> {
        let item = case.item(id)?;
        let rated = Item {
            assessment: assessment.clone(),
            outcome: item.outcome,
            readings: item.readings.clone(),
            ..Item::new("-", Date::ZERO)
        };
        rated.check(case.hypotheses()).map_err(|error| error.at(id))
    }
}

impl Submission {
    pub(super) fn without_fate(&self) -> Self {
        Self {
            fate: Fate::Waiting,
            ..self.clone()
        }
    }

    /// What merging adds to the notes of the item that it is merged with. It does not name the
    /// member.
    pub fn as_note(&self) -> String {
        let source = self
            .item
            .source
            .as_ref()
            .map(|source| format!(", from {source}"))
            .unwrap_or_default();
        format!(
            "Also submitted to the panel ({}{source}): {}",
            self.item.date.typed(),
            self.item.marked_text()
        )
    }
}
