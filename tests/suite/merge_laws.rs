//! Random histories that diverge and are merged, in both directions and more than once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use deciban::internals::case::*;
use deciban::internals::casework::merge::{MergeOutcome, Merged, OtherCopy, Side};
use deciban::internals::inference::Model;
use deciban::internals::journal::{Journal, Request};
use deciban::internals::report::merge::SideBySide;
use deciban::internals::report::trail;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::dice::{Dice, KINDS};
use crate::common::generated::{config, document, rich_document};
use crate::common::*;

type Steps = Vec<(usize, u64)>;

/// Every value of a case as text, by what it is about. It names nothing by a number, so that two
/// copies can be compared, and it shares no code with merging.
type Values = BTreeMap<(About, String), String>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum About {
    /// By its text, which no step changes.
    Item(String),
    Hypotheses,
    Rest,
}

/// The hypotheses that the copies began with go by number, since they may be renamed.
fn values(case: &Case, shared: usize) -> Values {
    let frame = case.frame();
    let who = |id: HypId| {
        if id.0 < shared {
            format!("#{}", id.0)
        } else {
            frame.hypotheses[id].name.to_string()
        }
    };
    let text = |id: ItemId| case.get(id).map(|item| item.text.clone());
    let mut all = Values::new();
    let mut put = |about: &About, what: String, value: String| {
        all.insert((about.clone(), what), value);
    };
    for (_, item) in case.items() {
        let about = About::Item(item.text.clone());
        for field in Field::ALL.into_iter().filter(|&it| it != Field::Given) {
            put(&about, format!("{field:?}"), field.get(item));
        }
        let given: Vec<_> = item.given.iter().map(|&id| text(id)).collect();
        put(&about, "given".into(), format!("{given:?}"));
        put(&about, "retracted".into(), item.retracted.to_string());
        let numbers = &item.assessment;
        put(
            &about,
            "otherwise".into(),
            format!("{:?}", numbers.otherwise()),
        );
        for id in numbers.named_ids() {
            let value = (numbers.named(id), numbers.ratio(id));
            put(&about, who(id), format!("{value:?}"));
        }
    }
    for (id, it) in frame.hypotheses.all() {
        let prior = it.prior.as_ref().filter(|_| it.role == Role::Active);
        let mut put = |what, value| put(&About::Hypotheses, format!("{} {what}", who(id)), value);
        put("name", it.name.to_string());
        put("standing", format!("{:?} {prior:?}", it.role));
        put("label", format!("{:?}", it.label));
        put("window", format!("{:?}", it.window));
        put("warning", format!("{:?}", it.warn));
        put("basis", format!("{:?}", it.basis));
    }
    let mut put = |what: String, value: String| put(&About::Rest, what, value);
    put("question".into(), frame.question.clone());
    put("marking".into(), frame.classification.clone());
    put("notes".into(), frame.notes.to_string());
    put("scale".into(), frame.scale.name.to_string());
    put("as of".into(), format!("{:?}", frame.as_of));
    put("half-life".into(), format!("{:?}", frame.half_life));
    put("grades".into(), format!("{:?}", frame.grades));
    let end = frame.resolution.map(|it| (who(it.truth), it.date));
    put("resolution".into(), format!("{end:?} {:?}", frame.annulled));
    let conclusion = frame.conclusion.as_ref();
    let conclusion = conclusion.map(|it| {
        let lead = it.written_at;
        (it.texts(), it.confidence, who(lead.leader), lead.p)
    });
    put("conclusion".into(), format!("{conclusion:?}"));
    for (name, source) in frame.sources.iter() {
        let parts = [
            source.grade.map(|it| it.to_string()),
            source.trust.as_ref().map(Prob::to_string),
            source.pushes.map(who),
            source.category.then(|| "category".to_owned()),
        ];
        for (index, part) in parts.into_iter().enumerate() {
            part.into_iter()
                .for_each(|it| put(format!("source {name} {index}"), it));
        }
    }
    for (name, overlap) in frame.clusters.iter() {
        put(format!("overlap {name}"), overlap.to_string());
    }
    for (name, origin) in frame.origins.iter() {
        put(format!("origin {name}"), origin.to_string());
    }
    for (name, holds) in frame.assumptions.iter() {
        put(format!("assumption {name}"), holds.to_string());
    }
    for (name, overrides) in frame.alternatives.iter() {
        put(format!("alternative {name}"), overrides.len().to_string());
    }
    for name in frame.marks.keys() {
        put(format!("mark {name}"), String::new());
    }
    for gut in frame.guts.iter() {
        put(
            format!("gut {} {:?}", gut.date, gut.after.map(text)),
            String::new(),
        );
    }
    let mut answers: BTreeMap<String, String> = BTreeMap::new();
    for sent in &frame.panel.returns {
        let rated = format!("{:?}", text(sent.ratings[0].0));
        *answers.entry(sent.member.to_string()).or_default() += &rated;
    }
    for (member, rated) in answers {
        put(format!("answers {member}"), rated);
    }
    for sent in &frame.panel.submissions {
        let fate = std::mem::discriminant(&sent.fate);
        put(
            format!("submission {}", sent.item.text),
            format!("{fate:?}"),
        );
    }
    all
}

