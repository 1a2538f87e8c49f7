use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde_json::{Value, json};

use super::context::Context;
use super::output::Output;
use super::subject::Viewpoint;
use crate::analysis::watch::{self, Concern, Threshold};
use crate::case::{Item, ItemId, Outcome, long_date, marking};
use crate::casework::caseload::{Attention, Caseload, Matter, Unreadable, still_trusted};
use crate::inference::{Model, Standing};
use crate::journal::{self, History};
use crate::report::{Table, desk, pending, words};
use crate::{Error, Result, refuse};

/// 1 and 2 already mean a failure and wrong usage.
const NEEDS_ATTENTION: u8 = 3;

#[derive(Debug, Args)]
pub struct Watch {
    /// Case files, documents, spreadsheets, or folders of cases [default: the cases on your desk]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit with status 3 if anything needs attention, for a scheduled job
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    viewpoint: Viewpoint,
}

impl Watch {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let needs_attention = match &self.files[..] {
            [file] if !file.is_dir() => self.watch_one(file, context)?,
            _ => self.watch_many(context)?,
        };
        if self.check && needs_attention {
            context.status = ExitCode::from(NEEDS_ATTENTION);
        }
        Ok(())
    }

    fn watch_one(&self, file: &Path, context: &mut Context) -> Result<bool> {
        let watched = self.read(file, context)?;
        let needs_attention = watched.attention.is_needed();
        if context.out.wants_json {
            // A pattern may match one file or many, so a script finds `cases` either way.
            let mut json = watched.json();
            json["cases"] = json!([watched.json()]);
            json["unreadable"] = json!([]);
            context.out.json(&json)?;
        } else {
            context.out.banner(|| watched.banner.clone());
            watched.print_in_full(&mut context.out);
        }
        Ok(needs_attention)
    }

    fn read<'a>(&self, file: &'a Path, context: &Context) -> Result<Watched<'a>> {
        let loaded = self.viewpoint.load(file, context)?;
        let history = loaded.history.as_ref();
        Ok(Watched::new(file, &loaded.model, history, loaded.banner()))
    }

    fn watch_many(&self, context: &mut Context) -> Result<bool> {
        if self.viewpoint.at.is_some() || self.viewpoint.alternative.is_some() {
            refuse!("--at and --alternative are about one case"; "name only its file");
        }
        let (cases, documents): (Vec<_>, Vec<_>) = context
            .case_files(&self.files)?
            .into_iter()
            .partition(|path| journal::is_case_file(path));
        let mut caseload = Caseload::load(&cases, &context.stamp());
        if let Some(date) = self.viewpoint.date(context)? {
            for loaded in &mut caseload.cases {
                loaded.model = Model::new(loaded.journal.case().clone(), date);
            }
        }
        let mut all = Vec::new();
        for (loaded, burned) in caseload.cases.iter().zip(still_trusted(&caseload.cases)) {
            let history = Some(loaded.history());
            let mut watched = Watched::new(loaded.path(), &loaded.model, history, loaded.banner());
            watched.attention.hear_of_burned(burned);
            all.push(watched);
        }
        let mut unreadable = caseload.unreadable.clone();
        for path in &documents {
            match self.read(path, context) {
                Ok(watched) => all.push(watched),
                Err(why) => unreadable.push(Unreadable {
                    path: path.clone(),
                    why,
                }),
            }
        }
        all.sort_by_key(|watched| watched.attention.urgency());
        let needing = all.iter().filter(|it| it.attention.is_needed()).count();
        if context.out.wants_json {
            context.out.json(&json!({
                "needs_attention": needing > 0,
                "cases": all.iter().map(Watched::json).collect::<Vec<_>>(),
                "unreadable": unreadable.iter().map(unreadable_json).collect::<Vec<_>>(),
            }))?;
        } else {
            let banners = all.iter().map(|watched| watched.banner.as_str());
            context.out.banner(|| marking::banner("", banners));
            context
                .out
                .line(summary(needing, all.len(), unreadable.len()));
            for watched in &all {
                watched.print_briefly(&mut context.out);
            }
        }
        Error::all(unreadable.into_iter().map(|it| it.why).collect())?;
        Ok(needing > 0)
    }
}

/// A case that could not be read counts as one that needs attention.
fn summary(needing: usize, read: usize, unreadable: usize) -> String {
    let tally = desk::tally(needing + unreadable, read + unreadable);
    match unreadable {
        0 => format!("{tally}."),
        _ => format!("{tally}, with {unreadable} that could not be read."),
    }
}

fn unreadable_json(unreadable: &Unreadable) -> Value {
    json!({
        "file": unreadable.path.to_string_lossy(),
        "error": unreadable.why.to_string(),
    })
}

