//! FFmpeg's names for pixel formats and colour tags.

use crate::media::{Chroma, Matrix, Pixels, Range, Siting};

const CHROMAS: [(&str, Chroma); 4] =
    [("411", Chroma::C411), ("420", Chroma::C420), ("422", Chroma::C422), ("444", Chroma::C444)];
const MATRICES: [(&str, Matrix); 4] = [
    ("smpte170m", Matrix::Bt601),
    ("bt470bg", Matrix::Bt601),
    ("bt709", Matrix::Bt709),
    ("bt2020nc", Matrix::Bt2020),
];
const SITINGS: [(&str, Siting); 3] =
    [("center", Siting::Centre), ("left", Siting::Left), ("topleft", Siting::TopLeft)];

fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, entry)| *entry == value).map_or("", |(name, _)| name)
}

fn value_in<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(entry, _)| *entry == name).map(|&(_, value)| value)
}

pub(super) fn matrix_name(matrix: Matrix) -> &'static str {
    name_in(&MATRICES, matrix)
}

pub(super) fn matrix(name: &str) -> Option<Matrix> {
    value_in(&MATRICES, name)
}

pub(super) fn siting_name(siting: Siting) -> &'static str {
    name_in(&SITINGS, siting)
}

pub(super) fn siting(name: &str) -> Option<Siting> {
    value_in(&SITINGS, name)
}

pub(super) fn range_name(range: Range) -> &'static str {
    match range {
        Range::Limited => "tv",
        Range::Full => "pc",
    }
}

/// The pixel format with the same bytes.
pub(super) fn pixels_name(pixels: Pixels) -> String {
    match pixels {
        Pixels::Rgb { bits: 8, alpha } => if alpha { "rgba" } else { "rgb24" }.to_owned(),
        Pixels::Rgb { alpha, .. } => if alpha { "rgba64le" } else { "rgb48le" }.to_owned(),
        Pixels::Yuv { chroma, bits, alpha } => {
            // A Y4M header can name depths that FFmpeg has no format for, but then nothing else reads it.
            let depth: String = if bits > 8 { format!("{bits}le") } else { String::new() };
            match chroma {
                Chroma::Gray => format!("gray{depth}"),
                _ => format!("yuv{}{}p{depth}", if alpha { "a" } else { "" }, name_in(&CHROMAS, chroma)),
            }
        }
    }
}

/// The pixels of ours that hold a format's values without loss.
pub(super) fn pixels(name: &str) -> Pixels {
    let name: &str = name.strip_suffix("le").or(name.strip_suffix("be")).unwrap_or(name);
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let depth = |digits: &str| -> u32 {
        match digits {
            "" => 8,
            _ => digits.parse().ok().filter(|bits| (8..=16).contains(bits)).unwrap_or(16),
        }
    };
    let yuv = |chroma: Chroma, bits: u32| Pixels::Yuv { chroma, bits, alpha: is(&["yuva"]) };
    if let Some((layout, digits)) = name.strip_prefix("yuv").and_then(|rest| rest.split_once('p')) {
        let chroma: Chroma = match layout.trim_start_matches(['a', 'j']) {
            "410" => Chroma::C420,
            layout => value_in(&CHROMAS, layout).unwrap_or(Chroma::C444),
        };
        return yuv(chroma, depth(digits));
    }
    match name {
        "nv12" | "nv21" => yuv(Chroma::C420, 8),
        "p010" => yuv(Chroma::C420, 10),
        "yuyv422" | "uyvy422" | "yvyu422" | "nv16" => yuv(Chroma::C422, 8),
        _ if is(&["gray"]) => yuv(Chroma::Gray, depth(&name[4..])),
        _ => {
            let planar_and_deep: bool = is(&["gbr"]) && !name.ends_with('p');
            let deep: bool = planar_and_deep
                || is(&["x2", "xyz"])
                || ["16", "32", "48", "64"].iter().any(|bits| name.ends_with(bits));
            let alpha: bool = is(&["rgba", "bgra", "argb", "abgr", "gbrap", "ya", "pal8"]);
            Pixels::Rgb { bits: if deep { 16 } else { 8 }, alpha }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_maps_to_one_that_holds_it() {
        for (theirs, ours) in [
            ("yuv420p", "yuv420p"),
            ("yuvj422p", "yuv422p"),
            ("yuv440p10be", "yuv444p10le"),
            ("yuva444p12le", "yuva444p12le"),
            ("uyvy422", "yuv422p"),
            ("gray", "gray"),
            ("gray16be", "gray16le"),
            ("grayf32le", "gray16le"),
            ("ya8", "rgba"),
            ("ya16be", "rgba64le"),
            ("bgr0", "rgb24"),
            ("rgb565le", "rgb24"),
            ("gbrp", "rgb24"),
            ("gbrp10le", "rgb48le"),
            ("gbrapf32le", "rgba64le"),
            ("monob", "rgb24"),
        ] {
            assert_eq!(pixels_name(pixels(theirs)), ours);
        }
    }
}
