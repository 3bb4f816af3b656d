//! What a renderer knows about a frame's movement. `docs/velocity-blur.md` has the conventions.

use crate::gpu::HostImage;

/// A frame's depth and velocity. Both have the size of the frames, one sample and `SAMPLED` usage.
#[derive(Clone, Copy, Debug)]
pub struct Motion<'a> {
    /// The depth buffer of a perspective camera, through a view of its depth aspect alone.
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
