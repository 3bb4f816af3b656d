//! What holds for every effect, and for chains of them.

use afterimage::{Alpha, FrameDesc, FrameFormat, Stage, effects::ChannelDelay};

use crate::{
    channel_delay, motion_blur, onion_skin,
    picture::{Picture, desc},
    rig::{Rig, STAGES, assert_close, kinds_of_frame, on_gpu, run},
};

/// One setting for each way in which an effect keeps its history.
const KEEPERS: [&str; 4] = ["onion-skin", "motion-blur:frames=3", "motion-blur:frames=6", "channel-delay"];

#[test]
fn a_still_picture_is_unchanged_from_the_first_frame() {
    let specs =
        ["onion-skin:persistence=0.99", "motion-blur:frames=9", "motion-blur:frames=7,weights=gaussian"];
    on_gpu(|gpu| {
        for kind in kinds_of_frame() {
            // Every 8-bit code against every alpha, and every 10-bit code.
            let frames = FrameDesc { extent: desc(256, 256, kind.format).extent, ..kind };
            let still = Picture::new(frames, |x, y| {
                let alpha = y as f64 / 255.0;
                let colour = [x as f64 / 255.0, (x * 256 + y) as f64 / 65535.0, (255 - x) as f64 / 255.0];
                let [r, g, b] = colour
                    .map(|value| if frames.alpha == Alpha::Premultiplied { value * alpha } else { value });
                [r, g, b, alpha]
            });
            for (spec, stage) in specs.into_iter().zip([Stage::Fragment, Stage::Compute, Stage::Fragment]) {
                for got in run(gpu, frames, stage, spec, &vec![still.clone(); 3]) {
                    let wrong = got.pixels.iter().zip(&still.pixels).find(|(got, still)| got != still);
                    assert_eq!(wrong, None, "{spec} on {frames:?}");
                }
            }
        }
    });
}

#[test]
fn nan_and_infinity_read_as_zero() {
    on_gpu(|gpu| {
        let frames = desc(3, 1, FrameFormat::Rgba16Float);
        let with = |values: [f64; 3]| {
            [vec![Picture::new(frames, |x, _| [values[x]; 4])], vec![Picture::flat(frames, 4.0); 7]].concat()
        };
        for spec in KEEPERS.into_iter().chain([
            "echo:zoom=1.5",
            "median",
            "time-displace",
            "motion-extract",
            "motion-edges",
        ]) {
            for stage in STAGES {
                let poisoned =
                    run(gpu, frames, stage, spec, &with([f64::NAN, f64::INFINITY, f64::NEG_INFINITY]));
                assert_eq!(poisoned, run(gpu, frames, stage, spec, &with([0.0; 3])), "{spec}");
            }
        }
    });
}

#[test]
fn float_light_may_exceed_one() {
    on_gpu(|gpu| {
        let frames = desc(1, 1, FrameFormat::Rgba16Float);
        let got = run(
            gpu,
            frames,
            Stage::Compute,
            "motion-blur:frames=8",
            &[Picture::flat(frames, 0.0), Picture::flat(frames, 800.0)],
        );
        assert_eq!(got[1], Picture::flat(frames, 100.0));
    });
}

#[test]
fn a_transparent_pixels_colour_never_bleeds() {
    on_gpu(|gpu| {
        let frames = FrameDesc { alpha: Alpha::Straight, ..desc(6, 6, FrameFormat::Rgba8) };
        let picture = |t: usize| {
            Picture::new(frames, |x, _| if x == t % 6 { [0.0, 1.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0, 0.0] })
        };
        let input: Vec<Picture> = (0..9).map(picture).collect();
        for spec in [
            "onion-skin:rotate=20",
            "motion-blur:frames=6",
            "motion-blur",
            "echo:operator=behind,zoom=1.2",
            "time-displace:frames=4",
        ] {
            let results = run(gpu, frames, Stage::Compute, spec, &input);
            let visible: Vec<_> =
                results.iter().flat_map(|result| &result.pixels).filter(|pixel| pixel[3] > 0.0).collect();
            assert!(
                visible.len() > 6 * 9 && visible.iter().all(|pixel| pixel[..3] == [0.0, 1.0, 0.0]),
                "{spec}"
            );
        }
    });
}

