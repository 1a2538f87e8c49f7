//! A spreadsheet as rows of text, whatever it was saved as. Every kind of sheet is read through
//! this.

mod area;
mod choice;
mod delimited;
mod flaws;
mod markdown;
mod markup;
mod turned;
mod workbook;

use std::fmt::{self, Display};
use std::path::Path;

pub use delimited::defuse;
pub use flaws::addresses;
pub use markup::HiddenRows;
pub use workbook::digits;

use self::area::Area;
use self::flaws::Flaw;
use self::markup::Markup;
use super::SheetOptions;
use crate::text::quote;
use crate::{Error, Result, files, refuse};

/// Empty rows are left out, and each row keeps the number that a spreadsheet program would show.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// The sheet's name in a workbook, or the heading above a Markdown table.
    pub name: Option<String>,
    /// How it was read, where the user could have meant something else.
    pub notes: Vec<String>,
    medium: Medium,
    hidden: bool,
    flaws: Vec<(CellAddress, Flaw)>,
    /// Until it has been applied.
    markup: Markup,
    /// The cells that were filled in from a merged one.
    copies: Vec<CellAddress>,
    /// A large text file is read in stretches, one for each thread.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Medium {
    #[default]
    Delimited,
    Workbook,
    /// Made from another grid, whose columns are its rows.
    Turned,
    /// Tables are numbered from 1. The first rows are the lines of `prose` above the table.
    Markdown {
        number: usize,
        prose: usize,
    },
}

#[derive(Clone, Debug, Default)]
struct Stretch {
    text: String,
    /// Where each cell starts and ends in `text`.
    cells: Vec<(u32, u32)>,
    /// Each row's number within the stretch, and its first cell.
    rows: Vec<(u32, u32)>,
    /// How many rows it spans, counting the empty ones.
    height: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub number: usize,
    /// Whether it stands for a column of the file, and its cells for that column's rows.
    is_turned: bool,
    text: &'a str,
    cells: &'a [(u32, u32)],
}

/// A cell's address, such as C3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellAddress {
    pub row: usize,
    pub column: usize,
}

pub fn column_letters(column: usize) -> String {
    let letters = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1))
        .map(|column| char::from(b'A' + (column % 26) as u8));
    letters.collect::<Vec<_>>().into_iter().rev().collect()
}

impl Display for CellAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cell {}{}", column_letters(self.column), self.row)
    }
}

impl<'a> Row<'a> {
    /// Trimmed, and empty beyond the end of the row.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a str {
        self.cells
            .get(column)
            .map_or("", |&(start, end)| &self.text[start as usize..end as usize])
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    fn texts(&self) -> Vec<&'a str> {
        (0..self.width()).map(|column| self.cell(column)).collect()
    }

    /// The cells that hold something, with their columns.
    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.width())
            .map(move |column| (column, self.cell(column)))
            .filter(|(_, text)| !text.is_empty())
    }

    /// How many cells hold something. It does not look at their text.
    pub fn count_filled(&self) -> usize {
        self.cells.iter().filter(|(start, end)| start < end).count()
    }

    /// In a text file, a row that runs past its header has had its cells slip, so that none of them
    /// can be trusted.
    pub fn spill(&self, header: &Row) -> Option<Error> {
        let column =
            (header.width()..self.width()).find(|&column| !self.cell(column).is_empty())?;
        let error = Error::new("the row has more cells than the header");
        Some(
            error
                .fix("put quotation marks around any text or number that holds the separator")
                .at(self.place(column)),
        )
    }

    pub fn place(&self, column: usize) -> CellAddress {
        if self.is_turned {
            return CellAddress {
                row: column + 1,
                column: self.number - 1,
            };
        }
        CellAddress {
            row: self.number,
            column,
        }
    }
}

