//! Which image holds which frame, and the barriers that reusing one needs.
//!
//! Between calls, every image here is ready for [`Access::SAMPLED`](crate::Access::SAMPLED). That one
//! rule is why no state has to be tracked.

mod frames;
mod ping_pong;
mod push;
mod ring;

pub use frames::{Alpha, FrameDesc, FrameFormat, Light, MAX_HISTORY, MAX_SIDE, Transfer};
pub use ping_pong::PingPong;
pub use ring::{Ring, Slot, Stamp};
