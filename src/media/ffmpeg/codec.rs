//! Which encoder an output gets, and which pixels it is fed.

use super::names;
use crate::media::{Chroma, Pixels, Video, WriteOptions};

/// Encoders that store RGB and alpha as they come.
const FAITHFUL: [&str; 8] = ["ffv1", "ffvhuff", "huffyuv", "magicyuv", "png", "qtrle", "rawvideo", "utvideo"];
/// Encoders that refuse half a chroma sample.
const EVEN_ONLY: [&str; 5] = ["264", "265", "hevc", "av1", "mpeg2"];

/// A kind of file that FFmpeg writes for us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::media) enum Container {
    Mp4,
    Mkv,
    Mov,
    Webm,
    Gif,
}

impl Container {
    pub fn with_extension(extension: &str) -> Option<Self> {
        let all = [
            ("mp4", Self::Mp4),
            ("mkv", Self::Mkv),
            ("mov", Self::Mov),
            ("webm", Self::Webm),
            ("gif", Self::Gif),
        ];
        all.into_iter().find(|(name, _)| *name == extension).map(|(_, container)| container)
    }

    /// The arguments that choose it, since an unfinished file's name does not.
    pub(super) fn muxer(self) -> &'static str {
        match self {
            Self::Mp4 => "-f mp4 -movflags +faststart",
            Self::Mov => "-f mov -movflags +faststart",
            Self::Mkv => "-f matroska",
            Self::Webm => "-f webm",
            Self::Gif => "-f gif",
        }
    }
}

/// How frames are encoded.
pub(super) struct Codec {
    /// The frames that it takes.
    pub video: Video,
    pub arguments: Vec<String>,
    /// The user's own `-vf`, which must join our filters and not replace them.
    pub filters: Option<String>,
    pub needs_even_size: bool,
}

impl Codec {
    pub fn choose(container: Container, source: &Video, options: &WriteOptions) -> Self {
        let (pixels, mut arguments) = match &options.encoder_args {
            Some(arguments) => (pixels_for(container, arguments, source.pixels), arguments.clone()),
            None => {
                let (pixels, arguments) = default_codec(container, source.pixels);
                (pixels, arguments.split_whitespace().map(str::to_owned).collect())
            }
        };
        let mut video: Video = match pixels {
            Pixels::Yuv { chroma, bits, alpha } => source.as_yuv(chroma, bits, alpha),
            Pixels::Rgb { .. } => Video { pixels, ..source.clone() },
        };
        video.colour.matrix = options.matrix.unwrap_or(video.colour.matrix);
        if let Pixels::Rgb { .. } = source.pixels {
            // These are sRGB's primaries. Untagged, a small picture would be shown with a television's.
            video.colour.primaries.get_or_insert("bt709".to_owned());
            video.colour.transfer.get_or_insert("bt709".to_owned());
        }
        let needs_even_size: bool =
            EVEN_ONLY.iter().any(|name| encoder(container, &arguments).contains(name));
        let filters =
            option(&arguments, &["-vf", "-filter:v"]).and_then(|at| arguments.drain(at - 1..=at).next_back());
        Self { video, arguments, filters, needs_even_size }
    }
}

/// Where the value of the last of these options stands.
fn option(arguments: &[String], names: &[&str]) -> Option<usize> {
    (1..arguments.len()).rfind(|&at| names.contains(&arguments[at - 1].as_str()))
}

/// The encoder that the arguments name, or the one that FFmpeg then picks.
fn encoder(container: Container, arguments: &[String]) -> &str {
    match (option(arguments, &["-c:v", "-codec:v", "-vcodec", "-c"]), container) {
        (Some(at), _) => &arguments[at],
        (None, Container::Webm) => "libvpx-vp9",
        (None, Container::Gif) => "gif",
        (None, _) => "libx264",
    }
}

fn default_codec(container: Container, source: Pixels) -> (Pixels, &'static str) {
    // Browsers play 8-bit 4:2:0 and little else. Deeper footage is for editors, and keeps its chroma.
    let (chroma, bits) = match source {
        Pixels::Yuv { chroma: chroma @ (Chroma::C422 | Chroma::C444), bits: bits @ 9.., .. } => {
            (chroma, bits)
        }
        Pixels::Yuv { bits, .. } => (Chroma::C420, bits),
        Pixels::Rgb { bits, .. } => (Chroma::C420, bits.min(10)),
    };
    let up_to = |most: u32| Pixels::Yuv { chroma, bits: bits.next_multiple_of(2).min(most), alpha: false };
    let vp9: &str = "-c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 3";
    match (container, source.has_alpha()) {
        (Container::Gif, _) => (Pixels::Rgb { bits: 8, alpha: false }, ""),
        (Container::Webm, true) => (Pixels::Yuv { chroma: Chroma::C420, bits: 8, alpha: true }, vp9),
        (Container::Webm, false) => (up_to(12), vp9),
        (Container::Mov, true) => (PRORES_4444, "-c:v prores_ks -profile:v 4444"),
        _ => {
            if bits > 10 {
                log::warn!(
                    "x264 holds 10 of the {bits} bits; for more, give --encoder-args \"-c:v libx265\""
                );
            }
            (up_to(10), "-c:v libx264 -crf 16")
        }
    }
}

const PRORES_4444: Pixels = Pixels::Yuv { chroma: Chroma::C444, bits: 10, alpha: true };

/// What to feed an encoder of the user's choice, so that FFmpeg need not convert or drop alpha unblended.
fn pixels_for(container: Container, arguments: &[String], source: Pixels) -> Pixels {
    if let Some(at) = option(arguments, &["-pix_fmt", "-pix_fmt:v"]) {
        return names::pixels(&arguments[at]);
    }
    let profile = option(arguments, &["-profile:v", "-profile"]).map(|at| arguments[at].as_str());
    match (encoder(container, arguments), source) {
        (name, _) if FAITHFUL.contains(&name) => source,
        ("libx264rgb" | "gif", _) => Pixels::Rgb { bits: 8, alpha: false },
        (name, _) if name.starts_with("prores") => match profile {
            Some("0" | "1" | "2" | "3" | "proxy" | "lt" | "standard" | "hq") => {
                Pixels::Yuv { chroma: Chroma::C422, bits: 10, alpha: false }
            }
            _ if source.has_alpha() => PRORES_4444,
            Some(_) => Pixels::Yuv { chroma: Chroma::C444, bits: 10, alpha: false },
            None => Pixels::Yuv { chroma: Chroma::C422, bits: 10, alpha: false },
        },
        ("libvpx-vp9", _) if source.has_alpha() && container != Container::Mp4 => {
            default_codec(Container::Webm, source).0
        }
        (_, Pixels::Yuv { chroma, bits, .. }) => Pixels::Yuv { chroma, bits, alpha: false },
        (_, Pixels::Rgb { bits, .. }) => {
            Pixels::Yuv { chroma: Chroma::C420, bits: bits.min(10), alpha: false }
        }
    }
}
