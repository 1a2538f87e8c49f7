//! The interface for other Rust programs. It takes text, as a user would type it, and every change
//! goes through the journal, so nothing here can skip a check.

use std::path::Path;

use jiff::ZonedDateTime;

use crate::Result;
use crate::case::entry::{self, Slot};
use crate::case::{Change, DateReader, Field, Frame, Hypotheses, Hypothesis, Item, Scale};
use crate::inference::Model;
use crate::journal::{Journal, Stamp};

/// What a new case is about, and its possible answers.
#[derive(Clone, Debug)]
#[must_use]
pub struct Question {
    text: String,
    /// Each name, with its prior or nothing.
    hypotheses: Vec<(String, String)>,
}

impl Question {
    /// It needs two hypotheses or more, of which exactly one is true.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            hypotheses: Vec::new(),
        }
    }

    /// Adds a hypothesis. Those with no prior share what the others leave.
    pub fn hypothesis(self, name: &str) -> Self {
        self.hypothesis_with_prior(name, "")
    }

    /// Adds a hypothesis with a prior, such as "10%", "5-15%", "1 in 20" or "unlikely".
    pub fn hypothesis_with_prior(mut self, name: &str, prior: &str) -> Self {
        self.hypotheses.push((name.to_owned(), prior.to_owned()));
        self
    }

    fn frame(&self) -> Result<Frame> {
        let scale = Scale::standard();
        let named = entry::named_priors(&self.hypotheses, scale)?.into_iter();
        let hypotheses = named.map(|(name, prior)| Hypothesis::new(name, prior));
        Ok(Frame::new(
            &self.text,
            Hypotheses(hypotheses.collect()),
            scale,
        ))
    }
}

/// An item of evidence. Until it has a likelihood for every hypothesis, it is kept but not counted.
#[derive(Clone, Debug)]
#[must_use]
pub struct Evidence {
    text: String,
    likelihoods: Vec<(String, String)>,
    otherwise: Option<String>,
    fields: Vec<(Field, String)>,
}

impl Evidence {
    /// What was observed.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            likelihoods: Vec::new(),
            otherwise: None,
            fields: Vec::new(),
        }
    }

    /// How often this would be seen if the hypothesis were true, such as "80%" or "70-90%".
    pub fn likelihood(mut self, hypothesis: &str, chance: &str) -> Self {
        self.likelihoods
            .push((hypothesis.to_owned(), chance.to_owned()));
        self
    }

    /// The likelihood under every hypothesis that has none of its own.
    pub fn otherwise(mut self, chance: &str) -> Self {
        self.otherwise = Some(chance.to_owned());
        self
    }

    /// When it was observed, such as "2026-03-02" or "Feb 2026". Without one, it is today.
    pub fn date(self, date: &str) -> Self {
        self.with(Field::Date, date)
    }

    /// Who or what reported it.
    pub fn source(self, name: &str) -> Self {
        self.with(Field::Source, name)
    }

    fn with(mut self, field: Field, text: &str) -> Self {
        self.fields.push((field, text.to_owned()));
        self
    }

    fn item(&self, frame: &Frame, dates: DateReader) -> Result<Item> {
        let mut item = Item::new(&self.text, dates.today);
        for (field, text) in &self.fields {
            field.set(&mut item, text, &frame.scale, dates)?;
        }
        let mut typed = entry::named_slots(&self.likelihoods, frame)?;
        if let Some(chance) = &self.otherwise {
            typed.push((Slot::Otherwise, chance));
        }
        item.assessment = entry::with_likelihoods(&item.assessment, &typed, frame)
            .map_err(|errors| entry::first_error(errors, frame))?;
        Ok(item)
    }
}

/// A case and its audit trail, in a file that other programs may be writing too.
///
/// A call that fails has changed nothing.
#[derive(Debug)]
pub struct CaseFile {
    journal: Journal,
    author: String,
}

impl CaseFile {
    /// Writes a new case, and never over a file that is there. The trail names `author`.
    pub fn create(path: impl AsRef<Path>, question: &Question, author: &str) -> Result<Self> {
        let mut journal = Journal::begin(path.as_ref(), question.frame()?, &stamp(author))?;
        journal.save()?;
        Ok(Self::of(journal, author))
    }

    /// Opens a case, once its whole trail verifies. The trail names `author` for any change.
    pub fn open(path: impl AsRef<Path>, author: &str) -> Result<Self> {
        Ok(Self::of(Journal::open(path.as_ref())?, author))
    }

    fn of(journal: Journal, author: &str) -> Self {
        Self {
            journal,
            author: author.to_owned(),
        }
    }

    /// Logs an item, and gives the id by which the program knows it, such as "E3".
    pub fn add(&mut self, evidence: &Evidence) -> Result<String> {
        let stamp = stamp(&self.author);
        self.journal.commit(&stamp, "", |history| {
            let frame = history.case().frame();
            let dates = DateReader::on(history.today(&stamp).own).pinned(frame.as_of);
            Ok(Change::Add(evidence.item(frame, dates)?.into()).into())
        })?;
        let added = self.journal.history().last().additions();
        Ok(added.iter().map(ToString::to_string).collect())
    }

    /// Today's posterior, from the file as it was when it was opened or last changed here.
    pub fn estimate(&self) -> Estimate {
        Estimate(self.journal.history().model_now(&stamp(&self.author)))
    }
}

fn stamp(author: &str) -> Stamp {
    Stamp::new(author, &ZonedDateTime::now())
}

/// How likely each hypothesis is, given the evidence.
#[derive(Debug)]
pub struct Estimate(Model);

impl Estimate {
    /// From 0 to 1. A hypothesis that has parts is their sum.
    pub fn probability(&self, hypothesis: &str) -> Result<f64> {
        let model = &self.0;
        let id = model.case().hypotheses().find_active(hypothesis)?;
        let place = model.place(id);
        Ok(place.map_or(0.0, |place| model.posterior().p(place)))
    }

    /// Each hypothesis that has no parts, in the case's order. The probabilities sum to 1.
    pub fn probabilities(&self) -> impl Iterator<Item = (&str, f64)> {
        let model = &self.0;
        let leaves = model.leaves().iter();
        leaves.map(|&leaf| (&**model.name(leaf), model.posterior().p(leaf)))
    }
}
