//! The input frames that `--fps` blends, and which of them each output frame needs.

use std::time::Duration;

use anyhow::Result;

use super::source::Source;
use crate::{
    Context, Frame, FrameDesc, Recorder, Ring, Stage,
    effects::{Blender, Job, Shutter},
    host::Frames,
    scene::Moment,
};

pub(super) struct Blend {
    pub(super) shutter: Shutter,
    blender: Blender,
    pub(super) ring: Ring,
    /// The next input frame.
    pub(super) position: u64,
}

impl Blend {
    /// A blend whose next output frame is `output`.
    pub(super) fn new(context: &Context, frames: FrameDesc, shutter: Shutter, output: u64) -> Result<Self> {
        let ring = Ring::new(context, "shutter ring", frames, shutter.history()?)?;
        Ok(Self { shutter, blender: Blender::default(), ring, position: Self::first_input(&shutter, output) })
    }

    /// The first input frame that frame `output` needs.
    fn first_input(shutter: &Shutter, output: u64) -> u64 {
        shutter.starting_frame(output).min(*shutter.exposure(output).start())
    }

    pub(super) fn seek(&mut self, output: u64) {
        self.position = Self::first_input(&self.shutter, output);
        self.ring.reset();
    }

    /// Submits the input frames that frame `output` still needs. Returns whether the input reaches
    /// that frame, or `None` if one of them takes longer than `patience`.
    pub(super) fn expose(
        &mut self,
        output: u64,
        source: &mut Source,
        frames: &mut Frames,
        patience: Duration,
        needs_motion: bool,
    ) -> Result<Option<bool>> {
        let Self { shutter, ring, position, .. } = self;
        let exposure = shutter.exposure(output);
        if let Source::Scene(_) = source {
            // A scene need not be drawn while the shutter is closed.
            *position = (*position).max(*exposure.start());
        }
        // Velocities come from the exposure's middle, unless an earlier exposure has already passed it.
        let half_a_frame = (shutter.input.per_second() / shutter.output.per_second() / 2.0) as u64;
        let middle: u64 = exposure.end() - half_a_frame.min((exposure.end() - exposure.start()) / 2);
        while *position <= *exposure.end() {
            match source.wait(patience)? {
                Some(true) => {}
                Some(false) => break,
                None => return Ok(None),
            }
            let moment = Moment {
                time: shutter.input.seconds(*position),
                interval: shutter.output.seconds(1),
                cut: false,
            };
            let with_motion: bool = needs_motion && *position == middle;
            frames.submit(|recorder, submission| {
                source.record(recorder, submission, ring, moment, with_motion)
            })?;
            *position += 1;
        }
        Ok(Some(shutter.starting_frame(output) < *position))
    }

    /// Writes frame `output`, which has been exposed, into `result`.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        output: u64,
        stage: Stage,
        result: &mut Ring,
    ) -> Result<()> {
        let job =
            Job { input: &self.ring, output: result.into(), frame: &Frame { stage, ..Frame::default() } };
        Ok(self.blender.record(recorder, &self.shutter, output, self.position - 1, job)?)
    }
}
