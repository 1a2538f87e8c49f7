//! The workbench, driven by keys.

use crossterm::event::{
    Event, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use crate::common::driver::events;
use crate::common::driver::keys::*;
use crate::common::*;

pub fn open(folder: &Folder) -> Driver {
    Driver::file(&folder.path("n.case"))
}

fn records(folder: &Folder) -> u64 {
    folder.json("verify n.case")["records"].as_u64().unwrap()
}

/// A name for each screen, and the keys that reach it in the default demo.
const SCREENS: &[(&str, &str)] = &[
    ("case", ""),
    (
        "entry",
        "aA buoy was moved<Enter>60<Enter>likely<Enter>1 in 5<Enter>20",
    ),
    ("entry_fields", "ax<Shift-Tab>"),
    ("log_odds_by_date", "LT"),
    ("why", "kw"),
    ("matrix", "2s"),
    ("matrix_cell", "2l<Enter>50"),
    ("rests_on", "3"),
    ("change_my_mind", "3l"),
    ("how_sure", "3ll"),
    ("what_next", "3lll"),
    ("red_cell", "3hh"),
    ("gut_against_bayes", "3h"),
    ("scores", "RSab<Enter><Enter><Enter>j"),
    ("what_if", "kk j"),
    ("what_changed", "8kkkkkkd"),
    ("watch", "4"),
    ("sources", "5G"),
    ("grade", "5<Enter>"),
    (
        "panel",
        "6nvaAnn<Enter>20<Enter><Enter><Enter><Enter>9<Enter>9<Enter>80<Enter>9<Enter><Esc>",
    ),
    (
        "panel_disagreement",
        "6aAnn<Enter>20<Enter><Enter><Enter><Enter><Esc>aBo<Enter>70<Enter><Enter><Enter><Enter><Esc>l",
    ),
    (
        "panel_rounds",
        "6aAnn<Enter>20<Enter><Enter><Enter><Enter><Esc>ll",
    ),
    (
        "panel_submissions",
        "6haAnn<Enter>A net was found<Enter><Enter><Enter><Enter>k",
    ),
    ("teach_prior", "7n"),
    ("teach_tree", "7  "),
    ("teach_icons", "7  v"),
    ("teach_area", "7  vv"),
    ("teach_table", "7  vvv"),
    ("teach_formula", "7  vvvv"),
    ("teach_chart", "7g30<Enter> 50<Enter>vvvvv"),
    ("trail", "8kkkkk"),
    ("base_rate", "p<Ctrl-B>3 times in 40 years<Enter>6 months"),
    ("palette", ":hyp"),
    ("burn", "5x"),
    ("split", "Y<Enter>By accident<Enter>By negligence"),
    ("assumption", "KThe brake was not tampered with<Enter>70"),
    ("deadlines", "D"),
    ("new_case", "onQ<Enter>A<Enter>B<Enter><Enter>"),
    ("question", "ax<Esc>"),
    ("start", "o"),
];

/// Draws in every small window, and is the same afterwards.
fn assert_survives_small_windows(driver: &mut Driver) {
    const WIDTHS: [u16; 12] = [0, 1, 4, 5, 8, 9, 12, 16, 21, 29, 45, 80];
    const HEIGHTS: [u16; 12] = [0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 23, 40];
    let before = driver.last_drawn();
    for width in WIDTHS {
        for height in HEIGHTS {
            driver.resize(width, height).draw();
        }
    }
    let after = driver.resize(80, 24).screen();
    assert_eq!(after.lines().next(), before.lines().next());
}

/// Reaching a screen costs more than checking it, so each is reached once for both.
#[test]
fn each_screen_looks_as_it_did_and_no_window_is_too_small_for_it() {
    for (name, keys) in SCREENS {
        let folder = Folder::new();
        let mut driver = Driver::example(&folder.path("home"), "cable");
        insta::assert_snapshot!(*name, driver.press(keys));
        assert_survives_small_windows(&mut driver);
    }
}

#[test]
fn no_window_is_too_small_for_help_a_new_case_or_a_search() {
    for keys in ["?", "on", "/e"] {
        let folder = Folder::new();
        let mut driver = Driver::example(&folder.path("home"), "cable");
        driver.press(keys);
        assert_survives_small_windows(&mut driver);
    }
}

#[test]
fn an_item_is_previewed_while_typed_and_written_at_the_last_enter() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    assert_says(&driver.screen(), &["Press a to log the first item"]);
    assert_says(
        &driver.use_form(ADD, &["Air activity"]),
        &["If Attack is true, how often would you see this?"],
    );
    assert_says(
        &driver.press("80<Enter>40"),
        &[
            "= 40%",
            "2 times likelier under Attack",
            "10.0% → 18.2%",
            "preview",
        ],
    );
    assert_eq!(records(&folder), 1);
    assert_says(
        &driver.press("<Enter>"),
        &["Attack is very unlikely (18.2%)", "saved"],
    );
    assert_eq!(records(&folder), 2);
}

