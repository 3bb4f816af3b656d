//! A counter of finished submissions, which the CPU and other queues can wait on.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use ash::vk;

use crate::{
    Result,
    gpu::Context,
    sync::{Event, SemaphoreUse},
};

/// A timeline semaphore whose value is the number of submissions that have finished.
pub struct Timeline {
    context: Context,
    name: &'static str,
    semaphore: vk::Semaphore,
    submitted: AtomicU64,
    /// The highest value that has been waited for.
    reached: AtomicU64,
}

/// The end of one submission.
#[derive(Clone)]
pub struct Point {
    timeline: Arc<Timeline>,
    value: u64,
}

impl Timeline {
    pub(super) fn new(context: &Context, name: &'static str) -> Result<Arc<Self>> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        // SAFETY: the device has timeline semaphores enabled.
        let semaphore = unsafe {
            context
                .device()
                .create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None)?
        };
        context.name(semaphore, &format!("{name} timeline"));
        Ok(Arc::new(Self {
            context: context.clone(),
            name,
            semaphore,
            submitted: AtomicU64::new(0),
            reached: AtomicU64::new(0),
        }))
    }

    /// How many submissions have been made.
    pub fn submitted(&self) -> u64 {
        self.submitted.load(Ordering::Acquire)
    }

    /// The end of submission number `value`, counted from 1.
    pub fn point(self: &Arc<Self>, value: u64) -> Point {
        Point { timeline: self.clone(), value }
    }

    pub(super) fn count_submission(&self) {
        self.submitted.fetch_add(1, Ordering::Release);
    }
}

impl Point {
    /// Blocks until the submission has finished. One that was never made is not waited for.
    pub fn wait(&self) -> Result<()> {
        let Timeline { context, semaphore, reached, .. } = &*self.timeline;
        let (semaphores, values) = ([*semaphore], [self.value.min(self.timeline.submitted())]);
        // Validation takes a repeated wait for one on the next submission, and would forget its accesses.
        if values[0] <= reached.load(Ordering::Acquire) {
            return Ok(());
        }
        if let Some(trace) = context.trace() {
            trace.log(Event::HostWait(self.at(vk::PipelineStageFlags2::HOST)));
        }
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is alive, and the value has been submitted.
        unsafe { context.device().wait_semaphores(&info, u64::MAX)? };
        reached.fetch_max(values[0], Ordering::Release);
        Ok(())
    }

    /// This point, as a wait or a signal at `stage`.
    pub(super) fn at(&self, stage: vk::PipelineStageFlags2) -> SemaphoreUse {
        SemaphoreUse {
            name: self.timeline.name,
            semaphore: self.timeline.semaphore,
            value: self.value,
            stage,
        }
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        // SAFETY: the frames that signal the semaphore, and those that wait on it, hold it until they finish.
        unsafe { self.context.device().destroy_semaphore(self.semaphore, None) };
    }
}
