//! Doubt, time, parts and assumptions, worked from the workbench.

use crate::common::*;
use crate::workbench::open;

/// Types each answer, and Enter after it.
fn answer(driver: &mut Driver, answers: &[&str]) -> String {
    for answer in answers {
        driver.press(&format!("{answer}<Enter>"));
    }
    driver.screen()
}

/// Logs an item with a source, in a case whose hypotheses take two numbers.
fn report(driver: &mut Driver, text: &str, numbers: [&str; 2], source: &str) -> String {
    let [if_true, if_false] = numbers;
    driver.press(&format!(
        "a{text}<Enter>{if_true}<Enter>{if_false}<Tab><Tab>{source}<Enter>"
    ))
}

/// Tabs through the open form until a field has the focus.
#[track_caller]
fn go_to(driver: &mut Driver, label: &str) -> String {
    for _ in 0..40 {
        let screen = driver.screen();
        let has_focus = |line: &str| {
            let rest = line.trim_start_matches(['│', ' ']).strip_prefix(label);
            rest.is_some_and(|rest| rest.trim_start().starts_with('>'))
        };
        if screen.lines().any(has_focus) {
            return screen;
        }
        driver.press("<Tab>");
    }
    panic!("no field is called {label}:\n{}", driver.screen());
}

fn fill(driver: &mut Driver, label: &str, text: &str) -> String {
    go_to(driver, label);
    driver.press(text)
}

/// The labels of every field that Tab can reach, among the rest of the screens on the way.
fn every_field(driver: &mut Driver) -> String {
    (0..25).map(|_| driver.press("<Tab>")).collect()
}

fn from_document(document: &str) -> (Folder, Driver) {
    let folder = Folder::new();
    folder.write("n.json", document);
    let driver = Driver::file(&folder.path("n.json"));
    (folder, driver)
}

fn start_case(folder: &Folder) -> Driver {
    let mut driver = Driver::new(&folder.path("home"));
    driver.press("n");
    answer(&mut driver, &["Q", "Attack", "No attack", "", "10", ""]);
    driver.press(&folder.path("n").display().to_string());
    driver
}

#[test]
fn one_form_grades_a_source_and_says_the_most_that_it_is_worth() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert_says(&driver.press("5<Enter>"), &["Heron is taken at its word"]);
    assert_says(&driver.press("c"), &["Heron says, it is worth at most 5:1"]);
    assert_says(&fill(&mut driver, "Trust", "50"), &["at most 2:1."]);
    assert_says(
        &fill(&mut driver, "Pushes", "att"),
        &["2:1 toward Attack, and 3:1"],
    );
    assert_says(
        &fill(&mut driver, "Category", "y"),
        &["Each report from Heron stands alone"],
    );
    driver.press("<Backspace>n");
    assert_says(&driver.press("<Enter>"), &[">Heron", "2:1, reached"]);
    assert_near(folder.first("n.case"), 0.25);
    assert_says(&driver.press("w"), &["Without its 1 item, Attack"]);
}

#[test]
fn resolving_after_the_deadline_offers_its_last_day() {
    let folder = Folder::with_items();
    folder.ok("set n.case --deadline Attack=2026-03-20 --window-from 2026-01-01");
    let mut driver = open(&folder);
    assert_says(
        &driver.press("RAttack<Enter>"),
        &["20 Mar 2026, its deadline"],
    );
    answer(&mut driver, &["", ""]);
    assert_eq!(folder.json("show n.case")["as_of"], "2026-03-20");
}

#[test]
fn the_offer_to_rebalance_keeps_a_blank_prior_in_proportion() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A=10% -H B=30% -H C=55% -H D");
    let mut driver = open(&folder);
    driver.press("p");
    answer(&mut driver, &["30%", "", "", "", ""]);
    driver.press("y");
    assert_near(
        numbers(&folder.json("show n.case")["prior"])[3],
        0.7 * 5.0 / 90.0,
    );
}

#[test]
fn the_selection_stays_on_a_source_when_another_joins_the_list() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert_says(&driver.press("5j"), &[">Radar"]);
    let screen = report(&mut driver, "A rumour", ["60", "50"], "Albatross");
    assert_says(&screen, &[">Radar", "Albatross"]);
}

