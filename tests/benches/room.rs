//! 300 students each give a prior and rate 8 items, on loopback, before the real workbench.

use std::io::Read;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use deciban::internals::journal::Journal;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::phone::Phone;
use crate::process::deciban;
use crate::{Bench, percentile};

const STUDENTS: usize = 300;
const QUESTIONS: usize = 9;
const SIZE: PtySize = PtySize {
    rows: 48,
    cols: 160,
    pixel_width: 0,
    pixel_height: 0,
};

/// The number in "(212 answers)".
fn answers_on(screen: &str) -> Option<usize> {
    let (_, rest) = screen.split_once(" in (")?;
    rest.split(' ').next()?.replace(',', "").parse().ok()
}

/// Gives the time at which each acknowledged answer was sent. It stops if the room dies.
fn answer(mut phone: Phone, seed: u64, longest_pause: f64) -> Vec<Instant> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut times = Vec::new();
    for _ in 0..QUESTIONS {
        std::thread::sleep(Duration::from_secs_f64(rng.random::<f64>() * longest_pause));
        let [first, second] = [(); 2].map(|()| format!("{}%", rng.random_range(20..80)));
        let sent = Instant::now();
        let Ok(Some(next)) = phone.post(&[("v0", &first), ("v1", &second)]) else {
            break;
        };
        times.push(sent);
        if phone.try_opening(&next).is_err() {
            break;
        }
    }
    times
}

/// Prints a row. With `kill_at`, the workbench is killed once it shows that many answers.
fn class(bench: &Bench, name: &str, longest_pause: f64, kill_at: Option<usize>) {
    let case = format!("{}.case", deciban::internals::text::slug(name));
    let made = deciban(bench, &format!("demo weapons -o {case}")).output();
    assert!(made.unwrap().status.success());
    let terminal = native_pty_system().openpty(SIZE).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_deciban"));
    command.args(["panel", "serve", &case, "--listen", "127.0.0.1:0"]);
    command.cwd(bench.path(""));
    command.env("DECIBAN_HOME", bench.path("home"));
    command.env("LC_ALL", "C.UTF-8");
    let mut workbench = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);

    let mut output = terminal.master.try_clone_reader().unwrap();
    let process = workbench.process_id().unwrap().to_string();
    let (found, address) = mpsc::channel();
    let watcher = std::thread::spawn(move || {
        let [rows, columns] = [SIZE.rows, SIZE.cols].map(|it| it.try_into().unwrap());
        let mut screen = vt100::Parser::new(rows, columns, 0);
        let mut chunk = [0; 1 << 16];
        // For each answer in turn, when the screen first counted it.
        let mut shown = Vec::new();
        while let Ok(count @ 1..) = output.read(&mut chunk) {
            screen.process(&chunk[..count]);
            let contents = screen.screen().contents();
            let Some(answers) = answers_on(&contents) else {
                continue;
            };
            let address = contents
                .split_whitespace()
                .find(|it| it.starts_with("http"));
            let _ = found.send(address.unwrap().to_owned());
            shown.resize(answers.max(shown.len()), Instant::now());
            if answers >= kill_at.unwrap_or(STUDENTS * QUESTIONS) {
                let kill = std::process::Command::new("kill")
                    .args(["-KILL", &process])
                    .status();
                assert!(kill.unwrap().success());
                break;
            }
        }
        shown
    });

    let address = address.recv().unwrap();
    let start = Instant::now();
    let join = |n| Phone::joined_as(&address, &format!("Student {n}"));
    let phones: Vec<Phone> = (0..STUDENTS).map(join).collect();
    let seeds = bench.seed << 32..;
    let begin = |(phone, seed)| std::thread::spawn(move || answer(phone, seed, longest_pause));
    let students: Vec<_> = phones.into_iter().zip(seeds).map(begin).collect();
    let times: Vec<Vec<Instant>> = students.into_iter().map(|it| it.join().unwrap()).collect();
    let shown = watcher.join().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    workbench.wait().unwrap();

    let journal = Journal::open(&bench.path(&case)).unwrap();
    let returns = &journal.case().frame().panel.returns;
    let lost = |(n, acknowledged): (usize, &Vec<Instant>)| {
        let name = format!("Student {n}");
        let stored = returns.iter().filter(|sent| *sent.member == name).count();
        acknowledged.len().saturating_sub(stored)
    };
    let lost: usize = times.iter().enumerate().map(lost).sum();
    let mut sent = times.concat();
    sent.sort_unstable();
    let delay = |(sent, shown): (&Instant, &Instant)| (*shown - *sent).as_secs_f64() * 1e3;
    let delays: Vec<f64> = sent.iter().zip(&shown).map(delay).collect();
    println!(
        "| {name} | {seconds:.1} | {} | {lost} | {:.0} / {:.0} |",
        sent.len(),
        percentile(&delays, 0.5),
        percentile(&delays, 0.99)
    );
}

pub fn run(bench: &Bench) {
    let columns = ["Seconds", "Acknowledged", "Lost", "Sent to shown, in ms"];
    crate::heading("A room of 300", "Pace", columns.into_iter());
    class(bench, "Up to 6 s an answer", 6.0, None);
    class(bench, "Up to 1 s an answer", 1.0, None);
    class(bench, "No pause", 0.0, None);
    class(
        bench,
        "No pause, killed halfway",
        0.0,
        Some(STUDENTS * QUESTIONS / 2),
    );
}
