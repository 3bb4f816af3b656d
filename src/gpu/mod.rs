//! Thin owners of images, buffers, pipelines and timers, on a device that the host lends.
//!
//! Each frees its Vulkan objects when dropped, and none waits for the GPU first.

mod buffer;
mod context;
mod image;
mod memory;
mod pipeline;
mod rendering;
mod requirements;
mod timer;
mod view;

pub use buffer::Buffer;
pub use context::{Context, ContextDesc};
pub use image::{Image, ImageDesc};
pub(crate) use pipeline::spirv;
pub use pipeline::{Binding, Pipeline, PipelineDesc, Raster, Spirv};
pub use rendering::{attachment, render};
pub use requirements::Requirements;
pub use timer::Timer;
pub use view::{HostImage, RawView, View};
