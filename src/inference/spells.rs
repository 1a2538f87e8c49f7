//! A changing question's claim, as an average over when the situation last changed.
//!
//! A spell is the supposition that it last changed between two given dates. Each holds a claim for
//! each leaf, and each doubted voice has odds of being sound in each spell and under each leaf.

use super::log::{Log, ZERO, sum_exp};
use super::retelling::lower;

/// Odds this long are certainty for every purpose, and holding them there keeps a run of factors
/// finite.
const LONGEST_ODDS: f64 = 1e60;

/// How many spells are worked on side by side.
const RUN: usize = 8;

/// A number for each of a run of spells, under one leaf. Lists of these go by run, the oldest
/// first, and then by leaf.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block([f64; RUN]);

/// A doubted voice's odds of being sound.
#[derive(Clone, Debug, Default)]
pub struct Soundness {
    /// The odds in any spell that began after it last spoke.
    fresh: f64,
    odds: Vec<Block>,
    /// What [`Spells`] had for these two when it last spoke.
    begun: usize,
    dropped: usize,
}

impl Soundness {
    pub fn new(sound: f64) -> Self {
        Self {
            fresh: sound / (1.0 - sound),
            ..Self::default()
        }
    }

    /// Gives it a block for each of the claims'.
    #[inline(always)]
    fn catch_up(&mut self, spells: &Spells) {
        if self.dropped < spells.dropped {
            let gone = self.odds.len().min(spells.dropped - self.dropped);
            self.odds.drain(..gone);
            self.dropped = spells.dropped;
        }
        // Places in its last run that had no spell yet were multiplied along with the others.
        let in_use = (self.begun + RUN - 1) % RUN + 1;
        for block in self.odds.iter_mut().rev().take(spells.totals.len()) {
            let mut odds = block.0;
            for (spell, odds) in odds.iter_mut().enumerate() {
                *odds = if spell < in_use { *odds } else { self.fresh };
            }
            block.0 = odds;
        }
        self.odds
            .resize(spells.claims.len(), Block([self.fresh; RUN]));
        self.begun = spells.begun;
    }
}

#[derive(Clone, Debug)]
pub struct Spells {
    /// Each includes its spell's weight. Spells that have yet to begin have 0.
    claims: Vec<Block>,
    /// For each leaf, the sum of its claims.
    totals: Vec<f64>,
    /// For each leaf, the logarithm of a factor that all its claims have yet to be multiplied by.
    scales: Vec<f64>,
    /// How many spells there have ever been.
    begun: usize,
    /// How many blocks have been dropped from the front, because they no longer mattered.
    dropped: usize,
    /// Whether a doubted voice has spoken since the newest spell began.
    has_heard: bool,
}

impl Spells {
    pub fn new(leaves: usize) -> Self {
        let mut first = Block([0.0; RUN]);
        first.0[0] = 1.0;
        Self {
            claims: vec![first; leaves],
            totals: vec![1.0; leaves],
            scales: vec![0.0; leaves],
            begun: 1,
            dropped: 0,
            has_heard: false,
        }
    }

    pub fn has_dropped_any(&self) -> bool {
        self.dropped > 0
    }

    /// Multiplies every spell by a row that is taken at face value.
    pub fn believe(&mut self, row: &[Log]) {
        for (scale, factor) in self.scales.iter_mut().zip(row) {
            *scale += factor.ln();
        }
    }

    /// Multiplies every spell by what each doubted voice's next row adds to its contribution there.
    /// With `LEARN`, each row also goes into its voice's odds.
    pub fn hear<const LEARN: bool>(&mut self, voices: &mut [Soundness], rows: &[f64]) {
        self.has_heard |= !voices.is_empty();
        pulp::Arch::new().dispatch(Hear::<LEARN> {
            spells: self,
            voices,
            rows,
        });
    }

    /// A factor adds `(odds · factor + 1) / (odds + 1)`. Division is the slow part of that, so
    /// several voices share one.
    #[inline(always)]
    fn hear_together<const VOICES: usize, const LEARN: bool>(
        &mut self,
        voices: &mut [Soundness],
        rows: &[f64],
    ) {
        let leaves = self.totals.len();
        let claims = &mut self.claims[..];
        let mut all_odds: [&mut [Block]; VOICES] = std::array::from_fn(|_| &mut [][..]);
        for (odds, voice) in all_odds.iter_mut().zip(&mut voices[..VOICES]) {
            *odds = &mut voice.odds[..claims.len()];
        }
        for (leaf, total) in self.totals.iter_mut().enumerate() {
            let factors: [f64; VOICES] = std::array::from_fn(|voice| rows[voice * leaves + leaf]);
            let mut sums = [0.0; RUN];
            let mut block = leaf;
            while block < claims.len() {
                let mut before = [1.0; RUN];
                let mut after = [1.0; RUN];
                for voice in 0..VOICES {
                    let mut odds = all_odds[voice][block].0;
                    for spell in 0..RUN {
                        let updated = odds[spell] * factors[voice];
                        before[spell] *= odds[spell] + 1.0;
                        after[spell] *= updated + 1.0;
                        odds[spell] = lower(updated, LONGEST_ODDS);
                    }
                    if LEARN {
                        all_odds[voice][block].0 = odds;
                    }
                }
                let claims = &mut claims[block].0;
                for spell in 0..RUN {
                    claims[spell] *= after[spell] / before[spell];
                    sums[spell] += claims[spell];
                }
                block += leaves;
            }
            *total = sums.iter().sum();
        }
    }

