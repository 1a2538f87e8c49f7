//! Input beyond the limits is refused by name, and within a cap on memory.

use std::io::Write;

use crate::common::*;

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, says: &str) {
    let mut command = folder.command(PROGRAM);
    // Other systems have no such cap, or do not enforce it.
    if cfg!(target_os = "linux") {
        command = folder.command("sh");
        command.args(["-c", "ulimit -d 2000000; exec \"$0\" \"$@\"", PROGRAM]);
    }
    let output = command.args(words(line)).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), &[says]);
    assert_eq!(output.status.code(), Some(1));
}

fn archive(folder: &Folder, name: &str, parts: &[(&str, &str)]) {
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    for (name, content) in parts {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
}

pub fn write_ods(folder: &Folder, name: &str, rows: &str) {
    let table = format!("<table:table table:name=\"S\">{rows}</table:table>");
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet>{table}</office:spreadsheet></office:body></office:document-content>"
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    archive(
        folder,
        name,
        &[
            ("mimetype", kind),
            ("META-INF/manifest.xml", "<manifest:manifest/>"),
            ("content.xml", &content),
        ],
    );
}

#[test]
fn too_much_of_anything_is_refused() {
    let folder = Folder::with_items();
    let columns = |count: usize| {
        (0..count)
            .map(|k| format!(",P(E|H{k})"))
            .collect::<String>()
    };
    let document = |rest: String| {
        format!(
            "{{\"question\": \"Q\", \"hypotheses\": [{{\"name\": \"A\"}}, {{\"name\": \"B\"}}], \
             {rest}}}"
        )
    };
    let files = [
        (
            "a.csv",
            format!("Evidence{}\n", columns(201)),
            "200 hypotheses",
        ),
        (
            "b.csv",
            format!("Evidence{}\n", columns(6000)),
            "5,000 columns",
        ),
        (
            "c.csv",
            format!("Evidence{}\n{}", columns(2), "x,1,1\n".repeat(500_001)),
            "500,000 items",
        ),
        (
            "d.csv",
            format!("Evidence{}\n{},1,1", columns(2), "x".repeat(20_001)),
            "20,000 characters",
        ),
        (
            "e.json",
            document(format!(
                "\"evidence\": [{}]",
                "{\"text\":\"\"},".repeat(1_500_000)
            )),
            "1,500,000 opening brackets",
        ),
        (
            "f.json",
            document(format!("\"notes\": {}", "[".repeat(100_000))),
            "line 1",
        ),
        (
            "g.ron",
            format!("(question: \"Q\", notes: {}", "Some(".repeat(100_000)),
            "recursion limit",
        ),
    ];
    for (name, content, says) in files {
        folder.write(name, content);
        assert_refused(&folder, &format!("show {name}"), says);
    }
    for (name, says) in [
        ("huge.csv", "bytes in a document or sheet"),
        ("huge.case", "bytes in a case file"),
    ] {
        std::fs::File::create(folder.path(name))
            .unwrap()
            .set_len(3 << 30)
            .unwrap();
        assert_refused(&folder, &format!("show {name}"), says);
    }
    assert_refused(&folder, "analyze n.case --draws 1000001", "1,000,000 draws");
    folder.write(
        "p.csv",
        format!(
            "Assessor,Prior [Attack]\n{}",
            (0..10_001)
                .map(|n| format!("m{n},5%\n"))
                .collect::<String>()
        ),
    );
    assert_refused(&folder, "panel import n.case p.csv", "10,000 returns");
    folder.write(
        "r.csv",
        format!(
            "Region,Count,Expected\n{}",
            (0..10_001)
                .map(|n| format!("r{n},1,1\n"))
                .collect::<String>()
        ),
    );
    assert_refused(&folder, "baserate r.csv", "10,000 rows");
}

#[test]
fn a_small_workbook_that_would_unpack_to_too_much_is_refused() {
    let folder = Folder::new();
    let cell = |repeats: usize, text: &str| {
        format!(
            "<table:table-cell table:number-columns-repeated=\"{repeats}\" \
             office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |repeats: usize, cells: String| {
        format!(
            "<table:table-row table:number-rows-repeated=\"{repeats}\">{cells}</table:table-row>"
        )
    };
    let gap = |kind: &str, repeats: usize| {
        format!(
            "<table:table-{kind} table:number-{}s-repeated=\"{repeats}\"/>",
            if kind == "row" { "row" } else { "column" }
        )
    };
    let sheets = [
        row(6000, cell(16_000, "x")),
        row(1000, cell(1000, &"x".repeat(10_000))),
        row(1, cell(1, "x"))
            + &row(6000, gap("cell", 16_000))
            + &row(1, gap("cell", 16_000) + &cell(1, "x")),
    ];
    for rows in sheets {
        write_ods(&folder, "o.ods", &rows);
        assert_refused(&folder, "show o.ods", "over the limit");
    }

    // The size that an archive states for a part is at this place in its directory.
    archive(&folder, "w.xlsx", &[("xl/workbook.xml", "<workbook/>")]);
    let mut bytes = std::fs::read(folder.path("w.xlsx")).unwrap();
    let entry = bytes
        .windows(4)
        .position(|mark| mark == b"PK\x01\x02")
        .unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    folder.write("w.xlsx", bytes);
    assert_refused(&folder, "show w.xlsx", "unpacked workbook");
}
