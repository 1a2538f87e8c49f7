//! Terms gathered by voice, and in a changing question by day, as they weigh on one day. A few can
//! be taken out or put in without starting again.

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::casting::Voice;
use super::catalogue::{Timing, halved};
use super::filter::Filter;
use super::ledger::{Term, Terms};
use super::log::{Log, divide, logs_of, multiply};
use super::roster::{ReportIndex, Roster};

/// The kind of question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Settled,
    /// With the halvings a day of the chance that the situation is still the same.
    Changing(f64),
}

/// Terms that can be multiplied before anything else is done with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bucket {
    /// The day on which they are taken. In a settled question, that is the day of evaluation.
    pub day: i32,
    pub voice: Option<Voice>,
}

/// A question, on a day of evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Occasion<'a> {
    pub roster: &'a Roster,
    pub question: Question,
    pub day: i32,
}

impl Occasion<'_> {
    pub fn bucket(self, report: ReportIndex, voice: Option<Voice>) -> Bucket {
        let report = &self.roster[report];
        let day = match (self.question, report.timing) {
            (Question::Settled, _) | (_, Timing::Lasting(None)) => self.day,
            (_, Timing::Lasting(Some(until))) => until.max(report.day).min(self.day),
            (_, Timing::Once | Timing::Fading(_)) => report.day,
        };
        Bucket { day, voice }
    }

    /// The power to which a report's own half-life raises its row.
    pub fn weight(self, report: ReportIndex) -> f64 {
        let report = &self.roster[report];
        halved(report.timing.rate(), self.day - report.day)
    }

    /// The chance that the situation is the same as when a report was taken.
    pub fn still_so(self, report: ReportIndex) -> f64 {
        match self.question {
            Question::Settled => 1.0,
            Question::Changing(rate) => halved(rate, self.day - self.bucket(report, None).day),
        }
    }

    /// The logarithm of what one bucket of a settled question contributes.
    fn contribution(self, bucket: Bucket, product: &[Log], logs: &mut [f64]) {
        for (ln, factor) in logs.iter_mut().zip(product) {
            *ln = factor.ln();
        }
        if let Some(voice) = bucket.voice {
            voice.trust(self.roster).contribute(logs);
        }
    }

    /// The logarithm of each leaf's claim.
    pub fn claim<'a>(
        self,
        buckets: impl Iterator<Item = (Bucket, &'a [Log])>,
        log_prior: &[f64],
    ) -> Vec<f64> {
        let Question::Changing(rate) = self.question else {
            let mut claim = vec![0.0; log_prior.len()];
            let mut logs = claim.clone();
            for (bucket, product) in buckets {
                self.contribution(bucket, product, &mut logs);
                for (claim, ln) in claim.iter_mut().zip(&logs) {
                    *claim += ln;
                }
            }
            return claim;
        };
        let buckets: Vec<_> = buckets.collect();
        let voices = voices_of(buckets.iter().map(|(bucket, _)| bucket));
        self.filtered(Filter::new(rate, log_prior, voices.into_iter()), buckets)
    }

    /// A changing question's claim, from a filter and all the buckets that it has yet to hear.
    fn filtered(self, mut filter: Filter, mut buckets: Vec<(Bucket, &[Log])>) -> Vec<f64> {
        buckets.sort_by_key(|(bucket, _)| bucket.day);
        for (bucket, product) in buckets {
            filter.move_to(bucket.day, self.roster);
            filter.said_today(bucket.voice).copy_from_slice(product);
        }
        filter.move_to(self.day, self.roster);
        filter.claim(None, self.roster)
    }
}

fn voices_of<'a>(buckets: impl Iterator<Item = &'a Bucket>) -> IndexSet<Voice, RandomState> {
    buckets.filter_map(|bucket| bucket.voice).collect()
}

/// A product for each bucket.
#[derive(Clone, Debug)]
pub struct Tally {
    leaves: usize,
    buckets: IndexSet<Bucket, RandomState>,
    products: Vec<Log>,
}

impl Tally {
    pub fn new(leaves: usize) -> Self {
        Self {
            leaves,
            buckets: IndexSet::default(),
            products: Vec::new(),
        }
    }

    /// A bucket's number, which it is given if it has none.
    pub fn number(&mut self, bucket: Bucket) -> usize {
        // Runs of terms share a bucket, and then there is no need to look it up.
        if self.buckets.last() == Some(&bucket) {
            return self.buckets.len() - 1;
        }
        let (number, _) = self.buckets.insert_full(bucket);
        self.products
            .resize(self.buckets.len() * self.leaves, Log::default());
        number
    }

    fn product(&self, number: usize) -> &[Log] {
        &self.products[number * self.leaves..][..self.leaves]
    }

    pub fn product_mut(&mut self, number: usize) -> &mut [Log] {
        &mut self.products[number * self.leaves..][..self.leaves]
    }

    pub fn add(&mut self, occasion: Occasion, term: Term) {
        let number = self.number(occasion.bucket(term.report, term.voice));
        multiply(
            self.product_mut(number),
            term.row,
            occasion.weight(term.report),
        );
    }

    pub fn iter(&self) -> impl Iterator<Item = (Bucket, &[Log])> {
        self.buckets
            .iter()
            .copied()
            .zip(self.products.chunks(self.leaves))
    }

