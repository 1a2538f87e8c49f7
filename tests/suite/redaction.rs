//! A secret that was pasted into a case is taken out for good.

use deciban::internals::case::{Change, Edit, ItemId};
use deciban::internals::casework::outset::{Outset, weigh};
use deciban::internals::journal::Journal;

use crate::common::*;

const SECRET: &str = "swordfish";

/// E3 has the secret in every place where an item's words go.
fn with_secret() -> Folder {
    let folder = Folder::with_items();
    folder.ok(
        "add n.case 'The swordfish-1 password' -l Attack=60 --otherwise 20 --rationale \
         swordfish-2 --notes swordfish-3 --readings 'swordfish-4 yes, hit 90%, false alarm 5%' \
         --reason swordfish-5 --wording swordfish-8",
    );
    folder.ok("revise n.case E3 --text 'Now \"swordfish-6\"'");
    folder.ok("revise n.case E3 --text swordfish-7 --alternative Red");
    folder.ok("retract n.case E1 --reason 'It led to The swordfish-1 password'");
    folder
}

fn head(folder: &Folder, file: &str) -> String {
    let verified = folder.json(&format!("verify {file}"));
    verified["head"].as_str().unwrap().to_owned()
}

#[test]
fn the_words_go_from_every_record_and_earlier_heads_still_verify() {
    let folder = with_secret();
    let estimate = folder.first("n.case");
    let before = folder.read("n.case");
    let log = folder.json("log n.case");
    folder.ok("redact n.case E3 --reason 'pasted by mistake' --author Ann");

    let after = folder.read("n.case");
    assert!(!after.contains(SECRET), "{after}");
    assert!(before.lines().take(3).eq(after.lines().take(3)));
    assert_near(folder.first("n.case"), estimate);
    for record in log["records"].as_array().unwrap() {
        let head = record["hash"].as_str().unwrap();
        folder.ok(&format!("verify n.case --head {head}"));
    }
    assert_says(
        &folder.ok("log n.case"),
        &[
            "Ann removed the words of E3 for good, because \"pasted by mistake\"",
            "It led to",
        ],
    );
    assert_says(
        &folder.ok("verify n.case"),
        &["removed from #4, #5, #6 and #7"],
    );
    for _ in 0..4 {
        assert!(!folder.ok("undo n.case").contains(SECRET));
    }
}

#[test]
fn an_undone_item_and_one_among_many_imported_can_be_redacted() {
    let folder = Folder::with_case();
    folder.write(
        "e.csv",
        "Evidence,P(E|Attack),P(E|No attack)\nAir,80%,40%\nswordfish,60%,20%\nSea,50%,50%\n",
    );
    folder.ok("import n.case e.csv");
    folder.ok("add n.case 'swordfish again'");
    folder.ok("undo n.case");
    folder.ok("redact n.case E4 --reason pasted");
    folder.ok("redact n.case E2 --reason pasted");
    assert!(!folder.read("n.case").contains(SECRET));
    assert_says(
        &folder.ok("show n.case --steps"),
        &["Air", "[redacted]", "Sea", "40.0%"],
    );
    assert_says(
        &folder.refused("redact n.case E5 --reason x"),
        &["no item E5"],
    );
}

#[test]
fn the_same_words_elsewhere_are_pointed_out_and_may_not_be_the_reason() {
    let folder = with_secret();
    folder.ok("add n.case 'Again: The swordfish-1 password'");
    let refusal = folder.refused("redact n.case E3 --reason 'drop The swordfish-1 password'");
    assert_says(&refusal, &["repeats the words"]);
    assert_says(
        &folder.ok("redact n.case E3 --reason pasted"),
        &["outside E3, in #8"],
    );
}

#[test]
fn a_torn_record_that_holds_the_words_goes_too() {
    let folder = with_secret();
    folder.write("n.case.torn", "(n:2,time:\"20");
    let torn = folder.read("n.case") + "(n:8,act:Do(Revise(3,[Notes(\"The swordf";
    folder.write("n.case", torn);
    folder.ok("redact n.case E3 --reason pasted");
    assert!(folder.path("n.case.torn").exists());
    assert!(!folder.path("n.case-2.torn").exists());
    assert!(!folder.read("n.case").contains("swordf"));
}

#[test]
fn a_rescue_file_and_a_damaged_copy_lose_the_words_and_keep_the_rest() {
    let folder = with_secret();
    folder.write("n.rescue.case", folder.read("n.case"));
    folder.ok("add n.rescue.case 'Only in the rescue'");
    let damaged = folder
        .read("n.case")
        .replace("Air activity", "Air activitz");
    folder.write("n.damaged.case", damaged);
    folder.ok("redact n.case E3 --reason pasted");
    for file in ["n.rescue.case", "n.damaged.case"] {
        assert!(!folder.read(file).contains(SECRET), "{file}");
    }
    assert_says(&folder.ok("log n.rescue.case"), &["Only in the rescue"]);
    assert_says(&folder.read("n.damaged.case"), &["Leave cancelled"]);
}

