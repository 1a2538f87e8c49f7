//! A class or a Delphi panel, from worksheet to scores.

use serde_json::{Value, json};

use crate::common::*;
use crate::reference::column;
use crate::returns::{answer, write_aged};
use crate::workbench::open;

const HEADER: &str = "Assessor,Round,Item,P(E|Attack),P(E|No attack)\n";

/// Ann ends at odds of 4. Bo rates one item, and with the typical answers ends at 6. Cy rates none,
/// and so is in no pool.
fn with_panel() -> Folder {
    let folder = Folder::with_items();
    folder.write(
        "all.csv",
        format!("{HEADER}Ann,1,Prior,50%,50%\n,,E1,80%,40%\n,,E2,60%,30%\nBo,1,E2,90%,30%\nCy,1,Prior,50%,\n"),
    );
    folder.ok("panel import n.case all.csv");
    folder
}

fn members(folder: &Folder) -> Vec<f64> {
    numbers(&column(
        &folder.json("panel show n.case")["assessors"],
        "posterior",
    ))
    .into_iter()
    .step_by(2)
    .collect()
}

#[test]
fn members_are_pooled_without_the_analyst() {
    let folder = with_panel();
    let shown = folder.json("panel show n.case");
    assert_within(1e-12, &members(&folder), &[0.8, 6.0 / 7.0, 5.0 / 6.0]);
    assert_eq!(column(&shown["assessors"], "rated"), json!([2, 1, 0]));
    let odds = (4.0f64 * 6.0).sqrt();
    let mean = (0.8 + 6.0 / 7.0) / 2.0;
    assert_within(
        1e-12,
        &["mean", "median", "odds"].map(|pool| numbers(&shown["pooled"][pool])[0]),
        &[mean, mean, odds / (1.0 + odds)],
    );
    assert_near(folder.first("n.case"), 0.4);

    folder.ok("panel rate n.case Di E1 Attack=0 --otherwise 50%");
    let shown = folder.json("panel show n.case");
    assert_eq!(shown["left_out_of_odds"], json!(["Di"]));

    // Di's answer moves the typical one, which Bo takes for E1.
    let odds = (4.0f64 * 3.0 * 40.0 / 45.0).sqrt();
    assert_near(numbers(&shown["pooled"]["odds"])[0], odds / (1.0 + odds));
}

#[test]
fn a_members_prior_is_rescaled_as_hypotheses_join_split_and_leave() {
    let folder = Folder::new();
    folder.ok("new p.case -q Q -H A=20% -H B");
    folder.ok("add p.case x -l A=60% --otherwise 40%");
    folder.ok("hypothesis add p.case C --accept-otherwise");
    folder.ok("panel rate p.case Ann Prior A=80%");
    folder.ok("panel rate p.case Ann E1 A=60% --otherwise 40%");
    let assert_ann = |weights: &[f64]| {
        let total: f64 = weights.iter().sum();
        let expected: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let shown = folder.json("panel show p.case");
        assert_within(
            1e-9,
            &numbers(&shown["assessors"][0]["posterior"]),
            &expected,
        );
    };

    folder.ok("hypothesis add p.case C --prior 1%");
    assert_ann(&[0.792 * 0.6, 0.198 * 0.4, 0.01 * 0.4]);
    assert_says(&folder.ok("panel show p.case"), &["joined after their own"]);
    folder.ok("hypothesis split p.case A A1=25% A2");
    assert_ann(&[0.198 * 0.6, 0.594 * 0.6, 0.198 * 0.4, 0.01 * 0.4]);
    folder.ok("hypothesis retire p.case C");
    assert_ann(&[0.2 * 0.6, 0.6 * 0.6, 0.2 * 0.4]);
}

#[test]
fn a_rating_that_leaves_out_a_new_hypothesis_is_named() {
    let folder = Folder::new();
    folder.ok("new p.case -q Q -H A=20% -H B");
    folder.ok("add p.case x -l A=60% --otherwise 40%");
    folder.ok("panel rate p.case Ann E1 A=60% B=40%");
    folder.ok("hypothesis add p.case C --accept-otherwise --prior 1%");
    assert_says(
        &folder.ok("panel show p.case"),
        &["Not counted until the panel has rated every hypothesis: E1"],
    );
    folder.ok("panel rate p.case Bob E1 A=60% B=40% C=10%");
    assert_says(
        &folder.ok("panel show p.case"),
        &["a hypothesis that they did not rate"],
    );
}

#[test]
fn members_are_weighed_under_the_cases_sources_and_on_items_it_left_unassessed() {
    let folder = with_panel();
    folder.ok("source n.case Heron --trust 0");
    folder.ok("add n.case Rumour");
    folder.ok("panel rate n.case Cy E3 Attack=30% --otherwise 10%");
    folder.ok("panel rate n.case Ann E3 Attack=30% --otherwise 40%");
    assert_within(1e-12, &members(&folder), &[0.6, 12.0 / 17.0, 6.0 / 7.0]);
}

