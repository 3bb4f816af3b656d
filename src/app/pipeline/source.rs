//! Where a pipeline's frames come from.

use std::time::Duration;

use anyhow::Result;

use crate::{
    Recorder, Ring,
    app::feed::Feed,
    host::Submission,
    scene::{Moment, Scene},
};

pub(super) enum Source {
    Scene(Box<Scene>),
    Footage(Box<Feed>),
}

impl Source {
    /// Whether there is a next frame, or `None` if that is not known within `patience`.
    pub(super) fn wait(&mut self, patience: Duration) -> Result<Option<bool>> {
        match self {
            Self::Scene(_) => Ok(Some(true)),
            Self::Footage(feed) => feed.wait(patience),
        }
    }

    /// Writes the next frame into `ring`. Only a scene looks at the last two arguments.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        submission: &mut Submission,
        ring: &mut Ring,
        moment: Moment,
        with_motion: bool,
    ) -> Result<()> {
        match self {
            Self::Scene(scene) => Ok(scene.record(recorder, ring, moment, with_motion).map(drop)?),
            Self::Footage(feed) => feed.record(recorder, submission, ring),
        }
    }
}
