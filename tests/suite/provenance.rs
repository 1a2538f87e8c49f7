//! An item's links and attached files: giving them, checking them, and where they go.

use serde_json::{Value, json};

use crate::common::*;

/// The published SHA-256 of "abc".
pub const HASH_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// As [`Folder::with_items`], where E1 has a link and `scans/apron.txt`.
pub fn with_provenance() -> Folder {
    let folder = Folder::with_items();
    folder.write("scans/apron.txt", "abc");
    folder.ok("revise n.case E1 --link https://example.org/air?a=1&b=2 --attach scans/apron.txt");
    folder
}

/// An item as a document would give it, with no alias applied.
pub fn item(folder: &Folder, case: &str, id: &str) -> Value {
    folder.json(&format!("explain {case} {id}"))
}

/// The exit status of `verify`, and the state of each file.
fn states(folder: &Folder, case: &str) -> (i32, Vec<String>) {
    let output = folder.run(&format!("verify {case} --json"));
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(found["sound"], true);
    let files = found["files"].as_array().unwrap().iter();
    let states = files.map(|file| file["state"].as_str().unwrap().to_owned());
    (output.status.code().unwrap(), states.collect())
}

/// Starts a case from a colleague's document, whose one item has these files.
pub fn import_naming(folder: &Folder, case: &str, files: &Value) -> String {
    let document = json!({
        "question": "Q",
        "hypotheses": [{"name": "A"}, {"name": "B"}],
        "evidence": [{"text": "Sent", "ratios": {"A": 2}, "files": files}],
    });
    let name = case.replace(".case", ".json");
    folder.write(&name, document.to_string());
    folder.ok(&format!("import {case} {name}"))
}

#[test]
fn flags_add_links_and_files_and_an_empty_one_clears() {
    let folder = with_provenance();
    folder.ok("revise n.case E1 --link 'Cable 12, p. 3'");
    let revised = item(&folder, "n.case", "E1");
    assert_eq!(
        revised["links"],
        json!(["https://example.org/air?a=1&b=2", "Cable 12, p. 3"])
    );
    assert_eq!(
        revised["files"],
        json!([{"path": "scans/apron.txt", "sha256": HASH_OF_ABC}])
    );

    folder.ok("revise n.case E1 --link '' --link https://example.org/new --attach ''");
    assert_says(
        &folder.ok("log n.case"),
        &[
            "linked to https://example.org/air?a=1&b=2, attached scans/apron.txt (ba7816bf)",
            "linked to https://example.org/new, unlinked from https://example.org/air",
            "detached scans/apron.txt",
        ],
    );
    folder.ok("undo n.case");
    assert_eq!(item(&folder, "n.case", "E1"), revised);
    assert_says(
        &folder.ok("diff n.case 3"),
        &[
            "it now links to",
            "https://example.org/air",
            "(ba7816bf) attached",
        ],
    );
}

#[test]
fn what_cannot_be_attached_is_named_and_nothing_changes() {
    let folder = Folder::with_items();
    folder.write(".keys/id", "secret");
    let before = folder.read("n.case");
    for (path, why) in [
        ("none.pdf", "no such file"),
        (".keys", "not an ordinary file"),
        (".keys/id", "hidden"),
    ] {
        assert_says(
            &folder.refused(&format!("revise n.case E1 --attach {path}")),
            &[path, why],
        );
    }
    assert_eq!(folder.read("n.case"), before);
}

#[test]
fn verify_says_when_a_file_has_changed_or_gone() {
    let folder = with_provenance();
    assert_says(&folder.ok("verify n.case"), &["as recorded: 1 of 1"]);
    assert_eq!(states(&folder, "n.case"), (0, vec!["intact".into()]));

    folder.write("scans/apron.txt", "abd");
    folder.ok("revise n.case E1 --notes 'Looked at again' --link https://example.org/more");
    assert_eq!(states(&folder, "n.case"), (1, vec!["changed".into()]));
    let printed = String::from_utf8(folder.run("verify n.case").stdout).unwrap();
    assert_says(&printed, &["Sound", "E1: scans/apron.txt has changed"]);
    assert_says(
        &folder.ok("revise n.case E1 --attach scans/apron.txt"),
        &["a new hash"],
    );
    folder.ok("verify n.case");

    std::fs::remove_file(folder.path("scans/apron.txt")).unwrap();
    assert_eq!(states(&folder, "n.case"), (1, vec!["gone".into()]));
    assert_says(
        &folder.refused("verify n.case"),
        &["move the files with the case"],
    );
    folder.ok("verify n.case --no-files");
}

#[test]
fn a_case_that_moves_with_its_files_still_finds_them() {
    let folder = with_provenance();
    std::fs::create_dir(folder.path("moved")).unwrap();
    for name in ["n.case", "scans"] {
        std::fs::rename(folder.path(name), folder.path("moved").join(name)).unwrap();
    }
    assert_eq!(states(&folder, "moved/n.case"), (0, vec!["intact".into()]));
    assert_says(
        &folder.ok("recover moved/n.case -o new.case"),
        &["the old file's folder"],
    );
}

