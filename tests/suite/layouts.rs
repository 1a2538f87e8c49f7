//! Tables in the layouts that people publish. All are invented.

use serde_json::{Value, json};

use crate::common::*;
use crate::reference::column;
use crate::workbench::open;

fn reference(name: &str) -> Folder {
    let folder = Folder::new();
    let path = format!(
        "{}/tests/reference/tables/{name}.csv",
        env!("CARGO_MANIFEST_DIR")
    );
    folder.write("t.csv", std::fs::read(path).unwrap());
    folder
}

/// A folder with `t.csv`, whose rows are given with ` / ` between them.
fn table(rows: &str) -> Folder {
    let folder = Folder::new();
    folder.write("t.csv", rows.replace(" / ", "\n"));
    folder
}

fn share(odds: f64) -> f64 {
    odds / (1.0 + odds)
}

#[track_caller]
fn assert_odds(tables: &[(&str, f64)]) {
    for (rows, odds) in tables {
        let first = table(rows).first("t.csv");
        assert!((first - share(*odds)).abs() < 1e-9, "{rows} gives {first}");
    }
}

#[track_caller]
fn assert_refused(tables: &[(&str, &str)]) {
    for (rows, why) in tables {
        let output = table(rows).run("show t.csv");
        assert_eq!(output.status.code(), Some(1), "{rows} was read");
        assert_says(&String::from_utf8_lossy(&output.stderr), &[why]);
    }
}

fn document(folder: &Folder, file: &str) -> Value {
    folder.ok(&format!("export {file} -o out.json"));
    serde_json::from_str(&folder.read("out.json")).unwrap()
}

#[test]
fn the_reference_tables_give_their_stated_results() {
    for (name, hypothesis, percent, counted) in [
        ("ach-zero", "Insider", 84.21, 4),
        ("ach-words", "Insider", 88.89, 2),
        ("observed-column", "Leak", 5.26, 2),
        ("prior-above-header", "H", 15.52, 1),
        ("prior-column", "H", 62.31, 2),
        ("running-rows", "Leak", 72.73, 2),
        ("extra-number-column", "Leak", 88.89, 2),
        ("sensitivity-specificity", "Condition", 50.0, 0),
        ("tests-with-results", "Condition", 15.63, 2),
        ("one-ratio-column", "Ill", 62.56, 2),
        ("decibel-columns", "Plan", 38.69, 2),
        ("odds-in-words", "A", 99.90, 1),
        ("hypotheses-as-rows", "Leak", 33.33, 1),
    ] {
        let shown = reference(name).json("show t.csv");
        assert_eq!(shown["hypotheses"][0], hypothesis, "{name}");
        assert_eq!(shown["counted"], counted, "{name}");
        let first = shown["posterior"][0].as_f64().unwrap() * 100.0;
        assert!((first - percent).abs() < 0.0051, "{name} gives {first}");
    }
    let pending = |name| reference(name).json("show t.csv")["pending"].take();
    assert_eq!(pending("sensitivity-specificity"), json!(["E1", "E2"]));
    assert_eq!(pending("tests-with-results"), json!(["E3"]));
}

#[test]
fn a_ratio_with_an_interval_counts_as_its_estimate() {
    let folder = reference("ratio-forms");
    let against = folder.json("show t.csv")["posterior"][1].as_f64().unwrap();
    assert_near(against * 3.0 * 10f64.sqrt() * 1e9, 1.0);
    assert_eq!(
        document(&folder, "t.csv")["evidence"][0]["ratios"]["Ill"],
        "3.0 (1.8-5.1)"
    );
}

