//! Onion skin: each result is blended into the next, through a ping-pong pair of images.

use std::process::ExitCode;

use afterimage::{app, effects::OnionSkin, scene::SceneKind};

fn main() -> ExitCode {
    // A half-life, unlike a persistence for each frame, gives the same trail at any refresh rate.
    let effect = OnionSkin { half_life: Some(0.12), ..OnionSkin::default() };
    app::demo(SceneKind::Quad, effect)
}