/// One case, as of one date.
struct Watched<'a> {
    file: &'a Path,
    model: &'a Model,
    banner: String,
    levels: Vec<Threshold>,
    pending: Vec<(ItemId, &'a Item)>,
    review: Vec<(Concern, ItemId)>,
    attention: Attention,
}

impl<'a> Watched<'a> {
    fn new(file: &'a Path, model: &'a Model, history: Option<&History>, banner: String) -> Self {
        let pending = pending::indicators(model, history);
        let mut review = watch::review_list(model);
        for &(id, item) in &pending {
            let was_overdue = item.deadline.is_some_and(|date| date < model.as_of());
            if was_overdue && model.standing(id) == Standing::Later {
                review.retain(|&(_, listed)| listed != id);
                review.push((Concern::Overdue, id));
            }
        }
        review.sort_by_key(|&(concern, _)| concern);
        Self {
            file,
            model,
            banner,
            levels: Threshold::all(model.case().hypotheses()),
            attention: Attention::with_review_list(model, &review),
            pending,
            review,
        }
    }

    fn print_briefly(&self, out: &mut Output) {
        let question = &self.model.case().frame().question;
        let mut lines = vec![desk::standing(self.model, usize::MAX)];
        for matter in self.attention.matters() {
            lines.push(desk::matter(self.model, matter));
        }
        out.section(&format!("{}: {question}", self.file.display()), lines);
    }

    fn json(&self) -> Value {
        let model = self.model;
        let level = |level: &Threshold| {
            json!({
                "hypothesis": model.name(level.place),
                "above": level.above,
                "level": level.level,
                "passed": level.is_passed(model.posterior()),
            })
        };
        let pending = |(id, item): &(ItemId, &Item)| {
            json!({
                "id": id.to_string(),
                "text": item.text,
                "deadline": item.deadline,
            })
        };
        let review = |(concern, id): &(Concern, ItemId)| {
            json!({
                "id": id.to_string(),
                "why": concern.name(),
            })
        };
        let matter = |matter: &Matter| {
            json!({
                "kind": desk::kind(matter),
                "text": desk::matter(model, matter),
                "items": matter.items().iter().map(ItemId::to_string).collect::<Vec<_>>(),
            })
        };
        let passed = watch::passed_deadlines(model).into_iter();
        json!({
            "file": self.file.to_string_lossy(),
            "question": model.case().frame().question,
            "needs_attention": self.attention.is_needed(),
            "attention": self.attention.matters().iter().map(matter).collect::<Vec<_>>(),
            "as_of": model.as_of(),
            "passed_deadlines": passed.map(|(place, _)| model.name(place)).collect::<Vec<_>>(),
            "pending": self.pending.iter().map(pending).collect::<Vec<_>>(),
            "thresholds": self.levels.iter().map(level).collect::<Vec<_>>(),
            "review": self.review.iter().map(review).collect::<Vec<_>>(),
        })
    }

    fn print_in_full(&self, out: &mut Output) {
        let model = self.model;
        out.line(format_args!("As of {}", long_date(model.as_of())));
        if !self.attention.is_needed() {
            out.line(desk::tally(0, 1) + ".");
        }
        let mut deadlines = words::deadlines(model);
        deadlines.extend(ask_to_resolve(model));
        out.section("Deadlines", deadlines.into_iter().map(|it| it + "."));

        let level = |level: &Threshold| {
            let is_passed = level.is_passed(model.posterior());
            format!(
                "{} {}: {}",
                model.name(level.place),
                words::threshold(level),
                if is_passed { "PASSED" } else { "not passed" }
            )
        };
        out.section("Warning levels", self.levels.iter().map(level));

        let indicator = |(id, item): &(ItemId, &Item)| {
            let mut text = item.marked_text();
            if item.outcome != Outcome::Pending {
                text += &format!(" (later {}, {})", item.outcome.word(), item.date.on());
            }
            let deadline = item.deadline.map(long_date).unwrap_or_default();
            vec![id.to_string(), deadline, text]
        };
        out.section(
            "Indicators",
            Table::lines_of(
                ["", "Deadline", "Watching for"],
                self.pending.iter().map(indicator),
            ),
        );

        let rows = self.review.iter().filter_map(|&(concern, id)| {
            let item = model.case().get(id)?;
            Some(vec![
                id.to_string(),
                words::concern(concern, item),
                item.marked_text(),
            ])
        });
        out.section("To review", Table::lines_of(["", "", ""], rows));
    }
}

/// If a deadline has passed, asks how it turned out and names the command. With no full stop.
pub fn ask_to_resolve(model: &Model) -> Option<String> {
    words::passed_deadlines(model).map(|ask| ask + ", with `deciban resolve`")
}
