//! A finding that the analyst sets aside stays so until its items change.

use deciban::internals::case::{Change, ItemId, Weakness};
use deciban::internals::journal::Journal;

use crate::common::*;

fn commit(folder: &Folder, file: &str, change: Change, reason: &str) -> deciban::Result<()> {
    let mut journal = Journal::open(&folder.path(file))?;
    journal.commit(&stamp(TODAY), reason, |_| Ok(change.into()))?;
    Ok(())
}

pub fn dismiss(folder: &Folder, file: &str, kind: Weakness, items: &str, reason: &str) {
    let change = Change::dismiss(kind, ItemId::parse_list(items).unwrap());
    commit(folder, file, change, reason).unwrap();
}

fn is_dismissed(folder: &Folder, file: &str, items: &str) -> bool {
    let journal = Journal::open(&folder.path(file)).unwrap();
    let items = ItemId::parse_list(items).unwrap();
    journal.case().is_dismissed(Weakness::Echo, &items)
}

fn with_dismissed_echo() -> Folder {
    let folder = Folder::with_items();
    dismiss(&folder, "n.case", Weakness::Echo, "E2 E1", "two sensors");
    folder
}

#[test]
fn a_dismissal_needs_a_reason_and_real_items_and_the_trail_tells_of_it() {
    let folder = Folder::with_items();
    let echo = |items| Change::dismiss(Weakness::Echo, ItemId::parse_list(items).unwrap());
    let refusal = commit(&folder, "n.case", echo("E1 E2"), " ").unwrap_err();
    assert_says(refusal.what(), &["needs a reason"]);
    let refusal = commit(&folder, "n.case", echo("E1 E9"), "why").unwrap_err();
    assert_says(refusal.what(), &["no item E9"]);

    dismiss(&folder, "n.case", Weakness::Echo, "E2 E1", "two sensors");
    assert!(is_dismissed(&folder, "n.case", "E1 E2"));
    assert!(!is_dismissed(&folder, "n.case", "E1"));
    let said = ["dismissed the echo finding on E1 and E2", "two sensors"];
    assert_says(&folder.ok("log n.case"), &said);
}

#[test]
fn a_change_to_one_of_its_items_reopens_a_finding_and_undoing_that_sets_it_aside_again() {
    let folder = with_dismissed_echo();
    for command in [
        "revise n.case E1 --likelihood Attack=70%",
        "revise n.case E1 --text 'More flights'",
        "revise n.case E2 --cluster Story",
        "retract n.case E2",
        "source n.case Heron --grade D",
    ] {
        assert_says(&folder.ok(command), &["reopened the echo finding"]);
        assert!(!is_dismissed(&folder, "n.case", "E1 E2"), "{command}");
        folder.ok("undo n.case");
        assert!(is_dismissed(&folder, "n.case", "E1 E2"), "{command}");
    }
}

#[test]
fn work_on_the_rest_of_the_case_leaves_a_finding_dismissed() {
    let folder = with_dismissed_echo();
    for command in [
        "add n.case Convoy --likelihood Attack=70 --otherwise 30 --source Press",
        "source n.case Press --grade D",
        "source n.case Heron --alias 'a source'",
        "revise n.case E1 --text 'Air activity is up'",
        "retract n.case E1 --alternative Doubter",
        "set n.case --prior Attack=20%",
    ] {
        folder.ok(command);
        assert!(is_dismissed(&folder, "n.case", "E1 E2"), "{command}");
    }
}

#[test]
fn a_merge_renumbers_a_dismissal_and_reopens_one_whose_item_the_other_copy_changed() {
    let folder = Folder::with_items();
    folder.write("copy.case", folder.read("n.case"));
    folder.ok("add n.case Ours --likelihood Attack=70 --otherwise 30");
    folder.ok("revise n.case E1 --likelihood Attack=70%");
    folder.ok("add copy.case Theirs --likelihood Attack=60 --otherwise 30");
    dismiss(&folder, "copy.case", Weakness::Echo, "E2 E3", "checked");
    dismiss(&folder, "copy.case", Weakness::Echo, "E1 E2", "checked");

    folder.ok("merge n.case copy.case");
    assert!(is_dismissed(&folder, "n.case", "E2 E4"));
    assert!(!is_dismissed(&folder, "n.case", "E2 E3"));
    assert!(!is_dismissed(&folder, "n.case", "E1 E2"));
    folder.ok("merge copy.case n.case");
    assert!(is_dismissed(&folder, "copy.case", "E2 E3"));
    assert!(!is_dismissed(&folder, "copy.case", "E1 E2"));
}

#[test]
fn a_redaction_changes_no_dismissal_and_takes_the_reason_given_about_that_item_alone() {
    let folder = with_dismissed_echo();
    folder.ok("revise n.case E1 --text 'More flights'");
    dismiss(&folder, "n.case", Weakness::Echo, "E1", "seen by Kestrel");
    folder.ok("redact n.case E1 --reason spill");
    assert!(!is_dismissed(&folder, "n.case", "E1 E2"));
    assert!(is_dismissed(&folder, "n.case", "E1"));
    assert!(!folder.read("n.case").contains("Kestrel"));
}

#[test]
fn a_document_carries_its_dismissals_into_a_new_case() {
    let folder = with_dismissed_echo();
    folder.ok("export n.case -o n.json");
    folder.ok("import new.case n.json");
    assert!(is_dismissed(&folder, "new.case", "E1 E2"));

    folder.write("bad.json", folder.read("n.json").replace("echo", "eco"));
    let refusal = folder.refused("show bad.json");
    assert_says(&refusal, &["eco", "not a kind of finding", "one-source"]);
}
