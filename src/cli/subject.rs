//! The file that a command only reads, at the moment that its flags ask for.

use std::path::{Path, PathBuf};

use clap::Args;
use jiff::civil::Date;

use super::context::{Context, require_case_file};
use super::output;
use super::sheet_flags::SheetFlags;
use crate::Result;
use crate::case::{Case, Name, read_date};
use crate::casework::disclosure::{Covers, Material};
use crate::exchange::{Incoming, Reading};
use crate::inference::{Belief, Model};
use crate::journal::{self, History};
use crate::report::upgrade;

// The file that a command reads, and the moment at which to read it.
#[derive(Debug, Args)]
pub struct Subject {
    /// A case file, a case document or a spreadsheet. For standard input, give -
    pub file: PathBuf,
    #[command(flatten)]
    pub viewpoint: Viewpoint,
}

// The moment at which to read a file, and how.
#[derive(Clone, Debug, Default, Args)]
pub struct Viewpoint {
    /// What we now think the evidence up to this date shows
    #[arg(long, value_name = "DATE")]
    pub as_of: Option<String>,
    /// What the case said when its journal had N records, on the day of record N. A named point
    /// will do
    #[arg(long, value_name = "N")]
    pub at: Option<String>,
    /// Read this red-cell alternative in place of the main assessment
    #[arg(long, value_name = "NAME")]
    pub alternative: Option<String>,
    #[command(flatten)]
    sheet: SheetFlags,
}

#[derive(Debug)]
pub struct Loaded {
    pub model: Model,
    /// Only a case file has one. It ends at the record asked for.
    pub history: Option<History>,
    /// What was shown at the record asked for, if an earlier model made that differ.
    pub recorded: Option<Belief>,
    /// The main assessment as it is now, whatever was asked for.
    present: Case,
    /// The whole history, where a record of it was asked for.
    whole: Option<History>,
}

impl Loaded {
    /// A case that has no file, such as an example.
    pub fn of(case: Case, context: &Context) -> &'static Self {
        Box::leak(Box::new(Self {
            model: context.preview(&case),
            history: None,
            recorded: None,
            present: case,
            whole: None,
        }))
    }

    /// The marking of all that a command may print of it, as the workbench has it.
    pub fn banner(&self) -> String {
        let history = self.whole.as_ref().or(self.history.as_ref());
        Covers::of(&self.present, history).banner_over(self.model.case(), false)
    }

    pub fn material(&self) -> Material<'_> {
        let history = self.history.as_ref();
        Material {
            model: &self.model,
            present: &self.present,
            history: history.map(|it| (self.whole.as_ref().unwrap_or(it), it.len())),
        }
    }
}

impl Subject {
    pub fn of(file: PathBuf) -> Self {
        Self {
            file,
            viewpoint: Viewpoint::default(),
        }
    }

    pub fn read_as(mut self, sheet: SheetFlags) -> Self {
        self.viewpoint.sheet = sheet;
        self
    }

    pub fn load(&self, context: &Context) -> Result<&'static Loaded> {
        self.viewpoint.load(&self.file, context)
    }
}

impl Viewpoint {
    /// Whether it asks for the main assessment as it is now.
    pub fn is_the_present(&self) -> bool {
        self.as_of.is_none() && self.at.is_none() && self.alternative.is_none()
    }

    pub fn date(&self, context: &Context) -> Result<Option<Date>> {
        let read = |text| read_date(text, context.today()).map_err(|error| error.at("--as-of"));
        self.as_of.as_deref().map(read).transpose()
    }

    /// The result lives until the process ends, which is far quicker than freeing a large case
    /// piece by piece.
    pub fn load(&self, file: &Path, context: &Context) -> Result<&'static Loaded> {
        let as_of = self.date(context)?;
        let (present, mut history) = match journal::is_case_file(file) {
            true => self
                .history(file, context)
                .map(|history| (history.case().clone(), Some(history)))?,
            false => (self.document(file, context, as_of)?, None),
        };
        let mut whole = None;
        if let Some(point) = &self.at
            && let Some(all) = history.take()
        {
            history = Some(all.clone().up_to(all.find(point)?));
            whole = Some(all);
        }
        let mut case = history.as_ref().map_or(&present, History::case).clone();
        if let Some(name) = &self.alternative {
            let (alternative, lapsed) = case.alternative(&Name::parse(name)?)?;
            output::notes(
                lapsed
                    .iter()
                    .map(|why| format!("an override no longer applies: {}", why.what())),
            );
            case = alternative;
        }
        let today = match &history {
            Some(history) if self.at.is_some() => history.last().day,
            Some(history) => context.date_of(history),
            None => context.now.date(),
        };
        let as_of = as_of.unwrap_or(case.as_of(today));
        let model = Model::new(case, as_of);
        match model.check() {
            Ok(()) => {}
            // A stored case must open, even if an earlier model let its zeros through.
            Err(why) if history.is_some() && self.alternative.is_none() => {
                output::to_stderr("warning", &why.to_string())
            }
            Err(why) => return Err(why.at(file.display())),
        }
        let mut recorded = None;
        if let Some(history) = history.as_ref().filter(|_| self.at.is_some()) {
            let shown = history.shown_otherwise(history.len(), &model);
            if let Some(shown) = shown.filter(|_| self.alternative.is_none()) {
                output::notes([upgrade::looking_back(&model, &shown)]);

                recorded = Some(shown);
            } else if history.records_of_format_1() == history.len() {
                output::notes(history.model_change(as_of).as_ref().map(upgrade::describe));
            }
        }
        Ok(Box::leak(Box::new(Loaded {
            model,
            history,
            recorded,
            present,
            whole,
        })))
    }

    fn history(&self, file: &Path, context: &Context) -> Result<History> {
        let mut journal = context.open(file)?;
        output::notes(journal.take_notices());
        Ok(journal.into_history())
    }

    fn document(&self, file: &Path, context: &Context, as_of: Option<Date>) -> Result<Case> {
        if self.at.is_some() {
            require_case_file(file)?;
        }
        let mut incoming = Incoming::read(
            file,
            &Reading {
                options: &self.sheet.options(),
                as_of,
                ..context.settings.reading(context.now.date())
            },
        )?;
        output::notes(std::mem::take(&mut incoming.notes));
        incoming.into_case()
    }
}
