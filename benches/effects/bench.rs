//! Measures each case once, under criterion, and remembers the result.

use std::{collections::BTreeMap, path::Path, time::Duration};

use afterimage::{Error, host::Gpu};
use anyhow::Result;
use ash::vk::Extent2D;
use criterion::{Criterion, SamplingMode};
use serde_json::{Value, json};

use crate::{
    bandwidth,
    case::{Case, Running},
};

pub struct Bench {
    pub gpu: Gpu,
    /// Bytes read plus bytes written, in a second.
    pub bandwidth: f64,
    criterion: Criterion,
    measured: BTreeMap<String, Option<Measured>>,
}

/// Times are in microseconds a frame.
#[derive(Clone, Copy)]
pub struct Measured {
    pub median: f64,
    pub p99: f64,
    /// The median CPU time to record the effects.
    pub recording: f64,
    /// Device memory beyond the rings.
    pub state_bytes: u64,
}

impl Bench {
    pub fn new(gpu: Gpu, output: &Path) -> Result<Self> {
        // A software device shares its cores with everything else, so its times scatter more.
        let measuring = Duration::from_millis(if gpu.context().is_software() { 600 } else { 40 });
        let criterion = Criterion::default()
            .output_directory(&output.join("criterion"))
            .sample_size(10)
            .nresamples(2000)
            .warm_up_time(measuring / 4)
            .measurement_time(measuring);
        let mut bench = Self { gpu, bandwidth: 0.0, criterion, measured: BTreeMap::new() };
        bench.bandwidth = bandwidth::measure(&mut bench)?;
        Ok(bench)
    }

    /// 720p, 1080p and 4K, or what a software device gets through in minutes.
    pub fn sizes(&self) -> Vec<Extent2D> {
        let heights: &[u32] = if self.gpu.context().is_software() { &[270, 540] } else { &[720, 1080, 2160] };
        heights.iter().map(|&height| Extent2D { width: height * 16 / 9, height }).collect()
    }

    pub fn largest_size(&self) -> Extent2D {
        self.sizes().pop().unwrap_or_default()
    }

    /// Has criterion call `frames`, which runs that many frames and returns each one's GPU time.
    /// Returns the times in microseconds, sorted.
    pub fn sample(
        &mut self,
        id: &str,
        mut frames: impl FnMut(u64) -> afterimage::Result<Vec<Duration>>,
    ) -> Result<Vec<f64>> {
        // The first frames make pipelines and images, and a GPU's clock takes a moment to rise.
        frames(3)?;
        let mut times: Vec<Duration> = Vec::new();
        let mut group = self.criterion.benchmark_group("gpu");
        group.sampling_mode(SamplingMode::Flat).bench_function(id, |bencher| {
            bencher.iter_custom(|count| {
                let batch: Vec<Duration> = frames(count).unwrap_or_else(|error| panic!("{id}: {error}"));
                times.extend(&batch);
                batch.into_iter().sum()
            });
        });
        group.finish();
        // About a fifth of the frames were criterion's warm-up.
        Ok(sorted_microseconds(&times[times.len() / 5..]))
    }

    /// The case's figures, or `None` if it does not fit the device.
    pub fn measure(&mut self, case: &Case) -> Result<Option<Measured>> {
        let id: String = case.to_string();
        if !self.measured.contains_key(&id) {
            let measured: Option<Measured> = match self.run(case, &id) {
                Err(error)
                    if matches!(error.downcast_ref(), Some(Error::Limit { .. } | Error::OutOfMemory)) =>
                {
                    None
                }
                other => Some(other?),
            };
            self.measured.insert(id.clone(), measured);
        }
        Ok(self.measured[&id])
    }

    /// The case's median time.
    pub fn time(&mut self, case: &Case) -> Result<Option<f64>> {
        Ok(self.measure(case)?.map(|measured| measured.median))
    }

    /// The cases' median times when they take turns, so that a drifting clock favours none.
    pub fn race<const N: usize>(&self, cases: [Case; N]) -> Result<[f64; N]> {
        let runners = cases.iter().map(|case| Running::new(&self.gpu, case));
        let mut runners: Vec<Running> = runners.collect::<afterimage::Result<_>>()?;
        let mut times: [Vec<Duration>; N] = std::array::from_fn(|_| Vec::new());
        for _ in 0..12 {
            for (running, times) in runners.iter_mut().zip(&mut times) {
                // The first frames of a turn find the caches filled by another case.
                times.extend(&running.frames(6)?[2..]);
            }
        }
        Ok(times.map(|times| median(&sorted_microseconds(&times))))
    }

    /// The share of the copy bandwidth that moving `bytes` for each of the case's pixels amounts to.
    pub fn share(&mut self, case: &Case, bytes: u32) -> Result<Option<f64>> {
        let moved =
            f64::from(case.frames.extent.width) * f64::from(case.frames.extent.height) * f64::from(bytes);
        Ok(self.time(case)?.map(|microseconds| moved / (microseconds * 1e-6) / self.bandwidth))
    }

    pub fn to_json(&self) -> Value {
        let case = |measured: &Option<Measured>| match measured {
            Some(Measured { median, p99, recording, state_bytes }) => {
                json!({ "median_us": median, "p99_us": p99, "recording_us": recording, "state_bytes": state_bytes })
            }
            None => json!("skipped"),
        };
        Value::Object(self.measured.iter().map(|(id, measured)| (id.clone(), case(measured))).collect())
    }

    fn run(&mut self, case: &Case, id: &str) -> Result<Measured> {
        let mut running = Running::new(&self.gpu, case)?;
        let times: Vec<f64> = self.sample(id, |count| running.frames(count))?;
        let recording: f64 = median(&sorted_microseconds(&running.recording));
        Ok(Measured {
            median: median(&times),
            p99: times[times.len() * 99 / 100],
            recording,
            state_bytes: running.state_bytes(),
        })
    }
}

pub fn sorted_microseconds(times: &[Duration]) -> Vec<f64> {
    let mut microseconds: Vec<f64> = times.iter().map(|time| time.as_secs_f64() * 1e6).collect();
    microseconds.sort_by(f64::total_cmp);
    microseconds
}

pub fn median(sorted: &[f64]) -> f64 {
    sorted[sorted.len() / 2]
}
