//! One `VkSwapchainKHR`, with everything that must live exactly as long as it does.

use std::{collections::VecDeque, sync::Arc};

use ash::{khr, vk};

use super::{Surface, surface::failure};
use crate::{
    Result,
    gpu::{Context, RawView},
};

/// The only usage that every surface allows.
const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::COLOR_ATTACHMENT;
/// How long a closing window waits for its last presents, in nanoseconds.
const PATIENCE: u64 = 2_000_000_000;

/// The swapchain for one size of the window.
pub(super) struct Generation {
    context: Context,
    functions: khr::swapchain::Device,
    pub(super) handle: vk::SwapchainKHR,
    pub(super) images: Vec<SwapchainImage>,
    /// The fences of its presents, oldest first, where the device has them.
    fences: VecDeque<vk::Fence>,
    _surface: Arc<Surface>,
}

pub(super) struct SwapchainImage {
    pub(super) name: String,
    pub(super) view: RawView,
    /// Signalled when the image is drawn, and waited on by its present. Each *image* has one, because
    /// only acquiring the image again shows that the wait is over. A frame's end does not.
    pub(super) drawn: vk::Semaphore,
    pub(super) was_presented: bool,
}

impl Generation {
    /// A swapchain of size `extent` that takes the surface over from `old`, which may be null.
    pub(super) fn new(
        context: &Context,
        surface: &Arc<Surface>,
        offered: &vk::SurfaceCapabilitiesKHR,
        format: vk::SurfaceFormatKHR,
        extent: vk::Extent2D,
        old: vk::SwapchainKHR,
    ) -> Result<Self> {
        // One more than the least, so that acquiring need not wait for the display. A most of 0 is no limit.
        let most: u32 = if offered.max_image_count == 0 { u32::MAX } else { offered.max_image_count };
        // The lowest bit is OPAQUE, where that is offered. Every pixel is drawn with an alpha of 1 anyway.
        let composite: u32 = 1 << offered.supported_composite_alpha.as_raw().trailing_zeros();
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let transform =
            if offered.supported_transforms.contains(upright) { upright } else { offered.current_transform };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count((offered.min_image_count + 1).min(most))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(USAGE)
            .pre_transform(transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(composite))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(old);
        let functions = khr::swapchain::Device::new(context.instance(), context.device());
        // SAFETY: the description is within what the surface offers, and `old` has not been replaced before.
        let handle =
            unsafe { functions.create_swapchain(&info, None).map_err(failure("vkCreateSwapchainKHR"))? };
        let mut generation = Self {
            context: context.clone(),
            functions,
            handle,
            images: Vec::new(),
            fences: VecDeque::new(),
            _surface: surface.clone(),
        };
        context.name(handle, &format!("swapchain {}x{}", extent.width, extent.height));
        // SAFETY: the swapchain was just created.
        for image in unsafe { generation.functions.get_swapchain_images(handle)? } {
            generation.add_image(RawView::color(
                image,
                vk::ImageView::null(),
                format.format,
                extent,
                USAGE,
            ))?;
        }
        Ok(generation)
    }

    /// An unsignalled fence for the next present: the oldest one again, if its present has finished.
    pub(super) fn next_fence(&mut self) -> Result<vk::Fence> {
        let device = self.context.device();
        // SAFETY: the fences are this generation's own, and one that is signalled is not in use.
        unsafe {
            match self.fences.front() {
                Some(&oldest) if device.get_fence_status(oldest)? => {
                    device.reset_fences(&[oldest])?;
                    self.fences.rotate_left(1);
                    Ok(oldest)
                }
                _ => {
                    let fence = device.create_fence(&vk::FenceCreateInfo::default(), None)?;
                    self.context.name(fence, "present fence");
                    self.fences.push_back(fence);
                    Ok(fence)
                }
            }
        }
    }

    /// Takes back the last fence, whose present was never queued, so that nothing waits for it.
    pub(super) fn cancel_fence(&mut self) {
        // SAFETY: no present has the fence. Destroying a null handle does nothing.
        unsafe { self.context.device().destroy_fence(self.fences.pop_back().unwrap_or_default(), None) };
    }

    /// Whether every present fence has signalled.
    pub(super) fn fences_have_signalled(&self) -> bool {
        // SAFETY: the fences are this generation's own.
        self.fences.iter().all(|&fence| unsafe { self.context.device().get_fence_status(fence) } == Ok(true))
    }

    fn add_image(&mut self, view: RawView) -> Result<()> {
        let name: String = format!("swapchain image {}", self.images.len());
        let info = vk::ImageViewCreateInfo::default()
            .image(view.image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(view.format)
            .subresource_range(view.range);
        let drawn: vk::Semaphore = binary_semaphore(&self.context, &format!("{name} drawn"))?;
        let image = self.images.push_mut(SwapchainImage { name, view, drawn, was_presented: false });
        // SAFETY: the image is the swapchain's, and has this format.
        image.view.view = unsafe { self.context.device().create_image_view(&info, None)? };
        self.context.name(image.view.image, &image.name);
        self.context.name(image.view.view, &image.name);
        Ok(())
    }
}

pub(super) fn binary_semaphore(context: &Context, name: &str) -> Result<vk::Semaphore> {
    // SAFETY: the description is valid on any device.
    let semaphore = unsafe { context.device().create_semaphore(&vk::SemaphoreCreateInfo::default(), None)? };
    context.name(semaphore, name);
    Ok(semaphore)
}

impl Drop for Generation {
    fn drop(&mut self) {
        let device = self.context.device();
        // SAFETY: `Swapchain` lets go of a generation once its frames have finished. Its presents have
        // finished too, except when the window closes, which is what the wait is for.
        unsafe {
            for &fence in &self.fences {
                let _ = device.wait_for_fences(&[fence], true, PATIENCE);
                device.destroy_fence(fence, None);
            }
            for image in &self.images {
                device.destroy_image_view(image.view.view, None);
                device.destroy_semaphore(image.drawn, None);
            }
            self.functions.destroy_swapchain(self.handle, None);
        }
    }
}