/// A heading without its case, spacing or punctuation.
pub fn key(heading: &str) -> String {
    heading
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

const DELIMITED: [&str; 4] = ["csv", "tsv", "txt", "tab"];
const MARKDOWN: [&str; 2] = ["md", "markdown"];
/// A database's export to `.xls` is often text, so that extension promises nothing.
const WORKBOOKS: [&str; 4] = ["xlsx", "xlsm", "xlsb", "ods"];

pub fn is_sheet(path: &Path) -> bool {
    let extension = files::extension(path);
    let mut known = DELIMITED.iter().chain(&MARKDOWN).chain(&WORKBOOKS);
    files::is_standard_input(path) || extension == "xls" || known.any(|it| extension == *it)
}

/// Whether pasted text is a table, in Markdown or as a spreadsheet copies it. A numbered list has
/// tabs too, so it takes a known heading or a third column.
pub fn is_table(text: &str, is_heading: fn(&str) -> bool) -> bool {
    let lines = || text.lines().take(PREAMBLE).map(str::trim);
    let with_tabs = |least| lines().filter(move |it| it.matches('\t').count() >= least);
    let is_header = |line: &str| line.split('\t').any(is_heading);
    markdown::has_table(text)
        || with_tabs(2).count() > 1
        || (with_tabs(1).count() > 1 && with_tabs(1).take(1).any(is_header))
}

/// How many rows may stand above a table's header.
pub const PREAMBLE: usize = 50;

impl Grid {
    /// Every sheet of a file. `is_heading` knows the headings of the kind of table wanted, which
    /// settles the separator.
    pub fn read(
        path: &Path,
        bytes: Vec<u8>,
        options: &SheetOptions,
        is_heading: fn(&str) -> bool,
    ) -> Result<Vec<Self>> {
        let extension = files::extension(path);
        let (wanted, area) = Area::within(options.sheet.as_deref());
        let mut grids = if bytes.is_empty() {
            refuse!("the file is empty");
        } else if WORKBOOKS.contains(&&*extension) || workbook::is_workbook(&bytes) {
            workbook::read(&bytes)?
        } else {
            let files::Decoded { text, note } = files::decode(&bytes, options.encoding)?;
            let mut grids = if MARKDOWN.contains(&&*extension) || markdown::has_table(&text) {
                markdown::read(&text, wanted)?
            } else if extension == "xls" && text.trim_start().starts_with('<') {
                refuse!(
                    "it is a web page or XML, under a workbook's name";
                    "open it in a spreadsheet program, and save it as .xlsx or .csv"
                );
            } else {
                vec![delimited::read(&text, is_heading)?]
            };
            for grid in &mut grids {
                grid.notes.extend(note.clone());
            }
            grids
        };
        if let Some(area) = area {
            let meant = Self::pick(&grids, options.sheet.as_deref(), |_| true)?;
            let index = grids.element_offset(meant).unwrap_or(0);
            grids[index].crop(area)?;
        }
        for grid in &mut grids {
            grid.find_errors();
            grid.apply_markup(options.hidden_rows, is_heading)?;
        }
        Ok(grids)
    }

    /// Whether there is nothing to [check](Self::check), and no cell was merged.
    pub fn is_plain(&self) -> bool {
        self.flaws.is_empty() && self.copies.is_empty()
    }

    /// What a message calls it, unless its file can hold no other.
    pub fn label(&self) -> Option<String> {
        let name = self.name.as_deref()?;
        Some(match self.medium {
            Medium::Markdown { number, .. } => markdown::label(number, name),
            _ => format!("sheet {}", quote(name)),
        })
    }

    pub fn is_in_a_workbook(&self) -> bool {
        matches!(self.medium, Medium::Workbook)
    }

    /// Says in which sheet or table the error lies.
    pub fn blame(&self, error: Error) -> Error {
        match self.label() {
            Some(label) => error.at(label),
            None => error,
        }
    }

    pub fn is_markdown(&self) -> bool {
        matches!(self.medium, Medium::Markdown { .. })
    }

    /// How many of the first rows are known not to be part of the table.
    pub fn prose(&self) -> usize {
        match self.medium {
            Medium::Markdown { prose, .. } => prose,
            _ => 0,
        }
    }

    pub fn count_rows(&self) -> usize {
        self.stretches.iter().map(|it| it.rows.len()).sum()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        let is_turned = matches!(self.medium, Medium::Turned);
        let above = self.stretches.iter().scan(0, |height, stretch| {
            Some(std::mem::replace(height, *height + stretch.height))
        });
        self.stretches
            .iter()
            .zip(above)
            .flat_map(move |(stretch, above)| {
                stretch
                    .rows
                    .iter()
                    .enumerate()
                    .map(move |(index, &(number, first))| {
                        let end = stretch
                            .rows
                            .get(index + 1)
                            .map_or(stretch.cells.len(), |&(_, next)| next as usize);
                        Row {
                            number: above + number as usize,
                            is_turned,
                            text: &stretch.text,
                            cells: &stretch.cells[first as usize..end],
                        }
                    })
            })
    }

    /// The rows above the header, the header, and up to `most` of the rows below it.
    pub fn table(
        &self,
        is_heading: fn(&str) -> bool,
        most: usize,
    ) -> Option<(Vec<Row<'_>>, Row<'_>, Vec<Row<'_>>)> {
        let mut rows = self.rows();
        Some((
            rows.by_ref().take(self.header(is_heading)?.0).collect(),
            rows.next()?,
            rows.take(most).collect(),
        ))
    }

    /// The index of the row near the top with the most known headings, and how many it has. A title
    /// is not a header.
    pub fn header(&self, is_heading: fn(&str) -> bool) -> Option<(usize, usize)> {
        let score = |row: Row| {
            row.filled().filter(|(_, text)| is_heading(text)).count() * 1000
                + row.filled().count().min(999)
        };
        let scored = self
            .rows()
            .enumerate()
            .skip(self.prose())
            .take(PREAMBLE)
            .map(|(index, row)| (index, score(row)))
            .filter(|(_, score)| *score >= 1000);
        scored
            .min_by_key(|&(_, score)| std::cmp::Reverse((score / 1000, score % 1000 > 1)))
            .map(|(index, score)| (index, score / 1000))
    }
}

impl Stretch {
    fn clear(&mut self, cell: CellAddress) {
        let found = self
            .rows
            .binary_search_by_key(&cell.row, |row| row.0 as usize);
        let Ok(row) = found else { return };
        let next = self.rows.get(row + 1);
        let end = next.map_or(self.cells.len(), |next| next.1 as usize);
        if let Some(range) = self.cells[self.rows[row].1 as usize..end].get_mut(cell.column) {
            *range = (0, 0);
        }
    }

    fn push_cells(&mut self, number: usize, cells: &[impl AsRef<str>]) {
        let text: String = cells.iter().map(AsRef::as_ref).collect();
        let ranges = cells.iter().scan(0, |end, cell| {
            let start = std::mem::replace(end, *end + cell.as_ref().len());
            Some(start..*end)
        });
        self.push(number, &text, ranges);
    }

    /// Adds a row, unless all its cells are blank. The cells are at these offsets in `text`.
    fn push(
        &mut self,
        number: usize,
        text: &str,
        cells: impl Iterator<Item = std::ops::Range<usize>>,
    ) {
        let base = self.text.len();
        let first = self.cells.len();
        self.cells.extend(cells.map(|range| {
            let cell = trim(&text[range]);
            let start = base + (cell.as_ptr() as usize - text.as_ptr() as usize);
            (start as u32, (start + cell.len()) as u32)
        }));
        if self.cells[first..].iter().all(|(start, end)| start == end) {
            self.cells.truncate(first);
        } else {
            self.text.push_str(text);
            self.rows.push((number as u32, first as u32));
        }
    }
}

#[inline]
fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [first, .., last] if first.is_ascii_alphanumeric() && last.is_ascii_graphic() => cell,
        _ => without_wrapping(cell),
    }
}

/// A cell without the spaces, the quotation marks or the apostrophe around its text.
fn without_wrapping(cell: &str) -> &str {
    let is_space = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}');
    let trimmed = cell.trim_matches(is_space);
    // After a space, a CSV reader does not see a quotation mark as the start of a quoted cell.
    let unquoted = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|_| cell.starts_with(' '));
    delimited::without_guard(unquoted.unwrap_or(trimmed))
}
