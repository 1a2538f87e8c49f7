//! From the cells of one row to an item.

use std::sync::Arc;

use super::conventions::{self, BareChoice, SheetOptions};
use super::exported;
use super::headings::Heading;
use super::layout::{Layout, is_blank};
use super::layouts::{
    ach,
    ratios::{self, RatioColumn},
};
use super::told;
use crate::case::entry::{Slot, optional, yes_or_no};
use crate::case::{
    Assessment, Bare, Content, DateOrder, DateReader, Field, HypId, Item, Outcome, Prob, Ratio,
    Scale, marking,
};
use crate::exchange::grid::{Row, column_letters};
use crate::exchange::{self, Label};
use crate::text::quote;
use crate::{Error, ErrorKind, SheetChoice, refuse};

#[derive(Debug)]
pub struct Cells<'a> {
    pub layout: &'a Layout<'a>,
    pub scale: &'a Scale,
    pub bare: Option<Bare>,
    /// Whether the user said that bare numbers are percentages.
    pub bare_is_chosen: bool,
    pub date_order: Option<DateOrder>,
    pub dates: DateReader,
    /// The columns in which an export says on which day a vague date counts.
    pub counts_on: Vec<(usize, Field)>,
    /// A text file's row cannot be wider than its header without its cells having slipped.
    pub is_text_file: bool,
}

impl<'a> Cells<'a> {
    /// Settles the sheet's conventions. Whatever they leave in doubt goes to `errors`, beside any
    /// bad cells.
    pub fn new(
        layout: &'a Layout,
        rows: &[Row],
        scale: &'a Scale,
        dates: DateReader,
        options: &SheetOptions,
        errors: &mut Vec<Error>,
    ) -> Self {
        let credibility = layout.field(Field::Credibility);
        let is_digit = |row: &Row, column| matches!(row.cell(column), "2" | "3" | "4" | "5" | "6");
        let graded = credibility.filter(|&column| {
            options.bare.is_none()
                && rows
                    .iter()
                    .all(|row| matches!(row.cell(column), "" | "1") || is_digit(row, column))
        });
        if let Some((row, column)) =
            graded.and_then(|column| Some((rows.iter().find(|row| is_digit(row, column))?, column)))
        {
            let doubt = Error::new(format!(
                "a credibility of {} could be an Admiralty digit or a percentage",
                row.cell(column)
            ));
            errors.push(
                doubt
                    .fix("head the column \"Grade\", or pass --bare percent")
                    .of_kind(ErrorKind::Ambiguous(SheetChoice::BareNumbers))
                    .at(row.place(column)),
            );
        }
        let numbers: Vec<usize> = layout
            .likelihoods
            .iter()
            .map(|&(column, _)| column)
            .chain(
                layout
                    .test_columns()
                    .filter_map(|(it, measure)| measure.is_rate().then_some(it)),
            )
            .chain(credibility)
            .chain(layout.field(Field::Detection))
            .collect();
        let bare = conventions::settle_bare(rows, &numbers, options)
            .map_err(|error| errors.push(error))
            .unwrap_or(None);
        let counted = |(column, heading)| match Heading::of(heading) {
            Heading::CountsOn(field) => Some((column, field)),
            _ => None,
        };
        let counts_on: Vec<_> = layout.header.filled().filter_map(counted).collect();
        let mut date_columns = layout.date_columns();
        date_columns.extend(counts_on.iter().map(|&(column, _)| column));
        let date_order = conventions::settle_date_order(rows, &date_columns, options)
            .map_err(|error| errors.push(error))
            .unwrap_or(None);
        Self {
            counts_on,
            layout,
            scale,
            bare,
            bare_is_chosen: options.bare == Some(BareChoice::Percent),
            date_order,
            dates: dates.in_sheet(date_order),
            is_text_file: false,
        }
    }

    #[inline(always)]
    pub fn prob(&self, row: &Row, column: usize, errors: &mut Vec<Error>) -> Option<Prob> {
        match read_prob(row.cell(column), self.bare, self.scale) {
            Ok(prob) => prob,
            Err(error) => {
                errors.push(self.blame(error, row, column));
                None
            }
        }
    }

    /// Says which cell is no probability.
    #[cold]
    fn blame(&self, mut error: Error, row: &Row, column: usize) -> Error {
        if self.layout.ratings.is_some() && !ach::is_rating(row.cell(column)) {
            error = error.fix(ach::HOW_TO_RATE);
        }
        error.at(row.place(column))
    }

