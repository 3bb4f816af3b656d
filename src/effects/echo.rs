//! `echo`: ghosts of earlier frames, evenly spaced in time.

use super::{Effect, Job, Pass, Transform, built_in, params::Rgb, table::Table};
use crate::{
    Result,
    history::{Alpha, FrameDesc, Light},
    keywords, params,
    sync::Recorder,
};

const MAX_TINTS: usize = 1024;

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

/// The pass and the tints of [`Echo`].
pub struct EchoState {
    pass: Pass,
    table: Table<{ 4 * MAX_TINTS }>,
    tints: Vec<[f32; 4]>,
}

impl Echo {
    /// The shader's `MOVEMENT`.
    fn movement(&self) -> u32 {
        let Transform { zoom, rotate, twist, .. } = self.transform;
        // A sampler's weights have only 8 bits. That is enough for the 50 dB that turned and zoomed
        // pictures are held to, but not for the one code that shifted ones are.
        u32::from(self.transform.moves()) + u32::from((zoom, rotate, twist) != (1.0, 0.0, 0.0))
    }
}

impl Effect for Echo {
    const NAME: &'static str = "echo";
    const SUMMARY: &'static str = "Spaced ghosts, which can be tinted, turned and stretched";
    type State = EchoState;

    fn start() -> EchoState {
        let pass = built_in!(Self::NAME, "effects/echo", UNIFORM_BUFFER).reading_light().with_rows(2);
        EchoState { pass, table: Table::default(), tints: Vec::new() }
    }

    fn adds_colour(&self) -> bool { !self.tint.is_empty() }

fn history(&self) -> u32 {
        self.count.saturating_mul(self.spacing).saturating_add(1)
    }

    fn reads(&self, age: u32) -> bool {
        age.is_multiple_of(self.spacing)
    }

    fn needs(&self, frames: FrameDesc) -> Option<&'static str> {
        (self.operator == EchoOperator::Behind && frames.alpha == Alpha::Opaque)
            .then_some("with operator=behind needs frames with alpha, and these are opaque; try operator=lighten")
    }

    fn record(&self, state: &mut EchoState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct Params {
            transform: [f32; 6],
            count: u32,
            spacing: u32,
            decay: f32,
            gray: f32,
            tint_count: u32,
            mean_scale: f32,
        }
        let (ring, frames) = (job.input, job.input.desc());
        let tints: &[Rgb] = if self.tint.is_empty() { &[Rgb([255; 3])] } else { &self.tint };
        state.tints.clear();
        state.tints.extend(tints.iter().take(MAX_TINTS).map(|tint| {
            let [red, green, blue] = if frames.light == Light::Linear { tint.linear() } else { tint.encoded() };
            [red, green, blue, 1.0]
        }));
        let params = Params {
            transform: self.transform.constants(),
            count: self.count,
            spacing: self.spacing,
            decay: self.decay as f32,
            gray: self.gray as f32,
            tint_count: state.tints.len() as u32,
            mean_scale: (0..self.count).fold(1.0, |sum: f64, _| 1.0 + self.decay * sum).recip() as f32,
        };
        let recolours: bool = self.gray > 0.0 || !self.tint.is_empty();
        let pass = state.pass.prepare(job, [self.operator as u32, self.movement(), recolours.into(), self.count.clamp(1, 4)])?;
        let table = state.table.update(recorder, ring, state.tints.as_flattened())?;
        pass.record(recorder, &params, &[table]);
        Ok(())
    }
}
