//! The case file loses nothing, and hides nothing.

use deciban::internals::case::{Change, Days, Edit, ItemId};
use deciban::internals::journal::Journal;
use deciban::internals::journal::record::Act;
use jiff::civil::date;
use sha2::{Digest, Sha256};

use crate::common::*;

fn tampered(edit: impl Fn(&mut Vec<String>)) -> Folder {
    let folder = Folder::with_items();
    folder.ok("retract n.case E1");
    folder.ok("restore n.case E1");
    let mut lines: Vec<String> = folder.read("n.case").lines().map(String::from).collect();
    edit(&mut lines);
    folder.write("n.case", lines.join("\n") + "\n");
    folder
}

#[test]
fn the_hash_is_as_documented() {
    let text = Folder::with_items().read("n.case");
    let mut previous = String::new();
    for line in text.lines() {
        let (body, hash) = line.rsplit_once(",hash:\"").unwrap();
        previous = Sha256::digest(previous + body)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(hash, format!("{previous}\")"));
    }
    assert!(text.starts_with("(format:2,n:1,"));
}

#[test]
fn tampering_is_named_and_blocks_the_case_until_it_is_recovered() {
    type Edit = fn(&mut Vec<String>);
    let edits: [(Edit, &str, f64); 5] = [
        (
            |lines| lines[2] = lines[2].replace("60%", "90%"),
            "record 3 was changed",
            2.0 / 11.0,
        ),
        (
            |lines| drop(lines.remove(2)),
            "record 3 was removed",
            2.0 / 11.0,
        ),
        (
            |lines| lines.swap(2, 3),
            "reordered: record 4 stands where record 3",
            0.4,
        ),
        (
            |lines| lines.insert(2, lines[1].clone()),
            "record 2 is repeated",
            0.4,
        ),
        (
            |lines| lines.insert(2, "<<<<<<< HEAD".to_owned()),
            "inserted before record 3",
            0.4,
        ),
    ];
    for (edit, named, recovered) in edits {
        let folder = tampered(edit);
        let before = folder.read("n.case");
        for command in [
            "verify n.case",
            "show n.case",
            "add n.case x",
            "undo n.case",
            "log n.case",
            "n.case",
        ] {
            assert_says(&folder.refused(command), &[named, "deciban recover"]);
        }
        folder.ok("recover n.case -o sound.case");
        assert_eq!(folder.read("n.case"), before);
        assert_near(folder.first("sound.case"), recovered);
    }
}

#[test]
fn a_changed_last_record_is_damage_and_not_a_tear() {
    let folder = tampered(|lines| lines[4] = lines[4].replace("Restore", "Retract"));
    folder.write("n.case", folder.read("n.case").trim_end());
    assert_says(&folder.refused("verify n.case"), &["record 5 was changed"]);
}

#[test]
fn only_a_kept_head_shows_that_records_were_cut_off() {
    let folder = Folder::with_items();
    let head = folder.json("verify n.case")["head"]
        .as_str()
        .unwrap()
        .to_owned();
    let whole = folder.read("n.case");
    folder.ok("retract n.case E1");
    assert_says(
        &folder.ok(&format!("verify n.case --head {head}")),
        &["record 3"],
    );
    folder.write(
        "n.case",
        whole
            .lines()
            .take(2)
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
    );
    folder.ok("verify n.case");
    assert_says(
        &folder.refused(&format!("verify n.case --head {head}")),
        &["cut short"],
    );
}

#[test]
fn a_torn_record_is_reported_then_set_aside_and_kept() {
    let folder = Folder::with_items();
    let torn = folder.read("n.case") + "(n:4,time:\"20";
    folder.write("n.case", &torn);
    assert_says(&folder.ok("show n.case"), &["40.0%", "torn"]);
    assert_eq!(folder.read("n.case"), torn);
    assert_says(&folder.ok("retract n.case E2"), &["n.case.torn"]);
    assert_eq!(folder.read("n.case.torn"), "(n:4,time:\"20");
    assert_eq!(folder.json("verify n.case")["records"], 4);
}

#[test]
fn a_windows_checkout_still_verifies_and_takes_changes() {
    let folder = Folder::with_items();
    folder.write(
        "n.case",
        format!(
            "\u{feff}{}",
            folder.read("n.case").replace('\n', "\r\n").trim_end()
        ),
    );
    folder.ok("undo n.case");
    assert_eq!(folder.json("verify n.case")["records"], 4);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let folder = tampered(|lines| lines[0] = lines[0].replace("format:2", "format:7"));
    assert_says(&folder.refused("show n.case"), &["version 7", "upgrade"]);
}

#[test]
fn writers_at_once_lose_nothing() {
    let folder = Folder::with_case();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let folder = &folder;
            scope.spawn(move || {
                (0..10).for_each(|n| {
                    drop(folder.ok(&format!(
                        "add n.case w{writer}-{n} -l Attack=50% --otherwise 50%"
                    )))
                })
            });
        }
    });
    assert_eq!(
        (
            &folder.json("verify n.case")["records"],
            &folder.json("show n.case")["counted"]
        ),
        (&41.into(), &40.into())
    );
}

