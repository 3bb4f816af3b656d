//! Blending frames to another rate, as a camera's shutter would have.

use std::ops::RangeInclusive;

use super::{Job, Rate, Shape, weighted_mean::WeightedMean};
use crate::{Error, Result, history::MAX_HISTORY, sync::Recorder};

/// Which input frames make each output frame.
///
/// Input frame `i` holds from time `i` to `i + 1`. Output frame `k` is the mean over an exposure
/// that is centred on the middle of its own interval, so the picture is never late against sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shutter {
    /// The input's rate.
    pub input: Rate,
    /// The output's rate.
    pub output: Rate,
    /// The length of the exposure, where 360 is one output frame. It is not negative.
    pub degrees: f64,
    /// The weights across the exposure.
    pub shape: Shape,
}

impl Shutter {
    /// How long a ring must be to hold any exposure. One that is too long is refused.
    pub fn history(&self) -> Result<u32> {
        if self.degrees.is_nan() || self.degrees < 0.0 {
            return Err(Error::Parameter(format!("a shutter cannot be {} degrees", self.degrees)));
        }
        let frames: u64 = (self.length().ceil() as u64).saturating_add(1);
        Error::check_limit("input frames in one exposure", frames, MAX_HISTORY)?;
        Ok(frames as u32)
    }

    /// The input frames that output frame `index` overlaps. The last ones may be past the input's end.
    pub fn exposure(&self, index: u64) -> RangeInclusive<u64> {
        let [open, close] = self.open_and_close(index);
        let first = open.floor() as u64;
        first..=(close.ceil() as u64).saturating_sub(1).max(first)
    }

    /// The input frame in which output frame `index` starts. That output exists if this input does.
    pub fn starting_frame(&self, index: u64) -> u64 {
        let [above, below] = self.ratio();
        (u128::from(index) * above / below).try_into().unwrap_or(u64::MAX)
    }

    /// How many output frames `inputs` input frames become.
    pub fn outputs(&self, inputs: u64) -> u64 {
        let [above, below] = self.ratio();
        (u128::from(inputs) * below).div_ceil(above).try_into().unwrap_or(u64::MAX)
    }

    /// Input frames for each output frame, as a fraction.
    fn ratio(&self) -> [u128; 2] {
        let times = |a: u32, b: u32| -> u128 { u128::from(a) * u128::from(b) };
        [
            times(self.input.numerator(), self.output.denominator()),
            times(self.input.denominator(), self.output.numerator()),
        ]
    }

    /// The exposure's length in input frames.
    fn length(&self) -> f64 {
        let [above, below] = self.ratio();
        on_boundary(self.degrees * above as f64 / (360.0 * below as f64))
    }

    fn open_and_close(&self, index: u64) -> [f64; 2] {
        let [above, below] = self.ratio();
        let centre: f64 = (index as f64 + 0.5) * above as f64 / below as f64;
        [centre - self.length() / 2.0, centre + self.length() / 2.0].map(on_boundary)
    }

    /// The weight of input `frame`, which stands in for later ones too if it is the `last`. Frame 0
    /// stands in for earlier ones.
    fn weight(&self, index: u64, frame: u64, last: u64) -> f64 {
        let [open, close] = self.open_and_close(index);
        let overlap = |start: i64| -> f64 {
            let (from, to) = (open.max(start as f64), close.min(start as f64 + 1.0));
            if to > from {
                (to - from) * self.shape.at(((from + to) / 2.0 - open) / (close - open))
            } else {
                0.0
            }
        };
        let earliest: i64 = if frame == 0 { open.floor() as i64 } else { frame as i64 };
        let latest: i64 = if frame == last { close.ceil() as i64 } else { frame as i64 };
        (earliest..=latest).map(overlap).sum()
    }
}

/// Rounding must not add a sliver of one more frame to an exposure that ends on a boundary.
fn on_boundary(time: f64) -> f64 {
    if (time - time.round()).abs() < 1e-7 { time.round() } else { time }
}

/// Records the output frames of a [`Shutter`], on the pass of weighted motion blur.
pub struct Blender(WeightedMean);

impl Default for Blender {
    fn default() -> Self {
        Self(WeightedMean::new("shutter"))
    }
}

impl Blender {
    /// Records output frame `index`. The job's ring holds its [`exposure`](Shutter::exposure) up to
    /// input frame `newest`, which is the last of the exposure or of the input.
    pub fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        shutter: &Shutter,
        index: u64,
        newest: u64,
        job: Job<'_>,
    ) -> Result<()> {
        shutter.history()?;
        let count: u32 =
            newest.saturating_sub(*shutter.exposure(index).start()).saturating_add(1).min(u32::MAX.into())
                as u32;
        job.input.layer(count - 1)?;
        // An instant has no length to weigh frames by.
        let weight =
            |age: u32| if count == 1 { 1.0 } else { shutter.weight(index, newest - u64::from(age), newest) };
        self.0.record(recorder, job, count, weight)
    }
}
