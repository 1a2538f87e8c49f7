//! What a workbook can hold besides plain values. Every table here is invented.

use deciban::internals::exchange::{Incoming, Reading};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use serde_json::{Value, json};

use crate::common::*;
use crate::file_kinds::with_table;
use crate::limits::write_ods;
use crate::reference::column;

/// A folder holding `w.xlsx`, whose sheet has these rows, and then whatever `more` does to it.
fn with_sheet(rows: &[&str], more: impl FnOnce(&mut Worksheet)) -> Folder {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, cells) in (0..).zip(rows) {
        sheet.write_row(row, 0, cells.split(',')).unwrap();
    }
    more(sheet);
    let folder = Folder::new();
    workbook.save(folder.path("w.xlsx")).unwrap();
    folder
}

fn merge(sheet: &mut Worksheet, rows: [u32; 2], columns: [u16; 2], text: &str) {
    let plain = Format::new();
    (sheet.merge_range(rows[0], columns[0], rows[1], columns[1], text, &plain)).unwrap();
}

/// One key of each item, as it was read.
fn of_items(folder: &Folder, file: &str, key: &str) -> Value {
    folder.ok(&format!("export {file} -o read.json --force"));
    let document: Value = serde_json::from_str(&folder.read("read.json")).unwrap();
    column(&document["evidence"], key)
}

#[test]
fn an_old_excel_file_is_read_whatever_it_is_called() {
    let folder = with_table("old-excel.xls");
    assert_says(&folder.ok("show old-excel.xls"), &["Leak", "19.8%"]);
    std::fs::copy(folder.path("old-excel.xls"), folder.path("new.xlsx")).unwrap();
    assert_near(folder.first("new.xlsx"), folder.first("old-excel.xls"));

    folder.write("text.xls", "Evidence\tP(E|A)\tP(E|B)\nOne\t80%\t20%\n");
    assert_near(folder.first("text.xls"), 0.8);
    folder.write(
        "page.xls",
        "<html><table><tr><td>Evidence</td></tr></table>",
    );
    assert_says(&folder.refused("show page.xls"), &["a web page"]);
}

#[test]
fn binary_workbooks_keep_their_percentages_odds_merges_and_hidden_rows() {
    for file in ["marked-up.xls", "marked-up.xlsb"] {
        let folder = with_table(file);
        assert_says(
            &folder.refused(&format!("show {file}")),
            &["row 5 is hidden"],
        );
        // 1:4 before, then 100% against 50%, and 4:1 against 40%.
        let shown = format!("{file} --hidden-rows skip");
        assert_near(folder.first(&shown), 0.5);
        assert_eq!(
            of_items(&folder, &shown, "source"),
            json!(["Gauge", "Gauge"])
        );
        assert_near(folder.first(&format!("{file} --hidden-rows count")), 0.1);
    }
}

#[test]
fn a_hidden_row_is_named_and_the_user_says_whether_it_counts() {
    let folder = with_table("hidden-row.xlsx");
    assert_says(
        &folder.refused("show hidden-row.xlsx"),
        &[
            "row 3 is hidden",
            "--hidden-rows count",
            "--hidden-rows skip",
        ],
    );
    assert_near(
        folder.first("hidden-row.xlsx --hidden-rows skip"),
        2.0 / 3.0,
    );
    assert_near(
        folder.first("hidden-row.xlsx --hidden-rows count"),
        1.0 / 46.0,
    );

    folder.ok("new n.case -q Q -H A -H B");
    let mut driver = Driver::file(&folder.path("n.case"));
    driver.resize(120, 40);
    let path = folder.path("hidden-row.xlsx");
    let asked = driver.press(&format!("i{}<Enter>", path.display()));
    assert_says(&asked, &["Hidden rows", "is hidden"]);
    driver.press("<Right><Right><Enter><Enter>");
    assert_near(folder.first("n.case"), 2.0 / 3.0);
}

#[test]
fn an_empty_hidden_row_asks_nothing_and_a_hidden_column_is_named() {
    let folder = with_sheet(&["Evidence,P(E|A),P(E|B)", "", "One,80%,20%"], |sheet| {
        sheet
            .set_row_hidden(1)
            .unwrap()
            .set_column_hidden(2)
            .unwrap();
    });
    assert_says(
        &folder.ok("show w.xlsx"),
        &["80.0%", "like any other: column C"],
    );
}

