//! The kinds of file that a table arrives in: Markdown, old encodings, pipes and the clipboard.

use std::io::Write;
use std::process::Stdio;

use crossterm::event::Event;
use serde_json::json;

use crate::common::*;

/// A folder that holds one of the reference tables.
pub fn with_table(name: &str) -> Folder {
    let folder = Folder::new();
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/tables");
    folder.write(name, std::fs::read(format!("{tables}/{name}")).unwrap());
    folder
}

fn with_markdown(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("t.md", text);
    folder
}

const HEAD: &str = "| Evidence | P(E|Leak) | P(E|No leak) |\n|---|---|---|\n";

#[test]
fn a_markdown_table_is_read_under_its_heading() {
    let folder = with_table("table.md");
    assert_near(folder.first("table.md"), 1.0 / 3.0);
    let shown = folder.json("show table.md");
    assert_eq!(shown["hypotheses"], json!(["H", "Not H"]));
    assert_eq!(shown["question"], "Notes");
}

#[test]
fn markdown_is_read_as_it_looks() {
    let rows =
        "| **Prior** | 20% | 80% |\n| [Drop](http://example.org) | ~~10%~~ *80%* | `40%` |\n";
    for text in [
        format!("# Evidence\n\nSome words, with a comma.\n{HEAD}{rows}"),
        format!("```markdown\n{HEAD}{rows}```\n"),
        format!("{HEAD}{rows}").replace('\n', "\r\n"),
        format!("> {}", format!("{HEAD}{rows}").replace('\n', "\n> ")),
        format!("Evidence | $P(E \\mid H)$ | $P(E|\\neg H)$\n:--|--:|--:\n{rows}"),
        format!("| Evidence | `P(E|H)` | `P(E\\|~H)` |\n|-|-|-|\n{rows}"),
        format!("{HEAD}| Prior | $20\\%$ | <b>80%</b> |\n| A<br>drop | $\\frac{{4}}{{5}}$ | 40% |"),
    ] {
        let folder = with_markdown(&text);
        assert_near(folder.first("t.md"), 1.0 / 3.0);
        folder.write("t.txt", &text);
        assert_near(folder.first("t.txt"), 1.0 / 3.0);
    }
}

#[test]
fn markdown_that_would_lose_a_value_is_refused_by_line() {
    for (rows, says) in [
        (
            "| Up | 5% | 80% | 40% |\n",
            "cell D3: the row has more cells",
        ),
        (
            "| Up | 8% | 4% |\n\n| Wet | 9% | 1% |\n",
            "line 5: it looks like a row",
        ),
        (
            "| ~~Up~~ | 80% | 40% |\n",
            "cell A3: the text is struck out",
        ),
        ("| Up | 80% | 40% |\n| Wet | lots | 1% |\n", "cell B4"),
    ] {
        let folder = with_markdown(&format!("{HEAD}{rows}"));
        assert_says(&folder.refused("show t.md"), &[says]);
    }
    let folder = with_markdown("# Notes\n\nNothing yet.\n");
    assert_says(&folder.refused("show t.md"), &["no Markdown table"]);
}

#[test]
fn one_of_several_markdown_tables_is_chosen_by_number_or_heading() {
    let team = "## Team\n\n| Name | Role |\n|---|---|\n| Ann | Lead |\n\n";
    let monday = format!("## Monday\n\n{HEAD}| Drop | 80% | 40% |\n\n");
    let folder = with_markdown(&format!("SECRET\n\n{team}{monday}"));
    assert_says(
        &folder.ok("show t.md"),
        &["read table 2 (\"Monday\")", "marked SECRET", "66.7%"],
    );

    let tuesday = format!("## Tuesday\n\n{HEAD}| Wet | 90% | 30% |\n");
    let folder = with_markdown(&format!("{team}{monday}{tuesday}"));
    assert_says(
        &folder.refused("show t.md"),
        &["table 2 (\"Monday\") and table 3", "--sheet 2,3"],
    );
    assert_near(folder.first("t.md --sheet 2"), 2.0 / 3.0);
    assert_near(folder.first("t.md --sheet tuesday"), 0.75);
    assert_near(folder.first("t.md --sheet 2,3"), 6.0 / 7.0);
    assert_says(
        &folder.refused("show t.md --sheet 1,2"),
        &["other headings"],
    );
    assert_says(
        &folder.refused("show t.md --sheet 4"),
        &["table 1 (\"Team\")"],
    );
}

