//! What the user has said that a table's columns and rows are, and how to ask when they have not.

use foldhash::HashMap;

use super::headings::{self, Heading};
use super::layouts::ratios::Unit;
use super::rows::{self, RowRole};
use super::split::Split;
use super::vocabulary::squashed;
use super::{SheetOptions, is_blank};
use crate::case::{Field, Roles};
use crate::exchange::grid::{Row, column_letters};
use crate::text::{list, quote};
use crate::{Error, ErrorKind, Result, SheetChoice};

/// The roles to offer. Any heading that we know is a role too.
pub const COLUMN_ROLES: [&str; 17] = [
    "evidence",
    "hypothesis",
    "ratio",
    "decibels",
    "prior",
    "outcome",
    "sensitivity",
    "specificity",
    "LR+",
    "LR-",
    "posterior",
    "names",
    "date",
    "source",
    "link",
    "notes",
    "ignore",
];

/// Takes back what was said before.
const AUTO: &str = "auto";

/// A column, and the role in which it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnRead {
    pub letters: String,
    pub heading: String,
    pub role: String,
}

#[derive(Clone, Debug, Default)]
pub struct Told {
    pub columns: HashMap<usize, Heading>,
    /// By their numbers.
    pub rows: HashMap<usize, RowRole>,
    /// What was said this time, by heading and by label, which outlast any reordering.
    pub said: Roles,
    /// What applies from earlier imports, in words.
    pub recalled: Vec<String>,
}

impl Told {
    pub fn about(split: &Split, options: &SheetOptions) -> Result<Self> {
        let mut told = Self::default();
        told.take_columns(split.header, options)?;
        told.take_rows(split, options)?;
        Ok(told)
    }

    pub fn take_columns(&mut self, header: Row, options: &SheetOptions) -> Result<()> {
        let name_of = |column| match header.cell(column) {
            "" => column_letters(column),
            heading => heading.to_owned(),
        };
        let columns = || 0..header.width();
        let mut roles = HashMap::default();
        for (name, role) in &options.remembered.columns {
            let same = columns().filter(|&column| is_same(&name_of(column), name));
            roles.extend(same.map(|column| (column, (role, true))));
        }
        for (name, role) in &options.roles.columns {
            let headed = columns().find(|&column| is_same(header.cell(column), name));
            let lettered = columns().find(|&column| is_same(&column_letters(column), name));
            // A letter is what our messages name, so it comes first.
            let Some(column) = lettered.or(headed) else {
                let error = Error::new(format!("there is no column {}", quote(name)));
                return Err(of_columns(
                    error.fix(format!("the headings are {}", seen(header))),
                ));
            };
            roles.insert(column, (role, false));
            self.said.columns.push((name_of(column), role.clone()));
        }
        for column in columns() {
            let Some(&(role, is_recalled)) = roles.get(&column).filter(|it| it.0 != AUTO) else {
                continue;
            };
            self.columns
                .insert(column, column_role(role, header.cell(column))?);
            if is_recalled {
                self.recalled.push(format!("{}={role}", name_of(column)));
            }
        }
        Ok(())
    }

    fn take_rows(&mut self, split: &Split, options: &SheetOptions) -> Result<()> {
        if options.roles.rows.is_empty() && options.remembered.rows.is_empty() {
            return Ok(());
        }
        let text = split.evidence_column();
        let label_of = |row: &Row| rows::label(row, text).to_owned();
        let all = || split.above.iter().chain(&split.body);
        let labelled: Vec<(usize, String)> = all().map(|row| (row.number, label_of(row))).collect();
        let mut roles = HashMap::default();
        for (name, role) in &options.remembered.rows {
            let same = labelled.iter().filter(|(_, label)| is_same(label, name));
            roles.extend(same.map(|(number, _)| (*number, (role, true))));
        }
        for (name, role) in &options.roles.rows {
            let is_it = |(number, label): &&(usize, String)| match name.parse::<usize>() {
                Ok(wanted) => *number == wanted,
                Err(_) => is_same(label, name),
            };
            let Some((_, label)) = labelled.iter().find(is_it) else {
                let error = Error::new(format!("the table has no row {}", quote(name)));
                return Err(of_rows(error.fix("give its number or its label")));
            };
            let same = labelled.iter().filter(is_it);
            roles.extend(same.map(|(number, _)| (*number, (role, false))));
            // A label that several rows share would not find this one again.
            let namesakes = labelled.iter().filter(|(_, it)| is_same(it, label));
            if namesakes.count() == labelled.iter().filter(is_it).count() {
                self.said.rows.push((label.clone(), role.clone()));
            }
        }
        for (number, label) in &labelled {
            let Some(&(role, is_recalled)) = roles.get(number).filter(|it| it.0 != AUTO) else {
                continue;
            };
            self.rows.insert(*number, row_role(role)?);
            if is_recalled {
                self.recalled.push(format!("{label}={role}"));
            }
        }
        Ok(())
    }
}