#[test]
fn a_merged_date_source_and_grade_hold_for_all_their_rows() {
    let folder = with_table("merged-cells.xlsx");
    assert_near(folder.first("merged-cells.xlsx"), 0.5);
    for (key, value) in [("date", "2026-03-02"), ("source", "Heron"), ("grade", "E5")] {
        let read = of_items(&folder, "merged-cells.xlsx", key);
        assert_eq!(read, json!([value, value, value]));
    }
}

#[test]
fn merged_titles_headings_and_likelihoods_are_read_as_they_look() {
    let rows = [
        "",
        "",
        ",,Leak,Theft,Error",
        "Drop,,80%",
        ",Gauge,50%,50%,25%",
    ];
    let folder = with_sheet(&rows, |sheet| {
        merge(sheet, [0, 0], [0, 4], "Where did the oil go?");
        merge(sheet, [1, 2], [0, 0], "Evidence");
        merge(sheet, [1, 2], [1, 1], "Source");
        merge(sheet, [1, 1], [2, 4], "Likelihood");
        merge(sheet, [3, 3], [3, 4], "40%");
        sheet.write(4, 0, "Smell").unwrap();
    });
    let shown = folder.json("show w.xlsx");
    assert_eq!(shown["question"], "Where did the oil go?");
    assert_same(
        &shown["posterior"],
        &json!([4.0 / 7.0, 2.0 / 7.0, 1.0 / 7.0]),
    );
}

#[test]
fn an_item_merged_over_two_rows_never_counts_twice() {
    let tall = |sheet: &mut Worksheet| {
        for (column, text) in (0..).zip(["Drop", "80%", "20%"]) {
            merge(sheet, [1, 2], [column, column], text);
        }
    };
    let folder = with_sheet(&["Evidence,P(E|A),P(E|B)"], tall);
    assert_near(folder.first("w.xlsx"), 0.8);
    let rows = ["Evidence,P(E|A),P(E|B),Source", ",,,Gauge", ",,,Patrol"];
    let folder = with_sheet(&rows, tall);
    assert_says(&folder.refused("show w.xlsx"), &["cell A3", "merged"]);
}

#[test]
fn a_formula_with_no_result_is_refused_unless_it_is_the_sheets_own_answer() {
    for (file, cells) in [
        ("formulas-without-values.xlsx", "cells D2, E2 and E4"),
        ("formulas-without-values.xls", "cells B2 and C2"),
    ] {
        let refusal = with_table(file).refused(&format!("show {file}"));
        assert_says(&refusal, &[cells, "open it", "save it"]);
    }
    // This writer stores 0 for a result that it was not given.
    let with_formula = |column: u16, formula: Formula| {
        with_sheet(
            &["Evidence,P(E|A),P(E|B),Posterior", "One,80%,20%"],
            |sheet| {
                sheet.write_formula(1, column, formula).unwrap();
            },
        )
    };
    let formula = Formula::new("=1-B2");
    let refusal = with_formula(2, formula.clone()).refused("show w.xlsx");
    assert_says(&refusal, &["cell C2", "formula"]);
    assert_near(with_formula(3, formula.clone()).first("w.xlsx"), 0.8);
    assert_near(
        with_formula(2, formula.set_result("0.2")).first("w.xlsx"),
        0.8,
    );
}

#[test]
fn error_cells_are_refused_by_name_in_a_workbook_and_in_its_csv() {
    let folder = with_table("error-cells.xlsx");
    assert_says(
        &folder.refused("show error-cells.xlsx"),
        &["cells C2, C3 and B4"],
    );
    folder.write(
        "e.csv",
        "Evidence,Source,P(E|A),P(E|B)\n#1 fan!,#NAME?,80%,20%\n",
    );
    assert_says(
        &folder.refused("show e.csv"),
        &["cell B2: a spreadsheet's error"],
    );
}

