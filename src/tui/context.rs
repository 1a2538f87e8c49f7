//! What a view or an action may read. It can change none of it.

use std::rc::Rc;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::analysis::grounds::Ground;
use crate::case::{DateReader, Item, ItemId};
use crate::journal::{Stamp, Today};
use crate::settings::Settings;
use crate::tui::commands::{Command, Hints};
use crate::tui::open_case::{Elsewhere, OpenCase};
use crate::{Error, Result, refuse};

/// What the open view has selected.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    pub item: Option<ItemId>,
    /// What a command that is not only for items acts on: an item, a source, a cluster or an
    /// assumption.
    pub part: Option<Ground>,
}

impl Focus {
    pub fn on_item(item: Option<ItemId>) -> Self {
        Self {
            item,
            part: item.map(Ground::Item),
        }
    }
}

/// What the open view wants brought out, wherever the estimate is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Emphasis {
    /// A cursor on the chart at the selected item.
    pub points_at_item: bool,
    /// What the estimate would be without the selected item.
    pub weighs_item: bool,
    /// The review's findings, which then need no count.
    pub lists_findings: bool,
    /// A class may be watching, so nothing of other cases is shown.
    pub is_projected: bool,
}

pub struct Context<'a> {
    pub settings: &'a Settings,
    pub hints: &'a Hints,
    pub now: ZonedDateTime,
    pub open_case: Option<&'a OpenCase>,
    pub focus: Focus,
    pub emphasis: Emphasis,
}

impl<'a> Context<'a> {
    pub fn open_case(&self) -> Result<&'a OpenCase> {
        self.open_case.ok_or_else(no_case)
    }

    /// What other cases know of the sources. `None` wherever a class may see the screen.
    pub fn elsewhere(&self) -> Option<Rc<Elsewhere>> {
        let open_case = self.open_case?;
        let has_class = open_case.file.read_only || open_case.room.is_some();
        (!has_class && !self.emphasis.is_projected).then(|| open_case.elsewhere.clone())
    }

    /// What to press for a command, for use in a sentence.
    pub fn hint(&self, command: Command) -> String {
        self.hints.of(command)
    }

    pub fn stamp(&self) -> Stamp {
        Stamp::new(&self.settings.author, &self.now)
    }

    pub fn dates(&self) -> Today {
        match self.open_case {
            Some(open_case) => open_case.journal.history().today(&self.stamp()),
            None => Today::alone(self.now.date()),
        }
    }

    /// The date on which everyone evaluates the open case, unless it pins one.
    pub fn today(&self) -> Date {
        self.dates().case
    }

    /// The date of what the user enters now.
    pub fn entry_date(&self) -> Result<Date> {
        Ok(self.open_case()?.editable()?.case().as_of(self.dates().own))
    }

    /// Reads the dates that the user types into the open case.
    pub fn date_reader(&self) -> Result<DateReader> {
        Ok(DateReader::on(self.dates().own).pinned(Some(self.entry_date()?)))
    }

    pub fn selected_item(&self) -> Result<(ItemId, Item)> {
        let Some(id) = self.focus.item else {
            refuse!("no item is selected");
        };
        Ok((id, self.open_case()?.scene().case().item(id)?.clone()))
    }
}

pub fn no_case() -> Error {
    Error::new("no case is open")
}
