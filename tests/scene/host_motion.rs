//! Velocity blur on a host's own depth and velocity, in cases that have an exact answer.

use afterimage::{
    Access, Barrier, Error, FrameDesc, FrameFormat, RawView, Result, Stage, View,
    effects::{DepthOrder, Motion},
    gpu::{Buffer, Image, ImageDesc},
    host::Gpu,
};
use ash::vk;
use proptest::prelude::*;

use crate::{
    picture::{Picture, desc, each},
    rig::{Rig, STAGES, assert_close, kinds_of_frame, on_gpu, property, upload},
};

/// With this exposure, a velocity of 16 pixels puts two samples on each pixel that it crosses.
const EXACT: &str = "velocity-blur:shutter=360,samples=32";

/// A renderer that copies its depth and velocity in, and leaves their barriers to the library.
struct Host {
    rig: Rig,
    images: [(Image, Buffer); 2],
}

impl Host {
    /// `surface` gives each pixel's depth and velocity.
    fn new(
        gpu: &Gpu,
        frames: FrameDesc,
        stage: Stage,
        specs: &[&str],
        surface: impl Fn(i64, i64) -> (f32, [f32; 2]),
    ) -> Self {
        let vk::Extent2D { width, height } = frames.extent;
        let (depths, velocities): (Vec<f32>, Vec<[f32; 2]>) =
            (0..width * height).map(|index| surface((index % width).into(), (index / width).into())).unzip();
        let image = |name, format, values: &[f32]| {
            let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
            let bytes = Buffer::with_bytes(
                gpu.context(),
                name,
                vk::BufferUsageFlags::TRANSFER_SRC,
                bytemuck::cast_slice(values),
            );
            (
                Image::new(gpu.context(), name, ImageDesc::new(frames.extent, format, usage)).unwrap(),
                bytes.unwrap(),
            )
        };
        let images = [
            image("depth", vk::Format::D32_SFLOAT, &depths),
            image("velocity", vk::Format::R32G32_SFLOAT, velocities.as_flattened()),
        ];
        let mut rig = Rig::new(gpu, frames, stage, specs);
        let [depth, velocity] = images.each_ref().map(|(image, _)| {
            let (on, to) = (image.layer(0).resource(), Access::COPY_WRITE);
            let first_use = Barrier { name: "test", on, from: Access::NONE, to, why: "a new image" };
            rig.frames
                .submit(|recorder, _| -> Result<()> {
                    recorder.barrier(first_use);
                    Ok(())
                })
                .unwrap();
            // SAFETY: the images are dropped after the rig.
            unsafe { View::from_raw("motion", *image.layer(0)) }.between(to, to)
        });
        rig.frame.motion = Some(Motion {
            depth,
            velocity,
            velocity_scale: [1.0; 2],
            depth_order: DepthOrder::Standard,
            cut: false,
        });
        Self { rig, images }
    }

    fn motion(&mut self) -> &mut Motion<'static> {
        self.rig.frame.motion.as_mut().unwrap()
    }

    /// The result for `picture`, a few frames into a run.
    fn blur(&mut self, picture: &Picture) -> Picture {
        for _ in 0..3 {
            let draw = self.rig.frames.submit(|recorder, _| -> Result<()> {
                self.images.iter().for_each(|(image, bytes)| upload(recorder, bytes, image.layer(0)));
                Ok(())
            });
            draw.and_then(|()| self.rig.step(Some(picture))).unwrap();
        }
        self.rig.results().pop().unwrap()
    }
}

/// The mean of `light(x, y, shift)` as the shift runs evenly from -8 to 8, rounded to whole pixels.
fn swept(frames: FrameDesc, picture: &Picture, light: impl Fn(i64, i64, i64) -> [f64; 4]) -> Picture {
    let weight = |shift: i64| if shift.abs() == 8 { 1.0 / 32.0 } else { 1.0 / 16.0 };
    picture
        .map(|x, y| each(|c| (-8..=8).map(|shift| weight(shift) * light(x, y, shift)[c]).sum()))
        .store_light(frames, picture)
}

