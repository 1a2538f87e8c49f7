//! What briefs, exports and worksheets give away, and the banners that they go out under.

use std::io::Read;

use deciban::internals::case::{Field, Weakness};
use serde_json::json;

use crate::common::*;
use crate::dismissing::dismiss;
use crate::workbench::open;

/// Each command that writes something for others, and the file that it writes.
const OUTPUTS: [(&str, &str); 15] = [
    ("report", "brief.html"),
    ("report", "brief.md"),
    ("report", "chart.svg"),
    ("report --full", "full.html"),
    ("report --full", "full.md"),
    ("export", "out.csv"),
    ("export", "out.xlsx"),
    ("export", "out.json"),
    ("export", "out.ron"),
    ("export", "out.xmlbif"),
    ("panel worksheet", "sheet.csv"),
    ("panel worksheet", "sheet.xlsx"),
    ("panel worksheet", "sheet.html"),
    ("panel worksheet --form", "form.csv"),
    ("panel worksheet --form", "form.xlsx"),
];

/// All the text in a file, or in every part of a workbook.
fn text_of(folder: &Folder, file: &str) -> String {
    if !file.ends_with(".xlsx") {
        return folder.read(file);
    }
    let workbook = std::fs::File::open(folder.path(file)).unwrap();
    let mut archive = zip::ZipArchive::new(workbook).unwrap();
    let mut text = String::new();
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).unwrap();
        part.read_to_string(&mut text).unwrap();
    }
    text
}

fn written(folder: &Folder, command: &str, file: &str) -> String {
    folder.ok(&format!("{command} -o {file}"));
    text_of(folder, file)
}

fn every_output(folder: &Folder, flags: &str) -> Vec<(&'static str, String)> {
    let write = |(command, file)| {
        let text = written(folder, &format!("{command} n.case {flags}"), file);
        (file, text)
    };
    OUTPUTS.into_iter().map(write).collect()
}

#[track_caller]
fn assert_lacks(file: &str, text: &str, words: &[&str]) {
    let text = text.to_lowercase();
    for word in words {
        // Any short word may turn up by chance in a font that is written in base 64.
        let mut lines = text.lines().filter(|it| !it.contains("data:font/"));
        let line = lines.find(|it| it.contains(&word.to_lowercase()));
        assert!(line.is_none(), "{file} has \"{word}\" in: {line:?}");
    }
}

fn run_all(folder: &Folder, commands: &[&str]) {
    for command in commands {
        folder.ok(command);
    }
}

/// Adds an item with a word that begins with `stem` in every field that takes words.
fn plant(folder: &Folder, stem: &str, marking: &str) {
    folder.write(&format!("{stem}file.txt"), stem);
    let mut remarks = String::new();
    for flag in Field::remarks().map(Field::flag) {
        remarks += &format!(" --{flag} {stem}{flag}");
    }
    folder.ok(&format!(
        "add n.case '{stem}text' --likelihood Attack=90 --otherwise 20 --date 2026-03-20 \
         --source {stem}source --cluster {stem}cluster --rests-on {stem}assumption \
         {remarks} --reason {stem}reason \
         --wording {stem}phrase --link https://example.org/{stem}link --attach {stem}file.txt \
         --readings '{stem}sensor yes, hit 90%, false alarm 10%' --classification '{marking}'"
    ));
}

