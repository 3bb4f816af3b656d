//! Channel delay: red, green and blue are read from different slots of the ring.

use std::process::ExitCode;

use afterimage::{app, effects::ChannelDelay, scene::SceneKind};

fn main() -> ExitCode {
    // Whatever is still has the same colour at every age, so only movement gets fringes.
    let effect = ChannelDelay { red: 0, green: 3, blue: 6, ..ChannelDelay::default() };
    app::demo(SceneKind::Quad, effect)
}
