//! Where the lesson stands, and the commands that move through it.

use std::rc::{Rc, Weak};

use super::{Display, Phase, TeachView};
use crate::Result;
use crate::analysis::teach;
use crate::case::{Chance, Place};
use crate::inference::Step;
use crate::report::teach::{Guess, Picture, Slide};
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Submit};
use crate::tui::open_case::{OpenCase, Scene, place_after};

/// The slide that was drawn last, and what it was of. Making one retraces the steps before it.
#[derive(Default)]
pub struct LastSlide {
    scene: Weak<Scene>,
    of: Option<(Step, Place)>,
    slide: Option<Rc<Slide>>,
}

/// What the room is being asked: how likely is the subject, after this step?
#[derive(Clone, Copy, Debug)]
pub struct Awaited {
    pub step: Step,
    pub subject: Place,
}

impl TeachView {
    pub(super) fn taught<'a>(&'a self, open_case: &'a OpenCase) -> &'a Rc<Scene> {
        self.trial
            .as_ref()
            .map_or(open_case.scene(), |it| &it.scene)
    }

    /// How many items the room has seen.
    pub(super) fn seen(&self, open_case: &OpenCase) -> usize {
        self.shown.min(self.taught(open_case).steps().len())
    }

    /// The step on the screen, or `None` at the prior.
    pub(super) fn shown_step(&self, open_case: &OpenCase) -> Option<Step> {
        self.taught(open_case).steps()[..self.seen(open_case)]
            .last()
            .copied()
    }

    /// While there is one, nothing may be drawn that depends on the step's answer.
    pub(super) fn awaited(&self, open_case: &OpenCase) -> Option<Awaited> {
        let step = self.shown_step(open_case)?;
        (self.phase == Phase::AwaitingGuess).then(|| Awaited {
            step,
            subject: self.subject(open_case),
        })
    }

    /// The hypothesis that was chosen, or else the one that the room was asked about.
    pub(super) fn subject(&self, open_case: &OpenCase) -> Place {
        let scene = self.taught(open_case);
        let seen = self.seen(open_case);
        if let Some(chosen) = open_case.selection.follow.and_then(|id| scene.place(id)) {
            return chosen;
        }
        if self.phase == Phase::AwaitingGuess {
            return teach::subject_to_ask(scene, seen.saturating_sub(1));
        }
        let guess = self
            .shown_step(open_case)
            .and_then(|it| self.guesses.get(&it.id));
        let guessed = guess.and_then(|&(about, _)| scene.place(about));
        guessed.unwrap_or_else(|| teach::subject(scene, seen))
    }

    pub(super) fn guesses_about(&self, subject: Place) -> Vec<Guess> {
        let about_it = self.guesses.iter().filter(|(_, it)| it.0 == subject.id);
        about_it
            .map(|(&item, &(_, chance))| Guess { item, chance })
            .collect()
    }

    pub(super) fn slide(&self, scene: &Rc<Scene>, step: Step, subject: Place) -> Option<Rc<Slide>> {
        let mut last = self.last_slide.borrow_mut();
        if last.scene.as_ptr() != Rc::as_ptr(scene) || last.of != Some((step, subject)) {
            *last = LastSlide {
                scene: Rc::downgrade(scene),
                of: Some((step, subject)),
                slide: Slide::of(scene, step, subject).map(Rc::new),
            };
        }
        last.slide.clone()
    }

    pub(super) fn display(&self, open_case: &OpenCase) -> Display {
        match self.display {
            Some(Display::Four) if self.is_roomy.get() => Display::Four,
            Some(Display::One(picture)) => Display::One(picture),
            _ => Display::One(Picture::suiting(self.taught(open_case))),
        }
    }

    /// The hypothesis whose likelihood is chosen, or `None` for the prior.
    pub(super) fn value(&self, open_case: &OpenCase) -> Option<Place> {
        let leaf = self.likelihood.filter(|_| self.seen(open_case) > 0)?;
        self.taught(open_case).leaves().get(leaf).copied()
    }

