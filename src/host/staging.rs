//! Bytes on their way to the GPU and back.
//!
//! Where the device has a transfer queue, a copy engine moves them to and from device memory while
//! the shaders work on other frames. Where it has none, shaders use the mapped memory itself.

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::{Frames, Gpu, Point, Submission};
use crate::{
    Result,
    gpu::Buffer,
    sync::{Access, Barrier, Recorder},
};

/// Copies in flight on a transfer queue.
const COPIES_IN_FLIGHT: usize = 8;

/// Mapped memory for one frame, which knows when the GPU has finished with it. It can be sent to the
/// thread that fills or empties it.
pub struct Staging {
    mapped: Buffer,
    /// What shaders use instead, if there is a transfer queue.
    local: Option<Buffer>,
    /// The frame that uses the bytes, and the copy if there is one. The later implies the earlier, but
    /// validation does not follow a wait of the CPU's from one queue to another, so both are waited for.
    users: Vec<Point>,
}

impl Staging {
    /// `size` bytes, named for traces.
    pub fn new(gpu: &Gpu, name: &str, size: u64) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let (context, usage) =
            (gpu.context(), Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let local =
            |_| Buffer::new(context, &format!("{name} (device)"), size, usage, MemoryLocation::GpuOnly);
        Ok(Self {
            // Cached system memory in both directions: the kernel copies files into it at full speed.
            mapped: Buffer::new(context, name, size, usage, MemoryLocation::GpuToCpu)?,
            local: gpu.transfer_queues().map(local).transpose()?,
            users: Vec::with_capacity(2),
        })
    }

    /// Waits until the GPU has finished with the bytes, and lends them.
    pub fn bytes(&mut self) -> Result<&mut [u8]> {
        self.users.drain(..).try_for_each(|point| point.wait())?;
        Ok(self.mapped.mapped_mut())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // A wait fails only if the device is lost, and then it uses nothing.
        let _ = self.bytes();
    }
}

/// A transfer queue, and the families that a buffer passes between.
struct Copier {
    frames: Frames,
    /// From the writer's family to the reader's, if they differ.
    families: Option<[u32; 2]>,
}

impl Copier {
    fn new(gpu: &Gpu, uploads: bool) -> Result<Option<Self>> {
        let Some([upload, readback]) = gpu.transfer_queues() else { return Ok(None) };
        let main = gpu.queue();
        let (queue, [from, to]) =
            if uploads { (upload, [upload, main]) } else { (readback, [main, readback]) };
        // SAFETY: only staging buffers are recorded with, and each waits for its copy when dropped.
        let frames = unsafe { Frames::new(gpu, queue, COPIES_IN_FLIGHT)? };
        Ok(Some(Self {
            frames,
            families: (from.family() != to.family()).then_some([from.family(), to.family()]),
        }))
    }
}

fn copy(recorder: &mut Recorder<'_>, name: &'static str, from: &Buffer, to: &Buffer) {
    let whole = [vk::BufferCopy::default().size(from.size())];
    // SAFETY: the two buffers of a `Staging` have the same size, and both transfer usages.
    recorder.pass(name, |recorder| unsafe {
        recorder.device().cmd_copy_buffer(recorder.commands(), from.handle(), to.handle(), &whole);
    });
}

/// Brings filled [`Staging`] to compute shaders.
pub struct Upload(Option<Copier>);

