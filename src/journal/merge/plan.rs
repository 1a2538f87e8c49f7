//! For each value in which two copies differ, whose stands, or whether someone has to choose.

use foldhash::HashMap;
use indexmap::IndexMap;
use jiff::Timestamp;

use super::activity::Activity;
use super::lineage::Lineage;
use super::numbers::{Numbers, first_versions};
use super::{markings, outcome};
use crate::Result;
use crate::case::{Case, Edit, Item, ItemId, Judgment, Key, Numbering};
use crate::journal::history::{History, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

/// Who last changed a value, when and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribution {
    pub author: String,
    pub time: Timestamp,
    pub reason: String,
}

/// A value that both copies changed. There are several where they only make sense together.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The two lists are in step.
    pub ours: Vec<Judgment>,
    pub theirs: Vec<Judgment>,
    pub ours_by: Option<Attribution>,
    pub theirs_by: Option<Attribution>,
}

impl Conflict {
    pub fn side(&self, side: Side) -> &[Judgment] {
        match side {
            Side::Ours => &self.ours,
            Side::Theirs => &self.theirs,
        }
    }
}

/// What a merge would do. Everything in it has this case's numbers.
#[derive(Clone, Debug)]
pub struct Plan {
    pub ours: Case,
    pub theirs: Case,
    pub conflicts: Vec<Conflict>,
    /// The copy's values that stand with no question.
    pub taken: Vec<Judgment>,
    /// The numbers, in the copy, of the records to bring.
    pub(super) records: Vec<usize>,
    /// Whether any of those is someone's own work, as against an earlier merge's choices.
    has_new_work: bool,
    pub(super) numbers: Numbers,
}

/// One value in which the copies differ.
pub(super) struct Difference {
    pub ours: Judgment,
    pub theirs: Judgment,
    our_record: Option<usize>,
    their_record: Option<usize>,
    /// `None` for a conflict.
    pub stands: Option<Side>,
}

impl Plan {
    pub fn between(ours: &History, theirs: &History) -> Result<Self> {
        let our_line = Lineage::of(ours);
        let their_line = Lineage::of(theirs);
        let news = their_line.unknown_to(&our_line);
        let numbers = Numbers::between(&our_line, &their_line, &news);
        let translate = |judgment: Judgment| judgment.renumbered(&numbers);
        let everything = Case::blank().writes_to(theirs.case());
        let their_case = Case::blank().with_unchecked(everything.into_iter().map(translate))?;

        let our_first = first_versions(ours);
        let mut their_first = HashMap::default();
        for (id, item) in first_versions(theirs) {
            if numbers.items.contains_key(&id) {
                their_first.insert(numbers.item(id), (id, item));
            }
        }
        let their_twin = |id| {
            let &(their_id, item) = their_first.get(&id)?;
            match translate(Judgment::Item(their_id, Some(item.clone()))) {
                Judgment::Item(_, Some(item)) => Some(Item::clone(&item)),
                _ => None,
            }
        };
        let our_twin = |id| our_first.get(&id).map(|item| Item::clone(item));
        let our_work = Activity::of(&our_line.unknown_to(&their_line), |it| it, their_twin);
        let their_work = Activity::of(&news, translate, our_twin);

        let mut differences = differences(ours.case(), &their_case, &our_work, &their_work);
        markings::dispute_any_that_would_expose(&mut differences, ours.case(), &their_case);
        let mut plan = Self {
            ours: ours.case().clone(),
            theirs: their_case,
            conflicts: Vec::new(),
            taken: Vec::new(),
            records: news.iter().map(|entry| entry.n).collect(),
            has_new_work: news.iter().any(|it| !matches!(it.kind, Kind::Merged(_))),
            numbers,
        };
        plan.sort_out(&differences, ours, theirs);
        Ok(plan)
    }

    /// How many of the copy's records this case lacks.
    pub fn new_records(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_new_work && self.taken.is_empty() && self.conflicts.is_empty()
    }

    /// The copy's items that are new here under another number: theirs, and then ours.
    pub fn renumbered(&self) -> Vec<(ItemId, ItemId)> {
        let pairs = self.numbers.items.iter().map(|(&from, &to)| (from, to));
        let is_new = |to| self.ours.get(to).is_none() && self.theirs.get(to).is_some();
        let mut pairs: Vec<_> = pairs
            .filter(|&(from, to)| from != to && is_new(to))
            .collect();
        pairs.sort();
        pairs
    }

    /// The case after the merge. `choices` are in step with the conflicts.
    pub fn outcome(&self, choices: &[Side]) -> Result<Case> {
        let mut taken = self.taken.clone();
        for (conflict, &side) in self.conflicts.iter().zip(choices) {
            if side == Side::Theirs {
                taken.extend_from_slice(&conflict.theirs);
            }
        }
        outcome::of(&self.ours, &self.theirs, taken)
    }

    /// Values that make sense in each copy may not when mixed. Those become one conflict.
    fn sort_out(&mut self, differences: &[Difference], ours: &History, theirs: &History) {
        let mut groups: IndexMap<Group, Vec<&Difference>> = IndexMap::new();
        for difference in differences {
            let group = Group::of(&difference.theirs);
            groups.entry(group).or_default().push(difference);
        }
        for (group, members) in groups {
            if !self.can_mix(group, &members) {
                self.conflicts.push(conflict(&members, ours, theirs));
                continue;
            }
            for member in members {
                match member.stands {
                    Some(Side::Ours) => {}
                    Some(Side::Theirs) => self.taken.push(member.theirs.clone()),
                    None => self.conflicts.push(conflict(&[member], ours, theirs)),
                }
            }
        }
    }