    /// Whether this is a row of an ACH matrix that holds a rating.
    fn is_rated(&self, row: &Row) -> bool {
        let cells = self
            .layout
            .likelihoods
            .iter()
            .map(|&(column, _)| row.cell(column));
        self.layout
            .ratings
            .is_some_and(|notation| notation.rates(cells))
    }

    /// A hypothesis's rating: from its own column, its nearest parent's, or else from the one for
    /// all the others.
    fn rating(&self, row: &Row, id: HypId) -> Option<Ratio> {
        let under = |wanted: Slot| {
            let mut columns = self.layout.likelihoods.iter();
            let &(column, _) = columns.find(|&&(_, slot)| slot == wanted)?;
            self.layout.ratings?.read(row.cell(column))
        };
        let mut lineage = self.layout.hypotheses.lineage(id);
        let named = lineage.find_map(|id| under(Slot::Named(id)));
        named.or_else(|| under(Slot::Otherwise))
    }

    /// Such a row cannot be counted: a blank would be taken for ratio 1, the best rating that there
    /// is.
    pub fn is_partly_rated(&self, row: &Row) -> bool {
        let hypotheses = &self.layout.hypotheses;
        self.is_rated(row) && hypotheses.leaves().any(|id| self.rating(row, id).is_none())
    }

    fn ratings(&self, row: &Row, errors: &mut Vec<Error>) -> Assessment {
        for &(column, _) in &self.layout.likelihoods {
            let cell = row.cell(column);
            let rating = self.layout.ratings.and_then(|notation| notation.read(cell));
            if !is_blank(cell) && rating.is_none() {
                let error = Error::new(format!(
                    "{} is not a rating, as others in its row are",
                    quote(cell)
                ));
                errors.push(error.fix(ach::HOW_TO_RATE).at(row.place(column)));
            }
        }
        Assessment::ratios(
            self.layout
                .hypotheses
                .leaves()
                .map(|id| (id, self.rating(row, id))),
        )
    }

    fn likelihoods(&self, row: &Row, errors: &mut Vec<Error>) -> Assessment {
        let mut otherwise = None;
        let mut named = Vec::with_capacity(self.layout.hypotheses.0.len());
        for &(column, slot) in &self.layout.likelihoods {
            match (slot, self.prob(row, column, errors)) {
                (Slot::Otherwise, value) => otherwise = value,
                (Slot::Named(id), Some(value)) if id.0 == named.len() => named.push(Some(value)),
                (Slot::Named(id), Some(value)) => {
                    named.resize(named.len().max(id.0 + 1), None);
                    named[id.0] = Some(value);
                }
                (Slot::Named(_), None) => {}
            }
        }
        Assessment::Likelihoods(named, otherwise)
    }

    pub fn assessment(&self, row: &Row, errors: &mut Vec<Error>) -> Assessment {
        let stated = if self.is_rated(row) {
            self.ratings(row, errors)
        } else {
            self.likelihoods(row, errors)
        };
        let is_given = |it: &&RatioColumn| {
            let cell = row.cell(it.column);
            !is_blank(cell) || (self.layout.has_rated_ratios && ach::is_rating(cell))
        };
        let Some(first) = self.layout.ratios.iter().find(is_given) else {
            return stated;
        };
        let mut given = Vec::new();
        let mut bad = Vec::new();
        for it in self.layout.ratios.iter().filter(is_given) {
            let cell = row.cell(it.column);
            match it.unit.read(cell) {
                Ok(ratio) => given.push((it.id, Some(ratio))),
                Err(error) if cell.ends_with('%') => {
                    let error = told::settled_by_row(error, row, &["prior", "ignore"]);
                    bad.push(error.at(row.place(it.column)));
                }
                Err(error) => bad.push(error.at(row.place(it.column))),
            }
        }
        let given = Assessment::ratios(given);
        if stated == Assessment::default() {
            errors.append(&mut bad);
            return given;
        }
        // Many tables work out each row's ratio beside its likelihoods.
        let hypotheses = &self.layout.hypotheses;
        let outcome = self.layout.outcomes.and_then(|it| it.read(row).ok());
        let is_derived = stated.covers(hypotheses)
            && (!bad.is_empty()
                || outcome == Some(Outcome::Absent)
                || ratios::follow_from(&given, &stated, hypotheses));
        if !is_derived {
            let error = Error::new("the row has both likelihoods and ratios, and they differ");
            let letters = column_letters(first.column);
            let fix = format!("keep one or the other, or pass --column {letters}=notes");
            errors.push(told::of_columns(error.fix(fix)).at(row.place(first.column)));
        }
        stated
    }

