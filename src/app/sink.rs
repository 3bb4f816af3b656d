//! Results on their way out: converted on the GPU, read back, and written by threads.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{exit::check_interrupt, pipeline::Pipeline, workers::Workers};
use crate::{
    FrameDesc,
    host::{Frames, Gpu, Readback, Staging},
    media::{FrameWriter, Pack},
};

pub(super) struct Sink {
    gpu: Gpu,
    writers: Workers<()>,
    writer: Arc<Box<dyn FrameWriter>>,
    written: u64,
    readback: Readback,
    pack: Pack,
}

impl Sink {
    pub(super) fn new(gpu: &Gpu, frames: FrameDesc, writer: Box<dyn FrameWriter>) -> Result<Self> {
        let writer = Arc::new(writer);
        let (video, shared, aborted) = (writer.video(), writer.clone(), writer.clone());
        Ok(Self {
            gpu: gpu.clone(),
            pack: Pack::new(gpu.context(), frames, video)?,
            readback: Readback::new(gpu)?,
            writers: Workers::new(
                "write",
                writer.threads(),
                video.frame_bytes(),
                move || aborted.abort(),
                move |position, bytes| shared.write(position, bytes),
            )?,
            writer,
            written: 0,
        })
    }

    /// Submits the pipeline's prepared frame, and has it written once the GPU has finished it.
    pub(super) fn submit(&mut self, frames: &mut Frames, pipeline: &mut Pipeline) -> Result<()> {
        let mut staging: Staging = if self.writers.has_room() {
            Staging::new(&self.gpu, "output bytes", self.writer.video().frame_bytes())?
        } else {
            self.writers.receive()?.0
        };
        self.readback.submit(frames, &mut staging, |recorder, submission, bytes| -> Result<()> {
            pipeline.record(recorder, submission)?;
            Ok(self.pack.record(recorder, pipeline.result(), bytes)?)
        })?;
        self.writers.send(self.written, staging);
        self.written += 1;
        Ok(())
    }

    /// Waits for every frame to be written.
    pub(super) fn drain(&mut self) -> Result<()> {
        while self.writers.pending() > 0 {
            self.writers.receive()?;
        }
        Ok(())
    }

    /// Completes the output. The GPU and the threads have finished.
    pub(super) fn finish(self) -> Result<()> {
        drop(self.writers);
        check_interrupt()?;
        Ok(Arc::into_inner(self.writer).context("a thread is still writing")?.finish()?)
    }
}