#[cfg(unix)]
#[test]
fn a_colleagues_paths_reach_no_device_pipe_or_hidden_file() {
    let folder = Folder::new();
    folder.write(".ssh/x", "abc");
    folder.write("in/box/keep", "");
    std::os::unix::fs::symlink(folder.path(".ssh/x"), folder.path("in/box/link.txt")).unwrap();
    std::os::unix::fs::symlink("/dev/zero", folder.path("in/box/zero.txt")).unwrap();
    let made = folder
        .command("mkfifo")
        .arg("in/box/pipe")
        .status()
        .unwrap();
    assert!(made.success());
    let expected = [
        ("../../.ssh/x", "off-limits"),
        ("../../.ssh/none", "off-limits"),
        ("link.txt", "off-limits"),
        ("/dev/zero", "off-limits"),
        ("zero.txt", "not-a-file"),
        ("pipe", "not-a-file"),
        ("..", "not-a-file"),
    ];
    let files = expected.map(|(path, _)| json!({"path": path, "sha256": HASH_OF_ABC}));
    import_naming(&folder, "in/box/sent.case", &json!(files));
    let expected = expected.map(|(_, state)| state.to_owned());
    assert_eq!(states(&folder, "in/box/sent.case"), (1, expected.to_vec()));
}

#[test]
fn an_import_hashes_only_the_files_within_its_folder() {
    let folder = Folder::new();
    folder.write("diary.txt", "private");
    folder.write("in/a.txt", "abc");
    let files = json!([{"path": "a.txt"}, {"path": "../diary.txt"}]);
    assert_says(
        &import_naming(&folder, "in/sent.case", &files),
        &["without a hash: ../diary.txt"],
    );
    assert_eq!(
        item(&folder, "in/sent.case", "E1")["files"],
        json!([{"path": "a.txt", "sha256": HASH_OF_ABC}, {"path": "../diary.txt"}])
    );
}

#[test]
fn a_sheets_links_and_files_come_in_and_a_changed_file_is_not_blessed_by_importing_again() {
    let folder = Folder::with_case();
    folder.write("in/a.txt", "abc");
    let sheet = |link: &str| {
        let header = "Date,Evidence,P(E|Attack),P(E|No attack),URL,Link 2,Attachment";
        folder.write(
            "in/log.csv",
            format!("{header}\n2026-03-01,Convoy,80%,20%,{link},Cable 12,a.txt\n"),
        );
        folder.json("import n.case in/log.csv")
    };
    sheet("https://example.org/a");
    let files = json!([{"path": "in/a.txt", "sha256": HASH_OF_ABC}]);
    assert_eq!(item(&folder, "n.case", "E1")["files"], files);

    folder.write("in/a.txt", "changed");
    assert_eq!(sheet("https://example.org/a")["changed"], false);
    sheet("https://example.org/b");
    let revised = item(&folder, "n.case", "E1");
    assert_eq!(
        revised["links"],
        json!(["https://example.org/b", "Cable 12"])
    );
    assert_eq!(revised["files"], files);
}

#[test]
fn a_hypothesis_may_still_be_called_link() {
    let folder = Folder::new();
    folder.write("t.csv", "Evidence,Link,No link\nSame bank,80%,20%\n");
    assert_near(folder.first("t.csv"), 0.8);
}

#[test]
fn every_export_reads_back_with_its_links_and_files() {
    let folder = with_provenance();
    folder.ok("revise n.case E2 --link '=1+1; -x; https://example.org/a;b,c'");
    for kind in ["csv", "xlsx", "json", "ron"] {
        folder.ok(&format!("export n.case -o out.{kind}"));
        folder.ok(&format!("import {kind}.case out.{kind}"));
        for id in ["E1", "E2"] {
            let [ours, read] = ["n", kind].map(|it| item(&folder, &format!("{it}.case"), id));
            assert_eq!(
                [&read["links"], &read["files"]],
                [&ours["links"], &ours["files"]]
            );
        }
        assert_eq!(
            folder.json(&format!("import n.case out.{kind}"))["changed"],
            false
        );
    }
}

#[test]
fn only_ordinary_web_links_can_be_clicked_in_the_annex() {
    let folder = with_provenance();
    for link in [
        "javascript:alert(1)",
        "file:///etc/passwd",
        "smb://example.org/share",
        "https://ann:pw@example.org/",
        "'[x](javascript:alert(2)) <a href=\"data:,\">'",
        "https://example.org/\"><script>",
    ] {
        folder.ok(&format!("revise n.case E2 --link {link}"));
    }
    let clickable = [
        "https://example.org/air?a=1&b=2",
        "https://example.org/%22%3E%3Cscript%3E",
    ];

    folder.ok("report n.case --full -o brief.html");
    let html = folder.read("brief.html").replace("&#38;", "&");
    let anchors = html.split("<a href=\"").skip(1);
    let targets: Vec<&str> = anchors.filter_map(|it| it.split('"').next()).collect();
    assert_eq!(targets, clickable);
    assert_says(
        &html,
        &[
            "<dd>javascript:alert(1)</dd>",
            "scans/apron.txt",
            HASH_OF_ABC,
        ],
    );

    folder.ok("report n.case --full -o brief.md");
    let markdown = folder.read("brief.md");
    let target = |event| match event {
        pulldown_cmark::Event::Start(pulldown_cmark::Tag::Link { dest_url, .. }) => {
            Some(dest_url.to_string())
        }
        _ => None,
    };
    let targets: Vec<String> = pulldown_cmark::Parser::new(&markdown)
        .filter_map(target)
        .collect();
    assert_eq!(targets, clickable);
    assert!(!markdown.contains("https://ann") && !markdown.contains("smb://"));
}

