//! One thing to time, and the frame loop that times it.

use std::{
    fmt,
    time::{Duration, Instant},
};

use afterimage::{
    Access, Chain, Frame, FrameDesc, FrameFormat, Recorder, Result, Ring, Stage,
    effects::{self, AnyEffect, Effect, Job, Pass, VelocityBlurOnEveryPixel, params::Kind},
    host::{Frames, Gpu},
    params,
    scene::{Moment, Scene, SceneKind},
};
use ash::vk::Extent2D;

use crate::footage::{Footage, bench_pass, moment};

const FRAMES_IN_FLIGHT: usize = 3;

#[derive(Clone)]
pub struct Case {
    pub subject: Subject,
    pub frames: FrameDesc,
    pub stage: Stage,
    /// Whether the frames show a scene, and not noise.
    pub scene: bool,
}

#[derive(Clone)]
pub enum Subject {
    /// Effects as the command line writes them, separated by spaces.
    Effects(String),
    /// `velocity-blur` without its shortcut for still tiles.
    VelocityOnEveryPixel,
    /// Reading that many frames, after copying each new one into the history if `copies`.
    Textbook { frames: u32, copies: bool },
}

impl Case {
    /// Opaque 8-bit frames in the compute stage.
    pub fn new(subject: impl Into<Subject>, extent: Extent2D) -> Self {
        Self {
            subject: subject.into(),
            frames: FrameDesc::new(extent, FrameFormat::Rgba8),
            stage: Stage::Compute,
            scene: false,
        }
    }

    pub fn in_stage(&self, stage: Stage) -> Self {
        Self { stage, ..self.clone() }
    }

    fn effects(&self) -> Result<Vec<Box<dyn AnyEffect>>> {
        match self.subject {
            Subject::Effects(ref specs) => specs.split(' ').map(parse).collect(),
            Subject::VelocityOnEveryPixel => Ok(vec![VelocityBlurOnEveryPixel::default().into()]),
            Subject::Textbook { frames, .. } => Ok(vec![Textbook { frames }.into()]),
        }
    }
}

/// An effect that needs a file gets a shader that reads two frames.
fn parse(spec: &str) -> Result<Box<dyn AnyEffect>> {
    let mut effect = effects::parse(spec)?;
    if let Some(param) = effect.params().into_iter().find(|param| param.kind == Kind::File) {
        let unwritable = |error: std::io::Error| afterimage::Error::Unavailable(error.to_string());
        let file = tempfile::NamedTempFile::new().map_err(unwritable)?;
        std::fs::write(&file, "vec4 effect(ivec2 p) { return max(history(0, p), history(7, p)); }")
            .map_err(unwritable)?;
        effect.set(&[(&param.key, &file.path().to_string_lossy())])?;
        effect.reload()?;
    }
    Ok(effect)
}

impl From<&str> for Subject {
    fn from(specs: &str) -> Self {
        Self::Effects(specs.to_owned())
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::Effects(specs) => f.write_str(specs)?,
            Subject::VelocityOnEveryPixel => f.write_str("velocity-blur on every pixel")?,
            Subject::Textbook { frames, copies } => {
                write!(f, "{}read {frames}", if *copies { "copy and " } else { "" })?
            }
        }
        let FrameDesc { extent: Extent2D { width, height }, format, alpha, .. } = self.frames;
        write!(
            f,
            " {width}x{height} {format:?} {alpha:?} {}{}",
            self.stage,
            if self.scene { " scene" } else { "" }
        )
    }
}

params! {
    /// The mean of the last frames, by reading them all.
    struct Textbook {
        /// How many: a power of two.
        frames: u32 = 4;
    }
}

impl Effect for Textbook {
    const NAME: &'static str = "textbook";
    const SUMMARY: &'static str = "Reads every frame";
    type State = Pass;

    fn start() -> Pass {
        bench_pass!("textbook").with_rows(2)
    }

    fn history(&self) -> u32 {
        self.frames
    }

    fn record(&self, pass: &mut Pass, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        pass.prepare(job, [self.frames])?.record(recorder, &0u32, &[]);
        Ok(())
    }
}

