//! The library, as another Rust program would use it. The case is invented.

use deciban::{CaseFile, ErrorKind, Evidence, Question};

use crate::common::{Folder, assert_near, assert_says};

fn northland(folder: &Folder) -> CaseFile {
    let question = Question::new("Will Northland attack?")
        .hypothesis_with_prior("Attack", "10%")
        .hypothesis("No attack");
    CaseFile::create(folder.path("n.case"), &question, "a script").unwrap()
}

fn air_activity(likelihood: &str) -> Evidence {
    Evidence::new("Air activity is up")
        .likelihood("Attack", likelihood)
        .otherwise("40%")
}

#[test]
fn the_library_and_the_program_work_on_the_same_file() {
    let folder = Folder::new();
    let mut case = northland(&folder);
    folder.ok("add n.case 'Leave cancelled' -l Attack=60% --otherwise 20%");
    let id = case.add(&air_activity("80%").source("Radar").date("2026-03-02"));
    assert_eq!(id.unwrap(), "E2");
    assert_near(case.estimate().probability("attack").unwrap(), 0.4);
    assert_near(folder.first("n.case"), 0.4);
    assert_says(&folder.ok("log n.case"), &["a script", "Air activity"]);

    let estimate = CaseFile::open(folder.path("n.case"), "a reader")
        .unwrap()
        .estimate();
    let (names, chances): (Vec<_>, Vec<_>) = estimate.probabilities().unzip();
    assert_eq!(names, ["Attack", "No attack"]);
    assert_near(chances[1], 0.6);
}

#[test]
fn what_the_program_would_refuse_is_refused_and_changes_nothing() {
    let folder = Folder::new();
    let mut case = northland(&folder);
    let before = folder.read("n.case");
    let impossible = Evidence::new("A miracle").otherwise("0%");
    let refusals = [
        (air_activity("180%"), ErrorKind::Invalid),
        (
            air_activity("80%").date("31 February 2026"),
            ErrorKind::Invalid,
        ),
        (
            air_activity("80%").likelihood("Attack", "70%"),
            ErrorKind::Invalid,
        ),
        (
            air_activity("80%").likelihood("Blockade", "5%"),
            ErrorKind::NotFound,
        ),
        (Evidence::new(" ").otherwise("5%"), ErrorKind::Invalid),
        (impossible, ErrorKind::AllImpossible),
    ];
    for (evidence, kind) in refusals {
        assert_eq!(
            case.add(&evidence).unwrap_err().kind(),
            kind,
            "{evidence:?}"
        );
    }
    assert_eq!(folder.read("n.case"), before);

    let lonely = Question::new("Why?").hypothesis("Only one");
    assert!(CaseFile::create(folder.path("other.case"), &lonely, "a script").is_err());
    let again = lonely.hypothesis("Another");
    assert!(CaseFile::create(folder.path("n.case"), &again, "a script").is_err());
    assert_eq!(folder.read("n.case"), before);
}
