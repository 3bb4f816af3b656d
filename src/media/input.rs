//! Choosing the reader for an input.

use std::{
    fs::File,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use super::{Colour, FrameReader, Matrix, MediaError, Range, ffmpeg, png, system, y4m};
use crate::effects::Rate;

/// What the user knows better than the input does.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The rate of PNG frames, which is otherwise 60, or of Y4M in place of its header's.
    pub rate: Option<Rate>,
    /// The YUV matrix.
    pub matrix: Option<Matrix>,
    /// The YUV range.
    pub range: Option<Range>,
}

impl ReadOptions {
    pub(super) fn correct(&self, colour: &mut Colour) {
        colour.matrix = self.matrix.unwrap_or(colour.matrix);
        colour.range = self.range.unwrap_or(colour.range);
    }
}

/// What an input's name stands for.
pub(super) enum Input {
    Stdin,
    Y4m,
    Png(Vec<PathBuf>),
    Ffmpeg,
}

impl Input {
    pub(super) fn of(path: &Path) -> Result<Self, MediaError> {
        if path == Path::new("-") {
            return Ok(Self::Stdin);
        }
        // A name that exists is that file, even if it looks like a pattern.
        let metadata = match path.metadata() {
            Ok(metadata) => metadata,
            Err(error) => {
                let pattern = png::Pattern::parse(path)?;
                return Ok(Self::Png(pattern.ok_or(MediaError::read(path.display(), error))?.sequence()?));
            }
        };
        Ok(match extension(path).as_str() {
            _ if metadata.is_dir() => Self::Png(png::frames_in(path)?),
            // A named pipe can be read only once, so it cannot be probed.
            _ if !metadata.is_file() => Self::Y4m,
            "y4m" => Self::Y4m,
            "png" if !png::is_animated(path) => Self::Png(vec![path.to_owned()]),
            _ => Self::Ffmpeg,
        })
    }
}

/// A file's extension in lower case, or nothing.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Opens `-` (Y4M on standard input), a Y4M file, a PNG, a pattern or folder of PNGs, or anything
/// that FFmpeg decodes.
pub fn open(input: &Path, options: &ReadOptions) -> Result<Box<dyn FrameReader>, MediaError> {
    match Input::of(input)? {
        Input::Stdin if io::stdin().is_terminal() => {
            Err(MediaError::unusable("standard input", "it is a terminal; pipe Y4M into it"))
        }
        Input::Stdin => y4m::open("standard input".to_owned(), system::unbuffered(io::stdin()), options),
        Input::Y4m => y4m::open(input.display().to_string(), File::open(input), options),
        Input::Png(files) => Ok(Box::new(png::Reader::open(files, options)?)),
        Input::Ffmpeg => Ok(Box::new(ffmpeg::Reader::open(input, options)?)),
    }
}
