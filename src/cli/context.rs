//! What every command shares: the settings, the clock, and the way to change a case.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::aftermath;
use super::output::{self, Output};
use crate::analysis::subject;
use crate::case::entry;
use crate::case::{Case, Change, DateReader, Name, Prob, Scale, When};
use crate::casework::outputs::Destination;
use crate::casework::{alternatives, caseload};
use crate::inference::Model;
use crate::journal::{self, History, Journal, Request, Stamp, Today};
use crate::report::{clock, trail, words};
use crate::settings::Settings;
use crate::{Result, refuse};

#[derive(Debug)]
pub struct Context {
    pub settings: Settings,
    pub now: ZonedDateTime,
    pub out: Output,
    /// How the process ends, if the command does not fail.
    pub status: ExitCode,
    /// The dates of the case that was opened last.
    today: RefCell<Today>,
}

impl Context {
    pub fn new(json: bool, author: Option<String>) -> Result<Self> {
        let mut settings = Settings::load()?;
        if let Some(author) = author.filter(|author| !author.trim().is_empty()) {
            settings.author = author;
        }
        let now = ZonedDateTime::now();
        Ok(Self {
            settings,
            today: RefCell::new(Today::alone(now.date())),
            now,
            out: Output::new(json),
            status: ExitCode::SUCCESS,
        })
    }

    /// The date of what the user enters. It is not the date on which to evaluate a case.
    pub fn today(&self) -> Date {
        self.today.borrow().own
    }

    /// A state that the open case has, or that this user's change would give it.
    pub fn preview(&self, case: &Case) -> Model {
        let today = self.today.borrow().for_preview();
        Model::new(case.clone(), case.as_of(today))
    }

    /// The date on which everyone evaluates this case, unless it pins one.
    pub fn date_of(&self, history: &History) -> Date {
        history.today(&self.stamp()).case
    }

    /// Takes the dates of a case that has been opened, and warns if a clock is wrong.
    pub fn follow(&self, history: &History) {
        let today = history.today(&self.stamp());
        if let Some(doubt) = &today.doubt {
            output::to_stderr("warning", &clock::doubt(doubt));
        }
        self.today.replace(today);
    }

    /// Reads the dates that the user types into a case.
    pub fn date_reader(&self, case: &Case) -> DateReader {
        DateReader::on(self.today()).pinned(case.frame().as_of)
    }

    /// The day that `--date` gives, or else one after every item that counts, a colleague's too.
    pub fn closing_date_in(&self, case: &Case, typed: Option<&str>) -> Result<Date> {
        match typed.map(|text| self.date_reader(case).day_reached(text)) {
            Some(day) => day.map_err(|error| error.at("--date")),
            None => Ok(case.as_of(self.today.borrow().for_preview())),
        }
    }

    /// The date that `--date` gives an item, or else the pinned date, or else the user's own.
    pub fn date_in(&self, case: &Case, typed: Option<&str>) -> Result<When> {
        let dates = self.date_reader(case);
        typed.map_or(Ok(dates.today.into()), |text| {
            dates.event(text).map_err(|error| error.at("--date"))
        })
    }

    pub fn stamp(&self) -> Stamp {
        Stamp::new(&self.settings.author, &self.now)
    }

    /// Opens a case file, and says if a change of model has moved its estimate.
    pub fn open(&self, path: &Path) -> Result<Journal> {
        let journal = Journal::open(path)?;
        self.follow(journal.history());
        output::notes(
            self.settings
                .upgrade_notice(journal.history(), self.date_of(journal.history())),
        );
        Ok(journal)
    }

    /// The cases in these files and folders or, if none is named, those on the user's desk.
    pub fn case_files(&self, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if !named.is_empty() {
            return caseload::case_files(named);
        }
        let recent = self.settings.recent().cases();
        if recent.is_empty() {
            refuse!("there are no cases on your desk"; "name the case files, or their folder");
        }
        Ok(recent)
    }

    /// Writes an output, and says so.
    pub fn save(&mut self, destination: &Destination, bytes: &[u8]) -> Result<()> {
        super::saving::save(destination, bytes)?;
        self.written(&destination.path)
    }

    pub fn written(&mut self, path: &Path) -> Result<()> {
        output::notes([format!("wrote {}", path.display())]);
        if self.out.wants_json {
            self.out.json(&json!({"written": path.to_string_lossy()}))
        } else {
            Ok(())
        }
    }

