//! A frame of a ring, scaled into a rectangle of an sRGB screen.

use std::collections::{HashMap, hash_map::Entry};

use ash::vk;

use crate::{
    Result,
    effects::{HistoryHeader, history_constants},
    gpu::{Binding, Pipeline, PipelineDesc, Raster, spirv},
    history::{FrameDesc, Light, Ring},
    sync::Recorder,
};

/// Draws frames for people to look at. HDR is tone-mapped, and a checkerboard shows through alpha.
///
/// It needs no barrier, because a ring is always ready to be sampled.
pub struct Display {
    format: vk::Format,
    pipelines: HashMap<([u32; 5], bool), Pipeline>,
}

/// `struct Params` of `shaders/present/display.frag`.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct Params {
    corner: [f32; 2],
    scale: [f32; 2],
    age: u32,
}

/// The largest rectangle in the middle of `area` whose width over its height is `aspect`.
pub fn fit(aspect: f64, area: vk::Rect2D) -> vk::Rect2D {
    let vk::Extent2D { width, height } = area.extent;
    let extent = vk::Extent2D {
        width: ((f64::from(height) * aspect).round() as u32).max(1).min(width),
        height: ((f64::from(width) / aspect).round() as u32).max(1).min(height),
    };
    let x: i32 = area.offset.x + ((width - extent.width) / 2) as i32;
    let y: i32 = area.offset.y + ((height - extent.height) / 2) as i32;
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent }
}

impl Display {
    /// For targets of `format`, which hold sRGB-encoded values whether or not it is an `_SRGB` one.
    pub fn new(format: vk::Format) -> Self {
        Self { format, pipelines: HashMap::new() }
    }

    /// Whether the hardware applies the sRGB curve to what a shader writes to such a target.
    pub fn target_encodes(format: vk::Format) -> bool {
        use vk::Format as F;
        matches!(
            format,
            F::R8G8B8A8_SRGB | F::B8G8R8A8_SRGB | F::A8B8G8R8_SRGB_PACK32 | F::R8G8B8_SRGB | F::B8G8R8_SRGB
        )
    }

    /// Stretches the frame `age` steps back over `area`, which [`fit`] gives the right shape. The
    /// viewport is left as `area`, and the scissor applies.
    ///
    /// # Safety
    /// The recorder is inside [`render`](crate::gpu::render), with one attachment of this format.
    pub unsafe fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        ring: &Ring,
        age: u32,
        area: vk::Rect2D,
    ) -> Result<()> {
        ring.layer(age)?;
        if area.extent.width == 0 || area.extent.height == 0 {
            return Ok(());
        }
        let frame: vk::Extent2D = ring.desc().extent;
        let corner: [f32; 2] = [area.offset.x as f32, area.offset.y as f32];
        let [width, height] = [area.extent.width as f32, area.extent.height as f32];
        let params =
            Params { corner, scale: [frame.width as f32 / width, frame.height as f32 / height], age };
        let viewport =
            vk::Viewport { x: corner[0], y: corner[1], width, height, min_depth: 0.0, max_depth: 1.0 };
        let pipeline: &Pipeline = self.pipeline(ring, area.extent == frame)?;
        pipeline.push::<0, _>(recorder, &HistoryHeader::new(ring, 0.0)?);
        pipeline.push::<{ size_of::<HistoryHeader>() as u32 }, _>(recorder, &params);
        // SAFETY: the ring holds a frame, so it can be sampled, and the caller vouches for the attachment.
        unsafe {
            pipeline.bind(recorder, [Binding::Unused, Binding::Sampled(ring.image().array())]);
            recorder.device().cmd_set_viewport(recorder.commands(), 0, &[viewport]);
            recorder.device().cmd_draw(recorder.commands(), 3, 1, 0, 0);
        }
        Ok(())
    }

    fn pipeline(&mut self, ring: &Ring, unscaled: bool) -> Result<&Pipeline> {
        let frames: [u32; 5] = history_constants(FrameDesc { light: Light::Linear, ..ring.desc() }, false);
        let vacant = match self.pipelines.entry((frames, unscaled)) {
            Entry::Occupied(made) => return Ok(made.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let desc = PipelineDesc {
            name: "display",
            bindings: &[vk::DescriptorType::STORAGE_IMAGE, vk::DescriptorType::COMBINED_IMAGE_SAMPLER],
            constants: &[
                &frames[..],
                &[Self::target_encodes(self.format).into(), 0, 0, 0, 0, unscaled.into()],
            ]
            .concat(),
        };
        let raster = Raster {
            vertex: &spirv!("pass/fullscreen.vert"),
            fragment: &spirv!("present/display.frag"),
            colors: &[self.format],
            depth: None,
            samples: vk::SampleCountFlags::TYPE_1,
            cull: vk::CullModeFlags::NONE,
        };
        // SAFETY: the shaders are ours, and the tests run them under validation.
        Ok(vacant.insert(unsafe { Pipeline::graphics(ring.context(), desc, raster)? }))
    }
}
