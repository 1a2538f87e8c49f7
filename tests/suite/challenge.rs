//! What the estimate rests on, how sure it is, what changed, and how it turned out.

use std::sync::atomic::AtomicBool;

use deciban::internals::analysis::flip::Flip;
use deciban::internals::analysis::tipping::{self, Line};
use deciban::internals::analysis::watch::Threshold;
use deciban::internals::case::{Change, Name, Prob, Scale, SourceEdit};
use deciban::internals::inference::{Model, Sampling, Variation};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::common::generated::*;
use crate::common::*;
use crate::reference::{both_ways, column, model_cases};
use crate::workbench::open;

fn assert_analysis(found: &Value, expected: &Value) {
    let lists = [
        ("without", "id"),
        ("without_source", "name"),
        ("without_assumption", "name"),
    ];
    for (list, key) in lists {
        if expected[list].is_null() {
            continue;
        }
        assert_eq!(column(&found[list], key), column(&expected[list], key));
        assert_same(
            &column(&found[list], "posterior"),
            &column(&expected[list], "posterior"),
        );
    }
    for indicator in expected["indicators"].as_array().unwrap() {
        let mut indicators = found["indicators"].as_array().unwrap().iter();
        let ours = indicators
            .find(|ours| ours["id"] == indicator["id"])
            .unwrap();
        for key in ["p_seen", "bits", "if_seen", "if_absent"] {
            assert_same(&ours[key], &indicator[key]);
        }
    }
    for (end, values) in expected["band_within_0.02"]
        .as_object()
        .into_iter()
        .flatten()
    {
        assert_within(0.02, &numbers(&found["band"][end]), &numbers(values));
    }
}

#[test]
fn analyze_agrees_with_the_reference() {
    for case in model_cases() {
        let (folder, files) = both_ways(&case["case"]);
        let as_of = case["as_of"].as_str().unwrap();
        // Drawing the band is most of the work, and few of the answers have one.
        let has_band = !case["expected"]["band_within_0.02"].is_null();
        let draws = if has_band { "" } else { "--draws 100" };
        for file in files {
            let found = folder.json(&format!("analyze {file} --as-of {as_of} {draws}"));
            assert_analysis(&found, &case["expected"]);
        }
    }
}

/// Replaces each range of likelihoods by a draw: uniform, but for those of `truth`, which are
/// drawn in proportion to the chance of what was observed.
fn drawn(document: &Value, truth: &str, rng: &mut impl RngExt) -> Value {
    let mut document = document.clone();
    for item in evidence(&mut document) {
        let is_absent = item["outcome"] == "absent";
        for (name, value) in item["likelihoods"].as_object_mut().unwrap() {
            let range = Prob::parse(value.as_str().unwrap(), Scale::standard()).unwrap();
            *value = loop {
                let draw = rng.random_range(range.low()..=range.high());
                let observed = if is_absent { 1.0 - draw } else { draw };
                if name != truth || rng.random_bool(observed) {
                    break json!(draw);
                }
            };
        }
    }
    document
}

fn ranged_document() -> Value {
    let item = |day: u8, [a, b, c]: [&str; 3], more: Value| {
        let likelihoods = json!({"A": a, "B": b, "C": c});
        let mut item =
            json!({"text": "x", "date": format!("2026-03-{day:02}"), "likelihoods": likelihoods});
        item.as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        item
    };
    let items = vec![
        item(1, ["40-90%", "10-40%", "30%"], json!({})),
        item(
            3,
            ["50-95%", "5-30%", "20-60%"],
            json!({"source": "Heron", "cluster": "K"}),
        ),
        item(
            4,
            ["60-80%", "20-50%", "10-70%"],
            json!({"source": "Kite", "cluster": "K"}),
        ),
        item(
            9,
            ["10-60%", "50-90%", "40%"],
            json!({"source": "Heron", "credibility": 0.7}),
        ),
        item(
            15,
            ["20-80%", "5-20%", "30-90%"],
            json!({"outcome": "absent"}),
        ),
        item(
            25,
            ["70-99%", "20-40%", "5-50%"],
            json!({"rests_on": ["X"]}),
        ),
        item(
            27,
            ["30-50%", "20-80%", "60%"],
            json!({"half_life_days": 0}),
        ),
    ];
    let mut document = document(&[0.2, 0.5, 0.3], items);
    document["sources"] = json!([{"name": "Heron", "grade": "C"}, {"name": "Kite", "grade": "B"}]);
    document["assumptions"] = json!([{"name": "X", "holds": 0.6}]);
    document
}

