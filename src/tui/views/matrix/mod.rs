//! The Matrix view: items by hypotheses, shaded by which each item favours.

mod drawing;

use std::rc::Rc;

use ratatui::layout::Rect;

use crate::Result;
use crate::case::ItemId;
use crate::tui::actions::{hypotheses, item};
use crate::tui::commands::command;
use crate::tui::context::{Context, Focus};
use crate::tui::dialogs::{Effect, Form};
use crate::tui::open_case::OpenCase;
use crate::tui::panes::overview;
use crate::tui::view::{Binding, Group, Profile, View, bind, bind_action};
use crate::tui::widgets::Painter;

#[derive(Default)]
pub struct MatrixView {
    /// Whether the items that best tell the hypotheses apart come first.
    by_contrast: bool,
}

impl View for MatrixView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Matrix",
            tab: Some(command(
                "matrix",
                "2",
                "",
                "Matrix view: items by hypotheses",
            )),
            groups: &[
                Group::AtWork,
                Group::Items,
                Group::Grids,
                Group::Why,
                Group::Find,
            ],
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind_action(
                command(
                    "edit-cell",
                    "Enter",
                    "edit cell",
                    "Type a new value for the selected cell",
                ),
                edit_cell,
            ),
            bind(
                command(
                    "sort",
                    "s",
                    "sort",
                    "Sort by how well items tell the hypotheses apart, or by date",
                ),
                Self::toggle_sort,
            ),
        ]
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        if let Some(open_case) = context.open_case {
            drawing::draw(painter, area, context, open_case, self, None);
        }
    }

    fn draw_with_form(&self, painter: &mut Painter, area: Rect, context: &Context, form: &Form) {
        match context.open_case {
            Some(open_case) if form.in_cell => {
                drawing::draw(painter, area, context, open_case, self, Some(form))
            }
            _ => overview::with_form(painter, area, context, form),
        }
    }

    fn focus(&self, open_case: &OpenCase) -> Focus {
        Focus::on_item(open_case.selection.among(&self.rows(open_case)))
    }

    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        let open_case = context.open_case()?;
        Ok(Effect::Select(
            open_case.selection.stepped(&self.rows(open_case), by),
        ))
    }
}

impl MatrixView {
    fn rows(&self, open_case: &OpenCase) -> Rc<[Option<ItemId>]> {
        open_case
            .scene()
            .rows(&open_case.selection.filter, self.by_contrast)
    }

    fn toggle_sort(&mut self, _context: &Context) -> Result<Effect> {
        self.by_contrast = !self.by_contrast;
        Ok(Effect::Nothing)
    }
}

fn edit_cell(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let scene = open_case.editable()?;
    let Ok((id, item)) = context.selected_item() else {
        return hypotheses::priors(context);
    };
    let mut form = item::cell(scene.clone(), id, item, open_case.column().id, |_| {
        Ok(Effect::Nothing)
    });
    form.in_cell = true;
    Ok(form.into())
}
