//! Colleagues in different time zones, and clocks that are wrong.

use deciban::internals::case::{Change, Item};
use deciban::internals::journal::{Journal, Stamp};
use deciban::internals::settings::Settings;
use deciban::internals::tui::App;
use jiff::ZonedDateTime;
use jiff::civil::{Date, date};
use serde_json::Value;

use crate::common::{Driver, Folder, PROGRAM, assert_near, words};

/// Twenty-six hours apart, so they never share a date.
const EAST: &str = "EAST-14";
const WEST: &str = "WEST+12";

const NEW: &str = "new n.case --question Attack? --hypothesis Attack=10% --hypothesis Peace";
const ADD: &str = "add n.case 'Air activity is up' --likelihood Attack=80 --otherwise 40";

/// The JSON of a command, run by someone who is named after their zone.
#[track_caller]
fn in_zone(folder: &Folder, zone: &str, line: &str) -> Value {
    let mut command = folder.command(PROGRAM);
    command.env("TZ", zone).env("DECIBAN_AUTHOR", zone);
    let output = command.args(words(line)).arg("--json").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("clock"), "{said}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn first(shown: &Value) -> f64 {
    shown["posterior"][0].as_f64().unwrap()
}

fn at(author: &str, time: &str) -> Stamp {
    Stamp::new(author, &time.parse::<ZonedDateTime>().unwrap())
}

/// Attack at 10%, in a question that changes.
fn begun(folder: &Folder, stamp: &Stamp) -> Journal {
    let template = Folder::new();
    template.ok(&format!("{NEW} --half-life 30"));
    let template = Journal::open(&template.path("n.case")).unwrap();
    let frame = template.case().frame().clone();
    let mut journal = Journal::begin(&folder.path("n.case"), frame, stamp).unwrap();
    journal.save().unwrap();
    journal
}

/// Adds an item with a ratio of 2 and the date that it gets by default, which is given back.
fn add(journal: &mut Journal, stamp: &Stamp) -> Date {
    let template = Folder::with_items();
    let template = Journal::open(&template.path("n.case")).unwrap();
    let (_, item) = template.case().items().next().unwrap();
    let item = Item {
        date: journal.history().today(stamp).own.into(),
        source: None,
        ..item.clone()
    };
    let date = item.date.day();
    let change = Change::Add(item.into());
    journal.commit(stamp, "", |_| Ok(change.into())).unwrap();
    date
}

#[test]
fn colleagues_a_day_apart_see_one_estimate() {
    for kind in ["", "--half-life 10"] {
        let folder = Folder::new();
        in_zone(&folder, WEST, &format!("{NEW} {kind}"));
        assert_near(first(&in_zone(&folder, EAST, ADD)), 2.0 / 11.0);
        assert_near(first(&in_zone(&folder, WEST, "show n.case")), 2.0 / 11.0);

        let acknowledged = in_zone(&folder, WEST, ADD);
        let shown = in_zone(&folder, WEST, "show n.case --steps");
        assert_eq!(shown["steps"].as_array().unwrap().len(), 2);
        assert_near(first(&acknowledged), first(&shown));
        for zone in [EAST, "UTC"] {
            assert_eq!(in_zone(&folder, zone, "show n.case --steps"), shown);
        }
        let resolved = in_zone(&folder, WEST, "resolve n.case Attack");
        assert_near(first(&resolved), first(&shown));
    }
}

#[test]
fn an_item_merged_from_a_colleague_who_is_on_tomorrow_counts_at_once() {
    let folder = Folder::new();
    in_zone(&folder, WEST, NEW);
    folder.write("copy.case", folder.read("n.case"));
    in_zone(&folder, EAST, &ADD.replace("n.case", "copy.case"));
    for line in ["merge n.case copy.case", "show n.case"] {
        assert_near(first(&in_zone(&folder, WEST, line)), 2.0 / 11.0);
    }
}

fn moves_of(diff: &Value, cause: &str) -> f64 {
    let parts = diff["parts"].as_array().unwrap().iter();
    let of_cause = parts.filter(|part| part["cause"] == cause);
    of_cause.map(|it| it["change"][0].as_f64().unwrap()).sum()
}

#[test]
fn a_settled_case_never_blames_ageing() {
    let folder = Folder::new();
    in_zone(&folder, EAST, NEW);
    in_zone(&folder, EAST, ADD);
    let diff = in_zone(&folder, WEST, "diff n.case 2");
    assert_eq!(diff["before"], diff["after"]);
    assert_near(moves_of(&diff, "ageing"), 0.0);

    in_zone(&folder, WEST, "set n.case --as-of 2020-01-01");
    let diff = in_zone(&folder, WEST, "diff n.case 2");
    assert_near(moves_of(&diff, "ageing"), 0.0);
    assert_near(moves_of(&diff, "as-of date"), 0.1 - 2.0 / 11.0);
    assert_eq!(folder.ok("diff n.case 2").matches("E1").count(), 1);

    in_zone(&folder, WEST, "revise n.case E1 --date 2019-01-01");
    let diff = in_zone(&folder, WEST, "diff n.case 2");
    assert_near(moves_of(&diff, "ageing"), 0.0);
    assert_near(moves_of(&diff, "revised judgments"), 2.0 / 11.0 - 0.1);
}

