//! An image, its memory and its views.

use ash::vk;
use gpu_allocator::{MemoryLocation, vulkan::AllocationScheme};

use super::{Context, RawView, View, memory::Memory};
use crate::{Error, Result};

/// What an [`Image`] is made from.
#[derive(Clone, Copy, Debug)]
pub struct ImageDesc {
    /// Width and height.
    pub extent: vk::Extent2D,
    /// The format.
    pub format: vk::Format,
    /// The `_SRGB` twin of a `_UNORM` format, to view the same bytes through as well.
    pub srgb_format: Option<vk::Format>,
    /// What the image is used for.
    pub usage: vk::ImageUsageFlags,
    /// Array layers.
    pub layers: u32,
    /// Samples a pixel.
    pub samples: vk::SampleCountFlags,
}

impl ImageDesc {
    /// One layer, one sample and one format.
    pub fn new(extent: vk::Extent2D, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { extent, format, srgb_format: None, usage, layers: 1, samples: vk::SampleCountFlags::TYPE_1 }
    }

    /// Refuses what the device cannot make, without allocating.
    pub fn check(&self, context: &Context, name: &str) -> Result<()> {
        let vk::Extent2D { width, height } = self.extent;
        if width == 0 || height == 0 || self.layers == 0 {
            return Err(Error::Zero("an image's width, height or layer count"));
        }
        // SAFETY: the context's handles belong together.
        let limits = unsafe {
            context.instance().get_physical_device_image_format_properties(
                context.physical_device(),
                self.format,
                vk::ImageType::TYPE_2D,
                vk::ImageTiling::OPTIMAL,
                self.usage,
                self.flags(),
            )
        };
        let limits = limits.map_err(|_| Error::WrongFormat {
            what: name.to_owned(),
            format: self.format,
            reason: "this device does not support it for that use",
        })?;
        let side: u32 = limits.max_extent.width.min(limits.max_extent.height);
        Error::check_limit(
            format_args!("pixels a side of the {name} on this device"),
            width.max(height),
            side,
        )?;
        Error::check_limit(
            format_args!("layers of the {name} on this device"),
            self.layers,
            limits.max_array_layers,
        )?;
        if !limits.sample_counts.contains(self.samples) {
            let offered: Vec<u32> =
                (0..7).map(|bit| 1 << bit).filter(|n| limits.sample_counts.as_raw() & n != 0).collect();
            let asked: u32 = self.samples.as_raw();
            return Err(Error::Unavailable(format!(
                "this device cannot take {asked} samples a pixel; it offers {offered:?}"
            )));
        }
        Ok(())
    }

    /// The memory that such an image takes, with the driver's padding. Nothing is allocated.
    pub fn bytes(&self, context: &Context) -> Result<u64> {
        self.check(context, "image")?;
        let (info, mut needs) = (self.create_info(), vk::MemoryRequirements2::default());
        let query = vk::DeviceImageMemoryRequirements::default().create_info(&info);
        // SAFETY: `check` compared the description with the device's limits.
        unsafe { context.device().get_device_image_memory_requirements(&query, &mut needs) };
        Ok(needs.memory_requirements.size)
    }

    fn create_info(&self) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .flags(self.flags())
            .image_type(vk::ImageType::TYPE_2D)
            .format(self.format)
            .extent(self.extent.into())
            .mip_levels(1)
            .array_layers(self.layers)
            .samples(self.samples)
            .usage(self.usage)
    }

    fn flags(&self) -> vk::ImageCreateFlags {
        if self.srgb_format.is_some() {
            vk::ImageCreateFlags::MUTABLE_FORMAT
        } else {
            vk::ImageCreateFlags::empty()
        }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D16_UNORM | vk::Format::X8_D24_UNORM_PACK32 | vk::Format::D32_SFLOAT => {
                vk::ImageAspectFlags::DEPTH
            }
            _ => vk::ImageAspectFlags::COLOR,
        }
    }
}

/// A 2D image in device memory, with a view of each layer and one of them all.
pub struct Image {
    context: Context,
    name: String,
    desc: ImageDesc,
    handle: vk::Image,
    /// For each format in turn: every layer, then the array.
    views: Vec<RawView>,
    memory: Option<Memory>,
}

