//! Any run of changes, with undo, leaves a case that can be exported, compared and briefed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use deciban::internals::analysis::diff::Kind;
use deciban::internals::case::*;
use deciban::internals::casework::import::{Choices, ImportFile};
use deciban::internals::exchange::{Incoming, Reading, export};
use deciban::internals::inference::Model;
use deciban::internals::journal::{History, Journal, Request};
use deciban::internals::report::{diff, trail, values};
use jiff::civil::Date;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{TestRng, TestRunner};

use crate::common::dice::{Dice, KINDS, kind_of};
use crate::common::generated::{config, rich_document};
use crate::common::*;

fn estimate(case: Case, as_of: Date) -> Vec<(String, f64)> {
    let model = Model::new(case, as_of);
    let named = |&place: &Place| (model.name(place).to_string(), model.posterior().p(place));
    let mut estimate: Vec<_> = model.places().iter().map(named).collect();
    estimate.sort_by(|a, b| a.0.cmp(&b.0));
    estimate
}

#[track_caller]
fn assert_same_estimate(read: Case, own: Case, as_of: Date) {
    let (names, read): (Vec<_>, Vec<_>) = estimate(read, as_of).into_iter().unzip();
    let (own_names, own): (Vec<_>, Vec<_>) = estimate(own, as_of).into_iter().unzip();
    assert_eq!(names, own_names);
    assert_within(1e-9, &read, &own);
}

/// Each dismissed finding, with its items' places in the list, since a document closes the gaps.
fn dismissed(case: &Case) -> Vec<(Weakness, Vec<Option<usize>>)> {
    let place = |&id: &ItemId| case.items().position(|(other, _)| other == id);
    let finding = |it: &Dismissal| (it.kind(), it.items().iter().map(place).collect());
    case.frame().dismissals.iter().map(finding).collect()
}

fn assert_reads_back(folder: &Folder, history: &History, model: &Model, file: &str) {
    let case = model.case();
    let path = folder.path(file);
    folder.write(file, export::export(model, &path).unwrap().bytes);
    let read = Incoming::read(&path, &Reading::on(TODAY))
        .unwrap()
        .into_case()
        .unwrap();
    assert_eq!(read.as_of(TODAY), model.as_of());
    assert_same_estimate(read.clone(), case.clone(), model.as_of());
    if file.ends_with("json") || file.ends_with("ron") {
        assert_eq!(dismissed(&read), dismissed(case));
        let concluded = |case: &Case| {
            let conclusion = Judgment::Conclusion(case.frame().conclusion.clone());
            values::value(case, &conclusion)
        };
        assert_eq!(concluded(&read), concluded(case));
        for name in case.frame().alternatives.keys() {
            let alternative = |case: &Case| case.alternative(name).unwrap().0;
            assert_same_estimate(alternative(&read), alternative(case), model.as_of());
        }
    }

    let again = ImportFile::read(&path, Some(history), Reading::on(TODAY)).unwrap();
    let plan = again.plan(history, Choices::default()).unwrap();
    assert_eq!((plan.added.len(), plan.revised), (0, 0), "{file}: {plan:?}");
    assert!(plan.differences.is_empty(), "{file}: {plan:?}");
    assert!(plan.lookalikes.is_empty(), "{file}: {plan:?}");
}

fn compare_every_pair(history: &History) {
    let now = history.model_at(history.len()).unwrap();
    for from in 1..=history.len() {
        for to in from..=history.len() {
            let diff = history.comparison(from, Some(to)).unwrap().diff(&now);
            let sentences = diff::sentences(&diff, diff::Form::Full);
            diff::biggest(&diff, 3);
            assert!(
                diff.parts.iter().all(|part| part.kind != Kind::Remainder),
                "from #{from} to #{to}, a move is not named: {sentences:#?}"
            );
            for k in 0..diff.hypotheses.len() {
                let explained: f64 = diff.parts.iter().map(|part| part.change[k]).sum();
                assert_within(
                    1e-6,
                    &[explained],
                    &[diff.after[k].p() - diff.before[k].p()],
                );
            }
        }
    }
}

/// Setting the judgments that a record made has the same effect as the record.
fn assert_judgments_retrace(history: &History) {
    for entry in &history.entries()[1..] {
        let (before, _) = history.at(entry.n - 1).unwrap();
        let (after, _) = history.at(entry.n).unwrap();
        let writes = entry.delta.writes();
        for write in &writes {
            assert!(!values::subject(&after, write).is_empty());
            assert!(!values::value(&after, write).is_empty());
        }
        let retraced = before.with(Change::Set(writes)).unwrap();
        assert_eq!(retraced.writes_to(&after), [], "record {}", entry.n);
    }
}

/// Each step is a kind of change, or past those an undo or a redo, and a seed.
fn follow(start: &Case, steps: &[(usize, u64)], accepted: &mut BTreeSet<usize>) {
    let folder = Folder::new();
    let stamp = stamp(TODAY);
    let path = folder.path("n.case");
    let mut journal = Journal::begin(&path, start.frame().clone(), &stamp).unwrap();
    let items = start
        .items()
        .map(|(_, item)| Change::Add(item.clone().into()));
    journal.stage(&stamp, Change::all(items)).unwrap();
    journal.save().unwrap();
    for &(kind, state) in steps {
        let request = match kind {
            ..KINDS => {
                let case = journal.case();
                let change = Dice { state, case }.change(kind);
                assert_eq!(kind_of(&change), kind);
                change.into()
            }
            KINDS => Request::Redo,
            _ => Request::Undo,
        };
        if let Ok(Some(_)) = journal.commit(&stamp, "a reason", |_| Ok(request)) {
            accepted.insert(kind);
        }
    }

    let history = Journal::open(&path).unwrap().into_history();
    assert!(history.case() == journal.case());
    for entry in history.entries() {
        trail::summary(&history, entry);
    }
    assert_judgments_retrace(&history);
    compare_every_pair(&history);
    let model = history.model_at(history.len()).unwrap();
    for file in ["out.json", "out.ron", "out.xlsx", "out.csv"] {
        assert_reads_back(&folder, &history, &model, file);
    }
    in_full(&model, &history).unwrap();
}

#[test]
fn after_any_changes_exports_read_back_and_diff_and_the_brief_do_not_panic() {
    // The changes to the set of hypotheses, and what depends on it, are where the faults have been.
    let kind = prop_oneof![
        3 => 0..KINDS + 4,
        1 => proptest::sample::select(vec![20, 21, 23, 24, 25, 28, 32, 34, KINDS + 1]),
    ];
    let runs = (rich_document(6), vec((kind, any::<u64>()), 0..30));
    let cases = std::env::var("PROPTEST_CASES").map_or(80, |n| n.parse().unwrap());
    let config = config(cases);
    // A fixed seed, so that the check that every kind was tried cannot fail by chance.
    let seeded = TestRng::deterministic_rng(config.rng_algorithm);
    let accepted = RefCell::new(BTreeSet::new());
    let result = TestRunner::new_with_rng(config, seeded).run(&runs, |(document, steps)| {
        follow(&case_of(&document), &steps, &mut accepted.borrow_mut());
        Ok(())
    });
    result.unwrap();
    let missed: Vec<usize> = (0..KINDS + 2)
        .filter(|kind| !accepted.borrow().contains(kind))
        .collect();
    assert_eq!(missed, [0; 0], "these kinds were never accepted");
}
