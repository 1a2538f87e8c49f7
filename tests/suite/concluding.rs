//! The analyst's bottom line and confidence, and when they go out of date.

use deciban::internals::analysis::conclusion::{current, is_out_of_date};
use deciban::internals::case::{Conclusion, Confidence};
use deciban::internals::exchange::{Incoming, Reading};
use deciban::internals::inference::Model;

use crate::common::*;

fn model(folder: &Folder, file: &str) -> Model {
    let read = Incoming::read(&folder.path(file), &Reading::on(TODAY));
    Model::new(read.unwrap().into_case().unwrap(), TODAY)
}

fn conclusion(folder: &Folder, file: &str) -> Option<Conclusion> {
    current(&model(folder, file)).cloned()
}

fn concluded() -> Folder {
    let folder = Folder::with_items();
    let said = folder.ok(
        "set n.case --bottom-line 'No attack this spring' --implications 'Keep the embassy open' \
         --confidence Moderate --confidence-why 'Only two sources'",
    );
    assert_says(&said, &["No attack this spring", "moderate"]);
    folder
}

const ALARM: &str = "add n.case Mobilised --likelihood Attack=90 --otherwise 10 --date 2026-03-20";

#[test]
fn a_conclusion_outlasts_small_moves_and_goes_out_of_date_when_the_judgment_reads_otherwise() {
    let folder = concluded();
    folder.ok("revise n.case E1 --likelihood Attack=70%");
    let kept = conclusion(&folder, "n.case").unwrap();
    assert_eq!(kept.confidence, Some(Confidence::Moderate));
    assert_near(kept.written_at.p, 0.6);

    for command in [ALARM, "retract n.case E2"] {
        folder.ok(command);
        assert!(is_out_of_date(&model(&folder, "n.case")), "{command}");
        assert_eq!(conclusion(&folder, "n.case"), None);
        folder.ok("undo n.case");
        assert_eq!(conclusion(&folder, "n.case").as_ref(), Some(&kept));
    }
}

#[test]
fn changing_one_part_does_not_pass_off_the_rest_as_current() {
    let folder = concluded();
    folder.ok(ALARM);
    let said = folder.ok("set n.case --confidence low");
    assert_says(&said, &["out of date", "No attack: likely (60.0%)"]);
    assert_eq!(conclusion(&folder, "n.case"), None);

    assert_says(&folder.ok("set n.case --reaffirm"), &["reaffirmed"]);
    let kept = conclusion(&folder, "n.case").unwrap();
    assert_eq!(kept.bottom_line, "No attack this spring");
    assert_eq!(kept.confidence, Some(Confidence::Low));
}

#[test]
fn a_conclusion_written_near_certainty_is_current() {
    let folder = Folder::with_case();
    for _ in 0..4 {
        folder.ok("add n.case Proof --ratio Attack=1000000 --date 2026-03-20");
    }
    folder.ok("set n.case --bottom-line War");
    assert!(conclusion(&folder, "n.case").is_some());
}

#[test]
fn blank_parts_remove_a_conclusion_and_a_bad_confidence_is_refused() {
    let folder = concluded();
    let refusal = folder.refused("set n.case --confidence 80%");
    assert_says(&refusal, &["--confidence", "low, moderate or high"]);
    let said = folder
        .ok("set n.case --bottom-line '' --implications '' --confidence '' --confidence-why ''");
    assert_says(&said, &["removed the conclusion"]);
}

#[test]
fn a_document_keeps_a_conclusion_as_current_or_stale_as_it_was() {
    let folder = concluded();
    folder.ok("export n.case -o n.ron");
    assert_eq!(conclusion(&folder, "n.ron"), conclusion(&folder, "n.case"));
    folder.ok(ALARM);
    folder.ok("export n.case -o n.json");
    folder.ok("import new.case n.json");
    assert!(is_out_of_date(&model(&folder, "new.case")));

    folder.write(
        "typed.json",
        r#"{"question": "Rain?", "hypotheses": [{"name": "Yes", "prior": "70%"}, {"name": "No"}],
            "conclusion": {"bottom_line": "Take a coat", "confidence": "high"}}"#,
    );
    assert_near(conclusion(&folder, "typed.json").unwrap().written_at.p, 0.7);
}

#[test]
fn two_conclusions_are_a_conflict_and_one_can_be_redacted() {
    let folder = concluded();
    folder.write("copy.case", folder.read("n.case"));
    folder.ok("set n.case --bottom-line 'Kestrel expects calm'");
    folder.ok("set copy.case --bottom-line 'Too soon to say'");
    let refusal = folder.run("merge n.case copy.case");
    let shown = String::from_utf8([refusal.stdout, refusal.stderr].concat()).unwrap();
    assert_says(&shown, &["conclusion", "Kestrel", "Too soon"]);

    folder.ok("redact n.case conclusion --reason spill");
    assert!(!folder.read("n.case").contains("Kestrel"));
    folder.ok("verify n.case");
}
