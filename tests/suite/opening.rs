//! Giving links and files in the workbench, and opening them with a mock of the system's opener.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::common::*;
use crate::provenance::{HASH_OF_ABC, import_naming, item};

fn make_executable(folder: &Folder, name: &str) {
    std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// The workbench, with an opener that only writes down each argument in brackets.
fn open(folder: &Folder, case: &str) -> Driver {
    folder.write("mock", "#!/bin/sh\nprintf '[%s]' \"$@\" >> \"$0.log\"\n");
    folder.write("mock.log", "");
    make_executable(folder, "mock");
    folder.write(
        "home/settings.ron",
        format!("(opener: {})", json!(folder.path("mock"))),
    );
    let mut driver = Driver::new(&folder.path("home"));
    driver
        .app
        .open_file(&folder.path(case), &Default::default())
        .unwrap();
    driver
}

#[track_caller]
fn assert_opened(folder: &Folder, argument: &str) {
    eventually(|| !folder.read("mock.log").is_empty());
    assert_eq!(folder.read("mock.log"), format!("[{argument}]"));
}

fn real_path(folder: &Folder, name: &str) -> String {
    folder
        .path(name)
        .canonicalize()
        .unwrap()
        .display()
        .to_string()
}

fn with_file(name: &str, content: &str) -> Folder {
    let folder = Folder::with_items();
    folder.write(name, content);
    folder.ok(&format!("revise n.case E2 '--attach={name}'"));
    folder
}

#[test]
fn the_form_takes_links_and_files_by_name_and_the_detail_shows_them() {
    let folder = Folder::with_items();
    folder.write("scans/apron.txt", "abc");
    let mut driver = open(&folder, "n.case");
    let plain = driver.press("aConvoy<Enter>80<Enter>20");
    assert!(
        !plain.contains("Links") && !plain.contains("Attached"),
        "{plain}"
    );
    driver.press("<Ctrl-O>links<Enter>https://example.org/a");
    let screen = driver.press("<Ctrl-O>attach<Enter>sc<Tab>a<Tab><Enter>");
    assert_says(&screen, &["─ https://example.org/a and 1 more", "P open"]);

    assert_says(
        &driver.resize(160, 60).screen(),
        &["See: https://example.org/a · scans/apron.txt"],
    );

    folder.write("scans/apron.txt", "changed");
    folder.write("b.txt", "abc");
    driver.press("e<Ctrl-O>attach<Enter>; b.txt<Enter>");
    let files =
        ["scans/apron.txt", "b.txt"].map(|path| json!({"path": path, "sha256": HASH_OF_ABC}));
    assert_eq!(item(&folder, "n.case", "E3")["files"], json!(files));
}

#[test]
fn a_web_link_reaches_the_opener_as_one_argument_that_no_shell_has_read() {
    let folder = Folder::with_items();
    let link = "https://example.invalid/?a=$(id)&b=%PATH%;c*";
    folder.ok(&format!("revise n.case E2 --link {link}"));
    assert_says(&open(&folder, "n.case").press("P"), &["Opened"]);
    assert_opened(&folder, link);
}

#[test]
fn no_other_link_is_opened() {
    for link in [
        "javascript:alert(1)",
        "file:///etc/passwd",
        "--help",
        "https://a:b@example.invalid",
    ] {
        let folder = Folder::with_items();
        folder.ok(&format!("revise n.case E2 --link={link}"));
        assert_says(
            &open(&folder, "n.case").press("P"),
            &["not an ordinary web address"],
        );
        assert_eq!(folder.read("mock.log"), "");
    }
}

#[test]
fn several_are_offered_by_number() {
    let folder = with_file("-n a.txt", "abc");
    for n in 1..=9 {
        folder.ok(&format!(
            "revise n.case E2 --link https://example.invalid/{n}"
        ));
    }
    let mut driver = open(&folder, "n.case");
    assert_says(
        &driver.press("P"),
        &["9  https://example.invalid/9", "1 more"],
    );
    driver.press("m1");
    assert_opened(&folder, &real_path(&folder, "-n a.txt"));
}

#[test]
fn a_changed_file_is_opened_only_when_the_user_insists_and_can_be_recorded_afresh() {
    let folder = with_file("a.txt", "abc");
    folder.write("a.txt", "abd");
    let mut driver = open(&folder, "n.case");
    assert_says(&driver.press("P"), &["has changed since it was attached"]);
    driver.press("<Enter>");
    assert_eq!(folder.read("mock.log"), "");
    driver.press("Py");
    assert_opened(&folder, &real_path(&folder, "a.txt"));

    driver.press("Pr");
    folder.ok("verify n.case");
    std::fs::remove_file(folder.path("a.txt")).unwrap();
    assert_says(&driver.press("P"), &["a.txt has gone"]);
}

#[test]
fn a_program_is_never_opened_whatever_it_is_called() {
    for (name, content) in [
        ("a.EXE", "x"),
        ("a.pdf", "#!/bin/sh"),
        ("a.desktop", "x"),
        ("tool", "x"),
    ] {
        let folder = with_file(name, content);
        if name == "tool" {
            make_executable(&folder, name);
        }
        assert_says(
            &open(&folder, "n.case").press("P"),
            &["is a program or a script"],
        );
        assert_eq!(folder.read("mock.log"), "");
    }
}

#[test]
fn a_web_page_or_a_file_from_outside_the_folder_is_asked_about_first() {
    let folder = with_file("a.html", "abc");
    assert_says(&open(&folder, "n.case").press("P"), &["no plain document"]);

    folder.write("diary.txt", "abc");
    import_naming(
        &folder,
        "in/sent.case",
        &json!([{"path": "../diary.txt", "sha256": HASH_OF_ABC}]),
    );
    assert_says(
        &open(&folder, "in/sent.case").press("P"),
        &["outside the case's folder"],
    );
    assert_eq!(folder.read("mock.log"), "");
}

#[test]
fn a_missing_opener_is_named() {
    let folder = with_file("a.txt", "abc");
    let mut driver = open(&folder, "n.case");
    std::fs::remove_file(folder.path("mock")).unwrap();
    assert_says(
        &driver.resize(200, 30).press("P"),
        &["mock could not open it", "`opener`"],
    );
}
