//! Drawing the panel's triangles, and the frames among them, into a swapchain image.
//!
//! Its uploads are recorded into the frame with named barriers, so they are traced and never wait.

use ash::vk;
use egui::{ClippedPrimitive, ColorImage, Rect, epaint::Primitive};
use gpu_allocator::MemoryLocation;

use super::panel::PANEL;
use crate::{
    Access, Barrier, Context, Recorder, Result, Ring,
    app::pipeline::Pipeline,
    gpu::{self, Binding, Buffer, Image, ImageDesc, PipelineDesc, Raster, attachment, render, spirv},
    present::{Display, Target},
};

/// The name of the one pass that draws the window. It is the last of each frame.
pub(super) const PASS: &str = "window";
pub(super) const GLYPH_PASS: &str = "upload glyphs";
/// `struct Vertex` of `shaders/present/panel.vert`.
const WORDS_A_VERTEX: usize = 5;

/// A frame to draw among the panel's shapes.
#[derive(Clone, Copy)]
pub(super) enum Picture {
    /// What the pipeline puts out.
    Result,
    /// A frame in the ring of one of the effects.
    History { ring: usize, age: u32 },
}

pub(super) struct Painter {
    context: Context,
    pipeline: gpu::Pipeline,
    display: Display,
    /// Clearing to the panel's colour is much cheaper than blending it on, for a software device.
    background: [f32; 4],
    /// The panel's only texture. New glyphs are rare, and replace it whole.
    glyphs: Option<Image>,
    new_glyphs: Option<ColorImage>,
    /// Vertices and then indices, for each frame in flight. Submitting makes the CPU's writes visible.
    meshes: Vec<Option<Buffer>>,
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

impl Picture {
    /// The shape that stretches this picture over `area`.
    pub(super) fn over(self, area: Rect) -> egui::Shape {
        egui::PaintCallback { rect: area, callback: std::sync::Arc::new(self) }.into()
    }

    fn find(self, pipeline: &Pipeline) -> Option<(&Ring, u32)> {
        let (ring, age) = match self {
            Self::Result => (pipeline.result(), 0),
            Self::History { ring, age } => (pipeline.chain.rings().get(ring)?, age),
        };
        (age < ring.held()).then_some((ring, age))
    }
}

impl Painter {
    pub(super) fn new(context: &Context, format: vk::Format) -> Result<Self> {
        let encodes: bool = Display::target_encodes(format);
        let desc = PipelineDesc {
            name: "panel",
            bindings: &[vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::COMBINED_IMAGE_SAMPLER],
            constants: &[encodes.into()],
        };
        let raster = Raster {
            vertex: &spirv!("present/panel.vert"),
            fragment: &spirv!("present/panel.frag"),
            colors: &[format],
            depth: None,
            samples: vk::SampleCountFlags::TYPE_1,
            cull: vk::CullModeFlags::NONE,
        };
        Ok(Self {
            context: context.clone(),
            // SAFETY: the shaders are ours, and the tests run them under validation.
            pipeline: unsafe { gpu::Pipeline::overlay(context, desc, raster)? },
            display: Display::new(format),
            background: if encodes {
                egui::Rgba::from(PANEL).to_array()
            } else {
                PANEL.to_normalized_gamma_f32()
            },
            glyphs: None,
            new_glyphs: None,
            meshes: Vec::new(),
            primitives: Vec::new(),
            pixels_per_point: 1.0,
        })
    }

    /// Takes the shapes and the new glyphs of one run of the panel.
    pub(super) fn prepare(&mut self, egui: &egui::Context, output: &mut egui::FullOutput) {
        if !output.textures_delta.is_empty() {
            output.textures_delta.clear();
            self.new_glyphs = Some(egui.fonts(|fonts| fonts.image()));
        }
        self.pixels_per_point = output.pixels_per_point;
        self.primitives = egui.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
    }

    pub(super) fn paint(
        &mut self,
        recorder: &mut Recorder<'_>,
        target: Target<'_>,
        pictures: &Pipeline,
    ) -> Result<()> {
        if let Some(glyphs) = self.new_glyphs.take() {
            self.upload_glyphs(recorder, &glyphs)?;
        }
        let first_index: u32 = self.fill_meshes(target.turn)?;
        let clear = vk::ClearValue { color: vk::ClearColorValue { float32: self.background } };
        let color =
            attachment(target.view, Access::COLOR_ATTACHMENT, vk::AttachmentLoadOp::CLEAR).clear_value(clear);
        // SAFETY: the swapchain has put the target, whose format the pipelines were made for, in this layout.
        recorder.pass(PASS, |recorder| unsafe {
            render(recorder, target.view.extent, &[color], None, |recorder| {
                self.draw(recorder, target, first_index, pictures)
            })
        })
    }

