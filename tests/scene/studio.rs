//! Films a scene through a chain, with frames in flight.

use afterimage::{
    Access, Barrier, Chain, Frame, FrameDesc, FrameFormat, Recorder, Ring, Stage, View, effects,
    gpu::Buffer,
    host::{Frames, Gpu, GpuOptions},
    scene::{Moment, Scene, SceneKind},
};
use ash::vk;
use gpu_allocator::MemoryLocation;

pub const KINDS: [SceneKind; 3] = [SceneKind::Quad, SceneKind::Arena, SceneKind::Flyby];
pub const INTERVAL: f64 = 1.0 / 60.0;

pub type Pixels = Vec<[u8; 4]>;

pub fn on_gpu<T>(test: impl FnOnce(&Gpu) -> T) -> T {
    crate::gpu::validated(GpuOptions::default(), test)
}

pub fn at(time: f64) -> Moment {
    Moment { time, interval: INTERVAL, cut: false }
}

/// The frames are first, so that they finish before the rest is dropped.
pub struct Studio {
    pub frames: Frames,
    pub scene: Scene,
    pub chain: Chain,
    pub stage: Stage,
    result: Ring,
    downloads: Vec<Buffer>,
}

impl Studio {
    pub fn new(gpu: &Gpu, kind: SceneKind, [width, height]: [u32; 2], samples: u32, specs: &[&str]) -> Self {
        let desc = FrameDesc::new(vk::Extent2D { width, height }, FrameFormat::Rgba8);
        let mut chain = Chain::new(gpu.context(), desc).unwrap();
        specs.iter().for_each(|spec| chain.add(effects::parse(spec).unwrap()).unwrap());
        Self {
            // SAFETY: everything that is recorded with is a later field.
            frames: unsafe { Frames::new(gpu, gpu.queue(), 3) }.unwrap(),
            scene: Scene::new(gpu.context(), kind, samples).unwrap(),
            chain,
            stage: Stage::Compute,
            result: Ring::new(gpu.context(), "result", desc, 1).unwrap(),
            downloads: Vec::new(),
        }
    }

    /// Records one frame without waiting for it. With no moment, the chain redoes the last frame.
    pub fn step(&mut self, moment: Option<Moment>) -> &mut Self {
        let (size, usage) = (self.result.desc().bytes(), vk::BufferUsageFlags::TRANSFER_DST);
        let bytes =
            Buffer::new(self.result.context(), "download", size, usage, MemoryLocation::GpuToCpu).unwrap();
        let record = |recorder: &mut Recorder<'_>, _: &mut _| -> afterimage::Result<()> {
            if let Some(moment) = moment {
                let with_motion = self.chain.needs_motion();
                let input = self.chain.input(recorder)?;
                self.scene.record(recorder, input, moment, with_motion)?;
            }
            let frame = Frame { stage: self.stage, motion: self.scene.motion(), ..Frame::default() };
            self.chain.record(recorder, &frame, &mut self.result)?;
            read_back(recorder, self.result.frame(0)?, &bytes);
            Ok(())
        };
        self.frames.submit(record).unwrap();
        self.downloads.push(bytes);
        self
    }

    /// Waits, and returns the results since the last call.
    pub fn results(&mut self) -> Vec<Pixels> {
        self.frames.finish().unwrap();
        self.downloads.drain(..).map(|bytes| bytemuck::cast_slice(bytes.mapped()).to_vec()).collect()
    }

    /// The frame at `time`, after one that came before it.
    pub fn shoot(&mut self, time: f64) -> Pixels {
        self.step(Some(at(time - INTERVAL))).step(Some(at(time))).results().pop().unwrap()
    }
}

/// `view` is ready to be sampled, and is left so.
pub fn read_back(recorder: &mut Recorder<'_>, view: View<'_>, bytes: &Buffer) {
    let barrier = |on, from, to| Barrier { name: "test", on, from, to, why: "reading back" };
    recorder.barrier(barrier(view.resource(), Access::SAMPLED, Access::COPY_READ));
    let whole = [vk::BufferImageCopy::default()
        .image_subresource(view.first_layer())
        .image_extent(view.extent.into())];
    let layout = Access::COPY_READ.layout;
    // SAFETY: the buffer has room for one frame of the view's size and format.
    unsafe {
        recorder.device().cmd_copy_image_to_buffer(
            recorder.commands(),
            view.image,
            layout,
            bytes.handle(),
            &whole,
        )
    };
    recorder.barrier(barrier(view.resource(), Access::COPY_READ, Access::SAMPLED));
    recorder.barrier(barrier(bytes.resource(), Access::COPY_WRITE, Access::HOST_READ));
}
