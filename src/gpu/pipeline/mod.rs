//! Compute and graphics pipelines whose resources are pushed, so that there are no pools or sets.

mod binding;
mod graphics;

use std::{borrow::Cow, io::Cursor};

use ash::vk;

pub use binding::Binding;
pub use graphics::Raster;

use super::Context;
use crate::{Error, Result};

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
