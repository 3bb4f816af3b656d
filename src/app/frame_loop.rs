//! The frame loop without a window, which `render` runs and `trace` watches.

use anyhow::Result;

use super::{
    device::DeviceOptions, input::Input, options::PipelineOptions, pipeline::Pipeline, sink::Sink,
    stats::Stats,
};
use crate::{
    effects::AnyEffect,
    host::{Frames, Gpu},
    media::{FrameWriter, Pixels},
};

const FRAMES_IN_FLIGHT: usize = 3;

pub(super) struct FrameLoop {
    /// First, because dropping it waits for the GPU to finish with everything below.
    pub(super) frames: Frames,
    sink: Sink,
    pub(super) pipeline: Pipeline,
    /// Frames before this one only fill the history.
    start: u64,
    stats: Stats,
    prints_stats: bool,
    gpu: Gpu,
}

impl FrameLoop {
    pub(super) fn new(
        gpu: Gpu,
        options: &PipelineOptions,
        device: &DeviceOptions,
        input: Input,
        effects: Vec<Box<dyn AnyEffect>>,
        writer: Box<dyn FrameWriter>,
    ) -> Result<Self> {
        let stats = Stats::start();
        let smooth_chroma: bool = matches!(writer.video().pixels, Pixels::Rgb { .. });
        let pipeline = Pipeline::new(&gpu, options, input, effects, smooth_chroma)?;
        let sink = Sink::new(&gpu, pipeline.frames(), writer)?;
        // SAFETY: the frames finish before the pipeline and the sink go.
        let mut frames = unsafe { Frames::new(&gpu, gpu.queue(), FRAMES_IN_FLIGHT)? };
        if device.stats {
            frames.enable_timing()?;
        }
        Ok(Self { frames, sink, pipeline, start: options.start, stats, prints_stats: device.stats, gpu })
    }

    /// The number of the next frame.
    pub(super) fn position(&self) -> u64 {
        self.pipeline.position()
    }

    /// Submits the next frame. Returns `false` at the end of the input.
    pub(super) fn step(&mut self) -> Result<bool> {
        let Self { frames, sink, pipeline, stats, .. } = self;
        if !pipeline.prepare(frames)? {
            return Ok(false);
        }
        if pipeline.position() < self.start {
            frames.submit(|recorder, submission| pipeline.record(recorder, submission))?;
        } else {
            sink.submit(frames, pipeline)?;
        }
        stats.count_frame();
        stats.count_passes(frames.times());
        Ok(true)
    }

    /// Waits until every frame has been drawn and written.
    pub(super) fn drain(&mut self) -> Result<()> {
        self.sink.drain()?;
        self.frames.finish()?;
        self.stats.count_passes(self.frames.times());
        Ok(())
    }

    /// Completes the output, after [`drain`](Self::drain), and closes the device.
    pub(super) fn finish(self) -> Result<()> {
        self.sink.finish()?;
        if self.prints_stats {
            self.stats.report(self.gpu.context());
        }
        Ok(())
    }
}