#[test]
fn a_later_rating_replaces_an_earlier_one_which_stays_in_the_trail() {
    let folder = with_panel();
    folder.write("two.csv", format!("{HEADER}ann,2,E1,40%,40%\n"));
    folder.write("late.csv", format!("{HEADER}Ann,1,E1,90%,10%\n"));
    folder.ok("panel import n.case two.csv late.csv");
    assert_says(
        &folder.ok("panel import n.case two.csv"),
        &["Nothing changed"],
    );
    assert_near(members(&folder)[0], 2.0 / 3.0);
    assert_near(
        numbers(&folder.json("panel show n.case --round 1")["assessors"][0]["posterior"])[0],
        18.0 / 19.0,
    );
    assert_says(
        &folder.json("log n.case").to_string(),
        &["Ann, round 1: prior 50%/50%, E1 80%/40%"],
    );
}

#[test]
fn a_worksheet_holds_none_of_the_analysts_numbers_and_comes_back_filled() {
    let folder = Folder::with_items();
    folder.ok("revise n.case E1 --rationale private --notes private");
    folder.ok("panel worksheet n.case -o w.csv");
    let blank = folder.read("w.csv");
    assert!(
        !blank.contains('%') && !blank.contains("private"),
        "{blank}"
    );
    assert_says(
        &folder.refused("panel import n.case w.csv"),
        &["no complete answers"],
    );
    folder.write(
        "Ann.csv",
        blank
            .replace("is up,,", "is up,90,10")
            .replacen("New,", "New,Bridges moved", 1),
    );
    assert_says(
        &folder.ok("panel import n.case Ann.csv"),
        &["counts as \"Ann\"", "1 submitted item"],
    );
    assert_near(members(&folder)[0], 0.5);
}

#[test]
fn feedback_and_briefs_name_nobody() {
    let folder = with_panel();
    folder.ok("panel rate n.case Cy E2 Attack=30% --otherwise 30%");
    folder.ok("panel submit n.case Ann 'Leave was cancelled'");
    folder.ok("panel decide n.case 1 --merge-with E2");
    folder.ok("resolve n.case Attack");
    folder.ok("panel worksheet n.case -o w.csv");
    folder.ok("report n.case --full -o b.md");
    assert_says(
        &folder.read("w.csv"),
        &[
            ",2,E2,",
            "3 answered. Attack: median 60%, middle half 45% to 75%",
        ],
    );
    assert_says(&folder.read("b.md"), &["## The panel", "Panel median"]);
    let mut driver = open(&folder);
    driver.press("6");
    let screens = ["", "<Enter>", "<Esc>l", "<Enter>", "<Esc>l", "l", "8kk"]
        .map(|keys| driver.press(keys))
        .concat();
    for text in [
        folder.read("w.csv"),
        folder.read("b.md").replace("Annex", ""),
        folder.ok("panel show n.case --anonymous --json"),
        screens,
    ] {
        assert!(!text.contains("Ann") && !text.contains("Cy"), "{text}");
    }
    assert_near(
        folder.json("panel show n.case")["assessors"][0]["brier"]
            .as_f64()
            .unwrap(),
        0.08,
    );
}

#[test]
fn a_forms_responses_have_a_row_for_each_person() {
    let folder = Folder::with_items();
    folder.write(
        "form.csv",
        "Timestamp,Your name,Prior [Attack],E1 Air activity is up [Attack],E1 Air activity is up \
         [No attack]\n3/4/2026 9:00,Ann,50,80,20\n3/4/2026 9:01,Bo,,90,10\n3/4/2026 \
         9:02,Ann,50,60,20\n",
    );
    folder.ok("panel import n.case form.csv");
    assert_within(1e-12, &members(&folder), &[0.75, 0.9]);
}

#[test]
fn a_bad_sheet_is_named_and_holds_up_no_other() {
    let folder = Folder::with_items();
    folder.write("good.csv", format!("{HEADER}Ann,1,E1,90%,10%\n"));
    folder.write(
        "bad.csv",
        format!("{HEADER}Bo,1,E1,9O%,1O%\nBo,1,E7,90%,10%\n"),
    );
    folder.write("half.csv", format!("{HEADER}Cy,1,E2,6"));
    assert_says(
        &folder.refused("panel import n.case bad.csv half.csv good.csv"),
        &[
            "bad.csv",
            "cell D2",
            "no item E7",
            "half.csv",
            "half copied",
        ],
    );
    assert_eq!(
        column(&folder.json("panel show n.case")["assessors"], "name"),
        json!(["Ann"])
    );
}