    /// Roughly how many arithmetic steps a changing question's claim takes.
    pub fn work(&self) -> usize {
        let doubted = self.buckets.iter().filter(|bucket| bucket.voice.is_some());
        let spells: HashSet<i32> = doubted.map(|bucket| bucket.day).collect();
        // The logarithms and bookkeeping of a bucket cost as much as about this many spells.
        const OVERHEAD: usize = 100;
        self.buckets.len() * self.leaves * (spells.len() / 2 + OVERHEAD)
    }
}

/// A tally, with as much worked out as a variation can reuse.
#[derive(Debug)]
pub struct Summary {
    pub tally: Tally,
    /// In a settled question, what each bucket contributes, and the product of all that.
    contributions: Vec<f64>,
    total: Vec<Log>,
    /// In a changing question, the buckets' numbers in order of day, and the doubted voices.
    by_day: Vec<usize>,
    voices: IndexSet<Voice, RandomState>,
}

impl Summary {
    pub fn new(occasion: Occasion, terms: Terms) -> Self {
        let leaves = terms.catalogue.leaves();
        let mut tally = Tally::new(leaves);
        terms.for_each(0..terms.roster.counted, |term| tally.add(occasion, term));
        let mut contributions = Vec::new();
        let mut total = vec![Log::default(); leaves];
        let mut by_day = Vec::new();
        let mut voices = IndexSet::default();
        if occasion.question == Question::Settled {
            contributions.resize(tally.products.len(), 0.0);
            for ((bucket, product), logs) in tally.iter().zip(contributions.chunks_mut(leaves)) {
                occasion.contribution(bucket, product, logs);
                multiply(&mut total, logs, 1.0);
            }
        } else {
            by_day.extend(0..tally.buckets.len());
            by_day.sort_by_key(|&number| tally.buckets[number].day);
            voices = voices_of(tally.buckets.iter());
        }
        Self {
            tally,
            contributions,
            total,
            by_day,
            voices,
        }
    }
}

/// A summary with some terms taken out and others put in.
#[derive(Debug)]
pub struct Amended<'a> {
    summary: &'a Summary,
    occasion: Occasion<'a>,
    /// A changing question's filter at some days along the way, in order.
    checkpoints: Vec<&'a Filter>,
    /// The products of the buckets that differ.
    products: IndexMap<Bucket, Vec<Log>, RandomState>,
}

impl<'a> Amended<'a> {
    pub fn new(summary: &'a Summary, occasion: Occasion<'a>, checkpoints: Vec<&'a Filter>) -> Self {
        Self {
            summary,
            occasion,
            checkpoints,
            products: IndexMap::default(),
        }
    }

    fn product(&mut self, term: Term) -> &mut [Log] {
        let tally = &self.summary.tally;
        let bucket = self.occasion.bucket(term.report, term.voice);
        self.products
            .entry(bucket)
            .or_insert_with(|| match tally.buckets.get_index_of(&bucket) {
                Some(number) => tally.product(number).to_vec(),
                None => vec![Log::default(); tally.leaves],
            })
    }

    pub fn add(&mut self, term: Term) {
        let weight = self.occasion.weight(term.report);
        multiply(self.product(term), term.row, weight);
    }

    pub fn remove(&mut self, term: Term) {
        let weight = self.occasion.weight(term.report);
        divide(self.product(term), term.row, weight);
    }

    /// The last checkpoint before which nothing differs.
    fn head_start(&self) -> Option<&'a Filter> {
        let days = self.products.keys().map(|bucket| bucket.day);
        let first_change = days.min().unwrap_or(self.occasion.day);
        let mut checkpoints = self.checkpoints.iter().copied();
        checkpoints.rfind(|filter| filter.day() <= Some(first_change))
    }

    fn changed(&self) -> impl Iterator<Item = (Bucket, &[Log])> {
        let products = self.products.iter();
        products.map(|(bucket, product)| (*bucket, &product[..]))
    }

    /// Only the buckets since the head start are looked at.
    fn changing_claim(&self, rate: f64, log_prior: &[f64]) -> Vec<f64> {
        let Summary {
            tally,
            by_day,
            voices,
            ..
        } = self.summary;
        let amended_voices = voices_of(self.products.keys());
        let mut filter = Filter::new(rate, log_prior, voices.union(&amended_voices).copied());
        let resumed_on = self.head_start().and_then(|it| filter.resume(it));
        let heard = by_day.partition_point(|&number| Some(tally.buckets[number].day) < resumed_on);
        let unchanged = by_day[heard..]
            .iter()
            .map(|&number| (tally.buckets[number], tally.product(number)))
            .filter(|(bucket, _)| !self.products.contains_key(bucket));
        let buckets = unchanged.chain(self.changed()).collect();
        self.occasion.filtered(filter, buckets)
    }

    /// The logarithm of each leaf's claim.
    pub fn claim(&self, log_prior: &[f64]) -> Vec<f64> {
        if let Question::Changing(rate) = self.occasion.question {
            return self.changing_claim(rate, log_prior);
        }
        let Summary {
            tally,
            contributions,
            total,
            ..
        } = self.summary;
        let mut total = total.clone();
        let mut logs = vec![0.0; tally.leaves];
        for (bucket, product) in self.changed() {
            if let Some(number) = tally.buckets.get_index_of(&bucket) {
                divide(&mut total, &contributions[number * tally.leaves..], 1.0);
            }
            self.occasion.contribution(bucket, product, &mut logs);
            multiply(&mut total, &logs, 1.0);
        }
        logs_of(&total)
    }
}