#[test]
fn a_reset_and_a_resize_start_afresh() {
    on_gpu(|gpu| {
        let (small, large) = (desc(5, 3, FrameFormat::Rgba8), desc(9, 4, FrameFormat::Rgba8));
        let (first, second) = (Picture::noise(small, 8, 1), Picture::noise(large, 8, 2));
        for stage in STAGES {
            let mut rig = Rig::new(gpu, small, stage, &KEEPERS);
            let fresh = rig.feed(&first).results();
            rig.feed(&first[..3]).chain.reset();
            assert_eq!(rig.feed(&first).results()[3..], fresh);
            rig.resize(large);
            assert_eq!(
                rig.feed(&second).results(),
                Rig::new(gpu, large, stage, &KEEPERS).feed(&second).results()
            );
        }
    });
}

#[test]
fn each_link_of_a_chain_reads_the_result_of_the_one_before() {
    on_gpu(|gpu| {
        let frames = desc(7, 5, FrameFormat::Rgb10);
        let (input, specs) =
            (Picture::noise(frames, 15, 4), ["motion-blur:frames=6", "channel-delay", "onion-skin"]);
        for stage in STAGES {
            let upto = |count: usize| Rig::new(gpu, frames, stage, &specs[..count]).feed(&input).results();
            assert_eq!(upto(0), input);
            assert_close(frames, &upto(1), &motion_blur::reference(frames, &input, &[1.0; 6]), "the first");
            assert_close(
                frames,
                &upto(2),
                &channel_delay::reference(frames, &upto(1), &ChannelDelay::default()),
                "the second",
            );
            assert_close(frames, &upto(3), &onion_skin::reference(frames, &upto(2), 0.8, false), "the third");
        }
    });
}

#[test]
fn a_bypassed_effect_copies_and_then_starts_afresh() {
    on_gpu(|gpu| {
        let frames = desc(5, 3, FrameFormat::Rgba8);
        let input = Picture::noise(frames, 14, 6);
        for spec in KEEPERS {
            let mut rig = Rig::new(gpu, frames, Stage::Fragment, &["motion-blur:frames=1", spec]);
            rig.feed(&input[..4]).results();
            rig.chain.set_enabled(1, false);
            assert_eq!(rig.feed(&input[4..7]).results(), input[4..7]);
            rig.chain.set_enabled(1, true);
            assert_eq!(
                rig.feed(&input[7..]).results(),
                run(gpu, frames, Stage::Fragment, spec, &input[7..]),
                "{spec}"
            );
        }
    });
}

#[test]
fn effects_can_be_swapped_and_removed_with_frames_in_flight() {
    on_gpu(|gpu| {
        let frames = desc(5, 3, FrameFormat::Rgba8);
        let input = Picture::noise(frames, 9, 8);
        let mut rig = Rig::new(gpu, frames, Stage::Compute, &KEEPERS);
        rig.feed(&input).chain.swap(0, 3);
        rig.feed(&input).chain.remove(0);
        let fresh = Rig::new(gpu, frames, Stage::Compute, &[KEEPERS[1], KEEPERS[2], KEEPERS[0]])
            .feed(&input)
            .results();
        assert_eq!(rig.feed(&input).results()[18..], fresh);
    });
}

#[test]
fn redoing_a_frame_changes_nothing() {
    on_gpu(|gpu| {
        let frames = desc(5, 3, FrameFormat::Rgba8);
        let input = Picture::noise(frames, 9, 9);
        let steady = Rig::new(gpu, frames, Stage::Compute, &KEEPERS).feed(&input).results();
        let mut rig = Rig::new(gpu, frames, Stage::Compute, &KEEPERS);
        for (picture, expected) in input.iter().zip(steady) {
            [Some(picture), None, None].into_iter().for_each(|step| rig.step(step).unwrap());
            assert_eq!(rig.results(), vec![expected; 3]);
        }
    });
}
