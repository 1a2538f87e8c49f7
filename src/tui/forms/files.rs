//! Bringing files in and writing them out.

use std::path::{Path, PathBuf};

use super::{Answers, Blank, Form, Submit};
use crate::case::{DateOrder, Frame};
use crate::exchange::{BareChoice, Incoming, Merge, Reading, SheetOptions, export};
use crate::files::{self, name_of};
use crate::report::brief;
use crate::text::capitalise;
use crate::tui::app::{App, Tone};
use crate::{Result, journal, refuse};

/// A path as a shell would have read it, had it been typed or dropped there.
pub fn typed_path(text: &str) -> Result<PathBuf> {
    let text = text.trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        _ if text.is_empty() => refuse!("type the name of a file"),
        (Some(rest), Some(home)) => Ok(home.join(rest)),
        _ => Ok(PathBuf::from(text)),
    }
}

/// A form for a file to read. Its other fields are the flags that a doubtful sheet's message names.
pub fn file_form(
    title: &str,
    prompt: &str,
    read: impl Fn(&mut App, PathBuf, SheetOptions) -> Result<()> + Clone + 'static,
) -> Form {
    const UNSET: &str = "as the sheet shows";
    let blanks = vec![
        Blank::new("File", prompt).prose(),
        Blank::new("--sheet", "Which sheet of a workbook? Blank takes the first that holds the table.").optional(),
        Blank::new(
            "--bare",
            "If numbers with no % are both above and below 1: is 0.2 then 0.2% (percent) or 20% (mixed)?",
        )
        .holding(UNSET)
        .choosing([UNSET, "percent", "mixed"])
        .optional(),
        Blank::new("--date-order", "Is 03/04/2026 in April (day-first) or in March (month-first)?")
            .holding(UNSET)
            .choosing([UNSET, "day-first", "month-first"])
            .optional(),
    ];
    Form::new(title, blanks, move |answers: &mut Answers| {
        let (path, read) = (answers.read(0, typed_path).unwrap_or_default(), read.clone());
        let options = SheetOptions {
            sheet: Some(answers.text(1)).filter(|name| !name.is_empty()),
            bare: [None, Some(BareChoice::Percent), Some(BareChoice::Mixed)][answers.choice(2).unwrap_or(0)],
            date_order: [None, Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst)][answers.choice(3).unwrap_or(0)],
        };
        Ok(Submit::action(move |app| read(app, path.clone(), options.clone())))
    })
    .verb("read it")
}

/// Reads a document or sheet in the background.
fn read_then(
    app: &mut App,
    path: PathBuf,
    options: SheetOptions,
    target: Option<Frame>,
    sequel: fn(&mut App, &Path, Incoming) -> Result<()>,
) -> Result<()> {
    let (settings, today, file) = (app.settings.clone(), app.today(), path.clone());
    let read = move |_: &_| {
        Incoming::read(&file, &Reading { target: target.as_ref(), options: &options, ..settings.reading(today) })
    };
    app.start_task(format!("Reading {}", name_of(&path)), read, move |app, incoming| sequel(app, &path, incoming))
}

pub fn open(app: &mut App) -> Result<()> {
    let read = |app: &mut App, path: PathBuf, options| match journal::is_case_file(&path) {
        true => app.open_file(&path, &options),
        false => read_then(app, path, options, None, |app, path, incoming| app.open_incoming(path, &incoming)),
    };
    file_form("Open a file", "The path of a case file, a document or a spreadsheet.", read).open(app)
}

pub fn import(app: &mut App) -> Result<()> {
    app.desk()?.editable()?;
    let read = |app: &mut App, path, options| {
        read_then(app, path, options, Some(app.desk()?.real.case().frame().clone()), preview)
    };
    file_form(
        "Import",
        "The path of a spreadsheet or a case document. You will see how it was read before anything changes.",
        read,
    )
    .open(app)
}

