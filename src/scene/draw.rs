//! The scene's pipelines and buffers, and its three draws.

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::{
    Moment, SceneKind,
    targets::{COLOR, DEPTH, VELOCITY},
    uniforms::Uniforms,
};
use crate::{
    Result,
    gpu::{Binding, Buffer, Context, Pipeline, PipelineDesc, Raster, Spirv, spirv},
    sync::{Access, Barrier, Recorder},
};

/// Every mesh is this grid of longitudes and latitudes, which `surface.vert` bends into shape.
const GRID: [u16; 2] = [32, 16];
const INDICES: u32 = 6 * GRID[0] as u32 * GRID[1] as u32;

const UNIFORM_READ: Access = Access::new(
    vk::PipelineStageFlags2::from_raw(
        vk::PipelineStageFlags2::VERTEX_SHADER.as_raw() | vk::PipelineStageFlags2::FRAGMENT_SHADER.as_raw(),
    ),
    vk::AccessFlags2::UNIFORM_READ,
    vk::ImageLayout::UNDEFINED,
);

struct Pipelines {
    meshes: Pipeline,
    floor: Pipeline,
    sky: Pipeline,
}

pub(super) struct Painter {
    context: Context,
    samples: vk::SampleCountFlags,
    indices: Buffer,
    uniforms: Buffer,
    /// Without a velocity attachment, and with one.
    pipelines: [Option<Pipelines>; 2],
}

impl Painter {
    pub(super) fn new(context: &Context, samples: vk::SampleCountFlags) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let stride: u16 = GRID[0] + 1;
        let indices: Vec<u16> = (0..GRID[1])
            .flat_map(|row| (0..GRID[0]).map(move |column| row * stride + column))
            .flat_map(|corner| [0, stride, 1, 1, stride, stride + 1].map(|offset| corner + offset))
            .collect();
        let (size, usage) = (size_of::<Uniforms>() as u64, Usage::UNIFORM_BUFFER | Usage::TRANSFER_DST);
        Ok(Self {
            context: context.clone(),
            samples,
            indices: Buffer::with_bytes(
                context,
                "mesh grid",
                Usage::INDEX_BUFFER,
                bytemuck::cast_slice(&indices),
            )?,
            uniforms: Buffer::new(context, "scene uniforms", size, usage, MemoryLocation::GpuOnly)?,
            pipelines: [None, None],
        })
    }

    /// Makes the pipelines that [`draw`](Self::draw) will need, if they are not there yet.
    pub(super) fn prepare(&mut self, velocity: bool) -> Result<()> {
        if self.pipelines[usize::from(velocity)].is_some() {
            return Ok(());
        }
        let fragment: Spirv =
            if velocity { spirv!("scene/color_and_velocity.frag") } else { spirv!("scene/color.frag") };
        let pipeline = |name: &str, surface: u32, cull: vk::CullModeFlags| {
            let desc = PipelineDesc {
                name,
                bindings: &[vk::DescriptorType::UNIFORM_BUFFER],
                constants: &[surface, GRID[0].into(), GRID[1].into()],
            };
            let raster = Raster {
                vertex: &spirv!("scene/surface.vert"),
                fragment: &fragment,
                colors: &[COLOR, VELOCITY][..1 + usize::from(velocity)],
                depth: Some((DEPTH, vk::CompareOp::GREATER_OR_EQUAL)),
                samples: self.samples,
                cull,
            };
            // SAFETY: the shaders are ours, and `sample_count` checked the samples.
            unsafe { Pipeline::graphics(&self.context, desc, raster) }
        };
        let (back, none) = (vk::CullModeFlags::BACK, vk::CullModeFlags::NONE);
        self.pipelines[usize::from(velocity)] = Some(Pipelines {
            meshes: pipeline("scene meshes", 0, back)?,
            floor: pipeline("scene floor", 1, none)?,
            sky: pipeline("scene sky", 2, none)?,
        });
        Ok(())
    }

    /// Sends the camera and the objects of `moment` to the GPU, and returns how many objects there are.
    pub(super) fn update(
        &self,
        recorder: &mut Recorder<'_>,
        kind: SceneKind,
        moment: Moment,
        extent: vk::Extent2D,
    ) -> u32 {
        let uniforms = Uniforms::new(kind, moment, extent);
        recorder.barrier(Barrier {
            name: "scene.uniforms-reuse",
            on: self.uniforms.resource(),
            from: UNIFORM_READ,
            to: Access::TRANSFER_WRITE,
            why: "the frame before, still in flight, may be drawing with the positions that this one replaces",
        });
        // SAFETY: the buffer is as large as the struct, which is a multiple of 4 bytes and under 64 KiB.
        recorder.pass("update scene", |recorder| unsafe {
            let bytes: &[u8] = bytemuck::bytes_of(&uniforms);
            recorder.device().cmd_update_buffer(recorder.commands(), self.uniforms.handle(), 0, bytes);
        });
        recorder.barrier(Barrier {
            name: "scene.uniforms-written",
            on: self.uniforms.resource(),
            from: Access::TRANSFER_WRITE,
            to: UNIFORM_READ,
            why: "the shaders must see this frame's positions",
        });
        uniforms.object_count()
    }

    /// Draws from front to back, inside the render pass, so that hidden pixels are not shaded.
    pub(super) fn draw(&self, recorder: &mut Recorder<'_>, kind: SceneKind, objects: u32, velocity: bool) {
        let Some(Pipelines { meshes, floor, sky }) = &self.pipelines[usize::from(velocity)] else { return };
        let (device, commands) = (recorder.device(), recorder.commands());
        let uniforms = [Binding::Uniform(&self.uniforms)];
        // SAFETY: the pipelines match the attachments, and the uniforms hold `objects` objects.
        unsafe {
            meshes.bind(recorder, uniforms);
            device.cmd_bind_index_buffer(commands, self.indices.handle(), 0, vk::IndexType::UINT16);
            device.cmd_draw_indexed(commands, INDICES, objects, 0, 0, 0);
            if kind != SceneKind::Quad {
                floor.bind(recorder, uniforms);
                device.cmd_draw(commands, 3, 1, 0, 0);
            }
            sky.bind(recorder, uniforms);
            device.cmd_draw(commands, 3, 1, 0, 0);
        }
    }
}
