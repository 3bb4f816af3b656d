//! Writing Y4M to a file or a pipe.

use super::{MARKER, header::Header};
use crate::media::{
    Chroma, Colour, FrameWriter, MediaError, Pixels, Video, WriteOptions, pending::PendingFile, system,
};

pub(in crate::media) struct Writer {
    video: Video,
    output: PendingFile,
}

impl Writer {
    pub fn new(output: PendingFile, source: &Video, options: &WriteOptions) -> Result<Self, MediaError> {
        let mut video: Video = match source.pixels {
            // Y4M has one layout with alpha.
            Pixels::Yuv { chroma: Chroma::C444, bits: 8, .. } => source.clone(),
            Pixels::Yuv { chroma, bits, .. } => source.as_yuv(chroma, bits, false),
            // What every encoder at the other end of a pipe accepts.
            Pixels::Rgb { bits: 8, .. } => source.as_yuv(Chroma::C420, 8, false),
            Pixels::Rgb { bits, .. } => source.as_yuv(Chroma::C444, bits, false),
        };
        // The header cannot name a matrix, so write the one that readers will assume.
        video.colour.matrix = options.matrix.unwrap_or(Colour::untagged(video.width, video.height).matrix);
        system::widen_pipe(&output.file);
        output.write(Header { video: video.clone(), first_field: None }.to_string().as_bytes())?;
        Ok(Self { video, output })
    }
}

impl FrameWriter for Writer {
    fn video(&self) -> &Video {
        &self.video
    }

    /// File systems let one thread write to a file at a time.
    fn threads(&self) -> usize {
        1
    }

    fn write(&self, _position: u64, frame: &[u8]) -> Result<(), MediaError> {
        self.output.write(MARKER)?;
        self.output.write(frame)
    }

    fn abort(&self) -> bool {
        self.output.is_file()
    }

    fn finish(self: Box<Self>) -> Result<(), MediaError> {
        self.output.commit()
    }
}
