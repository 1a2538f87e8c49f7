//! A class's answers as forms and spreadsheets really send them. The files in
//! `tests/reference/returns` are invented, in the layouts of real exports.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::*;
use crate::reference::column;
use crate::workbench::open;

const SHEET: &str = "Assessor,Round,Item,P(E|Attack),P(E|No attack)\n";
const QUESTIONS: &str = "Prior [Attack],E1 [Attack],E1 [No attack]";

fn reference(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/returns");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn class() -> Folder {
    let folder = Folder::new();
    folder.ok("demo weapons -o n.case");
    folder
}

/// The class after taking in a reference file, and what was said about it.
fn class_with(name: &str) -> (Folder, String) {
    let folder = class();
    folder.write(name, reference(name));
    let said = folder.ok(&format!("panel import n.case {name}"));
    (folder, said)
}

fn import(folder: &Folder, csv: impl AsRef<[u8]>) -> String {
    folder.write("in.csv", csv);
    folder.ok("panel import n.case in.csv")
}

fn of_members(folder: &Folder, key: &str) -> Value {
    column(&folder.json("panel show n.case")["assessors"], key)
}

pub fn names(folder: &Folder) -> Vec<String> {
    serde_json::from_value(of_members(folder, "name")).unwrap()
}

/// A member's values for the prior, which is 0, or for an item.
pub fn answer(folder: &Folder, member: &str, question: usize) -> Value {
    let shown = folder.json(&format!("panel show n.case --member '{member}'"));
    shown["answers"][question]["values"].clone()
}

/// Writes a file as if it had been saved so many minutes ago.
pub fn write_aged(folder: &Folder, name: &str, minutes: u64, content: String) {
    folder.write("aged", content);
    let file = std::fs::File::options()
        .write(true)
        .open(folder.path("aged"));
    let then = SystemTime::now() - Duration::from_mins(minutes);
    file.unwrap().set_modified(then).unwrap();
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    std::fs::rename(folder.path("aged"), folder.path(name)).unwrap();
}

#[test]
fn one_bad_cell_is_named_and_left_blank() {
    let (folder, said) = class_with("one-bad-cell.csv");
    assert_eq!(names(&folder).len(), 30);
    assert_says(&said, &["left blank for Hal Ng: cell J9: \"idk\""]);
    assert_eq!(answer(&folder, "Hal Ng", 2), json!(["80%", ""]));
    assert_eq!(answer(&folder, "Hal Ng", 3), json!(["95%", "80%"]));
    assert_says(
        &folder.ok("panel import n.case one-bad-cell.csv"),
        &["Nothing changed"],
    );
}

#[test]
fn each_persons_row_is_read_in_its_own_style() {
    let (folder, said) = class_with("mixed-styles.csv");
    assert!(!said.contains("note:"), "{said}");
    let odds = |row: &str| {
        let values = row
            .split(',')
            .skip(4)
            .map(|cell| cell.trim_matches(['"', '%']));
        let values: Vec<f64> = values.map(|value| value.parse().unwrap()).collect();
        values.chunks(2).map(|it| it[0] / it[1]).product::<f64>()
    };
    let file = folder.read("mixed-styles.csv");
    let expected: Vec<f64> = file.lines().skip(1).map(odds).collect();
    let posteriors = numbers(&of_members(&folder, "posterior"));
    let found: Vec<f64> = posteriors.chunks(2).map(|it| it[0] / it[1]).collect();
    assert_eq!(found.len(), 30);
    assert_within(1e-8, &found, &expected);
    assert_eq!(answer(&folder, "Ben Okafor", 1), json!(["60%", "75%"]));
    assert_eq!(answer(&folder, "Cara Diaz", 1), json!(["0.65", "0.45"]));
}

#[test]
fn an_anonymous_form_goes_by_its_filled_assessor_column() {
    let names = names(&class_with("anonymous-form.xlsx").0);
    assert_eq!(names.len(), 30);
    assert_eq!(names[..2], ["Ann Lee", "Ben Okafor"]);
}

#[test]
fn a_form_may_ask_for_the_name_in_its_own_words() {
    let file = String::from_utf8(reference("full-name.csv")).unwrap();
    for heading in [
        "Full name",
        "Username",
        "What is your name?",
        "Name (first and last)",
        "Student name:",
        "Name2",
    ] {
        let folder = class();
        import(&folder, file.replace("Full name", heading));
        let names = names(&folder);
        assert_eq!((names.len(), &*names[0]), (30, "Ann Lee"), "{heading}");
    }
}

