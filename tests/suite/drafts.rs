//! What was typed and not saved comes back. Dropping a `Driver` stands for a hang-up.

use deciban::internals::casework::drafts;
use deciban::internals::journal::Journal;

use crate::common::*;

const OFFER: &str = "Carry on where you stopped?";

fn open(folder: &Folder) -> Driver {
    Driver::file(&folder.path("n.case"))
}

fn hang_up_after(folder: &Folder, keys: &str) -> String {
    open(folder).press(keys)
}

/// The text of every finished draft.
pub fn on_disk(folder: &Folder) -> String {
    let entries = folder.path("home/drafts").read_dir().into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    let drafts = paths.filter(|path| path.extension().unwrap() == "ron");
    drafts
        .filter_map(|path| std::fs::read_to_string(path).ok())
        .collect()
}

#[test]
fn every_form_comes_back_as_it_was_left() {
    let forms = [
        "aTanks at the border<Enter>7",
        "a<Ctrl-R>Tanks at the border<Enter>3:1",
        "4aTanks will move<Enter>9",
        "e again<Enter>55<Tab><Tab>A second look",
        "xA forgery",
        "Jc",
        "4aTanks<Enter>90<Enter>10<Enter><Enter>sRadar",
        "rDrone<Enter><Enter>9",
        "cE1<Enter>5",
        "p25<Enter>7",
        "p<Ctrl-B>3 in 20 years",
        "E Soon?",
        "D2026-09",
        "4t7",
        "HA bluff",
        "Y<Enter>By land<Enter>By s",
        ":retire-hypothesis<Enter><Enter>Ruled out",
        "5<Enter>C",
        "5xA plant",
        "5v9",
        "KThe radar works<Enter>8",
        "I3",
        "mBefore the storm",
        "R<Left>",
        "6aAnn",
        "6aAnn<Enter><Enter><Enter>7",
        " AThe source recanted",
        " SHeron is a plant",
    ];
    // The view behind the form is not part of the draft.
    let form_of = |screen: &str| screen[screen.rfind(['╭', '┌']).unwrap()..].to_owned();
    for keys in forms {
        let folder = Folder::with_items();
        let left = hang_up_after(&folder, keys);
        let mut driver = open(&folder);
        assert!(driver.screen().contains(OFFER), "{keys} left:\n{left}");
        assert_eq!(form_of(&driver.press("<Enter>")), form_of(&left), "{keys}");
    }
}

#[test]
fn a_resumed_cell_is_saved_to_its_own_item_and_its_draft_then_goes() {
    let folder = Folder::with_items();
    hang_up_after(&folder, "2<Up><Enter>2");
    let mut driver = open(&folder);
    driver.press("c0<Enter>");
    assert_near(folder.first("n.case"), 1.0 / 7.0);
    drop(driver);
    assert_eq!(folder.path("home/drafts").read_dir().unwrap().count(), 0);
}

#[test]
fn a_draft_waits_until_it_is_thrown_away() {
    let folder = Folder::with_items();
    hang_up_after(&folder, "aTanks at the border");
    assert!(!hang_up_after(&folder, "<Esc>").contains(OFFER));
    let mut driver = open(&folder);
    driver.press("l");
    assert_says(
        &driver.press(":drafts<Enter>"),
        &[OFFER, "New evidence", "Tanks at the border"],
    );
    driver.press("t");
    assert_eq!(on_disk(&folder), "");
    assert!(!open(&folder).screen().contains(OFFER));
}

#[test]
fn an_untouched_or_discarded_form_leaves_nothing() {
    let folder = Folder::with_items();
    for keys in ["a", "e<Tab>", "aTanks<Esc>y", " <Esc>t"] {
        hang_up_after(&folder, keys);
        assert_eq!(on_disk(&folder), "", "{keys}");
    }
}

#[test]
fn a_second_workbench_leaves_the_first_ones_draft_alone() {
    let folder = Folder::with_items();
    let mut first = open(&folder);
    first.press("aTanks");
    eventually(|| on_disk(&folder).contains("Tanks"));
    let mut second = open(&folder);
    assert!(!second.screen().contains(OFFER));
    second.press("aShips");
    drop((first, second));

    let mut third = open(&folder);
    let mut fourth = open(&folder);
    assert!(third.screen().contains(OFFER) && !fourth.screen().contains(OFFER));
    let both = third.screen() + &third.press("l");
    assert_says(&both, &["Tanks", "Ships"]);
}

#[test]
fn a_draft_is_not_offered_in_a_copy_of_its_case() {
    let folder = Folder::with_items();
    folder.write("copy.case", folder.read("n.case"));
    hang_up_after(&folder, "aTanks");
    let screen = Driver::file(&folder.path("copy.case")).screen();
    assert!(!screen.contains(OFFER));
}

#[test]
fn a_draft_is_private_and_can_be_found_from_its_case() {
    let folder = Folder::with_items();
    hang_up_after(&folder, "aTanks");
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    let files = drafts::files_of(&folder.path("home"), journal.history());
    assert!(!files.is_empty());
    for file in files {
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
        }
        std::fs::remove_file(file).unwrap();
    }
    assert!(!open(&folder).screen().contains(OFFER));
    assert_eq!(folder.path("home/drafts").read_dir().unwrap().count(), 0);
}

#[test]
fn a_draft_of_an_item_that_has_been_undone_can_still_be_read() {
    let folder = Folder::with_items();
    hang_up_after(&folder, "e for the whole army");
    folder.ok("undo n.case");
    assert_says(
        &open(&folder).press("c"),
        &["What you had typed", "Leave cancelled for the whole army"],
    );
}

#[test]
fn a_resumed_form_asks_before_it_overwrites_what_changed_meanwhile() {
    let folder = Folder::with_items();
    hang_up_after(&folder, "2<Enter>65");
    folder.ok("revise n.case E2 -l Attack=5 --author Dana");
    assert_says(
        &open(&folder).press("c<Enter>"),
        &["Dana changed it from 60% to 5%", "Yours is 65%"],
    );
}

#[test]
fn a_nudge_that_had_not_rested_comes_back() {
    let folder = Folder::with_items();
    hang_up_after(&folder, "++++");
    open(&folder).press("c1");
    assert_near(folder.first("n.case"), 8.0 / 17.0);
}

#[test]
fn a_new_case_is_not_lost_between_its_two_steps() {
    let folder = Folder::new();
    let mut driver = Driver::new(&folder.path("home"));
    let screen = driver.press("nWho did it?<Enter>Butler<Enter>Cook<Enter><Enter><Esc>");
    assert_says(&screen, &["Discard what you typed?"]);
    drop(driver);

    let mut driver = Driver::new(&folder.path("home"));
    driver.app.tick();
    assert_says(&driver.press("c"), &["step 2 of 2", "Who did it?", "Cook"]);
}

#[test]
fn a_draft_in_an_example_is_offered_when_it_is_next_opened() {
    let home = Folder::new();
    Driver::example(&home.path(""), "screening").press("aA second test");
    let screen = Driver::example(&home.path(""), "screening").screen();
    assert_says(&screen, &[OFFER, "A second test"]);
}

#[test]
fn an_alternative_with_one_change_swapped_for_another_is_unsaved() {
    let folder = Folder::with_items();
    folder.ok("retract n.case E1 --alternative Doubt");
    let screen = open(&folder).press("3<Right><Right><Right><Right><Enter>u q");
    assert_says(&screen, &["Leave the what-if?"]);
}
