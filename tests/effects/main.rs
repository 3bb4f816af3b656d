//! The library against f64 references, under synchronization validation.

#[path = "../common/gpu.rs"]
mod gpu;
mod picture;
mod reference;
mod rig;

mod channel_delay;
mod motion_blur;
mod onion_skin;
