//! Importing into the open case: read the file, show what it would do, and then do it.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::column_roles::ColumnFields;
use super::files::file_form;
use super::merging;
use crate::Result;
use crate::case::{Case, Change};
use crate::casework::import::{Choices, ImportFile, Lookalikes, Plan};
use crate::casework::settling;
use crate::exchange::{Reading, SheetOptions};
use crate::files::name_of;
use crate::inference::Model;
use crate::journal::History;
use crate::progress::Progress;
use crate::report::import as words;
use crate::text::capitalise;
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Handle, Submit};
use crate::tui::open_case::Scene;

/// The answers to the question about lookalikes, and what each means.
const LOOKALIKES: [(&str, Option<Lookalikes>); 3] = [
    ("leave out", None),
    ("new", Some(Lookalikes::New)),
    ("same", Some(Lookalikes::Same)),
];

/// What importing would do under some choices.
struct Foreseen {
    choices: Choices,
    plan: Plan,
    /// What the case would then be, unless the import would be refused.
    model: Option<Model>,
}

pub fn open(context: &Context) -> Result<Effect> {
    context.open_case()?.editable()?;
    let prompt = "The path of a spreadsheet or a case document. You will see how it was read \
        before anything changes.";
    Ok(file_form("Import", FormField::new("File", prompt), read).into())
}

/// Reads a file, and opens the preview of importing it.
pub fn read(context: &Context, path: PathBuf, options: SheetOptions) -> Result<Effect> {
    if settling::is_copy_of(&path, context.open_case()?.journal.history()) {
        return merging::with_copy(context, path);
    }
    let settings = context.settings.clone();
    let today = context.dates();
    let real = context.open_case()?.real.shared();
    let history = context.open_case()?.journal.history().clone();
    let home = context.open_case()?.home().to_owned();
    let label = format!("Reading {}", name_of(&path));
    let source = (path.clone(), options.clone());
    let read = move |progress: &Progress| {
        let reading = Reading {
            options: &options,
            ..settings.reading(today.own)
        };
        let mut file = ImportFile::read(&path, Some(&history), reading)?;
        file.find_files(&home, Some(&history));
        let foresee = |overrule, lookalikes| -> Result<Foreseen> {
            progress.check()?;
            let choices = Choices {
                overrule,
                lookalikes,
            };
            let plan = file.plan(&history, choices)?;
            let model = history.case().with(plan.change()).ok().map(|case| {
                let as_of = case.as_of(today.for_preview());
                Model::near(case, as_of, Some(&real))
            });
            Ok(Foreseen {
                choices,
                plan,
                model,
            })
        };
        // Only the choices that would make a difference are worked out.
        let mut outcomes = Vec::new();
        for (_, lookalikes) in LOOKALIKES {
            let outcome = foresee(false, lookalikes)?;
            let has_conflicts = outcome.plan.conflicts().next().is_some();
            outcomes.push(outcome);
            if has_conflicts {
                outcomes.push(foresee(true, lookalikes)?);
            }
            if outcomes[0].plan.lookalikes.is_empty() {
                break;
            }
        }
        let intro = intro(&file, &outcomes[0].plan, history.case());
        Ok((file, intro, outcomes))
    };
    Ok(Effect::task(
        label,
        read,
        move |context, (file, intro, outcomes)| {
            preview(context, Arc::new(file), source, intro, outcomes)
        },
    ))
}