/// A case with a full history.
pub struct Running {
    /// First, so that it finishes before the rest is dropped.
    queue: Frames,
    footage: Footage,
    /// Draws instead of the footage if the effect needs velocities.
    arena: Option<Scene>,
    /// Where the source draws if its frames are then copied into the history.
    offscreen: Option<Ring>,
    chain: Chain,
    result: Ring,
    stage: Stage,
    index: u64,
    memory_with_rings: u64,
    /// The CPU time to record each frame's effects.
    pub recording: Vec<Duration>,
}

impl Running {
    pub fn new(gpu: &Gpu, case: &Case) -> Result<Self> {
        let context = gpu.context();
        let mut chain = Chain::new(context, case.frames)?;
        case.effects()?.into_iter().try_for_each(|effect| chain.add(effect))?;
        chain.check(true)?;
        let copies: bool = matches!(case.subject, Subject::Textbook { copies: true, .. });
        let mut running = Self {
            // SAFETY: it is the first field.
            queue: unsafe { Frames::new(gpu, gpu.queue(), FRAMES_IN_FLIGHT)? },
            footage: Footage::new(gpu, case.frames.extent, case.scene)?,
            arena: chain.needs_motion().then(|| Scene::new(context, SceneKind::Arena, 1)).transpose()?,
            offscreen: copies.then(|| Ring::new(context, "offscreen", case.frames, 1)).transpose()?,
            chain,
            result: Ring::new(context, "result", case.frames, 1)?,
            stage: case.stage,
            index: 0,
            memory_with_rings: 0,
            recording: Vec::new(),
        };
        // Ages that a ring does not hold yet would all hit one cached frame.
        let histories: Vec<u32> = running.chain.effects().map(|(effect, _)| effect.history()).collect();
        (0..histories[0]).try_for_each(|_| running.frame(false))?;
        running.queue.finish()?;
        running.memory_with_rings = context.memory_used();
        (0..histories[1..].iter().sum()).try_for_each(|_: u32| running.frame(true))?;
        running.queue.enable_timing()?;
        Ok(running)
    }

    /// The GPU time of each of `count` frames, less the source's own passes. The barriers around
    /// the source's drawing belong to keeping the history, so they count.
    pub fn frames(&mut self, count: u64) -> Result<Vec<Duration>> {
        (0..count).try_for_each(|_| self.frame(true))?;
        self.queue.finish()?;
        let passes: Vec<(&str, Duration)> = self.queue.times().drain(..).collect();
        let frames = passes.chunk_by(|_, (next, _)| *next != "frame");
        Ok(frames
            .map(|passes| match self.arena {
                // The scene has barriers and passes of its own, so there only the effects are timed.
                Some(_) => passes
                    .iter()
                    .find(|(name, _)| *name == "effects")
                    .map_or(Duration::ZERO, |(_, time)| *time),
                None => passes[0].1.saturating_sub(passes[1].1),
            })
            .collect())
    }

    pub fn state_bytes(&self) -> u64 {
        self.result.context().memory_used() - self.memory_with_rings
    }

    fn frame(&mut self, with_effects: bool) -> Result<()> {
        self.index += 1;
        let moment: Moment = moment(self.index);
        let record = |recorder: &mut Recorder<'_>| -> Result<()> {
            let input: &mut Ring = self.chain.input(recorder)?;
            let mut frame =
                Frame { stage: self.stage, time: moment.time, interval: moment.interval, motion: None };
            match (&mut self.arena, &mut self.offscreen) {
                (Some(arena), _) => frame.motion = arena.record(recorder, input, moment, true)?,
                (_, Some(offscreen)) => {
                    self.footage.draw(recorder, self.index, offscreen)?;
                    input.push(recorder, offscreen.frame(0)?.between(Access::SAMPLED, Access::SAMPLED))?;
                }
                _ => self.footage.draw(recorder, self.index, input)?,
            }
            if !with_effects {
                return Ok(());
            }
            let mut effects = |recorder: &mut Recorder<'_>| {
                let started = Instant::now();
                recorder
                    .untimed(|recorder| self.chain.record(recorder, &frame, &mut self.result))
                    .map(|()| self.recording.push(started.elapsed()))
            };
            if frame.motion.is_some() { recorder.pass("effects", effects) } else { effects(recorder) }
        };
        self.queue.submit(|recorder, _| recorder.pass("frame", record))
    }
}
