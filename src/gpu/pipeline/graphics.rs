//! The fixed-function state of a graphics pipeline.

use ash::vk;

use super::{Pipeline, PipelineDesc, constant_entries};
use crate::{Result, gpu::Context};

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

impl Pipeline {
    /// A graphics pipeline for [`render`](crate::gpu::render).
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
}
