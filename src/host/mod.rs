//! A Vulkan host of our own, for programs and tests that have none: an instance, a device, frames in
//! flight, and the way to and from the GPU.

mod adapter;
mod device;
mod frames;
mod instance;
mod staging;
mod timeline;
mod validation;

pub use adapter::Adapter;
pub use device::{Gpu, GpuOptions, Queue};
pub use frames::{Frames, PassTimes, Submission};
pub use instance::{Instance, InstanceOptions};
pub use staging::{Readback, Staging, Upload};
pub use timeline::{Point, Timeline};
pub use validation::{Message, Validation};
