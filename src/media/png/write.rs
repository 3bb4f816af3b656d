//! Encoding PNG frames.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, BufWriter},
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, PixelDimensions, Unit};
use tempfile::TempDir;

use super::{MOST_THREADS, Pattern, tags};
use crate::media::{
    FrameWriter, MediaError, Pixels, Video, WriteOptions,
    pending::{PendingFile, Protected, unfinished},
    system,
};

fn as_png(source: &Video) -> Video {
    let bits: u32 = source.pixels.bits().next_multiple_of(8);
    Video { pixels: Pixels::Rgb { bits, alpha: source.pixels.has_alpha() }, ..source.clone() }
}

fn encode(video: &Video, frame: &[u8], file: &File) -> io::Result<()> {
    let mut encoder = Encoder::new(BufWriter::new(file), video.width, video.height);
    encoder.set_color(if video.pixels.has_alpha() { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_compression(Compression::Fast);
    let (across, down) = video.pixel_aspect;
    // FFmpeg, which is what reads these as video, takes the two numbers for a pixel's shape.
    let density = PixelDimensions { xppu: across, yppu: down, unit: Unit::Unspecified };
    encoder.set_pixel_dims((across != down).then_some(density));
    let mut samples = Cow::Borrowed(frame);
    if video.pixels.bits() == 16 {
        encoder.set_depth(BitDepth::Sixteen);
        samples.to_mut().as_chunks_mut::<2>().0.iter_mut().for_each(|sample| sample.reverse());
    }
    let write = || -> Result<(), EncodingError> {
        let mut writer = encoder.write_header()?;
        if let Some(chunk) = tags::chunk(&video.colour) {
            writer.write_chunk(png::chunk::cICP, &chunk)?;
        }
        writer.write_image_data(&samples)?;
        writer.finish()
    };
    Ok(write()?)
}

/// The folders that an output had to make, innermost first. Those still empty go when it is dropped.
struct MadeFolders(Vec<PathBuf>);

impl Drop for MadeFolders {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

/// One PNG a frame. They gather in a hidden folder, and move to their names when all are there.
pub(in crate::media) struct FramesWriter {
    video: Video,
    pattern: Pattern,
    protected: Protected,
    first: u64,
    /// Whether this run makes the sequence's end, so that an older, longer one must not stick out.
    owns_the_end: bool,
    written: AtomicU64,
    // Dropped in this order.
    gathering: TempDir,
    _made: MadeFolders,
}

impl FramesWriter {
    pub fn new(
        pattern: Pattern,
        protected: Protected,
        source: &Video,
        options: &WriteOptions,
    ) -> Result<Self, MediaError> {
        let folder: &Path = pattern.folder();
        let failed = |error| MediaError::write(folder.display(), error);
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        let made = MadeFolders(missing.map(Path::to_owned).collect());
        fs::create_dir_all(folder).map_err(failed)?;

        // Only this run's own numbers count, so that ranges of one render can share a folder.
        let first: u64 = options.start.saturating_add(1);
        let numbers = first..first.saturating_add(options.frames.unwrap_or(u64::MAX));
        for (_, file) in pattern.existing().map_err(failed)?.iter().filter(|(n, _)| numbers.contains(n)) {
            protected.check(file)?;
        }
        Ok(Self {
            video: as_png(source),
            gathering: unfinished().tempdir_in(folder).map_err(failed)?,
            pattern,
            protected,
            first,
            owns_the_end: options.frames.is_none(),
            written: AtomicU64::new(0),
            _made: made,
        })
    }

    fn gathered(&self, position: u64) -> PathBuf {
        self.gathering.path().join(position.to_string())
    }

    fn destination(&self, position: u64) -> PathBuf {
        self.pattern.path(self.first.saturating_add(position))
    }
}

impl FrameWriter for FramesWriter {
    fn video(&self) -> &Video {
        &self.video
    }

    fn threads(&self) -> usize {
        system::threads(MOST_THREADS)
    }

    fn write(&self, position: u64, frame: &[u8]) -> Result<(), MediaError> {
        File::create(self.gathered(position))
            .and_then(|file| encode(&self.video, frame, &file))
            .map_err(|error| MediaError::write(self.destination(position).display(), error))?;
        self.written.fetch_max(position + 1, Ordering::Relaxed);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), MediaError> {
        let written: u64 = self.written.load(Ordering::Relaxed);
        let leftovers: Vec<PathBuf> = (written..)
            .map(|position| self.destination(position))
            .take_while(|file| self.owns_the_end && written > 0 && file.is_file())
            .collect();
        // Every name is checked before any is taken.
        let destinations = (0..written).map(|position| self.destination(position));
        destinations.chain(leftovers.iter().cloned()).try_for_each(|file| self.protected.check(&file))?;

        for position in 0..written {
            let file: PathBuf = self.destination(position);
            fs::rename(self.gathered(position), &file)
                .map_err(|error| MediaError::write(file.display(), error))?;
        }
        for file in &leftovers {
            fs::remove_file(file).map_err(|error| MediaError::write(file.display(), error))?;
        }
        if let Some(file) = leftovers.first() {
            log::info!("removed the old sequence's last {} frames, from {}", leftovers.len(), file.display());
        }
        Ok(())
    }
}

/// One PNG of the last frame.
pub(in crate::media) struct LastFrameWriter {
    video: Video,
    output: PendingFile,
    latest: Mutex<Vec<u8>>,
}

impl LastFrameWriter {
    pub fn new(output: PendingFile, source: &Video) -> Self {
        Self { video: as_png(source), output, latest: Mutex::default() }
    }
}

impl FrameWriter for LastFrameWriter {
    fn video(&self) -> &Video {
        &self.video
    }

    fn threads(&self) -> usize {
        1
    }

    fn write(&self, _position: u64, frame: &[u8]) -> Result<(), MediaError> {
        frame.clone_into(&mut self.latest.lock().expect("no write panics"));
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), MediaError> {
        let frame: Vec<u8> = self.latest.into_inner().expect("no write panics");
        if frame.is_empty() {
            return Err(MediaError::NoFrames);
        }
        encode(&self.video, &frame, &self.output.file)
            .map_err(|error| MediaError::write(&self.output.name, error))?;
        self.output.commit()
    }
}
