//! Numbers that are too many for push constants.

use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::{
    Result,
    gpu::{Binding, Buffer},
    history::Ring,
    sync::{Access, Barrier, Recorder},
};

/// A uniform buffer of floats that is rewritten only when they change.
///
/// The update travels inside the command buffer, so frames in flight each see their own values
/// without a copy of the buffer for each.
#[derive(Default)]
pub(super) struct Table<const FLOATS: usize> {
    buffer: Option<Buffer>,
    values: Vec<f32>,
    /// The run in which they were written. A reset may mean that the update was never submitted.
    run: Option<u64>,
}

impl<const FLOATS: usize> Table<FLOATS> {
    /// Makes the table start with `values`, of which there are from 1 to `FLOATS`.
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        ring: &Ring,
        values: &[f32],
    ) -> Result<Binding<'_>> {
        assert!((1..=FLOATS).contains(&values.len()));
        let buffer: &Buffer = match &mut self.buffer {
            Some(buffer) => buffer,
            empty => {
                let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::TRANSFER_DST;
                self.values.reserve(FLOATS);
                empty.insert(Buffer::new(
                    ring.context(),
                    "table",
                    4 * FLOATS as u64,
                    usage,
                    MemoryLocation::GpuOnly,
                )?)
            }
        };
        let run: Option<u64> = Some(ring.stamp().run);
        if (self.run, &*self.values) != (run, values) {
            self.run = run;
            values.clone_into(&mut self.values);
            recorder.barrier(Barrier {
                name: "table.reuse",
                on: buffer.resource(),
                from: Access::UNIFORM_READ,
                to: Access::TRANSFER_WRITE,
                why: "an earlier frame, still in flight, may be reading the old values",
            });
            // SAFETY: the values fit the buffer, which is far below the command's limit of 64 KiB.
            recorder.pass("update table", |recorder| unsafe {
                recorder.device().cmd_update_buffer(
                    recorder.commands(),
                    buffer.handle(),
                    0,
                    bytemuck::cast_slice(values),
                );
            });
            recorder.barrier(Barrier {
                name: "table.written",
                on: buffer.resource(),
                from: Access::TRANSFER_WRITE,
                to: Access::UNIFORM_READ,
                why: "the pass must see the new values",
            });
        }
        Ok(Binding::Uniform(buffer))
    }
}
