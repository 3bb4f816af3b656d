//! A frame's bytes to a ring and back, on the GPU.

use ash::vk;

use super::{Chroma, Pixels, Range, Siting, Video};
use crate::{
    Error, Result,
    effects::{HistoryHeader, history_constants},
    gpu::{Binding, Buffer, Context, Pipeline, PipelineDesc, spirv},
    history::{Alpha, FrameDesc, FrameFormat, Ring, Transfer},
    sync::{Access, Recorder},
};

const WORKGROUP: [u32; 2] = [32, 4];

impl Video {
    /// The frames that hold this video at its own depth, with its alpha and its curve.
    pub fn frame_desc(&self) -> FrameDesc {
        let format: FrameFormat = match (self.pixels.bits(), self.pixels.has_alpha()) {
            (..=8, _) => FrameFormat::Rgba8,
            (..=10, false) => FrameFormat::Rgb10,
            _ => FrameFormat::Rgba16,
        };
        let transfer: Transfer = match self.colour.transfer.as_deref() {
            Some("smpte2084") => Transfer::Pq,
            Some("arib-std-b67") => Transfer::Hlg,
            _ => Transfer::Srgb,
        };
        let alpha: Alpha = if self.pixels.has_alpha() { Alpha::Straight } else { Alpha::Opaque };
        FrameDesc {
            alpha,
            transfer,
            ..FrameDesc::new(vk::Extent2D { width: self.width, height: self.height }, format)
        }
    }
}

/// Turns a frame's bytes into the next frame of a ring.
pub struct Unpack(Conversion);

impl Unpack {
    /// For the bytes of `video`. Subsampled chroma is interpolated if `smooth_chroma`, which looks
    /// better, and otherwise repeated, which lets [`Pack`] recover it exactly.
    pub fn new(context: &Context, video: &Video, smooth_chroma: bool) -> Result<Self> {
        Conversion::new(
            context,
            "unpack",
            &spirv!("media/unpack.comp"),
            video,
            video.frame_desc(),
            smooth_chroma,
        )
        .map(Self)
    }

    /// Records it. `bytes` is ready for a compute shader to read.
    pub fn record(&self, recorder: &mut Recorder<'_>, bytes: &Buffer, ring: &mut Ring) -> Result<()> {
        self.0.check(ring, bytes, vk::ImageUsageFlags::STORAGE)?;
        ring.write(recorder, Access::COMPUTE_WRITE, |recorder, slot| {
            self.0.dispatch(
                recorder,
                [Binding::StorageImage(slot.stored), Binding::Unused, Binding::StorageBuffer(bytes)],
            );
        });
        Ok(())
    }
}

/// Turns the newest frame of a ring into bytes.
pub struct Pack(Conversion);

impl Pack {
    /// From such `frames` to the bytes of `video`. If that has no alpha, they are composited on black.
    pub fn new(context: &Context, frames: FrameDesc, video: &Video) -> Result<Self> {
        Conversion::new(context, "pack", &spirv!("media/pack.comp"), video, frames, false).map(Self)
    }

    /// Records it. A compute shader writes `bytes`, whose barriers are the caller's.
    pub fn record(&self, recorder: &mut Recorder<'_>, ring: &Ring, bytes: &Buffer) -> Result<()> {
        self.0.check(ring, bytes, vk::ImageUsageFlags::SAMPLED)?;
        self.0.pipeline.push::<0, _>(recorder, &HistoryHeader::new(ring, 0.0)?);
        self.0.dispatch(
            recorder,
            [Binding::Unused, Binding::Sampled(ring.image().array()), Binding::StorageBuffer(bytes)],
        );
        Ok(())
    }
}

struct Conversion {
    name: &'static str,
    pipeline: Pipeline,
    layout: Layout,
    frame_bytes: u64,
}

/// `struct Params` of `shaders/media/layout.glsl`.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Layout {
    planes: [u32; 4],
    size: [u32; 2],
    blocks: [u32; 2],
    shares: [f32; 3],
    max_code: f32,
    luma: [f32; 2],
    chroma: [f32; 2],
    siting: [f32; 2],
}