    /// A ratio says what seeing something is worth, and nothing of not seeing it.
    fn settle_ratios(&self, item: &mut Item, row: &Row) -> crate::Result<()> {
        match item.outcome {
            Outcome::Seen => {}
            Outcome::Absent => refuse!(
                "an item stated as ratios cannot be absent";
                "give probabilities, or LR+ and LR−, or word the absence as the evidence"
            ),
            Outcome::Pending => {
                item.assessment = Assessment::default();
                for it in self
                    .layout
                    .ratios
                    .iter()
                    .filter(|it| !is_blank(row.cell(it.column)))
                {
                    add_note(
                        item,
                        self.layout.header.cell(it.column),
                        row.cell(it.column),
                    );
                }
            }
        }
        Ok(())
    }

    /// Ratings count only for something seen, and only if every hypothesis has one. Others wait in
    /// the notes.
    fn settle_ratings(&self, item: &mut Item, row: &Row) -> crate::Result<()> {
        for &(column, _) in &self.layout.likelihoods {
            let cell = row.cell(column);
            if ach::without_comment(cell) != cell {
                add_note(item, self.layout.header.cell(column), cell);
            }
        }
        let is_seen = item.outcome != Outcome::Absent && item.readings.is_empty();
        if item.outcome != Outcome::Pending && !self.is_partly_rated(row) && is_seen {
            return Ok(());
        }
        let rated = std::mem::take(&mut item.assessment);
        if !is_seen {
            refuse!(
                "ratings cannot weigh an item that is absent or has readings";
                "word what was found as the evidence (\"No troops have moved\"), and rate that"
            );
        }
        let hypotheses = &self.layout.hypotheses;
        let ratings = hypotheses
            .leaves()
            .filter_map(|id| Some(format!("{} {}", hypotheses[id].name, rated.ratio(id)?)));
        add_note(item, "Rated", &Vec::from_iter(ratings).join(", "));
        Ok(())
    }

    fn set(&self, item: &mut Item, field: Field, cell: &str) -> crate::Result<()> {
        match field {
            Field::Date | Field::ReviewBy | Field::Deadline | Field::Until => {
                field.set(item, &conventions::date_text(cell), self.scale, self.dates)?;
            }
            Field::Detection => {
                item.detection = Some(Prob::read(cell, self.bare, self.scale)?.into())
            }
            Field::Credibility => {
                item.credibility = ach::credibility(cell).inspect(|_| item.provisional = true);
                item.credibility = item
                    .credibility
                    .take()
                    .map_or_else(|| Prob::read(cell, self.bare, self.scale), Ok)
                    .map(Some)?;
            }
            // There may be several columns of them.
            Field::Links => {
                let all = format!("{}\n{cell}", field.get(item));
                field.set(item, &all, self.scale, self.dates)?;
            }
            _ => field.set(item, cell, self.scale, self.dates)?,
        }
        Ok(())
    }

    /// Whether a row of a text file has spilled past its header, so that none of its cells can be
    /// trusted.
    pub fn has_slipped(&self, row: &Row, errors: &mut Vec<Error>) -> bool {
        self.is_text_file
            && row
                .spill(&self.layout.header)
                .map(|error| errors.push(error))
                .is_some()
    }