#[test]
fn odds_come_back_from_the_time_or_the_format_that_holds_them() {
    assert_near(
        with_table("odds-as-time.xlsx").first("odds-as-time.xlsx"),
        0.8,
    );
    let with_ratio = |value: f64, code: &str| {
        with_sheet(&["Evidence,LR(A),LR(B)", "One,,1"], |sheet| {
            let format = Format::new().set_num_format(code);
            sheet.write_with_format(1, 1, value, &format).unwrap();
        })
    };
    for (value, code, ratio) in [
        (181.0 / 1440.0, "h:mm", 3.0),
        (1801.0 / 1440.0, "[h]:mm:ss", 30.0),
        (1801.0 / 1440.0, "h:mm", 30.0),
        (61.5 / 86_400.0, "mm:ss.0", 1.0 / 1.5),
        (4.0, "\"1:\"0", 0.25),
        (10.0, "0\" dB\"", 10.0),
        (3.0, "d-mmm", 3.0),
    ] {
        assert_near(
            with_ratio(value, code).first("w.xlsx"),
            ratio / (1.0 + ratio),
        );
    }
    // 1/4 became 4 January, or 1 April; and a time with seconds is no pair of numbers.
    for (value, code) in [(46_026.0, "d-mmm"), (62.0 / 86_400.0, "h:mm:ss")] {
        assert_says(
            &with_ratio(value, code).refused("show w.xlsx"),
            &["cell B2"],
        );
    }
}

#[test]
fn an_open_document_sheet_has_merges_hidden_rows_and_bare_formulas_too() {
    let cell = |text: &str| match text {
        "^" => "<table:covered-table-cell/>".to_owned(),
        "=" => "<table:table-cell table:formula=\"of:=1/5\"/>".to_owned(),
        _ => format!(
            "<table:table-cell office:value-type=\"string\" table:number-rows-spanned=\"{}\">\
             <text:p>{text}</text:p></table:table-cell>",
            if text == "Gauge" { 2 } else { 1 }
        ),
    };
    let row = |cells: &str, visibility: &str| {
        let cells: String = cells.split(',').map(cell).collect();
        format!("<table:table-row table:visibility=\"{visibility}\">{cells}</table:table-row>")
    };
    let shown = [
        "Evidence,Source,P(E|A),P(E|B)",
        "One,Gauge,80%,40%",
        "Two,^,80%,40%",
    ];
    let rows = shown.map(|cells| row(cells, "visible")).concat() + &row("Three,S,=,1%", "filter");
    let folder = Folder::new();
    write_ods(&folder, "o.ods", &rows);
    assert_says(
        &folder.refused("show o.ods"),
        &["cell C4", "row 4 is hidden"],
    );
    let sources = of_items(&folder, "o.ods --hidden-rows skip", "source");
    assert_eq!(sources, json!(["Gauge", "Gauge"]));
}

#[test]
fn one_of_two_tables_on_a_sheet_is_chosen_by_its_cells() {
    let rows = [
        "Evidence,P(E|A),P(E|B)",
        "One,80%,20%",
        "",
        "Evidence,P(E|C),P(E|D)",
        "Two,10%,30%",
    ];
    let folder = with_sheet(&rows, |_| {});
    assert_says(&folder.refused("show w.xlsx"), &["B4"]);
    assert_near(folder.first("w.xlsx --sheet A1:C2"), 0.8);
    assert_near(folder.first("w.xlsx --sheet Sheet1!A4:C9"), 0.25);
    assert_says(
        &folder.refused("show w.xlsx --sheet F1:G2"),
        &["nothing from cell F1"],
    );
}

#[test]
fn a_damaged_binary_workbook_is_read_or_refused_and_never_crashes() {
    let folder = with_table("marked-up.xls");
    let whole = std::fs::read(folder.path("marked-up.xls")).unwrap();
    let path = folder.path("damaged.xls");
    let mut refused = 0;
    for at in (0..whole.len()).step_by(7) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0xff;
        std::fs::write(
            &path,
            &damaged[..if at % 5 == 0 { at } else { whole.len() }],
        )
        .unwrap();
        let reading = Reading::on(TODAY);
        let read = Incoming::read(&path, &reading);
        refused += usize::from(read.is_err_and(|it| it.what().contains("as a workbook")));
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn priors_on_another_sheet_need_their_results_too() {
    let mut workbook = Workbook::new();
    let log = workbook.add_worksheet();
    log.write_row(0, 0, ["Evidence", "P(E|Leak)", "P(E|Theft)"])
        .unwrap();
    log.write_row(1, 0, ["Drop", "80%", "20%"]).unwrap();
    let priors = workbook.add_worksheet();
    priors
        .write_column(0, 0, ["Hypothesis", "Leak", "Theft"])
        .unwrap();
    priors.write(0, 1, "Prior").unwrap();
    priors.write_formula(1, 1, "=1/100").unwrap();
    let folder = Folder::new();
    workbook.save(folder.path("w.xlsx")).unwrap();
    assert_says(
        &folder.refused("show w.xlsx"),
        &["\"Sheet2\": cell B2", "formula"],
    );
}