impl Image {
    /// An image whose layout and contents are undefined.
    pub fn new(context: &Context, name: &str, desc: ImageDesc) -> Result<Self> {
        desc.check(context, name)?;
        let formats: Vec<vk::Format> = [desc.format].into_iter().chain(desc.srgb_format).collect();
        // Listing the formats lets a driver keep a mutable image compressed.
        let mut format_list = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
        let info = desc.create_info().push_next(&mut format_list);
        let device = context.device();
        // SAFETY: `check` compared the description with the device's limits.
        let handle = unsafe { device.create_image(&info, None)? };
        let mut image = Self {
            context: context.clone(),
            name: name.to_owned(),
            desc,
            handle,
            views: Vec::new(),
            memory: None,
        };
        context.name(handle, name);
        // SAFETY: the image was just created.
        let requirements = unsafe { device.get_image_memory_requirements(handle) };
        let dedicated = AllocationScheme::DedicatedImage(handle);
        let memory = Memory::new(context, name, requirements, MemoryLocation::GpuOnly, dedicated)?;
        let allocation = &image.memory.insert(memory).allocation;
        // SAFETY: the allocation meets the image's requirements and lives as long as it does.
        unsafe { device.bind_image_memory(handle, allocation.memory(), allocation.offset())? };

        for format in formats {
            for layer in 0..desc.layers {
                image.add_view(format, vk::ImageViewType::TYPE_2D, layer, 1)?;
            }
            image.add_view(format, vk::ImageViewType::TYPE_2D_ARRAY, 0, desc.layers)?;
        }
        Ok(image)
    }

    /// What the image was made from.
    pub fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    /// The name that traces and errors show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One layer, as a 2D view.
    ///
    /// # Panics
    /// If there is no such layer.
    pub fn layer(&self, layer: u32) -> View<'_> {
        assert!(layer < self.desc.layers, "the {} has no layer {layer}", self.name);
        self.view(layer, false)
    }

    /// As [`layer`](Self::layer), in the sRGB format if there is one.
    pub fn srgb_layer(&self, layer: u32) -> View<'_> {
        self.view(self.layer(layer).range.base_array_layer, true)
    }

    /// Every layer, as an array view.
    pub fn array(&self) -> View<'_> {
        self.view(self.desc.layers, false)
    }

    /// As [`array`](Self::array), in the sRGB format if there is one.
    pub fn srgb_array(&self) -> View<'_> {
        self.view(self.desc.layers, true)
    }

    fn view(&self, index: u32, srgb: bool) -> View<'_> {
        let first: u32 = if srgb && self.desc.srgb_format.is_some() { self.desc.layers + 1 } else { 0 };
        // SAFETY: the view is this image's own.
        unsafe { View::from_raw(&self.name, self.views[(first + index) as usize]) }
    }

    fn add_view(
        &mut self,
        format: vk::Format,
        kind: vk::ImageViewType,
        first: u32,
        count: u32,
    ) -> Result<()> {
        let ImageDesc { extent, samples, mut usage, .. } = self.desc;
        if format != self.desc.format {
            // sRGB formats need not support storage.
            usage &= !vk::ImageUsageFlags::STORAGE;
        }
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(self.desc.aspect())
            .level_count(1)
            .base_array_layer(first)
            .layer_count(count);
        let mut view_usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.handle)
            .view_type(kind)
            .format(format)
            .subresource_range(range)
            .push_next(&mut view_usage);
        // SAFETY: the image is bound, and the format and range are its own.
        let view = unsafe { self.context.device().create_image_view(&info, None)? };
        self.views.push(RawView { image: self.handle, view, format, extent, usage, samples, range });
        self.context.name(view, &format!("{} [{first}..{}] as {format:?}", self.name, first + count));
        Ok(())
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let device = self.context.device();
        // SAFETY: whoever recorded with the image promised to keep it until the GPU had finished.
        unsafe {
            self.views.iter().for_each(|raw| device.destroy_image_view(raw.view, None));
            device.destroy_image(self.handle, None);
        }
    }
}
