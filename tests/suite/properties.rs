//! The quick ways of evaluating and replaying a case agree with the plain ones.

use deciban::internals::case::{
    Case, Change, Edit, Grade, HypId, ItemId, Name, Outcome, Prob, SourceEdit,
};
use deciban::internals::inference::{Model, Variation};
use deciban::internals::journal::{Journal, Request};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use serde_json::json;

use crate::common::generated::*;
use crate::common::*;
use crate::reference::column;

fn change() -> impl Strategy<Value = Change> {
    let (id, prob) = (
        (0..6usize).prop_map(ItemId::at),
        (0.01..0.9).prop_map(|p| Prob::computed(p, p)),
    );
    prop_oneof![
        (row(), 1..29u8).prop_map(|(row, day)| Change::Add(
            case_of(&document(&row, vec![plain_item(&row, day)]))
                .items()
                .next()
                .unwrap()
                .1
                .clone()
                .into()
        )),
        (id.clone(), 0..3usize, prob.clone())
            .prop_map(|(id, k, p)| Change::Revise(id, vec![Edit::Likelihood(HypId(k), Some(p))])),
        (id.clone(), any::<String>())
            .prop_map(|(id, notes)| Change::Revise(id, vec![Edit::Notes(notes)])),
        (id.clone(), option::of(prob.clone()))
            .prop_map(|(id, p)| Change::Revise(id, vec![Edit::Credibility(p)])),
        (0..3usize, prob.clone(), any::<bool>()).prop_map(|(source, p, grades)| {
            let edit = if grades {
                SourceEdit::Grade(Grade::parse("D").ok())
            } else {
                SourceEdit::Trust(Some(p))
            };
            Change::Source(Name::parse(&format!("S{source}")).unwrap(), vec![edit])
        }),
        id.clone().prop_map(Change::Retract),
        id.prop_map(Change::Restore),
        prob.prop_map(|p| Change::Many(vec![
            Change::Prior(HypId(0), Some(p)),
            Change::Prior(HypId(1), None),
            Change::Prior(HypId(2), None)
        ])),
        Just(Change::Retire(HypId(2))),
    ]
}