#[test]
fn markdown_is_sized_up_before_it_is_parsed() {
    let wide = format!("{}|\n{}|\n", "|a".repeat(5000), "|-".repeat(5000));
    let folder = with_markdown(&(wide + &"|a\n".repeat(5000)));
    assert_says(&folder.refused("show t.md"), &["over the limit", "cells"]);
    folder.write("t.md", "word ".repeat(4 << 20));
    assert_says(&folder.refused("show t.md"), &["bytes in a Markdown file"]);
}

/// The result and the notes of `show` under a locale.
#[cfg(target_os = "linux")]
fn shown_in(folder: &Folder, locale: Option<&str>, line: &str) -> (serde_json::Value, String) {
    let mut command = folder.command(PROGRAM);
    for name in ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"] {
        command.env_remove(name);
    }
    command.envs(locale.map(|locale| ("LANG", locale)));
    let output = command.args(words(line)).arg("--json").output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    (serde_json::from_slice(&output.stdout).unwrap(), notes)
}

#[test]
#[cfg(target_os = "linux")]
fn our_heading_survives_western_excel_in_any_western_locale_or_none() {
    let folder = with_table("windows-1252.csv");
    let named = ["C", "POSIX", "C.UTF-8", "en_US.UTF-8", "de_DE", "en_IN"];
    for locale in named.map(Some).into_iter().chain([None]) {
        let (shown, notes) = shown_in(&folder, locale, "show windows-1252.csv");
        assert_eq!(shown["hypotheses"], json!(["H", "Not H"]), "{locale:?}");
        assert_same(&shown["posterior"][0], &json!(2.0 / 3.0));
        assert_says(&notes, &["taken for windows-1252", "--encoding"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_locale_settles_a_short_file_and_a_flag_overrules_it() {
    let folder = Folder::new();
    let text = "Evidence,P(E|Да),P(E|Нет)\nA,80%,40%\n";
    folder.write("t.csv", encoding_rs::WINDOWS_1251.encode(text).0);
    let (shown, notes) = shown_in(&folder, Some("ru_RU.UTF-8"), "show t.csv");
    assert_eq!(shown["hypotheses"], json!(["Да", "Нет"]));
    assert_says(&notes, &["taken for windows-1251"]);

    let (shown, notes) = shown_in(&folder, Some("C"), "show t.csv --encoding cp1251");
    assert_eq!(shown["hypotheses"], json!(["Да", "Нет"]));
    assert!(!notes.contains("taken for"));
    assert_says(
        &folder.refused("show t.csv --encoding utf-8"),
        &["bytes that are not"],
    );
}

/// Standard output and then standard error, and whether the command succeeded.
fn piped(folder: &Folder, input: impl AsRef<[u8]>, line: &str) -> (String, bool) {
    let mut command = folder.command(PROGRAM);
    command.args(words(line)).stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let written = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    assert!(written.is_ok() || !output.status.success());
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (text, output.status.success())
}

#[track_caller]
fn assert_piped(folder: &Folder, input: impl AsRef<[u8]>, line: &str, says: &[&str]) {
    let (text, succeeded) = piped(folder, input, line);
    assert!(succeeded, "{text}");
    assert_says(&text, says);
}

#[test]
fn whatever_is_piped_in_is_known_by_its_content() {
    let folder = Folder::with_items();
    for file in ["n.csv", "n.xlsx", "n.json", "n.ron"] {
        folder.ok(&format!("export n.case -o {file}"));
        let bytes = std::fs::read(folder.path(file)).unwrap();
        assert_piped(&folder, bytes, "show -", &["Attack", "40.0%"]);
    }
    let table = format!("{HEAD}| Drop | 90% | 10% |\n");
    assert_piped(&folder, &table, "show -", &["Untitled", "90.0%"]);
    assert_piped(&folder, &table, "analyze -", &["Drop"]);
    assert_piped(
        &folder,
        "Region,Count\nA,3\nB,9\n",
        "baserate -",
        &["12 events"],
    );

    for (input, line, says) in [
        (
            &*folder.read("n.case"),
            "show -",
            "a case file cannot be piped",
        ),
        ("", "show -", "empty"),
        (&table, "-", "deciban import NAME.case -"),
    ] {
        let (text, succeeded) = piped(&folder, input, line);
        assert!(!succeeded);
        assert_says(&text, &[says]);
    }
    let unsigned = "Item,P(E|Attack),P(E|No attack)\nE1,60%,30%\n";
    assert_piped(
        &folder,
        unsigned,
        "panel import n.case -",
        &["counts as \"standard input"],
    );
    let answers = "Assessor,Item,P(E|Attack),P(E|No attack)\nAnn,E1,70%,30%\n";
    assert_piped(&folder, answers, "panel import n.case -", &[]);
    assert_says(&folder.ok("panel show n.case"), &["Ann"]);
}

#[test]
fn two_piped_tables_are_not_taken_for_versions_of_one_file() {
    let folder = Folder::new();
    let first = format!("{HEAD}| Pressure falls | 80% | 40% |\n");
    assert_piped(&folder, &first, "import l.case -", &["standard input"]);
    let second = format!("{HEAD}| Wet ground | 90% | 30% |\n");
    assert_piped(&folder, second, "import l.case -", &[]);
    assert_piped(&folder, &first, "import l.case -", &["Nothing changed"]);
    assert_near(folder.first("l.case"), 6.0 / 7.0);
}

fn paste(driver: &mut Driver, text: &str) -> String {
    driver.app.handle(Event::Paste(text.to_owned()));
    driver.screen()
}

#[test]
fn a_pasted_table_goes_to_the_import_preview() {
    for table in [
        "Evidence\tP(E|Attack)\tP(E|No attack)\rAir activity\t80%\t40%\r",
        "| Evidence | P(E|Attack) | P(E|No attack) |\r|-|-|-|\r| Air activity | 80% | 40% |",
    ] {
        let folder = Folder::with_case();
        let mut driver = Driver::file(&folder.path("n.case"));
        assert_says(
            &paste(&mut driver, table),
            &["Import pasted table", "18.2%"],
        );
        assert_near(folder.first("n.case"), 0.1);
        driver.press("<Enter>");
        assert_near(folder.first("n.case"), 2.0 / 11.0);
    }
}

#[test]
fn a_pasted_table_that_leaves_a_doubt_asks_about_it() {
    let folder = Folder::with_case();
    let mut driver = Driver::file(&folder.path("n.case"));
    let table = "Date\tEvidence\tP(E|Attack)\tP(E|No attack)\n03/02/2026\tAir\t80%\t40%\n";
    assert_says(&paste(&mut driver, table), &["Date order"]);
    driver.press("<Right><Enter><Enter>");
    assert_says(&folder.ok("show n.case --steps"), &["2026-02-03", "18.2%"]);
}

#[test]
fn pasted_prose_still_starts_an_item_and_a_table_on_the_start_screen_a_case() {
    for prose in [
        "Leave is cancelled | says Heron",
        "1.\tLeave is cancelled\r2.\tFuel moves",
    ] {
        let folder = Folder::with_case();
        let mut driver = Driver::file(&folder.path("n.case"));
        paste(&mut driver, prose);
        driver.press("<Enter>80<Enter>40<Enter>");
        assert_says(&folder.ok("show n.case --steps"), &["Leave is", "18.2%"]);
    }
    let folder = Folder::new();
    let mut driver = Driver::new(&folder.path("home"));
    let table = format!("# Is it leaking?\n{HEAD}| Drop | 60% | 30% |\n");
    assert_says(&paste(&mut driver, &table), &["Is it leaking?", "66.7%"]);
}

#[test]
fn another_tools_json_is_called_that_and_a_slip_in_ours_is_not() {
    let folder = Folder::new();
    for (json, says) in [
        (
            r#"{"nodes": [], "edges": []}"#,
            "has \"nodes\" and \"edges\"",
        ),
        (
            r#"{"title": "T", "hypotheses": [{"id": 1}], "matrix": {}}"#,
            "\"matrix\"",
        ),
        (r#"[{"question": "Q", "p": 0.4}]"#, "is a list"),
    ] {
        folder.write("t.json", json);
        assert_says(
            &folder.refused("show t.json"),
            &["another tool's JSON", says],
        );
    }
    folder.write(
        "t.json",
        r#"{"questoin": "Q", "hypotheses": [], "notes": ""}"#,
    );
    assert_says(
        &folder.refused("show t.json"),
        &["unknown field `questoin`"],
    );
}

#[test]
fn a_source_typed_in_two_ways_is_no_second_witness() {
    let folder = Folder::new();
    let sheet = |second: &str| {
        let head = "Evidence,Source,Grade,P(E|A),P(E|B)";
        folder.write(
            "t.csv",
            format!("{head}\nOne,Heron,D,80%,20%\nTwo,{second},D,80%,20%\n"),
        );
        folder.first("t.csv")
    };
    let one_source = sheet("Heron");
    assert!(sheet("Egret") != one_source);
    for slip in ["Ｈｅｒｏｎ", "Heron."] {
        assert_near(sheet(slip), one_source);
    }
    assert_says(
        &folder.ok("show t.csv"),
        &["one source: \"Heron.\" beside \"Heron\""],
    );
}
