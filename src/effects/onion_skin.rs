//! `onion-skin`: each result is blended with the one before.

use super::{Effect, Job, Pass, Transform, built_in, feedback::Feedback};
use crate::{Result, keywords, params, sync::Recorder};

/// A trail has no effect on any code, even a dark HDR one, after halving this many times.
const HALVINGS_TO_VANISH: f64 = 30.0;

keywords! {
    /// How the trail joins the present frame.
    pub enum TrailOperator {
        /// A cross-fade.
        #[default]
        Mix = "mix",
        /// Whichever is brighter, so the present frame is never dimmed.
        Lighten = "lighten",
    }
}

params! {
    /// A fading trail, from feeding each result back into the next, in linear light.
    pub struct OnionSkin {
        /// How much of the trail is left after each frame.
        persistence: f64 = 0.8, in 0.0..=1.0;
        /// Seconds for the trail to halve, at any frame rate. It replaces persistence.
        half_life: Option<f64> = None, in 0.0..=3600.0;
        /// How the trail joins the present frame.
        operator: TrailOperator = TrailOperator::Mix;
        /// How the trail moves for each frame.
        transform: Transform = Transform::default();
    }
}

/// The pass and the trail of [`OnionSkin`].
pub struct OnionSkinState {
    pass: Pass,
    trail: Feedback,
}

impl OnionSkin {
    /// How much of the trail is left after `interval` seconds, which are one frame.
    fn persistence_for(&self, interval: f64) -> f64 {
        match self.half_life {
            Some(0.0) => 0.0,
            Some(half_life) => (-interval.max(0.0) / half_life).exp2(),
            None => self.persistence,
        }
    }
}

impl Effect for OnionSkin {
    const NAME: &'static str = "onion-skin";
    const SUMMARY: &'static str = "A fading trail behind whatever moves";
    type State = OnionSkinState;

    fn start() -> OnionSkinState {
        let pass = built_in!(Self::NAME, "effects/onion_skin", SAMPLED_IMAGE, STORAGE_IMAGE);
        OnionSkinState { pass: pass.with_rows(2), trail: Feedback::default() }
    }

    fn history(&self) -> u32 {
        1
    }

    fn memory(&self, _: &OnionSkinState, interval: f64) -> Option<u64> {
        let persistence: f64 = self.persistence_for(interval);
        // One more, because the first frame of a run is not blended at all.
        (persistence < 1.0).then(|| (HALVINGS_TO_VANISH / -persistence.log2() + 1.0).ceil() as u64)
    }

    fn overridden_by(&self, key: &str) -> Option<&'static str> {
        (key == "persistence" && self.half_life.is_some()).then_some("half-life")
    }

    fn record(&self, state: &mut OnionSkinState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct Params {
            transform: [f32; 8],
            persistence: f32,
            renewal: f32,
        }
        let persistence: f64 = self.persistence_for(job.frame.interval);
        let params = Params {
            transform: self.transform.constants(),
            persistence: persistence as f32,
            renewal: (1.0 - persistence) as f32,
        };
        state.trail.record(
            recorder,
            &mut state.pass,
            job,
            [self.operator as u32, self.transform.moves().into()],
            &params,
        )
    }
}
