//! Why frames could not be read or written.

use std::{fmt::Display, io, path::PathBuf};

use super::MAX_SIDE;

/// Why frames could not be read or written. Each message is complete in itself.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum MediaError {
    /// Whoever was reading our output has stopped.
    #[error("the output pipe was closed")]
    PipeClosed,
    /// A name or an option is wrong whatever the files hold.
    #[error("{0}")]
    Usage(String),
    /// The system refused to read.
    #[error("cannot read {name}: {error}")]
    Read { name: String, error: io::Error },
    /// The system refused to write.
    #[error("cannot write {name}: {error}")]
    Write { name: String, error: io::Error },
    /// The input is not what it should be.
    #[error("cannot use {name}: {reason}")]
    Unusable { name: String, reason: String },
    /// The input breaks off, or part of it cannot be decoded.
    #[error("{name} is truncated or damaged: {reason}")]
    Damaged { name: String, reason: String },
    /// The frames are beyond [`MAX_SIDE`].
    #[error("{name} is {width}x{height}, and the limit is {MAX_SIDE} pixels a side; scale it down first")]
    TooLarge { name: String, width: u32, height: u32 },
    /// The output exists, and replacing it was not asked for.
    #[error("{} already exists; give -y to overwrite it", .0.display())]
    Exists(PathBuf),
    /// The output is the input, perhaps under another name.
    #[error("{0} is the input, which is never overwritten; choose another output")]
    OutputIsInput(String),
    /// The output was finished before it had a frame.
    #[error("there are no frames to write")]
    NoFrames,
    /// `ffmpeg` or `ffprobe` is not on `PATH`.
    #[error(
        "this format needs FFmpeg, and {0} is not on PATH; install it (apt install ffmpeg, brew install \
         ffmpeg or winget install ffmpeg), or use Y4M or PNG frames, which need nothing"
    )]
    NoFfmpeg(&'static str),
    /// FFmpeg gave up.
    #[error("FFmpeg failed on {name}: {reason}")]
    Ffmpeg { name: String, reason: String },
}

impl MediaError {
    pub(super) fn read(name: impl Display, error: io::Error) -> Self {
        Self::Read { name: name.to_string(), error }
    }

    pub(super) fn write(name: impl Display, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Write { name: name.to_string(), error },
        }
    }

    pub(super) fn unusable(name: impl Display, reason: impl Display) -> Self {
        Self::Unusable { name: name.to_string(), reason: reason.to_string() }
    }

    pub(super) fn damaged(name: impl Display, reason: impl Display) -> Self {
        Self::Damaged { name: name.to_string(), reason: reason.to_string() }
    }

    /// A failure to read frame `index`, where an early end means truncation.
    pub(super) fn in_frame(name: impl Display, index: u64, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::damaged(name, format!("it ends inside frame {index}")),
            _ => Self::read(name, error),
        }
    }
}
