//! What each effect defines.

use super::{Job, params::Params};
use crate::{Result, history::FrameDesc, sync::Recorder};

/// A name for several parameters at once.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// The value of the `preset` key.
    pub name: &'static str,
    /// What it changes from the defaults, as `key=value,...`.
    pub settings: &'static str,
}

/// An effect: its parameters, which may change between any two frames, and how to record them.
pub trait Effect: Params + Clone + Default + Send + 'static {
    /// The name on the command line.
    const NAME: &'static str;
    /// What it does, in a line.
    const SUMMARY: &'static str;
    /// Its presets.
    const PRESETS: &'static [Preset] = &[];
    /// Whether it reads [`Frame::motion`](super::Frame::motion).
    const NEEDS_MOTION: bool = false;

    /// What lasts from frame to frame: passes and images. The input's [`Stamp`](crate::history::Stamp)
    /// tells it when to start afresh.
    type State: Send;

    /// The state before any frame. It holds no Vulkan object yet.
    fn start() -> Self::State;

    /// How many frames it reads, counting the present one.
    fn history(&self) -> u32;

    /// Whether a result depends on the frame `age` steps back, which is within its history.
    fn reads(&self, _age: u32) -> bool {
        true
    }

    /// How many earlier frames affect a result, when they are `interval` seconds apart, or `None` if
    /// all of them do.
    fn memory(&self, _state: &Self::State, _interval: f64) -> Option<u64> {
        Some(u64::from(self.history() - 1))
    }

    /// Whether gray frames may come out in colour.
    fn adds_colour(&self) -> bool {
        false
    }

    /// The key that `key` gives way to, with the parameters as they are.
    fn overridden_by(&self, _key: &str) -> Option<&'static str> {
        None
    }

    /// Refuses parameters that are each in range but wrong together.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// What the effect needs, if `frames` do not offer it.
    fn needs(&self, _frames: FrameDesc) -> Option<&'static str> {
        None
    }

    /// Reads the files that the parameters name, if it has not yet or, with `again`, if they have
    /// changed since. Returns whether it did. After an error, what was read before stays in use.
    fn load(&self, _state: &mut Self::State, _again: bool) -> Result<bool> {
        Ok(false)
    }

    /// Records one frame. The parameters and the job have been checked, and the files loaded.
    fn record(&self, state: &mut Self::State, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()>;
}
