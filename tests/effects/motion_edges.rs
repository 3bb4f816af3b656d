use afterimage::{FrameDesc, FrameFormat, host::Gpu};

use crate::{
    picture::{Picture, desc},
    reference::{mix, on_encoded},
    rig::{STAGES, check, kinds_of_frame, on_gpu, property, run},
};

fn check_params(gpu: &Gpu, frames: FrameDesc, delay: usize, threshold: f64, strength: f64) {
    let spec = format!("motion-edges:delay={delay},threshold={threshold},strength={strength},color=ff3300");
    let (width, height) = (i64::from(frames.extent.width), i64::from(frames.extent.height));
    check(gpu, frames, &spec, 2 * delay + 3, |input| {
        on_encoded(frames, input, |past, x, y| {
            let changed = |x, y| {
                (0..3).any(|c| (past.at(0, x, y)[c] - past.at(delay, x, y)[c]).abs() > threshold + 1e-12)
            };
            let still = |(x, y)| (0..width).contains(&x) && (0..height).contains(&y) && !changed(x, y);
            let edge =
                changed(x, y) && [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter().any(still);
            mix(past.at(0, x, y), [1.0, 0.2, 0.0, 0.0], if edge { strength } else { 0.0 })
        })
    });
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| kinds_of_frame().into_iter().for_each(|frames| check_params(gpu, frames, 2, 0.2, 0.75)));
}

#[test]
fn a_tie_is_no_change() {
    on_gpu(|gpu| {
        // In column 2n + 1 the code rises from n by 51, which is exactly 0.2, or by 52.
        let frames = desc(400, 1, FrameFormat::Rgba8);
        let raised =
            |by: usize| Picture::new(frames, |x, _| [(x / 2 + x % 2 * by) as f64 / 255.0, 0.0, 0.0, 1.0]);
        for (stage, (by, edges)) in
            STAGES.into_iter().flat_map(|stage| [(stage, (51, 0)), (stage, (52, 200))])
        {
            let got = run(gpu, frames, stage, "motion-edges:threshold=0.2", &[raised(0), raised(by)]);
            assert_eq!(got[1].pixels.iter().filter(|pixel| pixel[1] == 1.0).count(), edges);
        }
    });
}

#[test]
fn any_parameters_match_the_reference() {
    property(
        8,
        (1..70u32, 1..70u32, 0..4usize, 0.0..0.8, 0.0..=1.0),
        |gpu, (width, height, delay, threshold, strength)| {
            for format in [FrameFormat::Rgba8, FrameFormat::Rgba16Float] {
                check_params(gpu, desc(width, height, format), delay, threshold, strength);
            }
        },
    );
}
