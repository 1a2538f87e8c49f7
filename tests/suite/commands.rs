//! The command line, as a script uses it.

use serde_json::json;

use crate::common::*;
use crate::reference::column;

#[test]
fn a_case_is_worked_from_start_to_finish() {
    let folder = Folder::with_items();
    assert_says(
        &folder.ok("show n.case --steps"),
        &["Attack", "40.0%", "unlikely", "18.2%", "+21.8"],
    );
    assert_says(
        &folder.ok("revise n.case E2 -l Attack=80% --reason 'second report'"),
        &[
            "revised E2: Attack 60% → 80%",
            "second report",
            "40.0% → 47.1%",
        ],
    );
    assert_says(
        &folder.ok("retract n.case E1 --author editor"),
        &["retracted E1"],
    );
    assert_says(
        &folder.ok("undo n.case"),
        &["undid #5, in which editor retracted E1"],
    );
    assert_says(
        &folder.ok("set n.case --prior Attack=50% --question 'Will it?'"),
        &["Attack 10% → 50%", "88.9%"],
    );
    folder.ok("hypothesis rename n.case attack War");
    assert_eq!(
        folder.json("show n.case")["hypotheses"],
        json!(["War", "No attack"])
    );
    let log = folder.json("log n.case");
    assert_same(
        &log["records"][2]["before"],
        &json!([2.0 / 11.0, 9.0 / 11.0]),
    );
    assert_same(&log["records"][2]["after"], &json!([0.4, 0.6]));
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let folder = Folder::with_items();
    folder.ok("add n.case 'Ruled out' -l Attack=0 --otherwise 0.5");
    let before = folder.read("n.case");
    let refusals: [(&str, &[&str]); 11] = [
        ("add n.case x -l Attack=120%", &["Attack", "120%"]),
        (
            "add n.case x -l Atack=80%",
            &["Atack", "Attack and No attack"],
        ),
        (
            "add n.case x -l Attack=80 --otherwise 0.2",
            &["80", "0.2", "add %"],
        ),
        (
            "add n.case x --date 03/04/2026",
            &["--date", "2026-04-03 or 2026-03-04"],
        ),
        (
            "add n.case x --ratio Attack=3 --outcome absent",
            &["ratios"],
        ),
        ("add n.case ' '", &["no text"]),
        (
            "add n.case Contradiction -l Attack=0.5 --otherwise 0",
            &["impossible", "E3", "E4", "Contradiction"],
        ),
        ("revise n.case E9 --text x", &["E9", "the last is E3"]),
        (
            "set n.case --prior Attack=60% --prior 'No attack=60%'",
            &["120%"],
        ),
        ("new n.case -q Q -H A -H B", &["already exists"]),
        ("restore n.case E1", &["not retracted"]),
    ];
    for (command, phrases) in refusals {
        assert_says(&folder.refused(command), phrases);
    }
    assert_eq!(folder.read("n.case"), before);
    assert_eq!(folder.run("add n.case").status.code(), Some(2));
}

#[test]
fn unassessed_and_later_items_are_listed_and_not_counted() {
    let folder = Folder::with_items();
    assert_says(
        &folder.ok("add n.case Rumour -l Attack=90%"),
        &["no likelihood for No attack"],
    );
    folder.ok("add n.case Future -l Attack=90% --otherwise 1% --date 2999-01-01");
    let shown = folder.json("show n.case");
    assert_eq!(
        (&shown["unassessed"], &shown["later"]),
        (&json!(["E3"]), &json!(["E4"]))
    );
    assert_near(folder.first("n.case"), 0.4);
    folder.ok("revise n.case E3 --otherwise 30%");
    assert_near(folder.first("n.case"), 2.0 / 3.0);
}

#[test]
fn a_burn_is_one_record_and_one_undo() {
    let folder = Folder::with_items();
    folder.ok("source n.case heron --trust 50% --pushes Attack");
    assert_near(folder.first("n.case"), 0.25);
    assert_says(&folder.ok("sources n.case"), &["2:1, reached"]);
    folder.ok("source n.case Heron --grade E --retract-all");
    assert_near(folder.first("n.case"), 2.0 / 11.0);
    folder.ok("undo n.case");
    assert_near(folder.first("n.case"), 0.25);
}

#[test]
fn a_new_hypothesis_waits_for_every_likelihood_and_history_keeps_the_old_set() {
    let folder = Folder::with_items();
    assert_says(
        &folder.refused("hypothesis add n.case Exercise --prior 50%"),
        &["E1 and E2"],
    );
    assert_says(
        &folder.ok("hypothesis add n.case Exercise -l E1=90"),
        &["draft", "E2"],
    );
    assert_near(folder.first("n.case"), 0.4);
    folder.ok("hypothesis add n.case Exercise --accept-otherwise --prior 50%");
    assert_same(
        &folder.json("show n.case")["posterior"],
        &json!([0.16, 0.24, 0.6]),
    );
    folder.ok("hypothesis retire n.case 'No attack'");
    assert_same(
        &folder.json("show n.case")["posterior"],
        &json!([4.0 / 19.0, 15.0 / 19.0]),
    );
    assert_eq!(
        folder.json("show n.case --at 3")["hypotheses"],
        json!(["Attack", "No attack"])
    );
}

