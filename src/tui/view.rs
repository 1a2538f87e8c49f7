//! What the shell asks of a view. A view changes only its own state, and returns an [`Effect`] for
//! anything else.

use std::any::Any;
use std::rc::Rc;

use ratatui::layout::Rect;

use crate::Result;
use crate::tui::commands::{Command, Sight};
use crate::tui::context::{Context, Emphasis, Focus};
use crate::tui::dialogs::{Action, Effect, Form, News, PlainAction};
use crate::tui::open_case::{OpenCase, Scene};
use crate::tui::panes::overview;
use crate::tui::widgets::{Hit, Painter};

/// A set of the commands that views share. `shell/bindings.rs` says which are in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Those that change the case, or write it out.
    AtWork,
    /// Those that act on a selected item.
    Items,
    /// Those for a table with a column for each hypothesis.
    Grids,
    /// Those that set the running chart's axis and overlays.
    Charts,
    LogOdds,
    Why,
    Find,
    Pages,
}

/// What never changes about a view.
#[derive(Clone, Copy, Debug, Default)]
pub struct Profile {
    pub name: &'static str,
    /// The command that shows it. The start screen, the review and the room have none.
    pub tab: Option<Command>,
    /// The shared commands that it offers, beyond those that every view does.
    pub groups: &'static [Group],
    pub sights: &'static [Sight],
    pub emphasis: Emphasis,
    /// Opens the form that takes text which is pasted over the view.
    pub on_paste: Option<PlainAction>,
}

/// One of a view's own commands.
pub struct Binding {
    pub command: Command,
    pub action: Action,
}

/// Binds a command to a method of the view.
pub fn bind<V: View>(command: Command, method: fn(&mut V, &Context) -> Result<Effect>) -> Binding {
    Binding {
        command,
        action: Rc::new(move |_| Ok(Effect::in_view(method))),
    }
}

/// Binds a command to an action that needs nothing of the view's state.
pub fn bind_action(command: Command, action: PlainAction) -> Binding {
    Binding {
        command,
        action: Rc::new(action),
    }
}

/// What Esc does in a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// The view has dealt with it.
    Handled,
    /// It clears a filter or a ghost line, or leaves the past or a what-if.
    Clears,
    /// With nothing to clear, it goes back to the evidence.
    ClearsOrLeaves,
}

pub trait View: Any {
    fn profile(&self) -> Profile;

    /// They take their keys before the shared commands do.
    fn commands(&self) -> Vec<Binding> {
        Vec::new()
    }

    /// Whether a command is of use just now, and so belongs in the footer.
    fn offers(&self, _command: Command) -> bool {
        true
    }

    /// Drawing changes nothing, apart from remembering how far a list is scrolled.
    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context);

    fn draw_with_form(&self, painter: &mut Painter, area: Rect, context: &Context, form: &Form) {
        overview::with_form(painter, area, context, form);
    }

    fn focus(&self, open_case: &OpenCase) -> Focus {
        Focus::on_item(open_case.selection.among(&open_case.item_rows()))
    }

    /// Moves the selection down by some rows, or up.
    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        let open_case = context.open_case()?;
        Ok(Effect::Select(
            open_case.selection.stepped(&open_case.item_rows(), by),
        ))
    }

    /// For a view that offers [`Group::Pages`].
    fn turn_page(&mut self, _by: isize) {}

    /// A click on something that only this view draws.
    fn click(&mut self, _context: &Context, _hit: Hit) -> Result<Effect> {
        Ok(Effect::Nothing)
    }

    /// What has been typed after [`Effect::Find`], when no case is open.
    fn find(&mut self, _typed: &str) {}

    /// Whether it is on the screen unfinished, and waits for work in the background.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether messages and forms must keep the case's own estimate off the screen.
    fn hides_estimate(&self) -> bool {
        false
    }

    fn escape(&mut self) -> Escape {
        Escape::ClearsOrLeaves
    }

    /// The user has asked for this view, perhaps while already in it.
    fn enter(&mut self, _context: &Context) -> Result<Effect> {
        Ok(Effect::Nothing)
    }

    fn leave(&mut self) {}

    /// The saved case has changed while this view was on the screen.
    fn case_changed(&mut self, _before: &Scene, _after: &Scene) {}

    fn hear(&mut self, _news: &News, _open_case: &OpenCase) {}

    /// Called a few times a second, on the screen or not. Any effect also redraws the screen.
    fn tick(&mut self, _context: &Context, _is_shown: bool) -> Option<Effect> {
        None
    }
}