    /// Reports the record that was just committed. As JSON, its keys are added to those of `found`.
    pub fn acknowledge(
        &mut self,
        history: &History,
        model: Option<&Model>,
        mut found: Value,
    ) -> Result<()> {
        let entry = history.last();
        if model.is_some() {
            for warning in trail::warnings(history, entry).iter() {
                output::to_stderr("warning", warning);
            }
            aftermath::of_last_record(history);
        }
        if !self.out.wants_json {
            self.out.line(model.map_or_else(
                || "Nothing changed.".to_owned(),
                |_| format!("#{} {}", entry.n, trail::summary(history, entry)),
            ));
            return Ok(());
        }
        let step = history.whole_step(entry);
        let added = step
            .items
            .iter()
            .filter(|item| model.is_some() && item.before.is_none());
        let posterior = match model {
            Some(model) => model.posterior().probabilities(),
            None => Model::new(
                history.case().clone(),
                history.case().as_of(self.date_of(history)),
            )
            .posterior()
            .probabilities(),
        };
        let keys = json!({
            "changed": model.is_some(),
            "record": entry.n,
            "action": model.map(|_| trail::action(history, entry)),
            "added": added.map(|item| item.id.to_string()).collect::<Vec<_>>(),
            "hypotheses": history.case().hypotheses().names(),
            "posterior": posterior,
            "head": entry.hash.map(|hash| hash.to_string()),
        });
        for (key, value) in keys.as_object().into_iter().flatten() {
            found[key] = value.clone();
        }
        self.out.json(&found)
    }
}

/// Refuses a document or sheet where only a case file will do.
pub fn require_case_file(path: &Path) -> Result<()> {
    if path.is_file() && !journal::is_case_file(path) && crate::exchange::is_readable(path) {
        refuse!(
            "{} is not a case file, so it has no trail and cannot be changed", path.display();
            "make one from it with `deciban import {} {}`",
            path.with_extension("case").display(),
            path.display()
        );
    }
    Ok(())
}

// The case that a command changes.
#[derive(Debug, Args)]
pub struct Target {
    /// The case file
    pub case: PathBuf,
    /// Why, for the audit trail
    #[arg(
        long,
        default_value = "",
        hide_default_value = true,
        display_order = 800
    )]
    pub reason: String,
    /// Make the change in this red-cell alternative only, starting it if need be
    #[arg(long, value_name = "NAME", display_order = 801)]
    pub alternative: Option<String>,
}

impl Target {
    /// Commits what `decide` makes of the case's latest state, and reports it.
    pub fn commit(
        &self,
        context: &mut Context,
        found: Value,
        decide: impl FnOnce(&History, &Context) -> Result<Request>,
    ) -> Result<Option<Model>> {
        require_case_file(&self.case)?;

        let mut journal = context.open(&self.case)?;
        let committed = journal.commit(&context.stamp(), &self.reason, |history| {
            decide(history, context)
        });
        output::notes(journal.take_notices());
        let model = committed?;
        context.acknowledge(journal.history(), model.as_ref(), found)?;
        // Freeing a large case piece by piece would only delay the exit.
        std::mem::forget(journal);
        Ok(model)
    }

    pub fn change(
        &self,
        context: &mut Context,
        decide: impl FnOnce(&Case, &Context) -> Result<Change>,
    ) -> Result<()> {
        self.change_and_note(context, decide, |_| Vec::new())
    }

    /// As [`Self::change`], with notes on the case or alternative as it then stands, changed or
    /// not.
    pub fn change_and_note(
        &self,
        context: &mut Context,
        decide: impl FnOnce(&Case, &Context) -> Result<Change>,
        notes: impl FnOnce(&Model) -> Vec<String>,
    ) -> Result<()> {
        let name = self.alternative.as_deref().map(Name::parse).transpose()?;
        let mut before = None;
        let committed = self.commit(context, Value::Null, |history, context| {
            let case = history.case();
            before = Some(case.clone());
            let Some(name) = &name else {
                return decide(case, context).map(Request::from);
            };
            alternatives::amend(case, name, context.today(), |view| decide(view, context))
                .map(Request::from)
        })?;
        let evaluate = |case: Case| context.preview(&case);
        let Some(model) = committed.or_else(|| before.map(evaluate)) else {
            return Ok(());
        };
        let Some(name) = name else {
            output::notes(notes(&model));
            return Ok(());
        };
        let alternative = evaluate(model.case().alternative(&name)?.0);
        output::notes([format!(
            "in the alternative, {}",
            words::judgment(&alternative, alternative.posterior(), subject(&model))
        )]);
        output::notes(notes(&alternative));
        Ok(())
    }

    /// For what only the case itself can take: an undo, an import or a new name for a record.
    pub fn request(
        &self,
        context: &mut Context,
        decide: impl FnOnce(&History, &Context) -> Result<Request>,
    ) -> Result<Option<Model>> {
        self.require_main()?;
        self.commit(context, Value::Null, decide)
    }

    pub fn require_main(&self) -> Result<()> {
        if self.alternative.is_some() {
            refuse!("this cannot be done to an alternative alone"; "leave out --alternative");
        }
        Ok(())
    }
}

/// Splits `NAME=VALUE` at its last equals sign, since a name may hold one and a value never does.
pub fn pair(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// Reads `NAME` or `NAME=P` for each of a family of hypotheses.
pub fn named_priors(given: &[String], scale: &Scale) -> Result<Vec<(Name, Option<Prob>)>> {
    let pairs = given
        .iter()
        .map(|text| text.rsplit_once('=').unwrap_or((text, "")));
    entry::named_priors(&pairs.collect::<Vec<_>>(), scale)
}