#[test]
fn a_picture_that_slides_as_a_whole_gets_a_box_filter() {
    on_gpu(|gpu| {
        for (frames, [across, down]) in
            kinds_of_frame().into_iter().zip([[1, 0], [0, -1], [-1, 1]].into_iter().cycle())
        {
            let mut picture = Picture::noise(frames, 1, 5).remove(0);
            if frames.format == FrameFormat::Rgba16Float {
                picture.pixels[40] = [f64::NAN, f64::INFINITY, 512.0, 1.0];
            }
            let light = picture.light(frames);
            let expected =
                [swept(frames, &picture, |x, y, shift| light.at(x + across * shift, y + down * shift))];
            for (stage, method) in STAGES.into_iter().flat_map(|stage| [(stage, "simple"), (stage, "tiles")])
            {
                let velocity = [across, down].map(|part| 16.0 * part as f32);
                let mut host =
                    Host::new(gpu, frames, stage, &[&format!("{EXACT},method={method}")], |_, _| {
                        (0.5, velocity)
                    });
                assert_close(
                    frames,
                    &[host.blur(&picture)],
                    &expected,
                    &format!("{method} in the {stage} stage"),
                );
            }
        }
    });
}

#[test]
fn a_sprite_smears_over_what_is_behind_it_and_under_what_is_in_front() {
    let frames = desc(67, 21, FrameFormat::Rgba8);
    let sprite = |x: i64, y: i64| (12..55).contains(&x) && (5..15).contains(&y);
    // Far enough from the sprite's ends that what it hides can be told from what lies beside it.
    let post = |x: i64| (32..35).contains(&x);
    let picture = Picture::new(frames, |x, y| match (post(x as i64), sprite(x as i64, y as i64)) {
        (true, _) => [0.1, 1.0, 0.2, 1.0],
        (_, true) => [1.0, 0.6, 0.0, 1.0],
        _ => [0.1, 0.2, 0.7, 1.0],
    });
    let light = picture.light(frames);
    let expected = [swept(frames, &picture, |x, y, shift| match (post(x), sprite(x + shift, y)) {
        (true, _) => light.at(x, y),
        (_, true) => light.at(30, 10),
        _ => light.at(0, 0),
    })];
    on_gpu(|gpu| {
        // The depths of the post, the sprite and the backdrop, and the units of velocity.
        let conventions = [
            (DepthOrder::Standard, [0.98, 0.99, 1.0], 1.0),
            (DepthOrder::Reversed, [0.02, 0.01, 0.0], 67.0),
            (DepthOrder::Standard, [0.2, 0.5, 0.5], -33.5),
            (DepthOrder::Standard, [0.2, 1.0, 1.0], 1.0),
        ];
        for (order, [near, middle, far], scale) in conventions {
            let mut host =
                Host::new(gpu, frames, Stage::Fragment, &[EXACT], |x, y| match (post(x), sprite(x, y)) {
                    (true, _) => (near, [0.0; 2]),
                    (_, true) => (middle, [16.0 / scale, 0.0]),
                    _ => (far, [0.0; 2]),
                });
            (host.motion().depth_order, host.motion().velocity_scale) = (order, [scale, 1.0]);
            assert_close(
                frames,
                &[host.blur(&picture)],
                &expected,
                &format!("{order:?}, {middle} before {far}"),
            );
        }
    });
}

