//! Typing things into the workbench, and finding out what to press.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use deciban::internals::case::{Case, Field, Item, ItemId};
use deciban::internals::journal::Journal;

use crate::common::*;

fn open(folder: &Folder) -> Driver {
    Driver::file(&folder.path("n.case"))
}

fn saved(folder: &Folder) -> Case {
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    journal.case().clone()
}

fn saved_item(folder: &Folder, id: &str) -> Item {
    let id = ItemId::parse_list(id).unwrap()[0];
    saved(folder).item(id).unwrap().clone()
}

/// Types an item as far as its last number, in a case with two hypotheses.
fn start_item(driver: &mut Driver, text: &str) -> String {
    driver.press(&format!("a{text}<Enter>80<Enter>40"))
}

fn find_field(driver: &mut Driver, name: &str) -> String {
    driver.press(&format!("<Ctrl-O>{name}<Enter>"))
}

fn paste(driver: &mut Driver, text: &str) -> String {
    driver.app.handle(Event::Paste(text.to_owned()));
    driver.screen()
}

fn press_with_ctrl_and_alt(driver: &mut Driver, letter: char) {
    let modifiers = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let key = KeyEvent::new(KeyCode::Char(letter), modifiers);
    driver.app.handle(Event::Key(key));
}

#[test]
fn source_and_date_are_in_sight_and_cost_no_key() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    let form = driver.press("a");
    assert_says(&form, &["│ Date", "│ Source"]);
    assert!(!form.contains("Rationale"));
    driver.press("Air activity<Enter>80<Enter>40<Enter>");
    assert_near(folder.first("n.case"), 2.0 / 11.0);
}

#[test]
fn source_and_date_stay_in_sight_under_five_hypotheses() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H A -H B -H C -H D -H E");
    assert_says(&open(&folder).press("aTubes"), &["│ Date", "│ Source"]);
}

#[test]
fn sources_clusters_and_assumptions_complete_as_they_are_typed() {
    let folder = Folder::with_case();
    folder.ok("add n.case First --source Heron --cluster Echoes --rests-on Radar");
    let mut driver = open(&folder);
    start_item(&mut driver, "Second");
    find_field(&mut driver, "source");
    assert_says(&driver.press("He"), &["> Heron", "Tab complete"]);
    driver.press("<Tab>");
    find_field(&mut driver, "cluster");
    driver.press("ec<Right>");
    find_field(&mut driver, "rests");
    driver.press("Calm; ra<Tab><Enter>");
    let item = saved_item(&folder, "E2");
    assert_eq!(Field::Source.get(&item), "Heron");
    assert_eq!(Field::Cluster.get(&item), "Echoes");
    assert_eq!(Field::RestsOn.get(&item), "Calm; Radar");

    start_item(&mut driver, "From someone else");
    driver.press("<Tab><Tab>Hero<Up><Enter>");
    assert_eq!(Field::Source.get(&saved_item(&folder, "E3")), "Hero");
}

#[test]
fn a_field_is_found_by_name_and_the_others_stay_folded() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    start_item(&mut driver, "Convoy");
    assert_says(
        &driver.press("<Ctrl-O>zz"),
        &["No field here has that name"],
    );
    assert_says(&driver.press("<Esc>"), &["Convoy"]);
    let form = find_field(&mut driver, "rat");
    assert!(form.contains("Rationale") && !form.contains("Notes"));
    driver.press("Seen twice<Enter>");
    assert_eq!(saved_item(&folder, "E1").rationale, "Seen twice");
}

#[test]
fn fields_have_the_usual_editing_keys() {
    let edits = [
        ("<Ctrl-A>X<Ctrl-E>Y", "Xone two threeY"),
        ("<Ctrl-W>X", "one two X"),
        ("<Alt-Backspace>X", "one two X"),
        ("<Alt-b><Alt-b>X", "one Xtwo three"),
        ("<Ctrl-A><Alt-f>X", "one Xtwo three"),
        ("<Ctrl-A><Alt-d>", "two three"),
        ("<Ctrl-Left><Ctrl-U>", "three"),
        ("<Home><Ctrl-Right><Ctrl-K>", "one"),
        ("<Ctrl-W><Ctrl-A><Ctrl-Y> ", "three one two"),
        ("<Ctrl-B><Ctrl-B><Ctrl-F>X", "one two threXe"),
        ("<Ctrl-J>four<Ctrl-A>X", "one two three\nXfour"),
        ("<Alt-Enter>four<Ctrl-U>X<Ctrl-Y>", "one two three\nXfour"),
        ("<Alt-Enter>four<Up><Left><Ctrl-K>", "one\nfour"),
    ];
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    for (index, (keys, text)) in edits.into_iter().enumerate() {
        start_item(&mut driver, &format!("one two three{keys}"));
        driver.press("<Enter>");
        let item = saved_item(&folder, &format!("E{}", index + 1));
        assert_eq!(item.text, text, "{keys}");
    }
}

