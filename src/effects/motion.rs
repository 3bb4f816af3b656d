//! What a renderer knows about a frame's movement. `docs/velocity-blur.md` has the conventions.

use ash::vk;

use super::Frame;
use crate::{
    Error, Result,
    gpu::HostImage,
    sync::{Access, Barrier, Recorder},
};

/// A frame's depth and velocity. Both have the size of the frames, one sample and `SAMPLED` usage.
///
/// An image whose `last` or `next` is [`Access::SAMPLED`] gets no barrier on that side.
#[derive(Clone, Copy, Debug)]
pub struct Motion<'a> {
    /// The depth buffer, through a view of its depth aspect alone.
    pub depth: HostImage<'a>,
    /// How far each pixel's surface moves in one frame interval, in red and green.
    pub velocity: HostImage<'a>,
    /// What turns a stored velocity into pixels to the right and down: `[1.0, 1.0]` if it is in pixels
    /// already, or the frame's size if it is in texture coordinates.
    pub velocity_scale: [f32; 2],
    /// Which end of the depth range is near.
    pub depth_order: DepthOrder,
    /// Whether this frame follows a cut, so that its velocities mean nothing.
    pub cut: bool,
}

/// Which end of the depth range is near the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthOrder {
    /// 0 is near and 1 is far.
    Standard,
    /// 1 is near and 0 is far.
    Reversed,
}

impl Motion<'_> {
    /// Refuses images that do not suit frames of this size.
    pub(super) fn check(&self, extent: vk::Extent2D) -> Result<()> {
        use vk::Format as F;
        let (depth, velocity) = (self.depth.view, self.velocity.view);
        for view in [depth, velocity] {
            view.check(extent, vk::ImageUsageFlags::SAMPLED, vk::SampleCountFlags::TYPE_1)?;
        }
        let depths = [
            F::D16_UNORM,
            F::X8_D24_UNORM_PACK32,
            F::D32_SFLOAT,
            F::D16_UNORM_S8_UINT,
            F::D24_UNORM_S8_UINT,
            F::D32_SFLOAT_S8_UINT,
            F::R32_SFLOAT,
        ];
        if !depths.contains(&depth.format) {
            return Err(depth.wrong_format("depth has a depth format, or R32_SFLOAT"));
        }
        let velocities = [
            F::R16G16_SFLOAT,
            F::R32G32_SFLOAT,
            F::R16G16B16A16_SFLOAT,
            F::R32G32B32A32_SFLOAT,
            F::R16G16_SNORM,
        ];
        if !velocities.contains(&velocity.format) {
            return Err(velocity.wrong_format("velocity is RG or RGBA floats, or R16G16_SNORM"));
        }
        if !self.velocity_scale.iter().all(|scale| scale.is_finite()) {
            return Err(Error::Parameter(format!("a velocity scale cannot be {:?}", self.velocity_scale)));
        }
        Ok(())
    }
}

impl Frame<'_> {
    /// Runs `read` on this frame with its motion ready to be sampled, and then hands the images back.
    /// Calls nest at no cost, so a chain borrows once for all of its effects.
    pub(super) fn borrow_motion<'r, T>(
        &self,
        recorder: &mut Recorder<'r>,
        read: impl FnOnce(&mut Recorder<'r>, &Frame<'_>) -> T,
    ) -> T {
        let Some(motion) = self.motion else { return read(recorder, self) };
        let images: [HostImage<'_>; 2] = [motion.depth, motion.velocity];
        for image in images.iter().filter(|image| image.last != Access::SAMPLED) {
            recorder.barrier(Barrier {
                name: "motion.borrow",
                on: image.view.resource(),
                from: image.last,
                to: Access::SAMPLED,
                why: "the host must have finished drawing depth and velocity",
            });
        }
        let [depth, velocity] = images.map(|image| image.view.between(Access::SAMPLED, Access::SAMPLED));
        let result: T =
            read(recorder, &Frame { motion: Some(Motion { depth, velocity, ..motion }), ..*self });
        for image in images.iter().filter(|image| image.next != Access::SAMPLED) {
            recorder.barrier(Barrier {
                name: "motion.return",
                on: image.view.resource(),
                from: Access::SAMPLED,
                to: image.next,
                why: "the host must not change depth or velocity while they are being read",
            });
        }
        result
    }
}
