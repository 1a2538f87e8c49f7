use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::context::Context;
use crate::casework::caseload::Caseload;
use crate::casework::search::Query;
use crate::report::{Table, search};
use crate::{Result, refuse};

#[derive(Debug, Args)]
pub struct Search {
    /// Words that must all be there, in any order
    words: String,
    /// Case files, or folders of them [default: the cases on your desk]
    cases: Vec<PathBuf>,
}

impl Search {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let query = Query::new(&self.words);
        if query.is_empty() {
            refuse!("there is nothing to search for"; "give a word or two");
        }
        let caseload = Caseload::load(&context.case_files(&self.cases)?, &context.stamp());
        let out = &mut context.out;
        let mut all = Vec::new();
        for loaded in &caseload.cases {
            let case = loaded.model.case();
            let mut rows = Vec::new();
            for found in query.find_in(case) {
                let line = search::line(case, found);
                all.push(json!({
                    "file": loaded.path().to_string_lossy(),
                    "place": line.place,
                    "text": line.text,
                }));
                rows.push(vec![line.place, line.text]);
            }
            if !out.wants_json && !rows.is_empty() {
                out.line(loaded.path().display());
                out.banner(|| loaded.banner());
                let lines = Table::lines_of(["", ""], rows);
                out.lines(lines.iter().map(|line| format!("  {line}")));
            }
        }
        if out.wants_json {
            out.json(&json!({"found": all}))?;
        } else if all.is_empty() {
            out.line("Nothing matches.");
        }
        caseload.check_all_were_read()
    }
}