impl Conversion {
    fn new(
        context: &Context,
        name: &'static str,
        spirv: &[u8],
        video: &Video,
        frames: FrameDesc,
        smooth: bool,
    ) -> Result<Self> {
        Error::check_limit(
            "bytes in a frame",
            video.frame_bytes(),
            context.properties().limits.max_storage_buffer_range,
        )?;
        let (model, block): (u32, [u32; 2]) = match video.pixels {
            Pixels::Rgb { .. } => (0, [1, 1]),
            Pixels::Yuv { chroma: Chroma::Gray, .. } => (2, [1, 1]),
            Pixels::Yuv { chroma, .. } => (1, chroma.block()),
        };
        let blocks: [u32; 2] = [video.width.div_ceil(block[0]), video.height.div_ceil(block[1])];
        let (luma_samples, chroma_samples) =
            (video.width * video.height, u32::from(model == 1) * blocks[0] * blocks[1]);
        let [red, blue] = video.colour.matrix.red_and_blue();
        let codes = (1u32 << video.pixels.bits()) as f32;
        let (luma, chroma_span): ([f32; 2], f32) = match video.colour.range {
            Range::Limited => ([16.0, 219.0].map(|code| code * codes / 256.0), 224.0 * codes / 256.0),
            Range::Full => ([0.0, codes - 1.0], codes - 1.0),
        };
        let layout = Layout {
            planes: [0, luma_samples, luma_samples + chroma_samples, luma_samples + 2 * chroma_samples],
            size: [video.width, video.height],
            blocks,
            shares: [red, 1.0 - red - blue, blue],
            max_code: codes - 1.0,
            luma,
            chroma: [codes / 2.0, chroma_span],
            siting: match (video.colour.siting, block.map(|side| (side - 1) as f32 / 2.0)) {
                (Siting::Centre, centre) => centre,
                (Siting::Left, [_, middle]) => [0.0, middle],
                (Siting::TopLeft, _) => [0.0; 2],
            },
        };
        let own = [
            model,
            (video.pixels.bits() > 8).into(),
            video.pixels.has_alpha().into(),
            block[0],
            block[1],
            smooth.into(),
        ];
        let constants: Vec<u32> = [&history_constants(frames, false)[..], &[0; 5], &own].concat();
        use vk::DescriptorType as Type;
        let bindings = &[Type::STORAGE_IMAGE, Type::COMBINED_IMAGE_SAMPLER, Type::STORAGE_BUFFER];
        // SAFETY: the shader is ours, and the tests run it under validation.
        let pipeline = unsafe {
            Pipeline::compute(context, PipelineDesc { name, bindings, constants: &constants }, spirv)?
        };
        Ok(Self { name, pipeline, layout, frame_bytes: video.frame_bytes() })
    }

    fn check(&self, ring: &Ring, bytes: &Buffer, usage: vk::ImageUsageFlags) -> Result<()> {
        let [width, height] = self.layout.size;
        ring.image().array().check(vk::Extent2D { width, height }, usage, vk::SampleCountFlags::TYPE_1)?;
        Error::check_limit("bytes in a frame's buffer", self.frame_bytes, bytes.size())
    }

    fn dispatch(&self, recorder: &mut Recorder<'_>, bindings: [Binding<'_>; 3]) {
        let [across, down] = [0, 1].map(|axis| self.layout.blocks[axis].div_ceil(WORKGROUP[axis]));
        self.pipeline.push::<{ size_of::<HistoryHeader>() as u32 }, _>(recorder, &self.layout);
        // SAFETY: `check` compared the image and the buffer with the layout that the shader follows.
        recorder.pass(self.name, |recorder| unsafe {
            self.pipeline.bind(recorder, bindings);
            recorder.device().cmd_dispatch(recorder.commands(), across, down, 1);
        });
    }
}
