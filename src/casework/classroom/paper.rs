//! All of a case that a room's members may see.

use std::collections::BTreeMap;

use super::{Activity, Debrief};
use crate::Result;
use crate::analysis::panel::{Dispute, answers, is_rateable};
use crate::case::{HypId, ItemId, Name, Outcome, Panel, Place, When};
use crate::casework::disclosure::{Disclosure, Material, Output};
use crate::inference::Model;
use crate::journal::{Journal, Stamp};

/// What the instructor lets the room see, beyond the question and the unmarked items.
#[derive(Clone, Debug, Default)]
pub struct Release {
    /// The highest marking to show.
    pub up_to: Option<String>,
    pub has_sources: bool,
}

/// Why a member answered as they did.
#[derive(Clone, Debug)]
pub struct Reason {
    member: Name,
    pub words: String,
}

#[derive(Debug)]
pub struct Paper {
    /// It still holds the instructor's numbers and notes, which no page may show.
    disclosure: Disclosure,
    has_sources: bool,
    /// The case has been marked too high to show, since the paper was made.
    pub is_withdrawn: bool,
    /// The prior, which is `None`, and then each item that can be rated.
    pub questions: Vec<Option<ItemId>>,
    /// In a later round, the earlier answers to each question that enough members answered.
    earlier: Vec<Dispute>,
    reasons: BTreeMap<Option<ItemId>, Vec<Reason>>,
    /// Only while results are shown.
    pub debrief: Option<Debrief>,
}

impl Paper {
    pub(super) fn of(
        journal: &Journal,
        release: &Release,
        activity: Activity,
        now: &Stamp,
    ) -> Result<Self> {
        let history = journal.history();
        let case = history.case();
        let main = history.model_now(now);
        let material = Material {
            model: &main,
            present: case,
            history: Some((history, history.len())),
        };
        let ceiling = release.up_to.as_deref().unwrap_or("UNCLASSIFIED");
        let disclosure = Disclosure::of(material, Output::Worksheet, Some(ceiling))?;
        let model = &disclosure.model;
        let rateable = model.items().filter(|(_, it, _)| is_rateable(model, it));
        let mut paper = Self {
            has_sources: release.has_sources,
            is_withdrawn: false,
            questions: [None]
                .into_iter()
                .chain(rateable.map(|(id, ..)| Some(id)))
                .collect(),
            earlier: Vec::new(),
            reasons: BTreeMap::new(),
            debrief: (activity == Activity::Results)
                .then(|| Debrief::of(model, history.foresight().as_ref())),
            disclosure,
        };
        if let Activity::Round(round @ 2..) = activity {
            paper.look_back(&case.frame().panel, round - 1);
        }
        Ok(paper)
    }

    fn look_back(&mut self, panel: &Panel, round: u32) {
        let model = self.model();
        let then = Model::new(model.case().up_to_round(round), model.as_of());
        self.earlier = Dispute::ranked(&then);
        self.earlier.retain(|it| it.rated() >= Panel::FEWEST_SHOWN);
        for (member, answers) in answers(panel.returns.iter().map(|sent| &**sent), round) {
            for (question, words) in answers.reasons {
                if !words.is_empty() {
                    self.reasons.entry(question).or_default().push(Reason {
                        member: member.clone(),
                        words: words.to_owned(),
                    });
                }
            }
        }
        // The order of arrival would hint at who wrote what.
        for reasons in self.reasons.values_mut() {
            reasons.sort_by(|a, b| a.words.cmp(&b.words));
        }
    }

    pub(super) fn model(&self) -> &Model {
        &self.disclosure.model
    }

    /// What the instructor should know, such as that items are withheld.
    pub fn notes(&self) -> &[String] {
        &self.disclosure.notes
    }

    pub fn banner(&self) -> &str {
        self.disclosure.banner()
    }

    pub fn question(&self) -> &str {
        if self.is_withdrawn {
            ""
        } else {
            &self.model().case().frame().question
        }
    }

    pub fn name(&self, place: Place) -> &Name {
        self.model().name(place)
    }

    pub fn place(&self, id: HypId) -> Option<Place> {
        self.model().place(id)
    }

    /// The hypotheses that a question asks about.
    pub fn asked_about(&self, question: Option<ItemId>) -> &[Place] {
        match (question, self.model().tops()) {
            (None, [all_but_last @ .., _]) => all_but_last,
            _ => self.model().leaves(),
        }
    }

    /// The hypothesis that takes whatever the others' priors leave.
    pub fn remainder(&self) -> Option<Place> {
        self.model().tops().last().copied()
    }

    /// `None` for an item that is withheld, or cannot be rated.
    pub fn item(&self, id: ItemId) -> Option<ShownItem<'_>> {
        let case = self.model().case();
        let item = case
            .get(id)
            .filter(|_| self.questions.contains(&Some(id)))?;
        let is_shown = |premise: &&ItemId| self.questions.contains(&Some(**premise));
        let premises = item.given.iter().filter(is_shown);
        Some(ShownItem {
            text: item.marked_text(),
            date: item.date.clone(),
            is_absent: item.outcome == Outcome::Absent,
            source: item.source.as_ref().filter(|_| self.has_sources),
            premises: premises
                .filter_map(|&premise| Some(case.get(premise)?.marked_text()))
                .collect(),
        })
    }

    /// How the earlier rounds answered, if enough did for nobody's answer to be given away.
    pub fn earlier(&self, question: Option<ItemId>) -> Option<&Dispute> {
        self.earlier.iter().find(|it| it.item == question)
    }

    /// The reasons that others gave in the earlier rounds.
    pub fn reasons(&self, question: Option<ItemId>, reader: &Name) -> Vec<&Reason> {
        let reasons = self.reasons.get(&question).into_iter().flatten();
        let is_shown = |it: &&Reason| it.member != *reader && self.earlier(question).is_some();
        let mut reasons: Vec<&Reason> = reasons.filter(is_shown).collect();
        reasons.dedup_by_key(|reason| &reason.words);
        reasons
    }
}

/// An item, with none of the instructor's numbers or notes.
#[derive(Debug)]
pub struct ShownItem<'a> {
    pub text: String,
    pub date: When,
    pub is_absent: bool,
    pub source: Option<&'a Name>,
    /// The items that are to be taken as known.
    pub premises: Vec<String>,
}
