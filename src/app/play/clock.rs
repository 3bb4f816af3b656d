//! Where in its input the player should be by now.

use std::time::{Duration, Instant};

/// The input's time, running with the wall clock from the moment that it was set.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    set_at: Instant,
    seconds: f64,
}

impl Clock {
    /// A clock that showed `seconds` at `set_at`.
    pub(super) fn new(set_at: Instant, seconds: f64) -> Self {
        Self { set_at, seconds }
    }

    pub(super) fn seconds(self) -> f64 {
        self.seconds + self.set_at.elapsed().as_secs_f64()
    }

    /// When it shows `seconds`, or when it was set if that is later.
    pub(super) fn instant_of(self, seconds: f64) -> Instant {
        self.set_at + Duration::try_from_secs_f64(seconds - self.seconds).unwrap_or_default()
    }
}
