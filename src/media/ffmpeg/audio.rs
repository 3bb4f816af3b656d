//! Carrying the input's sound to the output, cut to the frames.

use std::{
    path::{Path, PathBuf},
    thread,
};

use super::{
    Container,
    probe::{Probe, Stream, audio_tracks},
    process::Invocation,
};
use crate::{
    effects::Rate,
    media::{MediaError, WriteOptions},
};

/// The file that the frames were decoded from.
pub(super) struct Original {
    path: PathBuf,
    pub probe: Probe,
    tracks: Vec<Stream>,
}

impl Original {
    pub fn of(path: &Path) -> Result<Self, MediaError> {
        let (probe, tracks) = thread::scope(|scope| {
            let tracks = scope.spawn(|| audio_tracks(path));
            (Probe::of(path), tracks.join().expect("probing does not panic"))
        });
        Ok(Self { path: path.to_owned(), probe: probe?, tracks: tracks? })
    }

    /// Adds the sound as input 1, and the output options that go with it. The frames, input 0, start at
    /// time 0, so the sound is moved to suit.
    pub fn add_sound(
        &self,
        mut ffmpeg: Invocation,
        container: Container,
        rate: Rate,
        options: &WriteOptions,
    ) -> Invocation {
        // Broadcast captures list tracks that they never carry.
        let tracks = || self.tracks.iter().enumerate().filter(|(_, track)| track.channels > 0);
        let unwanted: bool = options.encoder_args.iter().flatten().any(|argument| argument == "-an");
        if unwanted || tracks().next().is_none() {
            return ffmpeg;
        }
        let delay: f64 = self.probe.delay();
        let first_frame: f64 = delay + rate.seconds(options.start);
        ffmpeg = match options.start > 0 && self.probe.is_indexed() {
            true => ffmpeg.words(format!("-ss {first_frame:.6}")),
            false => ffmpeg.words(format!("-itsoffset -{first_frame:.6}")),
        };
        ffmpeg = ffmpeg.input(&self.path);
        if !self.probe.is_indexed() {
            // MPEG-TS counts time from the first of the tracks that are in use, so use the video too.
            ffmpeg = ffmpeg.words("-map 1:V:0 -c copy -t 0 -f null -");
        }
        ffmpeg = ffmpeg.words("-map 0:v -map_metadata 1 -metadata timecode= -map_chapters -1");
        ffmpeg = match options.start {
            // Sound from before the first frame is kept by moving both later again.
            0 => ffmpeg.words(format!("-output_ts_offset {delay:.6}")),
            _ => ffmpeg.words("-ss 0"),
        };
        if let Some(frames) = options.frames {
            ffmpeg = ffmpeg.words(format!("-t {:.6}", rate.seconds(frames)));
        }
        for (output, (input, track)) in tracks().enumerate() {
            let bit_rate: u32 = 96_000 * track.channels;
            let codec: String = match container {
                _ if holds(container, &track.codec_name) => "copy".to_owned(),
                // Opus knows only the plain form of each layout.
                Container::Webm => {
                    format!(
                        "libopus -b:a:{output} {bit_rate} -filter:a:{output} aformat=cl=mono|stereo|quad|5.1|7.1"
                    )
                }
                Container::Mkv => "flac".to_owned(),
                _ => format!("aac -b:a:{output} {bit_rate}"),
            };
            if codec != "copy" {
                log::info!("re-encoding the {} sound, which this container does not hold", track.codec_name);
            }
            ffmpeg = ffmpeg.words(format!("-map 1:a:{input} -c:a:{output} {codec}"));
        }
        ffmpeg
    }
}

/// Whether every FFmpeg can copy this codec into the container, and players expect it there.
fn holds(container: Container, codec: &str) -> bool {
    let common: bool = ["aac", "mp3", "ac3", "eac3", "alac"].contains(&codec);
    let little_pcm: bool = ["pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le"].contains(&codec);
    let pcm: bool = little_pcm || ["pcm_s16be", "pcm_s24be", "pcm_s32be"].contains(&codec);
    match container {
        Container::Mp4 => common || codec == "opus",
        Container::Mov => common || pcm,
        Container::Mkv => {
            common || pcm || ["opus", "vorbis", "flac", "mp2", "dts", "truehd"].contains(&codec)
        }
        Container::Webm => ["opus", "vorbis"].contains(&codec),
        Container::Gif => false,
    }
}
