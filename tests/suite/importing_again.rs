//! A file and a case that have both moved on since the one was imported into the other.

use deciban::internals::journal::record::Hash;
use serde_json::{Value, json};

use crate::common::driver::Driver;
use crate::common::*;

const HEAD: &str = "Date,Evidence,Source,P(E|Attack),P(E|No attack)\n,Prior,,10%,90%\n";
const AIR: &str = "2026-03-02,Air activity is up,Radar,80%,40%\n";
const LEAVE: &str = "2026-03-05,Leave is cancelled,Heron,60%,20%\n";
const FUEL: &str = "2026-03-09,Fuel is being stockpiled,Heron,90%,30%\n";
const TALKS: &str = "2026-03-12,Talks have resumed,Press,20%,40%\n";

/// `n.case`, made from the three rows of `evidence.csv`. Attack is at 2 to 1.
fn imported() -> Folder {
    let folder = Folder::new();
    folder.write("evidence.csv", [HEAD, AIR, LEAVE, FUEL].concat());
    folder.ok("import n.case evidence.csv");
    folder
}

#[track_caller]
fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.read(file);
    assert!(text.contains(old), "{old} is not in {text}");
    folder.write(file, text.replacen(old, new, 1));
}

fn document(folder: &Folder) -> Value {
    let _ = std::fs::remove_file(folder.path("now.json"));
    folder.ok("export n.case -o now.json");
    serde_json::from_str(&folder.read("now.json")).unwrap()
}

