//! Each field of remarks, followed wherever an item's words go. A new one is tried by being declared.

use deciban::internals::case::{Field, ItemId};
use deciban::internals::journal::Journal;

use crate::common::*;
use crate::workbench::open;

const SECRET: &str = "swordfish";

/// The two usual items, of which E2 has the secret in this field.
fn with_secret_in(field: Field) -> Folder {
    let folder = Folder::with_items();
    folder.ok(&format!("revise n.case E2 --{} {SECRET}", field.flag()));
    folder
}

fn stored_in(folder: &Folder, file: &str, field: Field) -> String {
    let journal = Journal::open(&folder.path(file)).unwrap();
    field.get(journal.case().item(ItemId::at(1)).unwrap())
}

#[test]
fn a_remark_is_stored_shown_and_found() {
    for field in Field::remarks() {
        let folder = with_secret_in(field);
        assert_eq!(stored_in(&folder, "n.case", field), SECRET);
        assert_says(&folder.ok("log n.case"), &[SECRET]);
        assert_says(&open(&folder).press("w"), &[field.label(), SECRET]);
        let found = folder.ok(&format!("search {SECRET} n.case"));
        assert_says(&found, &["Leave cancelled"]);
    }
}

#[test]
fn a_remark_comes_back_from_every_export() {
    for field in Field::remarks() {
        let folder = with_secret_in(field);
        for kind in ["json", "ron", "csv", "xlsx"] {
            folder.ok(&format!("export n.case -o out.{kind}"));
            let copy = format!("{kind}.case");
            folder.ok(&format!("import {copy} out.{kind}"));
            assert_eq!(stored_in(&folder, &copy, field), SECRET, "{kind}");
        }
    }
}

#[test]
fn a_colleagues_remark_is_merged() {
    for field in Field::remarks() {
        let folder = Folder::with_items();
        folder.write("theirs.case", folder.read("n.case"));
        folder.ok(&format!(
            "revise theirs.case E2 --{} {SECRET}",
            field.flag()
        ));
        folder.ok("revise n.case E2 --grade B");
        folder.ok("merge n.case theirs.case");
        assert_eq!(stored_in(&folder, "n.case", field), SECRET);
    }
}

#[test]
fn a_redacted_remark_is_gone_and_an_old_export_does_not_bring_it_back() {
    for field in Field::remarks() {
        let folder = with_secret_in(field);
        folder.ok("export n.case -o old.csv");
        folder.ok("redact n.case E2 --reason pasted");
        assert!(!folder.read("n.case").contains(SECRET), "{field:?}");
        folder.ok("import n.case old.csv");
        assert!(!folder.read("n.case").contains(SECRET), "{field:?}");
    }
}

#[test]
fn a_marking_in_a_remark_withholds_its_item_and_a_source_in_one_goes_by_its_alias() {
    for field in Field::remarks() {
        let folder = Folder::with_items();
        let flag = field.flag();
        folder.ok(&format!("revise n.case E1 --{flag} '(TS) {SECRET}'"));
        folder.ok(&format!("revise n.case E2 --{flag} 'Heron is sure'"));
        folder.ok("source n.case Heron --alias 'Source One'");
        folder.ok("export n.case --up-to SECRET -o out.json");
        let exported = folder.read("out.json");
        assert_says(&exported, &["Source One is sure"]);
        for hidden in [SECRET, "Air activity", "Heron"] {
            assert!(!exported.contains(hidden), "{exported}");
        }
    }
}
