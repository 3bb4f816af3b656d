//! `motion-blur`: the mean of the last frames.

use super::{Effect, Job, Shape, Weights, running_sum::RunningSum, weighted_mean::WeightedMean};
use crate::{Result, params, sync::Recorder};

/// Up to this many frames, reading them all moves fewer bytes than keeping a sum.
const READ_DIRECTLY: u32 = 4;

params! {
    /// The weighted mean of the last frames, in linear light.
    pub struct MotionBlur {
        /// How many frames are averaged.
        frames: u32 = 4, in 1..=1024;
        /// A shape, or a list of weights, oldest first, which then sets the number of frames.
        weights: Weights = Weights::Shape(Shape::Equal);
    }
}

/// The passes of [`MotionBlur`].
pub struct MotionBlurState {
    mean: WeightedMean,
    sum: RunningSum,
}

impl Effect for MotionBlur {
    const NAME: &'static str = "motion-blur";
    const SUMMARY: &'static str = "The weighted mean of the last frames";
    type State = MotionBlurState;

    fn start() -> MotionBlurState {
        MotionBlurState { mean: WeightedMean::new(Self::NAME), sum: RunningSum::new(Self::NAME) }
    }

    fn history(&self) -> u32 {
        match &self.weights {
            Weights::Shape(_) => self.frames,
            Weights::List(list) => list.len().try_into().unwrap_or(u32::MAX),
        }
    }

    fn overridden_by(&self, key: &str) -> Option<&'static str> {
        (key == "frames" && self.frames != self.history()).then_some("the list of weights")
    }

    fn record(&self, state: &mut MotionBlurState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        let count: u32 = self.history();
        let equal: bool = match &self.weights {
            Weights::Shape(shape) => *shape == Shape::Equal,
            Weights::List(list) => list.iter().all(|&weight| weight == list[0]),
        };
        // Floats have no fixed range to make integers from.
        if equal && count > READ_DIRECTLY && job.input.desc().format.max_code().is_some() {
            return state.sum.record(recorder, job, count);
        }
        state.mean.record(recorder, job, count, |age| {
            let from_oldest: u32 = count - 1 - age;
            match &self.weights {
                Weights::Shape(shape) => shape.at((f64::from(from_oldest) + 0.5) / f64::from(count)),
                Weights::List(list) => list[from_oldest as usize],
            }
        })
    }
}