fn until(driver: &mut Driver, text: &str) {
    eventually(|| {
        driver.app.tick();
        driver.screen().contains(text)
    });
}

#[test]
fn a_watched_folder_is_taken_in_as_sheets_arrive_and_names_nobody_until_asked() {
    let folder = Folder::with_items();
    folder.write("in/early.csv", format!("{HEADER}Ann,1,E1,90%,10%\n"));
    folder.write("in/Eve.numbers", "?");
    let mut driver = open(&folder);
    driver.press(&format!("6i{}<Enter>", folder.path("in").display()));
    until(&mut driver, "1 member answered");
    folder.write("in/bo.xlsx", "PK");
    folder.write("in/~$bo.xlsx", "lock");
    until(&mut driver, "1 sheet not read and 1 file skipped");
    folder.write("in/late/cy.csv", format!("{HEADER}Cy,1,E2,30%,10%\n"));
    until(&mut driver, "2 members answered");
    assert_within(1e-12, &members(&folder), &[0.75, 0.75]);

    let screen = driver.screen();
    for name in ["Ann", "Cy", "bo.xlsx", "Eve"] {
        assert!(!screen.contains(name), "{screen}");
    }
    let notes = driver.press("w");
    assert_says(&notes, &["bo.xlsx: it cannot be read", "Eve.numbers"]);
    assert!(!notes.contains("~$"));
    assert_says(&driver.press("<Esc>n"), &["Ann", "bo.xlsx"]);

    // An older sheet that arrives late adds to the newer one, and replaces none of it.
    let older = format!("{HEADER}Ann,1,E1,10%,90%\n,,E2,20%,40%\n");
    write_aged(&folder, "in/older.csv", 60, older);
    until(&mut driver, "2/2");
    assert_eq!(answer(&folder, "Ann", 1), json!(["90%", "10%"]));
}

#[test]
fn the_instructors_answer_stays_hidden_until_asked_for() {
    let folder = Folder::with_items();
    folder.write(
        "s.csv",
        format!("{HEADER}Ann,1,Prior,50%,50%\n,,E1,90%,idk\n,,E2,90%,30%\n"),
    );
    let mut driver = open(&folder);
    driver.press(&format!("6i{}", folder.path("s.csv").display()));
    let mut screens = vec![driver.press("<Enter>")];
    assert_says(&screens[0], &["2 notes. Press w"]);
    screens.extend(["k", "l", "l", "hhu", "U", "R", "<Esc>"].map(|keys| driver.press(keys)));
    folder.ok("panel rate n.case Bo E2 Attack=90% --otherwise 30%");
    driver.app.tick();
    screens.push(driver.screen());
    for screen in screens {
        for secret in ["40.0%", "nalyst", "Ann", "Bo "] {
            assert!(!screen.contains(secret), "{screen}");
        }
    }
    assert_says(&driver.press("v"), &["The analyst", "40.0%"]);
}

/// Ann, Bo and Cy give E1 ratios of 4, 2 and 1/2, and in round 2 Cy comes round to 3.
fn after_two_rounds() -> Folder {
    let folder = Folder::with_items();
    let header = "Name,Round,Prior [Attack],E1 [Attack],E1 [No attack],E1 Why?\n";
    let first = "Ann,1,50,80,20,Pilots were recalled\nBo,1,50,60,30,\nCy,1,50,20,40,Only drills\n";
    folder.write("1.csv", format!("{header}{first}"));
    folder.ok("panel import n.case 1.csv");
    folder.ok("panel rate n.case Cy E1 Attack=60% --otherwise 20% --round 2");
    folder
}

#[test]
fn the_instructor_sees_one_members_answers_and_who_is_at_each_end() {
    let folder = after_two_rounds();
    let own = [
        "Cy, after round 2",
        "Attack 60%, No attack 20%",
        "\"Only drills\"",
        "After round 1: Attack 20%, No attack 40%",
        "Not rated",
    ];
    assert_says(&folder.ok("panel show n.case --member cy"), &own);
    let mut driver = open(&folder);
    assert_says(&driver.press("6nj<Enter>"), &own);

    let ends = [
        "Most for Attack: Ann · Attack 80%, No attack 20%",
        "\"Pilots were recalled\"",
        "Least for Attack: Bo · Attack 60%, No attack 30%",
    ];
    assert_says(&driver.press("<Esc>l"), &ends);
    assert_says(&folder.ok("panel show n.case"), &ends);
    let first = &folder.json("panel show n.case --round 1")["disagreement"][0];
    assert_eq!(
        [&first["most"], &first["least"]],
        [&json!(["Ann"]), &json!(["Cy"])]
    );
    assert!(!folder.ok("panel show n.case --anonymous").contains("Ann"));
    assert_says(
        &folder.refused("panel show n.case --member Di"),
        &["no member"],
    );
}

