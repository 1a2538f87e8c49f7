//! The running claim of a settled question. A step costs one row, and an evaluation one row for
//! each voice that has changed since the last.

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::Trust;
use super::casting::{Speaker, Voice};
use super::catalogue::halved;
use super::ledger::{Term, Terms};
use super::log::{Log, divide, logs_of, multiply};
use super::roster::Roster;

/// Terms that share a voice and a half-life, and so age as one.
#[derive(Debug)]
struct Cohort {
    voice: usize,
    rate: f64,
}

#[derive(Debug)]
struct VoiceCohorts {
    /// `None` for the first voice, which holds what is taken at face value.
    trust: Option<Trust>,
    cohorts: Vec<usize>,
}

/// Where each term goes. It is the same at every step.
#[derive(Debug, Default)]
struct Layout {
    cohort_of_report: Vec<u32>,
    cohorts: Vec<Cohort>,
    voices: Vec<VoiceCohorts>,
    /// The doubted voices that have a cohort with a half-life.
    fading: Vec<usize>,
}

/// How many of a voice's cohorts are kept at hand while laying out.
const RECENT: usize = 4;

impl Layout {
    fn of(terms: Terms) -> Self {
        let mut layout = Self::default();
        let mut voices: IndexSet<_, RandomState> = IndexSet::from_iter([None]);

        let mut cohorts: IndexSet<(Option<Voice>, u64), RandomState> = IndexSet::default();
        layout.cohort_of_report.resize(terms.roster.counted, 0);

        // A source has few cohorts, and looking through them is far quicker than hashing.
        let mut recent = vec![[None; RECENT]; terms.roster.sources.len() + 1];
        for report in Roster::first(terms.roster.counted) {
            let Some(voice) = terms.voice(report) else {
                continue;
            };
            let key = (voice, terms.roster[report].timing.rate().to_bits());
            let known = match voice.map(|voice| voice.speaker) {
                Some(Speaker::Source(source)) => &mut recent[source.get() + 1],
                Some(Speaker::Alone(_)) | None => &mut recent[0],
            };
            let found = known
                .iter()
                .flatten()
                .find(|&&cohort| cohorts[cohort] == key);
            let cohort = found.copied().unwrap_or_else(|| {
                let (cohort, _) = cohorts.insert_full(key);
                known.rotate_right(1);
                known[0] = Some(cohort);
                cohort
            });
            layout.cohort_of_report[report.get()] = cohort as u32;
        }
        for (voice, rate) in cohorts {
            layout.cohorts.push(Cohort {
                voice: voices.insert_full(voice).0,
                rate: f64::from_bits(rate),
            });
        }
        for voice in voices {
            layout.voices.push(VoiceCohorts {
                trust: voice.map(|voice| voice.trust(terms.roster)),
                cohorts: Vec::new(),
            });
        }
        for (index, cohort) in layout.cohorts.iter().enumerate() {
            layout.voices[cohort.voice].cohorts.push(index);
            if cohort.rate > 0.0 && cohort.voice > 0 {
                layout.fading.push(cohort.voice);
            }
        }
        layout
    }
}

/// How many voices share one logarithm. Each contributes over 1e-16, so the product cannot
/// underflow.
const GROUP: usize = 16;

/// A voice with more cohorts than this is gathered once a day, and not at every step.
const MANY_COHORTS: usize = 16;

/// All that a voice has said, as it weighs on one day.
#[derive(Clone, Debug)]
struct Gathered {
    day: i32,
    product: Vec<Log>,
}

#[derive(Clone, Debug)]
pub struct RunningSums {
    layout: Arc<Layout>,
    leaves: usize,
    /// Each cohort's product, as it stood on the day of its latest term.
    products: Box<[Log]>,
    days: Box<[i32]>,
    /// By voice, for those with [`MANY_COHORTS`].
    gathered: HashMap<usize, Gathered>,
    /// What each doubted voice contributed when last evaluated, as plain numbers.
    contributions: Box<[f64]>,
    /// The logarithm of the product of each group of those, and the product of all the groups.
    groups: Vec<f64>,
    doubted: Vec<Log>,
    evaluated_on: Option<i32>,
    /// The doubted voices whose contributions are out of date.
    stale: Vec<usize>,
    is_stale: Box<[bool]>,
}

