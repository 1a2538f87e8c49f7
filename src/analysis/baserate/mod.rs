//! Priors from data: from a track record, from uncertain quantities, or from counts by region and
//! period.

mod count;
mod counts;
mod density;
mod diagnostics;
mod draws;
mod fit;
mod forecast;
mod holdout;
mod jump;
mod nuts;
pub mod phrase;
mod sampler;
mod term;

pub use count::Count;
pub use counts::{CountCell, Counts};
pub use fit::{Fit, Interval};
pub use forecast::Forecast;
pub use holdout::{HeldOut, Holdout, HoldoutScore};
pub use sampler::{CHAINS, Sampling};
pub use term::Term;

/// The value below which this share of a standard normal lies.
fn normal_quantile(share: f64) -> f64 {
    -std::f64::consts::SQRT_2 * statrs::function::erf::erfc_inv(2.0 * share)
}
