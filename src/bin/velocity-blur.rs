//! Motion blur from a velocity buffer: one frame, smeared along each pixel's own movement.

use std::process::ExitCode;

use afterimage::{app, effects::VelocityBlur, scene::SceneKind};

fn main() -> ExitCode {
    // The shutter is open for the whole of each frame. The scene writes the depth and the velocity.
    let effect = VelocityBlur { shutter: 360.0, ..VelocityBlur::default() };
    app::demo(SceneKind::Arena, effect)
}
