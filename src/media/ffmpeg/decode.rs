//! Decoding any file into a pipe, from any frame on.

use std::{
    io::{BufRead, Read},
    path::{Path, PathBuf},
    sync::Mutex,
};

use super::{
    complaints::Complaint,
    names,
    probe::Probe,
    process::{Invocation, Leash, Process},
    truncation,
};
use crate::{
    effects::Rate,
    media::{
        Chroma, FrameReader, MediaError, Pixels, ReadOptions, Video,
        video::check_size,
        y4m::{Header, read_frame},
    },
};

/// How many seconds before a frame to aim each try at seeking. The last resort is the file's start.
const RUN_UPS: [f64; 2] = [0.5, 20.0];
/// So few frames are read sooner than a second decoder starts.
const FRAMES_WORTH_A_SEEK: u64 = 16;

pub(in crate::media) struct Reader {
    source: Source,
    video: Video,
    decoder: Mutex<Option<Decoder>>,
}

/// A file, and the grid that its frames are put on.
struct Source {
    path: PathBuf,
    name: String,
    probe: Probe,
    rate: Rate,
    leash: Leash,
}

/// What a decoder is to send.
#[derive(Clone, Copy)]
struct Request {
    pixels: Pixels,
    /// Raw frames of this size. Without one they come as Y4M, whose header tells the size.
    size: Option<(u32, u32)>,
    first: u64,
    /// How many seconds before `first` to seek to.
    run_up: Option<f64>,
}

struct Decoder {
    process: Process,
    is_y4m: bool,
    next: u64,
    /// Whether a frame has been taken from it.
    started: bool,
}

impl Reader {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, MediaError> {
        let name: String = path.display().to_string();
        let probe = Probe::of(path)?;
        check_size(&name, probe.stream.width, probe.stream.height)?;
        truncation::check(path, probe.container())?;
        if probe.is_interlaced() {
            log::warn!("{name} is interlaced; deinterlacing it at the same frame rate");
        }
        if options.rate.is_some() {
            log::warn!("--input-fps is ignored: {name} has its own rate; --fps blends to another");
        }
        let (rate, pixels, mut colour) = (probe.rate(path)?, probe.pixels(), probe.colour());
        options.correct(&mut colour);
        let frames: Option<u64> =
            probe.seconds().map(|seconds| (seconds * rate.per_second()).round().max(1.0) as u64);
        let source = Source { path: path.to_owned(), name, probe, rate, leash: Leash::default() };

        // Only the decoder knows the size after rotation and cropping, and Y4M is how it tells us.
        // FFmpeg 5.1 miscounts the bytes of deep chroma rows if the width is odd.
        let is_even: bool = (source.probe.stream.width | source.probe.stream.height).is_multiple_of(2);
        let fits_y4m: bool =
            matches!(pixels, Pixels::Yuv { alpha: false, bits, .. } if bits == 8 || (is_even && bits != 14));
        let gray = Pixels::Yuv { chroma: Chroma::Gray, bits: 8, alpha: false };
        let request =
            Request { pixels: if fits_y4m { pixels } else { gray }, size: None, first: 0, run_up: None };
        let mut decoder: Decoder = source.spawn(request)?;
        if !decoder.has_output(&source)? {
            return Err(MediaError::damaged(&source.name, "it has no frame that can be decoded"));
        }
        let header = Header::read(&source.name, &mut decoder.process.stdout)?;
        let video = Video { pixels, rate, colour, frames, ..header.video };
        Ok(Self { source, video, decoder: Mutex::new(fits_y4m.then_some(decoder)) })
    }

    /// A decoder that is about to give frame `first`, or `None` if the input ends before it.
    fn seek(&self, first: u64) -> Result<Option<Decoder>, MediaError> {
        let (source, video) = (&self.source, &self.video);
        let request =
            Request { pixels: video.pixels, size: Some((video.width, video.height)), first, run_up: None };
        let seconds: f64 = video.rate.seconds(first);
        for run_up in RUN_UPS.into_iter().filter(|&run_up| source.probe.is_indexed() && run_up < seconds) {
            let mut decoder: Decoder = source.spawn(Request { run_up: Some(run_up), ..request })?;
            match decoder.has_output(source) {
                Ok(true) => return Ok(Some(decoder)),
                Ok(false) if Some(first) >= video.frames && video.frames.is_some() && run_up > RUN_UPS[0] => {
                    return Ok(None);
                }
                // It landed too late, or on something that does not decode by itself.
                _ => {}
            }
        }
        let mut decoder: Decoder = source.spawn(request)?;
        Ok(decoder.has_output(source)?.then_some(decoder))
    }
}

impl Source {
    fn spawn(&self, request: Request) -> Result<Decoder, MediaError> {
        // A new filter graph would forget the grid when the size changes part way.
        let mut ffmpeg = Invocation::ffmpeg().words("-reinit_filter 0");
        if self.probe.is_indexed() {
            // Frames keep their own times, so that a seek cannot move the grid. Elsewhere FFmpeg is left
            // to mend the breaks in time that joined recordings have.
            ffmpeg = ffmpeg.words("-copyts");
        }
        if let Some(run_up) = request.run_up {
            let time: f64 = self.probe.delay() + self.rate.seconds(request.first) - run_up;
            ffmpeg = ffmpeg.words(format!("-noaccurate_seek -ss {time:.6}"));
        }
        if let Some(decoder) = self.probe.alpha_decoder() {
            ffmpeg = ffmpeg.args(["-c:v", decoder]);
        }
        let pipe: &str = if request.size.is_some() { "rawvideo" } else { "yuv4mpegpipe -strict -1" };
        let process: Process = ffmpeg
            .input(&self.path)
            .args(["-map", "0:V:0", "-vf", &self.filters(request)])
            .words(format!("-r {} -threads 1 -f {pipe} pipe:1", self.rate))
            .spawn(&self.name)?;
        self.leash.hold(&process);
        Ok(Decoder { process, is_y4m: request.size.is_none(), next: request.first, started: false })
    }

