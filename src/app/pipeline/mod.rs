//! One pipeline serves everything: a source, a change of rate, a chain of effects and a split screen.

mod blend;
mod source;

use std::time::{Duration, Instant};

use anyhow::Result;
use ash::vk;

use self::{blend::Blend, source::Source};
use super::{
    exit::check_interrupt, feed::Feed, input::Input, options::PipelineOptions, workers::INTERRUPT_CHECK,
};
use crate::{
    Chain, Frame, FrameDesc, Output, Recorder, Retired, Ring, Stage,
    effects::{AnyEffect, Job, Shutter, Split},
    host::{Frames, Gpu, Submission},
    media::Video,
    scene::{Moment, Scene},
};

/// For each output frame, call [`prepare`](Self::prepare) and then submit [`record`](Self::record).
///
/// Its frames must have finished before it is dropped.
pub(super) struct Pipeline {
    source: Source,
    blend: Option<Blend>,
    pub(super) chain: Chain,
    pub(super) split: Option<Split>,
    /// An effect on the chain's input, which the split screen then shows right of the chain's result.
    pub(super) rival: Option<Box<dyn AnyEffect>>,
    pub(super) stage: Stage,
    /// The chain's result, the rival's, and the split screen. Each is made when it is first needed.
    results: [Option<Ring>; 3],
    /// The output, before a writer chooses its pixels.
    video: Video,
    /// The next output frame.
    position: u64,
}

impl Pipeline {
    /// A pipeline that stands far enough before `--start` for the effects to have their whole history
    /// by then. Subsampled chroma is interpolated if `smooth_chroma`.
    pub(super) fn new(
        gpu: &Gpu,
        options: &PipelineOptions,
        input: Input,
        effects: Vec<Box<dyn AnyEffect>>,
        smooth_chroma: bool,
    ) -> Result<Self> {
        let context = gpu.context();
        let frames = FrameDesc { light: options.light, ..input.video().frame_desc() };
        let shutter: Option<Shutter> = options.shutter(input.video().rate);
        let video: Video = Self::output_of(options, input.video());
        let mut chain = Chain::new(context, frames)?;
        effects.into_iter().try_for_each(|effect| chain.add(effect))?;
        chain.check(matches!(input, Input::Scene(..)))?;

        let position: u64 =
            chain.memory(video.rate.seconds(1)).map_or(0, |memory| options.start.saturating_sub(memory));
        let last: Option<u64> = options.frames.map(|count| options.start + count - 1);
        let last_input: Option<u64> =
            last.map(|last| shutter.map_or(last, |shutter| *shutter.exposure(last).end()));
        let blend: Option<Blend> =
            shutter.map(|shutter| Blend::new(context, frames, shutter, position)).transpose()?;
        let first_input: u64 = blend.as_ref().map_or(position, |blend| blend.position);
        let source: Source = match input {
            Input::Scene(kind, _) => {
                Source::Scene(Scene::new(context, kind, options.msaa.unwrap_or(1))?.into())
            }
            Input::Footage(reader) => {
                let wanted = first_input..last_input.map_or(u64::MAX, |last| last.saturating_add(1));
                Source::Footage(Feed::new(gpu, reader, wanted, smooth_chroma)?.into())
            }
        };
        let split: Option<Split> = options.split.then(Split::default);
        Ok(Self {
            source,
            blend,
            chain,
            split,
            rival: None,
            stage: options.stage,
            results: Default::default(),
            video,
            position,
        })
    }

    /// What `input` becomes: the same frames, at the output's rate.
    pub(super) fn output_of(options: &PipelineOptions, input: &Video) -> Video {
        options.shutter(input.rate).map_or_else(
            || input.clone(),
            |shutter| Video {
                rate: shutter.output,
                frames: input.frames.map(|count| shutter.outputs(count)),
                ..input.clone()
            },
        )
    }

    /// The number of the next output frame.
    pub(super) fn position(&self) -> u64 {
        self.position
    }

    /// The output, before a writer chooses its pixels.
    pub(super) fn video(&self) -> &Video {
        &self.video
    }

    pub(super) fn is_scene(&self) -> bool {
        matches!(self.source, Source::Scene(_))
    }

    /// What the results' frames are.
    pub(super) fn frames(&self) -> FrameDesc {
        self.chain.rings()[0].desc()
    }

    /// The ring whose newest frame is the last result.
    pub(super) fn result(&self) -> &Ring {
        let [chained, _, split] = &self.results;
        split.as_ref().or(chained.as_ref()).unwrap_or(&self.chain.rings()[0])
    }

    /// Waits for the input of the next frame, and submits those input frames that are only blended.
    /// Returns `false` at the end of the input.
    pub(super) fn prepare(&mut self, frames: &mut Frames) -> Result<bool> {
        loop {
            if let Some(found) = self.prepare_within(frames, INTERRUPT_CHECK)? {
                return Ok(found);
            }
        }
    }

    /// As [`prepare`](Self::prepare), but returns `None` if an input frame takes longer than `patience`.
    pub(super) fn prepare_within(&mut self, frames: &mut Frames, patience: Duration) -> Result<Option<bool>> {
        check_interrupt()?;
        let needs_motion: bool = self.needs_motion();
        match &mut self.blend {
            Some(blend) => blend.expose(self.position, &mut self.source, frames, patience, needs_motion),
            None => self.source.wait(patience),
        }
    }

