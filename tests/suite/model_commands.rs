//! Doubt, time, parts and assumptions, from the command line.

use serde_json::json;

use crate::common::*;

const STRONG: &str = "--likelihood Attack=80% --otherwise 20%";

#[test]
fn a_split_keeps_the_subtotal_until_an_item_tells_the_parts_apart() {
    let folder = Folder::with_items();
    folder.ok("hypothesis split n.case Attack 'By land=75%' 'By sea'");
    let shown = folder.json("show n.case");
    assert_same(&shown["posterior"], &json!([0.3, 0.1, 0.6]));
    assert_same(&shown["groups"][0]["posterior"], &json!(0.4));

    folder.ok("revise n.case E1 --likelihood 'By sea=0%'");
    assert_near(folder.first("n.case"), 1.0 / 3.0);
    assert_says(
        &folder.refused("hypothesis split n.case 'No attack' Talks"),
        &["at least two parts"],
    );
}

#[test]
fn an_override_that_touches_nothing_is_said_to_no_longer_apply() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A -H B -H C --as-of 2026-01-01");
    folder.ok("add n.case x -l A=80% --otherwise 20% --source Kite --cluster Port --rests-on Maps");
    for line in [
        "source n.case Kite --trust 50% --pushes C",
        "set n.case --deadline C=2026-06-30",
        "cluster n.case Port --overlap 50%",
        "assumption n.case Maps --holds 50%",
    ] {
        let said = folder.ok(&format!("{line} --alternative Red"));
        assert!(!said.contains("no longer applies"), "{said}");
    }
    assert_says(
        &folder.ok("hypothesis retire n.case C"),
        &["Kite pushes C, which is out of play", "the deadline of C"],
    );
    assert_says(
        &folder.ok("retract n.case E1"),
        &["comes from Kite", "is in the cluster", "rests on"],
    );
}

#[test]
fn a_category_and_the_end_of_a_fact_are_put_in_words() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H Attack -H Calm --half-life 90 --as-of 2026-03-01");
    folder.ok(&format!(
        "add n.case x {STRONG} --source Press --half-life 0"
    ));
    assert_says(
        &folder.ok("source n.case Press --category"),
        &["Each report from", "stands alone"],
    );
    folder.ok("revise n.case E1 --until 2026-03-15");
    assert_says(&folder.ok("log n.case"), &["the fact ended on 15 Mar 2026"]);
}

#[test]
fn a_part_that_was_true_is_named_and_scored_as_its_parent() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A=40% -H B");
    folder.ok("hypothesis split n.case A A1=75% A2");
    folder.ok("resolve n.case A2");
    assert_says(
        &folder.ok("score n.case"),
        &["A2 was true", "gave it 10.0%", "scored as A, at 40.0%"],
    );
    let scored = &folder.json("score n.case")["cases"][0];
    assert_eq!(scored["truth"], "A2");
    assert_eq!(scored["scored_as"], "A");
    assert_within(1e-6, &[scored["chance"].as_f64().unwrap()], &[0.1]);
}

#[test]
fn a_truth_with_a_deadline_is_resolved_and_scored_within_its_window() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H Attack=10% -H Calm --as-of 2025-03-01 --deadline 2025-12-31");
    folder.ok("add n.case x -l Attack=90% --otherwise 1%");
    folder.ok("set n.case --as-of 2026-01-04");
    assert_says(
        &folder.refused("resolve n.case Attack --date 2026-01-02"),
        &["had to happen by 31 Dec 2025"],
    );
    assert_says(
        &folder.ok("resolve n.case Attack"),
        &["31 Dec 2025, the last day of its window", "--date"],
    );
    assert!(folder.first("n.case") > 0.0);
    let scored = &folder.json("score n.case")["cases"][0];
    assert_eq!(scored["date"], "2025-12-31");
    let log = scored["forecasters"][0]["log"].as_f64().unwrap();
    assert_within(1e-6, &[log.exp()], &[10.0 / 11.0]);
}

#[test]
fn a_part_cannot_be_given_a_deadline_after_its_parents() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A=50% -H B --as-of 2026-01-01 --deadline A=2026-06-30");
    folder.ok("hypothesis split n.case A A1 A2");
    let says = ["A2 is a part of A", "cannot be after"];
    assert_says(
        &folder.refused("set n.case --deadline A2=2026-09-30"),
        &says,
    );
    folder.ok("set n.case --deadline A2=2026-09-30 --deadline A=2026-09-30");
    assert_says(&folder.refused("set n.case --deadline A=2026-06-30"), &says);
}

#[test]
fn a_deadline_has_passed_only_for_what_has_run_out() {
    let folder = Folder::new();
    let until = |day| json!({"from": "2026-01-01", "until": day});
    let parts = json!([{"name": "A1"}, {"name": "A2", "window": until("2026-09-30")}]);
    let whole = json!({"name": "A", "window": until("2026-06-30"), "parts": parts});
    let document = json!({"question": "Q", "hypotheses": [whole, {"name": "B"}]});
    folder.write("d.json", document.to_string());
    let passed =
        |day| folder.json(&format!("show d.json --as-of {day}"))["passed_deadlines"].clone();
    assert_eq!(passed("2026-07-01"), json!(["A1"]));
    assert_eq!(passed("2026-10-01"), json!(["A", "A2"]));
}

