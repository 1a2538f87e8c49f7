use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::context::{Context, Target};
use super::output;
use super::sheet_flags::SheetFlags;
use crate::Result;
use crate::case::Case;
use crate::casework::import::{Choices, Difference, ImportFile, Lookalikes, Plan, Verdict};
use crate::casework::merge::{OtherCopy, Side};
use crate::exchange::Reading;
use crate::journal::Journal;
use crate::report::import as words;

#[derive(Debug, Args)]
pub struct Import {
    #[command(flatten)]
    target: Target,
    /// A case document or a spreadsheet. For standard input, give -
    file: PathBuf,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Where the file and the case conflict, take the file's value
    #[arg(long)]
    overrule: bool,
    /// What to do with rows that may or may not be items which the case already has
    #[arg(long, value_name = "AS")]
    lookalikes: Option<TakenAs>,
    #[command(flatten)]
    sheet: SheetFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TakenAs {
    /// Add them
    New,
    /// Revise the items that they look like
    Same,
}

impl Import {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let path = &self.target.case;
        super::context::require_case_file(path)?;
        self.target.require_main()?;
        let mut existing = path.exists().then(|| context.open(path)).transpose()?;
        if let Some(journal) = &mut existing
            && let Some(copy) = OtherCopy::read_if_related(&self.file, journal.history())?
        {
            let merge = super::merge::MergeJob {
                copy,
                prefer: self.overrule.then_some(Side::Theirs),
                dry_run: self.dry_run,
                reason: &self.target.reason,
            };
            return merge.run(context, journal);
        }
        let options = self.sheet.options();
        let reading = Reading {
            options: &options,
            ..context.settings.reading(context.today())
        };
        let history = existing.as_ref().map(Journal::history);
        let mut file = ImportFile::read(&self.file, history, reading)?;
        file.find_files(path, history);
        output::notes(file.notes().to_vec());
        let mut journal = existing.map_or_else(|| file.begin(path, &context.stamp()), Ok)?;
        let choices = Choices {
            overrule: self.overrule,
            lookalikes: self.lookalikes.map(|taken_as| match taken_as {
                TakenAs::New => Lookalikes::New,
                TakenAs::Same => Lookalikes::Same,
            }),
        };
        if self.dry_run {
            return preview(
                context,
                &file.plan(journal.history(), choices)?,
                journal.case(),
            );
        }
        let mut plan = Plan::default();
        let mut notes = Vec::new();
        let model = journal.commit(&context.stamp(), &self.target.reason, |history| {
            plan = file.plan(history, choices)?;
            notes = afterword(&plan, history.case());
            Ok(plan.change().into())
        })?;
        // A file with no items still makes a case.
        journal.save()?;
        output::notes(journal.take_notices().into_iter().chain(notes));
        context.acknowledge(journal.history(), model.as_ref(), findings(&plan))?;
        // Freeing a large case piece by piece would only delay the exit.
        std::mem::forget((journal, model, file, plan));
        Ok(())
    }
}

/// What the record's own line does not say. `case` is as it was before the import.
fn afterword(plan: &Plan, case: &Case) -> Vec<String> {
    const MOST: usize = 40;
    let mut notes = words::remarks(plan);
    let mut open = words::open_points(plan, case);
    notes.extend(open.by_ref().take(MOST));
    match open.count() {
        0 => {}
        more => notes.push(format!("and {more} more, which --dry-run lists")),
    }
    notes.extend(ways_out(plan));
    if plan.unchanged > 0 {
        notes.push(words::summary(plan));
    }
    notes
}

fn ways_out(plan: &Plan) -> Vec<String> {
    let mut ways = Vec::new();
    if plan.conflicts().next().is_some() {
        ways.push("--overrule takes the file's side of each conflict".to_owned());
    }
    if !plan.lookalikes.is_empty() {
        ways.push(
            "--lookalikes new adds the rows left out, and --lookalikes same revises the items \
             that they look like"
                .to_owned(),
        );
    }
    ways
}

/// The keys that an import and its dry run share.
fn findings(plan: &Plan) -> Value {
    let difference = |difference: &Difference| {
        json!({
            "id": difference.item.map(|id| id.to_string()),
            "what": difference.what,
            "case": difference.in_case,
            "file": difference.in_file,
            "verdict": match difference.verdict {
                Verdict::Taken => "taken",
                Verdict::Kept => "kept",
                Verdict::Conflict(_) => "conflict",
                Verdict::Overruled => "overruled",
            },
        })
    };
    let lookalikes = plan.lookalikes.iter();
    let lookalikes = lookalikes.map(|it| json!({"text": it.row.text, "like": it.like.to_string()}));
    json!({
        "differences": Vec::from_iter(plan.differences.iter().map(difference)),
        "conflicts": plan.conflicts().count(),
        "lookalikes": Vec::from_iter(lookalikes),
        "gone": Vec::from_iter(plan.gone.iter().map(ToString::to_string)),
    })
}

fn preview(context: &mut Context, plan: &Plan, before: &Case) -> Result<()> {
    let case = before.with(plan.change())?;
    let model = context.preview(&case);
    model.check()?;
    output::notes(words::remarks(plan));
    if context.out.wants_json {
        let additions = plan.added.iter();
        let additions =
            additions.map(|(id, item)| json!({"id": id.to_string(), "text": item.text}));
        let mut found = findings(plan);
        found["changed"] = json!(false);
        found["would_add"] = json!(plan.added.len());
        found["would_revise"] = json!(plan.revised);
        found["already_there"] = json!(plan.unchanged);
        found["additions"] = additions.collect();
        found["hypotheses"] = json!(case.hypotheses().names());
        found["posterior"] = json!(model.posterior().probabilities());
        return context.out.json(&found);
    }
    let summary = words::summary(plan);
    context
        .out
        .line(format!("Dry run, nothing written: {summary}."));
    let points = words::every_point(plan, before);
    context.out.lines(points.map(|point| format!("  {point}")));
    context.out.lines(ways_out(plan));
    context
        .out
        .lines(["The case would then read:".to_owned(), String::new()]);
    super::show::print(&mut context.out, &model, model.posterior(), false)
}