#[test]
fn a_cap_that_binds_is_said_while_typing_on_saving_in_the_detail_and_by_w() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert!(!driver.press("5<Enter>c<Enter>1").contains("Capped"));
    let capped = ["Capped at 5:1 by your doubt of Heron"];
    assert_says(
        &driver.press("aTanks<Enter>90<Enter>10<Tab><Tab>Heron"),
        &capped,
    );
    assert_says(&driver.press("<Enter>"), &["doubt of Heron. Press w"]);
    assert_says(&driver.press("j"), &capped);
    assert_says(&driver.press("w"), &["Cap", "27:1"]);
}

#[test]
fn a_cluster_of_several_sources_asks_for_its_origin_and_burning_takes_the_retellings() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    report(&mut driver, "Soldiers stay in", ["60", "20"], "Gazette");
    driver.press("c");
    assert_says(&answer(&mut driver, &["E2", ""]), &["Whose story is it?"]);
    answer(&mut driver, &["her"]);
    assert_near(folder.first("n.case"), 0.4);
    assert_says(&driver.press("c"), &["holds E2 and E3", "= Heron"]);

    assert_says(&driver.press("<Esc>5jx"), &["retold its story in E3"]);
    assert_says(&driver.press("n"), &["will still count, through E3"]);
    driver.press("<Left><Enter><Enter>");
    assert_near(folder.first("n.case"), 2.0 / 11.0);
    assert_says(&driver.press("x"), &["Heron is already burned"]);
}

#[test]
fn burning_a_source_says_when_its_story_would_go_on_counting() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    report(&mut driver, "Soldiers stay in", ["60", "20"], "Gazette");
    driver.press("c");
    answer(&mut driver, &["E2", "", ""]);
    assert_says(
        &driver.press("5jx"),
        &["no origin named", "will still count, through E3"],
    );
    answer(&mut driver, &["y", "a plant"]);
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}

#[test]
fn a_new_case_can_change_and_have_a_deadline() {
    let folder = Folder::new();
    let mut driver = start_case(&folder);
    assert_says(&driver.screen(), &["settled", "Deadline"]);
    fill(&mut driver, "The answer", "<Right>");
    assert_says(&driver.press("<Enter>"), &["usually last?"]);
    assert_says(&driver.press("<Enter>"), &["needs a length of time"]);
    driver.press("3 months");
    fill(&mut driver, "Deadline", "2026-04-10<Enter>");
    assert_says(
        &driver.press("<Enter>"),
        &["10 days left for Attack", "lasts 91 days"],
    );
    assert_says(&driver.press("w"), &["answer can change", "10 Apr 2026"]);
    assert_says(&driver.press("<Esc>E<Enter>"), &["Nothing changed"]);

    driver.press("E");
    fill(&mut driver, "The answer", "s<Enter>");
    let screen = driver.press("D<Backspace><Enter>j");
    assert!(!screen.contains("left for") && !screen.contains("usually lasts"));
}

#[test]
fn enter_stops_to_ask_whose_deadline_it_is() {
    let folder = Folder::new();
    let mut driver = start_case(&folder);
    let screen = fill(&mut driver, "Deadline", "10 Apr 2026<Enter>");
    assert_says(&screen, &["Which hypothesis says that it will happen"]);
    assert_says(
        &driver.press("<Right><Enter>"),
        &["10 days left for No attack"],
    );
}

#[test]
fn a_passed_deadline_asks_to_be_resolved_until_it_is() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert_says(
        &driver.press("D2026-03-20<Enter>"),
        &["It is after the deadline"],
    );
    assert_says(
        &driver.press("2026-01-01<Enter>j"),
        &["The deadline has passed for Attack", "press R"],
    );
    driver.press("R");
    let resolved = answer(&mut driver, &["No a", "", ""]);
    assert!(!resolved.contains("has passed"));
}

