//! Films a scene with one blurring technique.

use std::time::Duration;

use afterimage::{
    Access, Barrier, Chain, Frame, FrameDesc, FrameFormat, Output, Recorder, Result, Ring, Stage, View,
    effects::{Blender, BlurMethod, Job, MotionBlur, Rate, Shape, Shutter, VelocityBlur},
    gpu::Buffer,
    host::{Frames, Gpu},
    scene::{Moment, Scene, SceneKind},
};
use ash::vk;
use gpu_allocator::MemoryLocation;

use super::picture::Picture;
use crate::bench::{median, sorted_microseconds};

const FRAMES_A_SECOND: u32 = 60;
const INTERVAL: f64 = 1.0 / FRAMES_A_SECOND as f64;
/// The frame that is kept. It is late enough that no exposure reaches back past the first.
const KEPT_FRAME: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Technique {
    NoBlur,
    Velocity(BlurMethod),
    /// `motion-blur` over the frames that were rendered anyway.
    History,
    /// A [`Shutter`] over this many renders for each frame, an even number.
    SubFrames(u32),
}

impl Technique {
    pub fn label(self, exposure: u32) -> String {
        match self {
            Self::NoBlur => "no blur".to_owned(),
            Self::Velocity(method) => format!("velocity-blur, {method}"),
            Self::History => format!("motion-blur, {exposure} frames"),
            Self::SubFrames(count) => format!("{count} renders a frame"),
        }
    }

    /// How many frame intervals the middle of the exposure lies behind the newest render.
    pub fn lag(self, exposure: u32) -> f64 {
        match self {
            Self::NoBlur | Self::Velocity(_) => 0.0,
            Self::History => (f64::from(exposure) - 1.0) / 2.0,
            Self::SubFrames(count) => (f64::from(exposure) - 1.0 / f64::from(count)) / 2.0,
        }
    }
}

/// What one output frame takes.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub scene_micros: f64,
    pub blur_micros: f64,
    /// Everything that the camera allocated.
    pub bytes: u64,
}

enum Film {
    Chain(Chain),
    SubFrames { renders: Ring, shutter: Shutter, blender: Box<Blender>, next: u64 },
}

/// The frames are first, so that they finish before the rest is dropped.
pub struct Camera {
    frames: Frames,
    scene: Scene,
    film: Film,
    result: Ring,
    download: Buffer,
    technique: Technique,
    exposure: u32,
    allocated_before: u64,
}

impl Camera {
    /// `exposure` is in frame intervals.
    pub fn new(
        gpu: &Gpu,
        kind: SceneKind,
        extent: vk::Extent2D,
        technique: Technique,
        exposure: u32,
    ) -> Result<Self> {
        let (context, desc) = (gpu.context(), FrameDesc::new(extent, FrameFormat::Rgba8));
        let (allocated_before, degrees) = (context.memory_used(), f64::from(360 * exposure));
        let film: Film = if let Technique::SubFrames(count) = technique {
            let [input, output] =
                [count, 1].map(|n| Rate::new((n * FRAMES_A_SECOND).into(), 1).expect("a whole rate"));
            let shutter = Shutter { input, output, degrees, shape: Shape::Equal };
            let renders = Ring::new(context, "renders", desc, count * exposure)?;
            Film::SubFrames { renders, shutter, blender: Box::default(), next: 0 }
        } else {
            let mut chain = Chain::new(context, desc)?;
            match technique {
                Technique::Velocity(method) => {
                    chain.add(VelocityBlur { shutter: degrees, method, ..Default::default() })?
                }
                Technique::History => chain.add(MotionBlur { frames: exposure, ..Default::default() })?,
                _ => {}
            }
            Film::Chain(chain)
        };
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        Ok(Self {
            // SAFETY: everything that is recorded with is a later field.
            frames: unsafe { Frames::new(gpu, gpu.queue(), 3)? },
            scene: Scene::new(context, kind, 1)?,
            film,
            result: Ring::new(context, "result", desc, 1)?,
            download: Buffer::new(context, "download", desc.bytes(), usage, MemoryLocation::GpuToCpu)?,
            technique,
            exposure,
            allocated_before,
        })
    }

