//! The pass that reads every frame of a mean, for weighted blur and for changing rate.

use super::{Job, Pass, built_in, table::Table};
use crate::{
    Result,
    history::{MAX_HISTORY, Transfer},
    sync::Recorder,
};

const MOST: usize = MAX_HISTORY as usize;

pub(super) struct WeightedMean {
    pass: Pass,
    table: Table<MOST>,
}

impl WeightedMean {
    pub(super) fn new(name: &'static str) -> Self {
        Self {
            pass: built_in!(name, "effects/weighted_mean", UNIFORM_BUFFER).with_rows(2),
            table: Table::default(),
        }
    }

    /// Averages the newest `count` frames, where `weight` gives that of each age. Not all are zero.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        job: Job<'_>,
        count: u32,
        weight: impl Fn(u32) -> f64,
    ) -> Result<()> {
        let mut weights = [0.0f64; MOST];
        let weights: &mut [f64] = &mut weights[..count as usize];
        weights.iter_mut().zip(0..).for_each(|(slot, age)| *slot = weight(age));
        let heaviest: usize =
            (0..weights.len()).rev().max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
        // Dividing by the largest first keeps the total finite.
        let largest: f64 = weights[heaviest];
        let total: f64 = weights.iter().map(|weight| weight / largest).sum();
        // In HDR, the rounding of a bright anchor that has little weight would swamp dark frames.
        let frames = job.input.desc();
        let is_hdr: bool = frames.transfer != Transfer::Srgb || frames.format.max_code().is_none();
        let anchor: usize = if is_hdr { heaviest } else { 0 };
        let mut shares = [0.0f32; MOST];
        let others = weights[..anchor].iter().chain(&weights[anchor + 1..]);
        shares.iter_mut().zip(others).for_each(|(share, weight)| *share = (weight / largest / total) as f32);

        let (ring, others) = (job.input, count - 1);
        let pass = self.pass.prepare(job, [others % 4, (anchor == 0).into(), (others >= 4).into()])?;
        let table = self.table.update(recorder, ring, &shares[..count.next_multiple_of(4) as usize])?;
        pass.record(recorder, &[anchor as u32, others / 4], &[table]);
        Ok(())
    }
}