/// Commits the requests that are valid, and gives the case after each record.
fn journal_of(folder: &Folder, requests: Vec<Request>) -> (Journal, Vec<Case>) {
    let mut journal = Journal::begin(
        &folder.path("p.case"),
        case_of(&document(&[1.0; 3], vec![])).frame().clone(),
        &stamp(TODAY),
    )
    .unwrap();
    journal.save().unwrap();
    let mut states = vec![journal.case().clone()];
    for request in requests {
        match journal.commit(&stamp(TODAY), "", |_| Ok(request)) {
            Ok(Some(_)) => states.push(journal.case().clone()),
            _ => assert_eq!(journal.case(), states.last().unwrap()),
        }
    }
    (journal, states)
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn with_nothing_set_the_model_is_plain_bayes(mut document in plain_document(30)) {
        let mut product = numbers(&column(&document["hypotheses"], "prior"));
        for (n, item) in document["evidence"].as_array_mut().unwrap().iter_mut().enumerate() {
            for (p, name) in product.iter_mut().zip(NAMES) {
                *p *= item["likelihoods"][name].as_f64().unwrap();
            }
            // Naming a source, or a cluster of one, sets nothing.
            (item["source"], item["cluster"]) = (json!("S"), json!(format!("K{n}")));
        }
        let total: f64 = product.iter().sum();
        assert_within(
            1e-12,
            &posterior(&case_of(&document)),
            &product.iter().map(|p| p / total).collect::<Vec<_>>(),
        );
    }

    #[test]
    fn building_on_a_nearby_model_equals_starting_afresh(
        document in rich_document(40),
        changes in vec(change(), 1..8)
    ) {
        let mut model = Model::new(case_of(&document), TODAY);
        let earlier = model.case().clone();
        for change in changes.into_iter().map(Some).chain([None]) {
            let case = change.and_then(|change| model.case().with(change).ok()).unwrap_or_else(|| earlier.clone());
            model = Model::near(case.clone(), TODAY, Some(&model));
            let afresh = Model::new(case, TODAY);
            prop_assert_eq!(
                (model.posterior(), model.listing()),
                (afresh.posterior(), afresh.listing())
            );
            prop_assert!(model.clusters().eq(afresh.clusters()));
            let names = |model: &Model| model.sources().into_iter().map(|source| source.name);
            prop_assert!(names(&model).eq(names(&afresh)));
        }
    }

    #[test]
    fn observing_an_indicator_equals_logging_it_last(
        mut document in rich_document(12),
        mut item in rich_item(),
        is_seen in any::<bool>()
    ) {
        item["until"] = json!(null);
        item["outcome"] = json!("pending");
        evidence(&mut document).push(item);
        let model = model_of(&document);
        let id = ItemId::at(evidence(&mut document).len() - 1);
        let outcome = if is_seen { Outcome::Seen } else { Outcome::Absent };
        let foreseen = model.posterior_if(Variation::Observed(id, outcome)).unwrap();
        let logged = model.case().with(Change::observe(id, outcome, TODAY)).unwrap();
        assert_within(1e-9, &foreseen.probabilities(), &posterior(&logged));
    }
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn jumping_to_a_step_equals_evaluating_only_the_items_before_it(
        mut document in rich_document(700),
        picks in vec(any::<usize>(), 6),
        fades in any::<bool>()
    ) {
        // A step keeps the headline's voices, so these must be ones that later items cannot change.
        for item in evidence(&mut document) {
            item["grade"] = json!(null);
            item["cluster"] = json!(null);
            if !fades && item["half_life_days"] != 0 {
                item["half_life_days"] = json!(null);
            }
        }
        let model = Model::new(case_of(&document), TODAY);
        let mut walk = model.walk();
        for last in picks.into_iter().filter_map(|pick| pick.checked_rem(model.steps().len())) {
            let later = model.steps()[last + 1..].iter().map(|step| Change::Retract(step.id));
            let alone = Model::new(model.case().with(Change::all(later)).unwrap(), model.steps()[last].date);
            assert_within(
                1e-9,
                &walk.after(model.steps()[last]).probabilities(),
                &alone.posterior().probabilities(),
            );
        }
    }

    #[test]
    fn varying_a_long_changing_case_equals_starting_afresh(
        mut document in rich_document(700),
        half_life in 1..60,
        picks in vec(any::<usize>(), 4)
    ) {
        document["half_life_days"] = json!(half_life);
        // With an item that fades there are no checkpoints to resume from.
        for item in evidence(&mut document) {
            if item["half_life_days"] != 0 {
                item["half_life_days"] = json!(null);
            }
        }
        let model = model_of(&document);
        let steps = model.steps();
        let picked = picks.iter().filter_map(|pick| steps.get(pick.checked_rem(steps.len())?));
        for step in picked.chain(steps.last()) {
            assert_within(
                1e-9,
                &model.posterior_if(Variation::Without(&[step.id])).unwrap().probabilities(),
                &retracting(model.case(), [step.id]).posterior().probabilities(),
            );
        }

        for hypothesis in document["hypotheses"].as_array_mut().unwrap() {
            hypothesis["prior"] = json!(null);
        }
        let even = model_of(&document);
        assert_within(
            1e-9,
            &model.posterior_if(Variation::Prior(even.prior())).unwrap().probabilities(),
            &even.posterior().probabilities(),
        );
    }

    #[test]
    fn undo_and_redo_retrace_every_state_across_restarts(changes in vec(change(), 1..14)) {
        let folder = Folder::new();
        let (_, states) = journal_of(&folder, changes.into_iter().map(Request::from).collect());
        let step = |request: Request| {
            let mut journal = Journal::open(&folder.path("p.case")).unwrap();
            journal.commit(&stamp(TODAY), "", |_| Ok(request)).map(|_| journal.case().clone()).ok()
        };
        for state in states.iter().rev().skip(1) {
            prop_assert_eq!(step(Request::Undo), Some(state.clone()));
        }
        prop_assert!(step(Request::Undo).is_none());
        for state in &states[1..] {
            prop_assert_eq!(step(Request::Redo), Some(state.clone()));
        }
    }
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn a_journal_cut_at_any_byte_replays_its_whole_records(
        requests in vec(prop_oneof![4 => change().prop_map(Request::from), 1 => Just(Request::Undo)], 6..12)
    ) {
        let folder = Folder::new();
        let (journal, states) = journal_of(&folder, requests);
        for n in 1..=states.len() {
            assert_eq!(journal.history().at(n).unwrap().0, states[n - 1]);
        }
        let bytes = std::fs::read(journal.path()).unwrap();
        for cut in 0..=bytes.len() {
            folder.write("cut.case", &bytes[..cut]);
            // A record that lacks only its line ending is whole.
            let whole = bytes.iter().take(cut + 1).filter(|&&byte| byte == b'\n').count();
            let opened = Journal::open(&folder.path("cut.case")).ok();
            prop_assert_eq!(
                opened.as_ref().map(Journal::case),
                whole.checked_sub(1).map(|last| &states[last])
            );
        }
    }
}
