//! `motion-edges`: an outline around what has changed.

use super::{Effect, Job, Pass, built_in, params::Rgb};
use crate::{Result, params, sync::Recorder};

params! {
    /// Outlines the pixels that differ from an earlier frame, on encoded values.
    pub struct MotionEdges {
        /// How many frames back the earlier frame is.
        delay: u32 = 1, in 0..=1023;
        /// A channel must differ by more than this.
        threshold: f64 = 0.1, in 0.0..=1.0;
        /// The outline's colour.
        color: Rgb = Rgb([0, 255, 255]);
        /// How opaque the outline is.
        strength: f64 = 1.0, in 0.0..=1.0;
    }
}

impl Effect for MotionEdges {
    const NAME: &'static str = "motion-edges";
    const SUMMARY: &'static str = "An outline around whatever moves";
    type State = Pass;

    fn start() -> Pass {
        built_in!(Self::NAME, "effects/motion_edges").on_encoded_values().with_rows(4)
    }

    fn adds_colour(&self) -> bool {
        true
    }

    fn history(&self) -> u32 {
        self.delay.saturating_add(1)
    }

    fn reads(&self, age: u32) -> bool {
        [0, self.delay].contains(&age)
    }

    fn record(&self, pass: &mut Pass, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct Params {
            color: [f32; 3],
            strength: f32,
            delay: u32,
            threshold: f32,
        }
        // Halfway between two codes, so that rounding in the shader cannot turn a tie into a change.
        let between_codes =
            |max_code: f64| -> f64 { ((self.threshold * max_code + 1e-9).floor() + 0.5) / max_code };
        let threshold: f64 =
            job.input.desc().format.max_code().map_or(self.threshold, |code| between_codes(code.into()));
        let params = Params {
            color: self.color.encoded(),
            strength: self.strength as f32,
            delay: self.delay,
            threshold: threshold as f32,
        };
        // Lavapipe's shared memory is slower than comparing again, unless floats have to be encoded for that.
        let shares: bool = !job.input.context().is_software() || job.input.desc().format.max_code().is_none();
        pass.prepare(job, [shares.into()])?.record(recorder, &params, &[]);
        Ok(())
    }
}