#[test]
fn a_lasting_fact_stays_fresh_until_one_key_ends_it() {
    let (_folder, mut driver) = from_document(
        r#"{"question": "Q", "half_life_days": 30,
            "hypotheses": [{"name": "Attack", "prior": "10%"}, {"name": "No attack"}]}"#,
    );
    driver.press("aAt the border<Enter>90<Enter>10<Tab>2026-01-01<Enter>");
    assert_says(&driver.press("z"), &["E1 is not a lasting fact"]);
    driver.press("e");
    fill(&mut driver, "Lasting", "y<Enter>");
    assert_says(&driver.press("j"), &["50.0%", "STILL SO", "z it ended"]);
    assert_says(&driver.press("w"), &["It is a lasting fact"]);
    assert!(!driver.press("<Esc>zj").contains("z it ended"));
    assert_says(&driver.press("z"), &["ENDED", "E1 ended on 1 Apr 2026"]);

    driver.press("e");
    assert!(!fill(&mut driver, "Lasting", "n<Enter>j").contains("ENDED"));
}

#[test]
fn fields_that_cannot_matter_are_out_of_sight() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    driver.press("aBlood banks<Enter>90<Enter>10");
    let fields = every_field(&mut driver);
    for label in ["Lasting", "Until", "Detection", "Deadline", "Given"] {
        assert!(!fields.contains(label), "{label}");
    }
    fill(&mut driver, "Outcome", "absent");
    fill(&mut driver, "Detection", "20");
    go_to(&mut driver, "Outcome");
    driver.press("<Backspace><Enter>");
    assert!(!folder.read("n.case").contains("detection"));

    driver.press("e");
    fill(&mut driver, "Outcome", "absent");
    fill(&mut driver, "Detection", "50<Enter>");
    assert_near(folder.first("n.case"), 0.055 / (0.055 + 0.855));
    assert_says(&driver.press("w"), &["only 50% of the time"]);
}

#[test]
fn an_item_given_another_is_asked_about_knowing_it() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press("aFuel is stocked");
    assert_says(&fill(&mut driver, "Given", "E9<Enter>"), &["no item E9"]);
    driver.press("<Backspace>1");
    assert_says(
        &go_to(&mut driver, "Attack"),
        &["Knowing E1 already: if Attack is true"],
    );
    answer(&mut driver, &["60", "50"]);
    assert_says(&driver.press("2<Enter>"), &["Knowing E1 already"]);
    assert_says(&driver.press("<Esc>1gjx<Enter>"), &["Look again at E3"]);
    assert_says(&driver.press("4"), &["given E1, since changed"]);
}

fn split(folder: &Folder) -> Driver {
    let mut driver = open(folder);
    driver.press("Y<Enter>By land<Tab>75<Enter>By sea<Enter><Enter>");
    driver
}

#[test]
fn parts_inherit_their_numbers_and_only_some_items_tell_them_apart() {
    let folder = Folder::with_items();
    let mut driver = split(&folder);
    let posterior = || numbers(&folder.json("show n.case")["posterior"]);
    assert_within(1e-12, &posterior(), &[0.3, 0.1, 0.6]);
    assert_says(&driver.screen(), &["Attack", "40.0%", "30.0%", "10.0%"]);

    assert_says(
        &driver.press("aRadio silence<Enter>50"),
        &["same as Attack"],
    );
    driver.press("<Enter>25<Enter>");
    assert_within(1e-12, &posterior(), &[3.0 / 7.0, 1.0 / 7.0, 3.0 / 7.0]);
    driver.press("e");
    fill(&mut driver, "By sea", "100");
    answer(&mut driver, &["", "", "ships"]);
    assert_within(1e-12, &posterior(), &[0.375, 0.25, 0.375]);
    assert_says(&driver.press("w"), &["By land 50% (from Attack)"]);

    driver.press("<Esc>ua");
    answer(&mut driver, &["Landing craft", "", "10", "60", "10"]);
    assert_within(1e-12, &posterior(), &[0.25, 0.5, 0.25]);
    driver.press("uaA ratio<Ctrl-R>");
    answer(&mut driver, &["", "3", ""]);
    assert_within(1e-12, &posterior(), &[0.6, 0.2, 0.2]);
}

