//! A source that several cases share: its record, its grade and its burning.

use deciban::internals::case::{Change, Grade, Name, SourceEdit};
use deciban::internals::casework::caseload::{Caseload, StillTrusted, still_trusted};
use deciban::internals::journal::{Journal, Stamp};
use jiff::ZonedDateTime;
use serde_json::{Value, json};

use crate::common::*;

/// Attack starts at 10%.
fn start(folder: &Folder, case: &str) {
    folder.ok(&format!(
        "new {case} --question 'Will {case} attack?' --hypothesis Attack=10% --hypothesis Peace"
    ));
}

fn report(folder: &Folder, case: &str, source: &str, [attack, peace]: [u8; 2]) -> String {
    folder.ok(&format!(
        "add {case} 'Seen at {attack} to {peace}' --likelihood Attack={attack}% --otherwise \
         {peace}% --date 2026-03-02 --source '{source}'"
    ))
}

/// In each of the cases, Heron takes Attack from 10% to 50%.
fn with_heron_in(cases: &[&str]) -> Folder {
    let folder = Folder::new();
    for case in cases {
        start(&folder, case);
        report(&folder, case, "Heron", [90, 10]);
    }
    folder
}

fn flags(folder: &Folder, cases: &[&str]) -> Vec<Vec<StillTrusted>> {
    let paths: Vec<_> = cases.iter().map(|case| folder.path(case)).collect();
    let now = Stamp::new("tester", &ZonedDateTime::now());
    still_trusted(&Caseload::load(&paths, &now).cases)
}

fn flag_counts(folder: &Folder, cases: &[&str]) -> Vec<usize> {
    flags(folder, cases).iter().map(Vec::len).collect()
}

#[test]
fn a_case_that_trusts_a_burned_source_is_flagged_until_the_burn_is_undone() {
    let folder = with_heron_in(&["a.case"]);
    start(&folder, "b.case");
    report(&folder, "b.case", "HERON", [90, 10]);
    let both = ["a.case", "b.case"];
    folder.ok("retract a.case E1");
    assert_eq!(flag_counts(&folder, &both), [0, 0]);

    folder.ok("source a.case Heron --retract-all");
    let found = flags(&folder, &both);
    assert!(found[0].is_empty());
    let heron = &found[1][0];
    assert_eq!(&*heron.name, "HERON");
    assert_eq!(heron.burned_in, [folder.path("a.case")]);
    assert_near(heron.prospect.now.p(), 0.5);
    assert_near(heron.prospect.then.p(), 0.1);

    folder.ok("undo a.case");
    assert_eq!(flag_counts(&folder, &both), [0, 0]);
}