#[test]
fn an_outcome_is_read_in_whatever_words() {
    assert_odds(&[
        (
            "Seen?,Clue,P(E|A),P(E|B) / N,x,90%,10% / Y,y,60%,20%",
            1.0 / 3.0,
        ),
        (
            "Evidence,A,B,Present / x,0.9,0.1,0 / y,0.6,0.2,1",
            1.0 / 3.0,
        ),
        (
            "Evidence,A,B,Outcome / x,0.9,0.1,FALSE / y,0.6,0.2,TRUE / z,0.9,0.1,",
            1.0 / 3.0,
        ),
        ("Evidence,A,B,Status / x,0.9,0.1,not yet / y,0.6,0.2,✓", 3.0),
        ("Evidence,LR,Observed / x,9, / y,3,yes", 3.0),
        ("Evidence,A,B,Observed / a,0.9,0.3, / b,0.6,0.2,x", 3.0),
        (
            "Evidence,A,B,Finding / a,0.9,0.1,no (checked) / b,0.6,0.2,T",
            1.0 / 3.0,
        ),
    ]);
    assert_refused(&[
        (
            "Evidence,A,B,Turned up / x,0.9,0.1,no",
            "--column D=outcome or --column D=notes",
        ),
        (
            "Evidence,A,B,Absent / x,0.9,0.1,yes",
            "column D, \"Absent\"",
        ),
        (
            "Evidence,A,B,Observed / x,0.9,0.1,no / y,0.6,0.2,",
            "cell D3: a blank could mean",
        ),
        (
            "Evidence,A,B,Observed / x,0.9,0.1,yes / y,0.6,0.2,partly",
            "cell D3: \"partly\"",
        ),
        (
            "Evidence,A,B,Observed / a,0.9,0.1,ja / b,0.6,0.2,nein",
            "--column D=outcome",
        ),
        (
            "Evidence,A,B,Checked / a,0.9,0.1,yes / b,0.6,0.2,",
            "--column D=outcome",
        ),
        ("Evidence,LR,Observed / x,9,no", "cannot be absent"),
    ]);
}

#[test]
fn a_prior_is_found_wherever_it_stands() {
    assert_odds(&[
        ("Base rate: 20% (from the survey) / Evidence,LR / x,2", 0.5),
        ("Prior odds,1:4 / Evidence,No leak,Leak / x,40%,80%", 2.0),
        (
            "Prior,20%,80% / Date,Evidence,A,B / 2026-03-02,x,80%,40%",
            0.5,
        ),
        ("P(B) = 0.8 / Evidence,A,B / x,80%,40%", 0.5),
        (
            "Hypothesis,Prior / A,20% / B,80% /  / Evidence,A,B / x,80%,40%",
            0.5,
        ),
        ("Evidence,Source,A,B / Prior,20%,, / x,Heron,80%,40%", 0.5),
        ("Evidence,A,B / Prior odds,1,4 / x,80%,40%", 0.5),
        ("Evidence,dB / Prior,-20 / x,30", 10.0),
        (
            "Evidence,LR,Probability / Starting point,,20% / x,2,33%",
            0.5,
        ),
        (
            "Evidence,Prior odds,LR,Posterior odds / x,0.25,2,0.5 / y,0.5,3,1.5",
            1.5,
        ),
        ("Prior / 20% / Evidence,A,B / x,80%,40%", 0.5),
        ("Evidence,A,B,,Prior,20% / x,80%,40%,,,", 0.5),
        (
            "Hypothesis,A,B / Prior probability,1/2,1/2 / Conditional probability,1/8,1 / Joint probability,1/16,1/2",
            0.125,
        ),
        ("Evidence,A,B / Prior convictions,60%,20%", 3.0),
    ]);
    assert_refused(&[
        (
            "Evidence,A,B,Seen / Hunch,20%,80%, / x,80%,40%,yes",
            "--row 2=prior",
        ),
        (
            "Test,Sens,Spec,Result / Hunch,10%,, / x,60%,80%,+",
            "--row 2=prior",
        ),
        (
            "Hunch,20% / Evidence,A,B / x,80%,40%",
            "--row 1=prior or --row 1=ignore",
        ),
        (
            "Prior,20% / Evidence,A,B,C / x,80%,40%,10%",
            "which of A, B and C",
        ),
        (
            "Evidence,A,B / Prior from the survey,20%,80% / x,80%,40%",
            "--row 2=prior",
        ),
        (
            "Evidence,Prior,LR / x,0.2,2 / y,0.7,3",
            "may be separate questions",
        ),
        (
            "Evidence,LR,Posterior / x,2,33%",
            "lacks a row called Prior",
        ),
        ("Evidence,LR,P(H) / x,2,33%", "lacks a row called Prior"),
        (
            "Evidence,Belief going in,P(E|H),P(E|~H) / x,2%,90%,10%",
            "--column B=prior",
        ),
        (
            "Initial guess at a leak: 1 in 50 / Evidence,LR / x,2",
            "--row 1=prior",
        ),
        ("Evidence,LR / Prior,4 / x,2", "type 4:1 or 4%"),
        (
            "Prior,30% / Evidence,A,B / Prior,20%,80% / x,80%,40%",
            "both give the prior",
        ),
    ]);
}

