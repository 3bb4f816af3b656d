//! The effects, the pass that runs them, and the chain that runs several in a row.
//!
//! An effect is a struct of parameters that implements [`Effect`]. Give it to a [`Chain`], or wrap
//! it in an [`Instance`] to run it over a [`Ring`](crate::Ring) of your own.

mod any;
mod chain;
mod channel_delay;
mod echo;
mod effect;
mod feedback;
mod gray_image;
mod job;
mod median;
mod motion;
mod motion_blur;
mod motion_edges;
mod motion_extract;
mod onion_skin;
pub mod params;
mod pass;
mod rate;
mod running_sum;
#[cfg(feature = "glsl")]
mod shader;
mod shutter;
mod spec;
mod split;
mod table;
mod time_displace;
mod transform;
mod velocity_blur;
mod watched_file;
mod weighted_mean;
mod weights;

pub use any::{AnyEffect, Instance, Param};
pub use chain::{Chain, MAX_EFFECTS};
pub use effect::{Effect, Preset};
pub use job::{Frame, Job, Output, Stage};
pub use motion::{DepthOrder, Motion};
pub(crate) use pass::built_in;
#[cfg(any(feature = "media", feature = "present"))]
pub(crate) use pass::history_constants;
pub use pass::{HistoryHeader, Pass, PassShader, Prepared};
pub use rate::{Rate, RateError};
pub use shutter::{Blender, Shutter};
pub use spec::{by_name, parse};
pub use split::Split;
pub use transform::Transform;
pub use weights::{Shape, Weights};

/// Exports each effect's items and lists it in [`all`]. rustfmt would not find a module declared here.
macro_rules! effects {
    ($($(#[$condition:meta])* $module:ident::$effect:ident,)*) => {
        $($(#[$condition])* pub use $module::*;)*

        /// Every effect, with its defaults.
        pub fn all() -> Vec<Box<dyn AnyEffect>> {
            vec![$($(#[$condition])* $effect::default().into(),)*]
        }
    };
}

effects! {
    onion_skin::OnionSkin,
    motion_blur::MotionBlur,
    channel_delay::ChannelDelay,
    velocity_blur::VelocityBlur,
    echo::Echo,
    motion_extract::MotionExtract,
    motion_edges::MotionEdges,
    time_displace::TimeDisplace,
    median::Median,
    #[cfg(feature = "glsl")]
    shader::Shader,
}