    /// Keeps the claims well inside the range of an `f64`.
    fn rescale(&mut self) {
        let leaves = self.totals.len();
        for (leaf, total) in self.totals.iter_mut().enumerate() {
            if *total > 0.0 && !(1e-30..1e30).contains(total) {
                let blocks = self.claims[leaf..].iter_mut().step_by(leaves);
                for claim in blocks.flat_map(|block| &mut block.0) {
                    *claim /= *total;
                }
                self.scales[leaf] += total.ln();
                *total = 1.0;
            }
        }
    }

    /// The logarithm of each leaf's claim, summed over the spells.
    pub fn claim(&self) -> Vec<f64> {
        let leaves = self.totals.iter().zip(&self.scales);
        leaves.map(|(total, scale)| total.ln() + scale).collect()
    }

    /// Lets time pass: the situation is kept with one chance, and otherwise drawn afresh.
    ///
    /// A run of spells is dropped once every claim of it is below `negligible` times the new one's.
    pub fn pass(&mut self, [kept, changed]: [f64; 2], log_prior: &[f64], negligible: f64) {
        let claim = self.claim();
        let evidence = sum_exp(
            claim
                .iter()
                .zip(log_prior)
                .map(|(claim, prior)| claim + prior),
        );
        if evidence == ZERO {
            return;
        }
        let mut factors = claim;
        for (factor, scale) in factors.iter_mut().zip(&mut self.scales) {
            *factor = (kept * (*scale - evidence).exp()).min(f64::MAX);
            *scale = 0.0;
        }
        pulp::Arch::new().dispatch(Multiply {
            claims: &mut self.claims,
            factors: &factors,
        });
        for (total, factor) in self.totals.iter_mut().zip(&factors) {
            *total = *total * factor + changed;
        }
        self.begin_spell(changed);

        let leaves = self.totals.len();
        let is_negligible = |block: &Block| block.0.iter().all(|&it| it <= changed * negligible);
        while self.claims.len() > leaves && self.claims[..leaves].iter().all(is_negligible) {
            self.claims.drain(..leaves);
            self.dropped += leaves;
        }
    }

    fn begin_spell(&mut self, claim: f64) {
        let leaves = self.totals.len();
        // Until a doubted voice speaks, nothing can tell the new spell from the one before.
        if std::mem::take(&mut self.has_heard) {
            if self.begun.is_multiple_of(RUN) {
                self.claims
                    .resize(self.claims.len() + leaves, Block([0.0; RUN]));
            }
            self.begun += 1;
        }
        for block in self.claims.iter_mut().rev().take(leaves) {
            block.0[(self.begun - 1) % RUN] += claim;
        }
    }
}

// These two loops are most of a changing question's work. A closure would not be inlined into the
// code that is compiled for each instruction set, so each is a type.

struct Hear<'a, const LEARN: bool> {
    spells: &'a mut Spells,
    voices: &'a mut [Soundness],
    rows: &'a [f64],
}

impl<const LEARN: bool> pulp::WithSimd for Hear<'_, LEARN> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        // With more at once, a product of `LONGEST_ODDS` might leave the range of an `f64`.
        const AT_ONCE: usize = 4;
        let spells = self.spells;
        let rows = self.rows.chunks(AT_ONCE * spells.totals.len());
        for (voices, rows) in self.voices.chunks_mut(AT_ONCE).zip(rows) {
            for voice in voices.iter_mut() {
                voice.catch_up(spells);
            }
            match voices.len() {
                1 => spells.hear_together::<1, LEARN>(voices, rows),
                2 => spells.hear_together::<2, LEARN>(voices, rows),
                3 => spells.hear_together::<3, LEARN>(voices, rows),
                _ => spells.hear_together::<AT_ONCE, LEARN>(voices, rows),
            }
            spells.rescale();
        }
    }
}

struct Multiply<'a> {
    claims: &'a mut [Block],
    /// One for each leaf.
    factors: &'a [f64],
}

impl pulp::WithSimd for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        for (block, &factor) in self.claims.iter_mut().zip(self.factors.iter().cycle()) {
            for claim in &mut block.0 {
                *claim *= factor;
            }
        }
    }
}
