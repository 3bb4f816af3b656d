//! The constant grid that a file's frames are put on.

use std::path::Path;

use super::probe::{Packet, Probe, all_packets};
use crate::{effects::Rate, media::MediaError};

/// How far a declared rate may be from the median interval.
const TOLERANCE: f64 = 0.05;

impl Probe {
    /// The seconds that one unit of a timestamp lasts.
    pub fn tick(&self) -> f64 {
        self.stream.time_base.parse().map_or(0.0, Rate::per_second)
    }

    /// The timestamp of frame 0. A capture that starts between key frames has no picture before the next.
    pub fn origin(&self) -> i64 {
        let start: i64 = self.stream.start_pts.unwrap_or(0);
        match self.packets.iter().position(|packet| packet.flags.starts_with('K')) {
            Some(key @ 1..) => self.packets[key].pts.unwrap_or(start).max(start),
            _ => start,
        }
    }

    /// How many seconds after the file's start frame 0 comes.
    pub fn delay(&self) -> f64 {
        let origin: f64 = self.origin() as f64 * self.tick();
        (origin - self.format.start_time.number().unwrap_or(origin)).max(0.0)
    }

    /// Roughly how long the video lasts.
    pub fn seconds(&self) -> Option<f64> {
        self.stream.duration.number().or_else(|| Some(self.format.duration.number()? - self.delay()))
    }

    /// How long it must last, for containers that state it and that FFmpeg lets break off in silence.
    pub fn promised_seconds(&self) -> Option<f64> {
        match self.container() {
            "ivf" | "mxf" => self.stream.duration.number(),
            _ => None,
        }
    }

    /// The declared rate if the frames bear it out, else the measured one.
    pub fn rate(&self, path: &Path) -> Result<Rate, MediaError> {
        let [base, average] =
            [&self.stream.r_frame_rate, &self.stream.avg_frame_rate].map(|rate| rate.parse().ok());
        let mut intervals = Intervals::between(&self.packets, self.tick());
        // The start speaks for the rest if it runs at the whole file's average. A screen recording that
        // opens on a still desktop does not.
        if self.is_sample && !average.is_some_and(|rate| intervals.bear_out(rate)) {
            intervals = Intervals::between(&all_packets(path)?, self.tick());
        }
        let declared = [base, average].into_iter().flatten().find(|&rate| intervals.bear_out(rate));
        // Matroska stores 60000/1001 as a whole number of nanoseconds, which reads back as 19001/317.
        let declared = declared.map(|rate| standard_rate(rate.per_second(), 1e-5).unwrap_or(rate));
        Ok(declared.or_else(|| intervals.rate()).unwrap_or(Rate::SIXTY))
    }
}

/// The whole or NTSC rate nearest to `rate`, if it is within this share of it.
fn standard_rate(rate: f64, tolerance: f64) -> Option<Rate> {
    let ntsc: u64 = (rate * 1.001).round() as u64;
    let candidates =
        [Rate::new(rate.round() as u64, 1), Rate::new(ntsc * 1000, 1001).filter(|_| ntsc.is_multiple_of(6))];
    let error = |candidate: &Rate| (candidate.per_second() / rate - 1.0).abs();
    candidates
        .into_iter()
        .flatten()
        .filter(|rate| error(rate) < tolerance)
        .min_by(|a, b| error(a).total_cmp(&error(b)))
}

/// The ticks from each frame to the next, shortest first.
struct Intervals {
    ticks: Vec<u64>,
    tick: f64,
}

impl Intervals {
    fn between(packets: &[Packet], tick: f64) -> Self {
        let shown: Option<Vec<i64>> = packets.iter().map(|packet| packet.pts).collect();
        let mut times: Vec<i64> =
            shown.unwrap_or_else(|| packets.iter().filter_map(|packet| packet.dts).collect());
        times.sort_unstable();
        times.dedup();
        let mut ticks: Vec<u64> = times.array_windows().map(|[a, b]| b.abs_diff(*a)).collect();
        if times.is_empty() {
            // A bare stream has no clock, and FFmpeg makes one from these.
            ticks.extend(packets.iter().map(|packet| packet.duration).filter(|&ticks| ticks > 0));
        }
        ticks.sort_unstable();
        Self { ticks, tick }
    }

    fn median(&self) -> Option<f64> {
        self.ticks.get(self.ticks.len().saturating_sub(1) / 2).map(|&ticks| ticks as f64)
    }

    /// Whether the median is this rate's interval. Rounding to ticks, as of 360 fps to milliseconds, is allowed for.
    fn bear_out(&self, rate: Rate) -> bool {
        let ticks: f64 = rate.seconds(1) / self.tick;
        self.median().is_none_or(|median| (median - ticks).abs() <= (TOLERANCE * median).max(0.99))
    }

    /// Averages the intervals near the median, which undoes their rounding.
    fn rate(&self) -> Option<Rate> {
        let median: f64 = self.median()?;
        let reach: f64 = if median > 2.0 { (TOLERANCE * median).max(1.0) } else { 0.0 };
        let near: Vec<f64> =
            self.ticks.iter().map(|&ticks| ticks as f64).filter(|t| (t - median).abs() <= reach).collect();
        let rate: f64 = near.len() as f64 / (near.iter().sum::<f64>() * self.tick);
        standard_rate(rate, 0.005).or_else(|| Rate::new((rate * 1000.0).round() as u64, 1000))
    }
}
