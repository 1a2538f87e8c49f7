//! The case file is lost from under an open workbench.

use deciban::internals::casework::rescue;

use crate::common::*;

fn open(folder: &Folder) -> Driver {
    Driver::file(&folder.path("n.case"))
}

fn add_item(driver: &mut Driver, text: &str, if_true: u8, if_false: u8) -> String {
    driver.press(&format!("a{text}<Enter>{if_true}<Enter>{if_false}<Enter>"))
}

fn ticked(driver: &mut Driver) -> String {
    driver.app.tick();
    driver.screen()
}

#[test]
fn every_record_is_rescued_byte_for_byte_however_the_file_is_lost() {
    let losses: [fn(&Folder, &str); 5] = [
        |folder, _| std::fs::remove_file(folder.path("n.case")).unwrap(),
        |folder, _| folder.write("n.case", ""),
        |folder, text| folder.write("n.case", &text[..text.len() / 2]),
        |folder, text| folder.write("n.case", text.replace("Air", "Sea")),
        |folder, _| {
            folder.ok("new other.case --question Who? --hypothesis A --hypothesis B");
            std::fs::rename(folder.path("other.case"), folder.path("n.case")).unwrap();
        },
    ];
    for lose in losses {
        let folder = Folder::with_items();
        let mut driver = open(&folder);
        folder.ok("add n.case 'From a script' -l Attack=50 --otherwise 25");
        driver.app.tick();
        add_item(&mut driver, "Mine", 50, 25);
        let whole = folder.read("n.case");
        lose(&folder, &whole);

        assert_says(&ticked(&mut driver), &["RESCUED", "n.rescue.case"]);
        assert_eq!(folder.read("n.rescue.case"), whole);
        add_item(&mut driver, "And another", 75, 25);
        assert_near(folder.first("n.rescue.case"), 8.0 / 9.0);
    }
}

#[test]
fn a_form_that_is_saved_just_as_the_file_goes_lands_in_the_rescue_file() {
    let folder = Folder::with_case();
    let mut driver = open(&folder);
    std::fs::remove_file(folder.path("n.case")).unwrap();
    add_item(&mut driver, "Air activity", 80, 40);
    assert_near(folder.first("n.rescue.case"), 2.0 / 11.0);
}

#[test]
fn quitting_before_the_loss_is_noticed_still_rescues_and_says_where() {
    let folder = Folder::with_items();
    let whole = folder.read("n.case");
    let mut driver = open(&folder);
    std::fs::remove_file(folder.path("n.case")).unwrap();
    driver.press("q");
    assert_eq!(folder.read("n.rescue.case"), whole);
    assert_says(&driver.app.parting_notes().concat(), &["n.rescue.case"]);
}

#[test]
fn a_replacement_that_holds_every_record_needs_no_rescue() {
    let folder = Folder::with_items();
    let mut driver = open(&folder);
    folder.write("copy.case", folder.read("n.case"));
    folder.ok("retract copy.case E2");
    std::fs::rename(folder.path("copy.case"), folder.path("n.case")).unwrap();
    assert_says(&ticked(&mut driver), &["18.2%"]);
    assert!(!folder.path("n.rescue.case").exists());
}

#[test]
fn a_copy_that_was_caught_half_way_leaves_no_rescue_file() {
    let folder = Folder::with_items();
    let whole = folder.read("n.case");
    let mut driver = open(&folder);
    folder.write("n.case", "");
    assert_says(&ticked(&mut driver), &["RESCUED"]);
    folder.write("n.case", &whole);
    assert_says(&ticked(&mut driver), &["Back in n.case"]);
    assert!(!folder.path("n.rescue.case").exists());
}

#[test]
fn a_damaged_case_is_put_back_and_the_damaged_file_is_kept() {
    let folder = Folder::with_items();
    let damaged = folder.read("n.case").replace("Air", "Sea");
    let mut driver = open(&folder);
    folder.write("n.case", &damaged);
    add_item(&mut driver, "Mine", 50, 25);
    assert_says(&driver.press("My"), &["Back in n.case"]);
    assert_near(folder.first("n.case"), 4.0 / 7.0);
    assert_eq!(folder.read("n.damaged.case"), damaged);
    assert_eq!(
        rescue::files_of(&folder.path("n.case"), &folder.path("home")),
        [folder.path("n.damaged.case")]
    );
}

#[test]
fn a_case_whose_folder_has_gone_is_rescued_to_the_data_folder() {
    let folder = Folder::with_items();
    let whole = folder.read("n.case");
    folder.write("stick/n.case", &whole);
    let path = folder.path("stick/n.case");
    let mut driver = Driver::new(&folder.path("home"));
    driver.app.open_file(&path, &Default::default()).unwrap();
    std::fs::remove_dir_all(folder.path("stick")).unwrap();
    driver.app.tick();
    assert_eq!(folder.read("home/rescued/n.rescue.case"), whole);
    assert_eq!(
        rescue::files_of(&path, &folder.path("home")),
        [folder.path("home/rescued/n.rescue.case")]
    );
}

#[test]
fn quitting_asks_when_no_rescue_file_can_be_written() {
    let folder = Folder::with_items();
    folder.write("stick/n.case", folder.read("n.case"));
    folder.write("home/rescued", "in the way");
    let mut driver = Driver::new(&folder.path("home"));
    let path = folder.path("stick/n.case");
    driver.app.open_file(&path, &Default::default()).unwrap();
    std::fs::remove_dir_all(folder.path("stick")).unwrap();
    assert_says(&driver.press("q"), &["Lose the case?"]);

    std::fs::create_dir(folder.path("stick")).unwrap();
    driver.press("<Enter>q");
    assert_near(folder.first("stick/n.rescue.case"), 0.4);
}

#[test]
fn a_case_too_large_to_keep_in_memory_is_rescued_whole() {
    let folder = Folder::with_case();
    let row = |n| format!("Report {n} {},50%,50%\n", "word ".repeat(200));
    let rows: String = (0..1500).map(row).collect();
    folder.write(
        "big.csv",
        format!("Evidence,P(E|Attack),P(E|No attack)\n{rows}"),
    );
    folder.ok("import n.case big.csv");
    let mut driver = open(&folder);
    add_item(&mut driver, "Mine", 50, 25);
    let whole = folder.read("n.case");
    folder.write("n.case", "overwritten in place");
    driver.app.tick();
    assert!(whole.len() > 1 << 20 && folder.read("n.rescue.case") == whole);
}
