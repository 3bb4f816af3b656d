//! An effect's own last result, kept in step with its input.

use ash::vk;

use super::{Job, Pass};
use crate::{
    Result,
    gpu::{Binding, ImageDesc},
    history::{Alpha, PingPong, Stamp},
    sync::{Access, Recorder},
};

/// The Rust side of `shaders/effects/feedback.glsl`.
#[derive(Default)]
pub(super) struct Feedback {
    results: Option<PingPong>,
    /// The history that the newest result was made from.
    made_from: Option<Stamp>,
}

impl Feedback {
    /// Records `pass` with the previous and next results bound. Its first variant says whether this
    /// is the first frame, and `variants` follow.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        pass: &mut Pass,
        job: Job<'_>,
        variants: [u32; 2],
        params: &impl bytemuck::NoUninit,
    ) -> Result<()> {
        let (ring, extent, now) = (job.input, job.input.desc().extent, job.input.stamp());
        let layers: u32 = if ring.desc().alpha == Alpha::Opaque { 3 } else { 4 };
        let fits = |results: &PingPong| (results.desc().extent, results.desc().layers) == (extent, layers);
        if let Some(outgrown) = self.results.take_if(|results| !fits(results)) {
            recorder.retired().keep(outgrown);
        }
        let results: &mut PingPong = match &mut self.results {
            Some(results) => results,
            empty => {
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE;
                let desc = ImageDesc { layers, ..ImageDesc::new(extent, vk::Format::R32_SFLOAT, usage) };
                empty.insert(PingPong::new(ring.context(), "feedback", desc)?)
            }
        };
        match self.made_from.take().filter(|earlier| earlier.run == now.run) {
            None => results.reset(),
            // The same frame again, so it must not be fed its own result.
            Some(earlier) if earlier.frames == now.frames => results.undo(),
            Some(_) => {}
        }
        let pass = pass.prepare(job, [results.is_empty().into(), variants[0], variants[1]])?;
        results.write(recorder, Access::STORAGE_WRITE, |recorder, previous, next| {
            pass.record(recorder, params, &[Binding::Fetched(previous), Binding::StorageImage(next)]);
        });
        self.made_from = Some(now);
        Ok(())
    }
}
