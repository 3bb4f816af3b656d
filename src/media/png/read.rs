//! Decoding PNG frames.

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use png::{BitDepth, ColorType, Decoder, Transformations, Unit};

use super::{MOST_THREADS, tags};
use crate::{
    effects::Rate,
    media::{Colour, FrameReader, MediaError, Pixels, ReadOptions, Video, system, video::check_size},
};

type Png = png::Reader<BufReader<File>>;

pub(in crate::media) struct Reader {
    video: Video,
    files: Vec<PathBuf>,
}

/// Reads as far as the pixels.
fn start(path: &Path) -> Result<Png, MediaError> {
    let file = File::open(path).map_err(|error| MediaError::read(path.display(), error))?;
    let mut decoder = Decoder::new(BufReader::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let damaged = |error| MediaError::damaged(path.display(), error);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_size(&path.display().to_string(), width, height)?;
    decoder.read_info().map_err(damaged)
}

/// Whether this one file holds many frames.
pub(in crate::media) fn is_animated(path: &Path) -> bool {
    start(path).is_ok_and(|png| png.info().animation_control.is_some_and(|control| control.num_frames > 1))
}

fn bits_and_alpha(png: &Png) -> (u32, bool) {
    let (colour, depth) = png.output_color_type();
    (depth as u32, matches!(colour, ColorType::Rgba | ColorType::GrayscaleAlpha))
}

impl Reader {
    /// `files` is not empty.
    pub fn open(files: Vec<PathBuf>, options: &ReadOptions) -> Result<Self, MediaError> {
        let first: Png = start(&files[0])?;
        let (width, height) = first.info().size();
        let mut colour = Colour::untagged(width, height);
        if let Some(chunk) = first.info().coding_independent_code_points {
            tags::apply(chunk, &mut colour);
        }
        // Without a unit, this is how FFmpeg notes a pixel's shape. With one it is for printing.
        let shape = first.info().pixel_dims.filter(|dims| dims.unit == Unit::Unspecified);
        let aspect = shape.and_then(|dims| Rate::new(dims.xppu.into(), dims.yppu.into()));
        let video = Video {
            width,
            height,
            pixels: Pixels::Rgb { bits: 8, alpha: false },
            rate: options.rate.unwrap_or(Rate::SIXTY),
            pixel_aspect: aspect.map_or((1, 1), |ratio| (ratio.numerator(), ratio.denominator())),
            colour,
            frames: Some(files.len() as u64),
        };
        let mut reader = Self { video, files };
        // Optimisers store each frame in the least that holds it, so any one may be the first with alpha.
        for file in &reader.files {
            let (bits, alpha) = bits_and_alpha(&reader.start_frame(file)?);
            let so_far: Pixels = reader.video.pixels;
            reader.video.pixels =
                Pixels::Rgb { bits: bits.max(so_far.bits()), alpha: alpha || so_far.has_alpha() };
        }
        Ok(reader)
    }

    fn start_frame(&self, path: &Path) -> Result<Png, MediaError> {
        let png: Png = start(path)?;
        let ((width, height), first) = (png.info().size(), &self.video);
        if (width, height) != (first.width, first.height) {
            let reason =
                format!("it is {width}x{height}, and the first frame is {}x{}", first.width, first.height);
            return Err(MediaError::unusable(path.display(), reason));
        }
        Ok(png)
    }
}

impl FrameReader for Reader {
    fn video(&self) -> &Video {
        &self.video
    }

    fn threads(&self) -> usize {
        system::threads(MOST_THREADS).min(self.files.len())
    }

    fn read(&self, index: u64, frame: &mut [u8]) -> Result<bool, MediaError> {
        let Some(path) = usize::try_from(index).ok().and_then(|index| self.files.get(index)) else {
            return Ok(false);
        };
        let mut png: Png = self.start_frame(path)?;
        let damaged = |error| MediaError::damaged(path.display(), error);
        // The decoder reads back what it writes, which `frame` may be very slow at.
        let mut decoded: Vec<u8> = vec![0; png.output_buffer_size().unwrap_or_default()];
        png.next_frame(&mut decoded).map_err(damaged)?;
        png.finish().map_err(damaged)?;

        let (colour, depth) = png.output_color_type();
        match (colour, depth, self.video.pixels) {
            (ColorType::Rgb, BitDepth::Eight, Pixels::Rgb { bits: 8, alpha: false })
            | (ColorType::Rgba, BitDepth::Eight, Pixels::Rgb { bits: 8, alpha: true }) => {
                frame.copy_from_slice(&decoded);
            }
            (_, BitDepth::Sixteen, Pixels::Rgb { bits: 16, .. }) => {
                self.widen::<2, 2>(&decoded, colour, frame)
            }
            (_, BitDepth::Sixteen, _) => self.widen::<2, 1>(&decoded, colour, frame),
            (_, _, Pixels::Rgb { bits: 16, .. }) => self.widen::<1, 2>(&decoded, colour, frame),
            _ => self.widen::<1, 1>(&decoded, colour, frame),
        }
        Ok(true)
    }
}

impl Reader {
    /// Turns big-endian samples of `FROM` bytes into little-endian RGB or RGBA ones of `TO` bytes.
    fn widen<const FROM: usize, const TO: usize>(&self, decoded: &[u8], colour: ColorType, frame: &mut [u8]) {
        // An index past the pixel's end stands for opaque.
        let sources: [usize; 4] = if colour.samples() < 3 { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
        let channels: usize = 3 + usize::from(self.video.pixels.has_alpha());
        let pixels = decoded.as_chunks::<FROM>().0.chunks_exact(colour.samples());
        for (from, to) in pixels.zip(frame.as_chunks_mut::<TO>().0.chunks_exact_mut(channels)) {
            for (sample, source) in to.iter_mut().zip(sources) {
                let bytes: [u8; FROM] = from.get(source).copied().unwrap_or([u8::MAX; FROM]);
                // Repeating a lone byte multiplies it by 257, which keeps white white.
                *sample = std::array::from_fn(|byte| bytes[(TO - 1 - byte).min(FROM - 1)]);
            }
        }
    }
}
