//! The real program on file systems that lack something. `tests/tools/odd_mount.c` injects each failure.

use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use deciban::internals::journal::{Journal, Request};

use crate::common::served::Served;
use crate::common::*;

const ADD: &str = "add n.case 'Fuel is moved' --likelihood Attack=70 --otherwise 30";
const NEW: &str = "new new.case --question Attack? --hypothesis Attack=10% --hypothesis Peace";
const REDACT: &str = "redact n.case E2 --reason secret";

static MOCK: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let built = folder.join(format!("odd_mount-{}", std::process::id()));
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&built);
    compiler.arg(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/tools/odd_mount.c"
    ));
    assert!(compiler.status().unwrap().success());
    // Tests in other processes may be building and loading it too.
    let library = folder.join("odd_mount.so");
    std::fs::rename(built, &library).unwrap();
    library
});

/// A folder, as it behaves with these traits.
struct Mount<'a>(&'a Folder, &'a str);

impl Mount<'_> {
    fn program(&self) -> Command {
        let mut command = self.0.command(PROGRAM);
        command.env("LD_PRELOAD", &*MOCK).env("MOUNT", self.1);
        command
    }

    fn start(&self, line: &str) -> Child {
        let mut command = self.program();
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command.args(words(line)).spawn().unwrap()
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        output_of(self.start(line), 0)
    }

    #[track_caller]
    fn refused(&self, line: &str) -> String {
        output_of(self.start(line), 1)
    }
}

#[track_caller]
fn output_of(child: Child, status: i32) -> String {
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

fn files_in(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| name != "home").collect();
    names.sort();
    names
}

#[test]
fn a_case_is_made_read_added_to_and_rewritten_whatever_the_mount_lacks() {
    for traits in [
        "no-locks",
        "no-full-sync",
        "no-full-sync no-sync",
        "no-links",
        "no-links no-unnamed",
        "windows",
        "no-locks no-links no-unnamed no-sync",
    ] {
        let folder = Folder::with_items();
        let for_the_group = PermissionsExt::from_mode(0o660);
        std::fs::set_permissions(folder.path("n.case"), for_the_group).unwrap();
        let mount = Mount(&folder, traits);
        assert_says(&mount.ok("show n.case"), &["40.0%"]);
        mount.ok(NEW);
        assert_says(&mount.refused(NEW), &["already exists"]);
        mount.ok(ADD);
        mount.ok(REDACT);
        mount.ok("export n.case -o out.csv");
        mount.ok("export n.case -o out.csv");

        assert_eq!(folder.json("verify n.case")["records"], 5, "{traits}");
        assert!(!folder.read("n.case").contains("Leave cancelled"));
        assert_says(&folder.read("out.csv"), &["Fuel is moved"]);
        assert_eq!(files_in(&folder), ["n.case", "new.case", "out.csv"]);
        let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode("n.case"), mode("new.case")), (0o660, 0o600));
    }
}

#[test]
fn a_file_that_a_scanner_holds_for_a_moment_is_waited_for() {
    let folder = Folder::with_items();
    let mount = Mount(&folder, "scanner");
    assert_says(&mount.ok("show n.case"), &["40.0%"]);
    mount.ok(ADD);
    mount.ok(REDACT);
    assert_eq!(folder.json("verify n.case")["records"], 5);
    assert_eq!(files_in(&folder), ["n.case"]);
}

#[test]
fn a_torn_record_is_cut_off_where_a_file_opened_for_appending_cannot_be() {
    let folder = Folder::with_items();
    folder.write("n.case", folder.read("n.case") + "(n:4,ti");
    assert_says(&Mount(&folder, "windows").ok(ADD), &["n.case.torn"]);
    assert_eq!(folder.json("verify n.case")["records"], 4);
}

#[test]
fn a_real_failure_is_an_error_and_leaves_the_case_as_it_was() {
    for traits in [
        "failing-disk windows",
        "failing-disk no-full-sync",
        "failing-locks",
    ] {
        let folder = Folder::with_items();
        let before = folder.read("n.case");
        for line in [ADD, REDACT] {
            assert_says(&Mount(&folder, traits).refused(line), &["Input/output"]);
            assert_eq!(folder.read("n.case"), before, "{traits}");
            assert_eq!(files_in(&folder), ["n.case"]);
        }
    }
}

#[test]
fn a_case_that_stepped_aside_comes_back_if_its_replacement_cannot_be_named() {
    let folder = Folder::with_items();
    let before = folder.read("n.case");
    Mount(&folder, "windows failing-rename").refused(REDACT);
    assert_eq!(folder.read("n.case"), before);
    assert_eq!(files_in(&folder), ["n.case"]);
}

#[test]
fn writers_take_turns_where_there_are_no_locks() {
    let folder = Folder::with_items();
    let mount = Mount(&folder, "no-locks");
    let mut writers = vec![mount.start(REDACT)];
    for n in 0..12 {
        writers.push(mount.start(&format!("add n.case 'Report {n}'")));
    }
    for writer in writers {
        output_of(writer, 0);
    }
    assert_eq!(folder.json("verify n.case")["records"], 16);
    assert_eq!(files_in(&folder), ["n.case"]);
}

#[test]
fn a_killed_writers_lock_file_is_named_and_stops_no_reader() {
    let folder = Folder::with_items();
    let left = File::create(folder.path("n.case.lock")).unwrap();
    left.set_modified(SystemTime::now() - Duration::from_secs(600))
        .unwrap();
    let mount = Mount(&folder, "no-locks");
    assert_says(&mount.ok("show n.case"), &["40.0%"]);
    assert_says(&mount.refused(ADD), &["n.case.lock", "delete that file"]);

    std::fs::remove_file(folder.path("n.case.lock")).unwrap();
    mount.ok(ADD);
}

#[test]
fn a_colleague_whom_the_lock_did_not_reach_is_not_written_over() {
    let folder = Folder::with_items();
    let mut journal = Journal::open(&folder.path("n.case")).unwrap();
    let refused = journal.commit(&stamp(TODAY), "", |_| {
        Mount(&folder, "no-locks").ok(ADD);
        Ok(Request::Undo)
    });
    assert_says(refused.err().unwrap().what(), &["at the same moment"]);
    assert_eq!(folder.json("verify n.case")["records"], 4);

    let again = journal.commit(&stamp(TODAY), "", |_| Ok(Request::Undo));
    assert!(again.is_ok());
    assert_eq!(folder.json("verify n.case")["records"], 5);
}

#[test]
fn a_room_opens_where_there_are_no_locks() {
    let folder = Folder::with_items();
    let room = Served::start(Mount(&folder, "no-locks").program(), &["n.case"]);
    assert_says(&room.address, &["http://127.0.0.1:"]);
}