/// An unclassified case. Every word in it that begins with `zulu` is above SECRET, and every one
/// with `gone` was undone, retracted or reworded. Heron has an alias.
fn planted() -> Folder {
    let folder = Folder::with_items();
    folder.ok("set n.case --classification UNCLASSIFIED --notes 'Heron is our best source'");
    plant(&folder, "zulu", "(TS//NF)"); // E3
    plant(&folder, "zululate", ""); // E4, marked only after it is reworded
    plant(&folder, "zuluundone", "ts"); // E5
    folder.ok("undo n.case --reason zuluundo");
    plant(&folder, "zuluretracted", "TOP SECRET"); // E6
    plant(&folder, "zulusanitised", "TS"); // E7, reworded so that it can be released
    plant(&folder, "goneundone", "U"); // E8
    folder.ok("undo n.case");
    plant(&folder, "goneretracted", "U"); // E9
    folder.write(
        "zulufile.csv",
        "Date,Evidence,P(E|Attack),P(E|No attack),Classification\n\
         2026-03-21,zuluimported,60%,40%,TS\n",
    );
    let blanks = Field::remarks().map(|field| format!(" --{} ''", field.flag()));
    let sanitise = format!(
        "revise n.case E7 --text 'Fuel is moving' --classification U --source Radar --cluster '' \
         --rests-on '' --readings '' --wording '' --link '' --attach '' {}",
        blanks.collect::<String>()
    );
    run_all(
        &folder,
        &[
            "mark n.case 'Before Heron called'",
            "import n.case zulufile.csv --reason zuluimport", // E10
            "add n.case gonewording --likelihood Attack=70 --otherwise 30 --date 2026-03-22 \
             --classification S --given E3 --cluster 'Heron story' --source Press", // E11
            "revise n.case E11 --text 'HERON and zulusource agree' --reason 'asked heron'",
            "add n.case zuluwatched --outcome pending --likelihood Attack=90 --otherwise 10 \
             --date 2026-03-22 --classification TS", // E12
            "add n.case zulumerged --likelihood Attack=55 --otherwise 45 --date 2026-03-22", // E13
            "revise n.case E4 --text zulureworded",
            "revise n.case E4 --classification TS",
            "retract n.case E6 --reason zuluretraction",
            "retract n.case E9",
            &sanitise,
            "source n.case zulusource --grade B --alias zulualias --reason zulugrading",
            "source n.case goneretractedsource --grade C",
            "source n.case Heron --grade B --alias 'a source with direct access'",
            "cluster n.case zulucluster --overlap 50% --origin zuluorigin",
            "cluster n.case 'Heron story' --origin Heron",
            "assumption n.case zuluassumption --holds 80%",
            "assumption n.case goneretractedassumption --holds 70%",
            "retract n.case E3 --alternative zulualternative",
            "revise n.case E1 --text zuluoverride --classification TS --alternative zuluother",
            "source n.case Heron --trust 50% --alternative 'Heron lies'",
            "restore n.case E9 --alternative Doubter",
            "alternative n.case --remove Doubter",
            "panel submit n.case Ann zulusubmitted --source zulufinder --classification TS",
            "panel submit n.case Ann zuluwaiting --classification TS --reason zulusubmission",
            "panel decide n.case 1 --merge-with E13",
        ],
    );
    folder.write("zulucopy.case", folder.read("n.case"));
    run_all(
        &folder,
        &[
            "add zulucopy.case zulubrought --date 2026-03-22 --classification TS",
            "merge n.case zulucopy.case --reason zulumerging",
            "add n.case zulupasted --date 2026-03-22 --classification TS", // E15
            "redact n.case E15 --reason zuluredaction",
        ],
    );
    folder.ok("set n.case --bottom-line '(TS) zulubottom' --implications zuluimplied");
    folder.ok(
        "set n.case --bottom-line 'Heron is right' --implications 'as zulutext shows' \
         --confidence-why 'zulusource agrees'",
    );
    dismiss(&folder, "n.case", Weakness::Echo, "E1 E3", "zuludismissal");
    for member in ["Ann", "Bo", "Cy"] {
        folder.ok(&format!(
            "panel rate n.case {member} E3 Attack=70% --otherwise 30%"
        ));
    }
    folder
}

