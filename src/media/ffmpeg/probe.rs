//! What `ffprobe` says of a file.

use std::path::Path;

use serde::{Deserialize, de::DeserializeOwned};

use super::{names, process::Invocation};
use crate::media::{Chroma, Colour, MediaError, Pixels, Range};

/// Containers with an index and unbroken timestamps, in which a seek can be trusted.
const INDEXED: [&str; 5] = ["mov", "matroska", "nut", "mxf", "avi"];

/// The bytes that are quick to read through. Within them, each packet's time is looked at.
const SMALL_FILE: u64 = 32 << 20;
const PACKETS_OF_SMALL_FILE: usize = 5000;
const PACKETS_OF_LARGE_FILE: usize = 120;

/// `ffprobe` writes many numbers as strings.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Text(pub String);

impl Text {
    pub fn number(&self) -> Option<f64> {
        self.0.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The tag, unless it says that there is none.
    fn tag(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|tag| !["", "unknown", "unspecified", "reserved"].contains(tag))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Stream {
    pub codec_name: String,
    pub width: u32,
    pub height: u32,
    pub channels: u32,
    pub time_base: String,
    pub r_frame_rate: String,
    pub avg_frame_rate: String,
    pub start_pts: Option<i64>,
    pub duration: Text,

    pub color_space: Text,
    pix_fmt: String,
    color_range: Text,
    color_primaries: Text,
    color_transfer: Text,
    chroma_location: Text,
    field_order: String,
    has_b_frames: u32,
    tags: Tags,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Tags {
    #[serde(alias = "ALPHA_MODE")]
    alpha_mode: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Format {
    format_name: String,
    pub start_time: Text,
    pub duration: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Packet {
    pub pts: Option<i64>,
    pub dts: Option<i64>,
    pub duration: u64,
    pub flags: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Report {
    streams: Vec<Stream>,
    format: Format,
    packets: Vec<Packet>,
}

fn ask<T: DeserializeOwned>(path: &Path, question: &str) -> Result<T, MediaError> {
    let name: String = path.display().to_string();
    let json: Vec<u8> =
        Invocation::ffprobe().words(question).input(path).output(&name).map_err(|error| match error {
            MediaError::Ffmpeg { reason, .. } => {
                MediaError::unusable(&name, format!("it is truncated, damaged or not a video ({reason})"))
            }
            other => other,
        })?;
    // Tags may be in any encoding.
    serde_json::from_str(&String::from_utf8_lossy(&json)).map_err(|error| MediaError::Ffmpeg {
        name,
        reason: format!("ffprobe's answer is not understood: {error}"),
    })
}

pub(super) fn audio_tracks(path: &Path) -> Result<Vec<Stream>, MediaError> {
    Ok(ask::<Report>(path, "-select_streams a -show_entries stream=codec_name,channels")?.streams)
}

/// Reads the whole file, though it decodes nothing.
pub(super) fn all_packets(path: &Path) -> Result<Vec<Packet>, MediaError> {
    Ok(ask::<Report>(path, "-select_streams V:0 -show_entries packet=pts,dts,duration")?.packets)
}

/// The first video track that is not cover art.
pub(super) struct Probe {
    pub stream: Stream,
    pub format: Format,
    /// Its first packets.
    pub packets: Vec<Packet>,
    /// Whether there may be more.
    pub is_sample: bool,
}

impl Probe {
    pub fn of(path: &Path) -> Result<Self, MediaError> {
        let is_small: bool = path.metadata().is_ok_and(|file| file.len() <= SMALL_FILE);
        let most: usize = if is_small { PACKETS_OF_SMALL_FILE } else { PACKETS_OF_LARGE_FILE };
        let question = format!(
            "-select_streams V:0 -read_intervals %+#{most} -show_streams -show_format \
             -show_entries packet=pts,dts,duration,flags"
        );
        let Report { streams, format, packets } = ask(path, &question)?;
        let stream = streams
            .into_iter()
            .next()
            .ok_or_else(|| MediaError::unusable(path.display(), "it has no video"))?;
        Ok(Self { stream, format, is_sample: packets.len() >= most, packets })
    }

    /// FFmpeg's first name for the container.
    pub fn container(&self) -> &str {
        self.format.format_name.split(',').next().unwrap_or_default()
    }

    pub fn is_indexed(&self) -> bool {
        // AVI has no times for frames that are stored out of order.
        INDEXED.contains(&self.container()) && !(self.container() == "avi" && self.stream.has_b_frames > 0)
    }

    pub fn is_interlaced(&self) -> bool {
        // DV says so only in its frames.
        ["tt", "bb", "tb", "bt"].contains(&self.stream.field_order.as_str())
            || self.stream.codec_name == "dvvideo"
    }

    /// The decoder that sees WebM's alpha, which FFmpeg's own ones pass over.
    pub fn alpha_decoder(&self) -> Option<&'static str> {
        match (self.stream.tags.alpha_mode.as_str(), self.stream.codec_name.as_str()) {
            ("1", "vp8") => Some("libvpx"),
            ("1", "vp9") => Some("libvpx-vp9"),
            _ => None,
        }
    }

    /// What to ask the decoder for.
    pub fn pixels(&self) -> Pixels {
        let foreign: bool = self.stream.color_space.tag().is_some_and(|tag| names::matrix(tag).is_none());
        match names::pixels(&self.stream.pix_fmt) {
            gray @ Pixels::Yuv { chroma: Chroma::Gray, .. } => gray,
            // FFmpeg applies the rare matrices that we do not know.
            Pixels::Yuv { bits, alpha, .. } if foreign => {
                Pixels::Rgb { bits: bits.next_multiple_of(8), alpha }
            }
            Pixels::Yuv { chroma, bits, alpha } => {
                Pixels::Yuv { chroma, bits, alpha: alpha || self.alpha_decoder().is_some() }
            }
            rgb => rgb,
        }
    }

    pub fn colour(&self) -> Colour {
        let stream: &Stream = &self.stream;
        // Players go by the stored size, whichever way up it is shown.
        let assumed = Colour::untagged(stream.width, stream.height);
        let full: bool = match stream.color_range.tag() {
            Some(range) => range == "pc",
            None => stream.pix_fmt.starts_with("yuvj") || stream.pix_fmt.starts_with("gray"),
        };
        Colour {
            matrix: names::matrix(&stream.color_space.0).unwrap_or(assumed.matrix),
            range: if full { Range::Full } else { Range::Limited },
            primaries: stream.color_primaries.tag().map(str::to_owned),
            transfer: stream.color_transfer.tag().map(str::to_owned),
            siting: names::siting(&stream.chroma_location.0).unwrap_or(assumed.siting),
        }
    }
}
