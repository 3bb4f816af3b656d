//! The first line of a Y4M stream.

use std::{
    fmt,
    io::{BufRead, Read},
};

use crate::{
    effects::Rate,
    media::{Chroma, Colour, MediaError, Pixels, Range, Siting, Video, video::check_size},
};

const MAGIC: &str = "YUV4MPEG2";
/// Far beyond any real line. It stops the search for a line end in a file that has none.
const LONGEST_LINE: u64 = 4096;
const LAYOUTS: [(&str, Chroma); 5] = [
    ("mono", Chroma::Gray),
    ("411", Chroma::C411),
    ("420", Chroma::C420),
    ("422", Chroma::C422),
    ("444", Chroma::C444),
];
const SITINGS: [(&str, Siting); 3] =
    [("jpeg", Siting::Centre), ("mpeg2", Siting::Left), ("paldv", Siting::TopLeft)];

/// What the first line says.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::media) struct Header {
    pub video: Video,
    /// If the frames are interlaced, the first row of the earlier field: 0 or 1.
    pub first_field: Option<usize>,
}

/// Reads up to and including a line end. The line is empty at the end of the input.
pub(super) fn read_line(name: &str, input: &mut impl BufRead) -> Result<Vec<u8>, MediaError> {
    let mut line: Vec<u8> = Vec::new();
    input.take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(|error| MediaError::read(name, error))?;
    Ok(line)
}

impl Header {
    pub fn read(name: &str, input: &mut impl BufRead) -> Result<Self, MediaError> {
        let line: Vec<u8> = read_line(name, input)?;
        if line.is_empty() {
            return Err(MediaError::unusable(name, "it is empty"));
        }
        let line = String::from_utf8_lossy(&line);
        let Some(fields) = line.strip_prefix(MAGIC) else {
            let reason: &str = "it does not start with YUV4MPEG2; ffmpeg writes Y4M with -f yuv4mpegpipe";
            return Err(MediaError::unusable(name, reason));
        };
        if !fields.ends_with('\n') {
            return Err(MediaError::damaged(name, "its header has no end"));
        }
        let header = Self::parse(fields).map_err(|reason| MediaError::unusable(name, reason))?;
        check_size(name, header.video.width, header.video.height)?;
        Ok(header)
    }

    fn parse(fields: &str) -> Result<Self, String> {
        let field =
            |key: &str| fields.split_ascii_whitespace().rev().find_map(|field| field.strip_prefix(key));
        let side = |key: &str, what: &str| -> Result<u32, String> {
            let text: &str = field(key).ok_or_else(|| format!("its Y4M header gives no {what}"))?;
            text.parse().ok().filter(|&side| side > 0).ok_or_else(|| format!("{text:?} is not a {what}"))
        };
        let (width, height) = (side("W", "width")?, side("H", "height")?);
        let rate: Rate = match field("F") {
            // The format's way to say "unknown", for which other programs assume 25.
            None | Some("0:0") => "25",
            Some(text) => text,
        }
        .parse()
        .map_err(|error| format!("{error}"))?;
        let layout: &str = field("C").unwrap_or("420jpeg");
        let (pixels, siting) = parse_layout(layout).ok_or_else(|| {
            format!(
                "its pixels are {layout:?}; Y4M has mono, 411, 420, 422, 444 and 444alpha, in 8 to 16 bits"
            )
        })?;
        let full: bool = field("XCOLORRANGE=").is_some_and(|range| range.eq_ignore_ascii_case("full"));
        let range = if full { Range::Full } else { Range::Limited };
        let video = Video {
            width,
            height,
            pixels,
            rate,
            pixel_aspect: field("A").and_then(parse_aspect).unwrap_or((1, 1)),
            colour: Colour { range, siting, ..Colour::untagged(width, height) },
            frames: None,
        };
        let first_field = ["t", "b"].into_iter().position(|order| field("I") == Some(order));
        Ok(Self { video, first_field })
    }
}

fn parse_aspect(text: &str) -> Option<(u32, u32)> {
    let (width, height) = text.split_once(':')?;
    Some((width.parse().ok()?, height.parse().ok()?)).filter(|&(width, height)| width > 0 && height > 0)
}

