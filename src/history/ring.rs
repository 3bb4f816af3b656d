//! The last N frames, in the layers of one array image.

use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;

use super::{FrameDesc, MAX_HISTORY};
use crate::{
    Error, Result,
    gpu::{Context, Image, ImageDesc, View},
    sync::{Access, Barrier, Recorder, Retired},
};

/// The last N frames. Each new one is drawn straight over the oldest, so none is ever copied.
///
/// Age 0 is the newest frame. An age that the ring does not hold yet shows the oldest that it does.
pub struct Ring {
    context: Context,
    desc: FrameDesc,
    image: Image,
    newest: u32,
    held: u32,
    stamp: Stamp,
    frozen: bool,
    /// The detour that [`write_by_resolving`](Self::write_by_resolving) may need.
    pub(super) resolved: Option<Box<Self>>,
}

/// Tells an effect whether the history went on from where it last saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// Differs between rings, and after each reset.
    pub run: u64,
    /// How many frames have entered in this run.
    pub frames: u64,
    /// How many writes there have been in this run, counting those that replaced the newest frame.
    pub writes: u64,
}

/// The layer that a new frame is written to.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    /// Takes values as they are stored. Compute shaders and copies use this view.
    pub stored: View<'a>,
    /// For a renderer to draw into. For 8-bit frames it is the sRGB view, which takes linear light;
    /// otherwise it is [`stored`](Self::stored).
    pub attachment: View<'a>,
}

impl Stamp {
    fn new_run() -> Self {
        static RUNS: AtomicU64 = AtomicU64::new(0);
        Self { run: RUNS.fetch_add(1, Ordering::Relaxed), frames: 0, writes: 0 }
    }

    /// Whether exactly one frame was added since `earlier`, and none was replaced.
    pub fn follows(self, earlier: Self) -> bool {
        self == Self { run: earlier.run, frames: earlier.frames + 1, writes: earlier.writes + 1 }
    }
}

impl Ring {
    /// An empty ring of `length` frames. Traces and frame debuggers show `name`.
    pub fn new(context: &Context, name: &str, desc: FrameDesc, length: u32) -> Result<Self> {
        let image = Image::new(context, name, Self::image_desc(context, name, desc, length)?)?;
        Ok(Self {
            context: context.clone(),
            desc,
            image,
            newest: 0,
            held: 0,
            stamp: Stamp::new_run(),
            frozen: false,
            resolved: None,
        })
    }

    /// The longest ring of such frames that the device can make.
    pub fn longest(context: &Context, desc: FrameDesc) -> u32 {
        let most: u64 = context.largest_allocation();
        let layers: u32 = context.properties().limits.max_image_array_layers.min(MAX_HISTORY);
        let unpadded = (most / desc.bytes().max(1)).min(layers.into()) as u32;
        let fits = |&length: &u32| {
            unchecked_image(context, desc, length).bytes(context).is_ok_and(|bytes| bytes <= most)
        };
        (1..=unpadded).rev().find(fits).unwrap_or(0)
    }

    /// The context that the ring was made on.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What the frames are.
    pub fn desc(&self) -> FrameDesc {
        self.desc
    }

    /// The image, whose layers are all ready to be sampled once it holds a frame.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// How many frames fit.
    pub fn length(&self) -> u32 {
        self.image.desc().layers
    }

    /// How many frames it holds.
    pub fn held(&self) -> u32 {
        self.held
    }

    /// Where the history stands.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// The layer that holds the frame `age` steps back.
    pub fn layer(&self, age: u32) -> Result<u32> {
        let length: u32 = self.length();
        if age >= length {
            return Err(Error::AgeBeyondRing { age, length });
        }
        let oldest: u32 = self.held.checked_sub(1).ok_or(Error::EmptyRing)?;
        Ok((self.newest + length - age.min(oldest)) % length)
    }

