use afterimage::{FrameDesc, FrameFormat, host::Gpu};

use crate::{
    picture::{desc, each},
    reference::on_encoded,
    rig::{check, kinds_of_frame, on_gpu, property},
};

fn check_params(gpu: &Gpu, frames: FrameDesc, delay: usize, gain: f64) {
    check(gpu, frames, &format!("motion-extract:delay={delay},gain={gain}"), 2 * delay + 3, |input| {
        on_encoded(frames, input, |past, x, y| {
            each(|c| (0.5 + 0.5 * gain * (past.at(0, x, y)[c] - past.at(delay, x, y)[c])).clamp(0.0, 1.0))
        })
    });
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| kinds_of_frame().into_iter().for_each(|frames| check_params(gpu, frames, 2, 1.5)));
}

#[test]
fn any_delay_and_gain_match_the_reference() {
    property(8, (0..9usize, -20.0..20.0), |gpu, (delay, gain)| {
        check_params(gpu, desc(7, 5, FrameFormat::Rgba8), delay, gain)
    });
}
