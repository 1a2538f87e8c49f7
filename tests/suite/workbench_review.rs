//! The review in the workbench, and the way from it to a brief.

use crate::common::driver::events;
use crate::common::*;
use crate::workbench::open;

/// An invented case in which three outlets tell one story, which takes Attack from 20% to 87.1%.
fn echoing() -> Folder {
    let folder = Folder::new();
    folder.ok("new n.case -q 'Will Northland attack?' -H Attack=20% -H 'No attack'");
    for (source, text) in [
        ("Gazette", "Pontoon bridges seen at Varnholm railhead"),
        ("Radio", "Varnholm railhead is full of pontoon sections"),
        ("Embassy", "Northland has moved pontoon gear to Varnholm"),
    ] {
        folder.ok(&format!(
            "add n.case '{text}' --likelihood Attack=60% --otherwise 20% --source {source} \
             --date 2026-03-02"
        ));
    }
    folder
}

fn iraq() -> Folder {
    let folder = Folder::new();
    folder.write("i.json", include_str!("../reference/cases/iraq-2002.json"));
    folder.ok("import n.case i.json");
    folder
}

const ECHO: &str = "E1–E3 may be one story";
const BRIEF: &str = "n-brief-2026-04-01.html";

#[test]
fn the_case_view_counts_the_findings_and_says_nothing_of_a_sound_case() {
    let screen = open(&echoing()).screen();
    assert_says(&screen, &["1 thing to check: press C."]);
    assert!(!screen.contains("one story"), "{screen}");

    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert!(!driver.screen().contains("to check"));
    assert_says(&driver.press("C"), &["The review found nothing"]);
    assert_says(&driver.press("<Esc>"), &["Evidence · 2 items"]);
}

#[test]
fn the_count_stays_while_the_next_review_is_made_and_no_key_acts_on_the_old_one() {
    let folder = echoing();
    let mut driver = open(&folder);
    driver.press("C");
    // No tick comes between these keys, so the second finds no review of the changed case.
    for event in events("aa") {
        driver.app.handle(event);
    }
    driver.draw();
    assert_says(&driver.last_drawn(), &[ECHO, "still catching up"]);
    driver.app.handle(events("1").remove(0));
    driver.draw();
    assert_says(&driver.last_drawn(), &["1 thing to check"]);
    assert!(!driver.screen().contains("to check"));
}

#[test]
fn a_finding_is_read_tried_out_and_applied_and_one_undo_takes_it_back() {
    let folder = echoing();
    let before = folder.first("n.case");
    let mut driver = open(&folder);
    let page = [ECHO, "87% becomes 43%", "full of pontoon sections", "Radio"];
    assert_says(&driver.press("C"), &page);

    assert_says(&driver.press(" "), &["WHAT IF", "(42.9%)", "Trying: E1–E3"]);
    assert_near(folder.first("n.case"), before);
    assert!(!driver.press(" ").contains("WHAT IF"));
    let left = driver.press(" <Esc>");
    assert!(!left.contains("WHAT IF") && left.contains(ECHO), "{left}");

    assert_says(&driver.press(" a"), &["The review found nothing", "saved"]);
    assert_near(folder.first("n.case"), 3.0 / 7.0);
    assert_says(&driver.press("u"), &[ECHO]);
    assert_near(folder.first("n.case"), before);
}

#[test]
fn the_review_leaves_the_analysts_own_what_if_alone() {
    let folder = echoing();
    let before = folder.first("n.case");
    let mut driver = open(&folder);
    driver.press(" C");
    for key in [" ", "a", "x"] {
        assert_says(&driver.press(key), &["A what-if of your own is open"]);
    }
    assert_says(&driver.press("<Esc>"), &["WHAT IF", "Evidence"]);
    assert_near(folder.first("n.case"), before);
}

#[test]
fn a_finding_is_dismissed_with_a_reason_and_can_be_seen_and_reopened() {
    let folder = echoing();
    let mut driver = open(&folder);
    assert_says(&driver.press("Cx<Enter>"), &["needs a reason"]);
    let screen = driver.press("Each had its own reporter<Enter>");
    assert_says(&screen, &["has been dismissed", "v shows 1 dismissed"]);
    assert!(!driver.press("<Esc>").contains("to check"));

    let said = ["Dismissed: E1–E3", "tester", "Each had its own reporter"];
    assert_says(&driver.press("Cv"), &said);
    assert_says(&driver.press("r<Esc>"), &["1 thing to check"]);
}

