//! Footage on its way into a ring: read by threads, uploaded, and converted on the GPU.

use std::{ops::Range, sync::Arc, time::Duration};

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
    /// How many of the frames that threads hold were asked for before a seek.
    unwanted: usize,
    ended: bool,
    /// The frame that [`record`](Self::record) takes next.
    ready: Option<Staging>,
    /// Earlier frames. The last cannot go back to a thread until its submission has been made.
    used: Vec<Staging>,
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
            unwanted: 0,
            ended: false,
            ready: None,
            used: Vec::new(),
        };
        feed.read_ahead()?;
        Ok(feed)
    }

    /// Whether there is a next frame, or `None` if that is not known within `patience`.
    pub(super) fn wait(&mut self, patience: Duration) -> Result<Option<bool>> {
        while self.ready.is_none() && !self.ended {
            self.read_ahead()?;
            if self.readers.pending() == 0 {
                self.ended = true;
                break;
            }
            let Some((staging, was_read)) = self.readers.receive_within(patience)? else { return Ok(None) };
            if self.unwanted == 0 && was_read {
                self.ready = Some(staging);
            } else {
                self.used.push(staging);
                self.ended = self.unwanted == 0;
                self.unwanted = self.unwanted.saturating_sub(1);
            }
        }
        Ok(Some(self.ready.is_some()))
    }

    /// Drops the next frame, but only if the one after it comes within `patience`.
    pub(super) fn skip(&mut self, patience: Duration) -> Result<bool> {
        self.wait(patience)?;
        let Some(next) = self.ready.take() else { return Ok(false) };
        let followed: bool = self.wait(patience)? == Some(true);
        if followed {
            self.used.push(next);
        } else {
            self.ready = Some(next);
        }
        Ok(followed)
    }

    /// Goes on from frame `first`, without waiting for the threads. The input is not a pipe.
    pub(super) fn seek(&mut self, first: u64) {
        self.used.extend(self.ready.take());
        (self.unread.start, self.unwanted, self.ended) = (first, self.readers.pending(), false);
    }

    /// Writes the frame that [`wait`](Self::wait) found into `ring`.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        submission: &mut Submission,
        ring: &mut Ring,
    ) -> Result<()> {
        let staging: &mut Staging = self.used.push_mut(self.ready.take().context("no frame has been read")?);
        let bytes = self.upload.record(recorder, submission, staging)?;
        Ok(self.unpack.record(recorder, bytes, ring)?)
    }

    /// Mapping memory is slow, so each call adds at most one buffer, and the first frame waits for few.
    fn read_ahead(&mut self) -> Result<()> {
        for _ in 0..=self.used.len() {
            let Some(index) = self.readers.has_room().then(|| self.unread.next()).flatten() else { break };
            let staging = self
                .used
                .pop()
                .map_or_else(|| Staging::new(&self.gpu, "input bytes", self.frame_bytes), Ok)?;
            self.readers.send(index, staging);
        }
        Ok(())
    }
}