    /// Reports every bad cell of the row.
    pub fn item(&self, row: &Row) -> Result<exchange::Row, Vec<Error>> {
        let layout = self.layout;
        let mut errors = Vec::new();
        if row.width() > layout.header.width() && self.has_slipped(row, &mut errors) {
            return Err(errors);
        }
        let mut item = Item {
            assessment: self.assessment(row, &mut errors),
            ..Item::new(row.cell(layout.text), self.dates.today)
        };
        let is_rated = self.is_rated(row);
        item.provisional = is_rated && !self.is_partly_rated(row);
        let own_id = layout
            .id
            .and_then(|column| exported::own_id(row.cell(column)));
        let is_literal = |field: Field| match field.content() {
            Content::Remark | Content::Phrase => true,
            // An export leaves a blank empty, so there "NA" is somebody's name.
            Content::Name | Content::Marking | Content::Reference => {
                own_id.is_some() && layout.is_export()
            }
            Content::Report | Content::Sensors | Content::Value => false,
        };
        let is_given = |column: usize, field| {
            !row.cell(column).is_empty() && (is_literal(field) || !is_blank(row.cell(column)))
        };
        for &(column, field) in layout
            .fields
            .iter()
            .filter(|&&(column, field)| is_given(column, field))
        {
            errors.extend(
                self.set(&mut item, field, row.cell(column))
                    .err()
                    .map(|error| error.at(row.place(column))),
            );
        }
        for &(column, field) in &self.counts_on {
            let read = |cell: &str| self.dates.last_day(&conventions::date_text(cell));
            match optional(row.cell(column), read) {
                Ok(Some(day)) => field.count_on(&mut item, day),
                Ok(None) => {}
                Err(error) => errors.push(error.at(row.place(column))),
            }
        }
        for &column in &layout.markings {
            add_marking(&mut item, layout.header.cell(column), row.cell(column));
        }
        match layout.outcomes.map(|it| (it.read(row), it.column)) {
            Some((Ok(outcome), _)) => item.outcome = outcome,
            Some((Err(error), column)) => errors.push(error.at(row.place(column))),
            None if layout.test.is_some() => item.outcome = Outcome::Pending,
            None => {}
        }
        let mut settled = Ok(());
        if let Some(test) = &layout.test {
            test.assess(&mut item, row, self, &mut errors);
        } else if is_rated {
            settled = self.settle_ratings(&mut item, row);
        } else if item.assessment.is_ratios() {
            settled = self.settle_ratios(&mut item, row);
        }
        if let Err(error) = settled {
            errors.push(error.at(row.place(layout.text)));
            return Err(errors);
        }
        if let Some(column) = layout.retracted {
            item.retracted = optional(row.cell(column), yes_or_no)
                .map_err(|error| errors.push(error.at(row.place(column))))
                == Ok(Some(true));
        }
        // Our own ids number the items, and anyone else's are worth keeping in the notes.
        let foreign_id = layout
            .id
            .filter(|&column| own_id.is_none() && !row.cell(column).is_empty());
        let label = own_id.map(Label::Ours).or(foreign_id.map(|column| {
            Label::Theirs(note(layout.header.cell(column), row.cell(column)).into())
        }));
        let unheaded = (0..row.width()).filter(|&column| {
            layout.header.cell(column).is_empty()
                && column != layout.text
                && !layout.is_told(column)
        });
        for column in foreign_id
            .into_iter()
            .chain(layout.others.iter().copied())
            .chain(unheaded)
            .filter(|&column| !row.cell(column).is_empty())
        {
            let heading = Some(layout.header.cell(column))
                .filter(|heading| !heading.is_empty())
                .map_or_else(
                    || format!("Column {}", column_letters(column)),
                    String::from,
                );
            add_note(&mut item, &heading, row.cell(column));
        }
        errors.extend(
            item.check(&layout.hypotheses)
                .err()
                .map(|error| error.at(row.place(layout.text))),
        );
        let has = |field| {
            layout
                .field(field)
                .is_some_and(|column| is_given(column, field))
        };
        if errors.is_empty() {
            Ok(exchange::Row {
                item: Arc::new(item),
                given_in_case: Vec::new(),
                dated: has(Field::Date),
                has_outcome: layout.outcomes.is_some_and(|it| it.is_stated(row)),
                has_retracted: layout.retracted.is_some(),
                label,
            })
        } else {
            Err(errors)
        }
    }
}

/// `None` for a cell that says that there is no value.
#[inline(always)]
pub fn read_prob(cell: &str, bare: Option<Bare>, scale: &Scale) -> crate::Result<Option<Prob>> {
    if is_blank(cell) {
        return Ok(None);
    }
    match Prob::read(cell, bare, scale) {
        Ok(prob) => Ok(Some(prob)),
        Err(error) => Err(with_hint_for_a_date(error, cell)),
    }
}

#[cold]
fn with_hint_for_a_date(error: Error, cell: &str) -> Error {
    if crate::case::TypedDate::parse(cell).is_err() {
        return error;
    }
    error.fix("the spreadsheet may have turned a fraction into a date, so type it like 8 in 10")
}

fn add_marking(item: &mut Item, heading: &str, cell: &str) {
    if is_blank(cell) || cell.eq_ignore_ascii_case("none") {
        return;
    }
    let mark = marking::mark_under(heading, cell).unwrap_or(cell);
    item.classification = match item.classification.as_str() {
        "" => mark.to_owned(),
        own => marking::banner(own, [mark]),
    };
}

pub fn add_note(item: &mut Item, heading: &str, text: &str) {
    if !item.notes.is_empty() {
        item.notes += "; ";
    }
    item.notes += &note(heading, text);
}

fn note(heading: &str, text: &str) -> String {
    format!("{heading}: {text}")
}