#[test]
fn the_band_matches_evaluating_the_whole_model_for_each_draw() {
    for half_life in [Value::Null, json!(30)] {
        let mut document = ranged_document();
        document["half_life_days"] = half_life;
        let model = model_of(&document);
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(5);
        let mut draws = Vec::new();
        for (truth, p) in NAMES.iter().zip(model.posterior().probabilities()) {
            for _ in 0..(3000.0 * p) as usize {
                draws.push(posterior(&case_of(&drawn(&document, truth, &mut rng))));
            }
        }
        let band = model
            .band(Sampling::default(), &AtomicBool::new(false))
            .unwrap();
        for (k, &leaf) in model.leaves().iter().enumerate() {
            let mut values: Vec<f64> = draws.iter().map(|draw| draw[k]).collect();
            values.sort_by(f64::total_cmp);
            let tail = values.len() / 20;
            let expected = [values[tail], values[values.len() - tail]];
            assert_within(0.015, &[band.low(leaf).p(), band.high(leaf).p()], &expected);
        }
    }
}

#[test]
fn the_band_is_the_same_on_any_number_of_threads_and_survives_long_products() {
    let item = |n: usize| json!({"text": "x", "likelihoods": {"A": if n.is_multiple_of(2) { "1e-30..1.001e-30" } else { "0.5" }}, "otherwise": if n.is_multiple_of(2) { "0.5" } else { "1e-30..1.001e-30" }});
    let folder = Folder::new();
    folder.write("d.json", json!({"question": "Q", "hypotheses": [{"name": "A"}, {"name": "B"}], "evidence": (0..600).map(item).collect::<Vec<_>>()}).to_string());
    let run = |threads| {
        folder
            .command(PROGRAM)
            .args(["analyze", "d.json", "--json"])
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    assert_eq!(run("1"), run("5"));
    // The log-odds are a sum of 600 uniforms of width 0.001.
    let reach = 1.645 * (600.0f64 / 12.0).sqrt() * 0.001 / 4.0;
    assert_within(
        2e-4,
        &numbers(&folder.json("analyze d.json")["band"]["high"]),
        &[0.5 + reach; 2],
    );
}

fn fewest_by_brute_force(model: &Model, line: &Line) -> Option<usize> {
    let steps = model.steps();
    let crosses = |set: &u32| {
        let chosen = (0..steps.len()).filter(|step| set >> step & 1 == 1);
        let then = retracting(model.case(), chosen.map(|step| steps[step].id));
        line.is_crossed_by(model, then.posterior())
    };
    let sizes = (0..1u32 << steps.len())
        .filter(crosses)
        .map(u32::count_ones);
    sizes.min().map(|size| size as usize)
}

fn line(model: &Model, level: Option<f64>) -> Line {
    level.map_or(Line::Lead, |level| {
        Line::Level(Threshold {
            place: model.tops()[0],
            above: true,
            level,
        })
    })
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn the_flip_set_is_the_smallest(
        document in prop_oneof![plain_document(10), rich_document(8)],
        level in proptest::option::of(0.05..0.95f64),
    ) {
        let model = model_of(&document);
        let line = line(&model, level);
        let flip = Flip::find(&model, &line);
        prop_assert_eq!(flip.as_ref().map(|flip| flip.items.len()), fewest_by_brute_force(&model, &line));
        if let Some(flip) = flip {
            prop_assert!(line.is_crossed_by(&model, retracting(model.case(), flip.items).posterior()));
        }
    }

    #[test]
    fn the_tying_prior_ties(document in rich_document(16), level in proptest::option::of(0.05..0.95f64)) {
        let model = model_of(&document);
        let line = line(&model, level);
        let subject = line.subject(&model);
        if let Some(tie) = tipping::tying_prior(&model, &line) {
            let then = tipping::with_prior(&model, subject, tie).unwrap();
            let rival = then.p(tipping::best_rival(&model, &then));
            assert_within(1e-7, &[then.p(subject)], &[level.unwrap_or(rival)]);
        }
    }

    #[test]
    fn lowering_a_trust_gives_what_was_foreseen(document in rich_document(16), share in 0.0..1.0f64) {
        let model = model_of(&document);
        let trusting = |source: &Name, trust| {
            let edit = SourceEdit::Trust(Some(Prob::computed(trust, trust)));
            Model::new(model.case().with(Change::Source(source.clone(), vec![edit])).unwrap(), TODAY)
        };
        for source in model.sources() {
            let trust = share * model.case().frame().source(&source.name).trust();
            let foreseen = model.posterior_if(Variation::TrustAtMost(&source.name, trust)).unwrap();
            assert_within(1e-9, &foreseen.probabilities(), &trusting(&source.name, trust).posterior().probabilities());
        }
        for tip in tipping::trust_tips(&model).iter().filter(|tip| tip.below.log_odds.abs() < 10.0) {
            prop_assert_eq!(trusting(&tip.source, tip.below.p() * (1.0 - 1e-6)).leader(), tip.then_leads);
        }
    }
}

#[test]
fn analyze_answers_in_words() {
    let folder = Folder::with_items();
    folder.ok("add n.case 'A hostile speech' -l Attack=99% --otherwise 90%");
    folder.ok("add n.case 'Bridges moved' -l Attack=50-90% --otherwise 10% --source Kite");
    let phrases = [
        "Losing 1 item (E4) would put No attack ahead",
        "would tie if the prior of Attack were 2.1%",
        "If Kite were trusted below",
        "looks dramatic",
        "90% of 10,000 trials",
    ];
    assert_says(&folder.ok("analyze n.case"), &phrases);
    assert_eq!(folder.json("analyze n.case")["hollow"], json!(["E3"]));
}

#[test]
fn an_alternative_follows_the_main_case_except_where_it_overrides() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E1 -l Attack=40% --alternative Sceptic");
    assert_near(folder.first("n.case"), 0.4);
    assert_near(folder.first("n.case --alternative sceptic"), 0.25);
    folder.ok("revise n.case E1 --otherwise 20% -l Attack=90%");
    assert_near(folder.first("n.case --alternative sceptic"), 0.4);
    assert_says(
        &folder.ok("analyze n.case --alternative sceptic"),
        &["ALTERNATIVE \"Sceptic\""],
    );
    assert_says(
        &folder.ok("alternative n.case Sceptic"),
        &["E1", "Attack 90% → 40%"],
    );
    assert_says(
        &folder.refused("set n.case --question X --alternative Sceptic"),
        &["can only reweigh"],
    );
    folder.ok("alternative n.case Sceptic --apply");
    assert_near(folder.first("n.case"), 0.4);
}

