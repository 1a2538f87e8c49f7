//! The forward pass through a changing question, a day at a time.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::Trust;
use super::casting::Voice;
use super::catalogue::halved;
use super::log::{Log, exp_scaled, largest};
use super::roster::Roster;
use super::spells::{Soundness, Spells};

/// What each voice has said, as a product. `None` is whatever is taken at face value.
#[derive(Clone, Debug)]
pub struct Said {
    leaves: usize,
    voices: IndexSet<Option<Voice>, RandomState>,
    products: Vec<Log>,
}

impl Said {
    pub fn new(leaves: usize) -> Self {
        Self {
            leaves,
            voices: IndexSet::default(),
            products: Vec::new(),
        }
    }

    /// A voice's product, to be multiplied into.
    pub fn by(&mut self, voice: Option<Voice>) -> &mut [Log] {
        let (index, _) = self.voices.insert_full(voice);
        self.products
            .resize(self.voices.len() * self.leaves, Log::default());
        &mut self.products[index * self.leaves..][..self.leaves]
    }

    fn iter(&self) -> impl Iterator<Item = (Option<Voice>, &[Log])> {
        let voices = self.voices.iter().copied();
        voices.zip(self.products.chunks(self.leaves))
    }

    fn clear(&mut self) {
        self.voices.clear();
        self.products.clear();
    }
}

/// The share of the answer that may be lost by dropping a spell, whatever evidence follows.
const TOLERANCE: f64 = 1e-18;

/// What is kept of a doubted voice from one day to the next.
#[derive(Clone, Debug)]
struct Memory {
    trust: Trust,
    /// How well each leaf fits the story that it has been telling, with the best at 1.
    story: Vec<f64>,
    /// The day on which it last spoke.
    day: i32,
    soundness: Soundness,
}

impl Memory {
    fn new(trust: Trust, leaves: usize, day: i32) -> Self {
        Self {
            trust,
            story: vec![1.0; leaves],
            day,
            soundness: Soundness::new(trust.sound),
        }
    }

    /// Turns the logarithms of a day's reports into the row that they put into every spell, and
    /// fills in the story that they leave.
    ///
    /// An unsound voice can change its story as often as the world changes, so the story fades.
    fn weigh(&self, row: &mut [f64], kept: f64, story: &mut [f64]) {
        exp_scaled(row);
        story.copy_from_slice(&self.story);
        let mut fit_before = self.trust.story(story);
        if fit_before == 0.0 {
            story.fill(1.0);
            fit_before = 1.0;
        }
        for (story, value) in story.iter_mut().zip(&*row) {
            *story = (kept * *story + (1.0 - kept) * fit_before) * value;
        }
        let fit_after = self.trust.story(story);
        if fit_after == 0.0 {
            return row.copy_from_slice(story);
        }
        let best = largest(story);
        for (story, value) in story.iter_mut().zip(row) {
            *story /= best;
            *value *= fit_before / fit_after;
        }
    }
}

/// The doubted voices that have spoken. Copies share a voice's memory until it speaks again.
#[derive(Clone, Debug, Default)]
struct Memories(IndexMap<Voice, Arc<Memory>, RandomState>);