fn is_same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.trim().to_lowercase()
}

fn column_role(role: &str, heading: &str) -> Result<Heading> {
    let name = || match Heading::of(heading) {
        Heading::Likelihood(name) | Heading::Ratio(name, _) if !name.is_empty() => name,
        _ => heading.to_owned(),
    };
    Ok(match &*squashed(role) {
        "hypothesis" | "likelihood" | "item" => Heading::Likelihood(name()),
        "names" => Heading::Names,
        "notes" => Heading::Aside,
        "ignore" => Heading::Ignored,
        "outcome" => Heading::Outcome,
        // The user's word for it settles any doubt that checking it would raise.
        "posterior" | "total" => Heading::Result,
        _ => match Heading::of(role) {
            Heading::Unknown | Heading::Vague | Heading::Doubtful | Heading::Direction => {
                let error = Error::new(format!("{} is not a role for a column", quote(role)));
                let fix = format!(
                    "the roles are {}, or any heading that deciban knows, such as P(E|Attack)",
                    COLUMN_ROLES.join(", ")
                );
                return Err(of_columns(error.fix(fix)));
            }
            known => known,
        },
    })
}

fn row_role(role: &str) -> Result<RowRole> {
    Ok(match &*squashed(role) {
        "item" | "evidence" | "hypothesis" => RowRole::Item,
        "prior" => RowRole::Prior,
        "posterior" | "total" | "ignore" => RowRole::Ignored,
        _ => {
            let error = Error::new(format!("{} is not a role for a row", quote(role)));
            return Err(of_rows(error.fix("the roles are item, prior and ignore")));
        }
    })
}

impl ColumnRead {
    pub fn new(header: Row, column: usize, heading: &Heading) -> Self {
        let role = match heading {
            Heading::Field(Field::Text) => "evidence",
            Heading::Field(field) => field.flag(),
            Heading::Likelihood(_) => "hypothesis",
            Heading::Ratio(_, Unit::Plain) => "ratio",
            Heading::Ratio(_, Unit::Decibels) => "decibels",
            Heading::Ratio(_, Unit::Bans) => "log10",
            Heading::Ratio(_, Unit::Bits) => "log2",
            Heading::Ratio(_, Unit::Nats) => "ln",
            Heading::Test(_, measure) => measure.word(),
            Heading::Otherwise => "otherwise",
            Heading::Prior => "prior",
            Heading::Outcome => "outcome",
            Heading::Names => "names",
            Heading::CountsOn(_) => "counts on",
            Heading::Id => "id",
            Heading::Retracted => "retracted",
            Heading::Marking => "marking",
            Heading::CaseMarking => headings::CASE_MARKING,
            Heading::CaseSettings => headings::CASE_SETTINGS,
            Heading::Posterior | Heading::Result => "posterior",
            Heading::Ignored => "ignore",
            Heading::Direction
            | Heading::Vague
            | Heading::Doubtful
            | Heading::Aside
            | Heading::Unknown => "notes",
        };
        Self {
            letters: column_letters(column),
            heading: header.cell(column).to_owned(),
            role: role.to_owned(),
        }
    }
}

/// The headings of a row, for a message.
pub fn seen(header: Row) -> String {
    list(header.filled().map(|(_, heading)| quote(heading)))
}

pub fn of_columns(error: Error) -> Error {
    error.of_kind(ErrorKind::Ambiguous(SheetChoice::Columns))
}

fn of_rows(error: Error) -> Error {
    error.of_kind(ErrorKind::Ambiguous(SheetChoice::Rows))
}

fn flags(flag: &str, name: &str, roles: &[&str]) -> String {
    let flags = roles.iter().map(|role| format!("--{flag} {name}={role}"));
    format!("pass {}", Vec::from_iter(flags).join(" or "))
}

fn called(label: &str) -> String {
    if is_blank(label) {
        String::new()
    } else {
        format!(", {},", quote(label))
    }
}

/// A refusal that names a column, says `why` it is in doubt, and offers the roles that settle it.
pub fn ask_column(header: Row, column: usize, why: &str, roles: &[&str]) -> Error {
    let letters = column_letters(column);
    let error = Error::new(format!(
        "column {letters}{} {why}",
        called(header.cell(column))
    ));
    of_columns(error.fix(flags("column", &letters, roles)))
}

/// The same for a row.
pub fn ask_row(row: &Row, label: &str, why: &str, roles: &[&str]) -> Error {
    let error = Error::new(format!("{}{} {why}", row.name(), called(label)));
    settled_by_row(error, row, roles)
}

/// Gives an error the flags that would settle it as its fix.
pub fn settled_by_row(error: Error, row: &Row, roles: &[&str]) -> Error {
    if row.is_turned() {
        of_columns(error.fix(flags("column", &row.index(), roles)))
    } else {
        of_rows(error.fix(flags("row", &row.index(), roles)))
    }
}
