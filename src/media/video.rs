//! What a stream of frames looks like, and how one frame's bytes are laid out.

use std::str::FromStr;

use super::MediaError;
use crate::effects::Rate;
pub use crate::history::MAX_SIDE;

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
    /// Where subsampled chroma lies among its pixels.
    pub siting: Siting,
}

/// Where a chroma sample lies among the pixels that share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Siting {
    /// In the middle, as in JPEG. A box average gives this.
    Centre,
    /// On the left column, as in most H.264 and MPEG-2.
    Left,
    /// On the top left pixel.
    TopLeft,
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
        self.planes().map(|[row_bytes, rows]| row_bytes * rows).sum()
    }

    /// The bytes in a row and the number of rows, for each plane in turn.
    pub(super) fn planes(&self) -> impl Iterator<Item = [u64; 2]> {
        let (width, height) = (u64::from(self.width), u64::from(self.height));
        let sample = u64::from(self.pixels.bits().div_ceil(8));
        let planes: [Option<[u64; 2]>; 4] = match self.pixels {
            Pixels::Rgb { alpha, .. } => [Some([width * (3 + u64::from(alpha)), height]), None, None, None],
            Pixels::Yuv { chroma, alpha, .. } => {
                let [across, down] = chroma.block().map(u64::from);
                let small = (chroma != Chroma::Gray).then(|| [width.div_ceil(across), height.div_ceil(down)]);
                [Some([width, height]), small, small, alpha.then_some([width, height])]
            }
        };
        planes.into_iter().flatten().map(move |[samples, rows]| [samples * sample, rows])
    }

    /// These frames as a YUV output would hold them. YUV keeps its colour; RGB takes what players
    /// assume of its size.
    pub(super) fn as_yuv(&self, chroma: Chroma, bits: u32, alpha: bool) -> Self {
        let mut video = Self { pixels: Pixels::Yuv { chroma, bits, alpha }, ..self.clone() };
        if let Pixels::Rgb { .. } = self.pixels {
            let Colour { primaries, transfer, .. } = video.colour;
            video.colour = Colour { primaries, transfer, ..Colour::untagged(self.width, self.height) };
        }
        video
    }
}

/// Refuses a size beyond [`MAX_SIDE`].
pub(super) fn check_size(name: &str, width: u32, height: u32) -> Result<(), MediaError> {
    match width.max(height) <= MAX_SIDE {
        true => Ok(()),
        false => Err(MediaError::TooLarge { name: name.to_owned(), width, height }),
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
        Self { matrix, range: Range::Limited, primaries: None, transfer: None, siting: Siting::Centre }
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

impl FromStr for Matrix {
    type Err = MediaError;

    fn from_str(text: &str) -> Result<Self, MediaError> {
        match text.to_lowercase().replace(['.', '-', '_'], "").trim_start_matches("bt") {
            "601" => Ok(Self::Bt601),
            "709" => Ok(Self::Bt709),
            "2020" => Ok(Self::Bt2020),
            _ => Err(MediaError::Usage(format!("no matrix \"{text}\"; use bt601, bt709 or bt2020"))),
        }
    }
}

impl FromStr for Range {
    type Err = MediaError;

    fn from_str(text: &str) -> Result<Self, MediaError> {
        match text.to_lowercase().as_str() {
            "limited" | "tv" => Ok(Self::Limited),
            "full" | "pc" => Ok(Self::Full),
            _ => Err(MediaError::Usage(format!("no range \"{text}\"; use limited or full"))),
        }
    }
}