#[test]
fn each_rounds_pool_is_scored_on_what_was_answered_before_the_truth_was_known() {
    let folder = after_two_rounds();
    assert_says(
        &folder.ok("panel show n.case"),
        &["from 60.0% in round 1 to 73.9%"],
    );
    folder.ok("resolve n.case Attack");
    folder.ok("panel rate n.case Bo E1 Attack=99% --otherwise 1% --round 3");
    let rounds = &folder.json("panel show n.case")["rounds"];
    assert_eq!(column(rounds, "members"), json!([3, 1, 1]));
    let brier = |cy: f64| 2.0 * (1.0 - (0.8 + 2.0 / 3.0 + cy) / 3.0).powi(2);
    assert_same(&rounds[0]["brier"]["mean"], &json!(brier(1.0 / 3.0)));
    assert_same(&rounds[1]["brier"]["mean"], &json!(brier(0.75)));
    assert_eq!(rounds[2]["brier"]["mean"], Value::Null);
    let verdict = ["The pool (mean) improved from round 1 to 2: Brier 0.320 → 0.136."];
    assert_says(&folder.ok("panel show n.case"), &verdict);
    assert_says(&open(&folder).press("6ll"), &verdict);
}

#[test]
fn members_and_submissions_are_typed_in_and_decided_in_the_workbench() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press("6aAnn<Enter>50<Enter><Enter><Enter><Enter>60<Enter>20<Enter>");
    assert_within(1e-12, &members(&folder), &[0.75]);
    for text in ["The air activity is up", "Bridges moved"] {
        driver.press(&format!(
            "haBo<Enter>{text}<Enter><Enter>Kite<Enter>U<Enter>l"
        ));
    }
    driver.press("h<Enter>m<Enter>j<Enter>a");
    let shown: Value = folder.json("show n.case");
    assert_eq!(
        (&shown["unassessed"], &shown["counted"]),
        (&json!(["E3"]), &json!(2))
    );
    assert_says(&driver.screen(), &["merged with E1", "accepted as E3"]);
}

#[test]
fn the_open_view_follows_changes_to_the_answers_and_to_the_case() {
    let folder = with_panel();
    let mut driver = open(&folder);
    driver.press("6");
    for line in [
        "panel rate n.case Bo E1 Attack=90% --otherwise 10%",
        "undo n.case",
        "retract n.case E2",
        "set n.case --prior Attack=30%",
    ] {
        folder.ok(line);
        driver.app.tick();
        assert_eq!(driver.press("k"), open(&folder).press("6"), "{line}");
    }
}

#[test]
fn a_worksheet_that_a_spreadsheet_has_reformatted_is_still_read() {
    let folder = Folder::with_items();
    let sheet = "Assessor;Round;Item;Evidence;Attack;No \
        attack;Date\nAnn;1.0;E1;Air;0,5;0,5;02/03/2026\n;Round 1;E1;Air;0,9;0,1;02/03/2026\n";
    folder.write("s.csv", sheet);
    assert_says(
        &folder.ok("panel import n.case s.csv"),
        &["row 3 answers again"],
    );
    assert_near(members(&folder)[0], 0.5);
    folder.write("s.csv", format!("{sheet};;New;Bridges;;;05/03/2026\n"));
    assert_says(
        &folder.ok("panel import n.case s.csv"),
        &["cell G4", "--date-order"],
    );
    folder.write(
        "s.csv",
        format!("{sheet};;E2;Leave;;;14/03/2026\n;;New;Bridges;;;05/03/2026\n"),
    );
    folder.ok("panel import n.case s.csv");
    assert_says(&folder.ok("panel show n.case"), &["5 Mar 2026"]);
}

#[test]
fn a_doubtful_name_is_pointed_out_and_can_be_merged_or_removed() {
    let folder = with_panel();
    folder.write(
        "s.csv",
        format!("{HEADER}Bo,1,E2,60%,30%\nAnn Lee,2,E1,40%,40%\n"),
    );
    assert_says(
        &folder.ok("panel import n.case s.csv"),
        &["replaces answers that Bo gave", "Ann Lee is new in round 2"],
    );
    assert_says(
        &folder.ok("panel member n.case 'Ann Lee' --rename ann"),
        &["merged a member"],
    );
    assert_within(1e-12, &members(&folder), &[2.0 / 3.0; 3]);
    open(&folder).press("6n<Esc>Gx<Backspace><Enter>");
    assert_eq!(
        column(&folder.json("panel show n.case")["assessors"], "name"),
        json!(["Ann", "Bo"])
    );
    assert_says(
        &folder.json("log n.case").to_string(),
        &["Ann Lee is now ann", "Cy is removed"],
    );
    assert_says(
        &folder.refused("panel member n.case Cy --remove"),
        &["no member"],
    );
}
