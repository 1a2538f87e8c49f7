use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::Args;
use serde_json::json;

use super::ceiling_flag::CeilingFlag;
use super::context::{Context, require_case_file};
use super::output;
use super::saving::{self, ForceFlag};
use super::subject::{Loaded, Subject};
use crate::case::{Change, Name};
use crate::casework::briefing;
use crate::casework::disclosure::Output;
use crate::exchange::export;
use crate::journal::History;
use crate::report::brief::{self, Annex, Request};
use crate::text::quote;
use crate::{Result, refuse};

#[derive(Debug, Args)]
pub struct Report {
    #[command(flatten)]
    subject: Subject,
    /// The brief to write: .html, .md, or the chart alone as .svg or .png
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// Add the annex: every input, the conventions, the review, and the trail with all that was
    /// undone, retracted or reworded
    #[arg(long)]
    full: bool,
    /// Mark this briefing in the case, so that the next brief says what has changed since
    /// [default name: "Briefing of" and the date]
    #[arg(long, value_name = "NAME")]
    mark: Option<Option<String>>,
    #[command(flatten)]
    ceiling: CeilingFlag,
    #[command(flatten)]
    force: ForceFlag,
}

impl Report {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let input = Some(self.subject.file.as_path());
        let destination = self.force.destination(context, &self.output, input)?;
        let loaded = self.subject.load(context)?;
        let mark = self.name_to_mark(loaded)?;
        let request = Request {
            path: &self.output,
            annex: if self.full {
                Annex::Attached
            } else {
                Annex::Omitted
            },
            up_to: self.ceiling.up_to.as_deref(),
        };
        let brief = brief::make(loaded.material(), request, &AtomicBool::new(false))?;
        let brief = brief.unwrap_or_default();
        for finding in &brief.findings {
            output::to_stderr("review", finding);
        }
        output::notes(brief.notes);

        let Some((name, history)) = mark.zip(loaded.history.as_ref()) else {
            context.save(&destination, &brief.bytes)?;
            output::notes(self.offer_to_mark(loaded));
            return Ok(());
        };
        saving::save(&destination, &brief.bytes)?;
        output::notes([format!("wrote {}", self.output.display())]);
        self.mark(context, name.clone(), history.len())?;
        output::notes([format!("marked the briefing as {}", quote(&name))]);
        if context.out.wants_json {
            let written = self.output.to_string_lossy();
            context
                .out
                .json(&json!({"written": written, "marked": name}))?;
        }
        Ok(())
    }

    /// Fails before anything is written, if the briefing could not be marked afterwards.
    fn name_to_mark(&self, loaded: &Loaded) -> Result<Option<Name>> {
        let Some(typed) = &self.mark else {
            return Ok(None);
        };
        require_case_file(&self.subject.file)?;
        let viewpoint = &self.subject.viewpoint;
        if viewpoint.alternative.is_some() || viewpoint.as_of.is_some() {
            refuse!("a mark names a record of the main assessment, on its own date";
                "leave out --mark, or else --alternative and --as-of");
        }
        let present = loaded.material().present;
        let name = match typed {
            Some(typed) => Name::parse(typed)?,
            None => briefing::name(present, loaded.model.as_of())?,
        };
        present.clone().apply(Change::Mark(name.clone(), 1))?;
        Ok(Some(name))
    }

    fn mark(&self, context: &Context, name: Name, briefed: usize) -> Result<()> {
        let change = |history: &History| match self.subject.viewpoint.at {
            Some(_) => Ok(Change::Mark(name, briefed).into()),
            None => Ok(briefing::mark(history, name, briefed).into()),
        };
        let mut journal = context.open(&self.subject.file)?;
        let committed = journal.commit(&context.stamp(), "", change);
        output::notes(journal.take_notices());
        committed.map(drop)
    }

    fn offer_to_mark(&self, loaded: &Loaded) -> Option<String> {
        let history = loaded.history.as_ref()?;
        let is_of_the_present = self.subject.viewpoint.is_the_present();
        let last_mark = history.mark_before(history.len() + 1);
        let is_marked = last_mark.is_some_and(|(_, record)| record == history.len())
            && history.last().as_of() == loaded.model.as_of();
        (is_of_the_present && !is_marked && brief::is_page(&self.output)).then(|| {
            "if this brief goes out, add --mark, and the next will say what has changed since"
                .to_owned()
        })
    }
}

#[derive(Debug, Args)]
pub struct Export {
    #[command(flatten)]
    subject: Subject,
    /// The file to write: .csv, .xlsx, .json, .ron or .xmlbif
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    ceiling: CeilingFlag,
    #[command(flatten)]
    force: ForceFlag,
}

impl Export {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let input = Some(self.subject.file.as_path());
        let destination = self.force.destination(context, &self.output, input)?;
        let disclosure = self
            .ceiling
            .disclose(&self.subject, Output::Export, context)?;
        let exported = export::export(&disclosure.model, &self.output)?;
        output::notes(exported.notes);
        context.save(&destination, &exported.bytes)
    }
}
