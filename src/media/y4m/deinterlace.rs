//! Deinterlacing for Y4M, which must work on a pipe and without FFmpeg.

use crate::media::{FrameReader, MediaError, Video};

/// Keeps the earlier field. A sample of the later one stays if it lies between those above and below
/// it, as still detail mostly does; the teeth of a comb do not, and become the nearer of the two.
pub(super) struct Deinterlaced {
    pub(super) reader: Box<dyn FrameReader>,
    /// The first row of the earlier field.
    pub(super) first_field: usize,
}

impl FrameReader for Deinterlaced {
    fn video(&self) -> &Video {
        self.reader.video()
    }

    fn is_pipe(&self) -> bool {
        self.reader.is_pipe()
    }

    fn threads(&self) -> usize {
        self.reader.threads()
    }

    fn abort(&self) -> bool {
        self.reader.abort()
    }

    fn read(&self, index: u64, frame: &mut [u8]) -> Result<bool, MediaError> {
        // `frame` may be write-combined memory, which is very slow to read back.
        let mut woven: Vec<u8> = vec![0; frame.len()];
        if !self.reader.read(index, &mut woven)? {
            return Ok(false);
        }
        let mut rest: &mut [u8] = &mut woven;
        for [row_bytes, rows] in self.video().planes() {
            let plane: &mut [u8];
            (plane, rest) = rest.split_at_mut((row_bytes * rows) as usize);
            match self.video().pixels.bits() {
                8 => remove_combs::<1>(plane, row_bytes as usize, self.first_field),
                _ => remove_combs::<2>(plane, row_bytes as usize, self.first_field),
            }
        }
        frame.copy_from_slice(&woven);
        Ok(true)
    }
}

fn remove_combs<const BYTES: usize>(plane: &mut [u8], row_bytes: usize, first_field: usize) {
    let (samples, _) = plane.as_chunks_mut::<BYTES>();
    let width: usize = row_bytes / BYTES;
    let rows: usize = samples.len() / width;
    let value =
        |sample: [u8; BYTES]| sample.iter().rfold(0, |value: u16, &byte| value << 8 | u16::from(byte));
    for row in (1 - first_field..rows).step_by(2).filter(|_| rows > 1) {
        // The top and bottom rows have one neighbour, which counts twice.
        let (above, below) = (row.abs_diff(1), if row + 1 < rows { row + 1 } else { row - 1 });
        for x in 0..width {
            let [a, here, b] = [above, row, below].map(|row| value(samples[row * width + x]));
            samples[row * width + x].copy_from_slice(&here.clamp(a.min(b), a.max(b)).to_le_bytes()[..BYTES]);
        }
    }
}
