//! How fast the device can copy its own memory.

use afterimage::{
    Access, Barrier, Recorder,
    gpu::{Binding, Buffer, Pipeline, PipelineDesc},
    host::Frames,
};
use anyhow::Result;
use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::bench::{Bench, median};

/// One row of the shader's workgroups moves this many bytes.
const ROW: u64 = 1024 * 128 * 16;

/// Bytes read plus bytes written in a second, by the faster of a copy command and a compute shader.
/// The buffers are far larger than any cache.
pub fn measure(bench: &mut Bench) -> Result<f64> {
    let gpu = bench.gpu.clone();
    let context = gpu.context();
    let most: u64 =
        (context.memory_size() / 8).min(context.properties().limits.max_storage_buffer_range.into());
    let size: u64 = most.min(1 << 30) / ROW * ROW;
    use vk::BufferUsageFlags as Usage;
    let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let buffer = |name: &str| Buffer::new(context, name, size, usage, MemoryLocation::GpuOnly);
    let (source, destination) = (buffer("source")?, buffer("destination")?);
    let desc =
        PipelineDesc { name: "copy", bindings: &[vk::DescriptorType::STORAGE_BUFFER; 2], constants: &[] };
    // SAFETY: the shader declares those two buffers.
    let shader = unsafe {
        Pipeline::compute(context, desc, include_bytes!(concat!(env!("OUT_DIR"), "/bench/copy.comp.spv")))?
    };
    // SAFETY: it is dropped before what it records with.
    let mut frames = unsafe { Frames::new(&gpu, gpu.queue(), 2)? };
    frames.enable_timing()?;

    let everything = Access::new(
        vk::PipelineStageFlags2::ALL_COMMANDS,
        vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE,
        vk::ImageLayout::UNDEFINED,
    );
    let after_writing = |recorder: &mut Recorder<'_>, buffer: &Buffer| {
        recorder.barrier(Barrier {
            name: "bench",
            on: buffer.resource(),
            from: everything,
            to: everything,
            why: "one copy at a time",
        });
    };
    frames.submit(|recorder, _| -> Result<()> {
        // SAFETY: fills the whole buffer. Memory that was never written can be faster to read.
        unsafe {
            recorder.device().cmd_fill_buffer(recorder.commands(), source.handle(), 0, size, 0x9e37_79b9)
        };
        after_writing(recorder, &source);
        Ok(())
    })?;

    let mut fastest: f64 = f64::INFINITY;
    for (name, by_shader) in [("copy command", false), ("copy shader", true)] {
        let copy = |recorder: &mut Recorder<'_>| {
            let (device, commands) = (recorder.device(), recorder.commands());
            // SAFETY: both commands cover exactly the two buffers.
            unsafe {
                if by_shader {
                    shader.bind(recorder, [&source, &destination].map(Binding::StorageBuffer));
                    device.cmd_dispatch(commands, 1024, (size / ROW) as u32, 1);
                } else {
                    device.cmd_copy_buffer(
                        commands,
                        source.handle(),
                        destination.handle(),
                        &[vk::BufferCopy::default().size(size)],
                    );
                }
            }
        };
        let times: Vec<f64> = bench.sample(name, |count| {
            for _ in 0..count {
                frames.submit(|recorder, _| -> afterimage::Result<()> {
                    recorder.pass("copy", copy);
                    after_writing(recorder, &destination);
                    Ok(())
                })?;
            }
            frames.finish()?;
            Ok(frames.times().drain(..).map(|(_, time)| time).collect())
        })?;
        fastest = fastest.min(median(&times));
    }
    Ok(2.0 * size as f64 / (fastest * 1e-6))
}