#[test]
fn a_lone_analyst_has_their_own_date_through_summer_time_and_travel() {
    let folder = Folder::new();
    let in_winter = at("ana", "2026-01-10T20:00-08:00[America/Los_Angeles]");
    let mut journal = begun(&folder, &in_winter);
    assert_eq!(add(&mut journal, &in_winter), date(2026, 1, 10));
    assert_eq!(journal.history().today(&in_winter).case, date(2026, 1, 10));

    let in_summer = at("ana", "2026-07-01T00:30-07:00[America/Los_Angeles]");
    assert_eq!(journal.history().today(&in_summer).case, date(2026, 7, 1));

    let abroad = at("ana", "2026-07-05T08:00+12:00[Pacific/Auckland]");
    assert_eq!(add(&mut journal, &abroad), date(2026, 7, 5));
    let home = at("ana", "2026-07-04T23:00-07:00[America/Los_Angeles]");
    assert_eq!(add(&mut journal, &home), date(2026, 7, 4));
    assert_eq!(journal.history().today(&home).case, date(2026, 7, 5));
    let later = at("ana", "2026-07-06T23:00-07:00[America/Los_Angeles]");
    assert_eq!(journal.history().today(&later).case, date(2026, 7, 6));
}

#[test]
fn a_colleague_who_has_left_no_longer_sets_the_date() {
    let folder = Folder::new();
    let mut journal = begun(
        &folder,
        &at("eru", "2026-01-05T09:00+13:00[Pacific/Auckland]"),
    );
    let soon = at("ana", "2026-01-10T20:00-08:00[America/Los_Angeles]");
    add(&mut journal, &soon);
    assert_eq!(journal.history().today(&soon).case, date(2026, 1, 11));
    let later = at("ana", "2026-02-20T20:00-08:00[America/Los_Angeles]");
    add(&mut journal, &later);
    assert_eq!(journal.history().today(&later).case, date(2026, 2, 20));
}

#[test]
fn a_clock_that_has_gone_backwards_is_mentioned_and_drops_no_item() {
    let folder = Folder::new();
    let really = at("ana", "2090-03-01T12:00+00:00[UTC]");
    let mut journal = begun(&folder, &really);
    add(&mut journal, &really);

    assert_near(folder.first("n.case"), 2.0 / 11.0);
    let warning = "clock has gone backwards, or record 2's was ahead (1 Mar 2090 12:00 UTC)";
    for command in ["show n.case", "log n.case", ADD] {
        let said = folder.ok(command);
        assert!(said.contains(warning), "{said}");
    }
    assert_near(folder.first("n.case"), 4.0 / 13.0);

    let screen = Driver::file(&folder.path("n.case")).screen();
    assert!(screen.contains("This clock has gone backwards"), "{screen}");
    assert!(screen.contains("30.8%"), "{screen}");
}

#[test]
fn one_record_from_the_far_future_ages_nothing_and_its_item_is_named() {
    let folder = Folder::new();
    let now = Stamp::new("ana", &ZonedDateTime::now());
    let mut journal = begun(&folder, &now);
    add(&mut journal, &now);
    add(&mut journal, &at("bo", "2090-03-01T12:00+00:00[UTC]"));

    assert_near(folder.first("n.case"), 2.0 / 11.0);
    let said = folder.ok(ADD);
    assert!(said.contains("date is put right: E2"), "{said}");

    folder.ok("revise n.case E2 --date today");
    assert_near(folder.first("n.case"), 8.0 / 17.0);
    assert!(!folder.ok("show n.case").contains("clock"));
}

#[test]
fn a_record_that_is_older_than_the_one_before_it_is_no_fault() {
    let folder = Folder::new();
    let today = at("ana", "2026-03-10T20:00-07:00[America/Los_Angeles]");
    let mut journal = begun(&folder, &today);
    add(
        &mut journal,
        &at("ana", "2026-03-02T09:00+13:00[Pacific/Auckland]"),
    );
    let dates = journal.history().today(&today);
    assert_eq!((dates.case, dates.doubt), (date(2026, 3, 10), None));
}

#[test]
fn the_workbench_takes_a_colleagues_date_and_gives_an_item_the_users_own() {
    let folder = Folder::new();
    let colleague = at("eru", "2026-04-02T00:30+13:00[Pacific/Auckland]");
    let mut journal = begun(&folder, &colleague);
    add(&mut journal, &colleague);

    let mut workbench = Driver::file(&folder.path("n.case"));
    let screen = workbench.screen();
    assert!(
        screen.contains("2 Apr 2026") && screen.contains("18.2%"),
        "{screen}"
    );
    workbench.add_item("Leave cancelled", &["60", "20"]);
    let shown = folder.json("show n.case --steps");
    assert_eq!(shown["steps"][0]["id"], "E2");
    assert_eq!(shown["steps"][0]["date"], "2026-04-01");
}

#[test]
fn an_open_workbench_notices_its_clock_going_back() {
    thread_local! {
        static NOW: std::cell::Cell<&'static str> = const { std::cell::Cell::new("") };
    }
    NOW.set("2026-04-01T12:00+00:00[UTC]");
    let folder = Folder::new();
    let stamp = at("ana", NOW.get());
    add(&mut begun(&folder, &stamp), &stamp);
    let home = folder.path("home");
    let mut workbench = Driver::new(&home);
    let settings = Settings::in_folders(&home, &home, "ana").unwrap();
    workbench.app = App::new(settings, || NOW.get().parse().unwrap()).unwrap();
    let opened = workbench
        .app
        .open_file(&folder.path("n.case"), &Default::default());
    opened.unwrap();
    assert!(!workbench.screen().contains("clock"));

    NOW.set("2026-03-29T12:00+00:00[UTC]");
    assert!(workbench.app.tick());
    let screen = workbench.screen();
    assert!(screen.contains("clock has gone backwards"), "{screen}");
    assert!(screen.contains("18.2%"), "{screen}");
}
