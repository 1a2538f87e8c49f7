//! A class as one student lives it, from the code on the projector to their own results.
//!
//! It needs Chromium, so `cargo test` leaves it out. `cargo test chromium -- --ignored` runs it.

use crate::common::browser::Browser;
use crate::common::phone::Phone;
use crate::common::*;
use crate::terminal::Session;

/// Reads the QR code off the terminal, as a camera would.
fn scan(screen: &vt100::Screen) -> String {
    const PIXELS: usize = 4;
    const CODE_COLUMNS: usize = 39;
    let brightness = |x: usize, y: usize| {
        let cell = screen
            .cell((y / PIXELS / 2) as u16, (x / PIXELS) as u16)
            .unwrap();
        let is_lower = (y / PIXELS) % 2 == 1;
        let colour = if is_lower && cell.contents() == "▄" {
            cell.fgcolor()
        } else {
            cell.bgcolor()
        };
        if colour == vt100::Color::Idx(16) {
            0
        } else {
            255
        }
    };
    let height = 24 * 2 * PIXELS;
    let mut image =
        rqrr::PreparedImage::prepare_from_greyscale(CODE_COLUMNS * PIXELS, height, brightness);
    image.detect_grids()[0].decode().unwrap().1
}

fn start_the_room(folder: &Folder) -> Session {
    let arguments = words("panel serve class.case --listen 127.0.0.1:0");
    let mut projector = Session::start(folder, PROGRAM, &arguments);
    projector.expect("q quit");
    projector
}

fn classmates_answer(address: &str) {
    for n in 1..=6 {
        let mut phone = Phone::joined_as(address, &format!("Student {n}"));
        phone.send(&[("v0", &format!("{}%", 10 + 5 * n))]);
        for item in 0..8 {
            let weapons = format!("{}%", 35 + (n * 7 + item * 13) % 50);
            let civil = format!("{}%", 25 + (n * 11 + item * 5) % 50);
            let reason = [
                "A farming country buys these anyway",
                "Too much for its farms",
                "",
            ];
            phone.send(&[("v0", &weapons), ("v1", &civil), ("reason", reason[n % 3])]);
        }
    }
}

#[test]
#[ignore = "it needs Chromium and chromedriver"]
fn a_phone_goes_from_the_qr_code_to_its_private_page() {
    let folder = Folder::new();
    folder.ok("demo weapons -o class.case");
    let mut projector = start_the_room(&folder);
    let address = scan(projector.screen());
    classmates_answer(&address);

    let phone = Browser::start();
    phone.open(&address);
    phone.expect("Join the class");
    phone.fill("#name", "Zoë");
    phone.touch("button");
    phone.expect("Where do you start?");
    phone.touch("[type=range]");
    assert_eq!(phone.evaluate("document.getElementById('v0').value"), "50%");
    phone.touch("button");

    phone.expect("Item 1 of 8");
    phone.fill("#v0", "95");
    phone.fill("#v1", "dunno");
    phone.touch("button");
    phone.expect("is not a probability");
    phone.open(&address);
    phone.fill("#v1", "10");
    phone.reload();
    assert_eq!(phone.evaluate("document.getElementById('v1').value"), "10");

    // The laptop dies as she sends it, and the phone holds on until the room is back.
    phone.fill("#v0", "95");
    drop(projector);
    phone.touch("button");
    phone.expect("cannot be reached");
    projector = start_the_room(&folder);
    assert_eq!(scan(projector.screen()), address);
    phone.expect("Item 2 of 8");
    phone.touch(".back");
    phone.expect("pesticides and weapons");
    assert_eq!(phone.evaluate("document.getElementById('v0').value"), "95%");
    phone.touch("button");
    for item in 2..=8 {
        phone.expect(&format!("Item {item} of 8"));
        phone.fill("#v0", "50%");
        phone.fill("#v1", "1 in 2");
        phone.touch("button");
    }
    phone.expect("All in");
    projector.expect("7 of 7 in");

    projector.send(" ");
    phone.expect("Look at the screen");
    projector.send(" n");
    phone.expect("You said 50%");
    phone.touch("button");
    phone.expect("A farming country buys these anyway");

    projector.send("d");
    phone.expect("Problem 1 of 6");
    phone.fill("#v0", "99%");
    phone.touch("button");
    phone.expect("You said 99%");

    folder.ok("resolve class.case Weapons");
    projector.send("s");
    phone.expect("The answer was Weapons");
    let page = phone.evaluate("document.body.innerText");
    assert_says(
        page.as_str().unwrap(),
        &["put Weapons at 90%", "you 95%", "0.02", "0 of 1 right"],
    );
    assert_eq!(phone.evaluate("document.querySelectorAll('svg').length"), 1);
}
