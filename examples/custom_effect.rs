//! An effect of your own over the ring: parameters, a GLSL function, and no barrier to write.
//!
//! `cargo run --example custom_effect` runs it in both shader stages under validation, and checks
//! every pixel against the same sums on the CPU.

use std::error::Error;

use afterimage::{
    Access, Barrier, Chain, Frame, FrameDesc, FrameFormat, Recorder, Ring, Stage, View,
    effects::{Effect, Job, Pass, PassShader},
    gpu::Buffer,
    host::{Frames, Gpu, GpuOptions, Instance, InstanceOptions, Validation},
    params,
};
use ash::vk;
use gpu_allocator::MemoryLocation;

const SIZE: vk::Extent2D = vk::Extent2D { width: 48, height: 27 };
const FRAMES: u32 = 12;

params! {
    /// Shows how far each channel has swung lately, so that still things are black.
    pub struct Swing {
        /// How many frames count.
        frames: u32 = 5, in 1..=64;
        /// What the swing is multiplied by.
        gain: u32 = 1, in 1..=16;
    }
}

/// `shaders/pass/history.glsl` lists what a pass can call.
const GLSL: &str = r#"
struct Params { int frames; int gain; };
#include "pass/history.glsl"

vec4 effect(ivec2 pixel) {
    vec3 least = vec3(1.0), most = vec3(0.0);
    for (int age = 0; age < params.frames; age++) {
        least = min(least, encoded(age, pixel).rgb);
        most = max(most, encoded(age, pixel).rgb);
    }
    return encoded_to_target(vec4((most - least) * float(params.gain), 1.0));
}
"#;

impl Effect for Swing {
    const NAME: &'static str = "swing";
    const SUMMARY: &'static str = "How far each channel has swung lately";
    type State = Option<Pass>;

    fn start() -> Option<Pass> {
        None
    }

    /// The chain keeps its ring at least this long.
    fn history(&self) -> u32 {
        self.frames
    }

    fn record(
        &self,
        pass: &mut Option<Pass>,
        recorder: &mut Recorder<'_>,
        job: Job<'_>,
    ) -> afterimage::Result<()> {
        let pass: &mut Pass = match pass {
            Some(pass) => pass,
            // SAFETY: the shader is built on history.glsl, and declares no binding of its own.
            empty => empty.insert(unsafe { Pass::new(Self::NAME, PassShader::compile("swing", GLSL)?, &[]) }),
        };
        // The ring is always ready to be sampled, and the pass records the barriers on its output.
        pass.prepare(job, [])?.record(recorder, &[self.frames, self.gain], &[]);
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let validation = Validation::default();
    let instance =
        Instance::new(InstanceOptions { validation: Some(validation.clone()), ..Default::default() })?;
    let (gpu, swing) =
        (Gpu::open(&instance, None, GpuOptions::default())?, Swing { gain: 2, ..Swing::default() });
    for stage in [Stage::Fragment, Stage::Compute] {
        for (result, frame) in run(&gpu, &swing, stage)?.iter().zip(0..) {
            if result.mapped() != expected(&swing, frame) {
                return Err(format!("frame {frame} is wrong in the {stage} stage").into());
            }
        }
        println!("swing: {FRAMES} frames are right in the {stage} stage, on {}", gpu.adapter().name);
    }
    // Leaks are reported when the device goes.
    drop(gpu);
    validation.take().first().map_or(Ok(()), |message| Err(message.to_string().into()))
}

/// Sends the test pictures through `swing`, and returns the bytes of each result.
fn run(gpu: &Gpu, swing: &Swing, stage: Stage) -> afterimage::Result<Vec<Buffer>> {
    let (context, desc) = (gpu.context(), FrameDesc::new(SIZE, FrameFormat::Rgba8));
    let (mut chain, mut output) = (Chain::new(context, desc)?, Ring::new(context, "output", desc, 1)?);
    chain.add(swing.clone())?;
    let result = |_| {
        Buffer::new(
            context,
            "result",
            desc.bytes(),
            vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuToCpu,
        )
    };
    let results: Vec<Buffer> = (0..FRAMES).map(result).collect::<Result<_, _>>()?;

    // SAFETY: the frames finish before anything above is dropped.
    let mut frames = unsafe { Frames::new(gpu, gpu.queue(), 3)? };
    for (result, frame) in results.iter().zip(0..) {
        let bytes =
            Buffer::with_bytes(context, "picture", vk::BufferUsageFlags::TRANSFER_SRC, &picture(frame))?;
        frames.submit(|recorder, _| {
            chain
                .input(recorder)?
                .write(recorder, Access::COPY_WRITE, |recorder, slot| upload(recorder, &bytes, slot.stored));
            recorder.retired().keep(bytes);
            chain.record(recorder, &Frame { stage, ..Frame::default() }, &mut output)?;
            output.frame(0).map(|newest| read_back(recorder, newest, result))
        })?;
    }
    frames.finish()?;
    Ok(results)
}

fn upload(recorder: &mut Recorder<'_>, bytes: &Buffer, slot: View<'_>) {
    let layout: vk::ImageLayout = Access::COPY_WRITE.layout;
    // SAFETY: the buffer holds one frame, and the ring has put the slot in that layout.
    recorder.pass("upload", |recorder| unsafe {
        recorder.device().cmd_copy_buffer_to_image(
            recorder.commands(),
            bytes.handle(),
            slot.image,
            layout,
            &whole(slot),
        );
    });
}

/// Barriers of your own name both ends and their reason, as the library's do.
fn read_back(recorder: &mut Recorder<'_>, frame: View<'_>, bytes: &Buffer) {
    let read = Access::COPY_READ;
    recorder.barrier(Barrier {
        name: "example.borrow",
        on: frame.resource(),
        from: Access::SAMPLED,
        to: read,
        why: "a copy needs another layout",
    });
    // SAFETY: the buffer has room for one frame, which is in that layout.
    recorder.pass("read back", |recorder| unsafe {
        recorder.device().cmd_copy_image_to_buffer(
            recorder.commands(),
            frame.image,
            read.layout,
            bytes.handle(),
            &whole(frame),
        );
    });
    recorder.barrier(Barrier {
        name: "example.return",
        on: frame.resource(),
        from: read,
        to: Access::SAMPLED,
        why: "a ring expects to find its frames ready to be sampled",
    });
    recorder.barrier(Barrier {
        name: "example.host",
        on: bytes.resource(),
        from: Access::COPY_WRITE,
        to: Access::HOST_READ,
        why: "the CPU must see the copy",
    });
}

fn whole(view: View<'_>) -> [vk::BufferImageCopy; 1] {
    [vk::BufferImageCopy::default().image_subresource(view.first_layer()).image_extent(SIZE.into())]
}

/// Red is still, green drifts faster toward the right, and a blue bar sweeps down.
fn picture(frame: u32) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        [5 * x, x * frame % 256, 100 * u32::from(y / 3 == frame), 255].map(|value| value as u8)
    };
    (0..SIZE.height).flat_map(|y| (0..SIZE.width).flat_map(move |x| pixel(x, y))).collect()
}

fn expected(swing: &Swing, frame: u32) -> Vec<u8> {
    let history: Vec<Vec<u8>> = (0..swing.frames).map(|age| picture(frame.saturating_sub(age))).collect();
    let channel = |index: usize| {
        let (least, most) = history
            .iter()
            .fold((255, 0), |(least, most), bytes| (bytes[index].min(least), bytes[index].max(most)));
        if index % 4 == 3 { 255 } else { (most - least).saturating_mul(swing.gain as u8) }
    };
    (0..history[0].len()).map(channel).collect()
}
