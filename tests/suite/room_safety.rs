//! What a room keeps from those who should not see it, and what it refuses.

use std::io::{Read, Write};
use std::net::TcpStream;

use deciban::internals::case::Name;
use deciban::internals::casework::classroom::{Activity, Classroom, Release, SeatKey};
use deciban::internals::journal::Journal;
use deciban::internals::limits;

use crate::common::phone::{Phone, agent};
use crate::common::served::Served;
use crate::common::*;

/// Its first item has the instructor's numbers, notes and source, and its second is marked.
fn with_secrets() -> Folder {
    let folder = Folder::with_case();
    folder.ok(
        "add n.case 'Air activity is up' -l Attack=83.7% --otherwise 41.3% --date 2026-03-02 \
         --source Nightjar --rationale 'My own reasoning' --notes 'For the debrief'",
    );
    folder.ok(
        "add n.case 'The agent names a date' -l Attack=60% --otherwise 20% --date 2026-03-03 \
         --classification SECRET",
    );
    folder
}

fn serve(folder: &Folder, flags: &str) -> Served {
    Served::start(folder.command(PROGRAM), &words(&format!("n.case {flags}")))
}

fn origin(room: &Served) -> &str {
    room.address.rsplit_once('/').unwrap().0
}

#[test]
fn nothing_shows_without_the_code_and_no_file_is_served_with_it() {
    let folder = with_secrets();
    let room = serve(&folder, "");
    let code = &room.address[origin(&room).len()..];
    let paths = [
        "/",
        "/aaaaaaaaaa",
        "/n.case",
        "/?turn",
        &code[..10],
        &format!("{code}/n.case"),
    ];
    for path in paths {
        let mut response = agent()
            .get(format!("{}{path}", origin(&room)))
            .call()
            .unwrap();
        assert_eq!(response.status(), 404, "{path}");
        assert!(
            !response
                .body_mut()
                .read_to_string()
                .unwrap()
                .contains("Northland")
        );
    }
    assert_eq!(
        Phone::new(&room.address.to_uppercase().replace("HTTP", "http")).status,
        200
    );
    assert!(!folder.read("n.case").contains(&code[1..]));
}

#[test]
fn no_page_has_the_instructors_numbers_notes_sources_or_marked_items() {
    let folder = with_secrets();
    let mut room = serve(&folder, "");
    let mut phones = ["Ann", "Bo", "Cy"].map(|name| Phone::joined_as(&room.address, name));
    let mut pages = String::new();
    for phone in &mut phones {
        phone.open("E1");
        phone.rate("70", "30");
    }
    for (order, says) in [
        ("next", "Round 2"),
        ("results", "Results"),
        ("round 1", "Round 1"),
    ] {
        room.order(order, says);
        for place in ["prior", "E1", "E2", "end"] {
            phones[0].open(place);
            pages += &phones[0].html[phones[0].html.find("<body").unwrap()..];
        }
    }
    assert_says(
        &pages,
        &["Air activity is up", "Nobody gave a starting estimate"],
    );
    for secret in [
        "83.7",
        "41.3",
        "10%",
        "Nightjar",
        "reasoning",
        "debrief",
        "agent",
        "SECRET",
    ] {
        assert!(!pages.contains(secret), "{secret}");
    }
    drop(room);

    let room = serve(&folder, "--up-to SECRET --show-sources");
    let mut phone = Phone::joined_as(&room.address, "Di");
    assert_says(&phone.open("E1"), &["Nightjar"]);
    assert_says(&phone.open("E2"), &["(SECRET) The agent names a date"]);
}

#[test]
fn a_case_that_is_marked_opens_no_room_and_one_marked_meanwhile_is_withdrawn() {
    let folder = with_secrets();
    let mut room = serve(&folder, "");
    let mut phone = Phone::joined_as(&room.address, "Ann");
    folder.ok("set n.case --classification SECRET");
    room.expect("Nothing is open");
    let page = phone.open("E1");
    assert!(
        !page.contains("Northland") && !page.contains("Air activity"),
        "{page}"
    );
    drop(room);
    assert_says(
        &folder.refused("panel serve n.case --headless --listen 127.0.0.1:0"),
        &["marked SECRET"],
    );
}

