use afterimage::{FrameDesc, FrameFormat, host::Gpu};

use crate::{
    picture::{desc, each},
    reference::on_encoded,
    rig::{check, kinds_of_frame, on_gpu},
};

fn check_length(gpu: &Gpu, frames: FrameDesc, count: usize) {
    check(gpu, frames, &format!("median:frames={count}"), 2 * count + 1, |input| {
        on_encoded(frames, input, |past, x, y| {
            each(|c| {
                let mut values: Vec<f64> = (0..count).map(|age| past.at(age, x, y)[c]).collect();
                values.sort_by(f64::total_cmp);
                values[count / 2]
            })
        })
    });
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| kinds_of_frame().into_iter().for_each(|frames| check_length(gpu, frames, 5)));
}

#[test]
fn short_and_long_windows_match_the_reference() {
    on_gpu(|gpu| {
        [3, 7, 13, 31].into_iter().for_each(|count| check_length(gpu, desc(7, 5, FrameFormat::Rgba8), count))
    });
}
