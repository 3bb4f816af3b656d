//! Threads that fill or empty staging memory while the main thread records.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};

use super::exit::check_interrupt;
use crate::{host::Staging, media::MediaError};

/// Beyond the frames that threads hold, this many keep the GPU and its copy engines busy.
const FRAMES_ON_THE_GPU: usize = 3;
/// Large frames get fewer buffers, so that each direction stays within this many bytes.
const STAGING_BUDGET: u64 = 256 << 20;
pub(super) const INTERRUPT_CHECK: Duration = Duration::from_millis(50);
/// How long a thread gets to return from a pipe that has stalled, before it is left behind.
const GRACE: Duration = Duration::from_millis(500);

type Outcome<T> = Result<(Staging, T)>;
type Work<T> = Arc<dyn Fn(u64, Staging) -> Outcome<T> + Send + Sync>;

/// Jobs go round the threads in turn, so they come back in the order in which they were sent.
pub(super) struct Workers<T> {
    jobs: Vec<SyncSender<(u64, Staging)>>,
    done: Vec<(Receiver<Outcome<T>>, JoinHandle<()>)>,
    work: Work<T>,
    /// The jobs, if there is no thread to take them.
    deferred: VecDeque<(u64, Staging)>,
    buffers: usize,
    sent: usize,
    received: usize,
    abort: Box<dyn Fn() -> bool + Send>,
}

impl<T: Send + 'static> Workers<T> {
    /// Up to `threads` threads. Each waits until the GPU has finished with a frame's bytes, and then
    /// calls `work` with the frame's number. `abort` cuts short the work that is pending at the end, and
    /// says whether it is safe to wait for.
    ///
    /// With none, a job is done when it is received, so the CPU's waits fall in the same places in every run.
    pub(super) fn new(
        name: &str,
        threads: usize,
        frame_bytes: u64,
        abort: impl Fn() -> bool + Send + 'static,
        work: impl Fn(u64, &mut [u8]) -> Result<T, MediaError> + Send + Sync + 'static,
    ) -> Result<Self> {
        let buffers: usize =
            (threads + FRAMES_ON_THE_GPU).min((STAGING_BUDGET / frame_bytes).max(2) as usize);
        let work: Work<T> = Arc::new(move |index, mut staging| {
            let value: T = work(index, staging.bytes()?)?;
            Ok((staging, value))
        });
        let (jobs, done, deferred) = Default::default();
        let mut workers =
            Self { jobs, done, work, deferred, buffers, sent: 0, received: 0, abort: Box::new(abort) };
        for _ in 0..threads.min(buffers) {
            let ((jobs, waiting), (finished, done)) =
                (sync_channel::<(u64, Staging)>(buffers), sync_channel(buffers));
            let work: Work<T> = workers.work.clone();
            let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
                for (index, staging) in waiting {
                    let outcome: Result<(Staging, T)> = work(index, staging);
                    let failed: bool = outcome.is_err();
                    if finished.send(outcome).is_err() || failed {
                        return;
                    }
                }
            })?;
            workers.jobs.push(jobs);
            workers.done.push((done, thread));
        }
        Ok(workers)
    }

    /// Whether there is room for another buffer among those that the threads hold.
    pub(super) fn has_room(&self) -> bool {
        self.pending() < self.buffers
    }

    pub(super) fn pending(&self) -> usize {
        self.sent - self.received
    }

    /// Hands over a buffer, whose last use on the GPU has been submitted.
    pub(super) fn send(&mut self, index: u64, staging: Staging) {
        match self.sent.checked_rem(self.jobs.len()) {
            // A thread stops only after an error, which `receive` will come to.
            Some(thread) => drop(self.jobs[thread].send((index, staging))),
            None => self.deferred.push_back((index, staging)),
        }
        self.sent += 1;
    }

    /// The oldest pending job, if it finishes within `patience`.
    pub(super) fn receive_within(&mut self, patience: Duration) -> Result<Option<(Staging, T)>> {
        check_interrupt()?;
        if let Some((index, staging)) = self.deferred.pop_front() {
            self.received += 1;
            return (self.work)(index, staging).map(Some);
        }
        match self.done[self.received % self.done.len()].0.recv_timeout(patience) {
            Ok(outcome) => {
                self.received += 1;
                outcome.map(Some)
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(anyhow!("a thread that moves frames has stopped")),
        }
    }

    /// The oldest pending job.
    pub(super) fn receive(&mut self) -> Result<(Staging, T)> {
        loop {
            if let Some(done) = self.receive_within(INTERRUPT_CHECK)? {
                return Ok(done);
            }
        }
    }
}

impl<T> Drop for Workers<T> {
    fn drop(&mut self) {
        self.jobs.clear();
        // Each thread stops after its present job, on finding that nobody takes the result.
        let threads: Vec<JoinHandle<()>> = self.done.drain(..).map(|(_, thread)| thread).collect();
        // A thread that is left behind keeps its reader or writer from cleaning up.
        let will_return: bool = self.sent == self.received || (self.abort)();
        let deadline: Instant = Instant::now() + GRACE;
        while !threads.iter().all(JoinHandle::is_finished) && (will_return || Instant::now() < deadline) {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
