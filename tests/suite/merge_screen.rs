//! Merging a copy in the workbench. Dana has worked on `dana.case`.

use crate::common::*;

/// Both copies have changed both items' numbers, and Dana has added an item that doubles the odds.
fn forked() -> Folder {
    let folder = Folder::with_items();
    folder.write("dana.case", folder.read("n.case"));
    folder.ok("revise n.case E1 -l Attack=60");
    folder.ok("revise n.case E2 -l Attack=40");
    folder.ok("revise dana.case E1 -l Attack=20 --author Dana --reason 'They were decoys'");
    folder.ok("revise dana.case E2 -l Attack=90 --author Dana");
    folder.ok("add dana.case Tanks -l Attack=50 --otherwise 25 --date 2026-03-20 --author Dana");
    folder
}

/// Opens the case, and gives the copy to the form that `key` opens.
fn reading_the_copy(folder: &Folder, key: &str) -> Driver {
    let mut driver = Driver::file(&folder.path("n.case"));
    let copy = folder.path("dana.case");
    driver.press(&format!("{key}{}<Enter>", copy.display()));
    driver
}

#[test]
fn conflicts_are_settled_one_by_one_and_one_undo_reverses_the_merge() {
    for key in ["M", "i"] {
        let folder = forked();
        let mut driver = reading_the_copy(&folder, key);
        let screen = driver.screen();
        assert_says(
            &screen,
            &["1 of 2", "E1 Air activity is up", "Dana", "decoys"],
        );
        let side_by_side = |line: &str| line.contains("│ 60% ") && line.contains("│ 20% ");
        assert!(screen.lines().any(side_by_side), "{screen}");

        assert_says(
            &driver.press("12"),
            &["It brings 3 records", "25.0% → 60.0%"],
        );
        assert_near(folder.first("n.case"), 0.25);
        assert_says(&driver.press("<Enter>"), &["60.0%"]);
        assert_near(folder.first("n.case"), 0.6);
        driver.press("u");
        assert_near(folder.first("n.case"), 0.25);
    }
}

#[test]
fn a_choice_can_be_changed_and_is_not_dropped_without_asking() {
    let folder = forked();
    let mut driver = reading_the_copy(&folder, "M");
    assert_says(&driver.press("2<Esc>"), &["Stop merging?"]);
    assert_says(
        &driver.press("n2<Esc><Backspace>"),
        &["1 of 2", "(chosen) dana.case"],
    );
    driver.press("1<Enter><Enter>");
    assert_near(folder.first("n.case"), 0.6);
}

#[test]
fn stopping_changes_nothing_and_merging_again_adds_nothing() {
    let folder = forked();
    let before = folder.read("n.case");
    let screen = reading_the_copy(&folder, "M").press("2<Esc>y");
    assert!(!screen.contains("Both copies") && folder.read("n.case") == before);

    reading_the_copy(&folder, "M").press("12<Enter>");
    let merged = folder.read("n.case");
    assert_says(
        &reading_the_copy(&folder, "M").screen(),
        &["already holds all"],
    );
    assert_eq!(folder.read("n.case"), merged);
}

#[test]
fn a_value_that_changes_during_the_merge_is_asked_about_again() {
    let folder = forked();
    let mut driver = reading_the_copy(&folder, "M");
    driver.press("12");
    folder.ok("revise n.case E2 -l Attack=10 --author Eve");
    assert_says(&driver.press("<Enter>"), &["2 of 2", "Eve", "10%"]);
    driver.press("2<Enter>");
    assert_near(folder.first("n.case"), 0.6);
}

#[test]
fn a_difference_at_the_end_of_a_long_text_is_in_sight() {
    let folder = Folder::with_items();
    folder.write("dana.case", folder.read("n.case"));
    let start = "Sorties were counted on each day of the week. ".repeat(30);
    folder.ok(&format!(
        "revise n.case E1 --notes '{start} Mostly fighters.'"
    ));
    folder.ok(&format!(
        "revise dana.case E1 --notes '{start} Mostly transports.'"
    ));
    let mut driver = reading_the_copy(&folder, "M");
    assert_says(&driver.screen(), &["fighters.", "transports."]);
    for size in 0..12 {
        driver.resize(size, size).press("<Down>");
    }
}

#[test]
fn a_case_that_a_colleagues_copy_overwrote_is_rescued_and_merged_back() {
    let folder = forked();
    let mut driver = Driver::file(&folder.path("n.case"));
    folder.write("n.case", folder.read("dana.case"));
    driver.app.tick();
    assert_says(&driver.screen(), &["n.case was replaced", "M to merge"]);
    driver.add_item("Ships", &["50", "25"]);

    assert_says(&driver.press("M21<Enter>"), &["Back in n.case", "E3 is E4"]);
    assert_near(folder.first("n.case"), 0.75);
    driver.add_item("Trains", &["50", "25"]);
    assert_near(folder.first("n.case"), 6.0 / 7.0);
}

#[test]
fn what_a_merge_wrote_is_rescued_too() {
    let folder = forked();
    let mut driver = reading_the_copy(&folder, "M");
    driver.press("12<Enter>");
    let merged = folder.read("n.case");
    folder.write("n.case", "");
    driver.app.tick();
    assert_eq!(folder.read("n.rescue.case"), merged);
}