#[test]
fn by_default_marked_words_go_out_only_under_their_banner_and_old_words_only_in_full() {
    for (file, text) in every_output(&planted(), "") {
        assert_says(&text, &["TOP SECRET//NOFORN"]);
        assert_lacks(file, &text, &["Heron", "zulusource", "zuluwaiting"]);
        if file.starts_with("full") {
            let old = ["gonewording", "goneundonetext", "goneretractedtext"];
            assert_says(&text, &old);
            assert_says(&text, &["(TOP SECRET) zululatetext", "Audit trail"]);
            continue;
        }
        let old = ["gonewording", "undone", "zululatetext", "zulusanitisedtext"];
        assert_lacks(file, &text, &old);
        assert_lacks(file, &text, &["zulureason", "zulufile"]);
        if !file.starts_with("out") {
            assert_lacks(file, &text, &["gone", "zuluretracted", "Audit trail"]);
        }
    }
}

#[test]
fn up_to_a_marking_no_word_above_it_is_in_any_output() {
    let folder = planted();
    let before_marking = "--up-to secret --at 12";
    for flags in ["--up-to secret", before_marking] {
        for (file, text) in every_output(&folder, flags) {
            assert_lacks(file, &text, &["zulu", "TOP SECRET", "NOFORN", "Heron"]);
            let notice = ["not releasable at secret", "estimate uses withheld"];
            assert_says(&text, &notice);
        }
    }
    let brief = written(&folder, "report n.case --up-to S --full", "b.md");
    let estimate = format!("({:.1}%", 100.0 * folder.first("n.case"));
    assert!(brief.starts_with("**SECRET**"), "{brief}");
    assert_says(&brief, &[&estimate, "Fuel is moving", "Air activity is up"]);
    assert_says(
        &folder.refused("report n.case --up-to S --alternative zulualternative -o b.md"),
        &["concerns what is withheld"],
    );
}

#[test]
fn a_marked_conclusion_raises_the_banner_and_is_withheld_whole() {
    let folder = Folder::with_items();
    folder.ok("set n.case --bottom-line zulubottom --confidence-why '(S//NF) zuluwhy'");
    let all = written(&folder, "export n.case", "all.json");
    assert_says(&all, &["SECRET//NOFORN", "zulubottom"]);
    for (file, text) in every_output(&folder, "--up-to U") {
        assert_lacks(file, &text, &["zulu", "NOFORN"]);
    }
    assert_says(&folder.read("brief.md"), &["1 conclusion"]);
}

fn with_secret_item() -> Folder {
    let folder = Folder::with_items();
    folder.ok("set n.case --classification UNCLASSIFIED");
    folder.ok("revise n.case E2 --classification S//NF");
    folder
}

#[test]
fn an_export_up_to_a_marking_reads_back_without_the_withheld_items_weight() {
    let folder = with_secret_item();
    for file in ["u.csv", "u.xlsx", "u.json", "u.ron"] {
        let text = written(&folder, "export n.case --up-to SECRET", file);
        assert_says(&text, &["1 item", "from this file does not"]);
        assert_near(folder.first(file), 2.0 / 11.0);
    }
    let all = written(&folder, "export n.case --up-to 'SECRET NOFORN'", "s.json");
    assert_says(&all, &["Leave cancelled"]);
    assert_lacks("s.json", &all, &["withheld"]);

    folder.ok("retract n.case E2");
    let text = written(&folder, "report n.case --full --up-to U", "b.md");
    assert_says(&text, &["The estimate does not use what is withheld"]);
}

#[test]
fn a_ceiling_that_is_mistyped_or_below_the_question_writes_nothing() {
    let folder = with_secret_item();
    let refusal = folder.refused("report n.case --up-to SECERT -o b.md");
    assert_says(&refusal, &["SECERT", "no ladder"]);
    folder.ok("set n.case --classification Confidential");
    let refusal = folder.refused("report n.case --up-to U --at 2 -o b.md");
    assert_says(&refusal, &["the case itself is marked Confidential"]);
    assert!(!folder.path("b.md").exists());
}

