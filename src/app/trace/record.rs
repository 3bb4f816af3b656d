//! Runs the real frame loop under a trace, on frames that nobody looks at.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::timeline::Timeline;
use crate::{
    Error, Ring,
    app::{
        device::DeviceOptions,
        exit::Usage,
        frame_loop::FrameLoop,
        input::Input,
        options::PipelineOptions,
        pipeline::Pipeline,
        play::{self, Desktop},
    },
    media::{FrameReader, FrameWriter, MediaError, Video},
    scene::{Moment, SceneKind},
    sync::{Event, Trace},
};

const SCENE_SIZE: vk::Extent2D = vk::Extent2D { width: 160, height: 90 };
/// Every frame's events are kept, so `--frames` has a limit.
const MOST_FRAMES: u64 = 4096;
/// Enough for a swapchain's images to be acquired again.
const WINDOW_FRAMES: u64 = 6;
/// Up to this length, every frame of a ring's first lap is shown.
const SHORT_RING: u32 = 4;

/// A pipeline that can be run any number of times, even if its input is a pipe.
pub(super) struct Subject {
    options: PipelineOptions,
    scene: Option<SceneKind>,
    video: Video,
    /// The frames that were asked for, which are all shown.
    frames: Option<u64>,
    /// Whether to go on to the wrap-around, and then through the changes that a live run can have.
    thorough: bool,
    /// Where to open a window, if the loop is that of `play`.
    desktop: Option<Desktop>,
}

impl Subject {
    /// If `frames_suffice`, a run stops after `--frames`, where that is given.
    pub(super) fn open(options: &PipelineOptions, frames_suffice: bool, window: bool) -> Result<Self> {
        options.checked_effects()?;
        let (scene, frames) = (options.scene()?, options.frames);
        Error::check_limit("frames in a trace", frames.unwrap_or(0), MOST_FRAMES).map_err(Usage::of)?;
        let size: Option<vk::Extent2D> = options.size.or(scene.map(|_| SCENE_SIZE));
        let options = PipelineOptions { size, frames: None, ..options.clone() };
        let video = Video { frames: None, ..Input::open(&options)?.video().clone() };
        let desktop: Option<Desktop> = window.then(Desktop::connect).transpose()?;
        Ok(Self { options, scene, video, frames, thorough: frames.is_none() || !frames_suffice, desktop })
    }

    /// One run, on a device of its own, which is gone when this returns.
    pub(super) fn record(&mut self, device: &DeviceOptions, trace: Trace) -> Result<Timeline> {
        let trace = Arc::new(trace);
        let device = DeviceOptions { trace: Some(trace.clone()), ..device.clone() };
        let history: u32 =
            self.options.checked_effects()?.iter().map(|effect| effect.history()).fold(1, u32::max);
        let input: Input = self.input();
        let Some(desktop) = &mut self.desktop else { return self.render(&device, &trace, history) };

        let past_reuse: u64 = (lap(history) + 1).max(WINDOW_FRAMES);
        let count: u64 = self.frames.unwrap_or(1).max(if self.thorough { past_reuse } else { 1 });
        play::show(
            desktop,
            &PipelineOptions { frames: Some(count), ..self.options.clone() },
            &device,
            input,
        )?;
        let (mut timeline, events) = (Timeline::new(&self.options), trace.take());
        for (events, number) in
            events.split_inclusive(|event| matches!(event, Event::Present { .. })).zip(0..)
        {
            // After the last present there is only the wait for the end.
            if let Some(Event::Present { .. }) = events.last() {
                timeline.add_frame(number, None, events.to_vec());
            }
        }
        Ok(timeline)
    }