#[test]
fn a_redacted_line_cannot_then_be_altered_and_none_can_pose_as_redacted() {
    let folder = with_secret();
    let sound = folder.read("n.case");
    let posing = sound.replace("(n:3,", "(n:3,redacted:true,");
    folder.write("posing.case", posing.replace("\"60%\"", "\"99%\""));
    assert_says(
        &folder.refused("verify posing.case"),
        &["record 3 was changed"],
    );

    folder.ok("redact n.case E3 --reason pasted");
    let altered = folder.read("n.case").replace("hit:\"90%\"", "hit:\"10%\"");
    folder.write("n.case", altered);
    assert_says(&folder.refused("verify n.case"), &["record 4 was changed"]);
}

#[test]
fn a_case_that_is_open_elsewhere_forgets_the_words_too() {
    let folder = with_secret();
    let mut open = Journal::open(&folder.path("n.case")).unwrap();
    folder.ok("redact n.case E3 --reason pasted");
    assert!(open.refresh());
    assert_eq!(open.damage(), None);
    assert!(!format!("{:?}", open.history()).contains(SECRET));
}

#[test]
fn merging_neither_brings_the_words_back_nor_leaves_them_in_the_other_copy() {
    let folder = with_secret();
    folder.write("bo.case", folder.read("n.case"));
    folder.ok("revise bo.case E3 -l Attack=70 --notes swordfish-8");
    let bos_head = head(&folder, "bo.case");
    folder.ok("redact n.case E3 --reason pasted");
    folder.ok("revise n.case E3 --text 'A clean wording'");

    folder.ok("merge n.case bo.case");
    assert!(!folder.read("n.case").contains(SECRET));
    assert_says(
        &folder.ok("merge bo.case n.case"),
        &["gone from this file too"],
    );
    assert!(!folder.read("bo.case").contains(SECRET));
    assert_says(&folder.ok("show bo.case --steps"), &["A clean wording"]);
    assert_near(folder.first("bo.case"), folder.first("n.case"));
    folder.ok(&format!("verify bo.case --head {bos_head}"));
    assert_says(&folder.ok("merge n.case bo.case"), &["Nothing changed"]);
}

#[test]
fn every_item_of_a_format_1_case_can_be_redacted() {
    let folder = Folder::new();
    folder.write("n.case", include_str!("../fixtures/format-1.case"));
    let estimate = folder.first("n.case");
    let head = head(&folder, "n.case");
    let last = Journal::open(&folder.path("n.case"))
        .unwrap()
        .case()
        .next_id();
    for number in 1..=last.index() {
        folder.ok(&format!("redact n.case E{number} --reason test"));
    }
    let file = folder.read("n.case");
    for words in ["Air activity", "休暇", "Seen before", "A note", "A rumour"] {
        assert!(!file.contains(words), "{words}");
    }
    assert_near(folder.first("n.case"), estimate);
    folder.ok(&format!("verify n.case --head {head}"));
}

#[test]
fn the_case_notes_and_a_reason_can_be_redacted_and_a_merge_follows() {
    let folder = Folder::with_items();
    folder.ok("set n.case --notes 'swordfish, by mistake'");
    folder.ok("source n.case Heron --trust 50% --reason 'told by swordfish'");
    folder.write("bo.case", folder.read("n.case"));
    folder.ok("redact n.case notes --reason pasted");
    assert_says(
        &folder.ok("redact n.case #5 --reason pasted"),
        &["removed the reason for #5"],
    );
    assert_says(
        &folder.refused("redact n.case #2 --reason pasted"),
        &["no words to remove"],
    );
    folder.ok("merge n.case bo.case");
    folder.ok("merge bo.case n.case");
    for file in ["n.case", "bo.case"] {
        assert!(!folder.read(file).contains(SECRET), "{file}");
    }
}

#[test]
fn a_marking_that_was_typed_in_the_text_outlasts_the_words() {
    let folder = Folder::with_case();
    folder.ok("add n.case '(TS) swordfish' --source Kingfisher -l Attack=60 --otherwise 20");
    folder.ok("redact n.case E1 --reason pasted");
    folder.ok("export n.case -o n.json --up-to U");
    assert!(!folder.read("n.json").contains("Kingfisher"));
}

#[test]
fn a_form_that_was_open_cannot_put_the_words_back() {
    let folder = with_secret();
    let outset = Outset::at(
        Journal::open(&folder.path("n.case"))
            .unwrap()
            .history()
            .len(),
    );
    folder.ok("redact n.case E3 --reason pasted --author Ann");
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    let reworded = Change::Revise(
        ItemId::at(2),
        vec![Edit::Text("swordfish, more".to_owned())],
    );
    let refusal = weigh(journal.history(), outset, reworded).err().unwrap();
    assert_says(refusal.what(), &["Ann has since removed the words of E3"]);
}
