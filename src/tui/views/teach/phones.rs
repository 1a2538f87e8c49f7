//! Guessing an update by phone. The guesses come in unseen, so that none leads the next; then their
//! spread is drawn, and then Bayes.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::TeachView;
use crate::Result;
use crate::analysis::quantile;
use crate::case::{Chance, HypId};
use crate::casework::classroom::{Activity, GuessPrompt};
use crate::report::chart::Marker;
use crate::report::room as words;
use crate::tui::actions::hosting;
use crate::tui::context::Context;
use crate::tui::dialogs::Effect;
use crate::tui::open_case::OpenCase;
use crate::tui::panes::layout::split_off;
use crate::tui::widgets::Painter;

/// Each is five points wide.
const BARS: usize = 20;

impl TeachView {
    pub(super) fn open_room(&mut self, context: &Context) -> Result<Effect> {
        self.asks = true;
        hosting::show_for_a_lesson(context)
    }

    /// What the phones should be asking, if anything.
    fn prompt(&self, open_case: &OpenCase) -> Option<GuessPrompt> {
        open_case.room.as_ref().filter(|_| self.spread.is_none())?;
        let awaited = self.awaited(open_case)?;
        Some(GuessPrompt {
            step: awaited.step.count(),
            item: self.trial.is_none().then_some(awaited.step.id),
            hypothesis: awaited.subject.id,
        })
    }

    /// Has the phones follow the lesson, whichever command moved it.
    pub(super) fn lead_phones(&mut self, context: &Context) -> Option<Effect> {
        let open_case = context.open_case?;
        let prompt = self.prompt(open_case);
        if std::mem::replace(&mut self.on_phones, prompt) == prompt {
            return None;
        }
        let is_guessing = matches!(open_case.room.as_ref()?.board.activity, Activity::Guess(_));
        let activity = prompt.map(Activity::Guess);
        let activity = activity.or(is_guessing.then_some(Activity::Waiting))?;
        Some(Effect::then(move |context| {
            hosting::direct(context, move |classroom| classroom.begin(activity))
        }))
    }

    /// Stops the guessing, if phones have sent any. False if there is no spread to draw.
    pub(super) fn close_guessing(&mut self, open_case: &OpenCase) -> bool {
        let (Some(prompt), Some(live)) = (self.prompt(open_case), &open_case.room) else {
            return false;
        };
        self.spread = live.room.board().guesses.get(&prompt).cloned();
        self.spread.is_some()
    }

    /// The middle one of the guesses that are drawn.
    pub(super) fn middle_guess(&self) -> Option<Chance> {
        quantile(&mut self.spread.clone()?, 0.5).map(Chance::of)
    }
}

/// A bar for each five points, over a scale on which Bayes is marked once it is revealed.
pub fn draw_spread(
    painter: &mut Painter,
    area: Rect,
    guesses: &[f64],
    subject: HypId,
    bayes: Option<Chance>,
) {
    let theme = painter.theme;
    let inside = painter.section(area, &words::guesses(guesses));
    let bar_width = (usize::from(inside.width) / BARS).max(1);
    let width = bar_width * BARS;
    let [bars, labels] = split_off(inside, 3);

    let counts = words::counts_in::<BARS>(guesses.iter().copied());
    let tallest = counts.iter().copied().fold(1, usize::max);
    let height = usize::from(bars.height);
    for (bar, count) in counts.into_iter().enumerate() {
        let block = "█".repeat((bar_width - 1).max(1));
        for row in height - (count * height).div_ceil(tallest)..height {
            let place = Painter::beyond(Painter::row(bars, row), bar * bar_width);
            painter.text(place, &block, theme.caution());
        }
    }

    // A label ends at its place if it would otherwise run off the scale.
    let mut label = |row, chance: f64, mark: char, words: &str, style: Style| {
        let column = ((chance * width as f64 + 1e-9) as usize).min(width - 1);
        let length = words.chars().count() + 1;
        let (column, text) = if column + length < width {
            (column, format!("{mark} {words}"))
        } else {
            (column.saturating_sub(length), format!("{words} {mark}"))
        };
        painter.text(
            Painter::beyond(Painter::row(labels, row), column),
            &text,
            style,
        );
    };
    for quarter in 0..=4 {
        let percent = format!("{}%", 25 * quarter);
        label(0, f64::from(quarter) / 4.0, '│', &percent, theme.muted());
    }
    if let Some(middle) = quantile(&mut guesses.to_vec(), 0.5) {
        let words = format!("the middle guess, {}", Chance::of(middle).whole());
        label(1, middle, Marker::GUESS.glyph, &words, theme.caution());
    }
    if let Some(bayes) = bayes {
        let words = format!("Bayes, {}", bayes.short());
        label(2, bayes.p(), '▲', &words, theme.hypothesis(subject).bold());
    }
}