#[test]
fn a_finding_that_needs_a_judgment_opens_the_form_for_it() {
    let folder = Folder::with_case();
    for text in ["Leave is cancelled", "Fuel is moving"] {
        folder.ok(&format!(
            "add n.case '{text}' --likelihood Attack=80% --otherwise 10% --source Heron \
             --date 2026-03-02"
        ));
    }
    let mut driver = open(&folder);
    assert_says(&driver.press("C"), &["from Heron, which is ungraded"]);
    assert_says(&driver.press("a"), &["How reliable is Heron"]);
}

#[test]
fn every_finding_of_a_real_case_can_be_read_in_a_small_window() {
    let folder = iraq();
    let review = folder.json("review n.case");
    let mut driver = open(&folder);
    assert_says(&driver.screen(), &["(95.5%). 7 to check"]);
    let mut screen = driver.press("C");
    for finding in review["findings"].as_array().unwrap() {
        let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_says(&words, &[finding["text"].as_str().unwrap()]);
        let items = finding["items"].as_array().unwrap();
        if let Some(last) = items.last() {
            driver.resize(80, 200);
            assert_says(&driver.press("<Enter>"), &[last.as_str().unwrap()]);
            driver.resize(80, 24).press("<Esc>");
        }
        screen = driver.press("j");
    }
}

#[test]
fn the_estimate_if_all_are_right_stays_in_sight_when_the_list_scrolls() {
    let folder = iraq();
    let mut driver = open(&folder);
    let together = "If all 5 are right, 95% becomes 51%.";
    assert_says(&driver.press("Cj "), &["Trying: E9–E12", together]);
    let confidence = driver.press("b<Enter><Enter>");
    assert_says(
        &confidence,
        &["7 findings open, and these are the 5 strongest"],
    );
}

#[test]
fn a_brief_goes_by_way_of_the_review_and_the_conclusion_and_is_then_marked() {
    let folder = echoing();
    let mut driver = open(&folder);
    assert_says(&driver.press("b"), &[ECHO, "Press b to go on"]);
    let screen = driver.press("bThey will cross in May<Enter>Warn the embassy<Enter>");
    assert_says(&screen, &["How sound is the basis", ECHO]);
    let screen = driver.press("l<Enter>It may all be one report<Enter><Enter><Enter>");
    assert_says(&screen, &["Wrote", "Mark the briefing?"]);
    let brief = folder.read(BRIEF);
    assert_says(&brief, &["They will cross in May", "may all be one report"]);
    assert!(!brief.contains("Audit trail"));

    assert_says(&driver.press("y"), &["Briefing of 1 Apr 2026"]);
    let screen = driver.press("bb<Enter><Enter><Enter><Enter><Enter><Right><Enter>");
    assert!(!screen.contains("Mark the briefing?"), "{screen}");
    assert_says(&folder.read("n-brief-2026-04-01-2.html"), &["Audit trail"]);
}

#[test]
fn enter_alone_writes_the_brief_of_a_sound_case_and_records_nothing() {
    let folder = Folder::with_items();
    let before = folder.read("n.case");
    let mut driver = open(&folder);
    assert_says(&driver.press("b"), &["Your conclusion"]);
    driver.press("<Enter><Enter><Enter><Enter><Enter><Enter>n");
    assert_says(&folder.read(BRIEF), &["Will Northland attack?"]);
    assert_eq!(folder.read("n.case"), before);
}

#[test]
fn passing_over_a_stale_conclusion_does_not_vouch_for_it() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press("FAll is calm<Enter><Enter><Enter><Enter>");
    driver.add_item("Mobilised", &["90", "10"]);
    let stale = ["out of date", "for No attack: likely", "Still holds"];
    assert_says(&driver.press("F"), &stale);
    assert_says(
        &driver.press("<Enter><Enter><Enter><Enter><Enter>F"),
        &stale,
    );
    let screen = driver.press("<Enter><Enter><Enter><Enter>y<Enter>");
    assert_says(&screen, &["reaffirmed the conclusion"]);
    assert!(!driver.press("F").contains("out of date"));
}

#[test]
fn a_brief_of_the_past_asks_only_for_its_file() {
    let folder = echoing();
    let before = folder.read("n.case");
    let mut driver = open(&folder);
    assert_says(&driver.press("8k<Enter>b"), &["Write the brief"]);
    let screen = driver.press("<Enter><Enter>");
    assert!(screen.contains("Wrote") && !screen.contains("Mark the"));
    assert_eq!(folder.read("n.case"), before);
}
