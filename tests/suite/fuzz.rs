//! Random input, from fixed seeds. `ROUNDS=100 cargo test fuzz` runs a hundred times as much, and
//! `SEED` picks other input.

use std::fs::File;
use std::process::{Child, Output, Stdio};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use deciban::internals::analysis::baserate::phrase;
use deciban::internals::case::{Days, Grade, Prob, Ratio, Scale, SensorReading, read_date};
use deciban::internals::exchange::{CountsFile, Incoming, Reading, export, returns};
use deciban::internals::inference::Model;
use deciban::internals::journal::{Audit, Hash, Journal};
use deciban::internals::report::trail;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::common::*;
use crate::journal::EVERY_RECORD;

fn setting(name: &str) -> usize {
    std::env::var(name).map_or(1, |value| value.parse().unwrap())
}

/// A generator for each round, so that a failing one can be found by its number.
fn rounds(quick: usize) -> impl Iterator<Item = Rng> {
    (0..quick * setting("ROUNDS"))
        .map(|round| Rng::seed_from_u64((setting("SEED") << 32 | round) as u64))
}

fn pick<'a>(rng: &mut Rng, options: &'a str) -> &'a str {
    options.split('¦').collect::<Vec<_>>().choose(rng).unwrap()
}

const PIECES: &str = "0¦1¦5¦80¦100¦999¦000¦2026¦1e308¦1e-320¦18446744073709551616¦.¦,¦%¦-¦–¦+¦:¦/¦ \
    ¦..¦=¦(¦)¦ in ¦ out of ¦ to ¦ times ¦ \
    years¦never¦million¦likely¦dB¦e¦March¦T¦B¦nan¦inf¦８¦٣¦é¦İ¦休¦\u{301}¦\0¦\n¦\"¦yes, hit ¦, false \
    alarm ";

fn text(rng: &mut Rng) -> String {
    (0..rng.random_range(1..7))
        .map(|_| pick(rng, PIECES))
        .collect()
}

#[test]
fn typed_values_are_refused_or_mean_the_same_when_written_back() {
    for mut rng in rounds(20_000) {
        let typed = text(&mut rng);
        let scale = Scale::standard();
        if let Ok(prob) = Prob::parse(&typed, scale) {
            assert!(
                0.0 <= prob.low() && prob.low() <= prob.high() && prob.high() <= 1.0,
                "{typed}"
            );
            assert_eq!(
                ron::from_str::<Prob>(&ron::to_string(&prob).unwrap()).unwrap(),
                prob
            );
            assert!(
                Prob::parse(&prob.portable(), scale).is_ok_and(|again| again.means(&prob)),
                "{typed}"
            );
        }
        assert!(
            Ratio::parse(&typed).map_or(true, |ratio| ratio.value().is_finite()
                && ratio.value() >= 0.0),
            "{typed}"
        );
        assert!(
            read_date(&typed, TODAY)
                .map_or(true, |date| read_date(&date.to_string(), TODAY) == Ok(date)),
            "{typed}"
        );
        assert!(
            Days::parse(&typed).map_or(true, |days| days.rate().is_finite()),
            "{typed}"
        );
        assert!(
            Grade::parse(&typed)
                .map_or(true, |grade| Grade::parse(&grade.to_string()) == Ok(grade)),
            "{typed}"
        );
        assert!(
            SensorReading::parse(&typed, scale).map_or(true, |reading| reading.hit.mid() <= 1.0),
            "{typed}"
        );
        if let Ok(basis) = phrase::derive(
            &format!("{typed} in {}", text(&mut rng)),
            pick(&mut rng, "¦2¦6 months"),
            TODAY,
        ) {
            assert!(
                basis.mean.mid() > 0.0
                    && basis.mean.mid() < 1.0
                    && basis.interval.low() <= basis.interval.high(),
                "{typed}"
            );
        }
    }
}

fn assert_is_a_distribution(model: &Model) {
    assert_near(model.posterior().probabilities().iter().sum(), 1.0);
}