#[test]
fn a_writer_catches_up_and_keeps_the_others_revision() {
    let folder = Folder::with_items();
    let mut stale = Journal::open(&folder.path("n.case")).unwrap();
    folder.ok("revise n.case E1 -l Attack=90");
    stale
        .commit(&stamp(TODAY), "", |_| {
            Ok(Change::Revise(ItemId::at(0), vec![Edit::Notes("mine".to_owned())]).into())
        })
        .unwrap();
    assert_near(folder.first("n.case"), 3.0 / 7.0);
    assert_eq!(folder.json("verify n.case")["records"], 5);
}

#[test]
fn at_gives_what_the_case_said_on_the_day_of_the_record() {
    let folder = Folder::with_items();
    let mut journal = Journal::open(&folder.path("n.case")).unwrap();
    let changes = Change::Many(vec![
        Change::Retract(ItemId::at(1)),
        Change::HalfLife(Days::parse("10").ok()),
    ]);
    journal
        .commit(&stamp(date(2026, 3, 22)), "", |_| Ok(changes.into()))
        .unwrap();

    // Two half-lives after the item, a quarter of its move is left.
    assert_near(folder.first("n.case --at 4"), (2.0 / 11.0 + 0.3) / 4.0);
    assert_near(folder.first("n.case --at 3 --as-of 2026-03-05"), 2.0 / 11.0);
    assert_says(&folder.refused("show n.case --at 9"), &["from 1 to 4"]);
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_case_is_private_and_a_read_only_one_is_left_alone() {
        let folder = Folder::with_items();
        assert_eq!(
            folder
                .path("n.case")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
        std::fs::set_permissions(folder.path("n.case"), PermissionsExt::from_mode(0o400)).unwrap();
        assert_says(&folder.refused("undo n.case"), &["read-only"]);
        assert_near(folder.first("n.case"), 0.4);
    }

    #[test]
    fn a_full_disk_leaves_the_file_as_it_was() {
        let folder = Folder::with_items();
        let before = folder.read("n.case");
        let script = format!("ulimit -f 8; exec \"$0\" add n.case {}", "x".repeat(15_000));
        let output = folder
            .command("sh")
            .args(["-c", &script, PROGRAM])
            .output()
            .unwrap();
        assert_says(&String::from_utf8_lossy(&output.stderr), &["disk is full"]);
        assert_eq!(
            (output.status.code(), folder.read("n.case")),
            (Some(1), before)
        );
    }
}

/// Written by the first release of format 1. It is never regenerated: a later version adds a file
/// of its own beside it.
pub const EVERY_RECORD: &str = include_str!("../fixtures/format-1.case");

/// The same for format 2. It holds only the kinds that format 1 lacks.
const ADDED_IN_FORMAT_2: &str = include_str!("../fixtures/format-2.case");

fn variants<T: serde::de::DeserializeOwned>() -> &'static [&'static str] {
    match ron::from_str::<T>("Unheard").err().unwrap().code {
        ron::Error::NoSuchEnumVariant { expected, .. } => expected,
        other => panic!("{other}"),
    }
}

#[test]
fn the_fixtures_have_every_kind_of_record() {
    use deciban::internals::case::{Decision, Judgment, SourceEdit};
    let kinds = [
        variants::<Act>(),
        variants::<Change>(),
        variants::<Edit>(),
        variants::<SourceEdit>(),
        variants::<Decision>(),
        variants::<Judgment>(),
    ];

    let both = [
        EVERY_RECORD,
        ADDED_IN_FORMAT_2,
        MERGED_AND_REDACTED,
        REVIEWED,
        VAGUE_AND_ANNULLED,
        TAUGHT,
        BURNED_AND_KEPT,
        LINKED,
    ]
    .concat();
    let words: Vec<&str> = both.split(|c: char| !c.is_alphabetic()).collect();
    for kind in kinds.concat() {
        assert!(words.contains(&kind), "no fixture has {kind}");
    }
}

#[test]
fn format_2_opens_whole_with_the_estimates_that_it_recorded() {
    let folder = Folder::new();
    folder.write("n.case", ADDED_IN_FORMAT_2);
    let history = Journal::open(&folder.path("n.case"))
        .unwrap()
        .into_history();
    assert_eq!(history.len(), ADDED_IN_FORMAT_2.lines().count());
    for entry in history.entries() {
        let model = history.model_at(entry.n).unwrap();
        let recorded = entry.after().unwrap().probabilities();
        assert_within(1e-9, &model.posterior().probabilities(), &recorded);
    }
    folder.ok("export n.case -o n.ron");
    insta::assert_snapshot!("format_2", folder.read("n.ron"));
}

/// A case that was merged with a copy, redacted, damaged and recovered.
const MERGED_AND_REDACTED: &str = include_str!("../fixtures/format-2-copies.case");

#[test]
fn a_merged_redacted_and_recovered_case_opens_with_the_estimates_that_it_recorded() {
    let folder = Folder::new();
    folder.write("n.case", MERGED_AND_REDACTED);
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    let history = journal.history();
    assert_eq!(history.len(), MERGED_AND_REDACTED.lines().count());
    for entry in history.entries() {
        let model = history.model_at(entry.n).unwrap();
        let recorded = entry.after().unwrap().probabilities();
        assert_within(1e-9, &model.posterior().probabilities(), &recorded);
    }
}