#[test]
fn a_split_case_works_in_every_view() {
    let folder = Folder::with_items();
    let mut driver = split(&folder);
    assert_says(
        &driver.press("2"),
        &[
            "Attack is 40.0%, the sum of By land and By sea",
            "likelier under Attack than",
        ],
    );
    assert_says(&driver.press("4t"), &["Warn when By land rises"]);
    assert_says(
        &driver.press("<Up><Up>30<Enter>j"),
        &["Warning: Attack is at 40.0%"],
    );
    assert_says(&driver.press("1gw"), &["Attack is the sum of By land (75%"]);
    assert_says(&driver.press("<Esc>p<Enter>"), &["75% of Attack"]);

    driver.press("<Esc>I");
    answer(&mut driver, &["20", ""]);
    assert_says(&driver.press("3h"), &["20"]);
    driver.press("6na");
    answer(&mut driver, &["Ann", "10", "", "80", "40", "60", "20"]);
    assert_says(&driver.screen(), &["Ann", "40.0%"]);
    assert_says(&driver.press("1G j"), &["really Attack 40.0%", "18.2%"]);
    driver.press("<Esc>t1Gl+k");
    let posterior = numbers(&folder.json("show n.case")["posterior"]);
    assert!(posterior[1] > 0.1 && posterior[0] < 0.3);
    driver.press("u3lllll45678k7 vvvvv 1R");
    assert_says(&answer(&mut driver, &["By sea", "", ""]), &["By sea"]);
}

#[test]
fn an_assumption_shows_the_estimate_if_it_fails() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press("K");
    assert_says(
        &answer(&mut driver, &["It is no drill", "50"]),
        &["If it fails, Attack is 18.2%, without E2"],
    );
    driver.press("<Enter>");
    assert_near(folder.first("n.case"), 0.25);
    assert_says(
        &driver.press("w"),
        &["which you give 50%", "Attack is 18.2%"],
    );
    assert_says(&driver.press("<Esc>3"), &["If it fails", "18.2%"]);

    while !driver.screen().contains(">  Assumption: It is") {
        assert_ne!(driver.screen(), driver.press("j"));
    }
    assert_says(&driver.press("w"), &["You give \"It is no drill\" 50%"]);
    assert_says(&driver.press("<Esc><Enter><Enter>E1 E2"), &["10.0%"]);
    driver.press("<Enter>1K<Enter>");
    fill(&mut driver, "Remove", "y<Enter>");
    assert_near(folder.first("n.case"), 0.4);
}

#[test]
fn a_warning_level_comes_from_costs_and_says_what_would_cross_it() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    assert_says(
        &driver.press("4t<Ctrl-F><Enter>3"),
        &["once Attack reaches 25%"],
    );
    assert_says(&driver.press("<Enter>j"), &["above 25%"]);
    assert_says(&driver.press("3l"), &["(E2) would take Attack", "just at"]);
}

#[test]
fn conflict_and_overlap_are_said_in_the_challenge_view() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    report(&mut driver, "Fuel is stocked", ["60", "20"], "Port");
    assert_says(&driver.press("3ll"), &["overlaps even a little"]);
    driver.press("aFor<Enter>99%<Enter>0.1%<Enter>aAgainst<Enter>0.1%<Enter>99%<Enter>");
    assert_says(&driver.screen(), &["The items conflict"]);
}

#[test]
fn an_override_that_lapses_is_said_then_and_wherever_its_alternative_is_shown() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    driver.press("W+SHawk<Enter>");
    let lapsed = ["An override of \"Hawk\" no longer applies"];
    assert_says(&driver.press("x<Enter>"), &lapsed);
    assert!(!driver.press("k+j").contains(lapsed[0]));
    assert_says(&driver.press("3hh"), &lapsed);
    assert_says(&driver.press("<Enter>j"), &["(1 override lapsed)"]);
}

#[test]
fn a_value_between_two_words_is_never_cut_to_the_lower_one() {
    let (_folder, mut driver) = from_document(
        r#"{"question": "Q", "scale": "phia",
            "hypotheses": [{"name": "Attack", "prior": "7%"}, {"name": "No attack"}]}"#,
    );
    assert_says(&driver.screen(), &["between remote", "highly unlikely"]);
}
