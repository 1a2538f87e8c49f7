//! The command line. Results go to standard output and everything else to standard error.

mod add;
mod aftermath;
mod alternative;
mod analyze;
mod assumption;
mod baserate;
mod calc;
mod ceiling_flag;
mod cluster;
mod conclusion_flags;
mod context;
mod copy;
mod counts_flags;
mod deadline_flags;
mod diff;
mod dossier;
mod drill;
mod end;
mod explain;
mod handouts;
mod help;
mod hypothesis;
mod import;
mod item_flags;
mod log;
mod manual;
mod merge;
mod milestones;
mod new;
mod observe;
mod open;
mod output;
mod panel;
mod panel_show;
mod prior;
mod provenance_flags;
mod recover;
mod redact;
mod report;
mod retract;
mod review;
mod revise;
mod room;
mod saving;
mod score;
mod search;
mod set;
mod sheet_flags;
mod show;
mod source;
mod spreading;
mod subject;
mod test_flags;
mod undo;
mod verify;
mod waiting;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::context::Context;
use crate::Result;

/// Bayesian evidence analysis in the terminal.
///
/// With no arguments, opens your desk: the recent cases, and what needs attention. With a FILE, opens it in the
/// workbench.
#[derive(Debug, Parser)]
#[command(
    name = "deciban",
    version,
    after_help = "New here? Try `deciban demo`. For one command, `deciban COMMAND --help`.",
    max_term_width = 110
)]
struct Cli {
    /// A case file, document or spreadsheet to open in the workbench
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result as JSON
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// Who to record as making a change [default: from the settings, or your login name]
    #[arg(
        long,
        global = true,
        env = "DECIBAN_AUTHOR",
        hide_env_values = true,
        value_name = "NAME",
        display_order = 901
    )]
    author: Option<String>,
    #[command(flatten)]
    sheet: sheet_flags::SheetFlags,
}

/// Declares each command once, with its help and the arguments whose `run` carries it out.
///
/// Only the command that was typed has its arguments built. That comes after its help is set, so a
/// doc comment on a struct of arguments would replace the help: give those a plain comment.
macro_rules! commands {
    ($($(#[$about:meta])+ $name:ident($arguments:ty),)*) => {
        #[derive(Debug, clap::Subcommand)]
        #[command(defer = true)]
        enum Command {
            $($(#[$about])+ $name($arguments),)*
        }

        impl Command {
            fn run(self, context: &mut $crate::cli::Context) -> $crate::Result<()> {
                match self {
                    $(Self::$name(arguments) => arguments.run(context),)*
                }
            }
        }
    };
}
use commands;

commands! {
    /// Open a scratch copy of an example
    Demo(open::Demo),
    /// Start a case
    New(new::New),
    /// Log an item of evidence
    Add(add::Add),
    /// Add a file's items to a case, creating the case if need be
    Import(import::Import),
    /// Bring in what was done to another copy of the case
    Merge(merge::Merge),
    /// Print the estimate
    Show(show::Show),
    /// Show how an item's numbers become its effect on the estimate
    Explain(explain::Explain),
    /// Say what it rests on, how sure it is, and what to collect next
    Analyze(analyze::Analyze),
    /// Look for where the estimate may be overconfident
    Review(review::Review),
    /// Write a brief
    Report(report::Report),
    /// Write the case as a spreadsheet, document or Bayesian network
    Export(report::Export),
    /// Change an item
    Revise(revise::Revise),
    /// Copy an item to another case, without its likelihoods
    Copy(copy::CopyItem),
    /// Say that a lasting fact has stopped being so
    End(end::End),
    /// Take items out of the estimate, keeping them on record
    Retract(retract::Retract),
    /// Bring retracted or undone items back
    Restore(retract::Restore),
    /// Reverse the latest change, whoever made it
    Undo(undo::Undo),
    /// Make an undone change again
    Redo(undo::Redo),
    /// Change the question, the priors, a deadline or a setting
    Set(set::Set),
    /// Add, split, label or retire a hypothesis, or set its warnings
    Hypothesis(hypothesis::Hypothesis),
    /// List the sources, and how far each moves the estimate
    Sources(source::Sources),
    /// Give each source's record across cases: its grades, and how often it was right
    Dossier(dossier::DossierArgs),
    /// Grade a source, doubt it, or retract all that it said
    Source(source::Judge),
    /// Group reports that retell one another, and name their origin
    Cluster(cluster::Cluster),
    /// List the assumptions, with the estimate if each fails
    Assumptions(assumption::Assumptions),
    /// Name an assumption, doubt it, or say which items rest on it
    Assumption(assumption::Assume),
    /// Say what needs attention, in one case or in many
    Watch(watch::Watch),
    /// Find words in any number of cases
    Search(search::Search),
    /// Mark a pending indicator seen or absent
    Observe(observe::Observe),
    /// List red-cell alternatives, or compare, apply or remove one
    Alternative(alternative::Alternative),
    /// Record an intuitive estimate, to compare with Bayes
    Gut(milestones::GutFeeling),
    /// Name a point in the trail, such as a briefing
    Mark(milestones::Mark),
    /// Say what changed between two points of the trail, why, and how far each change moved the
    /// estimate
    Diff(diff::Diff),
    /// Say how the case turned out, or annul it
    Resolve(milestones::Resolve),
    /// Score resolved cases or a table of forecasts, with calibration
    Score(score::Score),
    /// Work out a prior from a track record, or uncertain quantities
    Prior(prior::Prior),
    /// Fit rates to counts by region and period, and forecast the next
    Baserate(baserate::Baserate),
    /// Step through a case on a projector, or write its pictures for slides
    Teach(open::Teach),
    /// Do one update with no file, and print its tree
    Calc(calc::Calc),
    /// Practise on generated problems
    Drill(drill::Drill),
    /// Run a class or a Delphi panel
    Panel(panel::Panel),
    /// Print the audit trail
    Log(log::Log),
    /// Check that no record or attached file was changed or removed
    Verify(verify::Verify),
    /// Save all that can be saved of a damaged case, in a new file
    Recover(recover::Recover),
    /// Remove an item's words, a reason or the notes for good
    Redact(redact::Redact),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the man page, or write a page for every command
    Man(manual::Man),
}

/// The definition that help, completions, the man page and the command reference all come from.
pub fn definition() -> clap::Command {
    help::grouped(Cli::command())
}

/// Huge pages speed up a command on a large sheet. Before that, and in the workbench, they only
/// round memory up.
fn allow_huge_pages(_allow: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!_allow);
}

/// Runs the `deciban` program on this process's arguments.
pub fn run_program() -> ExitCode {
    allow_huge_pages(false);
    let cli = Cli::from_arg_matches(&definition().get_matches()).unwrap_or_else(|it| it.exit());
    if let (Some(file), Some(_)) = (&cli.file, &cli.command) {
        let message = format!("the command comes first, and {} after it", file.display());
        definition()
            .error(clap::error::ErrorKind::ArgumentConflict, message)
            .exit();
    }
    match run(cli) {
        Ok(status) => status,
        Err(error) => {
            output::to_stderr("error", &error.to_string());
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<ExitCode> {
    // Past a file-size limit, a write should fail like one to a full disk, rather than end the
    // process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let mut context = Context::new(cli.json, cli.author)?;
    waiting::begin();
    allow_huge_pages(true);
    let done = match cli.command {
        Some(command) => command.run(&mut context),
        None => open::workbench(&mut context, cli.file.as_deref(), &cli.sheet.options()),
    };
    let printed = context.out.flush();
    done.and(printed).map(|()| context.status)
}