    fn filters(&self, Request { pixels, size, first, run_up }: Request) -> String {
        let (probe, rate) = (&self.probe, self.rate);
        // This leaves frames untouched unless they differ from what was asked for.
        let size: String = size.map_or("iw:ih".to_owned(), |(width, height)| format!("{width}:{height}"));
        let mut scale = format!("scale={size}:interl=-1:flags=bicubic+accurate_rnd+full_chroma_int");
        if let Pixels::Yuv { .. } = pixels {
            let range: &str = names::range_name(probe.colour().range);
            scale += &format!(":in_range={range}:out_range={range}");
        }
        let mut filters: Vec<String> = vec![scale, format!("format={}", names::pixels_name(pixels))];
        filters.push(match probe.is_indexed() {
            true => format!("setpts=PTS-({})", probe.origin()),
            false => "setpts=PTS-STARTPTS".to_owned(),
        });
        if probe.is_interlaced() {
            filters.push(format!("bwdif=mode=send_frame,format={}", names::pixels_name(pixels)));
        }
        // A last frame with a short or unstated duration ends in the slot where it starts, and `fps` would
        // drop it. So each time is put just before its slot, or just after if the one before had the same
        // slot. That changes nothing for frames, but the end of the stream is rounded up.
        filters.push(format!("settb={}/({}*64)", rate.denominator(), rate.numerator()));
        filters.push("setpts='64*round(PTS/64)+if(eq(round(PTS/64),round(PREV_INPTS/64)),8,-8)'".to_owned());
        // After `fps`, a frame's timestamp is its index.
        match run_up {
            None => filters.push(format!("fps={rate}:eof_action=pass:start_time=0,trim=start_pts={first}")),
            Some(_) => {
                // If the seek landed too late, send every frame past the end, so that the run stops at once.
                let end: u64 = 1 << 52;
                filters
                    .push(format!("fps={rate}:eof_action=pass,setpts='if(lt(STARTPTS,{first}),PTS,{end})'"));
                filters.push(format!("trim=start_pts={first}:end_pts={end}"));
            }
        }
        filters.push("setpts=PTS-STARTPTS".to_owned());
        filters.join(",")
    }

    fn damaged(&self, reason: String) -> MediaError {
        let way_out: &str =
            "to use what remains, pipe it in: ffmpeg -i INPUT -f yuv4mpegpipe - | afterimage render - ...";
        MediaError::damaged(&self.name, format!("{reason}\n{way_out}"))
    }
}

impl Decoder {
    /// Waits until there is more to read or FFmpeg has ended, and fails if it has met damage so far.
    fn has_output(&mut self, source: &Source) -> Result<bool, MediaError> {
        let ended: bool =
            self.process.stdout.fill_buf().map_err(|error| MediaError::read(&source.name, error))?.is_empty();
        if ended {
            self.process.wait()?;
        }
        let mut complaints: Vec<Complaint> = self.process.take_complaints();
        complaints.retain(|complaint| self.started || !complaint.comes_of_joining());
        Complaint::summary(&complaints).map_or(Ok(!ended), |reason| Err(source.damaged(reason)))
    }

    fn read(&mut self, source: &Source, frame: &mut [u8]) -> Result<bool, MediaError> {
        if !self.has_output(source)? {
            let (seconds, promised) = (source.rate.seconds(self.next), source.probe.promised_seconds());
            return match promised.filter(|&promised| promised > source.rate.seconds(self.next + 2)) {
                Some(promised) => {
                    Err(source.damaged(format!("it ends after {seconds:.2} of {promised:.2} seconds")))
                }
                None => Ok(false),
            };
        }
        let pipe = &mut self.process.stdout;
        let read = match self.is_y4m {
            true => read_frame(&source.name, pipe, self.next, frame).map(drop),
            false => {
                pipe.read_exact(frame).map_err(|error| MediaError::in_frame(&source.name, self.next, error))
            }
        };
        if let Err(error) = read {
            // If FFmpeg has died, it knows why.
            self.has_output(source)?;
            return Err(error);
        }
        (self.next, self.started) = (self.next + 1, true);
        Ok(true)
    }
}

impl FrameReader for Reader {
    fn video(&self) -> &Video {
        &self.video
    }

    fn threads(&self) -> usize {
        1
    }

    fn abort(&self) -> bool {
        self.source.leash.pull();
        true
    }

    fn read(&self, index: u64, frame: &mut [u8]) -> Result<bool, MediaError> {
        let mut decoder = self.decoder.lock().expect("no read panics");
        decoder.take_if(|decoder| !(decoder.next..decoder.next + FRAMES_WORTH_A_SEEK).contains(&index));
        if decoder.is_none() {
            *decoder = self.seek(index)?;
        }
        let Some(decoder) = decoder.as_mut() else { return Ok(false) };
        while decoder.next <= index {
            if !decoder.read(&self.source, frame)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
