//! `motion-extract`: only what has changed.

use super::{Effect, Job, Pass, built_in};
use crate::{Result, params, sync::Recorder};

params! {
    /// The difference from an earlier frame, around gray, on encoded values.
    pub struct MotionExtract {
        /// How many frames back the earlier frame is.
        delay: u32 = 1, in 0..=1023;
        /// How much the difference is amplified.
        gain: f64 = 1.0, in -100.0..=100.0;
    }
}

impl Effect for MotionExtract {
    const NAME: &'static str = "motion-extract";
    const SUMMARY: &'static str = "Whatever is still turns gray";
    type State = Pass;

    fn start() -> Pass {
        built_in!(Self::NAME, "effects/motion_extract").on_encoded_values().with_rows(2)
    }

    fn history(&self) -> u32 {
        self.delay.saturating_add(1)
    }

    fn reads(&self, age: u32) -> bool {
        [0, self.delay].contains(&age)
    }

    fn record(&self, pass: &mut Pass, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        pass.prepare(job, [])?.record(recorder, &[self.delay, (self.gain as f32).to_bits()], &[]);
        Ok(())
    }
}
