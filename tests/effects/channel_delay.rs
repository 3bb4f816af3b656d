use afterimage::{
    FrameDesc, FrameFormat,
    effects::{self, Blend, ChannelDelay},
};
use proptest::prelude::*;

use crate::{
    picture::{Picture, Pixel, desc, each},
    reference::{Past, mix, on_encoded},
    rig::{check, kinds_of_frame, on_gpu, property},
};

fn channels(p: &ChannelDelay, past: &Past<'_>, x: i64, y: i64) -> Pixel {
    let [c, r, g, b] = [0, p.red, p.green, p.blue].map(|age| {
        let v = past.at(age as usize, x, y);
        if p.gray { [0.299 * v[0] + 0.587 * v[1] + 0.114 * v[2]; 4] } else { v }
    });
    if p.motion {
        [r[0] - g[0], g[1] - b[1], c[2] - b[2], 0.0].map(f64::abs)
    } else {
        [r[0], g[1], b[2], 0.0]
    }
}

fn blend(mode: Blend, c: f64, m: f64) -> f64 {
    match mode {
        Blend::Replace => m,
        Blend::Add => (c + m).min(1.0),
        Blend::Multiply => c * m,
        Blend::Screen => 1.0 - (1.0 - c) * (1.0 - m),
        Blend::Difference => (c - m).abs(),
        Blend::Overlay if c <= 0.5 => 2.0 * c * m,
        Blend::Overlay => 1.0 - 2.0 * (1.0 - c) * (1.0 - m),
        Blend::Lighten => c.max(m),
        Blend::Darken => c.min(m),
    }
}

pub fn reference(frames: FrameDesc, input: &[Picture], p: &ChannelDelay) -> Vec<Picture> {
    let d = (p.smoothing * f64::from(frames.extent.height) / 100.0).ceil() as i64;
    on_encoded(frames, input, |past, x, y| {
        let around = [(-d, 0), (d, 0), (0, -d), (0, d)].map(|(dx, dy)| channels(p, past, x + dx, y + dy));
        let m = mix(
            channels(p, past, x, y),
            each(|i| around.iter().map(|m| m[i]).sum::<f64>() / 4.0),
            p.smoothing,
        );
        each(|i| {
            let (c, gain) = (past.at(0, x, y)[i], [p.red_gain, p.green_gain, p.blue_gain, 0.0][i]);
            let m = (if gain < 0.0 { (1.0 - m[i]) * -gain } else { m[i] * gain }).clamp(0.0, 1.0);
            let m = (m - p.threshold).max(0.0) / (1.0 - p.threshold);
            (p.input_mix * c + (blend(p.blend, c, m) - p.input_mix * c) * p.intensity)
                .powf(1.0 - p.fade / 2.0)
        })
    })
}

fn check_params(gpu: &afterimage::host::Gpu, frames: FrameDesc, params: ChannelDelay) {
    let spec = Box::<dyn effects::AnyEffect>::from(params.clone()).to_string();
    check(gpu, frames, &spec, 12, |input| reference(frames, input, &params));
}

#[test]
fn matches_the_reference_in_every_kind_of_frame() {
    on_gpu(|gpu| {
        kinds_of_frame().into_iter().for_each(|frames| check_params(gpu, frames, ChannelDelay::default()))
    });
}

#[test]
fn every_blend_mode_matches() {
    on_gpu(|gpu| {
        for keyword in Blend::KEYWORDS {
            let params = ChannelDelay { red: 1, blend: keyword.parse().unwrap(), ..Default::default() };
            check_params(gpu, desc(9, 5, FrameFormat::Rgb10), params);
        }
    });
}

#[test]
fn smoothing_reaches_further_in_a_taller_frame() {
    on_gpu(|gpu| {
        check_params(
            gpu,
            desc(7, 250, FrameFormat::Rgba8),
            ChannelDelay { smoothing: 0.9, ..Default::default() },
        )
    });
}

#[test]
fn presets_set_what_they_should_and_other_keys_override_them() {
    let moving = |[red, green, blue]: [u32; 3], gray, blend, intensity| ChannelDelay {
        red,
        green,
        blue,
        gray,
        blend,
        intensity,
        motion: true,
        input_mix: 0.0,
        ..Default::default()
    };
    for (settings, expected) in [
        ("preset=prism", ChannelDelay::default()),
        ("preset=classic", moving([0, 2, 4], true, Blend::Replace, 1.0)),
        ("preset=reverse", moving([4, 2, 0], true, Blend::Replace, 1.0)),
        ("preset=subtle", moving([0, 1, 2], true, Blend::Add, 0.5)),
        ("preset=extreme", moving([0, 4, 8], false, Blend::Add, 1.0)),
        ("preset=RGB_trails", moving([0, 3, 6], false, Blend::Screen, 0.8)),
        ("preset=strobe", moving([0, 0, 1], false, Blend::Difference, 1.0)),
        ("gray=false,preset=classic,blue=9", moving([0, 2, 9], false, Blend::Replace, 1.0)),
    ] {
        let mut effect = effects::parse(&format!("channel-delay:{settings}")).unwrap();
        assert_eq!(*effect.params_mut::<ChannelDelay>().unwrap(), expected, "{settings}");
    }
}

#[test]
fn any_parameters_match_the_reference() {
    let unit = || prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    let numbers = ([-2.0..2.0, -2.0..2.0, -2.0..2.0], [unit(), unit(), unit(), unit(), unit()]);
    let strategy =
        ([0..6u32, 0..6, 0..6], any::<[bool; 3]>(), prop::sample::select(Blend::KEYWORDS), numbers);
    property(16, strategy, |gpu, ([red, green, blue], [gray, motion, deep], blend, (gains, units))| {
        let ([red_gain, green_gain, blue_gain], [smoothing, threshold, intensity, input_mix, fade]) =
            (gains, units);
        let (blend, threshold) = (blend.parse().unwrap(), threshold * 0.99);
        let params = ChannelDelay {
            red,
            green,
            blue,
            gray,
            motion,
            smoothing,
            red_gain,
            green_gain,
            blue_gain,
            threshold,
            blend,
            intensity,
            input_mix,
            fade,
        };
        check_params(gpu, desc(11, 7, if deep { FrameFormat::Rgb10 } else { FrameFormat::Rgba8 }), params);
    });
}
