//! The scene's own attachments, and the barriers that let every frame in flight share them.

use ash::vk::{self, ImageUsageFlags as Usage, SampleCountFlags as Samples};

use crate::{
    Error, Result,
    effects::{DepthOrder, Motion},
    gpu::{Context, Image, ImageDesc, View, attachment, render},
    sync::{Access, Barrier, Recorder},
};

pub(super) const COLOR: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub(super) const VELOCITY: vk::Format = vk::Format::R16G16_SFLOAT;
pub(super) const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// Resolves count as colour output, even those of depth.
const DEPTH_RESOLVE: Access = Access { layout: Access::DEPTH_ATTACHMENT.layout, ..Access::COLOR_ATTACHMENT };

/// Multisampled depth is tested, and then read by its resolve.
const DEPTH_SAMPLES: Access = Access::new(
    vk::PipelineStageFlags2::from_raw(Access::DEPTH_ATTACHMENT.stage.as_raw() | DEPTH_RESOLVE.stage.as_raw()),
    vk::AccessFlags2::from_raw(Access::DEPTH_ATTACHMENT.mask.as_raw() | DEPTH_RESOLVE.mask.as_raw()),
    Access::DEPTH_ATTACHMENT.layout,
);

/// `count` as a flag, if every attachment can have so many samples.
pub(super) fn sample_count(context: &Context, count: u32) -> Result<Samples> {
    let limits: &vk::PhysicalDeviceLimits = &context.properties().limits;
    let flags: Samples = limits.framebuffer_color_sample_counts & limits.framebuffer_depth_sample_counts;
    let offered: Vec<u32> = (0..7).map(|bit| 1 << bit).filter(|n| flags.as_raw() & n != 0).collect();
    offered.contains(&count).then(|| Samples::from_raw(count)).ok_or_else(|| {
        Error::Unavailable(format!("this device cannot draw {count} samples a pixel; it offers {offered:?}"))
    })
}

/// Everything that the scene draws into, but for the ring's slot.
pub(super) struct Targets {
    pub(super) extent: vk::Extent2D,
    /// What effects read: depth and velocity, of one sample.
    motion: Option<[Image; 2]>,
    /// What lives only during the pass: samples that get resolved, and depth that no effect reads.
    color_samples: Option<Image>,
    velocity_samples: Option<Image>,
    private_depth: Option<Image>,
}

impl Targets {
    pub(super) fn new(
        context: &Context,
        extent: vk::Extent2D,
        samples: Samples,
        motion: bool,
    ) -> Result<Self> {
        let image = |name: &str, format: vk::Format, usage: Usage, samples: Samples| {
            Image::new(context, name, ImageDesc { samples, ..ImageDesc::new(extent, format, usage) })
        };
        let private = |wanted: bool, name, format, usage| {
            wanted.then(|| image(name, format, usage, samples)).transpose()
        };
        let shared =
            |name, format, usage: Usage| image(name, format, usage | Usage::SAMPLED, Samples::TYPE_1);
        let (color, depth) = (Usage::COLOR_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT);
        let resolves: bool = samples != Samples::TYPE_1;
        Ok(Self {
            extent,
            motion: if motion {
                Some([shared("depth", DEPTH, depth)?, shared("velocity", VELOCITY, color)?])
            } else {
                None
            },
            color_samples: private(resolves, "colour samples", COLOR, color)?,
            velocity_samples: private(resolves && motion, "velocity samples", VELOCITY, color)?,
            private_depth: private(resolves || !motion, "depth samples", DEPTH, depth)?,
        })
    }