#[test]
fn two_sprites_that_move_at_right_angles_both_smear_over_one_tile() {
    let frames = desc(48, 48, FrameFormat::Rgba8);
    // The nearer sprite goes sideways, into a tile that the faster one comes down into.
    let near = |x: i64, y: i64| (6..16).contains(&x) && (21..30).contains(&y);
    let fast = |x: i64, y: i64| (22..30).contains(&x) && (4..12).contains(&y);
    let picture = Picture::new(frames, |x, y| {
        let [red, green] = [near, fast].map(|sprite| f64::from(u8::from(sprite(x as i64, y as i64))));
        [red, green, 0.0, 1.0]
    });
    let surface = |x, y| match (near(x, y), fast(x, y)) {
        (true, _) => (0.2, [16.0, 0.0]),
        (_, true) => (0.5, [0.0, 24.0]),
        _ => (1.0, [0.0; 2]),
    };
    let blurred =
        on_gpu(|gpu| Host::new(gpu, frames, Stage::Compute, &[EXACT], surface).blur(&picture)).light(frames);
    let ([red, ..], [_, green, ..]) = (blurred.at(18, 22), blurred.at(23, 17));
    assert!((red - 5.5 / 16.0).abs() < 0.05 && (green - 6.5 / 24.0).abs() < 0.05, "{red}, {green}");
}

#[test]
fn every_size_of_tile_finds_a_mover_in_its_last_pixel() {
    on_gpu(|gpu| {
        for side in [8, 16, 32, 64, 128] {
            let frames = desc(2, 128 * side, FrameFormat::Rgba8);
            let place = i64::from(3 * side - 1);
            let picture = Picture::new(frames, |x, y| [f64::from(u8::from((x, y as i64) == (1, place))); 4]);
            let light = picture.light(frames);
            let expected = swept(frames, &picture, |x, y, shift| light.at(x, y + shift));
            let surface = |x, y| if (x, y) == (1, place) { (0.5, [0.0, 16.0]) } else { (1.0, [0.0; 2]) };
            let blurred = Host::new(gpu, frames, Stage::Compute, &[EXACT], surface).blur(&picture);
            assert_close(frames, &[blurred], &[expected], &format!("tiles of {side}"));
        }
    });
}

#[test]
fn a_smear_crosses_several_tiles() {
    on_gpu(|gpu| {
        let frames = desc(131, 131, FrameFormat::Rgba8);
        let sprite = |x: i64, y: i64| (60..70).contains(&x) && (60..70).contains(&y);
        let picture = Picture::new(frames, |x, y| [f64::from(u8::from(sprite(x as i64, y as i64))); 4]);
        for [across, down] in [[1, 0], [0, 1], [1, 1], [-1, 1]] {
            let velocity = [across, down].map(|part| 60.0 * part as f32);
            let surface = |x, y| if sprite(x, y) { (0.5, velocity) } else { (1.0, [0.0; 2]) };
            let blurred = Host::new(gpu, frames, Stage::Compute, &[EXACT], surface).blur(&picture);
            for shift in -60..=60_i64 {
                let lit = blurred.at(65 + across * shift, 65 + down * shift)[0] > 0.0;
                assert!(if lit { shift.abs() <= 36 } else { shift.abs() >= 33 }, "{velocity:?} at {shift}");
            }
        }
    });
}

#[test]
fn velocities_that_are_not_finite_count_as_still() {
    on_gpu(|gpu| {
        for frames in kinds_of_frame() {
            let picture = Picture::noise(frames, 1, 9).remove(0);
            let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0];
            let surface =
                |x: i64, y: i64| (wild[y as usize % 4], [wild[x as usize % 4], wild[y as usize % 3]]);
            let mut host =
                Host::new(gpu, frames, Stage::Compute, &[EXACT, "velocity-blur:method=simple"], surface);
            assert!(host.blur(&picture) == picture, "{frames:?}");
        }
    });
}

