//! Records barriers and named passes into the host's command buffer.

use std::ffi::CStr;

use ash::{ext::debug_utils, vk};

use super::{Access, Barrier, Event, Handle, Resource, Retired, Scope, Trace};

/// Is told where passes begin and end. [`Timer`](crate::gpu::Timer) writes timestamps there.
pub trait Stopwatch {
    /// A pass begins. The result is passed to [`stop`](Self::stop).
    fn start(&mut self, commands: vk::CommandBuffer, pass: &'static str) -> usize;
    /// That pass ends.
    fn stop(&mut self, commands: vk::CommandBuffer, started: usize);
}

/// A command buffer that is being recorded. [`Context::recorder`](crate::Context::recorder) makes one.
pub struct Recorder<'a> {
    pub(crate) device: &'a ash::Device,
    pub(crate) commands: vk::CommandBuffer,
    pub(crate) retired: &'a mut Retired,
    pub(crate) labels: Option<&'a debug_utils::Device>,
    pub(crate) trace: Option<&'a Trace>,
    pub(crate) stopwatch: Option<&'a mut dyn Stopwatch>,
}

impl<'a> Recorder<'a> {
    /// The device, for recording commands of one's own.
    pub fn device(&self) -> &'a ash::Device {
        self.device
    }

    /// The command buffer.
    pub fn commands(&self) -> vk::CommandBuffer {
        self.commands
    }

    /// Where resources go that this command buffer, or an earlier one, may be the last to use.
    pub fn retired(&mut self) -> &mut Retired {
        self.retired
    }

    /// Times every pass from now on.
    pub fn time_with(&mut self, stopwatch: &'a mut dyn Stopwatch) {
        self.stopwatch = Some(stopwatch);
    }

    /// Runs `record` without timing its passes, whose timestamps would add to an enclosing pass's time.
    pub fn untimed<T>(&mut self, record: impl FnOnce(&mut Self) -> T) -> T {
        let stopwatch: Option<&'a mut dyn Stopwatch> = self.stopwatch.take();
        let result: T = record(self);
        self.stopwatch = stopwatch;
        result
    }

    /// Records one barrier.
    pub fn barrier(&mut self, barrier: Barrier<'_>) {
        self.record(barrier, None);
    }

    /// Records one half of an ownership transfer between two queue families: the release on the
    /// first family's queue, or the acquire on the second's. Both halves name the same `families`.
    pub fn ownership_barrier(&mut self, barrier: Barrier<'_>, families: [u32; 2]) {
        self.record(barrier, Some(families));
    }

    /// Runs `record` as a pass, under a name that traces, timers and frame debuggers show.
    pub fn pass<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(trace) = self.trace {
            trace.log(Event::Pass { name });
        }
        let commands: vk::CommandBuffer = self.commands;
        let started: Option<usize> = self.stopwatch.as_mut().map(|watch| watch.start(commands, name));
        let result: T = self.labelled(name, record);
        if let Some((watch, started)) = self.stopwatch.as_mut().zip(started) {
            watch.stop(commands, started);
        }
        result
    }

    /// Tells the trace that the pass's shaders are given `resource`.
    pub(crate) fn note_binding(&self, resource: Resource<'_>) {
        if let Some(trace) = self.trace {
            trace.log(Event::Bind { resource: resource.name().to_owned(), handle: resource.handle() });
        }
    }

    fn record(&mut self, barrier: Barrier<'_>, families: Option<[u32; 2]>) {
        let Barrier { name, on, mut from, mut to, why } = barrier;
        if let Some(trace) = self.trace {
            let resource: String = on.name().to_owned();
            trace.log(Event::Barrier { name, why, resource, handle: on.handle(), from, to, families });
            match trace.weakened_scope(name, on.name()) {
                Some(Scope::Source) => from = Access { layout: from.layout, ..Access::NONE },
                Some(Scope::Destination) => to = Access { layout: to.layout, ..Access::NONE },
                None => {}
            }
        }
        let [releasing, acquiring] = families.unwrap_or([vk::QUEUE_FAMILY_IGNORED; 2]);
        match on.handle() {
            Handle::Image(image, range) => {
                let barrier = [vk::ImageMemoryBarrier2::default()
                    .src_stage_mask(from.stage)
                    .src_access_mask(from.writes())
                    .dst_stage_mask(to.stage)
                    .dst_access_mask(to.mask)
                    .old_layout(from.layout)
                    .new_layout(to.layout)
                    .src_queue_family_index(releasing)
                    .dst_queue_family_index(acquiring)
                    .image(image)
                    .subresource_range(range)];
                self.dependency(name, &vk::DependencyInfo::default().image_memory_barriers(&barrier));
            }
            Handle::Buffer(buffer) => {
                let barrier = [vk::BufferMemoryBarrier2::default()
                    .src_stage_mask(from.stage)
                    .src_access_mask(from.writes())
                    .dst_stage_mask(to.stage)
                    .dst_access_mask(to.mask)
                    .src_queue_family_index(releasing)
                    .dst_queue_family_index(acquiring)
                    .buffer(buffer)
                    .size(vk::WHOLE_SIZE)];
                self.dependency(name, &vk::DependencyInfo::default().buffer_memory_barriers(&barrier));
            }
        }
    }

    fn dependency(&mut self, name: &str, dependency: &vk::DependencyInfo<'_>) {
        // SAFETY: the command buffer is recording, and a `Resource` holds a valid handle.
        self.labelled(name, |this| unsafe { this.device.cmd_pipeline_barrier2(this.commands, dependency) });
    }

    fn labelled<T>(&mut self, name: &str, record: impl FnOnce(&mut Self) -> T) -> T {
        let Some(labels) = self.labels else { return record(self) };
        // Terminated on the stack, because the steady loop must not allocate.
        let mut text = [0u8; 64];
        text.iter_mut().take(63).zip(name.bytes()).for_each(|(to, from)| *to = from);
        let label = vk::DebugUtilsLabelEXT::default()
            .label_name(CStr::from_bytes_until_nul(&text).unwrap_or_default());
        // SAFETY: the command buffer is recording, and the label is closed below.
        unsafe { labels.cmd_begin_debug_utils_label(self.commands, &label) };
        let result: T = record(self);
        // SAFETY: closes the label opened above.
        unsafe { labels.cmd_end_debug_utils_label(self.commands) };
        result
    }
}
