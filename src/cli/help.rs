//! The program's own help, which lists the commands by the job that they do.

use clap::Command;
use clap::builder::StyledStr;

/// A test checks that every command is in one of these.
const JOBS: [(&str, &[&str]); 8] = [
    ("Start", &["demo", "new", "import"]),
    (
        "Log evidence",
        &[
            "add", "revise", "copy", "retract", "restore", "observe", "end", "undo", "redo",
        ],
    ),
    (
        "Frame the question, and weigh the sources",
        &[
            "set",
            "hypothesis",
            "prior",
            "baserate",
            "source",
            "cluster",
            "assumption",
        ],
    ),
    (
        "Read and challenge the estimate",
        &[
            "show",
            "explain",
            "review",
            "analyze",
            "watch",
            "search",
            "sources",
            "dossier",
            "assumptions",
            "alternative",
            "gut",
        ],
    ),
    (
        "Brief others, and look back",
        &["report", "export", "mark", "diff", "resolve", "score"],
    ),
    ("Teach", &["teach", "calc", "drill", "panel"]),
    (
        "Look after the file",
        &["log", "merge", "verify", "recover", "redact"],
    ),
    ("Set up your shell", &["completions", "man"]),
];

/// clap can only list commands in one run, so the list is written into its template.
pub fn grouped(program: Command) -> Command {
    let heading = *program.get_styles().get_header();
    let literal = *program.get_styles().get_literal();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (job, names) in JOBS {
        template += &format!("\n{heading}{job}:{heading:#}\n");
        for command in names.iter().filter_map(|it| program.find_subcommand(it)) {
            let name = command.get_name();
            let about = command.get_about().map(ToString::to_string);
            let about = about.unwrap_or_default();
            template += &format!("  {literal}{name:<11}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n");
    template += "{positionals}\n{options}{after-help}";
    program.help_template(StyledStr::from(template))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_one_job() {
        let program = crate::cli::definition();
        let mut declared: Vec<&str> = program.get_subcommands().map(Command::get_name).collect();
        let mut grouped = JOBS.map(|(_, names)| names).concat();
        declared.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, declared);
    }
}
