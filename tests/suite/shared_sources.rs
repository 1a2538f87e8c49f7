//! A source that several cases share: its record, its grade and its burning.

use deciban::case::{Change, Grade, Name, SourceEdit};
use deciban::casework::caseload::{Caseload, StillTrusted, still_trusted};
use deciban::journal::{Journal, Stamp};
use jiff::ZonedDateTime;

use crate::common::*;

/// Attack starts at 10%.
fn start(folder: &Folder, case: &str) {
    folder.ok(&format!(
        "new {case} --question 'Will {case} attack?' --hypothesis Attack=10% --hypothesis Peace"
    ));
}

fn report(folder: &Folder, case: &str, source: &str, [attack, peace]: [u8; 2]) -> String {
    folder.ok(&format!(
        "add {case} 'Seen at {attack} to {peace}' --likelihood Attack={attack}% --otherwise \
         {peace}% --date 2026-03-02 --source '{source}'"
    ))
}

/// In each of the cases, Heron takes Attack from 10% to 50%.
fn with_heron_in(cases: &[&str]) -> Folder {
    let folder = Folder::new();
    for case in cases {
        start(&folder, case);
        report(&folder, case, "Heron", [90, 10]);
    }
    folder
}

fn flags(folder: &Folder, cases: &[&str]) -> Vec<Vec<StillTrusted>> {
    let paths: Vec<_> = cases.iter().map(|case| folder.path(case)).collect();
    let now = Stamp::new("tester", &ZonedDateTime::now());
    still_trusted(&Caseload::load(&paths, &now).cases)
}

fn flag_counts(folder: &Folder, cases: &[&str]) -> Vec<usize> {
    flags(folder, cases).iter().map(Vec::len).collect()
}

#[test]
fn a_case_that_trusts_a_burned_source_is_flagged_until_the_burn_is_undone() {
    let folder = with_heron_in(&["a.case"]);
    start(&folder, "b.case");
    report(&folder, "b.case", "HERON", [90, 10]);
    let both = ["a.case", "b.case"];
    folder.ok("retract a.case E1");
    assert_eq!(flag_counts(&folder, &both), [0, 0]);

    folder.ok("source a.case Heron --retract-all");
    let found = flags(&folder, &both);
    assert!(found[0].is_empty());
    let heron = &found[1][0];
    assert_eq!(&*heron.name, "HERON");
    assert_eq!(heron.burned_in, [folder.path("a.case")]);
    assert_near(heron.prospect.now.p(), 0.5);
    assert_near(heron.prospect.then.p(), 0.1);

    folder.ok("undo a.case");
    assert_eq!(flag_counts(&folder, &both), [0, 0]);
}

#[test]
fn keeping_or_regrading_a_source_after_its_burn_answers_the_flag() {
    let cases = ["a.case", "before.case", "after.case", "kept.case"];
    let folder = with_heron_in(&cases);
    folder.ok("source before.case Heron --grade B");
    folder.ok("source a.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &cases), [0, 1, 1, 1]);

    folder.ok("source kept.case Heron --keep");
    let mut later = Stamp::new("tester", &ZonedDateTime::now());
    later.time += jiff::SignedDuration::from_secs(5);
    let doubt = SourceEdit::Grade(Grade::parse("D").ok());
    let regrade = Change::Source(Name::parse("Heron").unwrap(), vec![doubt]);
    let mut journal = Journal::open(&folder.path("after.case")).unwrap();
    journal.commit(&later, "", |_| Ok(regrade.into())).unwrap();
    assert_eq!(flag_counts(&folder, &cases), [0, 1, 0, 0]);

    folder.ok("source before.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &cases), [0, 0, 0, 0]);
}

#[test]
fn no_flag_comes_of_a_category_a_closed_case_or_a_copy_of_the_same_case() {
    let cases = ["a.case", "closed.case", "press.case"];
    let folder = with_heron_in(&cases);
    folder.write("copy.case", folder.read("a.case"));
    folder.ok("resolve closed.case Attack");
    folder.ok("source press.case Heron --category");
    folder.ok("source a.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &cases), [0, 0, 0]);
    assert_eq!(flag_counts(&folder, &["a.case", "copy.case"]), [0, 0]);

    folder.ok("source press.case Heron --retract-all");
    assert_eq!(flag_counts(&folder, &["press.case", "copy.case"]), [0, 0]);
}
