//! One frame's work under three ways of synchronizing it: ours, and the two that are easier to write.
//!
//! A frame draws a picture into a ring and averages the ring into a result. Every way uses the same
//! images, pipelines and draws, and must give the same pixels.

use std::time::Instant;

use afterimage::{
    Access, Barrier, FrameDesc, FrameFormat, Recorder, Ring, View,
    gpu::{Binding, Buffer, Pipeline, PipelineDesc, Raster, attachment, render},
    host::{Frames, Gpu},
};
use anyhow::{Result, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::{
    bench::Bench,
    report::{Report, figure},
};

const RING_LENGTH: u32 = 4;
const FRAMES_IN_FLIGHT: usize = 3;
/// The ways take turns, so that a drifting clock favours none. One more round warms up.
const ROUNDS: usize = 9;

const ANYTHING: Access = Access::new(
    vk::PipelineStageFlags2::ALL_COMMANDS,
    vk::AccessFlags2::from_raw(
        vk::AccessFlags2::MEMORY_READ.as_raw() | vk::AccessFlags2::MEMORY_WRITE.as_raw(),
    ),
    vk::ImageLayout::GENERAL,
);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Precise,
    Global,
    WaitIdle,
}

const WAYS: [(Way, &str); 3] = [
    (Way::Precise, "Image barriers and optimal layouts (ours)"),
    (Way::Global, "GENERAL layouts, one global barrier before each pass"),
    (Way::WaitIdle, "Ours, and `vkQueueWaitIdle` after each frame"),
];

pub fn section(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let batch: u32 = if bench.gpu.context().is_software() { 8 } else { 200 };
    let mut headings: Vec<String> = vec!["Wall-clock µs a frame: median (least to most)".to_owned()];
    let mut rows: Vec<Vec<String>> = WAYS.iter().map(|(_, name)| vec![(*name).to_owned()]).collect();
    for extent in bench.sizes() {
        headings.push(format!("{}p", extent.height));
        let loops = WAYS.iter().map(|&(way, _)| Loop::new(&bench.gpu, extent, way));
        let mut loops: Vec<Loop> = loops.collect::<Result<_>>()?;
        let mut times: [Vec<f64>; WAYS.len()] = Default::default();
        for round in 0..=ROUNDS {
            for (frame_loop, times) in loops.iter_mut().zip(&mut times) {
                let time: f64 = frame_loop.time(batch)?;
                times.extend((round > 0).then_some(time));
            }
        }
        let pictures: Vec<Buffer> = loops.iter_mut().map(Loop::picture).collect::<Result<_>>()?;
        ensure!(
            pictures.iter().all(|picture| picture.mapped() == pictures[0].mapped()),
            "the ways of synchronizing drew different pictures"
        );
        for (row, times) in rows.iter_mut().zip(&mut times) {
            times.sort_by(f64::total_cmp);
            let [median, least, most] = [ROUNDS / 2, 0, ROUNDS - 1].map(|rank| figure(times[rank]));
            row.push(format!("{median} ({least} to {most})"));
        }
    }
    report.table("Synchronization", &headings, &rows);
    Ok(())
}

struct Loop {
    /// First, so that they finish before the rest is dropped.
    frames: Frames,
    gpu: Gpu,
    way: Way,
    ring: Ring,
    result: Ring,
    pattern: Pipeline,
    mean: Pipeline,
    number: u32,
}

impl Loop {
    fn new(gpu: &Gpu, extent: vk::Extent2D, way: Way) -> Result<Self> {
        let (context, desc) = (gpu.context(), FrameDesc::new(extent, FrameFormat::Rgba8));
        let pipeline = |name: &str, fragment: &[u8]| {
            let raster = Raster {
                vertex: include_bytes!(concat!(env!("OUT_DIR"), "/pass/fullscreen.vert.spv")),
                fragment,
                colors: &[desc.format.stored()],
                depth: None,
                samples: vk::SampleCountFlags::TYPE_1,
                cull: vk::CullModeFlags::NONE,
            };
            let bindings = &[vk::DescriptorType::COMBINED_IMAGE_SAMPLER];
            // SAFETY: both shaders write one colour, and declare at most that binding.
            unsafe { Pipeline::graphics(context, PipelineDesc { name, bindings, constants: &[] }, raster) }
        };
        Ok(Self {
            // SAFETY: everything that is recorded with is a later field.
            frames: unsafe { Frames::new(gpu, gpu.queue(), FRAMES_IN_FLIGHT)? },
            gpu: gpu.clone(),
            way,
            ring: Ring::new(context, "ring", desc, RING_LENGTH)?,
            result: Ring::new(context, "result", desc, 1)?,
            pattern: pipeline(
                "pattern",
                include_bytes!(concat!(env!("OUT_DIR"), "/bench/pattern.frag.spv")),
            )?,
            mean: pipeline("mean", include_bytes!(concat!(env!("OUT_DIR"), "/bench/mean.frag.spv")))?,
            number: 0,
        })
    }

