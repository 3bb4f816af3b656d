//! Frames in flight: the CPU records one while the GPU runs the ones before.

use std::{sync::Arc, time::Duration};

use ash::vk;

use super::{Gpu, Point, Queue, Timeline};
use crate::{
    Error, Result,
    gpu::{Context, Timer},
    sync::{Event, Recorder, Retired, SemaphoreUse},
};

/// A few command buffers that take turns on one queue, paced by one timeline semaphore.
///
/// The only wait is for the submission that last used the command buffer whose turn it is.
pub struct Frames {
    context: Context,
    queue: Queue,
    timeline: Arc<Timeline>,
    turns: Vec<Turn>,
    times: PassTimes,
    /// Kept between frames so that the steady loop does not allocate.
    semaphore_infos: Vec<vk::SemaphoreSubmitInfo<'static>>,
}

/// The name and GPU time of each pass that has finished.
pub type PassTimes = Vec<(&'static str, Duration)>;

struct Turn {
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    retired: Retired,
    timer: Option<Timer>,
    submission: Submission,
}

/// The semaphores of the command buffer that is being recorded.
pub struct Submission {
    end: Point,
    waits: Vec<SemaphoreUse>,
    signals: Vec<SemaphoreUse>,
    awaited: Vec<Point>,
}

impl Submission {
    /// The point that this submission will reach.
    pub fn end(&self) -> Point {
        self.end.clone()
    }

    /// Holds back `stage` until another submission has finished.
    pub fn wait(&mut self, point: Point, stage: vk::PipelineStageFlags2) {
        self.waits.push(point.at(stage));
        self.awaited.push(point);
    }

    /// Waits on a binary semaphore.
    ///
    /// # Safety
    /// It has a signal pending, and lives until the submission has finished.
    pub unsafe fn wait_binary(&mut self, wait: SemaphoreUse) {
        self.waits.push(wait);
    }

    /// Signals a binary semaphore.
    ///
    /// # Safety
    /// It is unsignalled by then, and lives until the submission has finished.
    pub unsafe fn signal_binary(&mut self, signal: SemaphoreUse) {
        self.signals.push(signal);
    }
}

impl Frames {
    /// `count` frames in flight on one of the GPU's queues.
    ///
    /// # Safety
    /// Whatever is recorded with is dropped only after [`finish`](Self::finish), or after this is
    /// dropped, which finishes too. Barriers that the caller names are true.
    pub unsafe fn new(gpu: &Gpu, queue: &Queue, count: usize) -> Result<Self> {
        if count == 0 {
            return Err(Error::Zero("the number of frames in flight"));
        }
        let context: &Context = gpu.context();
        let timeline = Timeline::new(context, queue.name())?;
        let (turns, times, semaphore_infos) = Default::default();
        let mut frames =
            Self { context: context.clone(), queue: queue.clone(), timeline, turns, times, semaphore_infos };
        for index in 0..count {
            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::TRANSIENT)
                .queue_family_index(queue.family());
            // SAFETY: the family is one of the device's.
            let pool = unsafe { context.device().create_command_pool(&info, None)? };
            let submission = Submission {
                end: frames.timeline.point(0),
                waits: Vec::new(),
                signals: Vec::new(),
                awaited: Vec::new(),
            };
            frames.turns.push(Turn {
                pool,
                commands: vk::CommandBuffer::null(),
                retired: Retired::default(),
                timer: None,
                submission,
            });
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            // SAFETY: the pool was just created.
            frames.turns[index].commands = unsafe { context.device().allocate_command_buffers(&info)? }[0];
            let name: String = format!("{} frame {index}", queue.name());
            context.name(pool, &name);
            context.name(frames.turns[index].commands, &name);
        }
        Ok(frames)
    }

    /// Times every pass from now on. Empty [`times`](Self::times) regularly.
    pub fn enable_timing(&mut self) -> Result<()> {
        for turn in self.turns.iter_mut().filter(|turn| turn.timer.is_none()) {
            turn.timer = Some(Timer::new(&self.context, self.queue.family())?);
        }
        Ok(())
    }

    /// The passes that are known to have finished, oldest first.
    pub fn times(&mut self) -> &mut PassTimes {
        &mut self.times
    }

    /// The queue that the frames run on.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The semaphore that counts them.
    pub fn timeline(&self) -> &Arc<Timeline> {
        &self.timeline
    }

    /// Waits until the next frame's command buffer is free, and returns its index among those in
    /// flight. Whatever else the caller keeps under that index is then free too.
    pub fn wait_for_turn(&mut self) -> Result<usize> {
        let index = (self.timeline.submitted() % self.turns.len() as u64) as usize;
        self.reclaim(index)?;
        Ok(index)
    }

    /// Records a frame and submits it.
    ///
    /// It is submitted even if `record` fails, so that histories stay true to what the GPU has done
    /// and semaphores are consumed.
    pub fn submit<T, E: From<Error>>(
        &mut self,
        record: impl FnOnce(&mut Recorder<'_>, &mut Submission) -> Result<T, E>,
    ) -> Result<T, E> {
        let index: usize = self.wait_for_turn()?;
        self.begin(index)?;
        let Turn { commands, retired, timer, submission, .. } = &mut self.turns[index];
        // SAFETY: the command buffer is recording and is submitted next, `reclaim` empties `retired`,
        // and the caller of `new` vouched for the rest.
        let mut recorder = unsafe { self.context.recorder(*commands, retired) };
        if let Some(timer) = timer {
            timer.attach(&mut recorder);
        }
        let result: Result<T, E> = record(&mut recorder, submission);
        self.end(index)?;
        result
    }

    /// Waits for every frame. This is for the end of a run, not for the steady loop.
    pub fn finish(&mut self) -> Result<()> {
        let (oldest, count) = (self.timeline.submitted() as usize, self.turns.len());
        (0..count).try_for_each(|offset| self.reclaim((oldest + offset) % count))
    }

    fn reclaim(&mut self, index: usize) -> Result<()> {
        let turn: &mut Turn = &mut self.turns[index];
        turn.submission.end.wait()?;
        turn.submission.end = self.timeline.point(0);
        turn.submission.awaited.clear();
        turn.retired.clear();
        turn.timer.as_mut().map_or(Ok(()), |timer| timer.drain(|pass, time| self.times.push((pass, time))))
    }

    fn begin(&mut self, index: usize) -> Result<()> {
        let Turn { pool, commands, submission, .. } = &mut self.turns[index];
        submission.end = self.timeline.point(self.timeline.submitted() + 1);
        submission.waits.clear();
        submission.signals.clear();
        submission.signals.push(submission.end.at(vk::PipelineStageFlags2::ALL_COMMANDS));
        if let Some(trace) = self.context.trace() {
            trace.log(Event::Begin { queue: self.queue.name() });
        }
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the command buffer's last submission has finished.
        unsafe {
            self.context.device().reset_command_pool(*pool, vk::CommandPoolResetFlags::empty())?;
            Ok(self.context.device().begin_command_buffer(*commands, &once)?)
        }
    }

    fn end(&mut self, index: usize) -> Result<()> {
        let Turn { commands, submission: Submission { waits, signals, .. }, .. } = &self.turns[index];
        if let Some(trace) = self.context.trace() {
            trace.log(Event::Submit {
                queue: self.queue.name(),
                waits: waits.clone(),
                signals: signals.clone(),
            });
        }
        self.semaphore_infos.clear();
        self.semaphore_infos.extend(waits.iter().chain(signals).map(
            |&SemaphoreUse { semaphore, value, stage, .. }| {
                vk::SemaphoreSubmitInfo::default().semaphore(semaphore).value(value).stage_mask(stage)
            },
        ));
        let (waits, signals) = self.semaphore_infos.split_at(waits.len());
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(*commands)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signals);
        // SAFETY: the command buffer is recording, the semaphores are alive, and the queue is locked.
        unsafe {
            self.context.device().end_command_buffer(*commands)?;
            self.context.device().queue_submit2(*self.queue.lock(), &[info], vk::Fence::null())?;
        }
        self.timeline.count_submission();
        Ok(())
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // A wait fails only if the device is lost or memory has run out, and then nothing better can be done.
        // Waiting on the timeline should do, but Mesa 22.3 still uses a semaphore just after signalling it.
        // SAFETY: the queue is locked.
        let _ = unsafe { self.context.device().queue_wait_idle(*self.queue.lock()) };
        for turn in &self.turns {
            // SAFETY: every submission has finished.
            unsafe { self.context.device().destroy_command_pool(turn.pool, None) };
        }
    }
}