#[test]
fn a_running_result_is_never_counted_as_evidence() {
    let start = "Evidence,A,B / Initial belief,10%,90% / x,80%,20%";
    assert_odds(&[
        (&format!("{start} / Where we stand,30.8%,69.2%"), 4.0 / 9.0),
        (&format!("{start} / After E1,31%,69%"), 4.0 / 9.0),
        ("Evidence,LR / x,2 / y,3 / Combined LR,6", 6.0),
        ("Evidence,A,B / x,80%,20% / y,80%,20%", 16.0),
        (
            "Evidence,P(E|H),P(E|~H),LR,ln(LR) / x,0.8,0.4,2,0.69 / y,,,3,1.1",
            6.0,
        ),
    ]);
    assert_refused(&[
        (
            &format!("{start} / Where we stand,31%,69%"),
            "--row 4=ignore or --row 4=item",
        ),
        (
            &format!("{start} / Conclusion,80%,40%"),
            "do not add up to 100%",
        ),
        (
            "Evidence,A,B / x,80%,20% / y,60%,10% / Average,70%,15%",
            "looks like a result",
        ),
        ("Evidence,LR / x,2 / y,3 / Both,6", "equals the product"),
        ("Evidence,P(E|H),P(E|~H),LR / x,0.8,0.4,5", "they differ"),
    ]);
    let folder = table(&format!("{start} / Conclusion,50%,50%"));
    assert_says(&folder.ok("show t.csv"), &["own result in row 4 is 50%"]);
}

#[test]
fn a_column_of_numbers_is_a_hypothesis_only_when_that_is_clear() {
    assert_odds(&[
        ("Evidence,Source reliability,A,B / x,0.7,0.8,0.4", 2.0),
        ("Evidence,A,B,Zest / Prior,20%,80%, / x,80%,40%,70%", 0.5),
        ("Evidence,A,B,C / x,80%,30%,10%", 2.0),
    ]);
    assert_refused(&[
        (
            "Evidence,Leak,No leak,Zest / x,80%,40%,70%",
            "--column D=hypothesis or --column D=notes",
        ),
        (
            "Evidence,A,B,Data quality / x,80%,40%,70%",
            "\"Data quality\"",
        ),
        ("Evidence,A,B,Zest / x,80%,40%,3", "\"Zest\""),
        (
            "Evidence,A,B,Zest / x,80%,20%,80% / y,60%,10%,96%",
            "looks worked out",
        ),
        ("Evidence,A,B / x,1,0 / y,2,1", "may hold scores"),
        ("Evidence,P(E|A),P(E|B),C / x,80%,40%,10%", "column D"),
        (
            "Thing,Red,Blue / x,80%,40% / y,10%,20%",
            "--column A=evidence or --column A=names",
        ),
        (
            "Evidence,Zest / x,3",
            "its headings are \"Evidence\" and \"Zest\"",
        ),
    ]);
}

#[test]
fn ratios_are_read_in_any_unit() {
    assert_odds(&[
        ("Clue,Bayes factor / x,10^2 / y,1:4", 25.0),
        (
            "Evidence,Weight of evidence (dB),Running total (dB) / x,+10,10 / y,−20,-10",
            0.1,
        ),
        ("Evidence,LR / x,0.5 (toward fault) / y,8 (strong)", 4.0),
        ("Evidence,log10 LR / x,2 / y,-1", 10.0),
        ("Evidence,LR (Leak vs Fault) / x,3", 3.0),
        ("Evidence,A,B / x,+10 dB,0 dB", 10.0),
        (
            "Evidence,LR,Direction / x,4,Strongly for / y,2,for / z,0.5,against",
            4.0,
        ),
    ]);
    assert_refused(&[
        ("Evidence,log LR / x,2", "--column B=ln or --column B=log10"),
        (
            "Evidence,LR,Favours / x,4,Leak / y,2,Fault",
            "do not all favour the same",
        ),
        ("Evidence,LR / x,4 (against)", "is not a ratio"),
        ("Evidence,LR,Adjusted LR / x,4,2", "\"Adjusted LR\""),
    ]);
    let folder = table("Evidence,LR / x,3");
    folder.ok("new n.case -q Why -H A -H B -H C");
    assert_says(
        &folder.refused("import n.case t.csv"),
        &["--column B='LR for A'"],
    );
    folder.ok("import n.case t.csv --column 'B=LR for A'");
    assert_near(folder.first("n.case"), 0.6);
}