#[test]
fn indicators_are_watched_and_thresholds_announced() {
    let folder = Folder::with_items();
    folder.ok("hypothesis warn n.case Attack --above 70%");
    folder.ok(
        "add n.case 'Reserves called up' -l Attack=90% --otherwise 10% --outcome pending \
        --deadline 2026-03-20",
    );
    assert_says(
        &folder.ok("watch n.case"),
        &["overdue since 20 Mar 2026", "above 70%: not passed"],
    );
    assert_says(
        &folder.ok("observe n.case E3 seen"),
        &["warning: Attack is at 85.7%, above 70%"],
    );
    assert_says(
        &folder.ok("add n.case 'The air activity is up' -l Attack=80% --otherwise 40%"),
        &["much like E1"],
    );
}

#[test]
fn explain_gives_a_line_for_each_stage_that_acted() {
    let folder = Folder::with_items();
    let stages = |folder: &Folder| {
        column(
            &folder.json("explain n.case E2 --as-of 2026-03-24")["stages"],
            "stage",
        )
    };
    assert_eq!(stages(&folder), json!(["typed", "effect"]));

    folder.ok("revise n.case E1 -l Attack=10% --source Heron");
    folder.ok("revise n.case E2 --outcome absent --credibility 90% --half-life 10");
    folder.ok("cluster n.case Echo E1 E2 --overlap 50%");
    folder.ok("source n.case Heron --trust 80%");
    assert_eq!(
        stages(&folder),
        json!([
            "typed",
            "not seen",
            "credibility",
            "overlap",
            "ageing",
            "trust",
            "effect"
        ])
    );
    let explained = folder.json("explain n.case E2 --as-of 2026-03-24");
    let levels: Vec<f64> = (0..5)
        .map(|n| explained["stages"][n]["db"].as_f64().unwrap())
        .collect();

    let credible = -10.0 * (0.9f64 * 0.5 + 0.1).log10();
    assert_within(
        1e-9,
        &levels,
        &[
            -10.0 * 3f64.log10(),
            10.0 * 2f64.log10(),
            credible,
            credible / 2.0,
            credible / 4.0,
        ],
    );
}

#[test]
fn users_text_cannot_drive_the_terminal() {
    let folder = Folder::with_case();
    let printed = [
        folder.ok("add n.case '\x1b[31mred\nsecond' -l Attack=80% --otherwise 40%"),
        folder.ok("show n.case --steps"),
        folder.ok("log n.case"),
        folder.refused("add n.case x -l \x1b[2J=1"),
    ];
    assert!(
        printed
            .iter()
            .all(|text| !text.contains('\x1b') && text.contains('␛'))
    );
    assert_eq!(
        folder.json("show n.case --steps")["steps"][0]["text"],
        "\x1b[31mred\nsecond"
    );
}

#[test]
fn a_mistake_in_the_settings_is_reported_with_its_line() {
    let folder = Folder::with_case();
    for (settings, says) in [
        ("(\n author: \"x\",\n colour: 1,\n)", "line 3"),
        ("(\n\n\n theme: \"pink\")", "line 4"),
        ("(keys: {\n\"ad\": [\"n\"]})", "line 2"),
        ("(keys: {\"add\": [\n\"Hyper-n\"]})", "line 2"),
    ] {
        folder.write("home/settings.ron", settings);
        assert_says(&folder.refused("n.case"), &["settings.ron", says]);
    }
}

#[test]
fn a_house_scale_travels_with_the_case() {
    let folder = Folder::new();
    folder.write("home/scales/house.ron", r#"(name: "House", bands: [(words: ["doubtful"], from: 0, to: 50), (words: ["a fair bet"], from: 50, to: 100)])"#);
    folder.ok("new h.case -q Q -H A -H B --scale house");
    std::fs::remove_dir_all(folder.path("home")).unwrap();
    folder.ok("add h.case x -l 'A=a fair bet' -l B=doubtful");
    folder.ok("set h.case --scale kent");
    assert_says(&folder.ok("show h.case"), &["75.0%  probable"]);
}

#[test]
fn a_label_stands_for_a_long_name_and_survives_a_round_trip() {
    let folder = Folder::new();
    let long = "Northland only wants concessions";
    folder.ok(&format!(
        "new n.case --question Q --hypothesis Attack --hypothesis '{long}'"
    ));
    let labelled = folder.ok(&format!("hypothesis label n.case '{long}' Coercion"));
    assert_says(
        &labelled,
        &["labelled Northland only wants concessions as Coercion"],
    );
    folder.ok("add n.case Talks -l coercion=80 --otherwise 20");
    folder.ok("export n.case -o n.json");
    assert_says(&folder.read("n.json"), &["\"label\": \"Coercion\""]);
    assert_eq!(folder.json("show n.json")["hypotheses"][1], long);
    assert_near(folder.first("n.json"), 0.2);
    assert_says(
        &folder.refused("hypothesis label n.case Attack Coercion"),
        &["two hypotheses are called"],
    );
}

#[test]
fn help_lists_the_commands_by_job() {
    let help = Folder::new().ok("-h");
    let place = |words: &str| help.find(words).unwrap();
    assert!(place("Start:") < place("  demo ") && place("  demo ") < place("Log evidence:"));
    assert!(place("Look after the file:") < place("  redact "));
    assert_says(&help, &["--author"]);
}
