//! Cases coming in from other files, and going out to them.

pub mod document;
mod examples;
pub mod export;
pub mod grid;
pub mod input;
pub mod naming;
pub mod reconcile;
mod sheet;
mod spellings;

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;

pub use examples::{EXAMPLES, Example};
pub use sheet::counts::{Blank, CountsFile, CountsOptions, Span};
pub use sheet::forecasts::ForecastHistory;
pub use sheet::returns::{self, Returned};
pub use sheet::{BareChoice, COLUMN_ROLES, ColumnRead, SheetOptions};

use crate::case::{Case, Change, DateReader, Frame, HypId, Item, ItemId, Roles, Scale};
use crate::journal::{self, Journal};
use crate::{Result, refuse};

/// What a reader needs to know besides the file.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    /// The date of items that give none, unless the file or the target pins one.
    pub today: Date,
    /// Stands in for a pinned date, where neither has one.
    pub as_of: Option<Date>,
    /// The case being imported into, whose hypotheses and scale then apply.
    pub target: Option<&'a Frame>,
    /// The scale of a new case, and the scales that a file may name.
    pub scale: &'a Scale,
    pub scales: &'a [Scale],
    pub options: &'a SheetOptions,
}

impl Reading<'static> {
    pub fn on(today: Date) -> Self {
        const NO_OPTIONS: &SheetOptions = &SheetOptions {
            sheet: None,
            encoding: None,
            hidden_rows: None,
            pasted: None,
            bare: None,
            date_order: None,
            roles: Roles::NONE,
            remembered: Roles::NONE,
        };
        Self {
            today,
            as_of: None,
            target: None,
            scale: Scale::standard(),
            scales: Scale::built_in(),
            options: NO_OPTIONS,
        }
    }
}

impl<'a> Reading<'a> {
    /// The scale on which a file's words are read, unless it names its own.
    fn scale(&self) -> &'a Scale {
        self.target.map_or(self.scale, |target| &target.scale)
    }

    /// What reads the dates of a file with this frame.
    fn dates_in(&self, frame: &Frame) -> DateReader {
        let of_target = self.target.and_then(|target| target.as_of);
        DateReader::on(self.today).pinned(frame.as_of.or(of_target).or(self.as_of))
    }
}

/// Whether the name is that of a document or a sheet.
pub fn is_readable(path: &Path) -> bool {
    document::Syntax::of(path).is_some() || grid::is_sheet(path)
}

/// Whether pasted text is a table to import, and not prose.
pub fn is_table(text: &str) -> bool {
    grid::is_table(text, sheet::headings::is_known)
}

/// What a row has in its ID column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    /// Such as E3, which is an item of this case or of another.
    Ours(ItemId),
    /// Anything else, as it stands in the item's notes: "ID: R-12".
    Theirs(Box<str>),
}

/// An item from a file, with what the file left unsaid.
#[derive(Clone, Debug)]
pub struct Row {
    /// It is `given` other rows of the file, numbered in order.
    pub item: Arc<Item>,
    /// The items of the case being imported into that it is also given.
    pub given_in_case: Vec<ItemId>,
    pub dated: bool,
    pub has_outcome: bool,
    /// Whether the file has a place to say that it is retracted.
    pub has_retracted: bool,
    pub label: Option<Label>,
}

/// A file's content, not yet part of any case.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub frame: Frame,
    pub rows: Vec<Row>,
    /// The estimate that an export's running posterior ends with. Any other file has none.
    pub shown: Vec<(HypId, f64)>,
    /// How the file was read, where the user could have meant something else.
    pub notes: Vec<String>,
    /// A table's columns, and the role in which each was read.
    pub columns: Vec<ColumnRead>,
    /// What the user said of its columns and rows, for the case to remember.
    pub roles: Roles,
}

impl Incoming {
    /// Reads a document, a sheet or the present state of another case.
    pub fn read(path: &Path, reading: &Reading) -> Result<Self> {
        if journal::is_case_file(path) {
            return Self::of(Journal::open(path)?.case(), reading);
        }
        let bytes = input::bytes(path, reading.options)?;
        let is_sheet = grid::is_sheet(path) || reading.options.pasted.is_some();
        let syntax = input::syntax_of(path, &bytes)?;
        let read = match syntax {
            Some(syntax) => document::read_file(&bytes, syntax, reading),
            None if is_sheet => sheet::read(path, bytes, reading),
            None => {
                refuse!(
                    "{} is not a kind of file that deciban reads", path.display();
                    "save it as .csv, .tsv, .md, .xlsx, .ods, .json or .ron"
                )
            }
        };
        let mut incoming = read.map_err(|error| error.at(path.display()))?;
        let first_label = incoming.rows.first().and_then(|row| row.label.as_ref());
        let may_be_export = syntax.is_some() || matches!(first_label, Some(Label::Ours(_)));
        spellings::settle_sources(&mut incoming, reading.target, may_be_export);
        Ok(incoming)
    }

    /// Another case's present state. It goes by way of a document, which numbers the items afresh.
    fn of(case: &Case, reading: &Reading) -> Result<Self> {
        document::read(
            &document::write(case, document::Syntax::Json)?,
            document::Syntax::Json,
            reading,
        )
    }

    pub fn additions(&self) -> impl Iterator<Item = Change> {
        self.rows.iter().map(|row| Change::Add(row.item.clone()))
    }

    pub fn case(&self) -> Result<Case> {
        self.clone().into_case()
    }

    pub fn into_case(self) -> Result<Case> {
        let dependent: Vec<usize> = (0..self.rows.len())
            .filter(|&index| !self.rows[index].item.given.is_empty())
            .collect();
        let case = Case::of_checked(self.frame, self.rows.into_iter().map(|row| row.item))?;
        for index in dependent {
            case.check_premises(ItemId::at(index))?;
        }
        Ok(case)
    }
}
