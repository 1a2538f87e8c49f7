//! The role of each column: as the user said, or else by its heading and what it holds.

use super::exported::ItemRows;
use super::headings::{self, Heading, Term};
use super::layouts::{ach, bare_names};
use super::rows::{self, RowRole};
use super::split::{self, is_number};
use super::told::{self, Told};
use super::vocabulary::{VOCABULARY, words};
use super::{is_blank, outcomes};
use crate::case::{Field, Hypotheses, Outcome, Prob, Scale};
use crate::exchange::grid::{Row, column_letters};
use crate::text::quote;
use crate::{Error, Result, limits};

/// How many cells of a column show what it holds.
const SAMPLE: usize = 1000;

/// A table, and all that bears on how its columns are read.
#[derive(Clone, Copy, Debug)]
pub struct Survey<'a, 'b> {
    pub header: Row<'a>,
    pub body: &'b [Row<'a>],
    pub target: Option<&'b Hypotheses>,
    pub scale: &'b Scale,
    pub told: &'b Told,
    /// Columns that the caller reads itself. The first of them will do for the evidence.
    pub taken: &'b [usize],
    /// Whether some hypotheses are parts of others.
    pub has_parts: bool,
}

#[derive(Clone, Debug)]
pub struct Column<'a> {
    pub index: usize,
    pub title: &'a str,
    pub heading: Heading,
    /// Whether the user gave it its role.
    pub is_told: bool,
    /// Its first filled cells, apart from those of priors and results.
    pub cells: Vec<&'a str>,
    /// Whether some of the first items leave it empty.
    pub has_gaps: bool,
}

impl Column<'_> {
    /// Its cells that hold a value.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().copied().filter(|cell| !is_blank(cell))
    }

    /// One with a slip in it still does, so that the slip is reported.
    pub fn holds_numbers(&self, scale: &Scale) -> bool {
        let is_value = |cell: &&str| is_number(cell) || Prob::parse(cell, scale).is_ok();
        let good = self.values().filter(is_value).count();
        good > 0 && good * 2 >= self.values().count()
    }

    pub fn holds_values(&self, scale: &Scale) -> bool {
        self.holds_numbers(scale) || ach::holds_ratings(self)
    }

    pub fn holds_text(&self, scale: &Scale) -> bool {
        self.values().next().is_some() && !self.holds_values(scale)
    }

    pub fn counts_rows(&self) -> bool {
        let mut numbered = self.cells.iter().zip(1..);
        self.cells.len() > 2 && numbered.all(|(cell, n)| cell.parse() == Ok(n))
    }

    fn holds_outcomes(&self) -> bool {
        let is_one = |cell| outcomes::word(cell).is_some() || outcomes::is_cross(cell);
        self.values().next().is_some() && self.values().all(is_one)
    }

    /// Whether it says yes of some rows, and no or nothing of others.
    pub fn says_yes_and_no(&self) -> bool {
        let is_no = |cell| outcomes::word(cell).is_some_and(|it| it != Outcome::Seen);
        let is_ticked = || self.has_gaps && self.values().all(|cell| cell != "1");
        self.holds_outcomes() && (self.values().any(is_no) || is_ticked())
    }

    /// Whether all its cells are like 20% or 0.2.
    pub fn holds_shares(&self) -> bool {
        let is_share =
            |cell: &str| cell.ends_with('%') || cell.starts_with("0.") || cell.starts_with("0,");
        self.values().next().is_some()
            && self.values().all(|cell| is_share(cell) && is_number(cell))
    }

    /// What a column with an outcome's heading is, if it does not hold only outcomes.
    fn instead_of_outcomes(&self, scale: &Scale) -> Heading {
        let is_status = VOCABULARY.columns.meaning(self.title) == Some(Term::Status);
        let is_brief =
            |cell: &str| cell.len() <= 16 && !cell.contains(|c: char| c.is_ascii_digit());
        let varies = self.has_gaps || self.values().any(|it| Some(it) != self.values().next());
        let is_coded = self.values().next().is_some() && self.values().all(is_brief);
        if self.holds_numbers(scale) {
            if is_status {
                Heading::Result
            } else {
                Heading::Unknown
            }
        } else if self.cells.contains(&"-") || self.values().any(|it| outcomes::word(it).is_some())
        {
            // Its odd cells will be named.
            Heading::Outcome
        } else if self.values().any(is_denial) || (is_coded && (varies || !is_status)) {
            Heading::Doubtful
        } else {
            Heading::Aside
        }
    }

    /// Goes by the cells where they belie the heading: "Prior basis" holds no prior, and "Disease"
    /// over numbers is a hypothesis.
    fn check_against_cells(&mut self, scale: &Scale) {
        let is_formula =
            self.title.ends_with(')') && self.title.contains('|') || self.title.starts_with("LR(");
        let has_no_value = || {
            let has_digits = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());
            !self.values().any(has_digits) && self.holds_text(scale)
        };
        self.heading = match self.heading {
            Heading::Outcome if self.holds_outcomes() => return,
            Heading::Outcome => self.instead_of_outcomes(scale),
            Heading::Names | Heading::Direction if self.holds_numbers(scale) => Heading::Unknown,
            // "Link" over numbers is a hypothesis, and "Attachment" may only say if there is one.
            Heading::Field(field @ (Field::Links | Field::Files))
                if self.title != field.label()
                    && self.values().next().is_some()
                    && (self.holds_numbers(scale) || self.says_yes_and_no()) =>
            {
                Heading::Unknown
            }
            Heading::Doubtful if self.cells.is_empty() => Heading::Aside,
            Heading::Doubtful if has_no_value() && !self.holds_outcomes() => Heading::Aside,
            Heading::Vague if self.says_yes_and_no() => Heading::Unknown,
            Heading::Likelihood(_) | Heading::Ratio(..) if is_formula => return,
            Heading::Likelihood(_)
            | Heading::Ratio(..)
            | Heading::Test(..)
            | Heading::Prior
            | Heading::Vague
                if has_no_value() =>
            {
                Heading::Aside
            }
            _ => return,
        };
    }
}