fn items(folder: &Folder) -> Vec<Value> {
    document(folder)["evidence"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_odds(folder: &Folder, odds: f64) {
    assert_near(folder.first("n.case"), odds / (1.0 + odds));
}

#[test]
fn only_what_changed_in_the_file_is_applied() {
    let folder = imported();
    folder.ok("revise n.case E1 -l Attack=40% --classification SECRET");
    folder.ok("revise n.case E3 --text 'Depots are full'");
    folder.write("evidence.csv", [HEAD, AIR, LEAVE, FUEL, TALKS].concat());
    edit(&folder, "evidence.csv", "80%,40%", "80%,20%");
    assert_says(
        &folder.ok("import n.case evidence.csv --dry-run"),
        &[
            "Changed: E1 (SECRET) \"Air activity is up\", likelihood for No attack: 40% → 20%",
            "likelihood for Attack: 40%, where the file still has 80%",
            "New: E4 \"Talks have resumed\", 20% / 40%",
        ],
    );
    folder.ok("import n.case evidence.csv");
    assert_odds(&folder, 1.0);
    let items = items(&folder);
    assert_eq!(items.len(), 4);
    assert_eq!(items[0]["classification"], "SECRET");
    assert_eq!(items[2]["text"], "Depots are full");
    assert_says(
        &folder.ok("import n.case evidence.csv"),
        &["Nothing changed"],
    );
}

#[test]
fn a_conflict_changes_nothing_and_is_shown_until_it_is_settled() {
    let folder = imported();
    folder.ok("revise n.case E1 -l Attack=40%");
    edit(&folder, "evidence.csv", "80%,40%", "60%,20%");
    for _ in 0..2 {
        assert_says(
            &folder.ok("import n.case evidence.csv"),
            &["keeps its own likelihood for Attack, 40%; the file has 60%"],
        );
        assert_odds(&folder, 2.0);
    }
    assert_eq!(
        folder.json("import n.case evidence.csv --dry-run")["differences"],
        json!([{"id": "E1", "what": "likelihood for Attack", "case": "40%", "file": "60%",
            "verdict": "conflict"}])
    );
    folder.ok("import n.case evidence.csv --overrule");
    assert_odds(&folder, 3.0);
    folder.ok("undo n.case");
    assert_eq!(folder.json("import n.case evidence.csv")["conflicts"], 1);
}

#[test]
fn a_change_made_on_both_sides_alike_is_remembered() {
    let folder = imported();
    folder.ok("revise n.case E1 -l Attack=40%");
    edit(&folder, "evidence.csv", "80%", "40%");
    folder.ok("import n.case evidence.csv");
    edit(&folder, "evidence.csv", "40%,40%", "20%,40%");
    folder.ok("import n.case evidence.csv");
    assert_odds(&folder, 0.5);
}

#[test]
fn rows_are_followed_when_reworded_redated_reordered_and_copied_to_another_name() {
    for name in ["evidence.csv", "evidence (2).csv"] {
        let folder = imported();
        let leave = LEAVE.replace("Leave is cancelled", "No soldier may go home");
        let fuel = FUEL.replace("03-09", "03-10");
        folder.write(name, [HEAD, &fuel, TALKS, &leave, AIR].concat());
        folder.ok(&format!("import n.case '{name}'"));
        let items = items(&folder);
        assert_eq!(items.len(), 4, "{name}");
        assert_eq!(items[1]["text"], "No soldier may go home");
        assert_eq!(items[2]["date"], "2026-03-10");
        assert_odds(&folder, 1.0);
    }
}

#[test]
fn a_file_under_a_new_name_counts_nothing_twice_however_much_it_was_edited() {
    let leave = LEAVE.replace("Leave is cancelled", "No soldier may go home");
    let fuel = FUEL.replace("03-09", "03-10");
    let air = AIR.replace("is up", "was up");
    for (rows, revised, left_out) in [
        ([AIR, LEAVE, &fuel].concat(), 1, 0),
        ([AIR, &leave, &fuel].concat(), 0, 2),
        (air, 0, 1),
    ] {
        let folder = imported();
        folder.write("final.csv", [HEAD, &rows].concat());
        let plan = folder.json("import n.case final.csv --dry-run");
        assert_eq!(plan["would_add"], 0, "{rows}");
        assert_eq!(plan["would_revise"], revised);
        assert_eq!(plan["lookalikes"].as_array().unwrap().len(), left_out);
    }
}

#[test]
fn an_old_copy_reverts_nothing() {
    let folder = imported();
    folder.write("old.csv", folder.read("evidence.csv"));
    folder.write("new.csv", folder.read("evidence.csv").replace("80%", "40%"));
    folder.ok("import n.case new.csv");
    for file in ["evidence.csv", "old.csv", "old.csv"] {
        folder.ok(&format!("import n.case {file}"));
        assert_odds(&folder, 1.0);
    }
}

#[test]
fn a_row_that_may_be_an_edit_is_left_out_until_the_user_says() {
    for (choice, count, odds) in [("same", 3, 4.0 / 3.0), ("new", 4, 4.0)] {
        let folder = imported();
        let doubtful = "2026-03-11,Fuel is still being stockpiled,Heron,60%,30%\n";
        folder.write("evidence.csv", [HEAD, AIR, LEAVE, doubtful].concat());
        assert_says(
            &folder.ok("import n.case evidence.csv"),
            &["may be new, or an edit of E3", "--lookalikes"],
        );
        assert_odds(&folder, 2.0);
        folder.ok(&format!("import n.case evidence.csv --lookalikes {choice}"));
        assert_eq!(items(&folder).len(), count);
        assert_odds(&folder, odds);
        assert_says(
            &folder.ok("import n.case evidence.csv"),
            &["Nothing changed"],
        );
    }
}

#[test]
fn the_same_words_on_another_day_in_another_file_are_a_new_item() {
    let folder = imported();
    folder.write("april.csv", [HEAD, &AIR.replace("03-02", "04-02")].concat());
    folder.ok("import n.case april.csv");
    assert_odds(&folder, 4.0);
}

#[test]
fn a_deleted_row_stays_in_the_case_and_a_retracted_item_stays_retracted() {
    let folder = imported();
    folder.ok("retract n.case E1 --reason mistaken");
    folder.write("evidence.csv", [HEAD, AIR, FUEL].concat());
    let said = folder.ok("import n.case evidence.csv --overrule");
    assert_says(&said, &["no longer in the file", "E2"]);
    assert_odds(&folder, 1.0);
}

#[test]
fn identical_rows_stay_separate_and_each_keeps_its_own_revision() {
    let folder = Folder::new();
    folder.write("evidence.csv", [HEAD, AIR, AIR].concat());
    folder.ok("import n.case evidence.csv");
    folder.ok("revise n.case E1 -l Attack=40%");
    folder.write("evidence.csv", [HEAD, AIR, AIR, AIR].concat());
    folder.ok("import n.case evidence.csv");
    assert_odds(&folder, 4.0 / 9.0);
}

#[test]
fn an_import_that_was_undone_is_forgotten() {
    let folder = imported();
    folder.ok("undo n.case");
    folder.ok("import n.case evidence.csv");
    assert_eq!(items(&folder).len(), 3);
    assert_odds(&folder, 2.0);
}

#[test]
fn the_id_and_retracted_columns_are_honoured() {
    for ids in [["E7", "E4"], ["R-7", "R-4"]] {
        let folder = Folder::new();
        let sheet = |second: &str| {
            let head = "ID,Date,Evidence,Attack,No attack,Retracted";
            let rows = format!("{},2026-03-02,Air,80%,40%,\n{},{second}\n", ids[0], ids[1]);
            folder.write("s.csv", format!("{head}\n{rows}"));
            folder.ok("import n.case s.csv");
        };
        sheet("2026-03-03,Leave,60%,20%,");
        sheet("2026-03-08,Nobody goes home,80%,20%,");
        assert_odds(&folder, 8.0);
        sheet("2026-03-08,Nobody goes home,80%,20%,yes");
        assert_odds(&folder, 2.0);
        sheet("2026-03-08,Nobody goes home,80%,20%,");
        assert_odds(&folder, 8.0);
    }
}

#[test]
fn another_cases_ids_overwrite_nothing_and_its_retractions_are_kept() {
    for file in ["other.csv", "other.case"] {
        let folder = Folder::with_items();
        folder.write("s.csv", [HEAD, FUEL, TALKS].concat());
        folder.ok("import other.case s.csv");
        folder.ok("retract other.case E2 --reason mistaken");
        folder.ok("export other.case -o other.csv");
        folder.ok(&format!("import n.case {file}"));
        assert_eq!(items(&folder)[3]["retracted"], true);
        assert_odds(&folder, 2.0);
    }
}

#[test]
fn a_marking_is_never_lowered_unasked() {
    let folder = Folder::new();
    folder.write(
        "s.csv",
        "Evidence,Attack,No attack,Classification\nAir,80%,40%,SECRET\n",
    );
    folder.ok("import n.case s.csv");
    edit(&folder, "s.csv", "SECRET", "UNCLASSIFIED");
    assert_says(&folder.ok("import n.case s.csv"), &["may be lower"]);
    assert_eq!(items(&folder)[0]["classification"], "SECRET");
    folder.ok("import n.case s.csv --overrule");
    assert_eq!(items(&folder)[0]["classification"], "UNCLASSIFIED");
}

#[test]
fn an_edited_export_brings_back_its_edits_and_nothing_else() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E1 -l Attack=40%");
    folder.ok("add n.case Rumour -l Attack=90% --otherwise 10% --date 2026-03-20");
    folder.ok("export n.case -o out.csv");
    folder.ok("undo n.case");
    folder.ok("revise n.case E2 -l Attack=40%");
    edit(
        &folder,
        "out.csv",
        "Air activity is up,40%",
        "Many more sorties,20%",
    );
    let said = folder.ok("import n.case out.csv");
    assert_says(&said, &["was E3, which has been undone"]);
    assert!(!said.contains("Conflict"), "{said}");
    assert_eq!(items(&folder)[0]["text"], "Many more sorties");
    assert_odds(&folder, 1.0 / 9.0);
}

#[test]
fn the_export_of_a_changing_question_is_placed_in_its_history_too() {
    let folder = Folder::with_items();
    folder.ok("set n.case --half-life 90");
    folder.ok("revise n.case E1 -l Attack=70%");
    folder.ok("export n.case -o out.csv");
    folder.ok("revise n.case E2 -l Attack=40%");
    edit(&folder, "out.csv", "is up,70%", "is up,20%");
    edit(&folder, "out.csv", "90.0", "30");
    assert_eq!(folder.json("import n.case out.csv")["conflicts"], 0);
    let now = document(&folder);
    assert_eq!(now["half_life_days"], 30.0);
    assert_eq!(now["evidence"][0]["likelihoods"]["Attack"], "20%");
    assert_eq!(now["evidence"][1]["likelihoods"]["Attack"], "40%");
}

#[test]
fn an_edited_document_of_typed_items_counts_nothing_twice() {
    let folder = Folder::with_items();
    folder.ok("export n.case -o out.json");
    folder.ok("revise n.case E2 -l Attack=40%");
    edit(
        &folder,
        "out.json",
        "Air activity is up",
        "Many more sorties",
    );
    for _ in 0..2 {
        assert_eq!(folder.json("import n.case out.json")["conflicts"], 1);
    }
    assert_eq!(items(&folder)[0]["text"], "Many more sorties");
    assert_odds(&folder, 4.0 / 9.0);
}

#[test]
fn priors_sources_and_settings_are_settled_value_by_value() {
    let folder = Folder::new();
    let write = |prior: &str, grade: &str, trust: &str, overlap: &str, holds: &str| {
        let document = json!({
            "question": "Attack?",
            "hypotheses": [{"name": "Attack", "prior": prior}, {"name": "No attack"}],
            "sources": [{"name": "Heron", "grade": grade, "trust": trust}],
            "clusters": [{"name": "Echo", "overlap": overlap}],
            "assumptions": [{"name": "No floods", "holds": holds}],
            "evidence": [{"text": "Air", "likelihoods": {"Attack": "80%"}, "otherwise": "40%"}],
        });
        folder.write("d.json", document.to_string());
    };
    write("10%", "B", "90%", "50%", "80%");
    folder.ok("import n.case d.json");
    folder.ok("source n.case Heron --trust 30%");
    folder.ok("cluster n.case Echo --overlap 70%");
    write("20%", "C", "90%", "60%", "40%");
    for _ in 0..2 {
        let said = folder.ok("import n.case d.json");
        assert_says(
            &said,
            &["keeps its own overlap for Echo, 70%; the file has 60%"],
        );
    }
    let now = document(&folder);
    assert_eq!(now["hypotheses"][0]["prior"], "20%");
    assert_eq!(now["sources"][0]["grade"], "C");
    assert_eq!(now["sources"][0]["trust"], "30%");
    assert_eq!(now["assumptions"][0]["holds"], "40%");
}

#[test]
fn a_hypothesis_that_was_renamed_still_answers_to_the_sheets_name() {
    let folder = imported();
    folder.ok("hypothesis rename n.case Attack Invasion");
    edit(&folder, "evidence.csv", "80%", "40%");
    folder.ok("import n.case evidence.csv");
    assert_odds(&folder, 1.0);
}

/// The same records as format 1 had them, in which an import does not end with what was said.
fn in_format_1(case: &str) -> String {
    let mut records = String::new();
    let mut hash = None;
    for line in case.lines() {
        let (body, _) = line.rsplit_once(",hash:").unwrap();
        let mut body = body.replace("format:2", "format:1");
        if let Some(start) = body.find(",Said(") {
            body.replace_range(start..body.rfind("])),").unwrap(), "");
        }
        let next = Hash::of(hash, body.as_bytes());
        records += &format!("{body},hash:\"{next}\")\n");
        hash = Some(next);
    }
    records
}

#[test]
fn an_import_recorded_in_format_1_is_remembered_too() {
    let folder = imported();
    edit(&folder, "evidence.csv", "60%,20%", "40%,20%");
    folder.ok("import n.case evidence.csv");
    folder.ok("revise n.case E1 -l Attack=40% --classification SECRET");
    folder.write("n.case", in_format_1(&folder.read("n.case")));
    assert_says(
        &folder.ok("import n.case evidence.csv"),
        &["Nothing changed"],
    );
    edit(&folder, "evidence.csv", "10%,90%", "50%,50%");
    edit(&folder, "evidence.csv", "40%,20%", "80%,20%");
    folder.ok("import n.case evidence.csv");
    assert_eq!(items(&folder)[0]["classification"], "SECRET");
    assert_odds(&folder, 12.0);
}

#[test]
fn a_first_import_records_no_row_twice() {
    let case = imported().read("n.case");
    assert_eq!(case.matches("Air activity is up").count(), 1);
}

#[test]
fn opening_a_sheet_offers_its_case_and_the_preview_names_the_conflict() {
    let folder = Folder::new();
    folder.write("n.csv", [HEAD, AIR, LEAVE, FUEL].concat());
    folder.ok("import n.case n.csv");
    folder.ok("revise n.case E1 -l Attack=40%");
    edit(&folder, "n.csv", "80%", "20%");
    let mut driver = Driver::file(&folder.path("n.csv"));
    assert_says(&driver.screen(), &["n.case is beside n.csv"]);
    let preview = driver.press("i");
    assert_says(
        &preview,
        &["1 conflict", "Air activity is up", "the file has 20%"],
    );
    let take_the_files = "<Right><Enter><Enter>";
    driver.press(take_the_files);
    assert_odds(&folder, 0.5);
}
