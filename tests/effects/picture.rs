//! Frames on the CPU: their stored values, their bytes, and the light that they stand for.

use afterimage::{Alpha, FrameDesc, FrameFormat, Light, Transfer};
use half::f16;

pub type Pixel = [f64; 4];

/// Values from 0 to 1, except in float frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Pixel>,
}

pub fn desc(width: u32, height: u32, format: FrameFormat) -> FrameDesc {
    FrameDesc::new(ash::vk::Extent2D { width, height }, format)
}

pub fn each(channel: impl FnMut(usize) -> f64) -> Pixel {
    std::array::from_fn(channel)
}

impl Picture {
    pub fn new(frames: FrameDesc, mut pixel: impl FnMut(usize, usize) -> Pixel) -> Self {
        let (width, height) = (frames.extent.width as usize, frames.extent.height as usize);
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width)).collect();
        // Through bytes, so that the values are ones that the format can hold.
        Self::from_bytes(frames, &Self { width, height, pixels }.bytes(frames.format))
    }

    pub fn flat(frames: FrameDesc, level: f64) -> Self {
        Self::new(frames, |_, _| [level, level, level, 1.0])
    }

    /// Seeded noise that favours the hard cases: black, white, very dark and nearly transparent.
    pub fn noise(frames: FrameDesc, count: usize, seed: u64) -> Vec<Self> {
        let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        let mut uniform = move || {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            (state >> 11) as f64 / (1u64 << 53) as f64
        };
        let mut picture = |_| {
            Self::new(frames, |x, _| {
                let ceiling = if x % 3 == 2 { 0.06 } else { 1.0 };
                let mut value = each(|_| ((uniform() * 1.3 - 0.2) * ceiling).clamp(0.0, 1.0));
                match frames.alpha {
                    Alpha::Premultiplied => {
                        value = each(|c| if c < 3 { value[c] * value[3] } else { value[3] })
                    }
                    // Files with 10-bit alpha are the deepest that accuracy is promised for.
                    _ => value[3] = (value[3] * 1023.0).round() / 1023.0,
                }
                value
            })
        };
        (0..count).map(&mut picture).collect()
    }

    /// Coordinates are clamped to the frame.
    pub fn at(&self, x: i64, y: i64) -> Pixel {
        self.pixels[y.clamp(0, self.height as i64 - 1) as usize * self.width
            + x.clamp(0, self.width as i64 - 1) as usize]
    }

    pub fn map(&self, mut pixel: impl FnMut(i64, i64) -> Pixel) -> Self {
        let pixels =
            (0..self.pixels.len()).map(|i| pixel((i % self.width) as i64, (i / self.width) as i64)).collect();
        Self { pixels, ..*self }
    }

    pub fn bytes(&self, format: FrameFormat) -> Vec<u8> {
        let code = |value: f64, max: f64| (value * max).round() as u32;
        let bytes = |&[r, g, b, a]: &Pixel| -> Vec<u8> {
            match format {
                FrameFormat::Rgba8 => [r, g, b, a].map(|v| code(v, 255.0) as u8).into(),
                FrameFormat::Bgra8 => [b, g, r, a].map(|v| code(v, 255.0) as u8).into(),
                FrameFormat::Rgb10 => {
                    (code(r, 1023.0) | code(g, 1023.0) << 10 | code(b, 1023.0) << 20 | 3 << 30)
                        .to_le_bytes()
                        .into()
                }
                FrameFormat::Rgba16 => [r, g, b, a].map(|v| (code(v, 65535.0) as u16).to_le_bytes()).concat(),
                FrameFormat::Rgba16Float => [r, g, b, a].map(|v| f16::from_f64(v).to_le_bytes()).concat(),
            }
        };
        self.pixels.iter().flat_map(bytes).collect()
    }

    pub fn from_bytes(frames: FrameDesc, bytes: &[u8]) -> Self {
        let pixel = |bytes: &[u8]| {
            let word = |c: usize| [bytes[2 * c], bytes[2 * c + 1]];
            each(|c| match frames.format {
                FrameFormat::Rgba8 => f64::from(bytes[c]) / 255.0,
                FrameFormat::Bgra8 => f64::from(bytes[[2, 1, 0, 3][c]]) / 255.0,
                FrameFormat::Rgb10 => {
                    f64::from(u32::from_le_bytes(bytes.try_into().unwrap()) >> (10 * c) & 1023)
                        / if c < 3 { 1023.0 } else { 3.0 }
                }
                FrameFormat::Rgba16 => f64::from(u16::from_le_bytes(word(c))) / 65535.0,
                FrameFormat::Rgba16Float => f16::from_le_bytes(word(c)).to_f64(),
            })
        };
        let pixels = bytes.chunks(frames.format.bytes_per_pixel() as usize).map(pixel).collect();
        Self { width: frames.extent.width as usize, height: frames.extent.height as usize, pixels }
    }

    /// What *encoded* effects see.
    pub fn encoded(&self, frames: FrameDesc) -> Self {
        self.map(|x, y| {
            let stored = self.at(x, y).map(|value| if value.is_finite() { value } else { 0.0 });
            if is_float(frames) { curve(stored.map(|v| v.clamp(0.0, 1.0)), frames, encode) } else { stored }
        })
    }

    /// The reverse of [`Self::encoded`].
    pub fn store_encoded(&self, frames: FrameDesc) -> Self {
        self.map(|x, y| if is_float(frames) { curve(self.at(x, y), frames, decode) } else { self.at(x, y) })
    }

    /// What *light* effects see: premultiplied, and linear unless the frames say otherwise.
    pub fn light(&self, frames: FrameDesc) -> Self {
        let encoded = self.encoded(frames);
        self.map(|x, y| {
            let [r, g, b, a] = match (frames.light, is_float(frames)) {
                (Light::Encoded, _) => encoded.at(x, y),
                (Light::Linear, true) => {
                    self.at(x, y).map(|value| if value.is_finite() { value } else { 0.0 })
                }
                (Light::Linear, false) => curve(self.at(x, y), frames, decode),
            };
            match frames.alpha {
                Alpha::Opaque => [r, g, b, 1.0],
                Alpha::Straight => [r * a, g * a, b * a, a],
                Alpha::Premultiplied => [r, g, b, a],
            }
        })
    }

    /// The reverse of [`Self::light`], for a result whose input was `present`.
    pub fn store_light(&self, frames: FrameDesc, present: &Self) -> Self {
        self.map(|x, y| {
            let [r, g, b, a] = self.at(x, y);
            let value = match frames.alpha {
                Alpha::Opaque => {
                    [r, g, b, Some(present.at(x, y)[3]).filter(|a| a.is_finite()).unwrap_or(0.0)]
                }
                Alpha::Straight if a > 0.0 => [r / a, g / a, b / a, a],
                _ => [r, g, b, a],
            };
            match (frames.light, is_float(frames)) {
                (Light::Linear, false) => curve(value.map(|v| v.clamp(0.0, 1.0)), frames, encode),
                (Light::Encoded, true) => curve(value, frames, decode),
                (Light::Encoded, false) => value.map(|v| v.clamp(0.0, 1.0)),
                (Light::Linear, true) => value,
            }
        })
    }
}

