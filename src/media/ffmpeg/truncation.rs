//! Holding a file to the length that it states. FFmpeg says nothing of a cut between two packets.

use std::{fs::File, io, path::Path};

use crate::media::{MediaError, system::read_at};

/// The start of the identifier of ASF's File Properties object.
const ASF_PROPERTIES: &[u8] = b"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11";
/// A name and the mark of a number, in FLV's metadata.
const FLV_SIZE: &[u8] = b"\x08filesize\0";
/// How much of a file's start or end is searched.
const WINDOW: u64 = 4096;

/// `format` is FFmpeg's name for the container.
pub(super) fn check(path: &Path, format: &str) -> Result<(), MediaError> {
    let sizes = || -> io::Result<(u64, Option<u64>)> {
        let file = File::open(path)?;
        let size: u64 = file.metadata()?.len();
        Ok((size, stated_size(&file, size, format)?))
    };
    match sizes().map_err(|error| MediaError::read(path.display(), error))? {
        (size, Some(stated)) if size < stated => {
            Err(MediaError::damaged(path.display(), format!("it has {size} bytes of at least {stated}")))
        }
        _ => Ok(()),
    }
}

fn stated_size(file: &File, size: u64, format: &str) -> io::Result<Option<u64>> {
    let mut window: Vec<u8> = vec![0; size.min(WINDOW) as usize];
    read_at(file, &mut window, if format == "gif" { size.saturating_sub(WINDOW) } else { 0 })?;
    let number_after = |key: &[u8], gap: usize| -> Option<[u8; 8]> {
        let at: usize = window.windows(key.len()).position(|bytes| bytes == key)?;
        window.get(at + key.len() + gap..)?.first_chunk().copied()
    };
    Ok(match format {
        "mov" => end_of_chunks(file, size, mp4_box),
        "avi" => end_of_chunks(file, size, riff_chunk),
        "asf" => number_after(ASF_PROPERTIES, 32).map(u64::from_le_bytes).filter(|&size| size != u64::MAX),
        "flv" => number_after(FLV_SIZE, 0).map(|size| f64::from_be_bytes(size) as u64),
        // A GIF states only that it ends with a semicolon.
        "gif" => (window.iter().rfind(|byte| !b"\0\r\n ".contains(byte)) != Some(&b';')).then_some(size + 1),
        _ => None,
    })
}

/// Steps over the outermost chunks, as far as `length` knows them.
fn end_of_chunks(file: &File, size: u64, length: fn(&[u8; 16]) -> Option<u64>) -> Option<u64> {
    let mut end: u64 = 0;
    while end < size {
        let mut header: [u8; 16] = [0; 16];
        read_at(file, &mut header[..(size - end).min(16) as usize], end).ok()?;
        end = end.checked_add(length(&header).filter(|&length| length >= 8)?)?;
    }
    Some(end)
}

fn mp4_box(header: &[u8; 16]) -> Option<u64> {
    // Phones append data of their own, which is no box.
    let known: [&[u8]; 10] =
        [b"ftyp", b"moov", b"mdat", b"moof", b"free", b"skip", b"wide", b"uuid", b"sidx", b"styp"];
    match u32::from_be_bytes(*header.first_chunk()?) {
        _ if !known.contains(&&header[4..8]) => None,
        1 => Some(u64::from_be_bytes(*header.last_chunk()?)),
        length => Some(length.into()),
    }
}

fn riff_chunk(header: &[u8; 16]) -> Option<u64> {
    let length = u32::from_le_bytes(*header.strip_prefix(b"RIFF")?.first_chunk()?);
    // What is written to a pipe cannot go back to fill in its length.
    (length != u32::MAX).then_some(8 + u64::from(length))
}
