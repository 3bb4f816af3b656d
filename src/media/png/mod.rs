//! PNG frames, one a file, coded on every core.

mod names;
mod read;
mod tags;
mod write;

pub(super) use names::{Pattern, frames_in};
pub(super) use read::{Reader, is_animated};
pub(super) use write::{FramesWriter, LastFrameWriter};

/// Each thread holds a frame or two, which bounds how many are worth their memory.
const MOST_THREADS: usize = 16;
