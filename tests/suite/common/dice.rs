//! Random changes of every kind.

use std::sync::Arc;

use deciban::internals::case::*;
use jiff::civil::{Date, date};

pub const KINDS: usize = 37;

/// A new kind of change fails to compile here. Give it the next number, and make one in [`Dice`].
pub fn kind_of(change: &Change) -> usize {
    match change {
        Change::Revise(..) => 0,
        Change::Retract(_) => 1,
        Change::Restore(_) => 2,
        Change::HalfLife(_) => 3,
        Change::Grades(_) => 4,
        Change::Prior(..) => 5,
        Change::Basis(..) => 6,
        Change::Window(..) => 7,
        Change::Source(..) => 8,
        Change::Cluster(..) => 9,
        Change::Origin(..) => 10,
        Change::Assumption(..) => 11,
        Change::Add(_) => 12,
        Change::Question(_) => 13,
        Change::Classification(_) => 14,
        Change::Notes(_) => 15,
        Change::Scale(_) => 16,
        Change::AsOf(_) => 17,
        Change::Rename(..) | Change::Label(..) => 18,
        Change::Draft(_) => 19,
        Change::Adopt(..) => 20,
        Change::Retire(_) => 21,
        Change::Warn(..) => 22,
        Change::Split(..) => 23,
        Change::Alternative(..) => 24,
        Change::Gut(_) => 25,
        Change::Mark(..) => 26,
        Change::Resolve(_) | Change::Annul(_) => 27,
        Change::Return(_) => 28,
        Change::Member(..) => 29,
        Change::Submit(_) => 30,
        Change::Decide(..) => 31,
        Change::Many(_) | Change::Set(_) => 32,
        Change::Import(..) | Change::Said(_) => 33,
        Change::Dismiss(_) => 34,
        Change::Reopen(_) => 35,
        Change::Conclude(_) => 36,
    }
}

/// The kinds below this number can be an alternative's overrides.
const OVERRIDES: usize = 12;

/// Makes changes that are likely to suit a case. Those that do not are refused, as a user's would
/// be.
pub struct Dice<'a> {
    pub state: u64,
    pub case: &'a Case,
}

