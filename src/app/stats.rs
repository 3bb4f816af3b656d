//! What `--stats` prints. It takes the same memory however long the run is.

use std::time::{Duration, Instant};

use crate::{Context, host::PassTimes};

/// Frame times are counted in buckets that are each this much longer than the last, from 1 µs.
const BUCKET_RATIO: f64 = 1.02;
const BUCKETS: usize = 1024;

pub(super) struct Stats {
    started: Instant,
    first_frame: Option<Duration>,
    last_frame: Instant,
    frames: u64,
    frame_times: Vec<u64>,
    /// Each pass's name, total time and number of runs.
    passes: Vec<(&'static str, Duration, u64)>,
}

impl Stats {
    /// Starts the clock. Call it when the device has been created.
    pub(super) fn start() -> Self {
        let now = Instant::now();
        Self {
            started: now,
            first_frame: None,
            last_frame: now,
            frames: 0,
            frame_times: vec![0; BUCKETS],
            passes: Vec::new(),
        }
    }

    /// Counts a frame that has just been submitted.
    pub(super) fn count_frame(&mut self) {
        let now = Instant::now();
        if self.first_frame.is_some() {
            let bucket = ((now - self.last_frame).as_secs_f64() * 1e6).log(BUCKET_RATIO).ceil() as usize;
            self.frame_times[bucket.min(BUCKETS - 1)] += 1;
        }
        self.first_frame.get_or_insert(now - self.started);
        self.last_frame = now;
        self.frames += 1;
    }

    /// Takes the times of the passes that have finished.
    pub(super) fn count_passes(&mut self, times: &mut PassTimes) {
        for (name, time) in times.drain(..) {
            match self.passes.iter_mut().find(|(known, ..)| *known == name) {
                Some((_, total, runs)) => (*total, *runs) = (*total + time, *runs + 1),
                None => self.passes.push((name, time, 1)),
            }
        }
    }

    pub(super) fn report(&self, context: &Context) {
        let (seconds, frames) = (self.started.elapsed().as_secs_f64(), self.frames);
        let first: f64 = self.first_frame.unwrap_or_default().as_secs_f64() * 1e3;
        let passes = self.passes.iter().map(|(name, total, runs)| {
            format!(
                "\n  {name:<24}{:>10.1} µs on the GPU, mean of {runs}",
                total.as_secs_f64() * 1e6 / *runs as f64
            )
        });
        log::info!(
            "{frames} frames in {seconds:.2} s, {:.1} frames per second\n  \
             first frame {first:.0} ms after the device was created\n  \
             frame time {:.2} ms median, {:.2} ms at the 99th percentile\n  \
             peak device memory {:.1} MiB{}",
            frames as f64 / seconds,
            self.frame_time(0.5),
            self.frame_time(0.99),
            context.memory_peak() as f64 / f64::from(1 << 20),
            passes.collect::<String>(),
        );
    }

    /// The milliseconds that `share` of the frames took at most.
    fn frame_time(&self, share: f64) -> f64 {
        let mut left = (self.frames.saturating_sub(1) as f64 * share).ceil() as u64;
        let reached = |&count: &u64| {
            left = left.saturating_sub(count);
            left == 0
        };
        BUCKET_RATIO.powi(self.frame_times.iter().position(reached).unwrap_or(0) as i32) / 1e3
    }
}
