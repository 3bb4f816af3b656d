//! Two images that take turns as last frame's result and this frame's.

use ash::vk;

use crate::{
    Result,
    gpu::{Context, Image, ImageDesc, View},
    sync::{Access, Barrier, Recorder, Retired},
};

/// Feedback: a pass reads its own last result from one image while it writes the other.
pub struct PingPong {
    context: Context,
    name: String,
    /// The newest result, then the one before.
    images: [Image; 2],
    /// How many of the two hold a result.
    held: u32,
}

impl PingPong {
    /// An empty pair. `desc` has `SAMPLED` usage, and whatever the writer needs. Images of several
    /// layers are lent as arrays.
    pub fn new(context: &Context, name: &str, desc: ImageDesc) -> Result<Self> {
        let image = |side: &str| Image::new(context, &format!("{name} {side}"), desc);
        Ok(Self {
            context: context.clone(),
            name: name.to_owned(),
            images: [image("ping")?, image("pong")?],
            held: 0,
        })
    }

    /// What the images were made from.
    pub fn desc(&self) -> &ImageDesc {
        self.images[0].desc()
    }

    /// Whether the next write has no previous result to read.
    pub fn is_empty(&self) -> bool {
        self.held == 0
    }

    /// The newest result, ready to be sampled.
    pub fn newest(&self) -> Option<View<'_>> {
        (self.held > 0).then(|| whole(&self.images[0]))
    }

    /// Calls `draw` with the previous result to sample and the image to write in the way that
    /// `writer` names. If the pair [`is_empty`](Self::is_empty), the first may be bound but not read.
    pub fn write<'r, T>(
        &mut self,
        recorder: &mut Recorder<'r>,
        writer: Access,
        draw: impl FnOnce(&mut Recorder<'r>, View<'_>, View<'_>) -> T,
    ) -> T {
        self.images.swap(0, 1);
        let (next, previous) = (whole(&self.images[0]), whole(&self.images[1]));
        if self.held == 0 {
            recorder.barrier(Barrier {
                name: "ping-pong.restart",
                on: previous.resource(),
                from: Access::SAMPLED.discarded(),
                to: Access::SAMPLED,
                why: "a bound image needs the layout that its descriptor names, even with no result in it yet",
            });
        }
        recorder.barrier(Barrier {
            name: "ping-pong.reuse",
            on: next.resource(),
            from: Access::SAMPLED.discarded(),
            to: writer,
            why: "the frame before, still in flight, reads this image as its previous result",
        });
        let result: T = draw(recorder, previous, next);
        recorder.barrier(Barrier {
            name: "ping-pong.written",
            on: next.resource(),
            from: writer,
            to: Access::SAMPLED,
            why: "the next frame reads this result as its previous one",
        });
        self.held = (self.held + 1).min(2);
        result
    }

    /// Forgets the newest result, so that the next write starts from the one before it again.
    pub fn undo(&mut self) {
        self.images.swap(0, 1);
        self.held = self.held.saturating_sub(1);
    }

    /// Forgets both results.
    pub fn reset(&mut self) {
        self.held = 0;
    }

    /// Changes the size, and resets. The old images go to `retired`.
    pub fn resize(&mut self, extent: vk::Extent2D, retired: &mut Retired) -> Result<()> {
        let resized = Self::new(&self.context, &self.name, ImageDesc { extent, ..*self.desc() })?;
        retired.keep(std::mem::replace(self, resized));
        Ok(())
    }
}

fn whole(image: &Image) -> View<'_> {
    if image.desc().layers == 1 { image.layer(0) } else { image.array() }
}