fn estimate(case: &Case) -> Vec<f64> {
    let model = Model::new(case.clone(), case.as_of(TODAY));
    let named = |&place: &Place| (model.name(place).to_string(), model.posterior().p(place));
    let by_name: BTreeMap<_, _> = model.places().iter().map(named).collect();
    by_name.into_values().collect()
}

/// Gives each new item a text of its own, by which [`values`] knows it.
fn with_own_texts(change: &mut Change, seed: u64) {
    match change {
        Change::Add(item) => Arc::make_mut(item).text = format!("Added {seed}"),
        Change::Submit(sent) => Arc::make_mut(sent).item.text = format!("Sent {seed}"),
        Change::Import(_, changes) => with_own_texts(&mut changes[0], seed),
        _ => {}
    }
}

fn work(journal: &mut Journal, steps: &Steps) {
    for &(kind, state) in steps {
        let case = journal.case();
        let request = match kind {
            ..KINDS => {
                let mut change = Dice { state, case }.change(kind);
                with_own_texts(&mut change, state);
                // A later hypothesis is known to `values` by its name.
                if matches!(change, Change::Rename(id, _) if id.0 > 1) {
                    continue;
                }
                change.into()
            }
            KINDS => Request::Redo,
            _ => Request::Undo,
        };
        let _ = journal.commit(&stamp(TODAY), "a reason", |_| Ok(request));
    }
}

fn copy_of(journal: &Journal, path: &Path) -> Journal {
    std::fs::copy(journal.path(), path).unwrap();
    Journal::open(path).unwrap()
}

fn try_merge(
    into: &mut Journal,
    from: &Journal,
    prefer: Option<Side>,
) -> deciban::Result<MergeOutcome> {
    let copy = OtherCopy::read(from.path(), into.history()).unwrap();
    let done = copy.merge_into(into, &stamp(TODAY), "", |_| prefer)?;
    let reopened = Journal::open(into.path()).unwrap();
    assert!(reopened.case() == into.case());
    Ok(done)
}

/// `None` if the two cannot make one case, which has to be for a reason that the user is given.
fn merge(into: &mut Journal, from: &Journal, prefer: Side) -> Option<Option<Box<Merged>>> {
    match try_merge(into, from, Some(prefer)) {
        Ok(MergeOutcome::Merged(merged)) => Some(Some(merged)),
        Ok(_) => Some(None),
        Err(error) => {
            let reasons = ["two hypotheses are called", "impossible"];
            assert!(
                reasons.iter().any(|it| error.what().contains(it)),
                "{error}"
            );
            None
        }
    }
}

/// What the conflicts of a merge are about, all of which can be put into words.
fn reported(merged: Option<&Merged>) -> BTreeSet<About> {
    let mut all = BTreeSet::new();
    let Some(Merged { plan, .. }) = merged else {
        return all;
    };
    for conflict in &plan.conflicts {
        assert!(!SideBySide::of(plan, conflict).rows.is_empty());
        for key in conflict.ours.iter().map(Judgment::key) {
            let item = key
                .item()
                .and_then(|id| plan.ours.get(id).or(plan.theirs.get(id)));
            all.insert(match item {
                Some(item) => About::Item(item.text.clone()),
                None if key.hypothesis().is_some() || key == Key::Priors(None) => About::Hypotheses,
                None => About::Rest,
            });
        }
    }
    all
}

/// Every value that `changed` has and `base` has not is in `merged`, unless it was reported.
fn assert_kept(base: &Values, changed: &Values, merged: &Values, reported: &BTreeSet<About>) {
    for key in base.keys().chain(changed.keys()) {
        let (about, _) = key;
        if base.get(key) == changed.get(key) || reported.contains(about) {
            continue;
        }
        // What was undone in one copy and built on in the other stays, out of the estimate.
        let is_set_aside = match about {
            About::Item(_) => merged.get(&(about.clone(), "retracted".into())),
            _ => None,
        };
        let is_undone = !changed.contains_key(key)
            && (is_set_aside.is_some_and(|it| it == "true") || *about == About::Hypotheses);
        // Something that both copies added takes the values that either gave it.
        let was_submitted = matches!(about, About::Item(text) if text.starts_with("Sent"));
        let is_unset = |value: &String| {
            value.is_empty() || value.contains("None") || (was_submitted && value == "false")
        };
        let is_added_twice = !base.contains_key(key) && changed.get(key).is_some_and(is_unset);
        if !is_undone && !is_added_twice {
            assert_eq!(merged.get(key), changed.get(key), "{key:?}");
        }
    }
}

#[track_caller]
fn assert_alike(one: &Case, other: &Case, shared: usize) {
    let one_values = values(one, shared);
    let other_values = values(other, shared);
    for key in one_values.keys().chain(other_values.keys()) {
        assert_eq!(one_values.get(key), other_values.get(key), "{key:?}");
    }
    assert_within(1e-9, &estimate(one), &estimate(other));
}

