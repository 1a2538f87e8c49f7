use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::context::Context;
use super::output;
use crate::case::{Case, Name};
use crate::casework::caseload::{Appearance, Caseload, Dossier, Dossiers, Stage, Unreadable};
use crate::report::{Table, dossier};
use crate::text::{count, quote};
use crate::{Error, Result, journal};

#[derive(Debug, Args)]
pub struct DossierArgs {
    /// Case files, or folders of them [default: the cases on your desk]
    cases: Vec<PathBuf>,
    /// Give this source's record, case by case
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
}

impl DossierArgs {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let caseload = Caseload::load(&context.case_files(&self.cases)?, &context.stamp());
        let printed = self.print(context, &Dossiers::of(&caseload));
        // A case that cannot be read may be why a source was not found.
        caseload.check_all_were_read().and(printed)
    }

    fn print(&self, context: &mut Context, all: &Dossiers) -> Result<()> {
        output::notes(all.older_copies.iter().map(dossier::older_copy));
        let name = self.source.as_deref().map(Name::parse).transpose()?;
        let wanted = name.map(|name| {
            let missing = Error::not_found(format!("no case has a source called {name}"));
            all.get(&name)
                .ok_or(missing.fix("leave out --source to list them"))
        });
        let wanted = wanted.transpose()?;
        if context.out.wants_json {
            let shown = wanted.map_or_else(|| all.all().collect(), |one| vec![one]);
            let copies = all.older_copies.iter();
            return context.out.json(&json!({
                "cases": all.cases,
                "sources": shown.into_iter().map(json).collect::<Vec<_>>(),
                "older_copies": copies.map(|it| it.path.to_string_lossy()).collect::<Vec<_>>(),
                "unreadable": unreadable_json(&all.unreadable),
            }));
        }
        context
            .out
            .lines(wanted.map_or_else(|| overview(all), case_by_case));
        Ok(())
    }
}

fn overview(all: &Dossiers) -> Vec<String> {
    if all.all().next().is_none() {
        return vec![format!(
            "No source is named in {}.",
            count(all.cases, "case")
        )];
    }
    let row = |source: &Dossier| {
        let appearances = &source.appearances;
        let items: usize = appearances.iter().map(|it| it.items + it.retracted).sum();
        let latest = match source.burns().count() {
            0 => source.latest_grade().map(dossier::standing),
            burns => Some(format!("burned in {burns}")),
        };
        vec![
            source.name.to_string(),
            appearances.len().to_string(),
            items.to_string(),
            latest.unwrap_or_default(),
            dossier::tally(source.record()).unwrap_or_default(),
        ]
    };
    let headings = [
        "Source",
        ">Cases",
        ">Items",
        "Latest grade",
        "Pointed toward the truth in",
    ];
    Table::lines_of(headings, all.all().map(row))
}

fn case_by_case(source: &Dossier) -> Vec<String> {
    let row = |appearance: &Appearance| {
        vec![
            appearance.case.to_string(),
            dossier::standing(appearance),
            dossier::items(appearance),
            dossier::outcome(appearance).to_owned(),
        ]
    };
    let cases = count(source.appearances.len(), "case");
    let mut lines = vec![format!("{} is in {cases}.", source.name)];
    lines.extend(dossier::burned(source).map(|sentence| sentence + "."));
    lines.extend([dossier::record(source), String::new()]);
    lines.extend(Table::lines_of(
        ["Case", "Grade", "Said", "Outcome"],
        source.appearances.iter().map(row),
    ));
    lines
}

fn json(source: &Dossier) -> Value {
    let appearance = |it: &Appearance| {
        json!({
            "file": it.case.path.to_string_lossy(),
            "marking": it.case.marking,
            "state": match it.stage {
                Stage::Open => "open",
                Stage::Resolved => "resolved",
                Stage::Annulled => "annulled",
            },
            "items": it.items,
            "retracted": it.retracted,
            "retellings": it.retellings,
            "grade": it.grading.grade,
            "trust": it.grading.trust.as_ref().map(|trust| trust.mid()),
            "category": it.grading.category,
            "burned": it.is_burned(),
            "pointed": it.showing.map(|showing| showing.pointed),
            "reports": it.showing.map(|showing| showing.reports),
        })
    };
    let record = source.record();
    json!({
        "name": source.name,
        "burned": source.is_burned(),
        "record": {"cases": record.cases, "reports": record.reports, "too_few": record.is_too_few()},
        "appearances": source.appearances.iter().map(appearance).collect::<Vec<_>>(),
    })
}

pub fn unreadable_json(cases: &[Unreadable]) -> Vec<Value> {
    let json = |it: &Unreadable| json!({"file": it.path.to_string_lossy(), "why": it.why.what()});
    cases.iter().map(json).collect()
}

/// Says if the recent cases have burned a source of the case at `path`, or have a grade to offer.
pub fn note_what_others_know(context: &Context, path: &Path, case: &Case, name: &Name) {
    if case.frame().source(name).is_burned() {
        return output::to_stderr("warning", &format!("{name} is burned in this case"));
    }
    let paths = context.settings.recent().cases_besides(path);
    let others = Caseload::load_besides(&paths, journal::opening_hash(path), &context.stamp());
    let others = Dossiers::of(&others);
    let Some(source) = others.get(name) else {
        return;
    };
    if let Some(burned) = dossier::burned(source).filter(|_| source.warns(case)) {
        output::to_stderr("warning", &burned);
    }
    if let Some(latest) = source.offer_to(case) {
        let grading = &latest.grading;
        let trust = grading.trust.as_ref().map(|trust| trust.portable());
        let flags = [
            grading.grade.map(|grade| format!("--grade {grade}")),
            trust.map(|trust| format!("--trust {}", quote(&trust))),
            grading.category.then(|| "--category".to_owned()),
        ];
        output::notes([format!(
            "{}; to do the same here, run `deciban source` with {}",
            dossier::graded(source, latest),
            flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
        )]);
    }
}