#[test]
fn a_marking_that_cannot_be_ranked_is_listed_and_withheld_unless_it_is_named() {
    let folder = with_secret_item();
    folder.ok("revise n.case E1 --classification Geheim");
    let brief = written(&folder, "report n.case", "b.md");
    assert!(brief.starts_with("**SECRET//NOFORN; NOT RANKED: GEHEIM**"));
    let sheet = written(&folder, "panel worksheet n.case --up-to TS//NF", "w.csv");
    assert_lacks("w.csv", &sheet, &["Air activity", "Radar", "Geheim"]);
    let sheet = written(
        &folder,
        "panel worksheet n.case --up-to 'U; geheim'",
        "x.csv",
    );
    assert_says(&sheet, &["Air activity"]);

    let filled = sheet.replace(",1,E1,Air activity is up,,", "Ann,1,E1,Air,90%,10%");
    folder.write("ann.csv", filled);
    folder.ok("panel import n.case ann.csv");
    let panel = folder.json("panel show n.case");
    assert_near(panel["assessors"][0]["posterior"][0].as_f64().unwrap(), 0.5);
}

#[test]
fn todays_marking_covers_the_past_and_every_alternative() {
    let folder = with_secret_item();
    folder.ok("revise n.case E2 --classification U --alternative Open");
    for flags in ["--at 3", "--as-of 2026-03-05", "--alternative Open"] {
        let text = written(&folder, &format!("export n.case {flags}"), "x.json");
        let document: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(document["classification"], "SECRET//NOFORN", "{flags}");
        let marking = &document["evidence"][1]["classification"];
        assert!(marking == "SECRET//NOFORN" || marking == "S//NF", "{flags}");
    }
}

#[test]
fn reading_an_export_back_keeps_its_markings() {
    let folder = Folder::with_items();
    folder.ok("set n.case --classification C");
    folder.ok("revise n.case E2 --classification 'NATO SECRET'");
    for kind in ["csv", "xlsx", "json", "ron"] {
        folder.ok(&format!("export n.case -o out.{kind}"));
        folder.ok(&format!(
            "new {kind}.case --question Q --hypothesis Attack --hypothesis 'No attack'"
        ));
        folder.ok(&format!("set {kind}.case --classification U"));
        folder.ok(&format!("import {kind}.case out.{kind}"));
        let shown = folder.json(&format!("show {kind}.case"));
        assert_eq!(shown["classification"], "NATO SECRET; CONFIDENTIAL");
    }
    folder.ok("import n.case out.json");
    let own = written(&folder, "report n.case --up-to C", "b.md");
    assert!(own.starts_with("**C**"));
}

#[test]
fn a_brief_ends_with_the_head_hash_and_has_its_annex_only_in_full() {
    let folder = Folder::with_items();
    let head = folder.json("verify n.case")["head"].clone();
    for (flags, has_annex) in [("", false), ("--full", true)] {
        let brief = written(&folder, &format!("report n.case {flags}"), "b.md");
        let words = brief.split("[//]: #").next().unwrap().trim_end();
        assert!(words.ends_with(head.as_str().unwrap()), "{words}");
        assert_eq!(brief.contains("All the evidence"), has_annex);
        assert_eq!(brief.contains("Audit trail"), has_annex);
    }
}

#[test]
fn two_sources_with_one_alias_stay_two_and_give_the_same_estimate() {
    let folder = Folder::new();
    let source = |name, grade| json!({"name": name, "grade": grade, "alias": "an agent"});
    let item = |source| json!({"text": "A report", "source": source, "ratios": {"Attack": 9}});
    let document = json!({
        "question": "Will Northland attack?",
        "hypotheses": [{"name": "Attack", "prior": "10%"}, {"name": "No attack"}],
        "sources": [source("Heron", "D"), source("Crane", "C")],
        "evidence": [item("Heron"), item("Crane")],
    });
    folder.write("n.json", document.to_string());
    for file in ["out.json", "out.ron", "out.xlsx"] {
        let text = written(&folder, "export n.json", file);
        assert_lacks(file, &text, &["Heron", "Crane"]);
        assert_says(&text, &["an agent (2)"]);
        assert_near(folder.first(file), folder.first("n.json"));
    }
}

