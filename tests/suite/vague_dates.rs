//! Dates as analysts know them: "Sept 2002", "early 2001", "unknown".

use deciban::internals::case::{Case, Change};
use deciban::internals::casework::import::ImportFile;
use deciban::internals::exchange::reconcile::{Choices, Plan};
use deciban::internals::exchange::{Incoming, Reading, export};
use deciban::internals::inference::Model;
use deciban::internals::journal::{self, Journal};
use jiff::civil::{Date, date};
use serde_json::json;

use crate::common::*;

const LATER: Date = date(2026, 7, 9);
const SHEET: &str = "Date,Evidence,Half-life,Until,P(E|Attack),P(E|Peace)\n\
    Sept 2002,Tubes are bought,,,80%,20%\n\
    2026,Leave is cancelled,,,60%,30%\n\
    unknown,A depot is enlarged,,,70%,40%\n\
    Q1 2026,The army is at the border,lasting,April 2026,90%,30%\n\
    141530Z MAR 26,Radio silence,,,50%,10%\n";

/// Each item's date as it is shown, and the day on which it counts.
fn dates(case: &Case) -> Vec<String> {
    let items = case.items().map(|(_, item)| item);
    let all = items.flat_map(|item| std::iter::once(&item.date).chain(&item.until));
    all.map(|it| format!("{} = {}", it.typed(), it.day()))
        .collect()
}

const AS_ENTERED: [&str; 6] = [
    "Sept 2002 = 2002-09-30",
    "2026 = 2026-04-01",
    "unknown = 2026-04-01",
    "Q1 2026 = 2026-03-31",
    "April 2026 = 2026-04-01",
    "141530Z MAR 26 = 2026-03-14",
];

fn plan(folder: &Folder, journal: &Journal, file: &str, day: Date) -> Plan {
    let history = journal.history();
    let read = ImportFile::read(&folder.path(file), Some(history), Reading::on(day)).unwrap();
    read.plan(history, Choices::default()).unwrap()
}

fn commit(journal: &mut Journal, change: Change, day: Date) {
    let committed = journal.commit(&stamp(day), "", |_| Ok(change.into()));
    committed.unwrap();
}

fn import(folder: &Folder, case: &str, day: Date) -> Journal {
    let mut journal = Journal::open(&folder.path(case)).unwrap();
    let change = plan(folder, &journal, "log.csv", day).change();
    commit(&mut journal, change, day);
    journal
}

/// `n.case`, a changing question with no items, beside the sheet.
fn begun() -> Folder {
    let folder = Folder::new();
    folder.write("log.csv", SHEET);
    let case = case_of(&json!({
        "question": "Will they attack?", "half_life_days": 90,
        "hypotheses": [{"name": "Attack"}, {"name": "Peace"}],
    }));
    let path = folder.path("n.case");
    let mut journal = Journal::begin(&path, case.frame().clone(), &stamp(TODAY)).unwrap();
    journal.save().unwrap();
    folder
}

fn assert_unchanged(plan: &Plan) {
    assert_eq!(plan.unchanged, 5, "{plan:?}");
    assert!(plan.differences.is_empty() && plan.added.is_empty());
}

#[test]
fn published_tables_give_their_results_with_their_dates() {
    let folder = Folder::new();
    let months = include_str!("../reference/tables/month-dates.csv");
    folder.write("months.csv", months);
    assert_near(folder.first("months.csv"), 5.0 / 6.0);
    let shown = folder.ok("show months.csv --steps");
    assert_says(&shown, &["March 2024  Depot", "2019        Treaty"]);
    for (day, counted) in [("2024-03-30", 1), ("'March 2024'", 2)] {
        let shown = folder.json(&format!("show months.csv --as-of {day}"));
        assert_eq!(shown["counted"], counted);
    }

    let cuba = include_str!("../reference/tables/two-digit-year.csv");
    folder.write("cuba.csv", cuba);
    let shown = folder.json("show cuba.csv --steps");
    assert_near(numbers(&shown["posterior"])[0], 0.9);
    assert_eq!(shown["steps"][0]["date"], "1962-10-14");
    assert_eq!(folder.json("show cuba.csv --as-of 1-Oct-62")["counted"], 0);
}

#[test]
fn the_day_does_not_drift_on_reopening_or_importing_again() {
    let folder = begun();
    import(&folder, "n.case", TODAY);
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    assert_eq!(dates(journal.case()), AS_ENTERED);
    assert_unchanged(&plan(&folder, &journal, "log.csv", LATER));

    // A spreadsheet writes a month in its own way.
    folder.write("log.csv", SHEET.replace("Sept 2002", "Sep-02"));
    assert_unchanged(&plan(&folder, &journal, "log.csv", LATER));

    let edited = SHEET.replace("unknown", "early Feb 2026");
    folder.write("log.csv", edited.replace("60%", "65%"));
    let mut expected = AS_ENTERED;
    expected[2] = "early Feb 2026 = 2026-02-10";
    assert_eq!(dates(import(&folder, "n.case", LATER).case()), expected);

    folder.ok("revise n.case E2 --date 2026 --source Heron");
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    assert_eq!(dates(journal.case()), expected);
}

