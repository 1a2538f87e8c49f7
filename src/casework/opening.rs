//! Opening an item's link or attached file in another program, and never through a shell.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::attachments::{CaseFolder, FileState, Hazard};
use crate::case::{Attachment, Link};
use crate::text::quote;
use crate::{Error, ErrorKind, Result, refuse};

/// An opener that has nothing to open with says so at once. One that works may run for hours.
const TIME_TO_FAIL: Duration = Duration::from_millis(400);

/// A web address or an absolute path, so that no program can take it for an option.
#[derive(Clone, Debug)]
pub struct Openable(OsString);

/// A reason to ask before a file is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It has changed, or has no hash.
    Unvouched(FileState),
    OutsideTheFolder,
    UnknownKind,
}

#[derive(Debug)]
pub struct FoundFile {
    pub path: PathBuf,
    pub doubts: Vec<Doubt>,
    pub openable: Openable,
}

impl FoundFile {
    /// Refuses a program, and whatever cannot or may not be read.
    pub fn of(file: &Attachment, folder: &CaseFolder) -> Result<Self> {
        let unusable = |state: FileState| {
            let error = Error::new(format!("{} {}", file.path, state.predicate()));
            match state {
                FileState::Gone => error.fix("its path starts from the case's folder"),
                _ => error,
            }
        };
        let path = folder.locate(file).map_err(unusable)?;
        let mut doubts = Vec::new();
        match folder.check(file) {
            FileState::Intact => {}
            state @ (FileState::Changed | FileState::Unhashed) => {
                doubts.push(Doubt::Unvouched(state));
            }
            state => return Err(unusable(state)),
        }
        if !path.starts_with(folder.path()) {
            doubts.push(Doubt::OutsideTheFolder);
        }
        match Hazard::of(&path) {
            Hazard::Document => {}
            Hazard::Unknown => doubts.push(Doubt::UnknownKind),
            Hazard::Program => {
                refuse!("{} is a program or a script, and opening it could run it", file.path;
                    "read it in an editor")
            }
        }
        let path = in_usual_form(&path);
        Ok(Self {
            openable: Openable(path.clone().into()),
            path,
            doubts,
        })
    }
}

/// Windows resolves a path to a form that most of its programs do not take.
pub fn in_usual_form(path: &Path) -> PathBuf {
    match path.to_str().and_then(|it| it.strip_prefix(r"\\?\")) {
        Some(rest) => match rest.strip_prefix(r"UNC\") {
            Some(share) => format!(r"\\{share}").into(),
            None => rest.into(),
        },
        None => path.into(),
    }
}

/// `cmd /c start` would read `&` and `%` in an address as its own, so Windows is asked directly.
fn system_opener() -> Command {
    if cfg!(windows) {
        let mut command = Command::new("rundll32.exe");
        command.arg("url.dll,FileProtocolHandler");
        command
    } else if cfg!(target_os = "macos") {
        Command::new("open")
    } else {
        Command::new("xdg-open")
    }
}

impl Openable {
    pub fn of_link(link: &Link) -> Result<Self> {
        match link.web_address() {
            Some(address) => Ok(Self(address.to_string().into())),
            None => refuse!(
                "{} is not an ordinary web address, so it is not opened",
                quote(link);
                "one starts with https://"
            ),
        }
    }

    /// Hands it, as one argument, to `opener` or else to the system's own.
    pub fn open(&self, opener: Option<&Path>) -> Result<()> {
        let mut command = opener.map_or_else(system_opener, Command::new);
        let program = command.get_program().display().to_string();
        let failure = |why: String| {
            let error = Error::new(format!("{program} could not open it: {why}"));
            error
                .of_kind(ErrorKind::Io)
                .fix("name another program as `opener` in the settings")
        };
        command.arg(&self.0);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // A browser that it starts must not be stopped along with the workbench.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => failure("there is no such program".to_owned()),
            _ => failure(cause.to_string()),
        })?;
        let (sender, ending) = mpsc::channel();
        std::thread::spawn(move || sender.send(child.wait()));
        match ending.recv_timeout(TIME_TO_FAIL) {
            Ok(Ok(status)) if !status.success() => Err(failure(status.to_string())),
            _ => Ok(()),
        }
    }
}
