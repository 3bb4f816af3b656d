//! The constants that `shaders/pass/history.glsl` declares.

use ash::vk;

use crate::{
    Result,
    gpu::View,
    history::{FrameDesc, FrameFormat, Light, Ring},
};

/// The curve after those of [`Transfer`](crate::Transfer).
pub(super) const SRGB_TO_10_BITS: u32 = 3;

const UNORM_TARGET: u32 = 0;
pub(super) const SRGB_TARGET: u32 = 1;
const FLOAT_TARGET: u32 = 2;

/// The first 32 bytes of a pass's push constants, which find an age in the ring.
#[derive(Clone, Copy, Debug, bytemuck::NoUninit)]
#[repr(C)]
pub struct HistoryHeader {
    size: [u32; 2],
    newest_layer: u32,
    oldest_age: u32,
    layers: u32,
    time: f32,
    reserved: [u32; 2],
}

impl HistoryHeader {
    /// The header for `ring` as it stands. An empty ring is refused.
    pub fn new(ring: &Ring, time: f64) -> Result<Self> {
        let vk::Extent2D { width, height } = ring.desc().extent;
        Ok(Self {
            size: [width, height],
            newest_layer: ring.layer(0)?,
            oldest_age: ring.held() - 1,
            layers: ring.length(),
            time: time as f32,
            reserved: [0; 2],
        })
    }
}

/// Specialization constants 0 to 4, which say how to read the frames.
pub(crate) fn history_constants(frames: FrameDesc, through_srgb_view: bool) -> [u32; 5] {
    let float: bool = frames.format == FrameFormat::Rgba16Float;
    let linear_light: bool = frames.light == Light::Linear;
    [
        frames.transfer as u32,
        frames.alpha as u32,
        linear_light.into(),
        float.into(),
        (float || through_srgb_view).into(),
    ]
}

/// Specialization constants 5 and 6, which say how to write the target.
pub(super) fn target_constants(target: View<'_>) -> Result<[u32; 2]> {
    use vk::Format as F;
    let (kind, max_code): (u32, f32) = match target.format {
        F::R8G8B8A8_UNORM | F::B8G8R8A8_UNORM | F::A8B8G8R8_UNORM_PACK32 => (UNORM_TARGET, 255.0),
        F::R8G8B8A8_SRGB | F::B8G8R8A8_SRGB | F::A8B8G8R8_SRGB_PACK32 => (SRGB_TARGET, 255.0),
        F::A2B10G10R10_UNORM_PACK32 | F::A2R10G10B10_UNORM_PACK32 => (UNORM_TARGET, 1023.0),
        F::R16G16B16A16_UNORM => (UNORM_TARGET, 65_535.0),
        // Half floats cannot hold less than 2^-24.
        F::R16G16B16A16_SFLOAT | F::R32G32B32A32_SFLOAT | F::B10G11R11_UFLOAT_PACK32 => {
            (FLOAT_TARGET, 16_777_216.0)
        }
        _ => return Err(target.wrong_format("a target is RGBA or BGRA of 8, 10 or 16 bits, or float")),
    };
    Ok([kind, max_code.to_bits()])
}
