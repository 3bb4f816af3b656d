use std::{fs::File, path::Path};

use afterimage::{Error, FrameDesc, FrameFormat, effects, host::Gpu};

use crate::{
    picture::{Picture, desc},
    reference::{bilinear, mix, on_light},
    rig::{check, kinds_of_frame, on_gpu, property},
};

/// `share` is the map's value at a position that runs from 0 to 1 across the frame's pixels.
fn check_map(gpu: &Gpu, frames: FrameDesc, map: &str, count: usize, share: impl Fn(f64, f64) -> f64) {
    check(gpu, frames, &format!("time-displace:frames={count},map={map}"), count + 4, |input| {
        on_light(frames, input, |past, x, y| {
            let age = share(x as f64, y as f64) * (count - 1) as f64;
            mix(past.at(age.floor() as usize, x, y), past.at(age.ceil() as usize, x, y), age.fract())
        })
    });
}

fn check_named(gpu: &Gpu, frames: FrameDesc, map: &str, count: usize) {
    let (right, bottom) = (f64::from(frames.extent.width - 1), f64::from(frames.extent.height - 1));
    check_map(gpu, frames, map, count, |x, y| match map {
        "rows" => y / bottom.max(1.0),
        "columns" => x / right.max(1.0),
        _ => (2.0 * x - right).hypot(2.0 * y - bottom) / right.hypot(bottom).max(1.0),
    });
}

fn save(path: &Path, colour: png::ColorType, depth: png::BitDepth, bytes: &[u8]) {
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), 3, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| kinds_of_frame().into_iter().for_each(|frames| check_named(gpu, frames, "rows", 7)));
}

#[test]
fn any_size_and_map_match_the_reference() {
    let map = proptest::sample::select(&["rows", "columns", "radial"][..]);
    property(10, (1..40u32, 1..20u32, 1..20usize, map), |gpu, (width, height, count, map)| {
        check_named(gpu, desc(width, height, FrameFormat::Rgba8), map, count);
    });
}

#[test]
fn a_png_is_stretched_to_the_frame_however_it_was_saved() {
    use png::{BitDepth::*, ColorType::*};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a map, saved.png");
    let codes = [0u8, 255, 40, 128, 7, 200];
    let map = Picture { width: 3, height: 2, pixels: codes.map(|code| [f64::from(code) / 255.0; 4]).into() };
    on_gpu(|gpu| {
        for (colour, depth, repeats) in
            [(Grayscale, Eight, 1), (Grayscale, Sixteen, 2), (Rgb, Eight, 3), (Rgba, Sixteen, 8)]
        {
            save(&path, colour, depth, &codes.map(|code| vec![code; repeats]).concat());
            check_map(gpu, desc(12, 7, FrameFormat::Rgba8), path.to_str().unwrap(), 6, |x, y| {
                bilinear(&map, (x + 0.5) * 3.0 / 12.0 - 0.5, (y + 0.5) * 2.0 / 7.0 - 0.5)[0]
            });
        }
    });
}

#[test]
fn a_missing_or_damaged_map_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("text.png"), "not a picture").unwrap();
    for name in ["missing.png", "text.png"] {
        let mut effect =
            effects::parse(&format!("time-displace:map={}", folder.path().join(name).display())).unwrap();
        let outcome = effect.check(desc(1, 1, FrameFormat::Rgba8), false);
        assert!(matches!(outcome, Err(Error::File { path, .. }) if path.ends_with(name)));
    }
}