#[test]
fn an_export_reads_back_the_same_on_a_later_day() {
    let folder = begun();
    let journal = import(&folder, "n.case", TODAY);
    let model = Model::new(journal.case().clone(), TODAY);
    for file in ["out.csv", "out.xlsx", "out.json", "out.ron"] {
        let path = folder.path(file);
        folder.write(file, export::export(&model, &path).unwrap().bytes);
        let read = Incoming::read(&path, &Reading::on(LATER)).unwrap();
        let read = read.into_case().unwrap();
        assert_eq!(dates(&read), AS_ENTERED, "{file}");
        assert!(read.items().all(|(_, item)| item.notes.is_empty()));
        assert_unchanged(&plan(&folder, &journal, file, LATER));
    }
}

#[test]
fn copies_that_took_one_sheet_on_different_days_merge_with_no_conflict() {
    let folder = begun();
    folder.write("copy.case", folder.read("n.case"));
    let first = import(&folder, "n.case", TODAY);
    let second = import(&folder, "copy.case", LATER);
    for (ours, theirs) in [(&first, &second), (&second, &first)] {
        let plan = journal::Plan::between(ours.history(), theirs.history()).unwrap();
        assert_eq!(plan.conflicts, []);
        assert_eq!(dates(&plan.outcome(&[]).unwrap()), AS_ENTERED);
    }
}

#[test]
fn no_output_gives_an_invented_day() {
    let folder = Folder::with_case();
    folder.ok("set n.case --as-of 2003-01-20 --half-life 400");
    folder.ok("mark n.case Before");
    folder.ok("add n.case Tubes --ratio Attack=9 --date 'Sept 2002' --source Heron");
    folder.ok("add n.case Camps --ratio Attack=4 --date 'early 2001' --lasting");
    folder.ok("end n.case E2 --date 'Q2 2002'");
    folder.ok("add n.case Trucks -l Attack=80 --otherwise 20 --outcome pending");
    folder.ok("observe n.case E3 seen --date mid-2002");
    folder.ok("report n.case --full -o brief.html");
    folder.ok("report n.case -o brief.md");
    folder.ok("panel worksheet n.case -o sheet.csv");
    let mut workbench = Driver::file(&folder.path("n.case"));
    let outputs = [
        (folder.ok("show n.case --steps"), "early 2001"),
        (folder.ok("log n.case"), "the fact ended in Q2 2002"),
        (folder.ok("diff n.case Before"), "Tubes"),
        (folder.read("brief.html"), "early 2001 to Q2 2002"),
        (folder.read("brief.md"), "Sept 2002"),
        (folder.read("sheet.csv"), "mid-2002"),
        (workbench.screen(), "early 2001"),
    ];
    let invented = "30 Sep|30 Apr|30 Jun|31 Aug|09-30|04-30|06-30|08-31";
    for (output, expected) in outputs {
        assert_says(&output, &[expected]);
        for day in invented.split('|') {
            assert!(!output.contains(day), "{day} is in {output}");
        }
    }
    let why = folder.ok("explain n.case E1");
    assert_says(&why, &["It is dated Sept 2002, and so counts from 30 Sep"]);

    folder.ok("redact n.case E1 --reason secret");
    folder.ok("verify n.case");
    assert_says(&folder.ok("show n.case --steps"), &["Sept 2002"]);
    let with_words = "revise n.case E1 --date 'Sept 2002 per Heron'";
    assert_says(&folder.refused(with_words), &["is not a date"]);
}

#[test]
fn each_kind_of_date_takes_the_end_that_makes_sense() {
    let case = case_of(&json!({
        "question": "Q", "half_life_days": 90, "as_of": "March 2026",
        "hypotheses": [
            {"name": "Attack", "window": {"from": "Q1 2026", "until": "spring 2026"}},
            {"name": "Peace"},
        ],
        "evidence": [
            {"text": "Army", "date": "Feb 2026", "half_life_days": 0, "until": "2026-02-20",
             "review_by": "unknown", "ratios": {"Attack": 3}},
            {"text": "Reserves", "date": 2019, "outcome": "pending", "deadline": "14-Oct-30",
             "review_by": "mid-2026"},
        ],
    }));
    assert_eq!(case.frame().as_of, Some(date(2026, 3, 31)));
    let window = case.hypotheses().0[0].window.unwrap();
    assert_eq!(window.from, date(2026, 1, 1));
    assert_eq!(window.until, date(2026, 5, 31));
    let items: Vec<_> = case.items().map(|(_, item)| item).collect();
    assert_eq!(items[0].last_day(), Some(date(2026, 2, 28)));
    assert_eq!(items[0].review_by, None);
    assert_eq!(items[1].deadline, Some(date(2030, 10, 14)));
    assert_eq!(items[1].review_by, Some(date(2026, 8, 31)));
}

#[test]
fn the_form_says_on_which_day_a_vague_date_counts() {
    let folder = begun();
    let mut driver = Driver::file(&folder.path("n.case"));
    driver.press("aTubes<Enter>80<Enter>40<Ctrl-O>date<Enter>");
    assert_says(&driver.press("late March 2026"), &["counts on 31 Mar 2026"]);
    assert_says(&driver.press("<Enter>"), &["E1 late March 2026"]);
}
