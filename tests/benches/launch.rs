//! The real workbench in a pseudo-terminal: the time to its first frame, its peak memory, and what
//! it uses when idle.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::{Bench, percentile};

/// Gives the milliseconds to the first frame, and what `inspect` then makes of the process's folder
/// under `/proc`.
fn launch<T>(bench: &Bench, file: &Path, inspect: impl Fn(&Path) -> T) -> (f64, T) {
    // The footer's last word is the last thing drawn.
    let ([elapsed], found) = launch_until(&bench.path("home"), &[file], ["quit"], inspect);
    (elapsed, found)
}

/// Gives the milliseconds until each of some words is on the screen.
pub fn launch_until<T, const WORDS: usize>(
    home: &Path,
    arguments: &[&Path],
    words: [&str; WORDS],
    inspect: impl Fn(&Path) -> T,
) -> ([f64; WORDS], T) {
    let terminal = native_pty_system()
        .openpty(PtySize {
            rows: 48,
            cols: 160,
            pixel_width: 0,
            pixel_height: 0,
        })
        .unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_deciban"));
    command.args(arguments);
    command.env("DECIBAN_HOME", home);
    let (mut reader, start) = (terminal.master.try_clone_reader().unwrap(), Instant::now());
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut screen = vt100::Parser::new(48.try_into().unwrap(), 160.try_into().unwrap(), 0);
    let mut chunk = [0; 1 << 16];
    let mut read_at = start;
    let elapsed = words.map(|word| {
        while !screen.screen().contents().contains(word) {
            let count = reader.read(&mut chunk).unwrap();
            read_at = Instant::now();
            assert!(count > 0, "{}", screen.screen().contents());
            screen.process(&chunk[..count]);
        }
        (read_at - start).as_secs_f64() * 1e3
    });
    std::thread::spawn(move || std::io::copy(&mut reader, &mut std::io::sink()));
    let found = inspect(&Path::new("/proc").join(child.process_id().unwrap().to_string()));
    child.kill().and_then(|()| child.wait()).unwrap();
    (elapsed, found)
}

pub fn peak_megabytes(process: &Path) -> f64 {
    let status = std::fs::read_to_string(process.join("status")).unwrap();
    status
        .split_once("VmHWM:")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap()
        * 1024.0
        / 1e6
}

/// Seconds on a processor, over all its threads.
fn busy(process: &Path) -> f64 {
    let of_thread = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat"))
            .ok()?
            .split(' ')
            .next()?
            .parse::<f64>()
            .ok()
    };
    std::fs::read_dir(process.join("task"))
        .unwrap()
        .flatten()
        .filter_map(of_thread)
        .sum::<f64>()
        / 1e9
}

pub fn run(bench: &Bench) {
    crate::heading(
        "Launch to first frame",
        "Case",
        ["ms", "MB", "MB with the band"].into_iter(),
    );
    for shape in bench.shapes() {
        let file = bench.case(shape, "launch.case");
        let (times, peaks): (Vec<f64>, Vec<f64>) =
            (0..5).map(|_| launch(bench, &file, peak_megabytes)).unzip();
        let later = launch(bench, &file, |process| {
            std::thread::sleep(Duration::from_millis(400 + shape.items as u64 / 50));
            peak_megabytes(process)
        });
        println!(
            "| {} | {:.0} | {:.0} | {:.0} |",
            shape.name(),
            percentile(&times, 0.5),
            percentile(&peaks, 0.5),
            later.1
        );
    }
    let idle = |process: &Path| {
        let [from, to] = [1, 5].map(|seconds| {
            std::thread::sleep(Duration::from_secs(seconds));
            busy(process)
        });
        (to - from) / 5.0 * 100.0
    };
    println!(
        "\nAn idle workbench uses {:.2}% of one core.",
        launch(bench, &bench.case(bench.shapes()[0], "launch.case"), idle).1
    );
}
