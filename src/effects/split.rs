//! Two pictures side by side.

use ash::vk;

use super::{Job, Pass, built_in};
use crate::{
    Error, Result,
    gpu::{Binding, View},
    history::Ring,
    sync::Recorder,
};

/// A split screen, to compare a result with its input or with another result.
pub struct Split {
    /// Where the line stands, from 0 at the left to 1 at the right.
    pub position: f64,
    pass: Pass,
}

impl Default for Split {
    /// Split down the middle.
    fn default() -> Self {
        Self { position: 0.5, pass: built_in!("split", "effects/split", COMBINED_IMAGE_SAMPLER).with_rows(2) }
    }
}

impl Split {
    /// Draws the newest frame of `left`, a black line two pixels wide, and that of the job's input.
    pub fn record(&mut self, recorder: &mut Recorder<'_>, left: &Ring, job: Job<'_>) -> Result<()> {
        let (picture, frames): (View<'_>, _) = (left.frame(0)?, job.input.desc());
        picture.check(frames.extent, vk::ImageUsageFlags::SAMPLED, vk::SampleCountFlags::TYPE_1)?;
        if left.desc().format != frames.format {
            return Err(picture.wrong_format("the other side of the split has another"));
        }
        if picture.image == job.output.view().image {
            return Err(Error::OutputIsInput(picture.name().to_owned()));
        }
        let middle = (self.position.clamp(0.0, 1.0) * f64::from(frames.extent.width)) as i32;
        self.pass.prepare(job, [])?.record(recorder, &[middle - 1, middle + 1], &[Binding::Sampled(picture)]);
        Ok(())
    }
}
