//! Y4M, PNG and FFmpeg, and the GPU passes between their bytes and the ring.

mod convert;
mod error;
mod ffmpeg;
mod input;
mod output;
mod pending;
mod png;
mod stream;
mod system;
mod video;
mod y4m;

pub use convert::{Pack, Unpack};
pub use error::MediaError;
pub use input::{ReadOptions, open};
pub use output::{WriteOptions, check_output, create};
pub use stream::{FrameReader, FrameWriter};
pub use video::{Chroma, Colour, MAX_SIDE, Matrix, Pixels, Range, Siting, Video};
