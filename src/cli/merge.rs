use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::context::{Context, require_case_file};
use super::output;
use crate::casework::merge::{Conflict, MergeOutcome, OtherCopy, Plan, Side};
use crate::journal::Journal;
use crate::report::merge::{self, SideBySide};
use crate::text::{count, pad};
use crate::{Result, refuse};

#[derive(Debug, Args)]
#[command(
    after_help = "With a conflict and no --prefer, it changes nothing, lists the conflicts and \
        fails. The workbench's merge command settles them one by one."
)]
pub struct Merge {
    /// The case file
    case: PathBuf,
    /// Another copy of the same case, which is left as it is
    copy: PathBuf,
    /// Whose value stands wherever both copies changed one
    #[arg(long, value_name = "SIDE")]
    prefer: Option<Prefer>,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// What the trail calls the copy [default: its file's name]
    #[arg(long, value_name = "NAME")]
    copy_name: Option<String>,
    /// Why, for the audit trail
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Prefer {
    Ours,
    Theirs,
}

impl Merge {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        let mut journal = context.open(&self.case)?;
        let mut copy = OtherCopy::read(&self.copy, journal.history())?;
        if let Some(name) = self.copy_name {
            copy.name = name;
        }
        let job = MergeJob {
            copy,
            prefer: self.prefer.map(|prefer| match prefer {
                Prefer::Ours => Side::Ours,
                Prefer::Theirs => Side::Theirs,
            }),
            dry_run: self.dry_run,
            reason: &self.reason,
        };
        job.run(context, &mut journal)
    }
}

/// A merge as asked for by `merge`, or by `import` of a copy.
#[derive(Debug)]
pub struct MergeJob<'a> {
    pub copy: OtherCopy,
    pub prefer: Option<Side>,
    pub dry_run: bool,
    pub reason: &'a str,
}

impl MergeJob<'_> {
    pub fn run(&self, context: &mut Context, journal: &mut Journal) -> Result<()> {
        let stamp = context.stamp();
        if self.dry_run {
            return self.preview(context, &self.copy.preview(journal, &stamp)?);
        }
        let outcome = self
            .copy
            .merge_into(journal, &stamp, self.reason, |_| self.prefer);
        output::notes(journal.take_notices());
        let history = journal.history();
        match outcome? {
            MergeOutcome::NothingNew => {
                output::notes([format!("the case holds all that {} does", self.copy.name)]);
                context.acknowledge(history, None, json!({"merged": 0, "conflicts": []}))
            }
            MergeOutcome::Unsettled(plan) => {
                let mut found = keys(&plan);
                found["changed"] = false.into();
                found["merged"] = 0.into();
                if context.out.wants_json {
                    context.out.json(&found)?;
                } else {
                    print_conflicts(context, &plan);
                }
                refuse!("{}, so nothing was merged", count(plan.conflicts.len(), "conflict");
                    "settle them one by one in the workbench, or all at once with `deciban merge \
                     CASE COPY --prefer ours` or `--prefer theirs`")
            }
            MergeOutcome::Merged(merged) => {
                if !context.out.wants_json {
                    print_conflicts(context, &merged.plan);
                }
                output::notes(merge::notes(&merged));
                let model = history.model_at(history.len())?;
                context.acknowledge(history, Some(&model), keys(&merged.plan))
            }
        }
    }

    fn preview(&self, context: &mut Context, plan: &Plan) -> Result<()> {
        let choices = vec![self.prefer.unwrap_or(Side::Ours); plan.conflicts.len()];
        let case = plan.outcome(&choices)?;
        let model = context.preview(&case);
        model.check()?;
        if context.out.wants_json {
            let mut found = keys(plan);
            found["changed"] = false.into();
            found["hypotheses"] = json!(case.hypotheses().names());
            found["posterior"] = json!(model.posterior().probabilities());
            return context.out.json(&found);
        }
        output::notes(merge::renumbering(plan));
        print_conflicts(context, plan);
        let unsettled = match (self.prefer, plan.conflicts.is_empty()) {
            (None, false) => "Keeping its own values, the",
            _ => "The",
        };
        context.out.line(format_args!(
            "Dry run, nothing written: {} to bring, with {}. {unsettled} case would then read:",
            count(plan.new_records(), "record"),
            count(plan.conflicts.len(), "conflict"),
        ));
        context.out.line("");
        super::show::print(&mut context.out, &model, model.posterior(), false)
    }
}

fn keys(plan: &Plan) -> Value {
    let mut conflicts = Vec::new();
    for conflict in &plan.conflicts {
        let shown = SideBySide::of(plan, conflict);
        for row in shown.rows {
            conflicts.push(json!({
                "what": row.subject,
                "ours": row.ours,
                "theirs": row.theirs,
                "ours_by": shown.ours_by,
                "theirs_by": shown.theirs_by,
            }));
        }
    }
    let mut renumbered = serde_json::Map::new();
    for (theirs, ours) in plan.renumbered() {
        renumbered.insert(theirs.to_string(), ours.to_string().into());
    }
    json!({"merged": plan.new_records(), "renumbered": renumbered, "conflicts": conflicts})
}

fn print_conflicts(context: &mut Context, plan: &Plan) {
    for conflict in &plan.conflicts {
        context.out.lines(conflict_lines(plan, conflict));
        context.out.line("");
    }
}

/// Two columns that wrap, so that no part of a long text is hidden from whoever chooses.
fn conflict_lines(plan: &Plan, conflict: &Conflict) -> Vec<String> {
    const COLUMN: usize = 37;
    let side_by_side = |ours: &str, theirs: &str| {
        let wrap = |text| textwrap::wrap(text, COLUMN);
        let ours = wrap(ours);
        let theirs = wrap(theirs);
        let line = |row: usize| {
            let left = pad(ours.get(row).map_or("", |it| it), COLUMN);
            let right = theirs.get(row).map_or("", |it| it);
            format!("  {left} │ {right}").trim_end().to_owned()
        };
        let rows = 0..ours.len().max(theirs.len());
        rows.map(line).collect::<Vec<_>>()
    };
    let shown = SideBySide::of(plan, conflict);
    let mut lines = Vec::from_iter(merge::item_in_conflict(plan, conflict));
    for row in &shown.rows {
        lines.push(format!("{}:", row.subject));
        let ours = format!("ours: {}", row.ours);
        lines.extend(side_by_side(&ours, &format!("theirs: {}", row.theirs)));
    }
    lines.extend(side_by_side(&shown.ours_by, &shown.theirs_by));
    lines
}