/// The chain is made good again after each mutation, as anyone could, so that the records' own
/// parser is reached.
#[test]
fn a_mangled_journal_is_refused_or_usable() {
    let folder = Folder::new();
    let mut briefs = 0;
    for mut rng in rounds(150) {
        let mut bodies: Vec<String> = EVERY_RECORD
            .lines()
            .map(|line| line.rsplit_once(",hash:").unwrap().0.to_owned())
            .collect();
        let index = rng.random_range(0..bodies.len());
        let mut tokens: Vec<&str> = bodies[index]
            .split_inclusive([',', ':', '(', '[', ')', ']'])
            .collect();
        let at = rng.random_range(0..tokens.len());
        let other = *tokens.choose(&mut rng).unwrap();
        let is_in_text = tokens[..at]
            .concat()
            .replace("\\\"", "")
            .matches('"')
            .count()
            % 2
            == 1;
        let number = format!(
            "{}{}",
            pick(
                &mut rng,
                "0¦1¦2¦3¦7¦99¦4294967295¦-1¦NaN¦None¦\"0\"¦\"1\"¦\"0001-01-01\"¦\"9999-12-31\"¦[]"
            ),
            tokens[at].chars().last().unwrap()
        );
        // Text is shown as it was typed, so only a NaN outside a string must never come back.
        let number = if is_in_text {
            number.to_lowercase()
        } else {
            number
        };
        tokens[at] = [&number, &number, &number, other, ""]
            .choose(&mut rng)
            .unwrap();
        bodies[index] = tokens.concat();
        let mut hash = None;
        let seal = |body: &String| {
            format!(
                "{body},hash:\"{}\")\n",
                hash.insert(Hash::of(hash, body.as_bytes()))
            )
        };
        folder.write("m.case", bodies.iter().map(seal).collect::<String>());

        let Ok(Audit { history, .. }) = Audit::of(&folder.path("m.case")) else {
            continue;
        };
        assert!(
            history.len() >= index,
            "a record before the mangled one was lost"
        );
        for summary in history
            .entries()
            .iter()
            .map(|entry| trail::summary(&history, entry))
        {
            assert!(!summary.contains("NaN"), "{summary}\n{}", bodies[index]);
        }
        let model = Model::new(history.case().clone(), history.case().as_of(TODAY));
        assert_is_a_distribution(&model);
        if model.check().is_ok() && rng.random_bool(0.1) {
            let mangled = &bodies[index];
            let brief =
                in_full(&model, &history).unwrap_or_else(|error| panic!("{error}\n{mangled}"));
            let brief = String::from_utf8(brief.unwrap().bytes).unwrap();
            assert!(!brief.contains("NaN"), "{brief}\n{mangled}");
            briefs += 1;
            export::export(&model, "d.json".as_ref()).unwrap();
        }
    }
    assert!(briefs > 0, "no mangled journal was usable");
}

#[test]
fn a_jumbled_sheet_is_refused_or_usable() {
    const LAYOUTS: [&str; 4] = [
        "Date¦Evidence¦Source¦P(E|Attack)¦P(E|No attack)",
        "Assessor¦Round¦Item¦P(E|H)¦P(E|¬H)",
        "Name¦Prior [Attack]¦E1 [Attack]¦E1 [No attack]",
        "Region¦Period¦Count¦Population¦Neighbours",
    ];
    const HEADINGS: &str = "¦Evidence¦Attack¦No \
        attack¦P(E|¦P(E|~A)¦LR(Attack)¦Otherwise¦Credibility¦Grade¦Outcome¦Readings¦ID¦Posterior¦Expected¦Deadline¦not \
        ¦é";
    const CELLS: &str = "¦¦1¦2¦2¦80¦40%¦40%¦0.5¦0¦Prior¦Total¦New¦E1¦E2¦CC¦I¦--¦High¦absent¦2026-03-02¦03/04/2026¦46095¦A¦B¦A;B¦\"";
    let folder = Folder::with_items();
    let main = Model::new(
        Journal::open(&folder.path("n.case"))
            .unwrap()
            .case()
            .clone(),
        TODAY,
    );
    for mut rng in rounds(1500) {
        let layout: Vec<&str> = LAYOUTS.choose(&mut rng).unwrap().split('¦').collect();
        let header: Vec<&str> = layout
            .iter()
            .map(|&usual| {
                if rng.random_bool(0.2) {
                    pick(&mut rng, HEADINGS)
                } else {
                    usual
                }
            })
            .collect();
        let mut lines = vec![header.join(",")];
        for _ in 0..rng.random_range(0..5) {
            let width = if rng.random_bool(0.9) {
                layout.len()
            } else {
                rng.random_range(0..8)
            };
            let cell = |_| {
                if rng.random_bool(0.05) {
                    text(&mut rng)
                } else {
                    pick(&mut rng, CELLS).to_owned()
                }
            };
            let line = (0..width).map(cell).collect::<Vec<_>>().join(",");
            lines.insert(usize::from(rng.random_bool(0.95)), line);
        }
        folder.write("s.csv", lines.join("\n"));
        let path = folder.path("s.csv");
        let reading = Reading::on(TODAY);
        for target in [None, Some(main.case().frame())] {
            if let Ok(incoming) = Incoming::read(&path, &Reading { target, ..reading }) {
                assert_is_a_distribution(&Model::new(incoming.case().unwrap(), TODAY));
            }
        }
        main.case()
            .with(returns::gather(&main, &[returns::Arrival::of(&path)], None, &reading).0)
            .unwrap();
        if let Ok(file) = CountsFile::read(&path, &Default::default(), &Default::default()) {
            assert!(
                file.counts
                    .cells
                    .iter()
                    .all(|cell| cell.expected > 0.0 && cell.count.least() >= 0.0)
            );
        }
    }
}

