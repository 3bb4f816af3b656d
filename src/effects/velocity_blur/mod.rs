//! `velocity-blur`: one frame, smeared along the velocities that its renderer wrote.

mod tiles;

use self::tiles::{Grid, Tiles};
use super::{DepthOrder, Effect, Job, Motion, Pass, built_in};
use crate::{Result, gpu::Binding, keywords, params, sync::Recorder};

keywords! {
    /// How [`VelocityBlur`] chooses and weights its samples.
    pub enum BlurMethod {
        /// The mean along the pixel's own velocity. Outlines stay hard.
        Simple = "simple",
        /// Also along the largest velocity nearby, weighted by depth and reach. Objects smear past
        /// their outlines, and still foregrounds stay sharp.
        #[default]
        Tiles = "tiles",
    }
}

params! {
    /// One frame, smeared along each pixel's velocity, in linear light. It reads
    /// [`Frame::motion`](super::Frame::motion).
    pub struct VelocityBlur {
        /// The exposure in degrees, where 360 is one frame interval.
        shutter: f64 = 180.0, in 0.0..=3600.0;
        /// How many samples a moving pixel takes.
        samples: u32 = 16, in 1..=256;
        /// Whether objects smear past their outlines (tiles) or not (simple).
        method: BlurMethod = BlurMethod::Tiles;
    }
}

params! {
    /// [`VelocityBlur`] that filters still tiles too. The picture is the same; this is the baseline
    /// that shows what copying them saves.
    pub struct VelocityBlurOnEveryPixel {
        /// The filter.
        blur: VelocityBlur = VelocityBlur::default();
    }
}

/// The passes and images of [`VelocityBlur`].
pub struct VelocityBlurState {
    copy: Pass,
    simple: Pass,
    gather: Pass,
    tiles: Option<Tiles>,
    copies_still_tiles: bool,
}

/// `shaders/effects/velocity_params.glsl`.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Params {
    to_travel: [f32; 2],
    longest_travel: f32,
    far_depth: f32,
    tile_shift: u32,
    samples: u32,
}

impl Effect for VelocityBlur {
    const NAME: &'static str = "velocity-blur";
    const SUMMARY: &'static str = "One frame, smeared along each pixel's velocity";
    const NEEDS_MOTION: bool = true;
    type State = VelocityBlurState;

    fn start() -> VelocityBlurState {
        let simple = built_in!(Self::NAME, "effects/velocity_simple", SAMPLED_IMAGE, SAMPLED_IMAGE);
        let gather =
            built_in!(Self::NAME, "effects/velocity_gather", SAMPLED_IMAGE, SAMPLED_IMAGE, SAMPLED_IMAGE);
        VelocityBlurState {
            copy: built_in!(Self::NAME, "effects/copy"),
            simple: simple.decoding_in_sampler(),
            gather: gather.decoding_in_sampler(),
            tiles: None,
            copies_still_tiles: true,
        }
    }

    fn history(&self) -> u32 {
        1
    }

    /// No earlier frame is read, but whether there was one matters.
    fn memory(&self, _state: &VelocityBlurState, _interval: f64) -> Option<u64> {
        Some(1)
    }

    fn record(&self, state: &mut VelocityBlurState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        let ring = job.input;
        let Some(motion) = job.frame.motion.filter(|motion| !motion.cut && ring.stamp().frames > 1) else {
            state.copy.prepare(job, [])?.record(recorder, &0u32, &[]);
            return Ok(());
        };
        let grid = Grid::over(ring.desc().extent);
        let params: Params = self.params(&motion, grid);
        let [velocity, depth] = [motion.velocity.view, motion.depth.view].map(Binding::Fetched);
        if self.method == BlurMethod::Simple {
            state.simple.prepare(job, [])?.record(recorder, &params, &[velocity, depth]);
            return Ok(());
        }

        if let Some(outgrown) = state.tiles.take_if(|tiles| tiles.grid() != grid) {
            recorder.retired().keep(outgrown);
        }
        let tiles: &Tiles = match &mut state.tiles {
            Some(tiles) => tiles,
            empty => empty.insert(Tiles::new(ring.context(), grid)?),
        };
        let gather = state.gather.prepare(job, [state.copies_still_tiles.into()])?;
        let neighbourhoods = Binding::Fetched(tiles.record(recorder, &params, [velocity, depth]));
        gather.record(recorder, &params, &[velocity, depth, neighbourhoods]);
        Ok(())
    }
}

impl VelocityBlur {
    fn params(&self, motion: &Motion<'_>, grid: Grid) -> Params {
        let half_exposure = (self.shutter / 720.0) as f32;
        Params {
            to_travel: motion.velocity_scale.map(|scale| scale * half_exposure),
            longest_travel: grid.longest_travel() as f32,
            far_depth: if motion.depth_order == DepthOrder::Standard { 1.0 } else { 0.0 },
            tile_shift: grid.side.ilog2(),
            samples: self.samples,
        }
    }
}

impl Effect for VelocityBlurOnEveryPixel {
    const NAME: &'static str = VelocityBlur::NAME;
    const SUMMARY: &'static str = VelocityBlur::SUMMARY;
    const NEEDS_MOTION: bool = true;
    type State = VelocityBlurState;

    fn start() -> VelocityBlurState {
        VelocityBlurState { copies_still_tiles: false, ..VelocityBlur::start() }
    }

    fn history(&self) -> u32 {
        self.blur.history()
    }

    fn memory(&self, state: &VelocityBlurState, interval: f64) -> Option<u64> {
        self.blur.memory(state, interval)
    }

    fn record(&self, state: &mut VelocityBlurState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        self.blur.record(state, recorder, job)
    }
}
