//! Files that come back to their case, and markings that people type in their own ways.

use crate::common::*;
use deciban::internals::casework::disclosure::Covers;
use deciban::internals::journal::Journal;

const HEAD: &str = "Date,Evidence,Source,P(E|Attack),P(E|No attack)\n,Prior,,10%,90%\n";
const AIR: &str = "2026-03-02,Air activity is up,Radar,80%,40%\n";
const SECRET: &str = "2026-03-05,ZEBRA says leave is cancelled,Heron,60%,20%\n";
const FUEL: &str = "2026-03-09,Fuel is being stockpiled,Press,90%,30%\n";

/// Three typed items, which take Attack to 14 to 3.
fn three_items() -> Folder {
    let folder = Folder::with_items();
    folder.ok(
        "add n.case 'Bridging gear moved' -l Attack=70% --otherwise 10% --source Imagery \
         --date 2026-03-15",
    );
    folder
}

#[track_caller]
fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.read(file);
    assert!(text.contains(old), "{old} is not in {text}");
    folder.write(file, text.replacen(old, new, 1));
}

#[track_caller]
fn assert_odds(folder: &Folder, odds: f64) {
    assert_near(folder.first("n.case"), odds / (1.0 + odds));
}

#[track_caller]
fn assert_lacks(text: &str, words: &str) {
    assert!(!text.contains(words), "{words} is in {text}");
}

/// All that an unclassified reader is given.
fn released(folder: &Folder) -> String {
    let outputs = [
        ("report n.case --full", "out.md"),
        ("export n.case", "out.json"),
        ("export n.case", "out.csv"),
        ("panel worksheet n.case", "sheet.csv"),
    ];
    let written = outputs.map(|(command, file)| {
        folder.ok(&format!("{command} -o {file} --up-to U --force"));
        folder.read(file)
    });
    written.concat()
}

fn banner(folder: &Folder, command: &str) -> String {
    folder.ok(command).lines().next().unwrap().to_owned()
}

#[test]
fn a_redacted_secret_stays_out_and_its_numbers_still_follow_the_file() {
    let with_ids = "ID,Evidence,Notes,P(E|Attack),P(E|No attack)\n,Prior,,10%,90%\n\
        R-1,Air activity is up,,80%,40%\nR-2,ZEBRA says so,ZEBRA again,60%,20%\n\
        R-3,Fuel is being stockpiled,,90%,30%\n";
    let bare = "Evidence,P(E|Attack),P(E|No attack)\nPrior,10%,90%\n\
        Air activity is up,80%,40%\nZEBRA says so,60%,20%\nFuel is being stockpiled,90%,30%\n";
    for sheet in [&[HEAD, AIR, SECRET, FUEL].concat(), with_ids, bare] {
        let folder = Folder::new();
        folder.write("e.csv", sheet);
        folder.ok("import n.case e.csv");
        folder.ok("redact n.case E2 --reason pasted");
        assert_says(
            &folder.ok("import n.case e.csv --overrule"),
            &["Nothing changed", "still holds words for E2"],
        );
        folder.ok("revise n.case E2 --text 'Leave is off'");
        edit(&folder, "e.csv", "60%,20%", "60%,10%");
        folder.ok("import n.case e.csv --overrule");
        assert_odds(&folder, 4.0);
        assert_lacks(&folder.read("n.case"), "ZEBRA");
        assert_says(&folder.ok("explain n.case E2"), &["Leave is off"]);
    }
}

#[test]
fn an_earlier_export_does_not_bring_a_redacted_secret_back() {
    for file in ["old.csv", "old.xlsx", "old.json"] {
        let folder = three_items();
        folder.ok("revise n.case E2 --text 'ZEBRA says so' --notes 'ZEBRA again'");
        folder.ok(&format!("export n.case -o {file}"));
        folder.ok("redact n.case E2 --reason pasted");
        assert_says(
            &folder.ok(&format!("import n.case {file} --overrule")),
            &["Nothing changed", "still holds words for E2"],
        );
        assert_lacks(&folder.read("n.case"), "ZEBRA");
    }
}

#[test]
fn a_secret_that_was_undone_and_redacted_is_imported_again_without_its_words() {
    let folder = Folder::with_case();
    folder.write("e.csv", [HEAD, AIR, SECRET, FUEL].concat());
    folder.ok("import n.case e.csv");
    folder.ok("undo n.case");
    folder.ok("redact n.case E2 --reason pasted");
    for _ in 0..2 {
        folder.ok("import n.case e.csv");
        assert_odds(&folder, 2.0);
        assert_lacks(&folder.read("n.case"), "ZEBRA");
    }
}

