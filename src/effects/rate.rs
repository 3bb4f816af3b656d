//! Frame rates as exact fractions.

use std::{fmt, str::FromStr};

/// Frames a second, as a fraction in lowest terms, so that 30000/1001 never drifts against sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    numerator: u32,
    denominator: u32,
}

/// Text that is not a frame rate.
#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is not a frame rate; write one above zero, such as 60, 29.97 or 30000/1001")]
pub struct RateError(String);

impl Rate {
    /// 60 frames a second.
    pub const SIXTY: Self = Self { numerator: 60, denominator: 1 };

    /// The reduced fraction, or `None` if a term is zero or too large once reduced.
    pub fn new(numerator: u64, denominator: u64) -> Option<Self> {
        if numerator == 0 || denominator == 0 {
            return None;
        }
        let (mut divisor, mut rest) = (numerator, denominator);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Some(Self {
            numerator: (numerator / divisor).try_into().ok()?,
            denominator: (denominator / divisor).try_into().ok()?,
        })
    }

    /// The number of frames in [`denominator`](Self::denominator) seconds.
    pub fn numerator(self) -> u32 {
        self.numerator
    }

    /// The number of seconds that [`numerator`](Self::numerator) frames last.
    pub fn denominator(self) -> u32 {
        self.denominator
    }

    /// Frames a second, rounded.
    pub fn per_second(self) -> f64 {
        f64::from(self.numerator) / f64::from(self.denominator)
    }

    /// How many seconds `frames` frames last, which is also when frame `frames` starts.
    pub fn seconds(self, frames: u64) -> f64 {
        frames as f64 * f64::from(self.denominator) / f64::from(self.numerator)
    }

    fn from_decimal(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let fraction = fraction.trim_end_matches('0');
        // These are how people write the NTSC fractions.
        let thousands: u64 = match (whole, fraction) {
            ("23", "976" | "98") => 24,
            ("29", "97") => 30,
            ("59", "94") => 60,
            ("119", "88") => 120,
            _ => {
                let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
                return Self::new(digits, 10u64.checked_pow(fraction.len().try_into().ok()?)?);
            }
        };
        Self::new(thousands * 1000, 1001)
    }
}

impl FromStr for Rate {
    type Err = RateError;

    fn from_str(text: &str) -> Result<Self, RateError> {
        let term = |term: &str| -> Option<u64> { term.trim().parse().ok() };
        match text.split_once(['/', ':']) {
            Some((above, below)) => term(above).zip(term(below)).and_then(|(a, b)| Self::new(a, b)),
            None => Self::from_decimal(text.trim()),
        }
        .ok_or_else(|| RateError(text.to_owned()))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            _ => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}