#[test]
fn keeping_or_regrading_a_source_after_its_burn_answers_the_flag() {
    let cases = ["a.case", "before.case", "after.case", "kept.case"];
    let folder = with_heron_in(&cases);
    folder.ok("source before.case Heron --grade B");
    folder.ok("source a.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &cases), [0, 1, 1, 1]);

    folder.ok("source kept.case Heron --keep");
    let mut later = Stamp::new("tester", &ZonedDateTime::now());
    later.time += jiff::SignedDuration::from_secs(5);
    let doubt = SourceEdit::Grade(Grade::parse("D").ok());
    let regrade = Change::Source(Name::parse("Heron").unwrap(), vec![doubt]);
    let mut journal = Journal::open(&folder.path("after.case")).unwrap();
    journal.commit(&later, "", |_| Ok(regrade.into())).unwrap();
    assert_eq!(flag_counts(&folder, &cases), [0, 1, 0, 0]);

    folder.ok("source before.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &cases), [0, 0, 0, 0]);
}

#[test]
fn no_flag_comes_of_a_category_a_closed_case_or_a_copy_of_the_same_case() {
    let cases = ["a.case", "closed.case", "press.case"];
    let folder = with_heron_in(&cases);
    folder.write("copy.case", folder.read("a.case"));
    folder.ok("resolve closed.case Attack");
    folder.ok("source press.case Heron --category");
    folder.ok("source a.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &cases), [0, 0, 0]);
    assert_eq!(flag_counts(&folder, &["a.case", "copy.case"]), [0, 0]);

    folder.ok("source press.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &["press.case", "copy.case"]), [0, 0]);
}

fn record_of(folder: &Folder, source: &str) -> Value {
    folder.json(&format!("dossier . --source {source}"))["sources"][0].clone()
}

fn pointed(folder: &Folder, source: &str) -> Value {
    record_of(folder, source)["appearances"][0]["pointed"].clone()
}

#[test]
fn a_record_counts_cases_gives_reports_too_and_needs_five_cases_to_tell() {
    let cases = ["a.case", "b.case", "c.case", "d.case", "e.case"];
    let folder = with_heron_in(&cases);
    report(&folder, "a.case", "heron", [20, 40]);
    report(&folder, "a.case", "heron", [50, 50]);
    for case in &cases[..3] {
        folder.ok(&format!("resolve {case} Attack"));
    }
    folder.ok("resolve d.case Peace");
    folder.write("copies/a.case", folder.read("a.case"));
    assert_says(
        &folder.ok("dossier . --source HERON"),
        &[
            "Heron is in 5 cases.",
            "in 3 of 4 cases (3 of 5 reports): too few to tell.",
            "pointed away from the truth",
            &format!("copies{}a.case is an older copy", std::path::MAIN_SEPARATOR),
        ],
    );

    folder.ok("resolve e.case --annul");
    assert_eq!(record_of(&folder, "Heron")["record"]["too_few"], true);
    folder.ok("resolve e.case Attack");
    assert_eq!(
        record_of(&folder, "Heron")["record"],
        json!({
            "cases": {"toward": 4, "away": 1, "neither": 0},
            "reports": {"toward": 4, "away": 2, "neither": 1},
            "too_few": false,
        })
    );
}

#[test]
fn no_grade_burn_or_afterthought_changes_which_way_a_source_pointed() {
    let folder = with_heron_in(&["a.case"]);
    folder.ok("source a.case Heron --grade E --retract-all");
    folder.ok("resolve a.case Peace");
    folder.ok("revise a.case E1 --likelihood Attack=1% --otherwise 90%");
    report(&folder, "a.case", "Heron", [1, 99]);
    let heron = record_of(&folder, "Heron");
    assert_eq!(heron["burned"], true);
    assert_eq!(heron["appearances"][0]["pointed"], "away");
    assert_eq!(
        heron["record"]["reports"],
        json!({"toward": 0, "away": 1, "neither": 0})
    );
}

#[test]
fn a_story_counts_once_and_indicators_blanks_and_categories_not_at_all() {
    let folder = with_heron_in(&["a.case"]);
    report(&folder, "a.case", "Press", [80, 10]);
    folder.ok("cluster a.case Convoy E1 E2 --origin Owl");
    folder.ok("source a.case Press --category");
    folder.ok("add a.case Blank --source Wren --date 2026-03-02");
    folder.ok(
        "add a.case Awaited --source Wren --likelihood Attack=90% --otherwise 10% --outcome pending",
    );
    folder.ok("resolve a.case Attack");
    assert_eq!(record_of(&folder, "Owl")["record"]["reports"]["toward"], 1);
    assert_eq!(pointed(&folder, "Press"), Value::Null);
    assert_eq!(pointed(&folder, "Wren"), Value::Null);
}

#[test]
fn among_three_hypotheses_a_report_points_toward_the_truth_if_it_raises_it() {
    let folder = Folder::new();
    folder.ok("new a.case --question Q --hypothesis A=10% --hypothesis B=10% --hypothesis C=80%");
    // Both give the truth 50%. On the priors, the rest explain the first at 19% and the second at 81%.
    for (source, [b, c]) in [("Up", [90, 10]), ("Down", [10, 90])] {
        folder.ok(&format!(
            "add a.case {source} --source {source} --likelihood A=50% --likelihood B={b}% \
             --likelihood C={c}%"
        ));
    }
    folder.ok("resolve a.case A");
    assert_eq!(pointed(&folder, "Up"), "toward");
    assert_eq!(pointed(&folder, "Down"), "away");
}

#[test]
fn in_a_changing_question_only_the_last_half_life_tests_a_source() {
    let folder = with_heron_in(&["a.case"]);
    folder.ok("set a.case --half-life 30");
    folder.ok("resolve a.case Peace --date 2026-04-01");
    assert_eq!(pointed(&folder, "Heron"), "away");
    folder.ok("resolve a.case Peace --date 2026-04-02");
    assert_eq!(pointed(&folder, "Heron"), Value::Null);
}

/// Puts cases on the list of recent ones, the last at its head.
fn open_each(folder: &Folder, cases: &[&str]) {
    for case in cases {
        Driver::file(&folder.path(case));
    }
}

#[test]
fn a_burn_lists_the_other_cases_and_changes_them_only_when_told_to() {
    let cases = ["a.case", "b.case", "closed.case"];
    let folder = with_heron_in(&cases);
    folder.ok("set a.case --classification SECRET");
    folder.ok("source a.case Heron --alias 'a fisherman'");
    folder.ok("resolve closed.case Attack");
    open_each(&folder, &cases);
    let [b, closed] = ["b.case", "closed.case"].map(|case| folder.read(case));
    assert_says(
        &folder.ok("source a.case heron --retract-all --reason 'He made it up'"),
        &[
            "b.case: Attack 50.0% → 10.0%, without 1 item",
            "closed.case: left as it is, since the case is closed",
            "--everywhere",
        ],
    );
    assert_eq!(folder.read("b.case"), b);

    let done = folder.json("source a.case heron --retract-all --everywhere");
    assert_eq!(done["changed"], false);
    assert_eq!(done["elsewhere"][0]["record"], 3);
    assert_near(folder.first("b.case"), 0.1);
    assert_says(
        &folder.ok("log b.case"),
        &["Heron: burned; retracted E1", "He made it up"],
    );
    for secret in ["a.case", "SECRET", "fisherman"] {
        assert!(!folder.read("b.case").contains(secret), "{secret}");
    }
    assert_eq!(folder.read("closed.case"), closed);

    folder.ok("source a.case Heron --retract-all --everywhere --closed-too");
    assert_near(folder.first("closed.case"), 0.1);
    folder.ok("undo b.case");
    assert_near(folder.first("b.case"), 0.5);
}

#[test]
fn a_missing_damaged_or_locked_case_is_named_and_holds_up_no_other() {
    let cases = ["a.case", "gone.case", "bad.case", "locked.case", "z.case"];
    let folder = with_heron_in(&cases);
    open_each(&folder, &cases);
    std::fs::remove_file(folder.path("gone.case")).unwrap();
    folder.write("bad.case", folder.read("bad.case").replace("Seen", "Been"));
    let locked = std::fs::File::open(folder.path("locked.case")).unwrap();
    locked.lock().unwrap();
    assert_says(
        &folder.refused("source a.case Heron --retract-all --everywhere"),
        &["did not reach", "gone.case", "bad.case", "locked.case"],
    );
    assert_near(folder.first("a.case"), 0.1);
    assert_near(folder.first("z.case"), 0.1);
}

#[test]
fn adding_a_known_source_offers_its_grade_or_tells_of_its_burn() {
    let folder = with_heron_in(&["a.case"]);
    folder.ok("source a.case Heron --grade B");
    folder.ok("source a.case Owl --grade A --retract-all");
    open_each(&folder, &["a.case"]);
    start(&folder, "b.case");
    assert_says(
        &report(&folder, "b.case", "Heron", [90, 10]),
        &["Heron is graded B in a.case", "--grade B"],
    );
    assert_eq!(
        folder.json("sources b.case")["sources"][0]["grade"],
        Value::Null
    );
    let said = report(&folder, "b.case", "Owl", [90, 10]);
    assert_says(&said, &["warning: Owl is burned in a.case"]);
    assert!(!said.contains("--grade"), "{said}");
}

/// `a.case` has graded Heron B and burned Owl, and `b.case` is open and empty.
fn beside_a_graded_case() -> (Folder, Driver) {
    let folder = with_heron_in(&["a.case"]);
    folder.ok("source a.case Heron --grade B --alias 'a fisherman'");
    report(&folder, "a.case", "Owl", [60, 30]);
    folder.ok("source a.case Owl --retract-all");
    open_each(&folder, &["a.case"]);
    start(&folder, "b.case");
    let driver = Driver::file(&folder.path("b.case"));
    (folder, driver)
}

const TO_SOURCE: &str = "aTanks<Enter>80<Enter>40<Ctrl-O>source<Enter>";

#[test]
fn the_item_form_completes_a_known_source_and_grades_it_only_if_asked() {
    let (folder, mut driver) = beside_a_graded_case();
    assert_says(&driver.add_item("Air", &["80", "40"]), &["added E1"]);
    assert_says(
        &driver.press(&format!("{TO_SOURCE}he<Tab><Enter>")),
        &["Heron is graded B in a.case", "Grade it B here too?"],
    );
    driver.press("<Enter>");
    let grade = || folder.json("sources b.case")["sources"][0]["grade"].clone();
    assert_eq!(grade(), Value::Null);

    driver.press(&format!("{TO_SOURCE}he<Tab><Enter>y<Enter>"));
    assert_eq!(grade(), "B");
    assert_eq!(folder.read("b.case").lines().count(), 4);
    assert!(!folder.read("b.case").contains("fisherman"));

    let screen = driver.press(&format!("{TO_SOURCE}owl"));
    assert_says(&screen, &["Owl is burned in a.case"]);
}

#[test]
fn the_sources_view_gives_the_record_offers_the_grade_and_lets_a_burned_source_be_kept() {
    let (folder, _) = beside_a_graded_case();
    folder.ok("resolve a.case Attack");
    report(&folder, "b.case", "Heron", [90, 10]);
    report(&folder, "b.case", "Owl", [90, 10]);
    let mut driver = Driver::file(&folder.path("b.case"));
    assert_says(&driver.press("5"), &["In other cases", "burned elsewhere"]);
    assert_says(
        &driver.press("r"),
        &["1 of 1 case (1 of 1 report)", "a.case: 1 item"],
    );
    assert_says(
        &driver.press("<Esc><Enter><Right><Enter>"),
        &["grade none → B"],
    );
    assert_eq!(flag_counts(&folder, &["a.case", "b.case"]), [0, 1]);
    driver.press("<Down>cChecked twice<Enter>");
    assert_says(&folder.ok("log b.case"), &["Owl: kept", "Checked twice"]);
}

#[test]
fn nothing_of_other_cases_is_shown_where_a_class_may_be_watching() {
    let (folder, mut driver) = beside_a_graded_case();
    let screen = driver.press("6:add<Enter>Tanks<Ctrl-O>source<Enter>owl");
    assert_says(&screen, &["a new source"]);
    assert!(!screen.contains("a.case"), "{screen}");

    report(&folder, "b.case", "Owl", [90, 10]);
    let mut teacher = Driver::new(&folder.path("home"));
    teacher.app.read_only = true;
    let path = folder.path("b.case");
    teacher.app.open_file(&path, &Default::default()).unwrap();
    let screen = teacher.press("5r");
    assert_says(&screen, &["where a class may be watching"]);
    assert!(!screen.contains("burned"), "{screen}");
}

#[test]
fn a_burn_in_the_workbench_is_offered_case_by_case_and_reaches_an_open_workbench() {
    let cases = ["d.case", "c.case", "b.case", "a.case"];
    let folder = with_heron_in(&cases);
    open_each(&folder, &cases);
    let mut colleague = Driver::file(&folder.path("b.case"));
    let mut driver = Driver::file(&folder.path("a.case"));
    assert_says(
        &driver.press("5xHe lied<Enter>"),
        &[
            "Heron still counts in 3 other cases",
            "Attack 50.0% → 10.0%",
        ],
    );
    driver.press("n");
    assert_near(folder.first("b.case"), 0.5);

    assert_says(
        &driver.press("xcb<Enter>k<Enter><Enter><Enter>"),
        &["b.case #3: burned. Attack 50.0% → 10.0%", "c.case #3: kept"],
    );
    assert_says(&folder.ok("log b.case"), &["He lied"]);
    assert_eq!(flag_counts(&folder, &cases), [1, 0, 0, 0]);
    colleague.app.tick();
    assert_says(&colleague.screen(), &["Just now, tester", "burned"]);

    driver.press("<Esc>xa<Enter>");
    assert_near(folder.first("c.case"), 0.5);
    assert_near(folder.first("d.case"), 0.1);
}
