//! Runs pictures through a chain with frames in flight, and compares them with a reference.

use afterimage::{
    Access, Alpha, Barrier, Chain, Frame, FrameDesc, FrameFormat, Light, Recorder, Result, Ring, Stage,
    Transfer, View, effects,
    gpu::Buffer,
    host::{Frames, Gpu, GpuOptions},
};
use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::picture::{Picture, desc, is_float};

pub const STAGES: [Stage; 2] = [Stage::Fragment, Stage::Compute];

pub fn on_gpu<T>(test: impl FnOnce(&Gpu) -> T) -> T {
    crate::gpu::validated(GpuOptions::default(), test)
}

/// One of each kind of frame, at a size that is odd and covers more than one workgroup.
pub fn kinds_of_frame() -> Vec<FrameDesc> {
    use FrameFormat::*;
    let plain = |format| desc(37, 19, format);
    vec![
        plain(Rgba8),
        desc(1, 1, Rgba8),
        FrameDesc { light: Light::Encoded, ..plain(Bgra8) },
        FrameDesc { alpha: Alpha::Straight, ..plain(Rgba8) },
        FrameDesc { alpha: Alpha::Premultiplied, ..plain(Rgba8) },
        plain(Rgb10),
        FrameDesc { transfer: Transfer::Pq, ..plain(Rgb10) },
        FrameDesc { transfer: Transfer::Hlg, ..plain(Rgba16) },
        FrameDesc { alpha: Alpha::Straight, ..plain(Rgba16) },
        plain(Rgba16Float),
    ]
}

/// The frames are first, so that they finish before the rest is dropped.
pub struct Rig {
    pub frames: Frames,
    pub chain: Chain,
    pub frame: Frame<'static>,
    pub desc: FrameDesc,
    result: Ring,
    gpu: Gpu,
    uploads: Vec<Buffer>,
    downloads: Vec<Buffer>,
}

impl Rig {
    pub fn new(gpu: &Gpu, desc: FrameDesc, stage: Stage, specs: &[&str]) -> Self {
        let mut chain = Chain::new(gpu.context(), desc).unwrap();
        specs.iter().for_each(|spec| chain.add(effects::parse(spec).unwrap()).unwrap());
        Self {
            // SAFETY: everything that is recorded with is a later field.
            frames: unsafe { Frames::new(gpu, gpu.queue(), 3) }.unwrap(),
            chain,
            frame: Frame { stage, ..Frame::default() },
            desc,
            result: Ring::new(gpu.context(), "result", desc, 1).unwrap(),
            gpu: gpu.clone(),
            uploads: Vec::new(),
            downloads: Vec::new(),
        }
    }

    /// Records one frame without waiting for it. With no picture, the last frame is redone.
    pub fn step(&mut self, picture: Option<&Picture>) -> Result<()> {
        let first = self.uploads.len();
        self.uploads.extend(picture.map(|picture| source(&self.gpu, self.desc, picture)));
        let download = destination(&self.gpu, self.desc);
        let outcome = self.frames.submit(|recorder, _| {
            if let Some(bytes) = self.uploads.get(first) {
                let input = self.chain.input(recorder)?;
                input.write(recorder, Access::COPY_WRITE, |recorder, slot| {
                    upload(recorder, bytes, slot.stored)
                });
            }
            self.chain.record(recorder, &self.frame, &mut self.result)?;
            read_back(recorder, self.result.frame(0)?, &download);
            Ok(())
        });
        self.frame.time += self.frame.interval;
        self.downloads.extend(outcome.is_ok().then_some(download));
        outcome
    }

    pub fn feed(&mut self, pictures: &[Picture]) -> &mut Self {
        pictures.iter().for_each(|picture| self.step(Some(picture)).unwrap());
        self
    }

    /// Waits, and returns the results since the last call.
    pub fn results(&mut self) -> Vec<Picture> {
        self.frames.finish().unwrap();
        self.uploads.clear();
        self.downloads.drain(..).map(|bytes| Picture::from_bytes(self.desc, bytes.mapped())).collect()
    }

    pub fn resize(&mut self, desc: FrameDesc) {
        self.desc = desc;
        self.frames
            .submit(|recorder, _| {
                self.chain.resize(desc.extent, recorder.retired())?;
                self.result.resize(desc.extent, recorder.retired())
            })
            .unwrap();
    }
}

pub fn run(gpu: &Gpu, frames: FrameDesc, stage: Stage, spec: &str, input: &[Picture]) -> Vec<Picture> {
    Rig::new(gpu, frames, stage, &[spec]).feed(input).results()
}