    pub(super) fn go(&mut self, context: &Context, by: isize) -> Result<Effect> {
        let open_case = context.open_case()?;
        if by == 1 && self.awaited(open_case).is_some() {
            if !self.close_guessing(open_case) {
                self.reveal(open_case, self.middle_guess());
            }
            return Ok(Effect::Nothing);
        }
        // The step's picture comes between the spread of guesses and the next item.
        if self.spread.take().is_some() && by == 1 {
            return Ok(Effect::Nothing);
        }
        let from = self.seen(open_case);
        let steps = self.taught(open_case).steps().len();
        self.shown = from.saturating_add_signed(by).min(steps);
        self.phase = if self.asks && by == 1 && from < steps {
            Phase::AwaitingGuess
        } else {
            Phase::Revealed
        };
        Ok(self.ask_aloud(open_case))
    }

    /// Opens the form for a guess that is awaited, unless phones are taking it.
    fn ask_aloud(&self, open_case: &OpenCase) -> Effect {
        let awaited = self.awaited(open_case).filter(|_| open_case.room.is_none());
        let form = |awaited| guess_form(self.taught(open_case), awaited).into();
        awaited.map_or(Effect::Nothing, form)
    }

    /// Ends the wait, with the room's guess if it gave one.
    pub(super) fn reveal(&mut self, open_case: &OpenCase, guess: Option<Chance>) {
        if let Some((awaited, guess)) = self.awaited(open_case).zip(guess) {
            self.guesses
                .insert(awaited.step.id, (awaited.subject.id, guess));
        }
        self.phase = Phase::Revealed;
    }

    pub(super) fn toggle_guessing(&mut self, context: &Context) -> Result<Effect> {
        self.asks = !self.asks;
        if !self.asks {
            return Ok(Effect::say("Updates are shown at once."));
        }
        let open_case = context.open_case()?;
        if self.awaited(open_case).is_some() {
            return Ok(self.ask_aloud(open_case));
        }
        if self.seen(open_case) < self.taught(open_case).steps().len() {
            return self.go(context, 1);
        }
        Ok(Effect::say("The room will guess before each update."))
    }

    pub(super) fn next_picture(&mut self, context: &Context) -> Result<Effect> {
        if self.phase == Phase::Revealed && self.spread.take().is_some() {
            return Ok(Effect::Nothing);
        }
        let mut order = Picture::ALL.map(Display::One).to_vec();
        if self.is_roomy.get() {
            order.push(Display::Four);
        }
        let shown = self.display(context.open_case()?);
        let place = order.iter().position(|&it| it == shown).unwrap_or(0);
        self.display = Some(order[(place + 1) % order.len()]);
        Ok(Effect::Nothing)
    }

    pub(super) fn next_value(&mut self, context: &Context) -> Result<Effect> {
        let open_case = context.open_case()?;
        let next = self.value(open_case).map_or(0, |leaf| leaf.index() + 1);
        self.likelihood = (next < self.taught(open_case).leaves().len()).then_some(next);
        Ok(Effect::Nothing)
    }

    pub(super) fn follow_next(&mut self, context: &Context) -> Result<Effect> {
        let open_case = context.open_case()?;
        // The guesses were about one hypothesis, and would mislead under another's name.
        self.spread = None;
        let next = place_after(self.taught(open_case), self.subject(open_case));
        Ok(Effect::Follow(next.id))
    }

    pub(super) fn toggle_notes(&mut self, _context: &Context) -> Result<Effect> {
        self.shows_notes = !self.shows_notes;
        Ok(Effect::Nothing)
    }
}

fn guess_form(scene: &Scene, awaited: Awaited) -> Form {
    let name = scene.name(awaited.subject);
    let prompt = format!("How likely does the room think {name} is now? Blank skips.");
    let mut fields = Fields::default();
    let guess = fields.probability(
        FormField::new("Guess", prompt),
        None,
        &scene.case().frame().scale,
    );
    let mut form = Form::new("Ask the room", fields, move |answers| {
        let guess = answers.get(&guess).map(|guess| Chance::of(guess.mid()));
        let reveal = move |view: &mut TeachView, context: &Context| {
            view.reveal(context.open_case()?, guess);
            Ok(Effect::Nothing)
        };
        Ok(Submit::action(move |_| Ok(Effect::in_view(reveal))))
    });
    form.takes_clicker = true;
    form.undrafted().verb("reveal")
}
