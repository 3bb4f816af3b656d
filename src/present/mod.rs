//! Showing frames in a window: a surface, a swapchain that is managed by hand, and a display pass.
//!
//! Any window with raw handles will do. [`Swapchain::frame`] is one frame from acquire to present.

mod display;
mod fault;
mod generation;
mod surface;
mod swapchain;

pub use display::{Display, fit};
pub use fault::{Call, Fault};
pub use surface::Surface;
pub use swapchain::{Swapchain, Target};
