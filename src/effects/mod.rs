//! The effects, and the chain that runs several in a row.

mod rate;

pub use rate::{Rate, RateError};