    /// The loop of `render`, on a chain whose longest ring has `history` frames.
    fn render(&self, device: &DeviceOptions, trace: &Trace, history: u32) -> Result<Timeline> {
        let options: &PipelineOptions = &self.options;
        let (gpu, effects) = (device.headless()?, options.checked_effects()?);
        let writer = Box::new(Nothing(Pipeline::output_of(options, &self.video)));
        let mut run = FrameLoop::new(gpu, options, device, self.input(), effects, writer)?;
        let mut timeline = Timeline::new(options);

        let (first, lap): (u64, u64) = (run.position(), lap(history));
        let asked: u64 = options.start + self.frames.unwrap_or(1);
        let end: u64 = if self.thorough { asked.max(first + lap + 1) } else { asked };
        for number in first..end {
            run.step()?;
            let index: u64 = number - first;
            let note: Option<&str> = match index {
                0 => Some("the history is empty"),
                _ if history > 1 && index.is_multiple_of(lap) => Some("the ring wraps around"),
                _ => None,
            };
            let telling: bool = note.is_some() || history <= SHORT_RING || index + 1 == lap;
            if (options.start..asked).contains(&number) || self.thorough && telling {
                timeline.add_frame(number, note, trace.take());
            } else {
                timeline.skip_frame(trace.take());
            }
        }
        if self.thorough {
            run.pipeline.chain.reset();
            run.step()?;
            timeline.add_frame(end, Some("the history is reset, as after a cut"), trace.take());
            if !options.effects.is_empty() {
                redo_effects(&mut run)?;
                timeline.add_frame(end, Some("the effects start afresh on it, as in a pause"), trace.take());
            }
            if lengthen_ring(&mut run)? {
                run.step()?;
                timeline.add_frame(
                    end + 1,
                    Some("the ring grows, as when a parameter changes"),
                    trace.take(),
                );
            }
        }
        run.drain()?;
        run.finish()?;
        Ok(timeline)
    }

    fn input(&self) -> Input {
        match self.scene {
            Some(kind) => Input::Scene(kind, self.video.clone()),
            None => Input::Footage(Arc::new(Nothing(self.video.clone()))),
        }
    }
}

/// The frames after which every image of a history has been written. A ping-pong pair is a ring of two.
fn lap(history: u32) -> u64 {
    history.max(2).into()
}

/// Adds a slot to the input's ring, if it holds any history and the device has room.
fn lengthen_ring(FrameLoop { frames, pipeline, .. }: &mut FrameLoop) -> Result<bool> {
    let ring: &Ring = &pipeline.chain.rings()[0];
    let length: u32 = ring.length();
    let grows: bool = (2..Ring::longest(ring.context(), ring.desc())).contains(&length);
    if grows {
        frames.submit(|recorder, _| pipeline.chain.input(recorder)?.set_length(recorder, length + 1))?;
    }
    Ok(grows)
}

/// Switches each effect off and on, and runs them with no new input, whose barriers could mask theirs.
fn redo_effects(FrameLoop { frames, pipeline, .. }: &mut FrameLoop) -> Result<()> {
    let count: usize = pipeline.chain.effects().len();
    for index in 0..count {
        pipeline.chain.set_enabled(index, false);
        pipeline.chain.set_enabled(index, true);
    }
    frames.submit(|recorder, _| {
        pipeline.record_effects(recorder, Moment { time: 0.0, interval: 0.0, cut: false })
    })
}

/// Endless blank footage, and an output that keeps nothing.
///
/// It asks for no thread. One would wait for each frame as soon as it was submitted, at a moment that
/// differs from run to run, and validation forgets the accesses of a frame that has been waited for.
struct Nothing(Video);

impl FrameReader for Nothing {
    fn video(&self) -> &Video {
        &self.0
    }

    fn threads(&self) -> usize {
        0
    }

    fn read(&self, _: u64, frame: &mut [u8]) -> Result<bool, MediaError> {
        frame.fill(0);
        Ok(true)
    }
}

impl FrameWriter for Nothing {
    fn video(&self) -> &Video {
        &self.0
    }

    fn threads(&self) -> usize {
        0
    }

    fn write(&self, _: u64, _: &[u8]) -> Result<(), MediaError> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), MediaError> {
        Ok(())
    }
}
