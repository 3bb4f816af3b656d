//! `echo`: ghosts of earlier frames, evenly spaced in time.

use super::{Effect, Job, Pass, Transform, built_in, params::Rgb, pass::sampler_finds_light, table::Table};
use crate::{
    Result,
    gpu::Binding,
    history::{Alpha, FrameDesc, Light, MAX_HISTORY},
    keywords, params,
    sync::Recorder,
};

keywords! {
    /// How the ghosts join the present frame.
    pub enum EchoOperator {
        /// The weighted mean.
        #[default]
        Mean = "mean",
        /// The weighted sum, up to 1.
        Add = "add",
        /// The brightest.
        Lighten = "lighten",
        /// The darkest, where a faint ghost is nearly white.
        Darken = "darken",
        /// Each ghost behind the newer ones. The frames need alpha.
        Behind = "behind",
    }
}

params! {
    /// Spaced ghosts that can be grayed, tinted and moved, in linear light.
    pub struct Echo {
        /// How many ghosts there are.
        count: u32 = 4, in 0..=1023;
        /// Frames from one ghost to the next.
        spacing: u32 = 3, in 0..=1023;
        /// Each ghost's weight, against the one before.
        decay: f64 = 0.6, in 0.0..=1.0;
        /// How the ghosts join the present frame.
        operator: EchoOperator = EchoOperator::Mean;
        /// How far the ghosts fade toward their luminance.
        gray: f64 = 0.0, in 0.0..=1.0;
        /// Colours that multiply the ghosts in turn.
        tint: Vec<Rgb> = Vec::new();
        /// How each ghost is moved from the one before.
        transform: Transform = Transform::default();
    }
}

/// The pass and the weights of [`Echo`].
pub struct EchoState {
    pass: Pass,
    table: Table<{ 4 * MAX_HISTORY as usize }>,
    ghosts: Vec<[f32; 4]>,
}

/// The shader's `MOVEMENT`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Movement {
    Still,
    /// Filtered in the shader. A sampler's weights have only 8 bits, which is enough for the 50 dB that
    /// turned and zoomed pictures are held to, but not for the one code that these are.
    Shifted,
    Turned,
    Twisted,
    TwistedInPlace,
}

impl Echo {
    fn movement(&self) -> Movement {
        match self.transform {
            Transform { twist, shift_x: 0.0, shift_y: 0.0, .. } if twist != 0.0 => Movement::TwistedInPlace,
            Transform { twist, .. } if twist != 0.0 => Movement::Twisted,
            Transform { zoom, rotate, .. } if (zoom, rotate) != (1.0, 0.0) => Movement::Turned,
            _ if self.transform.moves() => Movement::Shifted,
            _ => Movement::Still,
        }
    }
}

impl Effect for Echo {
    const NAME: &'static str = "echo";
    const SUMMARY: &'static str = "Spaced ghosts, which can be tinted, turned and stretched";
    type State = EchoState;

    fn start() -> EchoState {
        let pass = built_in!(Self::NAME, "effects/echo", UNIFORM_BUFFER, COMBINED_IMAGE_SAMPLER).with_rows(3);
        EchoState { pass, table: Table::default(), ghosts: Vec::new() }
    }

    fn adds_colour(&self) -> bool {
        !self.tint.is_empty()
    }

    fn history(&self) -> u32 {
        self.count.saturating_mul(self.spacing).saturating_add(1)
    }

    fn reads(&self, age: u32) -> bool {
        age.is_multiple_of(self.spacing)
    }

    fn needs(&self, frames: FrameDesc) -> Option<&'static str> {
        (self.operator == EchoOperator::Behind && frames.alpha == Alpha::Opaque).then_some(
            "with operator=behind needs frames with alpha, and these are opaque; try operator=lighten",
        )
    }

    fn record(&self, state: &mut EchoState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct Params {
            transform: [f32; 8],
            pixel_size: [f32; 2],
            count: u32,
            spacing: u32,
            gray: f32,
            mean_scale: f32,
        }
        let (ring, frames) = (job.input, job.input.desc());
        let in_light =
            |tint: &Rgb| if frames.light == Light::Linear { tint.linear() } else { tint.encoded() };
        let mut tints = self.tint.iter().map(in_light).cycle();
        let mut weight: f64 = 1.0;
        state.ghosts.clear();
        state.ghosts.push([1.0; 4]);
        state.ghosts.extend((0..self.count).map(|_| {
            weight *= self.decay;
            let [red, green, blue] = tints.next().unwrap_or([1.0; 3]);
            [red, green, blue, 1.0].map(|share| share * weight as f32)
        }));
        let params = Params {
            transform: self.transform.constants(),
            pixel_size: [frames.extent.width, frames.extent.height].map(|side| (side as f32).recip()),
            count: self.count,
            spacing: self.spacing,
            gray: self.gray as f32,
            mean_scale: state.ghosts.iter().map(|ghost| f64::from(ghost[3])).sum::<f64>().recip() as f32,
        };
        let first: u32 = if self.count > 4 { self.count % 4 } else { self.count };
        // A sampler filters texels as it finds them, which is right only if they are premultiplied light.
        let sampler_filters: bool = self.movement() >= Movement::Turned
            && sampler_finds_light(ring)
            && frames.alpha != Alpha::Straight;
        let variants = [
            self.operator as u32,
            self.movement() as u32,
            (self.gray > 0.0).into(),
            first,
            (self.count > first).into(),
            sampler_filters.into(),
        ];
        let pass = state.pass.prepare(job, variants)?;
        let table = state.table.update(recorder, ring, state.ghosts.as_flattened())?;
        pass.record(recorder, &params, &[table, Binding::Sampled(ring.image().srgb_array())]);
        Ok(())
    }
}