impl RunningSums {
    pub fn new(terms: Terms, leaves: usize) -> Self {
        let layout = Layout::of(terms);
        Self {
            leaves,
            products: vec![Log::default(); layout.cohorts.len() * leaves].into(),
            days: vec![i32::MAX / 2; layout.cohorts.len()].into(),
            gathered: HashMap::default(),
            contributions: vec![1.0; layout.voices.len() * leaves].into(),
            groups: vec![0.0; layout.voices.len().div_ceil(GROUP) * leaves],
            doubted: vec![Log::default(); leaves],
            evaluated_on: None,
            stale: Vec::new(),
            is_stale: vec![false; layout.voices.len()].into(),
            layout: Arc::new(layout),
        }
    }

    /// How many rows a copy of it holds.
    pub fn size(&self) -> usize {
        self.layout.cohorts.len()
    }

    fn mark_stale(&mut self, voice: usize) {
        if voice > 0 && !self.is_stale[voice] {
            self.is_stale[voice] = true;
            self.stale.push(voice);
        }
    }

    pub fn add(&mut self, term: Term, day: i32) {
        let index = self.layout.cohort_of_report[term.report.get()] as usize;
        let Cohort { voice, rate } = self.layout.cohorts[index];
        let product = &mut self.products[index * self.leaves..][..self.leaves];
        let weight = halved(rate, day - self.days[index]);
        if weight != 1.0 {
            for factor in product.iter_mut() {
                *factor = factor.pow(weight);
            }
        }
        multiply(product, term.row, 1.0);
        self.days[index] = day;
        if let Some(gathered) = self.gathered.get_mut(&voice) {
            if gathered.day == day {
                multiply(&mut gathered.product, term.row, 1.0);
            } else {
                self.gathered.remove(&voice);
            }
        }
        self.mark_stale(voice);
    }

    /// Multiplies `product` by all that a voice has said, as it weighs on a day.
    fn gather(&mut self, voice: usize, day: i32, product: &mut [Log]) {
        if self.layout.voices[voice].cohorts.len() <= MANY_COHORTS {
            return self.gather_cohorts(voice, day, product);
        }
        let known = self.gathered.remove(&voice).filter(|it| it.day == day);
        let gathered = known.unwrap_or_else(|| {
            let mut product = vec![Log::default(); self.leaves];
            self.gather_cohorts(voice, day, &mut product);
            Gathered { day, product }
        });
        for (product, &factor) in product.iter_mut().zip(&gathered.product) {
            *product += factor;
        }
        self.gathered.insert(voice, gathered);
    }

    fn gather_cohorts(&self, voice: usize, day: i32, product: &mut [Log]) {
        for &index in &self.layout.voices[voice].cohorts {
            let weight = halved(self.layout.cohorts[index].rate, day - self.days[index]);
            for (product, factor) in product
                .iter_mut()
                .zip(&self.products[index * self.leaves..])
            {
                *product += factor.pow(weight);
            }
        }
    }

    /// `product` is only working space.
    fn evaluate_voice(&mut self, voice: usize, day: i32, product: &mut [Log]) {
        self.is_stale[voice] = false;
        product.fill(Log::default());
        self.gather(voice, day, product);
        let contribution = &mut self.contributions[voice * self.leaves..][..self.leaves];
        for (ln, factor) in contribution.iter_mut().zip(product) {
            *ln = factor.ln();
        }
        if let Some(trust) = self.layout.voices[voice].trust {
            trust.contribute_plainly(contribution);
        }
    }

    fn evaluate_group(&mut self, group: usize) {
        let logs = &mut self.groups[group * self.leaves..][..self.leaves];
        divide(&mut self.doubted, logs, 1.0);
        let members = &self.contributions[group * GROUP * self.leaves..];
        for (leaf, ln) in logs.iter_mut().enumerate() {
            let values = members.chunks(self.leaves).take(GROUP).map(|row| row[leaf]);
            *ln = values.product::<f64>().ln();
        }
        multiply(&mut self.doubted, logs, 1.0);
    }

    /// The logarithm of each leaf's claim on a day.
    pub fn claim(&mut self, day: i32) -> Vec<f64> {
        if self.evaluated_on.replace(day) != Some(day) {
            for &voice in &self.layout.clone().fading {
                self.mark_stale(voice);
            }
        }
        let mut product = vec![Log::default(); self.leaves];

        let mut stale = std::mem::take(&mut self.stale);
        stale.sort_unstable();
        for voices in stale.chunk_by(|a, b| a / GROUP == b / GROUP) {
            for &voice in voices {
                self.evaluate_voice(voice, day, &mut product);
            }
            self.evaluate_group(voices[0] / GROUP);
        }
        product.copy_from_slice(&self.doubted);
        self.gather(0, day, &mut product);
        logs_of(&product)
    }
}