/// A case whose findings were dismissed and reopened, and that was concluded, partly in a copy.
const REVIEWED: &str = include_str!("../fixtures/format-2-review.case");

#[test]
fn a_reviewed_case_opens_with_its_dismissals_and_its_conclusion() {
    let folder = Folder::new();
    folder.write("n.case", REVIEWED);
    let document = folder.ok("export n.case -o n.ron") + &folder.read("n.ron");
    assert_says(&document, &["one-source", "Too soon to say", "moderate"]);
    assert!(!document.contains("echo"), "{document}");
}

/// A case with vague dates, which was annulled, reopened, and annulled again in a copy.
const VAGUE_AND_ANNULLED: &str = include_str!("../fixtures/format-2-vague.case");

#[test]
fn a_case_opens_with_its_vague_dates_and_its_annulment() {
    let folder = Folder::new();
    folder.write("n.case", VAGUE_AND_ANNULLED);
    let shown = folder.json("show n.case --steps");
    assert_eq!(shown["annulled_on"], "2027-01-08");
    let first = &shown["steps"][0];
    assert_eq!(first["date"], "2001-02-28");
    assert_eq!(first["date_as_typed"], "Feb '01");
    assert_eq!(shown["steps"][1]["date"], "2027-01-08");
}

const BURNED_AND_KEPT: &str = include_str!("../fixtures/format-2-burned.case");

#[test]
fn a_case_opens_with_a_burn_and_its_lifting() {
    let folder = Folder::new();
    folder.write("n.case", BURNED_AND_KEPT);
    assert_says(
        &folder.ok("log n.case"),
        &["Heron: burned; retracted E1", "Heron: no longer burned"],
    );
}

/// A case whose item was added with a link and a file, and then given more of each.
const LINKED: &str = include_str!("../fixtures/format-2-provenance.case");

#[test]
fn a_case_opens_with_its_links_and_files() {
    let folder = Folder::new();
    folder.write("n.case", LINKED);
    let links = &folder.json("explain n.case E1")["links"];
    assert_eq!(
        [&links[0], &links[1]],
        ["https://example.org/air", "Cable 12"]
    );
    folder.write("apron.txt", "abc");
    folder.write("scans/runway.txt", "abc");
    assert_says(&folder.ok("verify n.case"), &["as recorded: 2 of 2"]);
}

/// A case with a lesson's wording, and an answer that came from a phone with its reason.
const TAUGHT: &str = include_str!("../fixtures/format-2-class.case");

#[test]
fn a_case_opens_with_its_wording_and_its_members_reasons() {
    let folder = Folder::new();
    folder.write("n.case", TAUGHT);
    folder.ok("export n.case -o n.json");
    assert_says(&folder.read("n.json"), &["test positive / test negative"]);
    assert_says(
        &folder.ok("panel show n.case --member Ann"),
        &["Checks are seldom wrong"],
    );
}

#[test]
fn format_1_opens_whole() {
    let folder = Folder::new();
    folder.write("n.case", EVERY_RECORD);
    let history = Journal::open(&folder.path("n.case"))
        .unwrap()
        .into_history();
    assert_eq!(history.len(), EVERY_RECORD.lines().count());

    for entry in history.entries() {
        history.model_at(entry.n).unwrap().check().unwrap();
        assert!(entry.after().is_some());
    }
    folder.ok("export n.case -o n.ron");
    insta::assert_snapshot!(
        "format_1",
        folder.read("n.ron") + &folder.ok("panel show n.case")
    );
    folder.ok("undo n.case");
}

#[test]
fn a_file_of_several_blocks_replays_whole_and_names_its_flaws() {
    let folder = Folder::with_case();
    let texts: Vec<String> = (0..300)
        .map(|n| format!("{n} {}", "x".repeat(9000)))
        .collect();
    folder.write(
        "s.csv",
        format!(
            "Evidence,Attack,No attack\n{}",
            texts
                .iter()
                .map(|text| format!("\"{text}\",50%,50%\n"))
                .collect::<String>()
        ),
    );
    [
        "import n.case s.csv",
        "add n.case last -l Attack=80% --otherwise 40%",
        "retract n.case E1",
    ]
    .iter()
    .for_each(|line| drop(folder.ok(line)));
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    assert!(
        journal
            .case()
            .items()
            .map(|(_, item)| item.text.as_str())
            .eq(texts.iter().map(String::as_str).chain(["last"]))
    );

    let lines: Vec<String> = folder
        .read("n.case")
        .lines()
        .map(|line| format!("{line}\n"))
        .collect();
    folder.write("n.case", [0, 1, 3, 2].map(|index| &*lines[index]).concat());
    assert_says(
        &folder.refused("verify n.case"),
        &["record 4 stands where record 3"],
    );
    folder.write("n.case", lines.concat() + "(n:5,");
    assert_says(&folder.ok("show n.case"), &["18.2%", "torn"]);
}
