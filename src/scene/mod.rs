//! Demo scenes that draw colour, depth and velocity. Each is a pure function of time.

mod draw;
mod script;
mod targets;
mod uniforms;

use ash::vk;

use self::{draw::Painter, targets::Targets};
use crate::{
    Error, Result,
    effects::Motion,
    gpu::Context,
    history::{FrameFormat, Ring, Slot},
    keywords,
    sync::{Access, Recorder},
};

keywords! {
    /// What a scene shows.
    pub enum SceneKind {
        /// A textured quad that flies and spins beside a ball that never moves.
        #[default]
        Quad = "quad",
        /// Fast and slow movers, a fan and still objects, under a still camera.
        Arena = "arena",
        /// The arena, from a camera that circles it.
        Flyby = "flyby",
    }
}

/// The instant that a frame shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Seconds from the start.
    pub time: f64,
    /// The seconds that velocities span, centred on `time`.
    pub interval: f64,
    /// Whether the frame follows a cut. It is passed on as [`Motion::cut`].
    pub cut: bool,
}

/// A small renderer, which is also an example of a host.
pub struct Scene {
    kind: SceneKind,
    samples: vk::SampleCountFlags,
    painter: Painter,
    /// For frames without motion and with it, so that a caller may alternate at no cost.
    targets: [Option<Targets>; 2],
    /// The last frame that wrote its motion, while its velocities span the newest frame.
    moved: Option<Moment>,
}

impl Scene {
    /// A scene with `samples` samples a pixel. A count that the device lacks is refused.
    pub fn new(context: &Context, kind: SceneKind, samples: u32) -> Result<Self> {
        let samples: vk::SampleCountFlags = targets::sample_count(context, samples)?;
        Ok(Self {
            kind,
            samples,
            painter: Painter::new(context, samples)?,
            targets: [None, None],
            moved: None,
        })
    }

    /// Draws `moment` straight into the next slot of `ring`, whose frames are
    /// [`Rgba8`](FrameFormat::Rgba8), and returns its depth and velocity if they were asked for.
    pub fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        ring: &mut Ring,
        moment: Moment,
        with_motion: bool,
    ) -> Result<Option<Motion<'_>>> {
        let frames = ring.desc();
        if frames.format != FrameFormat::Rgba8 {
            return Err(ring.image().array().wrong_format("a scene draws 8-bit RGBA"));
        }
        if !(moment.time.is_finite() && moment.interval.is_finite()) {
            return Err(Error::Parameter(format!("a scene cannot show {moment:?}")));
        }
        self.painter.prepare(with_motion)?;
        for targets in &mut self.targets {
            if let Some(outgrown) = targets.take_if(|targets| targets.extent != frames.extent) {
                recorder.retired().keep(outgrown);
                self.moved = None;
            }
        }
        let targets: &Targets = match &mut self.targets[usize::from(with_motion)] {
            Some(targets) => targets,
            empty => empty.insert(Targets::new(ring.context(), frames.extent, self.samples, with_motion)?),
        };

        let objects: u32 = self.painter.update(recorder, self.kind, moment, frames.extent);
        let draw = |recorder: &mut Recorder<'_>, slot: Slot<'_>| {
            targets.render(recorder, slot.attachment, |recorder| {
                self.painter.draw(recorder, self.kind, objects, with_motion);
            });
        };
        if self.samples == vk::SampleCountFlags::TYPE_1 {
            ring.write(recorder, Access::COLOR_ATTACHMENT, draw);
        } else {
            ring.write_by_resolving(recorder, draw)?;
        }
        let spans_this_frame =
            |moved: &Moment| moment.time > moved.time && moment.time - moved.time <= 0.501 * moved.interval;
        self.moved = if with_motion { Some(moment) } else { self.moved.filter(spans_this_frame) };
        Ok(self.motion().filter(|_| with_motion))
    }

    /// The depth and velocity that were last written, if any frames since lie within their interval. Any
    /// number of effects may read them, in that frame and in later ones.
    pub fn motion(&self) -> Option<Motion<'_>> {
        self.targets[1].as_ref()?.motion(self.moved?.cut)
    }
}