    /// Microseconds a frame on the CPU's clock, because timestamps would not show an idle GPU.
    fn time(&mut self, count: u32) -> Result<f64> {
        let started = Instant::now();
        (0..count).try_for_each(|_| self.frame())?;
        self.frames.finish()?;
        Ok(started.elapsed().as_secs_f64() * 1e6 / f64::from(count))
    }

    fn frame(&mut self) -> Result<()> {
        let Self { frames, ring, result, pattern, mean, number, way, .. } = self;
        let held: u32 = (*number + 1).min(RING_LENGTH);
        frames.submit(|recorder, _| -> Result<()> {
            if *way == Way::Global {
                for image in [ring.image(), result.image()].into_iter().filter(|_| *number == 0) {
                    let (on, why) =
                        (image.array().resource(), "the only layout transition that the image gets");
                    recorder.barrier(Barrier { name: "bench", on, from: Access::NONE, to: ANYTHING, why });
                }
                global_barrier(recorder);
                draw(
                    recorder,
                    pattern,
                    *number,
                    Binding::Unused,
                    ring.image().layer(*number % RING_LENGTH),
                    ANYTHING,
                );
                global_barrier(recorder);
                draw(
                    recorder,
                    mean,
                    held,
                    Binding::SampledInGeneral(ring.image().array()),
                    result.image().layer(0),
                    ANYTHING,
                );
            } else {
                let writer = Access::COLOR_ATTACHMENT;
                ring.write(recorder, writer, |recorder, slot| {
                    draw(recorder, pattern, *number, Binding::Unused, slot.stored, writer)
                });
                let history = Binding::Sampled(ring.image().array());
                result.write(recorder, writer, |recorder, slot| {
                    draw(recorder, mean, held, history, slot.stored, writer)
                });
            }
            Ok(())
        })?;
        if self.way == Way::WaitIdle {
            // SAFETY: the queue is locked.
            unsafe { self.gpu.context().device().queue_wait_idle(*self.gpu.queue().lock())? };
        }
        self.number += 1;
        Ok(())
    }

    /// The last result's bytes. No frame can follow.
    fn picture(&mut self) -> Result<Buffer> {
        let (size, usage) = (self.result.desc().bytes(), vk::BufferUsageFlags::TRANSFER_DST);
        let bytes = Buffer::new(self.gpu.context(), "picture", size, usage, MemoryLocation::GpuToCpu)?;
        let view: View<'_> = self.result.image().layer(0);
        let last: Access = if self.way == Way::Global { ANYTHING } else { Access::SAMPLED };
        let whole = [vk::BufferImageCopy::default()
            .image_subresource(view.first_layer())
            .image_extent(view.extent.into())];
        self.frames.submit(|recorder, _| -> Result<()> {
            let barrier = |on, from, to| Barrier { name: "bench", on, from, to, why: "reading back" };
            recorder.barrier(barrier(view.resource(), last, ANYTHING));
            // SAFETY: the buffer has room for the image, which is in that layout.
            unsafe {
                recorder.device().cmd_copy_image_to_buffer(
                    recorder.commands(),
                    view.image,
                    ANYTHING.layout,
                    bytes.handle(),
                    &whole,
                )
            };
            recorder.barrier(barrier(bytes.resource(), Access::COPY_WRITE, Access::HOST_READ));
            Ok(())
        })?;
        self.frames.finish()?;
        Ok(bytes)
    }
}

fn draw(
    recorder: &mut Recorder<'_>,
    pipeline: &Pipeline,
    constant: u32,
    input: Binding<'_>,
    target: View<'_>,
    writer: Access,
) {
    let color = attachment(target, writer, vk::AttachmentLoadOp::DONT_CARE);
    pipeline.push::<0, _>(recorder, &constant);
    // SAFETY: the caller has put the input and the target in the layouts that they name.
    recorder.pass("draw", |recorder| unsafe {
        pipeline.bind(recorder, [input]);
        render(recorder, target.extent, &[color], None, |recorder| {
            recorder.device().cmd_draw(recorder.commands(), 3, 1, 0, 0)
        });
    });
}

/// Everything before it finishes, and is visible to everything after it.
fn global_barrier(recorder: &mut Recorder<'_>) {
    let barrier = [vk::MemoryBarrier2::default()
        .src_stage_mask(ANYTHING.stage)
        .src_access_mask(ANYTHING.writes())
        .dst_stage_mask(ANYTHING.stage)
        .dst_access_mask(ANYTHING.mask)];
    let dependency = vk::DependencyInfo::default().memory_barriers(&barrier);
    // SAFETY: the command buffer is recording, outside a render pass.
    unsafe { recorder.device().cmd_pipeline_barrier2(recorder.commands(), &dependency) };
}
