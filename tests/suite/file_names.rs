//! Names and paths as Windows and its shells give and take them.

use std::path::Path;

use deciban::internals::casework::opening::in_usual_form;
use deciban::internals::files::expand_wildcards;
use deciban::internals::text::slug;

use crate::common::*;

#[test]
fn a_wildcard_that_the_shell_left_names_the_cases_that_it_matches() {
    let folder = Folder::with_items();
    folder.write("Other.CASE", folder.read("n.case").replace('\n', "\r\n"));
    folder.ok("add Other.CASE 'Bridges are mined'");
    assert_says(&folder.ok("search Bridges *.case"), &["Other"]);
    assert_says(&folder.refused("search Bridges x*.case"), &["x*.case"]);

    folder.ok("resolve n.case Attack");
    assert_eq!(folder.ok("score ?.case"), folder.ok("score n.case"));
}

#[test]
fn wildcards_match_whole_names_in_any_part_of_a_path() {
    let folder = Folder::new();
    for name in [
        "a/ann.csv",
        "a/.ann.csv",
        "a/ann.csv.bak",
        "b/anna.csv",
        "b/bo.csv",
    ] {
        folder.write(name, "");
    }
    for (pattern, names) in [
        ("*/*.csv", &["a/ann.csv", "b/anna.csv", "b/bo.csv"][..]),
        ("?/ann*.csv", &["a/ann.csv", "b/anna.csv"]),
        ("*/bo.csv", &["b/bo.csv"]),
        ("b/*n*a.c??", &["b/anna.csv"]),
        ("b/?.csv", &["b/?.csv"]),
    ] {
        let expected: Vec<_> = names.iter().map(|name| folder.path(name)).collect();
        assert_eq!(expand_wildcards(&[folder.path(pattern)]), expected);
    }
}

#[test]
fn a_new_case_is_never_named_after_a_windows_device() {
    let names = ["Con?", "NUL", "COM1", "Lpt²", "Com", "Con artist?", "Com12"].map(slug);
    assert_eq!(names[..3], ["con-case", "nul-case", "com1-case"]);
    assert_ne!(names[3], "lpt²");
    assert_eq!(names[4..], ["com", "con-artist", "com12"]);
}

#[test]
fn a_resolved_path_is_shown_and_opened_in_its_usual_form() {
    for (resolved, usual) in [
        (r"\\?\C:\cases\a.pdf", r"C:\cases\a.pdf"),
        (r"\\?\UNC\host\share\a.pdf", r"\\host\share\a.pdf"),
        ("/cases/a.pdf", "/cases/a.pdf"),
    ] {
        assert_eq!(in_usual_form(Path::new(resolved)), Path::new(usual));
    }
}