#[test]
fn two_called_alex_stay_two_whatever_order_they_answer_in() {
    let (folder, said) = class_with("two-called-alex.csv");
    let second = "Alex (cara.diaz@uni.example)";
    assert_eq!(names(&folder), ["Alex", "Ben Okafor", second, "Dev Rao"]);
    assert_says(&said, &["a second Alex"]);

    folder.ok(&format!("panel member n.case '{second}' --rename Cara"));
    import(
        &folder,
        "Email,Name,Round,E1 [Weapons],E1 [Civil only]\n\
         CARA.DIAZ@uni.example,Alex,2,11,12\nben.okafor@uni.example,Ben,2,13,14\n",
    );
    assert_eq!(of_members(&folder, "round"), json!([1, 2, 2, 1]));
    assert_eq!(answer(&folder, "Cara", 1), json!(["11%", "12%"]));
}

#[test]
fn a_student_cannot_start_a_round() {
    let (folder, said) = class_with("stray-round.csv");
    assert_eq!(of_members(&folder, "round"), json!([1, 1, 1, 1]));
    assert_says(&said, &["row 3: Ben Okafor gave round 8"]);

    for stray in ["2", "0", "2027", "one"] {
        let folder = class();
        let file = String::from_utf8(reference("stray-round.csv")).unwrap();
        let file = file.replace("Okafor,8", &format!("Okafor,{stray}"));
        assert_says(&import(&folder, file), &[stray]);
        assert_eq!(of_members(&folder, "round"), json!([1, 1, 1, 1]), "{stray}");
    }

    let folder = Folder::with_items();
    import(&folder, format!("{SHEET}Ann,8,E1,80%,40%\n"));
    assert_eq!(of_members(&folder, "round"), json!([1]));
    folder.ok("panel import n.case in.csv --round 8");
    assert_eq!(of_members(&folder, "round"), json!([8]));
}

#[test]
fn a_form_that_is_used_again_holds_both_rounds_and_each_counts_its_own() {
    let folder = Folder::with_items();
    let first = "Ann,1,50,80,20\nBo,1,50,60,20\nCy,1,50,40,20\nDi,1,50,20,20\n";
    let second = "Ann,2,50,60,20\nBo,2,50,60,30\nCy,,50,50,50\n";
    import(&folder, format!("Name,Round,{QUESTIONS}\n{first}{second}"));
    let rounds = &folder.json("panel show n.case")["rounds"];
    assert_eq!(column(rounds, "members"), json!([4, 3]));
    assert_same(&rounds[1]["five_numbers"][2], &json!(2.0 / 3.0));
}

#[test]
fn a_worksheet_is_one_persons() {
    let (folder, said) = class_with("id-under-name.xlsx");
    assert_eq!(names(&folder), ["Rae Kim"]);
    assert_eq!(of_members(&folder, "rated"), json!([8]));
    assert_says(&said, &["20231234"]);

    // Dragging the first row down counts up both the name and the round.
    let folder = Folder::with_items();
    import(
        &folder,
        "Assessor,Round,Item,Evidence,Attack,No attack\n\
         Team 1,1,Prior,,50,50\nTeam 2,2,E1,Air,80,40\nTeam 3,3,E2,Leave,60,30\n",
    );
    assert_eq!(names(&folder), ["Team 1"]);
    assert_eq!(of_members(&folder, "round"), json!([1]));
    assert_same(&of_members(&folder, "posterior"), &json!([0.8, 0.2]));
}

#[test]
fn a_member_who_gave_no_prior_is_never_shown_with_the_instructors() {
    let (folder, _) = class_with("no-prior.xlsx");
    assert_eq!(names(&folder), ["Ida NoPrior"]);
    assert_eq!(of_members(&folder, "own_prior"), json!([false]));
    assert_eq!(answer(&folder, "Ida NoPrior", 0), Value::Null);
    assert_says(
        &folder.ok("panel show n.case"),
        &["No member gave a prior", "8/8   none"],
    );

    let mut driver = open(&folder);
    let screens = ["6", "<Enter>", "<Esc>ll"].map(|keys| driver.press(keys));
    assert_says(&screens[1], &["Gave no prior"]);
    for screen in [&screens[0], &screens[2]] {
        assert!(
            screen.contains("no prior") && !screen.contains('%'),
            "{screen}"
        );
    }
}

