//! The real program in a pseudo-terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtyPair, PtySize, native_pty_system};

use crate::common::*;

pub struct Session {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    /// What has been written since it was last looked through.
    written: String,
    settings_at_start: String,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        pixel_width: 0,
        pixel_height: 0,
    }
}

fn spawn(
    folder: &Folder,
    program: &str,
    arguments: &[&str],
) -> (
    Box<dyn MasterPty + Send>,
    Box<dyn Child + Send + Sync>,
    String,
) {
    let PtyPair { master, slave } = native_pty_system().openpty(size(80, 24)).unwrap();
    let settings = format!("{:?}", master.get_termios());
    let mut command = CommandBuilder::new(program);
    command.args(arguments);
    command.cwd(folder.path(""));
    command.env("DECIBAN_HOME", folder.path("home"));
    command.env("DECIBAN_AUTHOR", "tester");
    command.env("TERM", "xterm-256color");
    command.env("LC_ALL", "C.UTF-8");
    command.env_remove("TMUX");
    (master, slave.spawn_command(command).unwrap(), settings)
}

impl Session {
    pub fn start(folder: &Folder, program: &str, arguments: &[&str]) -> Self {
        let (master, child, settings_at_start) = spawn(folder, program, arguments);
        let (mut reader, (sender, output)) = (master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            while reader
                .read(&mut chunk)
                .is_ok_and(|count| count > 0 && sender.send(chunk[..count].to_vec()).is_ok())
            {
            }
        });
        Self {
            keys: master.take_writer().unwrap(),
            master,
            child,
            output,
            screen: vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0),
            written: String::new(),
            settings_at_start,
        }
    }

    pub fn open(folder: &Folder) -> Self {
        let mut session = Self::start(folder, PROGRAM, &["n.case"]);
        session.expect("q quit");
        session
    }

    pub fn send(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn until(&mut self, condition: impl Fn(&vt100::Screen) -> bool) {
        while !condition(self.screen.screen()) {
            let has_more = self.read(PATIENCE);
            assert!(has_more, "gave up waiting at:\n{}", self.contents());
        }
    }

    /// False if nothing was written in that time.
    fn read(&mut self, patience: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(patience) else {
            return false;
        };
        self.screen.process(&bytes);
        self.written += &String::from_utf8_lossy(&bytes);
        true
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.screen.screen()
    }

    pub fn contents(&self) -> String {
        self.screen.screen().contents()
    }

    /// Waits for an escape sequence, and looks no more at what came before it.
    #[track_caller]
    pub fn expect_bytes(&mut self, sequence: &str) {
        while !self.written.contains(sequence) {
            assert!(self.read(PATIENCE), "{sequence:?} never came");
        }
        self.written = self.written.split_once(sequence).unwrap().1.to_owned();
    }

    pub fn bytes_until_quiet(&mut self) -> String {
        while self.read(Duration::from_millis(700)) {}
        std::mem::take(&mut self.written)
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.master.resize(size(columns, rows)).unwrap();
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) {
        self.until(|screen| screen.contents().contains(text));
    }

    fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }

    #[track_caller]
    fn expect_restored(&mut self) {
        self.until(|screen| {
            !screen.alternate_screen()
                && !screen.bracketed_paste()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        eventually(|| format!("{:?}", self.master.get_termios()) == self.settings_at_start);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.signal("KILL");
            let _ = self.child.wait();
        }
    }
}

#[test]
fn what_was_shown_survives_a_kill() {
    let folder = Folder::with_case();
    let mut session = Session::open(&folder);
    session.send("aAir activity is up\r80\r40\r");
    session.until(|screen| {
        screen.contents().contains("18.2%") && screen.contents().contains("· saved")
    });
    session.signal("KILL");
    session.child.wait().unwrap();
    Session::open(&folder).expect("Attack is very unlikely (18.2%)");
}

#[test]
fn a_scripts_change_appears_by_itself() {
    let folder = Folder::with_case();
    let mut session = Session::open(&folder);
    folder.ok("add n.case 'From a script' -l Attack=80 --otherwise 40");
    session.expect("Attack is very unlikely (18.2%)");
}

#[test]
fn quitting_and_being_terminated_restore_the_terminal_and_save_a_nudge() {
    for stop in [
        (|session| session.send("q")) as fn(&mut Session),
        |session| session.signal("TERM"),
    ] {
        let folder = Folder::with_items();
        let mut session = Session::open(&folder);
        session.send("++++");
        session.expect("47.1%");
        stop(&mut session);
        session.expect_restored();
        assert!(session.child.wait().unwrap().success());
        assert_near(folder.first("n.case"), 8.0 / 17.0);
    }
}

#[test]
fn ctrl_z_gives_the_shell_back_even_under_a_wrapper_script_and_fg_resumes() {
    let folder = Folder::with_case();
    folder.write(
        "wrapper.sh",
        format!("'{PROGRAM}' n.case\necho \"ended with $?\"\n"),
    );
    let mut session = Session::start(&folder, "sh", &["-i"]);
    session.send("sh wrapper.sh\r");
    session.expect("q quit");
    session.send("\x1a");
    session.expect("Stopped");
    session.send("echo $((6 * 7)) at the prompt\r");
    session.expect("42 at the prompt");
    session.send("fg\r");
    session.expect("q quit");
    session.send("q");
    session.expect("ended with 0");
}

