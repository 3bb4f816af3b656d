//! One GLSL function over the history, run as a fragment pass or as a compute pass.

#[cfg(feature = "glsl")]
mod entry;
#[cfg(feature = "glsl")]
pub(super) mod glsl;
mod interface;
mod shader;

use std::collections::{HashMap, hash_map::Entry};

use ash::vk;

pub use interface::HistoryHeader;
pub(crate) use interface::history_constants;
pub use shader::PassShader;

use super::{Job, Stage};
use crate::{
    Error, Result,
    gpu::{Binding, Context, Pipeline, PipelineDesc, Raster, View, attachment, render, spirv},
    history::{FrameDesc, Light, Ring, Transfer},
    sync::{Access, Recorder},
};

/// The ID of a pass's first own specialization constant.
const FIRST_VARIANT: usize = 10;
const MAX_VARIANTS: usize = 6;
/// Every device allows 128 invocations. A GPU stores its images in blocks, and a CPU in rows.
const GPU_WORKGROUP: [u32; 2] = [16, 8];
const SOFTWARE_WORKGROUP: [u32; 2] = [64, 2];
/// Lavapipe loads each push constant once for every lane, and this many rows share that cost.
const SOFTWARE_ROWS: u32 = 4;

type Constants = [u32; FIRST_VARIANT + MAX_VARIANTS];

/// The pass that build.rs compiled from `shaders/$path.pass.glsl`, with its own descriptor types.
macro_rules! built_in {
    ($name:expr, $path:literal $(, $binding:ident)*) => {{
        let fragment = $crate::gpu::spirv!($path, ".frag");
        let shader = $crate::effects::PassShader { fragment, compute: $crate::gpu::spirv!($path, ".comp") };
        // SAFETY: the shader is ours, and the tests run it under validation.
        unsafe { $crate::effects::Pass::new($name, shader, &[$(ash::vk::DescriptorType::$binding),*]) }
    }};
}
pub(crate) use built_in;

/// Runs `vec4 effect(ivec2 pixel)` for every pixel. `shaders/pass/history.glsl` is its side of this.
///
/// A pipeline is made the first time that each combination of stage, formats and variants is used.
pub struct Pass {
    name: &'static str,
    shader: PassShader,
    bindings: &'static [vk::DescriptorType],
    /// The stages in which the sampler decodes 8-bit frames to light.
    sampler_decodes: &'static [Stage],
    rows: Option<u32>,
    /// The format is that of the attachment, or `None` in the compute stage.
    pipelines: HashMap<(Option<vk::Format>, Constants), Pipeline>,
}

/// A pass that has been checked against its job, so that recording it cannot fail.
pub struct Prepared<'a> {
    name: &'static str,
    pipeline: &'a Pipeline,
    /// The pixels that a workgroup covers, or `None` in the fragment stage.
    tile: Option<[u32; 2]>,
    history: View<'a>,
    header: HistoryHeader,
    job: Job<'a>,
}

impl Pass {
    /// A pass whose own resources, from binding 2, have the types in `bindings`.
    ///
    /// # Safety
    /// `shader` is valid, and was built on `shaders/pass/history.glsl`. `bindings`, and whatever is
    /// later given to [`Prepared::record`], match what it declares.
    pub unsafe fn new(
        name: &'static str,
        shader: PassShader,
        bindings: &'static [vk::DescriptorType],
    ) -> Self {
        Self {
            name,
            shader,
            bindings,
            sampler_decodes: &[Stage::Fragment],
            rows: None,
            pipelines: HashMap::new(),
        }
    }

    /// Has the sampler decode 8-bit frames in the compute stage too, as it does in the fragment stage.
    ///
    /// That suits a shader that filters, or reads the same texels many times. One that streams frames
    /// from memory is faster without, because NVIDIA's samplers fetch sRGB texels at half the rate.
    pub fn decoding_in_sampler(self) -> Self {
        Self { sampler_decodes: &[Stage::Fragment, Stage::Compute], ..self }
    }

    /// Has the sampler decode in neither stage, which is faster for a shader that wants no light.
    pub fn on_encoded_values(self) -> Self {
        Self { sampler_decodes: &[], ..self }
    }

    /// Has each compute invocation cover several rows, which is faster if the shader reads little:
    /// `rows` on a GPU, and four on a software device. An invocation may then call `effect()` more
    /// than once for a pixel, unless the shader defines `ONCE_A_PIXEL`.
    pub fn with_rows(self, rows: u32) -> Self {
        Self { rows: Some(rows.max(1)), ..self }
    }