#[test]
fn an_unbound_chord_does_nothing_anywhere() {
    let folder = Folder::with_items();
    let before = folder.read("n.case");
    for place in ["", "?", ":un", "/a", "p", "a<Ctrl-O>", "aTanks<Esc>"] {
        let mut driver = open(&folder);
        let screen = driver.press(place);
        for chord in [
            "<Alt-u>",
            "<Alt-y>",
            "<Ctrl-N>",
            "<Alt-Enter>",
            "<Alt-Down>",
        ] {
            assert_eq!(driver.press(chord), screen, "{chord} after {place}");
        }
        press_with_ctrl_and_alt(&mut driver, 'u');
        assert_eq!(driver.screen(), screen, "Ctrl-Alt-U after {place}");
    }
    assert_eq!(folder.read("n.case"), before);
}

#[test]
fn altgr_still_types() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    driver.press("a");
    press_with_ctrl_and_alt(&mut driver, '@');
    press_with_ctrl_and_alt(&mut driver, 'ł');
    driver.press("<Enter>80<Enter>40<Enter>");
    assert_eq!(saved_item(&folder, "E1").text, "@ł");
}

#[test]
fn long_text_wraps_and_keeps_its_pasted_line_breaks() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    let first = format!("Start {}finish.", "word ".repeat(30));
    driver.press("a");
    let screen = paste(&mut driver, &format!("{first}\r\n\r\n休 Second.\n"));
    assert_says(&screen, &["Start word", "finish.", "休 Second."]);
    driver.press("<Up>Between.<Enter>80<Enter>40<Enter>");
    let text = format!("{first}\nBetween.\n休 Second.");
    assert_eq!(saved_item(&folder, "E1").text, text);

    driver.press("E");
    find_field(&mut driver, "notes");
    driver.press("One<Alt-Enter>Two<Enter>");
    assert_eq!(&*saved(&folder).frame().notes, "One\nTwo");
}

#[test]
fn marking_an_indicator_asks_for_its_source_and_date() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    driver.press("4aReserves<Enter>90<Enter>10<Enter><Enter>");
    assert_says(&driver.press("s"), &["E1 was seen", "reported it?"]);
    driver.press("Heron<Enter>2 March 2026<Enter>");
    let seen = saved_item(&folder, "E1");
    assert_eq!(Field::Source.get(&seen), "Heron");
    assert_eq!(Field::Date.get(&seen), "2026-03-02");
    assert_near(folder.first("n.case"), 0.5);

    let today = saved(&folder).as_of(jiff::civil::date(2026, 4, 1));
    driver.press("aBridges<Enter>90<Enter>10<Enter><Tab>2026-01-01<Enter>");
    driver.press("n<Enter><Enter>");
    assert_eq!(saved_item(&folder, "E2").date.day(), today);
    assert_near(folder.first("n.case"), 0.1);
}

#[test]
fn the_warning_form_opens_on_the_hypothesis_selected() {
    let folder = Folder::new();
    folder.ok("new n.case -q Q -H Fog=10% -H Rain=70% -H Snow=20%");
    let mut driver = open(&folder);
    assert_says(&driver.press("4t"), &["Warn when Fog rises"]);
    assert_says(&driver.press("<Esc>1ll4t"), &["Warn when Snow rises"]);
    assert_says(&driver.press("<Esc>fft"), &["Warn when Fog rises"]);
}

#[cfg(unix)]
#[test]
fn a_dropped_path_is_found_however_the_terminal_spells_it() {
    let folder = Folder::with_case();
    let file = folder.path("Ann's new reports.csv");
    let sheet = "Evidence,P(E|Attack),P(E|No attack)\nLeave is cancelled,60%,20%\n";
    std::fs::write(&file, sheet).unwrap();
    let path = file.display().to_string();
    let spellings = [
        path.clone(),
        path.replace(' ', "\\ ").replace('\'', "\\'") + " ",
        format!("\"{path}\""),
        format!("'{}' ", path.replace('\'', "'\\''")),
        format!("file://{}\r\n", path.replace(' ', "%20")),
    ];
    for dropped in spellings {
        let mut driver = open(&folder);
        driver.press("i");
        paste(&mut driver, &dropped);
        assert_says(&driver.press("<Enter>"), &["1 item"]);
    }
}