pub fn is_float(frames: FrameDesc) -> bool {
    frames.format == FrameFormat::Rgba16Float
}

fn curve(pixel: Pixel, frames: FrameDesc, apply: fn(Transfer, f64) -> f64) -> Pixel {
    each(|c| if c < 3 { apply(frames.transfer, pixel[c]) } else { pixel[c] })
}

const PQ: [f64; 5] = [0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875];
const HLG: [f64; 3] = [0.17883277, 0.28466892, 0.55991073];

pub fn decode(transfer: Transfer, e: f64) -> f64 {
    let ([m1, m2, c1, c2, c3], [a, b, c]) = (PQ, HLG);
    match transfer {
        Transfer::Srgb if e <= 0.04045 => e / 12.92,
        Transfer::Srgb => ((e + 0.055) / 1.055).powf(2.4),
        Transfer::Pq => ((e.powf(1.0 / m2) - c1).max(0.0) / (c2 - c3 * e.powf(1.0 / m2))).powf(1.0 / m1),
        Transfer::Hlg if e <= 0.5 => e * e / 3.0,
        Transfer::Hlg => (((e - c) / a).exp() + b) / 12.0,
    }
}

pub fn encode(transfer: Transfer, l: f64) -> f64 {
    let ([m1, m2, c1, c2, c3], [a, b, c]) = (PQ, HLG);
    match transfer {
        Transfer::Srgb if l <= 0.0031308 => l * 12.92,
        Transfer::Srgb => 1.055 * l.powf(1.0 / 2.4) - 0.055,
        Transfer::Pq => ((c1 + c2 * l.powf(m1)) / (1.0 + c3 * l.powf(m1))).powf(m2),
        Transfer::Hlg if l <= 1.0 / 12.0 => (3.0 * l).sqrt(),
        Transfer::Hlg => a * (12.0 * l - b).ln() + c,
    }
}