fn is_denial(cell: &str) -> bool {
    let first = words(cell).next();
    first.is_some_and(|word| matches!(&*word, "no" | "not" | "none" | "never" | "nothing"))
}

impl<'a> Survey<'a, '_> {
    fn label_column(&self) -> Option<usize> {
        let mut told = self.told.columns.iter();
        let told = told.find(|(_, heading)| **heading == Heading::Field(Field::Text));
        told.map(|(&column, _)| column)
            .or(split::evidence_column(self.header))
    }

    fn role_of(&self, row: &Row, text: Option<usize>) -> Option<RowRole> {
        let told = self.told.rows.get(&row.number).copied();
        told.or_else(|| rows::role_of(rows::label(row, text)))
    }

    pub fn prior_row(&self) -> Option<Row<'a>> {
        let text = self.label_column();
        let mut top = self.body.iter().take(SAMPLE).copied();
        top.find(|row| self.role_of(row, text) == Some(RowRole::Prior))
    }

    /// Each column with a heading, and a first one with none, as its heading and its cells show.
    pub fn columns(&self) -> Result<Vec<Column<'a>>> {
        limits::COLUMNS.check(self.header.filled().count())?;
        let text = self.label_column();
        let ours = ItemRows::under(self.header);
        let is_item = |row: &&Row<'a>| {
            let has_text = text.is_none_or(|column| !row.cell(column).is_empty());
            let role = || self.role_of(row, text).unwrap_or(RowRole::Item);
            has_text && (ours.include(**row) || role() == RowRole::Item)
        };
        let (top, rest) = self.body.split_at(self.body.len().min(SAMPLE));
        let mut items: Vec<&Row> = top.iter().filter(is_item).collect();
        // Then it is the missing text that must be named, and not missing hypotheses.
        if top
            .iter()
            .all(|row| text.is_some_and(|column| row.cell(column).is_empty()))
        {
            items = top.iter().collect();
        }
        let top = items;
        let first_headed = self.header.filled().next().map_or(0, |(column, _)| column);
        let mut columns = Vec::new();
        for index in (0..self.header.width()).filter(|index| !self.taken.contains(index)) {
            let title = self.header.cell(index);
            let told = self.told.columns.get(&index);
            if title.is_empty() && told.is_none() && (index + 1 != first_headed || text.is_some()) {
                continue;
            }
            let heading = told.cloned().unwrap_or_else(|| Heading::of(title));
            let is_settled = matches!(
                heading,
                Heading::Field(_) | Heading::Id | Heading::Posterior
            );
            let rest = if is_settled { &[] } else { rest };
            let cells = top.iter().copied().chain(rest).map(|row| row.cell(index));
            let most = if heading.holds_values() {
                SAMPLE / 10
            } else {
                SAMPLE
            };
            let mut column = Column {
                index,
                title,
                heading,
                is_told: told.is_some(),
                has_gaps: top.iter().any(|row| row.cell(index).is_empty()),
                cells: cells.filter(|cell| !cell.is_empty()).take(most).collect(),
            };
            if !column.is_told {
                column.check_against_cells(self.scale);
            }
            columns.push(column);
        }
        Ok(columns)
    }
}