    /// Checks `job` and finds its pipeline. `variants` are the specialization constants from ID 10.
    pub fn prepare<'a, const N: usize>(
        &'a mut self,
        job: Job<'a>,
        variants: [u32; N],
    ) -> Result<Prepared<'a>> {
        const { assert!(N <= MAX_VARIANTS) };
        let (ring, frames) = (job.input, job.input.desc());
        let stage: Stage = job.check()?;
        let compute: bool = stage == Stage::Compute;
        let header = HistoryHeader::new(ring, job.frame.time)?;
        let hardware_decodes: bool = sampler_finds_light(ring) && self.sampler_decodes.contains(&stage);
        let ([across, down], rows) = match ring.context().is_software() {
            true => (SOFTWARE_WORKGROUP, self.rows.map_or(1, |_| SOFTWARE_ROWS)),
            false => (GPU_WORKGROUP, self.rows.unwrap_or(1)),
        };

        let mut constants: Constants = [0; _];
        constants[..5].copy_from_slice(&history_constants(frames, hardware_decodes));
        constants[5..7].copy_from_slice(&interface::target_constants(job.output.view())?);
        constants[7..10].copy_from_slice(&[rows, across, down]);
        constants[FIRST_VARIANT..][..N].copy_from_slice(&variants);
        let shallow: bool = frames.format.max_code().is_some_and(|code| code <= 1023)
            && f32::from_bits(constants[6]) <= 1023.0;
        if shallow && frames.transfer == Transfer::Srgb && !hardware_decodes {
            constants[0] = interface::SRGB_TO_10_BITS;
        }
        let format: Option<vk::Format> = (!compute).then(|| job.output.view().format);
        Ok(Prepared {
            name: self.name,
            pipeline: self.pipeline(ring.context(), format, constants)?,
            tile: compute.then_some([across, down * rows]),
            history: if hardware_decodes { ring.image().srgb_array() } else { ring.image().array() },
            header,
            job,
        })
    }

    fn pipeline(
        &mut self,
        context: &Context,
        format: Option<vk::Format>,
        constants: Constants,
    ) -> Result<&Pipeline> {
        let vacant = match self.pipelines.entry((format, constants)) {
            Entry::Occupied(made) => return Ok(made.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let shared = [vk::DescriptorType::STORAGE_IMAGE, vk::DescriptorType::COMBINED_IMAGE_SAMPLER];
        let desc = PipelineDesc {
            name: self.name,
            bindings: &[&shared, self.bindings].concat(),
            constants: &constants,
        };
        let raster = Raster {
            vertex: &spirv!("pass/fullscreen.vert"),
            fragment: &self.shader.fragment,
            colors: format.as_slice(),
            depth: None,
            samples: vk::SampleCountFlags::TYPE_1,
            cull: vk::CullModeFlags::NONE,
        };
        // SAFETY: the caller of `new` vouched for the shader and its bindings.
        Ok(vacant.insert(unsafe {
            match format {
                Some(_) => Pipeline::graphics(context, desc, raster)?,
                None => Pipeline::compute(context, desc, &self.shader.compute)?,
            }
        }))
    }
}

/// Whether reading `ring` through its sRGB view gives the light that effects work on.
pub(super) fn sampler_finds_light(ring: &Ring) -> bool {
    let FrameDesc { format, transfer, light, .. } = ring.desc();
    // Lavapipe's sampler only approximates the sRGB curve, and is a fifth of a code out in the dark.
    format.srgb().is_some()
        && transfer == Transfer::Srgb
        && light == Light::Linear
        && !ring.context().is_software()
}

impl Prepared<'_> {
    /// Records the pass, with the barriers on its output. `params` is the shader's `struct Params`.
    /// The barriers on `bindings` are the caller's.
    pub fn record(
        self,
        recorder: &mut Recorder<'_>,
        params: &impl bytemuck::NoUninit,
        bindings: &[Binding<'_>],
    ) {
        let Self { name, pipeline, tile, history, header, job } = self;
        let writer: Access = if tile.is_some() { Access::COMPUTE_WRITE } else { Access::COLOR_ATTACHMENT };
        let draw = |recorder: &mut Recorder<'_>, target: View<'_>| {
            let (device, commands) = (recorder.device(), recorder.commands());
            let vk::Extent2D { width, height } = target.extent;
            let storage: Binding<'_> =
                if tile.is_some() { Binding::StorageImage(target) } else { Binding::Unused };
            pipeline.push::<0, _>(recorder, &header);
            pipeline.push::<{ size_of::<HistoryHeader>() as u32 }, _>(recorder, params);
            // SAFETY: `prepare` checked the history and the target, which `write` has put in the
            // writer's layout, and the caller of `Pass::new` vouched for the rest.
            unsafe {
                pipeline.bind(
                    recorder,
                    [storage, Binding::Sampled(history)].into_iter().chain(bindings.iter().copied()),
                );
                match tile {
                    Some([across, down]) => {
                        device.cmd_dispatch(commands, width.div_ceil(across), height.div_ceil(down), 1)
                    }
                    None => {
                        let color = attachment(target, writer, vk::AttachmentLoadOp::DONT_CARE);
                        render(recorder, target.extent, &[color], None, |_| {
                            device.cmd_draw(commands, 3, 1, 0, 0)
                        });
                    }
                }
            }
        };
        job.output.write(recorder, writer, |recorder, target| {
            recorder.pass(name, |recorder| draw(recorder, target))
        });
    }
}

impl Job<'_> {
    /// Refuses an output that a pass cannot write, and returns the stage that will write it.
    pub fn check(&self) -> Result<Stage> {
        let target: View<'_> = self.output.view();
        let compute: bool = match self.frame.stage {
            Stage::Auto => self.output.allows_storage(),
            chosen => chosen == Stage::Compute,
        };
        let usage =
            if compute { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::COLOR_ATTACHMENT };
        target.check(self.input.desc().extent, usage, vk::SampleCountFlags::TYPE_1)?;
        if interface::target_constants(target)?[0] == interface::SRGB_TARGET && compute {
            return Err(target.wrong_format("a compute shader writes through a UNORM view"));
        }
        let motion = self.frame.motion.iter().flat_map(|motion| [motion.depth.view, motion.velocity.view]);
        if motion.chain([self.input.image().array()]).any(|input| input.image == target.image) {
            return Err(Error::OutputIsInput(target.name().to_owned()));
        }
        self.frame.motion.map_or(Ok(()), |motion| motion.check(target.extent))?;
        self.input.layer(0)?;
        Ok(if compute { Stage::Compute } else { Stage::Fragment })
    }
}