#[test]
fn a_new_row_is_not_taken_for_a_redacted_one_that_has_been_deleted() {
    let folder = Folder::new();
    folder.write("e.csv", [HEAD, AIR, SECRET].concat());
    folder.ok("import n.case e.csv");
    folder.ok("redact n.case E2 --reason pasted");
    folder.write("e.csv", [HEAD, AIR, FUEL].concat());
    folder.ok("import n.case e.csv");
    assert_odds(&folder, 2.0);
    assert_says(&folder.ok("explain n.case E3"), &["Fuel is being"]);
}

#[test]
fn a_panel_sheet_does_not_bring_a_redacted_submission_back() {
    let folder = Folder::with_items();
    folder.write(
        "ann.csv",
        "Assessor,Item,Evidence,P(E|Attack),P(E|No attack)\nAnn,E1,,70%,30%\nAnn,New,ZEBRA says so,,\n",
    );
    folder.ok("panel import n.case ann.csv");
    folder.ok("panel decide n.case 1 --accept");
    folder.ok("redact n.case E3 --reason pasted");
    assert_says(&folder.ok("panel import n.case ann.csv"), &["redacted"]);
    assert_lacks(&folder.read("n.case"), "ZEBRA");
}

#[test]
fn new_words_keep_the_marking_under_which_they_were_written() {
    let folder = Folder::new();
    folder.write(
        "e.csv",
        "Evidence,Classification,P(E|Attack),P(E|No attack)\nAir activity is up,S,80%,40%\n\
         Talks have resumed,U,20%,40%\n",
    );
    folder.ok("import n.case e.csv");
    folder.ok("revise n.case E1 --classification U");
    edit(&folder, "e.csv", "80%", "90%");
    folder.ok("import n.case e.csv");
    assert_says(&folder.ok("explain n.case E1"), &["(U) Air"]);
    edit(&folder, "e.csv", "is up", "is up says ZEBRA");
    folder.ok("import n.case e.csv");
    assert_says(
        &folder.ok("explain n.case E1"),
        &["(S) Air activity is up says ZEBRA"],
    );
    assert_lacks(&released(&folder), "ZEBRA");
}

#[test]
fn rows_keep_their_files_marking_after_the_case_has_been_lowered() {
    let folder = Folder::new();
    folder.write("e.csv", ["SECRET\n", HEAD, AIR, FUEL].concat());
    folder.ok("import n.case e.csv");
    folder.ok("set n.case --classification U");
    folder.write("e.csv", ["SECRET\n", HEAD, AIR, FUEL, SECRET].concat());
    edit(&folder, "e.csv", "is up", "is up says ZEBRA");
    folder.ok("import n.case e.csv");
    assert_eq!(folder.json("show n.case")["classification"], "U");
    assert_odds(&folder, 2.0);
    let released = released(&folder);
    assert_lacks(&released, "ZEBRA");
    assert_says(&released, &["Fuel is being stockpiled"]);
}

#[test]
fn a_marking_typed_among_the_words_is_a_marking() {
    for change in [
        "revise n.case E2 --text '(TS//SI) ZEBRA intercept'",
        "revise n.case E2 --rationale '(TS//SI) ZEBRA intercept' --classification U",
        "revise n.case E2 --notes '(U) Checked. (ts//si) ZEBRA intercept'",
        "revise n.case E2 --notes 'Marking: TS//SI; From: ZEBRA'",
        "revise n.case E2 -l Attack=70% --reason '(TS//SI) ZEBRA intercept'",
        "set n.case --notes '(TS//SI) ZEBRA intercept'",
    ] {
        let folder = three_items();
        folder.ok("set n.case --classification U");
        folder.ok(change);
        assert_lacks(&released(&folder), "ZEBRA");
        folder.ok("report n.case --full -o all.md");
        assert_says(&folder.read("all.md"), &["TOP SECRET//SI"]);
        assert_eq!(banner(&folder, "log n.case"), "TOP SECRET//SI");
        folder.ok("export n.case -o all.csv");
        assert_says(&folder.ok("import n.case all.csv"), &["Nothing changed"]);
    }
}

#[test]
fn a_typed_marking_is_shown_once_and_a_list_letter_is_none() {
    let folder = three_items();
    folder.ok("revise n.case E1 --text '(S) Air activity is up' --classification SECRET");
    folder.ok("revise n.case E2 --text '(c) Leave' --notes '(a) one. (b) two. (c) three'");
    assert_says(&folder.ok("explain n.case E1"), &["E1 (S) Air"]);
    assert_says(&released(&folder), &["(c) Leave"]);
    folder.ok("set n.case --question '(S) Will ZEBRA attack?'");
    let said = folder.refused("report n.case -o q.md --up-to U");
    assert_says(&said, &["marked SECRET"]);
}

