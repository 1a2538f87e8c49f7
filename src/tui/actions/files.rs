//! Opening files and writing them out.

use std::path::{Path, PathBuf};

use super::saving::{self, Afterwards};
use crate::case::{DateOrder, Roles};
use crate::casework::disclosure::{Disclosure, Material, Output};
use crate::exchange::grid::HiddenRows;
use crate::exchange::{BareChoice, SheetOptions, export};
use crate::files::Encoding;
use crate::progress::Progress;
use crate::report::brief::{self, Annex};
use crate::tui::context::Context;
use crate::tui::dialogs::path::typed_path;
use crate::tui::dialogs::{
    ChoiceField, Effect, Fields, Form, FormField, OptionalField, PlainAction, Submit, action,
};
use crate::tui::open_case::OpenCase;
use crate::{Result, SheetChoice, files, refuse};

const UNSET: &str = "as the sheet shows";

pub fn sheet_field(fields: &mut Fields) -> OptionalField<String> {
    let prompt = "Which sheet of a workbook, or table of a Markdown file? Blank looks for it.";
    let field = FormField::new("Sheet", prompt).settling(SheetChoice::Sheet);
    fields.blank_or(field, |text| Ok(text.to_owned()))
}

/// Reads `D=notes; E=prior`.
fn roles(text: &str) -> Result<Vec<(String, String)>> {
    let mut roles = Vec::new();
    for part in text.split(';').filter(|part| !part.trim().is_empty()) {
        let Some((name, role)) = part.rsplit_once('=') else {
            refuse!("put = before its role");
        };
        let [name, role] = [name, role].map(|it| it.trim_matches([' ', '\'']).to_owned());
        roles.push((name, role));
    }
    Ok(roles)
}

pub fn date_order_field(fields: &mut Fields) -> ChoiceField<Option<DateOrder>> {
    let prompt = "Is 03/04/2026 in April (day-first) or in March (month-first)?";
    let field = FormField::new("Date order", prompt).holding(UNSET);
    let options = [
        (UNSET, None),
        ("day-first", Some(DateOrder::DayFirst)),
        ("month-first", Some(DateOrder::MonthFirst)),
    ];
    fields.choice(field.settling(SheetChoice::DateOrder), options)
}

pub fn encoding_field(fields: &mut Fields) -> OptionalField<&'static Encoding> {
    let prompt = "If letters come out wrong, the file's encoding, such as windows-1252.";
    let field = FormField::new("Encoding", prompt).settling(SheetChoice::Encoding);
    fields.blank_or(field, files::encoding_called)
}

pub fn hidden_rows_field(fields: &mut Fields) -> ChoiceField<Option<HiddenRows>> {
    let prompt = "Should a workbook's hidden or filtered rows count, or be skipped?";
    let field = FormField::new("Hidden rows", prompt).holding("ask");
    let options = [
        ("ask", None),
        ("count", Some(HiddenRows::Count)),
        ("skip", Some(HiddenRows::Skip)),
    ];
    fields.choice(field.settling(SheetChoice::HiddenRows), options)
}

/// A form for a file to read. Its other fields settle what a sheet leaves in doubt.
pub fn file_form(
    title: &str,
    file: FormField,
    read: impl Fn(&Context, PathBuf, SheetOptions) -> Result<Effect> + Clone + 'static,
) -> Form {
    let mut fields = Fields::default();
    let file = fields.parsed(file.path(), typed_path);
    let sheet = sheet_field(&mut fields);
    let prompt = "If numbers with no % are both above and below 1: is 0.2 then 0.2% (percent) or 20% \
        (mixed)?";
    let field = FormField::new("Bare numbers", prompt).holding(UNSET);
    let options = [
        (UNSET, None),
        ("percent", Some(BareChoice::Percent)),
        ("mixed", Some(BareChoice::Mixed)),
    ];
    let bare = fields.choice(field.settling(SheetChoice::BareNumbers), options);
    let date_order = date_order_field(&mut fields);
    let encoding = encoding_field(&mut fields);
    let hidden_rows = hidden_rows_field(&mut fields);
    let prompt = "What a column in doubt is, like D=notes. Put ; between several.";
    let field = FormField::new("Columns", prompt).settling(SheetChoice::Columns);
    let columns = fields.parsed(field.prose(), roles);
    let prompt = "What a row in doubt is, like 4=item, 4=prior or 4=ignore. Put ; between several.";
    let field = FormField::new("Rows", prompt).settling(SheetChoice::Rows);
    let rows = fields.parsed(field.prose(), roles);
    let form = Form::new(title, fields, move |answers| {
        let path = answers.get(&file).unwrap_or_default();
        let read = read.clone();
        let options = SheetOptions {
            sheet: answers.get(&sheet),
            encoding: answers.get(&encoding),
            hidden_rows: answers.get(&hidden_rows).flatten(),
            pasted: None,
            bare: answers.get(&bare).flatten(),
            date_order: answers.get(&date_order).flatten(),
            roles: Roles {
                columns: answers.get(&columns).unwrap_or_default(),
                rows: answers.get(&rows).unwrap_or_default(),
            },
            remembered: Roles::NONE,
        };
        Ok(Submit::action(move |context| {
            read(context, path.clone(), options.clone())
        }))
    });
    form.undrafted().verb("read it")
}

