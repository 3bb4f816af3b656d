use afterimage::{FrameDesc, FrameFormat, Stage, effects::Transform};
use proptest::prelude::*;

use crate::{
    picture::{Picture, desc, each},
    reference::{mix, moved, psnr},
    rig::{Rig, STAGES, assert_close, check, kinds_of_frame, on_gpu, property, run},
};

fn moving_reference(
    frames: FrameDesc,
    input: &[Picture],
    k: f64,
    lighten: bool,
    by: Option<&Transform>,
) -> Vec<Picture> {
    let mut trail: Option<Picture> = None;
    let frame = |picture: &Picture| {
        let present = picture.light(frames);
        let result = trail.take().map_or(present.clone(), |trail| {
            present.map(|x, y| {
                let (now, before) =
                    (present.at(x, y), by.map_or(trail.at(x, y), |by| moved(&trail, by, 1.0, x, y)));
                if lighten { each(|c| now[c].max(k * before[c])) } else { mix(now, before, k) }
            })
        });
        trail.insert(result).store_light(frames, picture)
    };
    input.iter().map(frame).collect()
}

pub fn reference(frames: FrameDesc, input: &[Picture], k: f64, lighten: bool) -> Vec<Picture> {
    moving_reference(frames, input, k, lighten, None)
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| {
        for frames in kinds_of_frame() {
            check(gpu, frames, "onion-skin", 9, |input| reference(frames, input, 0.8, false));
            check(gpu, frames, "onion-skin:operator=lighten,persistence=0.6", 9, |input| {
                reference(frames, input, 0.6, true)
            });
        }
    });
}

#[test]
fn a_white_trail_ends_at_exactly_black() {
    on_gpu(|gpu| {
        let frames = desc(1, 1, FrameFormat::Rgba8);
        let input = [vec![Picture::flat(frames, 1.0)], vec![Picture::flat(frames, 0.0); 900]].concat();
        for stage in STAGES {
            let got = run(gpu, frames, stage, "onion-skin:persistence=0.99", &input);
            assert_close(frames, &got, &reference(frames, &input, 0.99, false), "the trail");
            assert_eq!(got.last(), input.last());
        }
    });
}

#[test]
fn half_life_is_the_same_at_any_rate() {
    on_gpu(|gpu| {
        let frames = desc(1, 1, FrameFormat::Rgba8);
        for rate in [30, 144] {
            let mut rig = Rig::new(gpu, frames, Stage::Compute, &["onion-skin:half-life=0.5"]);
            rig.frame.interval = 1.0 / rate as f64;
            let got = rig
                .feed(&[Picture::flat(frames, 1.0)])
                .feed(&vec![Picture::flat(frames, 0.0); rate / 2])
                .results();
            assert!((got[rate / 2].pixels[0][0] * 255.0 - 187.5).abs() < 0.6, "at {rate} frames a second");
        }
    });
}

#[test]
fn feedback_moves_the_trail() {
    on_gpu(|gpu| {
        let frames = desc(37, 19, FrameFormat::Rgba8);
        let input = Picture::noise(frames, 8, 5);
        let by = Transform { zoom: 1.1, stretch: 0.9, rotate: 7.0, twist: 20.0, shift_x: 1.5, shift_y: -2.0 };
        let spec = "onion-skin:zoom=1.1,stretch=0.9,rotate=7,twist=20,shift-x=1.5,shift-y=-2";
        for stage in STAGES {
            let quality = psnr(
                &run(gpu, frames, stage, spec, &input),
                &moving_reference(frames, &input, 0.8, false, Some(&by)),
            );
            assert!(quality >= 50.0, "{quality} dB");
        }
    });
}

#[test]
fn any_persistence_matches_the_reference() {
    let persistence = prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    property(10, (1..40u32, 1..20u32, persistence, any::<bool>()), |gpu, (width, height, k, lighten)| {
        let frames = desc(width, height, FrameFormat::Rgb10);
        let spec = format!("onion-skin:persistence={k},operator={}", if lighten { "lighten" } else { "mix" });
        check(gpu, frames, &spec, 7, |input| reference(frames, input, k, lighten));
    });
}
