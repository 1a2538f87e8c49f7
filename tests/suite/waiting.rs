//! Work that the workbench waits for. Holding the case file's lock keeps it waiting for as long as
//! a test needs.

use std::fs::File;

use deciban::internals::journal::{Journal, Request};
use deciban::internals::progress::Progress;

use crate::common::driver::Driver;
use crate::common::*;
use crate::workbench::open;

fn hold(folder: &Folder) -> File {
    let file = File::open(folder.path("n.case")).unwrap();
    file.lock().unwrap();
    file
}

/// Presses keys without waiting for what they start, and then waits only for these words.
fn press_until(driver: &mut Driver, keys: &str, words: &str) {
    driver.press_at_once(keys);
    eventually(|| {
        driver.app.tick();
        driver.draw();
        driver.last_drawn().contains(words)
    });
}

#[test]
fn opening_a_case_can_be_cancelled_and_keys_typed_meanwhile_are_kept() {
    let folder = Folder::with_items();
    let mut driver = Driver::new(&folder.path("home"));
    let lock = hold(&folder);
    press_until(
        &mut driver,
        &format!("o{}<Enter>", folder.path("n.case").display()),
        "Opening n.case",
    );
    assert_says(&driver.press("<Esc>"), &["Open a file", "n.case"]);
    press_until(&mut driver, "<Enter>aTyped ahead", "Opening n.case");
    drop(lock);
    assert_says(&driver.screen(), &["40.0%", "Typed ahead"]);
}

#[test]
fn a_cancelled_import_writes_nothing_and_can_be_tried_again() {
    let folder = Folder::with_case();
    folder.write("s.csv", "Evidence,Attack,No attack\nx,80%,40%\n");
    let mut driver = open(&folder);
    driver.press(&format!("i{}<Enter>", folder.path("s.csv").display()));
    let lock = hold(&folder);
    press_until(&mut driver, "First<Enter>", "Importing s.csv");
    assert_says(&driver.press("<Esc>"), &["1 item added", "First"]);
    drop(lock);
    driver.press(", and second<Enter>");
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    assert_eq!(
        (
            journal.history().len(),
            journal.history().last().reason.as_str()
        ),
        (2, "First, and second")
    );
    assert_says(&driver.press("u"), &["10.0%"]);
}

#[test]
fn a_commit_is_either_stopped_or_written() {
    let folder = Folder::with_items();
    let mut journal = Journal::open(&folder.path("n.case")).unwrap();
    let before = folder.read("n.case");
    let case = journal.case().clone();
    let stopped = Progress::default();
    let written = Progress::default();
    assert!(stopped.stop());
    assert!(Journal::open_watched(&folder.path("n.case"), &stopped).is_err());
    assert!(
        journal
            .commit_watched(&stamp(TODAY), "", &stopped, |_| Ok(Request::Undo))
            .is_err()
    );
    assert_eq!((journal.case(), folder.read("n.case")), (&case, before));
    journal
        .commit_watched(&stamp(TODAY), "", &written, |_| Ok(Request::Undo))
        .unwrap();
    assert!(!written.stop());
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}