fn open_form(path: &Path) -> Form {
    let prompt = "The path of a case file, a document or a spreadsheet.";
    let file = FormField::new("File", prompt).holding(path.display());
    file_form("Open a file", file, |_, path, options| {
        Ok(Effect::OpenFile(path, options))
    })
}

pub fn open(_context: &Context) -> Result<Effect> {
    Ok(open_form(Path::new("")).into())
}

/// Opens a sheet by way of the form, which is then at hand if the sheet leaves something in doubt.
pub fn open_again(path: &Path) -> Effect {
    let form = open_form(path);
    let path = path.to_owned();
    let open = action(move |_| Ok(Effect::OpenFile(path.clone(), SheetOptions::default())));
    Effect::from(form).and(Effect::Submit(open))
}

/// A free name beside the case. A scratch copy's outputs go to the current folder, where they can
/// be found.
pub fn output_path(context: &Context, suffix: &str) -> Result<PathBuf> {
    let case = context.open_case()?.journal.path();
    let name = format!(
        "{}{suffix}",
        case.file_stem().unwrap_or_default().to_string_lossy()
    );
    Ok(files::unused(
        &if case.starts_with(&context.settings.data_folder) {
            PathBuf::from(name)
        } else {
            case.with_file_name(name)
        },
    ))
}

/// A brief or an export, as the path's extension says.
#[derive(Clone, Debug)]
pub struct Writing {
    pub path: PathBuf,
    pub annex: Annex,
    pub up_to: Option<String>,
}

pub fn check_is_no_what_if(open_case: &OpenCase) -> Result<()> {
    if open_case.what_if.is_some() {
        refuse!(
            "a what-if cannot be written out";
            "save it as an alternative, which every brief includes, or leave it"
        );
    }
    Ok(())
}

/// Writes out the case on the screen. `rename` opens the form that chose the path.
pub fn write(
    context: &Context,
    writing: Writing,
    rename: PlainAction,
    afterwards: impl Afterwards,
) -> Result<Effect> {
    let Writing {
        path: file,
        annex,
        up_to,
    } = writing;
    let open_case = context.open_case()?;
    check_is_no_what_if(open_case)?;
    let remember = Effect::RememberCeiling(up_to.clone());
    let model = open_case.scene().shared();
    let history = open_case.journal.history().clone();
    let record = open_case.record();
    let destination = saving::destination(context, &file)?;
    let make = move |progress: &Progress| {
        let material = Material {
            model: &model,
            present: history.case(),
            history: Some((&history, record)),
        };
        if brief::is_brief(&file) {
            let request = brief::Request {
                path: &file,
                annex,
                up_to: up_to.as_deref(),
            };
            let brief = brief::make(material, request, &progress.cancel)?.unwrap_or_default();
            return Ok(export::Exported {
                bytes: brief.bytes,
                notes: brief.notes,
            });
        }
        let disclosure = Disclosure::of(material, Output::Export, up_to.as_deref())?;
        let mut exported = export::export(&disclosure.model, &file)?;
        exported.notes.extend(disclosure.notes);
        Ok(exported)
    };
    Ok(remember.and(saving::write_then(destination, rename, afterwards, make)))
}

pub fn up_to_field(fields: &mut Fields, open_case: &OpenCase) -> OptionalField<String> {
    let prompt =
        "The highest marking that its readers may see, such as SECRET. Blank withholds nothing.";
    let field =
        FormField::new("Up to", prompt).holding(open_case.audience.up_to.as_deref().unwrap_or(""));
    fields.blank_or(field.skippable(), |text| Ok(text.to_owned()))
}

pub fn export(context: &Context) -> Result<Effect> {
    let field = FormField::new(
        "File",
        "End it in .xlsx, .csv, .json, .ron or .xmlbif, in .html or .md for a brief, or in .svg or .png for its chart.",
    )
    .path();
    let mut fields = Fields::default();
    let file = fields.parsed(
        field.holding(output_path(context, ".xlsx")?.display()),
        typed_path,
    );
    let up_to = up_to_field(&mut fields, context.open_case()?);
    let prompt = "Add every item, and the trail with all that was undone, retracted or reworded?";
    let annex = fields.yes_or_no(FormField::new("Annex", prompt).skippable(), false);
    let form = Form::new("Export", fields, move |answers| {
        let path = answers.get(&file).unwrap_or_default();
        let up_to = answers.get(&up_to);
        let choice = if answers.get(&annex) {
            Annex::Attached
        } else {
            Annex::Omitted
        };
        if !brief::is_page(&path) {
            answers.hide(&annex);
        }
        let writing = Writing {
            path,
            annex: choice,
            up_to,
        };
        Ok(Submit::action(move |context| {
            write(context, writing.clone(), export, saving::nothing_more)
        }))
    });
    Ok(form.undrafted().into())
}
