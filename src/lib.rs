//! A memory of past frames for Vulkan renderers.

#![deny(missing_docs)]

#[cfg(feature = "cli")]
pub mod app;
pub mod effects;
mod error;
pub mod gpu;
pub mod history;
#[cfg(feature = "host")]
pub mod host;
#[cfg(feature = "media")]
pub mod media;
#[cfg(feature = "present")]
pub mod present;
#[cfg(feature = "scene")]
pub mod scene;
pub mod sync;

pub use effects::{Chain, Frame, Output, Stage};
pub use error::{Error, Result};
pub use gpu::{Context, ContextDesc, HostImage, RawView, Requirements, View};
pub use history::{Alpha, FrameDesc, FrameFormat, Light, PingPong, Ring, Transfer};
pub use sync::{Access, Barrier, Recorder, Retired};
