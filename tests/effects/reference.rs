//! What the f64 definitions of the effects have in common.

use afterimage::FrameDesc;

use crate::picture::{Picture, Pixel, each};

/// The input up to some frame. Frames before the first equal the first.
pub struct Past<'a>(&'a [Picture]);

impl Past<'_> {
    pub fn at(&self, age: usize, x: i64, y: i64) -> Pixel {
        self.frame(age).at(x, y)
    }

    pub fn frame(&self, age: usize) -> &Picture {
        &self.0[(self.0.len() - 1).saturating_sub(age)]
    }
}

/// Applies a *light* effect's formula to every frame.
pub fn on_light(
    frames: FrameDesc,
    input: &[Picture],
    pixel: impl Fn(&Past<'_>, i64, i64) -> Pixel,
) -> Vec<Picture> {
    let light: Vec<Picture> = input.iter().map(|picture| picture.light(frames)).collect();
    (0..input.len())
        .map(|t| light[t].map(|x, y| pixel(&Past(&light[..=t]), x, y)).store_light(frames, &input[t]))
        .collect()
}

/// Applies an *encoded* effect's formula to every frame. Alpha is the present frame's.
pub fn on_encoded(
    frames: FrameDesc,
    input: &[Picture],
    pixel: impl Fn(&Past<'_>, i64, i64) -> Pixel,
) -> Vec<Picture> {
    let encoded: Vec<Picture> = input.iter().map(|picture| picture.encoded(frames)).collect();
    let frame = |t: usize| {
        encoded[t].map(|x, y| {
            let [r, g, b, _] = pixel(&Past(&encoded[..=t]), x, y);
            [r, g, b, encoded[t].at(x, y)[3]]
        })
    };
    (0..input.len()).map(|t| frame(t).store_encoded(frames)).collect()
}

pub fn mix(a: Pixel, b: Pixel, k: f64) -> Pixel {
    each(|c| a[c] + (b[c] - a[c]) * k)
}

pub fn bilinear(picture: &Picture, x: f64, y: f64) -> Pixel {
    let (left, top) = (x.floor() as i64, y.floor() as i64);
    let row = |row| mix(picture.at(left, row), picture.at(left + 1, row), x - x.floor());
    mix(row(top), row(top + 1), y - y.floor())
}

/// The pixel at `x`, `y` once `picture` has been scaled, turned clockwise and shifted `steps` times.
pub fn moved(picture: &Picture, by: &afterimage::effects::Transform, steps: f64, x: i64, y: i64) -> Pixel {
    let centre = [picture.width, picture.height].map(|side| (side as f64 - 1.0) / 2.0);
    let (dx, dy) = (x as f64 - centre[0] - steps * by.shift_x, y as f64 - centre[1] - steps * by.shift_y);
    let distance = dx.hypot(dy);
    let turn = steps * (by.rotate + by.twist * (1.0 - distance / centre[0].hypot(centre[1]).max(0.5)));
    let angle = dy.atan2(dx) - turn.to_radians();
    let source_x = centre[0] + distance * angle.cos() / (by.zoom * by.stretch).powf(steps);
    bilinear(picture, source_x, centre[1] + distance * angle.sin() / by.zoom.powf(steps))
}

/// Peak signal-to-noise ratio of the colour channels of the worst frame, in dB.
pub fn psnr(got: &[Picture], expected: &[Picture]) -> f64 {
    let frame = |(got, expected): (&Picture, &Picture)| {
        let squares =
            got.pixels.iter().zip(&expected.pixels).flat_map(|(a, b)| (0..3).map(|c| (a[c] - b[c]).powi(2)));
        -10.0 * (squares.sum::<f64>() / (3 * got.pixels.len()) as f64).log10()
    };
    got.iter().zip(expected).map(frame).fold(f64::INFINITY, f64::min)
}