#[derive(Debug)]
pub struct Columns<'a> {
    pub all: Vec<Column<'a>>,
    /// The column of the evidence.
    pub text: usize,
    /// Whether the hypotheses were looked for under their bare names.
    pub has_bare_names: bool,
    /// What is wrong with single headings. Their columns are left out, so that bad cells in the
    /// rest can be named too.
    pub flaws: Vec<Error>,
    /// What only the user can settle.
    pub doubts: Vec<Error>,
}

impl<'a> Columns<'a> {
    pub fn of(survey: &Survey<'a, '_>) -> Result<Self> {
        let mut all = survey.columns()?;
        let flaws = take_twins(&mut all);
        let (text, is_guess) = evidence(survey, &mut all)?;
        let mut columns = Self {
            all,
            text,
            has_bare_names: false,
            flaws,
            doubts: Vec::new(),
        };
        bare_names::find(survey, &mut columns);
        if is_guess && !columns.shows_its_way_up(survey) {
            let why = format!(
                "could hold the evidence or the hypotheses, in a table headed {}",
                told::seen(survey.header)
            );
            return Err(told::ask_column(
                survey.header,
                text,
                &why,
                &["evidence", "names"],
            ));
        }
        columns.question_the_rest(survey);
        Ok(columns)
    }

    pub fn headed(&self, wanted: Heading) -> impl Iterator<Item = usize> {
        let same = self.all.iter().filter(move |it| it.heading == wanted);
        same.map(|column| column.index)
    }

    /// Whether it is clear that the hypotheses run across the top.
    fn shows_its_way_up(&self, survey: &Survey) -> bool {
        let values = || self.all.iter().filter(|it| it.heading.holds_values());
        let titles: Vec<&str> = values().map(|column| column.title).collect();
        let is_explicit = titles.iter().any(|it| Heading::of(it).holds_values());
        !titles.is_empty()
            && (is_explicit
                || survey.target.is_some()
                || values().any(|column| column.is_told)
                || survey.prior_row().is_some()
                || bare_names::look_like_hypotheses(&titles))
    }

    fn question_the_rest(&mut self, survey: &Survey) {
        let last_value = self
            .all
            .iter()
            .rfind(|it| it.heading.holds_values())
            .map(|it| it.index);
        let has_tests = self
            .all
            .iter()
            .any(|it| matches!(it.heading, Heading::Test(..)));
        for column in self.all.iter_mut().filter(|column| !column.is_told) {
            let is_last = last_value.is_some_and(|last| last < column.index);
            let (why, roles): (&str, &[&str]) = match column.heading {
                // To the right of the evidence, P(H) is the estimate after it.
                Heading::Prior if is_last && headings::probability_of(column.title).is_some() => {
                    column.heading = Heading::Posterior;
                    continue;
                }
                Heading::Vague | Heading::Result
                    if last_value.is_some() && column.holds_shares() && is_an_estimate(column) =>
                {
                    column.heading = Heading::Posterior;
                    continue;
                }
                Heading::Vague if last_value.is_some() || column.cells.is_empty() => {
                    column.heading = Heading::Result;
                    continue;
                }
                Heading::Unknown
                    if headings::is_like_evidence(column.title) && column.holds_outcomes() =>
                {
                    column.heading = Heading::Outcome;
                    continue;
                }
                Heading::Vague
                    if words(column.title).any(|it| it.starts_with("log") || it == "llr") =>
                {
                    (
                        "does not say to which base its logarithms are",
                        &["ln", "log10", "decibels"],
                    )
                }
                Heading::Vague => (
                    "could weigh each item, or be a running result",
                    &["ratio", "decibels", "hypothesis", "posterior"],
                ),
                Heading::Doubtful if column.holds_numbers(survey.scale) => {
                    ("may change what each row is worth", &["ratio", "notes"])
                }
                Heading::Doubtful => ("may change whether a row counts", &["outcome", "notes"]),
                Heading::Unknown
                    if column.says_yes_and_no() || (has_tests && column.holds_outcomes()) =>
                {
                    ("may say whether each item was seen", &["outcome", "notes"])
                }
                _ => continue,
            };
            let doubt = told::ask_column(survey.header, column.index, why, roles);
            self.doubts.push(doubt);
        }
    }
}