    fn can_mix(&self, group: Group, members: &[&Difference]) -> bool {
        if group == Group::Other || members.iter().all(|it| it.stands == members[0].stands) {
            return true;
        }
        [Side::Ours, Side::Theirs].into_iter().all(|choice| {
            let taken = members
                .iter()
                .filter(|it| it.stands.unwrap_or(choice) == Side::Theirs)
                .map(|it| it.theirs.clone());
            match group {
                Group::Item(id) => outcome::is_sound_item(&self.ours, id, taken),
                _ => outcome::is_sound_frame(&self.ours, &self.theirs, taken.collect()),
            }
        })
    }
}

/// The values that have rules to keep among themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Group {
    Item(ItemId),
    Hypotheses,
    Assumptions,
    Other,
}

impl Group {
    fn of(judgment: &Judgment) -> Self {
        match judgment {
            Judgment::Hypothesis(..)
            | Judgment::Priors(..)
            | Judgment::Draft(..)
            | Judgment::Label(..)
            | Judgment::Window(..) => Self::Hypotheses,
            Judgment::Assumption(..) => Self::Assumptions,
            Judgment::Item(id, _) | Judgment::Edit(id, _) | Judgment::Retracted(id, _) => {
                Self::Item(*id)
            }
            Judgment::Question(_)
            | Judgment::Classification(_)
            | Judgment::Notes(_)
            | Judgment::Scale(_)
            | Judgment::AsOf(_)
            | Judgment::HalfLife(_)
            | Judgment::Grades(_)
            | Judgment::Basis(..)
            | Judgment::Warn(..)
            | Judgment::Source(..)
            | Judgment::Overlap(..)
            | Judgment::Origin(..)
            | Judgment::Alternative(..)
            | Judgment::Gut(..)
            | Judgment::Mark(..)
            | Judgment::Resolution(_)
            | Judgment::Annulled(_)
            | Judgment::Dismissed(..)
            | Judgment::Conclusion(_)
            | Judgment::Answers(..)
            | Judgment::Former(..)
            | Judgment::Submission(..) => Self::Other,
        }
    }
}

fn differences(
    ours: &Case,
    theirs: &Case,
    our_work: &Activity,
    their_work: &Activity,
) -> Vec<Difference> {
    let keyed = |value: Judgment| (value.key(), value);
    let mut our_values: HashMap<Key, Judgment> =
        theirs.writes_to(ours).into_iter().map(keyed).collect();
    let mut differences = Vec::new();
    for (key, theirs) in ours.writes_to(theirs).into_iter().map(keyed) {
        let Some(ours) = our_values.remove(&key) else {
            continue;
        };
        let is_absent = |value: &Judgment| matches!(value, Judgment::Hypothesis(_, None));
        let is_presence = is_absent(&ours) || is_absent(&theirs);
        let our_record = our_work.latest(&key, is_presence);
        let their_record = their_work.latest(&key, is_presence);
        let start = our_work.start(&key);
        let start = start.filter(|&start| their_work.start(&key) == Some(start));
        let stands = match (our_record, their_record) {
            // The copy has seen all of this case, so even what its merges tidied up stands.
            _ if our_work.is_empty() && !their_work.is_empty() => Some(Side::Theirs),
            (_, None) => Some(Side::Ours),
            (None, _) => Some(Side::Theirs),
            // Both worked on it from the same value, and one has come back to that.
            _ if start == Some(&ours) => Some(Side::Theirs),
            _ if start == Some(&theirs) => Some(Side::Ours),
            _ => first_entered(&ours, &theirs),
        };
        differences.push(Difference {
            ours,
            theirs,
            our_record,
            their_record,
            stands,
        });
    }
    differences
}

/// The same vague date, entered in each copy on a different day, is nothing to choose between.
fn first_entered(ours: &Judgment, theirs: &Judgment) -> Option<Side> {
    let [ours, theirs] = [ours, theirs].map(|judgment| match judgment {
        Judgment::Edit(_, Edit::Date(date) | Edit::Until(Some(date))) => Some(date),
        _ => None,
    });
    let (ours, theirs) = ours.zip(theirs)?;
    let is_ours = (ours.day(), ours.words()) <= (theirs.day(), theirs.words());
    (ours.period() == theirs.period()).then_some(if is_ours { Side::Ours } else { Side::Theirs })
}

fn conflict(members: &[&Difference], ours: &History, theirs: &History) -> Conflict {
    let attribution = |history: &History, record: Option<usize>| {
        let entry = history.entry(record?).ok()?;
        Some(Attribution {
            author: entry.author.to_string(),
            time: entry.time,
            reason: entry.reason.clone(),
        })
    };
    let our_latest = members.iter().filter_map(|it| it.our_record).max();
    let their_latest = members.iter().filter_map(|it| it.their_record).max();
    Conflict {
        ours: members.iter().map(|it| it.ours.clone()).collect(),
        theirs: members.iter().map(|it| it.theirs.clone()).collect(),
        ours_by: attribution(ours, our_latest),
        theirs_by: attribution(theirs, their_latest),
    }
}