impl Upload {
    /// An uploader for the GPU's main queue.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Copier::new(gpu, true).map(Self)
    }

    /// Returns a buffer with the bytes of `staging`, which compute shaders in this submission may read.
    ///
    /// No barrier is needed for the CPU's writes, because submitting makes them visible. None is
    /// needed for reuse, because [`Staging::bytes`] has waited for the last reader.
    pub fn record<'a>(
        &mut self,
        recorder: &mut Recorder<'_>,
        submission: &mut Submission,
        staging: &'a mut Staging,
    ) -> Result<&'a Buffer> {
        staging.bytes()?;
        let Staging { mapped, local, users } = staging;
        users.push(submission.end());
        let (Some(Copier { frames, families }), Some(local)) = (&mut self.0, local) else {
            return Ok(mapped);
        };
        let copied: Point = frames.submit(|recorder, copying| -> Result<Point> {
            copy(recorder, "upload", mapped, local);
            if let Some(families) = *families {
                let release = Barrier {
                    name: "upload.release",
                    on: local.resource(),
                    from: Access::COPY_WRITE,
                    to: Access::NONE,
                    why: "a buffer's contents reach another queue family only if its owner gives it up",
                };
                recorder.ownership_barrier(release, families);
            }
            Ok(copying.end())
        })?;
        // An acquire belongs to no stage of its own, so only a wait at all of them is sure to precede it.
        let stage = if families.is_some() {
            vk::PipelineStageFlags2::ALL_COMMANDS
        } else {
            Access::COMPUTE_READ.stage
        };
        users.push(copied.clone());
        submission.wait(copied, stage);
        if let Some(families) = *families {
            let acquire = Barrier {
                name: "upload.acquire",
                on: local.resource(),
                from: Access::NONE,
                to: Access::COMPUTE_READ,
                why: "the main queue takes the buffer that the transfer queue gave up",
            };
            recorder.ownership_barrier(acquire, families);
        }
        Ok(local)
    }
}

/// Brings what a compute shader wrote back to [`Staging`].
pub struct Readback(Option<Copier>);

impl Readback {
    /// A reader for the GPU's main queue.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Copier::new(gpu, false).map(Self)
    }

    /// Submits a frame whose `record` fills the buffer that it is given from a compute shader.
    /// [`Staging::bytes`] then waits for the result.
    pub fn submit<E: From<crate::Error>>(
        &mut self,
        frames: &mut Frames,
        staging: &mut Staging,
        record: impl FnOnce(&mut Recorder<'_>, &mut Submission, &Buffer) -> Result<(), E>,
    ) -> Result<(), E> {
        staging.bytes()?;
        let Staging { mapped, local, users } = staging;
        let to_host = |from: Access| Barrier {
            name: "readback.host",
            on: mapped.resource(),
            from,
            to: Access::HOST_READ,
            why: "waiting for a submission does not by itself make its writes visible to the CPU",
        };
        let copier: Option<(&mut Copier, &Buffer)> = self.0.as_mut().zip(local.as_ref());
        let written: Point = frames.submit(|recorder, submission| -> Result<Point, E> {
            users.push(submission.end());
            record(recorder, submission, copier.as_ref().map_or(mapped, |(_, local)| local))?;
            match &copier {
                None => recorder.barrier(to_host(Access::COMPUTE_WRITE)),
                Some((Copier { families: Some(families), .. }, local)) => {
                    let release = Barrier {
                        name: "readback.release",
                        on: local.resource(),
                        from: Access::COMPUTE_WRITE,
                        to: Access::NONE,
                        why: "a buffer's contents reach another queue family only if its owner gives it up",
                    };
                    recorder.ownership_barrier(release, *families);
                }
                // Within a family the semaphore alone orders the copy and makes the writes visible.
                Some(_) => {}
            }
            Ok(submission.end())
        })?;
        let Some((Copier { frames, families }, local)) = copier else { return Ok(()) };
        frames.submit(|recorder, copying| -> Result<(), E> {
            copying.wait(written, vk::PipelineStageFlags2::ALL_COMMANDS);
            users.push(copying.end());
            if let Some(families) = *families {
                let acquire = Barrier {
                    name: "readback.acquire",
                    on: local.resource(),
                    from: Access::NONE,
                    to: Access::COPY_READ,
                    why: "the transfer queue takes the buffer that the main queue gave up",
                };
                recorder.ownership_barrier(acquire, families);
            }
            copy(recorder, "readback", local, mapped);
            recorder.barrier(to_host(Access::COPY_WRITE));
            Ok(())
        })
    }
}
