//! A memory of past frames for Vulkan renderers.

#![deny(missing_docs)]

pub mod effects;
#[cfg(feature = "media")]
pub mod media;