#[test]
fn ctrl_z_does_nothing_where_no_shell_could_resume_it() {
    let folder = Folder::with_case();
    let mut session = Session::open(&folder);
    session.send("\x1aaAir activity is up\r80\r40\r");
    session.expect("18.2%");
}

#[test]
fn the_program_survives_a_one_cell_window() {
    let folder = Folder::with_items();
    let mut session = Session::open(&folder);
    session.master.resize(size(1, 1)).unwrap();
    session.send("28u1");
    eventually(|| folder.json("verify n.case")["records"] == 4);
    session.master.resize(size(80, 24)).unwrap();
    session.expect("Attack is very unlikely (18.2%)");
}

#[test]
#[ignore = "run by a_panic_restores_the_terminal_and_fails, inside a terminal"]
fn workbench_whose_clock_panics() {
    let settings = deciban::internals::settings::Settings::load().unwrap();
    let _ = deciban::internals::tui::run(
        &mut deciban::internals::tui::App::new(settings, || panic!("the clock broke")).unwrap(),
    );
}

#[test]
#[ignore = "run by a_panic_restores_the_terminal_and_fails, inside a terminal"]
fn workbench_whose_background_thread_panics() {
    let settings = deciban::internals::settings::Settings::load().unwrap();
    let mut app = deciban::internals::tui::App::new(settings, driver::noon).unwrap();
    std::thread::spawn(|| {
        eventually(|| crossterm::terminal::is_raw_mode_enabled().unwrap());
        std::thread::sleep(Duration::from_millis(200));
        panic!("the thread broke");
    });
    if deciban::internals::tui::run(&mut app).is_err() {
        std::process::exit(1);
    }
}

#[test]
fn a_panic_restores_the_terminal_and_fails() {
    let this_program = std::env::current_exe().unwrap();
    for (workbench, message) in [
        ("workbench_whose_clock_panics", "the clock broke"),
        (
            "workbench_whose_background_thread_panics",
            "the thread broke",
        ),
    ] {
        let folder = Folder::new();
        let mut session = Session::start(
            &folder,
            this_program.to_str().unwrap(),
            &["--ignored", "--nocapture", workbench],
        );
        session.until(|screen| !screen.alternate_screen() && screen.contents().contains(message));
        session.expect_restored();
        assert!(!session.child.wait().unwrap().success(), "{workbench}");
    }
}

#[test]
fn an_idle_workbench_draws_nothing() {
    let folder = Folder::with_items();
    let mut session = Session::open(&folder);
    session.until(|screen| screen.hide_cursor());
    while session
        .output
        .recv_timeout(Duration::from_millis(300))
        .is_ok()
    {}
    assert!(
        session
            .output
            .recv_timeout(Duration::from_millis(800))
            .is_err()
    );
}

#[test]
fn a_hung_up_workbench_ends_even_if_no_signal_reaches_it() {
    let folder = Folder::with_case();
    // The shell leads the session and ignores the hang-up, so the workbench is not sent one.
    let (master, mut child, _) = spawn(
        &folder,
        "sh",
        &["-c", "trap '' HUP; \"$0\" n.case; true", PROGRAM],
    );
    master
        .try_clone_reader()
        .unwrap()
        .read_exact(&mut [0; 200])
        .unwrap();
    drop(master);
    eventually(|| child.try_wait().unwrap().is_some());
}

#[test]
fn a_half_typed_item_is_offered_again_after_a_kill_or_a_hang_up() {
    for signal in ["KILL", "HUP"] {
        let folder = Folder::with_case();
        let mut session = Session::open(&folder);
        session.send("aAir activity is up\r80\r4");
        eventually(|| crate::drafts::on_disk(&folder).contains("\"4\""));
        session.signal(signal);
        session.child.wait().unwrap();

        let mut session = Session::start(&folder, PROGRAM, &["n.case"]);
        session.expect("Carry on where you stopped?");
        session.send("\r0\r");
        session.expect("· saved");
        eventually(|| folder.json("verify n.case")["records"] == 2);
        assert_near(folder.first("n.case"), 2.0 / 11.0);
        eventually(|| crate::drafts::on_disk(&folder).is_empty());
    }
}

#[test]
fn a_what_if_is_offered_again_after_a_hang_up() {
    let folder = Folder::with_items();
    let mut session = Session::open(&folder);
    session.send(" ");
    session.expect("WHAT IF");
    session.signal("HUP");
    session.child.wait().unwrap();

    let mut session = Session::start(&folder, PROGRAM, &["n.case"]);
    session.expect("A what-if, with 1 change");
    session.send("\r");
    session.expect("Attack is very unlikely (18.2%)");
    assert_near(folder.first("n.case"), 0.4);
}

#[test]
fn a_hang_up_just_after_the_file_is_deleted_still_rescues_the_case() {
    let folder = Folder::with_items();
    let before = folder.read("n.case");
    let mut session = Session::open(&folder);
    std::fs::remove_file(folder.path("n.case")).unwrap();
    session.signal("HUP");
    session.child.wait().unwrap();
    assert_eq!(folder.read("n.rescue.case"), before);
}
