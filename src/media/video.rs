//! What a stream of frames looks like, and how one frame's bytes are laid out.

use crate::effects::Rate;

/// A stream of frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Video {
    /// Width in pixels.
    pub width: u32,
    /// Height in pixels.
    pub height: u32,
    /// The layout of a frame's bytes.
    pub pixels: Pixels,
    /// Frames a second.
    pub rate: Rate,
    /// A pixel's width and height.
    pub pixel_aspect: (u32, u32),
    /// What the values mean.
    pub colour: Colour,
    /// How many frames there are, where that is known. It may be an estimate.
    pub frames: Option<u64>,
}

/// The layout of a frame's bytes. Rows are not padded. A sample of more than 8 bits is a
/// little-endian `u16` with the value in its low bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pixels {
    /// Planes, one after another: Y, then U and V unless gray, then straight alpha if there is any.
    Yuv {
        /// The size of the U and V planes.
        chroma: Chroma,
        /// Bits a sample, 8 to 16.
        bits: u32,
        /// Whether a full-size, full-range alpha plane follows.
        alpha: bool,
    },
    /// Interleaved R, G, B and, if there is any, straight alpha.
    Rgb {
        /// Bits a sample, 8 or 16.
        bits: u32,
        /// Whether a pixel has a fourth sample.
        alpha: bool,
    },
}

/// Chroma subsampling. Plane sizes round up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chroma {
    /// No chroma planes.
    Gray,
    /// A quarter of the width.
    C411,
    /// Half the width and half the height.
    C420,
    /// Half the width.
    C422,
    /// Full size.
    C444,
}

/// What sample values mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colour {
    /// The YUV matrix. RGB frames ignore it.
    pub matrix: Matrix,
    /// The YUV range. RGB frames ignore it.
    pub range: Range,
    /// FFmpeg's name for the primaries, if they are tagged.
    pub primaries: Option<String>,
    /// FFmpeg's name for the transfer curve, if it is tagged.
    pub transfer: Option<String>,
}

/// The matrix between RGB and YUV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matrix {
    /// Standard definition.
    Bt601,
    /// High definition.
    Bt709,
    /// Ultra-high definition, with non-constant luminance.
    Bt2020,
}

/// The codes that YUV samples use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// 16 to 235 for 8-bit luma.
    Limited,
    /// All of them.
    Full,
}

impl Video {
    /// The size of one frame in bytes.
    pub fn frame_bytes(&self) -> u64 {
        let (width, height) = (u64::from(self.width), u64::from(self.height));
        let colour: u64 = match self.pixels {
            Pixels::Rgb { .. } => 3 * width * height,
            Pixels::Yuv { chroma: Chroma::Gray, .. } => width * height,
            Pixels::Yuv { chroma, .. } => {
                let [across, down] = chroma.block().map(u64::from);
                width * height + 2 * width.div_ceil(across) * height.div_ceil(down)
            }
        };
        let alpha: u64 = u64::from(self.pixels.has_alpha()) * width * height;
        (colour + alpha) * u64::from(self.pixels.bits().div_ceil(8))
    }
}

impl Pixels {
    /// Bits a sample.
    pub fn bits(self) -> u32 {
        let (Self::Yuv { bits, .. } | Self::Rgb { bits, .. }) = self;
        bits
    }

    /// Whether there is alpha.
    pub fn has_alpha(self) -> bool {
        let (Self::Yuv { alpha, .. } | Self::Rgb { alpha, .. }) = self;
        alpha
    }
}

impl Chroma {
    /// The width and height of the pixels that share a chroma sample.
    pub fn block(self) -> [u32; 2] {
        match self {
            Self::C411 => [4, 1],
            Self::C420 => [2, 2],
            Self::C422 => [2, 1],
            Self::Gray | Self::C444 => [1, 1],
        }
    }
}

impl Colour {
    /// What players assume of a frame of this size that has no tags.
    pub fn untagged(width: u32, height: u32) -> Self {
        let matrix = if width > 1024 || height > 576 { Matrix::Bt709 } else { Matrix::Bt601 };
        Self { matrix, range: Range::Limited, primaries: None, transfer: None }
    }
}

impl Matrix {
    /// The shares of red and of blue in luma.
    pub fn red_and_blue(self) -> [f32; 2] {
        match self {
            Self::Bt601 => [0.299, 0.114],
            Self::Bt709 => [0.2126, 0.0722],
            Self::Bt2020 => [0.2627, 0.0593],
        }
    }
}
