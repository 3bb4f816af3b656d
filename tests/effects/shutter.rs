use afterimage::{
    Access, Frame, FrameDesc, FrameFormat, Light, Ring,
    effects::{Blender, Job, Shape, Shutter},
    host::{Frames, Gpu},
};

use crate::{
    picture::{Picture, desc, each},
    rig::{assert_close, destination, on_gpu, property, read_back, source, upload},
};

fn shutter(input: &str, output: &str, degrees: f64, shape: Shape) -> Shutter {
    Shutter { input: input.parse().unwrap(), output: output.parse().unwrap(), degrees, shape }
}

fn blend(gpu: &Gpu, frames: FrameDesc, shutter: &Shutter, input: &[Picture]) -> Vec<Picture> {
    let mut ring = Ring::new(gpu.context(), "input", frames, shutter.history().unwrap()).unwrap();
    let mut result = Ring::new(gpu.context(), "result", frames, 1).unwrap();
    let mut blender = Blender::default();
    let sources: Vec<_> = input.iter().map(|picture| source(gpu, frames, picture)).collect();
    let outputs: Vec<_> =
        (0..shutter.outputs(input.len() as u64)).map(|_| destination(gpu, frames)).collect();
    // SAFETY: it is dropped first.
    let mut queue = unsafe { Frames::new(gpu, gpu.queue(), 2) }.unwrap();
    let mut written = 0;
    for (index, output) in (0..).zip(&outputs) {
        let newest = (*shutter.exposure(index).end()).min(input.len() as u64 - 1);
        let record = |recorder: &mut afterimage::Recorder<'_>, _: &mut _| {
            for bytes in &sources[written..=newest as usize] {
                ring.write(recorder, Access::COPY_WRITE, |recorder, slot| {
                    upload(recorder, bytes, slot.stored)
                });
            }
            blender.record(
                recorder,
                shutter,
                index,
                newest,
                Job { input: &ring, output: (&mut result).into(), frame: &Frame::default() },
            )?;
            result.frame(0).map(|view| read_back(recorder, view, output))
        };
        queue.submit(record).unwrap();
        written = newest as usize + 1;
    }
    queue.finish().unwrap();
    outputs.iter().map(|bytes| Picture::from_bytes(frames, bytes.mapped())).collect()
}

/// Works in seconds, and visits every frame's interval.
fn reference(frames: FrameDesc, shutter: &Shutter, input: &[Picture]) -> Vec<Picture> {
    let (f, r) = (shutter.input.per_second(), shutter.output.per_second());
    let light: Vec<Picture> = input.iter().map(|picture| picture.light(frames)).collect();
    let output = |k: usize| {
        let (length, centre) = (shutter.degrees / 360.0 / r, (k as f64 + 0.5) / r);
        let weigh = |i: i64| {
            let (from, to) =
                ((i as f64 / f).max(centre - length / 2.0), ((i + 1) as f64 / f).min(centre + length / 2.0));
            let weight = if to > from {
                (to - from) * shutter.shape.at(0.5 + ((from + to) / 2.0 - centre) / length)
            } else {
                0.0
            };
            (weight, &light[i.clamp(0, input.len() as i64 - 1) as usize])
        };
        let terms: Vec<(f64, &Picture)> = (-100..input.len() as i64 + 100).map(weigh).collect();
        let total: f64 = terms.iter().map(|(weight, _)| weight).sum();
        light[0]
            .map(|x, y| {
                each(|c| {
                    terms.iter().map(|(weight, picture)| weight * picture.at(x, y)[c]).sum::<f64>() / total
                })
            })
            .store_light(frames, &input[0])
    };
    (0..(input.len() as f64 * r / f - 1e-9).ceil() as usize).map(output).collect()
}

fn check(gpu: &Gpu, shutter: Shutter, count: usize) {
    let frames = desc(3, 2, FrameFormat::Rgb10);
    let input = Picture::noise(frames, count, 1);
    assert_close(
        frames,
        &blend(gpu, frames, &shutter, &input),
        &reference(frames, &shutter, &input),
        &format!("{shutter:?}"),
    );
}

#[test]
fn a_ramp_from_240_to_60_is_not_late() {
    let frames = FrameDesc { light: Light::Encoded, ..desc(1, 1, FrameFormat::Rgba8) };
    let level = |code: u32| Picture::flat(frames, f64::from(code) / 255.0);
    let input: Vec<Picture> = (0..16).map(|i| level(8 * i)).collect();
    let got = on_gpu(|gpu| blend(gpu, frames, &shutter("240", "60", 360.0, Shape::Equal), &input));
    assert_eq!(got, [12, 44, 76, 108].map(level));
}

#[test]
fn uneven_rates_match_the_reference() {
    on_gpu(|gpu| {
        check(gpu, shutter("144", "60", 360.0, Shape::Equal), 31);
        check(gpu, shutter("60000/1001", "24", 360.0, Shape::Equal), 31);
        check(gpu, shutter("24", "60", 180.0, Shape::Pyramid), 7);
    });
}

#[test]
fn any_shutter_matches_the_reference() {
    let strategy =
        (10..200u32, 10..100u32, 1.0..1000.0, proptest::sample::select(Shape::KEYWORDS), 1..25usize);
    property(16, strategy, |gpu, (input, output, degrees, shape, count)| {
        check(gpu, shutter(&input.to_string(), &output.to_string(), degrees, shape.parse().unwrap()), count);
    });
}

#[test]
fn exposures_stay_exact_after_hours_and_too_long_a_one_is_refused() {
    assert_eq!(
        shutter("240000/1001", "60000/1001", 360.0, Shape::Equal).exposure(10_000_000),
        40_000_000..=40_000_003
    );
    assert_eq!(shutter("240", "60", 0.0, Shape::Equal).exposure(1), 6..=6);
    assert!(shutter("240", "1/10", 360.0, Shape::Equal).history().is_err());
}
