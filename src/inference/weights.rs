//! How strongly something tells the hypotheses apart.

use super::log::best_fit;
use crate::case::Place;

/// For each leaf, the logarithm of how well it explains something. Only their differences matter.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub(super) Vec<f64>);

/// How much likelier something is under one leaf than under another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contrast {
    /// The leaf on top of the ratio.
    pub favoured: Place,
    /// The leaf below it.
    pub against: Place,
    /// Infinite when one of the two is ruled out.
    pub log_ratio: f64,
}

impl Weights {
    /// The natural logarithms, in the order of the leaves.
    pub fn logs(&self) -> &[f64] {
        &self.0
    }

    /// The contrast between two leaves.
    pub fn between(&self, favoured: Place, against: Place) -> Contrast {
        let top = self.0[favoured.index()];
        let bottom = self.0[against.index()];
        Contrast {
            favoured,
            against,
            log_ratio: if top == bottom { 0.0 } else { top - bottom },
        }
    }

    /// The contrast between the two leaves that are furthest apart.
    pub fn widest(&self, leaves: &[Place]) -> Contrast {
        let least = self.0.iter().copied().fold(f64::INFINITY, f64::min);
        let worst = self.0.iter().position(|&ln| ln == least).unwrap_or(0);
        self.between(leaves[best_fit(&self.0)], leaves[worst])
    }
}
