//! The least that a host can do around the library, so that no barrier of its own masks one of ours.

use afterimage::{
    Access, Barrier, Chain, Frame, HostImage, Output, Recorder, Result, Ring, Stage, View,
    effects::{self, DepthOrder, Motion},
    gpu::{Buffer, Image, ImageDesc, attachment, render},
    host::{Frames, Gpu},
    media::{Pack, Video},
    scene::{Moment, Scene, SceneKind},
};
use ash::vk::{self, Format, ImageUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use crate::staging::video;

/// The name of the host's own barriers, which only give its new images a layout.
pub const OWN_BARRIER: &str = "host";

/// Where frames come from.
#[derive(Clone, Copy, Debug, Default)]
pub enum Source {
    /// Drawn straight into the ring.
    #[default]
    Drawn,
    /// Drawn into an image of the host's with so many samples, and pushed.
    Pushed(u32),
    /// A scene with so many samples.
    Scene(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Host {
    pub source: Source,
    pub effect: Option<String>,
    pub stage: Stage,
    /// Whether the result goes to an image of the host's, and not to a ring.
    pub own_target: bool,
}

/// What happens before a frame.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// No new picture: the effect runs again on the last, as when a parameter changes in a pause.
    Redo,
    LongerRing,
    Reset,
}

/// How frames are cut into command buffers. On one queue that changes nothing about the barriers that
/// they need. But the layer misses some reads between submits, and some shaders' writes within one.
#[derive(Clone, Copy, PartialEq)]
pub enum Submits {
    One,
    EachFrame,
}

impl Submits {
    pub const BOTH: [Self; 2] = [Self::One, Self::EachFrame];

    /// Records `count` frames, and waits only after the last.
    pub fn run(
        self,
        gpu: &Gpu,
        count: usize,
        mut frame: impl FnMut(&mut Recorder<'_>, usize) -> Result<()>,
    ) -> Result<()> {
        let together: usize = if self == Self::One { count } else { 1 };
        // SAFETY: the frames finish before this returns.
        let mut frames = unsafe { Frames::new(gpu, gpu.queue(), count / together)? };
        (0..count).step_by(together).try_for_each(|first| {
            frames.submit(|recorder, _| {
                (first..first + together).try_for_each(|number| frame(recorder, number))
            })
        })
    }
}

pub fn tiny() -> Video {
    video(16, 8)
}

impl Host {
    /// Runs past the ring's wrap-around and then through each change, with every frame in flight at once.
    pub fn run(&self, gpu: &Gpu, submits: Submits) -> Result<()> {
        let (context, desc) = (gpu.context(), tiny().frame_desc());
        let mut chain = Chain::new(context, desc)?;
        self.effect.iter().try_for_each(|spec| chain.add(effects::parse(spec)?))?;
        let with_motion: bool = chain.needs_motion();
        let history: u32 = chain.effects().map(|(effect, _)| effect.history()).fold(1, u32::max);
        let mut script: Vec<Change> = vec![Change::None; history.max(2) as usize + 1];
        script.extend((history > 1).then_some(Change::LongerRing));
        script.extend([Change::Redo, Change::Reset, Change::None]);

        let image = |name: &str, format: Format, usage: Usage, samples: u32| {
            let samples = vk::SampleCountFlags::from_raw(samples);
            Image::new(context, name, ImageDesc { samples, ..ImageDesc::new(desc.extent, format, usage) })
        };
        let (color, drawn) = (desc.format.stored(), Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
        let (mut scene, pushed) = match self.source {
            Source::Drawn => (None, None),
            Source::Pushed(samples) => (None, Some(image("host's frame", color, drawn, samples)?)),
            Source::Scene(samples) => (Some(Scene::new(context, SceneKind::Quad, samples)?), None),
        };
        let pushed = pushed.as_ref().map(|image| lent(image, Access::COLOR_ATTACHMENT));
        let depth =
            image("host's depth", Format::D32_SFLOAT, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED, 1)?;
        let velocity = image("host's velocity", Format::R16G16_SFLOAT, drawn | Usage::SAMPLED, 1)?;
        let own_motion = (with_motion && scene.is_none()).then(|| Motion {
            depth: lent(&depth, Access::DEPTH_ATTACHMENT),
            velocity: lent(&velocity, Access::COLOR_ATTACHMENT),
            velocity_scale: [1.0; 2],
            depth_order: DepthOrder::Standard,
            cut: false,
        });
        let own_images: Vec<HostImage<'_>> =
            own_motion.iter().flat_map(|motion| [motion.depth, motion.velocity]).chain(pushed).collect();
        let target = image("host's target", color, drawn | Usage::STORAGE, 1)?;
        let (mut result, pack) = (Ring::new(context, "result", desc, 1)?, Pack::new(context, desc, &tiny())?);

        submits.run(gpu, script.len(), |recorder, number| {
            let change: Change = script[number];
            for image in own_images.iter().filter(|_| number == 0) {
                let (on, why) = (image.view.resource(), "a new image");
                recorder.barrier(Barrier { name: OWN_BARRIER, on, from: Access::NONE, to: image.last, why });
            }
            let input: &mut Ring = chain.input(recorder)?;
            match change {
                Change::LongerRing => input.set_length(recorder, history + 1)?,
                Change::Reset => input.reset(),
                Change::None | Change::Redo => {}
            }
            if change != Change::Redo {
                own_images.iter().for_each(|image| clear(recorder, image.view, image.last));
                let (moment, writer) =
                    (Moment { time: 0.0, interval: 0.1, cut: false }, Access::COLOR_ATTACHMENT);
                match (&mut scene, pushed) {
                    (Some(scene), _) => drop(scene.record(recorder, input, moment, with_motion)?),
                    (_, Some(pushed)) => input.push(recorder, pushed)?,
                    _ => input
                        .write(recorder, writer, |recorder, slot| clear(recorder, slot.attachment, writer)),
                }
            }

            let motion = own_motion.or(scene.as_ref().and_then(Scene::motion));
            let output: Output<'_> =
                if self.own_target { lent(&target, Access::COPY_READ).into() } else { (&mut result).into() };
            chain.record(recorder, &Frame { stage: self.stage, motion, ..Frame::default() }, output)?;

            // Something must use the result, and a buffer for each frame needs no barrier.
            let bytes: Buffer = frame_buffer(gpu)?;
            if self.own_target {
                copy_out(recorder, target.layer(0), &bytes);
            } else {
                pack.record(recorder, &result, &bytes)?;
            }
            recorder.retired().keep(bytes);
            Ok(())
        })
    }
}

pub fn frame_buffer(gpu: &Gpu) -> Result<Buffer> {
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
    Buffer::new(gpu.context(), "bytes", tiny().frame_desc().bytes(), usage, MemoryLocation::GpuOnly)
}

/// An image that the host uses in one way, before and after the library has it.
fn lent(image: &Image, access: Access) -> HostImage<'_> {
    image.layer(0).between(access, access)
}

/// `view` is ready for `access`, as a colour or a depth attachment.
pub fn clear(recorder: &mut Recorder<'_>, view: View<'_>, access: Access) {
    let cleared = [attachment(view, access, vk::AttachmentLoadOp::CLEAR)];
    let (colors, depth) = cleared.split_at(usize::from(access == Access::COLOR_ATTACHMENT));
    // SAFETY: the view is in that layout.
    recorder
        .pass("clear", |recorder| unsafe { render(recorder, view.extent, colors, depth.first(), |_| ()) });
}

fn copy_out(recorder: &mut Recorder<'_>, view: View<'_>, bytes: &Buffer) {
    let region = vk::BufferImageCopy::default().image_subresource(view.first_layer());
    let (whole, layout) = ([region.image_extent(view.extent.into())], Access::COPY_READ.layout);
    // SAFETY: the library left the image in that layout, and the buffer has room for it.
    recorder.pass("copy out", |recorder| unsafe {
        recorder.device().cmd_copy_image_to_buffer(
            recorder.commands(),
            view.image,
            layout,
            bytes.handle(),
            &whole,
        );
    });
}
