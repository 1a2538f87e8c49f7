//! Which column of an evidence table is which: the one form to which every layout comes down.

use super::columns::{Column, Columns, Survey};
use super::headings::{Heading, is_about_the_item};
use super::layouts::ach::{self, Notation};
use super::layouts::diagnostic::{self, TestColumns};
use super::layouts::likelihoods;
use super::layouts::ratios::{self, RatioColumn};
use super::outcomes::Outcomes;
use super::told::{self, ColumnRead};
use crate::case::entry::Slot;
use crate::case::{Field, HypId, Hypotheses, Hypothesis, Name};
use crate::exchange::grid::{Row, column_letters};
use crate::text::{list, quote};
use crate::{Error, Result, limits};

#[derive(Clone, Debug)]
pub struct Layout<'a> {
    pub header: Row<'a>,
    /// The target's, or else the sheet's own. None has a prior yet.
    pub hypotheses: Hypotheses,
    pub has_target: bool,
    /// Whether the sheet names no hypothesis, so that they have names such as H.
    pub has_stand_in_names: bool,
    pub likelihoods: Vec<(usize, Slot)>,
    pub ratios: Vec<RatioColumn>,
    pub test: Option<TestColumns>,
    /// Set if the values are ratings such as CC and I.
    pub ratings: Option<Notation>,
    /// Whether the columns of ratios hold such ratings, as they do in the export of a matrix.
    pub has_rated_ratios: bool,
    pub outcomes: Option<Outcomes>,
    pub priors: Vec<usize>,
    pub fields: Vec<(usize, Field)>,
    pub text: usize,
    pub id: Option<usize>,
    pub retracted: Option<usize>,
    /// The columns that add to each item's classification.
    pub markings: Vec<usize>,
    pub case_marking: Option<usize>,
    pub case_settings: Option<usize>,
    /// The columns that are worked out from the others.
    pub results: Vec<usize>,
    /// Those of them that hold the sheet's own estimate.
    pub posteriors: Vec<usize>,
    /// The columns that go to each item's notes.
    pub others: Vec<usize>,
    /// Those of them that hold shares of we know not what.
    pub strays: Vec<usize>,
    /// The columns whose roles the user gave.
    pub told: Vec<usize>,
    pub columns: Vec<ColumnRead>,
    /// What is wrong with single headings. Their columns are left out, so that bad cells in the
    /// rest can be named too.
    pub flaws: Vec<Error>,
    /// What only the user can settle.
    pub doubts: Vec<Error>,
}

/// A cell that says that there is no value.
#[inline]
pub fn is_blank(cell: &str) -> bool {
    cell.is_empty()
        || (cell.len() <= 3
            && ["?", "-", "–", "—", "n/a", "na", "tbd"]
                .iter()
                .any(|blank| cell.eq_ignore_ascii_case(blank)))
}

impl<'a> Layout<'a> {
    pub fn of(survey: &Survey<'a, '_>) -> Result<Self> {
        let columns = Columns::of(survey)?;
        let mut layout = Self::without_values(survey, &columns);
        likelihoods::assign(&mut layout, &columns)?;
        diagnostic::assign(&mut layout, &columns)?;
        ratios::assign(&mut layout, &columns, survey)?;
        layout.find_outcomes(&columns, survey.body);

        let is_likelihood = |it: &&Column| matches!(it.heading, Heading::Likelihood(_));
        layout.ratings = Notation::of(&Vec::from_iter(columns.all.iter().filter(is_likelihood)));
        layout.has_rated_ratios = layout.ratios.iter().any(|ratios| {
            let mut cells = survey.body.iter().map(|row| row.cell(ratios.column));
            cells.any(ach::is_clear_rating)
        });
        for column in &columns.all {
            let heading = match column.index {
                index if layout.results.contains(&index) => &Heading::Result,
                index if layout.others.contains(&index) => &Heading::Aside,
                _ => &column.heading,
            };
            layout
                .columns
                .push(ColumnRead::new(layout.header, column.index, heading));
        }
        match layout.lack_of_values(&columns, survey) {
            // What is lacking may well be the column in doubt.
            Some(_) if !layout.doubts.is_empty() => Error::all(layout.problems())?,
            Some(lack) => Error::all([layout.flaws.clone(), vec![lack]].concat())?,
            None => {}
        }
        Ok(layout)
    }

