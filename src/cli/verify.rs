use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::context::{Context, require_case_file};
use super::output;
use crate::casework::attachments::{self, CaseFolder, CheckedFile, FileState};
use crate::casework::disclosure::Covers;
use crate::journal::{Audit, Entry, History, Kind};
use crate::text::{count, list};
use crate::{Result, refuse};

#[derive(Debug, Args)]
#[command(
    after_help = "The chain has no key. Anyone can rewrite all of it, or cut records off its end, \
        and it will still verify. Only a head hash that you kept elsewhere shows that this has not \
        happened."
)]
pub struct Verify {
    /// The case file
    case: PathBuf,
    /// A head hash noted earlier, or its first 12 or more digits. The case must still hold that
    /// record
    #[arg(long, value_name = "HASH")]
    head: Option<String>,
    /// Check the records alone, as for a case that came without its attached files
    #[arg(long)]
    no_files: bool,
}

pub fn note_torn(audit: &Audit) {
    output::notes(audit.torn_notice());
}

impl Verify {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        let checked = Audit::of(&self.case).map(|audit| {
            note_torn(&audit);
            let kept = audit.damage.clone().map_or(Ok(()), Err).and_then(|()| {
                self.head
                    .as_ref()
                    .map(|head| find(&audit.history, head.trim()))
                    .transpose()
            });
            (audit, kept)
        });
        let (audit, kept) = match checked {
            Ok(checked) => checked,
            Err(error) if context.out.wants_json => {
                return context
                    .out
                    .json(&json!({"sound": false, "records": 0, "problem": error.to_string()}))
                    .and(Err(error));
            }
            Err(error) => return Err(error),
        };
        let records = audit.history.len();
        let head = audit
            .history
            .last()
            .hash
            .map(|hash| hash.to_string())
            .unwrap_or_default();
        let case = audit.history.case();
        let mut files = Vec::new();
        if kept.is_ok() && !self.no_files {
            files = attachments::check_all(case, &CaseFolder::of(&self.case));
        }
        let is_amiss = |it: &&CheckedFile| it.state != FileState::Intact;
        let amiss: Vec<&CheckedFile> = files.iter().filter(is_amiss).collect();
        if context.out.wants_json {
            let kept_record = kept.as_ref().ok();
            let problem = kept.as_ref().err().map(ToString::to_string);
            context.out.json(&json!({
                "sound": kept.is_ok(),
                "records": records,
                "head": head,
                "head_record": kept_record,
                "redacted": redacted(&audit.history).collect::<Vec<_>>(),
                "torn_bytes": audit.torn.len(),
                "problem": problem,
                "files": files.iter().map(file_json).collect::<Vec<_>>(),
            }))?;
        } else if let Ok(kept) = kept {
            if !amiss.is_empty() {
                let covers = Covers::of(case, Some(&audit.history));
                context.out.banner(|| covers.banner_over(case, false));
            }
            context.out.lines([
                format!("Sound: {}.", count(records, "record")),
                format!("Head: {head}"),
            ]);
            context.out.lines(kept.map(|n| match records - n {
                0 => "That is the head you kept.".to_owned(),
                later => format!(
                    "The head you kept is record {n}. It vouches for nothing in the {} since.",
                    count(later, "record")
                ),
            }));
            context.out.lines(redactions(&audit.history));
            context.out.lines(file_lines(files.len(), &amiss));
        }
        kept?;
        refuse_if_any(&amiss)
    }
}

fn file_json(checked: &CheckedFile) -> Value {
    json!({
        "item": checked.item.to_string(),
        "path": checked.file.path,
        "state": checked.state.key(),
    })
}

fn file_lines(attached: usize, amiss: &[&CheckedFile]) -> Vec<String> {
    let mut lines = Vec::new();
    if attached > 0 {
        let intact = attached - amiss.len();
        lines.push(format!(
            "Attached files as recorded: {intact} of {attached}."
        ));
    }
    for CheckedFile { item, file, state } in amiss {
        lines.push(format!("  {item}: {} {}.", file.path, state.predicate()));
    }
    lines
}

fn refuse_if_any(amiss: &[&CheckedFile]) -> Result<()> {
    let files = count(amiss.len(), "attached file");
    if amiss.is_empty() {
        Ok(())
    } else if amiss.iter().all(|it| it.state == FileState::Gone) {
        refuse!("the records are sound, but {files} cannot be found";
            "paths start from the case's folder, so move the files with the case, or pass --no-files")
    } else {
        refuse!("the records are sound, but {files} cannot be vouched for";
            "put back what was recorded, or record a file afresh with `deciban revise --attach`")
    }
}

fn redacted(history: &History) -> impl Iterator<Item = usize> {
    let rewritten = history.entries().iter().filter(|entry| entry.is_redacted);
    rewritten.map(|entry| entry.n)
}

/// A hash from before a redaction cannot tell what that redaction did, so its extent is given.
fn redactions(history: &History) -> Option<String> {
    let is_redaction = |entry: &&Entry| matches!(entry.kind, Kind::Redacted(_));
    let last = history.entries().iter().rfind(is_redaction)?;
    redacted(history).next()?;
    Some(format!(
        "Words were removed from {}. For what those records now say, only a head from #{} on \
         vouches.",
        list(redacted(history).map(|n| format!("#{n}"))),
        last.n
    ))
}

fn find(history: &History, head: &str) -> Result<usize> {
    if !(12..=64).contains(&head.len()) || !head.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        refuse!("--head: \"{head}\" is not a hash"; "give 12 to 64 hexadecimal digits");
    }
    match history
        .entries()
        .iter()
        .find(|entry| entry.hash.is_some_and(|hash| hash.starts_with(head)))
    {
        Some(entry) => Ok(entry.n),
        None => {
            refuse!(
                "no record has the hash {head}: the case was cut short or rewritten, or the hash \
                 is another case's"
            )
        }
    }
}