    /// Makes `position` the next output frame. The input is not a pipe, and the caller resets the chain.
    pub(super) fn seek(&mut self, position: u64) {
        self.position = position;
        if let Some(blend) = &mut self.blend {
            blend.seek(position);
        }
        if let Source::Footage(feed) = &mut self.source {
            feed.seek(self.blend.as_ref().map_or(position, |blend| blend.position));
        }
    }

    /// Drops footage on the way to output frame `wanted`, for as long as each frame comes within
    /// `patience`, until `deadline`.
    pub(super) fn drop_frames(&mut self, wanted: u64, patience: Duration, deadline: Instant) -> Result<()> {
        let Source::Footage(feed) = &mut self.source else { return Ok(()) };
        let (input, wanted): (&mut u64, u64) = match &mut self.blend {
            Some(blend) => (&mut blend.position, blend.shutter.starting_frame(wanted)),
            None => (&mut self.position, wanted),
        };
        let before: u64 = *input;
        while *input < wanted && Instant::now() < deadline && feed.skip(patience)? {
            *input += 1;
        }
        if let Some(blend) = self.blend.as_ref().filter(|blend| blend.position > before) {
            self.position = self.position.max(blend.shutter.outputs(blend.position));
        }
        Ok(())
    }

    /// Changes a scene's size, and resets the history. The old images go to `retired`.
    pub(super) fn resize(&mut self, extent: vk::Extent2D, retired: &mut Retired) -> Result<()> {
        if let Some(blend) = &self.blend {
            Ring::image_desc(
                blend.ring.context(),
                blend.ring.image().name(),
                FrameDesc { extent, ..blend.ring.desc() },
                blend.ring.length(),
            )?;
        }
        self.chain.resize(extent, retired)?;
        (self.video.width, self.video.height) = (extent.width, extent.height);
        self.seek(self.position);
        self.blend.as_mut().map_or(Ok(()), |blend| Ok(blend.ring.resize(extent, retired)?))
    }

    fn needs_motion(&self) -> bool {
        self.chain.needs_motion() || self.rival.as_ref().is_some_and(|rival| rival.needs_motion())
    }

    /// Records the prepared frame, at the time that its number gives.
    pub(super) fn record(&mut self, recorder: &mut Recorder<'_>, submission: &mut Submission) -> Result<()> {
        let moment = Moment {
            time: self.video.rate.seconds(self.position),
            interval: self.video.rate.seconds(1),
            cut: false,
        };
        self.record_input(recorder, submission, moment)?;
        self.record_effects(recorder, moment)
    }

    /// Enters the prepared frame into the chain's history.
    pub(super) fn record_input(
        &mut self,
        recorder: &mut Recorder<'_>,
        submission: &mut Submission,
        moment: Moment,
    ) -> Result<()> {
        let with_motion: bool = self.needs_motion();
        let input: &mut Ring = self.chain.input(recorder)?;
        match &mut self.blend {
            None => self.source.record(recorder, submission, input, moment, with_motion)?,
            Some(blend) => blend.record(recorder, self.position, self.stage, input)?,
        }
        self.position += 1;
        Ok(())
    }

    /// Runs the effects on the newest input frame, or again on the same one.
    pub(super) fn record_effects(&mut self, recorder: &mut Recorder<'_>, moment: Moment) -> Result<()> {
        // With no effect the input is the result, and is not copied.
        let wanted: [bool; 3] = [self.chain.effects().len() > 0, self.rival.is_some(), self.split.is_some()];
        let (context, frames) = (self.chain.rings()[0].context(), self.frames());
        for ((result, wanted), name) in
            self.results.iter_mut().zip(wanted).zip(["result", "rival's result", "split screen"])
        {
            if let Some(unwanted) = result.take_if(|ring| !wanted || ring.desc() != frames) {
                recorder.retired().keep(unwanted);
            }
            if wanted && result.is_none() {
                *result = Some(Ring::new(context, name, frames, 1)?);
            }
        }

        let needs_motion: bool = self.needs_motion();
        let motion = match &mut self.source {
            Source::Scene(scene) if needs_motion && scene.motion().is_none() => {
                // The effect that needs them came after the frame was drawn.
                let mut unused = Ring::new(context, "scene again", frames, 1)?;
                let drawn = scene.record(recorder, &mut unused, moment, true);
                recorder.retired().keep(unused);
                drawn?
            }
            Source::Scene(scene) => scene.motion(),
            Source::Footage(_) => None,
        };
        let frame = Frame { stage: self.stage, time: moment.time, interval: moment.interval, motion };
        let [chained, rivalled, screen] = &mut self.results;
        if let Some(chained) = chained {
            self.chain.record(recorder, &frame, chained)?;
        }
        let original: &Ring = &self.chain.rings()[0];
        if let Some((rival, rivalled)) = self.rival.as_mut().zip(rivalled.as_mut()) {
            rival.record(recorder, Job { input: original, output: rivalled.into(), frame: &frame })?;
        }
        if let Some((split, screen)) = self.split.as_mut().zip(screen.as_mut()) {
            let chained: &Ring = chained.as_ref().unwrap_or(original);
            let (left, right) = rivalled.as_ref().map_or((original, chained), |rivalled| (chained, rivalled));
            split.record(
                recorder,
                left,
                Job { input: right, output: Output::Ring(screen), frame: &frame },
            )?;
        }
        Ok(())
    }
}
