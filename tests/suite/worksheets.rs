//! The workbook and the page that a panel is handed.

use std::io::Read;

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::Workbook;
use serde_json::json;

use crate::common::browser::Browser;
use crate::common::*;
use crate::returns::{answer, names};

const SAVED_BY_THE_PAGE: &[u8] = include_bytes!("../fixtures/page-answers.csv");

/// The cells of the workbook for the case, as text.
fn handed_out(folder: &Folder) -> Vec<Vec<String>> {
    folder.ok("panel worksheet n.case -o w.xlsx");
    let mut workbook: Xlsx<_> = calamine::open_workbook(folder.path("w.xlsx")).unwrap();
    let cells = workbook.worksheet_range("Worksheet").unwrap();
    let texts = |row: &[Data]| row.iter().map(Data::to_string).collect();
    cells.rows().map(texts).collect()
}

fn row_of(rows: &[Vec<String>], label: &str) -> usize {
    rows.iter().position(|row| row[0] == label).unwrap()
}

fn fill(rows: &mut [Vec<String>], label: &str, column: usize, values: &[&str]) {
    let row = row_of(rows, label);
    for (cell, value) in rows[row][column..].iter_mut().zip(values) {
        *cell = (*value).to_owned();
    }
}

fn save_as_workbook(folder: &Folder, name: &str, rows: &[Vec<String>]) {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row_matrix(0, 0, rows).unwrap();
    workbook.save(folder.path(name)).unwrap();
}

#[test]
fn a_workbook_asks_for_the_prior_apart_and_comes_back_in_any_format() {
    let folder = Folder::with_items();
    let mut rows = handed_out(&folder);
    let prior = row_of(&rows, "Prior");
    assert_eq!(
        rows[prior - 1][2],
        "Before any evidence, how likely was Attack?"
    );
    assert!(rows[..prior].concat().iter().all(|it| !it.contains("P(E|")));
    assert_says(
        &folder.refused("panel import n.case w.xlsx"),
        &["no complete answers"],
    );

    fill(&mut rows, "Your name", 1, &["Ann"]);
    fill(&mut rows, "Prior", 2, &["50", "50"]);
    fill(&mut rows, "E1", 2, &["4:1", "1/5"]);
    fill(&mut rows, "New", 1, &["Bridges moved"]);
    save_as_workbook(&folder, "a.xlsx", &rows);
    fill(&mut rows, "Your name", 0, &["Your name: Bo", ""]);
    let lines: Vec<String> = rows.iter().map(|row| row.join(";") + "\r\n").collect();
    folder.write("b.csv", lines.concat());
    let said = folder.ok("panel import n.case a.xlsx b.csv");
    assert!(!said.contains("note:"), "{said}");
    assert_eq!(names(&folder), ["Ann", "Bo"]);
    let shown = folder.json("panel show n.case");
    assert_same(&shown["pooled"]["mean"], &json!([0.8, 0.2]));
    assert_eq!(shown["submissions"][0]["text"], "Bridges moved");

    // The next round's comes back with the table's columns moved, and the prior's where they were.
    let mut rows = handed_out(&folder);
    fill(&mut rows, "Your name", 1, &["Ann"]);
    fill(&mut rows, "Prior", 2, &["30", "70"]);
    fill(&mut rows, "E1", 2, &["60", "30"]);
    let header = row_of(&rows, "Item");
    for row in &mut rows[header..] {
        row.reverse();
    }
    save_as_workbook(&folder, "a.xlsx", &rows);
    folder.ok("panel import n.case a.xlsx");
    assert_eq!(folder.json("panel show n.case")["assessors"][0]["round"], 2);
    assert_eq!(answer(&folder, "Ann", 0), json!(["30%", "70%"]));
    assert_eq!(answer(&folder, "Ann", 1), json!(["60%", "30%"]));
}

