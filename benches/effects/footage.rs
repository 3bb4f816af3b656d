//! What the effects are fed.

use afterimage::{
    Access, Frame, FrameDesc, FrameFormat, Recorder, Result, Ring, Stage,
    effects::{AnyEffect, ChannelDelay, Instance, Job, Pass},
    host::{Frames, Gpu},
    scene::{Moment, Scene, SceneKind},
};
use ash::vk::Extent2D;

const SCENE_FRAMES: u32 = 5;

/// The pass that build.rs compiled from `shaders/bench/$name.pass.glsl`.
macro_rules! bench_pass {
    ($name:literal) => {{
        let shader = afterimage::effects::PassShader {
            fragment: include_bytes!(concat!(env!("OUT_DIR"), "/bench/", $name, ".frag.spv")).into(),
            compute: include_bytes!(concat!(env!("OUT_DIR"), "/bench/", $name, ".comp.spv")).into(),
        };
        // SAFETY: these shaders have no bindings of their own.
        unsafe { afterimage::effects::Pass::new($name, shader, &[]) }
    }};
}
pub(crate) use bench_pass;

pub enum Footage {
    /// The worst case: nothing compresses, and everything changes.
    Noise(Pass, Ring),
    /// A few frames of `scene:flyby`, drawn once and then replayed, because drawing the scene can take
    /// a hundred times as long as an effect.
    Scene(Instance<ChannelDelay>, Ring),
}

impl Footage {
    pub fn new(gpu: &Gpu, extent: Extent2D, scene: bool) -> Result<Self> {
        let length: u32 = if scene { SCENE_FRAMES } else { 1 };
        let mut frames =
            Ring::new(gpu.context(), "footage", FrameDesc::new(extent, FrameFormat::Rgba8), length)?;
        let mut flyby = Scene::new(gpu.context(), SceneKind::Flyby, 1)?;
        // SAFETY: it finishes at the end of this statement.
        unsafe { Frames::new(gpu, gpu.queue(), 1)? }.submit(|recorder, _| {
            if !scene {
                // A pass takes its size from a history, even one that it does not read.
                frames.write(recorder, Access::COMPUTE_WRITE, |_, _| ());
                return Ok(());
            }
            (0..length.into())
                .try_for_each(|index| flyby.record(recorder, &mut frames, moment(index), false).map(drop))
        })?;
        Ok(if scene {
            Self::Scene(Instance::new(ChannelDelay::default()), frames)
        } else {
            Self::Noise(bench_pass!("noise"), frames)
        })
    }

    /// Draws frame `index` into `ring`, in one pass.
    pub fn draw(&mut self, recorder: &mut Recorder<'_>, index: u64, ring: &mut Ring) -> Result<()> {
        let frame = &Frame { stage: Stage::Compute, ..Frame::default() };
        match self {
            Self::Noise(pass, input) => {
                pass.prepare(Job { input, output: ring.into(), frame }, [])?.record(
                    recorder,
                    &(index as u32),
                    &[],
                );
                Ok(())
            }
            Self::Scene(replay, input) => {
                let age: u32 = SCENE_FRAMES - 1 - (index % u64::from(SCENE_FRAMES)) as u32;
                replay.params = ChannelDelay { red: age, green: age, blue: age, ..ChannelDelay::default() };
                replay.record(recorder, Job { input, output: ring.into(), frame })
            }
        }
    }
}

pub fn moment(index: u64) -> Moment {
    Moment { time: index as f64 / 60.0, interval: 1.0 / 60.0, cut: false }
}