#[test]
fn a_redaction_takes_every_link_path_and_hash_and_an_old_sheet_brings_none_back() {
    let folder = with_provenance();
    folder.ok("export n.case -o old.csv");
    folder.ok("revise n.case E1 --link '' --link https://example.org/later");
    folder.ok("mark n.case Seen --reason 'see https://example.org/later'");
    folder.ok("redact n.case E1 --reason Spilled");
    folder.ok("import n.case old.csv");
    for word in ["example.org", "apron", HASH_OF_ABC] {
        assert!(!folder.read("n.case").contains(word), "{word}");
    }
    folder.ok("verify n.case");
}

#[test]
fn no_link_or_file_gives_an_aliased_source_away() {
    let folder = with_provenance();
    folder.write("debrief.txt", "abc");
    // It was linked before anyone said whose it was.
    folder.ok("add n.case Trains --ratio Attack=2 --link https://example.net/marshbird");
    folder.ok("revise n.case E3 --source Heron --attach debrief.txt");
    folder.ok(
        "revise n.case E3 --link https://example.net/egret --reason 'as example.net/egret says'",
    );
    folder.ok("add n.case Trucks --ratio Attack=2 --link https://example.net/the%68eronblog");
    folder.ok("source n.case Heron --alias 'an agent'");
    for output in [
        "report --full -o b.html",
        "report --full -o b.md",
        "export -o b.csv",
        "export -o b.json",
    ] {
        assert_says(
            &folder.ok(&format!("{output} n.case")),
            &["links and files of E3 and E4"],
        );
        let text = folder.read(output.rsplit(' ').next().unwrap());
        assert_says(&text, &["example.org/air", "apron.txt"]);
        for word in ["example.net", "debrief.txt", "already had"] {
            assert!(!text.contains(word), "{output} has {word}");
        }
    }
    assert_eq!(folder.json("import n.case b.csv")["changed"], false);

    let mut returned: Value = serde_json::from_str(&folder.read("b.json")).unwrap();
    returned["evidence"][2]["links"] = json!(["https://example.org/theirs"]);
    folder.write("b.json", returned.to_string());
    folder.ok("import n.case b.json --overrule");
    assert_eq!(
        item(&folder, "n.case", "E3")["links"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn a_marking_typed_in_a_reference_covers_its_item() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E1 --link '(S) Cable 12'");
    folder.ok("export n.case -o out.json --up-to U");
    assert!(!folder.read("out.json").contains("Cable"));
}

#[test]
fn a_merge_brings_links_and_files_and_stops_where_both_copies_changed_them() {
    let folder = with_provenance();
    folder.write("copy.case", folder.read("n.case"));
    folder.ok("revise copy.case E2 --link https://example.org/leave --attach scans/apron.txt");
    folder.ok("merge n.case copy.case");
    assert_eq!(
        item(&folder, "n.case", "E2"),
        item(&folder, "copy.case", "E2")
    );

    folder.ok("revise n.case E1 --link https://example.org/ours");
    folder.ok("revise copy.case E1 --link https://example.org/theirs");
    let refused = folder.run("merge n.case copy.case");
    assert!(!refused.status.success());
    let printed = String::from_utf8([refused.stdout, refused.stderr].concat()).unwrap();
    assert_says(&printed, &["example.org/ours", "example.org/theirs"]);
}

#[test]
fn the_review_takes_items_with_one_link_or_file_for_one_story() {
    let echoes = |first: &str, second: &str| {
        let folder = Folder::with_case();
        folder.write("a.txt", "abc");
        folder.write("b.txt", "abc");
        folder.ok(&format!(
            "add n.case 'Fuel depots hold 400 tonnes' --ratio Attack=4 {first}"
        ));
        folder.ok(&format!(
            "add n.case 'A second ward of 650 beds opens' --ratio Attack=3 {second}"
        ));
        let review = folder.json("review n.case");
        review["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["kind"] == "echo")
    };
    assert!(echoes(
        "--link https://example.org/a",
        "--link http://www.example.org/a#top"
    ));
    assert!(echoes("--link 'Cable 12'", "--link 'cable 12'"));
    assert!(echoes("--attach a.txt", "--attach b.txt"));
    assert!(!echoes(
        "--link https://example.org/a",
        "--link https://example.org/b"
    ));
    assert!(!echoes(
        "--link https://example.org",
        "--link https://example.org"
    ));
}
