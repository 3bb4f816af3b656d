//! Y4M, PNG and FFmpeg, and the GPU passes between their bytes and the ring.

mod stream;
mod video;

pub use stream::{FrameReader, FrameWriter, MediaError};
pub use video::{Chroma, Colour, Matrix, Pixels, Range, Video};
