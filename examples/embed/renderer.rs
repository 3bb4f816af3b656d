//! A small renderer on plain ash. It takes nothing from afterimage but the list of what to enable.

use std::sync::{Arc, Mutex};

use afterimage::Requirements;
use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub const FRAMES_IN_FLIGHT: usize = 2;
pub const EXTENT: vk::Extent2D = vk::Extent2D { width: 320, height: 180 };
pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
pub const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::COLOR_ATTACHMENT.as_raw() | vk::ImageUsageFlags::TRANSFER_SRC.as_raw(),
);
const BYTES: usize = 4 * (EXTENT.width * EXTENT.height) as usize;

pub struct Renderer {
    pub instance: ash::Instance,
    pub physical_device: vk::PhysicalDevice,
    pub device: ash::Device,
    /// Stands in for a swapchain image.
    pub screen: vk::Image,
    pub screen_view: vk::ImageView,
    screenshot: vk::Buffer,
    /// The allocator, and the memory of the screen and the screenshot.
    memory: Option<(Arc<Mutex<Allocator>>, [Allocation; 2])>,
    queue: vk::Queue,
    pool: vk::CommandPool,
    frames: Vec<(vk::CommandBuffer, vk::Fence)>,
    _entry: ash::Entry,
}

impl Renderer {
    pub fn new() -> Outcome<Self> {
        // SAFETY: ordinary Vulkan set-up, in which each object is made from those before it.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(Requirements::API_VERSION);
            let instance = entry
                .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let usable = |&device: &vk::PhysicalDevice| Requirements::missing(&instance, device).is_none();
            let physical_device =
                instance.enumerate_physical_devices()?.into_iter().find(usable).ok_or("no usable device")?;
            let families = instance.get_physical_device_queue_family_properties(physical_device);
            let family = families
                .iter()
                .position(|family| family.queue_flags.contains(Requirements::QUEUE))
                .ok_or("no queue")? as u32;

            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let extensions = Requirements::EXTENSIONS.map(|name| name.as_ptr());
            let (features, mut features_1_3) = (Requirements::features(), Requirements::features_1_3());
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features)
                .push_next(&mut features_1_3);
            let device = instance.create_device(physical_device, &info, None)?;
            let mut allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;

            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(FORMAT)
                .extent(EXTENT.into());
            let screen = device.create_image(
                &info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1).usage(USAGE),
                None,
            )?;
            let info =
                vk::BufferCreateInfo::default().size(BYTES as u64).usage(vk::BufferUsageFlags::TRANSFER_DST);
            let screenshot = device.create_buffer(&info, None)?;
            let mut allocate =
                |requirements: vk::MemoryRequirements, location: MemoryLocation, linear: bool| {
                    let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
                    allocator.allocate(&AllocationCreateDesc {
                        name: "renderer",
                        requirements,
                        location,
                        linear,
                        allocation_scheme,
                    })
                };
            let image_memory =
                allocate(device.get_image_memory_requirements(screen), MemoryLocation::GpuOnly, false)?;
            let buffer_memory =
                allocate(device.get_buffer_memory_requirements(screenshot), MemoryLocation::GpuToCpu, true)?;
            device.bind_image_memory(screen, image_memory.memory(), image_memory.offset())?;
            device.bind_buffer_memory(screenshot, buffer_memory.memory(), buffer_memory.offset())?;
            let range = vk::ImageSubresourceRange::default()
                .aspect_mask(vk::ImageAspectFlags::COLOR)
                .level_count(1)
                .layer_count(1);
            let info = vk::ImageViewCreateInfo::default().image(screen).view_type(vk::ImageViewType::TYPE_2D);
            let screen_view =
                device.create_image_view(&info.format(FORMAT).subresource_range(range), None)?;

            let info =
                vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&info.queue_family_index(family), None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(FRAMES_IN_FLIGHT as u32);
            let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            let with_fence = |commands: vk::CommandBuffer| {
                device.create_fence(&signalled, None).map(|fence| (commands, fence))
            };
            let frames = device
                .allocate_command_buffers(&info)?
                .into_iter()
                .map(with_fence)
                .collect::<Result<_, _>>()?;
            let memory = Some((Arc::new(Mutex::new(allocator)), [image_memory, buffer_memory]));
            let queue = device.get_device_queue(family, 0);
            Ok(Self {
                instance,
                physical_device,
                device,
                screen,
                screen_view,
                screenshot,
                memory,
                queue,
                pool,
                frames,
                _entry: entry,
            })
        }
    }

    pub fn allocator(&self) -> Arc<Mutex<Allocator>> {
        self.memory.as_ref().expect("only drop takes it").0.clone()
    }

    /// Draws the scene, which is black in even frames and white in odd ones.
    pub fn draw(&self, commands: vk::CommandBuffer, frame: usize, target: vk::ImageView) {
        let level = (frame % 2) as f32;
        let color = [vk::RenderingAttachmentInfo::default()
            .image_view(target)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(vk::ClearValue {
                color: vk::ClearColorValue { float32: [level, level, level, 1.0] },
            })];
        let info =
            vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1).color_attachments(&color);
        // SAFETY: the command buffer is recording, and the target is in that layout.
        unsafe {
            self.device.cmd_begin_rendering(commands, &info);
            self.device.cmd_end_rendering(commands);
        }
    }

    /// Records and submits `count` frames, and returns the screen's pixels after the last.
    pub fn run(
        &self,
        count: usize,
        mut record: impl FnMut(usize, vk::CommandBuffer) -> Outcome<()>,
    ) -> Outcome<Vec<u8>> {
        let device: &ash::Device = &self.device;
        let mut submit = |frame: usize| -> Outcome<()> {
            let (commands, fence) = self.frames[frame % FRAMES_IN_FLIGHT];
            // SAFETY: the fence shows that the command buffer's last submission has finished.
            unsafe {
                device.wait_for_fences(&[fence], true, u64::MAX)?;
                device.reset_fences(&[fence])?;
                device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
                record(frame, commands)?;
                if frame + 1 == count {
                    self.take_screenshot(commands);
                }
                device.end_command_buffer(commands)?;
                Ok(device.queue_submit(
                    self.queue,
                    &[vk::SubmitInfo::default().command_buffers(&[commands])],
                    fence,
                )?)
            }
        };
        let outcome: Outcome<()> = (0..count).try_for_each(&mut submit);
        // SAFETY: nothing else uses the queue.
        unsafe { device.device_wait_idle()? };
        outcome?;
        let mapped: Option<&[u8]> =
            self.memory.as_ref().and_then(|(_, [_, screenshot])| screenshot.mapped_slice());
        Ok(mapped.ok_or("the screenshot is not mapped")?[..BYTES].to_vec())
    }

    fn take_screenshot(&self, commands: vk::CommandBuffer) {
        let layer =
            vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let whole = [vk::BufferImageCopy::default().image_subresource(layer).image_extent(EXTENT.into())];
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COPY)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        // SAFETY: each frame leaves the screen ready to be copied, and the buffer has room for it.
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                commands,
                self.screen,
                vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                self.screenshot,
                &whole,
            );
            self.device
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&to_host));
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // SAFETY: `run` has waited for the device. The allocator goes before the device does.
        unsafe {
            self.frames.iter().for_each(|&(_, fence)| self.device.destroy_fence(fence, None));
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_image_view(self.screen_view, None);
            self.device.destroy_image(self.screen, None);
            self.device.destroy_buffer(self.screenshot, None);
            if let Some((allocator, allocations)) = self.memory.take() {
                allocations.into_iter().for_each(|memory| allocator.lock().unwrap().free(memory).unwrap());
            }
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