#[test]
fn a_name_gives_nobody_anothers_answers_until_the_instructor_lets_them_back_in() {
    let folder = with_secrets();
    folder.ok("panel rate n.case Bo E1 Attack=77% --otherwise 11%");
    let mut room = serve(&folder, "");
    let mut ann = Phone::joined_as(&room.address, "Ann");
    ann.open("E1");
    ann.rate("66", "22");

    let mut other = Phone::new(&room.address);
    for name in ["ann", " Bo "] {
        assert_says(&other.send(&[("name", name)]), &["already joined"]);
    }
    assert_says(&other.open("E1"), &["What is your name?"]);
    assert!(!other.html.contains("value=\"66"));

    room.expect("0 of 1 in");
    room.order("admit Ann", "0 of 0 in");
    other.send(&[("name", "Ann")]);
    other.open("E1");
    assert_eq!(other.attribute("name=\"v0\" value"), "66%");
    assert_says(&ann.open("E1"), &["What is your name?"]);
}

#[test]
fn what_students_type_stays_text() {
    let folder = with_secrets();
    let mut room = serve(&folder, "");
    let hostile = "<img src=x onerror=alert(1)>\"\u{1b}[2J\u{202e}";
    let mut phones = [hostile, "Bo", "Cy"].map(|name| Phone::joined_as(&room.address, name));
    for phone in &mut phones {
        phone.open("E1");
        phone.send(&[
            ("v0", "70"),
            ("v1", "30"),
            ("reason", &format!("</textarea>{hostile}")),
        ]);
    }
    room.order("next", "Round 2");
    assert_says(&phones[0].open("E1"), &["onerror"]);
    let printed = folder.ok("panel show n.case") + &folder.ok("log n.case");
    assert!(!phones[0].html.contains("<img"));
    for text in [&phones[0].html, &printed] {
        assert!(!text.contains(['\u{1b}', '\u{202e}']));
    }

    folder.ok("redact n.case E1 --reason 'Sent in error'");
    assert!(!folder.read("n.case").contains("textarea"));
}

#[test]
fn too_much_is_refused_and_holds_up_nobody_else() {
    let folder = with_secrets();
    let room = serve(&folder, "");
    let mut phone = Phone::new(&room.address);
    assert_says(
        &phone.send(&[("name", &"n".repeat(61))]),
        &["over the limit of 60"],
    );
    phone.send(&[("name", "Ann")]);
    phone.send(&[("v0", "5%"), ("reason", &"r".repeat(401))]);
    assert_says(&phone.words(), &["over the limit of 400"]);
    phone.send(&[("reason", &"r".repeat(limits::REQUEST.most + 1))]);
    assert_eq!(phone.status, 413);

    let address = origin(&room).trim_start_matches("http://");
    let mut silent = TcpStream::connect(address).unwrap();
    silent.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    let flood = (0..2000).map(|_| {
        let request = agent().get(format!("{}?turn", room.address));
        request.header("Cookie", &phone.cookie).call().unwrap()
    });
    assert!(flood.into_iter().any(|response| response.status() == 429));
    assert_says(&Phone::joined_as(&room.address, "Bo").words(), &["Round 1"]);

    silent.set_read_timeout(Some(PATIENCE)).unwrap();
    assert!(
        silent.read_to_end(&mut Vec::new()).is_ok(),
        "it was never hung up on"
    );
}

#[test]
fn an_answer_that_cannot_be_saved_is_not_acknowledged() {
    let folder = with_secrets();
    let room = serve(&folder, "");
    let mut phone = Phone::joined_as(&room.address, "Ann");
    std::fs::rename(folder.path("n.case"), folder.path("moved.case")).unwrap();
    let page = phone.send(&[("v0", "20%")]);
    assert_eq!(phone.status, 503);
    assert!(
        page.contains("Not saved") && !page.contains("n.case"),
        "{page}"
    );

    std::fs::rename(folder.path("moved.case"), folder.path("n.case")).unwrap();
    phone.open("prior");
    assert_says(&phone.send(&[("v0", "20%")]), &["Item 1 of 1"]);
}

#[test]
fn behind_a_tunnel_the_address_shown_is_the_tunnels() {
    let folder = with_secrets();
    let room = serve(&folder, "--address https://class.example.org/bayes/");
    assert_eq!(origin(&room), "https://class.example.org/bayes");
}

#[test]
fn an_answer_that_is_lost_as_the_round_closes_is_not_reported_as_saved() {
    let folder = with_secrets();
    let journal = Journal::open(&folder.path("n.case")).unwrap();
    let mut classroom = Classroom::open(journal, Release::default(), &folder.path("home")).unwrap();
    classroom.begin(Activity::Round(1)).unwrap();
    classroom.join(SeatKey::of("a secret"), "Ann").unwrap();
    let ann = Name::parse("Ann").unwrap();
    classroom.answer(&ann, 1, None, &["20%"], "").unwrap();

    std::fs::rename(folder.path("n.case"), folder.path("moved.case")).unwrap();
    assert!(classroom.begin(Activity::Waiting).is_err());
    assert!(classroom.save().is_err());
    assert!(classroom.save().is_ok());
}
