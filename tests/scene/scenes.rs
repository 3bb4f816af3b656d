//! The scenes by themselves.

use afterimage::{
    Error, FrameFormat, Ring,
    scene::{Scene, SceneKind},
};

use crate::{
    picture::desc,
    rig::on_gpu,
    studio::{INTERVAL, KINDS, Pixels, Studio, at},
};

#[test]
fn a_scene_is_a_pure_function_of_time_that_moves_from_the_start() {
    on_gpu(|gpu| {
        for (kind, samples) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 4)]) {
            let mut studio = Studio::new(gpu, kind, [97, 55], samples, &[]);
            for time in [0.0, 1.0 / 60.0, 7.3, 0.0] {
                studio.step(Some(at(time)));
            }
            let frames = studio.results();
            assert!(frames[0] == frames[3], "{kind} depends on what came before");
            assert!(frames[0] != frames[1], "{kind} stands still at the start");
            assert!(frames[0].iter().all(|pixel| pixel[3] == 255), "{kind} has holes");
        }
    });
}

fn difference(a: &Pixels, b: &Pixels) -> u64 {
    a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
}

#[test]
fn motion_is_as_smooth_after_a_year() {
    on_gpu(|gpu| {
        for kind in KINDS {
            // Every speed is a multiple of 0.1 radians a second, so everything repeats after 20π seconds.
            let year = 500_000.0 * 20.0 * std::f64::consts::PI;
            let mut studio = Studio::new(gpu, kind, [97, 55], 1, &[]);
            let [first, next, late] = [0.3, 0.3 + INTERVAL, 0.3 + year].map(|time| studio.shoot(time));
            assert!(50 * difference(&first, &late) < difference(&first, &next), "{kind}");
        }
    });
}

#[test]
fn multisampling_changes_only_edges_and_brings_them_closer_to_a_larger_render() {
    on_gpu(|gpu| {
        let shoot = |size, samples| Studio::new(gpu, SceneKind::Quad, size, samples, &[]).shoot(0.1);
        let (hard, soft, large) = (shoot([96, 54], 1), shoot([96, 54], 4), shoot([384, 216], 1));
        // The share of each pixel that shows the backdrop.
        let backdrop = |index: usize| {
            let corner = 4 * (index / 96) * 384 + 4 * (index % 96);
            (0..16).filter(|i| large[corner + i / 4 * 384 + i % 4] == large[0]).count()
        };
        let missed =
            |picture: &Pixels| (0..96 * 54).filter(|&i| picture[i] == large[0] && backdrop(i) < 12).count();
        assert!(4 * missed(&soft) < missed(&hard), "{} and {}", missed(&soft), missed(&hard));
        assert!(hard.iter().zip(&soft).filter(|(a, b)| a != b).count() < hard.len() / 10);
    });
}

#[test]
fn multisampled_frames_reach_every_slot_of_a_ring() {
    on_gpu(|gpu| {
        let film = |effects: &[&str]| {
            let mut studio = Studio::new(gpu, SceneKind::Flyby, [33, 19], 4, effects);
            for frame in 0..7 {
                studio.step(Some(at(0.1 * f64::from(frame))));
            }
            studio.results()
        };
        assert_eq!(film(&["channel-delay:red=2,green=2,blue=2"])[2..], film(&[])[..5]);
    });
}

#[test]
fn writing_velocity_leaves_the_picture_alone_and_may_change_every_frame() {
    on_gpu(|gpu| {
        for samples in [1, 4] {
            let mut studio =
                Studio::new(gpu, SceneKind::Flyby, [97, 55], samples, &["velocity-blur:shutter=0"]);
            for frame in 0..8 {
                let with_motion = frame % 4 < 2;
                studio.chain.set_enabled(0, with_motion);
                assert_eq!(studio.step(Some(at(0.5))).scene.motion().is_some(), with_motion);
            }
            let frames = studio.results();
            // Two pipelines need not round alike.
            let close = |frame: &Pixels| {
                frame.as_flattened().iter().zip(frames[0].as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1)
            };
            assert!(frames.iter().all(close));
        }
    });
}

#[test]
fn a_scene_follows_the_size_of_the_ring() {
    on_gpu(|gpu| {
        let studio = |size| Studio::new(gpu, SceneKind::Arena, size, 4, &["velocity-blur:shutter=720"]);
        let mut resized = studio([64, 36]);
        for size in [[1, 1], [1100, 3], [3, 70], [131, 77]] {
            resized.step(Some(at(0.0))).resize(size);
            assert!(resized.shoot(0.2) == studio(size).shoot(0.2), "{size:?}");
        }
    });
}

#[test]
fn misuse_is_refused() {
    on_gpu(|gpu| {
        for samples in [0, 3, 128, u32::MAX] {
            let error = Scene::new(gpu.context(), SceneKind::Quad, samples).err().unwrap().to_string();
            assert!(
                error.contains(&format!("{samples} samples")) && error.contains("offers [1, "),
                "{error}"
            );
        }
        let mut studio = Studio::new(gpu, SceneKind::Quad, [8, 8], 1, &[]);
        let mut refusal = |format, time| {
            let mut ring = Ring::new(gpu.context(), "ring", desc(8, 8, format), 1).unwrap();
            let outcome = studio
                .frames
                .submit(|recorder, _| studio.scene.record(recorder, &mut ring, at(time), true).map(drop));
            assert_eq!(ring.held(), 0);
            outcome.unwrap_err()
        };
        assert!(matches!(refusal(FrameFormat::Rgba16, 0.0), Error::WrongFormat { .. }));
        assert!(matches!(refusal(FrameFormat::Rgba8, f64::NAN), Error::Parameter(_)));
    });
}
