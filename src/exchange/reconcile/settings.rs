//! What a file changes in a case's priors, sources, clusters, assumptions and settings.

use std::mem::{Discriminant, discriminant};

use foldhash::HashMap;

use super::identity::Kin;
use super::memory::{Footing, Memory};
use super::values::same_prob;
use super::verdict::{Comparison, Difference, Dispute, Verdict};
use crate::case::marking::{self, Marking};
use crate::case::{
    Change, Frame, GradeValues, HypId, Hypotheses, Name, Prob, Setting, Source, SourceEdit,
};
use crate::text::{list, quote};

/// Every value that a frame states.
pub fn given_in(frame: &Frame) -> Vec<Setting> {
    let hypotheses = &frame.hypotheses;
    let mut given = Vec::new();
    for parent in std::iter::once(None).chain(hypotheses.in_play().map(Some)) {
        let with_prior = |id: HypId| (id, hypotheses[id].prior.clone());
        let family: Vec<_> = hypotheses.family(parent).map(with_prior).collect();
        if family.iter().any(|(_, prior)| prior.is_some()) {
            given.push(Setting::Priors(family));
        }
    }
    for (id, hypothesis) in hypotheses.all() {
        given.extend(hypothesis.window.map(|window| Setting::Window(id, window)));
    }
    given.extend(frame.half_life.map(Setting::HalfLife));
    given.extend(frame.as_of.map(Setting::AsOf));
    if frame.grades != GradeValues::default() {
        given.push(Setting::Grades(frame.grades.into()));
    }
    if !frame.classification.is_empty() {
        given.push(Setting::Classification(frame.classification.clone()));
    }
    for (name, source) in frame.sources.iter() {
        for edit in Source::default().edits_to(source) {
            given.push(Setting::Source(name.clone(), edit));
        }
    }
    for (name, overlap) in frame.clusters.iter() {
        given.push(Setting::Overlap(name.clone(), overlap.clone()));
    }
    for (name, origin) in frame.origins.iter() {
        given.push(Setting::Origin(name.clone(), origin.clone()));
    }
    for (name, holds) in frame.assumptions.iter() {
        given.push(Setting::Assumption(name.clone(), holds.clone()));
    }
    given
}

/// Which value a setting is, whatever it is set to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    /// By the family's parent.
    Priors(Option<HypId>),
    Window(HypId),
    Source(Name, Discriminant<SourceEdit>),
    Named(Name, Discriminant<Setting>),
    Single(Discriminant<Setting>),
}

impl Key {
    fn of(setting: &Setting, hypotheses: &Hypotheses) -> Self {
        match setting {
            Setting::Priors(family) => {
                let member = family.first().and_then(|(id, _)| hypotheses.get(*id).ok());
                Self::Priors(member.and_then(|member| member.parent))
            }
            Setting::Window(id, _) => Self::Window(*id),
            Setting::Source(name, edit) => Self::Source(name.clone(), discriminant(edit)),
            Setting::Overlap(name, _) | Setting::Origin(name, _) | Setting::Assumption(name, _) => {
                Self::Named(name.clone(), discriminant(setting))
            }
            _ => Self::Single(discriminant(setting)),
        }
    }
}

fn by_key(frame: &Frame) -> HashMap<Key, Setting> {
    let keyed = |setting| (Key::of(&setting, &frame.hypotheses), setting);
    given_in(frame).into_iter().map(keyed).collect()
}

/// Whether two settings of one value agree, however each was typed.
fn is_same(one: &Setting, other: &Setting) -> bool {
    match (one, other) {
        (Setting::Priors(one), Setting::Priors(other)) => {
            let covers = |one: &[(HypId, Option<Prob>)], other: &[(HypId, Option<Prob>)]| {
                one.iter().all(|(id, prior)| {
                    let twin = other.iter().find(|(other, _)| other == id);
                    same_prob(prior.as_ref(), twin.and_then(|(_, prior)| prior.as_ref()))
                })
            };
            covers(one, other) && covers(other, one)
        }
        (Setting::Overlap(_, one), Setting::Overlap(_, other))
        | (Setting::Assumption(_, one), Setting::Assumption(_, other))
        | (
            Setting::Source(_, SourceEdit::Trust(Some(one))),
            Setting::Source(_, SourceEdit::Trust(Some(other))),
        ) => one.means(other),
        _ => one == other,
    }
}