fn preview(app: &mut App, path: &Path, incoming: Incoming) -> Result<()> {
    let (case, from) = (app.desk()?.real.case(), name_of(path));
    let (merge, overruling) = (Merge::plan(case, &incoming, false)?, Merge::plan(case, &incoming, true)?);
    let (title, differs) = (format!("Import {from}: {}", merge.summary()), merge.differs);
    let intro = incoming.notes.iter().chain(&merge.notes).map(|note| format!("{}.", capitalise(note))).collect();
    let overrule =
        Blank::new("--overrule", "Where the file's priors or settings differ from the case's, take the file's?")
            .holding("no")
            .choosing(["no", "yes"]);
    let mut form = Form::new(title, vec![overrule, Blank::reason()], move |answers| {
        let plan = if answers.choice(0) == Some(1) { &overruling } else { &merge };
        answers.hide((!differs).then_some(0));
        Ok(Submit::change(plan.change(&from), &answers.text(1)))
    });
    form.intro = intro;
    form.focus_on(usize::from(!differs));
    form.open(app)
}

/// A free name beside the case. A scratch copy's outputs go to the current folder, where they can be found.
pub fn output_path(app: &App, suffix: &str) -> Result<PathBuf> {
    let case = app.desk()?.journal.path();
    let name = format!("{}{suffix}", case.file_stem().unwrap_or_default().to_string_lossy());
    Ok(files::unused(&if case.starts_with(&app.settings.data_folder) {
        PathBuf::from(name)
    } else {
        case.with_file_name(name)
    }))
}

/// Writes a brief or an export, as the extension says, of the case on the screen.
fn write(app: &mut App, path: PathBuf) -> Result<()> {
    let desk = app.desk()?;
    if desk.sandbox.is_some() {
        refuse!("a what-if cannot be written out"; "save it as an alternative, which every brief includes, or leave it");
    }
    let (model, history) = (desk.scene().shared(), desk.journal.history().clone().up_to(desk.record()));
    let (input, file) = (desk.opened_from.clone(), path.clone());
    let make = move |progress: &crate::progress::Progress| {
        let exported = match matches!(files::extension(&file).as_str(), "html" | "md" | "svg") {
            true => export::Exported {
                bytes: brief::render(&model, Some(&history), &file, &progress.cancel)?.unwrap_or_default().into_bytes(),
                notes: Vec::new(),
            },
            false => export::export(&model, &file)?,
        };
        if !progress.is_cancelled() {
            export::save(&file, &[&input], &exported.bytes)?;
        }
        Ok(exported.notes)
    };
    app.start_task(format!("Writing {}", name_of(&path)), make, move |app, notes| {
        say_written(app, &path);
        notes.into_iter().for_each(|note| app.say(Tone::Caution, note));
        Ok(())
    })
}

pub fn say_written(app: &mut App, path: &Path) {
    app.say(Tone::Caution, format!("Wrote {}", std::path::absolute(path).as_deref().unwrap_or(path).display()));
}

pub fn brief(app: &mut App) -> Result<()> {
    write(app, output_path(app, &format!("-brief-{}.html", app.desk()?.scene().as_of()))?)
}

/// Refuses a name that is taken, since a form has no way to see what it would be writing over.
pub fn new_path(text: &str) -> Result<PathBuf> {
    Some(typed_path(text)?)
        .filter(|path| !path.exists())
        .ok_or_else(|| crate::Error::new("there is already such a file").fix("choose another name"))
}

pub fn export(app: &mut App) -> Result<()> {
    let blank =
        Blank::new("File", "End it in .xlsx, .csv, .json, .ron or .xmlbif, or in .html, .md or .svg for a brief.")
            .prose();
    let form = Form::new("Export", vec![blank.holding(output_path(app, ".xlsx")?.display())], |answers| {
        let path = answers.read(0, new_path).unwrap_or_default();
        Ok(Submit::action(move |app| write(app, path.clone())))
    });
    form.open(app)
}
