//! The Panel view's commands.

use std::path::PathBuf;

use super::remarks::{Remark, tally};
use super::{NAMES, PanelPage, PanelView, SHEET_NOTES, watch_folder};
use crate::analysis::panel::Pool;
use crate::case::{Change, Decision};
use crate::casework::disclosure::{Disclosure, Material, Output};
use crate::exchange::returns::{self, Arrival};
use crate::exchange::{Reading, SheetOptions, export};
use crate::files::{Readers, name_of};
use crate::tui::actions::{files, panel, saving};
use crate::tui::context::Context;
use crate::tui::dialogs::path::typed_path;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Question, Submit, action};
use crate::tui::panes::pages;
use crate::{Result, refuse, report};

/// A folder is watched from now on, and a file is read once.
pub fn import(context: &Context) -> Result<Effect> {
    context.open_case()?.editable()?;
    let read = |context: &Context, path: PathBuf, options: SheetOptions| {
        if path.is_dir() {
            return watch_folder(path, options);
        }
        let settings = context.settings.clone();
        let today = context.dates().own;
        let real = context.open_case()?.real.shared();
        let label = format!("Reading {}", name_of(&path));
        let read = move |_: &_| {
            let reading = Reading {
                options: &options,
                ..settings.reading(today)
            };
            let sheets = [Arrival::of(&path)];
            let (change, outcomes) = returns::gather(&real, &sheets, None, &reading);
            let notes = outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat();
            Ok((change, Remark::on(&sheets[0], Ok(notes))))
        };
        Ok(Effect::task(label, read, |context, (change, remarks)| {
            let key = context.hint(SHEET_NOTES);
            let advice = format!("{}. Press {key} to read, with names.", tally(&remarks));
            let advice = Effect::cautions((!remarks.is_empty()).then_some(advice));
            let keep = Effect::in_view(move |view: &mut PanelView, _| {
                view.last_remarks = remarks;
                Ok(advice)
            });
            Ok(Effect::change(change, "").and(keep))
        }))
    };
    Ok(files::file_form(
        "Take in sheets",
        FormField::new(
            "File",
            "A filled sheet, a form's responses, or a folder to watch as sheets arrive.",
        ),
        read,
    )
    .into())
}

pub fn write_worksheet(context: &Context) -> Result<Effect> {
    let scene = context.open_case()?.real.clone();
    let round = scene.case().frame().panel.next_round();
    let field = FormField::new(
        "File",
        "End it in .xlsx, .csv, or .html for phones. It has none of your numbers.",
    )
    .path();
    let field =
        field.holding(files::output_path(context, &format!("-round-{round}.xlsx"))?.display());
    let mut fields = Fields::default();
    let file = fields.parsed(field, typed_path);
    let up_to = files::up_to_field(&mut fields, context.open_case()?);
    let form = Form::new(
        format!("Worksheet for round {round}"),
        fields,
        move |answers| {
            let path = answers.get(&file).unwrap_or_default();
            let up_to = answers.get(&up_to);
            Ok(Submit::action(move |context| {
                let remember = Effect::RememberCeiling(up_to.clone());
                let mut destination = saving::destination(context, &path)?;
                destination.readers = Readers::Usual;
                let model = context.open_case()?.real.shared();
                let history = context.open_case()?.journal.history().clone();
                let path = path.clone();
                let up_to = up_to.clone();
                let write = saving::write(destination, write_worksheet, move |_| {
                    let material = Material {
                        model: &model,
                        present: history.case(),
                        history: Some((&history, history.len())),
                    };
                    let disclosure = Disclosure::of(material, Output::Worksheet, up_to.as_deref())?;
                    let bytes = report::worksheet::write(&disclosure, round, &path)?;
                    let notes = disclosure.notes;
                    Ok(export::Exported { bytes, notes })
                });
                Ok(remember.and(write))
            }))
        },
    );
    Ok(form.undrafted().into())
}

impl PanelView {
    pub(super) fn next_pool(&mut self, _context: &Context) -> Result<Effect> {
        self.pool = pages::turned(&Pool::ALL, self.pool, 1);
        Ok(Effect::Nothing)
    }

    pub(super) fn add(&mut self, context: &Context) -> Result<Effect> {
        if self.page == PanelPage::Submissions {
            panel::submit(context)
        } else {
            panel::member(context)
        }
    }

    pub(super) fn stop_watching(&mut self, _context: &Context) -> Result<Effect> {
        self.inbox = None;
        Ok(Effect::Nothing)
    }

    pub(super) fn toggle_own_answer(&mut self, _context: &Context) -> Result<Effect> {
        self.shows_own_answer = !self.shows_own_answer;
        Ok(Effect::Nothing)
    }

    pub(super) fn edit_member(&mut self, context: &Context) -> Result<Effect> {
        let open_case = context.open_case()?;
        open_case.editable()?;
        let lists_members = matches!(self.page, PanelPage::Curves | PanelPage::Rounds);
        let Some((index, _)) = self.selected_member(open_case).filter(|_| lists_members) else {
            refuse!("no member is selected"; "select one on the first page of this view");
        };
        if open_case.audience.hides_names {
            refuse!("the names are hidden"; "press {} to show them", context.hint(NAMES));
        }
        let member = &open_case.scene().panel().members[index];
        panel::reassign(context, member.name.clone())
    }

    pub(super) fn open_row(&mut self, context: &Context) -> Result<Effect> {
        match self.page {
            PanelPage::Curves | PanelPage::Rounds => self.read_member(context),
            PanelPage::Disagreement => self.read_dispute(context),
            PanelPage::Submissions => self.decide(context),
        }
    }

    /// Asks what to do with the selected submission.
    fn decide(&self, context: &Context) -> Result<Effect> {
        let scene = context.open_case()?.editable()?;
        let panel = &scene.case().frame().panel;
        if panel.submissions.is_empty() {
            refuse!("no member has put an item forward");
        }
        let number = (self.cursor.index + 1).min(panel.submissions.len());
        let settle = move |decision| {
            action(move |_| Ok(Effect::change(Change::Decide(number, decision), "")))
        };
        let question = Question::new(
            &format!("Submission {number}"),
            panel.waiting(number)?.item.marked_text(),
        )
        .answer('a', "accept it as a new item", settle(Decision::Accept))
        .answer(
            'm',
            "merge it with an item that says the same",
            action(move |context| panel::merge(context, number)),
        )
        .answer('d', "decline it", settle(Decision::Decline));
        Ok(Effect::Ask(question))
    }
}

pub fn toggle_names(context: &Context) -> Result<Effect> {
    Ok(Effect::HideNames(
        !context.open_case()?.audience.hides_names,
    ))
}
