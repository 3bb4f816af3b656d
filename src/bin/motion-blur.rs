//! Motion blur from history: the mean of the last frames, which a ring of images holds.

use std::process::ExitCode;

use afterimage::{app, effects::MotionBlur, scene::SceneKind};

fn main() -> ExitCode {
    // With equal weights the mean is a running sum, so more frames cost memory but no time.
    let effect = MotionBlur { frames: 12, ..MotionBlur::default() };
    app::demo(SceneKind::Quad, effect)
}
