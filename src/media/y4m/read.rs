//! Reading Y4M: from a file in any order and on many threads, or from a pipe in turn.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Seek},
    sync::Mutex,
};

use super::{
    MARKER,
    deinterlace::Deinterlaced,
    header::{Header, read_line},
};
use crate::media::{FrameReader, MediaError, ReadOptions, Video, system};

/// One thread copies 3 to 5 GB/s out of the page cache, and this many fill the bus to the GPU.
const MOST_THREADS: usize = 8;

pub(in crate::media) fn open(
    name: String,
    file: io::Result<File>,
    options: &ReadOptions,
) -> Result<Box<dyn FrameReader>, MediaError> {
    let mut input = BufReader::new(file.map_err(|error| MediaError::read(&name, error))?);
    system::widen_pipe(input.get_ref());
    let Header { mut video, first_field } = Header::read(&name, &mut input)?;
    video.rate = options.rate.unwrap_or(video.rate);
    options.correct(&mut video.colour);
    if first_field.is_some() {
        log::warn!("{name} is interlaced; deinterlacing it at the same frame rate");
    }

    let stride: u64 = MARKER.len() as u64 + video.frame_bytes();
    let reader: Box<dyn FrameReader> = match even_frames(&mut input, stride) {
        Some((first, length)) => {
            video.frames = Some(length.div_ceil(stride));
            Box::new(FileReader { name, video, file: input.into_inner(), first, stride })
        }
        None => Box::new(PipeReader { name, video, state: Mutex::new((input, 0)) }),
    };
    Ok(match first_field {
        Some(first_field) => Box::new(Deinterlaced { reader, first_field }),
        None => reader,
    })
}

/// Where the frames start and how many bytes they take, if this is a file with a frame every `stride`
/// bytes. Parameters on any earlier frame would have moved the last one, so no scan is needed.
fn even_frames(input: &mut BufReader<File>, stride: u64) -> Option<(u64, u64)> {
    let size: u64 = input.get_ref().metadata().ok().filter(|file| file.is_file())?.len();
    let first: u64 = input.stream_position().ok()?;
    let length: u64 = size.checked_sub(first)?;
    let last: u64 = first + (length / stride).checked_sub(1)? * stride;
    let even: bool = has_marker(input.get_ref(), last).ok()?;
    // A positioned read moves the cursor on some systems.
    input.seek(io::SeekFrom::Start(first)).ok()?;
    even.then_some((first, length))
}

fn has_marker(file: &File, offset: u64) -> io::Result<bool> {
    let mut marker = [0; MARKER.len()];
    system::read_at(file, &mut marker, offset)?;
    Ok(marker == *MARKER)
}

fn no_marker(name: &str, index: u64) -> MediaError {
    MediaError::damaged(name, format!("frame {index} does not start with FRAME"))
}

/// Reads the next frame of a stream, which messages call frame `index`. Returns `false` at a clean end.
pub(in crate::media) fn read_frame(
    name: &str,
    input: &mut impl BufRead,
    index: u64,
    frame: &mut [u8],
) -> Result<bool, MediaError> {
    let line: Vec<u8> = read_line(name, input)?;
    if line.is_empty() {
        return Ok(false);
    }
    if !(line.starts_with(b"FRAME") && line.ends_with(b"\n")) {
        return Err(no_marker(name, index));
    }
    // A read this large bypasses the buffer.
    input.read_exact(frame).map_err(|error| MediaError::in_frame(name, index, error))?;
    Ok(true)
}

struct FileReader {
    name: String,
    /// Its count includes a last frame that is cut short, so that reading that one fails.
    video: Video,
    file: File,
    first: u64,
    stride: u64,
}

impl FrameReader for FileReader {
    fn video(&self) -> &Video {
        &self.video
    }

    fn threads(&self) -> usize {
        system::threads(MOST_THREADS)
    }

    fn read(&self, index: u64, frame: &mut [u8]) -> Result<bool, MediaError> {
        if Some(index) >= self.video.frames {
            return Ok(false);
        }
        let failed = |error| MediaError::in_frame(&self.name, index, error);
        let offset: u64 = self.first + index * self.stride;
        if !has_marker(&self.file, offset).map_err(failed)? {
            return Err(no_marker(&self.name, index));
        }
        system::read_at(&self.file, frame, offset + MARKER.len() as u64).map_err(failed)?;
        Ok(true)
    }
}

struct PipeReader {
    name: String,
    video: Video,
    /// The stream, and the index of its next frame.
    state: Mutex<(BufReader<File>, u64)>,
}

impl FrameReader for PipeReader {
    fn video(&self) -> &Video {
        &self.video
    }

    fn is_pipe(&self) -> bool {
        true
    }

    fn threads(&self) -> usize {
        1
    }

    fn abort(&self) -> bool {
        false
    }

    fn read(&self, index: u64, frame: &mut [u8]) -> Result<bool, MediaError> {
        let (input, next) = &mut *self.state.lock().expect("no read panics");
        assert!(index >= *next, "a pipe cannot go back to frame {index}");
        while *next <= index {
            if !read_frame(&self.name, input, *next, frame)? {
                return Ok(false);
            }
            *next += 1;
        }
        Ok(true)
    }
}
