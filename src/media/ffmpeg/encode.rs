//! Encoding frames from a pipe.

use std::{
    io::Write,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use tempfile::TempDir;

use super::{
    Container,
    audio::Original,
    codec::Codec,
    complaints::Complaint,
    names,
    process::{Invocation, Leash, Process},
};
use crate::media::{
    FrameWriter, MediaError, Pixels, Video, WriteOptions,
    input::Input,
    pending::{PendingFile, folder_of, unfinished},
};

/// Browsers slow a GIF's frames to a tenth of a second if they are shorter than a fiftieth.
const FASTEST_GIF: f64 = 50.0;

pub(in crate::media) struct Writer {
    codec: Codec,
    /// The frames as FFmpeg gets them, which may be larger by a pixel.
    padded: Video,
    has_frames: AtomicBool,
    leash: Leash,
    // The child goes before the files that it writes.
    process: Mutex<Process>,
    /// A GIF's frames wait here until all have had their say in the palette. FFmpeg would keep them in memory.
    spool: Option<TempDir>,
    output: PendingFile,
}

impl Writer {
    pub fn new(
        output: PendingFile,
        container: Container,
        source: &Video,
        options: &WriteOptions,
    ) -> Result<Self, MediaError> {
        let codec = Codec::choose(container, source, options);
        let padded: Video = pad(&codec);
        let original: Option<Original> = match &options.input {
            Some(path) if container != Container::Gif && matches!(Input::of(path)?, Input::Ffmpeg) => {
                Some(Original::of(path)?)
            }
            _ => None,
        };

        let Video { width, height, rate, .. } = padded;
        let mut ffmpeg = Invocation::ffmpeg().words(format!(
            "-f rawvideo -pix_fmt {} -s {width}x{height} -framerate {rate}",
            names::pixels_name(padded.pixels)
        ));
        if let Pixels::Yuv { .. } = padded.pixels {
            ffmpeg = ffmpeg.args(["-chroma_sample_location", names::siting_name(padded.colour.siting)]);
        }
        ffmpeg = ffmpeg.words("-i pipe:0");
        let mut filters: Vec<String> = tags(&padded, original.as_ref());
        filters.extend(codec.filters.clone());

        let mut spool: Option<TempDir> = None;
        if container == Container::Gif {
            if rate.per_second() > FASTEST_GIF {
                log::warn!(
                    "a GIF plays at most {FASTEST_GIF} frames a second, so some of the {rate} are left out"
                );
                filters.push(format!("fps={FASTEST_GIF}:eof_action=pass"));
            }
            let made = unfinished().tempdir_in(folder_of(output.path()));
            let folder: &Path =
                spool.insert(made.map_err(|error| MediaError::write(&output.name, error))?).path();
            ffmpeg = ffmpeg
                .args([
                    "-filter_complex",
                    &(filters.join(",") + ",split[frames][all];[all]palettegen[palette]"),
                ])
                .words("-map [frames] -c:v ffv1 -f nut")
                .file(&folder.join("frames"))
                .words("-map [palette] -c:v png -f nut")
                .file(&folder.join("palette"));
        } else {
            if let Some(original) = &original {
                ffmpeg = original.add_sound(ffmpeg, container, rate, options);
            }
            ffmpeg = ffmpeg
                .args(["-vf", &filters.join(",")])
                .words(container.muxer())
                .args(&codec.arguments)
                .file(output.path());
        }
        let (process, leash) = (ffmpeg.spawn(&output.name)?, Leash::default());
        leash.hold(&process);
        let process = Mutex::new(process);
        Ok(Self { codec, padded, has_frames: AtomicBool::new(false), leash, process, spool, output })
    }

    /// Repeats the last column and row. FFmpeg's `pad` would first cut them off, to whole chroma samples.
    fn pad_frame(&self, mut frame: &[u8]) -> Vec<u8> {
        let mut padded: Vec<u8> = Vec::with_capacity(self.padded.frame_bytes() as usize);
        for ([row_bytes, rows], [wider, taller]) in self.codec.video.planes().zip(self.padded.planes()) {
            let plane: &[u8];
            (plane, frame) = frame.split_at((row_bytes * rows) as usize);
            let rows = plane.chunks(row_bytes as usize);
            for row in rows.clone().chain(rows.rev()).take(taller as usize) {
                padded.extend_from_slice(row);
                padded.extend_from_slice(&row[row.len() - (wider - row_bytes) as usize..]);
            }
        }
        padded
    }
}

fn pad(codec: &Codec) -> Video {
    let mut video: Video = codec.video.clone();
    if let (Pixels::Yuv { chroma, .. }, true) = (video.pixels, codec.needs_even_size) {
        let [across, down] = chroma.block().map(|side| side.min(2));
        (video.width, video.height) =
            (video.width.next_multiple_of(across), video.height.next_multiple_of(down));
    }
    if video != codec.video {
        let Video { width, height, .. } = codec.video;
        log::warn!(
            "the codec needs an even size, so {width}x{height} is padded to {}x{}",
            video.width,
            video.height
        );
    }
    video
}

/// Filters that only label the frames. Unlike `-colorspace` and its kin, they never convert in any version.
fn tags(video: &Video, original: Option<&Original>) -> Vec<String> {
    let colour = &video.colour;
    let (across, down) = video.pixel_aspect;
    let mut filters: Vec<String> = vec![format!("setsar={across}/{down}:max=65535")];
    if let Pixels::Yuv { .. } = video.pixels {
        // BT.601 has two names. Keep the input's.
        let theirs = original.map(|original| original.probe.stream.color_space.0.as_str());
        let matrix = theirs.filter(|name| names::matrix(name) == Some(colour.matrix));
        let matrix: &str = matrix.unwrap_or(names::matrix_name(colour.matrix));
        filters.push(format!("setparams=colorspace={matrix}:range={}", names::range_name(colour.range)));
    }
    filters.extend(colour.primaries.iter().map(|name| format!("setparams=color_primaries={name}")));
    filters.extend(colour.transfer.iter().map(|name| format!("setparams=color_trc={name}")));
    filters
}

/// Lets an encoder end. Some versions exit 0 after failing to write, so what it said counts too.
fn finish(process: &mut Process) -> Result<(), MediaError> {
    process.wait()?;
    let mut complaints: Vec<Complaint> = process.take_complaints();
    complaints.retain(Complaint::concerns_writing);
    Complaint::summary(&complaints).map_or(Ok(()), |reason| Err(process.failure(reason)))
}

impl FrameWriter for Writer {
    fn video(&self) -> &Video {
        &self.codec.video
    }

    fn threads(&self) -> usize {
        1
    }

    fn write(&self, _position: u64, frame: &[u8]) -> Result<(), MediaError> {
        let padded: Option<Vec<u8>> = (self.padded != self.codec.video).then(|| self.pad_frame(frame));
        let mut process = self.process.lock().expect("no write panics");
        let bytes: &[u8] = padded.as_deref().unwrap_or(frame);
        if process.stdin.as_mut().is_none_or(|pipe| pipe.write_all(bytes).is_err()) {
            finish(&mut process)?;
            return Err(process.failure("it stopped before the last frame".to_owned()));
        }
        self.has_frames.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn abort(&self) -> bool {
        self.leash.pull();
        true
    }

    fn finish(self: Box<Self>) -> Result<(), MediaError> {
        if !self.has_frames.load(Ordering::Relaxed) {
            return Err(MediaError::NoFrames);
        }
        finish(&mut self.process.lock().expect("no write panics"))?;
        if let Some(spool) = &self.spool {
            let ffmpeg = Invocation::ffmpeg()
                .input(&spool.path().join("frames"))
                .input(&spool.path().join("palette"))
                .words("-filter_complex paletteuse=diff_mode=rectangle")
                .words(Container::Gif.muxer())
                .args(&self.codec.arguments)
                .file(self.output.path());
            finish(&mut ffmpeg.spawn(&self.output.name)?)?;
        }
        self.output.commit()
    }
}