/// No key is a slash, so no typed path can leave the folder that the test runs in. None can spell
/// "NaN".
const KEYS: &str = "<Enter>¦<Enter>¦<Enter>¦<Enter>¦<Esc>¦<Esc>y¦<Esc>y¦<Tab>¦<Shift-Tab>¦<Up>¦<Down>¦<Left>¦<Right>¦<PageUp>¦<PageDown>¦<Home>¦<End>¦<Backspace>¦<Delete>¦<Ctrl-T>¦<Ctrl-R>¦<Ctrl-B>¦<Ctrl-U>¦<Ctrl-W>¦<Ctrl-O>¦<Ctrl-J>¦<Ctrl-K>¦<Alt-b>¦J¦<F2>¦ \
    ¦+¦-¦?¦:¦1¦2¦3¦4¦5¦6¦7¦8¦0<Enter>¦50<Enter>¦20-60<Enter>¦100<Enter>¦E2<Enter>¦休¦a¦a¦b¦c¦d¦e¦f¦g¦h¦i¦j¦k¦l¦m¦n¦p¦q¦r¦s¦t¦u¦v¦w¦x¦y¦A¦B¦E¦G¦H¦I¦L¦N~¦O¦P¦R¦S¦T¦U¦W¦X¦D¦K¦Y¦z¦<Ctrl-F>¦Y<Enter>p<Enter>q<Enter><Enter>¦Kk<Enter>50<Enter><Enter>¦E<Tab><Right><Enter>9<Enter>¦D2026-04-01<Enter>¦:retire<Enter>¦ax<Enter>70<Enter>30<Enter>10<Enter>";

#[test]
#[ignore = "run by random_use_of_the_workbench_leaves_a_sound_case, in a folder of its own"]
fn workbench_under_random_events() {
    let folder = Folder::new();
    folder.write("home/settings.ron", r#"(keys: {"find": ["F2"]})"#);
    for (round, mut rng) in rounds(6).enumerate() {
        println!("round {round}");
        let path = folder.path(&format!("{round}.case"));
        let mut records: Vec<&str> = EVERY_RECORD.split_inclusive('\n').collect();
        records.truncate(rng.random_range(1..2 * records.len()));
        std::fs::write(&path, records.concat()).unwrap();
        let mut driver = Driver::file(&path);
        for _ in 0..400 {
            let kind = *[
                MouseEventKind::Down(MouseButton::Left),
                MouseEventKind::Down(MouseButton::Left),
                MouseEventKind::ScrollDown,
                MouseEventKind::ScrollUp,
            ]
            .choose(&mut rng)
            .unwrap();
            let column = rng.random_range(0..100);
            let row = rng.random_range(0..30);
            match rng.random_range(0..40) {
                0 => drop(driver.resize(rng.random_range(0..200), rng.random_range(0..60))),
                1 => driver.app.handle(Event::Paste(
                    text(&mut rng).replace('/', "").replace("NaN", "nan"),
                )),
                2..6 => driver.app.handle(Event::Mouse(MouseEvent {
                    kind,
                    column,
                    row,
                    modifiers: KeyModifiers::NONE,
                })),
                _ => driver.press_at_once(pick(&mut rng, KEYS)),
            }
            assert!(!driver.screen().contains("NaN"), "{}", driver.screen());
        }
        assert_eq!(folder.json(&format!("verify {round}.case"))["sound"], true);
        folder.ok(&format!("show {round}.case"));
    }
}

#[test]
fn random_use_of_the_workbench_leaves_a_sound_case() {
    let folder = Folder::new();
    let output = folder
        .command(std::env::current_exe().unwrap().to_str().unwrap())
        .args(["--ignored", "workbench_under_random_events"])
        .output()
        .unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), &["1 passed"]);
}