#[test]
fn a_wrong_value_is_explained_and_the_form_is_kept() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    assert_says(
        &driver.add_item("Convoy", &["180"]),
        &["\"180\" is not between 0 and 100%", "Convoy"],
    );
    assert_says(&driver.press("<Esc>"), &["Discard what you typed?"]);
    driver.press(NO);
    driver.press("<Ctrl-U>");
    assert_says(&driver.fill_in(&["80", "1"]), &["89.9%"]);
}

#[test]
fn optional_fields_ratios_and_the_short_form_are_reachable() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A -H B -H C --as-of 2026-03-30");
    let mut driver = open(&folder);
    assert_says(
        &driver.press("aone<Ctrl-T><Enter>b<Enter>80<Enter>10"),
        &["In full: A 10%, B 80%, C 10%"],
    );
    driver.press("<Tab>2 March 2026<Tab>Heron<Tab><Tab>SECRET<Tab>because<Enter>");
    assert_says(
        &driver.press("atwo<Ctrl-R><Enter>8<Enter><Enter><Enter>k"),
        &["(SECRET) one", " 2 Mar", "10% if C"],
    );
    assert_near(folder.first("n.case"), 8.0 / 17.0);
    driver.add_item("three", &["", "", ""]);
    assert_eq!(folder.json("show n.case")["unassessed"][0], "E3");
}

#[test]
fn an_exact_zero_is_questioned() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    assert_says(
        &driver.add_item("x", &["0", "50"]),
        &["rules out Attack", "use 0.1% instead"],
    );
    driver.press("<Enter>");
    assert_near(folder.first("n.case"), 0.0001 / 0.4501);
    driver.add_item("y", &["0", "50"]);
    assert_says(&driver.press(YES), &["Attack is ruled out (0%)"]);
    driver.add_item("z", &["50", "0"]);
    assert_says(
        &driver.press(YES),
        &["Every hypothesis would be impossible", "E2"],
    );
}

#[test]
fn edits_carry_reasons_and_can_be_undone() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.use_form(EDIT, &["", "80%", "", "second report"]);
    for key in [MATRIX_VIEW, UP, RIGHT] {
        driver.press(key);
    }
    driver.use_form("<Enter>", &["20"]);
    assert_near(folder.first("n.case"), 0.64);
    driver.press(CASE_VIEW);
    assert_says(
        &driver.use_form(RETRACT, &["doubtful"]),
        &["retracted", "x restore"],
    );
    for key in [UNDO, UNDO, REDO] {
        driver.press(key);
    }
    assert_near(folder.first("n.case"), 0.64);
    assert_says(
        &folder.ok("log n.case"),
        &[
            "Attack 60% → 80%, because \"second report\"",
            "No attack 40% → 20%",
            "because \"doubtful\"",
            "redid #5",
        ],
    );
}

#[test]
fn a_run_of_nudges_is_one_record() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert_says(&driver.press("+++++-"), &["47.1%", "preview"]);
    driver.press(TOP);
    driver.press("++");
    driver.press(DOWN);
    assert_says(
        &folder.ok("log n.case --last 2"),
        &["#4", "Attack 60% → 80%", "#5", "Attack 10% → 20%"],
    );
}

#[test]
fn priors_that_miss_100_are_offered_a_rebalance() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A=20 -H B=20 -H C=60");
    let mut driver = open(&folder);
    assert_says(
        &driver.use_form(PRIORS, &["60", "", "", ""]),
        &["add up to 140%", "10%, C 30%"],
    );
    driver.press(YES);
    assert_within(
        1e-12,
        &numbers(&folder.json("show n.case")["prior"]),
        &[0.6, 0.1, 0.3],
    );
}

