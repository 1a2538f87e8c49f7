//! The commands that open the workbench.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::context::Context;
use super::handouts::Handouts;
use super::sheet_flags::SheetFlags;
use super::subject::{Loaded, Subject};
use super::{output, show};
use crate::exchange::{EXAMPLES, Example, SheetOptions};
use crate::inference::Model;
use crate::tui::{self, App};
use crate::{Result, refuse};

#[derive(Debug, Args)]
pub struct Demo {
    /// Which example
    #[arg(default_value = EXAMPLES[0].name, value_parser = example_names())]
    name: String,
    /// Keep it as a case file of your own, and open nothing
    #[arg(long, short, value_name = "CASE")]
    output: Option<PathBuf>,
}

fn example_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        EXAMPLES
            .iter()
            .map(|example| PossibleValue::new(example.name).help(example.about)),
    )
}

impl Demo {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let example = Example::find(&self.name)?;
        if let Some(path) = &self.output {
            let mut journal = example.journal(path, &context.stamp())?;
            journal.save()?;
            return context.written(path);
        }
        if has_terminal() && !context.out.wants_json {
            return launch(context, |app| app.open_example(example));
        }
        let case = example.read(context.today())?.case()?;
        output::notes((!context.out.wants_json).then(|| {
            "there is no terminal to open the workbench in, so here is the example's estimate"
                .to_owned()
        }));
        let model = Model::new(case.clone(), case.as_of(context.today()));
        show::print(&mut context.out, &model, model.posterior(), true)
    }
}

#[derive(Debug, Args)]
pub struct Teach {
    /// A case file, a document, a spreadsheet, or the name of an example such as screening
    file: PathBuf,
    #[command(flatten)]
    sheet: SheetFlags,
    #[command(flatten)]
    handouts: Handouts,
}

impl Teach {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let example = Example::find(&self.file.to_string_lossy())
            .ok()
            .filter(|_| !self.file.exists());
        if self.handouts.are_wanted() {
            let loaded = match example {
                Some(example) => Loaded::of(example.read(context.today())?.case()?, context),
                None => Subject::of(self.file.clone())
                    .read_as(self.sheet)
                    .load(context)?,
            };
            return self.handouts.run(context, loaded, &self.file);
        }
        launch(context, |app| {
            app.read_only = true;
            match example {
                Some(example) => app.open_example(example)?,
                None => app.open_file(&self.file, &self.sheet.options())?,
            }
            app.teach()
        })
    }
}

fn has_terminal() -> bool {
    std::io::stdout().is_terminal() && std::io::stdin().is_terminal() && !is_dumb()
}

/// Whether the terminal says that it cannot move its cursor.
fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|kind| kind == "dumb")
}

pub fn workbench(context: &mut Context, file: Option<&Path>, options: &SheetOptions) -> Result<()> {
    launch(context, |app| {
        file.map_or(Ok(()), |file| app.open_file(file, options))
    })
}

pub fn launch(context: &Context, prepare: impl FnOnce(&mut App) -> Result<()>) -> Result<()> {
    super::allow_huge_pages(false);
    let mut app = App::new(context.settings.clone(), jiff::ZonedDateTime::now)?;
    prepare(&mut app)?;
    if is_dumb() {
        refuse!(
            "the workbench needs a terminal with a full screen, and TERM is \"dumb\"";
            "use another terminal, or see `deciban show` and `deciban --help`"
        );
    }
    if !has_terminal() {
        refuse!(
            "the workbench needs a terminal";
            "for scripts, see `deciban show` and `deciban --help`"
        );
    }
    super::waiting::end();
    let ran = tui::run(&mut app);
    output::notes(app.parting_notes());
    std::mem::forget(app);
    ran
}
