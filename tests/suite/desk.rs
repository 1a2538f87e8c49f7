//! Several cases at once: the desk, `watch` and `search`. The cases are invented.

use serde_json::json;

use crate::common::{Driver, Folder, assert_says, eventually};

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

/// The desk of a user who has opened each of the three cases, the quiet one last.
fn desk(folder: &Folder) -> Driver {
    for name in ["north.case", "port.case", "quiet.case"] {
        Driver::file(&folder.path(name));
    }
    let mut driver = Driver::new(&folder.path("home"));
    driver.settle();
    driver
}

#[test]
fn the_desk_puts_the_most_urgent_case_first_and_the_examples_step_aside() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    let screen = driver.screen();
    assert_says(
        &screen,
        &[
            "2 of 3 cases need attention",
            "Attack is likely (80.0%)",
            "Warning: Attack is at 80.0%, above 60%",
            "1 indicator overdue: E1 The pilots walk out",
            "▄▄▄▄▄▄▆▆▆▆▆▆",
        ],
    );
    let places = ["Northland", "the port", "the harvest"].map(|it| screen.find(it).unwrap());
    assert!(places.is_sorted(), "{screen}");
    assert!(!screen.contains("Examples"), "{screen}");
    assert_says(&driver.press("e"), &["Examples", "cable"]);
}

#[test]
fn enter_goes_to_the_thing_that_needs_attention_and_one_key_comes_back() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    let asked = driver.press("<Down><Enter>");
    assert_says(&asked, &["An indicator is overdue", "The pilots walk out"]);
    assert_says(&driver.press("no"), &[">Will the port strike?", "1 of 2"]);

    assert_says(&driver.press("<Right>"), &["1 item due for review"]);
    let arrived = driver.press("<Enter>");
    assert!(!arrived.contains("An indicator is overdue"), "{arrived}");
    assert_eq!(arrived.matches('>').count(), 1, "{arrived}");
    let selected = arrived.lines().find(|line| line.contains('>')).unwrap();
    assert_says(selected, &["E2"]);
}

#[test]
fn the_desk_shows_a_move_since_the_case_was_opened_without_being_asked() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    assert_says(&driver.screen(), &["opened today"]);
    folder.ok("add quiet.case 'Locusts' --likelihood Fails=60% --otherwise 10% --date 2026-03-05");
    eventually(|| {
        driver.app.tick();
        driver.screen().contains("up from 33.3% today")
    });
    assert_says(&driver.screen(), &["Fails is likely (75.0%)"]);
}

#[test]
fn a_missing_damaged_or_locked_case_is_named_and_holds_up_no_other() {
    let folder = three_cases();
    drop(desk(&folder));
    std::fs::remove_file(folder.path("quiet.case")).unwrap();
    folder.write(
        "port.case",
        folder.read("port.case").replace("vans", "cars"),
    );
    let mut driver = Driver::new(&folder.path("home"));
    assert_says(
        &driver.screen(),
        &[
            "port.case",
            "This file is damaged",
            "quiet.case",
            "Moved or deleted",
            "Warning: Attack",
        ],
    );
    assert_says(&driver.press("<Enter>"), &["deciban recover"]);
    assert!(!driver.press("<End>x<Up>").contains("quiet.case"));

    let writer = std::fs::File::open(folder.path("port.case")).unwrap();
    writer.lock().unwrap();
    let mut driver = Driver::new(&folder.path("home"));
    eventually(|| {
        driver.app.tick();
        driver.draw();
        driver.last_drawn().contains("Warning: Attack")
    });
    assert!(!driver.screen().contains("Reading"));
}

#[test]
fn a_search_from_the_desk_opens_the_item_and_comes_back_to_its_results() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    assert_says(
        &driver.press("/convoy"),
        &["2 results in 2 cases", "fuel convoy", "vans"],
    );
    let arrived = driver.press("<Enter><Down><Enter>");
    assert_says(&arrived, &["Will the port strike?", "back to the desk"]);
    let selected = arrived.lines().find(|line| line.contains('>')).unwrap();
    assert_says(selected, &["E2"]);
    assert_says(&driver.press("o"), &["2 results in 2 cases"]);
    assert_says(&driver.press("<Esc>"), &["Warning: Attack"]);
}

#[test]
fn what_the_desk_keeps_is_private_holds_no_words_and_can_be_deleted() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    folder.ok("redact port.case E2 --reason 'a name'");
    for name in ["home/recent.ron", "home/opened.ron"] {
        let kept = folder.read(name);
        assert!(!kept.contains("strike") && !kept.contains("vans"), "{kept}");
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert_eq!(folder.path(name).metadata().unwrap().mode() & 0o077, 0);
        }
    }
    driver.press("/vans");
    eventually(|| {
        driver.app.tick();
        driver.screen().contains("No case on the desk has")
    });

    std::fs::remove_file(folder.path("home/opened.ron")).unwrap();
    let screen = Driver::new(&folder.path("home")).screen();
    assert_says(&screen, &["Attack is likely (80.0%)"]);
}

#[test]
fn a_source_burned_in_one_case_is_flagged_in_the_others_that_lean_on_it() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    folder.ok("source north.case Heron --retract-all --reason 'a fabricator'");
    let flag = "Heron is burned in north.case. Without it, Fails 33.3% → 20.0%";
    assert_says(&folder.ok("watch"), &[flag]);
    eventually(|| {
        driver.app.tick();
        driver.screen().contains(flag)
    });
    assert_says(
        &driver.press("<Enter>"),
        &["Will the harvest fail?", ">Heron"],
    );
}

#[test]
fn a_case_that_is_dealt_with_gives_way_to_the_next_that_needs_attention() {
    let folder = three_cases();
    let mut driver = desk(&folder);
    driver.press("<Enter>");
    folder.ok("hypothesis warn north.case Attack --above 95%");
    assert_says(&driver.press("o"), &[">Will the port strike?"]);
}

#[test]
fn a_close_race_names_its_leader_whole_where_two_names_would_be_cut() {
    let folder = Folder::new();
    folder.ok("new n.case -q Why? -H 'An honest error=40%' -H 'A foreign service=35%' -H Other");
    let screen = Driver::file(&folder.path("n.case")).press("o");
    assert_says(&screen, &["No clear lead: An honest error 40.0%."]);
}