    pub(super) fn motion(&self, cut: bool) -> Option<Motion<'_>> {
        let [depth, velocity] = self
            .motion
            .as_ref()?
            .each_ref()
            .map(|image| image.layer(0).between(Access::SAMPLED, Access::SAMPLED));
        Some(Motion { depth, velocity, velocity_scale: [1.0; 2], depth_order: DepthOrder::Reversed, cut })
    }

    /// Runs `draw` in a render pass whose colour ends up in `slot`, and leaves the motion ready to sample.
    pub(super) fn render(
        &self,
        recorder: &mut Recorder<'_>,
        slot: View<'_>,
        draw: impl FnOnce(&mut Recorder<'_>),
    ) {
        let [color_samples, velocity_samples, private_depth] =
            [&self.color_samples, &self.velocity_samples, &self.private_depth]
                .map(|image| image.as_ref().map(|image| image.layer(0)));
        let [depth, velocity] = [0, 1].map(|index| self.motion.as_ref().map(|images| images[index].layer(0)));
        let (depth_writer, depth_tester) = match (private_depth, depth) {
            (Some(_), Some(_)) => (DEPTH_RESOLVE, DEPTH_SAMPLES),
            _ => (Access::DEPTH_ATTACHMENT, Access::DEPTH_ATTACHMENT),
        };

        for samples in color_samples.iter().chain(&velocity_samples) {
            recorder.barrier(Barrier {
                name: "scene.samples-reuse",
                on: samples.resource(),
                from: Access::COLOR_ATTACHMENT.discarded(),
                to: Access::COLOR_ATTACHMENT,
                why: "the frame before, still in flight, may be drawing or resolving the same samples",
            });
        }
        if let Some(private_depth) = private_depth {
            recorder.barrier(Barrier {
                name: "scene.depth-reuse",
                on: private_depth.resource(),
                from: depth_tester.discarded(),
                to: depth_tester,
                why: "the frame before, still in flight, may be testing against the depth that this one clears",
            });
        }
        let motion = || {
            [(depth, depth_writer), (velocity, Access::COLOR_ATTACHMENT)]
                .into_iter()
                .filter_map(|(view, writer)| Some((view?, writer)))
        };
        for (view, writer) in motion() {
            recorder.barrier(Barrier {
                name: "scene.motion-reuse",
                on: view.resource(),
                from: Access::SAMPLED.discarded(),
                to: writer,
                why: "an earlier frame's effects, still in flight, may be reading its depth and velocity",
            });
        }

        let color = |samples, result| {
            // The sky covers whatever nothing else does, so there is nothing to clear.
            let (load, resolve) = (vk::AttachmentLoadOp::DONT_CARE, vk::ResolveModeFlags::AVERAGE);
            drawn(samples, result, Access::COLOR_ATTACHMENT, load, resolve)
        };
        let colors = [color(color_samples, Some(slot)), color(velocity_samples, velocity)];
        // The default clear value, 0, is infinitely far away. Every device can resolve to sample zero.
        let (load, resolve) = (vk::AttachmentLoadOp::CLEAR, vk::ResolveModeFlags::SAMPLE_ZERO);
        let tested = drawn(private_depth, depth, Access::DEPTH_ATTACHMENT, load, resolve);
        let colors = &colors[..1 + usize::from(velocity.is_some())];
        // SAFETY: the images have the ring's size, and the barriers above and the ring's gave them their layouts.
        recorder
            .pass("scene", |recorder| unsafe { render(recorder, self.extent, colors, Some(&tested), draw) });

        for (view, writer) in motion() {
            recorder.barrier(Barrier {
                name: "scene.motion-written",
                on: view.resource(),
                from: writer,
                to: Access::SAMPLED,
                why: "effects must see the whole of the new depth and velocity",
            });
        }
    }
}

/// Draws into `private` if there is one, which is then resolved into `result` and thrown away.
fn drawn(
    private: Option<View<'_>>,
    result: Option<View<'_>>,
    access: Access,
    load: vk::AttachmentLoadOp,
    resolve: vk::ResolveModeFlags,
) -> vk::RenderingAttachmentInfo<'static> {
    let passing = |view| attachment(view, access, load).store_op(vk::AttachmentStoreOp::DONT_CARE);
    match (private, result) {
        (Some(private), Some(result)) => passing(private)
            .resolve_mode(resolve)
            .resolve_image_view(result.view)
            .resolve_image_layout(access.layout),
        (Some(private), None) => passing(private),
        (None, Some(result)) => attachment(result, access, load),
        (None, None) => vk::RenderingAttachmentInfo::default(),
    }
}