#[test]
fn rebalancing_keeps_a_blank_prior_in_proportion() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A=10% -H B=30% -H C=55% -H D");
    let expected = json!([0.3, 0.7 * 30.0 / 90.0, 0.7 * 55.0 / 90.0, 0.7 * 5.0 / 90.0]);
    folder.ok("set n.case --prior A=30% --rebalance --alternative Red");
    assert_same(
        &folder.json("show n.case --alternative Red")["prior"],
        &expected,
    );
    folder.ok("set n.case --prior A=30% --rebalance");
    assert_same(&folder.json("show n.case")["prior"], &expected);
}

#[test]
fn a_new_case_can_be_changing_and_have_a_deadline_that_asks_to_be_resolved() {
    let folder = Folder::new();
    let new = "new n.case -q Q -H Attack=50% -H Calm --as-of 2026-04-01";
    assert_says(
        &folder.refused(&format!("{new} --deadline 2026-03-01")),
        &["before its window opens", "--window-from"],
    );
    assert_says(
        &folder.refused(&format!("{new} -H Drill --deadline 2026-04-10")),
        &["NAME=DATE"],
    );
    assert_says(
        &folder.ok(&format!(
            "{new} --half-life '3 months' --deadline 2026-04-10"
        )),
        &[
            "can change",
            "Attack 50.0%",
            "Attack must happen between 1 Apr 2026 and 10 Apr 2026",
        ],
    );
    assert_near(folder.first("n.case --as-of 2026-04-06"), 1.0 / 3.0);
    for command in ["show", "watch"] {
        let line = format!("{command} n.case --as-of 2026-04-11");
        assert_says(
            &folder.ok(&line),
            &["deadline has passed", "deciban resolve"],
        );
        assert_eq!(folder.json(&line)["passed_deadlines"], json!(["Attack"]));
    }

    assert_says(
        &folder.ok("set n.case --settled --deadline Attack="),
        &["settled"],
    );
    assert_near(folder.first("n.case --as-of 2026-04-11"), 0.5);
}

#[test]
fn a_warning_level_can_be_set_from_costs() {
    let folder = Folder::with_items();
    folder.ok("hypothesis warn n.case Attack --false-alarms 3");
    assert_same(
        &folder.json("watch n.case")["thresholds"][0]["level"],
        &json!(0.25),
    );
    assert_says(
        &folder.refused("hypothesis warn n.case Attack --false-alarms 0"),
        &["--false-alarms", "above 0"],
    );
}

#[test]
fn an_assumption_is_named_doubted_released_and_removed() {
    let folder = Folder::with_items();
    assert_says(
        &folder.ok("assumption n.case 'No holiday' E2"),
        &["if it fails", "40.0% → 18.2%"],
    );
    folder.ok("assumption n.case 'no holiday' --holds 0%");
    assert_near(folder.first("n.case"), 2.0 / 11.0);
    assert_eq!(
        folder.json("assumptions n.case")["assumptions"][0]["items"],
        json!(["E2"])
    );
    assert_says(&folder.ok("assumptions n.case"), &["No holiday", "E2"]);

    assert_says(
        &folder.ok("revise n.case E1 --rests-on 'No holliday'"),
        &["is a new assumption"],
    );
    folder.ok("assumption n.case 'No holiday' --release E2");
    assert_near(folder.first("n.case"), 0.4);
    folder.ok("assumption n.case 'No holliday' --remove");
    assert_says(
        &folder.refused("assumption n.case 'No holliday' --remove"),
        &["no assumption called", "No holiday"],
    );
}

#[test]
fn grading_a_source_says_what_it_can_be_worth_and_adding_says_when_the_cap_binds() {
    let folder = Folder::with_case();
    assert_says(
        &folder.ok("source n.case Heron --grade D"),
        &["at most 2:1"],
    );
    assert_says(
        &folder.ok(&format!("add n.case One {STRONG} --source Heron")),
        &["Heron has reached its cap"],
    );

    assert_says(
        &folder.ok("source n.case Heron --category"),
        &["Each report from Heron stands alone"],
    );
    let added = folder.ok(&format!("add n.case Two {STRONG} --source Heron"));
    for said in [added, folder.ok("explain n.case E2")] {
        assert_says(&said, &["E2 is trusted 50%, so it counts for at most 2:1"]);
        assert!(!said.contains("more of the same"), "{said}");
    }
    folder.ok("source n.case Heron --category no");
    assert_eq!(
        folder.json("sources n.case")["sources"][0]["category"],
        false
    );
}