fn parse_layout(text: &str) -> Option<(Pixels, Siting)> {
    let (rest, chroma) =
        LAYOUTS.iter().find_map(|&(name, chroma)| Some((text.strip_prefix(name)?, chroma)))?;
    let siting = SITINGS.iter().find(|&&(name, _)| chroma == Chroma::C420 && name == rest);
    let alpha: bool = text == "444alpha";
    let bits: u32 = match rest.is_empty() || alpha || siting.is_some() {
        true => 8,
        false => {
            rest.strip_prefix('p').unwrap_or(rest).parse().ok().filter(|bits| (8..=16).contains(bits))?
        }
    };
    Some((Pixels::Yuv { chroma, bits, alpha }, siting.map_or(Siting::Centre, |&(_, siting)| siting)))
}

fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: T) -> Result<&'static str, fmt::Error> {
    table.iter().find(|(_, entry)| *entry == value).map(|(name, _)| *name).ok_or(fmt::Error)
}

/// The line with its end. The pixels must be YUV.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Video { width, height, rate, pixel_aspect: (across, down), ref colour, .. } = self.video;
        let Pixels::Yuv { chroma, bits, alpha } = self.video.pixels else { return Err(fmt::Error) };
        let order: &str = self.first_field.map_or("p", |row| ["t", "b"][row]);
        write!(f, "{MAGIC} W{width} H{height} F{}:{} ", rate.numerator(), rate.denominator())?;
        write!(f, "I{order} A{across}:{down} C{}", name_of(&LAYOUTS, chroma)?)?;
        match (chroma, bits) {
            _ if alpha => write!(f, "alpha"),
            (Chroma::C420, 8) => write!(f, "{}", name_of(&SITINGS, colour.siting)?),
            (_, 8) => Ok(()),
            (Chroma::Gray, _) => write!(f, "{bits}"),
            _ => write!(f, "p{bits}"),
        }?;
        writeln!(f, " XCOLORRANGE={}", if colour.range == Range::Full { "FULL" } else { "LIMITED" })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;
    use crate::media::MAX_SIDE;

    fn read(line: &[u8]) -> Result<Header, MediaError> {
        Header::read("test", &mut &*line)
    }

    #[test]
    fn what_is_left_out_has_its_usual_value() {
        let video: Video = read(b"YUV4MPEG2  H3 W5 A0:0 I? Xanything\r\n").unwrap().video;
        assert_eq!((video.frame_bytes(), video.pixel_aspect), (15 + 2 * 6, (1, 1)));
        assert_eq!((video.rate.per_second(), video.colour.range), (25.0, Range::Limited));
    }

    #[test]
    fn errors_name_their_cause() {
        for (line, cause) in [
            ("", "empty"),
            ("RIFF", "YUV4MPEG2"),
            ("YUV4MPEG2 W2 H2", "truncated"),
            ("YUV4MPEG2 W2\n", "height"),
            ("YUV4MPEG2 W0 H2\n", "width"),
            ("YUV4MPEG2 W-2 H2\n", "width"),
            ("YUV4MPEG2 W2 H2 F30:0\n", "frame rate"),
            ("YUV4MPEG2 W2 H2 C420p17\n", "420p17"),
            ("YUV4MPEG2 W2 H16385\n", "16384"),
        ] {
            let message: String = read(line.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(cause), "{line:?}: {message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_header_reads_back_as_written(
            (width, height) in (1..=MAX_SIDE, 1..=MAX_SIDE),
            (above, below, across, down) in (1..=u32::MAX, 1..=u32::MAX, 1..=u32::MAX, 1..=u32::MAX),
            layout in select(vec![
                "mono", "mono10", "mono16", "411", "420jpeg", "420mpeg2", "420paldv", "420p10", "422", "422p12",
                "444", "444p16", "444alpha",
            ]),
            order in "[ptb]",
            range in "FULL|LIMITED",
        ) {
            let rate = Rate::new(above.into(), below.into()).unwrap();
            let line: String = format!(
                "YUV4MPEG2 W{width} H{height} F{}:{} I{order} A{across}:{down} C{layout} XCOLORRANGE={range}\n",
                rate.numerator(),
                rate.denominator(),
            );
            prop_assert_eq!(read(line.as_bytes()).unwrap().to_string(), line);
        }

        #[test]
        fn any_header_is_refused_or_within_the_limits(
            fields in "( W[0-9]{1,6} H[0-9]{1,6})?( [WHFIACX]?(mono|420|444)?p?[0-9]{0,11}[:.]?[0-9]{0,2}\\PC?){0,3}",
        ) {
            if let Ok(header) = read(format!("YUV4MPEG2{fields}\n").as_bytes()) {
                prop_assert!((1..=8 * u64::from(MAX_SIDE).pow(2)).contains(&header.video.frame_bytes()));
                prop_assert_eq!(read(header.to_string().as_bytes()).unwrap(), header);
            }
        }
    }
}
