//! The help that the guided new case gives with framing a question.

use crate::common::*;

fn begun(folder: &Folder, keys: &str) -> (Driver, String) {
    let mut driver = Driver::new(&folder.path("home"));
    let screen = driver.press(&format!("nWho did it?<Enter>{keys}"));
    (driver, screen)
}

/// Takes even priors, and gives the names that the saved case has.
fn finish(mut driver: Driver, folder: &Folder) -> serde_json::Value {
    driver.press("<Ctrl-O>File<Enter>");
    driver.press(&format!("{}<Enter>", folder.path("n").display()));
    folder.json("show n.case")["hypotheses"].clone()
}

#[test]
fn each_of_the_four_tests_is_shown_at_its_field() {
    let folder = Folder::new();
    let mut driver = Driver::new(&folder.path("home"));
    let question = driver.press("n");
    assert_says(&question, &["evidence keeps coming", "signs", "chance"]);
    let first = driver.press("Who did it?<Enter>");
    assert_says(&first, &["Be specific"]);
    assert!(!first.contains("chance"), "{first}");
    assert_says(&driver.press("Butler<Enter>"), &["exclude each other"]);
}

#[test]
fn both_and_something_else_are_one_arrow_away_and_both_narrows_the_others() {
    let folder = Folder::new();
    let (mut driver, screen) = begun(&folder, "Butler<Enter>Cook<Enter>");
    assert_says(&screen, &["→ Both", "← Something else"]);
    let both = driver.press("<Right>");
    assert_says(&both, &["means \"Butler only\"", "means \"Cook only\""]);
    assert_says(&driver.press("<Enter>"), &["→ Something else"]);
    assert!(!driver.press("<Right><Enter>").contains('→'));
    driver.press("<Enter>");
    let names = ["Butler only", "Cook only", "Both", "Something else"];
    assert_eq!(finish(driver, &folder), serde_json::json!(names));
}

#[test]
fn both_still_narrows_the_first_two_when_a_third_follows_it() {
    let folder = Folder::new();
    let (mut driver, _) = begun(&folder, "Butler<Enter>Cook<Enter><Right><Enter>");
    driver.press("An accident<Enter><Enter>");
    let names = ["Butler only", "Cook only", "Both", "An accident"];
    assert_eq!(finish(driver, &folder), serde_json::json!(names));
}

#[test]
fn an_offer_that_is_put_back_or_passed_over_changes_nothing() {
    let folder = Folder::new();
    let (driver, screen) = begun(&folder, "Butler<Enter>Cook<Enter><Right><Left><Enter>");
    assert_says(&screen, &["step 2 of 2"]);
    let names = ["Butler", "Cook"];
    assert_eq!(finish(driver, &folder), serde_json::json!(names));
}

#[test]
fn the_arrows_still_move_through_what_is_typed() {
    let folder = Folder::new();
    let (_, screen) = begun(&folder, "Butler<Enter>Cook<Enter>Both<Left><Left>o");
    assert_says(&screen, &["> Booth"]);
}

#[test]
fn nothing_is_offered_after_a_statement_and_its_denial() {
    let folder = Folder::new();
    let (_, screen) = begun(&folder, "Attack<Enter>No attack<Enter><Right>");
    assert!(!screen.contains("Both") && !screen.contains("Something else"));
}