#[derive(Clone, Copy, Debug)]
enum Moment {
    AfterAWhile(Duration),
    HoldingTheLock,
    OnceTheFileHasGrown,
}

/// Returns at that moment of the writer's life, or at its end.
fn wait_for(moment: Moment, writer: &mut Child, case: &File, old_length: u64) {
    let has_come = || match moment {
        Moment::AfterAWhile(time) => {
            std::thread::sleep(time);
            true
        }
        Moment::HoldingTheLock => {
            let is_free = case.try_lock_shared().is_ok();
            if is_free {
                case.unlock().unwrap();
            }
            !is_free
        }
        Moment::OnceTheFileHasGrown => case.metadata().unwrap().len() > old_length,
    };
    while !has_come() && writer.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(50));
    }
}

#[cfg(unix)]
fn was_killed(output: &Output) -> bool {
    use std::os::unix::process::ExitStatusExt;
    const SIGKILL: i32 = 9;
    output.status.signal() == Some(SIGKILL)
}

/// Here a killed process has the status of a refusal, but gives no reason.
#[cfg(not(unix))]
fn was_killed(output: &Output) -> bool {
    output.status.code() == Some(1) && output.stderr.is_empty()
}

/// Kills a writer of `rows` items, checks what it left, and tells whether the kill came in time.
fn kill_a_writer(folder: &Folder, name: &str, rows: usize, moment: Moment) -> bool {
    let line = if rows > 1 {
        let rows = format!("{name},50%,50%\n").repeat(rows);
        folder.write("s.csv", format!("Evidence,P(E|H),P(E|~H)\n{rows}"));
        "import n.case s.csv --lookalikes new".to_owned()
    } else {
        format!("add n.case {name} -l Attack=50% --otherwise 50%")
    };
    let path = folder.path("n.case");
    let before = Journal::open(&path).unwrap().case().clone();
    let case = File::open(&path).unwrap();
    let old_length = case.metadata().unwrap().len();

    let mut command = folder.command(PROGRAM);
    command.args(words(&line));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut writer = command.spawn().unwrap();
    wait_for(moment, &mut writer, &case, old_length);
    writer.kill().unwrap();
    let output = writer.wait_with_output().unwrap();
    assert!(was_killed(&output) || output.status.success(), "{output:?}");

    let journal = Journal::open(&path).unwrap();
    let mut after = journal.case().items();
    assert!(
        before.items().all(|item| after.next() == Some(item)),
        "{name} lost an earlier item"
    );
    let kept = after.count();
    let is_acknowledged = output.status.success() || !output.stdout.is_empty();
    assert!(
        kept == rows || (kept == 0 && !is_acknowledged),
        "{name}, killed {moment:?}, kept {kept} of {rows}"
    );
    was_killed(&output) && !is_acknowledged
}

#[test]
fn a_writer_killed_at_any_moment_loses_nothing_that_it_acknowledged() {
    /// How many writers must die unfinished at each kind of moment. A busy machine lets many get
    /// away, so each may take several tries.
    const KILLS: usize = 8;
    const TRIES: usize = 20;

    for (round, mut rng) in rounds(KILLS).enumerate() {
        let folder = Folder::with_case();
        let start = Instant::now();
        folder.ok("add n.case 'Left to finish'");
        let lifetime = start.elapsed();

        let rows = if round % 4 == 3 { 20 } else { 1 };
        let mut writers = 0;
        for kind in 0..3 {
            let is_killed = (0..TRIES).any(|_| {
                let moment = match kind {
                    0 => Moment::HoldingTheLock,
                    1 => Moment::OnceTheFileHasGrown,
                    _ => Moment::AfterAWhile(lifetime.mul_f64(rng.random_range(0.0..1.0))),
                };
                writers += 1;
                kill_a_writer(&folder, &format!("writer-{writers}"), rows, moment)
            });
            assert!(
                is_killed,
                "round {round}: {TRIES} writers in a row got away"
            );
        }
        folder.ok("add n.case 'After them all'");
        assert_eq!(folder.json("verify n.case")["sound"], true);
    }
}
