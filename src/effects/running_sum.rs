//! An equal-weight mean whose cost does not depend on its length.

use ash::vk;

use super::{Job, Pass, built_in};
use crate::{
    Result,
    gpu::{Binding, Image, ImageDesc},
    history::{Alpha, FrameDesc, Stamp, Transfer},
    sync::{Access, Barrier, Recorder},
};

/// Adds each new frame to an integer sum and subtracts the one that leaves.
pub(super) struct RunningSum {
    pass: Pass,
    sums: Option<Image>,
    /// The history and the length that the sums are true of.
    summed: Option<(Stamp, u32)>,
}

impl RunningSum {
    pub(super) fn new(name: &'static str) -> Self {
        Self {
            pass: built_in!(name, "effects/running_sum", STORAGE_IMAGE).with_rows(1),
            sums: None,
            summed: None,
        }
    }

    /// Averages the newest `count` frames, which are not floats.
    pub(super) fn record(&mut self, recorder: &mut Recorder<'_>, job: Job<'_>, count: u32) -> Result<()> {
        let (ring, frames) = (job.input, job.input.desc());
        let layers: u32 = layers(frames, count);
        let fits = |sums: &Image| (sums.desc().extent, sums.desc().layers) == (frames.extent, layers);
        if let Some(outgrown) = self.sums.take_if(|sums| !fits(sums)) {
            recorder.retired().keep(outgrown);
            self.summed = None;
        }
        let sums: &Image = match &mut self.sums {
            Some(sums) => sums,
            empty => {
                let desc =
                    ImageDesc::new(frames.extent, vk::Format::R32G32_UINT, vk::ImageUsageFlags::STORAGE);
                empty.insert(Image::new(ring.context(), "running sum", ImageDesc { layers, ..desc })?)
            }
        };
        let goes_on: bool =
            self.summed.is_some_and(|(stamp, summed)| summed == count && ring.stamp().follows(stamp));
        let pass = self.pass.prepare(job, [layers, (!goes_on).into()])?;

        recorder.barrier(if goes_on {
            Barrier {
                name: "sum.carry",
                on: sums.array().resource(),
                from: Access::STORAGE_UPDATE,
                to: Access::STORAGE_UPDATE,
                why: "this frame adds to the sum that the frame before, still in flight, is writing",
            }
        } else {
            Barrier {
                name: "sum.restart",
                on: sums.array().resource(),
                from: Access::STORAGE_UPDATE.discarded(),
                to: Access::STORAGE_UPDATE,
                why: "the sum is rebuilt from the ring, and an earlier frame's write must not land on top of it",
            }
        });
        // As large as the sums allow. A multiple of 255 keeps encoded 8-bit values exact.
        let unit: u32 = match layers {
            1 => (1 << 21) / 255 / count * 255,
            2 => 255 << 14,
            _ => 1 << 12,
        };
        pass.record(recorder, &[count, (unit as f32).to_bits()], &[Binding::StorageImage(sums.array())]);
        self.summed = Some((ring.stamp(), count));
        Ok(())
    }
}

/// How many 64-bit words a pixel's sums need for the darkest code to survive.
fn layers(frames: FrameDesc, count: u32) -> u32 {
    let eight_bit: bool = frames.format.max_code() == Some(255);
    match (frames.transfer, frames.alpha) {
        // 12 bits a frame and 9 for the count.
        (Transfer::Srgb, Alpha::Opaque) if eight_bit && count <= 512 => 1,
        // 22 bits a frame and 10 for the count.
        (Transfer::Srgb, alpha) if eight_bit || alpha != Alpha::Straight => 2,
        // HDR curves, and deep colour times faint alpha, reach below 2^-22.
        _ => 4,
    }
}
