//! `median`: what is there most of the time.

use super::{Effect, Job, Pass, built_in};
use crate::{Result, params, sync::Recorder};

params! {
    /// Each channel's median over the last frames, on encoded values.
    pub struct Median {
        /// How many frames, an odd number.
        frames: u32 = 5, in 3..=31;
    }
}

impl Effect for Median {
    const NAME: &'static str = "median";
    const SUMMARY: &'static str = "Removes passers-by and noise";
    type State = Pass;

    fn start() -> Pass {
        built_in!(Self::NAME, "effects/median").on_encoded_values().with_rows(2)
    }

    fn history(&self) -> u32 {
        self.frames
    }

    fn check(&self) -> Result<(), String> {
        match self.frames {
            even if even % 2 == 0 => Err(format!("frames: {even} is even; use {} or {}", even - 1, even + 1)),
            _ => Ok(()),
        }
    }

    fn record(&self, pass: &mut Pass, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        pass.prepare(job, [self.frames])?.record(recorder, &0u32, &[]);
        Ok(())
    }
}
