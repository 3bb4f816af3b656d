//! YUV4MPEG2: a line of text, then each frame's planes after a line that starts with `FRAME`.

mod deinterlace;
mod header;
mod read;
mod write;

pub(super) use header::Header;
pub(super) use read::{open, read_frame};
pub(super) use write::Writer;

/// What comes before a frame that has no parameters of its own.
const MARKER: &[u8; 6] = b"FRAME\n";