    fn without_values(survey: &Survey<'a, '_>, columns: &Columns) -> Self {
        let find = |wanted| columns.headed(wanted).next();
        let all = |is_it: &dyn Fn(&Column) -> bool| {
            let found = columns.all.iter().filter(|column| is_it(column));
            found.map(|column| column.index).collect::<Vec<_>>()
        };
        let notes = find(Heading::Field(Field::Notes));
        let is_spare_notes =
            |it: &Column| it.heading == Heading::Field(Field::Notes) && Some(it.index) != notes;
        let field = |column: &Column| match column.heading {
            Heading::Field(Field::Text | Field::Outcome) => None,
            Heading::Field(field) if !is_spare_notes(column) => Some((column.index, field)),
            _ => None,
        };
        let is_other = |it: &Column| {
            let is_unread = it.heading.may_be_a_name() && it.heading != Heading::Outcome;
            (is_unread && !it.title.is_empty()) || is_spare_notes(it)
        };
        let hypotheses = survey
            .target
            .map(|it| it.with_priors(std::iter::repeat(None)));
        Self {
            header: survey.header,
            hypotheses: hypotheses.unwrap_or_default(),
            has_target: survey.target.is_some(),
            has_stand_in_names: false,
            likelihoods: Vec::new(),
            ratios: Vec::new(),
            test: None,
            ratings: None,
            has_rated_ratios: false,
            outcomes: None,
            priors: columns.headed(Heading::Prior).collect(),
            fields: columns.all.iter().filter_map(field).collect(),
            text: columns.text,
            id: find(Heading::Id),
            retracted: find(Heading::Retracted),
            markings: columns.headed(Heading::Marking).collect(),
            case_marking: find(Heading::CaseMarking),
            case_settings: find(Heading::CaseSettings),
            results: all(&|it| matches!(it.heading, Heading::Result | Heading::Posterior)),
            posteriors: columns.headed(Heading::Posterior).collect(),
            others: all(&is_other),
            strays: all(&|it| {
                it.heading == Heading::Unknown && it.holds_shares() && !is_about_the_item(it.title)
            }),
            told: all(&|it| it.is_told),
            columns: Vec::new(),
            flaws: columns.flaws.clone(),
            doubts: columns.doubts.clone(),
        }
    }

    fn find_outcomes(&mut self, columns: &Columns, body: &[Row]) {
        let ours = Heading::Field(Field::Outcome);
        let is_one = |it: &&Column| it.heading == ours || it.heading == Heading::Outcome;
        let mut found: Vec<&Column> = columns.all.iter().filter(is_one).collect();
        found.sort_by_key(|it| (!it.is_told, it.heading != ours));
        let Some((first, rest)) = found.split_first() else {
            return;
        };
        let is_ours = first.heading == ours;
        self.outcomes = Some(Outcomes::of(
            first.index,
            body,
            is_ours,
            self.test.is_some(),
        ));
        for other in rest {
            self.others.push(other.index);
            if !first.is_told && other.says_yes_and_no() {
                let why = "is a second column that says whether each item was seen";
                let roles = ["outcome", "notes"];
                self.doubts
                    .push(told::ask_column(self.header, other.index, why, &roles));
            }
        }
    }

    /// The hypothesis that a column names, which is added unless there is a target.
    ///
    /// `None`, and a flaw, if there can be none. Only going over the limit stops the reading.
    pub fn hypothesis(&mut self, column: usize, name: &str) -> Result<Option<HypId>> {
        let name = match self.hypotheses.find(name) {
            Ok(id) => return Ok(Some(id)),
            Err(missing) if self.has_target => Err(missing),
            Err(_) => Name::parse(name),
        };
        let place = self.header.place(column);
        let Ok(name) = name.map_err(|flaw| self.flaws.push(flaw.at(place))) else {
            return Ok(None);
        };
        limits::HYPOTHESES
            .check(self.hypotheses.0.len() + 1)
            .map_err(|error| error.at(place))?;
        self.hypotheses.0.push(Hypothesis::new(name, None));
        Ok(Some(HypId(self.hypotheses.0.len() - 1)))
    }

    /// The hypothesis that a column weighs against all else. `stand_ins` name the two where nothing
    /// else does.
    pub fn subject(
        &mut self,
        column: usize,
        name: &str,
        stand_ins: [&str; 2],
    ) -> Result<Option<HypId>> {
        if self.hypotheses.0.is_empty() {
            self.has_stand_in_names = name.is_empty();
            let denial = format!("Not {name}");
            let [name, denial] = if name.is_empty() {
                stand_ins
            } else {
                [name, &denial]
            };
            let id = self.hypothesis(column, name)?;
            self.hypothesis(column, denial)?;
            return Ok(id);
        }
        let is_named = !name.is_empty() && name != "H" && self.likelihoods.is_empty();
        if is_named || self.hypotheses.find(name).is_ok() {
            return self.hypothesis(column, name);
        }
        let subject = self.hypotheses.subject().ok();
        if subject.is_none() {
            let first = &self.hypotheses[HypId(0)].name;
            let role = format!("'{} for {first}'", self.header.cell(column));
            let why = "does not say which hypothesis it is for";
            self.doubts
                .push(told::ask_column(self.header, column, why, &[&role]));
        }
        Ok(subject)
    }

