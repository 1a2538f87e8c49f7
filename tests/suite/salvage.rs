//! A damaged case gives up every record that can still be applied.

use std::sync::Arc;

use deciban::internals::case::{Assessment, Change, Edit, HypId, Item, ItemId, Prob};
use deciban::internals::journal::{Journal, Request, Salvage};
use serde_json::json;

use crate::common::*;

/// Record `n` adds the item "Report n", which is E(n − 1), until record `adds`. The two after that
/// revise E2 and the last item.
fn long_case(adds: usize) -> Folder {
    let folder = Folder::with_case();
    let mut journal = Journal::open(&folder.path("n.case")).unwrap();
    let mut commit = |change: Change| {
        let request = Request::Change(change);
        journal.commit(&stamp(TODAY), "", |_| Ok(request)).unwrap();
    };
    let chance = |p| Some(Prob::computed(p, p));
    for n in 2..=adds {
        commit(Change::Add(Arc::new(Item {
            assessment: Assessment::likelihoods([(HypId(0), chance(0.51))], chance(0.5)),
            ..Item::new(&format!("Report {n}"), TODAY)
        })));
    }
    for index in [1, adds - 2] {
        let notes = Edit::Notes(format!("About report {}", index + 2));
        commit(Change::Revise(ItemId::at(index), vec![notes]));
    }
    folder
}

#[test]
fn one_damaged_byte_in_record_3_of_100_loses_only_what_rests_on_it() {
    let folder = long_case(98);
    let sound = folder.read("n.case");
    folder.write("sound.case", &sound);
    folder.write("n.case", sound.replace("Report 3\"", "Rxport 3\""));
    assert_says(
        &folder.ok("recover n.case -o new.case"),
        &[
            "Saved 98 records",
            "#3: it is damaged",
            "Rxport 3 (Attack 51%, otherwise 50%)",
            "E2, notes: About report 3",
            "#99: there is no item E2",
        ],
    );
    let new = Journal::open(&folder.path("new.case")).unwrap();
    assert_eq!(new.history().len(), 100);
    let last = new.case().item(ItemId::at(96)).unwrap();
    assert_eq!(
        (&*last.text, &*last.notes),
        ("Report 98", "About report 98")
    );

    // An undamaged copy then supplies just what was lost.
    let merged = folder.json("merge new.case sound.case");
    assert_eq!(
        (&merged["merged"], &merged["added"]),
        (&json!(2), &json!(["E2"]))
    );
    assert_near(folder.first("new.case"), folder.first("sound.case"));
}

#[test]
fn whichever_byte_is_damaged_the_others_survive_and_none_is_misapplied() {
    let folder = long_case(5);
    let sound = folder.read("n.case");
    let start = sound.find("\n(n:3,").unwrap();
    let end = sound.find("\n(n:4,").unwrap();
    for at in start..=end {
        for byte in [b'7', b'\n', 0xff] {
            let mut bytes = sound.clone().into_bytes();
            bytes[at] = byte;
            folder.write("n.case", bytes);
            let salvage = Salvage::of(&folder.path("n.case"), &stamp(TODAY)).unwrap();
            let place = format!("{byte} at {}: {:?}", at - start, salvage.lost);
            assert!(
                salvage.lost.iter().all(|it| [3, 6].contains(&it.n)),
                "{place}"
            );
            let case = salvage.transcript.history().case();
            for (id, item) in case.items() {
                assert_eq!(item.text, format!("Report {}", id.index() + 2), "{place}");
                assert_eq!(item.date.day(), TODAY, "{place}");
            }
            assert_eq!(case.item(ItemId::at(3)).unwrap().notes, "About report 5");
        }
    }
}

#[test]
fn after_a_missing_record_no_change_is_applied_to_an_item_whose_number_is_in_doubt() {
    let folder = long_case(5);
    let sound = folder.read("n.case");
    let lines = sound.lines().filter(|line| !line.starts_with("(n:3,"));
    folder.write("n.case", lines.collect::<Vec<_>>().join("\n"));
    let saved = folder.json("recover n.case -o new.case");
    assert_eq!(
        (&saved["records"], &saved["unchecked"]),
        (&json!(4), &json!([4]))
    );
    assert_says(
        &saved["lost"].to_string(),
        &["it is missing", "which item E2 is"],
    );
    assert!(!folder.read("new.case").contains("About report"));
}

#[test]
fn every_record_of_each_format_survives_a_damaged_hash() {
    let fixtures = [
        include_str!("../fixtures/format-1.case"),
        include_str!("../fixtures/format-1-doubt.case"),
        include_str!("../fixtures/format-2.case"),
        include_str!("../fixtures/format-2-copies.case"),
    ];
    for sound in fixtures {
        let folder = Folder::new();
        folder.write("sound.case", sound);
        let mut bytes = sound.as_bytes().to_vec();
        bytes[sound.find("\")\n(n:3,").unwrap() - 1] = b'z';
        folder.write("n.case", bytes);
        assert_eq!(folder.json("recover n.case -o new.case")["lost"], json!([]));
        let case = |file| Journal::open(&folder.path(file)).unwrap().case().clone();
        assert_eq!(case("new.case").writes_to(&case("sound.case")), []);
    }
}
