//! Spreadsheets, as people save and type them.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};

use crate::common::*;
use crate::limits::write_ods;
use crate::reference::{both_ways, column, model_cases};
use crate::workbench::open;

pub fn with_reference_sheets() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/reference/sheets"
    ))
    .unwrap()
    .flatten()
    {
        std::fs::copy(
            entry.path(),
            folder.path(entry.file_name().to_str().unwrap()),
        )
        .unwrap();
    }
    folder
}

fn steps(folder: &Folder, file: &str) -> Value {
    folder.json(&format!("show {file} --steps"))["steps"].take()
}

#[test]
fn the_reference_sheets_give_their_stated_results() {
    let folder = with_reference_sheets();
    for file in [
        "clean.csv",
        "byte-order-mark.csv",
        "bare-percent.csv",
        "hostile-text.csv",
    ] {
        assert_near(folder.first(file), 0.4);
    }
    assert_eq!(
        steps(&folder, "european-excel.csv"),
        steps(&folder, "clean.csv")
    );
    assert_eq!(
        folder.json("show bare-percent.csv")["hypotheses"],
        json!(["Attack", "No attack"])
    );
    assert_near(folder.first("blank-cell.csv"), 2.0 / 11.0);
    assert_eq!(
        folder.json("show blank-cell.csv")["unassessed"],
        json!(["E2"])
    );
    assert_says(
        &folder.refused("show mixed-scales.csv"),
        &["0.2 (cell C3)", "--bare"],
    );
    assert_says(
        &folder.refused("show day-or-month.csv"),
        &["03/04/2026", "04/03/2026", "--date-order"],
    );
    assert_says(
        &folder.refused("import i.case impossible.csv"),
        &["Air activity is up", "Leave cancelled"],
    );
    assert!(!folder.path("i.case").exists());
}

#[test]
fn the_flags_settle_what_a_sheet_leaves_in_doubt() {
    let folder = with_reference_sheets();
    assert_near(folder.first("mixed-scales.csv --bare mixed"), 6.0 / 7.0);
    assert_near(
        folder.first("mixed-scales.csv --bare percent"),
        600.0 / 601.0,
    );
    assert_eq!(
        column(
            &steps(&folder, "day-or-month.csv --date-order day-first"),
            "id"
        ),
        json!(["E2", "E1"])
    );
    assert_eq!(
        column(
            &steps(&folder, "day-or-month.csv --date-order month-first"),
            "id"
        ),
        json!(["E1", "E2"])
    );
}

#[test]
fn text_and_estimate_survive_every_export() {
    let folder = with_reference_sheets();
    for (file, kind) in ["byte-order-mark.csv", "hostile-text.csv"]
        .into_iter()
        .flat_map(|file| ["csv", "xlsx", "json", "ron"].map(|kind| (file, kind)))
    {
        folder.ok(&format!("export {file} -o out.{kind}"));
        assert_eq!(
            column(&steps(&folder, &format!("out.{kind}")), "text"),
            column(&steps(&folder, file), "text"),
            "{file} as {kind}"
        );
        assert_near(folder.first(&format!("out.{kind}")), 0.4);
    }
    assert!(
        folder.read("out.csv").starts_with('\u{feff}')
            && folder.read("out.csv").contains("\"'=1+1,")
    );
}

#[test]
fn other_ways_of_saving_give_the_same_case() {
    let folder = with_reference_sheets();
    let (clean, expected) = (folder.read("clean.csv"), steps(&folder, "clean.csv"));
    let utf16: Vec<u8> = format!("\u{feff}{}", clean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        ("a.txt", utf16),
        (
            "b.CSV",
            format!(
                "sep=;\n\nExported by,someone\n{}",
                clean.replace(',', " ; ").replace('\n', ";\r")
            )
            .into_bytes(),
        ),
        (
            "c.csv",
            clean
                .replace("2026-03-02", "\"Monday, March 2nd, 2026\"")
                .replace("2026-03-14", "46095")
                .into_bytes(),
        ),
        (
            "d.csv",
            clean
                .replace("P(E|Attack),P(E|No attack)", "Attack,No attack,Page")
                .replace("40%", "4 in 10,p. 3")
                .replace("20%", "1:4,")
                .into_bytes(),
        ),
        (
            "e.csv",
            format!("{clean},,,\n,Posterior,40%,60%\n")
                .replace("P(E|No attack)", "p( e | ~attack )")
                .replace("90%", "")
                .into_bytes(),
        ),
    ];
    for (name, bytes) in variants {
        folder.write(name, bytes);
        let read = steps(&folder, name);
        assert_eq!(
            (column(&read, "date"), column(&read, "text")),
            (column(&expected, "date"), column(&expected, "text")),
            "{name}"
        );
        assert_same(&column(&read, "posterior"), &column(&expected, "posterior"));
    }
}

