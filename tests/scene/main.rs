//! The scenes and velocity blur, under synchronization validation.

#[path = "../common/gpu.rs"]
mod gpu;
#[path = "../effects/picture.rs"]
#[allow(dead_code, reason = "shared with the tests of the other effects")]
mod picture;
#[path = "../effects/rig.rs"]
#[allow(dead_code, reason = "shared with the tests of the other effects")]
mod rig;
mod studio;

mod blurred_scenes;
mod host_motion;
mod scenes;
