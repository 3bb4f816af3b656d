//! A memory of past frames for Vulkan renderers: onion skin, averaged motion blur, per-channel delay
//! and more, with every barrier written by hand.
//!
//! The library borrows your device and only records commands. It never submits and never waits.
//! Create the device with the [`Requirements`], lend it with [`Context::new`], and add a [`Chain`] to
//! your frame:
//!
//! ```
//! use afterimage::{Access, Chain, Context, Frame, FrameDesc, FrameFormat, Retired, View, effects::MotionBlur};
//! use ash::vk;
//!
//! fn set_up(context: &Context, extent: vk::Extent2D) -> afterimage::Result<Chain> {
//!     let mut chain = Chain::new(context, FrameDesc::new(extent, FrameFormat::Rgba8))?;
//!     chain.add(MotionBlur { frames: 8, ..Default::default() })?;
//!     Ok(chain)
//! }
//!
//! fn each_frame(
//!     context: &Context,
//!     chain: &mut Chain,
//!     commands: vk::CommandBuffer,
//!     retired: &mut Retired,
//!     swapchain_image: View<'_>,
//!     draw_scene: impl FnOnce(vk::ImageView),
//! ) -> afterimage::Result<()> {
//!     // SAFETY: `commands` is recording and is submitted next. `retired` is cleared once it has run.
//!     let mut recorder = unsafe { context.recorder(commands, retired) };
//!     // The scene is drawn straight into the history.
//!     chain.input(&mut recorder)?.write(&mut recorder, Access::COLOR_ATTACHMENT, |_, slot| {
//!         draw_scene(slot.attachment.view);
//!     });
//!     chain.record(&mut recorder, &Frame::default(), swapchain_image.between(Access::ACQUIRED, Access::PRESENT))
//! }
//! ```
//!
//! [`effects`] has the effects, [`history`] the images that they read, and [`sync`] the barriers. The
//! repository's `examples/embed` is a whole program, and `docs/synchronization.md` follows a frame
//! through every barrier.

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
