//! FFmpeg as a child process, for containers and codecs only. Pixels cross the pipes in their own format.

mod audio;
mod codec;
mod complaints;
mod decode;
mod encode;
mod names;
mod probe;
mod process;
mod timing;
mod truncation;

pub(super) use codec::Container;
pub(super) use decode::Reader;
pub(super) use encode::Writer;
