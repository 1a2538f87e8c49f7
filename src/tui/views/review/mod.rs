//! The review's page: where the estimate may be overconfident. It has no tab, since a sound case
//! never needs it.

mod detail;
mod drawing;

use ratatui::layout::Rect;

use crate::analysis::review::{Finding, Review};
use crate::tui::actions::{briefing, reviewing};
use crate::tui::commands::{self, Command, Sight, command};
use crate::tui::context::{Context, Emphasis};
use crate::tui::dialogs::Effect;
use crate::tui::open_case::{Cursor, ToCheck};
use crate::tui::view::{Binding, Group, Profile, View, bind, bind_action};
use crate::tui::widgets::{Hit, Painter};
use crate::{Result, refuse};

const TRY_OUT: Command = command(
    "try-finding",
    "Space",
    "what if",
    "See the case as it would be if the finding is right, or stop",
);
const APPLY: Command = command(
    "apply-finding",
    "a",
    "apply",
    "Record that the finding is right, or open the form that answers it",
);
const DISMISS: Command = command(
    "dismiss-finding",
    "x",
    "dismiss",
    "Set the finding aside with a reason, until its items change",
);
const REOPEN: Command = command("reopen-finding", "r", "", "Reopen a dismissed finding");
const READ: Command = command(
    "read-finding",
    "Enter",
    "",
    "Read the finding's items in full",
);
const LIST_ALL: Command = command(
    "all-findings",
    "v",
    "",
    "Show or hide the weaker findings and the dismissed ones",
);
const LEAVE: Command = command(
    "leave-review",
    "Esc",
    "back",
    "Stop trying a finding out, or go back to the case",
);

#[derive(Default)]
pub struct ReviewView {
    cursor: Cursor,
    lists_all: bool,
}

impl View for ReviewView {
    fn profile(&self) -> Profile {
        Profile {
            name: "Review",
            groups: &[Group::AtWork],
            sights: &[Sight::Review],
            emphasis: Emphasis {
                lists_findings: true,
                ..Emphasis::default()
            },
            ..Profile::default()
        }
    }

    fn commands(&self) -> Vec<Binding> {
        vec![
            bind::<Self>(TRY_OUT, |view, context| {
                view.act(context, reviewing::try_out)
            }),
            bind::<Self>(APPLY, |view, context| view.act(context, reviewing::apply)),
            bind::<Self>(DISMISS, |view, context| {
                view.act(context, reviewing::dismiss)
            }),
            bind::<Self>(REOPEN, |view, context| view.act(context, reviewing::reopen)),
            bind::<Self>(READ, |view, context| view.act(context, detail::read)),
            bind(LIST_ALL, Self::toggle_list),
            bind_action(commands::BRIEF_AFTER_REVIEW, briefing::after_review),
            bind_action(LEAVE, leave),
        ]
    }

    fn draw(&self, painter: &mut Painter, area: Rect, context: &Context) {
        if let Some(open_case) = context.open_case {
            drawing::draw(painter, area, context, open_case, self);
        }
    }

    fn step(&mut self, context: &Context, by: isize) -> Result<Effect> {
        if let Some(to_check) = context.open_case()?.to_check_for_drawing() {
            let listed = self.listed(&to_check.review);
            self.cursor.index = self.selected(&listed);
            self.cursor.step(by, listed.len());
        }
        Ok(Effect::Nothing)
    }

    fn click(&mut self, _context: &Context, hit: Hit) -> Result<Effect> {
        if let Hit::Answer(index) = hit {
            self.cursor.index = index;
        }
        Ok(Effect::Nothing)
    }

    fn leave(&mut self) {
        *self = Self::default();
    }
}

impl ReviewView {
    fn listed<'a>(&self, review: &'a Review) -> Vec<&'a Finding> {
        if self.lists_all {
            review.open().chain(&review.dismissed).collect()
        } else {
            review.findings.iter().collect()
        }
    }

    /// The list shrinks as findings are dealt with.
    fn selected(&self, listed: &[&Finding]) -> usize {
        self.cursor.index.min(listed.len().saturating_sub(1))
    }

    fn act(
        &self,
        context: &Context,
        action: fn(&Context, &ToCheck, &Finding) -> Result<Effect>,
    ) -> Result<Effect> {
        let Some(to_check) = context.open_case()?.to_check() else {
            refuse!("the review is still catching up with the case"; "try again in a moment");
        };
        let listed = self.listed(&to_check.review);
        let Some(finding) = listed.get(self.selected(&listed)) else {
            refuse!("no finding is selected");
        };
        action(context, &to_check, finding)
    }

    fn toggle_list(&mut self, _context: &Context) -> Result<Effect> {
        self.lists_all = !self.lists_all;
        Ok(Effect::Nothing)
    }
}

fn leave(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let to_check = open_case.to_check_for_drawing();
    if to_check.is_some_and(|it| reviewing::is_any_tried(open_case, &it.review)) {
        return Ok(Effect::EndWhatIf);
    }
    Ok(Effect::Show(Sight::Evidence))
}
