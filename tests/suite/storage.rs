//! What becomes of a case file that is replaced, cut at its last line ending, or killed in writing.

use std::fs::File;
#[cfg(unix)]
use std::{process::Stdio, time::Duration};

#[cfg(unix)]
use deciban::internals::journal::Journal;

use crate::common::*;

const ADD: &str =
    "add n.case 'Fuel is moved' --likelihood Attack=70 --otherwise 30 --date 2026-03-20";

fn hidden_files(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut hidden: Vec<String> = names.filter(|name| name.starts_with('.')).collect();
    hidden.sort();
    hidden
}

#[cfg(unix)]
#[test]
fn a_writer_that_waited_for_a_lock_writes_to_the_file_that_is_there_now() {
    let folder = Folder::with_items();
    let held = File::open(folder.path("n.case")).unwrap();
    held.lock_shared().unwrap();
    let mut add = folder.command(PROGRAM);
    let writer = add.args(words(ADD)).stdout(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_millis(500));
    folder.write("checkout", folder.read("n.case"));
    std::fs::rename(folder.path("checkout"), folder.path("n.case")).unwrap();
    held.unlock().unwrap();

    assert!(writer.wait_with_output().unwrap().status.success());
    assert!(folder.read("n.case").contains("Fuel is moved"));
}

#[cfg(unix)]
#[test]
fn a_replacement_of_the_same_length_and_time_is_noticed() {
    let folder = Folder::with_items();
    let mut journal = Journal::open(&folder.path("n.case")).unwrap();
    let modified = folder.path("n.case").metadata().unwrap().modified();
    folder.write("copy", folder.read("n.case").replace("Heron", "Egret"));
    let copy = File::options().write(true).open(folder.path("copy"));
    copy.unwrap().set_modified(modified.unwrap()).unwrap();
    std::fs::rename(folder.path("copy"), folder.path("n.case")).unwrap();

    assert!(journal.refresh());
    assert!(journal.damage().unwrap().what().contains("record 3"));
}

#[test]
fn a_last_record_that_lacks_only_its_line_ending_is_whole() {
    for (ending, left) in [("\n", ""), ("\r\n", ""), ("\r\n", "\r")] {
        let folder = Folder::with_items();
        let text = folder.read("n.case").trim_end().replace('\n', ending) + left;
        folder.write("n.case", &text);

        let verified = folder.json("verify n.case");
        assert_eq!(verified["records"], 3);
        assert_eq!(verified["torn_bytes"], 0);
        folder.ok("recover n.case -o copy.case");
        assert!((folder.first("copy.case") - 0.4).abs() < 1e-9);
        let mut workbench = Driver::file(&folder.path("n.case"));
        assert!(workbench.screen().contains("Leave cancelled"));
        assert_eq!(folder.read("n.case"), text);

        assert!(!folder.ok(ADD).contains("torn"));
        assert_eq!(folder.json("verify n.case")["records"], 4);
        workbench.app.tick();
        assert!(workbench.screen().contains("Fuel is moved"));
        assert!(!folder.path("n.case.torn").exists());
    }
}

#[test]
fn an_opening_record_with_no_line_ending_is_a_case() {
    let folder = Folder::with_case();
    folder.write("n.case", folder.read("n.case").trim_end());
    folder.ok(ADD);
    assert_eq!(folder.json("verify n.case")["records"], 2);
}

/// Waits until the process has a file of this folder open for writing, or has finished.
#[cfg(target_os = "linux")]
fn catch_writing(child: &mut std::process::Child, folder: &Folder) -> bool {
    let here = folder.path("").canonicalize().unwrap();
    let is_staged = |target: std::path::PathBuf| {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        target.parent() == Some(&here) && name.starts_with(['#', '.'])
    };
    let deadline = std::time::Instant::now() + PATIENCE;
    while child.try_wait().unwrap().is_none() && std::time::Instant::now() < deadline {
        let open = std::fs::read_dir(format!("/proc/{}/fd", child.id()));
        let open = open.into_iter().flatten().flatten();
        if open.flat_map(|fd| fd.path().read_link()).any(is_staged) {
            return true;
        }
    }
    false
}

#[cfg(target_os = "linux")]
#[test]
fn an_import_that_is_killed_as_it_writes_leaves_no_hidden_copy() {
    let folder = Folder::new();
    let rows = (0..300).map(|n| format!("Report {n} {},60%,40%\n", "word ".repeat(1000)));
    let sheet = "Evidence,P(E|A),P(E|B)\n".to_owned() + &rows.collect::<String>();
    folder.write("big.csv", sheet);
    let was_cut_short = |attempt: usize| {
        let case = format!("{attempt}.case");
        let mut import = folder.command(PROGRAM);
        import.args(["import", &case, "big.csv"]);
        import.stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = import.spawn().unwrap();
        let was_writing = catch_writing(&mut child, &folder);
        child.kill().unwrap();
        child.wait().unwrap();
        was_writing && !folder.path(&case).exists()
    };
    assert!((0..100).any(was_cut_short));

    // On a file system with no unnamed files, it is the next write that clears up.
    folder.ok("import next.case big.csv");
    for name in hidden_files(&folder) {
        assert_eq!(folder.read(&name), "");
    }
}

#[test]
fn the_next_write_sweeps_up_an_abandoned_copy_and_nothing_else() {
    let folder = Folder::with_items();
    folder.write(".deciban-killed.partial", "half a case");
    folder.write(".deciban-living.partial", "half a brief");
    folder.write(".deciban-backup", "someone's own file");
    let living = File::open(folder.path(".deciban-living.partial")).unwrap();
    living.lock().unwrap();

    folder.ok("export n.case -o out.csv");
    assert_eq!(
        hidden_files(&folder),
        [".deciban-backup", ".deciban-living.partial"]
    );
}