#[test]
fn tests_are_weighed_by_their_results() {
    assert_odds(&[
        ("Test,Result,Spec (%),Sens (%) / x,+,80,60 / y,-,90,55", 1.5),
        (
            "Pre-test probability,20% / Sign,LR+,LR−,Present / x,4,0.5,no / y,6,,yes",
            0.75,
        ),
        (
            "Finding,Sensitivity,False positive rate,Result / x,0.6 (0.5-0.7),0.2,positive",
            3.0,
        ),
        ("Finding,Negative LR,Result / x,0.25,negative", 0.25),
    ]);
    assert_refused(&[
        (
            "Finding,LR+,Result / x,4,negative",
            "no figures that weigh it",
        ),
        (
            "Sign,Condition,LR+,LR- / x,Flu,4,0.5 / y,Gout,3,0.2",
            "several conditions",
        ),
    ]);
    // A result that is entered later counts, and importing the list again leaves it alone.
    let folder = table("Finding,LR+,LR- / Cough,3,0.5");
    folder.ok("import n.case t.csv");
    folder.ok("revise n.case E1 --outcome negative");
    folder.ok("import n.case t.csv");
    assert_near(folder.first("n.case"), 1.0 / 3.0);
}

#[test]
fn hypotheses_may_be_the_rows() {
    assert_odds(&[
        (
            "Hypothesis,Prior,Likelihood,Bayes numerator,Posterior / A,1/2,1/8,1/16,1/9 / B,1/2,1,1/2,8/9 / Total,1,,9/16,1",
            0.125,
        ),
        (
            "Scenario,Damp patch,Base rate,Hiss / Leak,80%,20%,60% / Fault,40%,80%,10%",
            3.0,
        ),
        (
            ",prior,P(E1|H),P(E2|H) / Urn 1,0.5,0.8,0.6 / Urn 2,0.5,0.4,0.1",
            12.0,
        ),
        (",Badge,Logs / H1,C,C / H2,I,II", 8.0),
        ("Hypothesis,Bayes factor / A,6 / B,2", 3.0),
    ]);
    assert_refused(&[
        (
            "Hypothesis,Prior,Likelihood / A,0.2,0.8 / B,0.8,O.4",
            "cell C3",
        ),
        (
            "Hypothesis,Prior,Likelihood,Zest / A,0.2,0.8,0.1 / B,0.8,0.4,0.3",
            "--column D=item",
        ),
        (
            "Hypothesis,Prior / A,0.2 / B,0.8",
            "no column weighs any evidence",
        ),
    ]);
    let folder = table("Hypothesis,Hiss,Classification / Leak,80%,SECRET / Fault,40%,");
    let read = document(&folder, "t.csv");
    assert_eq!(column(&read["evidence"], "text"), json!(["Hiss"]));
    assert_eq!(read["classification"], "SECRET");
}

#[test]
fn ratings_are_read_in_each_notation() {
    assert_odds(&[
        ("Evidence,A,B / x,**C**,**I** / y,0,I (weak)", 4.0),
        ("Evidence,A,B / x,0,- / y,0,--", 8.0),
        ("Evidence,A,B / x,0,- / y,0,0", 2.0),
        ("Evidence,A,B / x,+2,-1 / y,0,-2 / Total,2,-3", 8.0),
        (
            "Evidence,H1,H2,Diagnosticity / x,supports,strongly contradicts,High",
            4.0,
        ),
        // Among letters a dash is no rating, so its row does not count.
        ("Evidence,A,B / x,C,I / y,—,C", 2.0),
    ]);
    assert_refused(&[
        ("Evidence,H1,H2,H3 / x,C,I,perhaps", "cell D2"),
        (
            "Evidence,A,B / x,C,I / Sensor,80%,20% / y,C,I",
            "--row 3=item",
        ),
    ]);
}