#[test]
fn the_trail_shows_the_case_as_it_stood() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press(TRAIL_VIEW);
    assert_says(
        &driver.press(UP),
        &["Attack is very unlikely (18.2%)", "Attack 10.0% → 18.2%"],
    );
    let past = driver.press("<Enter>");
    assert!(past.contains("THE PAST") && !past.contains("Leave cancelled"));
    assert_says(&driver.press(RETRACT), &["press Esc"]);
    assert_says(&driver.press("<Esc>"), &["Attack is unlikely (40.0%)"]);
}

#[test]
fn another_writers_change_appears_and_a_form_in_progress_survives_it() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.use_form(ADD, &["Mine", "50"]);
    driver.press("25");
    folder.ok("retract n.case E2 --author script");
    assert!(driver.app.tick() && !driver.app.tick());
    assert_says(&driver.screen(), &["script retracted E2", "18.2% → 30.8%"]);
    driver.press("<Enter>");
    assert_near(folder.first("n.case"), 4.0 / 13.0);
}

#[test]
fn a_case_damaged_while_open_is_flagged_and_not_appended_to() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    let damaged = folder.read("n.case").replace("Air activity", "Sea traffic");
    folder.write("n.case", &damaged);
    driver.app.tick();
    assert_says(&driver.press(UNDO), &["RESCUED", "n.case was damaged"]);
    assert_eq!(folder.read("n.case"), damaged);
}

#[test]
fn a_failed_save_keeps_what_was_typed() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    let writable = folder.path("n.case").metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    std::fs::set_permissions(folder.path("n.case"), read_only).unwrap();
    assert_says(
        &driver.add_item("Air activity", &["80", "40"]),
        &["read-only", "Air activity"],
    );
    std::fs::set_permissions(folder.path("n.case"), writable).unwrap();
    driver.press("<Enter>");
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}

#[test]
fn the_start_screen_guides_a_new_case_and_then_lists_it() {
    let folder = Folder::new();
    let mut driver = Driver::new(&folder.path("home"));
    driver.use_form(NEW_CASE, &["Who did it?"]);
    driver.fill_in(&["Butler", "Cook", ""]);
    driver.fill_in(&["25", ""]);
    driver.fill_in(&[folder.path("n").to_str().unwrap()]);
    assert_near(folder.first("n.case"), 0.25);
    assert_says(
        &driver.press(DESK),
        &["Desk", "n.case", "Who did it?", "Butler is unlikely"],
    );
}

#[test]
fn a_document_is_never_changed_and_its_first_edit_starts_a_case() {
    let folder = Folder::new();
    let text = r#"{"question": "Q", "hypotheses": [{"name": "A", "prior": 0.1}, {"name": "B"}]}"#;
    folder.write("n.json", text);
    let mut driver = Driver::file(&folder.path("n.json"));
    assert!(!folder.path("n.case").exists());
    driver.add_item("x", &["80", "40"]);
    assert_eq!(folder.read("n.json"), text);
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}

#[test]
fn a_source_is_graded_blind_and_burned_with_a_ghost() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press(SOURCES_VIEW);
    driver.press("<Enter>");
    let grade = "a";
    let blind = driver.press(grade);
    assert!(
        blind.contains("completely reliable")
            && !blind.contains("Attack")
            && !blind.contains("40.0%")
    );
    driver.press("<Enter>");
    assert_says(
        &driver.use_form(BURN, &["turned"]),
        &["40.0% → 18.2%", "before Heron"],
    );
    assert!(!driver.press(UNDO).contains("before Heron"));
    assert_near(folder.first("n.case"), 0.4);
}

#[test]
fn an_echo_is_noticed_and_clustered() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert_says(
        &driver.add_item("The air activity is up", &["80", "40"]),
        &["much like E1"],
    );
    driver.use_form(CLUSTER, &["", ""]);
    assert_near(folder.first("n.case"), 0.4);
}

#[test]
fn readings_and_settings_are_entered_from_the_workbench() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.use_form(READINGS, &["Radar", "no", "90", "20"]);
    assert_near(
        folder.first("n.case"),
        2.0 * 0.38 / (2.0 * 0.38 + 9.0 * 0.66),
    );
    driver.press("uE<Tab><Right><Enter>12<Tab><Tab><Tab><Tab>2026-03-14<Enter>");

    let before = (2.0 / 11.0 + 0.1) / 2.0;
    assert_near(folder.first("n.case"), 3.0 * before / (1.0 + 2.0 * before));
}