    /// A list of bare items can be imported to assess later, but numbers must not end up in the
    /// notes by mistake.
    fn lack_of_values(&self, columns: &Columns, survey: &Survey) -> Option<Error> {
        let is_stray = |it: &&Column| {
            let is_open = it.heading == Heading::Unknown && !it.counts_rows();
            is_open && it.holds_values(survey.scale)
        };
        let strays: Vec<&Column> = columns.all.iter().filter(is_stray).collect();
        let missing = list(self.without_column());
        let enough = if self.has_values() { 1 } else { 2 };
        if let Some(first) = strays.first()
            && self.has_target
            && columns.has_bare_names
            && !missing.is_empty()
            && strays.len() >= enough
        {
            let error = Error::new(format!(
                "no column is named after {missing}, though there are values under {}",
                list(strays.iter().map(|column| quote(column.title)))
            ));
            let name = self.without_column().next()?;
            return Some(told::of_columns(error.fix(format!(
                "head each with its hypothesis's name, or say so as in --column {}='P(E|{name})'",
                column_letters(first.index)
            ))));
        }
        if self.hypotheses.0.len() >= 2 {
            return None;
        }
        if survey.body.is_empty() {
            let error = format!(
                "there are no rows under the headings {}",
                told::seen(self.header)
            );
            return Some(Error::new(error));
        }
        let error = Error::new(format!(
            "row {} has columns for fewer than two hypotheses: its headings are {}",
            self.header.number,
            told::seen(self.header)
        ));
        let numeric = columns.all.iter().rfind(|it| it.holds_values(survey.scale));
        let letters = column_letters(numeric.map_or(1, |column| column.index));
        Some(told::of_columns(error.fix(format!(
            "head them like P(E|Attack) and P(E|No attack), or say what one holds, as in \
             --column {letters}=ratio or --column {letters}=hypothesis"
        ))))
    }

    pub fn problems(&self) -> Vec<Error> {
        [&self.flaws[..], &self.doubts].concat()
    }

    pub fn is_told(&self, column: usize) -> bool {
        self.told.contains(&column)
    }

    /// The hypotheses that no column gives a value for.
    pub fn without_column(&self) -> impl Iterator<Item = &Name> {
        let has_column = |id| {
            let applies = |&(_, slot): &(usize, Slot)| match slot {
                Slot::Named(named) => self.hypotheses.lineage(id).any(|it| it == named),
                Slot::Otherwise => true,
            };
            !self.ratios.is_empty() || self.test.is_some() || self.likelihoods.iter().any(applies)
        };
        self.hypotheses
            .leaves()
            .filter(move |&id| !has_column(id))
            .map(|id| &self.hypotheses[id].name)
    }

    /// Whether it has the columns that every export has.
    pub fn is_export(&self) -> bool {
        self.id.is_some() && self.field(Field::Date).is_some() && !self.results.is_empty()
    }

    pub fn has_values(&self) -> bool {
        !self.likelihoods.is_empty() || !self.ratios.is_empty() || self.test.is_some()
    }

    /// The columns of a test's figures.
    pub fn test_columns(&self) -> impl Iterator<Item = (usize, diagnostic::Measure)> {
        self.test.iter().flat_map(|test| &test.columns).copied()
    }

    pub fn field(&self, wanted: Field) -> Option<usize> {
        self.fields
            .iter()
            .find(|(_, field)| *field == wanted)
            .map(|(column, _)| *column)
    }

    pub fn date_columns(&self) -> Vec<usize> {
        [Field::Date, Field::Until, Field::ReviewBy, Field::Deadline]
            .into_iter()
            .filter_map(|field| self.field(field))
            .collect()
    }

    /// How the columns were read, in a sentence.
    pub fn describe(&self) -> String {
        let headed =
            |columns: &[usize]| list(columns.iter().map(|&it| quote(self.header.cell(it))));
        let at = |what: &str, column| format!("{what} ({})", column_letters(column));
        let name = |id: HypId| &self.hypotheses[id].name;
        let mut columns = vec![at("evidence", self.text)];
        for &(column, field) in &self.fields {
            columns.push(at(&field.label().to_lowercase(), column));
        }
        columns.extend(self.outcomes.map(|it| at("outcome", it.column)));
        columns.extend(self.priors.iter().map(|&column| at("prior", column)));
        let slot = |&(column, slot): &(usize, Slot)| match slot {
            Slot::Named(id) => at(name(id), column),
            Slot::Otherwise => at("all others", column),
        };
        let ratio = |it: &RatioColumn| at(&format!("the ratio for {}", name(it.id)), it.column);
        let values = self
            .likelihoods
            .iter()
            .map(slot)
            .chain(self.ratios.iter().map(ratio));
        let condition = self.test.as_ref().map_or("", |test| name(test.condition));
        let figures = self
            .test_columns()
            .map(|(column, it)| at(it.word(), column));
        let parts = [
            ("columns", list(columns)),
            ("hypotheses", list(values)),
            (&format!("tests for {condition}"), list(figures)),
            ("markings", headed(&self.markings)),
            ("kept in the notes", headed(&self.others)),
            ("worked out afresh", headed(&self.results)),
        ];
        parts
            .iter()
            .filter(|(_, listed)| !listed.is_empty())
            .map(|(label, listed)| format!("{label}: {listed}"))
            .collect::<Vec<_>>()
            .join("; ")
    }
}
