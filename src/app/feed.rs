//! Footage on its way into a ring: read by threads, uploaded, and converted on the GPU.

use std::{ops::Range, sync::Arc};

use anyhow::{Context, Result};

use super::workers::Workers;
use crate::{
    Recorder, Ring,
    host::{Gpu, Staging, Submission, Upload},
    media::{FrameReader, Unpack},
};

pub(super) struct Feed {
    gpu: Gpu,
    frame_bytes: u64,
    readers: Workers<bool>,
    /// The frames that no thread has been asked for yet.
    unread: Range<u64>,
    ended: bool,
    /// The frame that [`record`](Self::record) takes next.
    ready: Option<Staging>,
    /// The frame before. It cannot go back to a thread until its submission has been made.
    used: Option<Staging>,
    upload: Upload,
    unpack: Unpack,
}

impl Feed {
    /// Starts reading `frames`, or as many of them as there are.
    pub(super) fn new(
        gpu: &Gpu,
        reader: Arc<dyn FrameReader>,
        frames: Range<u64>,
        smooth_chroma: bool,
    ) -> Result<Self> {
        let (threads, frame_bytes) = (reader.threads(), reader.video().frame_bytes());
        let aborted = reader.clone();
        let mut feed = Self {
            gpu: gpu.clone(),
            frame_bytes,
            unpack: Unpack::new(gpu.context(), reader.video(), smooth_chroma)?,
            upload: Upload::new(gpu)?,
            readers: Workers::new(
                "read",
                threads,
                frame_bytes,
                move || aborted.abort(),
                move |index, bytes| reader.read(index, bytes),
            )?,
            unread: frames,
            ended: false,
            ready: None,
            used: None,
        };
        feed.read_ahead()?;
        Ok(feed)
    }

    /// Waits for the next frame. Returns `false` if there is none.
    pub(super) fn wait(&mut self) -> Result<bool> {
        if self.ready.is_none() && !self.ended {
            self.read_ahead()?;
            if self.readers.pending() > 0 {
                let (staging, was_read) = self.readers.receive()?;
                self.ready = was_read.then_some(staging);
            }
            self.ended = self.ready.is_none();
        }
        Ok(self.ready.is_some())
    }

    /// Writes the frame that [`wait`](Self::wait) found into `ring`.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        submission: &mut Submission,
        ring: &mut Ring,
    ) -> Result<()> {
        let staging: &mut Staging = self.used.insert(self.ready.take().context("no frame has been read")?);
        let bytes = self.upload.record(recorder, submission, staging)?;
        Ok(self.unpack.record(recorder, bytes, ring)?)
    }

    fn read_ahead(&mut self) -> Result<()> {
        while self.readers.has_room() {
            let Some(index) = self.unread.next() else { break };
            let staging = self
                .used
                .take()
                .map_or_else(|| Staging::new(&self.gpu, "input bytes", self.frame_bytes), Ok)?;
            self.readers.send(index, staging);
        }
        Ok(())
    }
}