#[test]
fn burning_a_source_offers_its_retellings_and_never_does_nothing_in_silence() {
    let folder = Folder::with_items();
    assert_says(
        &folder.ok("cluster n.case Convoy E1 E2"),
        &["Radar and Heron", "--origin"],
    );
    assert_says(
        &folder.ok("source n.case Heron --retract-all"),
        &["has no origin", "through E1"],
    );
    folder.ok("undo n.case");

    assert!(
        !folder
            .ok("cluster n.case Convoy --origin Heron")
            .contains("no origin")
    );
    assert_says(
        &folder.ok("source n.case Heron --retract-all"),
        &["still in force: E1", "--with-retellings"],
    );
    assert_says(
        &folder.refused("source n.case Heron --retract-all"),
        &["others retell it in E1"],
    );
    folder.ok("source n.case Heron --retract-all --with-retellings");
    assert_near(folder.first("n.case"), 0.1);
    assert_says(
        &folder.refused("source n.case Herron --retract-all"),
        &["nothing to retract"],
    );
}

#[test]
fn a_lasting_fact_stays_fresh_until_it_is_ended() {
    let folder = Folder::with_case();
    folder.ok("set n.case --half-life 10 --as-of 2026-04-01");
    folder.ok(&format!(
        "add n.case Army {STRONG} --lasting --date 2026-01-01"
    ));
    let fresh = 4.0 / 13.0;
    assert_near(folder.first("n.case"), fresh);

    folder.ok("end n.case E1 --date 2026-03-22");
    assert_near(folder.first("n.case"), (fresh + 0.1) / 2.0);
    assert_says(&folder.refused("end n.case E1"), &["ended on"]);
    folder.ok(&format!("add n.case Speech {STRONG}"));
    assert_says(&folder.refused("end n.case E2"), &["not a lasting fact"]);
    assert_says(
        &folder.ok("revise n.case E2 --half-life '3 months'"),
        &["none → 3 months"],
    );
}

#[test]
fn changing_a_premise_names_the_items_that_were_given_it() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E2 --given E1");
    assert_says(&folder.ok("retract n.case E1"), &["up for review", "E2"]);
    assert!(!folder.ok("set n.case --notes Later").contains("review"));
}

#[test]
fn watch_lists_the_indicators_that_were_pending_then() {
    let folder = Folder::with_case();
    folder.ok(&format!(
        "add n.case Reserves {STRONG} --outcome pending --date 2026-03-01"
    ));
    folder.ok("observe n.case E1 seen --date 2026-03-20");
    folder.ok(&format!("add n.case Ordinary {STRONG} --date 2026-03-20"));
    let pending_on = |date: &str| {
        let listed = folder.json(&format!("watch n.case --as-of {date}"));
        listed["pending"].as_array().unwrap().len()
    };
    assert_eq!(
        ["2026-02-28", "2026-03-10", "2026-03-20"].map(pending_on),
        [0, 1, 0]
    );
}

#[test]
fn the_command_that_makes_an_override_lapse_says_so_once() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E2 --otherwise 50% --alternative Red");
    assert_says(&folder.ok("undo n.case"), &["undid"]);
    folder.ok("redo n.case");
    assert_says(
        &folder.ok("source n.case Heron --retract-all"),
        &["An override of \"Red\" no longer applies", "E2"],
    );
    assert!(!folder.ok("set n.case --notes Later").contains("no longer"));
    assert_says(
        &folder.ok("alternative n.case Red --apply"),
        &["no longer applies"],
    );
}

#[test]
fn what_is_named_but_does_not_exist_is_not_found() {
    use deciban::internals::case::{Change, HypId, Name};

    let case =
        case_of(&json!({"question": "Q", "hypotheses": [{"name": "Attack"}, {"name": "Calm"}]}));
    let nobody = Name::parse("Nobody").unwrap();
    let errors = [
        case.hypotheses().find("Nobody").unwrap_err(),
        case.hypotheses().get(HypId(9)).unwrap_err(),
        case.item(case.next_id()).unwrap_err(),
        case.overrides(&nobody).unwrap_err(),
        case.frame().panel.waiting(1).unwrap_err(),
        case.with(Change::Member(nobody, None)).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), deciban::ErrorKind::NotFound, "{error}");
    }
}

#[test]
fn the_trail_says_when_parts_share_equally() {
    let folder = Folder::with_items();
    assert_says(
        &folder.ok("hypothesis split n.case Attack 'By land' 'By sea'"),
        &["split Attack into By land and By sea, which share it equally"],
    );
    assert_says(
        &folder.ok("hypothesis split n.case 'No attack' Talks=50% Bluff Drift"),
        &["Talks (50%), Bluff (an equal share of the rest)"],
    );
}

#[test]
fn a_sheet_calls_a_lasting_fact_lasting_and_reads_it_back() {
    let folder = Folder::with_case();
    folder.ok(&format!("add n.case Army {STRONG} --lasting"));
    folder.ok("export n.case -o out.csv");
    let sheet = folder.read("out.csv");
    assert_says(&sheet, &["lasting"]);
    for word in ["lasting", "never", "0"] {
        folder.write("in.csv", sheet.replace("lasting", word));
        folder.ok(&format!("export in.csv -o {word}.json"));
        let document: serde_json::Value =
            serde_json::from_str(&folder.read(&format!("{word}.json"))).unwrap();
        assert_eq!(
            document["evidence"][0]["half_life_days"].as_f64(),
            Some(0.0)
        );
    }
}
