use afterimage::{
    Alpha, Error, FrameDesc, FrameFormat, Light, Stage, Transfer,
    effects::{AnyEffect, Echo, EchoOperator, Transform, params::Rgb},
};
use proptest::prelude::*;

use crate::{
    picture::{Picture, Pixel, decode, desc, each},
    reference::{Past, mix, moved, on_light, psnr},
    rig::{Rig, STAGES, check, kinds_of_frame, on_gpu, property, run},
};

fn ghost(p: &Echo, frames: FrameDesc, past: &Past<'_>, j: usize, x: i64, y: i64) -> Pixel {
    let age = j * p.spacing as usize;
    if j == 0 {
        return past.at(0, x, y);
    }
    let e = if p.transform == Transform::default() {
        past.at(age, x, y)
    } else {
        moved(past.frame(age), &p.transform, j as f64, x, y)
    };
    let luminance = 0.2126 * e[0] + 0.7152 * e[1] + 0.0722 * e[2];
    let e = mix(e, [luminance, luminance, luminance, e[3]], p.gray);
    let tint = p
        .tint
        .get((j - 1) % p.tint.len().max(1))
        .map_or([1.0; 3], |tint| tint.0.map(|code| f64::from(code) / 255.0));
    let tint = tint.map(|e| if frames.light == Light::Linear { decode(Transfer::Srgb, e) } else { e });
    each(|c| if c < 3 { e[c] * tint[c] } else { e[c] })
}

fn reference(frames: FrameDesc, input: &[Picture], p: &Echo) -> Vec<Picture> {
    on_light(frames, input, |past, x, y| {
        let ghosts: Vec<(f64, Pixel)> = (0..=p.count as usize)
            .map(|j| (p.decay.powi(j as i32), ghost(p, frames, past, j, x, y)))
            .collect();
        each(|c| {
            let weighted = ghosts.iter().map(|(w, e)| w * e[c]);
            match p.operator {
                EchoOperator::Mean => weighted.sum::<f64>() / ghosts.iter().map(|(w, _)| w).sum::<f64>(),
                EchoOperator::Add => weighted.sum::<f64>().min(1.0),
                EchoOperator::Lighten => weighted.fold(0.0, f64::max),
                EchoOperator::Darken => {
                    ghosts.iter().map(|(w, e)| 1.0 + (e[c] - 1.0) * w).fold(f64::INFINITY, f64::min)
                }
                EchoOperator::Behind => {
                    ghosts.iter().rev().fold(0.0, |under, (w, e)| w * e[c] + (1.0 - w * e[3]) * under)
                }
            }
        })
    })
}

fn spec(params: &Echo) -> String {
    Box::<dyn AnyEffect>::from(params.clone()).to_string()
}

fn check_params(gpu: &afterimage::host::Gpu, frames: FrameDesc, params: &Echo) {
    check(gpu, frames, &spec(params), (params.count * params.spacing + 4) as usize, |input| {
        reference(frames, input, params)
    });
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    let tint = vec![Rgb([255, 40, 0]), Rgb([0, 128, 255])];
    let params = Echo { count: 5, spacing: 2, gray: 0.4, tint, ..Default::default() };
    on_gpu(|gpu| kinds_of_frame().into_iter().for_each(|frames| check_params(gpu, frames, &params)));
}

#[test]
fn every_operator_matches_with_alpha() {
    on_gpu(|gpu| {
        for keyword in EchoOperator::KEYWORDS {
            let frames = FrameDesc { alpha: Alpha::Straight, ..desc(9, 5, FrameFormat::Rgba8) };
            check_params(gpu, frames, &Echo { operator: keyword.parse().unwrap(), ..Default::default() });
        }
    });
}

#[test]
fn shifted_ghosts_are_within_a_code() {
    let transform = Transform { shift_x: 1.25, shift_y: -2.0, ..Default::default() };
    let frames = FrameDesc { alpha: Alpha::Straight, ..desc(15, 11, FrameFormat::Rgba8) };
    on_gpu(|gpu| check_params(gpu, frames, &Echo { transform, ..Default::default() }));
}

#[test]
fn turned_twisted_and_stretched_ghosts_reach_50_db() {
    let transform =
        Transform { zoom: 1.1, stretch: 0.8, rotate: 11.0, twist: 25.0, shift_x: 1.5, shift_y: -0.5 };
    let in_place = Transform { shift_x: 0.0, shift_y: 0.0, ..transform };
    let turned = Transform { twist: 0.0, ..transform };
    on_gpu(|gpu| {
        for (format, transform) in [FrameFormat::Rgba8, FrameFormat::Rgb10]
            .into_iter()
            .flat_map(|format| [&transform, &in_place, &turned].map(|each| (format, each)))
        {
            let params = Echo { transform: transform.clone(), spacing: 1, ..Default::default() };
            let frames = desc(37, 19, format);
            let input = Picture::noise(frames, 7, 2);
            for stage in STAGES {
                let quality = psnr(
                    &run(gpu, frames, stage, &spec(&params), &input),
                    &reference(frames, &input, &params),
                );
                assert!(quality >= 50.0, "{quality} dB for {format:?}");
            }
        }
    });
}

#[test]
fn a_positive_turn_is_clockwise() {
    on_gpu(|gpu| {
        let frames = desc(9, 9, FrameFormat::Rgba8);
        let noon = Picture::new(frames, |x, y| [f64::from((x, y) == (4, 1)), 0.0, 0.0, 1.0]);
        let got =
            run(gpu, frames, Stage::Compute, "echo:count=1,decay=1,operator=lighten,rotate=90", &[noon]);
        assert_eq!([got[0].at(7, 4)[0], got[0].at(1, 4)[0]], [1.0, 0.0]);
    });
}

#[test]
fn behind_is_refused_for_opaque_frames() {
    on_gpu(|gpu| {
        let frames = desc(2, 2, FrameFormat::Rgba8);
        let outcome = Rig::new(gpu, frames, Stage::Compute, &["echo:operator=behind"])
            .step(Some(&Picture::flat(frames, 0.0)));
        assert!(matches!(outcome, Err(Error::Unsuitable { effect: "echo", .. })));
    });
}

#[test]
fn any_ghosts_match_the_reference() {
    let tints = prop::collection::vec(any::<[u8; 3]>().prop_map(Rgb), 0..4);
    let strategy = (0..10u32, 0..4u32, 0.0..=1.0, prop::sample::select(&EchoOperator::KEYWORDS[..4]), tints);
    property(10, strategy, |gpu, (count, spacing, decay, operator, tint)| {
        let params =
            Echo { count, spacing, decay, operator: operator.parse().unwrap(), tint, ..Default::default() };
        check_params(gpu, desc(7, 5, FrameFormat::Rgba8), &params);
    });
}
