//! Saving the frame that the window shows.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{
    app::pipeline::Pipeline,
    host::{Frames, Gpu, Readback, Staging},
    media::{self, Pack, WriteOptions},
};

/// Writes the result, at its own size and depth, to the first free `afterimage-NNNN.png` in the working
/// directory.
pub(super) fn save(gpu: &Gpu, frames: &mut Frames, pipeline: &Pipeline) -> Result<PathBuf> {
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("afterimage-{number:04}.png")));
    let path: PathBuf = names.find(|path| path.symlink_metadata().is_err()).context("no name is free")?;
    let writer = media::create(&path, pipeline.video(), &WriteOptions::default())?;
    let pack = Pack::new(gpu.context(), pipeline.frames(), writer.video())?;
    let mut readback = Readback::new(gpu)?;
    // Made last and so dropped first, which waits for the GPU to finish with the two above.
    let mut staging = Staging::new(gpu, "snapshot bytes", writer.video().frame_bytes())?;
    readback
        .submit(frames, &mut staging, |recorder, _, bytes| pack.record(recorder, pipeline.result(), bytes))?;
    writer.write(0, staging.bytes()?)?;
    writer.finish()?;
    Ok(path)
}