impl Memories {
    /// Multiplies the spells by all that was said on a day. Only with `LEARN` is it remembered.
    fn hear<const LEARN: bool>(
        &mut self,
        said: &Said,
        (today, rate): (i32, f64),
        spells: &mut Spells,
        roster: &Roster,
    ) {
        let mut rows = Vec::with_capacity(said.products.len());
        let mut story = vec![0.0; said.leaves];
        let mut speakers = Vec::with_capacity(said.voices.len());
        let mut borrowed = Vec::with_capacity(said.voices.len());
        for (voice, product) in said.iter() {
            let Some(voice) = voice else {
                spells.believe(product);
                continue;
            };
            let entry = self.0.entry(voice);
            speakers.push(entry.index());
            let first_words = || Arc::new(Memory::new(voice.trust(roster), said.leaves, today));
            let memory = Arc::make_mut(entry.or_insert_with(first_words));

            let start = rows.len();
            rows.extend(product.iter().map(|factor| factor.ln()));
            let kept = halved(rate, today - memory.day);
            memory.weigh(&mut rows[start..], kept, &mut story);
            if LEARN {
                std::mem::swap(&mut memory.story, &mut story);
                memory.day = today;
            }
            borrowed.push(std::mem::take(&mut memory.soundness));
        }
        spells.hear::<LEARN>(&mut borrowed, &rows);
        for (speaker, soundness) in speakers.into_iter().zip(borrowed) {
            Arc::make_mut(&mut self.0[speaker]).soundness = soundness;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Filter {
    /// Halvings a day of the chance that the situation is still the same.
    rate: f64,
    log_prior: Vec<f64>,
    negligible: f64,
    day: Option<i32>,
    /// A day's reports are multiplied as logarithms, so that any number of them can cancel.
    today: Said,
    spells: Spells,
    memories: Memories,
}

impl Filter {
    /// `voices` are all the doubted ones that it will be given, each once.
    pub fn new(rate: f64, log_prior: &[f64], voices: impl Iterator<Item = Voice>) -> Self {
        // This is the most that later evidence can do for an old spell against a new one.
        let comeback: f64 = voices
            .map(|voice| 1.0 / voice.sound.min(1.0 - voice.sound))
            .product();
        Self {
            rate,
            log_prior: log_prior.to_vec(),
            negligible: TOLERANCE / comeback,
            day: None,
            today: Said::new(log_prior.len()),
            spells: Spells::new(log_prior.len()),
            memories: Memories::default(),
        }
    }

    pub fn day(&self) -> Option<i32> {
        self.day
    }

    /// Takes over all that `earlier` had heard before its present day, and gives that day. It must
    /// have been told of the same days what this one would be.
    ///
    /// `None` if it had another prior, or may have dropped a spell that this one would keep.
    pub fn resume(&mut self, earlier: &Self) -> Option<i32> {
        // The same voices in another order can give a product that differs in its last digit.
        let is_as_careful = earlier.negligible <= self.negligible * (1.0 + 1e-9);
        let may_lack_a_spell = !is_as_careful && earlier.spells.has_dropped_any();
        if may_lack_a_spell || earlier.log_prior != self.log_prior {
            return None;
        }
        self.day = earlier.day;
        self.spells.clone_from(&earlier.spells);
        self.memories.clone_from(&earlier.memories);
        self.day
    }

    /// The product of what a voice has said today, to be multiplied into.
    pub fn said_today(&mut self, voice: Option<Voice>) -> &mut [Log] {
        self.today.by(voice)
    }

    /// Moves on to a day, if it is later than the present one.
    pub fn move_to(&mut self, day: i32, roster: &Roster) {
        let today = *self.day.get_or_insert(day);
        if day <= today {
            return;
        }
        self.memories
            .hear::<true>(&self.today, (today, self.rate), &mut self.spells, roster);
        self.today.clear();
        let exponent = -self.rate * f64::from(day - today) * std::f64::consts::LN_2;
        self.spells.pass(
            [exponent.exp(), -exponent.exp_m1()],
            &self.log_prior,
            self.negligible,
        );
        self.day = Some(day);
    }

    /// The logarithm of each leaf's claim today, with `also` said today as well.
    pub fn claim(&mut self, also: Option<&Said>, roster: &Roster) -> Vec<f64> {
        let mut all = Cow::Borrowed(&self.today);
        for (voice, more) in also.into_iter().flat_map(Said::iter) {
            for (said, more) in all.to_mut().by(voice).iter_mut().zip(more) {
                *said += *more;
            }
        }
        let today = self.day.unwrap_or(0);
        let mut spells = self.spells.clone();
        self.memories
            .hear::<false>(&all, (today, self.rate), &mut spells, roster);
        spells.claim()
    }
}
