//! How much each frame of an exposure counts.

use super::params::{Kind, Value, list_text, parsed_list};
use crate::keywords;

keywords! {
    /// A curve of weights across an exposure.
    pub enum Shape {
        /// Every moment counts the same.
        #[default]
        Equal = "equal",
        /// Later moments count more.
        Ascending = "ascending",
        /// Earlier moments count more.
        Descending = "descending",
        /// The middle counts most, falling in straight lines.
        Pyramid = "pyramid",
        /// The middle counts most, falling in a bell.
        Gaussian = "gaussian",
    }
}

impl Shape {
    /// The weight at `u`, which runs from 0 at the start of the exposure to 1 at its end.
    pub fn at(self, u: f64) -> f64 {
        match self {
            Self::Equal => 1.0,
            Self::Ascending => u,
            Self::Descending => 1.0 - u,
            Self::Pyramid => u.min(1.0 - u),
            Self::Gaussian => (-18.0 * (u - 0.5).powi(2)).exp(),
        }
    }
}

/// The weights of a blur's frames.
#[derive(Clone, Debug, PartialEq)]
pub enum Weights {
    /// A curve, for any number of frames.
    Shape(Shape),
    /// One weight for each frame, oldest first. None is negative, and not all are zero.
    List(Vec<f64>),
}

impl Value for Weights {
    fn kind(&self) -> Kind {
        Kind::KeywordOrList(Shape::KEYWORDS)
    }

    fn text(&self) -> String {
        match self {
            Self::Shape(shape) => shape.text(),
            Self::List(list) => list_text(list),
        }
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = if text.starts_with(char::is_alphabetic) {
            Self::Shape(text.parse()?)
        } else {
            Self::List(parsed_list(text)?)
        };
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        match self {
            Self::List(list) if !list.iter().all(|weight| (0.0..f64::INFINITY).contains(weight)) => {
                Err("each must be a number that is not negative".to_owned())
            }
            Self::List(list) if list.iter().all(|&weight| weight == 0.0) => {
                Err("at least one must be above zero".to_owned())
            }
            _ => Ok(()),
        }
    }
}