#[test]
fn quoted_text_survives() {
    let texts = [
        "one, two",
        "she said \"go\"",
        "{\"at\": [1, 2]}",
        "first\nsecond",
        "first\r\n\"second\"",
        "ʤ ✓",
        "'tis",
        "- a dash",
    ];
    let rows: String = texts
        .iter()
        .map(|text| format!("\"{}\",50%,50%\r\n", text.replace('"', "\"\"")))
        .collect();
    let folder = Folder::new();
    folder.write("q.csv", format!("Evidence,P(E|H),P(E|!H)\r\n{rows}"));
    folder.ok("export q.csv -o again.csv");
    assert!(
        ["q.csv", "again.csv"]
            .iter()
            .all(|file| column(&steps(&folder, file), "text") == json!(texts))
    );
}

#[test]
fn every_bad_cell_is_named_at_once_and_no_row_is_lost() {
    let folder = Folder::new();
    folder.write(
        "s.csv",
        "Date,Evidence,Attack,Peace\r\n\r\nsoon,\"two\r\nlines\",8O%,40%\r\n,,10%,20%\r\n,a, \
        comma,10%,20%\r\n,fine,10%,20%\r\n,fine,10%,20%\r\n",
    );
    assert_says(
        &folder.refused("show s.csv"),
        &[
            "4 problems",
            "cell A3",
            "cell C3",
            "8O%",
            "cell B4",
            "cell E5",
            "more cells than the header",
        ],
    );
    folder.write(
        "s.csv",
        "Evidence,P(E|A),P(E|B)\n\"open,80%,40%\nswallowed,60%,20%\n",
    );
    assert_says(&folder.refused("show s.csv"), &["row 2", "quotation mark"]);
    folder.write("s.csv", "Evidence,Credibility,P(E|A),P(E|B)\nx,2,80,40\n");
    assert_says(&folder.refused("show s.csv"), &["cell B2", "Admiralty"]);
}

#[test]
fn a_file_that_is_read_in_halves_loses_no_row_and_keeps_its_row_numbers() {
    let folder = Folder::new();
    for row in [
        "plain,50%,50%\r\n\r\n",
        "\"several\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nlines\",50%,50%\n\n",
    ] {
        folder.write(
            "big.csv",
            format!("Evidence,P(E|A),P(E|B)\n{}", row.repeat(40_000)),
        );
        assert_eq!(folder.json("show big.csv")["counted"], 40_000);
        folder.write("big.csv", folder.read("big.csv") + "last,oops,1\n");
        assert_says(&folder.refused("show big.csv"), &["cell B80002"]);
    }
}

#[test]
fn a_workbook_is_read_by_its_formats_from_the_sheet_that_holds_the_table() {
    let folder = Folder::new();
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Read me")
        .unwrap()
        .write(0, 0, "Evidence is on the next sheet")
        .unwrap();
    for (name, prior) in [("Log", 0.1), ("Other", 0.5)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        let percent = Format::new().set_num_format_index(9);
        sheet
            .write_row(2, 1, ["date", "EVIDENCE", "P(E|A)", "P(E|B)"])
            .unwrap()
            .write(3, 2, "Prior")
            .unwrap()
            .write_with_format(3, 3, prior, &percent)
            .unwrap();
        sheet
            .write_with_format(
                5,
                1,
                ExcelDateTime::from_ymd(2026, 3, 2).unwrap(),
                &Format::new().set_num_format("dd/mm/yy"),
            )
            .unwrap();
        sheet
            .write(5, 2, "Air activity")
            .unwrap()
            .write(5, 3, 80)
            .unwrap()
            .write_with_format(5, 4, 0.4, &percent)
            .unwrap();
    }
    workbook.save(folder.path("w.xlsx")).unwrap();
    assert_says(
        &folder.ok("show w.xlsx --steps"),
        &["sheet \"Log\"", "2026-03-02", "18.2%"],
    );
    assert_near(folder.first("w.xlsx --sheet other"), 2.0 / 3.0);
    assert_says(
        &folder.refused("show w.xlsx --sheet nope"),
        &["\"Read me\", \"Log\" and \"Other\""],
    );
}

