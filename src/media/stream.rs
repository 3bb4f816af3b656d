//! What every source and sink of frames offers.

use super::{MediaError, Video};

/// Reads frames straight into memory that the caller lends, which is mapped GPU memory.
pub trait FrameReader: Send + Sync {
    /// The frames that [`read`](Self::read) gives.
    fn video(&self) -> &Video;

    /// Whether indices must only rise, because what has been read is gone. A read skips the frames
    /// that it passes over.
    fn is_pipe(&self) -> bool {
        false
    }

    /// How many threads may usefully read at once. If it is 1, reading out of order is slow.
    fn threads(&self) -> usize;

    /// Fills `frame`, which is [`Video::frame_bytes`] long, with frame `index` of the whole input.
    /// Returns `false` if the input ends cleanly before that frame.
    fn read(&self, index: u64, frame: &mut [u8]) -> Result<bool, MediaError>;

    /// Makes a call that is blocked on another thread fail soon, if that can be done. Returns whether
    /// it is safe to wait for one: a pipe to someone else's program may stall for ever.
    fn abort(&self) -> bool {
        true
    }
}

/// Writes frames straight from memory that the caller lends. Dropping one that has not finished
/// leaves no partial video and no child process.
pub trait FrameWriter: Send + Sync {
    /// The frames that [`write`](Self::write) takes.
    fn video(&self) -> &Video;

    /// How many threads may usefully write at once. If it is 1, frames must come in order.
    fn threads(&self) -> usize;

    /// Writes the frame that is `position` frames after the first one of this output.
    fn write(&self, position: u64, frame: &[u8]) -> Result<(), MediaError>;

    /// As [`FrameReader::abort`].
    fn abort(&self) -> bool {
        true
    }

    /// Completes the output and gives it its name.
    fn finish(self: Box<Self>) -> Result<(), MediaError>;
}
