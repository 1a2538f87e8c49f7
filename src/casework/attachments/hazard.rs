//! Whether opening a file could run it.

use std::io::Read;
use std::path::Path;

use super::digest;
use crate::files;

/// The kinds that systems open in a viewer or a player. Web pages, SVG and the office formats that
/// hold macros are not among them.
const DOCUMENTS: &str = "pdf txt text md log csv tsv json docx xlsx pptx odt ods odp eml png jpg \
    jpeg gif webp bmp tif tiff heic avif mp3 wav flac ogg opus m4a mp4 m4v mov mkv webm avi";

/// The kinds that some system runs, installs or follows elsewhere.
const PROGRAMS: &str = "exe com scr pif bat cmd msi msix msp msc cpl dll hta chm reg inf lnk url \
    scf ps1 psm1 vb vbs vbe js jse mjs wsf wsh appx appref-ms application jar jnlp sh bash zsh csh \
    ksh fish command tool terminal scpt applescript workflow app pkg dmg webloc fileloc inetloc \
    desktop appimage run deb rpm apk flatpakref py pyw pyc pyz pl rb php lua tcl";

/// How scripts, launchers and the programs of Linux, Windows and macOS begin.
const PROGRAM_STARTS: [&[u8]; 7] = [
    b"#!",
    b"[Desktop Entry]",
    b"\x7fELF",
    b"MZ\x90",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    Document,
    Unknown,
    Program,
}

impl Hazard {
    pub fn of(path: &Path) -> Self {
        let extension = files::extension(path);
        let is_among = |kinds: &str| kinds.split(' ').any(|kind| kind == extension);
        let mut start = Vec::new();
        let read = digest::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
        if is_among(PROGRAMS) || PROGRAM_STARTS.iter().any(|it| start.starts_with(it)) {
            return Self::Program;
        }
        // Some drives mark every file as executable, so the mark alone condemns no document.
        match (is_among(DOCUMENTS), is_executable(path)) {
            (true, false) if read.is_ok() => Self::Document,
            (false, true) => Self::Program,
            _ => Self::Unknown,
        }
    }
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}