impl Dice<'_> {
    fn below(&mut self, end: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.state >> 33) as usize % end.max(1)
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(4) > 0).then(|| make(self))
    }

    fn name(&mut self, names: &[&str]) -> Name {
        Name::parse(self.one_of(names)).unwrap()
    }

    fn new_name(&mut self) -> Name {
        let stem = self.one_of(&["H", ">", "=", "Not ", "By (air) "]);
        Name::parse(&format!("{stem}{}", self.below(100))).unwrap()
    }

    fn source(&mut self) -> Name {
        self.name(&["S0", "S1", "Press", "Hidden", "New"])
    }

    fn prob(&mut self) -> Prob {
        let typed = self.one_of(&["5%", "20%", "0.35", "1 in 3", "60%", "90%", "10-30%"]);
        Prob::parse(typed, Scale::standard()).unwrap()
    }

    fn date(&mut self) -> Date {
        date(2026, 2 + self.below(3) as i8, 1 + self.below(28) as i8)
    }

    fn when(&mut self) -> When {
        let entered = self.date();
        let text = self.one_of(&["today", "today", "Feb 2026", "2026", "unknown"]);
        DateReader::on(entered).event(text).unwrap()
    }

    fn days(&mut self) -> Days {
        Days::parse(self.one_of(&["0", "7", "1 month"])).unwrap()
    }

    fn hypothesis(&mut self) -> HypId {
        HypId(self.below(self.case.hypotheses().0.len()))
    }

    fn item_id(&mut self) -> ItemId {
        ItemId::at(self.below(self.case.next_id().index()))
    }

    fn assessment(&mut self) -> Assessment {
        let id = self.hypothesis();
        if self.below(4) == 0 {
            let ratio = Ratio::parse(self.one_of(&["3", "1:4", "II"])).unwrap();
            return Assessment::ratios([(id, Some(ratio))]);
        }
        Assessment::likelihoods([(id, Some(self.prob()))], self.maybe(Self::prob))
    }

    fn item(&mut self) -> Item {
        Item {
            assessment: self.assessment(),
            source: self.maybe(Self::source),
            links: self.links(),
            ..Item::new("Added", self.date())
        }
    }

    fn links(&mut self) -> Box<[Link]> {
        let typed = self.one_of(&[
            "",
            "https://example.org/a;b",
            "-12; n/a; https://example.org/c",
        ]);
        Link::parse_list(typed).into()
    }

    fn files(&mut self) -> Box<[Attachment]> {
        let path = self.one_of(&["a b.pdf", "../scans/c (2).png"]);
        let hash = self.maybe(|dice| dice.one_of(&["a", "0"]).repeat(64));
        [Attachment::new(path, hash.as_deref()).unwrap()].into()
    }

    fn edits(&mut self) -> Vec<Edit> {
        match self.below(11) {
            0 => vec![Edit::Likelihood(self.hypothesis(), self.maybe(Self::prob))],
            1 => vec![Edit::Assessment(self.assessment())],
            2 => vec![Edit::Given([self.item_id()].into())],
            3 => vec![Edit::RestsOn([self.name(&["X", "Z"])].into())],
            4 => vec![Edit::Cluster(self.maybe(|dice| dice.name(&["K0", "K1"])))],
            5 => vec![Edit::Date(self.when())],
            6 => vec![Edit::Source(self.maybe(Self::source))],
            7 => vec![
                Edit::HalfLife(Some(self.days())),
                Edit::Until(self.maybe(Self::when)),
            ],
            8 => vec![Edit::Links(self.links())],
            9 => vec![Edit::Files(self.files())],
            _ => vec![
                Edit::Outcome(self.one_of(&[Outcome::Absent, Outcome::Pending])),
                Edit::Detection(self.maybe(|dice| dice.prob().into())),
            ],
        }
    }

    fn source_edit(&mut self) -> SourceEdit {
        match self.below(4) {
            0 => SourceEdit::Grade(Grade::parse(self.one_of(&["B", "D", "E", ""])).ok()),
            1 => SourceEdit::Trust(self.maybe(Self::prob)),
            2 => SourceEdit::Pushes(self.maybe(Self::hypothesis)),
            _ => SourceEdit::Category(self.below(2) == 0),
        }
    }

    fn out_of_play(&mut self) -> HypId {
        let all = self.case.hypotheses();
        let mut waiting = all
            .with_role(Role::Draft)
            .chain(all.with_role(Role::Retired));
        waiting.next().unwrap_or(HypId(0))
    }

    /// Priors that add up, with one of them changed.
    fn priors(&mut self) -> Change {
        let mut hypotheses = self.case.hypotheses().clone();
        let id = self.one_of(&Vec::from_iter(hypotheses.in_play()));
        hypotheses[id].prior = Some(self.prob());
        hypotheses.rebalance(&[id], self.case.hypotheses());
        hypotheses.priors_as_change()
    }

    /// A new hypothesis, with an answer for each item, in one step.
    fn newcomer(&mut self) -> Change {
        let name = self.new_name();
        let mut changes = vec![Change::Draft(name.clone())];
        if let Ok(case) = self.case.with(Change::Draft(name.clone())) {
            let id = case.hypotheses().find(&name).unwrap();
            for (item_id, item) in case.unanswered(id) {
                let edit = item.assessment.offer(id);
                let edit = edit.unwrap_or(Edit::Likelihood(id, Some(self.prob())));
                changes.push(Change::Revise(item_id, vec![edit]));
            }
            changes.push(Change::Adopt(id, self.prob()));
        }
        Change::Many(changes)
    }

    fn alternative(&mut self) -> Change {
        let name = self.name(&["Red", "Blue"]);
        if self.below(6) == 0 {
            return Change::Alternative(name, None);
        }
        let (mut other, _) = self
            .case
            .overridden(self.case.overrides(&name).unwrap_or_default());
        let mut changes = vec![self.priors()];
        for _ in 0..4 {
            let kind = self.below(OVERRIDES);
            changes.push(self.change(kind));
        }
        for change in changes.into_iter().filter(Change::is_override) {
            let _ = other.apply(change);
        }
        self.case.save_alternative(&name, &other)
    }

    fn conclusion(&mut self) -> Conclusion {
        let lead = Lead::new(self.hypothesis(), Chance::of(self.prob().mid()));
        Conclusion {
            bottom_line: self.one_of(&["Soon", "Not yet"]).to_owned(),
            confidence: self.maybe(|dice| dice.one_of(&Confidence::ALL)),
            ..Conclusion::blank(lead)
        }
    }

    pub fn change(&mut self, kind: usize) -> Change {
        let case = self.case;
        match kind {
            0 => Change::Revise(self.item_id(), self.edits()),
            1 => Change::Retract(self.item_id()),
            2 => {
                let retracted = case.items().find(|(_, item)| item.retracted);
                Change::Restore(retracted.map_or(ItemId::at(0), |(id, _)| id))
            }
            3 => Change::HalfLife(self.maybe(Self::days)),
            4 => {
                let mut grades = case.frame().grades;
                grades
                    .set(Grade::parse("C").unwrap(), self.prob().mid())
                    .unwrap();
                Change::Grades(grades.into())
            }
            5 => Change::Prior(
                self.hypothesis(),
                self.one_of(&[true, false]).then(|| self.prob()),
            ),
            6 => {
                let basis = Basis {
                    mean: self.prob(),
                    interval: Prob::computed(0.01, 0.99),
                    from: "a record".to_owned(),
                };
                Change::Basis(self.hypothesis(), Some(basis.into()))
            }
            7 => {
                let from = date(2026, 1, 15);
                Change::Window(
                    self.hypothesis(),
                    self.maybe(|dice| Window {
                        from,
                        until: dice.date(),
                    }),
                )
            }
            8 => Change::Source(self.source(), vec![self.source_edit()]),
            9 => Change::Cluster(self.name(&["K0", "K2"]), self.prob()),
            10 => Change::Origin(self.name(&["K1", "K2"]), self.maybe(Self::source)),
            11 => Change::Assumption(self.name(&["X", "Y", "Z"]), self.maybe(Self::prob)),
            12 => Change::Add(self.item().into()),
            13 => Change::Question("What now?".to_owned()),
            14 => Change::Classification("OFFICIAL".to_owned()),
            15 => Change::Notes("Background".to_owned()),
            16 => Change::Scale(Arc::new(self.one_of(Scale::built_in()))),
            17 => Change::AsOf(self.maybe(Self::date)),
            18 if self.below(3) == 0 => {
                Change::Label(self.hypothesis(), self.maybe(Self::new_name))
            }
            18 => Change::Rename(self.hypothesis(), self.new_name()),
            19 => Change::Draft(self.new_name()),
            20 => Change::Adopt(self.out_of_play(), self.prob()),
            21 => Change::Retire(self.hypothesis()),
            22 => {
                let levels = Thresholds {
                    above: self.maybe(Self::prob),
                    below: self.maybe(Self::prob),
                };
                Change::Warn(self.hypothesis(), levels.into())
            }
            23 => {
                let parts = vec![
                    (self.new_name(), self.maybe(Self::prob)),
                    (self.new_name(), None),
                ];
                Change::Split(self.hypothesis(), parts)
            }
            24 => self.alternative(),
            25 => Change::Gut(Gut::new(case, self.date(), case.hypotheses()).into()),
            26 => Change::Mark(self.name(&["Briefing", "Review"]), 1 + self.below(2)),
            27 if self.below(3) == 0 => Change::Annul(self.date()),
            27 => Change::Resolve(self.maybe(|dice| Resolution {
                truth: dice.hypothesis(),
                date: dice.date(),
            })),
            28 => Change::Return(Arc::new(Return {
                member: self.name(&["Ada", "Bo"]),
                round: 1,
                prior: self.maybe(|_| case.hypotheses().priors_by_id()),
                ratings: vec![(self.item_id(), self.assessment())],
                in_play: Vec::new(),
                reasons: Vec::from_iter(self.maybe(|dice| (Some(dice.item_id()), "Why".into()))),
                address: None,
            })),
            29 => Change::Member(
                self.name(&["Ada", "Bo"]),
                self.maybe(|dice| dice.name(&["Cy"])),
            ),
            30 => Change::Submit(Arc::new(Submission {
                member: self.name(&["Ada"]),
                item: self.item(),
                fate: Fate::Waiting,
            })),
            31 => {
                let merge = Decision::MergeWith(self.item_id());
                let latest = case.frame().panel.submissions.len();
                Change::Decide(
                    latest,
                    self.one_of(&[Decision::Accept, Decision::Decline, merge]),
                )
            }
            32 if self.below(3) == 0 => self.priors(),
            32 => self.newcomer(),
            33 => Change::Import("file".to_owned(), vec![self.change(12), self.change(0)]),
            34 => {
                let items: Vec<ItemId> = (0..self.below(3)).map(|_| self.item_id()).collect();
                Change::dismiss(self.one_of(&Weakness::ALL), items)
            }
            35 => match case.frame().dismissals.iter().next() {
                Some(dismissal) => Change::Reopen(dismissal.clone()),
                None => Change::reopen(Weakness::Echo, []),
            },
            _ => Change::Conclude(self.maybe(|dice| dice.conclusion().into())),
        }
    }
}