#[test]
fn one_form_asks_how_reliable_the_source_is_and_how_credible_the_report() {
    let folder = Folder::with_case();
    folder.ok("add n.case Tanks -l Attack=80% --otherwise 40% --source Heron --grade E2");
    let mut driver = open(&folder);
    let form = driver.press("GJ");
    assert_says(
        &form,
        &["How reliable is Heron?", "E unreliable", "2 probably"],
    );
    assert!(!form.contains("10.0%"));
    assert_says(&driver.press("c<Enter>3"), &["worth at most 5:1"]);
    driver.press("<Enter>");
    let item = saved_item(&folder, "E1");
    assert_eq!(Field::Grade.get(&item), "3");
    let case = saved(&folder);
    let heron = case.frame().source(item.source.as_ref().unwrap());
    assert_eq!(heron.grade.unwrap().to_string(), "C");

    driver.press("u");
    assert_eq!(Field::Grade.get(&saved_item(&folder, "E1")), "E2");
    assert_near(folder.first("n.case"), 0.1);
}

#[test]
fn a_report_with_no_source_keeps_its_letter_itself() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    start_item(&mut driver, "Tanks");
    driver.press("<Enter>Jb<Enter>2<Enter>");
    assert_eq!(Field::Grade.get(&saved_item(&folder, "E1")), "B2");
}

#[test]
fn a_long_name_is_offered_a_label_which_can_be_changed_later() {
    let folder = Folder::new();
    let labels = || -> Vec<String> {
        let case = saved(&folder);
        let all = case.hypotheses().all();
        all.map(|(_, it)| it.label().to_string()).collect()
    };
    let mut driver = Driver::new(&folder.path("home"));
    assert!(!driver.press("nWhat?<Enter>Stockpiles").contains("label"));
    assert_says(&driver.press(" and active programmes"), &["short label"]);
    assert_says(&driver.press("<Tab>"), &["> Stockpiles", "take it"]);
    driver.press("<Right><Enter>Nothing<Enter><Enter><Enter><Enter>");
    driver.press(&format!("{}<Enter>", folder.path("n").display()));
    assert_eq!(labels(), ["Stockpiles", "Nothing"]);

    driver.press("E");
    find_field(&mut driver, "short");
    driver.press("Armed<Enter>");
    assert_eq!(labels(), ["Armed", "Nothing"]);
}

#[test]
fn help_opens_on_ten_keys_and_groups_the_rest_by_job() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    let help = driver.press("?");
    let lines = help.lines().skip_while(|it| !it.contains("Start with"));
    let is_blank = |line: &&str| line.trim_matches(['│', ' ']).is_empty();
    let first: Vec<&str> = lines.skip(1).take_while(|it| !is_blank(it)).collect();
    assert_eq!(first.len(), 10, "{help}");
    assert_says(first[0], &["Log an item"]);
    assert_says(&help, &["Log and correct evidence"]);
    let watch = driver.press("<Esc>4?");
    assert_says(&watch, &["Mark the indicator seen"]);
    assert_says(&driver.press("<Esc>a<F1>"), &["Find a field by its name"]);
}

#[test]
fn what_is_copied_keeps_its_marking() {
    let folder = Folder::with_case();
    folder.ok("add n.case Tanks -l Attack=80% --otherwise 40% --classification SECRET");
    let mut driver = open(&folder);
    let mut copy = |keys: &str| {
        driver.press(keys);
        driver.app.take_copied().unwrap()
    };
    assert_says(&copy("Gyy"), &["E1 (SECRET) Tanks", "Attack 80%"]);
    let headline = copy("yh");
    assert!(headline.starts_with("SECRET\n"), "{headline}");
    assert_says(&headline, &["18.2%"]);
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    let head = journal.history().last().hash.unwrap();
    assert_eq!(copy("yt"), head.to_string());
    assert_says(&copy(" yh"), &["WHAT IF", "10.0%"]);
}

#[test]
fn enter_takes_the_rest_of_a_name_that_is_on_the_screen_and_stays() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    start_item(&mut driver, "Pontoons");
    find_field(&mut driver, "source");
    assert_says(&driver.press("Her<Enter>"), &["New evidence", "Heron"]);
    driver.press("<Enter>");
    assert_eq!(saved_item(&folder, "E3").source.as_deref(), Some("Heron"));
}

#[test]
fn a_recent_day_needs_no_year_and_a_wrong_date_is_mended_where_it_stands() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    for (typed, mended) in [("3 Dec", ""), ("3 June", " 2025<Enter>")] {
        start_item(&mut driver, typed);
        find_field(&mut driver, "date");
        driver.press(&format!("{typed}<Tab><Enter>{mended}"));
    }
    assert_eq!(saved_item(&folder, "E1").date.long(), "3 Dec 2025");
    assert_eq!(saved_item(&folder, "E2").date.long(), "3 Jun 2025");
}