#[test]
fn an_overdue_indicator_asks_to_be_logged_absent() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press(WATCH_VIEW);
    driver.use_form(ADD, &["Reserves", "90", "10", "2026-03-20"]);
    driver.use_form(ADD, &["Bridges", "90", "10", ""]);
    driver.press(CASE_VIEW);
    assert_says(&driver.press(WATCH_VIEW), &["was due by 20 Mar 2026"]);
    driver.use_form(YES, &["", ""]);
    assert_near(folder.first("n.case"), 2.0 / 29.0);
    driver.press(TOP);
    driver.use_form(MARK_SEEN, &["", ""]);
    assert_eq!(
        folder.json("show n.case --steps")["steps"][3]["date"],
        "2026-04-01"
    );
}

#[test]
fn a_new_hypothesis_waits_as_a_draft_until_it_is_weighed() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.add_item("A coup", &["1%", "1%"]);
    driver.use_form(ADD_HYPOTHESIS, &["", ""]);
    assert_says(&driver.press("<Esc>"), &["Draft: Something else"]);
    assert_near(folder.first("n.case"), 0.4);
    driver.use_form(ADD_HYPOTHESIS, &["", "50%", "10"]);
    assert_within(
        1e-12,
        &numbers(&folder.json("show n.case")["posterior"]),
        &[432.0 / 5080.0, 648.0 / 5080.0, 4000.0 / 5080.0],
    );
}

#[test]
fn the_mouse_paste_filter_and_rebound_keys_work() {
    let folder = Folder::with_items();
    folder.write("home/settings.ron", r#"(keys: {"add": ["Ctrl-N"]})"#);
    let mut driver = open(&folder);
    let row = driver
        .screen()
        .lines()
        .position(|line| line.contains("Air activity"))
        .unwrap() as u16;
    driver.app.handle(Event::Mouse(MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column: 15,
        row,
        modifiers: KeyModifiers::NONE,
    }));
    assert_says(&driver.screen(), &[">E1", "Ctrl-N add"]);
    assert!(!driver.press("/heron<Enter>").contains("Air activity"));
    driver.press("<Ctrl-N>");
    driver
        .app
        .handle(Event::Paste("休暇\tcafe\u{301}\n\x1b[0m".to_owned()));
    let Event::Key(mut release) = events("z").remove(0) else {
        unreachable!()
    };
    release.kind = KeyEventKind::Release;
    driver.app.handle(Event::Key(release));
    let screen = driver.press("<Enter>50<Enter>50<Enter>j");
    assert_says(&screen, &["休暇 cafe\u{301} ␛[0m "]);
    assert!(
        screen
            .lines()
            .filter(|line| line.starts_with('│'))
            .all(|line| unicode_width::UnicodeWidthStr::width(line) == 80)
    );
}

#[test]
fn plain_ascii_screens_have_no_colour_and_no_symbols() {
    let folder = Folder::new();
    folder.write("home/settings.ron", r#"(theme: "plain", ascii: true)"#);
    for (name, keys) in SCREENS {
        let mut driver = Driver::example(&folder.path("home"), "cable");
        let screen = driver.press(keys);
        assert!(
            screen.is_ascii(),
            "{name}: {:?}",
            screen.chars().find(|c| !c.is_ascii())
        );
        assert!(
            driver
                .buffer
                .content
                .iter()
                .all(|cell| (cell.fg, cell.bg) == Default::default()),
            "{name}"
        );
    }
}

#[test]
fn in_a_large_case_the_trail_moves_at_once_and_the_past_follows() {
    let folder = Folder::with_items();
    folder.write(
        "s.csv",
        format!("Evidence,Attack,No attack\n{}", "x,1,1\n".repeat(51_000)),
    );
    folder.ok("import n.case s.csv");
    let mut driver = open(&folder);
    driver.press_at_once("8kk");
    driver.draw();
    assert!(driver.last_drawn().contains("the case at record 2…"));
    assert_says(&driver.screen(), &["Attack is very unlikely (18.2%)"]);
    driver.press_at_once("j<Enter>");
    assert_says(
        &driver.screen(),
        &["at record 3", "Attack is unlikely (40.0%)", "2 items"],
    );
}
