//! Several cases at once: the desk, `watch` and `search`. The cases are invented.

use serde_json::json;

use crate::common::{Folder, assert_says};

/// `north.case` has passed a warning level, `port.case` has an overdue indicator and an item due
/// for review, and `quiet.case` needs nothing.
fn three_cases() -> Folder {
    let folder = Folder::new();
    let item = |text: &str, date: &str, first: &str, likelihood: &str| {
        json!({
            "text": text, "date": date, "source": "Heron",
            "likelihoods": {first: likelihood}, "otherwise": "20%",
        })
    };
    let mut indicator = item("The pilots walk out", "2026-03-01", "Strike", "70%");
    indicator["outcome"] = json!("pending");
    indicator["deadline"] = json!("2026-03-20");
    let mut to_review = item(
        "A convoy of vans at the gate",
        "2026-03-02",
        "Strike",
        "40%",
    );
    to_review["review_by"] = json!("2026-03-25");
    let documents = [
        json!({
            "question": "Will the harvest fail?",
            "hypotheses": [{"name": "Fails", "prior": "20%"}, {"name": "Holds"}],
            "evidence": [item("The rains are late", "2026-03-01", "Fails", "40%")],
        }),
        json!({
            "question": "Will the port strike?",
            "hypotheses": [{"name": "Strike", "prior": "20%"}, {"name": "No strike"}],
            "evidence": [indicator, to_review],
        }),
        json!({
            "question": "Will Northland attack?",
            "hypotheses": [{"name": "Attack", "prior": "50%"}, {"name": "No attack"}],
            "evidence": [item("A fuel convoy moves north", "2026-03-02", "Attack", "80%")],
        }),
    ];
    for (name, document) in ["quiet", "port", "north"].iter().zip(documents) {
        folder.write("document.json", document.to_string());
        folder.ok(&format!("import {name}.case document.json"));
    }
    folder.ok("hypothesis warn north.case Attack --above 60%");
    folder
}

#[test]
fn one_search_covers_every_case_in_a_folder() {
    let folder = three_cases();
    let found = folder.json("search CONVOY .");
    let files = [0, 1].map(|n| found["found"][n]["file"].as_str().unwrap());
    assert!(files[0].ends_with("north.case") && files[1].ends_with("port.case"));

    let text = folder.ok("search 'heron north' .");
    assert_says(&text, &["E1  A fuel convoy moves north (Heron)"]);
    assert!(!text.contains("port.case"), "{text}");
    assert_says(
        &folder.ok("search harvest ."),
        &["Question  Will the harvest"],
    );
    assert_says(&folder.ok("search zeppelin ."), &["Nothing matches"]);
}

#[test]
fn a_search_names_a_damaged_case_and_still_reads_the_others() {
    let folder = three_cases();
    folder.write(
        "port.case",
        folder.read("port.case").replace("vans", "cars"),
    );
    let output = folder.run("search convoy .");
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stdout), &["fuel convoy"]);
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["port.case is damaged"],
    );
}

#[test]
fn watch_lists_a_folder_with_the_most_urgent_case_first() {
    let folder = three_cases();
    let text = folder.ok("watch .");
    assert_says(
        &text,
        &[
            "2 of 3 cases need attention.",
            "Warning: Attack is at 80.0%, above 60%",
            "1 indicator overdue: E1 The pilots walk out",
            "1 item due for review: E2 A convoy of vans",
        ],
    );
    let places = ["north.case", "port.case", "quiet.case"].map(|name| text.find(name).unwrap());
    assert!(places.is_sorted(), "{text}");

    let watched = folder.json("watch quiet.case port.case");
    assert_eq!(watched["cases"][0]["attention"][0]["kind"], "overdue");
    assert_eq!(watched["cases"][1]["needs_attention"], false);
    let alone = folder.json("watch port.case");
    assert_eq!(alone["cases"][0], watched["cases"][0]);
    assert_eq!(alone["pending"][0]["id"], "E1");
}

#[test]
fn a_scheduled_watch_says_by_its_status_whether_anything_needs_attention() {
    let folder = three_cases();
    let status = |line: &str| folder.run(line).status.code().unwrap();
    assert_eq!(status("watch ."), 0);
    assert_eq!(status("watch . --check"), 3);
    assert_eq!(status("watch port.case --check"), 3);
    assert_eq!(status("watch quiet.case --check"), 0);
    assert_eq!(
        status("watch quiet.case port.case --check --as-of 2026-03-10"),
        0
    );

    folder.ok("resolve north.case Attack");
    assert_eq!(status("watch quiet.case north.case --check"), 0);
    assert_eq!(status("watch quiet.case gone.case --check"), 1);
}

#[test]
fn watch_names_a_missing_or_damaged_case_and_reports_the_rest() {
    let folder = three_cases();
    folder.write(
        "port.case",
        folder.read("port.case").replace("vans", "cars"),
    );
    let output = folder.run("watch gone.case port.case north.case");
    assert_says(
        &String::from_utf8_lossy(&output.stdout),
        &[
            "3 of 3 cases need attention, with 2 that could not be read",
            "Warning: Attack",
        ],
    );
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["cannot read gone.case", "port.case is damaged"],
    );
}
