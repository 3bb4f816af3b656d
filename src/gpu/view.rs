//! Borrowed views of images, the library's and the host's alike.

use ash::vk;

use crate::{
    Error, Result,
    sync::{Access, Handle, Resource},
};

/// The handles and facts behind a [`View`].
#[derive(Clone, Copy, Debug)]
pub struct RawView {
    /// The image.
    pub image: vk::Image,
    /// A view of `range`.
    pub view: vk::ImageView,
    /// The view's format. `_SRGB` and `_UNORM` both hold encoded values; float formats are linear.
    pub format: vk::Format,
    /// The size of the viewed mip level.
    pub extent: vk::Extent2D,
    /// What the view may be used for.
    pub usage: vk::ImageUsageFlags,
    /// Samples a pixel.
    pub samples: vk::SampleCountFlags,
    /// The viewed part of the image, with every aspect that a layout transition must name.
    pub range: vk::ImageSubresourceRange,
}

impl RawView {
    /// A view of a colour image that has one layer, one mip level and one sample.
    pub fn color(
        image: vk::Image,
        view: vk::ImageView,
        format: vk::Format,
        extent: vk::Extent2D,
        usage: vk::ImageUsageFlags,
    ) -> Self {
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        Self { image, view, format, extent, usage, samples: vk::SampleCountFlags::TYPE_1, range }
    }

    /// The first viewed layer, as copy commands name it.
    pub fn first_layer(&self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.range.aspect_mask)
            .mip_level(self.range.base_mip_level)
            .base_array_layer(self.range.base_array_layer)
            .layer_count(1)
    }
}

/// A named view that is known to be valid. It derefs to its [`RawView`].
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    name: &'a str,
    raw: RawView,
}

impl<'a> View<'a> {
    /// Wraps a view of the host's.
    ///
    /// # Safety
    /// `raw` is true of an image on the context's device, which lives for as long as commands use it.
    pub unsafe fn from_raw(name: &'a str, raw: RawView) -> Self {
        Self { name, raw }
    }

    /// The name that traces and errors show.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The viewed layers, for a barrier.
    pub fn resource(&self) -> Resource<'a> {
        // SAFETY: a view's handles are valid.
        unsafe { Resource::from_raw(self.name, Handle::Image(self.image, self.range)) }
    }

    /// Says how the host last used this image and how it will use it next.
    pub fn between(self, last: Access, next: Access) -> HostImage<'a> {
        HostImage { view: self, last, next }
    }

    /// Refuses a view that has another size or sample count, or lacks `usage`.
    pub fn check(
        &self,
        extent: vk::Extent2D,
        usage: vk::ImageUsageFlags,
        samples: vk::SampleCountFlags,
    ) -> Result<()> {
        let what = || -> String { self.name.to_owned() };
        if self.extent != extent {
            Err(Error::WrongSize { what: what(), found: self.extent, expected: extent })
        } else if !self.usage.contains(usage) {
            Err(Error::MissingUsage { what: what(), needed: usage & !self.usage })
        } else if self.samples != samples {
            Err(Error::WrongSamples { what: what(), found: self.samples, expected: samples })
        } else {
            Ok(())
        }
    }

    /// The error for a format that does not suit this view's use.
    pub(crate) fn wrong_format(&self, reason: &'static str) -> Error {
        Error::WrongFormat { what: self.name.to_owned(), format: self.format, reason }
    }
}

impl std::ops::Deref for View<'_> {
    type Target = RawView;

    fn deref(&self) -> &RawView {
        &self.raw
    }
}

/// An image that the host lends for one call. The library records the barriers on both sides.
#[derive(Clone, Copy, Debug)]
pub struct HostImage<'a> {
    /// The image.
    pub view: View<'a>,
    /// How the host last used it.
    pub last: Access,
    /// How the host uses it next.
    pub next: Access,
}