/// Whether a frame already says as much, if only by default.
pub fn holds(setting: &Setting, frame: &Frame) -> bool {
    let certain = Prob::computed(1.0, 1.0);
    let is = |own: Option<&Prob>, given: &Prob| own.unwrap_or(&certain).means(given);
    match setting {
        Setting::Priors(family) => priors_hold(family, &frame.hypotheses),
        Setting::Window(id, window) => {
            let own = frame.hypotheses.get(*id);
            own.is_ok_and(|own| own.window == Some(*window))
        }
        Setting::HalfLife(days) => frame.half_life == Some(*days),
        Setting::AsOf(date) => frame.as_of == Some(*date),
        Setting::Grades(values) => {
            let mut pairs = values.values().zip(frame.grades.values());
            pairs.all(|(given, own)| crate::case::same_number(given, own))
        }
        Setting::Classification(marking) => frame.classification == *marking,
        Setting::Source(name, SourceEdit::Trust(Some(trust))) => {
            is(frame.source(name).trust.as_ref(), trust)
        }
        Setting::Source(name, edit) => {
            let mut source = frame.source(name).clone();
            source.apply(edit.clone());
            source == *frame.source(name)
        }
        Setting::Overlap(name, overlap) => is(frame.clusters.get(name), overlap),
        Setting::Origin(name, origin) => frame.origins.get(name) == Some(origin),
        Setting::Assumption(name, holds) => is(frame.assumptions.get(name), holds),
    }
}

fn priors_hold(family: &[(HypId, Option<Prob>)], own: &Hypotheses) -> bool {
    let mut restated = own.clone();
    for (id, prior) in family {
        let Ok(hypothesis) = own.get(*id) else {
            return false;
        };
        let both = hypothesis.prior.as_ref().zip(prior.as_ref());
        if both.is_some_and(|(own, given)| !own.means(given)) {
            return false;
        }
        restated[*id].prior.clone_from(prior);
    }
    let mut pairs = restated.prior().into_iter().zip(own.prior());
    pairs.all(|(new, old)| (new - old).abs() <= 1e-12 * old)
}

fn changes_for(setting: Setting) -> Vec<Change> {
    let change = match setting {
        Setting::Priors(family) => {
            let priors = family.into_iter();
            return priors.map(|(id, prior)| Change::Prior(id, prior)).collect();
        }
        Setting::Window(id, window) => Change::Window(id, Some(window)),
        Setting::HalfLife(days) => Change::HalfLife(Some(days)),
        Setting::AsOf(date) => Change::AsOf(Some(date)),
        Setting::Grades(values) => Change::Grades(values),
        Setting::Classification(marking) => Change::Classification(marking),
        Setting::Source(name, edit) => Change::Source(name, vec![edit]),
        Setting::Overlap(name, overlap) => Change::Cluster(name, overlap),
        Setting::Origin(name, origin) => Change::Origin(name, Some(origin)),
        Setting::Assumption(name, holds) => Change::Assumption(name, Some(holds)),
    };
    vec![change]
}