/// What must be decided comes first, since a short window shows only the first lines.
fn intro(file: &ImportFile, plan: &Plan, case: &Case) -> Vec<String> {
    const MOST: usize = 40;
    let sentences = |notes: &[String]| -> Vec<String> {
        let notes = notes.iter();
        notes.map(|note| format!("{}.", capitalise(note))).collect()
    };
    let mut points: Vec<String> = words::every_point(plan, case).take(MOST).collect();
    let all = plan.differences.len() + plan.lookalikes.len() + plan.added.len();
    if all > MOST {
        let more = all - MOST;
        points.push(format!(
            "… and {more} more, which `deciban import --dry-run` lists."
        ));
    }
    let remarks = sentences(&words::remarks(plan));
    let mut how_read = sentences(file.notes());
    if let Some(first) = how_read.first_mut().filter(|_| !file.columns().is_empty()) {
        *first += " Tab changes what a column is.";
    }
    if plan.differences.is_empty() && plan.lookalikes.is_empty() {
        [how_read, remarks, points].concat()
    } else {
        [points, remarks, how_read].concat()
    }
}

/// The first outcome is that of making no choice.
fn preview(
    context: &Context,
    file: Arc<ImportFile>,
    (path, options): (PathBuf, SheetOptions),
    intro: Vec<String>,
    outcomes: Vec<Foreseen>,
) -> Result<Effect> {
    let real = context.open_case()?.real.clone();
    let plan = &outcomes[0].plan;
    let title = format!("Import {}: {}", file.name(), words::summary(plan));
    let has_lookalikes = !plan.lookalikes.is_empty();
    let has_conflicts = plan.conflicts().next().is_some();
    let mut fields = Fields::default();
    let prompt = "Are the rows left out new items, or the same items that they look like?";
    let field = FormField::new("Lookalikes", prompt).holding(LOOKALIKES[0].0);
    let lookalikes_field = fields.choice(field, LOOKALIKES);
    let prompt = "Where the file and the case conflict, take the file's value?";
    let overrule_field = fields.yes_or_no(FormField::new("Overrule", prompt), false);
    let reason = fields.text(FormField::reason());
    let columns = ColumnFields::add(&mut fields, file.columns());
    let first = match (has_lookalikes, has_conflicts) {
        (true, _) => lookalikes_field.id(),
        (false, true) => overrule_field.id(),
        (false, false) => reason.id(),
    };
    let outcomes: Vec<(Choices, Change, Option<Rc<Scene>>)> = outcomes
        .into_iter()
        .map(|it| (it.choices, it.plan.change(), it.model.map(Scene::new)))
        .collect();
    let mut form = Form::new(title, fields, move |answers| {
        let lookalikes = answers.get(&lookalikes_field).flatten();
        let outcome = |overrule| {
            let wanted = Choices {
                overrule,
                lookalikes,
            };
            outcomes.iter().find(|(choices, ..)| *choices == wanted)
        };
        let overrule = answers.get(&overrule_field) && outcome(true).is_some();
        if !has_lookalikes {
            answers.hide(&lookalikes_field);
        }
        if outcome(true).is_none() {
            answers.hide(&overrule_field);
        }
        let changed = columns.changed(answers);
        if !changed.is_empty() {
            let remark = "Enter reads the file again with these roles, and shows the result.";
            answers.remarks.push(remark.to_owned());
            let path = path.clone();
            let mut options = options.clone();
            options.roles.columns.extend(changed);
            return Ok(Submit::action(move |context| {
                read(context, path.clone(), options.clone())
            }));
        }
        let (choices, change, scene) = outcome(overrule).unwrap_or(&outcomes[0]);
        let choices = *choices;
        let reason = answers.get(&reason);
        let file = file.clone();
        let submit = Submit::action(move |_| commit(file.clone(), reason.clone(), choices));
        Ok(Submit {
            change: Some(change.clone()),
            foreseen: scene.clone().map(|scene| [real.clone(), scene]),
            ..submit
        })
    });
    form.intro = intro;
    form.start_at(first);
    Ok(form.into())
}

/// It is planned again, since another writer may have brought in some of the same rows since the
/// preview.
fn commit(file: Arc<ImportFile>, reason: String, choices: Choices) -> Result<Effect> {
    let label = format!("Importing {}", file.name());
    let decide = Box::new(move |history: &History| Ok(file.plan(history, choices)?.change()));
    Ok(Effect::CommitInTask {
        label,
        reason,
        decide,
    })
}
