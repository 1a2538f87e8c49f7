//! A long history costs little, because its records share all that they did not change.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use deciban::internals::case::*;
use indexmap::IndexMap;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::generated::config;
use crate::common::*;

/// A value that counts how often it, or any copy of it, is copied or compared.
#[derive(Debug, Default)]
struct Counted(Rc<Cell<usize>>);

impl Clone for Counted {
    fn clone(&self) -> Self {
        self.0.update(|count| count + 1);
        Self(self.0.clone())
    }
}

impl PartialEq for Counted {
    fn eq(&self, _: &Self) -> bool {
        self.0.update(|count| count + 1);
        true
    }
}

#[test]
fn keeping_and_comparing_every_version_takes_a_few_steps_for_each() {
    const VERSIONS: usize = 5000;
    let steps = Rc::new(Cell::new(0));
    let mut maps = vec![SharedMap::default()];
    let mut lists = vec![SharedList::default()];
    for n in 0..VERSIONS {
        let mut map = maps[n].clone();
        map.insert(n, Counted(steps.clone()));
        assert_eq!(Vec::from_iter(map.differences(&maps[n])), [&n]);
        maps.push(map);

        let mut list = lists[n].clone();
        list.push(Counted(steps.clone()));
        assert!(list == list.clone());
        lists.push(list);
    }
    assert!(steps.get() < 10 * VERSIONS, "{} steps", steps.get());
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn a_shared_map_lists_and_compares_as_an_ordinary_one(
        edits in vec((0..90_u8, proptest::option::weighted(0.7, 0..3_u8)), 0..300),
        back in 1..40_usize,
    ) {
        let mut versions = vec![(SharedMap::default(), IndexMap::new())];
        let mut doubled = SharedMap::default();
        for (n, (key, value)) in edits.into_iter().enumerate() {
            let (mut map, mut plain) = versions[n].clone();
            map.set(key, value);
            match value {
                Some(value) => plain.insert(key, value),
                None => plain.shift_remove(&key),
            };
            assert!(map.iter().eq(&plain));
            assert_eq!((map.len(), map.get(&key)), (plain.len(), plain.get(&key)));

            let (old, old_plain) = &versions[n.saturating_sub(back)];
            let changed = plain.keys().filter(|&it| old_plain.get(it) != plain.get(it));
            let dropped = old_plain.keys().filter(|&it| !plain.contains_key(it));
            assert!(map.differences(old).eq(changed.chain(dropped)));
            assert_eq!(map == *old, plain == *old_plain);

            doubled.follow(&versions[n].0, &map, |key, value| Some((key * 2, *value)));
            assert!(doubled.keys().copied().eq(plain.keys().map(|key| key * 2)));
            assert_eq!(doubled.get(&(key * 2)), plain.get(&key));
            versions.push((map, plain));
        }
    }

    #[test]
    fn a_shared_list_lists_and_compares_as_an_ordinary_one(
        edits in vec((0..20_u8, 0..10_usize), 0..300),
    ) {
        let mut list = SharedList::default();
        let mut plain = Vec::new();
        let mut doubled = SharedList::default();
        for (kind, value) in edits {
            let (old, old_plain) = (list.clone(), plain.clone());
            if kind == 0 {
                list.retain(|it: &Arc<usize>| **it != value);
                plain.retain(|&it| it != value);
            } else if kind == 1 && value < plain.len() {
                list[value] = Arc::new(value);
                plain[value] = value;
            } else {
                list.push(Arc::new(value));
                plain.push(value);
            }
            assert!(list.iter().map(|it| &**it).eq(&plain));
            assert!(old.iter().map(|it| &**it).eq(&old_plain));
            assert_eq!(list == old, plain == old_plain);

            doubled.follow(&old, &list, |it| Arc::new(**it * 2));
            assert!(doubled.iter().map(|it| **it).eq(plain.iter().map(|it| it * 2)));
        }
    }
}

fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

fn case_with_an_item() -> Case {
    case_of(&serde_json::json!({
        "question": "Q",
        "notes": "Long notes",
        "hypotheses": [{"name": "A"}, {"name": "B"}],
        "evidence": [{"text": "Seen", "date": "2020-01-01", "likelihoods": {"A": "60%", "B": "40%"}}],
    }))
}

/// Adds an entry to each of the frame's collections.
fn one_of_everything(case: &Case, n: usize) -> Change {
    let name = name(&format!("Number {n}"));
    let certain = Prob::computed(1.0, 1.0);
    let submission = Submission {
        member: name.clone(),
        item: Item::new("Rumour", TODAY),
        fate: Fate::Waiting,
    };
    Change::Many(vec![
        Change::Source(name.clone(), vec![SourceEdit::Category(true)]),
        Change::Cluster(name.clone(), certain.clone()),
        Change::Origin(name.clone(), Some(name.clone())),
        Change::Assumption(name.clone(), Some(certain)),
        Change::Alternative(name.clone(), Some(vec![Change::Retract(ItemId::at(0))])),
        Change::Mark(name.clone(), 1),
        Change::Gut(Gut::new(case, TODAY, case.hypotheses()).into()),
        Change::Return(Return::blank(name, 1).into()),
        Change::Submit(submission.into()),
        Change::Add(Item::new("Seen again", TODAY).into()),
        Change::dismiss(Weakness::Stale, [case.next_id()]),
    ])
}

#[test]
fn a_record_shares_with_the_one_before_it_all_that_it_did_not_change() {
    let mut case = case_with_an_item();
    for n in 0..40 {
        case.apply(one_of_everything(&case, n)).unwrap();
    }
    let Delta { before, after, .. } = case.apply(one_of_everything(&case, 40)).unwrap();

    let kept = name("Number 7");
    let addresses = |frame: &Frame| {
        [
            std::ptr::from_ref(frame.sources.get(&kept).unwrap()).addr(),
            std::ptr::from_ref(frame.clusters.get(&kept).unwrap()).addr(),
            std::ptr::from_ref(frame.origins.get(&kept).unwrap()).addr(),
            std::ptr::from_ref(frame.assumptions.get(&kept).unwrap()).addr(),
            std::ptr::from_ref(frame.alternatives.get(&kept).unwrap()).addr(),
            std::ptr::from_ref(frame.marks.get(&kept).unwrap()).addr(),
            std::ptr::from_ref(&frame.guts[7]).addr(),
            std::ptr::from_ref(&frame.panel.returns[7]).addr(),
            std::ptr::from_ref(&frame.panel.submissions[7]).addr(),
            std::ptr::from_ref(frame.dismissals.iter().next().unwrap()).addr(),
            frame.notes.as_ptr().addr(),
        ]
    };
    assert_eq!(addresses(&before), addresses(&after));
    assert_eq!(before.sources.len() + 1, after.sources.len());
}

#[test]
fn a_hypothesis_cannot_be_taken_from_under_an_earlier_record_that_names_it() {
    let mut case = case_with_an_item();
    case.apply(Change::Draft(name("C"))).unwrap();
    let pushes = SourceEdit::Pushes(Some(HypId(2)));
    case.apply(Change::Source(name("Heron"), vec![pushes]))
        .unwrap();

    let removal = Change::Set(vec![Judgment::Hypothesis(HypId(2), None)]);
    let refusal = case.apply(removal).unwrap_err();
    assert_says(refusal.what(), &["no hypothesis number 3"]);
}
