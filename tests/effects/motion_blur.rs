use afterimage::{Alpha, FrameDesc, FrameFormat, Light, Stage};
use proptest::prelude::*;

use crate::{
    picture::{Picture, desc, each},
    reference::on_light,
    rig::{Rig, STAGES, assert_close, check, kinds_of_frame, on_gpu, property, run},
};

/// `weights` are oldest first.
pub fn reference(frames: FrameDesc, input: &[Picture], weights: &[f64]) -> Vec<Picture> {
    let total: f64 = weights.iter().sum();
    on_light(frames, input, |past, x, y| {
        each(|c| {
            weights.iter().rev().enumerate().map(|(age, weight)| weight * past.at(age, x, y)[c]).sum::<f64>()
                / total
        })
    })
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| {
        for frames in kinds_of_frame() {
            check(gpu, frames, "motion-blur:frames=7", 17, |input| reference(frames, input, &[1.0; 7]));
            let weights = [1.0, 0.0, 2.0, 9.0, 4.0, 0.0];
            check(gpu, frames, "motion-blur:weights=1/0/2/9/4/0", 14, |input| {
                reference(frames, input, &weights)
            });
        }
    });
}

#[test]
fn each_shape_matches_its_formula() {
    on_gpu(|gpu| {
        let frames = desc(5, 3, FrameFormat::Rgba8);
        for (shape, count) in [
            ("equal", 1),
            ("equal", 4),
            ("ascending", 2),
            ("descending", 3),
            ("pyramid", 5),
            ("gaussian", 16),
        ] {
            let weight = |i: usize| match (shape, (i as f64 + 0.5) / count as f64) {
                ("ascending", u) => u,
                ("descending", u) => 1.0 - u,
                ("pyramid", u) => 0.5 - (u - 0.5).abs(),
                ("gaussian", u) => (-18.0 * (u - 0.5) * (u - 0.5)).exp(),
                _ => 1.0,
            };
            let weights: Vec<f64> = (0..count).map(weight).collect();
            let spec = format!("motion-blur:frames={count},weights={shape}");
            check(gpu, frames, &spec, 2 * count + 2, |input| reference(frames, input, &weights));
        }
    });
}

#[test]
fn long_sums_neither_overflow_nor_drift() {
    on_gpu(|gpu| {
        for (count, alpha) in [(512, Alpha::Opaque), (513, Alpha::Opaque), (1024, Alpha::Straight)] {
            let frames = FrameDesc { alpha, ..desc(3, 1, FrameFormat::Rgba8) };
            // White fills the sums to the brim, and then has to leave them without a trace.
            let input = [vec![Picture::flat(frames, 1.0); 3], Picture::noise(frames, count + 40, 1)].concat();
            let got = run(gpu, frames, Stage::Compute, &format!("motion-blur:frames={count}"), &input);
            assert_close(
                frames,
                &got,
                &reference(frames, &input, &vec![1.0; count]),
                &format!("{count} frames"),
            );
        }
    });
}

#[test]
fn flicker_averages_in_linear_light() {
    on_gpu(|gpu| {
        for (light, codes) in [(Light::Linear, [187.0, 188.0]), (Light::Encoded, [127.0, 128.0])] {
            let frames = FrameDesc { light, ..desc(2, 2, FrameFormat::Rgba8) };
            let input: Vec<Picture> = (0..20).map(|t| Picture::flat(frames, f64::from(t % 2))).collect();
            for (stage, count) in STAGES.into_iter().flat_map(|stage| [(stage, 2), (stage, 8)]) {
                for result in &run(gpu, frames, stage, &format!("motion-blur:frames={count}"), &input)[8..] {
                    assert!(codes.contains(&(result.pixels[0][0] * 255.0).round()), "{:?}", result.pixels[0]);
                }
            }
        }
    });
}

#[test]
fn three_hundred_white_frames_average_to_white() {
    on_gpu(|gpu| {
        let frames = desc(3, 2, FrameFormat::Rgba8);
        let input = vec![Picture::flat(frames, 1.0); 310];
        for stage in STAGES {
            assert_eq!(run(gpu, frames, stage, "motion-blur:frames=300", &input), input);
        }
    });
}

#[test]
fn the_length_may_change_between_any_two_frames() {
    on_gpu(|gpu| {
        let frames = desc(5, 3, FrameFormat::Rgba8);
        let input = Picture::noise(frames, 40, 3);
        let mut rig = Rig::new(gpu, frames, Stage::Compute, &["motion-blur:frames=5"]);
        rig.feed(&input[..12]).results();

        // The ring holds frames 7 to 11, so frame 7 stands in for the older ones.
        rig.chain.params_mut::<afterimage::effects::MotionBlur>(0).unwrap().frames = 12;
        rig.frame.stage = Stage::Fragment;
        let grown = reference(frames, &input[7..30], &[1.0; 12]);
        assert_close(frames, &rig.feed(&input[12..30]).results(), &grown[5..], "grown");

        rig.chain.effect_mut(0).unwrap().set(&[("frames", "6")]).unwrap();
        let shrunk = reference(frames, &input, &[1.0; 6]);
        assert_close(frames, &rig.feed(&input[30..]).results(), &shrunk[30..], "shrunk");
        assert_eq!(rig.chain.rings()[0].length(), 6);
    });
}

#[test]
fn any_weights_match_the_reference() {
    let weights = prop::collection::vec(prop_oneof![Just(0.0), 0.0..5.0], 1..24);
    let weights = weights.prop_filter("not all zero", |weights| weights.iter().any(|&weight| weight > 0.0));
    property(10, (1..40u32, 1..20u32, weights), |gpu, (width, height, weights)| {
        let frames = desc(width, height, FrameFormat::Rgba8);
        let list: Vec<String> = weights.iter().map(f64::to_string).collect();
        let spec = format!("motion-blur:weights={}", list.join("/"));
        check(gpu, frames, &spec, weights.len() + 3, |input| reference(frames, input, &weights));
    });
}
