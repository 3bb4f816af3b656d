//! What the frames in a history are.

use ash::vk;

use crate::{Error, Result};

/// The most pixels that a frame may have on a side.
pub const MAX_SIDE: u32 = 16_384;

/// The most frames that a history may hold, counting the present one.
pub const MAX_HISTORY: u32 = 1024;

/// The size of a history's frames, and what their values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameDesc {
    /// Width and height.
    pub extent: vk::Extent2D,
    /// How a pixel is stored.
    pub format: FrameFormat,
    /// What alpha means.
    pub alpha: Alpha,
    /// The curve between light and encoded values.
    pub transfer: Transfer,
    /// Which side of that curve is averaged.
    pub light: Light,
}

/// How a pixel is stored. Integer formats hold encoded values; floats are linear and may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameFormat {
    /// `R8G8B8A8_UNORM`, which is also viewed as `_SRGB`.
    Rgba8,
    /// `B8G8R8A8_UNORM`, which is also viewed as `_SRGB`. It lets a swapchain image be pushed.
    Bgra8,
    /// `A2B10G10R10_UNORM_PACK32`, for opaque frames only.
    Rgb10,
    /// `R16G16B16A16_UNORM`, for 12-bit and 16-bit frames, and 10-bit ones with alpha.
    Rgba16,
    /// `R16G16B16A16_SFLOAT`. NaN and infinity read as 0.
    Rgba16Float,
}

/// What a frame's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alpha {
    /// Nothing: the present frame's alpha passes through.
    #[default]
    Opaque,
    /// Coverage that the colour is not multiplied by, as in image files.
    Straight,
    /// Coverage that the colour was multiplied by before it was encoded.
    Premultiplied,
}

/// The curve between light and encoded values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transfer {
    /// IEC 61966-2-1.
    #[default]
    Srgb,
    /// SMPTE ST 2084, where 1 is 10,000 cd/m².
    Pq,
    /// ARIB STD-B67 (hybrid log-gamma), in scene light.
    Hlg,
}

/// The values that effects which average light work on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Light {
    /// Linear light, as a camera's sensor does: black and white average to code 187.5.
    #[default]
    Linear,
    /// Encoded values, as FFmpeg's `tmix` does: black and white average to code 127.5.
    Encoded,
}

impl FrameDesc {
    /// Opaque sRGB frames, averaged in linear light.
    pub fn new(extent: vk::Extent2D, format: FrameFormat) -> Self {
        Self {
            extent,
            format,
            alpha: Alpha::default(),
            transfer: Transfer::default(),
            light: Light::default(),
        }
    }

    /// The size of one frame in bytes.
    pub fn bytes(&self) -> u64 {
        u64::from(self.extent.width)
            * u64::from(self.extent.height)
            * u64::from(self.format.bytes_per_pixel())
    }

    pub(super) fn check(&self) -> Result<()> {
        Error::check_limit("pixels a side", self.extent.width.max(self.extent.height), MAX_SIDE)?;
        if self.format == FrameFormat::Rgb10 && self.alpha != Alpha::Opaque {
            return Err(Error::WrongFormat {
                what: "a frame with alpha".to_owned(),
                format: self.format.stored(),
                reason: "it has two bits of alpha; use Rgba16",
            });
        }
        Ok(())
    }
}

impl FrameFormat {
    /// The frame format that a Vulkan format stores, whether it is viewed as sRGB or not.
    pub fn of(format: vk::Format) -> Option<Self> {
        [Self::Rgba8, Self::Bgra8, Self::Rgb10, Self::Rgba16, Self::Rgba16Float]
            .into_iter()
            .find(|known| known.stored() == format || known.srgb() == Some(format))
    }

    /// The Vulkan format that shows the stored values unchanged.
    pub fn stored(self) -> vk::Format {
        match self {
            Self::Rgba8 => vk::Format::R8G8B8A8_UNORM,
            Self::Bgra8 => vk::Format::B8G8R8A8_UNORM,
            Self::Rgb10 => vk::Format::A2B10G10R10_UNORM_PACK32,
            Self::Rgba16 => vk::Format::R16G16B16A16_UNORM,
            Self::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
        }
    }

    /// The Vulkan format that applies the sRGB curve in hardware.
    pub fn srgb(self) -> Option<vk::Format> {
        match self {
            Self::Rgba8 => Some(vk::Format::R8G8B8A8_SRGB),
            Self::Bgra8 => Some(vk::Format::B8G8R8A8_SRGB),
            _ => None,
        }
    }

    /// The code for 1, or `None` for floats.
    pub fn max_code(self) -> Option<u32> {
        match self {
            Self::Rgba8 | Self::Bgra8 => Some(255),
            Self::Rgb10 => Some(1023),
            Self::Rgba16 => Some(65_535),
            Self::Rgba16Float => None,
        }
    }

    /// The size of a pixel.
    pub fn bytes_per_pixel(self) -> u32 {
        match self {
            Self::Rgba8 | Self::Bgra8 | Self::Rgb10 => 4,
            Self::Rgba16 | Self::Rgba16Float => 8,
        }
    }
}