#[test]
fn a_flat_picture_stays_flat_whatever_moves() {
    let speed = prop_oneof![Just(0.0), -40.0_f32..40.0, prop::num::f32::ANY];
    let surfaces = prop::collection::vec((0.0_f32..1.0, [speed.clone(), speed]), 1..12);
    property(16, (1_u32..50, 1_u32..30, 1_u32..40, surfaces), |gpu, (width, height, samples, surfaces)| {
        let frames = desc(width, height, FrameFormat::Rgba16Float);
        let picture = Picture::new(frames, |_, _| [0.25, 3.0, 0.0, 1.0]);
        let specs = [&*format!("velocity-blur:samples={samples}"), "velocity-blur:method=simple"];
        let surface = |x: i64, y: i64| surfaces[(x / 3 + y / 2 * 5) as usize % surfaces.len()];
        let blurred = Host::new(gpu, frames, STAGES[samples as usize % 2], &specs, surface).blur(&picture);
        // Half floats may be stored by truncation, once for each effect.
        let close = |pixel: &[f64; 4]| {
            pixel.iter().zip(picture.pixels[0]).all(|(got, flat)| (got - flat).abs() <= flat / 512.0)
        };
        assert!(blurred.pixels.iter().all(close));
    });
}

#[test]
fn a_bypassed_blur_still_hands_the_images_over_as_the_host_asked() {
    on_gpu(|gpu| {
        let frames = desc(9, 9, FrameFormat::Rgba8);
        let mut host = Host::new(gpu, frames, Stage::Compute, &[EXACT, EXACT], |_, _| (0.5, [4.0; 2]));
        let picture = Picture::noise(frames, 1, 3).remove(0);
        let blurred = host.blur(&picture);
        // Validation reports any layout that is not the one that these name.
        for (last, next, enabled) in [
            (Access::COPY_WRITE, Access::COMPUTE_READ, true),
            (Access::COMPUTE_READ, Access::SAMPLED, false),
            (Access::SAMPLED, Access::COPY_WRITE, true),
        ] {
            let Motion { depth, velocity, .. } = host.motion();
            (*depth, *velocity) = (depth.view.between(last, next), velocity.view.between(last, next));
            (0..2).for_each(|index| host.rig.chain.set_enabled(index, enabled));
            host.rig.step(Some(&picture)).unwrap();
        }
        let Motion { depth, velocity, .. } = host.motion();
        (depth.last, velocity.last) = (Access::COPY_WRITE, Access::COPY_WRITE);
        assert!(host.blur(&picture) == blurred);
    });
}

#[test]
fn misuse_is_a_typed_error() {
    on_gpu(|gpu| {
        let frames = desc(9, 9, FrameFormat::Rgba8);
        let mut host = Host::new(gpu, frames, Stage::Fragment, &[EXACT], |_, _| (0.5, [0.0; 2]));
        let (good, picture) = (*host.motion(), Picture::flat(frames, 0.5));
        let mut refusal = |motion: Option<Motion<'static>>| {
            host.rig.frame.motion = motion;
            host.rig.step(Some(&picture)).unwrap_err()
        };
        let changes: [fn(&mut RawView); 4] = [
            |raw| raw.samples = vk::SampleCountFlags::TYPE_4,
            |raw| raw.extent.width += 1,
            |raw| raw.usage = vk::ImageUsageFlags::TRANSFER_DST,
            |raw| raw.format = vk::Format::R8G8B8A8_UNORM,
        ];
        for of_depth in [true, false] {
            let errors = changes.map(|change| {
                let mut motion = good;
                let image = if of_depth { &mut motion.depth } else { &mut motion.velocity };
                let mut raw: RawView = *image.view;
                change(&mut raw);
                // SAFETY: the view is refused before anything is recorded with it.
                image.view = unsafe { View::from_raw("wrong", raw) };
                refusal(Some(motion))
            });
            use Error::*;
            assert!(
                matches!(
                    errors,
                    [WrongSamples { .. }, WrongSize { .. }, MissingUsage { .. }, WrongFormat { .. }]
                ),
                "{errors:?}"
            );
        }
        assert!(matches!(
            refusal(Some(Motion { velocity_scale: [1.0, f32::NAN], ..good })),
            Error::Parameter(_)
        ));
        let footage = refusal(None);
        assert!(matches!(footage, Error::Unsuitable { .. }) && footage.to_string().contains("motion-blur"));
    });
}