#[test]
fn the_name_box_and_the_answer_cells_are_shaded_text() {
    let folder = Folder::with_items();
    let rows = handed_out(&folder);
    let file = std::fs::File::open(folder.path("w.xlsx")).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    let mut part = |name: &str| {
        let mut text = String::new();
        let mut part = archive.by_name(name).unwrap();
        part.read_to_string(&mut text).unwrap();
        text
    };
    let sheet = part("xl/worksheets/sheet1.xml");
    let styles = part("xl/styles.xml");
    let formats = styles.split("<cellXfs").nth(1).unwrap();
    let formats: Vec<&str> = formats.split("<xf ").skip(1).collect();
    for (column, label) in [("B", "Your name"), ("C", "Prior"), ("C", "E1"), ("D", "E2")] {
        let start = format!("<c r=\"{column}{}\" s=\"", row_of(&rows, label) + 1);
        let style = sheet.split(&start).nth(1).unwrap().split('"').next();
        let format = formats[style.unwrap().parse::<usize>().unwrap()];
        // 49 is the built-in format for text.
        assert_says(format, &["numFmtId=\"49\"", "applyFill", "applyBorder"]);
    }
}

#[test]
fn the_page_asks_the_plain_questions_and_holds_nothing_of_the_instructors() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E1 --rationale private --notes private");
    folder.ok("add n.case '</script><b>Fuel' -l Attack=73% --otherwise 37% --outcome absent");
    folder.ok("panel worksheet n.case -o w.html");
    let page = folder.read("w.html");
    assert_says(
        &page,
        &[
            "If Attack is true, how often would you see this?",
            "Whatever is left goes to No attack",
            "Looked for, and not seen",
            "default-src 'none'",
        ],
    );
    for secret in [
        "private", "Radar", "Heron", "73%", "37%", "10%", "<b>", "http:",
    ] {
        assert!(!page.contains(secret), "{secret}");
    }

    for (member, value) in [("Ann", 20), ("Bo", 40), ("Cy", 90)] {
        folder.ok(&format!(
            "panel rate n.case {member} E1 Attack={value}% --otherwise 5%"
        ));
    }
    folder.ok("panel worksheet n.case -o w.html");
    let page = folder.read("w.html");
    assert_says(&page, &["Round 2", "middle answer was 40%"]);
    assert!(!page.contains("Ann"));
}

#[test]
fn what_the_page_saves_is_read_with_its_text_as_typed() {
    let folder = Folder::with_items();
    folder.write("a.csv", SAVED_BY_THE_PAGE);
    let said = folder.ok("panel import n.case a.csv");
    assert!(!said.contains("note:"), "{said}");
    assert_eq!(names(&folder), ["=Zoë \"Z\", Li"]);
    let shown = folder.json("panel show n.case");
    assert_same(&shown["pooled"]["mean"], &json!([0.8, 0.2]));
    assert_eq!(shown["submissions"][0]["text"], "@home, bridges moved");
    let own = folder.json("panel show n.case --member '=Zoë \"Z\", Li'");
    assert_eq!(
        own["answers"][1]["reason"],
        "-1 for drills,\nwhich are <b>common</b>"
    );
}

#[test]
#[ignore = "it needs Chromium and chromedriver"]
fn in_chromium_the_page_keeps_what_is_typed_and_saves_the_answer_file() {
    let folder = Folder::with_items();
    folder.ok("panel worksheet n.case -o w.html");
    let phone = Browser::start();
    phone.download_into(&folder.path("in"));
    phone.open(&format!("file://{}", folder.path("w.html").display()));
    phone.expect("0 of 3 answered");
    phone.fill("#name", "=Zoë \"Z\", Li");
    phone.touch("[type=range]");
    phone.fill("#E1-1", "8 in 10");
    phone.fill("#E1-2", "20");
    phone.fill("#E1-why", "-1 for drills,\nwhich are <b>common</b>");
    phone.fill("#new", "@home, bridges moved");
    phone.reload();
    phone.expect("2 of 3 answered");
    phone.touch("#save");
    phone.expect("Not fully answered: E2.");
    let saved = folder.path("in/answers-Zoë-Z-Li-round-1.csv");
    eventually(|| std::fs::read(&saved).is_ok_and(|bytes| bytes == SAVED_BY_THE_PAGE));
}