    /// # Safety
    /// The recorder is rendering to `target`, and the meshes of its turn have been filled.
    unsafe fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        target: Target<'_>,
        mut first_index: u32,
        pictures: &Pipeline,
    ) -> Result<()> {
        let (Some(glyphs), Some(meshes)) = (&self.glyphs, &self.meshes[target.turn]) else { return Ok(()) };
        let (device, commands, scale) = (recorder.device(), recorder.commands(), self.pixels_per_point);
        let [width, height] = [target.view.extent.width as f32, target.view.extent.height as f32];
        let screen = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(width, height));
        let mut first_vertex: i32 = 0;
        for ClippedPrimitive { clip_rect, primitive } in &self.primitives {
            // SAFETY: the scissor is within the target.
            unsafe {
                device.cmd_set_scissor(commands, 0, &[whole_pixels((*clip_rect * scale).intersect(screen))])
            };
            match primitive {
                Primitive::Mesh(mesh) => {
                    self.pipeline.push::<0, _>(recorder, &[width / scale, height / scale]);
                    // SAFETY: the buffer holds this mesh at these offsets, and the glyphs can be sampled.
                    unsafe {
                        self.pipeline.bind(
                            recorder,
                            [Binding::StorageBuffer(meshes), Binding::Sampled(glyphs.layer(0))],
                        );
                        device.cmd_set_viewport(
                            commands,
                            0,
                            &[vk::Viewport::default().width(width).height(height)],
                        );
                        device.cmd_bind_index_buffer(commands, meshes.handle(), 0, vk::IndexType::UINT32);
                        device.cmd_draw_indexed(
                            commands,
                            mesh.indices.len() as u32,
                            1,
                            first_index,
                            first_vertex,
                            0,
                        );
                    }
                    first_index += mesh.indices.len() as u32;
                    first_vertex += mesh.vertices.len() as i32;
                }
                Primitive::Callback(shape) => {
                    if let Some((ring, age)) =
                        shape.callback.downcast_ref().and_then(|&found: &Picture| found.find(pictures))
                    {
                        // SAFETY: the caller is rendering to a target of the display's format.
                        unsafe { self.display.draw(recorder, ring, age, whole_pixels(shape.rect * scale))? };
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns the word at which the indices start.
    fn fill_meshes(&mut self, turn: usize) -> Result<u32> {
        let meshes = self.primitives.iter().filter_map(|clipped| match &clipped.primitive {
            Primitive::Mesh(mesh) => Some(mesh),
            Primitive::Callback(_) => None,
        });
        let vertex_words: usize = meshes.clone().map(|mesh| WORDS_A_VERTEX * mesh.vertices.len()).sum();
        let index_words: usize = meshes.clone().map(|mesh| mesh.indices.len()).sum();
        let bytes = (size_of::<u32>() * (vertex_words + index_words)) as u64;
        self.meshes.resize_with(self.meshes.len().max(turn + 1), || None);
        let buffer: &mut Buffer = match &mut self.meshes[turn] {
            Some(buffer) if buffer.size() >= bytes => buffer,
            // The frame that last had this turn has finished, so its buffer can go at once.
            outgrown => {
                let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
                let (name, size) = (format!("panel meshes {turn}"), bytes.max(1 << 16).next_power_of_two());
                outgrown.insert(Buffer::new(&self.context, &name, size, usage, MemoryLocation::CpuToGpu)?)
            }
        };
        let (vertices, indices) =
            bytemuck::cast_slice_mut::<u8, u32>(buffer.mapped_mut()).split_at_mut(vertex_words);
        for (to, from) in vertices
            .as_chunks_mut::<WORDS_A_VERTEX>()
            .0
            .iter_mut()
            .zip(meshes.clone().flat_map(|mesh| &mesh.vertices))
        {
            let [x, y, u, v] = [from.pos.x, from.pos.y, from.uv.x, from.uv.y].map(f32::to_bits);
            *to = [x, y, u, v, u32::from_le_bytes(from.color.to_array())];
        }
        indices.iter_mut().zip(meshes.flat_map(|mesh| &mesh.indices)).for_each(|(to, from)| *to = *from);
        Ok(vertex_words as u32)
    }

    fn upload_glyphs(&mut self, recorder: &mut Recorder<'_>, glyphs: &ColorImage) -> Result<()> {
        let extent = vk::Extent2D { width: glyphs.width() as u32, height: glyphs.height() as u32 };
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let image = Image::new(
            &self.context,
            "panel glyphs",
            ImageDesc::new(extent, vk::Format::R8G8B8A8_UNORM, usage),
        )?;
        let bytes = Buffer::with_bytes(
            &self.context,
            "panel glyph bytes",
            vk::BufferUsageFlags::TRANSFER_SRC,
            glyphs.as_raw(),
        )?;
        let view = image.layer(0);
        recorder.barrier(Barrier {
            name: "panel.glyphs-new",
            on: view.resource(),
            from: Access::NONE,
            to: Access::COPY_WRITE,
            why: "a new image has no layout until it is given one",
        });
        let whole = [vk::BufferImageCopy::default()
            .image_subresource(view.first_layer())
            .image_extent(extent.into())];
        // SAFETY: the buffer holds every pixel of the image, which is in the layout set above.
        recorder.pass(GLYPH_PASS, |recorder| unsafe {
            let (device, layout) = (recorder.device(), Access::COPY_WRITE.layout);
            device.cmd_copy_buffer_to_image(recorder.commands(), bytes.handle(), view.image, layout, &whole);
        });
        recorder.barrier(Barrier {
            name: "panel.glyphs-written",
            on: view.resource(),
            from: Access::COPY_WRITE,
            to: Access::SAMPLED,
            why: "the panel's text must see every glyph",
        });
        recorder.retired().keep((bytes, self.glyphs.replace(image)));
        Ok(())
    }
}

/// The pixels nearest to `area`. An area that is inside out has none.
pub(super) fn whole_pixels(area: Rect) -> vk::Rect2D {
    let (min, max) = (area.min.round(), area.max.round());
    vk::Rect2D {
        offset: vk::Offset2D { x: min.x as i32, y: min.y as i32 },
        extent: vk::Extent2D { width: (max.x - min.x) as u32, height: (max.y - min.y) as u32 },
    }
}