/// Which value it is, and what it is set to.
fn described(setting: &Setting, hypotheses: &Hypotheses) -> (String, String) {
    fn typed(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    match setting {
        Setting::Priors(family) => {
            let given = family.iter().filter_map(|(id, prior)| {
                Some(format!("{} {}", hypotheses[*id].name, prior.as_ref()?))
            });
            ("priors".to_owned(), list(given))
        }
        Setting::Window(id, window) => (
            format!("deadline for {}", hypotheses[*id].name),
            format!("{} to {}", window.from, window.until),
        ),
        Setting::HalfLife(days) => ("half-life".to_owned(), days.to_string()),
        Setting::AsOf(date) => ("as-of date".to_owned(), date.to_string()),
        Setting::Grades(values) => {
            let pairs = GradeValues::grades().zip(values.values());
            let worth = |(grade, value)| format!("{grade} {}", Prob::computed(value, value));
            ("grade values".to_owned(), list(pairs.map(worth)))
        }
        Setting::Classification(marking) => ("classification".to_owned(), marking.clone()),
        Setting::Source(name, edit) => {
            let (what, value) = match edit {
                SourceEdit::Grade(grade) => ("grade", typed(*grade)),
                SourceEdit::Trust(trust) => ("trust", typed(trust.as_ref())),
                SourceEdit::Pushes(id) => ("story", typed(id.map(|id| &hypotheses[id].name))),
                SourceEdit::Category(is_one) => ("category", typed(is_one.then_some("yes"))),
                SourceEdit::Alias(alias) => ("alias", typed(alias.as_ref())),
                SourceEdit::Ruling(ruling) => ("standing", typed(ruling.map(|it| it.word()))),
            };
            (format!("{what} of the source {name}"), value)
        }
        Setting::Overlap(name, overlap) => (format!("overlap for {name}"), overlap.to_string()),
        Setting::Origin(name, origin) => (format!("origin for {name}"), origin.to_string()),
        Setting::Assumption(name, holds) => {
            (format!("assumption {}", quote(name)), holds.to_string())
        }
    }
}

/// What is known of the settings that the file used to give.
struct Past<'a> {
    file: &'a str,
    /// What this file and its copies said of each value, oldest first, with the file and record.
    said: HashMap<Key, Vec<(&'a str, usize, &'a Setting)>>,
    /// A whole frame that the file once agreed with: its record, the frame and its values.
    whole: Option<(usize, &'a Frame, HashMap<Key, Setting>)>,
}

impl<'a> Past<'a> {
    fn of(memory: &'a Memory, kin: &Kin, question: &str, hypotheses: &Hypotheses) -> Self {
        let mut said: HashMap<Key, Vec<_>> = HashMap::default();
        for (file, record, setting) in &memory.settings {
            if kin.includes(file) {
                let sayings = said.entry(Key::of(setting, hypotheses)).or_default();
                sayings.push((*file, *record, setting));
            }
        }
        let exported = memory.exported.as_ref().filter(|_| kin.shares_a_row);
        let exported = exported.map(|(record, case)| (*record, case.frame()));
        let opened = memory.opened_from(question);
        let opened = opened.filter(|(file, _)| kin.includes(file));
        let whole = exported.or(opened.map(|(_, frame)| (1, frame)));
        Self {
            file: memory.file,
            said,
            whole: whole.map(|(record, frame)| (record, frame, by_key(frame))),
        }
    }

    /// `None` if nothing is known. `own` is what the case, whose frame this is, states.
    fn compare(
        &self,
        key: &Key,
        given: &Setting,
        own: Option<&Setting>,
        frame: &Frame,
    ) -> Option<Comparison> {
        let said = self.said.get(key).map_or(&[][..], Vec::as_slice);
        let by_this_file = said.iter().rfind(|(file, ..)| *file == self.file);
        let latest = by_this_file.or(said.last());
        if let Some((record, then, values)) = &self.whole
            && latest.is_none_or(|(_, said_at, _)| said_at < record)
        {
            return Some(Comparison {
                footing: Footing::Exported(*record),
                file_changed: !holds(given, then),
                case_changed: values.get(key) != own,
                is_superseded: false,
            });
        }
        let (_, _, base) = latest?;
        Some(Comparison {
            footing: by_this_file.map_or(Footing::Other, |_| Footing::Own),
            file_changed: !is_same(given, base),
            case_changed: !holds(base, frame),
            is_superseded: said.iter().any(|(.., earlier)| is_same(given, earlier)),
        })
    }
}

#[derive(Debug, Default)]
pub struct Settled {
    pub changes: Vec<Change>,
    pub differences: Vec<Difference>,
    pub said: Vec<Setting>,
    /// Whether any of that replaces something that a file said before.
    pub is_news: bool,
}

/// `ids` holds the case's id for each of the file's hypotheses.
pub fn settle(memory: &Memory, kin: &Kin, file: &Frame, ids: &[HypId], overrule: bool) -> Settled {
    let case = memory.case();
    let frame = case.frame();
    let hypotheses = &frame.hypotheses;
    let stated = by_key(frame);
    let past = Past::of(memory, kin, &file.question, hypotheses);
    let is_empty = case.items().next().is_none();
    let began_the_case = memory
        .first_import()
        .is_some_and(|(file, _)| kin.includes(file));
    let mut settled = Settled::default();
    for mut given in given_in(file) {
        given.renumber(|id| ids[id.0]);
        let mut raises_marking = false;
        if let Setting::Classification(theirs) = &mut given {
            // A file's marking is all that protects its unmarked items.
            let raised = marking::banner(theirs, [frame.classification.as_str()]);
            raises_marking = !Marking::parse(&frame.classification).covers(&Marking::parse(theirs));
            if raises_marking {
                *theirs = raised;
            }
        }
        let key = Key::of(&given, hypotheses);
        let own = stated.get(&key);
        let comparison = past.compare(&key, &given, own, frame);
        if !holds(&given, frame) {
            let fills_gap = own.is_none() && (is_empty || began_the_case || !reweighs_all(&given));
            let mut verdict = match comparison {
                Some(comparison) => comparison.verdict(),
                None if fills_gap || raises_marking => Verdict::Taken,
                None => Verdict::Conflict(Dispute::UnknownOrder),
            };
            if let Setting::Classification(marking) = &given {
                verdict = verdict.guarding_marking(&frame.classification, marking);
            }
            let verdict = verdict.overruled_if(overrule);
            let (what, in_file) = described(&given, hypotheses);
            let in_case = own.map(|own| described(own, hypotheses).1);
            settled.differences.push(Difference {
                item: None,
                what,
                in_case: in_case.unwrap_or_default(),
                in_file,
                verdict,
            });
            if verdict.is_conflict() {
                continue;
            }
            if verdict.takes_the_files() {
                settled.changes.extend(changes_for(given.clone()));
                settled.changes.extend(bases(&given, file, ids, hypotheses));
            }
        } else if let Setting::Assumption(name, _) = &given
            && comparison.is_none()
            && own.is_none()
            && !case.items().any(|(_, item)| item.rests_on.contains(name))
        {
            // It holds by default, but the case has not heard of it.
            settled.changes.extend(changes_for(given.clone()));
        }
        if comparison.is_none_or(|comparison| comparison.file_changed) {
            settled.is_news |= past.said.contains_key(&key);
            settled.said.push(given);
        }
    }
    settled
}

/// Such a setting is not taken unasked from a file that did not bring the case its first items.
fn reweighs_all(setting: &Setting) -> bool {
    matches!(
        setting,
        Setting::Priors(_)
            | Setting::Window(..)
            | Setting::HalfLife(_)
            | Setting::AsOf(_)
            | Setting::Grades(_)
    )
}

/// Where priors came from goes with them.
fn bases(taken: &Setting, file: &Frame, ids: &[HypId], own: &Hypotheses) -> Vec<Change> {
    let Setting::Priors(family) = taken else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    for (in_file, hypothesis) in file.hypotheses.all() {
        let id = ids[in_file.0];
        if hypothesis.basis != own[id].basis && family.iter().any(|(member, _)| *member == id) {
            changes.push(Change::Basis(id, hypothesis.basis.clone()));
        }
    }
    changes
}
