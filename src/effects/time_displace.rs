//! `time-displace`: each pixel shows its own moment.

use std::path::PathBuf;

use super::{
    Effect, Job, Pass, built_in,
    gray_image::GrayImage,
    params::{Kind, Value, choose},
};
use crate::{Result, params, sync::Recorder};

/// How far back each pixel looks, from 0 for the present to 1 for the oldest frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TimeMap {
    /// 0 at the top and 1 at the bottom.
    Rows,
    /// 0 at the left and 1 at the right.
    Columns,
    /// 0 at the centre and 1 at the corners.
    Radial,
    /// The stored values of a gray PNG, stretched to the frame.
    File(PathBuf),
}

impl TimeMap {
    const KEYWORDS: [&str; 3] = ["rows", "columns", "radial"];
    const NAMED: [Self; 3] = [Self::Rows, Self::Columns, Self::Radial];

    /// The position among the keywords, which is the shader's `MAP`.
    fn index(&self) -> usize {
        Self::NAMED.iter().position(|named| named == self).unwrap_or(Self::NAMED.len())
    }
}

impl Value for TimeMap {
    fn kind(&self) -> Kind {
        Kind::KeywordOrFile(&Self::KEYWORDS)
    }

    fn text(&self) -> String {
        if let Self::File(path) = self { path.text() } else { Self::KEYWORDS[self.index()].to_owned() }
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = match choose("map", text, &Self::KEYWORDS) {
            Ok(index) => Self::NAMED[index].clone(),
            Err(_) if text.contains(['.', '/', '\\']) => Self::File(text.into()),
            Err(message) => return Err(format!("{message} (or name a PNG file)")),
        };
        Ok(())
    }
}

params! {
    /// Each pixel from its own moment, interpolated between frames, in linear light.
    pub struct TimeDisplace {
        /// How many frames the map spans.
        frames: u32 = 32, in 1..=1024;
        /// How far back each pixel looks. In a gray PNG, black is the present.
        map: TimeMap = TimeMap::Rows;
    }
}

/// The pass and the map of [`TimeDisplace`].
pub struct TimeDisplaceState {
    pass: Pass,
    map: GrayImage,
}

impl Effect for TimeDisplace {
    const NAME: &'static str = "time-displace";
    const SUMMARY: &'static str = "Each pixel shows its own moment, as in slit-scan";
    type State = TimeDisplaceState;

    fn start() -> TimeDisplaceState {
        let pass = built_in!(Self::NAME, "effects/time_displace", COMBINED_IMAGE_SAMPLER).with_rows(2);
        TimeDisplaceState { pass, map: GrayImage::default() }
    }

    fn history(&self) -> u32 {
        self.frames
    }

    fn load(&self, state: &mut TimeDisplaceState, again: bool) -> Result<bool> {
        if let TimeMap::File(path) = &self.map { state.map.load(path, again) } else { Ok(false) }
    }

    fn record(&self, state: &mut TimeDisplaceState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        let ring = job.input;
        let pass = state.pass.prepare(job, [self.map.index() as u32])?;
        let map = state.map.binding(recorder, ring)?;
        pass.record(recorder, &(self.frames - 1), &[map]);
        Ok(())
    }
}
