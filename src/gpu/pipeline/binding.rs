//! Gives a pipeline its resources and push constants.

use ash::vk;

use super::{MAX_BINDINGS, PUSH_BYTES, Pipeline};
use crate::{
    gpu::{Buffer, View},
    sync::{Access, Recorder},
};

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

impl Pipeline {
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
}