    /// The stored values of the frame `age` steps back, ready to be sampled.
    pub fn frame(&self, age: u32) -> Result<View<'_>> {
        Ok(self.image.layer(self.layer(age)?))
    }

    /// Lets `draw` fill the next slot with a new frame, in the way that `writer` names.
    ///
    /// The slot's old contents are gone, and `draw` must not read this ring.
    pub fn write<'r, T>(
        &mut self,
        recorder: &mut Recorder<'r>,
        writer: Access,
        draw: impl FnOnce(&mut Recorder<'r>, Slot<'_>) -> T,
    ) -> T {
        if self.held == 0 && self.length() > 1 {
            recorder.barrier(Barrier {
                name: "ring.restart",
                on: self.image.array().resource(),
                from: Access::SAMPLED.discarded(),
                to: Access::SAMPLED,
                why: "effects bind one view of every slot, so slots that hold no frame yet need its layout too",
            });
        }
        if self.held == 0 || !self.frozen {
            self.newest = if self.held == 0 { 0 } else { (self.newest + 1) % self.length() };
            self.held = (self.held + 1).min(self.length());
            self.stamp.frames += 1;
        }
        self.stamp.writes += 1;

        let slot =
            Slot { stored: self.image.layer(self.newest), attachment: self.image.srgb_layer(self.newest) };
        recorder.barrier(Barrier {
            name: "ring.reuse",
            on: slot.stored.resource(),
            from: Access::SAMPLED.discarded(),
            to: writer,
            why: "an earlier frame, still in flight, may be reading the picture that this one replaces",
        });
        let result: T = draw(recorder, slot);
        recorder.barrier(Barrier {
            name: "ring.written",
            on: slot.stored.resource(),
            from: writer,
            to: Access::SAMPLED,
            why: "effects in this frame and in later ones must see the whole new picture",
        });
        result
    }

    /// Forgets every frame. The next one is the first, and effects that read this ring start afresh.
    pub fn reset(&mut self) {
        self.held = 0;
        self.stamp = Stamp::new_run();
    }

    /// As [`reset`](Self::reset), but the newest frame stays and counts as the first.
    pub fn keep_newest(&mut self) {
        self.held = self.held.min(1);
        self.stamp = Stamp { frames: self.held.into(), writes: self.held.into(), ..Stamp::new_run() };
    }

    /// While frozen, a write replaces the newest frame and the older ones stay as they are.
    pub fn set_frozen(&mut self, frozen: bool) {
        self.frozen = frozen;
    }

    /// Changes the size of the frames, and resets. The old image goes to `retired`.
    pub fn resize(&mut self, extent: vk::Extent2D, retired: &mut Retired) -> Result<()> {
        let desc = FrameDesc { extent, ..self.desc };
        let resized =
            Self { frozen: self.frozen, ..Self::new(&self.context, self.image.name(), desc, self.length())? };
        retired.keep(std::mem::replace(self, resized));
        Ok(())
    }

    /// Changes how many frames fit, and keeps the newest ones by copying them on the GPU.
    pub fn set_length(&mut self, recorder: &mut Recorder<'_>, length: u32) -> Result<()> {
        if length == self.length() {
            return Ok(());
        }
        let name: &str = self.image.name();
        let image =
            Image::new(&self.context, name, Self::image_desc(&self.context, name, self.desc, length)?)?;
        let kept: u32 = self.held.min(length);
        if kept > 0 {
            self.copy_newest(recorder, &image, kept)?;
        }
        recorder.retired().keep(std::mem::replace(&mut self.image, image));
        (self.held, self.newest) = (kept, kept.saturating_sub(1));
        Ok(())
    }

    /// Copies the newest `count` frames to the first layers of `image`, oldest first.
    fn copy_newest(&self, recorder: &mut Recorder<'_>, image: &Image, count: u32) -> Result<()> {
        let (old, new) = (self.image.array(), image.array());
        let regions = (0..count).map(|layer| {
            Ok(vk::ImageCopy::default()
                .src_subresource(self.frame(count - 1 - layer)?.first_layer())
                .dst_subresource(image.layer(layer).first_layer())
                .extent(self.desc.extent.into()))
        });
        let regions: Vec<vk::ImageCopy> = regions.collect::<Result<_>>()?;
        let (read, write) = (Access::COPY_READ, Access::COPY_WRITE);
        recorder.barrier(Barrier {
            name: "ring.move-from",
            on: old.resource(),
            from: Access::SAMPLED,
            to: read,
            why: "the copy needs another layout, which must not change under earlier frames' reads",
        });
        recorder.barrier(Barrier {
            name: "ring.move-to",
            on: new.resource(),
            from: Access::NONE,
            to: write,
            why: "a new image has no layout until it is given one",
        });
        // SAFETY: the images have the same format and extent, and are in the layouts set above.
        recorder.pass("move ring", |recorder| unsafe {
            recorder.device().cmd_copy_image(
                recorder.commands(),
                old.image,
                read.layout,
                new.image,
                write.layout,
                &regions,
            );
        });
        recorder.barrier(Barrier {
            name: "ring.moved",
            on: new.resource(),
            from: write,
            to: Access::SAMPLED,
            why: "effects must see the frames that were carried over",
        });
        Ok(())
    }

    /// The image for such a ring, if it is within every limit. Nothing is allocated.
    pub(crate) fn image_desc(
        context: &Context,
        name: &str,
        desc: FrameDesc,
        length: u32,
    ) -> Result<ImageDesc> {
        desc.check()?;
        Error::check_limit("frames of history", length, MAX_HISTORY)?;
        let image: ImageDesc = unchecked_image(context, desc, length);
        image.check(context, name)?;
        let (vk::Extent2D { width, height }, mib) = (desc.extent, context.largest_allocation() >> 20);
        let what = format_args!(
            "{width}x{height} frames in the {name}, on a device that allows {mib} MiB an allocation"
        );
        Error::check_limit(what, length, Self::longest(context, desc))?;
        Ok(image)
    }
}

fn unchecked_image(context: &Context, desc: FrameDesc, length: u32) -> ImageDesc {
    use vk::ImageUsageFlags as Usage;
    let mut usage: Usage =
        Usage::SAMPLED | Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    if context.format_features(desc.format.stored()).contains(vk::FormatFeatureFlags::STORAGE_IMAGE) {
        usage |= Usage::STORAGE;
    }
    ImageDesc {
        srgb_format: desc.format.srgb(),
        layers: length,
        ..ImageDesc::new(desc.extent, desc.format.stored(), usage)
    }
}
