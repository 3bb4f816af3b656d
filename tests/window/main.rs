//! The real window, on display servers that each test starts for itself, under validation.
//!
//! They need Xvfb, openbox, xdotool, xclip, weston and ffmpeg. Those that need a driver with Wayland
//! surfaces have `wayland` in their names.

#![cfg(target_os = "linux")]

#[path = "../common/gpu.rs"]
mod gpu;
#[path = "../common/xvfb.rs"]
mod xvfb;

mod desktop;
mod display;
mod keys;
mod panel;
mod playback;
mod screenshot;
mod session;
mod swapchain;
