//! Choosing the writer for an output.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use super::{
    FrameWriter, Matrix, MediaError, Video, ffmpeg,
    input::extension,
    pending::{PendingFile, Protected},
    png, system, y4m,
};

/// How an output is written.
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    /// Whether to replace an existing output.
    pub overwrite: bool,
    /// The YUV matrix, in place of the one that the source or its size implies.
    pub matrix: Option<Matrix>,
    /// FFmpeg arguments, in place of the default ones for the video encoder.
    pub encoder_args: Option<Vec<String>>,
    /// The input, which is never overwritten and gives the sound.
    pub input: Option<PathBuf>,
    /// The first frame's index in a whole run. It numbers PNGs and cuts the sound.
    pub start: u64,
    /// How many frames there are at most.
    pub frames: Option<u64>,
}

/// What an output's name stands for.
enum Output {
    Stdout,
    Y4m,
    PngFrames(png::Pattern),
    PngLast,
    Ffmpeg(ffmpeg::Container),
}

impl Output {
    fn of(path: &Path) -> Result<Self, MediaError> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        match extension(path).as_str() {
            "y4m" => Ok(Self::Y4m),
            "png" => Ok(png::Pattern::parse(path)?.map_or(Self::PngLast, Self::PngFrames)),
            other => ffmpeg::Container::with_extension(other).map(Self::Ffmpeg).ok_or_else(|| {
                MediaError::Usage(format!(
                    "cannot tell what to write to \"{}\"; end the name in .mp4, .mkv, .mov, .webm, .gif, .y4m \
                     or .png, or give a pattern such as out/%04d.png, or - for Y4M on standard output",
                    path.display()
                ))
            }),
        }
    }
}

/// Refuses a name that says no format. It touches no file.
pub fn check_output(output: &Path) -> Result<(), MediaError> {
    Output::of(output).map(drop)
}

/// Starts an output for frames that come from `source`. The writer chooses its own pixels and colour.
pub fn create(
    output: &Path,
    source: &Video,
    options: &WriteOptions,
) -> Result<Box<dyn FrameWriter>, MediaError> {
    let kind = Output::of(output)?;
    let protected = Protected::of(options)?;
    let pending = || PendingFile::create(output, &protected);
    Ok(match kind {
        Output::Stdout => {
            let name: &str = "standard output";
            if io::stdout().is_terminal() {
                return Err(MediaError::unusable(name, "it is a terminal; pipe it to a program or a file"));
            }
            protected.check_stdout()?;
            let file = system::unbuffered(io::stdout()).map_err(|error| MediaError::write(name, error))?;
            Box::new(y4m::Writer::new(PendingFile::direct(name, file), source, options)?)
        }
        Output::Y4m => Box::new(y4m::Writer::new(pending()?, source, options)?),
        Output::PngFrames(pattern) => Box::new(png::FramesWriter::new(pattern, protected, source, options)?),
        Output::PngLast => Box::new(png::LastFrameWriter::new(pending()?, source)),
        Output::Ffmpeg(container) => Box::new(ffmpeg::Writer::new(pending()?, container, source, options)?),
    })
}
