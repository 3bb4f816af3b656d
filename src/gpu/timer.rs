//! GPU time for each pass of one command buffer.

use std::time::Duration;

use ash::vk;

use super::Context;
use crate::{
    Error, Result,
    sync::{Recorder, Stopwatch},
};

/// Passes beyond this many in one command buffer go untimed.
const MAX_PASSES: usize = 128;

/// Timestamps around every pass of one command buffer. Keep one for each frame in flight.
pub struct Timer {
    context: Context,
    pool: vk::QueryPool,
    valid_bits: u64,
    passes: Vec<&'static str>,
}

impl Timer {
    /// A timer for command buffers of the given queue family.
    pub fn new(context: &Context, queue_family: u32) -> Result<Self> {
        // SAFETY: the context's handles belong together.
        let families = unsafe {
            context.instance().get_physical_device_queue_family_properties(context.physical_device())
        };
        let bits: u32 = families.get(queue_family as usize).map_or(0, |family| family.timestamp_valid_bits);
        if bits == 0 {
            return Err(Error::Unavailable("this device's queue has no timestamps".to_owned()));
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(2 * MAX_PASSES as u32);
        // SAFETY: the description is valid on any device.
        let pool = unsafe { context.device().create_query_pool(&info, None)? };
        context.name(pool, "pass timestamps");
        Ok(Self {
            context: context.clone(),
            pool,
            valid_bits: u64::MAX >> (64 - bits),
            passes: Vec::with_capacity(MAX_PASSES),
        })
    }

    /// Forgets earlier timings, and times the passes that `recorder` records from now on.
    pub fn attach<'a>(&'a mut self, recorder: &mut Recorder<'a>) {
        self.passes.clear();
        // SAFETY: the command buffer is recording, outside a render pass.
        unsafe {
            recorder.device().cmd_reset_query_pool(recorder.commands(), self.pool, 0, 2 * MAX_PASSES as u32)
        };
        recorder.time_with(self);
    }

    /// Gives each pass's name and time to `report`, once. The command buffer must have finished.
    pub fn drain(&mut self, mut report: impl FnMut(&'static str, Duration)) -> Result<()> {
        if self.passes.is_empty() {
            return Ok(());
        }
        let mut ticks = [0u64; 2 * MAX_PASSES];
        let ticks: &mut [u64] = &mut ticks[..2 * self.passes.len()];
        // SAFETY: these queries were reset and written; if they have not run, this fails without waiting.
        unsafe {
            self.context.device().get_query_pool_results(
                self.pool,
                0,
                ticks,
                vk::QueryResultFlags::TYPE_64,
            )?
        };
        let nanoseconds_a_tick = f64::from(self.context.properties().limits.timestamp_period);
        for (name, pair) in self.passes.drain(..).zip(ticks.chunks_exact(2)) {
            let elapsed: u64 = pair[1].wrapping_sub(pair[0]) & self.valid_bits;
            report(name, Duration::from_nanos((elapsed as f64 * nanoseconds_a_tick) as u64));
        }
        Ok(())
    }

    fn stamp(&self, commands: vk::CommandBuffer, query: usize) {
        if query < 2 * MAX_PASSES {
            // After all earlier commands at both ends, so that a pass is not charged for the one before.
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the recorder passes its own command buffer, in which `attach` reset the query.
            unsafe { self.context.device().cmd_write_timestamp2(commands, stage, self.pool, query as u32) };
            if self.context.is_software() {
                // Once it has drawn anything, lavapipe holds a timestamp back until the next barrier,
                // and runs dispatches ahead of it.
                let flush = [vk::MemoryBarrier2::default().src_stage_mask(stage).dst_stage_mask(stage)];
                let flush = vk::DependencyInfo::default().memory_barriers(&flush);
                // SAFETY: passes begin and end outside render passes.
                unsafe { self.context.device().cmd_pipeline_barrier2(commands, &flush) };
            }
        }
    }
}

impl Stopwatch for Timer {
    fn start(&mut self, commands: vk::CommandBuffer, pass: &'static str) -> usize {
        let index: usize = self.passes.len();
        if index < MAX_PASSES {
            self.passes.push(pass);
        }
        self.stamp(commands, 2 * index);
        index
    }

    fn stop(&mut self, commands: vk::CommandBuffer, started: usize) {
        self.stamp(commands, 2 * started + 1);
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: whoever recorded with the timer promised to keep it until the GPU had finished.
        unsafe { self.context.device().destroy_query_pool(self.pool, None) };
    }
}