fn diverge_and_merge(start: &Case, [before, ours, theirs, more_ours, more_theirs]: &[Steps; 5]) {
    let folder = Folder::new();
    let now = stamp(TODAY);
    let mut ann = Journal::begin(&folder.path("ann.case"), start.frame().clone(), &now).unwrap();
    let numbered = |(id, item): (ItemId, &Item)| {
        let text = format!("First {id}");
        Change::Add(Arc::new(Item {
            text,
            ..item.clone()
        }))
    };
    ann.stage(&now, Change::all(start.items().map(numbered)))
        .unwrap();
    ann.save().unwrap();
    work(&mut ann, before);
    let shared = start.hypotheses().0.len();
    let base = values(ann.case(), shared);
    let mut bo = copy_of(&ann, &folder.path("bo.case"));
    work(&mut ann, ours);
    work(&mut bo, theirs);
    let mut ann_alone = copy_of(&ann, &folder.path("ann-alone.case"));
    let mut bo_first = copy_of(&bo, &folder.path("bo-first.case"));

    // Either way round, with the same side preferred, the result is the same.
    let Some(merged) = merge(&mut ann, &bo, Side::Ours) else {
        return assert!(ann.history().len() == ann_alone.history().len());
    };
    let conflicts = reported(merged.as_deref());
    let reversed = merge(&mut bo_first, &ann_alone, Side::Theirs).unwrap();
    assert_eq!(reported(reversed.as_deref()), conflicts);
    assert_alike(ann.case(), bo_first.case(), shared);
    let result = values(ann.case(), shared);
    assert_kept(&base, &values(bo.case(), shared), &result, &conflicts);
    assert_kept(
        &base,
        &values(ann_alone.case(), shared),
        &result,
        &conflicts,
    );
    for entry in ann.history().entries() {
        assert!(!trail::action(ann.history(), entry).is_empty());
    }

    let again = try_merge(&mut ann, &bo, None).unwrap();
    assert!(matches!(again, MergeOutcome::NothingNew), "{again:?}");

    if merged.is_some() {
        let mut undone = copy_of(&ann, &folder.path("undone.case"));
        undone.commit(&now, "", |_| Ok(Request::Undo)).unwrap();
        assert!(undone.case() == ann_alone.case());
        merge(&mut undone, &bo, Side::Ours).unwrap();
        assert_alike(undone.case(), ann.case(), shared);
    }

    // What Ann settled is not asked of Bo.
    let back = try_merge(&mut bo, &ann, None).unwrap();
    assert!(!matches!(back, MergeOutcome::Unsettled(_)), "{back:?}");
    assert_alike(bo.case(), ann.case(), shared);
    let once_more = try_merge(&mut ann, &bo, None).unwrap();
    assert!(
        matches!(once_more, MergeOutcome::NothingNew),
        "{once_more:?}"
    );

    // They go on working, and exchange again. An undo here could take back the merge itself.
    let base = values(ann.case(), shared);
    let no_undo = |steps: &Steps| steps.iter().copied().filter(|it| it.0 < KINDS).collect();
    work(&mut ann, &no_undo(more_ours));
    work(&mut bo, &no_undo(more_theirs));
    ann_alone = copy_of(&ann, &folder.path("ann-later.case"));
    let Some(merged) = merge(&mut ann, &bo, Side::Theirs) else {
        return;
    };
    let conflicts = reported(merged.as_deref());
    let result = values(ann.case(), shared);
    assert_kept(&base, &values(bo.case(), shared), &result, &conflicts);
    assert_kept(
        &base,
        &values(ann_alone.case(), shared),
        &result,
        &conflicts,
    );
    merge(&mut bo, &ann_alone, Side::Ours).unwrap();
    assert_alike(bo.case(), ann.case(), shared);
}

#[test]
fn a_submission_that_both_accepted_stays_retracted_if_either_retracted_it() {
    let start = case_of(&document(&[1.0; 3], Vec::new()));
    let submit = vec![(30, 0)];
    let accept = vec![(31, 2170223054923450206)];
    let accept_and_retract = vec![(31, 126751719655674702), (1, 7332332702414389066)];
    diverge_and_merge(
        &start,
        &[submit, accept, accept_and_retract, vec![], vec![]],
    );
}

fn steps() -> impl Strategy<Value = Steps> {
    let kind = prop_oneof![
        4 => 0..KINDS + 4,
        2 => proptest::sample::select(vec![0, 0, 1, 12, 23, 32, KINDS + 1]),
    ];
    vec((kind, any::<u64>()), 0..10)
}

proptest! {
    #![proptest_config(config(std::env::var("PROPTEST_CASES").map_or(60, |n| n.parse().unwrap())))]

    #[test]
    fn merging_in_either_direction_loses_no_change_unreported(
        document in rich_document(4),
        steps in [steps(), steps(), steps(), steps(), steps()],
    ) {
        diverge_and_merge(&case_of(&document), &steps);
    }
}