pub fn source(gpu: &Gpu, frames: FrameDesc, picture: &Picture) -> Buffer {
    Buffer::with_bytes(
        gpu.context(),
        "source",
        vk::BufferUsageFlags::TRANSFER_SRC,
        &picture.bytes(frames.format),
    )
    .unwrap()
}

pub fn destination(gpu: &Gpu, frames: FrameDesc) -> Buffer {
    let usage = vk::BufferUsageFlags::TRANSFER_DST;
    Buffer::new(gpu.context(), "destination", frames.bytes(), usage, MemoryLocation::GpuToCpu).unwrap()
}

fn whole(view: View<'_>) -> [vk::BufferImageCopy; 1] {
    [vk::BufferImageCopy::default().image_subresource(view.first_layer()).image_extent(view.extent.into())]
}

/// `view` is ready for [`Access::COPY_WRITE`].
pub fn upload(recorder: &mut Recorder<'_>, bytes: &Buffer, view: View<'_>) {
    let layout = Access::COPY_WRITE.layout;
    // SAFETY: the buffer holds one frame of the view's size and format.
    unsafe {
        recorder.device().cmd_copy_buffer_to_image(
            recorder.commands(),
            bytes.handle(),
            view.image,
            layout,
            &whole(view),
        )
    };
}

/// `view` is ready to be sampled, and is left so.
pub fn read_back(recorder: &mut Recorder<'_>, view: View<'_>, bytes: &Buffer) {
    let barrier = |on, from, to| Barrier { name: "test", on, from, to, why: "reading back" };
    recorder.barrier(barrier(view.resource(), Access::SAMPLED, Access::COPY_READ));
    let layout = Access::COPY_READ.layout;
    // SAFETY: the buffer has room for one frame of the view's size and format.
    unsafe {
        recorder.device().cmd_copy_image_to_buffer(
            recorder.commands(),
            view.image,
            layout,
            bytes.handle(),
            &whole(view),
        )
    };
    recorder.barrier(barrier(view.resource(), Access::COPY_READ, Access::SAMPLED));
    recorder.barrier(barrier(bytes.resource(), Access::COPY_WRITE, Access::HOST_READ));
}

/// Within one code of the unrounded reference: of 8 bits for 8-bit frames, and otherwise of 10.
/// Half floats have 11 bits wherever they are, so their bound is relative.
pub fn assert_close(frames: FrameDesc, got: &[Picture], expected: &[Picture], what: &str) {
    assert_eq!(got.len(), expected.len(), "{what}");
    let code = 1.0 / f64::from(frames.format.max_code().unwrap_or(1023).min(1023));
    for (t, (got, expected)) in got.iter().zip(expected).enumerate() {
        for (index, (got, expected)) in got.pixels.iter().zip(&expected.pixels).enumerate() {
            // A pixel that rounds to transparent has no colour.
            let invisible = frames.alpha == Alpha::Straight && got[3] == 0.0;
            for c in if invisible { 3..4 } else { 0..4 } {
                let bound = if is_float(frames) { expected[c].abs() / 1023.0 + 1e-6 } else { code };
                let error = (got[c] - expected[c]).abs();
                assert!(
                    error <= bound,
                    "{what}: frame {t}, pixel {index}, channel {c} is {:.2} codes off: {got:?}, not {expected:?}; {frames:?}",
                    error / bound
                );
            }
        }
    }
}

/// Compares `spec` with `reference` on seeded noise, in both stages.
pub fn check(
    gpu: &Gpu,
    frames: FrameDesc,
    spec: &str,
    count: usize,
    reference: impl Fn(&[Picture]) -> Vec<Picture>,
) {
    let input = Picture::noise(frames, count, spec.len() as u64 + count as u64);
    let expected = reference(&input);
    for stage in STAGES {
        assert_close(
            frames,
            &run(gpu, frames, stage, spec, &input),
            &expected,
            &format!("{spec} in the {stage} stage"),
        );
    }
}

/// Runs a seeded property on one device, shrinking any case that fails.
pub fn property<S: proptest::strategy::Strategy>(cases: u32, strategy: S, test: impl Fn(&Gpu, S::Value)) {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    };
    on_gpu(|gpu| {
        let case = |value| {
            test(gpu, value);
            Ok(())
        };
        TestRunner::new(config).run(&strategy, case).unwrap_or_else(|failure| panic!("{failure}"));
    });
}
