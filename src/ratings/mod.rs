//! Who is strongest, from the duels on record.

pub mod bradley_terry;
pub mod elo;
mod form;
mod hessian;
pub mod history;
mod imported;
mod pools;
mod posterior;
pub mod scale;
mod scope;
mod simulations;
#[cfg(test)]
pub mod tests;

pub use self::form::{Form, Seeding};
pub use self::posterior::Strengths;
pub use self::scope::{Origins, RatingScope};
use crate::model::named_enum;

named_enum! {
    /// A way to compute ratings from duels.
    RatingMethod { BradleyTerry = "bradley-terry", Elo = "elo" }
}

pub const AVERAGE: f64 = 1500.0;
/// A lead of 400 points is odds of ten to one.
const POINTS_A_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The logistic function: the chance to win with a lead of so many logits.
fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