#[test]
fn a_sheets_banner_marks_the_case_and_is_neither_its_question_nor_an_item() {
    for line in ["SECRET//NOFORN\n", "Classification:,SECRET//NOFORN\n"] {
        let folder = Folder::new();
        folder.write("e.csv", [line, "Will they?\n", HEAD, AIR, line].concat());
        folder.ok("import n.case e.csv");
        let shown = folder.json("show n.case");
        assert_eq!(shown["classification"], "SECRET//NOFORN");
        assert_eq!(shown["question"], "Will they?");
        assert_eq!(shown["unassessed"], serde_json::json!([]));
    }
}

#[test]
fn a_column_of_markings_is_known_under_its_usual_headings() {
    for (heading, cell, expected) in [
        ("Marking", "C", "CONFIDENTIAL"),
        ("Security marking", "S//NF", "SECRET//NOFORN"),
        ("Protective Marking", "Geheim", "GEHEIM"),
        ("TLP", "Amber", "TLP:AMBER"),
        ("Sensitivity", "Secret", "SECRET"),
    ] {
        let folder = Folder::new();
        let sheet = format!(
            "Evidence,{heading},P(E|Attack),P(E|No attack)\nAir is busy,,80%,40%\n\
             ZEBRA says so,{cell},60%,20%\n"
        );
        folder.write("e.csv", sheet);
        folder.ok("import n.case e.csv");
        assert_eq!(banner(&folder, "show n.case"), expected);
        assert_lacks(&released(&folder), "ZEBRA");
    }
}

#[test]
fn its_own_export_does_not_raise_a_cases_marking() {
    for file in ["m.csv", "m.xlsx", "m.json"] {
        let folder = three_items();
        folder.ok("set n.case --classification U");
        folder.ok("revise n.case E2 --classification SECRET");
        folder.ok(&format!("export n.case -o {file}"));
        let import = format!("import n.case {file}");
        assert_says(&folder.ok(&import), &["Nothing changed"]);
        folder.ok("revise n.case E2 --classification U");
        folder.ok(&import);
        assert_eq!(folder.json("show n.case")["classification"], "U", "{file}");
    }
}

#[test]
fn a_marking_that_someone_raised_in_an_export_is_taken() {
    let folder = three_items();
    folder.ok("set n.case --classification UNCLASSIFIED");
    folder.ok("export n.case -o m.csv");
    let raised = folder.read("m.csv").replace("UNCLASSIFIED", "SECRET");
    folder.write("m.csv", raised);
    folder.ok("import n.case m.csv --overrule");
    assert_eq!(folder.json("show n.case")["classification"], "SECRET");
}

#[test]
fn an_export_comes_back_after_a_hypothesis_is_renamed() {
    let folder = three_items();
    folder.ok("export n.case -o m.csv");
    folder.ok("export n.case -o m.xlsx");
    folder.ok("hypothesis rename n.case Attack Invasion");
    assert_says(&folder.ok("import n.case m.xlsx"), &["Nothing changed"]);
    edit(&folder, "m.csv", "70%", "35%");
    folder.ok("import n.case m.csv");
    assert_odds(&folder, 7.0 / 3.0);
}

#[test]
fn an_export_under_aliases_is_edited_and_comes_back_under_the_names() {
    for file in ["m.csv", "m.json"] {
        let folder = three_items();
        folder.ok("hypothesis rename n.case Attack 'Heron is right'");
        folder.ok("revise n.case E2 --text 'Heron says leave is off' --notes 'Ask Heron'");
        folder.ok("source n.case Heron --alias 'an agent' --grade A");
        folder.ok(&format!("export n.case -o {file}"));
        folder.ok("export n.case -o m.xlsx");
        assert_lacks(&folder.read(file), "Heron");
        for unedited in [file, "m.xlsx"] {
            let said = folder.ok(&format!("import n.case {unedited}"));
            assert_says(&said, &["Nothing changed"]);
        }
        folder.ok("source n.case Heron --alias 'a friend'");
        edit(&folder, file, "Ask an agent", "Ask an agent again");
        let found = folder.json(&format!("import n.case {file} --overrule"));
        assert_eq!(found["differences"].as_array().unwrap().len(), 1);
        assert_eq!(found["differences"][0]["file"], "Ask Heron again");
        assert_eq!(folder.json("show n.case")["counted"], 3);
    }
}