#[test]
fn a_case_remembers_what_its_columns_and_rows_are() {
    let rows = "Evidence,Leak,No leak,Zest\nx,60%,20%,70%\ny,75%,25%,10%\n";
    let folder = table(rows);
    folder.ok("import n.case t.csv --column Zest=ignore --row 3=item");
    folder.write(
        "t.csv",
        "Zest,Evidence,Leak,No leak\n,z,5%,5%\n70%,x,60%,20%\n10%,y,75%,25%\n",
    );
    assert_says(
        &folder.ok("import n.case t.csv"),
        &["as you said in an earlier import: Zest=ignore and y=item"],
    );
    assert_near(folder.first("n.case"), 0.9);
    assert_says(
        &folder.refused("import n.case t.csv --row y=auto"),
        &["--row 4=item"],
    );
    assert_says(
        &folder.refused("show t.csv --column Zeal=notes"),
        &["\"Zest\", \"Evidence\""],
    );
    assert_says(
        &folder.refused("show t.csv --column Zest=fun"),
        &["the roles are evidence"],
    );
}

#[test]
fn a_redacted_row_is_not_remembered_by_its_words() {
    let folder = table("Evidence,A,B / x,60%,20% / Heron met the general,75%,25%");
    folder.ok("import n.case t.csv --row 3=item");
    folder.ok("redact n.case E2 --reason pasted");
    assert!(!folder.read("n.case").contains("general"));
}

#[test]
fn the_workbench_lets_each_column_be_given_its_role() {
    let folder = Folder::with_case();
    folder.write(
        "t.csv",
        "Evidence,Attack,No attack,Turned up\nx,80%,40%,no\n",
    );
    let mut driver = open(&folder);
    let screen = driver.press(&format!("i{}<Enter>", folder.path("t.csv").display()));
    assert_says(&screen, &["\"Turned up\"", "like D=notes"]);
    assert_says(&driver.press("D=notes<Enter>"), &["10.0% → 18.2%"]);
    let screen = driver.press("<Tab><Tab><Tab><Tab>outcome");
    assert_says(&screen, &["D Turned up", "Enter reads the file again"]);
    assert_says(&driver.press("<Enter>"), &["10.0% → 3.6%"]);
    driver.press("<Enter>");
    assert_says(
        &folder.ok("import n.case t.csv"),
        &["Turned up=outcome", "Nothing changed"],
    );
}

#[test]
fn what_is_missing_is_named() {
    assert_refused(&[
        ("Evidence,A,B", "no rows under the headings"),
        (
            "Evidence,A,B / ,80%,40%",
            "cell A2: the evidence has no text",
        ),
        (
            "Evidence,A (points),B (points) / x,6,1",
            "a unit that is not known",
        ),
        (
            "x,80%,40% / y,60%,20%",
            "row 1 has \"x\", \"80%\" and \"40%\"",
        ),
    ]);
    let folder = table("Evidence,A (dB),B (dB) / x,6,n/a");
    assert_says(&folder.ok("show t.csv"), &["counts as 1: row 2"]);
}

#[test]
fn shortened_headings_find_their_hypotheses_unless_one_could_mean_two() {
    let folder = Folder::new();
    folder.ok(
        "new n.case -q Why? -H 'Attack by a foreign state' -H 'Attack by a criminal gang' \
        -H 'Equipment failure'",
    );
    let rows = "\nThe pump alarm,10%,20%,70%\n";
    folder.write(
        "vague.csv",
        format!("What happened,Attack,Criminal gang,Equipment{rows}"),
    );
    assert_says(
        &folder.refused("import n.case vague.csv"),
        &["no column is named after"],
    );

    folder.write(
        "short.csv",
        format!("What happened,Foreign state,Criminal gang,Equipment{rows}"),
    );
    folder.ok("import n.case short.csv");
    assert_near(folder.first("n.case"), 0.1);
}

#[test]
fn a_heading_is_never_taken_for_its_own_denial() {
    let folder = Folder::new();
    folder.ok("new n.case -q Why? -H 'No attack' -H 'Mere coercion'");
    folder.write("a.csv", "Evidence,Attack,Coercion\nPontoons,80%,20%\n");
    assert_says(
        &folder.refused("import n.case a.csv"),
        &["no column is named after"],
    );
}