/// Whether a column of shares that was worked out is the estimate, and not a product or a change.
fn is_an_estimate(column: &Column) -> bool {
    let is_so = |word: &str| {
        matches!(
            word,
            "probability" | "prob" | "p" | "belief" | "estimate" | "credence" | "running"
        )
    };
    let is_in_percent = column.values().all(|cell| cell.ends_with('%'));
    let is_joint = column.title.to_lowercase().contains("joint");
    !is_joint
        && (column.heading == Heading::Vague || is_in_percent)
        && words(column.title).any(|word| is_so(&word))
        && !words(column.title).any(|word| word == "odds")
}

/// The column of the evidence, and whether it was taken only for being the first to hold text.
fn evidence(survey: &Survey, all: &mut [Column]) -> Result<(usize, bool)> {
    let is_named = |it: &&Column| it.heading == Heading::Field(Field::Text);
    let named = all.iter().find(is_named).map(|column| column.index);
    if let Some(index) = named.or(survey.taken.first().copied()) {
        return Ok((index, false));
    }
    let first = |is_it: &dyn Fn(&Column) -> bool| {
        let mut columns = all.iter();
        columns.position(|it| it.heading.may_be_a_name() && !it.is_told && is_it(it))
    };
    let has_text = |it: &Column| it.holds_text(survey.scale) && !it.says_yes_and_no();
    let sure = first(&|it| headings::is_like_evidence(it.title) && has_text(it))
        .or_else(|| first(&|it| headings::is_like_evidence(it.title)))
        .or_else(|| first(&|it| words(it.title).any(|word| word == "evidence") && has_text(it)));
    let guess =
        || first(&|it| it.heading != Heading::Names && has_text(it)).or_else(|| first(&has_text));
    let Some(position) = sure.or_else(guess) else {
        let error = Error::new(format!(
            "no column holds the evidence itself: row {} has {}",
            survey.header.number,
            told::seen(survey.header)
        ));
        let fix = "head that column \"Evidence\", or name it as in --column A=evidence";
        return Err(told::of_columns(error.fix(fix)));
    };
    all[position].heading = Heading::Field(Field::Text);
    Ok((all[position].index, sure.is_none()))
}

/// Takes out each column whose role an earlier one has, and says so.
fn take_twins(all: &mut Vec<Column>) -> Vec<Error> {
    // A role that the user gave to one column is not left to another too.
    let told: Vec<Heading> = all
        .iter()
        .filter(|it| it.is_told)
        .map(|it| it.heading.clone())
        .collect();
    let mut flaws = Vec::new();
    for mut column in std::mem::take(all) {
        let is_single = match &column.heading {
            Heading::Field(field) => !matches!(field, Field::Notes | Field::Links),
            Heading::Likelihood(_) | Heading::Test(..) => true,
            Heading::Ratio(name, _) => !name.is_empty(),
            Heading::Otherwise | Heading::Id | Heading::Retracted => true,
            Heading::CaseMarking | Heading::CaseSettings => true,
            _ => false,
        };
        if is_single && !column.is_told && told.contains(&column.heading) {
            column.heading = Heading::Aside;
        }
        let is_twin = |it: &&Column| is_single && it.heading == column.heading;
        match all
            .iter()
            .find(is_twin)
            .filter(|it| it.heading != Heading::Aside)
        {
            Some(twin) if twin.title.eq_ignore_ascii_case(column.title) => {
                let how = format!("both headed {}", quote(column.title));
                flaws.push(clash(twin.index, column.index, &how));
            }
            Some(twin) => {
                let how = format!(
                    "{} and {}, which mean the same",
                    quote(twin.title),
                    quote(column.title)
                );
                flaws.push(clash(twin.index, column.index, &how));
            }
            None => all.push(column),
        }
    }
    flaws
}

pub fn clash(first: usize, second: usize, how: &str) -> Error {
    let [first, second] = [first, second].map(column_letters);
    let error = Error::new(format!("columns {first} and {second} are {how}"));
    told::of_columns(error.fix(format!(
        "rename or remove one, or pass --column {second}=notes"
    )))
}
