//! What an effect is asked to do for one frame.

use ash::vk;

use super::Motion;
use crate::{
    gpu::{HostImage, View},
    history::Ring,
    keywords,
    sync::{Access, Barrier, Recorder},
};

keywords! {
    /// The shader stage that runs the effects. The results agree.
    pub enum Stage {
        /// A triangle over the whole target, which needs `COLOR_ATTACHMENT` usage.
        #[default]
        Fragment = "fragment",
        /// A dispatch. The target needs `STORAGE` usage, so for 8-bit sRGB give a `_UNORM` view.
        Compute = "compute",
        /// Whichever of the two the target allows and is faster on this kind of device.
        Auto = "auto",
    }
}

/// The facts of one frame that are not pixels of the history.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// Where the effects run.
    pub stage: Stage,
    /// Seconds since the first frame.
    pub time: f64,
    /// Seconds since the frame before.
    pub interval: f64,
    /// Depth and velocity, if the renderer wrote them.
    pub motion: Option<Motion<'a>>,
}

impl Default for Frame<'_> {
    /// The fragment stage, at 60 frames a second.
    fn default() -> Self {
        Self { stage: Stage::Fragment, time: 0.0, interval: 1.0 / 60.0, motion: None }
    }
}

/// Where a result goes. All of it is overwritten.
pub enum Output<'a> {
    /// The next slot of a ring.
    Ring(&'a mut Ring),
    /// An image of the host's.
    Image(HostImage<'a>),
}

/// One frame's work for one effect.
pub struct Job<'a> {
    /// The history, whose newest frame is the present.
    pub input: &'a Ring,
    /// Where the result goes.
    pub output: Output<'a>,
    /// The rest of what is known about the frame.
    pub frame: &'a Frame<'a>,
}

impl Output<'_> {
    /// The same output, borrowed for less long.
    pub fn reborrow(&mut self) -> Output<'_> {
        match self {
            Self::Ring(ring) => Output::Ring(ring),
            Self::Image(image) => Output::Image(*image),
        }
    }

    /// The view that will be written, or one just like it.
    pub(super) fn view(&self) -> View<'_> {
        match self {
            Self::Ring(ring) => ring.image().layer(0),
            Self::Image(image) => image.view,
        }
    }

    /// Whether a compute shader may write it.
    pub(super) fn allows_storage(&self) -> bool {
        self.view().usage.contains(vk::ImageUsageFlags::STORAGE)
    }

    /// Lets `draw` overwrite the output in the way that `writer` names.
    pub(super) fn write(
        self,
        recorder: &mut Recorder<'_>,
        writer: Access,
        draw: impl FnOnce(&mut Recorder<'_>, View<'_>),
    ) {
        let image: HostImage<'_> = match self {
            Self::Ring(ring) => {
                return ring.write(recorder, writer, |recorder, slot| draw(recorder, slot.stored));
            }
            Self::Image(image) => image,
        };
        recorder.barrier(Barrier {
            name: "target.borrow",
            on: image.view.resource(),
            from: image.last.discarded(),
            to: writer,
            why: "the host's last use of the target, or the display's, must end before it is overwritten",
        });
        draw(recorder, image.view);
        recorder.barrier(Barrier {
            name: "target.return",
            on: image.view.resource(),
            from: writer,
            to: image.next,
            why: "the host's next use of the target must see the whole result",
        });
    }
}

impl<'a> From<&'a mut Ring> for Output<'a> {
    fn from(ring: &'a mut Ring) -> Self {
        Self::Ring(ring)
    }
}

impl<'a> From<HostImage<'a>> for Output<'a> {
    fn from(image: HostImage<'a>) -> Self {
        Self::Image(image)
    }
}
