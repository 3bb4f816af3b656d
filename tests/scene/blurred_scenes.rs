//! Velocity blur on the scenes, against the mean of many renders.

use afterimage::{
    Stage,
    effects::{VelocityBlur, VelocityBlurOnEveryPixel},
    host::Gpu,
    scene::{Moment, SceneKind},
};

use crate::{
    rig::on_gpu,
    studio::{INTERVAL, KINDS, Pixels, Studio, at, exposed, psnr},
};

const SIZE: [u32; 2] = [320, 180];
const TILES: &str = "velocity-blur:shutter=360";
const SIMPLE: &str = "velocity-blur:shutter=360,method=simple";

fn shoot(gpu: &Gpu, kind: SceneKind, specs: &[&str], time: f64) -> Pixels {
    Studio::new(gpu, kind, SIZE, 1, specs).shoot(time)
}

/// The pixels from `left` to `right` and from `top` to `bottom`, in hundredths of the frame.
fn region<T: Copy>(pixels: &[T], [left, right, top, bottom]: [usize; 4]) -> Vec<T> {
    let [width, height] = SIZE.map(|side| side as usize);
    let rows = pixels.chunks(width).take(bottom * height / 100).skip(top * height / 100);
    rows.flat_map(|row| &row[left * width / 100..right * width / 100]).copied().collect()
}

#[test]
fn tiles_is_3_db_closer_to_a_real_exposure_than_no_blur_and_closer_than_simple() {
    on_gpu(|gpu| {
        for (kind, (samples, time)) in KINDS.into_iter().flat_map(|kind| [(kind, (1, 0.1)), (kind, (4, 1.3))])
        {
            let studio = |specs: &[&str]| Studio::new(gpu, kind, SIZE, samples, specs);
            let truth = exposed(&mut studio(&[]), time);
            let [none, simple, tiles] =
                [&[][..], &[SIMPLE], &[TILES]].map(|specs| psnr(&studio(specs).shoot(time), &truth));
            let found =
                format!("{kind}, {samples} samples: none {none:.1}, simple {simple:.1}, tiles {tiles:.1}");
            assert!(tiles >= none + 3.0 && tiles > simple && simple > none, "{found}");
        }
    });
}

#[test]
fn still_objects_away_from_movers_are_untouched() {
    on_gpu(|gpu| {
        // The ball beside the quad; and the arena's still block, its pedestal and its sky.
        let quad = [[77, 100, 0, 100]];
        let arena = [[60, 80, 70, 95], [46, 54, 55, 75], [0, 100, 0, 8]];
        for (kind, regions) in [(SceneKind::Quad, &quad[..]), (SceneKind::Arena, &arena)] {
            let [sharp, simple, tiles] =
                [&[][..], &[SIMPLE], &[TILES]].map(|specs| shoot(gpu, kind, specs, 0.1));
            for blurred in [simple, tiles] {
                assert!(blurred != sharp);
                for &area in regions {
                    assert!(region(&blurred, area) == region(&sharp, area), "{kind}, {area:?}");
                }
            }
        }
    });
}

#[test]
fn only_tiles_smears_past_outlines_and_it_does_so_where_a_camera_would() {
    on_gpu(|gpu| {
        let truth = exposed(&mut Studio::new(gpu, SceneKind::Quad, SIZE, 1, &[]), 0.1);
        let [sharp, simple, tiles] =
            [&[][..], &[SIMPLE], &[TILES]].map(|specs| shoot(gpu, SceneKind::Quad, specs, 0.1));
        let backdrop = sharp[0];
        let outside = || (0..sharp.len()).filter(|&index| sharp[index] == backdrop);
        assert!(outside().all(|index| simple[index] == backdrop));
        let swept: Vec<usize> = outside().filter(|&index| truth[index][0] > 100.0).collect();
        let smeared = swept.iter().filter(|&&index| tiles[index][0] > 60).count();
        assert!(swept.len() > 200 && smeared > swept.len() * 9 / 10, "{smeared} of {}", swept.len());
    });
}

