//! The scenes and velocity blur, under synchronization validation.

#[path = "../common/gpu.rs"]
mod gpu;
mod studio;

mod scenes;
