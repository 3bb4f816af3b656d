//! The library against f64 references, under synchronization validation.

#[path = "../common/gpu.rs"]
mod gpu;
mod picture;
mod reference;
mod rig;

mod channel_delay;
mod echo;
mod hosting;
mod manual;
mod median;
mod motion_blur;
mod motion_edges;
mod motion_extract;
mod onion_skin;
mod parsing;
mod rules;
#[cfg(feature = "glsl")]
mod shader;
mod shutter;
mod time_displace;
