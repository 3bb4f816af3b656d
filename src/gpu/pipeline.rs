//! Compute and graphics pipelines whose resources are pushed, so that there are no pools or sets.

use std::{borrow::Cow, io::Cursor};

use ash::vk;

use super::{Buffer, Context, View};
use crate::{
    Error, Result,
    sync::{Access, Recorder},
};

/// Every device has this many bytes of push constants.
const PUSH_BYTES: u32 = 128;
const MAX_BINDINGS: usize = 8;

/// The bytes of a SPIR-V module.
pub type Spirv = Cow<'static, [u8]>;

/// The module that build.rs compiled from `shaders/$path`.
macro_rules! spirv {
    ($($path:expr),+) => {
        $crate::gpu::Spirv::Borrowed(include_bytes!(concat!(env!("OUT_DIR"), "/", $($path),+, ".spv")))
    };
}
pub(crate) use spirv;

/// A resource as a shader sees it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A combined image sampler (bilinear, clamped) in the layout of [`Access::SAMPLED`].
    Sampled(View<'a>),
    /// The same, of an image that stays in the general layout.
    SampledInGeneral(View<'a>),
    /// A sampled image without a sampler, in the layout of [`Access::SAMPLED`]. Its format need not support filtering.
    Fetched(View<'a>),
    /// A storage image in the general layout.
    StorageImage(View<'a>),
    /// A uniform buffer.
    Uniform(&'a Buffer),
    /// A storage buffer.
    StorageBuffer(&'a Buffer),
    /// Leaves out a binding that the shaders do not use.
    Unused,
}

/// What compute and graphics pipelines have in common.
#[derive(Clone, Copy)]
pub struct PipelineDesc<'a> {
    /// The name that frame debuggers show.
    pub name: &'a str,
    /// The types of set 0's bindings, from binding 0. There are at most 8.
    pub bindings: &'a [vk::DescriptorType],
    /// The 32-bit specialization constants, from ID 0.
    pub constants: &'a [u32],
}

/// The rest of a graphics pipeline. It draws triangles without vertex buffers.
#[derive(Clone, Copy)]
pub struct Raster<'a> {
    /// The vertex shader's SPIR-V.
    pub vertex: &'a [u8],
    /// The fragment shader's SPIR-V.
    pub fragment: &'a [u8],
    /// The colour attachments' formats.
    pub colors: &'a [vk::Format],
    /// The depth attachment's format, and the test that a fragment passes to be written.
    pub depth: Option<(vk::Format, vk::CompareOp)>,
    /// Samples a pixel.
    pub samples: vk::SampleCountFlags,
    /// Which faces are culled. Front faces wind counter-clockwise.
    pub cull: vk::CullModeFlags,
}

/// A pipeline and its layout.
pub struct Pipeline {
    context: Context,
    bind_point: vk::PipelineBindPoint,
    stages: vk::ShaderStageFlags,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    modules: Vec<vk::ShaderModule>,
    handle: vk::Pipeline,
}

impl Pipeline {
    /// A compute pipeline.
    ///
    /// # Safety
    /// `spirv` is a valid compute shader that matches `desc`.
    pub unsafe fn compute(context: &Context, desc: PipelineDesc<'_>, spirv: &[u8]) -> Result<Self> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        let mut pipeline = Self::with_layout(context, desc, vk::PipelineBindPoint::COMPUTE, stage)?;
        let entries = constant_entries(desc);
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(desc.constants));
        let stage = pipeline.add_stage(desc.name, stage, spirv)?.specialization_info(&constants);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(pipeline.layout);
        // SAFETY: the caller vouches for the shader.
        let created =
            unsafe { context.device().create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        pipeline.adopt(desc.name, created)
    }

    /// A graphics pipeline for [`render`](super::render).
    ///
    /// # Safety
    /// The shaders are valid and match `desc` and the attachments, which the device supports.
    pub unsafe fn graphics(context: &Context, desc: PipelineDesc<'_>, raster: Raster<'_>) -> Result<Self> {
        // SAFETY: the caller vouches for the same.
        unsafe { Self::rasterizing(context, desc, raster, false) }
    }

    /// As [`graphics`](Self::graphics), but its premultiplied colours are blended over the attachments.
    ///
    /// # Safety
    /// The same, and the attachments' formats support blending.
    pub unsafe fn overlay(context: &Context, desc: PipelineDesc<'_>, raster: Raster<'_>) -> Result<Self> {
        // SAFETY: the caller vouches for the same.
        unsafe { Self::rasterizing(context, desc, raster, true) }
    }

    unsafe fn rasterizing(
        context: &Context,
        desc: PipelineDesc<'_>,
        raster: Raster<'_>,
        blends: bool,
    ) -> Result<Self> {
        let (vertex, fragment) = (vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT);
        let mut pipeline =
            Self::with_layout(context, desc, vk::PipelineBindPoint::GRAPHICS, vertex | fragment)?;
        let entries = constant_entries(desc);
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::cast_slice(desc.constants));
        let stages = [
            pipeline.add_stage(desc.name, vertex, raster.vertex)?.specialization_info(&constants),
            pipeline.add_stage(desc.name, fragment, raster.fragment)?.specialization_info(&constants),
        ];
        let (depth_format, depth_test) =
            raster.depth.unwrap_or((vk::Format::UNDEFINED, vk::CompareOp::ALWAYS));
        let no_vertex_buffers = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization =
            vk::PipelineRasterizationStateCreateInfo::default().cull_mode(raster.cull).line_width(1.0);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(raster.samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(raster.depth.is_some())
            .depth_write_enable(raster.depth.is_some())
            .depth_compare_op(depth_test);
        let over = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(blends)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA);
        let attachments = vec![over; raster.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(raster.colors)
            .depth_attachment_format(depth_format);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_vertex_buffers)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(pipeline.layout)
            .push_next(&mut formats);
        // SAFETY: the caller vouches for the shaders and formats.
        let created =
            unsafe { context.device().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        pipeline.adopt(desc.name, created)
    }

    /// Binds the pipeline and its resources, from binding 0.
    ///
    /// # Safety
    /// The bindings have the types that the pipeline was made with, and suit its shaders.
    pub unsafe fn bind<'a>(
        &self,
        recorder: &mut Recorder<'_>,
        bindings: impl IntoIterator<Item = Binding<'a>>,
    ) {
        let mut images = [vk::DescriptorImageInfo::default(); MAX_BINDINGS];
        let mut buffers = [vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE); MAX_BINDINGS];
        let mut writes = [vk::WriteDescriptorSet::default(); MAX_BINDINGS];
        let mut count: usize = 0;
        for (((binding, index), image), buffer) in
            bindings.into_iter().zip(0..).zip(&mut images).zip(&mut buffers)
        {
            let kind = match binding {
                Binding::Sampled(view) | Binding::SampledInGeneral(view) => {
                    let general: bool = matches!(binding, Binding::SampledInGeneral(_));
                    let layout = if general { vk::ImageLayout::GENERAL } else { Access::SAMPLED.layout };
                    *image = image.sampler(self.context.sampler()).image_view(view.view).image_layout(layout);
                    vk::DescriptorType::COMBINED_IMAGE_SAMPLER
                }
                Binding::Fetched(view) => {
                    *image = image.image_view(view.view).image_layout(Access::SAMPLED.layout);
                    vk::DescriptorType::SAMPLED_IMAGE
                }
                Binding::StorageImage(view) => {
                    *image = image.image_view(view.view).image_layout(vk::ImageLayout::GENERAL);
                    vk::DescriptorType::STORAGE_IMAGE
                }
                Binding::Uniform(uniform) => {
                    buffer.buffer = uniform.handle();
                    vk::DescriptorType::UNIFORM_BUFFER
                }
                Binding::StorageBuffer(storage) => {
                    buffer.buffer = storage.handle();
                    vk::DescriptorType::STORAGE_BUFFER
                }
                Binding::Unused => continue,
            };
            match binding {
                Binding::Sampled(view)
                | Binding::SampledInGeneral(view)
                | Binding::Fetched(view)
                | Binding::StorageImage(view) => recorder.note_binding(view.resource()),
                Binding::Uniform(buffer) | Binding::StorageBuffer(buffer) => {
                    recorder.note_binding(buffer.resource())
                }
                Binding::Unused => {}
            }
            // Vulkan reads whichever of the two the type calls for.
            writes[count] = vk::WriteDescriptorSet::default()
                .dst_binding(index)
                .descriptor_type(kind)
                .image_info(std::slice::from_ref(image))
                .buffer_info(std::slice::from_ref(buffer));
            count += 1;
        }
        let commands = recorder.commands();
        // SAFETY: the caller vouches for the bindings.
        unsafe {
            recorder.device().cmd_bind_pipeline(commands, self.bind_point, self.handle);
            if count > 0 {
                let descriptors = self.context.push_descriptors();
                descriptors.cmd_push_descriptor_set(
                    commands,
                    self.bind_point,
                    self.layout,
                    0,
                    &writes[..count],
                );
            }
        }
    }

    /// Sets the push constants from byte `OFFSET`.
    pub fn push<const OFFSET: u32, T: bytemuck::NoUninit>(&self, recorder: &mut Recorder<'_>, constants: &T) {
        const {
            let size = size_of::<T>() as u32;
            assert!(OFFSET + size <= PUSH_BYTES && size.is_multiple_of(4) && OFFSET.is_multiple_of(4));
        }
        let bytes: &[u8] = bytemuck::bytes_of(constants);
        if !bytes.is_empty() {
            // SAFETY: the range was checked above, and the layout covers it in these stages.
            unsafe {
                recorder.device().cmd_push_constants(
                    recorder.commands(),
                    self.layout,
                    self.stages,
                    OFFSET,
                    bytes,
                )
            };
        }
    }

    fn with_layout(
        context: &Context,
        desc: PipelineDesc<'_>,
        bind_point: vk::PipelineBindPoint,
        stages: vk::ShaderStageFlags,
    ) -> Result<Self> {
        Error::check_limit("bindings of a pipeline", desc.bindings.len() as u64, MAX_BINDINGS as u64)?;
        let mut pipeline = Self {
            context: context.clone(),
            bind_point,
            stages,
            set_layout: vk::DescriptorSetLayout::null(),
            layout: vk::PipelineLayout::null(),
            modules: Vec::new(),
            handle: vk::Pipeline::null(),
        };
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
        let bindings: Vec<vk::DescriptorSetLayoutBinding<'_>> = desc
            .bindings
            .iter()
            .zip(0..)
            .map(|(&kind, index)| binding.binding(index).descriptor_type(kind))
            .collect();
        let set_info = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR)
            .bindings(&bindings);
        // SAFETY: the device has push descriptors, of which it offers at least 32.
        pipeline.set_layout = unsafe { context.device().create_descriptor_set_layout(&set_info, None)? };
        let (sets, push) =
            ([pipeline.set_layout], [vk::PushConstantRange::default().stage_flags(stages).size(PUSH_BYTES)]);
        let layout_info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the set layout was just created.
        pipeline.layout = unsafe { context.device().create_pipeline_layout(&layout_info, None)? };
        context.name(pipeline.set_layout, desc.name);
        context.name(pipeline.layout, desc.name);
        Ok(pipeline)
    }

    fn add_stage(
        &mut self,
        name: &str,
        stage: vk::ShaderStageFlags,
        spirv: &[u8],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let words: Vec<u32> = ash::util::read_spv(&mut Cursor::new(spirv))
            .map_err(|error| Error::Compile(error.to_string()))?;
        // SAFETY: the constructors' callers vouch for the code.
        let module = unsafe {
            self.context
                .device()
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?
        };
        self.modules.push(module);
        self.context.name(module, name);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    fn adopt(
        mut self,
        name: &str,
        created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Self> {
        self.handle = created.map_err(|(_, error)| error)?[0];
        self.context.name(self.handle, name);
        Ok(self)
    }
}

fn constant_entries(desc: PipelineDesc<'_>) -> Vec<vk::SpecializationMapEntry> {
    let entry = |id: u32| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
    (0..desc.constants.len() as u32).map(entry).collect()
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        let device = self.context.device();
        // SAFETY: whoever recorded with the pipeline promised to keep it until the GPU had finished.
        // Destroying a null handle does nothing.
        unsafe {
            device.destroy_pipeline(self.handle, None);
            self.modules.iter().for_each(|&module| device.destroy_shader_module(module, None));
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