#[test]
fn an_open_document_sheet_is_read() {
    let text = |text| {
        format!(
            "<table:table-cell \
             office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let share = |share| {
        format!("<table:table-cell office:value-type=\"percentage\" office:value=\"{share}\"/>")
    };
    let date = "<table:table-cell office:value-type=\"date\" office:date-value=\"2026-03-02\"/>";
    let rows = [
        ["Date", "Evidence", "P(E|A)", "P(E|B)"].map(text).concat(),
        format!("{date}{}{}{}", text("x"), share(0.8), share(0.4)),
    ];
    let rows = rows
        .map(|row| format!("<table:table-row>{row}</table:table-row>"))
        .concat();
    let folder = Folder::new();
    write_ods(&folder, "o.ods", &rows);
    assert_says(&folder.ok("show o.ods --steps"), &["2026-03-02", "66.7%"]);
}

#[test]
fn an_ach_matrix_becomes_provisional_ratios() {
    let folder = Folder::new();
    for [best, good, none, bad, worst] in
        [["CC", "C", "N", "I", "I I"], ["++", "+", "N", "-", "--"]]
    {
        let rows = format!(
            ",,-2,-0.5\nFirst,High,{best},{bad}\nSecond,,{good},{worst}\nThird,low,{none},{none}\nUnrated,,,\n\nScores,,A,B\nInconsistency,,0,3\n"
        );
        folder.write("m.csv", format!("Evidence,Credibility,A,B\n{rows}"));
        assert_says(
            &folder.ok("show m.csv"),
            &["read 4 items", "row 2, 8 and 9", "provisional"],
        );
        // I halves B, and II quarters it.
        let odds = 2.0 * 4.0;
        assert_near(folder.first("m.csv"), odds / (1.0 + odds));
        assert_eq!(
            column(&folder.json("watch m.csv")["review"], "why"),
            json!(["unassessed", "provisional", "provisional", "provisional"])
        );
    }
}

#[test]
fn ratings_are_kept_as_typed_in_the_case_and_every_export() {
    let folder = Folder::new();
    folder.write(
        "m.csv",
        "Evidence,A,B,C\nFirst,CC,I,II\nSecond,++,--,n\nThird,NA,-,-\n",
    );
    folder.ok("new m.case --question Q --hypothesis A --hypothesis B --hypothesis C");
    folder.ok("import m.case m.csv");
    let weights = [1.0, 0.5 * 0.25 * 0.5, 0.25 * 0.5];
    assert_near(folder.first("m.case"), 1.0 / weights.iter().sum::<f64>());
    for file in ["out.csv", "out.xlsx", "out.json", "out.ron"] {
        folder.ok(&format!("export m.case -o {file}"));
        folder.ok(&format!("export {file} -o {file}.json"));
        let document: Value = serde_json::from_str(&folder.read(&format!("{file}.json"))).unwrap();
        assert_eq!(
            column(&document["evidence"], "ratios"),
            json!([
                {"A": "CC", "B": "I", "C": "II"},
                {"A": "++", "B": "--", "C": "n"},
                {"A": "NA", "B": "-", "C": "-"},
            ]),
            "{file}"
        );
        assert_says(
            &folder.ok(&format!("import m.case {file}")),
            &["Nothing changed"],
        );
    }
    folder.write("m.csv", "Evidence,A,B,C\nFirst,N,I,II\n");
    assert_says(&folder.ok("import m.case m.csv"), &["revised"]);
}

#[test]
fn ratings_that_cannot_count_wait_in_the_notes_or_are_refused() {
    let folder = Folder::new();
    let matrix =
        |rows: &str| folder.write("m.csv", format!("Evidence,Outcome,A,B\nSeen,,C,I\n{rows}"));
    matrix("Half done,,II,\nAwaited,pending,II,C\n");
    assert_near(folder.first("m.csv"), 2.0 / 3.0);
    assert_says(
        &folder.ok("export m.csv -o m.json"),
        &["unassessed, with the ratings in the notes: row 3"],
    );
    assert_says(
        &folder.read("m.json"),
        &["\"Rated: A II\"", "\"Rated: A II, B C\""],
    );

    matrix("Troops,absent,I,C\nMixed,,C,80%\n");
    assert_says(
        &folder.refused("show m.csv"),
        &[
            "A3: ratings cannot weigh an item that is absent",
            "D4: \"80%\" is not a rating",
        ],
    );
}

#[test]
fn a_panel_may_give_ratings_only_to_what_was_seen() {
    let folder = Folder::with_case();
    folder.ok("add n.case Seen -l Attack=80 --otherwise 40");
    folder.ok("add n.case Missing -l Attack=80 --otherwise 40 --outcome absent");
    let heading = "Assessor,Item,Attack,No attack";
    folder.write(
        "r.csv",
        format!("{heading}\nAda,E1,C,I\nAda,E2,C,I\nAda,Prior,C,I\n"),
    );
    assert_says(
        &folder.ok("panel import n.case r.csv"),
        &[
            "row 3: ratings and ratios cannot",
            "row 4: ratings and ratios cannot",
        ],
    );
    assert_says(&folder.ok("panel show n.case"), &["Ada"]);
}

#[test]
fn a_range_of_ratios_survives_every_export() {
    let folder = Folder::new();
    folder.write(
        "s.csv",
        "Evidence,LR(A),LR(B)\nFirst,2-8,\nSecond,,-6 to -3 dB\n",
    );
    for file in ["out.csv", "out.xlsx", "out.json"] {
        folder.ok(&format!("export s.csv -o {file}"));
        folder.ok(&format!("export {file} -o {file}.ron"));
        assert_says(
            &folder.read(&format!("{file}.ron")),
            &["\"2-8\"", "\"-6 to -3 dB\""],
        );
    }
}

#[test]
fn importing_again_revises_and_adds_no_duplicates() {
    let folder = Folder::with_items();
    folder.write(
        "s.csv",
        "Evidence,Source,P(E|H),P(E|not H)\nAir activity is \
         up,radar,90%,\nTest,,20%,10%\nTest,,20%,10%\n",
    );
    let before = folder.read("n.case");
    assert_says(
        &folder.ok("import n.case s.csv --dry-run"),
        &["2 items added, 1 revised", "75.0%"],
    );
    assert_eq!(folder.read("n.case"), before);
    folder.ok("import n.case s.csv");
    assert_says(&folder.ok("import n.case s.csv"), &["Nothing changed"]);
    assert_near(folder.first("n.case"), 0.75);
    folder.ok("undo n.case");
    assert_near(folder.first("n.case"), 0.4);
    folder.write("s.csv", "Evidence,War,Peace\nx,20%,10%\n");
    assert_says(
        &folder.refused("import n.case s.csv"),
        &["\"War\" and \"Peace\"", "Attack and No attack"],
    );
    folder.write("s.csv", "Evidence,Attack,Peace\nx,20%,10%\n");
    assert_says(
        &folder.refused("import n.case s.csv"),
        &["after No attack", "under \"Peace\""],
    );
    folder.write("s.csv", "When,Evidence,Attack\nDecember,x,20%\n");
    assert_says(
        &folder.ok("import n.case s.csv"),
        &["no column for No attack", "no column is called Date"],
    );
}

#[test]
fn a_workbook_and_a_document_carry_the_whole_model() {
    for case in model_cases() {
        let (folder, [_, imported]) = both_ways(&case["case"]);
        folder.ok(&format!("set {imported} --as-of 2026-04-01"));
        for kind in ["xlsx", "ron"] {
            folder.ok(&format!("export {imported} -o out.{kind}"));
            assert_same(
                &folder.json(&format!("show out.{kind}"))["posterior"],
                &case["expected"]["posterior"],
            );
            assert_says(
                &folder.ok(&format!("import {imported} out.{kind}")),
                &["Nothing changed"],
            );
        }
    }
}

#[test]
fn the_workbench_previews_an_import_and_lets_a_doubt_be_settled() {
    let folder = with_reference_sheets();
    folder.ok("new n.case -q Q -H Attack=10% -H 'No attack'");
    let mut driver = open(&folder);
    assert_says(
        &driver.press(&format!(
            "i{}<Enter>",
            folder.path("mixed-scales.csv").display()
        )),
        &["cell C3", "--bare"],
    );
    assert_says(
        &driver.press("mixed<Enter>"),
        &["2 items added", "Attack (B)", "10.0% → 40.0%"],
    );
    assert_near(folder.first("n.case"), 0.1);
    driver.press("<Enter>");
    assert_near(folder.first("n.case"), 0.4);
}

#[test]
fn an_ods_cell_means_what_it_shows() {
    let folder = Folder::new();
    let text = |text: &str| {
        format!(
            "<table:table-cell \
             office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let number = |kind: &str, value: f64, times: usize| {
        format!(
            "<table:table-cell table:number-columns-repeated=\"{times}\" \
             office:value-type=\"{kind}\" office:value=\"{value}\"/>"
        )
    };
    let odds = "<table:table-cell office:value-type=\"time\" office:time-value=\"PT03H01M00S\"/>"
        .to_owned();
    let row = |times: usize, cells: &[String]| {
        format!(
            "<table:table-row \
             table:number-rows-repeated=\"{times}\"><table:table-cell/>{}</table:table-row>",
            cells.concat()
        )
    };
    let rows = [
        row(3, &[]),
        row(1, &["Evidence", "P(E|A)", "P(E|B)"].map(text)),
        row(
            2,
            &[
                text("All and half"),
                number("percentage", 1.0, 1),
                number("float", 50.0, 1),
            ],
        ),
        row(1, &[text("Alike"), number("percentage", 0.3, 2)]),
        row(
            1,
            &[
                text("Bare"),
                number("float", 80.0, 1),
                number("percentage", 0.4, 1),
            ],
        ),
        row(1, &[text("Typed as odds"), odds, number("float", 25.0, 1)]),
    ];
    write_ods(&folder, "s.ods", &rows.concat());
    assert_near(folder.first("s.ods"), 24.0 / 25.0);
    assert_near(folder.first("s.ods --bare percent"), 24.0 / 25.0);
}

#[test]
fn bad_headings_and_bad_cells_are_named_together() {
    let folder = Folder::with_case();
    folder.write(
        "s.csv",
        "Date,Evidence,P(E|Attack),P(E|Peace),P(E|War),Date\nsoon,x,lots,1%,1%,\n",
    );
    assert_says(
        &folder.refused("import n.case s.csv"),
        &[
            "5 problems",
            "columns A and F",
            "cell D1",
            "cell E1",
            "cell A2",
            "cell C2",
        ],
    );
}

#[test]
fn tab_completes_the_path_of_a_file_to_read() {
    let folder = Folder::with_case();
    folder.write("évidence-one.csv", "Evidence,Attack,No attack\nx,80%,40%\n");
    for name in ["évidence-two.csv", "évident.exe"] {
        folder.write(name, "");
    }
    let mut driver = open(&folder);
    let screen = driver.press(&format!("i{}", folder.path("É").display()));
    assert_says(
        &screen,
        &["évidence-one.csv and évidence-two.csv", "Tab complete"],
    );
    assert_says(&driver.press("<Tab>o<Tab>"), &["Tab more  "]);
    assert_says(
        &driver.press("<Enter>"),
        &["Import évidence-one.csv: 1 item added"],
    );
}

#[test]
fn rows_that_another_writer_imports_during_a_preview_are_not_added_twice() {
    let folder = Folder::with_case();
    folder.write("s.csv", "Evidence,Attack,No attack\nx,80%,40%\n");
    let mut driver = open(&folder);
    assert_says(
        &driver.press(&format!("i{}<Enter>", folder.path("s.csv").display())),
        &["1 item added"],
    );
    folder.ok("import n.case s.csv");
    assert_says(&driver.press("<Enter>"), &["Nothing changed", "18.2%"]);
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}

#[test]
fn a_long_preview_leaves_room_to_say_that_the_import_failed() {
    let folder = Folder::with_case();
    let others: String = (0..12)
        .map(|n| format!(",A long heading that is no field at all {n}"))
        .collect();
    folder.write(
        "s.csv",
        format!("A title\nEvidence,Attack,No attack{others}\nx,80,40\nTotal,80,40\n"),
    );
    let mut driver = open(&folder);
    assert_says(
        &driver.press(&format!("i{}<Enter>", folder.path("s.csv").display())),
        &["row 4", "10.0% → 18.2%"],
    );
    let mut permissions = std::fs::metadata(folder.path("n.case"))
        .unwrap()
        .permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("n.case"), permissions).unwrap();
    assert_says(
        &driver.resize(80, 16).press("Why<Enter>"),
        &["more lines", "> Why", "read-only"],
    );
}