#[test]
fn a_worksheet_under_aliases_comes_back_filled() {
    let folder = Folder::with_items();
    folder.ok("hypothesis rename n.case Attack 'Heron is right'");
    folder.ok("source n.case Heron --alias 'an agent'");
    folder.ok("panel worksheet n.case -o ann.csv");
    edit(&folder, "ann.csv", "is up,,", "is up,70%,30%");
    edit(&folder, "ann.csv", "New,,,,,", "New,Guns moved,,,,an agent");
    folder.ok("panel import n.case ann.csv");
    assert_eq!(folder.json("panel show n.case")["assessors"][0]["rated"], 1);
    folder.ok("panel decide n.case 1 --accept");
    assert_eq!(folder.read("n.case").matches("an agent").count(), 1);
}

#[test]
fn a_surname_is_hidden_with_the_name_or_else_pointed_out() {
    let folder = three_items();
    folder.ok("revise n.case E2 --source 'Colonel Ivanov' --reason 'Ivanov passed polygraph'");
    folder.ok("revise n.case E1 --notes 'Colonel Smith agrees'");
    folder.ok("revise n.case E3 --source 'Northland Embassy'");
    folder.ok("source n.case 'Colonel Ivanov' --alias 'an officer'");
    folder.ok("source n.case 'Northland Embassy' --alias 'a mission'");
    assert_says(
        &folder.ok("report n.case --full -o all.md"),
        &["\"Northland\", a part of the name Northland Embassy, stands in the question"],
    );
    let brief = folder.read("all.md");
    assert_lacks(&brief, "Ivanov");
    assert_says(
        &brief,
        &["an officer passed", "Colonel Smith", "Will Northland"],
    );
}

#[test]
fn a_quotation_of_a_withheld_item_is_withheld_and_survives_the_way_back() {
    let folder = three_items();
    folder.ok("revise n.case E2 --text '(S) The ZEBRA brigade has left its barracks by night'");
    folder.ok(
        "revise n.case E1 --rationale 'Fits \"the ZEBRA brigade has left its barracks by night\".'",
    );
    folder.ok("revise n.case E3 --notes 'Since ZEBRA brigade has left its base'");
    let released = released(&folder);
    assert_lacks(&released, "ZEBRA");
    assert_says(&released, &["Since [withheld] base"]);
    for file in ["out.csv", "out.json"] {
        let said = folder.ok(&format!("import n.case {file} --overrule"));
        assert_says(&said, &["Nothing changed"]);
    }
}

#[test]
fn a_row_deleted_from_an_export_is_named() {
    for id in ["E1", "E2", "E3"] {
        let folder = three_items();
        folder.ok("export n.case -o m.csv");
        let sheet = folder.read("m.csv");
        let kept = sheet.lines().filter(|line| !line.starts_with(id));
        folder.write("m.csv", kept.collect::<Vec<_>>().join("\n"));
        let said = folder.ok("import n.case m.csv");
        assert_says(&said, &[&format!("until retracted: {id}\n")]);
    }
}

#[test]
fn commands_print_the_banner_of_the_whole_case() {
    let folder = three_items();
    folder.ok("set n.case --classification U");
    folder.ok("revise n.case E2 --classification S//NF");
    for command in ["show", "analyze", "log", "watch", "diff", "sources"] {
        let line = format!("{command} n.case");
        assert_eq!(banner(&folder, &line), "SECRET//NOFORN", "{command}");
    }
}

#[test]
fn a_banner_that_follows_the_case_rises_and_falls_with_it() {
    let folder = Folder::with_items();
    let mut journal = Journal::open(&folder.path("n.case")).unwrap();
    let mut covers = Covers::of(journal.case(), None);
    let steps = [
        ("revise n.case E1 --classification SECRET", "SECRET"),
        ("revise n.case E2 --classification SECRET", "SECRET"),
        ("revise n.case E1 --classification CONFIDENTIAL", "SECRET"),
        (
            "revise n.case E2 --classification CONFIDENTIAL",
            "CONFIDENTIAL",
        ),
        ("add n.case '(TS) An intercept'", "TOP SECRET"),
        // The trail still has its words.
        ("undo n.case", "TOP SECRET"),
    ];
    for (line, banner) in steps {
        folder.ok(line);
        journal.refresh();
        covers.follow(journal.history());
        assert_eq!(covers.banner_over(journal.case(), false), banner, "{line}");
    }
}