#[test]
fn an_alias_is_in_the_trail_and_cannot_be_given_in_one_alternative_alone() {
    let folder = Folder::with_items();
    let said = folder.ok("source n.case Heron --alias 'an agent'");
    assert_says(&said, &["alias none → an agent"]);
    folder.refused("source n.case Radar --alias 'a sensor' --alternative Other");
    assert_lacks("", &written(&folder, "export n.case", "a.csv"), &["Heron"]);
    assert_says(&folder.ok("import n.case a.csv"), &["Nothing changed"]);
    folder.ok("source n.case Heron --alias ''");
    assert_says(&written(&folder, "export n.case", "b.csv"), &["Heron"]);
}

#[test]
fn a_brief_gives_no_answer_that_fewer_than_three_gave() {
    let folder = Folder::with_items();
    let rate = |member: &str, item: &str, chance: u8| {
        folder.ok(&format!(
            "panel rate n.case {member} {item} Attack={chance}% --otherwise 10%"
        ));
    };
    let panel_section = || {
        let brief = written(&folder, "report n.case --full", "b.md");
        let section = brief.split("## The panel").nth(1).unwrap();
        section.split("## ").next().unwrap().to_owned()
    };
    rate("Ann", "E1", 90);
    rate("Bo", "E1", 90);
    rate("Cy", "E2", 77);
    assert_says(&panel_section(), &["Too few have answered"]);
    assert_lacks("b.md", &panel_section(), &["%"]);

    // Odds of 1:9 times 9:1. Cy's lone answer on E2 would have made it 88.5%.
    rate("Cy", "E1", 90);
    assert_says(&panel_section(), &["| Panel median | 50.0% |", "E1"]);
    assert_lacks("b.md", &panel_section(), &["77%", "E2"]);
}

#[test]
fn the_workbench_banner_covers_the_past_and_what_was_undone_but_not_a_corrected_slip() {
    let folder = with_secret_item();
    let banner = |keys: &str| {
        let screen = open(&folder).press(keys);
        screen.split(" · ").next().unwrap().trim().to_owned()
    };
    assert_eq!(banner(""), "SECRET//NOFORN");
    assert_eq!(banner("8kkk"), "SECRET//NOFORN");
    folder.ok("revise n.case E2 --classification C");
    assert_eq!(banner(""), "CONFIDENTIAL");
    folder.ok("panel submit n.case Ann 'A sighting' --classification TLP:RED");
    assert_eq!(banner(""), "CONFIDENTIAL; TLP:RED");
    folder.ok("add n.case 'An intercept' --classification ts");
    folder.ok("undo n.case");
    assert_eq!(banner(""), "TOP SECRET; TLP:RED");
}

#[test]
fn the_workbench_takes_an_alias_and_writes_up_to_a_marking() {
    let folder = with_secret_item();
    let mut driver = open(&folder);
    driver.press("5j<Enter><Tab><Tab><Tab><Tab>a sensor<Enter>");
    let screen = driver.press("B<Ctrl-U>");
    assert_says(&screen, &["Up to"]);
    let brief = folder.path("b.md");
    driver.press(&format!("{}<Tab>U<Tab><Right><Enter>", brief.display()));
    // The next form remembers the ceiling.
    driver.press("6s<Enter>");
    assert_says(&folder.read("b.md"), &["Audit trail"]);
    for file in ["b.md", "n-round-1.xlsx"] {
        let text = text_of(&folder, file);
        assert_says(&text, &["a sensor", "not releasable at U"]);
        assert_lacks(file, &text, &["Leave cancelled", "Heron", "Radar"]);
    }
}