#[test]
fn no_slip_in_one_row_holds_up_the_others() {
    let folder = Folder::with_items();
    let said = import(
        &folder,
        "Timestamp,Name,Prior [Attack],Prior [No attack],E1 [Attack],E1 [No attack],E2 [Attack],\
         E2 [No attack],E9 [Attack],Any prior experience?\n\
         t,Sum Ting,30,30,80,40,,,5,no\n\
         t,Big,50,50,800,40,60,30,,\n\
         t,Zero,50,50,0,40,60,0,,\n\
         t,Both,50,50,0.8,0.4,60,0.5,,\n\
         t,Slipped, Jr,50,50,80,40,60,30,,yes\n\
         t,,50,50,80,40,60,30,,\n\
         t,Blank,,,,,,,,\n\
         Average,,47,47,70,40,60,20,,\n\
         t,Cut,50,50,8",
    );
    assert_eq!(
        names(&folder),
        ["Sum Ting", "Big", "Zero", "Both", "Unnamed, row 7"]
    );
    assert_says(
        &said,
        &[
            "left blank for Sum Ting: the prior in row 2",
            "left blank for Big: cell E3",
            "E1 and E2 left blank for Zero",
            "left blank for Both: 60 (cell G5)",
            "more cells than the header",
            "row 8: it has no answers",
            "row 9: it sums up",
            "row 10: it stops short",
            "no item E9",
        ],
    );
    assert_eq!(answer(&folder, "Both", 1), json!(["0.8", "0.4"]));
    assert_eq!(answer(&folder, "Sum Ting", 1), json!(["80%", "40%"]));
}

#[test]
fn quizzes_split_names_and_reasons_are_read() {
    let folder = Folder::with_items();
    let google = "Timestamp,Total score,First name,Last name,E1 Air [Attack],E1 Air [Attack] \
        [Score],E1 Air [Attack] [Feedback],E1 Air [No attack],E1 Why?\n\
        t,0 / 0,Ann,Lee,80,-- / 0,,40,Drills are common\nt,0 / 0,Ann,Roy,70,-- / 0,,30,\n";
    assert!(!import(&folder, google).contains("note:"));
    let microsoft = "ID,Email,Name,Total points,Name2,Points - Name2,E1 Air [Attack],Points - E1 \
        Air [Attack],E1 Air [No\u{a0}attack]\n\
        1,bo@uni.example,\"Wu, Bo\",0,Bo,0,60,0,20\n2,cy@uni.example,Cy Orr,0,,0,50,0,10\n";
    assert!(!import(&folder, microsoft).contains("note:"));
    assert_eq!(names(&folder), ["Ann Lee", "Ann Roy", "Bo", "Cy Orr"]);
    assert_eq!(answer(&folder, "Bo", 1), json!(["60%", "20%"]));
    assert_says(
        &folder.ok("panel show n.case --member 'ann lee'"),
        &["\"Drills are common\""],
    );
}

#[test]
fn one_address_may_type_in_several_people_and_a_form_may_name_nobody() {
    let folder = Folder::with_items();
    let rows = "me@uni.example,Ann,50,80,20\nme@uni.example,Bo,50,60,20\n";
    import(&folder, format!("Adresse,Nom,{QUESTIONS}\n{rows}"));
    let said = import(&folder, format!("Timestamp,{QUESTIONS}\nt,50,80,20\n"));
    assert_says(&said, &["no column says who answered"]);
    assert_eq!(names(&folder), ["Ann", "Bo", "Unnamed, row 2"]);
}

#[test]
fn the_newest_file_wins_a_resend() {
    let folder = Folder::with_items();
    let old = format!("{SHEET}Ann,1,E1,10%,90%\n,,E2,60%,30%\n");
    write_aged(&folder, "Ann.csv", 9, old);
    write_aged(
        &folder,
        "Ann (1).csv",
        5,
        format!("{SHEET}Ann,1,E1,90%,10%\n"),
    );
    folder.write("~$Ann.xlsx", "lock");
    let line = "panel import n.case 'Ann (1).csv' Ann.csv ~$Ann.xlsx";
    assert_says(&folder.ok(line), &["Ann.csv: a newer file"]);
    assert_eq!(answer(&folder, "Ann", 1), json!(["90%", "10%"]));
    assert_eq!(answer(&folder, "Ann", 2), json!(["60%", "30%"]));
    assert_says(&folder.ok(line), &["Nothing changed"]);
}

#[test]
fn a_folder_is_read_with_its_subfolders_and_each_skipped_file_is_named() {
    let folder = Folder::with_items();
    for (name, round, minutes) in [
        ("round 3/Ann", 3, 9),
        ("round 2/Ann", 2, 8),
        ("round 1/Ann", 1, 7),
        ("round 1/Bo", 1, 6),
    ] {
        let sheet = format!("{SHEET},{round},E1,{round}0%,10%\n");
        write_aged(&folder, &format!("in/{name}/sheet.csv"), minutes, sheet);
    }
    for other in ["Cy.numbers", "deep/Di.pdf", ".~lock.a.csv#", ".DS_Store"] {
        folder.write(&format!("in/{other}"), "?");
    }
    let said = folder.ok("panel import n.case in");
    assert_says(&said, &["Cy.numbers: skipped", "Di.pdf: skipped"]);
    assert!(
        !said.contains("lock") && !said.contains("DS_Store"),
        "{said}"
    );
    assert_eq!(names(&folder), ["Ann/sheet", "Bo/sheet"]);
    assert_eq!(of_members(&folder, "round"), json!([3, 1]));
}