    /// The frame whose exposure is centred on `time`.
    pub fn shoot(&mut self, time: f64) -> Result<Picture> {
        let earlier: u32 = match &mut self.film {
            Film::Chain(chain) => {
                chain.reset();
                chain.memory(INTERVAL).unwrap_or_default() as u32
            }
            Film::SubFrames { next, .. } => {
                *next = 0;
                0
            }
        };
        (KEPT_FRAME - u64::from(earlier)..=KEPT_FRAME).try_for_each(|index| self.frame(index, time))?;
        self.frames.submit(|recorder, _| {
            self.result.frame(0).map(|view| download(recorder, view, &self.download))
        })?;
        self.frames.finish()?;
        Ok(Picture::new(self.result.desc().extent, self.download.mapped()))
    }

    /// The median cost of the frames that follow a [`shoot`](Self::shoot), which was the warm-up.
    pub fn cost(&mut self) -> Result<Cost> {
        let count: usize = if self.result.context().is_software() { 3 } else { 15 };
        self.frames.enable_timing()?;
        (1..=count as u64).try_for_each(|later| self.frame(KEPT_FRAME + later, 0.0))?;
        self.frames.finish()?;
        let passes = std::mem::take(self.frames.times());
        let typical = |of_scene: bool| -> f64 {
            let total = |frame: &[(&str, Duration)]| -> Duration {
                frame.iter().filter(|(pass, _)| (*pass == "scene") == of_scene).map(|(_, time)| time).sum()
            };
            median(&sorted_microseconds(&passes.chunks(passes.len() / count).map(total).collect::<Vec<_>>()))
        };
        Ok(Cost {
            scene_micros: typical(true),
            // Without an effect the chain copies, which a renderer would not.
            blur_micros: if self.technique == Technique::NoBlur { 0.0 } else { typical(false) },
            bytes: self.result.context().memory_used() - self.allocated_before,
        })
    }

    /// Submits output frame `index` of a run in which [`KEPT_FRAME`] is centred on `kept_time`.
    fn frame(&mut self, index: u64, kept_time: f64) -> Result<()> {
        // Frame k holds from k to k + 1, so its middle is at k + 0.5.
        let moment = |frames: f64| {
            let time: f64 = kept_time + (frames - KEPT_FRAME as f64 - 0.5) * INTERVAL;
            Moment { time, interval: INTERVAL, cut: false }
        };
        let frame = Frame { stage: Stage::Compute, ..Frame::default() };
        self.frames.submit(|recorder, _| match &mut self.film {
            Film::Chain(chain) => {
                let newest: Moment = moment(index as f64 + 0.5 + self.technique.lag(self.exposure));
                let with_motion: bool = chain.needs_motion();
                let input: &mut Ring = chain.input(recorder)?;
                let motion = self.scene.record(recorder, input, newest, with_motion)?;
                chain.record(recorder, &Frame { motion, ..frame }, &mut self.result)
            }
            Film::SubFrames { renders, shutter, blender, next } => {
                let (first, newest) = shutter.exposure(index).into_inner();
                for render in first.max(*next)..=newest {
                    let frames: f64 = (render as f64 + 0.5) / shutter.input.per_second() / INTERVAL;
                    self.scene.record(recorder, renders, moment(frames), false)?;
                }
                *next = newest + 1;
                let job = Job { input: renders, output: Output::Ring(&mut self.result), frame: &frame };
                blender.record(recorder, shutter, index, newest, job)
            }
        })
    }
}

fn download(recorder: &mut Recorder<'_>, frame: View<'_>, bytes: &Buffer) {
    let (copy, image) = (Access::COPY_READ, frame.resource());
    let whole = vk::BufferImageCopy::default()
        .image_subresource(frame.first_layer())
        .image_extent(frame.extent.into());
    let why = "the copy needs a layout of its own";
    recorder.barrier(Barrier { name: "download.borrow", on: image, from: Access::SAMPLED, to: copy, why });
    // SAFETY: the buffer has room for the frame, which is in the copy's layout.
    unsafe {
        recorder.device().cmd_copy_image_to_buffer(
            recorder.commands(),
            frame.image,
            copy.layout,
            bytes.handle(),
            &[whole],
        )
    };
    let why = "a ring's frames are always ready to be sampled";
    recorder.barrier(Barrier { name: "download.return", on: image, from: copy, to: Access::SAMPLED, why });
    let (on, why) = (bytes.resource(), "the CPU must see the copy");
    recorder.barrier(Barrier {
        name: "download.host",
        on,
        from: Access::COPY_WRITE,
        to: Access::HOST_READ,
        why,
    });
}
