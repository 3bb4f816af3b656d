//! The `cICP` chunk, which says that a PNG is HDR or wide in gamut. Its codes are those of ITU-T H.273.

use png::CodingIndependentCodePoints;

use crate::media::Colour;

const PRIMARIES: [(u8, &str); 3] = [(9, "bt2020"), (11, "smpte431"), (12, "smpte432")];
const TRANSFERS: [(u8, &str); 2] = [(16, "smpte2084"), (18, "arib-std-b67")];
const SRGB: [u8; 2] = [1, 13];

/// The chunk's bytes, unless viewers are right to assume sRGB.
pub(super) fn chunk(colour: &Colour) -> Option<[u8; 4]> {
    let code = |table: &[(u8, &str)], tag: &Option<String>| -> Option<u8> {
        table.iter().find(|(_, name)| tag.as_deref() == Some(name)).map(|&(code, _)| code)
    };
    let primaries: u8 = code(&PRIMARIES, &colour.primaries).unwrap_or(SRGB[0]);
    let transfer: u8 = code(&TRANSFERS, &colour.transfer).unwrap_or(SRGB[1]);
    // The last two say RGB and full range.
    ([primaries, transfer] != SRGB).then_some([primaries, transfer, 0, 1])
}

pub(super) fn apply(chunk: CodingIndependentCodePoints, colour: &mut Colour) {
    let name = |table: &[(u8, &str)], wanted: u8| -> Option<String> {
        table.iter().find(|&&(code, _)| code == wanted).map(|&(_, name)| name.to_owned())
    };
    colour.primaries = name(&PRIMARIES, chunk.color_primaries);
    colour.transfer = name(&TRANSFERS, chunk.transfer_function);
}
