//! Copying an item to another case.

use deciban::internals::case::{Case, ItemId, Name};
use deciban::internals::journal::Journal;
use serde_json::json;

use crate::common::*;
use crate::provenance::{HASH_OF_ABC, item, with_provenance};

const OTHER: &str = "coup/c.case";

/// `n.case` as in [`with_provenance`], and an empty case in a folder below it.
fn two_cases() -> Folder {
    let folder = with_provenance();
    folder.write("coup/keep", "");
    folder.ok("new coup/c.case --question 'Will the army seize power?' --hypothesis Coup=20% --hypothesis Calm");
    folder
}

fn copy(id: &str) -> String {
    format!("copy n.case {id} --to {OTHER}")
}

fn other(folder: &Folder) -> Case {
    Journal::open(&folder.path(OTHER)).unwrap().case().clone()
}

fn source(folder: &Folder, name: &str) -> [String; 2] {
    let source = other(folder)
        .frame()
        .source(&Name::parse(name).unwrap())
        .clone();
    [
        source.grade.map(|it| it.to_string()),
        source.alias.map(|it| it.to_string()),
    ]
    .map(Option::unwrap_or_default)
}

#[test]
fn an_item_arrives_unassessed_with_its_provenance_and_its_source_in_one_record() {
    let folder = two_cases();
    folder.ok("revise n.case E1 --outcome absent --rationale 'About the attack' --cluster Air");
    folder.ok("source n.case Radar --grade C --alias 'a sensor'");
    let before = folder.read("n.case");
    assert_eq!(folder.json(&copy("E1"))["added"], json!(["E1"]));
    assert_eq!(folder.read("n.case"), before);

    assert_eq!(
        folder.json(&format!("show {OTHER}"))["unassessed"],
        json!(["E1"])
    );
    let copied = item(&folder, OTHER, "E1");
    assert_eq!(copied["links"], json!(["https://example.org/air?a=1&b=2"]));
    assert_eq!(
        copied["files"],
        json!([{"path": "../scans/apron.txt", "sha256": HASH_OF_ABC}])
    );
    assert_eq!(source(&folder, "Radar"), ["C", "a sensor"]);
    assert_says(
        &folder.read(OTHER),
        &["2026-03-02", "Absent", "copied from E1 of n.case"],
    );
    assert!(!folder.read(OTHER).contains("About the attack"));
    folder.ok(&format!("verify {OTHER}"));

    folder.ok(&format!("undo {OTHER}"));
    assert_eq!(other(&folder).items().count(), 0);
    assert_eq!(source(&folder, "Radar"), ["", ""]);
    folder.ok(&copy("E1"));
}

#[test]
fn a_known_source_keeps_its_grade_and_every_name_in_the_text_keeps_its_alias() {
    let folder = two_cases();
    folder.ok("source n.case Heron --grade B --alias 'an agent'");
    folder.ok("source n.case Radar --grade A --alias 'a sensor'");
    folder.ok("revise n.case E2 --text 'Radar confirms it' --grade E3");
    folder.ok(&format!(
        "add {OTHER} Rumours --source Heron --ratio Coup=2"
    ));
    folder.ok(&format!("source {OTHER} Heron --grade D"));
    assert_says(
        &folder.ok(&copy("E2")),
        &["Heron stays graded D there, and is graded B here"],
    );
    assert_eq!(source(&folder, "Heron"), ["D", "an agent"]);
    assert_eq!(source(&folder, "Radar"), ["", "a sensor"]);
    let grade = other(&folder).item(ItemId::at(1)).unwrap().grade;
    assert_eq!(grade.unwrap().to_string(), "3");
}

#[test]
fn a_second_copy_is_refused_even_after_both_were_reworded() {
    let folder = two_cases();
    folder.ok(&copy("E2"));
    folder.ok("revise n.case E2 --text 'All leave is off'");
    folder.ok(&format!("revise {OTHER} E1 --text 'No leave'"));
    let before = folder.read(OTHER);
    assert_says(
        &folder.refused(&copy("E2")),
        &["already has E2, as its E1", "--again"],
    );
    assert_eq!(folder.read(OTHER), before);
    assert_says(
        &folder.refused(&format!("copy {OTHER} E1 --to n.case")),
        &["as its E2"],
    );

    folder.ok(&format!("redact {OTHER} E1 --reason Spilled"));
    folder.refused(&copy("E2"));
    assert_eq!(
        folder.json(&(copy("E2") + " --again"))["added"],
        json!(["E2"])
    );
}

#[test]
fn no_marking_is_lost_and_a_marked_case_is_not_named() {
    let folder = two_cases();
    folder.ok("set n.case --classification SECRET");
    folder.ok("revise n.case E1 --classification C --notes '(TS) From the cable'");
    assert_says(
        &folder.refused(&copy("E2")),
        &["marked SECRET", "--raise-banner"],
    );
    folder.ok(&(copy("E2") + " --raise-banner"));
    assert_says(
        &folder.refused(&copy("E1")),
        &["marked TOP SECRET", "only up to SECRET"],
    );
    folder.ok(&(copy("E1") + " --raise-banner"));
    let case = other(&folder);
    let markings: Vec<&str> = case.items().map(|(_, it)| &*it.classification).collect();
    assert_eq!(markings, ["SECRET", "TOP SECRET"]);

    let trail = folder.read(OTHER);
    assert!(!trail.contains("n.case") && !trail.contains("Northland"));
    let (_, head) = trail.split_once("whose head was ").unwrap();
    folder.ok(&format!("verify n.case --head {}", &head[..12]));
}

#[test]
fn a_case_that_cannot_take_it_is_named() {
    let folder = two_cases();
    folder.write("bad.case", folder.read(OTHER).replace("army", "navy"));
    folder.write("sheet.csv", "Evidence\n");
    for case in ["none.case", "bad.case", "sheet.csv", "coup", "n.case"] {
        assert_says(
            &folder.refused(&format!("copy n.case E1 --to {case}")),
            &[case],
        );
    }
    assert!(!folder.path("none.case").exists());
    folder.ok("retract n.case E1");
    assert_says(&folder.refused(&copy("E1")), &["E1 is retracted"]);
}

#[test]
fn the_workbench_offers_recent_cases_by_their_question() {
    let folder = two_cases();
    folder.write("gone.case", folder.read(OTHER));
    let mut driver = Driver::new(&folder.path("home"));
    for case in ["gone.case", OTHER, "n.case"] {
        driver
            .app
            .open_file(&folder.path(case), &Default::default())
            .unwrap();
    }
    std::fs::remove_file(folder.path("gone.case")).unwrap();
    assert_says(
        &driver.press("yc"),
        &["1  Will the army seize power? · c.case", "gone.case"],
    );
    assert_says(&driver.press("1"), &["Copied to c.case, where it is E1"]);
    assert_says(&driver.press("yc1"), &["c.case already has E2"]);
    driver.press("<Enter>");
    assert_eq!(other(&folder).items().count(), 1);

    let by_path = format!("kyco{}<Enter>", folder.path(OTHER).display());
    let held = std::fs::File::open(folder.path(OTHER)).unwrap();
    held.lock().unwrap();
    assert_says(
        &driver.resize(200, 30).press(&by_path),
        &["Another program", "c.case"],
    );
    drop(held);
    assert_says(&driver.press("<Enter>"), &["where it is E2"]);
}