#[test]
fn the_sky_blurs_when_the_camera_turns() {
    on_gpu(|gpu| {
        // Eight intervals, because clouds are soft: a short blur hardly changes them.
        let (sky, time) = ([35, 100, 0, 18], 0.1);
        let mut plain = Studio::new(gpu, SceneKind::Flyby, SIZE, 1, &[]);
        let across: Vec<Vec<[f64; 3]>> = (0..32)
            .map(|step| plain.shoot(time + INTERVAL * (f64::from(step) - 15.5) / 4.0))
            .map(|render| {
                region(&render, sky).iter().map(|pixel| [0, 1, 2].map(|c| f64::from(pixel[c]))).collect()
            })
            .collect();
        let mean = |index: usize| {
            [0, 1, 2].map(|c| across.iter().map(|render| render[index][c]).sum::<f64>() / 32.0)
        };
        let truth: Vec<[f64; 3]> = (0..across[0].len()).map(mean).collect();
        let none = psnr(&region(&plain.shoot(time), sky), &truth);
        for method in ["simple", "tiles"] {
            let blurred =
                shoot(gpu, SceneKind::Flyby, &[&format!("velocity-blur:shutter=2880,method={method}")], time);
            let found = psnr(&region(&blurred, sky), &truth);
            assert!(found > none + 6.0, "{method}: {found:.1} against {none:.1}");
        }
    });
}

#[test]
fn the_first_frame_and_those_after_a_cut_or_a_reset_are_sharp() {
    on_gpu(|gpu| {
        let sharp = shoot(gpu, SceneKind::Flyby, &[], 0.1);
        for spec in [SIMPLE, TILES] {
            let mut studio = Studio::new(gpu, SceneKind::Flyby, SIZE, 1, &[spec]);
            let (moment, cut) = (Some(at(0.1)), Some(Moment { cut: true, ..at(0.1) }));
            studio.step(moment).step(None).step(moment).step(cut).step(None).step(moment).chain.reset();
            let frames = studio.step(moment).step(moment).results();
            let sharpness: Vec<bool> = frames.iter().map(|frame| *frame == sharp).collect();
            assert_eq!(sharpness, [true, true, false, true, true, false, true, false], "{spec}");
        }
    });
}

#[test]
fn a_run_that_starts_late_or_is_paused_gives_the_frames_of_a_whole_one() {
    on_gpu(|gpu| {
        let run = |first: u64| {
            let mut studio = Studio::new(gpu, SceneKind::Arena, [160, 90], 1, &[TILES, SIMPLE]);
            (first..=6).for_each(|frame| _ = studio.step(Some(at(frame as f64 * INTERVAL))));
            let (paused, last) = (studio.step(None).chain.memory(INTERVAL), studio.results());
            assert!(last[last.len() - 1] == last[last.len() - 2]);
            (paused.unwrap(), last[last.len() - 1].clone())
        };
        let (memory, whole) = run(0);
        assert!(run(6 - memory).1 == whole);
    });
}

#[test]
fn the_stages_agree_and_copying_still_tiles_changes_nothing() {
    on_gpu(|gpu| {
        let close = |a: &Pixels, b: &Pixels| {
            a.as_flattened().iter().zip(b.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        for kind in KINDS {
            for spec in [SIMPLE, TILES, "velocity-blur:shutter=2000,samples=5"] {
                let mut fragment = Studio::new(gpu, kind, SIZE, 1, &[spec]);
                fragment.stage = Stage::Fragment;
                assert!(close(&fragment.shoot(0.1), &shoot(gpu, kind, &[spec], 0.1)), "{kind}, {spec}");
            }
            let mut everywhere = Studio::new(gpu, kind, SIZE, 1, &[]);
            let blur = VelocityBlur { shutter: 360.0, ..VelocityBlur::default() };
            everywhere.chain.add(VelocityBlurOnEveryPixel { blur }).unwrap();
            assert!(close(&everywhere.shoot(0.1), &shoot(gpu, kind, &[TILES], 0.1)), "{kind}");
        }
    });
}