#[test]
fn a_diff_splits_the_move_into_parts_that_add_up() {
    let folder = Folder::with_items();
    folder.ok("add n.case Third -l Attack=50% --otherwise 25% --date 2026-03-14 --half-life 10");
    folder.ok("set n.case --as-of 2026-03-14");
    folder.ok("mark n.case Briefing");
    let changes = [
        "set n.case --as-of 2026-03-24 --prior Attack=20%",
        "source n.case Heron --grade C",
        "retract n.case E1",
        "revise n.case E3 -l Attack=100%",
        "add n.case New --ratio Attack=2",
    ];
    for change in changes {
        folder.ok(change);
    }
    let diff = folder.json("diff n.case");
    let p = |odds: f64| odds / (1.0 + odds);
    // Heron, trusted 80%, reports 3:1.
    let root = 2f64.sqrt();
    let graded = 1.0 / (0.8 / 3.0 + 0.2);
    let path = [
        12.0 / 9.0,
        6.0 * root / 9.0,
        6.0 * root / 4.0,
        2.0 * graded * root / 4.0,
        graded * root / 4.0,
        graded / 2.0,
        graded,
    ]
    .map(p);
    let changes: Vec<f64> = diff["parts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|part| part["change"][0].as_f64().unwrap())
        .collect();
    assert_within(
        1e-12,
        &changes,
        &path
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        column(&diff["parts"], "cause"),
        json!([
            "ageing",
            "priors",
            "source changes",
            "retractions",
            "revised judgments",
            "new evidence"
        ])
    );
    assert_same(&diff["after"], &folder.json("show n.case")["posterior"]);

    folder.ok("hypothesis add n.case Drill --accept-otherwise --prior 50%");
    let diff = folder.json("diff n.case 11 now");
    assert_eq!(diff["parts"][2]["cause"], "hypotheses");
    assert_same(&diff["parts"][2]["change"][2], &diff["after"][2]);
}

#[test]
fn a_split_moves_nothing_in_a_diff_and_a_zero_is_shown_as_one() {
    let folder = Folder::with_items();
    folder.ok("hypothesis split n.case Attack Land=75% Sea");
    let diff = folder.json("diff n.case 3");
    assert_eq!(diff["hypotheses"], json!(["Land", "Sea", "No attack"]));
    assert_within(1e-12, &numbers(&diff["before"]), &[0.3, 0.1, 0.6]);
    assert_within(
        1e-12,
        &numbers(&column(&diff["parts"], "change")),
        &[0.0; 21],
    );

    folder.ok("add n.case 'No ships' -l Sea=0 --otherwise 50%");
    assert_says(&folder.ok("diff n.case 3"), &["Sea (part)", " 0% "]);
}

#[test]
fn a_resolved_case_is_scored_over_time() {
    let folder = Folder::with_items();
    folder.ok("gut n.case Attack=70% --date 2026-03-14");
    folder.ok("retract n.case E2 --alternative Doubter");
    assert_says(&folder.refused("score n.case"), &["deciban resolve"]);
    folder.ok("resolve n.case Attack --date 2026-03-21");
    assert_eq!(folder.json("show n.case")["as_of"], "2026-03-21");
    let scored = &folder.json("score n.case")["cases"][0];
    let early = 2.0 * (9.0f64 / 11.0).powi(2);
    let late = 0.72;
    assert_eq!(
        column(&scored["forecasters"], "name"),
        json!([
            "Bayes, as recorded",
            "Bayes, in hindsight",
            "Gut",
            "Alternative: Doubter"
        ])
    );
    assert_within(
        1e-9,
        &numbers(&column(&scored["forecasters"], "mean_brier")),
        &[late, (12.0 * early + 8.0 * late) / 20.0, 0.18, early],
    );
    assert_near(
        scored["forecasters"][0]["log"].as_f64().unwrap(),
        0.4f64.ln(),
    );
    assert_near(
        scored["post_mortem"][0]["db"].as_f64().unwrap(),
        10.0 * 3f64.log10(),
    );
}

#[test]
fn hindsight_cannot_improve_a_score() {
    let folder = Folder::with_items();
    folder.ok("panel rate n.case Ann E1 Attack=20% --otherwise 40%");
    folder.ok("resolve n.case Attack");
    let scores = || {
        let case = folder.json("score n.case")["cases"][0]["forecasters"][0].take();
        let member = folder.json("panel show n.case")["assessors"][0]["brier"].take();
        assert!(member.is_number());
        (case, member)
    };
    let before = scores();
    folder.ok("revise n.case E1 -l Attack=99% --otherwise 1%");
    folder.ok("add n.case 'Known all along' --ratio Attack=100 --date 2026-03-01");
    folder.ok("panel rate n.case Ann E1 Attack=99% --otherwise 1%");
    assert_eq!(scores(), before);

    folder.ok("resolve n.case --reopen");
    folder.ok("resolve n.case Attack");
    assert_eq!(scores(), before);
}

#[test]
fn a_rating_given_after_the_day_itself_is_not_scored() {
    let folder = Folder::with_items();
    folder.ok("set n.case --as-of 2026-03-20");
    folder.ok("panel rate n.case Ann Prior Attack=50%");
    folder.ok("panel rate n.case Ann E1 Attack=20% --otherwise 20%");
    folder.ok("set n.case --as-of 2026-04-01");
    folder.ok("panel rate n.case Ann E1 Attack=99% --otherwise 1%");
    folder.ok("resolve n.case Attack --date 2026-03-25");
    let brier = &folder.json("panel show n.case")["assessors"][0]["brier"];
    assert_near(brier.as_f64().unwrap(), 0.5);
}

#[test]
fn a_lapsed_override_is_named_when_a_document_leaves_it_out() {
    let folder = Folder::with_items();
    folder.ok("hypothesis add n.case Drill --accept-otherwise --prior 10%");

    folder.ok("revise n.case E1 -l Drill=90% --alternative Red");
    folder.ok("hypothesis retire n.case Drill");
    assert_says(
        &folder.ok("export n.case -o n.json"),
        &["Red", "no longer appl"],
    );
}

#[test]
fn calibration_counts_and_says_when_there_are_too_few() {
    let folder = Folder::new();
    let files: Vec<String> = (0..40).map(|n| format!("{n}.json")).collect();
    for (n, file) in files.iter().enumerate() {
        let truth = if n % 2 == 0 { "A" } else { "B" };
        folder.write(file, json!({"question": "Q", "hypotheses": [{"name": "A", "prior": 0.9}, {"name": "B"}], "as_of": "2026-01-01", "truth": truth}).to_string());
    }
    assert_says(
        &folder.ok(&format!("score {}", files[..4].join(" "))),
        &["too few cases"],
    );
    assert_says(
        &folder.ok(&format!("score {}", files.join(" "))),
        &["80–100%     40    20   90%   50%", "too high"],
    );
}

#[test]
fn a_what_if_writes_nothing_until_it_is_saved_or_applied() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    let before = folder.read("n.case");
    assert_says(
        &driver.press(" "),
        &[
            "WHAT IF · really Attack 40.0%",
            "very unlikely (18.2%)",
            "switched off",
            "╌ real",
        ],
    );
    assert_says(&driver.press("k++j"), &["unlikely (20.0%)"]);
    assert_says(&driver.press("q"), &["Leave the what-if?"]);
    assert_eq!(folder.read("n.case"), before);
    driver.press("sRed<Enter>");
    assert_within(
        1e-12,
        &[
            folder.first("n.case"),
            folder.first("n.case --alternative Red"),
        ],
        &[0.4, 0.2],
    );
    assert_says(
        &driver.press("3hh<Enter>"),
        &["ALTERNATIVE \"Red\"", "20.0%"],
    );
    driver.press("A<Enter>");
    assert_near(folder.first("n.case"), 0.2);
    assert_says(&driver.press("u <Esc>t"), &["unlikely (40.0%)", "saved"]);
}

#[test]
fn a_stale_band_is_never_shown() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    assert_says(
        &driver.press("ax<Enter>60-100<Enter>40<Enter>"),
        &["could be 15–21%"],
    );
    driver.press_at_once("ay<Enter>90<Enter>10<Enter>");
    driver.draw();
    assert!(
        !driver
            .buffer
            .content
            .iter()
            .map(|cell| cell.symbol())
            .collect::<String>()
            .contains("could be")
    );
    assert_says(&driver.screen(), &["could be 61–71%"]);
}

#[test]
fn gut_marks_and_resolution_are_entered_from_the_workbench() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert!(!driver.press("I").contains("40.0%"));
    assert_says(
        &driver.press("70<Enter><Enter>m<Enter>O"),
        &["gut estimate", "at the time"],
    );
    assert_says(
        &driver.press("x<Enter>d"),
        &["Briefing of 1 Apr 2026", "was retracted", "-21.8"],
    );
    assert_says(
        &driver.press("<Esc>Rattack<Enter><Enter><Enter>"),
        &["Attack was true", "Gut", "0.180"],
    );
}
